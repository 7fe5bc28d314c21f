"""Statistics of formulas in the data. They are not weighted: write the weights in, as in sum(w*x)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from exactfit.errors import OptionError
from exactfit.i18n import _
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.precision import FIRST_BITS
from exactfit.numbers.value import Value
from exactfit.problem.domain import check_domain
from exactfit.problem.sources.source import Source
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.catalogue import NoValue, Sign, Statistic, also_called, define, required
from exactfit.stats.statistics import Statistics, once_per_fit

_EXPLAINED = _("a variable is a linear function of those held fixed")
_MOST_BY_MINORS = 4  # which give shorter closed forms than an inverse does


def source_for(stats: Statistics, formulas: Sequence[DataFormula]) -> Source:
    """The fit's own rows or interval, with what these formulas need."""
    problem, source = stats.problem, stats.source
    parsed = [each for formula in formulas for each in formula.parsed]
    operations = [operation for each in parsed for operation in each.operations]
    wider = replace(problem, extra=(*problem.extra, *parsed)) if parsed else problem
    compares = any(each.comparisons for each in parsed)
    if source.listed is None:
        return wider.source(stats.scale) if operations or compares else source
    at_hand = {*source.listed.data.columns, *problem.symbols}
    if not compares and all(each.names.keys() <= at_hand for each in parsed):
        check_domain(source.listed, operations)
        return source
    if problem.table is None:
        raise NoValue(_("it needs a column that the fit has not kept"))
    source = problem.as_observations(wider.with_table(problem.table).source(stats.scale))
    if source.n != stats.source.n:
        raise NoValue(_("a column that it needs has gaps in the rows of the fit"))
    return source


def column_sum(stats: Statistics, formula: DataFormula) -> Value:
    """The sum over the fit's own rows, or the integral over its interval."""
    return source_for(stats, [formula]).total(formula.expr)


@once_per_fit
def _cofactors(stats: Statistics, formulas: tuple[DataFormula, ...]) -> Callable[[int, int], Value]:
    """Of the sums of products about the means, up to a positive factor that they share."""
    size = range(len(formulas))
    sums = ValueMatrix.of(
        [[required(stats["sxy", formulas[min(j, k)], formulas[max(j, k)]]) for k in size] for j in size]
    )
    if len(size) > _MOST_BY_MINORS and not sums.from_symbols and sums.determinant().ball(2 * FIRST_BITS) > 0:
        inverse = sums.inverse()
        return lambda row, column: inverse[row, column]

    @cache
    def cofactor(row: int, column: int) -> Value:
        minor = sums.part([j for j in size if j != row], [k for k in size if k != column]).determinant()
        return -minor if (row + column) % 2 else minor

    return cofactor


def partial_correlation(stats: Statistics, *formulas: DataFormula) -> Value:
    if len(formulas) < 2:
        raise OptionError(_("partial_corr takes two formulas, and then those that are held fixed."))
    # In one order, so that all the pairs of a table share their matrix.
    order = sorted(range(len(formulas)), key=lambda place: formulas[place].sort_key)
    cofactor = _cofactors(stats, tuple(formulas[place] for place in order))
    first, second = order.index(0), order.index(1)
    spreads = (cofactor(first, first) * cofactor(second, second)).unless_zero(_EXPLAINED)
    return -cofactor(first, second) / spreads.sqrt()


# fmt: off
define(
    Statistic("sum", "formula", Sign("Σ"), _("sum"), column_sum),
    Statistic("mean", "formula", Sign("mean"), _("mean"), "`sum(@)`/n"),
    Statistic("sxy", "two formulas", Sign("S", below=True), _("sum of products about the means"), "`sum(@1*@2)` - `sum(@1)`*`sum(@2)`/n", _("a variable does not vary"), also=("`sum(@1*@2)` - n*`mean(@1)`*`mean(@2)`",)),
    Statistic("cov", "two formulas", Sign("cov"), _("sample covariance"), "`sxy(@)`/(n - 1)"),
    Statistic("cov_n", "two formulas", Sign("cov", "n"), _("covariance, over n"), "`sxy(@)`/n", also=("`mean(@1*@2)` - `mean(@1)`*`mean(@2)`",)),
    Statistic("var", "formula", Sign("var"), _("sample variance"), "`sxy(@,@)`/(n - 1)"),
    Statistic("var_n", "formula", Sign("σ", "", 2), _("variance, over n"), "`sxy(@,@)`/n", also=("`mean(@1*@1)` - `mean(@)`^2", "`sd_n(@)`^2")),
    Statistic("sd", "formula", Sign("sd"), _("sample standard deviation"), "sqrt(`var(@)`)"),
    Statistic("sd_n", "formula", Sign("σ"), _("standard deviation, over n"), "sqrt(`var_n(@)`)"),
    Statistic("corr", "two formulas", Sign("r", below=True), _("Pearson's correlation"), "`sxy(@)`/(sqrt(`sxy(@1,@1)`*`sxy(@2,@2)`))", also=("`cov_n(@)`/(`sd_n(@1)`*`sd_n(@2)`)", "`cov(@)`/(`sd(@1)`*`sd(@2)`)")),
    Statistic("slope_on", "two formulas", Sign("b", below=True), _("slope of the line of the first on the second"), "`sxy(@)`/`sxy(@2,@2)`"),
    Statistic("partial_corr", "formulas", Sign("r"), _("correlation of the first two, given the rest"), partial_correlation),
)
also_called(
    mean="average|среднее значение",
    sd="standard deviation|СКО|стандартное отклонение|среднее квадратическое отклонение",
    sd_n="?standard deviation|?СКО|?стандартное отклонение|?среднее квадратическое отклонение",
)
