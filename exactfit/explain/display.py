"""What to show of a Value: its exact form where that is short, else its proved decimals."""

from __future__ import annotations

from decimal import Decimal
from typing import Any

import sympy

from exactfit.errors import UndecidedError
from exactfit.explain.formulas import Formula, NearZero, Rounded, ordered, words
from exactfit.i18n import _
from exactfit.numbers.value import Value
from exactfit.syntax.nodes import Numeral

DIGITS = 6
_WHOLE_DECIMAL = 12  # a terminating decimal of up to this many significant digits is not rounded
_SHORT = 24  # an exact form is short up to about this many digits and signs

UNDEFINED = words(_("undefined"))


def shown(number: Any, digits: int = DIGITS) -> Formula:
    """One form of a Value, or of what `Value.of` takes: 3.4, else 209/70 or 2√187/35, else rounded decimals."""
    value = Value.of(number)
    for form in (_terminating(value, digits), exact_form(value)):
        if form is not None:
            return form
    return decimals(value, digits)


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
    """The fraction or closed form, if it is at hand and short. One that holds symbols is given at any length."""
    value = Value.of(number)
    if not value.defined:
        return None
    if value.symbolic:
        return ordered(value.exact)
    if value.rational is not None and value.rational.height_bits() > 4 * longest:
        return None
    exact = value.quick_exact
    return ordered(exact) if exact is not None and _is_short(exact, longest) else None


def decimals(number: Any, digits: int = DIGITS, places: int | None = None) -> Formula:
    """Decimals: exact if they soon end, else Rounded to `digits`, or to `places` after the point for a table.

    An unproved zero is a NearZero, a quantity with no value is UNDEFINED, and one with symbols stays exact.
    """
    value = Value.of(number)
    if not value.defined:
        return UNDEFINED
    if value.symbolic:
        return ordered(value.exact)
    whole = _terminating(value, digits, places)
    if whole is not None:
        return whole
    try:
        if places is not None:
            digits = min(
                max(Decimal(value.decimal(2 * _WHOLE_DECIMAL)).adjusted() + 1 + places, 1), _WHOLE_DECIMAL
            )
        rounded = Rounded(value.decimal(digits))
    except UndecidedError:
        rounded = NearZero(value.bound())
    rounded.value = value
    return rounded


def _terminating(value: Value, digits: int, places: int | None = None) -> Formula | None:
    """The value as a decimal that ends soon, if it is one."""
    rational = value.rational if value.defined else None
    if rational is None:
        return None
    if rational.q == 1 and abs(rational.p) < 10 ** max(digits, _SHORT - 4):
        return sympy.Integer(int(rational.p))
    mantissa, marker, exponent = value.decimal(max(digits, _WHOLE_DECIMAL)).lower().partition("e")
    text = (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + marker + exponent
    if Decimal(text).as_integer_ratio() != (int(rational.p), int(rational.q)):
        return None
    return Numeral(text) if places is None or marker or len(text.partition(".")[2]) <= places else None


def _is_short(exact: Formula, room: float) -> bool:
    for node in sympy.preorder_traversal(exact):
        room -= 0.3 * (node.p.bit_length() + node.q.bit_length()) + 0.4 if node.is_Rational else 1
        if room < 0:
            return False
    return True
