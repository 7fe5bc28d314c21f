"""What the pictures of a fit show."""

from __future__ import annotations

from collections.abc import Sequence

from exactfit.errors import OptionError
from exactfit.explain.plots.fits import fit_plot, has_numbers, residual_plot
from exactfit.explain.plots.influence import influence_plot, quantile_plot
from exactfit.explain.plots.surface import Surface, rss_surface
from exactfit.explain.steps import Plot
from exactfit.i18n import _
from exactfit.stats.statistics import Statistics

_OF_RESIDUALS = {"residuals": residual_plot, "qq": quantile_plot, "influence": influence_plot}


def drawing(stats: Statistics, kind: str, bands: bool = True, params: Sequence[str] = ()) -> Plot | Surface:
    """`bands` belongs to the kind "fit", and `params`, one or two names, to "rss"."""
    if stats.problem.given and (kind != "rss" or stats.estimate.sums.matrix.from_symbols):
        raise OptionError(_("This plot needs the rows of the data."))
    if not has_numbers(stats):
        raise OptionError(_("A problem with symbols in it cannot be drawn."))
    if kind == "rss":
        return rss_surface(stats, params)
    plot = fit_plot(stats, bands) if kind == "fit" else _OF_RESIDUALS[kind](stats)
    if plot is None:
        raise OptionError(_("This plot needs the rows of the data."))
    return plot
