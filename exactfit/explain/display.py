"""What to show of a Value: its exact form where that is short, else its proved decimals."""

from __future__ import annotations

import re
from contextlib import suppress
from decimal import Decimal
from numbers import Integral
from typing import Any

import sympy

from exactfit.errors import OptionError, UndecidedError, UndefinedError
from exactfit.explain.formulas import Formula, NearZero, Rounded, words
from exactfit.i18n import _
from exactfit.numbers.digits import (
    MOST_DIGITS,
    checked_digits,
    round_rational,
    significant_digits,
    terminating,
    written,
)
from exactfit.numbers.enclosed import rounded
from exactfit.numbers.value import Value
from exactfit.syntax.nodes import Numeral
from exactfit.syntax.numerals import exact_numeral
from exactfit.syntax.printing import ordered

DIGITS = 6
_BRIEF = 12  # a decimal of up to this many significant digits is never rounded
_WHOLE = 8  # a rounded number with more digits before its point takes a power of ten
_SHORT = 24  # an exact form is short up to about this many digits and signs
_LONGEST_FRACTION = 10  # digits above and below the bar together
_MOST_PLACES = 1000
_SMALL_DIGITS = 2  # of a number that is too small for the places it has
_MANY_ZEROS = re.compile(r"(-?)0\.(0{5,})(\d)(\d*)")

UNDEFINED = words(_("undefined"))
UNDECIDED = words(_("undecided"))


class Places(int):
    """Stands wherever `digits` is taken, and asks for decimal places. As a count of digits it is DIGITS."""

    after_point: int

    def __new__(cls, after_point: int) -> Places:
        self = super().__new__(cls, DIGITS)
        self.after_point = after_point
        return self


def precision(digits: int, places: int | None) -> int:
    """The user's two options as one."""
    if places is None:
        return checked_digits(digits)
    if digits != DIGITS:
        raise OptionError(_("Give either {@digits} or {@places}, not both."))
    if not isinstance(places, Integral) or isinstance(places, bool) or not 0 <= places <= _MOST_PLACES:
        raise OptionError(
            _(
                "The number of places must be a whole number from 0 to {limit}, not {count}.",
                limit=_MOST_PLACES,
                count=places,
            )
        )
    return Places(int(places))


def finer(digits: int, extra: int) -> int:
    """So many more digits, or places."""
    return (
        Places(digits.after_point + extra) if isinstance(digits, Places) else min(MOST_DIGITS, digits + extra)
    )


def coarser(digits: int, most: int) -> int:
    """For figures that need few digits, unless the user has asked for more, or for places."""
    return digits if isinstance(digits, Places) or digits > DIGITS else most


def numeral(text: str) -> Formula:
    return Numeral(_with_power(text))


def _with_power(text: str) -> str:
    """0.00000352 as 3.52e-6."""
    if not (small := _MANY_ZEROS.fullmatch(text)):
        return text
    sign, zeros, first, rest = small.groups()
    return f"{sign}{first}{'.' if rest else ''}{rest}e-{len(zeros) + 1}"


def shown(number: Any, digits: int = DIGITS) -> Formula:
    """One form of a Value or a number: 3.4, else 209/70 or 2√187/35, else rounded decimals."""
    value = Value.of(number)
    whole = _terminating(value, max(digits, _SHORT))
    if whole is not None and isinstance(digits, Places):
        return decimals(value, digits)
    if whole is not None and len(whole.name if whole.is_Symbol else str(whole.p)) <= _BRIEF:
        return whole
    exact = [form for form in (whole, exact_form(value)) if form is not None]
    return min(exact, key=lambda form: len(str(form))) if exact else decimals(value, digits)


def forms(number: Any, digits: int = DIGITS) -> list[Formula]:
    """The members that end a chain: [17/5, 3.4], [209/70, 2.98571], [12.57] or [5]."""
    value = Value.of(number)
    exact, decimal = exact_form(value), decimals(value, digits)
    if exact is None or exact == decimal:
        return [decimal]
    if isinstance(decimal, Numeral) and len(str(exact)) > len(decimal.name) + 2:
        return [decimal]
    return [exact, decimal]


def exact_form(number: Any, longest: int = _SHORT) -> Formula | None:
    """The fraction or closed form, if it is at hand and short. One with symbols is given at any length."""
    value = Value.of(number)
    if not value.defined or (value.known is not None and value.known.height_bits() > 4 * longest):
        return None
    exact = value.exact if value.symbolic else value.quick_exact
    return ordered(exact) if exact is not None and (value.symbolic or _is_short(exact, longest)) else None


