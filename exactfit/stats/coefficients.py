"""Statistics of single linear coefficients, such as ln a. A parameter's own are in propagation.py."""

from __future__ import annotations

from collections.abc import Callable

import sympy

from exactfit.errors import OptionError
from exactfit.estimators.linear.regression import Regression
from exactfit.i18n import _
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.value import Value, value_of
from exactfit.stats.catalogue import (
    Expression,
    NoValue,
    Sign,
    Statistic,
    Trait,
    also_called,
    define,
    required,
)
from exactfit.stats.equivalents import from_means, from_parameters
from exactfit.stats.intervals import mapped_limit
from exactfit.stats.overall import require_inference, sampled
from exactfit.stats.statistics import Statistics

TIED_TO_OTHERS = _("the parameter is a function of several linear coefficients")


def require_regression(stats: Statistics, constrained: bool = True) -> Regression:
    if not isinstance(stats.estimate, Regression):
        raise NoValue(_("it belongs to linear least squares"))
    if stats.estimate.constraints and not constrained:
        raise NoValue(_("it belongs to linear least squares without constraints"))
    return stats.estimate


def parameter(stats: Statistics, name: str) -> Value:
    return stats.estimate.params.get(name) or coefficient(stats, name)


def coefficient(stats: Statistics, name: str) -> Value:
    return stats.estimate.coefficients[stats.coefficient_symbol(name)]


def minimum_norm(stats: Statistics, name: str) -> Value:
    return require_regression(stats).solution.minimum_norm[stats.places[name], 0]


def unit_covariance(stats: Statistics, first: str, second: str) -> Value:
    require_inference(stats)
    for name in (first, second):
        required(coefficient(stats, name))
    return stats.estimate.unit_covariance[stats.places[first], stats.places[second]]


def is_tied(stats: Statistics, name: str) -> bool:
    """The parameter is a function of several linear coefficients."""
    formula = stats.scale.parameters.get(sympy.Symbol(name), sympy.S.Zero)
    return len(formula.free_symbols & set(stats.scale.coefficients)) > 1


def _parameter_formula(stats: Statistics, name: str) -> Expression:
    return Expression(stats.scale.parameters.get(sympy.Symbol(name), stats.coefficient_symbol(name)), ())


def _coefficient_formula(stats: Statistics, name: str) -> Expression:
    return Expression(stats.coefficient_symbol(name), ())


def limit(side: int) -> Callable[[Statistics, str], Value | str]:
    def rule(stats: Statistics, name: str) -> Value | str:
        symbol = stats.coefficient_symbol(name)
        formula = stats.scale.parameters.get(sympy.Symbol(name), symbol)
        if formula == symbol:
            return f"`coef(@)` {'+' if side > 0 else '-'} t_crit*`se(@)`"
        if is_tied(stats, name):
            raise NoValue(TIED_TO_OTHERS)
        return mapped_limit(formula, symbol, coefficient(stats, name), stats["margin", name], side)

    return rule


def determinant(stats: Statistics, name: str | None = None) -> Value:
    fit = require_regression(stats)
    terms = fit.scale.terms
    if fit.rank < len(terms):
        return Value.of(0)
    replaced = stats.places[name] if name else None
    return fit.sums.block(
        terms, [fit.scale.target if j == replaced else term for j, term in enumerate(terms)]
    ).determinant()


def multiplier(stats: Statistics, number: int) -> Value:
    """The λ of RSS + 2λ·(left − right). A constraint that follows from earlier ones has 0."""
    fit = require_regression(stats)
    if not 1 <= number <= len(fit.constraints):
        return Value.undefined(_("there is no such constraint"))
    independent = ValueMatrix.of([each.row for each in fit.constraints]).T.reduced()[1]
    if number - 1 not in independent:
        return Value.of(0)
    rows = ValueMatrix.of([fit.constraints[place].row for place in independent])
    slopes = fit.system.slopes(fit.solution.particular)
    return -(rows @ rows.T).solve(rows @ slopes)[independent.index(number - 1), 0]


def hessian_minor(stats: Statistics, size: int) -> Value:
    fit = require_regression(stats)
    if not 1 <= size <= len(fit.scale.terms):
        raise OptionError(_("The minors are numbered from 1 to {last}.", last=len(fit.scale.terms)))
    if fit.pivots[:size] != list(range(size)):
        return Value.of(0)
    return fit.system.gram.part(range(size), range(size)).determinant() * Value.of(2**size)


