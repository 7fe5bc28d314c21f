"""Which problems the textbook's formulas hold for, and the statistics that they give."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps

from exactfit.explain.derivation.linear.methods import MethodDerivation
from exactfit.explain.derivation.linear.moments import LineOfMeans, has_moments
from exactfit.explain.derivation.notation import MOST_UNKNOWNS
from exactfit.explain.steps import Step
from exactfit.stats.catalogue import Reference, refer
from exactfit.stats.selection import affords_residuals, has_original_scale

Builder = Callable[[MethodDerivation], list[Step]]


def is_classic(derivation: MethodDerivation) -> bool:
    """Ordinary least squares on rows of numbers, with a constant, a factor and some scatter."""
    if not isinstance(derivation, MethodDerivation) or not derivation.rows or derivation.problem.is_system:
        return False
    stats, fit = derivation.stats, derivation.fit
    if derivation.notation.weighted or derivation.problem.constraints or derivation.problem.model.implicit:
        return False
    if fit.term_sums.from_symbols or fit.underdetermined or not 1 < derivation.size <= MOST_UNKNOWNS:
        return False
    is_nested = fit.fits_constant and fit.contains_null_model and derivation.notation.form.offset == 0
    return (
        is_nested
        and affords_residuals(stats)
        and stats["s2"].sign() == 1
        and stats[on_scale_of_y(derivation, "f")].defined
    )


def if_classic_else(usual: Builder) -> Callable[[Builder], Builder]:
    def decorate(own: Builder) -> Builder:
        return wraps(own)(lambda derivation: own(derivation) if is_classic(derivation) else usual(derivation))

    return decorate


def on_scale_of_y(derivation: MethodDerivation, key: str) -> Reference:
    """RSS, TSS, R², r or F, on the scale of y itself."""
    return refer(f"{key}_original" if has_original_scale(derivation.stats) else key)


def line_in_one_term(derivation: MethodDerivation) -> LineOfMeans | None:
    """A line in one term, perhaps after a substitution."""
    return LineOfMeans(derivation) if has_moments(derivation) else None


def line_in_columns(derivation: MethodDerivation) -> LineOfMeans | None:
    """A line in the columns as they are."""
    line = line_in_one_term(derivation)
    return line if line and line.factor.expr.is_Symbol and not has_original_scale(derivation.stats) else None


def correlation(derivation: MethodDerivation) -> Reference:
    """r of a straight line; else ρ of a curve, or R of several factors."""
    if line_in_columns(derivation) or (
        len(derivation.problem.model.regressors) > 1 and not has_original_scale(derivation.stats)
    ):
        return refer("r")
    return refer("r_original")
