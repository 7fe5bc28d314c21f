"""The curve on which an equation in two variables holds, found by marching squares."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import product

import numpy as np
from flint import fmpq

from exactfit.data.dataset import Dataset
from exactfit.explain.plots.coordinates import balls_of, span
from exactfit.explain.steps import Coordinate, Series
from exactfit.i18n import _
from exactfit.numbers.columns import Array, column_of
from exactfit.numbers.precision import FIRST_BITS, working
from exactfit.problem.rows import Rows
from exactfit.stats import Statistics

_CELLS = 80  # along each axis
_HALVINGS = 5
_BITS = 2 * FIRST_BITS

Node = tuple[int, int]
Edge = tuple[Node, Node]
Point = tuple[Fraction, ...]
Span = tuple[Fraction, Fraction]


def zero_curve(stats: Statistics, names: Sequence[str], points: Series) -> Series:
    """The whole of a closed curve that stays near the points; of any other, the part among them."""
    spans = [span(points.x), span(points.y)]
    sizes = [high - low for low, high in spans]
    reaches = [2 * min(max(sizes), 5 * size) for size in sizes]  # an arc may be much wider than it is tall
    paths = _paths(
        stats, names, [(low - far, high + far) for (low, high), far in zip(spans, reaches, strict=True)]
    )
    if paths and all(path[0] == path[-1] for path in paths):
        spans = [span([point[axis] for path in paths for point in path]) for axis in (0, 1)]
    paths = _paths(stats, names, [(low - (high - low) / 5, high + (high - low) / 5) for low, high in spans])
    gap: tuple[Coordinate, ...] = (math.nan, math.nan)
    drawn: list[tuple[Coordinate, ...]] = [point for path in paths for point in (*path, gap)][:-1]
    label = _("one of the best curves") if stats.estimate.underdetermined else stats.estimate.label
    return Series("curve", [x for x, _y in drawn], [y for _x, y in drawn], label)


def _paths(stats: Statistics, names: Sequence[str], frame: Sequence[Span]) -> list[list[Point]]:
    def place(node: Sequence[float]) -> Point:
        pairs = zip(node, frame, strict=True)
        return tuple(low + (high - low) * Fraction(at) / _CELLS for at, (low, high) in pairs)

    ticks = zip(*(place((at, at)) for at in range(_CELLS + 1)), strict=True)
    heights = _residuals(stats, names, list(product(*ticks))).reshape(_CELLS + 1, _CELLS + 1)
    segments = list(_segments(heights))
    edges = list(dict.fromkeys(edge for segment in segments for edge in segment))
    if not edges:
        return []
    found = _zeros(edges, heights, lambda nodes: _residuals(stats, names, list(map(place, nodes.tolist()))))
    paths = _joined([segment for segment in segments if found.keys() >= set(segment)])
    return [[place(found[edge]) for edge in path] for path in paths]


def _zeros(edges: list[Edge], heights: Array, residuals: Callable[[Array], Array]) -> dict[Edge, list[float]]:
    """By bisection. The sign changes at a pole or a jump too, but there the residual does not shrink."""
    ends, every = np.array(edges, dtype=float), np.arange(len(edges))
    values = np.array([[heights[node] for node in edge] for edge in edges])
    before = abs(values).max(axis=1)
    for _halving in range(_HALVINGS):
        middles = ends.mean(axis=1)
        there = residuals(middles)
        side = ((there > 0) == (values[:, 1] > 0)).astype(int)
        ends[every, side], values[every, side] = middles, there
    shrunk = np.flatnonzero(abs(values).max(axis=1) < before / 2)
    shares = values[shrunk, :1] / (values[shrunk, :1] - values[shrunk, 1:])
    places = ends[shrunk, 0] + shares * (ends[shrunk, 1] - ends[shrunk, 0])
    return dict(zip((edges[index] for index in shrunk), places.tolist(), strict=True))


def _residuals(stats: Statistics, names: Sequence[str], points: Sequence[Point]) -> Array:
    """Computed in balls, since the terms may nearly cancel; nan where there is no value."""
    columns = {
        name: column_of([fmpq(point[axis].numerator, point[axis].denominator) for point in points])
        for axis, name in enumerate(names)
    }
    model = stats.model
    rows = Rows(Dataset(len(points), columns), model.comparisons)
    with working(_BITS):
        (balls,) = balls_of(rows, [stats.scale.residual], stats.estimate)(_BITS)
    return np.array([float(ball) if ball.is_finite() else math.nan for ball in balls])


def crossed_edges(heights: Array) -> Iterator[list[Edge]]:
    """For each curve along which a grid of heights changes its sign, the edges that it crosses in turn."""
    return _joined(list(_segments(heights)))


def _segments(heights: Array) -> Iterator[tuple[Edge, Edge]]:
    """In each cell, the pairs of its edges between which the curve runs."""
    above = heights > 0
    corners = [above[:-1, :-1], above[1:, :-1], above[1:, 1:], above[:-1, 1:]]
    for i, j in np.argwhere(np.any(corners, axis=0) & ~np.all(corners, axis=0)).tolist():
        nodes = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)]
        middle = sum(heights[node] for node in nodes)
        if not math.isfinite(middle):
            continue
        sides = zip(nodes, [*nodes[1:], nodes[0]], strict=True)
        edges = [(min(side), max(side)) for side in sides if above[side[0]] != above[side[1]]]
        if len(edges) == 4 and (middle > 0) != above[i, j]:  # a saddle, which cuts off the first corner
            edges = [*edges[1:], edges[0]]
        yield from zip(edges[::2], edges[1::2], strict=True)


def _joined(segments: Sequence[tuple[Edge, Edge]]) -> Iterator[list[Edge]]:
    """Open paths from their ends, and then the closed ones."""
    neighbours: dict[Edge, list[Edge]] = {}
    for first, second in segments:
        neighbours.setdefault(first, []).append(second)
        neighbours.setdefault(second, []).append(first)
    for start in sorted(neighbours, key=lambda edge: len(neighbours[edge])):
        path = [start]
        while neighbours[path[-1]]:
            following = neighbours[path[-1]].pop()
            neighbours[following].remove(path[-1])
            path.append(following)
        if len(path) > 1:
            yield path
