"""Functions that SymPy lacks, or would treat as complex."""

from __future__ import annotations

from typing import Any, ClassVar

import sympy


class _BasedLog(sympy.Function):  # type: ignore[misc]
    """A logarithm that keeps its base in its name, so that lg x prints as typed."""

    radix: ClassVar[int]

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        return 1 / (self.args[0] * sympy.log(self.radix))

    def _eval_rewrite_as_log(self, argument: sympy.Expr, **hints: Any) -> sympy.Expr:
        return sympy.log(argument) / sympy.log(self.radix)

    def _eval_evalf(self, prec: int) -> sympy.Expr:
        return self.rewrite(sympy.log)._eval_evalf(prec)


class log10(_BasedLog):
    radix = 10


class log2(_BasedLog):
    radix = 2


class Abs(sympy.Abs):  # type: ignore[misc]
    """|x| of a real x. SymPy's own turns |2^x| into 2^re(x)."""

    @classmethod
    def eval(cls, argument: sympy.Expr) -> sympy.Expr | None:
        return abs(argument) if argument.is_Rational else None

    def _eval_derivative(self, symbol: sympy.Symbol) -> sympy.Expr:
        return self.args[0].diff(symbol) * self.args[0] / self

    def _eval_power(self, exponent: sympy.Expr) -> sympy.Expr | None:
        return self.args[0] ** exponent if exponent.is_Integer and exponent % 2 == 0 else None


class Positive(sympy.Function):  # type: ignore[misc]
    """1 above zero, else 0. It is how a Switch is computed, and stands in no formula."""


class Switch(sympy.Function):  # type: ignore[misc]
    """A comparison that holds a parameter, as 1 or 0. Its derivative is that away from the change."""

    relation: ClassVar[str]

    @classmethod
    def eval(cls, left: sympy.Expr, right: sympy.Expr) -> sympy.Expr | None:
        gap = left - right
        return sympy.Integer(bool(sympy.Rel(gap, 0, cls.relation))) if gap.is_Rational else None

    def _eval_derivative(self, symbol: sympy.Symbol) -> sympy.Expr:
        return sympy.S.Zero


class Above(Switch):
    relation = ">"


class Below(Switch):
    relation = "<"


class NotBelow(Switch):
    relation = ">="


class NotAbove(Switch):
    relation = "<="


class Extremum(sympy.Function):  # type: ignore[misc]
    """Of real numbers. It has more than two arguments only as it was typed."""

    side: ClassVar[int]  # it is (u + v + side·|u − v|)/2

    @classmethod
    def eval(cls, first: sympy.Expr, second: sympy.Expr, *more: sympy.Expr) -> sympy.Expr | None:
        if more:
            return cls(cls(first, second), *more)
        gap = first - second
        if gap.is_Rational:
            return first if cls.side * gap > 0 else second
        # One order, so that max(0, x) and max(x, 0) are the same formula.
        in_order = sorted((first, second), key=lambda each: (each.is_number, sympy.default_sort_key(each)))
        return None if in_order[0] == first else cls(*in_order)

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        wins, loses = (Above, NotAbove) if self.side > 0 else (Below, NotBelow)
        return (wins if argindex == 1 else loses)(*self.args)

    def _eval_rewrite_as_Abs(self, first: sympy.Expr, second: sympy.Expr, **hints: Any) -> sympy.Expr:
        return (first + second + self.side * Abs(first - second)) / 2


class Larger(Extremum):
    side, word = 1, "max"


class Smaller(Extremum):
    side, word = -1, "min"


class Quadratic(sympy.Expr):  # type: ignore[misc]
    """Σ c[j][k]·t[j]·t[k] over k ≤ j, of a Tuple of the c, row by row, and a Tuple of the t.

    It stands in no printed formula. As one node, it is computed in balls by products of matrices.
    """

    is_commutative = True


def corner(node: sympy.Expr) -> sympy.Expr | None:
    """For abs, max, min and a switch: the formula at whose zero one branch gives way to the other."""
    if isinstance(node, Extremum | Switch):
        return node.args[0] - node.args[1]
    return node.args[0] if isinstance(node, sympy.Abs) else None


SWITCHES = {switch.relation: switch for switch in (Above, Below, NotBelow, NotAbove)}
EXTREMA = {"max": Larger, "min": Smaller}
BASED_LOGS = (log10, log2)

# Arb and mpmath know each of these by the name that SymPy gives it.
ELEMENTARY = (
    sympy.exp, sympy.log,
    sympy.sin, sympy.cos, sympy.tan, sympy.cot, sympy.sec, sympy.csc,
    sympy.asin, sympy.acos, sympy.atan,
    sympy.sinh, sympy.cosh, sympy.tanh, sympy.coth, sympy.sech, sympy.csch,
    sympy.asinh, sympy.acosh, sympy.atanh,
)  # fmt: skip
