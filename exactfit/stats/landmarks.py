"""Points and lines that describe a fitted curve in one variable."""

from __future__ import annotations

from collections.abc import Callable

import sympy

from exactfit.i18n import _
from exactfit.model.scale import FITTED
from exactfit.model.separate import isolate
from exactfit.numbers.value import Value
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
from exactfit.stats.predictions import curve, determined, typed_curve
from exactfit.stats.statistics import Statistics

_MOST_COEFFICIENTS = 4
_NONE_KNOWN = _("none is known for a curve of this kind")


def _variable(stats: Statistics) -> sympy.Symbol:
    model = stats.model
    simple = not model.right.comparisons and len(model.parameters) <= _MOST_COEFFICIENTS
    if not simple or len(model.regressors) != 1 or model.regressors[0] in model.left.names:
        raise NoValue(_NONE_KNOWN)
    return sympy.Symbol(model.regressors[0])


def _powers(stats: Statistics, reciprocal: bool = False) -> list[sympy.Expr]:
    """The predictor's coefficients of 1, x, x², … or of 1, 1/x, 1/x², …; none if it is no such polynomial."""
    x = _variable(stats)
    if stats.scale.back.has(x):
        return []
    predictor = stats.scale.predictor.xreplace({x: 1 / x} if reciprocal else {})
    return sympy.Poly(predictor, x).all_coeffs()[::-1] if predictor.is_polynomial(x) else []


def _nonzero(stats: Statistics, leading: sympy.Expr) -> sympy.Expr:
    required(determined(stats, leading, {}).unless_zero(_("the leading coefficient is zero")))
    return leading


def vertex(stats: Statistics) -> sympy.Expr:
    if len(powers := _powers(stats)) != 3:
        raise NoValue(_NONE_KNOWN)
    return -powers[1] / (2 * _nonzero(stats, powers[2]))


def _is_logistic(stats: Statistics) -> bool:
    return (
        stats.scale.change == "logit"
        and len(_powers(stats)) == 2
        and not stats.scale.back.has(-sympy.exp(FITTED))
    )


def inflection(stats: Statistics) -> sympy.Expr:
    powers, inverse_powers = _powers(stats), _powers(stats, reciprocal=True)
    if len(powers) == 4 and not stats.scale.transformed:
        return -powers[2] / (3 * _nonzero(stats, powers[3]))
    if _is_logistic(stats):
        return -powers[0] / _nonzero(stats, powers[1])
    if stats.scale.change == "logarithm" and len(inverse_powers) == 2:  # e^(a − b/x) turns at x = b/2
        return -_nonzero(stats, inverse_powers[1]) / 2
    raise NoValue(_NONE_KNOWN)


def asymptote(stats: Statistics) -> sympy.Expr:
    """The level that the curve approaches far out; for a logistic curve, its ceiling."""
    inverse_powers, back = _powers(stats, reciprocal=True), stats.scale.back
    if len(inverse_powers) > 1:
        return back.xreplace({FITTED: inverse_powers[0]})
    if stats.scale.change == "logarithm" and len(powers := _powers(stats)) == 2:
        _nonzero(stats, powers[1])
        return back.xreplace({FITTED: -sympy.oo})
    if _is_logistic(stats):
        return back.xreplace({sympy.exp(FITTED): sympy.S.Zero})
    if stats.scale.change == "reciprocal" and len(powers := _powers(stats)) > 1:
        _nonzero(stats, powers[-1])
        return back - 1 / FITTED
    raise NoValue(_NONE_KNOWN)


def _root(stats: Statistics, side: int) -> sympy.Expr:
    """The one root of the curve's numerator (side 0) or denominator (side 1)."""
    x = _variable(stats)
    fraction = sympy.fraction(sympy.together(curve(stats)))
    part = fraction[side]
    # One root is sure only where x enters once and in a monotone way.
    lone = part.is_polynomial(x) and sympy.degree(part, x) == 1
    lone = lone or (part.count(x) == 1 and part.has(sympy.log(x)) and part.is_polynomial(sympy.log(x)))
    place = isolate(part, sympy.S.Zero, x) if lone else None
    if place is None or place.has(sympy.zoo, sympy.nan):
        raise NoValue(_NONE_KNOWN)
    root = required(determined(stats, place, {}))
    required(determined(stats, fraction[1 - side], {x: root}).unless_zero(_("the curve has a gap there")))
    return place


def _landmark(key: str, sign: Sign, label: str, formula: Callable[[Statistics], sympy.Expr]) -> Statistic:
    """`formula` is in the linear coefficients."""

    def value(stats: Statistics) -> Value:
        return determined(stats, formula(stats), {})

    def in_coefficients(stats: Statistics) -> Expression:
        return Expression(formula(stats), ())

    return Statistic(
        key, "nothing", sign, label, value, traits=Trait.OF_CURVE, in_coefficients=in_coefficients
    )


def _height(key: str, sign: Sign, label: str, place: str) -> Statistic:
    """The curve's value at the landmark `place`."""

    def value(stats: Statistics) -> Value:
        return typed_curve(stats, {_variable(stats): required(stats[place])})

    def in_coefficients(stats: Statistics) -> Expression:
        return Expression(curve(stats), ((_variable(stats), refer(place)),))

    return Statistic(
        key, "nothing", sign, label, value, traits=Trait.OF_CURVE, in_coefficients=in_coefficients
    )


# fmt: off
LANDMARKS = define(
    _landmark("vertex_x", Sign("x", _("vertex")), _("position of the vertex"), vertex),
    _height("vertex_y", Sign("y", _("vertex")), _("value at the vertex"), "vertex_x"),
    _landmark("inflection_x", Sign("x", _("infl")), _("position of the inflection"), inflection),
    _height("inflection_y", Sign("y", _("infl")), _("value at the inflection"), "inflection_x"),
    _landmark("asymptote", Sign("y", "∞"), _("horizontal asymptote"), asymptote),
    _landmark("pole", Sign("x", "∞"), _("vertical asymptote"), lambda stats: _root(stats, 1)),
    _landmark("zero", Sign("x", "0"), _("zero of the curve"), lambda stats: _root(stats, 0)),
)
also_called(zero="x-intercept|horizontal intercept")
