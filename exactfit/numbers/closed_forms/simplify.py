"""The simplest closed form that can be proved within a budget. Nothing here guesses without proof."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import sympy
from flint import arb, fmpq

from exactfit.numbers.closed_forms import forms
from exactfit.numbers.closed_forms.atoms import Expansion, expanded_terms, independent_atoms
from exactfit.numbers.closed_forms.exponentials import as_exponentials
from exactfit.numbers.closed_forms.expressions import normal_form
from exactfit.numbers.closed_forms.quotients import Budget, TooLong
from exactfit.numbers.columns import Form, to_form
from exactfit.numbers.digits import magnitude, sign_of, to_places
from exactfit.numbers.evaluate import FORMS, enclose, evaluate
from exactfit.numbers.precision import working

# The larger budget is spent only on symbols, or where the digits hint at a rational.
_TIDY_BUDGET = 300_000
_PROOF_BUDGET = 6_000_000
_MOST_TIDIED_ATOMS = 14  # with more, a normal form is hardly ever short
_GUESS_BITS = 384
_SPARE_BITS = 40  # by which a ball is more accurate than a guess is long
_GUESS_DIGITS = 12


def simplest(form: sympy.Expr, ball: arb | None) -> Form:
    """An equal form: the short normal form where there is one, else `form` as it is.

    `ball` encloses it; a form that may hold symbols has none.
    """
    guess = None if ball is None else short_rational_in(ball)
    if guess is not None and proves_zero(forms.subtract(form, guess)):
        return guess
    return _tidied(form, ball is None)


@lru_cache(maxsize=64)
def _tidied(form: sympy.Expr, symbolic: bool) -> Form:
    """Kept, because a page is built again from the same data at each change of its options."""
    with suppress(TooLong):
        if symbolic or independent_atoms(form) <= _MOST_TIDIED_ATOMS:
            return _normal(form, Budget(_PROOF_BUDGET if symbolic else _TIDY_BUDGET))
    return form


def proves_zero(form: Form) -> bool:
    """True when `form` is proved zero, for every value of its symbols. False decides nothing."""
    budget = Budget(_PROOF_BUDGET)
    with suppress(TooLong):
        prepared = _prepared(form, budget)
        if _vanishes(prepared, budget):
            return True
        return (exponentials := as_exponentials(prepared)) is not None and _vanishes(exponentials, budget)
    return False


def _vanishes(form: Form, budget: Budget) -> bool:
    return bool(form == 0 if isinstance(form, fmpq) else Expansion(form, budget).quotient.top == 0)


def short_rational_in(ball: arb) -> fmpq | None:
    """A rational so short that it can hardly lie in the ball by chance. It is a guess, still to be proved."""
    with working(_GUESS_BITS):
        if ball.contains(0):
            return fmpq(0)
        if not 1e-300 < abs(ball) < 1e300:
            return None
        room = min(ball.rel_accuracy_bits(), _GUESS_BITS) - _SPARE_BITS
        guesses = _short_rationals_near(ball.mid().fmpq(), room)
        return next((guess for guess in guesses if ball.overlaps(arb(guess))), None)


def _short_rationals_near(number: fmpq, bits: int) -> Iterator[fmpq]:
    """The convergents of its continued fraction, and a decimal such as 1.5e-90, as far as they fit `bits`."""
    rest, before, last = number, (0, 1), (1, 0)
    while True:
        whole = rest.floor()
        before, last = last, (whole * last[0] + before[0], whole * last[1] + before[1])
        if last[0].bit_length() + last[1].bit_length() > bits:
            break
        yield fmpq(*last)
        if rest == whole:
            return
        rest = 1 / (rest - whole)
    if bits >= 4 * _GUESS_DIGITS:
        yield to_places(number, _GUESS_DIGITS - 1 - magnitude(number))


def _normal(form: Form, budget: Budget) -> Form:
    prepared = _prepared(form, budget)
    if isinstance(prepared, fmpq) or not prepared.args:
        return prepared
    normal = normal_form(Expansion(prepared, budget))
    return form if normal is None else normal


def _prepared(form: Form, budget: Budget) -> Form:
    """`form` with the arguments of its functions simplified, and logarithms and exponentials split."""
    if isinstance(form, fmpq):
        return form
    rules = replace(FORMS, call=partial(_prepared_call, budget), power=partial(_prepared_power, budget))
    return evaluate(form, rules)


def _sign(form: Form) -> int:
    """1 or -1 where that is proved for every value of the symbols, else 0."""
    if not isinstance(form, fmpq) and form.free_symbols:
        return 1 if form.is_positive else 0
    with working(_GUESS_BITS):
        return sign_of(enclose(form))


def _prepared_power(budget: Budget, base: Form, exponent: Form) -> Form:
    exponent = _normal(exponent, budget)
    if isinstance(exponent, fmpq) and exponent.q == 1:
        return forms.power(base, exponent)
    base = _normal(base, budget)
    if not isinstance(exponent, fmpq) and _sign(base) > 0:
        return _prepared_call(budget, sympy.exp, forms.multiply([exponent, _logarithm(base)]))
    if isinstance(base, sympy.Mul) and all(_sign(to_form(factor)) > 0 for factor in base.args):
        return forms.multiply(_prepared_power(budget, to_form(factor), exponent) for factor in base.args)
    if isinstance(base, sympy.Pow | sympy.exp) and _sign(to_form(base.base)) > 0:
        return _prepared_power(budget, to_form(base.base), forms.multiply([to_form(base.exp), exponent]))
    return forms.power(base, exponent)


def _prepared_call(budget: Budget, function: Any, argument: Form) -> Form:
    argument = _normal(argument, budget)
    if issubclass(function, sympy.Abs) and (sign := _sign(argument)):
        return forms.multiply([fmpq(sign), argument])
    if function is sympy.log:
        return _logarithm(argument)
    if function is sympy.exp and not isinstance(argument, fmpq):
        return _exponential(argument)
    return forms.call(function, argument)


def _logarithm(argument: Form) -> Form:
    if argument is sympy.E:
        return fmpq(1)
    if isinstance(argument, sympy.Mul) and all(_sign(to_form(factor)) > 0 for factor in argument.args):
        return forms.add(_logarithm(to_form(factor)) for factor in argument.args)
    if isinstance(argument, sympy.Pow | sympy.exp) and _sign(to_form(argument.base)) > 0:
        return forms.multiply([to_form(argument.exp), _logarithm(to_form(argument.base))])
    return forms.call(sympy.log, argument)


def _exponential(argument: sympy.Expr) -> Form:
    return forms.multiply(
        forms.power(to_form(rest.args[0]), times)
        if isinstance(rest, sympy.log)
        else forms.call(sympy.exp, forms.multiply([times, to_form(rest)]))
        for times, rest in expanded_terms(argument)
    )
