"""One definite integral as a Value: digits from Arb, and a closed form if SymPy finds one promptly."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache

import sympy
from flint import arb

from exactfit.errors import DomainError, UndecidedError
from exactfit.i18n import _
from exactfit.numbers.columns import Form
from exactfit.numbers.evaluate import FORMS, enclose, evaluate
from exactfit.numbers.functions import BASED_LOGS, ELEMENTARY
from exactfit.numbers.precision import FIRST_BITS, working
from exactfit.numbers.value import Effort, Value, value_of
from exactfit.solve.deadline import within
from exactfit.solve.quadrature import enclose_integral, without_root_singularities
from exactfit.syntax.printing import ordered, plain

_PROMPT_SECONDS = 1.5
_ONLY_HOPE_SECONDS = 8.0  # where Arb cannot do without the closed form
_CHEAP_BITS = 2 * FIRST_BITS
# Arb can enclose these too.
_SPECIAL = (
    sympy.erf,
    sympy.erfi,
    sympy.erfc,
    sympy.Si,
    sympy.Ci,
    sympy.Ei,
    sympy.Shi,
    sympy.Chi,
    sympy.gamma,
)
_WAVES = (sympy.exp, sympy.sin, sympy.cos, sympy.sinh, sympy.cosh)


def integral(
    integrand: sympy.Expr,
    x: sympy.Symbol,
    low: sympy.Expr,
    high: sympy.Expr,
    values: Mapping[sympy.Symbol, Value],
    failures: list[sympy.Expr],
) -> Value:
    """One problem's integrals share `failures`: once SymPy fails on one, the rest are not waited for."""
    finite = not (low.is_infinite or high.is_infinite)
    if finite and (primitive := _elementary_primitive(integrand, x)) is not None:
        ends = [value_of(primitive, {**values, x: Value.of(end)}) for end in (low, high)]
        return ends[1] - ends[0]
    symbolic = bool((integrand.free_symbols | low.free_symbols | high.free_symbols) - {x} - values.keys())
    smooth, start, end = (
        without_root_singularities(integrand, x, low, high) if finite else (integrand, low, high)
    )

    @cache
    def by_arb(bits: int) -> arb:
        balls = {symbol: value.ball(bits) for symbol, value in values.items()}
        with working(bits):
            return (
                enclose_integral(smooth, x, enclose(start), enclose(end), bits, balls)
                if finite
                else arb.nan()
            )

    proper = by_arb(FIRST_BITS).is_finite()
    if proper and low == -high and integrand.xreplace({x: -x}) == -integrand:
        return Value.of(0)

    @cache
    def closed_form() -> Form | None:
        seconds = _PROMPT_SECONDS if proper else _ONLY_HOPE_SECONDS
        found = None if values or (proper and failures) else _by_sympy(integrand, x, low, high, seconds)
        if found is None or found.is_infinite:
            failures.extend([integrand] * (not values))
            return None
        form = evaluate(found, FORMS)
        with working(FIRST_BITS):  # SymPy's integrals are sometimes wrong
            ball = enclose(form)
            return form if ball.is_finite() and (not proper or ball.overlaps(by_arb(FIRST_BITS))) else None

    if not proper:
        _require_closed_form(integrand, x, low, high, closed_form())

    def enclosure(bits: int) -> arb:
        form = None if proper and bits <= _CHEAP_BITS else closed_form()
        return by_arb(bits) if form is None else enclose(form)

    return Value(enclosure, closed_form, Effort.QUICK, symbolic, most_bits=4 * _CHEAP_BITS)


def _require_closed_form(
    integrand: sympy.Expr, x: sympy.Symbol, low: sympy.Expr, high: sympy.Expr, form: Form | None
) -> None:
    if form is not None:
        return
    fields = {"integrand": plain(ordered(integrand)), "low": plain(low), "high": plain(high)}
    found = _by_sympy(integrand, x, low, high, _ONLY_HOPE_SECONDS)
    if found is not None and found.is_infinite:
        raise DomainError(_("The integral of {integrand} from {low} to {high} diverges.", **fields))
    raise UndecidedError(
        _(
            "The integral of {integrand} from {low} to {high} is improper, "
            "and no closed form proves its value.",
            **fields,
        )
    )


def _elementary_primitive(integrand: sympy.Expr, x: sympy.Symbol) -> sympy.Expr | None:
    """For the textbook's usual integrands, a polynomial alone or times one wave, by parts and at once."""
    polynomial, wave = sympy.S.One, sympy.S.One
    for factor in sympy.Mul.make_args(integrand):
        if factor.is_polynomial(x):
            polynomial *= factor
        elif wave == 1 and factor.func in _WAVES and (rate := factor.args[0].diff(x)).is_number:
            wave = factor
        else:
            return None
    remaining = sympy.Poly(polynomial, x)
    if wave == 1:
        return remaining.integrate().as_expr()
    primitive = sympy.S.Zero
    while not remaining.is_zero:
        wave = wave.diff(x) / (rate**2 * (-1 if wave.has(sympy.sin, sympy.cos) else 1))  # its primitive
        primitive, remaining = primitive + remaining.as_expr() * wave, -remaining.diff()
    return primitive


@lru_cache(maxsize=1024)
def _by_sympy(
    integrand: sympy.Expr, x: sympy.Symbol, low: sympy.Expr, high: sympy.Expr, seconds: float
) -> sympy.Expr | None:
    real = sympy.Dummy(positive=True) if low.is_nonnegative else sympy.Dummy(real=True)
    plain_integrand = integrand.rewrite(list(BASED_LOGS), sympy.log).xreplace({x: real})
    with suppress(Exception):  # SymPy gives up in many ways
        found = within(seconds, lambda: sympy.integrate(plain_integrand, (real, low, high)))
        if found is not None and not found.has(sympy.Integral, sympy.I, sympy.nan, sympy.AccumBounds):
            if found.is_infinite or found.has(sympy.oo, -sympy.oo, sympy.zoo):
                return sympy.oo
            if all(call.func in (*ELEMENTARY, *_SPECIAL) for call in found.atoms(sympy.Function)):
                return found
    return None
