"""The statistics of a fit, each defined once."""

from exactfit.stats.statistics import Definition, Statistics

__all__ = ["Definition", "Statistics"]
