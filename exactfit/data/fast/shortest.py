"""The decimal that Python prints for each of many floats, found without printing them."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cache

import numpy as np

from exactfit.numbers.blocks import blocks, in_two_threads
from exactfit.numbers.columns import Array

_REACH = 250  # powers of ten up to this neither overflow nor underflow when split
_MARGIN = 1e-9  # in units of the 17th digit; the arithmetic below errs by less than 1e-13
_SPLITTER = 2.0**27 + 1
_EXPONENT_BITS = 0x7FF << 52
_BLOCK = 32_768
_FEW = 48


def printed_digits(number: float) -> tuple[int, int]:
    """(digits, places) such that repr(number) is digits / 10**places."""
    return written_digits(repr(number))


def written_digits(text: str) -> tuple[int, int]:
    """The same of a decimal such as -1.25e+3."""
    mantissa, _, exponent = text.partition("e")
    whole, _, fraction = mantissa.partition(".")
    fraction = fraction.rstrip("0")
    return int(whole + fraction), len(fraction) - int(exponent or 0)


def shortest_digits(values: Array) -> tuple[Array, Array]:
    """`printed_digits` of finite float64 values as two arrays; the digits may have closing zeros."""
    digits, places = np.empty(len(values), np.int64), np.empty(len(values), np.int16)
    unsure = np.ones(len(values), bool)

    def work(parts: Sequence[slice]) -> None:
        with np.errstate(all="ignore"):  # rows out of reach come out as unsure
            for part in parts:
                digits[part], places[part], unsure[part] = _block(values[part])

    if len(values) > _FEW:
        in_two_threads(work, blocks(len(values), _BLOCK))
    rows = np.flatnonzero(unsure)
    if len(rows):
        digits[rows], places[rows] = zip(*map(printed_digits, values[rows].tolist()), strict=True)
    return digits, places


def _split(values: Array) -> tuple[Array, Array]:
    """Halves of 26 bits, whose products are exact (Dekker)."""
    high = values * _SPLITTER
    high -= high - values
    return high, values - high


@cache
def _powers() -> tuple[Array, Array]:
    """Each power of ten as the sum of two floats."""
    exact = [Fraction(10) ** power for power in range(-_REACH, _REACH + 1)]
    return np.array([float(q) for q in exact]), np.array([float(q - Fraction(float(q))) for q in exact])


def _block(values: Array) -> tuple[Array, Array, Array]:
    size = np.abs(values)
    index = np.clip(_REACH + 17 - np.log10(size), 0, 2 * _REACH).astype(np.intp)
    index -= size * _powers()[0].take(index) >= 1e17
    power, power_tail = (table.take(index) for table in _powers())

    # values·10^places = high + low, with 17 digits before the point.
    high = values * power
    (value_high, value_low), (power_high, power_low) = _split(values), _split(power)
    low = value_high * power_high - high
    low += value_high * power_low
    low += value_low * power_high
    low += value_low * power_low
    low += values * power_tail
    whole = high.astype(np.int64)
    hundreds = whole // 100 * 100
    low += whole - hundreds

    # The shortest of the nearest decimals of 15, 16 and 17 digits that reads back as the same float.
    binade = (size.view(np.int64) & _EXPONENT_BITS).view(np.float64)
    half_ulp = binade * 2.0**-53 * power
    near15, near16, near17 = np.rint(low * 0.01) * 100, np.rint(low * 0.1) * 10, np.rint(low)
    gap15, gap16, gap17 = np.abs(low - near15), np.abs(low - near16), np.abs(low - near17)
    near17 += (gap16 < half_ulp) * (near16 - near17)
    near17 += (gap15 < half_ulp) * (near15 - near17)

    doubt = np.minimum(np.abs(gap15 - half_ulp), np.abs(gap16 - half_ulp))
    tied = (gap16 > 5 - _MARGIN) | (gap17 > 0.5 - _MARGIN)
    lopsided = size == binade  # the float below a power of two is nearer than the one above
    np.abs(high, out=high)
    sure = (high >= 1e16) & (high < 1e17) & (doubt > _MARGIN)
    sure &= ~(tied | lopsided) | (gap15 < 0.49 * half_ulp)
    return hundreds + near17.astype(np.int64), index - _REACH, ~sure & (size != 0)


def widened(values: Array) -> Array:
    """For each float32 or float16, the float64 that prints as it does."""
    wide, unsure = np.empty(len(values)), np.ones(len(values), bool)

    def work(parts: Sequence[slice]) -> None:
        with np.errstate(all="ignore"):
            for part in parts:
                wide[part], unsure[part] = _single_block(values[part].astype(np.float64))

    if values.dtype == np.float32 and len(values) > _FEW:
        in_two_threads(work, blocks(len(values), _BLOCK))
    distinct, index = np.unique(values[unsure], return_inverse=True)
    wide[unsure] = np.array([float(np.format_float_scientific(value)) for value in distinct])[index]
    return wide


def _single_block(values: Array) -> tuple[Array, Array]:
    """As `_block`, with 6 to 9 digits; here a float64 has digits to spare."""
    size = np.abs(values)
    places = np.clip(9 - np.log10(size) + 100, 0, 200).astype(np.intp) - 100
    up, down = (_powers()[0].take(_REACH + np.maximum(sign * places, 0)) for sign in (1, -1))
    scaled = values * up / down
    binade = (size.view(np.int64) & _EXPONENT_BITS).view(np.float64)
    half_ulp = binade * 2.0**-24 * up / down
    digits, sure = np.zeros(len(values)), np.zeros(len(values), bool)
    for step in (1, 10, 100, 1000):
        near = np.rint(scaled / step) * step
        gap = np.abs(scaled - near)
        inside = gap < half_ulp
        clear = (gap < step / 2 - 1e-5) & ((size != binade) | (gap < 0.49 * half_ulp))
        digits += inside * (near - digits)
        sure = ((inside & clear) | (~inside & sure)) & (np.abs(gap - half_ulp) > 1e-5)
    sure &= (np.abs(places) <= 22) & (np.abs(scaled) >= 1e8)
    return digits * down / up, ~sure & (size != 0)
