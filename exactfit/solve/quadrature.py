"""Proved enclosures of integrals, by Arb."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import sympy
from flint import acb, arb, fmpq

from exactfit.numbers.evaluate import BALLS, evaluate
from exactfit.numbers.functions import BASED_LOGS

_MOST_EVALUATIONS_PER_BIT = 150


def _touches_cut(function: Any, z: acb) -> bool:
    if function in (sympy.atan, sympy.asinh):
        return bool(z.real.contains(0)) and not abs(z.imag) < 1
    if function in (sympy.asin, sympy.acos, sympy.atanh):
        return bool(z.imag.contains(0)) and not abs(z.real) < 1
    return function is sympy.acosh and bool(z.imag.contains(0)) and not z.real > 1


# Arb's error bounds hold only where the integrand is analytic, so near a branch cut it must see NaN.
def _call(analytic: bool, function: Any, argument: Any) -> acb:
    z = acb(argument)
    if issubclass(function, sympy.Abs):
        return z.real_abs(analytic=analytic)
    if function is sympy.log or function in BASED_LOGS:
        return z.log(analytic=analytic) / (1 if function is sympy.log else arb(function.radix).log())
    return acb(arb.nan()) if analytic and _touches_cut(function, z) else BALLS.call(function, z)


def _power(analytic: bool, base: Any, exponent: Any) -> acb:
    if isinstance(exponent, fmpq) and exponent.q == 1:
        return acb(base) ** int(exponent)
    if isinstance(exponent, fmpq) and exponent.q == 2:
        return acb(base).sqrt(analytic=analytic) ** int(exponent.p)
    if isinstance(exponent, fmpq) and exponent > 0 and not analytic and acb(base).contains(0):
        reach = arb(0, abs(acb(base)).abs_upper() ** exponent)
        return acb(reach, reach)
    return acb(base).pow(acb(exponent), analytic=analytic)


_COMPLEX = {
    analytic: replace(BALLS, call=partial(_call, analytic), power=partial(_power, analytic))
    for analytic in (False, True)
}


def enclose_integral(
    integrand: sympy.Expr,
    variable: sympy.Symbol,
    low: arb,
    high: arb,
    bits: int,
    values: Mapping[sympy.Symbol, arb],
) -> arb:
    """Not finite where the integrand is unbounded."""

    def at(point: acb, analytic: bool) -> acb:
        return acb(evaluate(integrand, _COMPLEX[bool(analytic)], {**values, variable: point}))

    result = acb.integral(at, low, high, eval_limit=_MOST_EVALUATIONS_PER_BIT * bits)
    return result.real if result.is_finite() and result.imag.contains(0) else arb.nan()


def without_root_singularities(
    integrand: sympy.Expr, x: sympy.Symbol, low: sympy.Expr, high: sympy.Expr
) -> tuple[sympy.Expr, sympy.Expr, sympy.Expr]:
    """Put x = low + (high − low)·sin²t where a square root vanishes at an end, as Chebyshev's weight does.

    Returns the new integrand, with `x` standing for t, and its limits.
    """
    sine, cosine, width = sympy.Dummy(positive=True), sympy.Dummy(positive=True), high - low
    roots = {}
    for root in integrand.atoms(sympy.Pow):
        if root.exp.is_Rational and root.exp.q == 2 and root.base.has(x) and root.base.is_polynomial(x):
            rest, vanishing = root.base, sympy.S.One
            for end, distance, square in ((low, x - low, sine**2), (high, high - x, cosine**2)):
                if rest.subs(x, end).expand() == 0:
                    rest, vanishing = sympy.quo(rest, distance, x), vanishing * width * square
            if vanishing != 1:
                roots[root] = vanishing**root.exp * rest**root.exp
    if not roots:
        return integrand, low, high
    changed = integrand.xreplace(roots).xreplace({x: low + width * sine**2}) * 2 * width * sine * cosine
    return (
        sympy.expand_mul(changed).xreplace({sine: sympy.sin(x), cosine: sympy.cos(x)}),
        sympy.S.Zero,
        sympy.pi / 2,
    )
