"""Errors of a machine: they cannot be reproduced, since they depend on the program."""

from __future__ import annotations

import math
from collections.abc import Iterator

from exactfit.i18n import _
from exactfit.numbers.value import Value
from exactfit.verify.causes import priors
from exactfit.verify.causes.guess import Case, Guess, approximately, figure_of, miscopied, resolution
from exactfit.verify.causes.weighing import error_of
from exactfit.verify.verdicts import Explanation, Verdict


def stopped_early(case: Case) -> Iterator[Guess]:
    """The parameters of a direct fit are all close to the minimum, and most are off in their last digits."""
    printed = [each for each in case.verdicts if each.claim.key == "param"]
    wrong = [each for each in printed if not each.ok]
    if case.stats.estimate.kind != "direct" or 2 * len(wrong) <= len(printed):
        return
    close = all(error_of(each) < priors.STOPPED_WITHIN * abs(approximately(each.value)) for each in wrong)
    if close and any(error_of(each) > resolution(figure_of(each)) for each in wrong):
        how = _("The figures are close to the minimum but not at it, as when an iteration is stopped early.")
        values = {each.claim: figure_of(each).value for each in wrong}
        yield miscopied("floating-point", how, values, priors.STOPPED)


def floating_point(case: Case, verdict: Verdict) -> Explanation | None:
    """Noise is known by its size."""
    reading = figure_of(verdict)
    size, unit, error = abs(approximately(reading.value)), resolution(reading), error_of(verdict)
    if reading.places is None or not (size and unit and error and math.isfinite(size / unit)):
        return None
    largest = max(abs(approximately(value)) for value in (Value.of(1), *case.stats.estimate.particular))
    if size < priors.NOISE_ABOUT_ZERO * largest and verdict.value.is_zero():
        return Explanation(
            "floating-point",
            _("The true value is zero; the figure is the noise of floating-point arithmetic."),
        )
    digits = reading.digits
    if digits < priors.LONG_PRINTOUT or size / error < 10**priors.FEWEST_RIGHT:
        return None
    # The digits that are right are those at which the figure is within half a unit of the truth.
    right = next(
        (
            digits - dropped
            for dropped in range(1, digits)
            if (abs(verdict.value - reading.value) * 2 - reading.unit * 10**dropped).sign() == -1
        ),
        0,
    )
    how = _(
        "Of the {digits} digits printed, {right} are right; "
        "the rest look like the noise of floating-point arithmetic.",
        digits=digits,
        right=right,
    )
    return Explanation("floating-point", how)
