"""Which of the lines in front of the figures names them: a row, or a column of a table on its side."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from exactfit.data.cells import is_date, is_number, is_word
from exactfit.data.column_reader import SAMPLE
from exactfit.data.layout.margins import GridRow, Shape
from exactfit.data.layout.totals import rough_numbers
from exactfit.data.names import UNIT, Asked
from exactfit.data.origin import Origin
from exactfit.i18n import _

_COUNTER = re.compile(r"|[№#].*|n|i|no\.?|nr\.?|id|obs.*|num.*|номер.*|п/п", re.I)
_YEAR = re.compile(r"((?:1[89]|20)\d\d)(?: ?(?:г\.?|год|\[.*\]|\*+|[\d¹²³]\)))*")  # with its footnotes


def best_header(lines: list[list[Any]], shape: Shape, asked: Asked) -> tuple[list[int], list[str]]:
    """The lines that make the header, and its names.

    It holds the most names asked for; else it is no line of units, tells the most columns apart, and is the
    nearest. A line of units after it goes into the names.
    """
    if not lines:
        return [], []
    units = [False, *map(_is_units, lines[1:], lines), False]
    best = max(
        range(len(lines)),
        key=lambda i: (asked.held(lines[i]), not units[i], len({*map(str, shape.under(lines[i]))} - {""}), i),
    )
    if not units[best + 1]:
        return [best], list(map(str, lines[best]))
    pairs = zip(lines[best], lines[best + 1], strict=True)
    return [best, best + 1], [f"{name} ({unit.strip('()[]')})" if unit else str(name) for name, unit in pairs]


def _is_units(cells: list[Any], above: list[Any]) -> bool:
    filled = [str(cell) for cell in cells if cell != ""]
    known = sum(bool(UNIT.fullmatch(cell)) for cell in filled)
    return len(above) == len(cells) and above.count("") <= cells.count("") and known > min(1, len(filled) / 2)


def periods(cells: Sequence[Any]) -> dict[int, Any]:
    """The years or dates by column, if the row has no other numbers, and a first cell for the labels."""
    years = {i: year[1] for i, cell in enumerate(cells) if (year := _YEAR.fullmatch(str(cell)))}
    dates = {i: cell for i, cell in enumerate(cells) if i not in years and is_date(cell)}
    found = max(years, dates, key=len)
    others = any(is_number(cell) for i, cell in enumerate(cells) if i not in found)
    return found if len(found) > 1 and 0 not in found and not others else {}


def numbers_the_columns(header: list[str], body: list[GridRow], origin: Origin) -> bool:
    """Whether the first row is "1 2 3" or "А 1 2", and no observation. If it may be either, it is refused."""
    cells = [str(cell) for cell in body[0].cells if cell != ""]
    letters, wide = sum(cell in ("А", "Б", "В", "A", "B") for cell in cells[:3]), len(cells) > 2
    if (
        len(body) < 4
        or len(cells) < 2
        or cells[letters:] != [str(n + 1) for n in range(len(cells) - letters)]
    ):
        return False
    below = [str(row.first) for row in body[1:4]]
    restarts = below == ["1", "2", "3"]
    if restarts and (letters or _COUNTER.fullmatch(header[body[0].cells.index(body[0].first)])):
        return True
    if all((is_word(cell) and len(cell) > 2) or _YEAR.fullmatch(cell) for cell in below):
        return wide or not letters
    rows = [row.cells for row in body[:SAMPLE] if len(row.cells) == len(body[0].cells)]
    if sum(_stands_apart(column, wide) for column in zip(*rows, strict=True)) + restarts > 1 or (
        restarts and len(cells) > 3
    ):
        rest = f"1:{body[0].number - 1},{body[1].number}:{body[-1].number}"
        problem = _(
            "these figures may be the numbers of the columns; "
            "leave them out with {@range=rest}, or move them down if they are an observation",
            rest=rest,
        )
        raise origin.line_error(body[0].number, problem)
    return False


def _stands_apart(cells: Sequence[Any], wide: bool) -> bool:
    """Whether the first cell is out of keeping with the rest. In a `wide` table, less will do."""
    figures = rough_numbers(cells)
    if len(rest := figures[1:][np.isfinite(figures[1:])]) < 3:
        return is_number(cells[0]) and len(cells) > 3 and all(map(is_word, cells[1:]))
    gap = max(rest.min() - figures[0], figures[0] - rest.max())
    return bool(gap > np.ptp(rest) * (2 / (len(rest) - 1) if wide else 1))
