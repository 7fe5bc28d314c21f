"""A surface above its contours."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from exactfit.explain.plots.surface import Surface
from exactfit.explain.plots.zeros import crossed_edges
from exactfit.explain.steps import Series
from exactfit.i18n import joined
from exactfit.numbers.columns import Array
from exactfit.render.axes import COLOURS, tick_text
from exactfit.render.relief import ELEVATION, Relief
from exactfit.render.svg.labels import LEADING, SIZE, width, wrapped, written
from exactfit.render.svg.marks import Mark, Point, dots, marks, path, polyline, stroke
from exactfit.render.svg.plots import CENTRED, GAP, LABEL, UPRIGHT, WIDTH, moved, panel, ticks

_HEIGHT, _SIDE, _WALL = 350, 240, 175  # of the picture of the solid, of its floor, and of its walls
_MIDDLE = (WIDTH / 2 + 16, 232)  # of the floor
_SHADES = np.array([(104, 88, 190), (56, 120, 176), (33, 145, 140), (53, 183, 121), (170, 210, 50)])
_MINIMUM = f'{stroke("minimum", 8)} color="#{COLOURS[1]}"'


def panels(surface: Surface) -> tuple[str, float]:
    """The two pictures, and their height."""
    relief = Relief(surface)
    minimum, *constraints = marks(surface.plan)
    drawn = [Mark(minimum.series, _MINIMUM), *constraints, *_contours(relief)]
    plan, height = panel(surface.plan, drawn, relief.axes[:2])
    return "".join([*_box(relief), *_solid(relief), moved(plan, 0, _HEIGHT)]), _HEIGHT + height


def _shade(share: float) -> str:
    stops = np.linspace(0, 1, len(_SHADES))
    return "#" + "".join(f"{round(np.interp(share, stops, channel)):02x}" for channel in _SHADES.T)


def _contours(relief: Relief) -> Iterator[Mark]:
    (x, y, z), (xs, ys, zs) = relief.axes, relief.mesh
    for level in z.ticks():
        above = zs - float(level)
        across, up = [], []
        for edges in crossed_edges(above):
            for start, end in edges:
                share = above[start] / (above[start] - above[end])
                across.append(x.number(xs[start] + share * (xs[end] - xs[start])))
                up.append(y.number(ys[start] + share * (ys[end] - ys[start])))
            across.append(math.nan)
            up.append(math.nan)
        if across and float(level) > np.nanmin(zs):
            series = Series("curve", across, up, joined([relief.names[2], tick_text(f"{level:f}")], " = "))
            yield Mark(series, f'{stroke("contour", 1.5)} color="{_shade(z.share(float(level)))}"')


def _seen(relief: Relief, u: Array | float, v: Array | float, w: Array | float) -> Array:
    """Where points of the unit cube fall on the page, and how near they are to the eye."""
    turn, tilt = math.radians(relief.azimuth), math.radians(ELEVATION)
    right = (v - 0.5) * math.cos(turn) - (u - 0.5) * math.sin(turn)
    near = (u - 0.5) * math.cos(turn) + (v - 0.5) * math.sin(turn)
    down = _SIDE * near * math.sin(tilt) - _WALL * w * math.cos(tilt)
    return np.array([_MIDDLE[0] + _SIDE * right, _MIDDLE[1] + down, near])


def _solid(relief: Relief) -> Iterator[str]:
    """Its cells from the far ones to the near ones."""
    u, v, w = (
        np.vectorize(axis.share)(mesh[:, ::2]) for axis, mesh in zip(relief.axes, relief.mesh, strict=True)
    )
    across, down, near = _seen(relief, u, v, w)
    cells = [
        ([i, i + 1, i + 1, i], [j, j, j + 1, j + 1])
        for i, j in product(range(w.shape[0] - 1), range(w.shape[1] - 1))
    ]
    yield '<g class="surface" fill-opacity="0.8" stroke="#fff" stroke-opacity="0.6" stroke-width="0.3">'
    for cell in sorted((cell for cell in cells if np.isfinite(w[cell]).all()), key=lambda at: near[at].sum()):
        yield path(
            polyline(zip(across[cell], down[cell], strict=True)) + "z", f'fill="{_shade(w[cell].mean())}"'
        )
    yield "</g>"
    lowest = _seen(relief, *(axis.share(at) for axis, at in zip(relief.axes, relief.minimum, strict=True)))
    yield path(dots([(lowest[0], lowest[1])]), _MINIMUM)


def _box(relief: Relief) -> Iterator[str]:
    """The floor and the two far walls, ruled and numbered."""

    def at(u: float, v: float, w: float) -> Point:
        across, down, _near = _seen(relief, u, v, w)
        return across, down

    front = int(relief.azimuth > -90)  # the end of the first axis that is nearer to the eye
    back = 1 - front
    rules: tuple[Callable[[float], list[Point]], ...] = (  # each starts where its number stands
        lambda u: [at(u, 0, 0), at(u, 1, 0), at(u, 1, 1)],
        lambda v: [at(front, v, 0), at(back, v, 0), at(back, v, 1)],
        lambda w: [at(back, 0, w), at(back, 1, w), at(front, 1, w)][:: 1 if front else -1],
    )
    for axis, name, rule in zip(relief.axes, relief.names, rules, strict=True):
        upright = rule is rules[2]
        numbers = [(rule(axis.share(tick)), line) for tick, line in ticks(axis)]
        numbers = numbers[:: 1 if upright or len(numbers) < 5 else 2]
        yield path(polyline(rule(0)) + polyline(rule(1)), stroke("frame", 1) + ' opacity="0.3"')
        yield path(
            "".join(polyline(points) for points, _line in numbers), stroke("grid", 1) + ' opacity="0.1"'
        )
        u, v = rule(0.5)[0]
        side, widest = math.copysign(1, u - rule(0.5)[1][0]), max(width(line) for _points, line in numbers)
        for ((x, y), *_others), line in numbers:
            place = (x + side * (width(line) + GAP) / 2, y + (SIZE / 3 if upright else SIZE))
            yield written([line], *place, f'class="ticks" opacity="0.75" {CENTRED}')
        if upright:
            lines = wrapped(name, _HEIGHT / 1.5)
            yield written(lines, -v, u - widest - LEADING * len(lines), UPRIGHT)
        else:
            yield written(wrapped(name, _SIDE / 2), u + side * (widest + 2 * GAP), v + 2.6 * LEADING, LABEL)
