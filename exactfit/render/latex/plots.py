"""A plot as pgfplots source."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterable
from itertools import groupby

from exactfit.explain.steps import Plot, Series
from exactfit.i18n import current_language
from exactfit.render.axes import Axis, axes, band_opacities, colours
from exactfit.render.latex.prose import inline

_MOST_POINTS = 1500  # of one series; TeX's memory is fixed
_STYLES = {"curve": "thick", "guide": "dashed", "band": "draw opacity=0, area legend"}


def picture(plot: Plot) -> str:
    x, y = axes(plot)
    comma = ", use comma" * (current_language() == "ru")
    options = [
        r"width=0.8\linewidth, height=0.46\linewidth, grid=major, grid style={black!10}",
        f"xmin={x.low:.8g}, xmax={x.high:.8g}, ymin={y.low:.8g}, ymax={y.high:.8g}",
        f"xlabel={{{inline(x.label(plot.x_label))}}}, ylabel={{{inline(y.label(plot.y_label))}}}",
        r"xlabel style={text width=0.7\linewidth, align=center}",
        r"ylabel style={text width=0.45\linewidth, align=center}",
        "scaled ticks=false, unbounded coords=jump",
        f"tick label style={{/pgf/number format/.cd, fixed, precision=6, 1000 sep={{}}{comma}}}",
        r"legend style={at={(0,1.03)}, anchor=south west, draw=none, font=\small, column sep=4pt}",
        r"legend style={nodes={text width=0.6\linewidth, text depth=}}",
    ]
    shades = colours(plot)
    lines = [r"\begin{center}", r"\begin{tikzpicture}"]
    lines += [rf"\definecolor{{c{shade}}}{{HTML}}{{{shade}}}" for shade in dict.fromkeys(shades)]
    lines += ["\\begin{axis}[\n  " + ",\n  ".join(options) + "]"]
    for series, shade, opacity in zip(plot.series, shades, band_opacities(plot), strict=True):
        lines += _series(
            series,
            x,
            y,
            f"fill=c{shade}, fill opacity={opacity:.2f}" if series.kind == "band" else f"c{shade}",
        )
    lines += [r"\end{axis}", r"\end{tikzpicture}"]
    if plot.caption != "":
        lines.append(rf"\par\nopagebreak{{\small {inline(plot.caption)}\par}}")
    return "\n".join([*lines, r"\end{center}"])


def _series(series: Series, x: Axis, y: Axis, colour: str) -> list[str]:
    stride = max(1, math.ceil(len(series.x) / _MOST_POINTS))
    xs, ys = x.placed(series.x[::stride]), y.placed(series.y[::stride])
    paths = [list(zip(xs, ys, strict=True))]
    if series.kind == "band":
        edges = zip(xs, ys, y.placed(series.upper[::stride]), strict=True)
        stretches = [
            list(group) for gap, group in groupby(edges, lambda edge: math.isnan(sum(edge))) if not gap
        ]
        paths = [
            [edge[:2] for edge in stretch] + [edge[::2] for edge in stretch[::-1]] for stretch in stretches
        ]
    style = _STYLES.get(series.kind) or f"only marks, mark=*, mark size={1.8 if len(xs) < 200 else 0.6}pt"
    lines = []
    for index, path in enumerate(paths):
        named = series.label != "" and index == 0
        lines.append(rf"\addplot[{colour}, {style}{', forget plot' * (not named)}] coordinates {{")
        lines += [*_coordinates(path), "};", *[rf"\addlegendentry{{{inline(series.label)}}}"] * named]
    return lines


def _coordinates(points: Iterable[tuple[float, float]]) -> list[str]:
    text = " ".join(f"({x:.7g},{y:.7g})" for x, y in points)
    return textwrap.wrap(text, 100, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
