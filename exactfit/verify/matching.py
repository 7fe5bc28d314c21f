"""Which values of a model's parameters turn it into a given curve."""

from __future__ import annotations

from typing import NamedTuple

import sympy

from exactfit.model import LinearForm, Model
from exactfit.model.separate import isolate
from exactfit.numbers.functions import BASED_LOGS


class Meaning(NamedTuple):
    """A parameter, and the linear coefficient behind it, as formulas in the printed numbers."""

    parameter: sympy.Symbol
    value: sympy.Expr
    definition: sympy.Expr  # of the coefficient, in the parameters
    coefficient: sympy.Expr


def match(model: Model, left: sympy.Expr, right: sympy.Expr) -> list[Meaning] | None:
    """None if `left = right` is not a curve of the model."""
    data = {*map(sympy.Symbol, model.variables), *model.right.comparisons, *model.left.comparisons}
    if (form := model.linear) is None:
        curve = _restated(model.left.expr, model, left, right)
        return None if curve is None else _by_pattern(model, curve, data)
    curve = _restated(form.response, model, left, right)
    values = None if curve is None else _by_terms(form, curve, data)
    if values is None:
        return None
    return [
        Meaning(
            name, _expanded(form.parameters[name].xreplace(values)), form.definitions[symbol], values[symbol]
        )
        for name, symbol in zip(model.parameters, form.coefficients, strict=True)
    ]


def _restated(wanted: sympy.Expr, model: Model, left: sympy.Expr, right: sympy.Expr) -> sympy.Expr | None:
    """`wanted`, a formula in the response, on the curve left = right."""
    if left == wanted:
        return right
    if left == model.left.expr:
        return wanted.subs(left, right)
    responses = left.free_symbols - model.right.expr.free_symbols
    solved = isolate(left, right, *responses) if len(responses) == 1 else None
    return None if solved is None else wanted.xreplace({responses.pop(): solved})


def _expanded(expr: sympy.Expr) -> sympy.Expr:
    for function in BASED_LOGS:
        expr = expr.replace(function, lambda inner, radix=function.radix: sympy.log(inner) / sympy.log(radix))
    expr = expr.replace(sympy.log, lambda inner: sympy.log(sympy.factor_terms(sympy.expand_mul(inner))))
    return sympy.expand(sympy.expand_log(expr, force=True), power_exp=False, power_base=False, log=False)


def _by_shape(expr: sympy.Expr, data: set[sympy.Symbol]) -> dict[sympy.Expr, sympy.Expr]:
    """`expr` as a sum of constants times formulas in the data."""
    shapes: dict[sympy.Expr, sympy.Expr] = {}
    for term in sympy.Add.make_args(_expanded(expr)):
        constant, shape = sympy.factor_terms(term).as_independent(*data, as_Add=False)
        shapes[shape if term != 0 else sympy.S.One] = shapes.get(shape, 0) + constant
    return shapes


def _by_terms(
    form: LinearForm, curve: sympy.Expr, data: set[sympy.Symbol]
) -> dict[sympy.Expr, sympy.Expr] | None:
    printed, terms = _by_shape(curve - form.offset, data), [_by_shape(term, data) for term in form.terms]
    shapes = list(dict.fromkeys(shape for each in (*terms, printed) for shape in each))
    system = sympy.Matrix([[term.get(shape, 0) for term in terms] for shape in shapes])
    try:
        solution, free = system.gauss_jordan_solve(sympy.Matrix([printed.get(shape, 0) for shape in shapes]))
    except ValueError:
        return None
    values = solution.xreplace(dict.fromkeys(free, sympy.S.Zero))
    if values.has(sympy.I, sympy.zoo, sympy.nan):
        return None
    return dict(zip(form.coefficients, map(sympy.expand_mul, values), strict=True))


def _by_pattern(model: Model, curve: sympy.Expr, data: set[sympy.Symbol]) -> list[Meaning] | None:
    wilds = {name: sympy.Wild(name.name, exclude=list(data)) for name in model.parameters}
    found = curve.match(model.right.expr.xreplace(wilds))
    if found is None or len(found) < len(wilds):
        return None
    values = {name: found[wild] for name, wild in wilds.items()}
    if sympy.expand(model.right.expr.xreplace(values) - curve) != 0:
        return None
    return [Meaning(name, value, name, value) for name, value in values.items()]
