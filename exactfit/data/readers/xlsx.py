"""Excel's workbooks, through openpyxl."""

from __future__ import annotations

import io
import re
import zipfile
from functools import partial
from typing import Any

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL

from exactfit.data.layout.margins import GridRow
from exactfit.data.origin import Origin
from exactfit.data.readers.sheets import Book, check_cells, shown_value, trimmed

_TO_CALCULATE = re.compile(rb'fullCalcOnLoad=["\'](?:1|true)')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row (?=[^<>]*hidden="(?:1|true)")[^<>]*?\br="(\d+)"')


def opened(content: bytes, origin: Origin) -> Book:
    book = _loaded(content, data_only=True)
    return Book(
        [sheet.title for sheet in book.worksheets],
        [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"],
        partial(_saved_rows, content, book, origin),
        lambda title: set(map(int, _HIDDEN_ROW.findall(_source(book[title])))),
    )


def _source(sheet: Any) -> bytes:
    """A read-only sheet does not tell which rows are hidden, or which values come from formulas."""
    with sheet._get_source() as source:
        return bytes(source.read())


def _awaits_calculation(content: bytes) -> bool:
    """Whether its writer left the formulas to the spreadsheet. openpyxl says so of every workbook."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        books = [name for name in archive.namelist() if name.endswith("workbook.xml")]
        return any(_TO_CALCULATE.search(archive.read(name)) for name in books)


def _loaded(content: bytes, data_only: bool) -> Any:
    return openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=data_only, keep_links=False)


def _saved_rows(content: bytes, book: Any, origin: Origin, title: str) -> list[GridRow]:
    rows, unsaved = _rows(book[title], origin, (None, 0) if _awaits_calculation(content) else (None,))
    # A formula that was never calculated is no empty cell, and no zero.
    if unsaved and _FORMULA.search(_source(book[title])):
        formulas = _rows(_loaded(content, data_only=False)[title], origin)[0]
        for row, written in zip(rows, formulas, strict=True):
            row.cells.extend([""] * (len(written.cells) - len(row.cells)))
            for index in unsaved.get(row.number, ()):
                row.cells[index : index + 1] = written.cells[index : index + 1]
    return rows


def _rows(
    sheet: Any, origin: Origin, placeholders: tuple[int | None, ...] = ()
) -> tuple[list[GridRow], dict[int, list[int]]]:
    """The sheet's rows, and the cells that hold one of the `placeholders` for a value."""
    sheet.reset_dimensions()  # some programs declare a wrong size
    rows, count = [], 0
    unsaved: dict[int, list[int]] = {}
    for number, stored in enumerate(sheet.iter_rows(), 1):
        count += len(stored) or 1
        check_cells(count, origin)
        if not stored:
            continue
        cells = ["" if cell is EMPTY_CELL else _value(cell) for cell in stored]
        if blank := [
            index
            for index, cell in enumerate(stored)
            if cell is not EMPTY_CELL and cell.value in placeholders and cell.data_type == "n"
        ]:
            unsaved[number] = blank
        rows.append(trimmed(number, cells))
    return rows, unsaved


def _value(cell: Any) -> Any:
    return shown_value(getattr(cell.value, "text", cell.value), cell.number_format)  # of an array formula
