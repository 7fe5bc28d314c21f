"""Tests of the independence of successive residuals. They take the rows in the order of the table."""

from __future__ import annotations

import numpy as np
import sympy

from exactfit.i18n import _, later
from exactfit.numbers.enclosed import rounded
from exactfit.numbers.value import Value
from exactfit.stats.auxiliary import (
    MOST_AUXILIARY_TERMS,
    own_terms,
    residual_levels,
    residual_rows,
    weighted_residual,
)
from exactfit.stats.catalogue import NoValue, Sign, Statistic, Trait, also_called, define, required
from exactfit.stats.coefficients import require_regression
from exactfit.stats.hypotheses import (
    CHI_SQUARE,
    CRITICAL,
    NORMAL,
    TEST_COUNT,
    TEST_STEP,
    Decision,
    Test,
    define_test,
    degrees,
    enter_test,
)
from exactfit.stats.normality import centred_residual
from exactfit.stats.residuals import require_rows
from exactfit.stats.statistics import Statistics


def _require_lag(lag: int, most: int) -> None:
    if most < 1:
        raise NoValue(_("there are too few rows"))
    if not 1 <= lag <= most:
        raise NoValue(_("the lag must be from 1 to {last}", last=most))


def bg_r2(stats: Statistics, order: int) -> Value:
    """Uncentred, and with zeros for the residuals before the first, as in R's lmtest."""
    rows, fit = residual_rows(stats), require_regression(stats, constrained=False)
    _require_lag(order, min(rows.rows.n - 1, max(MOST_AUXILIARY_TERMS, fit.rank + 1)) - fit.rank)
    residual, root = weighted_residual(stats), sympy.sqrt(stats.source.weight)
    rows, lags = rows.lagged(residual, range(1, order + 1))
    auxiliary = rows.regression(residual, [*(root * term for term in own_terms(fit)), *lags])
    if auxiliary.rank < fit.rank + order:
        raise NoValue(_("a lag of the residuals is a combination of the other terms"))
    return 1 - auxiliary.rss / fit.rss


def autocovariance(stats: Statistics, lag: int) -> Value:
    rows, deviation = centred_residual(stats)
    _require_lag(lag, rows.rows.n - 1)
    rows, (earlier,) = rows.lagged(deviation, [lag])
    return rows.total(deviation * earlier) / rows.rows.n


def _three_rows(stats: Statistics) -> None:
    if (required(stats["n"]) - 3).sign() == -1:
        raise NoValue(_("there are too few rows"))


def turning_points(stats: Statistics) -> Value:
    steps = np.sign(np.diff(residual_levels(stats)))
    _three_rows(stats)
    return Value.of(int(np.sum(steps[1:] * steps[:-1] < 0)))


def turning_mean(stats: Statistics) -> str:
    _three_rows(stats)
    return "2*(n - 2)/3"


def turning_points_crit(stats: Statistics) -> Value:
    require_rows(stats)
    low = required(stats["turning_low"])
    whole = rounded(low, 0)
    return Value.of(whole - 1 if low < whole else whole)


_NO_AUTOCORRELATION = _("no autocorrelation is found")
_RANDOM, _SELDOM = _("the residuals may be taken as random"), _("the residuals turn too seldom to be random")

