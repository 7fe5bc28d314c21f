"""The rows of a grid, and the shape that tells a table's own rows from the text around them."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any, NamedTuple

from exactfit.data.cells import SPREADSHEET_ERROR, is_date, is_missing, is_number, is_word, unmarked
from exactfit.data.options import ReadOptions

COMMENT = re.compile(r"(?:#+|//|%+)\s*")
FIGURE, WORD, GAP = "nw-"  # the kinds of cells
_MARRED = re.compile(r"(?:[<>≤≥~≈(] ?-?\d|-?\d+[.,]\d)[\W\d]*")  # a figure, though no number: <0.1 or 6.02(3)


class GridRow(NamedTuple):
    number: int  # in the file
    cells: list[Any]  # text is stripped, and an empty cell is ""

    @property
    def first(self) -> Any:
        return next(cell for cell in self.cells if cell != "")


def is_comment(cells: list[Any]) -> bool:
    first = cells[0]
    if not isinstance(first, str) or first[:1] not in ("#", "/", "%") or not COMMENT.match(first):
        return False
    if (len(cells) > 1 and re.fullmatch(r"#\w+", first)) or first.startswith("###"):  # a label or an overflow
        return not any(map(is_number, cells[1:]))
    return not SPREADSHEET_ERROR.match(first)


def kinds_of(cells: list[Any], options: ReadOptions) -> str:
    """A letter for each cell. Beside a word, `pi` is a word too."""

    def kind(cell: Any) -> str:
        if is_missing(cell):
            return GAP
        if not is_word(cell, options.symbols) or is_date(cell):
            return "c" if isinstance(cell, str) and cell.isalpha() else FIGURE
        return FIGURE if _MARRED.fullmatch(cell) else WORD

    kinds = "".join(kind(unmarked(cell, options)) for cell in cells)
    return kinds.replace("c", WORD if WORD in kinds else FIGURE)


class Shape(NamedTuple):
    width: int
    numeric: list[int]  # the columns that mostly hold figures

    @staticmethod
    def of(block: list[str]) -> Shape:
        """From the kinds of rows that have figures."""
        widths: Counter[int] = Counter()
        for kinds in block:
            widths[len(kinds)] += kinds.count(FIGURE)
        width = widths.most_common(1)[0][0]
        columns = list(zip(*(kinds for kinds in block if len(kinds) == width), strict=True))
        mostly = [i for i, kinds in enumerate(columns) if kinds.count(FIGURE) >= max(1, kinds.count(WORD))]
        return Shape(width, mostly or [i for i, kinds in enumerate(columns) if FIGURE in kinds])

    def under(self, row: Any) -> list[Any]:
        """The cells, or kinds, in the columns of figures."""
        return [row[index] for index in self.numeric if index < len(row)]

    def fits(self, kinds: str) -> bool:
        """Whether the row has figures where the table has, and is no setting such as "Points,500"."""
        first = len(kinds) - len(kinds.lstrip(GAP))
        setting = first in self.numeric and kinds[first : first + 1] == WORD
        return len(kinds) == self.width and FIGURE in self.under(kinds) and not setting
