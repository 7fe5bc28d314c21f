"""A plot drawn by matplotlib, with no pyplot and no global setting."""

from __future__ import annotations

import io
import math
import textwrap
from contextlib import suppress
from functools import cache
from typing import Any

from exactfit.errors import OutputError
from exactfit.explain.steps import Content, Plot
from exactfit.i18n import _, current_language, language
from exactfit.render.axes import COLOURS, MANY_POINTS, SHAPE, Axis, axes, bars, coloured, tick_text
from exactfit.render.text import inline

try:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.font_manager import fontManager, get_font
    from matplotlib.text import Text
    from matplotlib.ticker import FuncFormatter
except ModuleNotFoundError as error:  # as in a browser
    raise OutputError(_("A picture other than SVG needs matplotlib, which is not installed.")) from error

_FONT = "DejaVu Sans"  # comes with matplotlib
_DASHES = ("-", "-.", ":")  # for curves whose colours repeat
_MOST_INSIDE = 5  # a longer legend stands beside the frame


def draw(plot: Plot) -> Figure:
    """The plot as a figure, labelled in the language in force."""
    figure = Figure(figsize=(8.6 if len(plot.series) > _MOST_INSIDE else 6.4, 4.2), layout="constrained")
    frame = figure.add_subplot()
    draw_on(frame, plot)
    label(frame.set_title("", fontsize="medium"), plot.caption)
    return figure


def draw_on(frame: Axes, plot: Plot, scales: tuple[Axis, Axis] | None = None) -> None:
    """Draw all but the caption in one panel of a larger figure."""
    x, y = scales or axes(plot)
    named, curves = [], 0
    for series, shade, opacity in coloured(plot):
        xs, ys, colour = x.placed(series.x), y.placed(series.y), f"#{shade}"
        artist: Any
        if series.kind == "band":
            artist = frame.fill_between(
                xs, ys, y.placed(series.upper), color=colour, alpha=opacity, linewidth=0
            )
        elif series.kind == "points":
            (artist,) = frame.plot(
                xs, ys, "o", color=colour, markersize=4.5 if len(xs) < MANY_POINTS else 1.5, zorder=3
            )
        elif series.kind == "bars":
            path = [point for bar in bars(series, x, y) for point in (*bar, (math.nan, math.nan))]
            cap = "|" if series.right else "_"
            (artist,) = frame.plot(*zip(*path, strict=True), marker=cap, color=colour, linewidth=0.8)
        elif series.kind == "guide":
            (artist,) = frame.plot(xs, ys, "--", color=colour, linewidth=0.9)
        else:
            dashes = _DASHES[curves // len(COLOURS) % len(_DASHES)]
            (artist,) = frame.plot(xs, ys, dashes, color=colour, linewidth=1.6, zorder=2.9 - curves / 1000)
            curves += 1
        for place, number in series.tags:
            frame.annotate(
                str(number), (xs[place], ys[place]), (4, 2), textcoords="offset points", size="small"
            )
        if series.label != "":
            named.append((artist, series.label))
    frame.set(xlim=(x.low, x.high), ylim=(y.low, y.high), axisbelow=True)
    if plot.equal_scales:
        frame.set_box_aspect(1 / SHAPE)
    label(frame.xaxis.label, x.label(plot.x_label))
    label(frame.yaxis.label, y.label(plot.y_label), 45)
    frame.grid(color="0.9")
    for axis, scale in ((frame.xaxis, x), (frame.yaxis, y)):
        axis.set_major_formatter(tick_labels())
        if scale.dates:
            axis.set_ticks(
                [at for at, _date in scale.dates], [date for _at, date in scale.dates], size="small"
            )
    if named:
        aside: Any = {"loc": "upper left", "bbox_to_anchor": (1, 1)} if len(named) > _MOST_INSIDE else {}
        artists = [artist for artist, _text in named]
        legend = frame.legend(artists, ["-"] * len(named), fontsize="small", **aside)
        for entry, (_artist, text) in zip(legend.get_texts(), named, strict=True):
            # Set afterwards, as a legend drops labels that start with _.
            label(entry, text, 36 if aside else 60)


def tick_labels() -> FuncFormatter:
    """Numbers as in the language now in force, though they are written when the figure is shown."""
    lang = current_language()

    def written(tick: float, _place: int) -> str:
        with language(lang):
            return tick_text(f"{round(tick, 10) + 0:.10g}")

    return FuncFormatter(written)


def file_of(figure: Figure, kind: str) -> bytes:
    """The figure as a png or pdf file, the same bytes each time."""
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, dpi=200, metadata={"CreationDate": None} if kind == "pdf" else None)
    return buffer.getvalue()


def label(target: Text, content: Content, width: int = 70) -> None:
    """Put `content` in a text of a figure: never as markup, and in installed fonts that have its letters."""
    text = inline(content)
    fonts = {char: _font_with(char) for char in text if not char.isascii()}
    text = "".join(char if fonts.get(char, _FONT) else f"[U+{ord(char):04X}]" for char in text)
    target.set(
        text=textwrap.fill(text, width, max_lines=3, placeholder="…"),
        fontfamily=list(dict.fromkeys([_FONT, *filter(None, fonts.values())])),
        parse_math=False,
        usetex=False,
    )


@cache
def _font_with(char: str) -> str | None:
    upright = (font for font in fontManager.ttflist if (font.style, font.weight) == ("normal", 400))
    for font in sorted(upright, key=lambda font: (font.name != _FONT, font.name)):
        with suppress(OSError, RuntimeError):  # matplotlib's list outlives a font that was removed
            if "Last Resort" not in font.name and get_font(font.fname).get_char_index(ord(char)):
                return font.name
    return None
