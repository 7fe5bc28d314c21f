"""The ways in which people write a number: one grammar for cells, claims and the numbers of formulas.

A numeral may have two readings, as 1,234 has. Choosing among them is left to the caller.
"""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import sympy
from flint import fmpq, fmpz

from exactfit.errors import LimitError
from exactfit.i18n import _
from exactfit.numbers.columns import to_sympy
from exactfit.numbers.digits import terminating, unit_of, written
from exactfit.syntax.nodes import Numeral

LARGEST_EXPONENT = 10_000  # of ten, in a number

_FOLDED = str.maketrans(
    {
        **dict.fromkeys("−–—‒‐‑﹣", "-"),
        **dict.fromkeys("\u00a0\u2007\u2009\u200a\u202f\u3000", " "),
        **dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff"),
        **{chr(0xFEE0 + code): chr(code) for code in range(0x21, 0x7F)},  # full-width forms
        **{
            sign: f" {unicodedata.normalize('NFKC', sign)} ".replace("⁄", "/")
            for sign in "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
        },
        "⁄": "/",
        "’": "'",
    }
)
_BARE_EXPONENT = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺−–", "0123456789-+--", "^*(){}")
_BARE_DIGITS = str.maketrans("", "", "., '")

_MANTISSA = r"""
    \d+(?:\.\d*|,\d+)? | [.,]\d+
  | [1-9]\d{0,2}(?:[ ']\d{3})+(?:[.,]\d+)?
  | [1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)? | [1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d*)?
  | [1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?
  | (?:\d+|[1-9]\d{0,2}(?:\ \d{3})+)[.,](?:\d{3}\ )+\d{1,3}
"""
_TIMES_TEN = r"\s*[·⋅∙•×*xх]\s*10\s*"
_POWER = r"(?:\^|\*\*)\s*(?:[-+−–]?\d+(?![\d.,])|[({]\s*[-+−–]?\d+\s*[)}])|[⁻⁺]?[⁰¹²³⁴-⁹]+"

# The parts of NUMERAL, for patterns that put more around them. They are for `folded` text, and need FLAGS.
FLAGS = re.VERBOSE | re.ASCII
SIGN = r"(?P<sign>[-+]\s*)?"
UNSIGNED = rf"""(?:
    (?P<mantissa>{_MANTISSA}) (?:[eEdDеЕ](?P<exponent>[-+]?\d+) | {_TIMES_TEN}(?P<power>{_POWER}))?
  | 10(?P<bare>{_POWER})
  | (?:(?P<whole>\d+)\ +)? (?P<top>0|[1-9]\d*) \ */\ * (?P<bottom>0|[1-9]\d*)
  | (?=[\d /]*[.,]) (?P<dividend>\d+(?:[.,]\d+)?) \ ?/\ ? (?P<divisor>\d+[.,]\d+|[1-9]\d*)
)"""
NUMERAL = re.compile(SIGN + UNSIGNED, FLAGS)  # the commonest form comes first, not the longest

_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_SCALED = re.compile(
    rf"(?P<bound>(?:[/÷⁄^]|\*\*|[\d.][eE])\s*[-+−–]?)?"
    rf"(?<![\d.,])(?P<digits>[\d.,]*\d){_TIMES_TEN}(?P<power>{_POWER})"
)
_OTHER = {".": ",", ",": "."}


class NumeralReading(NamedTuple):
    value: fmpq
    places: int | None = None  # as printed: 1 for 5.0, −2 for 1.2e3; None for what is exact, as 1/3 or 10³
    mark: str = ""  # the decimal mark that this reading takes for granted; 1,234,567 needs the point
    whole: bool = False  # printed with neither a decimal mark nor an exponent


def folded(text: str) -> str:
    """The text with typographic minus signs, spaces and fractions in their plain forms."""
    return (text if text.isascii() else text.translate(_FOLDED)).strip()


