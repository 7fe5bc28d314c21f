"""Formulas in mpmath. This repeats the solver's walk on purpose: the two must share no code."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import mpmath
import sympy
from flint import arb, fmpq

from exactfit.numbers.evaluate import sample_point
from exactfit.numbers.value import Value

MpValues = Mapping[sympy.Expr, Any]

_OF_SEVERAL: dict[str, Callable[..., Any]] = {
    "Larger": max, "Smaller": min,
    "Above": operator.gt, "Below": operator.lt, "NotBelow": operator.ge, "NotAbove": operator.le,
}  # fmt: skip


class Inconclusive(Exception):
    """The numerical method cannot reach the precision that it would need."""


def context(digits: int) -> Any:
    """mpmath's own context belongs to the whole process."""
    mp = mpmath.mp.clone()
    mp.dps = digits
    return mp


def compiled(mp: Any, expr: sympy.Expr | fmpq) -> Callable[[MpValues], Any]:
    """`expr` as a function of its symbols' values; a declared symbol takes its sample point."""
    if isinstance(expr, fmpq) or expr.is_Rational:
        number = mp.mpf(int(expr.p)) / int(expr.q)
        return lambda values: number
    if expr.is_Symbol:
        sample = compiled(mp, sample_point(expr))({})
        return lambda values: values.get(expr, sample)
    if not expr.args:
        constant = {sympy.pi: mp.pi, sympy.E: mp.e, sympy.oo: mp.inf, -sympy.oo: -mp.inf}[expr]
        return lambda values: +constant
    parts, outer = [compiled(mp, part) for part in expr.args], outermost(mp, expr)
    return lambda values: outer(*[part(values) for part in parts])


def outermost(mp: Any, expr: sympy.Expr) -> Callable[..., Any]:
    """The last operation of `expr`, as a function of its arguments' values."""
    if expr.is_Add or expr.is_Mul:
        operation = operator.add if expr.is_Add else operator.mul
        return lambda *operands: reduce(operation, operands)
    if expr.is_Pow:
        return lambda base, exponent: (base**exponent).real
    if len(expr.args) > 1:
        choice = _OF_SEVERAL[expr.func.__name__]
        return lambda *operands: mp.mpf(choice(*operands))
    special = {"Abs": abs, "log2": lambda number: mp.log(number, 2)}
    function = special.get(expr.func.__name__) or getattr(mp, expr.func.__name__)
    return lambda argument: function(argument).real


def bits_for(mp: Any) -> int:
    """A power of two, at which the solver may have its balls already."""
    return 1 << math.ceil(math.log2(mp.prec + 1))


def from_ball(mp: Any, ball: arb) -> Any:
    mantissa, exponent = ball.mid().man_exp()
    return mp.make_mpf(mpmath.libmp.from_man_exp(int(mantissa), int(exponent)))


def from_value(mp: Any, value: Value) -> Any:
    return from_ball(mp, value.ball(bits_for(mp)))


def to_value(number: Any) -> Value:
    sign, mantissa, exponent, _bits = number._mpf_
    return Value(lambda bits: arb((-int(mantissa) if sign else int(mantissa), int(exponent))))