def formula(stats: Statistics, expression: Expression) -> Value | Expression:
    """The data may determine a + c though they leave a and c open."""
    estimate, scale, parts = stats.estimate, stats.scale, [part for _symbol, part in expression.ingredients]
    if (
        estimate.underdetermined
        and expression.in_parameters
        and not all(stats[part].defined for part in parts)
    ):
        restated = sympy.expand_log(expression.expr.xreplace(scale.parameters), force=True)
        slopes = [restated.diff(symbol) for symbol in scale.coefficients]
        if all(slope.is_number for slope in slopes) and estimate.determines(list(map(Value.of, slopes))):
            return value_of(restated, estimate.values)
    return expression


# fmt: off
_SLOPES = (
    "`sxy(x,y)`/`sxy(x,x)`", "`cov_n(x,y)`/`var_n(x)`", "`cov(x,y)`/`var(x)`", "r*`sd(y)`/`sd(x)`", "r*`sd_n(y)`/`sd_n(x)`",
)
define(
    Statistic("param", "parameter", Sign("", names="own"), _("parameter"), parameter, traits=Trait.LINEAR, in_coefficients=_parameter_formula),
    Statistic("coef", "parameter", Sign(""), _("linear coefficient"), coefficient, traits=Trait.LINEAR, in_coefficients=_coefficient_formula, also=(from_means, from_parameters, *_SLOPES, "`delta(@)`/delta")),
    Statistic("min_norm", "parameter", Sign(""), _("coefficient of the solution of least norm"), minimum_norm),
    Statistic("unit_cov", "two parameters", Sign("c", below=True, names="letter"), _("entry of the inverse normal matrix"), unit_covariance),
    Statistic("cov", "two parameters", Sign("cov"), _("covariance of two coefficients"), "s2*`unit_cov(@)`"),
    Statistic("var", "parameter", Sign("var"), _("variance of a coefficient"), "s2*`unit_cov(@,@)`"),
    Statistic("se", "parameter", Sign("se"), _("standard error"), "sqrt(s2*`unit_cov(@,@)`)", _("the standard error is zero"), traits=Trait.FROM_RESIDUALS, also=("s/sqrt(`sxy(x,x)`)", "s/(`sd_n(x)`*sqrt(n))", "s*sqrt(1/n + `mean(x)`^2/`sxy(x,x)`)", "s*sqrt(`unit_cov(@,@)`)", "sqrt(`var(@)`)")),
    Statistic("se_sigma", "parameter", Sign("se", "σ"), _("standard error from known σ, not scaled by the residuals"), sampled("sqrt(`unit_cov(@,@)`)")),
    Statistic("margin", "parameter", Sign("δ"), _("margin of error"), "t_crit*`se(@)`", traits=Trait.FROM_TABLE),
    Statistic("ci_low", "parameter", Sign("CI", _("low"), names="own"), _("lower confidence limit"), limit(-1), traits=Trait.FROM_TABLE, also=("`coef(@)` - `margin(@)`",)),
    Statistic("ci_high", "parameter", Sign("CI", _("high"), names="own"), _("upper confidence limit"), limit(+1), traits=Trait.FROM_TABLE, also=("`coef(@)` + `margin(@)`",)),
    Statistic("delta", "nothing", Sign("Δ", below=True), _("determinant of the normal equations"), determinant),
    Statistic("delta", "parameter", Sign("Δ", below=True, names="own"), _("determinant in Cramer's rule"), determinant),
    Statistic("minor", "index", Sign("M"), _("leading minor of the Hessian"), hessian_minor),
    Statistic("multiplier", "index", Sign("λ"), _("Lagrange multiplier of a constraint"), multiplier),
    Statistic("formula", "expression", Sign(""), _("formula"), formula, traits=Trait.OF_CURVE, in_coefficients=lambda stats, own: own),
)
_UNCERTAINTY = "?uncertainty|?uncertainty in|?uncertainty on|?error in|?error on|?погрешность|?абсолютная погрешность"  # fmt: skip
also_called(
    margin=f"?Δ|?δ|{_UNCERTAINTY}",
    se="?se|?SE|?s|?S|m|?σ|?standard error|Std. Error|std err|stderr|SE Coef|?стандартная ошибка|Ст. ошибка|случайная ошибка|"
    f"?Δ|?δ|{_UNCERTAINTY}|standard uncertainty",
    var="?s²|?S²|?σ²|D",
    ci_low="lower limit|lower bound|нижняя граница",
    ci_high="upper limit|upper bound|верхняя граница",
)
