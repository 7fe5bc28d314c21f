"""What the tests of a fit's assumptions share: its residuals as columns, and regressions on them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import sympy

from exactfit.errors import UndecidedError
from exactfit.estimators.estimate import no_directions
from exactfit.estimators.linear.normal import NormalSystem, solve_normal
from exactfit.estimators.linear.regression import Regression
from exactfit.estimators.linear.rss import normal_equations
from exactfit.i18n import _
from exactfit.numbers.columns import Array, Scaled
from exactfit.numbers.enclosed import Effort
from exactfit.numbers.precision import FIRST_BITS, working
from exactfit.numbers.value import Value, value_of
from exactfit.problem.rows import Rows
from exactfit.problem.sources.observations import Observations
from exactfit.problem.sums import Sums
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.catalogue import EXACT_FIT, NoValue, required
from exactfit.stats.coefficients import require_regression
from exactfit.stats.descriptive import source_for
from exactfit.stats.overall import require_inference
from exactfit.stats.residuals import require_rows
from exactfit.stats.statistics import Statistics, once_per_fit

MOST_AUXILIARY_TERMS = 100
_LONGEST_CONSTANT_BITS = 2000  # a longer fraction is quicker as a ball
ON_SYMBOLS = _("the residuals depend on a symbol")
_NO_RANK = _("the rank of an auxiliary regression could not be proved")
_NO_ORDER = _("two of the values that are put in order are too close to tell apart")


@contextmanager
def undecided_as(reason: str) -> Iterator[None]:
    try:
        yield
    except UndecidedError:
        raise NoValue(Value.undefined(reason, undecided=True)) from None


@dataclass(frozen=True, eq=False)
class FittedRows:
    """Rows on which a formula may also hold the coefficients, or any other symbol of `values`."""

    rows: Rows
    values: Mapping[sympy.Symbol, Value]

    def given(self, values: Mapping[sympy.Symbol, Value]) -> FittedRows:
        """A short fraction becomes a column, so that sums with it stay exact at any length."""
        rows, others = self.rows.take(slice(None)), dict(self.values)
        for symbol, value in values.items():
            if _is_short(value):
                rows.columns[symbol] = Scaled.constant(value.known, rows.n)
            else:
                others[symbol] = value
        return FittedRows(rows, others)

    def lagged(self, expr: sympy.Expr, lags: Sequence[int]) -> tuple[FittedRows, list[sympy.Expr]]:
        """Wider rows, and on them `expr` so many rows earlier, with 0 before the first."""
        rows, places, exprs = self.rows.take(slice(None)), np.arange(self.rows.n), []
        for lag in lags:
            earlier = {symbol: sympy.Dummy() for symbol in expr.free_symbols & self.rows.columns.keys()}
            rows.columns |= {
                new: rows.columns[old].take(np.roll(places, lag)) for old, new in earlier.items()
            }
            rows.columns[exists := sympy.Dummy()] = Scaled.of((places >= lag).astype(np.int64))
            exprs.append(exists * expr.xreplace(earlier))
        return FittedRows(rows, self.values), exprs

    def total(self, expr: sympy.Expr) -> Value:
        total = Observations(self.rows).total(expr, self.values)
        short = {symbol for symbol, value in self.values.items() if _is_short(value)}
        return total if self.rows.is_rational(expr, short) else _unwieldy(total)

    def value(self, expr: sympy.Expr, row: int) -> Value:
        return value_of(expr, {**self.values, **self.rows.values(row, expr)})

    def balls(self, expr: sympy.Expr) -> Array:
        with working(FIRST_BITS):
            balls = {symbol: value.ball(FIRST_BITS) for symbol, value in self.values.items()}
            return np.concatenate([block.balls([expr], balls)[0] for block in self.rows.blocks()])

    def levels(self, expr: sympy.Expr) -> Array:
        """For each row, how many different values of `expr` are below its own. Every tie is proved."""
        if (scaled := self.rows.scaled(expr)) is not None:
            return np.unique(scaled.numerators, return_inverse=True)[1]
        levels, count = np.zeros(self.rows.n, dtype=np.intp), 0
        for rows in _overlapping(self.balls(expr)):
            for equal in self._sorted_exactly(expr, rows) if len(rows) > 1 else [rows]:
                levels[equal] = count
                count += 1
        return levels

    def _sorted_exactly(self, expr: sympy.Expr, rows: list[int]) -> list[list[int]]:
        """These rows in rising order of `expr`, with the equal ones together."""
        columns = [self.rows.columns[symbol] for symbol in expr.free_symbols & self.rows.columns.keys()]
        copies: dict[tuple[object, ...], list[int]] = {}
        for row in rows:
            copies.setdefault(tuple(column[row] for column in columns), []).append(row)
        groups: list[tuple[Value, list[int]]] = []
        with undecided_as(_NO_ORDER):
            pairs = ((self.value(expr, same[0]), same) for same in copies.values())
            for value, same in sorted(pairs, key=lambda pair: pair[0]):
                if groups and groups[-1][0] == value:
                    groups[-1][1].extend(same)
                else:
                    groups.append((value, same))
        return [same for _value, same in groups]

    def groups(self, exprs: Sequence[sympy.Expr]) -> Array:
        """Numbers from 0 that are the same for rows which agree in every column of these formulas."""
        groups = np.zeros(self.rows.n, dtype=np.intp)
        for symbol in sympy.Tuple(*exprs).free_symbols & self.rows.columns.keys():
            pairs = groups.astype(np.int64) * self.rows.n + self.levels(symbol)
            groups = np.unique(pairs, return_inverse=True)[1]
        return groups

    def regression(
        self, target: sympy.Expr, terms: Sequence[sympy.Expr], weight: sympy.Expr = sympy.S.One
    ) -> Auxiliary:
        """Least squares, without the terms that are combinations of earlier ones."""
        terms = list(dict.fromkeys(terms))
        if len(terms) > MOST_AUXILIARY_TERMS:
            raise NoValue(
                _("its auxiliary regression would have more than {limit} terms", limit=MOST_AUXILIARY_TERMS)
            )
        sums = Sums.of(Observations(self.rows, weight, values=self.values), [*terms, target])
        kept = self._independent(sums, terms)
        system = NormalSystem.of(normal_equations(len(kept)), sums.block(*[[*kept, target]] * 2))
        rss = (
            Value.of(0)
            if len(kept) == self.rows.n
            else solve_normal(system, no_directions(len(kept)), ()).rss
        )
        return Auxiliary(_unwieldy(rss), len(kept), sums)

    def _independent(self, sums: Sums, terms: Sequence[sympy.Expr]) -> list[sympy.Expr]:
        # The rank cannot exceed the number of different rows, which spares the proofs of dependence.
        most = len(terms) if sums.block(terms, terms).known is not None else self.groups(terms).max() + 1
        with undecided_as(_NO_RANK):
            if most >= len(terms):
                echelon = sums.echelon(terms)
                return [terms[pivot] for pivot in echelon[1]] if echelon else list(terms)
            kept: list[sympy.Expr] = []
            for term in terms:
                if len(kept) < most and sums.combination(term, kept) is None:
                    kept.append(term)
            return kept


def _is_short(value: Value) -> bool:
    return value.known is not None and value.known.height_bits() <= _LONGEST_CONSTANT_BITS


def _unwieldy(value: Value) -> Value:
    """An irrational sum of residuals has a closed form too long to read, so that is built on request only."""
    if value.known is not None or not value.defined:
        return value
    return Value(value.ball, lambda: value.form, max(value.effort, Effort.SLOW), most_bits=value.most_bits)


def _overlapping(balls: Array) -> list[list[int]]:
    """The rows in rising order, with those together whose balls do not settle it."""
    if not all(ball.is_finite() for ball in balls):
        return [list(range(len(balls)))]
    groups: list[list[int]] = []
    with working(FIRST_BITS):
        lows, reach = [ball.lower() for ball in balls], None
        for row in sorted(range(len(balls)), key=lows.__getitem__):
            if reach is None or lows[row] > reach:
                groups.append([])
                reach = lows[row]
            groups[-1].append(row)
            reach = max(reach, balls[row].upper())
    return groups


class Auxiliary(NamedTuple):
    rss: Value
    rank: int
    sums: Sums  # of its terms and its target


@once_per_fit
def fitted_rows(stats: Statistics) -> FittedRows:
    """Of a least-squares fit to rows of numbers."""
    rows = require_rows(stats)
    require_inference(stats)
    if required(stats["rss"]).from_symbols:
        raise NoValue(ON_SYMBOLS)
    return FittedRows(rows, {}).given(stats.estimate.values)


def residual_rows(stats: Statistics) -> FittedRows:
    """`fitted_rows`, where there are residuals to test."""
    rows = fitted_rows(stats)
    required(stats["rss"].unless_zero(EXACT_FIT))
    return rows


def weighted_residual(stats: Statistics) -> sympy.Expr:
    """√w·e, whose variance is the same in every row if the weights are right."""
    return sympy.sqrt(stats.source.weight) * stats.scale.residual


def squared_residual(stats: Statistics) -> sympy.Expr:
    return stats.source.weight * stats.scale.residual**2


@once_per_fit
def residual_levels(stats: Statistics) -> Array:
    """The order of the weighted residuals. Their signed squares have the same, and need no roots."""
    weight, residual = stats.source.weight, stats.scale.residual
    size = 1 if weight == 1 else weight * sympy.Abs(residual, evaluate=False)
    return residual_rows(stats).levels(size * residual)


def formula_levels(stats: Statistics, formula: DataFormula) -> Array:
    require_rows(stats)
    rows = source_for(stats, [formula]).rows
    if rows is None or rows.has_symbols(formula.expr):
        raise NoValue(_("the rows cannot be put in order by a symbol"))
    levels = FittedRows(rows, {}).levels(formula.expr)
    if not levels.any():
        raise NoValue(_("a variable does not vary"))
    return levels


def own_terms(fit: Regression) -> list[sympy.Expr]:
    return [fit.scale.terms[pivot] for pivot in fit.pivots]


class Refit(NamedTuple):
    rss: Value
    estimated: int


def refitted(stats: Statistics, places: Array | slice) -> Refit:
    """The same model, weights and constraints on some of the rows."""
    fit, part = require_regression(stats), Observations(require_rows(stats).take(places), stats.source.weight)
    with undecided_as(_NO_RANK):
        refit = Regression(fit.problem, Sums.of(part, fit.scale.basis))
    return Refit(_unwieldy(refit.rss), refit.estimated)
