"""mark, and what it returns."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from exactfit.api.verdicts import Cause
from exactfit.data.options import ReadOptions
from exactfit.data.readers.files import file_upload
from exactfit.data.readers.upload import Upload
from exactfit.explain.verdicts import marks as say
from exactfit.explain.verdicts.sentences import cause_text
from exactfit.i18n import _, current_language
from exactfit.marking.answers import read_answers
from exactfit.marking.marks import MarkedFigure
from exactfit.marking.papers import MarkedClass, Paper, mark_class, read_tolerance
from exactfit.options import checked, in_language
from exactfit.render import Document, spreadsheets
from exactfit.render.files import DOCUMENTS, format_of, input_files, write_whole
from exactfit.render.text import inline
from exactfit.verify.keys import Key, key_from_text, read_key

FORMATS = {**DOCUMENTS, ".csv": "csv", ".xlsx": "xlsx"}


@dataclass(frozen=True)
class FigureMark:
    name: str
    printed: str | None
    mark: str  # right, close, follows, wrong or missing
    correct: str | None  # unless it is right, the true value at the precision printed
    after: str | None  # the wrong figure that it follows from
    cause: Cause | None  # of a wrong figure


@dataclass(frozen=True)
class StudentMarks:
    student: str
    problem: str
    figures: list[FigureMark]
    score: int | None  # None if the row could not be marked
    out_of: int
    row: int
    note: str | None  # the first mistake and its cause
    unread: list[str]


def _figure(paper: Paper, figure: MarkedFigure) -> FigureMark:
    verdict, cause = figure.verdict, None
    if figure.cause and verdict and paper.stats:
        cause = Cause(figure.cause.kind, inline(cause_text(paper.stats, verdict)), figure.cause.names_used)
    correct = (
        verdict.correct + "%" * verdict.claim.figure.percent
        if verdict and not verdict.ok and verdict.correct
        else None
    )
    return FigureMark(figure.name, figure.printed, figure.mark, correct, figure.after, cause)


def _student(paper: Paper) -> StudentMarks:
    figures, note = [_figure(paper, each) for each in paper.figures], say.note(paper)
    score, unread = paper.score if figures else None, list(map(inline, paper.remarks))
    return StudentMarks(
        paper.student, paper.problem, figures, score, len(figures), paper.row, note and inline(note), unread
    )


class Marks:
    """The marks of a class. With `notes`, documents and spreadsheets tell each student the first mistake."""

    def __init__(self, marks: MarkedClass, notes: bool, inputs: Iterable[Any] = ()) -> None:
        self._marks, self.notes, self.inputs, self.lang = marks, notes, tuple(inputs), current_language()

    @cached_property
    def students(self) -> list[StudentMarks]:
        with in_language(self.lang):
            return list(map(_student, self._marks.papers))

    @property
    def unread(self) -> list[str]:
        """A line for each row or cell that could not be marked."""
        with in_language(self.lang):
            return list(map(inline, say.unread(self._marks.papers)))

    @property
    def remarks(self) -> list[str]:
        """On coarse rounding, and on columns and repeated submissions that were passed over."""
        with in_language(self.lang):
            return list(map(inline, say.remarks(self._marks)))

    @property
    def count(self) -> str:
        with in_language(self.lang):
            return inline(say.tally(self._marks.papers))

    def to_dict(self) -> dict[str, Any]:
        """What --json prints."""
        students = list(map(asdict, self.students))
        for figure in (each for student in students for each in student["figures"] if each["cause"]):
            figure["cause"] = figure["cause"].to_dict()
        mistakes = say.common_mistakes(self._marks.papers)
        counted = [{"name": name, "cause": kind, "students": count} for name, kind, count in mistakes]
        return {"students": students, "mistakes": counted, "remarks": self.remarks}

    @checked
    def document(self) -> Document:
        """For .text(), .latex(), .markdown(), .html() and .steps."""
        return Document(say.title(self._marks), say.steps(self._marks, self.notes), inputs=self.inputs)

    @checked
    def csv(self) -> bytes:
        return spreadsheets.as_csv(say.grid(self._marks.papers, self.notes))

    @checked
    def xlsx(self) -> bytes:
        return spreadsheets.as_xlsx(say.grid(self._marks.papers, self.notes))

    @checked
    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """A spreadsheet or a document, in `format` or else the one that the extension names."""
        format = format or format_of(path, FORMATS)
        if format in ("csv", "xlsx"):
            write_whole(path, getattr(self, format)(), self.inputs)
        else:
            self.document().save(path, format)

    def __repr__(self) -> str:
        return self.document().text()

    def _repr_markdown_(self) -> str:
        return self.document().markdown()


def _marked(key: Key, table: Upload, tolerance: object, **reading: Any) -> MarkedClass:
    allowed = None if tolerance is None else read_tolerance(str(tolerance))
    return mark_class(key, read_answers(table, ReadOptions(**reading)), allowed)


@checked
def mark(
    key: str | os.PathLike[str],
    table: str | os.PathLike[str],
    *,
    tolerance: str | float | int | None = None,
    notes: bool = False,
    sheet: str | int | None = None,
    encoding: str | None = None,
    lang: str | None = None,
) -> Marks:
    """Mark a file of students' answers against a key in TOML. See docs/marking.md."""
    problems = read_key(key)
    marks = _marked(problems, file_upload(table), tolerance, sheet=sheet, encoding=encoding)
    return Marks(
        marks, notes, [key, *input_files(table), *(each.file for each in problems.entries if each.file)]
    )


@checked
def mark_texts(
    key: str,
    table: Upload,
    *,
    tolerance: str | float | int | None = None,
    notes: bool = False,
    sheet: str | int | None = None,
    encoding: str | None = None,
    lang: str | None = None,
) -> Marks:
    """The same for the key's text and an uploaded or pasted table. No file is opened."""
    problems = key_from_text(key, _("The key"))
    return Marks(_marked(problems, table, tolerance, sheet=sheet, encoding=encoding), notes)
