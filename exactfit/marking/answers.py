"""The table of a class's answers, as a spreadsheet, an online form or Moodle saves it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from exactfit.data.cells import PercentCell
from exactfit.data.layout.margins import GridRow
from exactfit.data.options import ReadOptions
from exactfit.data.origin import Origin, at
from exactfit.data.readers.delimited import lines_of, split_rows
from exactfit.data.readers.files import _decoded, _encoding
from exactfit.data.readers.formats import WORKBOOKS, format_of
from exactfit.data.readers.markup import markup_rows
from exactfit.data.readers.sheets import chosen_sheet, opened_book
from exactfit.errors import DataError, LimitError
from exactfit.i18n import _

MOST_STUDENTS, MOST_COLUMNS = 5000, 500

# What a heading says of its column. The first that fits counts; any other column may hold a figure.
_ROLES = {
    "other": r"\b(points|score|feedback|grade|right answer|балл\w*|отзыв|правильный ответ)\b|^оценка ?(/|$)",
    "time": r"^(timestamp|completion time|completed|отметка времени|время (создания|завершения)|завершено)$",
    "email": r"\b(e-?mail|почт[аы]|username|login|логин|имя пользователя)\b",
    "id": r"\b(id|student (number|no)|зачетн\w+|зачетки)\b",
    "group": r"^(group|class|(учебная )?группа|номер группы|класс)\W*$",
    "student": r"\b(student|pupil|(full|your) name|ф\W*и\W*о|(студент|учени|учащ|обучающ|слушател)\w*)\b"
    r"|фамили\w\W+(и )?им",
    "name part": r"\b(surname|(last|first|family|given) ?name|фамилия|имя|отчество)\b",
    "name": r"^names?\W*$",
    "question": r"^(question|вопрос) \d+$",
    "text": r"^(response|ответ) \d+$",
    "problem": r"\b(variant|вариант\w*|вар)\b"
    r"|^((№|номер) )?(problem|exercise|task|version|задач[аи]|задани[ея])( number| no)?\W*$",
}
_WHO = ("student", "name part", "name", "email", "id")  # the best first
_CLOSING = re.compile(r"overall average|общее среднее|average|среднее|итого|total", re.I)
_IN_QUESTION = re.compile(r"(?:variant|problem|вариант|задача)\W*(\d+)", re.I)
_HEADER_WITHIN = 30  # rows


@dataclass(frozen=True)
class Submission:
    row: int
    student: str
    problem: str
    cells: Sequence[str]  # one for each of the sheet's headings
    fault: str | None = None  # why the row cannot be read


@dataclass(frozen=True)
class AnswerSheet:
    headings: Sequence[str]  # of the columns that may hold answers
    submissions: Sequence[Submission]
    has_problems: bool
    replaced: Sequence[Submission]  # by a later one of the same student


def _role(heading: str) -> str | None:
    plain = " ".join(heading.casefold().replace("ё", "е").replace("_", " ").split())
    return next((role for role, pattern in _ROLES.items() if re.search(pattern, plain)), None)


def _text(cell: Any) -> str:
    """The last digits of a spreadsheet's own result are noise."""
    if isinstance(cell, float | PercentCell):
        return f"{float(cell):.12g}" + "%" * isinstance(cell, PercentCell)
    return str(cell).strip()


def _split(lines: list[str], separator: str, origin: Origin) -> list[GridRow]:
    try:
        return split_rows(lines, separator, origin)
    except DataError:  # a stray quotation mark is not to swallow the rows below it
        unpaired = [line.replace('"', "") if line.count('"') % 2 else line for line in lines]
        return split_rows(unpaired, separator, origin)


def _grids(content: str | bytes, options: ReadOptions, origin: Origin) -> list[tuple[list[GridRow], str]]:
    """Each sheet, or each way to cut the text, with its separator."""
    kind = format_of(content) if isinstance(content, bytes) else None
    if isinstance(content, bytes) and kind in WORKBOOKS:
        with opened_book(content, kind, origin) as book:
            meant = book.visible if options.sheet is None else [options.sheet]
            return [(chosen_sheet(book, ReadOptions(sheet=title), origin).rows, "") for title in meant]
    if kind:
        raise origin.error(_("answers are not read from {kind}; save the table as CSV or xlsx", kind=kind))
    if isinstance(content, bytes):
        content = _decoded(content, options.encoding or _encoding(content, origin), origin)
    lines = lines_of(content.removeprefix("\ufeff"))
    if content.lstrip().startswith("|") and (rows := markup_rows(lines, origin)):
        return [(rows, "|")]
    return [(_split(lines, mark, origin), mark) for mark in ";\t,|" if mark in content]


