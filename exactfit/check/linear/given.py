"""Given figures: the sums must give them back, and a fit with sums missing must hold whatever those are."""

from __future__ import annotations

from typing import Any

import sympy

from exactfit.check.linear.exact import constraint_findings, fitted_directions, is_definite
from exactfit.check.mp_formulas import compiled, context, from_value
from exactfit.check.report import Check, Finding
from exactfit.estimators.linear.regression import Regression
from exactfit.i18n import _
from exactfit.numbers.matrix import ValueMatrix
from exactfit.problem.given.measures import Measure
from exactfit.problem.sources.given import GivenSums

_DIGITS = 30
_PRECISION = 300  # digits; sums about the means cancel


def _recomputed(mp: Any, source: GivenSums, measure: Measure) -> Any:
    """By the textbook's formula. A missing sum takes its sample value."""

    def total(expr: sympy.Expr) -> Any:
        return from_value(mp, source.total(expr))

    n = total(sympy.S.One)
    if measure.key == "n":
        return n
    u, v = measure.formulas[0], measure.formulas[-1]
    if measure.key in ("sum", "mean"):
        return total(u) / (n if measure.key == "mean" else 1)
    uu, uv, vv = (n * total(p * q) - total(p) * total(q) for p, q in ((u, u), (u, v), (v, v)))
    if measure.key in ("corr", "slope"):
        return uv / (vv if measure.key == "slope" else mp.sqrt(uu * vv))
    spread = uv / n / {"sxy": 1, "cov": n - 1, "sd": n - 1, "cov_n": n, "sd_n": n}[measure.key]
    return mp.sqrt(spread) if measure.key in ("sd", "sd_n") else spread


def _agree(mp: Any, found: Any, right: Any) -> bool:
    return bool(abs(found - right) <= (abs(right) or 1) / mp.mpf(10) ** _DIGITS)


def figures_finding(fit: Regression, source: GivenSums) -> Finding:
    mp = context(_PRECISION)
    for figure in source.moments.used:
        found = _recomputed(mp, source, figure.measure)
        if not _agree(mp, found, compiled(mp, figure.value)({})):
            return Finding("figures", False, _("The sums do not give back {name}.", name=figure.measure))
    exprs = [*fit.scale.terms, fit.scale.target]
    pairs = zip(fit.term_sums.entries(), (left * right for left in exprs for right in exprs), strict=True)
    for used, summand in pairs:
        if not _agree(mp, from_value(mp, used), from_value(mp, source.total(source.weight * summand))):
            return Finding("figures", False, _("The fit does not use the sums that the figures give."))
    return Finding("figures", True, _("The sums give back every figure that was used."))


def check_with_missing_sums(fit: Regression, source: GivenSums) -> Check:
    proofs = (figures_finding(fit, source), _gradient(fit, source), _hessian(fit), *constraint_findings(fit))
    return Check(proofs, _second_solution(fit) if fit.estimated else None)


def _gradient(fit: Regression, source: GivenSums) -> Finding:
    weighted = source.weight * fit.scale.residual
    slopes = ValueMatrix.of([[source.total(weighted * term, fit.values) for term in fit.scale.terms]])
    gaps = (slopes @ fitted_directions(fit)).entries()
    if fit.estimated != source.n:  # else the RSS is zero by the count of the rows
        gaps.append(source.total(weighted * fit.scale.residual, fit.values) - fit.rss)
    zeros = {source.reduced(gap).is_zero() for gap in gaps}
    if False in zeros:
        text = _("The gradient of the RSS is not zero at the solution, or the RSS is not as stated.")
        return Finding("gradient", False, text)
    if None in zeros:
        return Finding("gradient", None, _("The gradient of the RSS is not proved zero."))
    return Finding("gradient", True, _("The gradient of the RSS is zero, whatever the missing figures are."))


def _hessian(fit: Regression) -> Finding:
    gram = fit.solution.reduced_gram
    if not gram.from_symbols and is_definite(gram):
        return Finding("hessian", True, _("The Hessian is positive definite."))
    if gram.from_symbols and gram.determinant().is_zero() is False:
        text = _("The Hessian of a sum of squares is positive definite wherever its determinant is not zero.")
        return Finding("hessian", True, text)
    return Finding("hessian", False, _("The Hessian is not proved positive definite."))


def _second_solution(fit: Regression) -> Finding:
    mp = context(_PRECISION)

    def matrix(values: ValueMatrix) -> Any:
        return mp.matrix([[from_value(mp, entry) for entry in row] for row in values.rows()])

    gram, along = matrix(fit.system.gram), matrix(fitted_directions(fit))
    start = matrix(fit.solution.start) if fit.solution.start else mp.zeros(gram.rows, 1)
    try:
        step = mp.lu_solve(along.T * gram * along, along.T * (matrix(fit.system.right) - gram * start))
    except ZeroDivisionError:
        return Finding("high_precision", None, _("mpmath sees a singular matrix."))
    pairs = zip(start + along * step, fit.particular, strict=True)
    if all(_agree(mp, found, from_value(mp, value)) for found, value in pairs):
        text = _(
            "With trial values for the missing figures, mpmath agrees to {digits} digits.", digits=_DIGITS
        )
        return Finding("high_precision", True, text, _DIGITS)
    return Finding("high_precision", False, _("With trial values for the missing figures, mpmath disagrees."))
