"""Tests of constant variance, and the standard errors that do without it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement

import numpy as np
import sympy
from flint import arb

from exactfit.i18n import _, later
from exactfit.numbers.columns import Array
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.precision import working
from exactfit.numbers.value import Value
from exactfit.problem.sources.observations import Observations
from exactfit.stats.argument_kinds import DataFormula, Split
from exactfit.stats.auxiliary import (
    FittedRows,
    Refit,
    fitted_rows,
    formula_levels,
    own_terms,
    refitted,
    residual_rows,
    squared_residual,
)
from exactfit.stats.catalogue import (
    NO_FREEDOM,
    Estimand,
    NoValue,
    Sign,
    Statistic,
    Trait,
    also_called,
    define,
    required,
)
from exactfit.stats.coefficients import require_regression
from exactfit.stats.hypotheses import (
    CHI_SQUARE,
    CRITICAL,
    FISHER,
    STUDENT,
    TEST_COUNT,
    TEST_STEP,
    Test,
    define_test,
    degrees,
    enter_test,
    require_freedom,
)
from exactfit.stats.influence import leverage_formula
from exactfit.stats.propagation import for_formulas, gradient
from exactfit.stats.statistics import Statistics, expression, once_per_fit

_ONE = sympy.S.One
_SAME_SIZE = _("all the residuals have the same size")


@once_per_fit
def _variance_regression(stats: Statistics, degree: int) -> tuple[Value, Value]:
    """R² and its degrees of freedom, for the squared residuals on products of up to `degree` terms."""
    rows, target = residual_rows(stats), squared_residual(stats)
    factors = dict.fromkeys(
        [_ONE, *(term for term in own_terms(require_regression(stats)) if not term.is_number)]
    )
    terms = [sympy.Mul(*product) for product in combinations_with_replacement(factors, degree)]
    rss, rank, sums = rows.regression(target, terms)
    if rank == 1:
        raise NoValue(_("the model has nothing to fit beyond a constant"))
    if rank == rows.rows.n:
        raise NoValue(_("its auxiliary regression has no degrees of freedom"))
    spread = sums[target, target] - sums[_ONE, target] ** 2 / rows.rows.n
    return 1 - rss / spread.unless_zero(_SAME_SIZE), Value.of(rank - 1)


def _part_sizes(stats: Statistics, split: Split) -> tuple[int, int]:
    """As in R's lmtest, the last part gets the odd row."""
    kept = fitted_rows(stats).rows.n - split.drop
    if kept // 2 <= stats.estimate.estimated:
        raise NoValue(_("each part needs more rows than the model has coefficients"))
    return kept // 2, kept - kept // 2


@once_per_fit
def _ends(stats: Statistics, split: Split) -> tuple[Refit, Refit]:
    first, last = _part_sizes(stats, split)
    order = np.argsort(formula_levels(stats, split.formula), kind="stable")
    return refitted(stats, order[:first]), refitted(stats, order[-last:])


def part_freedom(place: int) -> Callable[[Statistics, Split], Value | str]:
    def rule(stats: Statistics, split: Split) -> Value | str:
        used = _ends(stats, split)[place].estimated
        if used == stats.estimate.estimated:
            return f"`gq_n{place + 1}(@)` - k"
        return Value.of(_part_sizes(stats, split)[place] - used)

    return rule


def _doubled_ranks(levels: Array) -> Array:
    """Less their mean. Equal values share the mean of their ranks."""
    counts = np.bincount(levels).astype(np.int64)  # the ranks are squared
    return (2 * np.cumsum(counts) - counts - len(levels))[levels]


@once_per_fit
def _size_ranks(stats: Statistics) -> Array:
    return _doubled_ranks(residual_rows(stats).levels(squared_residual(stats)))


@once_per_fit
def _rank_sums(stats: Statistics, formula: DataFormula) -> Sequence[Value]:
    """Of the squares of: the ranks' differences, and the deviations of each of the two ranks."""
    sizes, ranks = _size_ranks(stats), _doubled_ranks(formula_levels(stats, formula))
    return [Value.of(sum((each**2).tolist())) / 4 for each in (ranks - sizes, ranks, sizes)]


def spearman(stats: Statistics, formula: DataFormula) -> str:
    n = fitted_rows(stats).rows.n
    if all(spread * 12 == n**3 - n for spread in _rank_sums(stats, formula)[1:]):  # no ties
        return "1 - 6*`spearman_d2(@)`/(n*(n^2 - 1))"
    x, e = "`spearman_sx(@)`", "`spearman_se(@)`"
    return f"({x} + {e} - `spearman_d2(@)`)/(2*sqrt({x}*{e}))"


def t_spearman(stats: Statistics, formula: DataFormula) -> str:
    require_freedom(stats["n"] - 2)
    required((1 - stats["spearman", formula] ** 2).unless_zero(_("the ranks are perfectly correlated")))
    return "`spearman(@)`*sqrt(n - 2)/sqrt(1 - `spearman(@)`^2)"


