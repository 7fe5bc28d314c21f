"""One definite integral as a Value: digits from Arb, and a closed form if SymPy finds one promptly."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache

import sympy
from flint import arb
from sympy.simplify.fu import TR8

from exactfit.numbers.columns import Form
from exactfit.numbers.enclosed import Effort
from exactfit.numbers.evaluate import FORMS, enclose, evaluate
from exactfit.numbers.functions import BASED_LOGS, ELEMENTARY
from exactfit.numbers.precision import FIRST_BITS, working
from exactfit.numbers.value import Value, total, value_of
from exactfit.problem.sources.budget import within
from exactfit.problem.sources.quadrature import Quadrature
from exactfit.problem.sources.symbols import positive_symbols, refuse_moving_poles

_MOST_CALLS = 2_500_000
_MOST_CALLS_WITH_SYMBOLS = 15_000_000  # there are no digits to fall back on
_CHEAP_BITS = 2 * FIRST_BITS
# Arb can enclose these too.
_SPECIAL = (
    sympy.erf, sympy.erfi, sympy.erfc, sympy.Si, sympy.Ci, sympy.Ei, sympy.Shi, sympy.Chi, sympy.gamma,
)  # fmt: skip
_CURVATURES = {sympy.sin: 1, sympy.cos: 1, sympy.sinh: -1, sympy.cosh: -1}  # f″ = −curvature·f
_MOST_MULTIPLIED_WAVES = 6


def integral(
    integrand: sympy.Expr,
    x: sympy.Symbol,
    low: sympy.Expr,
    high: sympy.Expr,
    values: Mapping[sympy.Symbol, Value],
    failures: list[sympy.Expr],
) -> Value:
    """One problem's integrals share `failures`: once SymPy fails on one, the rest are not waited for."""
    if (elementary := _by_parts(integrand, x, low, high, values)) is not None:
        return elementary
    symbolic = bool((integrand.free_symbols | low.free_symbols | high.free_symbols) - {x} - values.keys())
    refuse_moving_poles(integrand, x, low, high, values)
    quadrature = Quadrature(integrand, x, low, high)

    @cache
    def by_arb(bits: int) -> arb:
        balls = {symbol: value.ball(bits) for symbol, value in values.items()}
        with working(bits):
            return quadrature.enclosure(bits, balls)

    first = by_arb(FIRST_BITS)  # or the refusal
    if low == -high and integrand.xreplace({x: -x}) == -integrand:
        return Value.of(0)

    @cache
    def closed_form() -> Form | None:
        found = None if values or failures else _by_sympy(integrand, x, low, high)
        if found is None:
            if not values:
                failures.append(integrand)
            return None
        form = evaluate(found, FORMS)
        with working(8 * FIRST_BITS):  # SymPy's integrals are sometimes wrong
            ball = enclose(form)
            return form if first.contains(ball) else None

    def enclosure(bits: int) -> arb:
        form = closed_form() if bits > _CHEAP_BITS or closed_form.cache_info().currsize else None
        return by_arb(bits) if form is None else enclose(form)

    return Value(enclosure, closed_form, Effort.QUICK, symbolic, most_bits=2 * _CHEAP_BITS)


def _by_parts(
    integrand: sympy.Expr,
    x: sympy.Symbol,
    low: sympy.Expr,
    high: sympy.Expr,
    values: Mapping[sympy.Symbol, Value],
) -> Value | None:
    """The textbook's usual integrands, a polynomial times exponentials and sines, exactly and at once."""
    polynomial, exponent, waves = sympy.S.One, sympy.S.Zero, []
    for factor in sympy.Mul.make_args(integrand):
        base, power = factor.as_base_exp()
        if factor.is_polynomial(x):
            polynomial *= factor
        elif base is sympy.E and not power.diff(x).has(x):
            exponent += power
        elif base.func in _CURVATURES and not base.args[0].diff(x).has(x) and power.is_Integer and power > 0:
            waves += [base] * int(power)
        else:
            return None
    growth = exponent.diff(x)
    rates = (growth * sympy.sign(end) for end in (low, high) if end.is_infinite)
    if len(waves) > _MOST_MULTIPLIED_WAVES or not all(
        Value.of(rate).sign() == -1
        or rate.xreplace(positive_symbols(rate.free_symbols - values.keys(), low, high)).is_negative
        for rate in rates
    ):
        return None
    primitives = []
    for term in sympy.Add.make_args(TR8(sympy.Mul(*waves)) if len(waves) > 1 else sympy.Mul(*waves)):
        constant, wave = term.as_independent(x, as_Add=False)
        hyperbolic_tail = _CURVATURES.get(wave.func) == -1 and (low.is_infinite or high.is_infinite)
        if (wave != 1 and wave.func not in _CURVATURES) or hyperbolic_tail:
            return None
        primitives.append(_primitive(sympy.Poly(constant * polynomial, x), exponent, wave, x))
    if None in primitives:
        return None
    return total(
        way * value_of(primitive, {**values, x: Value.of(end)})
        for primitive in primitives
        for way, end in ((-1, low), (1, high))
        if not end.is_infinite
    )


def _primitive(
    polynomial: sympy.Poly, exponent: sympy.Expr, wave: sympy.Expr, x: sympy.Symbol
) -> sympy.Expr | None:
    """f = exp(exponent)·wave has f″ = 2·growth·f′ − divisor·f, whence ∫f = (2·growth·f − f′)/divisor."""
    growth, factor = exponent.diff(x), sympy.exp(exponent) * wave
    if not factor.has(x):
        return polynomial.integrate().as_expr() * factor
    divisor = growth**2 + (_CURVATURES[wave.func] * wave.args[0].diff(x) ** 2 if wave != 1 else 0)
    if Value.of(divisor).is_zero() is not False:
        return None
    primitive = sympy.S.Zero
    while not polynomial.is_zero:
        factor = sympy.expand_mul((2 * growth * factor - factor.diff(x)) / divisor, deep=False)
        primitive, polynomial = primitive + polynomial.as_expr() * factor, -polynomial.diff()
    return primitive


@lru_cache(maxsize=1024)
def _by_sympy(integrand: sympy.Expr, x: sympy.Symbol, low: sympy.Expr, high: sympy.Expr) -> sympy.Expr | None:
    """A result that holds for only some positive values of the symbols is a Piecewise, and is dropped."""
    positive = positive_symbols(integrand.free_symbols - {x}, low, high)
    low, high = low.xreplace(positive), high.xreplace(positive)
    real = (
        sympy.Dummy(positive=True)
        if low.is_nonnegative and high.is_extended_positive
        else sympy.Dummy(real=True)
    )
    plain_integrand = integrand.rewrite(list(BASED_LOGS), sympy.log).xreplace({**positive, x: real})
    calls = _MOST_CALLS_WITH_SYMBOLS if positive else _MOST_CALLS
    with suppress(Exception):  # SymPy gives up in many ways
        found = within(calls, lambda: sympy.integrate(plain_integrand, (real, low, high)))
        unusable = (sympy.Integral, sympy.I, sympy.nan, sympy.AccumBounds, sympy.oo, -sympy.oo, sympy.zoo)
        if found is None or found.has(*unusable):
            return None
        if all(call.func in (*ELEMENTARY, *_SPECIAL) for call in found.atoms(sympy.Function)):
            return found.xreplace({stand_in: symbol for symbol, stand_in in positive.items()})
    return None
