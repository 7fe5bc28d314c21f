"""A direct fit tested in mpmath by finite differences, so with neither Arb nor SymPy's derivatives."""

from __future__ import annotations

import operator
from itertools import combinations_with_replacement
from typing import Any

import sympy

from exactfit.check.mp_formulas import bits_for, compiled, context, from_ball, from_value, outermost
from exactfit.check.report import Check, Finding
from exactfit.estimators.nonlinear.fit import DirectFit
from exactfit.estimators.nonlinear.proof import Minimum, inverse
from exactfit.i18n import _
from exactfit.numbers.precision import FIRST_BITS, working
from exactfit.numbers.value import Value
from exactfit.progress import tracked

_AGREEING_DIGITS = 30
_USUAL_DIGITS = 66  # differences then keep 44, of which the conditioning may take 6
_MORE_DIGITS = 128
_MOST_INFLATION = 10**6
_MOST_OPERATIONS = 1_500_000
_NAME = "high_precision"


def check(fit: DirectFit) -> Check:
    if fit.minimum is None:
        return Check(
            (Finding("minimum", False, _("No minimum was proved: {reason}.", reason=fit.attempt.failure)),)
        )
    text = _("Krawczyk's test proves one stationary point in a small box, with a positive definite Hessian.")
    return Check((Finding("minimum", True, text),), _by_differences(fit, fit.minimum))


