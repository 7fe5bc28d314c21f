"""Tails and table values of F and χ². Student's t and the normal need no more: t² is F(1, df), and z² is χ²(1)."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache, partial

import sympy
from flint import arb, fmpq

from exactfit.numbers.closed_forms import forms
from exactfit.numbers.columns import Form
from exactfit.numbers.precision import FIRST_BITS, working
from exactfit.numbers.value import Value

_MOST_CLOSED_FORM_DF = 60
_MOST_CANCELLED_BITS = 30_000
_GUARD_BITS = 64

Tail = Callable[[arb, int], arb]  # P(X > point) for an exact point, to so many bits


def _tail_of(statistic: Value, tail: Tail, closed_form: Callable[[], Form | None]) -> Value:
    def enclosure(bits: int) -> arb:
        ball = statistic.ball(bits)
        return tail(ball.lower(), bits).union(tail(ball.upper(), bits)) if ball.is_finite() else ball

    if not statistic.defined:
        return statistic
    return Value(
        enclosure, closed_form, statistic.effort, statistic.from_symbols, min(statistic.most_bits, 1024)
    )


def _quantile(alpha: fmpq, tail: Tail, log_density: Callable[[arb], arb], start: int, stride: int) -> Value:
    """Newton's method for ln tail against ln X, whose density is given. That curve is concave, so it
    converges from the right. Steps are at most `stride`, and the tail on both sides proves the result."""

    def enclosure(bits: int) -> arb:
        extra = bits + _GUARD_BITS + alpha.height_bits()
        with working(extra):
            point, goal, margin = arb(start), arb(alpha).log(), arb(2) ** -bits
            for _step in range(200 + 2 * alpha.height_bits()):
                beyond = tail(point, extra)
                step = ((beyond.log() - goal) * beyond / log_density(point).exp()).mid()
                point = (point * step.min(arb(stride)).exp()).mid()
                if abs(step) < arb(2) ** -(bits // 2 + 16):
                    break
            low, high = (point * (1 - margin)).mid(), (point * (1 + margin)).mid()
            return low.union(high) if tail(low, extra) > alpha > tail(high, extra) else arb.nan()

    return Value(enclosure, most_bits=1024)


def _f_tail_at(top: int, bottom: int, point: arb, bits: int) -> arb:
    if not point > 0:
        return arb(1)

    def beta(first: int, second: int, share: arb | int) -> arb:
        return (share / (bottom + top * point)).beta_lower(arb(first) / 2, arb(second) / 2, regularized=True)

    with working(min(bits, FIRST_BITS) + _GUARD_BITS):
        rough = beta(bottom, top, bottom)
        lost = -float(rough.log()) * 1.45 if rough > 0 else 0.0
    if bits <= FIRST_BITS and rough.rel_accuracy_bits() >= bits:
        return rough
    # Near 1 Arb's beta function is slow at high precision, and the other tail is not.
    other_tail = top * point < bottom and lost < _MOST_CANCELLED_BITS
    with working(bits + _GUARD_BITS + (int(lost) if other_tail else 0)):
        return 1 - beta(top, bottom, top * point) if other_tail else beta(bottom, top, bottom)


def f_tail(statistic: Value, top: int, bottom: int) -> Value:
    """P(F > statistic), with `top` and `bottom` degrees of freedom."""

    def closed_form() -> Form | None:
        if statistic.form is None or (top % 2 and bottom % 2) or max(top, bottom) > _MOST_CLOSED_FORM_DF:
            return fmpq(1) if statistic.rational == 0 else None
        share = forms.divide(
            fmpq(bottom), forms.add([fmpq(bottom), forms.multiply([fmpq(top), statistic.form])])
        )
        if top % 2 == 0:
            return _finite_beta(share, bottom, top // 2)
        return forms.subtract(fmpq(1), _finite_beta(forms.subtract(fmpq(1), share), top, bottom // 2))

    return _tail_of(statistic, partial(_f_tail_at, top, bottom), closed_form)


def _finite_beta(x: Form, twice_a: int, b: int) -> Form:
    """I_x(a, b) for a whole b, where its series ends."""
    a, rest = fmpq(twice_a, 2), forms.subtract(fmpq(1), x)
    terms, coefficient = [], fmpq(1)
    for j in range(b):
        terms.append(forms.multiply([coefficient, forms.power(rest, fmpq(j))]))
        coefficient *= (a + j) / (j + 1)
    return forms.multiply([forms.power(x, a), forms.add(terms)])


@lru_cache(maxsize=256)
def f_quantile(alpha: fmpq, top: int, bottom: int) -> Value:
    """The table value: P(F > value) = alpha."""
    if top == 2:
        return (Value.of(alpha) ** Value.of(fmpq(-2, bottom)) - 1) * bottom / 2
    if bottom == 2:
        share = Value.of(1 - alpha) ** Value.of(fmpq(2, top))
        return share / (1 - share) * 2 / top

    def log_density(point: arb) -> arb:
        a, b, ratio = arb(top) / 2, arb(bottom) / 2, top * point / bottom
        return a * ratio.log() - (a + b) * ratio.log1p() - a.lgamma() - b.lgamma() + (a + b).lgamma()

    # With many degrees of freedom a long stride would land where the tail is slow to compute.
    stride = max(1, int(math.log(int(alpha.q)) - math.log(int(alpha.p))) // bottom)
    return _quantile(alpha, partial(_f_tail_at, top, bottom), log_density, 1, stride)


def _chi2_tail_at(freedom: int, point: arb, bits: int) -> arb:
    with working(bits + _GUARD_BITS + freedom):
        return (point / 2).gamma_upper(arb(freedom) / 2, regularized=1) if point > 0 else arb(1)


def chi2_tail(statistic: Value, freedom: int) -> Value:
    """P(χ² > statistic)."""

    def closed_form() -> Form | None:
        if statistic.form is None or freedom % 2 or freedom > _MOST_CLOSED_FORM_DF:
            return fmpq(1) if statistic.rational == 0 else None
        half = forms.multiply([fmpq(1, 2), statistic.form])
        terms = (
            forms.divide(forms.power(half, fmpq(j)), fmpq(math.factorial(j))) for j in range(freedom // 2)
        )
        return forms.multiply([forms.call(sympy.exp, forms.subtract(fmpq(0), half)), forms.add(terms)])

    return _tail_of(statistic, partial(_chi2_tail_at, freedom), closed_form)


@lru_cache(maxsize=256)
def chi2_quantile(alpha: fmpq, freedom: int) -> Value:
    """The table value: P(χ² > value) = alpha."""
    if freedom == 2:
        return Value.of(1 / alpha).apply(sympy.log) * 2

    def log_density(point: arb) -> arb:
        return (point / 2).log() * freedom / 2 - point / 2 - (arb(freedom) / 2).lgamma()

    return _quantile(alpha, partial(_chi2_tail_at, freedom), log_density, freedom, 1)
