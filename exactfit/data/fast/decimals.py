"""Lists of plain decimals as exact columns. None stands for a list that holds anything else."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from exactfit.data.fast.floats import decimal_column, digit_column
from exactfit.data.fast.shortest import written_digits
from exactfit.numbers.columns import Column, Whole

FLOAT_SAFE = 15  # a decimal of this many characters comes back from its float unchanged

_PLAIN = {mark: re.compile(f"[-+0-9{mark}]*") for mark in ".,"}
_LONG = {
    mark: re.compile(rf"(?:[-+]?[0-9]{{1,99}}+(?:[{mark}][0-9]{{1,99}}+)?+(?:e[-+]?[0-9]{{1,3}}+)?+ )++")
    for mark in ".,"
}


def short_decimals(cells: Sequence[str], mark: str) -> Column | None:
    """Decimals so short that a float gives them back."""
    if not _PLAIN[mark].fullmatch("".join(cells)) or max(map(len, cells)) > FLOAT_SAFE:
        return None
    if mark == ",":
        cells = ["" if cell.endswith(",") else cell.replace(",", ".") for cell in cells]
    try:
        floats = np.array(cells, np.float64)
    except ValueError:
        return None
    return decimal_column(floats)


def long_decimals(cells: Sequence[str], mark: str) -> Column | None:
    """Decimals of more digits, or with exponents."""
    text = " ".join(cells).replace("E", "e") + " "
    if not _LONG[mark].fullmatch(text) or text.count(" ") != len(cells):
        return None
    digits, places = zip(*map(written_digits, text.replace(",", ".").split()), strict=True)
    return digit_column(Whole.of(digits).values, np.array(places))
