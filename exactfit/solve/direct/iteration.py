"""The floating-point descent from a starting point."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from flint import arb

from exactfit.model.scale import FITTED
from exactfit.numbers.columns import Array
from exactfit.numbers.evaluate import BALLS, evaluate
from exactfit.numbers.precision import FIRST_BITS, working
from exactfit.solve.direct.objective import Objective
from exactfit.solve.direct.search import settled
from exactfit.solve.regression import Regression

_MOST_PLAIN_STEPS = 50
_MOST_EVALUATIONS, _FEWEST_EVALUATIONS = 2000, 100
_MOST_ROW_EVALUATIONS = 3_000_000
_TOLERANCE = 1e-14
_ROUNDING_NOISE = 1e-28  # in the cost of one row


@dataclass(frozen=True)
class Descent:
    """Floating-point iterates, the start first, with their costs (see Objective.cost)."""

    method: Literal["gauss-newton", "trust-region"]
    points: list[list[arb]]  # exact midpoints, whose exponents have no limit
    costs: list[float]
    converged: bool


def descents(objective: Objective, start: Array) -> Iterator[Descent]:
    """Ways down from `start`, each to be tried if those before it lead to no proved minimum."""
    if plain := _gauss_newton(objective, start):
        yield plain
    yield _trust_region(objective, [start], 1.0)
    yield _trust_region(objective, [start], "jac")
    yield _trust_region(objective, [start, settled(objective, start)], "jac")


def coefficient_descent(objective: Objective, linearised: Regression) -> Descent | None:
    """From the linearised fit, in its own coefficients: over the years, a·e^(b·x) has ln a in range of
    floating point even where a is not."""
    form = linearised.scale
    curve = form.back.xreplace({FITTED: form.predictor})
    restated = Objective(objective.source, objective.response, curve, form.coefficients)
    start = np.array([float(value.ball(FIRST_BITS)) for value in linearised.particular])
    if not np.isfinite(restated.cost(start)):
        return None
    descent = _trust_region(restated, [start], "jac")
    known = [dict(zip(form.coefficients, point, strict=True)) for point in descent.points]
    with working(FIRST_BITS):
        points = [
            [evaluate(form.parameters[name], BALLS, each).mid() for name in objective.unknowns]
            for each in known
        ]
    return replace(descent, points=points) if all(x.is_finite() for point in points for x in point) else None


def _gauss_newton(objective: Objective, start: Array) -> Descent | None:
    """Full steps, as a textbook takes them; None unless each lowers the sum until none is needed."""
    points, costs = [start], [float(objective.cost(start))]
    for _step in range(_MOST_PLAIN_STEPS):
        jacobian = objective.jacobian(points[-1])
        sizes = abs(jacobian).max(axis=0)
        if not np.isfinite(scaled := jacobian / sizes).all():
            return None
        step = np.linalg.lstsq(scaled, -objective.residuals(points[-1]))[0]
        promised = ((scaled @ step) ** 2).sum()
        moved = points[-1] + step / sizes
        if (cost := float(objective.cost(moved))) >= costs[-1]:
            settles = promised <= 1e-10 * costs[-1] + _ROUNDING_NOISE * len(scaled)
            return Descent("gauss-newton", _exact(points), costs, True) if settles else None
        points.append(moved)
        costs.append(cost)
    return None


def _trust_region(objective: Objective, first: list[Array], scaling: float | str) -> Descent:
    from scipy.optimize import least_squares

    points, converged = first[:-1], False

    def jacobian(point: Array) -> Array:
        """It is asked for once at each iterate that is accepted."""
        points.append(point.copy())
        return np.nan_to_num(objective.jacobian(point), nan=0, posinf=0, neginf=0)

    budget = min(_MOST_EVALUATIONS, max(_FEWEST_EVALUATIONS, _MOST_ROW_EVALUATIONS // objective.source.n))
    with suppress(ValueError):  # an overflow inside the solver ends the descent where it is
        options = {"ftol": _TOLERANCE, "xtol": _TOLERANCE, "gtol": None, "max_nfev": budget}
        converged = least_squares(
            objective.residuals, first[-1], jacobian, x_scale=scaling, **options
        ).success
    points = [point for point in points if np.isfinite(point).all()] or first[:1]
    return Descent("trust-region", _exact(points), [float(objective.cost(x)) for x in points], converged)


def _exact(points: list[Array]) -> list[list[arb]]:
    return [list(map(arb, point.tolist())) for point in points]
