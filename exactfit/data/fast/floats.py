"""Arrays of finite floats as exact columns."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from flint import fmpq

from exactfit.data.fast.shortest import printed_digits, shortest_digits, widened
from exactfit.numbers.blocks import blocks, in_two_threads
from exactfit.numbers.columns import Array, Column, Scaled, Whole, column_of

LONG = 4096  # rows

_UNIQUE = 1e15  # no two decimals of 15 digits share a float
_EXACT_PLACES = 22  # 10**22 is the last power of ten that a float holds
_WORD_PLACES = 18
_BLOCK_CELLS = 32_768
_SAMPLE = 3


def decimal_column(values: Array) -> Column:
    """The decimals that Python prints for these floats."""
    # A column of a matrix is gathered once, rather than in every pass.
    values = np.ascontiguousarray(values) if values.dtype == np.float64 else widened(values)
    if len(values) >= LONG and (column := short_decimal_columns([values])[0]) is not None:
        return column
    places = _guessed_places(values)
    while places <= _EXACT_PLACES:
        scale = 10.0**places
        top = max(float(values.max(initial=0)), -float(values.min(initial=0))) * scale
        if top >= _UNIQUE:
            break
        whole = np.rint(values * scale)
        wrong = whole / scale != values
        if not wrong[row := wrong.argmax()]:
            return Scaled((Whole(whole, round(top).bit_length()),), 10**places)
        places = max(places + 1, printed_digits(float(values[row]))[1])
    return digit_column(*shortest_digits(values))


def short_decimal_columns(arrays: Sequence[Array]) -> list[Scaled | None]:
    """A quick try at long float64 arrays of one length; None for those that need `decimal_column`.

    All are read in one pass, since the columns of a matrix share their cache lines.
    """
    places = [_guessed_places(values[:: len(values) // 32], 32) for values in arrays]
    hopeful = [
        index
        for index, count in enumerate(places)
        if count <= _EXACT_PLACES and abs(float(arrays[index][0])) * 10.0**count < _UNIQUE and count < 15
    ]
    columns: list[Scaled | None] = [None] * len(arrays)
    if hopeful:
        wholes, tops = _scaled([arrays[index] for index in hopeful], [places[index] for index in hopeful])
        for index, whole, top in zip(hopeful, wholes, tops.tolist(), strict=True):
            if top < _UNIQUE:
                columns[index] = Scaled((Whole(whole, int(top).bit_length()),), 10 ** places[index])
    return columns


def _scaled(arrays: list[Array], places: list[int]) -> tuple[Array, Array]:
    """Each array times its power of ten, and its largest size: infinite where the scale does not hold."""
    scales = np.array([[10.0**count] for count in places])
    wholes = np.empty((len(arrays), len(arrays[0])))
    size = max(1024, _BLOCK_CELLS // len(arrays))

    def work(parts: Sequence[slice]) -> Array:
        tops = np.zeros(len(arrays))
        buffers = np.empty((2, len(arrays), size))
        with np.errstate(all="ignore"):
            for part in parts:
                given, scaled = buffers[:, :, : part.stop - part.start]
                np.stack([values[part] for values in arrays], out=given)
                wholes[:, part] = np.rint(np.multiply(given, scales, out=scaled), out=scaled)
                np.maximum(tops, np.maximum(scaled.max(axis=1), -scaled.min(axis=1)), out=tops)
                tops[(np.divide(scaled, scales, out=scaled) != given).any(axis=1)] = np.inf
        return tops

    return wholes, np.max(in_two_threads(work, blocks(len(arrays[0]), size)), axis=0)


def _guessed_places(values: Array, sample: int = _SAMPLE) -> int:
    places = 0
    for value in values[:sample].tolist():
        if math.isfinite(value) and not _fits_places(value, places):
            places = max(places, printed_digits(value)[1])
    return places


def _fits_places(value: float, places: int) -> bool:
    """Much quicker than printing it."""
    scale = 10.0 ** min(places, _EXACT_PLACES)
    return abs(value) * scale < _UNIQUE and round(value * scale) / scale == value


def digit_column(digits: Array, places: Array) -> Scaled:
    """Row i is digits[i] / 10**places[i]."""
    used = digits != 0
    most = int((places * used).max(initial=0))
    shifts = (most - places) * used
    widest = int(shifts.max(initial=0))
    factors = [Whole.of(digits)]
    if widest > 3 * _WORD_PLACES:
        distinct, index = np.unique(shifts, return_inverse=True)
        powers = np.array([10**shift for shift in distinct.tolist()], dtype=object)
        return Scaled((*factors, Whole(powers[index], powers[-1].bit_length())), 10**most)
    for done in range(0, widest, _WORD_PLACES):
        step = min(_WORD_PLACES, widest - done)
        powers = 10 ** np.clip(np.arange(widest + 1, dtype=np.int64) - done, 0, step)
        factors.append(Whole(powers[shifts], (10**step).bit_length()))
    return Scaled(tuple(factors), 10**most)


def binary_column(values: Array) -> Column:
    """The values as they are stored."""
    return _stored(np.array(values, dtype=np.float64), np.finfo(values.dtype).nmant)


def binary_columns(arrays: Sequence[Array]) -> list[Column | None]:
    """`binary_column` of long float64 arrays of one length, in one pass; None for those that have gaps."""
    copies = np.empty((len(arrays), len(arrays[0])))

    def gather(parts: Sequence[slice]) -> None:
        for part in parts:
            np.stack([values[part] for values in arrays], out=copies[:, part])

    def convert(wholes: Sequence[Array]) -> list[Column | None]:
        return [
            _stored(whole, np.finfo(float).nmant) if np.isfinite(whole).all() else None for whole in wholes
        ]

    in_two_threads(gather, blocks(copies.shape[1], max(1024, _BLOCK_CELLS // len(arrays))))
    return [column for half in in_two_threads(convert, list(copies)) for column in half]


def _stored(whole: Array, mantissa_bits: int) -> Column:
    """Takes `whole` for its own."""
    top, least = 0.0, math.inf
    for part in blocks(len(whole), _BLOCK_CELLS):
        size = np.abs(whole[part])
        top = max(top, float(size.max()))
        least = min(least, float(size.min() or size.min(initial=np.inf, where=size > 0)))
    integral = float(whole[0]).is_integer() and bool((np.rint(whole) == whole).all())
    shift = 0 if integral else mantissa_bits + 1 - math.frexp(least)[1]
    bits = max(0, math.frexp(top)[1] + shift)
    if max(bits, shift) > 1000:
        return column_of([fmpq(*value.as_integer_ratio()) for value in whole.tolist()])
    whole *= 2.0**shift
    return Scaled((Whole(whole, bits),), 2**shift)
