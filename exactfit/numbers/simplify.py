"""The simplest closed form that can be proved within a budget. Nothing here guesses without proof."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial, reduce
from typing import Any

import sympy
from flint import arb, fmpq, fmpq_mpoly

from exactfit.numbers import forms
from exactfit.numbers.atoms import Expansion, exponent_terms, independent_atoms
from exactfit.numbers.columns import Form, to_form, to_sympy
from exactfit.numbers.evaluate import FORMS, enclose, evaluate
from exactfit.numbers.precision import working
from exactfit.numbers.quotients import TooLong

# Budgets count products of monomials. The larger is spent only where the digits hint at a rational.
_TIDY_BUDGET = 20_000
_PROOF_BUDGET = 5_000_000
_MOST_TIDIED_ATOMS = 14  # with more, a normal form is hardly ever short
_MOST_TERMS = 40
_MOST_SYMBOLIC_TERMS = 600
_LONGEST_RADICAND_BITS = 600  # SymPy tries to factor what stands under a root
_LONGEST_JOINED_LOG_BITS = 48
_LONGEST_EXPANDED_ARGUMENT = 1500
_LONGEST_EXPONENT = 20
_HIGHEST_WRITTEN_ROOT = 100
_GUESS_BITS = 384


def simplest(form: sympy.Expr, ball: arb | None) -> Form:
    """An equal form: the short normal form where there is one, else `form` as it is.

    `ball` encloses it; a form that may hold symbols has none.
    """
    if ball is None:
        return _normal(form, 20 * _TIDY_BUDGET)
    guess = short_rational_in(ball)
    if guess is not None and proves_zero(forms.subtract(form, guess)):
        return guess
    return _normal(form, _TIDY_BUDGET) if independent_atoms(form) <= _MOST_TIDIED_ATOMS else form


def proves_zero(form: Form) -> bool:
    """True when `form` is proved zero, for every value of its symbols. False decides nothing."""
    if isinstance(form, fmpq):
        return bool(form == 0)
    prepared = _prepared(form, _PROOF_BUDGET)
    if _vanishes(prepared):
        return True
    circular = not isinstance(prepared, fmpq) and prepared.has(*_AS_EXPONENTIALS)
    return circular and _vanishes(evaluate(prepared, _EXPONENTIAL))


def _vanishes(form: Form) -> bool:
    try:
        return bool(form == 0 if isinstance(form, fmpq) else Expansion(form, _PROOF_BUDGET).quotient.top == 0)
    except TooLong:
        return False


def short_rational_in(ball: arb) -> fmpq | None:
    """A rational so short that it can hardly lie in the ball by chance. It is a guess, still to be proved."""
    with working(_GUESS_BITS):
        if ball.contains(0):
            return fmpq(0)
        accuracy = min(ball.rel_accuracy_bits(), _GUESS_BITS)
        if accuracy < 64 or not 2.0**-200 < abs(ball) < 2.0**200:
            return None
        rest, before, last = ball.mid().fmpq(), (0, 1), (1, 0)
        while True:  # convergents of the continued fraction
            whole = rest.floor()
            before, last = last, (whole * last[0] + before[0], whole * last[1] + before[1])
            if last[0].bit_length() + last[1].bit_length() > accuracy - 40:
                return None
            if rest == whole or ball.overlaps(enclose(fmpq(*last))):
                return fmpq(*last)
            rest = 1 / (rest - whole)


@lru_cache(maxsize=4096)
def _normal(form: Form, budget: int) -> Form:
    prepared = form if isinstance(form, fmpq) else _prepared(form, budget)
    if isinstance(prepared, fmpq):
        return prepared
    try:
        expansion = Expansion(prepared, budget)
        top, bottom = expansion.quotient
        symbolic = any(of.is_Symbol for _kind, of, _steps in expansion.generators)
        if len(top) + len(bottom) > (_MOST_SYMBOLIC_TERMS if symbolic else _MOST_TERMS):
            return form
        if bottom.is_one():
            return to_form(_written(expansion, top))
        if len(bottom) == 1 and isinstance(divisor := _written(expansion, bottom), type(sympy.E) | sympy.exp):
            return sympy.Add(*(term / divisor for term in sympy.Add.make_args(_written(expansion, top))))
        top_content, bottom_content = _content(top), _content(bottom)
        parts = _written(expansion, top / top_content), 1 / _written(expansion, bottom / bottom_content)
        return to_form(sympy.Mul(to_sympy(top_content / bottom_content), *parts))
    except TooLong:
        return form


def _content(polynomial: fmpq_mpoly) -> fmpq:
    content = reduce(fmpq.gcd, polynomial.coeffs(), fmpq(0))
    return -content if all(coefficient < 0 for coefficient in polynomial.coeffs()) else content


def _written(expansion: Expansion, polynomial: fmpq_mpoly) -> sympy.Expr:
    terms, logs = [], {}
    for coefficient, powers in expansion.monomials(polynomial):
        factors = [(*expansion.generators[index], power) for index, power in powers.items()]
        if len(factors) == 1 and factors[0][0] == "log" and factors[0][3] == 1:
            logs[to_form(factors[0][1])] = coefficient
        else:
            terms.append(sympy.Mul(to_sympy(coefficient), *(_generator_power(*part) for part in factors)))
    return sympy.Add(*terms, *_joined_logs(logs))


def _generator_power(kind: str, of: sympy.Expr, steps: int, power: int) -> sympy.Expr:
    exponent = sympy.Rational(power, steps)
    if kind == "log":
        return sympy.log(of) ** power
    if kind == "root" and (of.p.bit_length() > _LONGEST_RADICAND_BITS or exponent.q > _HIGHEST_WRITTEN_ROOT):
        raise TooLong
    # SymPy would fold the logarithms of a long exponent into one huge base.
    if forms.length(of) > (
        _LONGEST_EXPONENT if kind == "exp" and of.has(sympy.log) else _LONGEST_EXPANDED_ARGUMENT
    ):
        raise TooLong
    return sympy.exp(exponent * of) if kind == "exp" else of**exponent


def _joined_logs(logs: dict[fmpq, fmpq]) -> list[sympy.Expr]:
    """ln 2 + ln 5 as ln 10, where the joined number is short."""
    shared = reduce(fmpq.gcd, logs.values(), fmpq(0))
    bits = sum(abs(times / shared) * number.height_bits() for number, times in logs.items())
    if len(logs) > 1 and bits <= _LONGEST_JOINED_LOG_BITS:
        joined = math.prod(number ** int(times / shared) for number, times in logs.items())
        logs = {joined: shared} if joined > 1 else {1 / joined: -shared}
    return [to_sympy(times) * sympy.log(to_sympy(number)) for number, times in logs.items()]


def _prepared(form: sympy.Expr, budget: int) -> Form:
    """`form` with the arguments of its functions simplified, and logarithms and exponentials split."""
    rules = replace(FORMS, call=partial(_prepared_call, budget), power=partial(_prepared_power, budget))
    return evaluate(form, rules)


def _sign(form: Form) -> int:
    """1 or -1 where that is proved for every value of the symbols, else 0."""
    if not isinstance(form, fmpq) and form.free_symbols:
        return 1 if form.is_positive else 0
    with working(_GUESS_BITS):
        ball = enclose(form)
        return 1 if ball > 0 else -1 if ball < 0 else 0


def _prepared_power(budget: int, base: Form, exponent: Form) -> Form:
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


def _prepared_call(budget: int, function: Any, argument: Form) -> Form:
    if issubclass(function, sympy.Abs) and (sign := _sign(argument)):
        return forms.multiply([fmpq(sign), argument])
    argument = _normal(argument, budget)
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


def _expanded(argument: sympy.Expr) -> list[tuple[fmpq, sympy.Expr]]:
    short = forms.length(argument) <= _LONGEST_EXPANDED_ARGUMENT
    if short and not any(power.exp.is_negative and power.base.is_Add for power in argument.atoms(sympy.Pow)):
        argument = sympy.expand_mul(argument)
    return exponent_terms(argument)


def _exponential(argument: sympy.Expr) -> Form:
    return forms.multiply(
        forms.power(to_form(rest.args[0]), times)
        if isinstance(rest, sympy.log)
        else forms.call(sympy.exp, forms.multiply([times, to_form(rest)]))
        for times, rest in _expanded(argument)
    )


def _wave(unit: sympy.Expr, sign: int, argument: Form) -> Form:
    """(e^(unit·argument) ± e^(-unit·argument)) / 2, over `unit` for the odd one."""
    terms = _expanded(to_sympy(argument))
    rising, falling = (
        sympy.exp(
            sympy.Add(*(way * to_sympy(times) * (unit * rest) for times, rest in terms)), evaluate=False
        )
        for way in (1, -1)
    )
    total = forms.add([rising, forms.multiply([fmpq(sign), falling])])
    return forms.multiply([fmpq(1, 2), total, to_form(1 / unit) if sign < 0 else fmpq(1)])


_Wave = Callable[[Form], Form] | None
_SIN, _COS, _SINH, _COSH = (partial(_wave, unit, sign) for unit in (sympy.I, sympy.S.One) for sign in (-1, 1))
_AS_EXPONENTIALS: dict[Any, tuple[_Wave, _Wave]] = {
    sympy.sin: (_SIN, None), sympy.cos: (_COS, None), sympy.tan: (_SIN, _COS),
    sympy.csc: (None, _SIN), sympy.sec: (None, _COS), sympy.cot: (_COS, _SIN),
    sympy.sinh: (_SINH, None), sympy.cosh: (_COSH, None), sympy.tanh: (_SINH, _COSH),
    sympy.csch: (None, _SINH), sympy.sech: (None, _COSH), sympy.coth: (_COSH, _SINH),
}  # fmt: skip


def _exponential_call(function: Any, argument: Form) -> Form:
    if function not in _AS_EXPONENTIALS:
        return forms.call(function, argument)
    top, bottom = (wave(argument) if wave else fmpq(1) for wave in _AS_EXPONENTIALS[function])
    return forms.divide(top, bottom)


def _exponential_power(base: Form, exponent: Form) -> Form:
    """√2, √3 and √6 as cosines, so that they meet the other roots of unity."""
    if isinstance(base, fmpq) and base in (2, 3, 6) and isinstance(exponent, fmpq) and exponent.q == 2:
        angles = [sympy.pi / part for prime, part in ((2, 4), (3, 6)) if base.p % prime == 0]
        root = forms.multiply(forms.multiply([fmpq(2), _COS(angle)]) for angle in angles)
        return forms.power(root, 2 * exponent)
    return forms.power(base, exponent)


_EXPONENTIAL = replace(FORMS, call=_exponential_call, power=_exponential_power)
