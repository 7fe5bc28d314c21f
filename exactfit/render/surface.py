"""A surface beside its contours, drawn by matplotlib."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from exactfit.explain.plots.surface import Surface
from exactfit.render.axes import COLOURS
from exactfit.render.figure import draw_on, label, tick_labels
from exactfit.render.relief import ELEVATION, Relief

_SHADES = "viridis"


def draw_surface(surface: Surface) -> Figure:
    plan, relief = surface.plan, Relief(surface)
    (x, y, z), (xs, ys, zs), names = relief.axes, relief.mesh, relief.names
    heights = np.ma.masked_invalid(zs)
    figure = Figure(figsize=(10.5, 4.6), layout="constrained")
    solid: Any = figure.add_subplot(1, 2, 1, projection="3d", computed_zorder=False)
    flat = figure.add_subplot(1, 2, 2)

    shading: dict[str, Any] = {"cmap": _SHADES, "vmin": z.low, "vmax": z.high}
    solid.plot_surface(
        xs, ys, heights, rstride=1, cstride=2, alpha=0.75, linewidth=0.2, edgecolor="w", **shading
    )
    solid.plot(*relief.minimum, "o", color=f"#{COLOURS[1]}", zorder=9)
    solid.set(xlim=(x.low, x.high), ylim=(y.low, y.high), zlim=(z.low, z.high))
    solid.set_box_aspect(None, zoom=0.92)
    solid.view_init(ELEVATION, relief.azimuth)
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
