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


BASED_LOGS = (log10, log2)

# Arb and mpmath know each of these by the name that SymPy gives it.
ELEMENTARY = (
    sympy.exp, sympy.log,
    sympy.sin, sympy.cos, sympy.tan, sympy.cot, sympy.sec, sympy.csc,
    sympy.asin, sympy.acos, sympy.atan,
    sympy.sinh, sympy.cosh, sympy.tanh, sympy.coth, sympy.sech, sympy.csch,
    sympy.asinh, sympy.acosh, sympy.atanh,
)  # fmt: skip