def _by_differences(fit: DirectFit, minimum: Minimum) -> Finding:
    size = fit.estimated
    operations = sum(1 for node in sympy.preorder_traversal(fit.objective.curve) if node.args) + 2
    if fit.source.n * operations * (size + 1) * (size + 2) // 2 > _MOST_OPERATIONS:
        return Finding(_NAME, None, _("The table is too long to repeat this in mpmath."))
    # The first try is on the balls that the output needs anyway. Only the second can fail the fit.
    confirmed = (
        _is_well_conditioned(minimum) and not _Differences(fit, minimum, _USUAL_DIGITS, FIRST_BITS).fault()
    )
    if not confirmed and (fault := _Differences(fit, minimum, max(_MORE_DIGITS, minimum.bits // 2)).fault()):
        return Finding(_NAME, False, fault)
    text = _("Finite differences in mpmath confirm the minimum to {digits} digits.", digits=_AGREEING_DIGITS)
    return Finding(_NAME, True, text, _AGREEING_DIGITS)


def _is_well_conditioned(minimum: Minimum) -> bool:
    with working(minimum.bits):
        hessian = minimum.over_box.hessian
        inverted = inverse(hessian)
        return all(hessian[j, j] * inverted[j, j] < _MOST_INFLATION for j in range(hessian.nrows()))


class _Differences:
    """Sums are in the objective's `unit`, and each unknown in the change that moves the residuals by one."""

    def __init__(self, fit: DirectFit, minimum: Minimum, digits: int, bits: int | None = None) -> None:
        mp = self.mp = context(digits)
        self.bits = bits or bits_for(mp)  # at which the fit's own figures are read
        self.fit, self.unknowns, self.step = fit, fit.objective.unknowns, mp.mpf(10) ** (-mp.dps // 3)
        self.unit, self.tolerance = mp.mpf(fit.objective.unit), mp.mpf(10) ** -_AGREEING_DIGITS
        self.point = [self.number(fit.values[unknown]) for unknown in self.unknowns]
        bends = (from_ball(mp, minimum.over_box.hessian[j, j]) for j in range(fit.estimated))
        self.scales = [self.unit / mp.sqrt(bend) for bend in bends]
        self.columns = {
            symbol: [compiled(mp, cell)({}) for cell in column.cells()]
            for symbol, column in fit.source.rows.columns.items()
        }
        self._calls: dict[tuple[Any, ...], list[Any]] = {}
        self.observed, weights = (self.column(expr) for expr in (fit.scale.response, fit.source.weight))
        roots = {weight: mp.sqrt(weight) for weight in set(weights)} if fit.source.weight != 1 else None
        self.roots = roots and [roots[weight] for weight in weights]

    def number(self, value: Value) -> Any:
        ball = value.ball(self.bits)
        return from_ball(self.mp, ball) if ball.is_finite() else from_value(self.mp, value)

    def dot(self, left: list[Any], right: list[Any]) -> Any:
        return self.mp.fdot(left, right) / self.unit**2

    def column(self, expr: sympy.Expr, places: tuple[int, ...] = ()) -> list[Any]:
        """Each row's value, after one small step along each of these unknowns."""
        if expr in self.columns:
            return self.columns[expr]
        if not expr.free_symbols & self.columns.keys():
            moved = {
                unknown: self.point[j] + places.count(j) * self.step * self.scales[j]
                for j, unknown in enumerate(self.unknowns)
            }
            return [compiled(self.mp, expr)(moved)] * self.fit.source.n
        key = (expr, *(j for j in places if expr.has(self.unknowns[j])))
        cells = self._calls.get(key) or list(
            map(outermost(self.mp, expr), *(self.column(part, places) for part in expr.args))
        )
        if len(key) <= 2 and not (expr.is_Add or expr.is_Mul):  # dear, and other steps will leave it as it is
            self._calls[key] = cells
        return cells

    def residuals(self, *places: int) -> list[Any]:
        fitted = self.column(self.fit.objective.curve, places)
        gaps = map(operator.sub, fitted, self.observed)
        return list(map(operator.mul, self.roots, gaps) if self.roots else gaps)

    def fault(self) -> str | None:
        mp, size, step = self.mp, len(self.point), self.step
        here, once = self.residuals(), [self.residuals(j) for j in range(size)]
        squares, beside = self.dot(here, here), [self.dot(each, each) for each in once]
        hessian, gradient = mp.zeros(size), mp.zeros(size, 1)
        for j, k in tracked(list(combinations_with_replacement(range(size), 2)), _("Checking")):
            twice = self.residuals(j, k)
            hessian[j, k] = hessian[k, j] = (
                self.dot(twice, twice) - beside[j] - beside[k] + squares
            ) / step**2
        for j in range(size):
            gradient[j] = (beside[j] - squares) / step - hessian[j, j] * step / 2
        try:
            moves = mp.cholesky_solve(hessian, gradient)
        except ValueError:
            return _("In mpmath the Hessian is not positive definite.")
        sizes = (max(abs(x / scale), 1) for x, scale in zip(self.point, self.scales, strict=True))
        if any(abs(move) > self.tolerance * each for move, each in zip(moves, sizes, strict=True)):
            return _("In mpmath the point is not stationary.")
        stated = self.number(self.fit.rss) / self.unit**2
        if abs(stated - squares) > self.tolerance * (squares + self.tolerance):
            return _("In mpmath the sum of squares is different.")
        changes = [[new - old for new, old in zip(each, here, strict=True)] for each in once]
        return (
            None if self._has_same_variances(changes) else _("In mpmath the standard errors are different.")
        )

    def _has_same_variances(self, changes: list[list[Any]]) -> bool:
        mp, covariance = self.mp, self.fit.unit_covariance
        places = [self.fit.scale.coefficients.index(unknown) for unknown in self.unknowns]
        if not any(covariance[places[0], places[0]].ball(bits).is_finite() for bits in (self.bits, mp.prec)):
            return True  # JᵀWJ is singular, and none are printed
        gram = mp.matrix([[self.dot(left, right) for right in changes] for left in changes]) / self.step**2
        inverted = gram**-1
        ratios = (
            inverted[j, j] * (self.scales[j] / self.unit) ** 2 / self.number(covariance[place, place])
            for j, place in enumerate(places)
        )
        return all(abs(ratio - 1) < mp.sqrt(self.tolerance) for ratio in ratios)
