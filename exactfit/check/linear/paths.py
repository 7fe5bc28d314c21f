"""Running the three paths."""

from __future__ import annotations

import sympy

from exactfit.check.linear.conditioning import Conditioning
from exactfit.check.linear.exact import exact_findings, symbolic_finding
from exactfit.check.linear.floating import float_findings
from exactfit.check.linear.high_precision import high_precision_finding
from exactfit.check.report import Check, Finding
from exactfit.estimators.linear.regression import Regression
from exactfit.i18n import _
from exactfit.numbers.precision import FIRST_BITS


def _samples_in_domain(fit: Regression) -> bool:
    """With 1 − k under a logarithm or as a weight, the sample value of k may lie outside the domain."""
    if not all(ball.is_finite() for ball in fit.sums.matrix.balls(FIRST_BITS).entries()):
        return False
    source, one = fit.source, sympy.S.One
    if not fit.sums[one, one].ball(FIRST_BITS) > 0:  # as on the interval from 5 to k
        return False
    return source.rows is None or bool((source.rows.floats([source.weight])[0] > 0).all())


def check(fit: Regression) -> Check:
    if (given := fit.problem.given) and fit.term_sums.from_symbols:
        from exactfit.check.linear.given import check_with_missing_sums

        return check_with_missing_sums(fit, given)
    answers = (*fit.particular, fit.rss) if fit.problem.over else ()
    if any(value.from_symbols and value.form is None for value in answers):
        return Check((Finding("gradient", None, _("The solution has no formula to check.")),))
    if fit.sums.matrix.from_symbols and not _samples_in_domain(fit):
        return Check((symbolic_finding(fit),))
    proofs = exact_findings(fit)
    if given:
        from exactfit.check.linear.given import figures_finding

        proofs = (figures_finding(fit, given), *proofs)
    if not fit.estimated:  # the constraints leave nothing to solve for
        return Check(proofs)
    conditioning = Conditioning(fit)
    second = high_precision_finding(fit, conditioning)
    brief = (
        _("Zero gradient, positive definite Hessian; {second}.", second=second.brief) if second.ok else None
    )
    if brief and fit.sums.matrix.from_symbols:
        brief = _("{findings} The symbols were given sample values.", findings=brief)
    return Check(proofs, second, float_findings(fit, conditioning), conditioning.text, brief)
