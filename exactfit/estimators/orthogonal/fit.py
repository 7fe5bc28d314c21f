"""The line nearest to the points: total least squares, or Deming's rule where the errors differ."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import sympy

from exactfit.errors import DataError, UndecidedError
from exactfit.estimators.estimate import Estimate
from exactfit.estimators.linear.regression import Regression
from exactfit.estimators.orthogonal.plane import plane_of, short_text, variance_ratio
from exactfit.i18n import _
from exactfit.model import LinearForm
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.value import Value, value_of
from exactfit.problem.problem import Problem
from exactfit.problem.sources.observations import Observations
from exactfit.problem.sums import Sums
from exactfit.syntax.printing import plain

_ONE = sympy.S.One


class OrthogonalFit(Estimate):
    """The least Σ w·residual²/(1 + slope²/δ). The sums `sxx`, `sxy` and `syy` are about `centre`."""

    kind, label, minimised, chi_squared = "orthogonal", _("orthogonal regression"), "ssd", "ssd"
    no_inference = _("least-squares inference does not apply where both variables have errors")
    scale: LinearForm
    source: Observations

    def __init__(self, problem: Problem) -> None:
        self.problem, self.plane = problem, plane_of(problem)
        self.scale, x, y = self.plane.form, self.plane.x, self.plane.y
        self.source = problem.observations(self.scale)
        self.ratio = variance_ratio(problem, self.plane, self.source.rows)
        self.sums = Sums.of(self.source, [*self.scale.basis, x])
        self.rank = self.estimated = len(self.scale.terms)
        means = (self.sums[_ONE, each] / self.sums[_ONE, _ONE] for each in (x, y))
        self.centre = x0, y0 = list(map(Value.of, self.plane.pivot or means))
        shift = ValueMatrix.of([[-x0, 1, 0], [-y0, 0, 1]])
        spreads = shift @ self.sums.block([_ONE, x, y], [_ONE, x, y]) @ shift.T
        self.sxx, self.sxy, _syx, self.syy = spreads.entries()
        self._settle(self.with_slope(self._best_slope()))
        self.rss = self.rss_at(self.particular)

    def _best_slope(self) -> Value:
        if self.sxy.is_zero() is False:
            # For points on a line, this spares the proof that a root is exact.
            on_line = self.counterpart.rss.is_zero()
            return self.sxy / self.sxx if on_line else self.stationary_slope(self.ratio)
        excess = (self.syy - self.ratio * self.sxx).sign()
        if excess is None or self.sxy.is_zero() is None:
            raise UndecidedError(
                _("The nearest line is undecided: the variables are too nearly uncorrelated to tell.")
            )
        x, y = plain(self.plane.x), plain(self.plane.y)
        if excess > 0:
            message = _(
                "The nearest line is vertical, {x} = {value}, so it has no slope. Fit {x} on {y} to get it.",
                x=x,
                y=y,
                value=short_text(self.centre[0]),
            )
            raise DataError(message)
        if excess == 0:
            message = _(
                "The line is undetermined: the points spread alike in all directions, so every line "
                "through ({x}; {y}) is equally near to them.",
                x=short_text(self.centre[0]),
                y=short_text(self.centre[1]),
            )
            raise DataError(message)
        return Value.of(0)

    def stationary_slope(self, ratio: Value, side: int = 1) -> Value:
        """Of the nearest line for this ratio of variances, or with `side` −1 of the farthest."""
        excess = self.syy - ratio * self.sxx
        return (excess + (excess**2 + ratio * self.sxy**2 * 4).sqrt() * side) / (self.sxy * 2)

    def with_slope(self, slope: Value) -> list[Value]:
        """The coefficients of the line with this slope through the centre."""
        plane, names = self.plane, self.scale.coefficients
        wanted = [(plane.slope, slope), (plane.intercept, self.centre[1] - slope * self.centre[0])]
        wanted, origin = wanted[: len(names)], dict.fromkeys(names, sympy.S.Zero)
        rates = ValueMatrix.of([[formula.diff(name) for name in names] for formula, _value in wanted])
        rest = ValueMatrix.column([value - formula.xreplace(origin) for formula, value in wanted])
        return (rates.inverse() @ rest).entries()

    @property
    def slope(self) -> Value:
        return value_of(self.plane.slope, self.values)

    @property
    def intercept(self) -> Value:
        return value_of(self.plane.intercept, self.values)

    def rss_at(self, coefficients: Sequence[Value]) -> Value:
        return self.counterpart.rss_at(coefficients)

    @property
    def loss(self) -> sympy.Expr:
        return super().loss / (1 + self.plane.slope**2 / self.ratio.exact)

    @property
    def least(self) -> Value:
        return self.rss / (1 + self.slope**2 / self.ratio)

    @cached_property
    def counterpart(self) -> Regression:
        return Regression(self.problem, self.sums)

    @property
    def has_constant(self) -> bool:
        return self.plane.pivot is None

    @property
    def notes(self) -> tuple[str, ...]:
        sigma, sigma_x = self.problem.sigma, self.problem.sigma_x
        if sigma is None:
            errors = _("Both variables have errors, taken as equal, so the line depends on their units.")
        elif sigma_x is None:
            errors = _("Both variables have the standard deviation {sigma}.", sigma=sigma.typed)
        else:
            errors = _(
                "The standard deviation is {sigma_x} for the argument and {sigma} for the response.",
                sigma_x=sigma_x.typed,
                sigma=sigma.typed,
            )
        minimised = _("Distances to the line are minimised, so least-squares inference does not apply.")
        return (*super().notes, errors, minimised)
