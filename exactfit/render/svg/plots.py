"""A plot with its axes and its legend."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from html import escape

from exactfit.explain.steps import Content, Plot
from exactfit.i18n import _, joined
from exactfit.render import text
from exactfit.render.axes import SHAPE, Axis, axes, tick_text
from exactfit.render.mathml import tag
from exactfit.render.svg.labels import LEADING, SIZE, Line, letters, width, wrapped, written
from exactfit.render.svg.marks import KEY, Mark, Panel, layered, path, stroke

WIDTH = 480  # so that the letters can still be read on a phone
GAP = 8
CENTRED = 'text-anchor="middle"'
LABEL = f'class="label" {CENTRED}'
UPRIGHT = f'{LABEL} transform="rotate(-90)"'
_ZOOM = 1.2  # pixels to a unit, where there is room
_RIGHT = 18  # for half of the last number
_LOW_SHAPE = 2.2


def _title(plot: Plot) -> Content:
    if plot.caption != "":
        return plot.caption
    names = [name for name in (plot.y_label, plot.x_label) if name != ""]
    return _("Plot of {y} against {x}", y=names[0], x=names[1]) if len(names) == 2 else joined(names, "")


def root(body: str, height: float, plot: Plot) -> str:
    height = math.ceil(height)
    attributes = (
        f'xmlns="http://www.w3.org/2000/svg" class="plot" role="img" viewBox="0 0 {WIDTH} {height}" '
        f'width="{WIDTH * _ZOOM:.0f}" height="{height * _ZOOM:.0f}" fill="currentColor" '
        f'font-family="Helvetica, Arial, sans-serif" font-size="{SIZE}" '
        'stroke-linecap="round" stroke-linejoin="round"'
    )
    return tag("svg", tag("title", escape(text.inline(_title(plot)))), body, attributes=attributes)


def sheet(body: str, height: float, plot: Plot) -> bytes:
    """A file, black on white whatever it is shown on, with the caption."""
    caption = wrapped(plot.caption, WIDTH - 2 * GAP)
    top = GAP + LEADING * len(caption)
    paper = '<rect width="100%" height="100%" fill="#fff"/>'
    ink = tag(
        "g",
        written(caption, WIDTH / 2, LEADING + GAP / 2, CENTRED),
        moved(body, 0, top),
        attributes='color="#1a1a1a" fill="currentColor"',
    )
    whole = root(paper + ink, top + height + GAP, plot)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{whole}\n'.encode()


def moved(body: str, x: float, y: float) -> str:
    return tag("g", body, attributes=f'transform="translate({x:.1f} {y:.1f})"')


def panel(plot: Plot, drawn: Sequence[Mark], scales: tuple[Axis, Axis] | None = None) -> tuple[str, float]:
    """All but the caption, WIDTH wide, and its height."""
    x, y = scales or axes(plot)
    shape = _LOW_SHAPE if plot.low and not plot.equal_scales else SHAPE
    y_name = wrapped(y.label(plot.y_label), 0.8 * WIDTH / shape)
    left = LEADING * len(y_name) + max(width(line) for _at, line in ticks(y)) + 2 * GAP
    across = WIDTH - left - _RIGHT
    frame = Panel(x, y, across, across / shape)
    x_name = wrapped(x.label(plot.x_label), across)
    below = frame.height + LEADING * (1 + len(x_name)) + GAP
    legend, depth = _legend(drawn, left)
    size = f'width="{frame.width:.1f}" height="{frame.height:.1f}"'
    parts = [
        *_scales(frame),
        # An inner svg cuts off what leaves the frame, and unlike a clipPath needs no id.
        tag("svg", *(mark.drawn(frame) for mark in layered(drawn)), attributes=f'{size} overflow="hidden"'),
        f'<rect {stroke("frame", 1)} opacity="0.45" {size}/>',
        *_tags(plot, frame),
        written(x_name, across / 2, frame.height + 2 * LEADING + GAP / 2, LABEL),
        written(y_name, -frame.height / 2, LEADING - left, UPRIGHT),
    ]
    return moved("".join(parts), left, GAP) + moved(legend, 0, below + GAP), below + depth + 2 * GAP


def ticks(axis: Axis) -> list[tuple[float, Line]]:
    named = axis.dates or [(float(tick), tick_text(f"{tick:f}")) for tick in axis.ticks()]
    return [(at, letters(text)) for at, text in named]


def _scales(frame: Panel) -> Iterator[str]:
    xs = [(frame.across(at), line) for at, line in ticks(frame.x)]
    ys = [(frame.down(at), line) for at, line in ticks(frame.y)]
    rules = [f"M{u:.1f} 0V{frame.height:.1f}" for u, _line in xs]
    rules += [f"M0 {v:.1f}H{frame.width:.1f}" for v, _line in ys]
    yield path("".join(rules), stroke("grid", 1) + ' opacity="0.1"')
    stride = math.ceil((max(width(line) for _u, line in xs) + GAP) / (xs[1][0] - xs[0][0]))
    inside = [(u, line) for u, line in xs if u + width(line) / 2 < frame.width + _RIGHT]
    under = (written([line], u, frame.height + LEADING) for u, line in inside[::stride])
    yield tag("g", *under, attributes=f'class="ticks" opacity="0.75" {CENTRED}')
    beside = (written([line], -0.75 * GAP, v + SIZE / 3) for v, line in ys)
    yield tag("g", *beside, attributes='class="ticks" opacity="0.75" text-anchor="end"')


def _tags(plot: Plot, frame: Panel) -> Iterator[str]:
    for series in plot.series:
        for place, number in series.tags:
            ((u, v),) = frame.points([series.x[place]], [series.y[place]])
            yield written([letters(str(number))], u + 5, v - 3, 'class="tag" font-size="85%"')


def _legend(drawn: Sequence[Mark], left: float) -> tuple[str, float]:
    """Under the plot, where it hides nothing: on one line, or else in as many columns as fit."""
    room, indent = WIDTH - left, KEY + GAP
    named = [(mark, lines) for mark in drawn if (lines := wrapped(mark.series.label, room - indent))]
    widths = [max(map(width, lines)) + indent + 2 * GAP for _mark, lines in named]
    for count in range(len(named), 0, -1):
        columns = [max(widths[at::count]) for at in range(count)]
        if sum(columns) - 2 * GAP <= room:
            break
    parts, depth = [], 0.0
    for start in range(0, len(named), count) if named else ():
        row = named[start : start + count]
        for at, (mark, lines) in enumerate(row):
            x = left + sum(columns[:at])
            parts += [mark.key(x, depth + LEADING - SIZE / 3), written(lines, x + indent, depth + LEADING)]
        depth += LEADING * max(len(lines) for _mark, lines in row) + 2
    return tag("g", *parts, attributes='class="legend"'), depth