def decimals(number: Any, digits: int = DIGITS, places: int | None = None) -> Formula:
    """Exact decimals if they soon end, else Rounded to `digits`, or for a table to `places` after the point.

    An unproved zero is a NearZero, and a value with symbols stays exact. The rest are UNDEFINED or UNDECIDED.
    """
    value = Value.of(number)
    if not value.defined:
        return UNDECIDED if value.undecided else UNDEFINED
    if value.symbolic:
        return UNDECIDED if value.exact is None else ordered(value.exact)
    if isinstance(digits, Places):
        places = digits.after_point
    whole = _terminating(value, max(digits, _BRIEF + (places or 0)))
    if whole is not None and (places is None or _places_of(str(whole)) <= places):
        return whole
    text = _rounding(value, digits) if places is None else _to_places(value, places)
    if whole is not None and text is not None and sympy.Rational(text) == sympy.Rational(str(whole)):
        return whole
    if text is None and value.bound() == "∞":
        return UNDECIDED
    return _rounded(value, text)


def lengthened(value: Value, digits: int) -> Formula:
    """`decimals`, with no search for a closed form that might end."""
    if value.known is None:
        with suppress(UndecidedError):
            return _rounded(value, value.decimal(digits))
    return decimals(value, digits)


def _rounded(value: Value, text: str | None) -> Formula:
    approximate: Rounded = NearZero(value.bound()) if text is None else Rounded(_with_power(text))
    approximate.value = value
    return approximate


def _places_of(text: str) -> int:
    mantissa, _marker, exponent = text.partition("e")
    return len(mantissa.partition(".")[2]) - int(exponent or 0)


def _to_places(value: Value, places: int) -> str | None:
    """A number that would read 0.00 keeps its first digits, and a vast one is given by its digits."""
    with suppress(UndecidedError):
        if _before_point(value) > _SHORT:
            return _rounding(value, DIGITS)
        for count in (places, places + 1):  # a tie that cannot be proved is no tie at one place more
            with suppress(UndecidedError):
                number = rounded(value, count)
                return written(number, count) if number else _rounding(value, _SMALL_DIGITS)
    return None


def _before_point(value: Value) -> int:
    mantissa, _marker, exponent = value.decimal(_SHORT).partition("e")  # Decimal's exponents are bounded
    return Decimal(mantissa).adjusted() + int(exponent or 0) + 1


def _rounding(value: Value, digits: int) -> str | None:
    with suppress(UndecidedError):
        if "e+" not in (text := value.decimal(digits)):
            return text
    with suppress(UndecidedError):
        before_point = _before_point(value)
        if DIGITS <= digits < before_point <= _WHOLE:
            digits = before_point  # 1234568 reads better than 1.23457·10⁶
        with suppress(UndecidedError):
            return value.decimal(digits)
        return value.decimal(digits + 1)  # a tie that cannot be proved is no tie at one digit more
    return None


def _terminating(value: Value, digits: int) -> Formula | None:
    """The value as a decimal of at most so many digits, if it is one. Whole numbers may be longer."""
    if value.known is not None:
        if (whole := terminating(value.known)) is None:
            return None
        if len(whole) <= digits and not whole.lstrip("-").startswith("0.00000"):  # it takes no power of ten
            return Numeral(whole) if "." in whole else exact_numeral(value.known)
    room = min(digits + _BRIEF, MOST_DIGITS)
    try:
        text = value.decimal(room)
    except (UndefinedError, UndecidedError):
        return None
    count, is_whole = significant_digits(text), not text.partition(".")[2].strip("0")
    rational = value.rational if is_whole or count <= digits else None  # asked for last, as it may be slow
    if rational is None or (whole := terminating(rational)) is None or significant_digits(whole) > room:
        return None
    if "e" in text:
        return Numeral(round_rational(rational, count))
    return exact_numeral(rational) if rational.q == 1 else numeral(whole)


def _is_short(exact: Formula, room: float) -> bool:
    for node in sympy.preorder_traversal(exact):
        room -= 0.3 * (node.p.bit_length() + node.q.bit_length()) + 0.4 if node.is_Rational else 1
        if room < 0 or (
            node.is_Rational and node.q > 1 and len(f"{abs(node.p)}{node.q}") > _LONGEST_FRACTION
        ):
            return False
    return True
