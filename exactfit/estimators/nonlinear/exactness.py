"""Closed forms of a proved minimum, where it has simple ones.

A guess counts only if it lies in the proved box and is proved stationary: the box holds no other such point.
"""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

import sympy
from flint import arb, fmpq

from exactfit.errors import ExactFitError
from exactfit.estimators.linear.regression import Regression
from exactfit.estimators.nonlinear.objective import Objective
from exactfit.estimators.nonlinear.proof import Minimum, Unproved, prove
from exactfit.numbers.closed_forms import forms
from exactfit.numbers.closed_forms.simplify import proves_zero, short_rational_in
from exactfit.numbers.columns import Form, to_sympy
from exactfit.numbers.enclosed import Effort
from exactfit.numbers.evaluate import enclose
from exactfit.numbers.precision import FIRST_BITS, working
from exactfit.numbers.value import Value

_LARGEST_EXPONENT = 10_000  # an exact power past this is too long to be worth building
_MOST_SUMMED_ROWS = 200

Guesses = dict[sympy.Symbol, Form]


class Exact(NamedTuple):
    """The unknowns that have a closed form, and the sum of squares if it came with them."""

    values: dict[sympy.Symbol, Value]
    rss: Value | None = None


def exact_part(minimum: Minimum, linearised: Regression | None) -> Exact:
    guessed = _guessed(minimum)
    if linearised is None or guessed.rss is not None:
        return guessed
    return _as_linearised(minimum, linearised) or guessed


def _as_linearised(minimum: Minimum, linearised: Regression) -> Exact | None:
    """The linearised fit is stationary here too if it only renames the parameters, or leaves no residual."""
    objective, transformed = minimum.objective, linearised.scale.transformed
    point = {unknown: linearised.params[unknown.name] for unknown in objective.unknowns}
    pairs = list(zip(point.values(), minimum.box, strict=True))
    # The first test spares nearly every fit a pass over the rows at the higher precision.
    if not all(value.defined and ball.overlaps(value.ball(FIRST_BITS)) for value, ball in pairs):
        return None
    if not all(ball.contains(value.ball(minimum.bits)) for value, ball in pairs):
        return None
    if transformed and (linearised.rss.effort is not Effort.QUICK or not linearised.rss.is_zero()):
        return None
    return Exact(point, Value.of(0) if transformed else linearised.rss)


def _guessed(minimum: Minimum) -> Exact:
    objective = minimum.objective
    with working(minimum.bits):
        found = zip(objective.unknowns, map(_guess, minimum.balls(FIRST_BITS), minimum.box), strict=True)
        guesses = {unknown: guess for unknown, guess in found if guess is not None}
    values = {unknown: Value.of(guess) for unknown, guess in guesses.items()}
    with suppress(ExactFitError, ZeroDivisionError, Unproved):
        if guesses and _has_modest_powers(objective, guesses):
            if len(guesses) == len(objective.unknowns) and _fits_exactly(objective, guesses):
                return Exact(values, Value.of(0))
            if _is_stationary(objective, guesses) and _rest_is_stationary(minimum, guesses):
                return Exact(values)
    return Exact({})


def _guess(ball: arb, box: arb) -> Form | None:
    """A short fraction or the logarithm of one, read from a narrow ball and proved to lie in the box."""
    guess = short_rational_in(ball)
    if guess is None and abs(ball) < 25 and (power := short_rational_in(ball.exp())):
        guess = sympy.log(to_sympy(power))
    return guess if guess is not None and box.contains(enclose(guess)) else None


def _has_modest_powers(objective: Objective, guesses: Guesses) -> bool:
    """e^(x·ln 2) is 2^x, so there a logarithm counts as 1."""
    values = {name: float(Value.of(x)) if isinstance(x, fmpq) else 1.0 for name, x in guesses.items()}
    exponents = [each.exp for each in objective.curve.atoms(sympy.Pow, sympy.exp)]
    fixed = [each for each in exponents if each.free_symbols & set(objective.unknowns) <= guesses.keys()]
    return all(
        abs(column).max() <= _LARGEST_EXPONENT for column in objective.source.rows.floats(fixed, values)
    )


def _fits_exactly(objective: Objective, guesses: Guesses) -> bool:
    return all(
        proves_zero(residual)
        for group in objective.groups
        for residual in group.rows.forms(group.curve - objective.response, guesses)
    )


def _is_stationary(objective: Objective, guesses: Guesses) -> bool:
    """The derivatives by the guessed unknowns vanish whatever the others are, as a symmetry can make them."""
    if objective.source.n > _MOST_SUMMED_ROWS:
        return False

    def derivative(place: int) -> Form:
        return forms.add(
            term
            for group in objective.groups
            for term in group.rows.forms(
                objective.source.weight * (group.curve - objective.response) * group.slopes[place], guesses
            )
        )

    return all(Value.of(derivative(objective.unknowns.index(name))).is_zero() for name in guesses)


def _rest_is_stationary(minimum: Minimum, guesses: Guesses) -> bool:
    """With the guesses put in, the other unknowns still have a stationary point in the box."""
    objective = minimum.objective
    others = {
        name: ball for name, ball in zip(objective.unknowns, minimum.box, strict=True) if name not in guesses
    }
    if not others:
        return True
    curve = objective.curve.xreplace({name: to_sympy(guess) for name, guess in guesses.items()})
    rest = prove(Objective(objective.source, objective.response, curve, tuple(others)), list(others.values()))
    return all(
        outer.contains(inner) for outer, inner in zip(others.values(), rest.balls(rest.bits), strict=True)
    )
