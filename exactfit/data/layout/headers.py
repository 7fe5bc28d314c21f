"""Which of the lines in front of the figures names them: a row, or a column of a table on its side."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from exactfit.data.cells import is_date
from exactfit.data.layout.margins import Shape
from exactfit.data.names import Asked

UNIT = re.compile(
    r"[(\[].*[)\]]|[-%$€₽]?|°.?|(?:[kmcµμnMG]?(?:m|s|g|V|A|N|J|W|Pa|Hz|l|L|mol)|K|h|min|sec|units?|years?|USD|EUR"
    r"|(?:second|minute|hour|day|month|(?:centi|kilo)?met(?:er|re)|(?:kilo)?gram|volt|dollar|degree)s|percent"
    r"|(?:к|м|с|мк|М)?(?:м|с|г|В|А|Н|Дж|Вт|Па|Гц|Ом|л)|ч|мин|шт|лет|чел|(?:тыс|млн|млрд)?\.? ?руб|[dD]eg ?\w?)"
    r"\.?[23²³]?(?:/\S+)?"
)
_YEAR = re.compile(r"((?:1[89]|20)\d\d)(?: ?(?:г\.?|год|\[.*\]|\*+|[\d¹²³]\)))*")  # with its footnotes


def best_header(lines: list[list[Any]], shape: Shape, asked: Asked) -> tuple[list[int], list[str]]:
    """The lines that make the header, and its names.

    It holds the most names asked for; else it is no line of units, tells the most columns apart, and is the
    nearest. A line of units after it goes into the names.
    """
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
    return len(above) == len(cells) and above.count("") <= cells.count("") and 2 * known > len(filled)


def periods(cells: Sequence[Any]) -> dict[int, Any]:
    """The years or dates by column, if the row has several behind a first cell for the rows' labels."""
    years = {i: year[1] for i, cell in enumerate(cells) if (year := _YEAR.fullmatch(str(cell)))}
    dates = {i: cell for i, cell in enumerate(cells) if i not in years and is_date(cell)}
    found = max(years, dates, key=len)
    return found if len(found) > 1 and 0 not in found else {}
