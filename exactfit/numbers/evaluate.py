"""One walk over a formula, in any arithmetic: closed forms, balls or floats, singly or by the column."""

from __future__ import annotations

import operator
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np
import sympy
from flint import arb, arb_mat, fmpq

from exactfit.numbers.closed_forms import forms
from exactfit.numbers.columns import Form, nearest_float, to_form
from exactfit.numbers.functions import BASED_LOGS, Abs, Extremum, Positive, Quadratic, Switch

_ABSENT = object()


@dataclass(frozen=True)
class Arithmetic:
    number: Callable[[fmpq], Any]
    leaf: Callable[[sympy.Expr], Any]  # π, e, or a symbol that was given no value
    add: Callable[..., Any]
    multiply: Callable[..., Any]
    power: Callable[[Any, Any], Any]  # a rational exponent arrives as an fmpq
    call: Callable[[Any, Any], Any]
    determinant: Callable[[list[list[Any]]], Any] = forms.determinant
    # From the coefficients, which are the same in every row, to a function of one row's terms.
    quadratic: Callable[[list[list[Any]]], Callable[..., Any]] = lambda rows: partial(forms.quadratic, rows)


def evaluate(expr: sympy.Expr, arithmetic: Arithmetic, values: Mapping[sympy.Expr, Any] = {}) -> Any:
    return _walk(arithmetic, dict(values), expr)


def evaluate_all(
    exprs: Iterable[sympy.Expr], arithmetic: Arithmetic, values: Mapping[sympy.Expr, Any]
) -> list[Any]:
    """A part that several of the formulas hold is computed once."""
    known = dict(values)
    return [_walk(arithmetic, known, expr) for expr in exprs]


def _walk(arithmetic: Arithmetic, known: dict[sympy.Expr, Any], node: sympy.Expr) -> Any:
    if node.is_Rational:
        return arithmetic.number(to_form(node))
    if (value := known.get(node, _ABSENT)) is _ABSENT:
        value = known[node] = _computed(arithmetic, partial(_walk, arithmetic, known), node)
    return value


def _computed(arithmetic: Arithmetic, walk: Callable[[sympy.Expr], Any], node: sympy.Expr) -> Any:
    if node.is_Add or node.is_Mul:
        return (arithmetic.add if node.is_Add else arithmetic.multiply)(*map(walk, node.args))
    if not node.args:
        return arithmetic.leaf(node)
    if node.is_Pow:
        base, exponent = node.args
        return arithmetic.power(walk(base), to_form(exponent) if exponent.is_Rational else walk(exponent))
    if isinstance(node, sympy.Determinant):
        return arithmetic.determinant([[walk(entry) for entry in row] for row in node.arg.tolist()])
    if isinstance(node, Quadratic):
        triangle, terms = node.args
        return by_row(arithmetic.quadratic([list(map(walk, row)) for row in triangle]))(*map(walk, terms))
    if isinstance(node, Extremum):
        return reduce(partial(_extremum, arithmetic, node.side), map(walk, node.args))
    if isinstance(node, Switch):
        return _switch(arithmetic, node.relation, *map(walk, node.args))
    return arithmetic.call(node.func, walk(node.args[0]))


def _difference(arithmetic: Arithmetic, first: Any, second: Any) -> Any:
    return arithmetic.add(first, arithmetic.multiply(arithmetic.number(fmpq(-1)), second))


def _extremum(arithmetic: Arithmetic, side: int, first: Any, second: Any) -> Any:
    gap = arithmetic.call(Abs, _difference(arithmetic, first, second))
    twice = arithmetic.add(first, second, arithmetic.multiply(arithmetic.number(fmpq(side)), gap))
    return arithmetic.multiply(arithmetic.number(fmpq(1, 2)), twice)


def _switch(arithmetic: Arithmetic, relation: str, left: Any, right: Any) -> Any:
    pair = (left, right) if relation in (">", "<=") else (right, left)
    strict = arithmetic.call(Positive, _difference(arithmetic, *pair))
    return strict if relation in (">", "<") else _difference(arithmetic, arithmetic.number(fmpq(1)), strict)


