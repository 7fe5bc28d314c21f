"""Pictures of a fit as plain data. Coordinates come from balls, so they are right where floats are not."""

from exactfit.explain.plots.fits import fit_plot, residual_plot

__all__ = ["fit_plot", "residual_plot"]