def numeral_readings(text: str) -> list[NumeralReading]:
    """What the text may mean, the likeliest first; nothing if it is no numeral.

    >>> [(each.value, each.places) for each in numeral_readings("1,250")]
    [(5/4, 3), (1250, 0)]
    >>> numeral_readings("1 3/2"), numeral_readings("1/0")
    ([], [])
    """
    match = NUMERAL.fullmatch(folded(text))
    return match_readings(match) if match else []


def match_readings(match: re.Match[str]) -> list[NumeralReading]:
    """The readings of a match of any pattern that holds SIGN and UNSIGNED."""
    sign = -1 if "-" in (match["sign"] or "") else 1
    if mantissa := match["mantissa"]:
        return _decimals(mantissa, match["exponent"] or match["power"], sign)
    if match["bare"]:
        return [NumeralReading(sign * unit_of(-_exponent(match["bare"])))]
    if match["top"]:
        top, bottom = fmpz(match["top"]), fmpz(match["bottom"])
        if not bottom or (match["whole"] and top >= bottom):
            return []
        return [NumeralReading(sign * (fmpz(match["whole"] or 0) + fmpq(top, bottom)))]
    return [
        NumeralReading(sign * top.value / bottom.value, None, top.mark or bottom.mark)
        for top, bottom in product(_decimals(match["dividend"]), _decimals(match["divisor"]))
        if bottom.value and {top.mark, bottom.mark} != {".", ","}
    ]


def _decimals(mantissa: str, power: str | None = None, sign: int = 1) -> list[NumeralReading]:
    digits = fmpz(("-" if sign < 0 else "") + mantissa.translate(_BARE_DIGITS))
    exponent = _exponent(power) if power else 0
    readings = []
    for mark in decimal_marks(mantissa, bool(power)) or [""]:
        _before, point, fraction = mantissa.partition(mark or ".")
        places = len(fraction.replace(" ", "")) - exponent
        readings.append(NumeralReading(digits * unit_of(places), places, mark, not (point or power)))
    return readings


def decimal_marks(mantissa: str, scientific: bool) -> str:
    """The characters that may be its decimal mark, the likelier first: none in 1 234, and both in 1,234."""
    last = max(mantissa.rfind("."), mantissa.rfind(","))
    if last < 0:
        return ""
    mark = mantissa[last]
    if not scientific and _EITHER.fullmatch(mantissa):
        return mark + _OTHER[mark]
    return _OTHER[mark] if mantissa.count(mark) > 1 else mark


def _plain_exponent(power: str) -> str:
    return "".join(power.translate(_BARE_EXPONENT).split())


@lru_cache(maxsize=64)  # the cells of a column share a few
def _exponent(power: str) -> int:
    exponent = fmpz(_plain_exponent(power).lstrip("+"))
    if abs(exponent) > LARGEST_EXPONENT:
        raise LimitError(
            _("the exponent of a number must lie between −{limit} and {limit}", limit=LARGEST_EXPONENT)
        )
    return int(exponent)


def with_exponents(text: str) -> str:
    """The text with each 2.2·10^10 as the one number 2.2e10; but 1/3·10³ is a third of a thousand."""
    return _SCALED.sub(
        lambda match: match[0] if match["bound"] else f"{match['digits']}e{_plain_exponent(match['power'])}",
        text,
    )


def numeral(number: fmpq, places: int) -> Numeral:
    """A multiple of 10^−places, to be printed with its closing zeros."""
    return Numeral(written(number, places))


def exact_numeral(number: fmpq) -> sympy.Expr | None:
    """A whole number or a decimal that ends, to be printed in full; None for a number like 1/3."""
    if number.q == 1:
        return to_sympy(number)
    text = terminating(number)
    return None if text is None else Numeral(text)


def scientific_numeral(text: str) -> Numeral | None:
    """A number that is typed as 1.602e-19 is printed so."""
    parts = re.fullmatch(r"(-?\d{1,30}(?:[.,]\d{1,30})?)[eE]\+?(-?)0*(\d+)", text, re.ASCII)
    return Numeral("{}e{}{}".format(*parts.groups()).replace(",", ".")) if parts else None
