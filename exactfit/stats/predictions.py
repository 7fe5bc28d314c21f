"""The fitted curve at a point: predictions, their intervals, and elasticities."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import sympy

from exactfit.errors import DomainError, OptionError
from exactfit.estimators.estimate import UNDETERMINED
from exactfit.i18n import _
from exactfit.model.scale import FITTED
from exactfit.numbers.columns import to_sympy
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.value import Value, value_of
from exactfit.problem.domain import operations_in
from exactfit.problem.points import Point, check_levels, point_rows
from exactfit.problem.rows import SIGNS_OF
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.catalogue import (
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
from exactfit.stats.intervals import mapped_limit
from exactfit.stats.overall import count, require_inference
from exactfit.stats.statistics import Statistics, once_per_fit
from exactfit.syntax.nodes import Condition, Indicator

Values = Mapping[sympy.Expr, Value]


@once_per_fit
def curve(stats: Statistics) -> sympy.Expr:
    """The model's left side, in the data and the coefficients."""
    return stats.scale.back.xreplace({FITTED: stats.scale.predictor})


def common_sign(stats: Statistics, expr: sympy.Expr) -> int | None:
    """1 or -1, if no row has the other sign."""
    if stats.source.listed is None or stats.source.listed.has_symbols(expr):
        return None
    signs = set(stats.source.listed.signs(expr).tolist()) - {0}
    return signs.pop() if signs in ({1}, {-1}) else None


def on_own_scale(stats: Statistics, left_value: sympy.Expr | None = None) -> tuple[sympy.Expr, sympy.Expr]:
    """y and its fitted value, also when the left side is ln y or y²; that side if it cannot be undone."""
    fitted = curve(stats) if left_value is None else left_value
    return stats.model.as_variable(fitted, lambda part: common_sign(stats, part))


def determined(stats: Statistics, expr: sympy.Expr, point: Values) -> Value:
    """A formula in the coefficients, if it is the same at every minimum."""
    estimate = stats.estimate
    values = {**estimate.values, **point}
    if estimate.underdetermined:
        slopes = [value_of(expr.diff(symbol), values) for symbol in stats.scale.coefficients]
        if not all(slope.defined for slope in slopes) or not estimate.determines(slopes):
            return UNDETERMINED
    return value_of(expr, values)


def typed_curve(stats: Statistics, point: Values) -> Value:
    """From the model as typed: a·x^b and x/(a + b·x) have a value at 0, though ln x and 1/x have none."""
    params = {sympy.Symbol(name): value for name, value in stats.estimate.params.items()}
    return value_of(stats.model.right.expr, {**point, **params})


def cell_values(stats: Statistics, point: Point) -> dict[sympy.Expr, Value]:
    """The numbers that the point gives."""
    check_levels(stats.model, point)
    return {
        sympy.Symbol(name): required(stats["formula", cell])
        if isinstance(cell, Expression)
        else Value.of(cell)
        for name, cell in point.settings
        if not isinstance(cell, str)
    }


def indicator_values(
    comparisons: Mapping[Indicator, Condition], point: Point, values: Values
) -> dict[sympy.Expr, Value]:
    found: dict[sympy.Expr, Value] = {}
    for indicator, comparison in comparisons.items():
        if isinstance(comparison.right, str):
            sign: int | None = int(dict(point.settings)[comparison.left.name] != comparison.right)
        else:
            sign = required(value_of(comparison.left - comparison.right, {**values, **found})).sign()
        if sign is None:
            raise NoValue(
                Value.undefined(_("{comparison} is undecided there", comparison=indicator.name), True)
            )
        found[indicator] = Value.of(int(sign in SIGNS_OF[comparison.operator]))
    return found


def point_values(stats: Statistics, point: Point, *exprs: sympy.Expr) -> Values:
    """What the names stand for there. Raises NoValue if the model or one of `exprs` has none."""
    model = stats.model
    if not any(isinstance(cell, Expression) for _name, cell in point.settings):
        try:
            return point_rows(model, point, exprs, stats.scale.coefficients).values(0)
        except DomainError as error:
            raise NoValue(error.message) from None
    values = cell_values(stats, point)  # these may have no closed form, and so cannot make a row
    values |= indicator_values(model.right.comparisons, point, values)
    for operation in operations_in([*model.right.operations, *exprs]):
        if operation.free_symbols <= values.keys():
            required(value_of(operation, values))
    return values


