"""The table of steps by kind, and which of them a document has, in which order."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from pkgutil import resolve_name
from typing import NamedTuple

from exactfit.errors import OptionError
from exactfit.explain.derivation.base import Derivation, Presentation
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.steps import Paragraph, Plot, Step
from exactfit.i18n import _
from exactfit.options import one_of


def _always(derivation: Derivation) -> bool:
    return True


def _is_linear(derivation: Derivation) -> bool:
    return isinstance(derivation, LinearDerivation)


def _is_by(method: str) -> Callable[[Derivation], bool]:
    return lambda derivation: derivation.method == method


def _is_of_data(derivation: Derivation) -> bool:
    return not (derivation.problem.over or derivation.problem.is_system)


def _has_figures(derivation: Derivation) -> bool:
    return _is_linear(derivation) and bool(derivation.problem.given)


def _has_observations(derivation: Derivation) -> bool:
    """There is something to infer from."""
    return _is_linear(derivation) and _is_of_data(derivation)


def _has_variation(derivation: Derivation) -> bool:
    return (
        isinstance(derivation, LinearDerivation)
        and _has_observations(derivation)
        and derivation.has_variation
    )


def _has_response(derivation: Derivation) -> bool:
    return _has_variation(derivation) and not derivation.problem.model.implicit


def _has_curve(derivation: Derivation) -> bool:
    return _has_observations(derivation) and not derivation.problem.model.implicit


def _has_rows(derivation: Derivation) -> bool:
    return bool(derivation.rows) and not derivation.problem.is_system


def _has_scatter(derivation: Derivation) -> bool:
    return _has_rows(derivation) and len(derivation.problem.shown_regressors) == (
        2 if derivation.problem.model.implicit else 1
    )


def _has_design(derivation: Derivation) -> bool:
    return (
        isinstance(derivation, LinearDerivation)
        and bool(derivation.rows)
        and not derivation.multipliers.names
    )


class Recipe(NamedTuple):
    """`builder` takes the derivation and gives a list of steps. It runs only if its step is shown, after
    those before it, so it may ask `shows(kind)` and `worked.has(name)` what the reader has."""

    builder: str | None  # None for a part of another step
    suits: Callable[[Derivation], bool] = _is_linear
    needs: tuple[str, ...] = ()  # the steps that it refers to


# A step that is added to a course goes after those that stand before it here.
STEPS = {
    "problem": Recipe("base:problem_steps", _always),
    "scatter": Recipe("linear.description:scatter_steps", _has_scatter),
    "given": Recipe("linear.methods:given_steps", _has_figures),
    "rss": Recipe("linear.methods:rss_steps"),
    "derivatives": Recipe("linear.methods:derivative_steps", needs=("rss",)),
    "design": Recipe("linear.methods:design_steps", _has_design),
    "normal": Recipe("linear.methods:normal_steps"),
    "means": Recipe("linear.methods:mean_steps", _is_by("centered")),
    "orthogonal": Recipe("linear.methods:orthogonalisation_steps", _is_by("qr"), needs=("design",)),
    "solution": Recipe("linear.methods:solution_steps"),  # it needs the steps of its method
    "minimum": Recipe("linear.methods:minimum_steps", needs=("rss",)),
    "estimator": Recipe("base:own_steps", lambda derivation: not _is_linear(derivation)),
    "projection": Recipe("linear.projection:projection_steps", _has_design, needs=("design",)),
    "graph": Recipe("laboratory:graph_steps"),
    "slope": Recipe("laboratory:slope_steps"),
    "answer": Recipe("linear.methods:answer_steps"),
    "plot": Recipe(None, _always),
    "check": Recipe("base:check_steps", _always),
    "interpretation": Recipe("linear.description:interpretation_steps", _has_curve, needs=("answer",)),
    "residuals": Recipe("linear.methods:residual_steps", _has_observations),
    "quality": Recipe("linear.methods:quality_steps"),
    "correlation": Recipe("linear.description:correlation_steps", _has_curve),
    "f_test": Recipe("linear.inference:f_test_steps", _has_observations),
    "t_tests": Recipe("linear.inference:t_test_steps", _has_variation),
    "significance": Recipe("linear.significance:hypothesis_steps", _has_variation),
    "intervals": Recipe("linear.inference:interval_steps", _has_variation),
    "factors": Recipe("linear.factors:table_steps", _has_response),
    "pair_correlations": Recipe("linear.factors:pair_steps", _has_response),
    "standardised": Recipe("linear.factors:standardised_steps", _has_response),
    "factor_ranking": Recipe("linear.factors:ranking_steps", _has_response),
    "partial_correlations": Recipe("linear.factors:partial_correlation_steps", _has_response),
    "partial_f": Recipe("linear.factors:partial_f_steps", _has_response),
    "multicollinearity": Recipe("linear.factors:multicollinearity_steps", _has_response),
    "residual_plot": Recipe("linear.description:residual_plot_steps", _has_rows),
    "asked": Recipe("base:further_steps", _always),
    "result": Recipe("results:result_steps", _is_of_data),
    "conclusion": Recipe("econometrics.closing:conclusion_steps", _has_response),
}
_OF_METHODS = {"matrix": ("design", "normal"), "centered": ("means",), "qr": ("orthogonal",)}
_FULL = [
    "residuals",
    "quality",
    "f_test",
    "t_tests",
    "intervals",
    "factors",
    "pair_correlations",
    "standardised",
    "factor_ranking",
    "partial_correlations",
    "partial_f",
    "multicollinearity",
]
_NOT_BRIEF = ("derivatives", "minimum", "plot")
# What "estimator" and "asked" give. These can only be left out.
_INNER = [
    "stationarity",
    "gauss-newton",
    "iterations",
    "inference",
    "sad",
    "vertex",
    "certificate",
    "ssd",
    "sums",
    "tests",
    "hypothesis",
    "calibration",
    "forecast",
    "propagation",
    "elasticity",
    "approximation",
    "errors",
]
KINDS = [*(kind for kind in STEPS if kind != "estimator"), *_INNER]


def _insert(kind: str, kinds: list[str]) -> None:
    if kind not in kinds:
        earlier = list(STEPS)[: list(STEPS).index(kind)]
        kinds.insert(max((kinds.index(each) + 1 for each in earlier if each in kinds), default=0), kind)


def _wanted(style: Presentation, method: str) -> list[str]:
    kinds = style.chosen_course.kinds
    if style.detail == "brief" or (style.detail == "normal" and not style.course and method != "calculus"):
        dropped = _NOT_BRIEF if style.detail == "brief" else ("derivatives",)
        kinds = [kind for kind in kinds if kind not in dropped]
    added = ["estimator", "solution"] if style.method else ["estimator"]
    if style.detail == "full" and not {*kinds} & {*_FULL}:
        added += _FULL
    for kind in (*added, "asked", *style.with_steps):
        if kind in STEPS:
            _insert(kind, kinds)
    return kinds


def outline(style: Presentation, method: str, suits: Callable[[str], bool], constrained: bool) -> list[str]:
    """A step brings those that it needs, and goes if one of them is left out."""
    for kind in (*style.with_steps, *style.without_steps):
        one_of("step", kind, KINDS)

    def needs(kind: str) -> list[str]:
        direct = _OF_METHODS.get(method, ("normal",)) if kind == "solution" else STEPS[kind].needs
        if kind == "normal" and constrained:  # the Lagrange function is stated there
            direct = ("rss",)
        return [each for need in direct if suits(need) for each in (*needs(need), need)]

    kinds = list(filter(suits, _wanted(style, method)))
    for kind in list(kinds):
        for need in needs(kind):
            _insert(need, kinds)
    for kind in list(kinds):
        if lost := next((each for each in (kind, *needs(kind)) if each in style.without_steps), None):
            if kind in style.with_steps:
                raise OptionError(
                    _("The step {step} is added, but {lost} is left out.", step=kind, lost=lost)
                )
            kinds.remove(kind)
    return kinds


def refuse_absent(style: Presentation, kinds: Collection[str]) -> None:
    if absent := [kind for kind in style.with_steps if kind not in kinds]:
        raise OptionError(_("The step {step} does not suit this problem.", step=absent[0]))


def _built(derivation: Derivation, kinds: Iterable[str]) -> Iterable[Step]:
    for kind in kinds:
        if builder := derivation.style.chosen_course.builders.get(kind, STEPS[kind].builder):
            yield from resolve_name(f"exactfit.explain.derivation.{builder}")(derivation)


def assembled(derivation: Derivation) -> list[Step]:
    style = derivation.style
    if not derivation.check.ok:  # that is never left unsaid
        kept = tuple(kind for kind in style.without_steps if kind != "check")
        style = replace(style, with_steps=(*style.with_steps, "check"), without_steps=kept)
    derivation.outline = outline(
        style,
        derivation.method,
        lambda kind: STEPS[kind].suits(derivation),
        bool(derivation.problem.constraints),
    )
    steps = [
        step
        for step in _built(derivation, derivation.outline)
        if step.blocks and step.kind not in style.without_steps
    ]
    refuse_absent(style, [*derivation.outline, *(step.kind for step in steps)])
    return steps if derivation.shows("check") else _with_assurance(steps)


def _with_assurance(steps: Sequence[Step]) -> list[Step]:
    """With no step for the check, its one sentence closes the answer's text."""
    answer = next((step for step in steps if step.kind == "answer"), None)
    if answer is None:
        return list(steps)
    blocks = list(answer.blocks)
    place = next((place for place, block in enumerate(blocks) if isinstance(block, Plot)), len(blocks))
    blocks.insert(place, Paragraph(Derivation.assurance))
    return [replace(step, blocks=blocks) if step is answer else step for step in steps]
