"""The table of steps by kind, and which of them a document has, in which order."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any, NamedTuple

from exactfit.errors import OptionError
from exactfit.explain.derivation.base import Derivation, Presentation
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.steps import Paragraph, Plot, Step
from exactfit.i18n import _
from exactfit.options import one_of


def always(work: Derivation) -> bool:
    return True


def is_linear(work: Derivation) -> bool:
    return isinstance(work, LinearDerivation)


def has_observations(work: Derivation) -> bool:
    """There is something to infer from."""
    return is_linear(work) and not (work.problem.over or work.problem.is_system)


def has_variation(work: Derivation) -> bool:
    return isinstance(work, LinearDerivation) and has_observations(work) and work.has_variation


def has_response(work: Derivation) -> bool:
    return has_variation(work) and not work.problem.model.implicit


def _has_curve(work: Derivation) -> bool:
    return has_observations(work) and not work.problem.model.implicit


def _has_rows(work: Derivation) -> bool:
    return bool(work.rows) and not work.problem.is_system


def _has_scatter(work: Derivation) -> bool:
    return _has_rows(work) and len(work.problem.shown_regressors) == (2 if work.problem.model.implicit else 1)


def _has_design(work: Any) -> bool:
    return is_linear(work) and bool(work.rows) and not work.multipliers.names


class Recipe(NamedTuple):
    """`builder` takes the derivation and gives a list of steps. It runs only if its step is shown, after
    those before it, so it may ask `work.shows(kind)` and `work.worked.has(name)` what the reader has."""

    builder: str | None  # None for a part of another step
    suits: Callable[[Derivation], bool] = is_linear
    needs: tuple[str, ...] = ()  # the steps that it refers to


# A step that is added to a course goes after those that stand before it here.
STEPS = {
    "problem": Recipe("base:problem_steps", always),
    "scatter": Recipe("linear.description:scatter_steps", _has_scatter),
    "given": Recipe("linear.methods:given_steps", lambda work: is_linear(work) and bool(work.problem.given)),
    "rss": Recipe("linear.methods:rss_steps"),
    "derivatives": Recipe("linear.methods:derivative_steps", needs=("rss",)),
    "design": Recipe("linear.methods:design_steps", _has_design),
    "normal": Recipe("linear.methods:normal_steps"),
    "means": Recipe("linear.methods:mean_steps", lambda work: is_linear(work) and work.method == "centered"),
    "orthogonal": Recipe(
        "linear.methods:orthogonalisation_steps", lambda work: work.method == "qr", needs=("design",)
    ),
    "solution": Recipe("linear.methods:solution_steps"),  # it needs the steps of its method
    "minimum": Recipe("linear.methods:minimum_steps", needs=("rss",)),
    "estimator": Recipe("base:own_steps", lambda work: not is_linear(work)),
    "projection": Recipe("linear.projection:projection_steps", _has_design, needs=("design",)),
    "graph": Recipe("laboratory:graph_steps"),
    "slope": Recipe("laboratory:slope_steps"),
    "answer": Recipe("linear.methods:answer_steps"),
    "plot": Recipe(None, always),
    "check": Recipe("base:check_steps", always),
    "interpretation": Recipe("linear.description:interpretation_steps", _has_curve, needs=("answer",)),
    "residuals": Recipe("linear.methods:residual_steps", has_observations),
    "quality": Recipe("linear.methods:quality_steps"),
    "correlation": Recipe("linear.description:correlation_steps", _has_curve),
    "f_test": Recipe("linear.inference:f_test_steps", has_observations),
    "t_tests": Recipe("linear.inference:t_test_steps", has_variation),
    "significance": Recipe("linear.significance:hypothesis_steps", has_variation),
    "intervals": Recipe("linear.inference:interval_steps", has_variation),
    "factors": Recipe("linear.factors:table_steps", has_response),
    "pair_correlations": Recipe("linear.factors:pair_steps", has_response),
    "standardised": Recipe("linear.factors:standardised_steps", has_response),
    "factor_ranking": Recipe("linear.factors:ranking_steps", has_response),
    "partial_correlations": Recipe("linear.factors:partial_correlation_steps", has_response),
    "partial_f": Recipe("linear.factors:partial_f_steps", has_response),
    "multicollinearity": Recipe("linear.factors:multicollinearity_steps", has_response),
    "residual_plot": Recipe("linear.description:residual_plot_steps", _has_rows),
    "asked": Recipe("base:further_steps", always),
    "result": Recipe(
        "laboratory:result_steps", lambda work: not (work.problem.over or work.problem.is_system)
    ),
    "conclusion": Recipe("econometrics.closing:conclusion_steps", has_response),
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
    kinds = style.form.kinds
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


def _built(work: Derivation, kinds: Iterable[str]) -> Iterable[Step]:
    for kind in kinds:
        if builder := work.style.form.builders.get(kind, STEPS[kind].builder):
            yield from resolve_name(f"exactfit.explain.derivation.{builder}")(work)


def assembled(work: Derivation) -> list[Step]:
    style = work.style
    if not work.check.ok:  # that is never left unsaid
        kept = tuple(kind for kind in style.without_steps if kind != "check")
        style = replace(style, with_steps=(*style.with_steps, "check"), without_steps=kept)
    work.outline = outline(
        style, work.method, lambda kind: STEPS[kind].suits(work), bool(work.problem.constraints)
    )
    steps = [
        step for step in _built(work, work.outline) if step.blocks and step.kind not in style.without_steps
    ]
    refuse_absent(style, [*work.outline, *(step.kind for step in steps)])
    return steps if work.shows("check") else _with_assurance(steps)


def _with_assurance(steps: Sequence[Step]) -> list[Step]:
    """With no step for the check, its one sentence closes the answer's text."""
    answer = next((step for step in steps if step.kind == "answer"), None)
    if answer is None:
        return list(steps)
    blocks = list(answer.blocks)
    place = next((place for place, block in enumerate(blocks) if isinstance(block, Plot)), len(blocks))
    blocks.insert(place, Paragraph(Derivation.assurance))
    return [replace(step, blocks=blocks) if step is answer else step for step in steps]
