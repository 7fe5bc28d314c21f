"""A whole class: each row goes to its problem, and a fault in one stops no other."""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from exactfit.errors import DataError, ExactFitError, OptionError
from exactfit.i18n import _
from exactfit.marking.answers import AnswerSheet, Submission
from exactfit.marking.marks import CREDITED, MarkedFigure, Tolerance
from exactfit.marking.questions import Question
from exactfit.progress import listener, tracked
from exactfit.stats import Statistics
from exactfit.verify.figures import number_readings
from exactfit.verify.keys import Key

_NUMBERED = re.compile(
    r"(?:variant|var|problem|task|no|вариант|вар|задача|[vnв])?[\s.#№-]*"
    r"0*(\d+)(?:[.,]0*)?(?:-?й)?(?: вариант)?"
)


@dataclass(frozen=True)
class Paper:
    row: int
    student: str
    problem: str
    figures: Sequence[MarkedFigure] = ()
    remarks: Sequence[str] = ()  # what was not read; with no figures, why the row was not marked
    stats: Statistics | None = None

    @property
    def score(self) -> int:
        return sum(each.mark in CREDITED for each in self.figures)


@dataclass(frozen=True)
class MarkedClass:
    title: str | None
    papers: Sequence[Paper]
    unused: Sequence[str]  # the headings of columns with numbers that name no figure
    replaced: Sequence[Submission]


def read_tolerance(text: str) -> Tolerance:
    readings = number_readings(text.strip().removesuffix("%").strip())
    if not readings or readings[0].value.sign() == -1:
        raise OptionError(
            _("{@tolerance} is a share such as 1%, or an amount such as 0.05, not {value}.", value=text)
        )
    return Tolerance(readings[0].value / (100 if "%" in text else 1), "%" in text)


def _number(label: str) -> str | None:
    """3 for “Variant 3”, 3.0 and №3."""
    found = _NUMBERED.fullmatch(label.casefold())
    return found and found[1]


def _problem(typed: str, ids: Sequence[str]) -> int:
    if not typed and len(ids) > 1:
        raise DataError(_("The row does not say which problem it answers."))
    for spelt in (str, str.casefold, _number):
        found = [at for at, name in enumerate(ids) if not typed or spelt(name) == (spelt(typed) or "")]
        if len(found) > 1:
            raise DataError(_("The key has several problems {id}.", id=typed))
        if found:
            return found[0]
    raise DataError(_("The key has no problem {id}.", id=typed))


def _paper(row: Submission, problem: str, question: Question, tolerance: Tolerance | None) -> Paper:
    try:
        return Paper(row.row, row.student, problem, *question.marks(row.cells, tolerance), question.stats)
    except ExactFitError as error:
        return Paper(row.row, row.student, problem, remarks=[error.message])


def mark_class(key: Key, sheet: AnswerSheet, tolerance: Tolerance | None) -> MarkedClass:
    ids, known = [entry.id for entry in key.entries], dict[Hashable, str | None]()
    if len(ids) > 1 and not sheet.has_problems:
        raise DataError(
            _("The key has several problems, so the table needs a column headed problem or variant.")
        )
    papers: list[Paper] = []
    groups: dict[int, list[Submission]] = {}
    for row in sheet.submissions:
        try:
            if row.fault:
                raise DataError(row.fault)
            groups.setdefault(_problem(row.problem, ids), []).append(row)
        except DataError as error:
            papers.append(Paper(row.row, row.student, row.problem, remarks=[error.message]))
    used: set[int] = set()
    for number, rows in tracked(list(groups.items()), _("Marking")):
        silenced = listener.set(None)  # the bar counts problems, not the steps of each
        try:
            question = Question(key.entries[number], sheet.headings, [row.cells for row in rows], known)
            papers += [_paper(row, ids[number], question, tolerance) for row in rows]
            texts = (at for row in rows for at, cell in enumerate(row.cells) if question.is_text(at, cell))
            used.update(question.columns, texts)
        except ExactFitError as error:
            why = _("The key's problem cannot be used. {why}", why=error.message)
            papers += [Paper(row.row, row.student, ids[number], remarks=[why]) for row in rows]
        finally:
            listener.reset(silenced)
    papers.sort(key=lambda each: each.row)
    is_marked = any(each.figures for each in papers)
    if is_marked and not used:
        raise DataError(
            _(
                "No column is headed by a figure's name, such as b or r2, or by the word answer. "
                "The headings are: {headings}.",
                headings=", ".join(sheet.headings),
            )
        )
    unused = [
        heading
        for at, heading in enumerate(sheet.headings)
        if is_marked
        and at not in used
        and any(number_readings(row.cells[at][:50]) for row in sheet.submissions)
    ]
    return MarkedClass(key.title, papers, unused, sheet.replaced)
