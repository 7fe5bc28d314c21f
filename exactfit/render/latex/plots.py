"""A plot as pgfplots source."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import groupby, pairwise

from exactfit.explain.steps import Plot, Series
from exactfit.render.axes import MANY_POINTS, Axis, axes, bars, coloured
from exactfit.render.latex.prose import inline, runs_width
from exactfit.render.prose import runs, wrapped
from exactfit.syntax.nodes import Numeral

_MOST_POINTS = 1500  # of one series; TeX's memory is fixed
_WIDTH, _HEIGHT, _LOW_HEIGHT = 0.75, 0.43, 0.32  # as shares of the line
_LABELS = 45  # points of each that pgfplots keeps for the labels
_KEY, _LINE, _LEGEND_SCALE = 48, 13, 0.85  # a legend's mark with its margins, its lines, and its type
_CORNERS = ("north west", "north east", "south east", "south west")
_OUTLINE_POINTS = 60
_STYLES = {"curve": "thick", "guide": "dashed", "band": "draw opacity=0, area legend"}


def picture(plot: Plot, room: float) -> str:
    height = _LOW_HEIGHT if plot.low and not plot.equal_scales else _HEIGHT
    x, y = axes(plot, (_WIDTH * room - _LABELS) / (height * room - _LABELS))
    options = [
        rf"width={_WIDTH}\linewidth, height={height}\linewidth, grid=major, grid style={{black!10}}",
        f"xmin={x.low:.8g}, xmax={x.high:.8g}, ymin={y.low:.8g}, ymax={y.high:.8g}",
        *_ticks("x", x),
        *_ticks("y", y),
        f"xlabel={{{inline(x.label(plot.x_label))}}}, ylabel={{{inline(y.label(plot.y_label))}}}",
        r"xlabel style={text width=0.7\linewidth, align=center}",
        rf"ylabel style={{text width={height - 0.01:.2f}\linewidth, align=center}}",
        "scaled ticks=false, unbounded coords=jump",
        r"legend cell align=left, legend style={draw=black!30, font=\footnotesize, column sep=3pt}",
        *_legend_place(plot, x, y, _WIDTH * room - _LABELS, height * room - _LABELS),
    ]
    shades = dict.fromkeys(shade for _each, shade, _opacity in coloured(plot))
    lines = [r"\begin{center}", r"\begin{tikzpicture}"]
    lines += [rf"\definecolor{{c{shade}}}{{HTML}}{{{shade}}}" for shade in shades]
    lines += ["\\begin{axis}[\n  " + ",\n  ".join(options) + "]"]
    for series, shade, opacity in coloured(plot):
        colour = f"fill=c{shade}, fill opacity={opacity:.2f}" if series.kind == "band" else f"c{shade}"
        lines += _series(series, x, y, colour)
    lines += [r"\end{axis}", r"\end{tikzpicture}"]
    if plot.caption != "":
        lines.append(rf"\par\nopagebreak{{\small {inline(plot.caption)}\par}}")
    return "\n".join([*lines, r"\end{center}"])


def _ticks(name: str, axis: Axis) -> list[str]:
    """With their labels, as TeX's own arithmetic would print the year 2019 as 2018.99976."""
    texts = [f"{tick:f}" for tick in axis.ticks()]
    labels = ", ".join(inline(Numeral(text)) for text in texts)
    if axis.dates:
        texts = [f"{at:.6f}" for at, _date in axis.dates]
        labels = ", ".join(rf"{{\footnotesize {inline(date)}}}" for _at, date in axis.dates)
    return [f"{name}tick={{{', '.join(texts)}}}", f"{name}ticklabels={{{labels}}}"]


def _legend_place(plot: Plot, x: Axis, y: Axis, width: float, height: float) -> list[str]:
    """In a corner where it hides nothing, or else under the plot."""
    widths = [runs_width(runs(series.label, "inline")) for series in plot.series if series.label != ""]
    wide, tall = _LEGEND_SCALE * max(widths, default=0) + _KEY, _LINE * (len(widths) + 1)
    drawn = [
        (width * x.share(u), height * y.share(v)) for series in plot.series for u, v in _outline(series, x, y)
    ]
    for corner in _CORNERS if wide < 0.7 * width and tall < 0.5 * height else ():
        if not any(
            (u if "west" in corner else width - u) < wide and (v if "south" in corner else height - v) < tall
            for u, v in drawn
        ):
            return [f"legend pos={corner}"]
    drop = _LINE * (3 + runs_width(runs(x.label(plot.x_label), "inline")) // width)
    place = f"legend style={{at={{(0.5,0)}}, yshift=-{drop:.0f}pt, anchor=north, draw=none}}"
    if _LEGEND_SCALE * sum(widths) + _KEY * len(widths) < width:
        return [place, "legend columns=-1"]
    return [place, r"legend style={nodes={text width=0.55\linewidth, text depth=}}"]


def _outline(series: Series, x: Axis, y: Axis) -> Iterator[tuple[float, float]]:
    """Points that show where a series lies; a straight line may be given by its two ends alone."""
    for heights in filter(None, (series.y, series.upper)):
        points = list(zip(x.placed(series.x), y.placed(heights), strict=True))
        yield from points
        parts = 0 if series.kind in ("points", "bars") else _OUTLINE_POINTS // len(points)
        for (u, v), (next_u, next_v) in pairwise(points):
            yield from ((u + (next_u - u) * j / parts, v + (next_v - v) * j / parts) for j in range(1, parts))


def _series(series: Series, x: Axis, y: Axis, colour: str) -> list[str]:
    if series.kind == "bars":
        ends = (point for bar in bars(series, x, y) for point in (*bar, (math.nan, math.nan)))
        points = " ".join(f"({u:.7g},{v:.7g})" for u, v in ends)
        start = rf"\addplot[{colour}, mark={'|' if series.right else '-'}, forget plot] coordinates {{"
        return [start, *wrapped(points, "  ", "  "), "};"]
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
    style = (
        _STYLES.get(series.kind) or f"only marks, mark=*, mark size={1.8 if len(xs) < MANY_POINTS else 0.6}pt"
    )
    lines = []
    for index, path in enumerate(paths):
        points = " ".join(f"({u:.7g},{v:.7g})" for u, v in path)
        named = series.label != "" and index == 0
        options = f"{colour}, {style}" if named else f"{colour}, {style}, forget plot"
        lines += [rf"\addplot[{options}] coordinates {{", *wrapped(points, "  ", "  "), "};"]
        if named:
            lines.append(rf"\addlegendentry{{{inline(series.label)}}}")
    for place, number in series.tags:
        (u,), (v,) = x.placed([series.x[place]]), y.placed([series.y[place]])
        lines.append(rf"\node[right, font=\footnotesize] at (axis cs:{u:.7g},{v:.7g}) {{{number}}};")
    return lines
