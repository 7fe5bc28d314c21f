"""A surface on its three axes, ready for either kind of picture."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from exactfit.explain.plots.coordinates import is_drawn
from exactfit.explain.plots.surface import Surface
from exactfit.explain.steps import Coordinate
from exactfit.numbers.columns import Array
from exactfit.render.axes import Axis

ELEVATION = 22  # of the eye, in degrees
_TALLEST = 3  # times the lowest point of the rim; a wall that rises higher is cut off


class Relief:
    """`mesh` and `minimum` are placed on `axes`. `azimuth` is where the eye stands, in degrees."""

    def __init__(self, surface: Surface) -> None:
        plan, least = surface.plan, surface.least
        rim = sorted(filter(is_drawn, surface.height[-1])) or [least]
        (x, xs), (y, ys) = _placed(surface.x), _placed(surface.y)
        z, zs = _placed(surface.height, least + _TALLEST * (rim[len(rim) // 2] - least))
        self.axes, self.mesh = (x, y, z), (xs, ys, np.where(zs <= z.high, zs, np.nan))
        self.names = (x.label(plan.x_label), y.label(plan.y_label), z.label(surface.height_label))
        self.minimum = (*x.placed(plan.series[0].x), *y.placed(plan.series[0].y), *z.placed([least]))
        # A narrow valley is seen from its side, not from its end.
        self.azimuth = -58 if np.corrcoef(xs.ravel(), ys.ravel())[0, 1] > 0 else -122


def _placed(mesh: Sequence[Sequence[Coordinate]], top: Coordinate | None = None) -> tuple[Axis, Array]:
    numbers = [Fraction(number) for ring in mesh for number in ring if is_drawn(number)]
    axis = Axis.spanning(min(numbers), max(numbers) if top is None else min(max(numbers), Fraction(top)))
    return axis, np.array([axis.placed(ring) for ring in mesh])
