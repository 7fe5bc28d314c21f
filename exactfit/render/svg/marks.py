"""The series of a plot as SVG paths."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TypeAlias

from exactfit.explain.steps import Coordinate, Plot, Series
from exactfit.render.axes import COLOURS, MANY_POINTS, Axis, coloured

Point: TypeAlias = tuple[float, float]

KEY = 24  # the width of a mark in the legend
_CAP = 3
_CROWD, _CROWD_GRID = 5000, 2  # so many points cover one another, and are drawn once in a cell of this size
_DASHES = ("none", "9 4 1 4", "1 4")  # for curves whose colours repeat
_LAYERS = ("points", "bars", "curve", "guide", "band")  # from the top


@dataclass(frozen=True)
class Panel:
    """The axes and the size of the rectangle between them. Its own corner is at the top left."""

    x: Axis
    y: Axis
    width: float
    height: float

    def across(self, placed: float) -> float:
        return self.width * self.x.share(placed)

    def down(self, placed: float) -> float:
        return self.height * (1 - self.y.share(placed))

    def points(self, xs: Sequence[Coordinate], ys: Sequence[Coordinate]) -> list[Point]:
        return list(zip(map(self.across, self.x.placed(xs)), map(self.down, self.y.placed(ys)), strict=True))


@dataclass(frozen=True)
class Mark:
    """A series with the attributes of its path. Its colour is `color`, which a stylesheet can set."""

    series: Series
    look: str

    def drawn(self, frame: Panel) -> str:
        series = self.series
        points = frame.points(series.x, series.y)
        if series.kind == "points":
            return path(dots(points), self.look)
        if series.kind in ("curve", "guide"):
            return path(polyline(points), self.look)
        pairs = zip(points, frame.points(series.right or series.x, series.upper or series.y), strict=True)
        if series.kind == "bars":
            return path("".join(_bar(*pair, across=bool(series.right)) for pair in pairs), self.look)
        stretches = (list(group) for known, group in groupby(pairs, lambda pair: _known(*pair)) if known)
        edges = ([low for low, _high in each] + [high for _low, high in each[::-1]] for each in stretches)
        return path("".join(polyline(edge) + "z" for edge in edges), self.look)

    def key(self, x: float, y: float) -> str:
        """A sample for the legend, from (x, y) to the right."""
        shapes = {"points": f"m{KEY // 2} 0h0", "band": f"m0-6h{KEY}v12h-{KEY}z"}
        return path(f"M{x:.1f} {y:.1f}{shapes.get(self.series.kind, f'h{KEY}')}", self.look)


def marks(plot: Plot) -> list[Mark]:
    found: list[Mark] = []
    for series, colour, opacity in coloured(plot):
        before = sum(mark.series.kind == series.kind for mark in found)
        turn, place = divmod(before, len(COLOURS))
        look = {
            "points": stroke("data", 6.5 if len(series.x) < MANY_POINTS else 2.5),
            "bars": stroke("bars", 1),
            "guide": stroke("guide", 1) + ' stroke-dasharray="5 5" opacity="0.7"',
            "curve": stroke(f"curve curve-{place + 1}", 2)
            + f' color="#{colour}" stroke-dasharray="{_DASHES[turn % len(_DASHES)]}"',
            "band": f'class="band" color="#{colour}" fill="currentColor" fill-opacity="{opacity:.2f}"',
        }
        found.append(Mark(series, look[series.kind]))
    return found


def layered(found: Sequence[Mark]) -> list[Mark]:
    """In the order of drawing, which leaves the first curve and the points on top."""
    return sorted(found, key=lambda mark: _LAYERS.index(mark.series.kind))[::-1]


def stroke(name: str, width: float) -> str:
    return f'class="{name}" fill="none" stroke="currentColor" stroke-width="{width}"'


def path(outline: str, look: str) -> str:
    return outline and f'<path {look} d="{outline}"/>'


def _known(*points: Point) -> bool:
    return not math.isnan(sum(map(sum, points)))


def polyline(points: Iterable[Point]) -> str:
    """With a gap at each point that has no value."""
    stretches = ((f"{u:.1f} {v:.1f}" for u, v in group) for known, group in groupby(points, _known) if known)
    return "".join("M" + " ".join(place for place, _same in groupby(each)) for each in stretches)


def dots(points: Sequence[Point]) -> str:
    """A dot is a stroke of no length with round ends, so that one path holds them all."""
    points = [(u, v) for u, v in points if not math.isnan(u + v)]
    if len(points) < _CROWD:
        return "".join(dict.fromkeys(f"M{u:.1f} {v:.1f}h0" for u, v in points))
    cells = dict.fromkeys((round(u / _CROWD_GRID), round(v / _CROWD_GRID)) for u, v in points)
    return "".join(f"M{u * _CROWD_GRID} {v * _CROWD_GRID}h0" for u, v in cells)


def _bar(start: Point, end: Point, across: bool) -> str:
    cap = f"m0-{_CAP}v{2 * _CAP}" if across else f"m-{_CAP} 0h{2 * _CAP}"
    if not _known(start, end):
        return ""
    return polyline([start, end]) + "".join(polyline([point]) + cap for point in (start, end))
