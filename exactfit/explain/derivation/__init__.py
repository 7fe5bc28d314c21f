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

__all__ = ["DETAILS", "KINDS", "METHODS", "Presentation", "derivation", "general_derivation"]


def in_course_notation(stats: Statistics, style: Presentation) -> Statistics:
    form, signs = style.form, dict(style.form.signs)
    if current_language() == "ru":
        signs |= form.russian_signs
    if form.line_signs and sole_slope(stats) is not None:
        signs |= form.line_signs
    if form.rescaled_signs and has_original_scale(stats):
        signs |= form.rescaled_signs
    return stats.in_notation(without_clashes(stats.problem, signs))


def derivation(
    stats: Statistics, check: Check, style: Presentation, asked: Sequence[Reference]
) -> tuple[Content, list[Step]]:
    """The title and the steps. `asked` are statistics to work out as well; a prediction is a forecast."""
    stats = in_course_notation(stats, style)
    work: Derivation = resolve_name(f"exactfit.explain.{EXPLANATIONS[stats.estimate.kind][1]}")(stats, style)
    work.check, work.asked = check, asked
    steps = assembled(work)
    relettering = Relettering(work.problem, work.notation.column_letters, {RSS: sign_of(stats, "rss")})
    return style.titled(work.title), relettering.steps(steps, kept=work.as_set)
