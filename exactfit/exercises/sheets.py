"""The problem sheet and the table of answers, as steps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import zip_longest

import sympy

from exactfit.data.cells import read_number
from exactfit.errors import OptionError
from exactfit.exercises.drawing import Variant
from exactfit.exercises.plan import Plan
from exactfit.explain import formulas as f
from exactfit.explain.derivation import in_course_notation
from exactfit.explain.derivation.notation import row_equation
from exactfit.explain.derivation.problem import model_chain, parameter_list
from exactfit.explain.display import Places, decimals
from exactfit.explain.signs import sign_of
from exactfit.explain.steps import Block, Chains, Content, Paragraph, Step, Table, chain, paragraph
from exactfit.explain.tables import cell
from exactfit.explain.units import column_unit, with_unit
from exactfit.i18n import _, joined, ngettext
from exactfit.numbers.digits import magnitude
from exactfit.numbers.enclosed import rounded
from exactfit.numbers.value import Value
from exactfit.render.latex.prose import runs_width
from exactfit.render.prose import TableCells
from exactfit.stats.catalogue import Reference, refer
from exactfit.stats.names import read_reference
from exactfit.stats.statistics import Statistics
from exactfit.syntax.nodes import Numeral

_USUAL_PLACES = 3
_USUAL_DIGITS, _MOST_DIGITS = 4, 7
_PAGE_ROWS, _PAGE_WIDTH, _GAP = 40, 480, 12  # lengths are in points


def _numerals(column: Sequence[Decimal]) -> list[f.Formula]:
    return [Numeral(f"{number:f}") for number in column]


@dataclass(frozen=True, eq=False)
class Sheets:
    plan: Plan
    variants: Sequence[Variant]
    is_neat: bool

    @cached_property
    def figures(self) -> dict[str, Reference]:
        """What is to be found, by the name that the key has for it."""
        fit = self.variants[0].fit
        found = {name: refer("param", name) for name in fit.params}  # alone, R would mean the correlation
        for name in map(str.strip, self.plan.assignment.ask):
            if (reference := read_reference(fit.statistics, name)) not in found.values():
                found.setdefault(name, reference)
        return found

    @cached_property
    def values(self) -> list[dict[str, Value]]:
        fits = (variant.fit.statistics for variant in self.variants)
        return [{name: stats[reference] for name, reference in self.figures.items()} for stats in fits]

    @cached_property
    def _magnitudes(self) -> list[int]:
        """Of each parameter in a typical variant."""
        columns = ([row[name] for row in self.values] for name in self.variants[0].fit.params)
        middles = (sorted(abs(rounded(each, 16)) for each in column)[len(column) // 2] for column in columns)
        return [magnitude(each) for each in middles if each]

    @cached_property
    def places(self) -> int:
        """Unless they are given, enough for three digits of a typical parameter."""
        if self.plan.assignment.places is not None:
            return self.plan.assignment.places
        return max([_USUAL_PLACES, *(2 - each for each in self._magnitudes)])

    @cached_property
    def digits(self) -> int | None:
        """Significant digits are asked for where places would make a parameter far longer than the data."""
        is_free = self.plan.assignment.places is None and not self.is_neat
        is_long = any(each + 1 + self.places > _MOST_DIGITS for each in self._magnitudes)
        return _USUAL_DIGITS if is_free and is_long else None

    @cached_property
    def answers(self) -> list[dict[str, f.Formula]]:
        """Neat parameters are never rounded."""
        exact = self.variants[0].fit.params if self.is_neat else ()
        rows = [
            {
                name: decimals(value, 20 if name in exact else self.digits or Places(self.places))
                for name, value in row.items()
            }
            for row in self.values
        ]
        if len({tuple(getattr(each, "name", each) for each in row.values()) for row in rows}) < len(rows):
            raise OptionError(_("With so few {@places}, some variants have the same answers."))
        return rows

    @cached_property
    def signs(self) -> dict[str, f.Formula]:
        stats = in_course_notation(self.variants[0].fit.statistics, self.plan.assignment.style)
        return {name: sign_of(stats, reference) for name, reference in self.figures.items()}

    def heading(self, last: Content) -> Content:
        title = self.plan.assignment.title
        return joined([title.rstrip(". "), last], ". ") if title else last

    def name(self, variant: Variant) -> Content:
        return self.heading(_("Variant {number}", number=variant.number))

    @property
    def intro(self) -> list[Block]:
        return paragraph([intro] if (intro := self.plan.assignment.intro) else [])

    def _task(self) -> list[Block]:
        problem, scale = self.variants[0].fit.statistics.problem, self.plan.scale
        if problem.is_system:
            system = chain(f.product(sympy.Symbol("A"), f.bold("x")), f.bold("b"))
            return [*self.intro, Paragraph(_("Find the least-squares solution of {system}.", system=system))]
        sentences: list[Content] = [
            _(
                "By the method of least squares, find {names} in the model {model}.",
                names=parameter_list(problem),
                model=model_chain(problem),
            )
        ]
        if known := problem.model.used_constants:
            values = joined(chain(sympy.Symbol(each.name), each.shown) for each in known)
            sentences.append(_("Take {values}.", values=values))
        if scale.transformed:  # another scale would give other answers
            sentences.append(
                _("Make it linear, with {response} as the response.", response=f.ordered(scale.response))
            )
        elif self.plan.assignment.direct:
            sentences.append(_("Minimise the sum of squares itself, with no linearisation."))
        return [*self.intro, *paragraph(sentences)]

    @property
    def rounding(self) -> Content:
        if self.digits:
            return _("Give the answers to {count} significant digits.", count=self.digits)
        if self.places == 0:
            return _("Round the answers to whole numbers.")
        return ngettext(
            "Give the answers to {n} decimal place.", "Give the answers to {n} decimal places.", self.places
        )

    def further(self) -> list[Content]:
        asked = list(self.figures.items())[len(self.plan.model.parameters) :]
        called = [
            self.signs[name]
            if each.key == "formula"
            else _("{sign} ({label})", sign=self.signs[name], label=each.label)
            for name, each in asked
        ]
        sentences: list[Content] = [_("Also find: {figures}.", figures=joined(called, "; "))] if asked else []
        stats = self.variants[0].fit.statistics
        if any(_has_level(stats, each) for _name, each in asked):
            sentences.append(_("Take {values}.", values=chain(sympy.Symbol("α"), decimals(stats.alpha))))
        return sentences

    def _closing(self) -> list[Block]:
        is_rounded = any(isinstance(each, f.Rounded) for row in self.answers for each in row.values())
        return paragraph([*self.further(), *[self.rounding] * is_rounded])

    def _headed(self, name: str, *row: int) -> Content:
        problem = self.variants[0].fit.statistics.problem
        return with_unit(f.sub(name, *row) if row else sympy.Symbol(name), column_unit(problem, name))

    def _data(self, variant: Variant) -> Block:
        lines = {name: _numerals(column) for name, column in variant.data.items()}
        if self.plan.assignment.is_system:
            *columns, right = lines.values()
            matrix = f.Matrix(*map(list, zip(*columns, strict=True)))
            return Chains([chain(sympy.Symbol("A"), matrix), chain(f.bold("b"), f.column(right))])
        return Table([], [[self._headed(name), *line] for name, line in lines.items()])

    def statement(self, variant: Variant) -> list[Block]:
        return [*self._task(), self._data(variant)]

    def problems(self) -> tuple[Content, list[Step]]:
        closing = self._closing()
        if self.plan.assignment.layout == "slips":
            return "", [
                Step("problem", self.name(each), [*self.statement(each), *closing], "slip")
                for each in self.variants
            ]
        title = self.plan.assignment.title or _("The method of least squares")
        return title, [Step("problem", "", [*self._task(), *closing, *self._all_data()])]

    def _all_data(self) -> list[Block]:
        """A line for each variant. Columns that all of them share are printed once."""
        first = self.variants[0].data
        if self.plan.assignment.is_system:
            return [self._equations()]
        shared = [
            name for name in list(first)[:-1] if all(each.data[name] == first[name] for each in self.variants)
        ]
        own = [name for name in first if name not in shared]

        def header(name: str) -> list[Content]:
            return [self._headed(name, row + 1) for row in range(self.plan.rows)]

        table = Table(
            [_("Variant"), *(entry for name in own for entry in header(name))],
            [
                [each.number, *(entry for name in own for entry in _numerals(each.data[name]))]
                for each in self.variants
            ],
        )
        common = Table([], [[self._headed(name), *_numerals(first[name])] for name in shared])
        return [Paragraph(_("In every variant:")), common, table] if shared else [table]

    def _equations(self) -> Table:
        unknowns = self.plan.model.parameters
        lines: list[list[Content]] = []
        for each in self.variants:
            rows = zip(
                *([cell(read_number(x)) for x in column] for column in each.data.values()), strict=True
            )
            lines.append([each.number, *(row_equation(row, unknowns) for row in rows)])
        numbers = range(1, self.plan.rows + 1)
        return Table([_("Variant"), *(_("Equation {number}", number=each) for each in numbers)], lines)

    def answer_table(self) -> tuple[Content, list[Step]]:
        first = _("Variant") if len(self.variants) <= _PAGE_ROWS else _("No.")
        header: list[Content] = [first, *self.signs.values()]
        rows: list[list[Content]] = [[number, *row.values()] for number, row in enumerate(self.answers, 1)]
        return self.heading(_("Answers")), [Step("answers", "", [_side_by_side(Table(header, rows))])]


def _side_by_side(table: Table) -> Table:
    """In as many parts as bring it on one page, but never so wide that it would be split."""
    columns = zip(*TableCells.of(table, "inline").rows, strict=True)
    width = sum(max(map(runs_width, column)) + _GAP for column in columns) + _GAP
    count = len(table.rows)
    height = -(-count // min(-(-count // _PAGE_ROWS), max(1, int(_PAGE_WIDTH / width))))
    parts = [[table.header, *table.rows[start : start + height]] for start in range(0, count, height)]
    header, *lines = (
        [each for row in line for each in ("", *row)][1:] for line in zip_longest(*parts, fillvalue=())
    )
    return Table(header, lines)


def _has_level(stats: Statistics, name: Reference) -> bool:
    """Whether the figure changes with the significance level."""
    other = Statistics(stats.solved, stats.alpha / 2)
    return not other[name].defined or rounded(other[name], 12) != rounded(stats[name], 12)
