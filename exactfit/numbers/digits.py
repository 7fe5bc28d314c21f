"""Correct rounding of rationals and balls to decimal text. Long integers print through FLINT."""

from __future__ import annotations

import math
from functools import lru_cache
from numbers import Integral

from flint import arb, ctx, fmpq, fmpz

from exactfit.errors import LimitError, OptionError
from exactfit.i18n import _
from exactfit.numbers.columns import nearest_float

MOST_DIGITS = 10_000
HALF = fmpq(1, 2)

_TEN = fmpz(10)
_DIGITS_IN_BIT = math.log10(2)
_SMALLEST_PLAIN_EXPONENT = -6
_PLAIN_ZEROS = 12  # a figure that needs more zeros than this is written with an exponent
_FAR_PAST_FLOATS = 1200  # binary exponents beyond this overflow or underflow


def checked_digits(count: object) -> int:
    if not isinstance(count, (int, Integral)) or isinstance(count, bool) or int(count) < 1:
        raise OptionError(_("The number of digits must be a whole number from 1, not {count}.", count=count))
    if int(count) > MOST_DIGITS:
        raise LimitError(_("At most {limit} digits can be asked for.", limit=MOST_DIGITS))
    return int(count)


def sign_of(number: fmpq | arb) -> int:
    """1 or -1; 0 for zero, and for a ball that is on neither side of it."""
    return 1 if number > 0 else -1 if number < 0 else 0


def magnitude(number: fmpq) -> int:
    """floor(log10 |number|), for a number that is not zero."""
    size = abs(number)
    exponent: int = math.floor((size.p.bit_length() - size.q.bit_length() - 1) * _DIGITS_IN_BIT) - 1
    while size >= unit_of(-exponent - 1):
        exponent += 1
    return exponent


@lru_cache(maxsize=128)
def unit_of(places: int) -> fmpq:
    return fmpq(10) ** -places


def _units(number: fmpq, places: int, cut: bool = False) -> fmpz:
    """The size of `number` in whole units of its last place."""
    top, bottom = abs(number.p), number.q  # whole numbers, since each step on fractions would reduce them
    top, bottom = (top * _TEN**places, bottom) if places >= 0 else (top, bottom * _TEN**-places)
    return top // bottom if cut else (top + top + bottom) // (bottom + bottom)


def to_places(number: fmpq, places: int, cut: bool = False) -> fmpq:
    """`number` rounded to `places` after the point, with ties away from zero, or `cut` off there."""
    return (-1 if number < 0 else 1) * _units(number, places, cut) * unit_of(places)


def ball_to_places(ball: arb, places: int, cut: bool = False) -> fmpq | None:
    """What `to_places` gives for every point of the ball, if that is one number."""
    scaled = ball / unit_of(places)
    if not (scaled.is_finite() and abs(scaled).upper() < 2**ctx.prec):
        return None
    if abs(scaled) < 0.25:  # as fractions, the ends of a tiny ball would fill the memory
        return fmpq(0)
    low, high = (to_places(end.fmpq(), 0, cut) for end in (scaled.lower(), scaled.upper()))
    return low * unit_of(places) if low == high else None


def round_rational(number: fmpq, digits: int) -> str:
    """`number` to this many significant digits, ties away from zero."""
    if not (top := number.p):
        return "0"
    places = digits + 2 - int((top.bit_length() - number.q.bit_length()) * _DIGITS_IN_BIT)
    cut = str(_units(number, places, cut=True))  # with at least one digit more, which decides the rounding
    mantissa = cut[:digits] if cut[digits] < "5" else str(fmpz(cut[:digits]) + 1)
    return _significant(top < 0, mantissa, len(cut) - 1 - places, digits)


def round_ball(ball: arb, digits: int) -> str | None:
    """The rounding that every point of the ball shares, if there is one."""
    if not ball.is_finite() or ball.contains(0):
        return None
    size = abs(ball)
    exponent = int((size.abs_lower().log() / arb.const_log10()).lower().floor().mid().fmpz())
    scaled = size * arb(10) ** (digits - 1 - exponent)
    if scaled >= _TEN**digits:
        scaled, exponent = scaled / 10, exponent + 1
    mantissa = (scaled + 0.5).floor().unique_fmpz()
    if mantissa is None or mantissa > _TEN**digits:
        return None
    return _significant(ball < 0, str(mantissa), exponent, digits)


def _significant(negative: bool, text: str, exponent: int, digits: int) -> str:
    if len(text) > digits:  # 9.99… rounded up to 10
        text, exponent = text[:-1], exponent + 1
    return _text(negative, text, digits - 1 - exponent, not _SMALLEST_PLAIN_EXPONENT <= exponent < digits)


def _text(negative: bool, digits: str, places: int, scientific: bool) -> str:
    """The whole number `digits`, times 10^−places."""
    if scientific:
        exponent = len(digits) - 1 - places
        body = f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{'+' if exponent > 0 else ''}{fmpz(exponent)}"
    elif places > 0:
        digits = digits.zfill(places + 1)
        body = f"{digits[:-places]}.{digits[-places:]}"
    else:
        body = digits
    return "-" + body if negative else body


def written(number: fmpq, places: int) -> str:
    """A multiple of 10^−places, with its closing zeros."""
    digits = str(_units(number, places, cut=True))
    scientific = number != 0 and (places < 0 or places - len(digits) > _PLAIN_ZEROS)
    return _text(number < 0, digits, places, scientific)


def terminating(number: fmpq) -> str | None:
    """Every digit of a number whose decimal ends, such as 3.4; None for one like 1/3."""
    top, bottom = number.p, number.q
    places = bottom.bit_length()
    scale, rest = divmod(_TEN**places, bottom)
    return None if rest else _text(top < 0, str(abs(top) * scale), places, False).rstrip("0").rstrip(".")


def significant_digits(text: str) -> int:
    """How many digits a decimal has between the zeros at its ends."""
    return len(text.partition("e")[0].replace(".", "").strip("-0"))


def ball_float(ball: arb) -> float | None:
    """The float nearest to every point of the ball, if there is one."""
    if not ball.is_finite():
        return None
    low, high = _end_float(ball.lower()), _end_float(ball.upper())
    return low + 0.0 if low == high else None


def _end_float(point: arb) -> float:
    mantissa, exponent = point.man_exp()
    size = exponent + mantissa.bit_length()
    if abs(size) > _FAR_PAST_FLOATS:
        return 0.0 if size < 0 else math.inf if mantissa > 0 else -math.inf
    return nearest_float(point.fmpq())


def power_of_ten_above(ball: arb) -> str:
    """Text such as 1e-600 that exceeds the size of every point of a finite ball."""
    if ball.is_zero():
        return "0"
    return f"1e{(ball.abs_upper().log() / arb.const_log10()).upper().floor().mid().fmpz() + 1}"