# fmt: off
BREUSCH_GODFREY = define_test(
    Statistic("bg", "number", Sign("BG"), _("Breusch–Godfrey statistic"), "n*`bg_r2(@)`", traits=Trait.BY_ROW),
    CHI_SQUARE, lambda stats, order: [Value.of(order)], _("the Breusch–Godfrey test"),
    later("We regress the residuals on the regressors and on their own lags up to that order, with zeros before the first observation, and take the coefficient of determination {bg_r2}:"),
    _("the errors are autocorrelated"), _NO_AUTOCORRELATION,
    later("the errors have no autocorrelation up to order {name}"), _("The Breusch–Godfrey test"),
)
AUTOCORRELATION = enter_test(Test(
    "acf", "z_crit", NORMAL, degrees(),
    later("We centre the residuals, and multiply each by the one at that lag. The sum of the products over {n} is the autocovariance {autocovariance}, which we divide by the variance {moment2}:"),
    later("the autocorrelation at lag {name} is significant"), _NO_AUTOCORRELATION,
    later("the errors have no autocorrelation at lag {name}"),
    _("The autocorrelation of the residuals"), p="p_acf", score="z_acf", bounds=("acf_crit",),
), "number")
TURNING_POINTS = enter_test(Test(
    "turning_points", "z_crit", NORMAL, degrees(),
    later("A turning point is a residual that is above both its neighbours or below both. In a random series their number {turning_points} is nearly normal, with mean {turning_mean} and variance {turning_var}:"),
    _SELDOM, _RANDOM, _("the residuals follow one another at random"),
    _("The test of turning points"), p="p_turning_points", score="z_turning_points", bounds=("turning_low", "turning_high"),
    zones=(Decision(True, _SELDOM), Decision(False, _RANDOM), Decision(True, _("the residuals turn too often to be random"))),
), "nothing")
define(
    Statistic("z_crit", "nothing", NORMAL.sign, _("table value of the normal distribution, two-sided"), AUTOCORRELATION.table_value, traits=Trait.OF_TEST),
    Statistic("bg_r2", "number", Sign("R", _("aux"), 2), _("R² of the auxiliary regression"), bg_r2, traits=TEST_STEP),
    Statistic("autocovariance", "number", Sign("c"), _("autocovariance of the residuals"), autocovariance, traits=Trait.BY_ROW),
    Statistic("acf", "number", Sign("r"), _("autocorrelation of the residuals"), "`autocovariance(@)`/moment2", traits=Trait.BY_ROW),
    Statistic("z_acf", "number", Sign("z"), _("standardised autocorrelation"), "`acf(@)`*sqrt(n)", traits=Trait.BY_ROW),
    Statistic("p_acf", "number", Sign("p", "r"), _("p-value of {name}", name=_("the autocorrelation")), AUTOCORRELATION.p_value, traits=Trait.BY_ROW),
    *(
        Statistic("acf_crit", takes, Sign("r", CRITICAL), _("table value of {name}", name=_("the autocorrelation")), "z_crit/sqrt(n)", traits=Trait.OF_TEST)
        for takes in ("nothing", "number")
    ),
    Statistic("turning_points", "nothing", Sign("m"), _("number of turning points of the residuals"), turning_points, traits=TEST_COUNT),
    Statistic("turning_mean", "nothing", Sign("μ", "m"), _("expected number of turning points"), turning_mean),
    Statistic("turning_var", "nothing", Sign("σ", "m", 2), _("variance of the number of turning points"), "(16*n - 29)/90"),
    Statistic("turning_low", "nothing", Sign("m", _("low")), _("lower bound for the number of turning points"), "turning_mean - z_crit*sqrt(turning_var)"),
    Statistic("turning_high", "nothing", Sign("m", _("high")), _("upper bound for the number of turning points"), "turning_mean + z_crit*sqrt(turning_var)"),
    Statistic("turning_points_crit", "nothing", Sign("m", CRITICAL), _("whole part of the lower bound for the number of turning points"), turning_points_crit, traits=Trait.COUNT),
    Statistic("z_turning_points", "nothing", Sign("z", "m"), _("standardised number of turning points"), "(turning_points - turning_mean)/sqrt(turning_var)", traits=Trait.BY_ROW),
    Statistic("p_turning_points", "nothing", Sign("p", "m"), _("p-value of {name}", name=_("the test of turning points")), TURNING_POINTS.p_value, traits=Trait.BY_ROW),
)
also_called(
    bg="Breusch–Godfrey|Бройш — Годфри",
    acf="autocorrelation|автокорреляция",
    turning_points="turning points|поворотные точки",
)