def _at_point(stats: Statistics, expr: sympy.Expr, where: Point) -> Expression:
    """A formula in the data and the coefficients, with the point's cells as its ingredients."""
    cells = {
        sympy.Symbol(name): cell if isinstance(cell, Expression) else Expression(to_sympy(cell), ())
        for name, cell in where.settings
        if not isinstance(cell, str)
    }
    values = point_values(stats, where)
    truths = {name: to_sympy(value.known) for name, value in values.items() if name not in cells}
    parts = tuple((name, refer("formula", cell)) for name, cell in cells.items() if expr.has(name))
    return Expression(expr.xreplace(truths), parts)


def _prediction_formula(stats: Statistics, where: Point) -> Expression:
    return _at_point(stats, curve(stats), where)


def _typed_formula(stats: Statistics, where: Point) -> Expression:
    """In the model's own parameters: a·x^b, where the fit has ln a."""
    if not stats.scale.transformed:
        raise NoValue("")
    there = _at_point(stats, stats.model.right.expr, where)
    parts = ((each, refer("param", each.name)) for each in stats.model.parameters)
    return Expression(there.typed, (*there.ingredients, *parts))


def _slope(stats: Statistics, where: Point) -> sympy.Expr:
    """On the fitted scale, by the variable that is named first, with y held fixed in a response such as y/x."""
    (variable, predicted), x = on_own_scale(stats), sympy.Symbol(where.settings[0][0])
    if stats.model.left.names.keys() <= set(stats.model.regressors):  # a function that is approximated
        return stats.scale.predictor.diff(x)
    slope = -stats.scale.residual.diff(x)
    return slope if str(variable) in dict(where.settings) else slope.xreplace({variable: predicted})


def slope_at(stats: Statistics, where: Point) -> Value:
    slope, point = _slope(stats, where), point_values(stats, where, stats.scale.predictor)
    if missing := {each.name for each in slope.free_symbols - point.keys()} & stats.model.variables.keys():
        raise NoValue(
            _("the point must also give {names} for the new observation", names=", ".join(sorted(missing)))
        )
    return determined(stats, slope, point)


def _slope_formula(stats: Statistics, where: Point) -> Expression:
    return _at_point(stats, _slope(stats, where), where)


def prediction(stats: Statistics, where: Point) -> Value:
    point = point_values(stats, where)
    value = determined(stats, curve(stats), point)
    return value if value.defined or not stats.scale.transformed else typed_curve(stats, point)


def prediction_original(stats: Statistics, where: Point) -> Expression:
    """Of y itself, where the left side is ln y or y²."""
    variable, formula = on_own_scale(stats, FITTED)
    if not variable.is_Symbol:
        raise NoValue(_("the left side cannot be solved for the response"))
    cells = cell_values(stats, where).items()
    plain = {name: to_sympy(value.known) for name, value in cells if value.known is not None}
    there = _at_point(stats, formula.xreplace(plain), where)
    return Expression(there.typed, (*there.ingredients, (FITTED, refer("predict", where))))


def leverage(stats: Statistics, where: Point) -> Value:
    point = point_values(stats, where, stats.scale.predictor)
    required(determined(stats, stats.scale.predictor, point))
    require_inference(stats)
    count(stats)
    values = {**stats.estimate.values, **point}
    row = ValueMatrix.of([[value_of(slope, values) for slope in stats.scale.gradient]])
    return (row @ stats.estimate.unit_covariance @ row.T)[0, 0]


def new_weight_formula(stats: Statistics) -> sympy.Expr:
    """The weights' formula, with the fitted value in the place of y."""
    variable, predicted = on_own_scale(stats)
    return stats.source.weight.xreplace({variable: predicted})


def new_weight(stats: Statistics, where: Point) -> Value:
    """From the weights' formula. To assume 1 would make the interval depend on the weights' units."""
    point = point_values(stats, where, stats.scale.predictor)
    formula, symbols = new_weight_formula(stats), map(sympy.Symbol, stats.problem.symbols)
    if not formula.free_symbols <= {*point, *symbols, *stats.scale.coefficients}:
        names = ", ".join(stats.problem.weight_columns)
        raise NoValue(_("the point must also give {names} for the new observation", names=names))
    return determined(stats, formula, point)


def forecast_error(stats: Statistics, where: Point) -> str:
    return (
        "s*sqrt(1 + `leverage(@)`)" if stats.source.weight == 1 else "s*sqrt(1/`weight(@)` + `leverage(@)`)"
    )


def limit(side: int, error: str) -> Callable[[Statistics, Point], Value | str]:
    def rule(stats: Statistics, where: Point) -> Value | str:
        if not stats.scale.transformed:
            return f"`predict(@)` {'+' if side > 0 else '-'} t_crit*`{error}(@)`"
        point = point_values(stats, where, stats.scale.predictor)
        centre = determined(stats, stats.scale.predictor, point)
        margin = stats["t_crit"] * stats[error, where]
        return mapped_limit(stats.scale.back, FITTED, centre, margin, side, point)

    return rule


