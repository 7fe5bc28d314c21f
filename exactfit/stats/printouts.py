"""Statistics that regression programs print beside the usual ones."""

from __future__ import annotations

import numpy as np
from flint import acb_mat, arb, fmpq

from exactfit.errors import OptionError
from exactfit.i18n import _
from exactfit.numbers.value import Value
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.auxiliary import residual_levels, residual_rows, weighted_residual
from exactfit.stats.catalogue import (
    DEPENDENT_TERM,
    Expression,
    NoValue,
    Sign,
    Statistic,
    Trait,
    also_called,
    define,
    refer,
    required,
)
from exactfit.stats.coefficients import require_regression
from exactfit.stats.distributions import chi2_tail, f_tail
from exactfit.stats.hypotheses import STUDENT, require_freedom
from exactfit.stats.residuals import in_row
from exactfit.stats.statistics import Statistics

_FEWEST_FOR_OMNIBUS = 8


def residual_quartile(stats: Statistics, number: int) -> Value:
    """Interpolated between two neighbours, as by R's quantile."""
    if number > 4:
        raise OptionError(_("The quartiles are numbered from 0 to 4."))
    rows, order = residual_rows(stats), np.argsort(residual_levels(stats))
    place, part = divmod((len(order) - 1) * number, 4)
    low, high = (
        rows.value(weighted_residual(stats), int(order[at])) for at in (place, place + 1 if part else place)
    )
    return low + (high - low) * fmpq(part, 4) if part else low


def lag_slope(stats: Statistics) -> Value:
    residual = weighted_residual(stats)
    rows, (earlier,) = residual_rows(stats).lagged(residual, [1])
    spread = rows.total(earlier**2).unless_zero(_("a variable does not vary"))
    return rows.total(residual * earlier) / spread


def _skewness_score(n: arb, skewness: arb) -> arb:
    """D'Agostino's transformation to a normal variable."""
    standard = skewness * ((n + 1) * (n + 3) / (6 * (n - 2))).sqrt()
    kurtosis = 3 * (n * n + 27 * n - 70) * (n + 1) * (n + 3) / ((n - 2) * (n + 5) * (n + 7) * (n + 9))
    width = (2 * (kurtosis - 1)).sqrt() - 1
    return (standard * ((width - 1) / 2).sqrt()).asinh() / (width.log() / 2).sqrt()


def _kurtosis_score(n: arb, kurtosis: arb) -> arb:
    """That of Anscombe and Glynn."""
    variance = 24 * n * (n - 2) * (n - 3) / ((n + 1) ** 2 * (n + 3) * (n + 5))
    standard = (kurtosis - 3 * (n - 1) / (n + 1)) / variance.sqrt()
    skew = 6 * (n * n - 5 * n + 2) / ((n + 7) * (n + 9))
    skew *= (6 * (n + 3) * (n + 5) / (n * (n - 2) * (n - 3))).sqrt()
    shape = 6 + 8 / skew * (2 / skew + (1 + 4 / skew**2).sqrt())
    cube = (1 - 2 / shape) / (1 + standard * (2 / (shape - 4)).sqrt())
    return (1 - 2 / (9 * shape) - cube.sgn() * abs(cube).root(3)) / (2 / (9 * shape)).sqrt()


def omnibus(stats: Statistics) -> Value:
    if residual_rows(stats).rows.n < _FEWEST_FOR_OMNIBUS:
        raise NoValue(_("there are too few rows"))

    def squares(n: arb, skewness: arb, kurtosis: arb) -> arb:
        first, second = _skewness_score(n, skewness), _kurtosis_score(n, kurtosis)
        return first * first + second * second

    return Value.derived([stats["n"], stats["skewness"], stats["kurtosis"]], squares)


def condition_number(stats: Statistics) -> Value:
    fit = require_regression(stats)
    if fit.rank < len(fit.scale.terms):
        raise NoValue(DEPENDENT_TERM)

    def ratio(*entries: arb) -> arb:
        matrix = acb_mat(fit.rank, fit.rank, entries)
        roots = [root.real for root in matrix.eig(multiple=True, nonstop=True)]
        largest = smallest = roots[0]
        for root in roots:
            largest, smallest = largest.max(root), smallest.min(root)
        return (largest / smallest).sqrt()

    return Value.derived(fit.system.gram.entries(), ratio)


def _freedom(stats: Statistics) -> int:
    required(stats["s2"])
    return int(float(require_freedom(stats["df_resid"])))


def tail_of_ratio(stats: Statistics, ratio: Expression, terms: int) -> Value:
    return f_tail(required(stats["formula", ratio]), terms, _freedom(stats))


def at_counterpart(stats: Statistics, formula: Expression) -> Value:
    """With the coefficients of the fit that a summary sets beside this one."""
    if (other := stats.estimate.counterpart) is None:
        raise NoValue(_("there is no other fit to compare with"))
    values = other.coefficients if other.scale.change == stats.scale.change else other.params
    there = stats.estimate.at(list(values.values()))
    return there.least if formula.lone == refer(there.minimised) else Statistics(there)["formula", formula]


def cell(stats: Statistics, formula: DataFormula, number: int) -> Value:
    return in_row(stats, formula.expr, number)


# fmt: off
define(
    Statistic("residual_quartile", "number", Sign("Q"), _("quartile of the residuals"), residual_quartile, traits=Trait.BY_ROW),
    Statistic("rho", "nothing", Sign("ρ", "e"), _("slope of each residual on the one before"), lag_slope, traits=Trait.BY_ROW),
    Statistic("r2_pred", "nothing", Sign("R", _("pred"), 2), _("predicted R²"), "1 - press/tss", traits=Trait.BY_ROW),
    Statistic("omnibus", "nothing", Sign("K", "", 2), _("D'Agostino's omnibus statistic"), omnibus, traits=Trait.BY_ROW),
    Statistic("p_omnibus", "nothing", Sign("p", "K"), _("p-value of the omnibus test"), lambda stats: chi2_tail(required(stats["omnibus"]), 2), traits=Trait.BY_ROW),
    Statistic("cond", "nothing", Sign("κ"), _("condition number of the design matrix"), condition_number),
    # These have no name of their own: they are cells of a pasted table.
    Statistic("t_at", "level", Sign("t"), _("table value of t at another level"), lambda stats, alpha: STUDENT.table_value(alpha, _freedom(stats))),
    Statistic("f_tail", "ratio", Sign("p"), _("p-value of a row of the analysis of variance"), tail_of_ratio),
    Statistic("compared", "other fit", Sign(""), _("value for the fit that this one is compared with"), at_counterpart),
    Statistic("cell", "cell", Sign("cell"), _("value in one row"), cell, traits=Trait.OF_PROBLEM),
)
also_called(
    rho="Параметр rho",
    r2_pred="R-Sq(pred)",
    omnibus="Omnibus",
    p_omnibus="Prob(Omnibus)",
    cond="Cond. No.",
)
