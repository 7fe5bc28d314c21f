"""Tests of the model itself: linear restrictions, a break in the series, lack of fit, and RESET."""

from __future__ import annotations

import numpy as np
import sympy

from exactfit.estimators.estimate import UNDETERMINED
from exactfit.i18n import _, later
from exactfit.numbers.columns import Array
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.value import Value, total
from exactfit.problem.constraints import read_constraints
from exactfit.problem.sources.observations import Observations
from exactfit.stats.argument_kinds import Restriction
from exactfit.stats.auxiliary import (
    Auxiliary,
    Refit,
    fitted_rows,
    own_terms,
    refitted,
    residual_rows,
)
from exactfit.stats.catalogue import NoValue, Sign, Statistic, Trait, also_called, define
from exactfit.stats.coefficients import require_regression
from exactfit.stats.hypotheses import FISHER, TEST_COUNT, TEST_STEP, define_test, degrees, require_freedom
from exactfit.stats.significance import OF_A_HYPOTHESIS
from exactfit.stats.statistics import Statistics, once_per_fit


@once_per_fit
def _restricted(stats: Statistics, *restrictions: Restriction) -> tuple[Value, int]:
    """By how much Rβ = r raises the RSS, which is dᵀ(RCRᵀ)⁻¹d for d = Rβ − r; and the rank of RCRᵀ."""
    fit = require_regression(stats)
    equations = read_constraints([each.text for each in restrictions], stats.model, stats.problem.symbols)
    equations = [
        equations[place] for place in ValueMatrix.of([each.row for each in equations]).T.reduced()[1]
    ]
    if not all(fit.determines(each.row) for each in equations):
        raise NoValue(UNDETERMINED)
    rows = ValueMatrix.of([each.row for each in equations], len(fit.particular))
    gaps = rows @ fit.solution.particular - ValueMatrix.column([each.value for each in equations])
    spread, free = rows @ fit.unit_covariance @ rows.T, list(range(len(equations)))
    if fit.constraints:
        augmented = [[*row, gap] for row, gap in zip(spread.rows(), gaps.entries(), strict=True)]
        free = ValueMatrix.of(augmented, len(equations) + 1).reduced()[1]
    if len(equations) in free:
        raise NoValue(_("the hypothesis contradicts the constraints"))
    if not free:
        raise NoValue(_("the hypothesis holds whatever the data are"))
    gaps = gaps.part(free, [0])
    return (gaps.T @ spread.part(free, free).solve(gaps))[0, 0], len(free)


def rss_restricted(stats: Statistics, *restrictions: Restriction) -> Value:
    return _restricted(stats, *restrictions)[0] + stats["rss"]


def df_restricted(stats: Statistics, *restrictions: Restriction) -> Value:
    return Value.of(_restricted(stats, *restrictions)[1])


@once_per_fit
def _around_break(stats: Statistics, last: int) -> tuple[Refit, Refit]:
    data = fitted_rows(stats).rows.data
    first = int((data.ordinals_of(np.arange(data.n)) <= last).sum())
    if not 1 <= first < data.n:
        raise NoValue(_("the break must have some of the {count} rows on each side", count=data.n))
    return refitted(stats, slice(first)), refitted(stats, slice(first, None))


def chow_df1(stats: Statistics, last: int) -> Value | str:
    """A part that is too short to fix every coefficient gives Chow's test of a forecast."""
    k = stats.estimate.estimated
    gained = sum(part.estimated for part in _around_break(stats, last)) - k
    return "k" if gained == k else Value.of(gained)


def chow(stats: Statistics, last: int) -> Value | str:
    parts = "`chow_rss1(@)` + `chow_rss2(@)`"
    require_freedom(stats["chow_df2", last])
    if (stats["chow_rss1", last] + stats["chow_rss2", last]).is_zero():
        return Value.undefined(_("the model fits both parts exactly"))
    return f"((rss - ({parts}))/`chow_df1(@)`)/(({parts})/`chow_df2(@)`)"


@once_per_fit
def _replicates(stats: Statistics) -> list[Array]:
    """The rows of each setting of the regressors."""
    groups = fitted_rows(stats).groups([stats.scale.predictor])
    if groups.max() + 1 == len(groups):
        raise NoValue(_("no two rows have the same values of the regressors"))
    return np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1])


def pure_error(stats: Statistics) -> Value:
    rows, squares = fitted_rows(stats).rows, []
    for places in _replicates(stats):
        if len(places) > 1:
            sums = Observations(rows.take(places), stats.source.weight).sums(
                [sympy.S.One, stats.scale.response]
            )
            squares.append(sums[1, 1] - sums[0, 1] ** 2 / sums[0, 0])
    return total(squares)


@once_per_fit
def _with_powers(stats: Statistics) -> Auxiliary:
    fit, fitted = require_regression(stats, constrained=False), stats.scale.predictor
    terms = [*own_terms(fit), fitted**2, fitted**3]
    auxiliary = residual_rows(stats).regression(fit.scale.target, terms, stats.source.weight)
    if auxiliary.rank == fit.rank:
        raise NoValue(_("the powers of the fitted values are combinations of the terms"))
    require_freedom(stats["n"] - auxiliary.rank)
    return auxiliary


