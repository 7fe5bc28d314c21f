"""Which values of a model's parameters turn it into a given curve."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, permutations
from typing import NamedTuple

import sympy

from exactfit.model import LinearForm, Model
from exactfit.model.separate import isolate
from exactfit.numbers.functions import BASED_LOGS, corner

_MOST_CORNERS = 3


class Meaning(NamedTuple):
    """A parameter, and the linear coefficient behind it, as formulas in the printed numbers."""

    parameter: sympy.Symbol
    value: sympy.Expr
    definition: sympy.Expr  # of the coefficient, in the parameters
    coefficient: sympy.Expr


def match(model: Model, left: sympy.Expr, right: sympy.Expr) -> list[Meaning] | None:
    """None if `left = right` is not a curve of the model."""
    data = model.data_symbols
    if model.implicit:
        return _implicit(model, left - right, data)
    if (form := model.linear) is None:
        curve = _restated(model.left.expr, model, left, right)
        return None if curve is None else _by_pattern(model, curve, data)
    curve = _restated(form.response, model, left, right)
    return None if curve is None else _meanings(model, form, curve, data)


def _implicit(model: Model, printed: sympy.Expr, data: set[sympy.Symbol]) -> list[Meaning] | None:
    """`printed` is zero on the curve. It may be any multiple of the model's left side less its right."""
    if (form := model.linear) is None:
        own = model.own_scale
        return _by_pattern(model, own.response - printed, data) or _by_pattern(
            model, own.response + printed, data
        )
    fitted = {shape for term in form.terms for shape in _by_shape(term, data)}
    known = {
        shape: size
        for shape, size in _by_shape(form.target, data).items()
        if shape not in fitted and size != 0
    }
    shapes = _by_shape(printed, data)
    multiple = next((shapes.get(shape, 0) / size for shape, size in known.items()), form.orientation)
    if multiple == 0:
        return None
    found = _meanings(model, form, form.target - printed / multiple, data)
    return found and [each._replace(value=sympy.powdenest(each.value, force=True)) for each in found]


def _meanings(
    model: Model, form: LinearForm, curve: sympy.Expr, data: set[sympy.Symbol]
) -> list[Meaning] | None:
    if (values := _by_terms(form, curve, data)) is None:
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
    responses = (left.free_symbols & model.left.expr.free_symbols) - model.right.expr.free_symbols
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
        constant, shape = sympy.factor_terms(term, clear=True).as_independent(*data, as_Add=False)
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
    own = model.own_scale.predictor
    for values in chain(_matches(own, curve, model.parameters, data), _by_corners(model, curve, data)):
        if len(values) == len(model.parameters) and sympy.expand(own.xreplace(values) - curve) == 0:
            return [Meaning(name, values[name], name, values[name]) for name in model.parameters]
    return None


def _matches(
    own: sympy.Expr, printed: sympy.Expr, names: Sequence[sympy.Symbol], data: set[sympy.Symbol]
) -> Iterator[dict[sympy.Symbol, sympy.Expr]]:
    wilds = {name: sympy.Wild(name.name, exclude=list(data)) for name in names}
    if (found := printed.match(own.xreplace(wilds))) is not None:
        yield {name: found[wild] for name, wild in wilds.items() if wild in found}


def _by_corners(
    model: Model, curve: sympy.Expr, data: set[sympy.Symbol]
) -> Iterator[dict[sympy.Symbol, sympy.Expr]]:
    """The breakpoints are read first; with them in place, the model may be linear in the rest."""
    own = model.own_scale.predictor
    mine, printed = (
        [node for node in sympy.ordered(expr.atoms(sympy.Function)) if corner(node) is not None]
        for expr in (own, curve)
    )
    if not 0 < len(mine) == len(printed) <= _MOST_CORNERS:
        return
    for order in permutations(printed):
        values: dict[sympy.Symbol, sympy.Expr] = {}
        for first, second in zip(mine, order, strict=True):
            values |= next(_matches(corner(first), corner(second), model.parameters, data), {})
        rest = [name for name in model.parameters if name not in values]
        if values and rest:
            shapes = _by_shape(own.xreplace(values) - curve, data)
            for solution in sympy.solve(list(shapes.values()), rest, dict=True):
                yield values | solution
