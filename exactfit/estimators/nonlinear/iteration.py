"""The floating-point descent from a starting point."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from flint import arb

from exactfit.estimators.nonlinear.objective import Objective
from exactfit.estimators.nonlinear.search import by_variable_projection
from exactfit.estimators.nonlinear.trust_region import iterates
from exactfit.numbers.columns import Array

_MOST_PLAIN_STEPS = 50
_MOST_EVALUATIONS, _FEWEST_EVALUATIONS = 2000, 100
_MOST_ROW_EVALUATIONS = 3_000_000
_ROUNDING_NOISE = 1e-28  # in the cost of one row


@dataclass(frozen=True)
class Descent:
    """Floating-point iterates, the start first, with their costs (see Objective.cost)."""

    method: Literal["gauss-newton", "trust-region"]
    points: list[list[arb]]  # exact midpoints, whose exponents have no limit
    costs: list[float]
    converged: bool


def descents(objective: Objective, start: Array) -> Iterator[Descent]:
    """Ways down from a `start` that may be far off, each to be tried if those before it prove nothing."""
    yield from gauss_newton(objective, start)
    yield _trust_region(objective, [start], _MOST_EVALUATIONS, scaled=False)
    yield _trust_region(objective, [start], _MOST_EVALUATIONS)
    yield _trust_region(objective, [start, by_variable_projection(objective, start)], _MOST_EVALUATIONS)


def short_descents(objective: Objective, start: Array) -> Iterator[Descent]:
    """The same from a `start` that is near a minimum, if there is one."""
    yield _trust_region(objective, [start], _FEWEST_EVALUATIONS)
    yield _trust_region(objective, [start, by_variable_projection(objective, start)], _FEWEST_EVALUATIONS)


def gauss_newton(objective: Objective, start: Array) -> list[Descent]:
    """Full steps, as a textbook takes them; nothing unless each lowers the sum until none is needed."""
    points, costs = [start], [float(objective.cost(start))]
    for _step in range(_MOST_PLAIN_STEPS):
        jacobian = objective.jacobian(points[-1])
        sizes = abs(jacobian).max(axis=0)
        if not np.isfinite(scaled := jacobian / sizes).all():
            return []
        step = np.linalg.lstsq(scaled, -objective.residuals(points[-1]))[0]
        promised = ((scaled @ step) ** 2).sum()
        moved = points[-1] + step / sizes
        if (cost := float(objective.cost(moved))) >= costs[-1]:
            settles = promised <= 1e-10 * costs[-1] + _ROUNDING_NOISE * len(scaled)
            return [Descent("gauss-newton", _exact(points), costs, True)] if settles else []
        points.append(moved)
        costs.append(cost)
    return []


def _trust_region(objective: Objective, first: list[Array], most: int, scaled: bool = True) -> Descent:
    budget = min(most, max(_FEWEST_EVALUATIONS, _MOST_ROW_EVALUATIONS // objective.source.n))
    later, converged = iterates(objective, first[-1], scaled, budget)
    points = [point for point in (*first[:-1], *later) if np.isfinite(point).all()] or first[:1]
    return Descent("trust-region", _exact(points), [float(objective.cost(x)) for x in points], converged)


def _exact(points: list[Array]) -> list[list[arb]]:
    return [list(map(arb, point.tolist())) for point in points]
