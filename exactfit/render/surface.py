"""A surface beside its contours."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from exactfit.explain.plots.coordinates import is_drawn
from exactfit.explain.plots.surface import Surface
from exactfit.explain.steps import Coordinate
from exactfit.numbers.columns import Array
from exactfit.render.axes import COLOURS, Axis
from exactfit.render.figure import draw_on, label, tick_labels

_SHADES = "viridis"
_TALLEST = 3  # times the lowest point of the rim; a wall that rises higher is cut off


def _placed(mesh: Sequence[Sequence[Coordinate]], top: Coordinate | None = None) -> tuple[Axis, Array]:
    numbers = [Fraction(number) for ring in mesh for number in ring if is_drawn(number)]
    axis = Axis.spanning(min(numbers), max(numbers) if top is None else min(max(numbers), Fraction(top)))
    return axis, np.array([axis.placed(ring) for ring in mesh])


def draw_surface(surface: Surface) -> Figure:
    plan, least = surface.plan, surface.least
    rim = sorted(filter(is_drawn, surface.height[-1])) or [least]
    (x, xs), (y, ys) = _placed(surface.x), _placed(surface.y)
    z, zs = _placed(surface.height, least + _TALLEST * (rim[len(rim) // 2] - least))
    heights = np.ma.masked_where(~(zs <= z.high), zs)
    figure = Figure(figsize=(10.5, 4.6), layout="constrained")
    solid: Any = figure.add_subplot(1, 2, 1, projection="3d", computed_zorder=False)
    flat = figure.add_subplot(1, 2, 2)

    shading: dict[str, Any] = {"cmap": _SHADES, "vmin": z.low, "vmax": z.high}
    solid.plot_surface(
        xs, ys, heights, rstride=1, cstride=2, alpha=0.75, linewidth=0.2, edgecolor="w", **shading
    )
    point = [axis.placed(at) for axis, at in ((x, plan.series[0].x), (y, plan.series[0].y), (z, [least]))]
    solid.plot(*point, "o", color=f"#{COLOURS[1]}", zorder=9)
    solid.set(xlim=(x.low, x.high), ylim=(y.low, y.high), zlim=(z.low, z.high))
    solid.set_box_aspect(None, zoom=0.92)
    # A narrow valley is seen from its side, not from its end.
    solid.view_init(22, -58 if np.corrcoef(xs.ravel(), ys.ravel())[0, 1] > 0 else -122)
    names = (x.label(plan.x_label), y.label(plan.y_label), z.label(surface.height_label))
    for axis, name in zip((solid.xaxis, solid.yaxis, solid.zaxis), names, strict=True):
        label(axis.label, name, 40)
        axis.set(major_locator=MaxNLocator(4), major_formatter=tick_labels())

    levels = MaxNLocator(8).tick_values(heights.min(), heights.max())
    filled = flat.contourf(xs, ys, heights, levels, alpha=0.55, **shading)
    flat.contour(xs, ys, heights, levels, linewidths=0.8, **shading)
    draw_on(flat, plan, (x, y))
    flat.lines[0].set(color=f"#{COLOURS[1]}", markersize=6)
    if legend := flat.get_legend():
        legend.get_lines()[0].set(color=f"#{COLOURS[1]}")
    bar = figure.colorbar(filled, format=tick_labels())
    label(bar.ax.yaxis.label, names[2], 45)
    label(figure.suptitle("", fontsize="medium"), plan.caption, 110)
    return figure
