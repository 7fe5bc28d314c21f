"""A direct fit tested in mpmath by finite differences, so with neither Arb nor SymPy's derivatives."""

from __future__ import annotations

from itertools import combinations_with_replacement
from typing import Any

import sympy

from exactfit.check.mp_formulas import compiled, context, from_value, outermost
from exactfit.check.report import Check, Finding
from exactfit.estimators.nonlinear.fit import DirectFit
from exactfit.estimators.nonlinear.proof import Minimum, inverse
from exactfit.i18n import _
from exactfit.numbers.precision import working
from exactfit.numbers.value import Value
from exactfit.progress import tracked

_AGREEING_DIGITS = 30
_USUAL_DIGITS = 66  # differences then keep 44, of which the conditioning may take 6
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
    confirmed = _is_well_conditioned(minimum) and not _Differences(fit, minimum, _USUAL_DIGITS).fault()
    if not confirmed and (fault := _Differences(fit, minimum, minimum.bits // 2).fault()):
        return Finding(_NAME, False, fault)
    text = _("Finite differences in mpmath confirm the minimum to {digits} digits.", digits=_AGREEING_DIGITS)
    return Finding(_NAME, True, text, _AGREEING_DIGITS)


def _is_well_conditioned(minimum: Minimum) -> bool:
    with working(minimum.bits):
        hessian = minimum.over_box.hessian
        inverted = inverse(hessian)
        return all(hessian[j, j] * inverted[j, j] < _MOST_INFLATION for j in range(hessian.nrows()))


class _Differences:
    """Residuals are in the objective's `unit`, and each unknown in the change that moves them by one."""

    def __init__(self, fit: DirectFit, minimum: Minimum, digits: int) -> None:
        mp = self.mp = context(digits)
        self.fit, self.unknowns, self.step = fit, fit.objective.unknowns, mp.mpf(10) ** (-mp.dps // 3)
        self.unit, self.tolerance = mp.mpf(fit.objective.unit), mp.mpf(10) ** -_AGREEING_DIGITS
        self.point = [from_value(mp, fit.values[unknown]) for unknown in self.unknowns]
        bends = (Value(lambda bits, j=j: minimum.over_box.hessian[j, j]) for j in range(fit.estimated))  # type: ignore[misc]
        self.scales = [self.unit / mp.sqrt(from_value(mp, bend)) for bend in bends]
        self.columns = {
            symbol: [compiled(mp, cell)({}) for cell in column.cells()]
            for symbol, column in fit.source.rows.columns.items()
        }
        self._calls: dict[tuple[Any, ...], list[Any]] = {}
        self.observed, weights = (self.column(expr) for expr in (fit.scale.response, fit.source.weight))
        roots = {weight: mp.sqrt(weight) / self.unit for weight in set(weights)}
        self.roots = [roots[weight] for weight in weights]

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
        return [root * (each - y) for root, each, y in zip(self.roots, fitted, self.observed, strict=True)]

    def fault(self) -> str | None:
        mp, size, step = self.mp, len(self.point), self.step
        here, once = self.residuals(), [self.residuals(j) for j in range(size)]
        squares, beside = mp.fdot(here, here), [mp.fdot(each, each) for each in once]
        hessian, gradient = mp.zeros(size), mp.zeros(size, 1)
        for j, k in tracked(list(combinations_with_replacement(range(size), 2)), _("Checking")):
            twice = self.residuals(j, k)
            hessian[j, k] = hessian[k, j] = (
                mp.fdot(twice, twice) - beside[j] - beside[k] + squares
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
        if abs(from_value(mp, self.fit.rss) / self.unit**2 - squares) > self.tolerance * (
            squares + self.tolerance
        ):
            return _("In mpmath the sum of squares is different.")
        changes = [[new - old for new, old in zip(each, here, strict=True)] for each in once]
        return (
            None if self._has_same_variances(changes) else _("In mpmath the standard errors are different.")
        )

    def _has_same_variances(self, changes: list[list[Any]]) -> bool:
        mp, covariance = self.mp, self.fit.unit_covariance
        places = [self.fit.scale.coefficients.index(unknown) for unknown in self.unknowns]
        if not covariance[places[0], places[0]].ball(mp.prec).is_finite():
            return True  # JᵀWJ is singular, and none are printed
        gram = mp.matrix([[mp.fdot(left, right) for right in changes] for left in changes]) / self.step**2
        inverted = gram**-1
        ratios = (
            inverted[j, j] * (self.scales[j] / self.unit) ** 2 / from_value(mp, covariance[place, place])
            for j, place in enumerate(places)
        )
        return all(abs(ratio - 1) < mp.sqrt(self.tolerance) for ratio in ratios)