# fmt: off
define(
    Statistic("rss_restricted", "restrictions", Sign("RSS", "R"), _("RSS under the restrictions"), rss_restricted, traits=Trait.OF_TEST),
    Statistic("df_restricted", "restrictions", Sign("q"), _("number of independent restrictions"), df_restricted, traits=Trait.OF_TEST | Trait.COUNT),
    Statistic("chow_rss1", "number", Sign("RSS", "1"), _("RSS of the first part"), lambda stats, last: _around_break(stats, last)[0].rss, traits=TEST_STEP),
    Statistic("chow_rss2", "number", Sign("RSS", "2"), _("RSS of the last part"), lambda stats, last: _around_break(stats, last)[1].rss, traits=TEST_STEP),
    Statistic("chow_df1", "number", Sign("q"), _("degrees of freedom of the numerator"), chow_df1, _("the model already fits each part on its own"), traits=TEST_COUNT),
    Statistic("chow_df2", "number", Sign("df"), _("degrees of freedom of the denominator"), "n - k - `chow_df1(@)`", traits=TEST_COUNT),
    Statistic("settings", "nothing", Sign("m"), _("number of different settings of the regressors"), lambda stats: Value.of(len(_replicates(stats))), traits=TEST_COUNT),
    Statistic("ss_pure", "nothing", Sign("SS", _("pure")), _("sum of squares of pure error"), pure_error, _("the repeated observations agree exactly"), traits=TEST_STEP),
    Statistic("ss_lack", "nothing", Sign("SS", _("lack")), _("sum of squares for lack of fit"), "rss - ss_pure", traits=TEST_STEP),
    Statistic("df_pure", "nothing", Sign("df", _("pure")), _("degrees of freedom of pure error"), "n - settings", traits=TEST_COUNT),
    Statistic("df_lack", "nothing", Sign("df", _("lack")), _("degrees of freedom for lack of fit"), "settings - k", _("the model has a coefficient for each setting of the regressors"), traits=TEST_COUNT),
    Statistic("reset_rss", "nothing", Sign("RSS", _("aux")), _("RSS of the auxiliary regression"), lambda stats: _with_powers(stats).rss, _("the auxiliary regression fits exactly"), traits=TEST_STEP),
    Statistic("reset_df1", "nothing", Sign("q"), _("degrees of freedom of the numerator"), lambda stats: Value.of(_with_powers(stats).rank - stats.estimate.rank), traits=TEST_COUNT),
    Statistic("reset_df2", "nothing", Sign("df"), _("degrees of freedom of the denominator"), "n - k - reset_df1", traits=TEST_COUNT),
)
define_test(
    Statistic("f", "restrictions", Sign("F"), _("F statistic of the restrictions"), "((`rss_restricted(@)` - rss)/`df_restricted(@)`)/(rss/df_resid)"),
    FISHER, degrees("df_restricted", "df_resid"), _("F"),
    later("The model is fitted again under the hypothesis, which imposes {df_restricted} independent restrictions and raises the residual sum of squares to {rss_restricted}:"),
    *OF_A_HYPOTHESIS, _("The test of linear restrictions"),
)
define_test(
    Statistic("chow", "number", Sign("F", _("Chow")), _("Chow's statistic"), chow, traits=Trait.BY_ROW),
    FISHER, degrees("chow_df1", "chow_df2"), _("Chow's test"),
    later("We fit the model to each part separately. That takes {chow_df1} more coefficients, and leaves the residual sums of squares {chow_rss1} and {chow_rss2}:"),
    later("there is a structural break after observation {name}"), _("one equation serves for both parts"),
    later("the coefficients are the same up to observation {name} and after it"), _("Chow's test for a structural break"),
)
LACK_OF_FIT = define_test(
    Statistic("lack_of_fit", "nothing", Sign("F", _("lack")), _("F for lack of fit"), "(ss_lack/df_lack)/(ss_pure/df_pure)", traits=Trait.BY_ROW),
    FISHER, degrees("df_lack", "df_pure"), _("the test for lack of fit"),
    later("The rows fall into {settings} groups with the same regressors. The squared deviations from the groups' means add up to the pure error {ss_pure}, and the rest of {rss} is lack of fit:"),
    _("the lack of fit is significant"), _("no lack of fit is found"),
    _("the model has the right form"), _("The test for lack of fit"),
)
RESET = define_test(
    Statistic("reset", "nothing", Sign("F", "RESET"), _("Ramsey's RESET statistic"), "((rss - reset_rss)/reset_df1)/(reset_rss/reset_df2)", traits=Trait.BY_ROW),
    FISHER, degrees("reset_df1", "reset_df2"), _("the RESET test"),
    later("We add the squares and the cubes of the fitted values to the model. That takes {reset_df1} more coefficients, and leaves the residual sum of squares {reset_rss}:"),
    _("the model is misspecified"), _("no misspecification is found"),
    _("the model has the right form"), _("Ramsey's RESET test"),
)
also_called(
    reset="RESET",
    lack_of_fit="lack of fit|адекватность",
)
