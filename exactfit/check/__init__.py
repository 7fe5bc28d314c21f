"""The cross-check: the solution is tested exactly, then found again in high precision and in floats."""

from exactfit.check.report import Check, Finding
from exactfit.check.run import cross_check

__all__ = ["Check", "Finding", "cross_check"]
