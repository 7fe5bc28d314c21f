"""Closed forms of a proved minimum, where it has simple ones.

A guess counts only if it lies in the proved box and is proved stationary: the box holds no other such point.
"""

from __future__ import annotations

from fractions import Fraction

import sympy
from flint import arb, fmpq

from exactfit.errors import ExactFitError
from exactfit.numbers.precision import working
from exactfit.numbers.value import Value, total
from exactfit.solve.direct.proof import Minimum
from exactfit.solve.observations import Observations
from exactfit.solve.regression import Regression

_LARGEST_DENOMINATOR = 10**12
_LARGEST_EXPONENT = 10_000  # an exact power past this is too long to be worth building


def exact_point(minimum: Minimum, linearised: Regression | None) -> tuple[list[Value], Value | None] | None:
    """The unknowns exactly, and the sum of squares if that came with them."""
    names = [unknown.name for unknown in minimum.objective.unknowns]
    if linearised is not None and (not linearised.scale.transformed or linearised.rss.is_zero()):
        point = [linearised.params[name] for name in names]
        if _in_box(point, minimum):
            return point, Value.of(0) if linearised.scale.transformed else linearised.rss
    point = [Value.of(_simple_fraction(ball)) for ball in minimum.balls(minimum.bits // 2)]
    if not _in_box(point, minimum) or not _has_modest_powers(minimum, point):
        return None
    try:
        if _fits_exactly(minimum, point):
            return point, Value.of(0)
        return (point, None) if _is_stationary(minimum, point) else None
    except (ExactFitError, ZeroDivisionError):
        return None


def _in_box(point: list[Value], minimum: Minimum) -> bool:
    return all(
        value.defined and ball.contains(value.ball(2 * minimum.bits))
        for value, ball in zip(point, minimum.box, strict=True)
    )


def _simple_fraction(ball: arb) -> Fraction:
    if ball.contains(0) or not 1e-300 < abs(float(ball)) < 1e300:
        return Fraction(0)
    decimal = Fraction(f"{float(ball):.12g}")
    with working(2 * ball.bits() + 64):
        if ball.contains(arb(fmpq(decimal.numerator, decimal.denominator))):
            return decimal
    middle = ball.mid().fmpq()
    return Fraction(int(middle.p), int(middle.q)).limit_denominator(_LARGEST_DENOMINATOR)


def _has_modest_powers(minimum: Minimum, point: list[Value]) -> bool:
    objective = minimum.objective
    values = dict(zip(objective.unknowns, map(float, point), strict=True))
    exponents = objective.source.rows.floats([each.exp for each in objective.curve.atoms(sympy.Pow)], values)
    return all(abs(column).max() <= _LARGEST_EXPONENT for column in exponents)


def _fits_exactly(minimum: Minimum, point: list[Value]) -> bool:
    objective = minimum.objective
    values = {unknown: value.known for unknown, value in zip(objective.unknowns, point, strict=True)}
    return all(
        Value.of(residual).is_zero()
        for piece in objective.pieces
        for residual in piece.rows.forms(piece.curve - objective.response, values)
    )


def _is_stationary(minimum: Minimum, point: list[Value]) -> bool:
    objective = minimum.objective
    values = dict(zip(objective.unknowns, point, strict=True))
    return all(
        total(
            Observations(piece.rows).total(
                objective.source.weight * (piece.curve - objective.response) * piece.slopes[place], values
            )
            for piece in objective.pieces
        ).is_zero()
        for place in range(len(point))
    )