def _elasticity(stats: Statistics, x: sympy.Symbol, point: Values) -> Value:
    formula = _elasticity_formula(stats, x)
    required(determined(stats, on_own_scale(stats)[1], point).unless_zero(_("the curve is zero there")))
    return determined(stats, formula, point)


def _elasticity_formula(stats: Statistics, x: sympy.Symbol) -> sympy.Expr:
    """Of y itself, also when the left side is ln y."""
    fitted = on_own_scale(stats)[1]
    if x not in fitted.free_symbols - {*stats.scale.coefficients}:
        raise OptionError(_("{name} is not a variable of the model's right side.", name=x.name))
    return sympy.expand_mul(x * fitted.diff(x) / fitted, deep=False)


def _elasticity_at_formula(stats: Statistics, where: Point) -> Expression:
    return _at_point(stats, _elasticity_formula(stats, sympy.Symbol(where.settings[0][0])), where)


def _mean_elasticity_formula(stats: Statistics, x: sympy.Symbol) -> Expression:
    parts = tuple((name, refer("mean", DataFormula(name, name))) for name in means(stats))
    return Expression(_elasticity_formula(stats, x), parts)


def elasticity_at(stats: Statistics, where: Point) -> Value:
    """With respect to the variable that is named first."""
    x = sympy.Symbol(where.settings[0][0])
    return _elasticity(stats, x, point_values(stats, where, stats.scale.predictor))


def means(stats: Statistics) -> Values:
    """Of the columns that the fitted y depends on."""
    others = {*stats.scale.coefficients, *map(sympy.Symbol, stats.problem.symbols)}
    symbols = on_own_scale(stats)[1].free_symbols - others
    source = stats.source
    return {symbol: source.settled(source.total(symbol) / (source.size or stats["n"])) for symbol in symbols}


def mean_elasticity(stats: Statistics, x: sympy.Symbol) -> Value:
    return _elasticity(stats, x, means(stats))


# fmt: off
define(
    Statistic("predict", "point", Sign("ŷ"), _("predicted value"), prediction, traits=Trait.LINEAR, in_coefficients=_prediction_formula, also=(_typed_formula,)),
    Statistic("predict_original", "point", Sign("ŷ", _("orig")), _("predicted value on the scale of y"), prediction_original, traits=Trait.OF_CURVE),
    Statistic("slope_at", "point", Sign("f'"), _("slope of the curve on the fitted scale"), slope_at, traits=Trait.OF_CURVE, in_coefficients=_slope_formula),
    Statistic("leverage", "point", Sign("h"), _("variance of a prediction over the residual variance"), leverage),
    Statistic("weight", "point", Sign("w"), _("weight of a new observation"), new_weight),
    Statistic("se_mean", "point", Sign("se", _("mean")), _("standard error of the mean response"), "s*sqrt(`leverage(@)`)"),
    Statistic("se_pred", "point", Sign("se", _("pred")), _("standard error of a forecast"), forecast_error),
    Statistic("ci_low", "point", Sign("CI", _("low")), _("lower confidence limit"), limit(-1, "se_mean"), traits=Trait.FROM_TABLE),
    Statistic("ci_high", "point", Sign("CI", _("high")), _("upper confidence limit"), limit(+1, "se_mean"), traits=Trait.FROM_TABLE),
    Statistic("pi_low", "point", Sign("PI", _("low")), _("lower prediction limit"), limit(-1, "se_pred"), traits=Trait.FROM_TABLE),
    Statistic("pi_high", "point", Sign("PI", _("high")), _("upper prediction limit"), limit(+1, "se_pred"), traits=Trait.FROM_TABLE),
    Statistic("elasticity", "point", Sign("E"), _("elasticity"), elasticity_at, traits=Trait.BY_ROW | Trait.OF_CURVE, in_coefficients=_elasticity_at_formula),
    Statistic("elasticity", "variable", Sign("E"), _("elasticity at the means"), mean_elasticity, traits=Trait.BY_ROW | Trait.OF_CURVE, in_coefficients=_mean_elasticity_formula, also=("`coef(b)`*`mean(x)`/`mean(y)`",)),
)
also_called(
    elasticity="Э|Э̄|Ē|Э ср|Э_yx|эластичность",
    predict="prediction|forecast|прогноз",
    se_mean="S ср",
    se_pred="S прогн",
    ci_low="ŷ ниж",
    ci_high="ŷ верх",
    pi_low="y ниж",
    pi_high="y верх",
)
