"""From balls to coordinates, and from a long table to the rows that are drawn."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeAlias

import numpy as np
import sympy
from flint import arb, fmpq

from exactfit.estimators.estimate import Estimate
from exactfit.explain.steps import Coordinate
from exactfit.numbers.columns import Array
from exactfit.numbers.precision import ladder, working
from exactfit.problem.rows import Rows

MOST_POINTS = 1000
_KEPT_EXTREMES = 10
_DIGITS = 9  # of an axis's range, kept in each coordinate
_MOST_BITS = 4096

Balls: TypeAlias = Callable[[int], Sequence[Array]]  # columns of balls, at the given working precision


def balls_of(rows: Rows, exprs: Sequence[sympy.Expr], estimate: Estimate | None = None) -> Balls:
    """Formulas in the columns, and in the coefficients of `estimate`."""
    values = estimate.values if estimate else {}
    return lambda bits: rows.balls(exprs, {symbol: value.ball(bits) for symbol, value in values.items()})


def unit_for(balls: Balls) -> fmpq:
    """A power of ten far below the numbers' range, or below their size if they are all the same."""
    for bits in ladder(0, _MOST_BITS // 4):
        with working(bits):
            finite = [ball for column in balls(bits) for ball in column if ball.is_finite()] or [arb(0)]
            spread = max(ball.lower() for ball in finite) - min(ball.upper() for ball in finite)
            size = next((part for part in (spread, abs(finite[0])) if part > 0), arb(1))
            power = int((size.log() / arb.const_log10()).mid().floor().unique_fmpz())
            if spread > 0:
                break
    return fmpq(10) ** (power - _DIGITS)


def rounded(balls: Balls, unit: fmpq | None = None) -> list[list[Coordinate]]:
    """Each ball as the nearest multiple of `unit`, or nan where it has no value."""
    unit = unit or unit_for(balls)
    before = 0
    for bits in ladder(0, _MOST_BITS):
        with working(bits):
            step = arb(unit)
            scaled = [column / step for column in balls(bits)]
            counts = [[_nearest(ball) for ball in column] for column in scaled]
        missing = [
            ball.is_finite()
            for column, found in zip(scaled, counts, strict=True)
            for ball, count in zip(column, found, strict=True)
            if count is None
        ]
        # A ball that stays infinite as the precision doubles is at a pole or outside the domain.
        if not missing or (not any(missing) and len(missing) == before < sum(map(len, counts))):
            break
        before = len(missing)
    top, bottom = int(unit.p), int(unit.q)
    return [[math.nan if n is None else Fraction(n * top, bottom) for n in column] for column in counts]


def _nearest(ball: arb) -> int | None:
    if ball.rad() < 0.01:
        return int((ball.mid() + 0.5).mid().floor().unique_fmpz())
    return None


def is_drawn(number: Coordinate) -> bool:
    return not isinstance(number, float)


def span(numbers: Sequence[Coordinate]) -> tuple[Fraction, Fraction]:
    """From the least to the greatest, or round them if they are the same."""
    low, high = Fraction(min(numbers)), Fraction(max(numbers))
    margin = 0 if low < high else abs(low) / 10 or 1
    return low - margin, high + margin


def thinned(rows: Rows, columns: Sequence[Array]) -> Rows:
    return rows if rows.n <= MOST_POINTS else rows.take(drawn_rows(columns))


def drawn_rows(columns: Sequence[Array]) -> Array:
    """A fixed random sample, with the extremes of these float columns, so that no outlier goes unseen."""
    if (count := len(columns[0])) <= MOST_POINTS:
        return np.arange(count)
    ends = [np.argpartition(column, (_KEPT_EXTREMES, -_KEPT_EXTREMES)) for column in columns]
    kept = np.unique([[order[:_KEPT_EXTREMES], order[-_KEPT_EXTREMES:]] for order in ends])
    drawn = np.random.default_rng(0).choice(count, MOST_POINTS, replace=False)
    return np.union1d(kept, drawn[~np.isin(drawn, kept)][: MOST_POINTS - len(kept)])
