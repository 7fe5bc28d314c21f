"""Integrals in mpmath, cut at points that are found here by search and not taken from the solver."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, TypeAlias

import sympy

from exactfit.check.mp_formulas import Inconclusive, compiled
from exactfit.problem.sources.budget import within
from exactfit.problem.sources.interval import Interval

Function: TypeAlias = Callable[[Any], Any]

_GRID = 200
_MOST_PARTS = 60
_MOST_RADIANS = 500
_CALLS_FOR_PRIMITIVE = 8_000_000
_TESTS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_WAVES = (sympy.sin, sympy.cos)


def product_integrals(mp: Any, interval: Interval, exprs: Sequence[sympy.Expr]) -> list[list[Any]]:
    """∫ weight·left·right for each pair."""
    integrals, size = _Integrals(mp, interval, exprs), range(len(exprs))
    try:
        squares = [integrals.of(expr, expr, 0) for expr in exprs]
        upper = {
            (j, k): integrals.of(exprs[j], exprs[k], mp.sqrt(abs(squares[j] * squares[k])))
            for k in size
            for j in range(k)
        }
    except ZeroDivisionError:
        raise Inconclusive from None
    return [[squares[j] if j == k else upper[min(j, k), max(j, k)] for k in size] for j in size]


class _Integrals:
    def __init__(self, mp: Any, interval: Interval, exprs: Sequence[sympy.Expr]) -> None:
        self.mp, self.interval, self.x = mp, interval, interval.bounds.variable
        self.tolerance = mp.eps**0.75
        with mp.extraprec(mp.prec):  # room for an integrand that is unbounded at an end
            self.low, self.high = (
                compiled(mp, end)({}) for end in (interval.bounds.low, interval.bounds.high)
            )
            self.functions = {expr: cache(self._function(expr)) for expr in (interval.weight, *exprs)}
            inner = {each.left - each.right for each in interval.comparisons.values()} | {
                node.args[0] - node.args[1] if node.is_Function and len(node.args) > 1 else node.args[0]
                for expr in self.functions
                for node in sympy.preorder_traversal(expr)
                if (node.is_Function and node.func not in _WAVES)
                or (node.is_Pow and not (node.exp.is_Integer and node.exp > 0))
            }
            cuts = {
                cut
                for expr in inner
                if expr.has(self.x)
                for cut in self._turns_and_zeros(self._function(expr))
            }
        self.points = [self.low, *sorted(cuts), self.high]

    def _function(self, expr: sympy.Expr) -> Function:
        formula = compiled(self.mp, expr)
        tests = {
            indicator: (_TESTS[each.operator], self._function(each.left - each.right))
            for indicator, each in self.interval.comparisons.items()
            if expr.has(indicator)
        }
        return lambda point: formula(
            {
                self.x: point,
                **{name: self.mp.mpf(test(side(point), 0)) for name, (test, side) in tests.items()},
            }
        )

    def _turns_and_zeros(self, function: Function) -> list[Any]:
        """Corners, jumps and peaks lie where a function's argument turns or passes zero."""
        mp, low, high = self.mp, self.low, self.high
        shares = [(step + mp.sqrt(0.2)) / _GRID for step in range(_GRID)]
        shares = [mp.mpf(10) ** -12, *shares, 1 - mp.mpf(10) ** -12]
        if mp.isinf(low) or mp.isinf(high):
            grid = [
                (1 - 1 / share if mp.isinf(low) else low if mp.isinf(high) else 0)
                + (share / (1 - share) if mp.isinf(high) else high)
                for share in shares
            ]
        else:
            grid = [low + (high - low) * share for share in shares]
        step = mp.sqrt(mp.eps) * (grid[2] - grid[1]) / 1000
        try:
            turns = list(
                self._sign_changes(lambda point: function(point + step) - function(point - step), grid)
            )
            return [*turns, *self._sign_changes(function, sorted([*grid, *turns]))]
        except (ZeroDivisionError, OverflowError):
            raise Inconclusive from None

    def _sign_changes(self, function: Function, grid: list[Any]) -> Iterator[Any]:
        signs = [self.mp.sign(function(point)) for point in grid]
        brackets = [
            pair
            for pair, (one, other) in zip(pairwise(grid), pairwise(signs), strict=True)
            if one * other < 0
        ]
        if len(brackets) > _MOST_PARTS:
            raise Inconclusive
        for left, right in brackets:
            before = self.mp.sign(function(left))
            for _step in range(self.mp.prec):
                middle = (left + right) / 2
                left, right = (middle, right) if self.mp.sign(function(middle)) == before else (left, middle)
            yield right

    def of(self, left: sympy.Expr, right: sympy.Expr, size: Any) -> Any:
        """Errors are measured beside `size`, or beside the integral if that is larger."""
        mp, factors = self.mp, [self.functions[expr] for expr in (self.interval.weight, left, right)]
        integrand = self.interval.weight * left * right
        angles = [self._function(wave.args[0]) for wave in integrand.atoms(*_WAVES)]
        if _is_entire(integrand, self.x) and any(
            _MOST_RADIANS < abs(angle(self.high) - angle(self.low)) < mp.inf for angle in angles
        ):
            return self._by_primitive(integrand)

        def part(start: Any, end: Any, unit: Any) -> tuple[Any, Any, Any, Any]:
            def scaled(point: Any) -> Any:
                return mp.fprod(factor(point) for factor in factors) / unit if start < point < end else 0

            with mp.extraprec(mp.prec):
                value, error = mp.quad(scaled, [start, end], error=True, maxdegree=6)
            return error * unit, value * unit, start, end

        # mpmath's estimate of the error is absolute, and never above 1.
        unit = size or abs(mp.fsum(part(*ends, 1)[1] for ends in pairwise(self.points))) or 1
        parts = [part(*ends, unit) for ends in pairwise(self.points)]
        while not mp.fsum(each[0] for each in parts) <= self.tolerance * unit:
            _error, _value, start, end = worst = max(parts)
            if len(parts) > _MOST_PARTS + len(self.points):
                raise Inconclusive
            finite = next((point for point in (start, end) if mp.isfinite(point)), 0)
            middle = (
                (start + end) / 2
                if mp.isfinite(end - start)
                else finite + mp.sign(start + end) * (1 + abs(finite))
            )
            parts.remove(worst)
            parts += [part(start, middle, unit), part(middle, end, unit)]
        return mp.fsum(each[1] for each in parts)

    def _by_primitive(self, integrand: sympy.Expr) -> Any:
        """For too many waves to sample. A primitive serves only if it can have no pole or jump."""
        primitive = within(_CALLS_FOR_PRIMITIVE, lambda: sympy.integrate(integrand, self.x))
        if primitive is None or not _is_entire(primitive, self.x):
            raise Inconclusive
        function = self._function(primitive)
        return function(self.high) - function(self.low)


def _is_entire(expr: sympy.Expr, x: sympy.Symbol) -> bool:
    smooth = expr.is_Add or expr.is_Mul or expr.func in (*_WAVES, sympy.exp, sympy.sinh, sympy.cosh)
    if smooth or (expr.is_Pow and expr.exp.is_Integer and expr.exp > 0):
        return all(_is_entire(part, x) for part in expr.args)
    return bool(expr == x or expr.is_number)