def p_spearman(stats: Statistics, formula: DataFormula) -> Value:
    require_freedom(stats["n"] - 2)
    perfect = (1 - stats["spearman", formula] ** 2).is_zero()
    return Value.of(0) if perfect else SPEARMAN.p_value(stats, formula)


@once_per_fit
def _robust_weights(stats: Statistics, power: int) -> tuple[FittedRows, sympy.Expr, ValueMatrix]:
    """u = (w·e)²/(1 − h)^power, rows on which it has a value, and Σ u·φφᵀ, with φ a row's terms."""
    rows, weight = fitted_rows(stats), (stats.source.weight * stats.scale.residual) ** 2
    if power:
        leverage, values = leverage_formula(stats)
        rows, weight = FittedRows(rows.rows, {**values, **rows.values}), weight / (1 - leverage) ** power
        for row, ball in enumerate(rows.balls(1 - leverage)):
            if not ball > 0:
                reason = _("observation {number} has leverage 1", number=rows.rows.data.ordinal(row))
                required(rows.value(1 - leverage, row).unless_zero(reason))
    source = Observations(rows.rows, weight, values={**stats.estimate.values, **rows.values})
    return rows, weight, source.lazy_sums(stats.scale.gradient)


def _robust_variance(stats: Statistics, subject: str | Estimand, power: int) -> Value:
    """Σ (a·e)²/(1 − h)^power, where a is the derivative of the estimate by a row's response."""
    fitted_rows(stats)  # its reasons for no value come first
    scale = stats.scale
    require_freedom(stats["df_resid"])
    formula = expression("a", a=("coef", subject)) if isinstance(subject, str) else subject
    derivatives = gradient(stats, formula)
    slopes = [derivatives.get(symbol, Value.of(0)) for symbol in scale.coefficients]
    rows, weight, sums = _robust_weights(stats, power)
    column = stats.estimate.unit_covariance @ ValueMatrix.column(slopes)
    multiples = {sympy.Dummy(): entry for entry in column.entries()}
    lever = sympy.Add(*(symbol * term for symbol, term in zip(multiples, scale.gradient, strict=True)))
    total = rows.given(multiples).total(weight * lever**2)
    if total.known is not None or not total.defined:
        return total

    def enclosure(bits: int) -> arb:
        """All the parameters share one pass. It loses twice as many bits as a sum of squares would."""
        with working(more := 2 * bits):
            return (column.balls(more).transpose() * sums.balls(more) * column.balls(more))[0, 0]

    return Value(enclosure, lambda: total.form, total.effort, total.from_symbols)


def robust_variance(power: int) -> Callable[[Statistics, str | Estimand], Value]:
    return lambda stats, subject: _robust_variance(stats, subject, power)


_AUXILIARY_R2 = Sign("R", _("aux"), 2), _("R² of the auxiliary regression")
_AUXILIARY_DF = Sign("df"), _("degrees of freedom of the auxiliary regression")
_CONSTANT_VARIANCE = (
    _("the errors are heteroscedastic"),
    _("no heteroscedasticity is found"),
    _("the errors have the same variance in every observation"),
)

