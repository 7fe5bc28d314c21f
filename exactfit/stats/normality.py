"""The shape of the residuals' distribution: Jarque–Bera, and range over deviation."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import sympy

from exactfit.estimators.linear.regression import Regression
from exactfit.i18n import _, later
from exactfit.numbers.value import Value
from exactfit.stats.auxiliary import FittedRows, residual_levels, residual_rows, weighted_residual
from exactfit.stats.catalogue import Sign, Statistic, Trait, also_called, define
from exactfit.stats.hypotheses import (
    CHI_SQUARE,
    CRITICAL,
    TEST_STEP,
    Distribution,
    define_test,
    degrees,
)
from exactfit.stats.statistics import Statistics, once_per_fit

# The published bounds of R/S come from approximating curves and from simulation.
_UNTABULATED = _("the bounds of R/S are not computed, and must be taken from a published table")
_NO_TABLE = Value.undefined(_UNTABULATED)
_RANGE = Distribution(lambda ratio: _NO_TABLE, lambda alpha: _NO_TABLE, Sign("RS", CRITICAL), _UNTABULATED)


@once_per_fit
def centred_residual(stats: Statistics) -> tuple[FittedRows, sympy.Expr]:
    rows, residual = residual_rows(stats), weighted_residual(stats)
    fit = stats.estimate
    if stats.source.weight == 1 and isinstance(fit, Regression) and fit.fits_constant:
        return rows, residual
    mean = sympy.Dummy()
    return rows.given({mean: rows.total(residual) / rows.rows.n}), residual - mean


def moment(order: int) -> Callable[[Statistics], Value]:
    def rule(stats: Statistics) -> Value:
        rows, deviation = centred_residual(stats)
        return rows.total(deviation**order) / rows.rows.n

    return rule


def extreme(pick: Callable[..., np.integer]) -> Callable[[Statistics], Value]:
    return lambda stats: residual_rows(stats).value(
        weighted_residual(stats), int(pick(residual_levels(stats)))
    )


_ALL_EQUAL = _("all the residuals are equal")
_NORMALITY = (
    _("the errors are not normal"),
    _("no departure from normality is found"),
    _("the errors have a normal distribution"),
)

# fmt: off
define(
    Statistic("moment2", "nothing", Sign("μ", "2"), _("second central moment of the residuals"), moment(2), _ALL_EQUAL, traits=TEST_STEP),
    Statistic("moment3", "nothing", Sign("μ", "3"), _("third central moment of the residuals"), moment(3), traits=TEST_STEP),
    Statistic("moment4", "nothing", Sign("μ", "4"), _("fourth central moment of the residuals"), moment(4), traits=TEST_STEP),
    Statistic("skewness", "nothing", Sign("γ", "1"), _("skewness of the residuals"), "moment3/moment2^(3/2)", traits=TEST_STEP),
    Statistic("kurtosis", "nothing", Sign("β", "2"), _("kurtosis of the residuals"), "moment4/moment2^2", traits=TEST_STEP),
    Statistic("residual_max", "nothing", Sign("e", "max"), _("largest residual"), extreme(np.argmax), traits=TEST_STEP),
    Statistic("residual_min", "nothing", Sign("e", "min"), _("smallest residual"), extreme(np.argmin), traits=TEST_STEP),
    Statistic("residual_sd", "nothing", Sign("S", "e"), _("sample standard deviation of the residuals"), "sqrt(n*moment2/(n - 1))", _ALL_EQUAL, traits=TEST_STEP),
)
JARQUE_BERA = define_test(
    Statistic("jb", "nothing", Sign("JB"), _("Jarque–Bera statistic"), "n*(skewness^2/6 + (kurtosis - 3)^2/24)", traits=Trait.BY_ROW),
    CHI_SQUARE, lambda stats: [Value.of(2)], _("the Jarque–Bera test"),
    later("We find the skewness {skewness} and the kurtosis {kurtosis} of the residuals from their central moments. A normal distribution has 0 and 3:"),
    *_NORMALITY, _("The Jarque–Bera test"),
)
RANGE_RATIO = define_test(
    Statistic("rs", "nothing", Sign("RS"), _("range of the residuals over their standard deviation"), "(residual_max - residual_min)/residual_sd", traits=Trait.BY_ROW),
    _RANGE, degrees(), _("the R/S test"),
    later("We divide the range of the residuals by their standard deviation:"),
    *_NORMALITY, _("The R/S test"),
)
also_called(
    jb="Jarque-Bera|Jarque-Bera (JB)|Харке — Бера",
    p_jb="Prob(JB)",
    skewness="Skew|skewness",
    kurtosis="kurtosis",
    rs="R/S",
)
