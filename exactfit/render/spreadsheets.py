"""A grid as CSV or xlsx, in which text never becomes a formula."""

from __future__ import annotations

import csv
import io
from collections.abc import Sequence

from exactfit.errors import printable
from exactfit.explain.steps import Content
from exactfit.i18n import current_language
from exactfit.render.text import inline

Grid = Sequence[Sequence[Content]]
_WIDEST = 50  # characters


def _cells(grid: Grid) -> list[list[int | str]]:
    return [[cell if isinstance(cell, int) else printable(inline(cell)) for cell in row] for row in grid]


def as_csv(grid: Grid) -> bytes:
    """With the byte order mark and the separator that Excel expects. An apostrophe keeps text as text."""
    text = io.StringIO()
    csv.writer(text, delimiter=";" if current_language() == "ru" else ",").writerows(
        [f"'{cell}" if str(cell).lstrip().startswith(("=", "+", "-", "@")) else cell for cell in row]
        for row in _cells(grid)
    )
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(grid: Grid) -> bytes:
    import openpyxl

    book, content = openpyxl.Workbook(), io.BytesIO()
    sheet = book.active
    for row in _cells(grid):
        sheet.append([None if cell == "" else cell for cell in row])
    for column in sheet.columns:
        for cell in column:
            cell.data_type = "s" if isinstance(cell.value, str) else "n"
        width = max(len(str(cell.value or "")) for cell in column)
        sheet.column_dimensions[column[0].column_letter].width = min(width, _WIDEST) + 2
    sheet.freeze_panes = "B2"
    book.save(content)
    return content.getvalue()
