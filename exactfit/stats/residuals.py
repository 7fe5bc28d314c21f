"""Statistics that need every row."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence

import numpy as np
import sympy

from exactfit.data.dataset import Dataset
from exactfit.errors import OptionError
from exactfit.estimators.estimate import UNDETERMINED
from exactfit.i18n import _
from exactfit.numbers.functions import Abs
from exactfit.numbers.precision import ladder
from exactfit.numbers.value import Value, value_of
from exactfit.problem.rows import Rows
from exactfit.problem.sources.observations import Observations
from exactfit.stats.catalogue import CONSTANT, EXACT_FIT, NoValue, Sign, Statistic, Trait, also_called, define
from exactfit.stats.overall import inferred, nested
from exactfit.stats.predictions import curve, on_own_scale
from exactfit.stats.statistics import Statistics

_MOST_BITS = 1024
_HUNDRED = Value.of(100)


def require_rows(stats: Statistics) -> Rows:
    if stats.source.rows is None:
        raise NoValue(Value.unknown(_("it needs a table of rows")))
    return stats.source.rows


def listed_rows(stats: Statistics) -> Rows:
    if stats.source.listed is None:
        raise NoValue(Value.unknown(_("it needs a table of rows")))
    return stats.source.listed


def row_numbered(rows: Rows, number: int) -> int:
    """The index of the observation that has this number for the user; of repeated rows, the first."""
    if (row := rows.data.row_of(number)) is not None:
        return row
    if number < 1 or rows.data.ordinals is None:
        raise OptionError(
            _("The observations are numbered from 1 to {last}.", last=rows.data.ordinal(rows.n - 1))
        )
    raise NoValue(_("observation {number} is not among those fitted", number=number))


def in_row(
    stats: Statistics, expr: sympy.Expr, number: int, values: Mapping[sympy.Expr, Value] = {}
) -> Value:
    rows = listed_rows(stats)
    return value_of(
        expr, {**stats.estimate.values, **values, **rows.values(row_numbered(rows, number), expr)}
    )


def in_rows(stats: Statistics, expr: sympy.Expr, numbers: Sequence[int]) -> list[Value]:
    """`in_row` of each, with one walk over the formula."""
    rows = listed_rows(stats)
    indices = [row_numbered(rows, number) for number in numbers]
    return rows.exact_values(expr, indices, stats.estimate.values)


def _is_unique(stats: Statistics) -> bool:
    """Least squares fixes the fitted values even where it leaves coefficients free; other fits need not."""
    return stats.estimate.least_squares or not stats.estimate.underdetermined


def _unique_curve(stats: Statistics, value: Value) -> Value:
    return value if _is_unique(stats) else UNDETERMINED


def residual_columns(
    stats: Statistics, actual: sympy.Expr, predicted: sympy.Expr, numbers: Sequence[int]
) -> dict[str, list[Value]]:
    """The columns of a table of residuals, by the keys of their statistics."""
    seen = in_rows(stats, actual, numbers)
    expected = in_rows(stats, predicted, numbers) if _is_unique(stats) else [UNDETERMINED] * len(numbers)
    gaps = list(map(operator.sub, seen, expected))
    errors = [abs(gap / each) * _HUNDRED for gap, each in zip(gaps, seen, strict=True)]
    return {"observed": seen, "fitted": expected, "residual": gaps, "ape": errors}


def fitted(stats: Statistics, number: int) -> Value:
    return _unique_curve(stats, in_row(stats, curve(stats), number))


def observed(stats: Statistics, number: int) -> Value:
    return in_row(stats, stats.model.left.expr, number)


def residual(stats: Statistics, number: int) -> Value | str:
    if stats.model.implicit:
        return _unique_curve(stats, in_row(stats, stats.scale.residual, number))
    return "`observed(@)` - `fitted(@)`"


def _percentages(stats: Statistics, actual: sympy.Expr, predicted: sympy.Expr) -> Value:
    rows = listed_rows(stats)
    if len(zeros := np.flatnonzero(~np.isin(rows.signs(actual), (-1, 1)))):
        raise NoValue(_("the observed value is zero ({place})", place=rows.data.place(int(zeros[0]))))
    if stats["rss"].known == 0:
        return stats["rss"]
    return _unique_curve(stats, _over_rows(stats, Abs(1 - predicted / actual)) * 100)


def _over_rows(stats: Statistics, expr: sympy.Expr) -> Value:
    """A sum that holds the fitted y, which has no value where a fitted y² is negative."""
    total = stats.source.total(expr, stats.estimate.values)
    if not total.defined or total.from_symbols or stats.model.left.expr == on_own_scale(stats)[0]:
        return total
    finite = any(total.ball(bits).is_finite() for bits in ladder(0, _MOST_BITS))
    return total if finite else Value.undefined(_("the fitted curve cannot be turned back in every row"))


def percentage_errors(stats: Statistics) -> Value:
    return _percentages(stats, stats.model.left.expr, curve(stats))


def mape_original(stats: Statistics) -> Value:
    return _percentages(stats, *on_own_scale(stats)) / stats["n"]


def absolute_deviations(stats: Statistics) -> Value:
    if stats.source.size is None:
        return Value.undefined(_("it needs a table of rows"))
    return stats.estimate.sad


def squared_distances(stats: Statistics) -> Value:
    if stats.estimate.minimised != "ssd":
        raise NoValue(_("it belongs to orthogonal regression"))
    return stats.estimate.least


def successive_squares(stats: Statistics) -> Value:
    """Each row is set beside the one before it. Residuals are weighted, as in statsmodels' summary."""
    rows = require_rows(stats)
    if rows.n < 2:
        return Value.undefined(_("it needs two rows"))
    residual = sympy.sqrt(stats.source.weight) * stats.scale.residual
    earlier = {symbol: sympy.Dummy() for symbol in rows.columns}
    pairs = Rows(Dataset(rows.n - 1, {}))
    pairs.columns = {
        **rows.take(slice(1, None)).columns,
        **{earlier[symbol]: column for symbol, column in rows.take(slice(0, -1)).columns.items()},
    }
    return Observations(pairs).total((residual - residual.xreplace(earlier)) ** 2, stats.estimate.values)


