"""A plot or a surface as an SVG element, as a matplotlib figure, or as a file."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias

from exactfit.explain.plots.surface import Surface
from exactfit.explain.steps import Plot
from exactfit.render.files import IMAGES, PathLike, format_of, write_whole
from exactfit.render.svg import plots
from exactfit.render.svg.marks import marks
from exactfit.render.svg.surface import panels

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Drawing: TypeAlias = Plot | Surface


def svg(drawing: Drawing) -> str:
    """An element for a page, in the colour of the text around it. The caption is only its title."""
    return plots.root(*_parts(drawing))


def _parts(drawing: Drawing) -> tuple[str, float, Plot]:
    if isinstance(drawing, Surface):
        return *panels(drawing), drawing.plan
    return *plots.panel(drawing, marks(drawing)), drawing


def figure(drawing: Drawing) -> Figure:
    from exactfit.render.figure import draw
    from exactfit.render.surface import draw_surface

    return draw_surface(drawing) if isinstance(drawing, Surface) else draw(drawing)


def image(drawing: Drawing, kind: str) -> bytes:
    """A file of one of the IMAGES, with the caption."""
    if kind == "svg":
        return plots.sheet(*_parts(drawing))
    from exactfit.render.figure import file_of

    return file_of(figure(drawing), kind)


def save_image(drawing: Drawing, path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Write the file whole or not at all, in the format that its extension names."""
    write_whole(path, image(drawing, format_of(path, IMAGES)), inputs)