def _folded(operation: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *operands: reduce(operation, operands)


def by_row(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function`, applied row by row to those of its arguments that are arrays."""

    def apply(*arguments: Any) -> Any:
        length = next((len(part) for part in arguments if isinstance(part, np.ndarray)), None)
        if length is None:
            return function(*arguments)
        columns = (part if isinstance(part, np.ndarray) else [part] * length for part in arguments)
        return np.fromiter(map(function, *columns), dtype=object, count=length)

    return apply


def sample_point(symbol: sympy.Symbol) -> fmpq:
    """An arbitrary value for a symbol. A formula that is not zero there is not identically zero."""
    return 2 + fmpq(zlib.crc32(symbol.name.encode()) % 999_983 + 1, 1_000_003)


def _ball_leaf(node: sympy.Expr) -> arb:
    if node.is_Symbol:
        return arb(sample_point(node))
    return {sympy.pi: arb.pi, sympy.E: arb.const_e, sympy.EulerGamma: arb.const_euler}.get(node, arb.nan)()


def ball_power(base: Any, exponent: Any) -> Any:
    """Arb's own power gives NaN around zero, where a square or a root is harmless."""
    if isinstance(base, arb) and isinstance(exponent, fmpq) and exponent > 0 and base.contains(0):
        reach = base.abs_upper() ** exponent
        return reach.union(-reach)
    return base**exponent


def _ball_powers(base: Any, exponent: Any) -> Any:
    """`ball_power`, also of columns. The usual ones need no look at each row, and run in NumPy's own loop."""
    if isinstance(base, np.ndarray):
        if not isinstance(exponent, fmpq):
            return base**exponent
        if exponent in (2, 3, 4):
            return reduce(operator.mul, [base] * int(exponent))
        if exponent < 0:
            return arb(1) / base if exponent == -1 else base ** arb(exponent)
    return by_row(ball_power)(base, exponent)


def _ball_positive(ball: arb) -> arb:
    """With no value across zero, so that nothing is proved on a box in which a switch changes."""
    return arb(1) if ball > 0 else arb(0) if ball <= 0 else arb.nan()


def _ball_call(function: Any, argument: Any) -> Any:
    if function is Positive:
        return by_row(_ball_positive)(argument)
    if function in BASED_LOGS:
        return _ball_call(sympy.log, argument) / arb(function.radix).log()
    name, kind = function.__name__, arb if isinstance(argument, np.ndarray) else type(argument)
    return abs(argument) if name == "Abs" else by_row(getattr(kind, name.lower()))(argument)


def _ball_quadratic(triangle: list[list[arb]]) -> Callable[..., arb]:
    size = len(triangle)
    matrix = arb_mat([row + [0] * (size - len(row)) for row in triangle])

    def at(*terms: arb) -> arb:
        row = arb_mat(1, size, terms)
        return (row * matrix * row.transpose())[0, 0]

    return at


_FLOAT_RECIPROCALS = {
    "cot": "tan", "sec": "cos", "csc": "sin", "coth": "tanh", "sech": "cosh", "csch": "sinh",
}  # fmt: skip


def _float_call(function: Any, argument: Any) -> Any:
    if function is Positive:
        return np.heaviside(argument, 0)
    name = function.__name__.lower()
    if name in _FLOAT_RECIPROCALS:
        return 1 / getattr(np, _FLOAT_RECIPROCALS[name])(argument)
    return getattr(np, name)(argument)


FORMS = Arithmetic(
    number=lambda number: number,
    leaf=lambda node: node,
    add=by_row(lambda *terms: forms.add(terms)),
    multiply=by_row(lambda *factors: forms.multiply(factors)),
    power=by_row(forms.power),
    call=by_row(forms.call),
)
BALLS = Arithmetic(
    number=arb,
    leaf=_ball_leaf,
    add=_folded(operator.add),
    multiply=_folded(operator.mul),
    power=_ball_powers,
    call=_ball_call,
    determinant=lambda rows: arb_mat(rows).det(),
    quadratic=_ball_quadratic,
)
FLOATS = Arithmetic(
    number=lambda number: np.float64(nearest_float(number)),
    leaf=lambda node: np.float64(float(_ball_leaf(node) if node.is_Symbol else node)),
    add=_folded(operator.add),
    multiply=_folded(operator.mul),
    power=lambda base, exponent: (
        base ** (nearest_float(exponent) if isinstance(exponent, fmpq) else exponent)
    ),
    call=_float_call,
)


def enclose(form: Form) -> arb:
    """A ball around a closed form at the working precision, with any symbol at its sample point."""
    return arb(form) if isinstance(form, fmpq) else evaluate(form, BALLS)
