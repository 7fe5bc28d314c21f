"""Independent checks of a direct fit and of one by absolute deviations."""

from __future__ import annotations

from exactfit.check.neighbours.certificate import certificate_findings
from exactfit.check.neighbours.differences import differences_finding
from exactfit.check.report import Check, Finding
from exactfit.i18n import _
from exactfit.solve.absolute import AbsoluteFit
from exactfit.solve.direct import DirectFit
from exactfit.solve.estimate import Estimate


def check_neighbour(estimate: Estimate) -> Check:
    if isinstance(estimate, AbsoluteFit):
        return Check(certificate_findings(estimate))
    assert isinstance(estimate, DirectFit)
    if estimate.minimum is None:
        text = _("No minimum was proved: {reason}.", reason=estimate.attempt.failure)
        return Check((Finding("minimum", False, text),))
    text = _("Krawczyk's test proves one stationary point in a small box, with a positive definite Hessian.")
    return Check((Finding("minimum", True, text),), differences_finding(estimate, estimate.minimum))
