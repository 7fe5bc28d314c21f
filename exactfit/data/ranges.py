"""The cells that --range names, as a spreadsheet writes them: B3:D12, B:D, 3:12, or several such areas."""

from __future__ import annotations

import re
import sys
from functools import reduce
from typing import Any, NamedTuple

from exactfit.errors import OptionError
from exactfit.i18n import _

_CORNER = r"([A-Z]{0,3})([1-9]\d{0,8})?"
_AREA = re.compile(f"(?=.+:.){_CORNER}:{_CORNER}")
_LATIN = str.maketrans("АВСЕНКМОРТХ", "ABCEHKMOPTX", "$ ")


class Areas(NamedTuple):
    """Rows and columns, from 1. Several areas give the cells where their rows and their columns cross."""

    rows: list[range]
    columns: list[range]

    @staticmethod
    def read(text: str) -> Areas:
        areas = Areas([], [])
        for part in re.split("[,;]", text.upper().translate(_LATIN)):
            if area := _AREA.fullmatch(part):
                left, top, right, bottom = area.groups()
                areas.rows.append(range(int(top or 1), int(bottom or sys.maxsize - 1) + 1))
                areas.columns.append(range(_column(left) or 1, (_column(right) or sys.maxsize - 1) + 1))
            if not (area and areas.rows[-1] and areas.columns[-1]):
                message = _(
                    "{@range} takes the top left and the bottom right cell, as in B3:D12, not {value}.",
                    value=repr(text),
                )
                raise OptionError(message)
        return areas

    def has_row(self, number: int) -> bool:
        return any(number in rows for rows in self.rows)

    def column_numbers(self, width: int) -> list[int]:
        return [number for number in range(1, width + 1) if any(number in each for each in self.columns)]


def checked_range(given: Any) -> str:
    Areas.read(text := str(given).strip())
    return text


def _column(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, letters, 0)
