"""What all workbooks share: the choice of a sheet, which a page's tables also use, and the cells as shown."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from itertools import islice
from typing import Any, NamedTuple

from exactfit.data.cells import PercentCell, is_date, is_number
from exactfit.data.layout.grids import grid_table
from exactfit.data.layout.margins import GridRow
from exactfit.data.names import Asked
from exactfit.data.options import ReadOptions
from exactfit.data.origin import Origin, at
from exactfit.data.table import CellTable
from exactfit.errors import ExactFitError, LimitError, OptionError
from exactfit.i18n import _

MAX_UNPACKED_MIB = 100
MAX_CELLS = 5_000_000
_SEARCHED = 1000  # rows of a sheet, for the names
_LITERAL = re.compile(r'"[^"]*"|\\.|[_*].')  # parts of a number format that do not scale the number


class Book(NamedTuple):
    titles: Sequence[str]
    visible: Sequence[str]
    rows_of: Callable[[str], list[GridRow]]
    hidden_rows: Callable[[str], Collection[int]] = lambda title: ()


class Sheet(NamedTuple):
    title: str
    rows: list[GridRow]
    origin: Origin
    notes: tuple[str, ...]


def workbook_table(content: bytes, kind: str, options: ReadOptions, origin: Origin) -> CellTable:
    with opened_book(content, kind, origin) as book:
        sheet = chosen_sheet(book, options, origin)
    return grid_table(sheet.rows, options, sheet.origin, notes=sheet.notes)


@contextmanager
def opened_book(content: bytes, kind: str, origin: Origin) -> Iterator[Book]:
    """Each `kind` has a module of that name. Damage may show only when a sheet is read."""
    if kind == "ods" and not find_spec("python_calamine"):  # it has no build for a browser
        raise origin.error(
            _("reading {kind} needs python-calamine, which is not here; save it as xlsx or CSV", kind=kind)
        )
    reader = import_module(f"exactfit.data.readers.{kind}")
    try:
        if kind != "xls":
            _check_unpacked(content, origin)
        yield reader.opened(content, origin)
    except (ExactFitError, MemoryError, KeyboardInterrupt):
        raise
    except BaseException:  # the libraries have no one class for a damaged file, and calamine may panic
        problem = _("this is not an {kind} workbook, or it is damaged; save it as xlsx or CSV", kind=kind)
        raise origin.error(problem) from None


def _check_unpacked(content: bytes, origin: Origin) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:  # it never unpacks more than a member declares
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MIB * 2**20:
            problem = _(
                "a workbook may unpack to at most {limit} MiB; save it as CSV", limit=MAX_UNPACKED_MIB
            )
            raise LimitError(at(origin.name, problem))


def check_cells(count: int, origin: Origin) -> None:
    if count > MAX_CELLS:
        problem = _("a sheet may span at most {limit} cells; save it as CSV", limit=MAX_CELLS)
        raise LimitError(at(origin.name, problem))


def chosen_sheet(book: Book, options: ReadOptions, origin: Origin) -> Sheet:
    """The one that --sheet names; or else the first visible one with the model's names, or with numbers."""
    titles, visible, rows_of, hidden_rows = book
    meant = (visible or titles) if options.sheet is None else [_named(titles, options.sheet, origin)]
    asked, read, ranks = options.asked, [], []
    for title in meant:
        rows = [row for row in rows_of(title) if row.cells]
        width = max((len(row.cells) for row in rows), default=0)
        check_cells(width * len(rows), origin)
        read.append(
            (title, [GridRow(row.number, row.cells + [""] * (width - len(row.cells))) for row in rows])
        )
        figures = (sum(is_number(cell) or is_date(cell) for cell in row.cells) for row in rows[:_SEARCHED])
        numbers = len([*islice((count for count in figures if count > 1), 2)]) == 2
        named = numbers and _has_names(rows, asked)
        ranks.append((named, numbers, 0 if numbers else len(rows)))
        if named:
            break
    title, rows = read[ranks.index(max(ranks))]
    note = _("The sheet “{sheet}” was read; {@sheet} chooses another.", sheet=title)
    if len(titles) > 1:
        origin = replace(origin, name=_("{file}, sheet “{sheet}”", file=origin.name, sheet=title))
    notes = [note] * (len(meant) > 1)
    if hidden := sorted({row.number for row in rows}.intersection(hidden_rows(title))):
        notes.append(_("Hidden in the sheet, but read like the rest: {rows}.", rows=origin.numbered(hidden)))
    return Sheet(title, rows, origin, tuple(notes))


def _has_names(rows: Sequence[GridRow], asked: Asked) -> bool:
    """A table with no header has the names x and y."""
    if asked.positions or not asked.responses or any(asked.held(row.cells) for row in rows[:_SEARCHED]):
        return True
    return {*asked.responses} == {"y"} and all(is_number(cell) for cell in rows[0].cells if cell != "")


def every_sheet(book: Book, options: ReadOptions, origin: Origin) -> list[list[GridRow]]:
    """The rows of those that are visible, or of the one that --sheet names."""
    meant = (book.visible or book.titles) if options.sheet is None else [options.sheet]
    return [chosen_sheet(book, ReadOptions(sheet=title), origin).rows for title in meant]


def _named(titles: Sequence[str], wanted: str, origin: Origin) -> str:
    for number, title in [*((None, title) for title in titles), *enumerate(titles, 1)]:
        if str(wanted).strip().casefold() == str(number or title).strip().casefold():
            return title
    problem = _("there is no sheet “{sheet}”; the sheets are {known}", sheet=wanted, known=", ".join(titles))
    raise OptionError(at(origin.name, problem))


def trimmed(number: int, cells: list[Any]) -> GridRow:
    while cells and cells[-1] == "":
        cells.pop()
    return GridRow(number, cells)


def shown_value(value: Any, style: str = "") -> Any:
    """At the 15 digits that a spreadsheet shows. `style` is the cell's number format."""
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float):
        return "" if value is None else str(value).strip()
    if "%" in style and "%" in _LITERAL.sub("", style):
        mantissa, _e, exponent = f"{value:.14e}".partition("e")
        return PercentCell(f"{float(f'{mantissa}e{int(exponent) + 2}'):.15g}")
    return int(value) if abs(value) < 10**15 and value % 1 == 0 else float(f"{value:.15g}")
