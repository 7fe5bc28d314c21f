"""What the worked solutions of all estimators share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import filterfalse

from exactfit.check.report import Check
from exactfit.errors import OptionError
from exactfit.explain import formulas as f
from exactfit.explain.courses import COURSES, NO_COURSE, Course
from exactfit.explain.derivation.asked import asked_steps
from exactfit.explain.derivation.formatter import Formatter
from exactfit.explain.derivation.letters import naming
from exactfit.explain.derivation.notation import Notation, dated, printed_places
from exactfit.explain.derivation.problem import column_names, dummies, system, task
from exactfit.explain.derivation.worked import WorkedStatistics
from exactfit.explain.display import DIGITS, precision
from exactfit.explain.equation import decimal_equation, exact_equation
from exactfit.explain.plots.fits import fit_plot
from exactfit.explain.remarks import check_remarks, weight_remarks
from exactfit.explain.steps import (
    Block,
    Chain,
    Chains,
    Content,
    Paragraph,
    Step,
    Table,
    chain,
    listed,
    paragraph,
)
from exactfit.i18n import Message, _, joined, later
from exactfit.options import one_of
from exactfit.problem.problem import Problem
from exactfit.stats.catalogue import Reference
from exactfit.stats.statistics import Statistics

METHODS = ("calculus", "cramer", "gauss", "matrix", "centered", "moments", "qr")
_MOST_TABLE_ROWS = {"brief": 12, "normal": 30, "full": 60}
DETAILS = tuple(_MOST_TABLE_ROWS)
_KEPT_TABLE_ROWS = 9


@dataclass(frozen=True)
class Presentation:
    method: str | None = None  # the course's own, or else calculus
    detail: str = "normal"
    digits: int = DIGITS
    places: int | None = None
    course: str | None = None
    with_steps: tuple[str, ...] = ()
    without_steps: tuple[str, ...] = ()
    title: str | None = None

    def __post_init__(self) -> None:
        if self.method is not None:
            one_of("method", self.method, METHODS)
        if self.course is not None:
            one_of("course", self.course, COURSES)
        one_of("detail", self.detail, DETAILS)
        object.__setattr__(self, "digits", precision(self.digits, self.places))

    @property
    def chosen_course(self) -> Course:
        return COURSES[self.course] if self.course else NO_COURSE

    def titled(self, usual: Content) -> Content:
        return self.chosen_course.title or usual if self.title is None else self.title


def unsuitable(method: str, reason: Message, other: str) -> OptionError:
    fields = {"method": method, "reason": reason, "other": other}
    return OptionError(_("The method {method} does not suit this problem: {reason}. Use {other}.", **fields))


def _is_about_the_file(note: Content) -> bool:
    """Which encoding or sheet was read, or which title was skipped, is nothing to the reader of a handout."""
    return isinstance(note, Message) and (
        note.fields.get("only_words") or any(each.option in ("encoding", "sheet") for each in note.settings)
    )


def _for_a_handout(notes: Sequence[Content], problem: Problem) -> list[Content]:
    """Its reader has not seen the file, and would take a line of it for the observation of that number."""
    kept = list(filterfalse(_is_about_the_file, notes))
    places = [place for place, note in enumerate(kept) if "rows" in getattr(note, "fields", ())]
    if places and problem.names_file_rows:
        kept.insert(places[-1] + 1, _("This numbering is that of the data file."))
    return kept


class Derivation:
    """The state that the steps of one solution share. A subclass gives `title` and `solution_steps`."""

    title: Content
    task = later("By the method of least squares, find {names} in the model")
    system_task = _("Find the least-squares solution of the system")

    assurance = _("The answer has been checked independently.")
    # Set before any step is built.
    check: Check
    asked: Sequence[Reference]
    outline: Sequence[str]

    def __init__(self, stats: Statistics, style: Presentation, notation: Notation | None = None) -> None:
        self.style = style
        self.statement: Sequence[Block] = ()  # of the problem as it was set, with the columns' full names
        self.stats, self.fit = stats, stats.solved
        self.problem, self.rows = stats.problem, stats.source.listed
        self.detail, self.digits = style.detail, style.digits
        self.notation = notation or Notation(stats.problem, self.fit.source.weight)
        self.worked = WorkedStatistics(stats, Formatter(style.digits))
        self.table_rows = printed_places(
            self.fit.source.n or 0, _MOST_TABLE_ROWS[self.detail], _KEPT_TABLE_ROWS
        )
        self.printed_rows = [row for row in self.table_rows if row is not None]

    @cached_property
    def method(self) -> str:
        if self.style.method not in (None, "calculus"):
            reason = _("it solves the normal equations of linear least squares")
            raise unsuitable(str(self.style.method), reason, "calculus")
        return "calculus"

    def shows(self, kind: str) -> bool:
        return kind in self.outline

    def opening(self) -> Step:
        return self.problem_step(weight_remarks(self.stats))

    def substitution(self) -> list[Block]:
        """The check that a reader can repeat."""
        return []

    def solution_steps(self) -> list[Step]:
        raise NotImplementedError

    def problem_step(self, remarks: Sequence[Content], more: Sequence[Block] = ()) -> Step:
        """The task, its data, and the rows left out."""
        blocks = (
            [Paragraph(self.system_task), system(self.stats)]
            if self.problem.is_system
            else task(self.stats, self.task)
        )
        notes = [*column_names(self.problem), *_for_a_handout(self.fit.notes, self.problem), *remarks]
        self.statement = [
            *blocks,
            *paragraph(notes),
            *dummies(self.notation),
            *naming(self.notation.column_letters),
        ]
        return Step("problem", _("The problem"), [*self.statement, *more])

    def criterion(self, name: f.Formula, loss: f.Formula, curve: f.Formula) -> list[Block]:
        """The sum of `loss`; then what the residual is, and the weight if that has a letter of its own."""
        notation = self.notation
        left = self.problem.model.left.typed
        pairs = [(notation.error, f.difference(left, curve) if curve != 0 else left)]
        if notation.weight.size not in (1, self.fit.source.weight):
            pairs.append((notation.weight.size, notation.weight_formula))
        definitions = Chains([chain(*map(notation.in_row, pair)) for pair in pairs])
        return [chain(name, notation.weighted_sum(loss, limits=True)), Paragraph(_("where")), definitions]

    def ordinal(self, row: int) -> int:
        return self.rows.data.ordinal(row) if self.rows else row + 1

    def row_table(self, header: Sequence[Content], line: Callable[[int], Sequence[Content]]) -> Table:
        """One line for each row of the data; of a long table, the first and the last."""
        body = [
            [f.DOTS] * (len(header) + 1) if row is None else [self.ordinal(row), *line(row)]
            for row in self.table_rows
        ]
        return Table([self.notation.index, *header], body)

    def fitted(self, left: f.Formula, sides: Sequence[f.Formula]) -> Chain:
        is_name = left.is_Symbol and not self.problem.model.implicit
        left, *sides = (dated(self.problem.model, each) for each in (left, *sides))
        return chain(f.hat(left), *sides) if is_name and not self.problem.over else chain(left, "≈", *sides)

    def fitted_equation(self, decimal_data: bool = True) -> list[Block]:
        decimal = decimal_equation(self.stats, self.digits)
        if decimal is None:
            return []
        exact = exact_equation(self.stats) if decimal.relations != ("=",) or not decimal_data else None
        if self.problem.model.implicit:
            return [Paragraph(self.notation.wording.equation), *(each for each in (exact, decimal) if each)]
        return [
            Paragraph(self.notation.wording.equation),
            self.fitted(decimal.members[0], [each.members[1] for each in (exact, decimal) if each]),
        ]

    def picture(self) -> list[Block]:
        """A system of equations has no curve to show."""
        plot = fit_plot(self.stats) if self.shows("plot") and not self.problem.is_system else None
        caption = _("The function and its approximation") if self.problem.over else _("The data and the fit")
        return [replace(plot, caption=caption)] if plot else []


def problem_steps(derivation: Derivation) -> list[Step]:
    return [derivation.opening()]


def own_steps(derivation: Derivation) -> list[Step]:
    return derivation.solution_steps()


def further_steps(derivation: Derivation) -> list[Step]:
    return asked_steps(derivation.worked, derivation.asked, intervals=derivation.detail != "brief")


def check_steps(derivation: Derivation) -> list[Step]:
    """The report of the cross-check is given only if it was asked for, or did not pass."""
    reported = "check" in derivation.style.with_steps or not derivation.check.ok
    report = _report(derivation.check) if reported else [Paragraph(derivation.assurance)]
    return [Step("check", _("Check"), [*derivation.substitution(), *report])]


def _report(check: Check) -> list[Block]:
    if not check.ok:
        return list(map(Paragraph, check_remarks(check)))
    proofs = joined((each.text for each in check.judging), " ")
    sentences = [_("The answer was checked independently. {findings}", findings=proofs)]
    if check.floats:
        paths = listed(each.text for each in check.floats)
        sentences.append(_("For comparison, in ordinary floating-point arithmetic {paths}.", paths=paths))
    if check.floats and check.condition:
        sentences.append(_("The condition number is about {number}.", number=f.Rounded(check.condition)))
    return [Paragraph(joined(sentences, " "))]
