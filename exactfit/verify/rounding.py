"""Rounding and cutting a Value to a multiple of a unit, with proved digits."""

from __future__ import annotations

from flint import fmpq, fmpz

from exactfit.errors import UndecidedError
from exactfit.i18n import _
from exactfit.numbers.precision import ladder, working
from exactfit.numbers.value import Value
from exactfit.syntax.nodes import Numeral

HALF = fmpq(1, 2)
_PLAIN_ZEROS = 12  # a figure that needs more zeros than this is written with an exponent


def unit_of(places: int) -> fmpq:
    return fmpq(10) ** -places


def _whole(number: fmpq, cut: bool) -> fmpz:
    size = (abs(number) + (0 if cut else HALF)).floor()
    return -size if number < 0 else size


def rounded(value: Value, places: int, cut: bool = False) -> fmpq:
    """To `places` after the point, with ties away from zero, or `cut` off there."""
    unit = unit_of(places)
    if value.known is not None:
        return _whole(value.known / unit, cut) * unit
    if value.defined and not value.symbolic:
        for step, bits in enumerate(ladder(4 * max(places, 0), value.most_bits)):
            if step == 2 and value.rational is not None:
                return _whole(value.rational / unit, cut) * unit
            with working(bits):
                ball = value.ball(bits) / unit
                if ball.is_finite() and abs(ball).upper() < 2**bits:
                    low, high = (_whole(end.fmpq(), cut) for end in (ball.lower(), ball.upper()))
                    if low == high:
                        return low * unit
    raise UndecidedError(_("its rounding could not be proved"))


def written(number: fmpq, places: int) -> str:
    """A multiple of 10^−places, with its closing zeros."""
    sign, digits = "-" if number < 0 else "", str(abs(number / unit_of(places)).floor())
    if number != 0 and (places < 0 or places - len(digits) > _PLAIN_ZEROS):
        return f"{sign}{digits[0]}.{digits[1:]}".rstrip(".") + f"e{len(digits) - 1 - places:+d}"
    if places <= 0:
        return sign + digits
    digits = digits.zfill(places + 1)
    return f"{sign}{digits[:-places]}.{digits[-places:]}"


def numeral(number: fmpq, places: int) -> Numeral:
    return Numeral(written(number, places))
