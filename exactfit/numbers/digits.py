"""Correct rounding of rationals and balls to decimal text. Long integers print through FLINT."""

from __future__ import annotations

import math
from numbers import Integral

from flint import arb, fmpq, fmpz

from exactfit.errors import LimitError, OptionError
from exactfit.i18n import _
from exactfit.numbers.columns import nearest_float

MOST_DIGITS = 10_000

_TEN = fmpz(10)
_SMALLEST_PLAIN_EXPONENT = -6
_FAR_PAST_FLOATS = 1200  # binary exponents beyond this overflow or underflow


def checked_digits(count: object) -> int:
    if not isinstance(count, Integral) or isinstance(count, bool) or int(count) < 1:
        raise OptionError(_("The number of digits must be a whole number from 1, not {count}.", count=count))
    if int(count) > MOST_DIGITS:
        raise LimitError(_("At most {limit} digits can be asked for.", limit=MOST_DIGITS))
    return int(count)


def magnitude(number: fmpq) -> int:
    """floor(log10 |number|), for a number that is not zero."""
    size = abs(number)
    exponent: int = math.floor((size.p.bit_length() - size.q.bit_length() - 1) * math.log10(2)) - 1
    while size >= fmpq(10) ** (exponent + 1):
        exponent += 1
    return exponent


def round_rational(number: fmpq, digits: int) -> str:
    """`number` to this many significant digits, ties away from zero."""
    if number == 0:
        return "0"
    exponent = magnitude(number)
    scaled = abs(number) * fmpq(10) ** (digits - 1 - exponent)
    return _written(number < 0, (scaled + fmpq(1, 2)).floor(), exponent, digits)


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
    return _written(ball < 0, mantissa, exponent, digits)


def _written(negative: bool, mantissa: fmpz, exponent: int, digits: int) -> str:
    text = str(mantissa)
    if len(text) > digits:  # 9.99… rounded up to 10
        text, exponent = text[:-1], exponent + 1
    if not _SMALLEST_PLAIN_EXPONENT <= exponent < digits:
        body = f"{text[0]}.{text[1:]}".rstrip(".") + f"e{'+' if exponent > 0 else ''}{fmpz(exponent)}"
    elif exponent < 0:
        body = "0." + "0" * (-exponent - 1) + text
    else:
        body = f"{text[: exponent + 1]}.{text[exponent + 1 :]}".rstrip(".")
    return "-" + body if negative else body


def terminating(number: fmpq) -> str | None:
    """Every digit of a number whose decimal ends, such as 3.4; None for one like 1/3."""
    scale = _TEN ** int(number.q.bit_length())
    if scale % number.q:
        return None
    places = int(number.q.bit_length())
    text = str(abs(number.p) * (scale // number.q)).zfill(places + 1)
    body = f"{text[:-places]}.{text[-places:]}".rstrip("0").rstrip(".")
    return "-" + body if number < 0 else body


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