# fmt: off
define(
    Statistic("bp_r2", "nothing", *_AUXILIARY_R2, lambda stats: _variance_regression(stats, 1)[0], traits=TEST_STEP),
    Statistic("bp_df", "nothing", *_AUXILIARY_DF, lambda stats: _variance_regression(stats, 1)[1], traits=TEST_COUNT),
    Statistic("white_r2", "nothing", *_AUXILIARY_R2, lambda stats: _variance_regression(stats, 2)[0], traits=TEST_STEP),
    Statistic("white_df", "nothing", *_AUXILIARY_DF, lambda stats: _variance_regression(stats, 2)[1], traits=TEST_COUNT),
    Statistic("gq_n1", "split", Sign("n", "1"), _("number of rows in the first part"), lambda stats, split: Value.of(_part_sizes(stats, split)[0]), traits=TEST_COUNT),
    Statistic("gq_n2", "split", Sign("n", "2"), _("number of rows in the last part"), lambda stats, split: Value.of(_part_sizes(stats, split)[1]), traits=TEST_COUNT),
    Statistic("gq_rss1", "split", Sign("RSS", "1"), _("RSS of the first part"), lambda stats, split: _ends(stats, split)[0].rss, _("the model fits the first part exactly"), traits=TEST_STEP),
    Statistic("gq_rss2", "split", Sign("RSS", "2"), _("RSS of the last part"), lambda stats, split: _ends(stats, split)[1].rss, traits=TEST_STEP),
    Statistic("gq_df1", "split", Sign("df", "1"), _("degrees of freedom of the first part"), part_freedom(0), NO_FREEDOM, traits=TEST_COUNT),
    Statistic("gq_df2", "split", Sign("df", "2"), _("degrees of freedom of the last part"), part_freedom(1), NO_FREEDOM, traits=TEST_COUNT),
)
BREUSCH_PAGAN = define_test(
    Statistic("bp", "nothing", Sign("BP"), _("Breusch–Pagan statistic, in Koenker's form"), "n*bp_r2", traits=Trait.BY_ROW),
    CHI_SQUARE, degrees("bp_df"), _("the Breusch–Pagan test"),
    later("For Koenker's form of the test we regress the squared residuals on a constant and the regressors, and take the coefficient of determination {bp_r2}:"),
    *_CONSTANT_VARIANCE, _("The Breusch–Pagan test"),
)
WHITE = define_test(
    Statistic("white", "nothing", Sign("W"), _("White's statistic"), "n*white_r2", traits=Trait.BY_ROW),
    CHI_SQUARE, degrees("white_df"), _("White's test"),
    later("We regress the squared residuals on a constant, the regressors, their squares and their products, and take the coefficient of determination {white_r2}:"),
    *_CONSTANT_VARIANCE, _("White's test of heteroscedasticity"),
)
GOLDFELD_QUANDT = define_test(
    Statistic("gq", "split", Sign("GQ"), _("Goldfeld–Quandt statistic"), "(`gq_rss2(@)`/`gq_df2(@)`)/(`gq_rss1(@)`/`gq_df1(@)`)", traits=Trait.BY_ROW),
    FISHER, degrees("gq_df2", "gq_df1"), _("the Goldfeld–Quandt test"),
    later("We sort the rows by {name}, fit the model separately to the first {gq_n1} and the last {gq_n2} of them, and compare their residual sums of squares {gq_rss1} and {gq_rss2}:"),
    later("the variance grows with {name}"), later("no growth of the variance with {name} is found"), _CONSTANT_VARIANCE[2],
    _("The Goldfeld–Quandt test"),
)
SPEARMAN = enter_test(Test(
    "spearman", "t_spearman_crit", STUDENT, lambda stats, formula: [stats["n"] - 2],
    later("We rank the rows by {name} and by the size of their residuals. Equal values share the mean of their ranks, and {spearman_d2} is the sum of the squared differences of the two ranks:"),
    later("the variance changes with {name}"), *_CONSTANT_VARIANCE[1:],
    _("Spearman's rank correlation test"), p="p_spearman", score="t_spearman", bounds=("spearman_crit",),
), "formula")
define(
    Statistic("spearman_d2", "formula", Sign("Σd²"), _("sum of the squared differences of the ranks"), lambda stats, formula: _rank_sums(stats, formula)[0], traits=TEST_STEP),
    Statistic("spearman_sx", "formula", Sign("S", "1"), _("sum of squares of the variable's ranks about their mean"), lambda stats, formula: _rank_sums(stats, formula)[1], traits=TEST_STEP),
    Statistic("spearman_se", "formula", Sign("S", "2"), _("sum of squares of the residuals' ranks about their mean"), lambda stats, formula: required(_rank_sums(stats, formula)[2].unless_zero(_SAME_SIZE)), traits=TEST_STEP),
    Statistic("spearman", "formula", Sign("r", "S"), _("rank correlation with the size of the residuals"), spearman, traits=Trait.BY_ROW),
    Statistic("t_spearman", "formula", Sign("t", "S"), _("t statistic of the rank correlation"), t_spearman, traits=Trait.BY_ROW),
    Statistic("p_spearman", "formula", Sign("p", "S"), _("p-value of {name}", name=_("Spearman's test")), p_spearman, traits=Trait.BY_ROW),
    Statistic("t_spearman_crit", "formula", STUDENT.sign, _("table value of t, two-sided"), SPEARMAN.table_value, traits=Trait.OF_TEST),
    Statistic("spearman_crit", "formula", Sign("r", CRITICAL), _("table value of {name}", name=_("Spearman's test")), "`t_spearman_crit(@)`/sqrt(`t_spearman_crit(@)`^2 + n - 2)", traits=Trait.OF_TEST),
)
_ROBUST = define(
    Statistic("var_hc0", "parameter", Sign("var", "HC0"), _("White's variance: the sum of the squared residuals, each times the square of its observation's multiplier in the estimate"), robust_variance(0), traits=Trait.BY_ROW),
    Statistic("var_hc2", "parameter", Sign("var", "HC2"), _("White's variance, with each squared residual divided by one minus its leverage"), robust_variance(1), traits=Trait.BY_ROW),
    Statistic("var_hc3", "parameter", Sign("var", "HC3"), _("White's variance, with each residual divided by one minus its leverage"), robust_variance(2), traits=Trait.BY_ROW),
    *(
        Statistic(f"se_hc{kind}", "parameter", Sign("se", f"HC{kind}"), _("robust standard error"), f"sqrt({variance})", traits=Trait.BY_ROW)
        for kind, variance in enumerate(("`var_hc0(@)`", "n*`var_hc0(@)`/df_resid", "`var_hc2(@)`", "`var_hc3(@)`"))
    ),
)
define(*(for_formulas(entry.key, "parameter") for entry in _ROBUST))
also_called(
    bp="Breusch–Pagan|Бройш — Паган",
    white="White|Уайт",
    gq="Goldfeld–Quandt|Голдфелд — Квандт",
    spearman="Spearman|Спирмен",
    **{f"se_hc{kind}": f"S HC{kind}" for kind in range(4)},
)
