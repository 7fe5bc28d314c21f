"""What each operation asks of its argument."""

from __future__ import annotations

from typing import NamedTuple

import sympy

from exactfit.i18n import _
from exactfit.numbers.functions import BASED_LOGS

_POSITIVE, _NOT_NEGATIVE, _NOT_ZERO = (1,), (0, 1), (-1, 1)


class Requirement(NamedTuple):
    """`expr` must have one of these signs."""

    expr: sympy.Expr
    signs: tuple[int, ...]
    why: str


def requirement(operation: sympy.Expr) -> Requirement | None:
    if operation.is_Pow and operation.exp.is_Rational:
        base, exponent = operation.args
        if exponent.q > 1:
            if exponent.p < 0:
                return Requirement(base, _POSITIVE, _("a root in a divisor needs a positive number"))
            return Requirement(base, _NOT_NEGATIVE, _("a negative number has no real fractional power"))
        return Requirement(base, _NOT_ZERO, _("it divides by zero")) if exponent.p < 0 else None
    if not operation.is_Function:
        return None
    function, argument = operation.func, operation.args[0]
    if function is sympy.log or function in BASED_LOGS:
        return Requirement(argument, _POSITIVE, _("only a positive number has a logarithm"))
    if function in (sympy.tan, sympy.sec, sympy.cot, sympy.csc):
        divisor = sympy.cos if function in (sympy.tan, sympy.sec) else sympy.sin
        return Requirement(divisor(argument, evaluate=False), _NOT_ZERO, _("the function has a pole there"))
    if function in (sympy.coth, sympy.csch):
        return Requirement(argument, _NOT_ZERO, _("the function has a pole there"))
    if function in (sympy.asin, sympy.acos, sympy.atanh):
        signs = _POSITIVE if function is sympy.atanh else _NOT_NEGATIVE
        return Requirement(1 - argument**2, signs, _("the argument must lie between -1 and 1"))
    if function is sympy.acosh:
        return Requirement(argument - 1, _NOT_NEGATIVE, _("the argument must be at least 1"))
    return None
