"""Telling parameters from data inside a formula, and solving a formula for one of its names."""

from __future__ import annotations

from collections.abc import Set
from itertools import product

import sympy

from exactfit.numbers.functions import BASED_LOGS

# For each formula in the parameters, the formula in the data that it multiplies.
Groups = dict[sympy.Expr, sympy.Expr]

_MOST_PRODUCTS = 5000
_ONE = sympy.S.One


class Entangled(Exception):
    """In `node`, parameters and data cannot be pulled apart."""

    def __init__(self, node: sympy.Expr) -> None:
        self.node = node


def separate(expr: sympy.Expr, parameters: Set[sympy.Symbol]) -> Groups:
    """`expr` as Σ key·value. Only what mixes parameters with data is multiplied out."""
    symbols = expr.free_symbols
    if not symbols & parameters:
        return {_ONE: expr}
    if expr.is_Add:
        return _collected([pair for term in expr.args for pair in separate(term, parameters).items()])
    if expr.is_Mul:
        return _multiplied(expr, [separate(factor, parameters) for factor in expr.args])
    if symbols <= parameters:
        return {expr: _ONE}
    if expr.is_Pow and expr.exp.is_Integer and 0 < expr.exp <= 20:
        return _multiplied(expr, [separate(expr.base, parameters)] * int(expr.exp))
    if expr.func in (sympy.log, *BASED_LOGS):
        split = logarithm(expr.args[0], parameters)
        if split != sympy.log(expr.args[0]):
            return separate(split / (1 if expr.func is sympy.log else sympy.log(expr.func.radix)), parameters)
    if expr.func is sympy.exp or (expr.is_Pow and not expr.base.free_symbols & parameters):
        base, exponent = expr.as_base_exp()
        in_data, rest = exponent.as_independent(*parameters, as_Add=True)
        if (base**rest).free_symbols <= parameters:
            return {base**rest: base**in_data}
    raise Entangled(expr)


def _collected(pairs: list[tuple[sympy.Expr, sympy.Expr]]) -> Groups:
    groups: dict[sympy.Expr, list[sympy.Expr]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return {key: sympy.Add(*values) for key, values in groups.items()}


def _multiplied(node: sympy.Expr, factors: list[Groups]) -> Groups:
    result = factors[0]
    for factor in factors[1:]:
        if len(result) * len(factor) > _MOST_PRODUCTS:
            raise Entangled(node)
        result = _collected([(k * m, u * v) for (k, u), (m, v) in product(result.items(), factor.items())])
    return result


def logarithm(expr: sympy.Expr, parameters: Set[sympy.Symbol]) -> sympy.Expr:
    """ln `expr`, split wherever a parameter is involved; ln x² stays whole, and so keeps its domain."""
    if expr.func is sympy.exp:
        return expr.args[0]
    if expr.free_symbols & parameters:
        if expr.is_Mul:
            in_data, rest = expr.as_independent(*parameters, as_Add=False)
            factors = sympy.Mul.make_args(rest)
            if in_data.is_number and in_data.is_negative:  # ln(-b·x): the sign goes with a parameter
                return sympy.Add(
                    sympy.log(in_data * factors[0]), *(logarithm(f, parameters) for f in factors[1:])
                )
            return sympy.Add(*(logarithm(factor, parameters) for factor in (in_data, *factors)))
        if expr.is_Pow:
            return expr.exp * logarithm(expr.base, parameters)
    return sympy.log(expr)


def isolate(expr: sympy.Expr, value: sympy.Expr, name: sympy.Symbol) -> sympy.Expr | None:
    """`name` from expr = value, undoing one operation at a time; an even root is taken positive."""
    while expr != name:
        holding = [part for part in expr.args if part.has(name)]
        if len(holding) != 1:
            found, solution = sympy.solve_linear(expr, value, [name])
            return solution if found == name else None
        (inner,) = holding
        if expr.is_Add:
            value -= expr - inner
        elif expr.is_Mul:
            value /= expr / inner
        elif expr.is_Pow:
            value = value ** (1 / expr.exp) if inner == expr.base else sympy.log(value) / sympy.log(expr.base)
        elif expr.func in (sympy.log, *BASED_LOGS):
            value = getattr(expr.func, "radix", sympy.E) ** value
        elif expr.func is sympy.exp:
            value = sympy.log(value)
        else:
            return None
        expr = inner
    return value
