"""The floating-point descent from a starting point."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from exactfit.numbers.columns import Array
from exactfit.solve.direct.objective import Objective
from exactfit.solve.direct.search import settled

_MOST_EVALUATIONS = 3000
_MOST_ROW_EVALUATIONS = 5_000_000
_FEWEST_EVALUATIONS = 100
_TOLERANCE = 1e-14


@dataclass(frozen=True)
class Descent:
    """Floating-point iterates, the start first, with their costs (see Objective.cost)."""

    points: list[Array]
    costs: list[float]
    converged: bool


def descents(objective: Objective, start: Array) -> Iterator[Descent]:
    """Ways down from `start`, each to be tried if those before it lead to no proved minimum."""
    yield _trust_region(objective, [start], 1.0)
    yield _trust_region(objective, [start], "jac")
    yield _trust_region(objective, [start, settled(objective, start)], "jac")


def _trust_region(objective: Objective, first: list[Array], scaling: float | str) -> Descent:
    from scipy.optimize import least_squares

    points, converged = first[:-1], False

    def jacobian(point: Array) -> Array:
        """It is asked for once at each iterate that is accepted."""
        points.append(point.copy())
        return np.nan_to_num(objective.jacobian(point), nan=0, posinf=0, neginf=0)  # type: ignore[no-any-return]

    budget = min(_MOST_EVALUATIONS, max(_FEWEST_EVALUATIONS, _MOST_ROW_EVALUATIONS // objective.source.n))
    with suppress(ValueError):  # an overflow inside the solver ends the descent where it is
        options = {"ftol": _TOLERANCE, "xtol": _TOLERANCE, "gtol": None, "max_nfev": budget}
        converged = least_squares(
            objective.residuals, first[-1], jacobian, x_scale=scaling, **options
        ).success
    points = points or first
    return Descent(points, [float(objective.cost(point)) for point in points], converged)
