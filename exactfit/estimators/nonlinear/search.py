"""A seeded search for starting values. Parameters that enter linearly are solved for at each trial."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
import sympy

from exactfit.estimators.nonlinear.aliasing import Sinusoid, sinusoids_of
from exactfit.estimators.nonlinear.objective import Objective
from exactfit.i18n import _
from exactfit.numbers.columns import Array
from exactfit.progress import tracked

_MOST_ROWS, _FEW_ROWS = 300, 40
_REDRAWS = 2
_TRIALS = 2000
_ROUNDS = ((160, 8), (40, 20), (16, 50))  # how many trials go on, and for how many steps
_SETTLING_STEPS = 200
_MOST_STARTS = 4
_SAME_COST = 1e-6
_FREQUENCY_ODDS = 1000


def linear_places(objective: Objective, fixed: Mapping[int, float] = {}) -> list[int]:
    """Unknowns in which, taken together, the curve is linear."""
    places: list[int] = []
    for k, unknown in enumerate(objective.unknowns):
        together = [objective.unknowns[j] for j in (*places, k)]
        if k not in fixed and not any(
            group.slopes[k].has(*together) or any(each.has(unknown) for each in group.positives)
            for group in objective.groups
        ):
            places.append(k)
    return places


def search(objective: Objective, fixed: Mapping[int, float], phases: Collection[sympy.Symbol]) -> list[Array]:
    """Starting points, the most promising first. The `fixed` unknowns keep their values."""
    sinusoids, objective = sinusoids_of(objective, fixed), objective.thinned(_MOST_ROWS)
    bands = dict.fromkeys(zip(*(sinusoid.limits for sinusoid in sinusoids), strict=True))
    bounds = [*(dict(zip(sinusoids, band, strict=True)) for band in bands), {}]
    found = [_searched(objective, fixed, limits, 1 / len(bounds)) for limits in bounds]
    # Some high frequency always fits about as well as a low one, so it must beat chance to be preferred.
    chance = _FREQUENCY_ODDS ** (2 / max(objective.source.n - len(objective.unknowns), 1))
    bearable = chance * min(costs.min() for _points, costs in found) + 1e-20
    points, costs = next(each for each in found if each[1].min() <= bearable)
    linear = linear_places(objective, fixed)
    others = [place for place in range(len(objective.unknowns)) if place not in (*fixed, *linear)]
    counted = [unknown not in phases for unknown in objective.unknowns]
    starts: list[Array] = []
    while len(starts) < _MOST_STARTS and np.isfinite(least := costs.min()):
        equal = costs <= least * (1 + _SAME_COST) + 1e-28
        # Of minima that a symmetry makes equal, people expect positive widths and amplitudes.
        starts.append(min(points[equal], key=lambda point: _oddness(point * counted, others)))
        costs = np.where(equal, np.inf, costs)
    return starts


def _searched(
    objective: Objective, fixed: Mapping[int, float], limits: Mapping[Sinusoid, float], effort: float
) -> tuple[Array, Array]:
    """Points with their costs, the frequency of each sinusoid being below its limit."""
    if limits:
        operations = [*objective.operations, *(sinusoid.bound(limit) for sinusoid, limit in limits.items())]
        objective = replace(objective, operations=operations)
    linear = linear_places(objective, fixed)
    moving = [place for place in range(len(objective.unknowns)) if place not in fixed]
    others = [place for place in moving if place not in linear]
    random = np.random.default_rng(0)

    def drawn(count: int) -> Array:
        trials = _trials(objective, random)[: int(count * effort)]
        for sinusoid, limit in limits.items():
            sinusoid.tune(objective, trials, limit, random)
        trials[:, list(fixed)] = list(fixed.values())
        return trials

    points, costs = _shortlisted(objective, drawn(_TRIALS), linear, moving, effort)
    for _round in tracked(range(_REDRAWS if len(others) > 2 else 0), _("Looking for starting values")):
        # With several peaks or cycles, the best point so far often has all but one of them right.
        trials = drawn(_ROUNDS[0][0])
        redrawn = random.random(trials.shape) < 2 / len(others)
        trials = np.where(redrawn, trials, points[costs.argmin()])
        more, their_costs = _shortlisted(objective, trials, linear, moving, effort)
        points, costs = np.concatenate([points, more]), np.concatenate([costs, their_costs])
    return points, costs


def _shortlisted(
    objective: Objective, trials: Array, linear: list[int], moving: list[int], effort: float
) -> tuple[Array, Array]:
    """Ever fewer of the trials, improved for ever longer."""
    points, costs = _projected(objective, trials, linear)
    plenty = effort * (4 if objective.source.n <= _FEW_ROWS else 1)
    for kept, steps in _ROUNDS:
        best = np.argsort(costs)[: int(kept * plenty)]
        points, costs = _improved(objective, points[best], linear, moving, steps)
    return points, costs


def by_variable_projection(objective: Objective, start: Array) -> Array:
    """Where `start` leads if the linear parameters are solved for at every step."""
    part, everything = objective.thinned(_MOST_ROWS), list(range(len(start)))
    points, _costs = _improved(part, start[None], linear_places(part), everything, _SETTLING_STEPS)
    return points.ravel()


def _oddness(point: Array, nonlinear: list[int]) -> tuple[float, ...]:
    size = float(f"{abs(point[nonlinear]).sum():.3g}")
    return (point[nonlinear] < 0).sum(), size, (point < 0).sum(), *point[nonlinear]


def _trials(objective: Objective, random: np.random.Generator) -> Array:
    """A parameter may be a pure number, a place or a width on an axis, or a rate along it."""
    rows, shape = objective.source.rows, (_TRIALS, len(objective.unknowns))
    axes = rows.floats(sorted(objective.curve.free_symbols & rows.columns.keys(), key=str)) or [np.ones(1)]
    height = abs(objective.observed).max() or 1.0

    def decades(low: float, high: float) -> Array:
        sizes: Array = 10 ** random.uniform(low, high, shape)
        return np.where(random.choice([1, 1, 1, -1], shape) > 0, sizes, -sizes)

    kinds = [decades(-1, 1), decades(-4, 4), height * decades(-1, 1), decades(-1, 1) / height]
    shares = [3.0, 1.0, 0.5, 0.25]
    for axis in axes:
        reach = abs(axis).max() or 1.0
        width = np.ptp(axis) or reach
        place = random.uniform(axis.min(), axis.max(), shape)
        powers = decades(-1, 2) / reach ** random.choice([1, 2, 3], shape)
        kinds += [place, width * decades(-2, 0.5), decades(-1, 1.7) / width, powers]
        shares += [share / len(axes) for share in (2, 2, 3, 1)]
    chosen = random.choice(len(kinds), shape, p=np.divide(shares, sum(shares)))
    return np.take_along_axis(np.array(kinds), chosen[None], 0)[0]  # type: ignore[no-any-return]


def _steps(jacobians: Array, residuals: Array, damping: Array | float) -> Array:
    """One damped Gauss–Newton step for each trial, on columns of equal length."""
    jacobians = np.nan_to_num(jacobians, nan=0, posinf=0, neginf=0)
    sizes = abs(jacobians).max(axis=1, keepdims=True)
    sizes[sizes == 0] = 1
    scaled = jacobians / sizes
    gram = scaled.mT @ scaled
    diagonal = np.arange(gram.shape[-1])
    gram[:, diagonal, diagonal] += np.maximum(gram[:, diagonal, diagonal], 1) * (damping + 1e-13)
    right = scaled.mT @ np.nan_to_num(residuals, nan=0, posinf=0, neginf=0)[..., None]
    return -np.linalg.solve(gram, right)[..., 0] / sizes[:, 0]  # type: ignore[no-any-return]


def _projected(objective: Objective, points: Array, linear: list[int]) -> tuple[Array, Array]:
    """The points with their best linear parameters, and their costs."""
    points = points.copy()
    if linear:
        points[:, linear] = 0
        points[:, linear] = _steps(objective.jacobian(points, linear), objective.residuals(points), 0)
    return points, objective.cost(points)


def _improved(
    objective: Objective, points: Array, linear: list[int], moving: list[int], steps: int
) -> tuple[Array, Array]:
    """The Levenberg–Marquardt method with variable projection, on all the trials at once."""
    points, costs = _projected(objective, points, linear)
    damping, damped = np.full(len(points), 1e-2), np.isin(moving, linear, invert=True)
    for _step in range(steps if damped.any() else 0):
        tried = points.copy()
        tried[:, moving] += _steps(
            objective.jacobian(points, moving), objective.residuals(points), damping[:, None] * damped
        )
        tried, new_costs = _projected(objective, tried, linear)
        better = new_costs < costs
        points[better], costs[better] = tried[better], new_costs[better]
        damping = np.clip(damping * np.where(better, 0.2, 8), 1e-14, 1e14)
    return points, costs
