"""The dual certificate of least absolute deviations, tested on the data with none of the solver's tables.

If |u| ≤ w and u is orthogonal to every move of the fitted values, then Σ w·|e| ≥ Σ u·e, and the right
side is the same for all coefficients. Those at which the two sides are equal are optimal.
"""

from __future__ import annotations

from collections.abc import Sequence

import sympy
from flint import fmpq, fmpq_mat

from exactfit.check.report import Check, Finding
from exactfit.estimators.absolute.fit import AbsoluteFit
from exactfit.i18n import _
from exactfit.numbers.closed_forms.forms import balanced_sum
from exactfit.numbers.columns import Array
from exactfit.numbers.value import Value


def check(fit: AbsoluteFit) -> Check:
    weights, targets, *terms = (
        _cells(fit, each) for each in (fit.source.weight, fit.scale.target, *fit.scale.terms)
    )
    rules = [[entry.rational for entry in each.row] for each in fit.constraints]

    def residuals(point: Sequence[fmpq]) -> Array:
        return targets - sum(term * entry for term, entry in zip(terms, point, strict=True))

    def attains(point: Sequence[fmpq]) -> bool:
        allowed = all(
            sum(a * b for a, b in zip(rule, point, strict=True)) == each.value.rational
            for rule, each in zip(rules, fit.constraints, strict=True)
        )
        return allowed and _dot(weights, abs(residuals(point))) == fit.minimum

    reported = [value.known for value in fit.particular]
    attained = all(map(attains, [reported, *fit.corners[1:]]))
    moments = [_dot(term, fit.dual) for term in terms]
    certified = (
        all(abs(u) <= w for u, w in zip(fit.dual, weights, strict=True))
        and fmpq_mat([*rules, moments]).rank() == fmpq_mat(rules).rank()
        and _dot(residuals(reported), fit.dual) == fit.minimum
    )
    sum_text = (
        _("The deviations add up to the minimum exactly.")
        if attained
        else _("The deviations do not add up to the minimum.")
    )
    dual_text = (
        _("An exact dual certificate proves that no sum is smaller.")
        if certified
        else _("The dual certificate does not hold.")
    )
    return Check((Finding("attained", attained, sum_text), Finding("dual_certificate", certified, dual_text)))


def _dot(left: Array, right: Array | Sequence[fmpq]) -> fmpq:
    return balanced_sum((left * right).tolist())


def _cells(fit: AbsoluteFit, expr: sympy.Expr) -> Array:
    cells = fit.source.rows.forms(expr).copy()
    cells[:] = [cell if isinstance(cell, fmpq) else Value.of(cell).rational for cell in cells]
    return cells
