"""Which method suits which problem, and the steps of each."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property

from exactfit.errors import OptionError
from exactfit.explain.derivation.base import Presentation, unsuitable
from exactfit.explain.derivation.formatter import Formatter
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


def require_suitable(
    method: str, notation: LinearNotation, derivation: LinearDerivation | None = None
) -> None:
    """Without `derivation`, the problem is a general one."""
    problem = notation.problem
    if method == "centered" and (problem.over or problem.is_system or not is_line(notation)):
        raise unsuitable(
            method, _("it is for a straight line, with an intercept, through rows of data"), "calculus"
        )
    if method == "moments" and not (derivation and has_moments(derivation)):
        raise unsuitable(
            method, _("it is for a straight line through rows of numbers, with no weights"), "calculus"
        )
    if problem.constraints and (method in ("centered", "qr") or (method == "matrix" and not derivation)):
        raise unsuitable(method, _("it takes no constraints"), "calculus")
    if derivation is None:
        if method in ("gauss", "qr"):
            other = "calculus" if problem.constraints else "matrix"
            raise unsuitable(method, _("it works on numbers, and there are no data"), other)
        return
    if derivation.free_places and method not in ("calculus", "gauss"):
        raise unsuitable(
            method, _("the normal equations are singular, so their solution is not unique"), "gauss"
        )
    if method == "qr" and not (derivation.rows or problem.over or problem.given):
        raise unsuitable(method, _("it needs the rows, and only their sums were kept"), "matrix")
    if method == "qr" and derivation.size > MOST_UNKNOWNS:
        raise unsuitable(
            method, _("it is written out for at most {most} unknowns", most=MOST_UNKNOWNS), "matrix"
        )


def chosen_method(
    style: Presentation, notation: LinearNotation, derivation: LinearDerivation | None = None
) -> str:
    if style.method:
        require_suitable(style.method, notation, derivation)
        return style.method
    for method in style.chosen_course.methods:
        with suppress(OptionError):
            require_suitable(method, notation, derivation)
            return method
    return "calculus"


class MethodDerivation(LinearDerivation):
    """A linear derivation, with what depends on its method."""

    @cached_property
    def method(self) -> str:
        return chosen_method(self.style, self.notation, self)

    @property
    def mean_formatter(self) -> Formatter:
        return self.sum_formatter if self.method == "moments" else self.formatter

    @cached_property
    def given(self) -> GivenSteps | None:
        return GivenSteps(self, self.problem.given) if self.problem.given else None

    @cached_property
    def by_means(self) -> GivenSteps | None:
        """Given figures from which the solution goes by the sums about the means."""
        return self.given if self.given and goes_by_means(self.given, self.method) else None

    @cached_property
    def preparation_and_solution(self) -> list[Step]:
        """Of a method whose preparation and solution are one computation."""
        return centered_steps(self) if self.method == "centered" else orthogonal_steps(self)

    def opening(self) -> Step:
        return self.problem_step(constraint_remarks(self.problem), linearity(self.notation))

    def substitution(self) -> list[Block]:
        return [] if self.by_means else substitution(self)


def given_steps(derivation: MethodDerivation) -> list[Step]:
    return derivation.given.sums_steps() if derivation.given and not derivation.by_means else []


def rss_steps(derivation: MethodDerivation) -> list[Step]:
    return [
        criterion.rss_step(derivation, expanded=derivation.shows("derivatives") and not derivation.by_means)
    ]


def derivative_steps(derivation: MethodDerivation) -> list[Step]:
    return [
        criterion.derivatives_step(
            derivation.notation, derivation.multipliers, None if derivation.by_means else derivation
        )
    ]


def design_steps(derivation: MethodDerivation) -> list[Step]:
    return [matrices.design_step(derivation, derivation.rows)] if derivation.rows else []


def normal_steps(derivation: MethodDerivation) -> list[Step]:
    if derivation.by_means:
        return []
    if derivation.shows("design") and derivation.method != "calculus":
        return [matrices.products_step(derivation)]
    return [normal_step(derivation)]


def mean_steps(derivation: MethodDerivation) -> list[Step]:
    return [] if derivation.by_means else derivation.preparation_and_solution[:1]


def orthogonalisation_steps(derivation: MethodDerivation) -> list[Step]:
    return derivation.preparation_and_solution[:1]


def solution_steps(derivation: MethodDerivation) -> list[Step]:
    if derivation.by_means:
        steps = means_steps(derivation.by_means)
        skips_equations = (
            derivation.method == "centered" and len(derivation.unknowns) == 2 and not derivation.shows("rss")
        )
        return steps[1:] if skips_equations else steps
    if derivation.method in ("centered", "qr"):
        return derivation.preparation_and_solution[1:]
    if derivation.method == "moments":
        return [moments_step(derivation)]
    if derivation.method == "matrix":
        return [matrices.inverse_step(derivation)]
    return [cramer_step(derivation) if derivation.method == "cramer" else elimination_step(derivation)]


def minimum_steps(derivation: MethodDerivation) -> list[Step]:
    return [convexity_step() if derivation.by_means else minimum_step(derivation)]


def answer_steps(derivation: MethodDerivation) -> list[Step]:
    if not derivation.shows("rss") and any(map(derivation.shows, ("projection", "correlation", "residuals"))):
        return [answer_step(derivation, [])]  # the least value is found there
    derivation.worked.mark("rss")
    return [
        answer_step(
            derivation,
            derivation.given.least_value(bool(derivation.by_means))
            if derivation.given
            else least_value(derivation),
        )
    ]


def residual_steps(derivation: MethodDerivation) -> list[Step]:
    if not derivation.has_variation:
        return partial_variation(derivation)
    return [
        variation.residual_step(derivation)
        if derivation.problem.model.implicit
        else variation.variation_step(derivation)
    ]


def quality_steps(derivation: MethodDerivation) -> list[Step]:
    problem = derivation.problem
    if problem.over or problem.is_system:
        return [quality.norm_step(derivation)]
    if not derivation.has_variation and (
        not derivation.stats["r2"].defined or derivation.stats.general is None
    ):
        return [Step("quality", _("The quality of the fit"), [derivation.worked.missing("r2")])]
    return [] if problem.model.implicit else [quality.quality_step(derivation)]
