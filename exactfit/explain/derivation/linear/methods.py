"""Which method suits which problem, and the steps of each."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property

from exactfit.errors import OptionError
from exactfit.explain.derivation.base import Presentation, unsuitable
from exactfit.explain.derivation.linear import criterion, matrices, quality, variation
from exactfit.explain.derivation.linear.answer import answer_step, least_value, substitution
from exactfit.explain.derivation.linear.centered import centered_steps, is_line
from exactfit.explain.derivation.linear.cramer import cramer_step
from exactfit.explain.derivation.linear.elimination import elimination_step
from exactfit.explain.derivation.linear.given import GivenSteps, partial_variation
from exactfit.explain.derivation.linear.given_means import goes_by_means, means_steps
from exactfit.explain.derivation.linear.gram_schmidt import orthogonal_steps
from exactfit.explain.derivation.linear.linearity import linearity
from exactfit.explain.derivation.linear.minimum import convexity_step, minimum_step
from exactfit.explain.derivation.linear.moments import has_moments, moments_step
from exactfit.explain.derivation.linear.normal import normal_step
from exactfit.explain.derivation.linear.notation import LinearNotation
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.derivation.notation import MOST_UNKNOWNS
from exactfit.explain.derivation.problem import constraint_remarks
from exactfit.explain.steps import Block, Step
from exactfit.i18n import _


def require_suitable(method: str, notation: LinearNotation, work: LinearDerivation | None = None) -> None:
    """Without `work`, the problem is a general one."""
    problem = notation.problem
    if method == "centered" and (problem.over or problem.is_system or not is_line(notation)):
        raise unsuitable(
            method, _("it is for a straight line, with an intercept, through rows of data"), "calculus"
        )
    if method == "moments" and not (work and has_moments(work)):
        raise unsuitable(
            method, _("it is for a straight line through rows of numbers, with no weights"), "calculus"
        )
    if problem.constraints and (method in ("centered", "qr") or (method == "matrix" and not work)):
        raise unsuitable(method, _("it takes no constraints"), "calculus")
    if work is None:
        if method in ("gauss", "qr"):
            other = "calculus" if problem.constraints else "matrix"
            raise unsuitable(method, _("it works on numbers, and there are no data"), other)
        return
    if work.free_places and method not in ("calculus", "gauss"):
        raise unsuitable(
            method, _("the normal equations are singular, so their solution is not unique"), "gauss"
        )
    if method == "qr" and not (work.rows or problem.over or problem.given):
        raise unsuitable(method, _("it needs the rows, and only their sums were kept"), "matrix")
    if method == "qr" and work.size > MOST_UNKNOWNS:
        raise unsuitable(
            method, _("it is written out for at most {most} unknowns", most=MOST_UNKNOWNS), "matrix"
        )


def chosen_method(style: Presentation, notation: LinearNotation, work: LinearDerivation | None = None) -> str:
    if style.method:
        require_suitable(style.method, notation, work)
        return style.method
    for method in style.form.methods:
        with suppress(OptionError):
            require_suitable(method, notation, work)
            return method
    return "calculus"


class ByMethod(LinearDerivation):
    """A linear derivation, with what depends on its method."""

    @cached_property
    def method(self) -> str:
        return chosen_method(self.style, self.notation, self)

    @cached_property
    def given(self) -> GivenSteps | None:
        return GivenSteps(self, self.problem.given) if self.problem.given else None

    @cached_property
    def by_means(self) -> GivenSteps | None:
        """Given figures from which the solution goes by the sums about the means."""
        return self.given if self.given and goes_by_means(self.given, self.method) else None

    @cached_property
    def in_two_steps(self) -> list[Step]:
        """Of a method whose preparation and solution are one computation."""
        return centered_steps(self) if self.method == "centered" else orthogonal_steps(self)

    def opening(self) -> Step:
        return self.problem_step(constraint_remarks(self.problem), linearity(self.notation))

    def substitution(self) -> list[Block]:
        return [] if self.by_means else substitution(self)


def given_steps(work: ByMethod) -> list[Step]:
    return work.given.sums_steps() if work.given and not work.by_means else []


def rss_steps(work: ByMethod) -> list[Step]:
    return [criterion.rss_step(work, expanded=work.shows("derivatives") and not work.by_means)]


def derivative_steps(work: ByMethod) -> list[Step]:
    return [criterion.derivatives_step(work.notation, work.multipliers, None if work.by_means else work)]


def design_steps(work: ByMethod) -> list[Step]:
    return [matrices.design_step(work, work.rows)] if work.rows else []


def normal_steps(work: ByMethod) -> list[Step]:
    if work.by_means:
        return []
    if work.shows("design") and work.method != "calculus":
        return [matrices.products_step(work)]
    return [normal_step(work)]


def mean_steps(work: ByMethod) -> list[Step]:
    return [] if work.by_means else work.in_two_steps[:1]


def orthogonalisation_steps(work: ByMethod) -> list[Step]:
    return work.in_two_steps[:1]


def solution_steps(work: ByMethod) -> list[Step]:
    if work.by_means:
        steps = means_steps(work.by_means)
        skips_equations = work.method == "centered" and len(work.unknowns) == 2 and not work.shows("rss")
        return steps[1:] if skips_equations else steps
    if work.method in ("centered", "qr"):
        return work.in_two_steps[1:]
    if work.method == "moments":
        return [moments_step(work)]
    if work.method == "matrix":
        return [matrices.inverse_step(work)]
    return [cramer_step(work) if work.method == "cramer" else elimination_step(work)]


def minimum_steps(work: ByMethod) -> list[Step]:
    return [convexity_step() if work.by_means else minimum_step(work)]


def answer_steps(work: ByMethod) -> list[Step]:
    if not work.shows("rss") and any(map(work.shows, ("projection", "correlation", "residuals"))):
        return [answer_step(work, [])]  # the least value is found there
    work.worked.mark("rss")
    return [
        answer_step(work, work.given.least_value(bool(work.by_means)) if work.given else least_value(work))
    ]


def residual_steps(work: ByMethod) -> list[Step]:
    if not work.has_variation:
        return partial_variation(work)
    return [variation.residual_step(work) if work.problem.model.implicit else variation.variation_step(work)]


def quality_steps(work: ByMethod) -> list[Step]:
    if work.problem.over or work.problem.is_system:
        return [quality.norm_step(work)]
    if not work.has_variation and (not work.stats["r2"].defined or work.stats.general is None):
        return [Step("quality", _("The quality of the fit"), [work.worked.missing("r2")])]
    return [] if work.problem.model.implicit else [quality.quality_step(work)]
