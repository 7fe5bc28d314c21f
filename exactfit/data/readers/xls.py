"""Excel's old workbooks, through xlrd."""

from __future__ import annotations

import io
import struct
from typing import Any

import xlrd
from openpyxl.styles.numbers import is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from exactfit.data.layout.margins import GridRow
from exactfit.data.origin import Origin
from exactfit.data.readers.sheets import Book, check_cells, shown_value, trimmed
from exactfit.i18n import _

_FORMULA = 6  # the type of a record
_TO_CALCULATE = 0b11  # among its flags
_EMPTY_TEXT = b"\3\0\0\0\0\0\xff\xff"  # as its saved value


def opened(content: bytes, origin: Origin) -> Book:
    def rows_of(title: str) -> list[GridRow]:
        sheet = book.sheet_by_name(title)
        unsaved = uncalculated.get(book._sh_abs_posn[sheet.number], ())
        check_cells(sum(map(sheet.row_len, range(sheet.nrows))), origin)
        return [
            trimmed(
                row + 1,
                ["=…" if (row, i) in unsaved else _value(book, cell) for i, cell in enumerate(cells)],
            )
            for row, cells in enumerate(sheet.get_rows())
        ]

    def hidden_rows(title: str) -> set[int]:
        return {row + 1 for row, info in book.sheet_by_name(title).rowinfo_map.items() if info.hidden}

    try:
        book = xlrd.open_workbook(
            file_contents=content,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise origin.error(_("the workbook has a password; save it without one")) from None
        raise
    titles, uncalculated = book.sheet_names(), _uncalculated(book)
    visible = [title for title, hidden in zip(titles, book._sheet_visibility, strict=True) if not hidden]
    return Book(titles, visible, rows_of, hidden_rows)


def _uncalculated(book: Any) -> dict[int, set[tuple[int, int]]]:
    """The formulas' cells, by where their sheet begins, if all hold what writers put in place of a value.

    xlrd does not tell a formula from its saved value.
    """
    starts, found = set(book._sh_abs_posn), dict[int, set[tuple[int, int]]]()
    start = place = min(starts)
    while place + 20 <= book.base + book.stream_len:
        kind, size, row, column, value, flags = struct.unpack_from("<4H2x8sH", book.mem, place)
        start = place if place in starts else start
        if kind == _FORMULA:
            if value != _EMPTY_TEXT and (any(value) or not flags & _TO_CALCULATE):
                return {}
            found.setdefault(start, set()).add((row, column))
        place += 4 + size
    return found


def _value(book: Any, cell: Any) -> Any:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    if cell.ctype not in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        return shown_value(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value)
    style = book.format_map[book.xf_list[cell.xf_index].format_key].format_str or ""
    if cell.ctype == xlrd.XL_CELL_NUMBER:
        return shown_value(cell.value, style)
    try:  # as in xlsx
        return str(
            from_excel(cell.value, MAC_EPOCH if book.datemode else WINDOWS_EPOCH, is_timedelta_format(style))
        )
    except (OverflowError, ValueError):
        return "#VALUE!"