def _original(stats: Statistics) -> tuple[sympy.Expr, sympy.Expr, sympy.Expr] | None:
    """y, its fitted value and the weights on its scale; None if that is the scale that was fitted."""
    actual, predicted = on_own_scale(stats)
    if actual == stats.scale.response:
        return None
    sigma, left = stats.problem.sigma, stats.model.left.expr
    if sigma is None:
        return actual, predicted, stats.source.weight
    # The σ of a left side in several columns, such as y/x, is that of the whole side.
    slope = left.diff(actual) if actual.is_Symbol and len(left.free_symbols) > 1 else 1
    return actual, predicted, (slope / sigma.expr) ** 2


def rss_original(stats: Statistics) -> Value:
    if (original := _original(stats)) is None or stats["rss"].is_zero():
        return stats["rss"]
    actual, predicted, weight = original
    return _over_rows(stats, weight * (actual - predicted) ** 2)


def tss_original(stats: Statistics) -> Value:
    if (original := _original(stats)) is None:
        return stats["tss_centered"]
    actual, _predicted, weight = original
    count, first, second = (stats.source.total(weight * actual**power) for power in range(3))
    return second - first**2 / count


def index_of_correlation(stats: Statistics) -> Value | str:
    return Value.undefined(_("R² is negative")) if stats["r2_original"].sign() == -1 else "sqrt(r2_original)"


# fmt: off
define(
    Statistic("fitted", "index", Sign("ŷ"), _("fitted value"), fitted, traits=Trait.LINEAR),
    Statistic("observed", "index", Sign("y"), _("observed value"), observed, _("the observed value is zero"), traits=Trait.OF_PROBLEM),
    Statistic("residual", "index", Sign("e"), _("residual"), residual, traits=Trait.LINEAR),
    Statistic("ape", "index", Sign("A"), _("approximation error of a row"), "100*abs(`residual(@)`/`observed(@)`)", traits=Trait.PERCENT),
    Statistic("sum_ape", "nothing", Sign("ΣA"), _("sum of the approximation errors"), percentage_errors, traits=Trait.BY_ROW | Trait.FROM_RESIDUALS | Trait.PERCENT),
    Statistic("mape", "nothing", Sign("Ā"), _("mean approximation error"), "sum_ape/n", traits=Trait.BY_ROW | Trait.FROM_RESIDUALS | Trait.PERCENT),
    Statistic("mape_original", "nothing", Sign("Ā", _("orig")), _("mean approximation error on the scale of y"), mape_original, traits=Trait.BY_ROW | Trait.PERCENT),
    Statistic("sad", "nothing", Sign("SAD"), _("sum of absolute deviations"), absolute_deviations, traits=Trait.OF_PROBLEM | Trait.BY_ROW),
    Statistic("ssd", "nothing", Sign("SSD"), _("sum of squared distances to the line"), squared_distances),
    Statistic("dw_sum", "nothing", Sign("D"), _("sum of squared differences of successive residuals"), successive_squares, traits=Trait.BY_ROW),
    Statistic("dw", "nothing", Sign("DW"), _("Durbin–Watson statistic"), inferred("dw_sum/rss"), traits=Trait.BY_ROW),
    Statistic("rss_original", "nothing", Sign("RSS", _("orig")), _("RSS on the scale of y"), rss_original, EXACT_FIT, traits=Trait.BY_ROW | Trait.FROM_RESIDUALS),
    Statistic("tss_original", "nothing", Sign("TSS", _("orig")), _("sum of squares of y about its mean"), tss_original, CONSTANT, traits=Trait.OF_PROBLEM | Trait.BY_ROW),
    Statistic("r2_original", "nothing", Sign("R", _("orig"), 2), _("R² on the scale of y"), "1 - rss_original/tss_original", traits=Trait.BY_ROW | Trait.FROM_RESIDUALS),
    Statistic("adj_r2_original", "nothing", Sign("R̄", _("orig"), 2), _("adjusted R² on the scale of y"), "1 - (1 - r2_original)*(n - 1)/df_resid", traits=Trait.BY_ROW),
    Statistic("r_original", "nothing", Sign("ρ"), _("index of correlation on the scale of y"), index_of_correlation, traits=Trait.BY_ROW),
    Statistic("f_original", "nothing", Sign("F", _("orig")), _("F on the scale of y"), nested("((tss_original - rss_original)/df_model)/(rss_original/df_resid)"), traits=Trait.BY_ROW),
)
also_called(
    mape="MAPE|Ā|A ср|mean absolute percentage error|ошибка аппроксимации|средняя относительная ошибка аппроксимации",
    dw="d|Durbin-Watson|Стат. Дарбина-Вотсона|Дарбин — Уотсон|критерий Дарбина — Уотсона",
    sad="Q мод",
    ssd="Q орт",
    rss_original="Q исх",
    r_original="ρ_xy|?индекс корреляции",
)
