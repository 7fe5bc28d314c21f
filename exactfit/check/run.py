"""Running the three paths."""

from __future__ import annotations

from exactfit.check.conditioning import Conditioning
from exactfit.check.exact import exact_findings
from exactfit.check.floating import float_findings
from exactfit.check.high_precision import high_precision_finding
from exactfit.check.report import Check
from exactfit.solve.estimate import Estimate
from exactfit.solve.regression import Regression


def cross_check(fit: Estimate) -> Check:
    if not isinstance(fit, Regression):
        from exactfit.check.neighbours import check_neighbour

        return check_neighbour(fit)
    proofs = exact_findings(fit)
    if not fit.estimated:  # the constraints leave nothing to solve for
        return Check(proofs)
    conditioning = Conditioning(fit)
    return Check(
        proofs,
        high_precision_finding(fit, conditioning),
        float_findings(fit, conditioning),
        conditioning.text,
    )
