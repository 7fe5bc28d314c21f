"""The worked solution of a least-squares problem, as steps."""

from __future__ import annotations

from collections.abc import Sequence
from pkgutil import resolve_name

from exactfit.check.report import Check
from exactfit.explain.derivation.base import DETAILS, METHODS, Derivation, Presentation
from exactfit.explain.derivation.letters import Relettering
from exactfit.explain.derivation.linear.general import general_derivation
from exactfit.explain.derivation.outline import KINDS, assembled
from exactfit.explain.estimators import EXPLANATIONS
from exactfit.explain.signs import RSS, sign_of, without_clashes
from exactfit.explain.steps import Content, Step
from exactfit.i18n import current_language
from exactfit.stats.catalogue import Reference
from exactfit.stats.overall import sole_slope
from exactfit.stats.selection import has_original_scale
from exactfit.stats.statistics import Statistics

__all__ = ["DETAILS", "KINDS", "METHODS", "Presentation", "fit_derivation", "general_derivation"]


def in_course_notation(stats: Statistics, style: Presentation) -> Statistics:
    course, signs = style.chosen_course, dict(style.chosen_course.signs)
    if current_language() == "ru":
        signs |= course.russian_signs
    if course.line_signs and sole_slope(stats) is not None:
        signs |= course.line_signs
    if course.rescaled_signs and has_original_scale(stats):
        signs |= course.rescaled_signs
    return stats.in_notation(without_clashes(stats.problem, signs))


def fit_derivation(
    stats: Statistics, check: Check, style: Presentation, asked: Sequence[Reference]
) -> tuple[Content, list[Step]]:
    """The title and the steps. `asked` are statistics to work out as well; a prediction is a forecast."""
    stats = in_course_notation(stats, style)
    _account, name = EXPLANATIONS[stats.estimate.kind]
    derivation: Derivation = resolve_name(f"exactfit.explain.{name}")(stats, style)
    derivation.check, derivation.asked = check, asked
    steps = assembled(derivation)
    relettering = Relettering(
        derivation.problem, derivation.notation.column_letters, {RSS: sign_of(stats, "rss")}
    )
    return style.titled(derivation.title), relettering.steps(steps, kept=derivation.statement)