def _from_header(grid: list[GridRow]) -> list[GridRow]:
    rows = [GridRow(row.number, cells) for row in grid if any(cells := list(map(_text, row.cells)))]
    for number, row in enumerate(rows[:_HEADER_WITHIN]):
        if sum(map(bool, row.cells)) > 1 and any(_role(cell) in _WHO for cell in row.cells[:MOST_COLUMNS]):
            return rows[number:]
    return []


def _merit(rows: list[GridRow]) -> tuple[int, int]:
    header = rows[0].cells[:MOST_COLUMNS] if rows else []
    return sum(_role(cell) is not None for cell in header), sum(map(bool, header))


def _moment(stamp: str) -> list[int] | None:
    """Of a date that starts with the year, or is written with points, and a time of 24 hours."""
    if found := re.fullmatch(r"(\d{4}-\d\d-\d\d|\d\d\.\d\d\.\d{4})[ T]([\d:]{4,8})", stamp):
        date = found[1].split("-") if "-" in found[1] else found[1].split(".")[::-1]
        return [int(part or 0) for part in (*date, *found[2].split(":"))]
    return None


def read_answers(content: str | bytes, options: ReadOptions, origin: Origin) -> AnswerSheet:
    ways = [(_from_header(grid), separator) for grid, separator in _grids(content, options, origin)]
    rows, separator = max(ways, key=lambda way: _merit(way[0]), default=([], ""))
    if len(rows) < 2:
        raise origin.error(
            _(
                "a table of answers needs a heading such as student, "
                "a heading for each figure, and rows below them"
            )
        )
    header, *body = rows
    if len(body) > MOST_STUDENTS or len(header.cells) > MOST_COLUMNS:
        problem = _(
            "at most {rows} rows and {columns} columns can be marked",
            rows=MOST_STUDENTS,
            columns=MOST_COLUMNS,
        )
        raise LimitError(at(origin.name, problem))
    roles, width = list(map(_role, header.cells)), len(header.cells)
    answers = [place for place, role in enumerate(roles) if role in (None, "text") and header.cells[place]]
    # Between commas even an empty cell too many may come of a decimal comma, unless every row has it.
    usual = max(width, min(len(row.cells) for row in body))

    def under(cells: list[str], *wanted: str) -> list[str]:
        return [
            " ".join(cell.split())
            for cell, role in zip(cells, roles, strict=False)
            if role in wanted and cell
        ]

    def submission(row: GridRow) -> Submission:
        cells, fault = [*row.cells, *[""] * width], None
        if any(cells[width:]) or (separator == "," and len(row.cells) > usual):
            if "=" in cells[width - 1] and sum(place < width - 1 for place in answers) == 0:
                cells[width - 1] = separator.join(row.cells[width - 1 :])  # free text without its quotes
            else:
                fault = _(
                    "The row has {count} cells, not {width}. Put quotes round a figure with a decimal comma.",
                    count=len(row.cells),
                    width=width,
                )
        who = next(filter(None, (under(cells, role) for role in _WHO)), [""])
        asked = [found[1] for cell in under(cells, "question") if (found := _IN_QUESTION.search(cell))]
        student = " ".join(who) if who == under(cells, "name part") else who[0]
        problem = [*under(cells, "problem"), *asked, ""][0]
        return Submission(row.number, student, problem, [cells[place] for place in answers], fault)

    body = [row for row in body if row.cells != header.cells and not _CLOSING.fullmatch(row.first)]
    moments = {row.number: _moment("".join(under(row.cells, "time")[:1])) for row in body}
    if all(moments.values()):  # a form may list the newest first
        body.sort(key=lambda row: moments[row.number] or [])
    latest: dict[object, Submission] = {}
    replaced = []
    for row in body:
        own = submission(row)
        person = " ".join([own.student, *under(row.cells, "email", "group")]).casefold()
        numbers = tuple(re.findall(r"[1-9]\d*", own.problem)) or own.problem.casefold()
        key = (person, numbers) if own.student and not own.fault else row.number
        if key in latest and any(own.cells):
            replaced.append(latest.pop(key))
        latest.setdefault(key, own)
    return AnswerSheet(
        [" ".join(header.cells[place].split()) for place in answers],
        sorted(latest.values(), key=lambda each: each.row),
        not {"problem", "question"}.isdisjoint(roles),
        replaced,
    )
