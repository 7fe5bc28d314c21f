"""A value with its error, rounded as a laboratory report rounds them: (9.81 ± 0.06) m/s²."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction

from exactfit.explain import formulas as f
from exactfit.numbers.value import Value
from exactfit.syntax.nodes import Numeral

_PLAIN_SIZES = range(-3, 5)
_MANY_DIGITS = 12


def _size(value: Value) -> int:
    return Decimal(value.decimal(_MANY_DIGITS)).adjusted()


def _count(value: Value, place: int) -> int:
    """The nearest whole number of units of this decimal place."""
    unit = Fraction(10) ** place
    if (abs(value) - unit).sign() != 1:
        is_below_half = (2 * abs(value) - unit).sign() == -1
        return 0 if is_below_half else value.sign() or 0
    digits = _size(value) - place + 1
    return round(Fraction(Decimal(value.decimal(digits))) / unit)


def _last_place(error: Value) -> int:
    """An error keeps one digit, or two if the first is 1 or 2."""
    place = _size(error)
    return place - 1 if (error - 3 * Fraction(10) ** place).sign() == -1 else place


def digits_within(value: Value, error: Value) -> int:
    """How many digits of a value are left when it ends where its error does."""
    return _size(value) - _last_place(error) + 1 if value.sign() else 1


def measured(value: Value, error: Value, unit: str | None, confidence: f.Formula) -> f.Formula:
    """The value ends at the same place as the error."""
    place = _last_place(error)
    counts = _count(value, place), _count(error, place)
    size = place + len(str(max(map(abs, counts)))) - 1
    power = 0 if size in _PLAIN_SIZES and place <= 0 else size
    numbers = (Numeral(f"{Decimal(f'{count}e{place - power}'):f}") for count in counts)
    return f.Measured(*numbers, power, f.words(unit or ""), confidence)
