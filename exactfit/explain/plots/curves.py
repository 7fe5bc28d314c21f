"""Curves in one variable: where to sample them, where they break, and the bands around them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np
import sympy
from flint import arb, arb_mat, fmpq

from exactfit.data.dataset import Dataset
from exactfit.explain.plots.coordinates import balls_of, is_drawn, rounded
from exactfit.explain.remarks import level
from exactfit.explain.steps import Content, Coordinate, Series
from exactfit.i18n import _
from exactfit.model.scale import FITTED
from exactfit.numbers.columns import Array, column_of
from exactfit.numbers.evaluate import ball_power
from exactfit.numbers.precision import FIRST_BITS, working
from exactfit.problem.domain import operations_in
from exactfit.problem.rows import Rows
from exactfit.stats import Statistics
from exactfit.stats.intervals import turning_arguments
from exactfit.stats.predictions import new_weight_formula
from exactfit.syntax.domains import requirement

_STEPS = 120
_ROUNDS, _MOST_SPLIT, _PARTS = 3, 12, 6  # each round cuts the roughest steps into parts
_BEND = 0.004  # of the height: a turn that the eye sees as a corner
_BITS = 2 * FIRST_BITS


@dataclass(frozen=True)
class Frame:
    """The stretch of `variable` that is drawn, and the unit to which heights are rounded."""

    variable: sympy.Symbol
    low: Fraction
    high: Fraction
    unit: fmpq | None = None


def _rows_at(stats: Statistics, frame: Frame, xs: Sequence[Fraction]) -> Rows:
    column = column_of([fmpq(x.numerator, x.denominator) for x in xs])
    comparisons = {
        indicator: each
        for indicator, each in stats.problem.comparisons.items()
        if not isinstance(each.right, str) and (each.left - each.right).free_symbols <= {frame.variable}
    }
    return Rows(Dataset(len(xs), {frame.variable.name: column}), comparisons)


def _signs(columns: Sequence[Array]) -> Array:
    return np.array([(column > 0).astype(np.int8) - (column < 0) for column in columns])


def _branches(stats: Statistics, rows: Rows, expr: sympy.Expr) -> list[tuple[int, ...]]:
    """The signs of the divisors and comparisons at each point. Where they change, the curve breaks."""
    watched = [needed.expr for node in operations_in([expr]) if (needed := requirement(node))]
    watched += [sympy.S.One, *(expr.free_symbols & stats.problem.comparisons.keys())]
    with working(_BITS):
        return list(map(tuple, _signs(balls_of(rows, watched, stats.estimate)(_BITS)).T.tolist()))


class Trace:
    """A formula in the frame's variable and the fit's coefficients, sampled most where it turns or breaks."""

    def __init__(self, stats: Statistics, frame: Frame, expr: sympy.Expr) -> None:
        self.stats, self.frame, self.expr = stats, frame, expr
        self._samples: dict[Fraction, tuple[Coordinate, tuple[int, ...]]] = {}
        self._sample(_divided(frame.low, frame.high, _STEPS))
        for _round in range(_ROUNDS):
            if rough := self._rough_steps():
                self._sample([x for step in rough for x in _divided(*step, _PARTS)[1:-1]])
            else:
                break

    def _sample(self, xs: list[Fraction]) -> None:
        rows = _rows_at(self.stats, self.frame, xs)
        (ys,) = rounded(balls_of(rows, [self.expr], self.stats.estimate), self.frame.unit)
        self._samples.update(
            zip(xs, zip(ys, _branches(self.stats, rows, self.expr), strict=True), strict=True)
        )
        self.xs = sorted(self._samples)
        self.ys, branches = zip(*map(self._samples.__getitem__, self.xs), strict=True)
        self.breaks = [first != second for first, second in pairwise(branches)]

    def _rough_steps(self) -> list[tuple[Fraction, Fraction]]:
        drawn = sorted(filter(is_drawn, self.ys)) or [0]
        base, height = drawn[0], drawn[-1 - len(drawn) // 10] - drawn[len(drawn) // 10]
        width = self.frame.high - self.frame.low
        xs = np.array([float((x - self.frame.low) / width) for x in self.xs])
        ys = np.array([float(min((y - base) / (height or 1), 10**9)) if is_drawn(y) else y for y in self.ys])
        turns = np.nan_to_num(np.abs(np.diff(np.diff(ys) / np.diff(xs))))
        bends = np.maximum(np.append(turns, 0), np.append(0, turns)) * np.diff(xs)
        bends[np.array(self.breaks) | np.diff(np.isnan(ys))] = np.inf
        roughest = np.argsort(-bends, kind="stable")[:_MOST_SPLIT]
        return [(self.xs[step], self.xs[step + 1]) for step in roughest if bends[step] > _BEND]

    def _with_gaps(self, numbers: Sequence[Coordinate]) -> list[Coordinate]:
        return [
            item
            for number, broken in zip(numbers, [*self.breaks, False], strict=True)
            for item in ([number, math.nan] if broken else [number])
        ]

    def series(self, label: Content = "") -> Series:
        return Series("curve", self._with_gaps(self.xs), self._with_gaps(self.ys), label)

    def undetermined(self) -> Array:
        """For each point, whether the fitted curve differs there from one minimum to another."""
        free, rows = self.stats.estimate.free, _rows_at(self.stats, self.frame, self.xs)
        if not free.shape[1]:
            return np.zeros(rows.n, dtype=bool)
        with working(_BITS):
            moves = self._gradient(rows, _BITS) * free.balls(_BITS)
        return np.array([not all(move.contains(0) for move in row) for row in moves.tolist()])

    def _gradient(self, rows: Rows, bits: int) -> arb_mat:
        columns = balls_of(rows, self.stats.scale.gradient, self.stats.estimate)(bits)
        return arb_mat([column.tolist() for column in columns]).transpose()

    def bands(self) -> list[Series]:
        """The limits ci_low … ci_high and pi_low … pi_high around the fitted curve, where it has them."""
        stats = self.stats
        if not (stats["t_crit"].defined and stats["s"].defined) or stats["s"].is_zero():
            return []
        confidence = level(stats, confidence=True)
        bands = [self._band(sympy.S.Zero, _("{level} confidence band", level=confidence))]
        weight = new_weight_formula(stats)
        if weight.free_symbols <= {self.frame.variable, *stats.scale.coefficients}:
            bands.append(self._band(1 / weight, _("{level} prediction band", level=confidence)))
        return [band for band in bands if any(all(map(is_drawn, step)) for step in pairwise(band.y))]

    def _band(self, scatter: sympy.Expr, label: Content) -> Series:
        stats, rows = self.stats, _rows_at(self.stats, self.frame, self.xs)
        reach, open_points = stats["t_crit"] * stats["s"], self.undetermined()
        exprs = [stats.scale.back, sympy.S.One, *turning_arguments(stats.scale.back, FITTED)]

        def limits(bits: int) -> list[Array]:
            gradient = self._gradient(rows, bits)
            products = np.array((gradient * stats.estimate.unit_covariance.balls(bits)).tolist())
            centre, added = balls_of(rows, [stats.scale.predictor, scatter], stats.estimate)(bits)
            variances = (products * np.array(gradient.tolist())).sum(axis=1) + added
            margin = np.array([ball_power(ball, fmpq(1, 2)) for ball in variances]) * reach.ball(bits)
            (first, *before), (second, *after) = (
                rows.balls(exprs, {FITTED: centre + margin * side}) for side in (-1, 1)
            )
            broken = open_points | (_signs(before) != _signs(after)).any(axis=0)
            return [np.where(broken, arb.nan(), end) for end in (first, second)]

        ends = [
            sorted(pair) if all(map(is_drawn, pair)) else [math.nan] * 2
            for pair in zip(*rounded(limits, self.frame.unit), strict=True)
        ]
        lower, upper = map(self._with_gaps, zip(*ends, strict=True))
        return Series("band", self._with_gaps(self.xs), lower, label, upper)


def _divided(low: Fraction, high: Fraction, parts: int) -> list[Fraction]:
    bottom = low.denominator * high.denominator * parts
    start, step = int(low * bottom), int((high - low) * bottom / parts)
    return [Fraction(start + step * count, bottom) for count in range(parts + 1)]
