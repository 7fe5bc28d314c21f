"""Building closed forms: rationals fold at once, and everything else stays unevaluated.

SymPy's automatic evaluation is slow on long sums and can hang on 24^0.123456789, so forms are
simplified only by `simplify.py`, within a budget.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import sympy
from flint import fmpq, fmpq_mat

from exactfit.numbers.columns import Form, to_form, to_sympy
from exactfit.numbers.functions import BASED_LOGS, Abs, Positive

LONGEST_POWER_BITS = 1_000_000  # a longer power of a rational stays unevaluated
_LARGEST_EXPANDED_DETERMINANT = 3
_PLAIN_ANGLES = (1, 2, 3, 4, 6, 12)  # denominators of multiples of π whose sines need only √2 and √3
_CIRCULAR = (sympy.sin, sympy.cos, sympy.tan, sympy.cot, sympy.sec, sympy.csc)


class LazyDeterminant(sympy.Determinant):  # type: ignore[misc]
    """A determinant left unexpanded, which `evalf` can still turn into a number."""

    def _eval_evalf(self, prec: int) -> sympy.Expr | None:
        if self.free_symbols:
            return None
        return self.arg.evalf(prec).det(method="lu")  # `prec` bits asked as digits: room for cancellation


def balanced_sum(numbers: Sequence[fmpq]) -> fmpq:
    """Added as a tree, so that long denominators meet only near its root."""
    while len(numbers) > 2:
        pairs = [left + right for left, right in zip(numbers[::2], numbers[1::2], strict=False)]
        numbers = [*pairs, *numbers[2 * len(pairs) :]]
    return sum(numbers[1:], numbers[0]) if numbers else fmpq(0)


def add(terms: Iterable[Form]) -> Form:
    rationals: list[fmpq] = []
    others: list[sympy.Expr] = []
    for term in terms:
        (rationals if isinstance(term, fmpq) else others).append(term)
    constant = balanced_sum(rationals)
    if not others:
        return constant
    return sympy.Add(*([to_sympy(constant)] if constant else []), *others, evaluate=False)


def multiply(factors: Iterable[Form]) -> Form:
    constant = fmpq(1)
    others: list[sympy.Expr] = []
    for factor in factors:
        for part in sympy.Mul.make_args(factor) if isinstance(factor, sympy.Mul) else (factor,):
            if isinstance(part, fmpq):
                constant *= part
            elif part.is_Rational:
                constant *= to_form(part)
            else:
                others.append(part)
    if not others or not constant:
        return constant
    if len(others) == 2 and others[0] == others[1]:
        others = [power(others[0], fmpq(2))]
    return sympy.Mul(*([to_sympy(constant)] if constant != 1 else []), *others, evaluate=False)


def subtract(left: Form, right: Form) -> Form:
    return add([left, multiply([fmpq(-1), right])])


def divide(top: Form, bottom: Form) -> Form:
    return multiply([top, power(bottom, fmpq(-1))])


def power(base: Form, exponent: Form) -> Form:
    if isinstance(exponent, fmpq):
        if exponent in (0, 1):
            return base if exponent else fmpq(1)
        if isinstance(base, fmpq) and (exact := _rational_power(base, exponent)) is not None:
            return exact
    return sympy.Pow(to_sympy(base), to_sympy(exponent), evaluate=False)


def _rational_power(base: fmpq, exponent: fmpq) -> fmpq | None:
    if base in (0, 1):
        return base if exponent > 0 else 1 / base
    if exponent.q > 1:
        if base < 0 or exponent.q > base.height_bits():
            return None
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) != base:
            return None
        base = root
    if base == -1:
        return base ** int(exponent.p % 2)
    too_long = abs(exponent.p) > 2 and abs(exponent.p) * base.height_bits() > LONGEST_POWER_BITS
    return None if too_long else base ** int(exponent.p)


def call(function: Any, argument: Form) -> Form:
    if function in BASED_LOGS:
        return divide(call(sympy.log, argument), call(sympy.log, fmpq(function.radix)))
    if function is Positive:
        if isinstance(argument, fmpq):
            return fmpq(int(argument > 0))
        return divide(add([argument, call(Abs, argument)]), multiply([fmpq(2), argument]))
    if isinstance(argument, fmpq):
        if issubclass(function, sympy.Abs):
            return abs(argument)
        if argument in (0, 1, -1, fmpq(1, 2), fmpq(-1, 2)):
            return to_form(function(to_sympy(argument)))
    elif function in _CIRCULAR:
        turns, rest = argument.as_coeff_Mul()
        if rest is sympy.pi and turns.is_Rational:
            return _at_angle(function, turns)
    return (sympy.Abs if function is Abs else function)(to_sympy(argument), evaluate=False)


def _at_angle(function: Any, turns: sympy.Rational) -> Form:
    """A circular function of turns·π, brought into the first quadrant."""
    if turns.q in _PLAIN_ANGLES:
        return to_form(function(turns * sympy.pi))
    quadrant = int(2 * turns % 4)
    sign = function((2 * quadrant + 1) * sympy.pi / 4) / function(sympy.pi / 4)
    return multiply([to_form(sign), function(min(turns % 1, -turns % 1) * sympy.pi, evaluate=False)])


def determinant(rows: Sequence[Sequence[Form]]) -> Form:
    size = len(rows)
    if all(isinstance(entry, fmpq) for row in rows for entry in row):
        return fmpq_mat(size, size, [entry for row in rows for entry in row]).det()
    if size > _LARGEST_EXPANDED_DETERMINANT:
        return LazyDeterminant(sympy.ImmutableMatrix([[to_sympy(entry) for entry in row] for row in rows]))
    minors = (determinant([[*row[:j], *row[j + 1 :]] for row in rows[1:]]) for j in range(size))
    return add(multiply([fmpq((-1) ** j), rows[0][j], minor]) for j, minor in enumerate(minors))


def quadratic(triangle: Sequence[Sequence[Form]], *terms: Form) -> Form:
    return add(
        multiply([entry, multiply([terms[j], terms[k]])])
        for j, row in enumerate(triangle)
        for k, entry in enumerate(row)
    )


def cramer(rows: Sequence[Sequence[Form]], right: Sequence[Form], unknown: int) -> Form:
    replaced = [[*row[:unknown], entry, *row[unknown + 1 :]] for row, entry in zip(rows, right, strict=True)]
    return divide(determinant(replaced), determinant(rows))


def length(expr: sympy.Basic, seen: dict[sympy.Basic, int] | None = None) -> int:
    """About how many characters `expr` takes to print, without printing it."""
    if expr.is_Rational:
        return int(0.302 * (expr.p.bit_length() + expr.q.bit_length())) + 1
    seen = {} if seen is None else seen
    if expr not in seen:
        seen[expr] = (5 if expr.is_Function else 2) + sum(length(part, seen) + 1 for part in expr.args)
    return seen[expr]
