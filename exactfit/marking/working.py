"""The working table and the normal equations, as each person of a crowd has them."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from functools import cache, cached_property
from itertools import combinations_with_replacement

import numpy as np
import sympy

from exactfit.estimators.linear.regression import Regression
from exactfit.marking.habits import CROWD, SHAPE
from exactfit.numbers.columns import Array
from exactfit.problem.rows import Rows
from exactfit.verify.causes.guess import approximately

_ONE = sympy.S.One
Matrix = list[list[Array]]
kept = CROWD.kept


class Working:
    """Without rows, as on an interval, it starts from the true sums."""

    def __init__(self, fit: Regression, rows: Rows | None) -> None:
        self.fit, self.rows = fit, rows
        self.target, self.has_constant = fit.scale.target, _ONE in fit.scale.terms
        self.terms = sorted(fit.scale.terms, key=lambda term: term != _ONE)
        self.pairs = {j * k: (j, k) for j, k in combinations_with_replacement(fit.scale.basis, 2)}
        self.cells, self.sum, self.centred = cache(self._cells), cache(self._sum), cache(self._centred)
        self.mean = cache(self._mean)
        self.of_data: dict[Hashable, Array] = {}  # statistics that no coefficient goes into

    def unit(self, expr: sympy.Expr) -> Array:
        """ln 10 for those who take common logarithms."""
        return CROWD.pick("base", [1, 1, math.log(10)] if expr.func is sympy.log else [1], True)

    def _cells(self, expr: sympy.Expr) -> Array:
        assert self.rows is not None
        column = self.rows.floats([expr])[0][:, None]
        step = "product" if expr.is_polynomial() else "cell"
        return column if expr.is_Atom else kept(step, column, self.unit(expr))

    def _added(self, terms: Array, unit: Array) -> Array:
        return kept("product", self.cells(self.fit.source.weight) * terms, unit).sum(0)  # type: ignore[no-any-return]

    def _sum(self, expr: sympy.Expr) -> Array:
        j, k = self.pairs[expr]
        unit, weight = self.unit(j) * self.unit(k), self.fit.source.weight
        if self.rows is None:
            total = np.array(approximately(self.fit.sums[j, k]))
        elif j == _ONE and weight == 1:
            total = self.cells(k).sum(0)
        else:
            total = self._added(self.cells(j) * self.cells(k), unit)
        return kept("sum", total, unit)

    def _mean(self, j: sympy.Expr, k: sympy.Expr = _ONE) -> Array:
        return kept("mean", self.sum(j * k) / self.sum(_ONE), self.unit(j) * self.unit(k))

    def _centred(self, j: sympy.Expr, k: sympy.Expr) -> Array:
        count, total, unit = self.sum(_ONE), self.sum(j * k), self.unit(j) * self.unit(k)
        level = self.mean(j) * self.mean(k)
        ways = [
            total - kept("product", self.sum(j) * self.sum(k) / count, unit),
            total - count * level,
            count * (self.mean(j, k) - kept("deviation", level, unit)),
        ]
        if self.rows is not None:
            left, right = (kept("deviation", self.cells(e) - self.mean(e), self.unit(e)) for e in (j, k))
            ways.append(self._added(left * right, unit))
        return kept("sxy", CROWD.pick("centring", ways), unit)

    def _entry(self, j: sympy.Expr, k: sympy.Expr) -> Array:
        """Of the system in sums, in means, in centred sums, in covariances, or through correlations."""
        plain = [self.sum(j * k), self.sum(j * k), self.mean(j, k) if self.has_constant else self.sum(j * k)]
        if not self.has_constant or j == _ONE:
            return CROWD.pick("system", [*plain, *plain[2:] * 4])
        if k == _ONE:
            return CROWD.pick("system", [*plain, 0, 0, 0, 0])
        count, centred = self.sum(_ONE), self.centred(j, k)
        spreads = [np.sqrt(self.centred(each, each) / count) for each in (j, k)]
        r = kept("corr", centred / count / spreads[0] / spreads[1])
        through_r = r * kept("sd_n", spreads[0], self.unit(j)) * kept("sd_n", spreads[1], self.unit(k))
        covariance = kept("cov_n", centred / count, self.unit(j) * self.unit(k))
        return CROWD.pick("system", [*plain, centred, centred, covariance, through_r])

    @cached_property
    def system(self) -> Matrix:
        """With the right side as its last column."""
        return [[self._entry(j, k) for k in (*self.terms, self.target)] for j in self.terms]

    @cached_property
    def solved(self) -> list[list[Array]]:
        """Each coefficient by Cramer's rule, and by the inverse matrix."""
        both = np.array([[np.broadcast_to(each, SHAPE).ravel() for each in row] for row in self.system])
        both = np.nan_to_num(both.transpose(2, 0, 1), posinf=0, neginf=0)
        matrix, right = both[..., :-1], both[..., -1].T
        delta = np.linalg.det(matrix)
        usable = np.isfinite(delta) & (delta != 0)
        inverse = np.linalg.inv(np.where(usable[:, None, None], matrix, np.eye(len(right))))
        inverse = np.where(usable, inverse.transpose(1, 2, 0), np.nan)
        inverse, right, delta = (each.reshape(*each.shape[:-1], *SHAPE) for each in (inverse, right, delta))
        return [
            [
                kept("delta", (row * right).sum(0) * delta) / kept("delta", delta),
                (kept("inverse", row) * right).sum(0),
            ]
            for row in inverse
        ]

    @cached_property
    def triangle(self) -> Matrix:
        """After elimination, in which a row is first divided by its pivot, or is not."""
        rows, divides = list(self.system), CROWD.draw("divides") < 0.4
        for at in range(len(rows)):
            pivot = rows[at]
            rows[at] = pivot = [np.where(divides, kept("ratio", each / pivot[at]), each) for each in pivot]
            for below in range(at + 1, len(rows)):
                ratio = rows[below][at] / pivot[at]
                ratio = np.where(divides, ratio, kept("ratio", ratio))
                rows[below] = [
                    kept("entry", own - ratio * other) if column > at else own * 0
                    for column, (own, other) in enumerate(zip(rows[below], pivot, strict=True))
                ]
        return rows

    def substituted(
        self, row: list[Array], at: int, known: Callable[[sympy.Expr], Array], first: int
    ) -> Array:
        """One coefficient from an equation, and from the other coefficients from `first` on."""
        others = (row[k] * known(term) for k, term in enumerate(self.terms) if k >= first and k != at)
        return (row[-1] - sum(others)) / row[at]  # type: ignore[no-any-return]
