"""The numeral in a cell, read by the table's decimal mark, and what cells say about that mark."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import filterfalse

from flint import fmpq

from exactfit.errors import DataError, LimitError
from exactfit.i18n import _
from exactfit.syntax.numerals import FLAGS, SIGN, UNSIGNED, decimal_marks, folded, match_readings

LONGEST_CELL = 10_000

NUMBER = re.compile(
    rf"(?P<before>[$€£¥₽]\ ?)? {SIGN} (?P<inside>[$€£¥₽]\ ?)? {UNSIGNED} \ *(?P<after>[%$€£¥₽])?", FLAGS
)
_THREE_PLACES = re.compile(r"[.,]\d{3}(?!\d)")
_ONLY_POINTS = dict.fromkeys(code for code in range(1, 128) if chr(code) != ".")
_BY_ZERO = re.compile(r"/ *[0.,]+(?![\d.,])")


def written_number(text: str, mark: str | None) -> tuple[fmpq, str] | None:
    """The number and its unit sign; None if the text is in no notation for a rational number."""
    if len(text) > LONGEST_CELL:
        raise LimitError(_("a cell may hold at most {limit} characters", limit=LONGEST_CELL))
    if not (match := NUMBER.fullmatch(text)):
        return None
    if not (readings := match_readings(match)):
        if _BY_ZERO.search(text):
            raise DataError(_("“{cell}” divides by zero", cell=text))
        return None
    if not mark and len(readings) > 1 and "," in text:
        raise ambiguous(match["mantissa"] or text)
    for reading in readings:
        if not mark or reading.mark in ("", mark):
            unit = (match["before"] or "") + (match["inside"] or "") + (match["after"] or "")
            return reading.value, unit.replace(" ", "")
    cell = match["mantissa"] or text
    raise DataError(_("“{cell}” does not have the decimal mark that {@decimal} names", cell=cell))


def ambiguous(cell: str) -> DataError:
    return DataError(
        _(
            "“{cell}” may be a decimal fraction or a whole number of {whole}; name the decimal mark"
            " with {@decimal=comma} or {@decimal=point}",
            cell=cell,
            whole=re.sub("[.,]", "", cell),
        )
    )


def _possible_marks(text: str) -> str:
    match = NUMBER.fullmatch(text)
    if not (match and match["mantissa"]):
        return ""
    return decimal_marks(match["mantissa"], bool(match["exponent"] or match["power"]))


def doubtful_mark(text: str) -> str | None:
    """The mark in 1,234 or 1.234, which could as well group the thousands."""
    marks = _possible_marks(text) if _THREE_PLACES.search(text) else ""  # the search is the quicker test
    return marks[0] if len(marks) > 1 else None


def evidence(cells: Iterable[object]) -> set[str]:
    """The decimal marks that these cells prove, and "grouped" if points group their thousands."""
    found: set[str] = set()
    texts = [cell for cell in cells if isinstance(cell, str)]
    # With no comma, and no two points in a cell, only the point can be proved.
    plain = (
        (joined := "\0".join(texts)).isascii()
        and "," not in joined
        and ".." not in joined.translate(_ONLY_POINTS)
    )
    for cell in filterfalse(str.isdigit, texts):
        if len(mark := _possible_marks(text := folded(cell))) == 1:
            found.add(mark)
            if mark == "," and "." in text:
                found.add("grouped")
            if plain:
                break
    return found
