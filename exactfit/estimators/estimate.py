"""What every kind of fit offers to the statistics."""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Self

import sympy
from flint import fmpq

from exactfit.estimators.feasibility import Limits, member_within
from exactfit.i18n import _
from exactfit.model import Scale
from exactfit.numbers.functions import Abs
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.value import Value, value_of
from exactfit.problem.constants import constant_notes
from exactfit.problem.constraints import Constraint
from exactfit.problem.problem import Problem
from exactfit.problem.sources.source import Source
from exactfit.problem.sums import Sums

UNDETERMINED = Value.undefined(_("the data do not determine it"))


def no_directions(size: int) -> ValueMatrix:
    return ValueMatrix.of([[]] * size)


class Estimate(ABC):
    kind: ClassVar[str]  # its row in the tables of estimators, checks and steps
    label: ClassVar[str]  # of its curve in a plot
    minimised: ClassVar[str] = "rss"  # the statistic
    chi_squared: ClassVar[str] = "rss"  # the statistic that is χ² when σ is given
    is_global: ClassVar[bool] = True  # no other minimum is lower
    no_inference: ClassVar[str | None] = None  # why standard errors and tests do not apply
    constraints: Sequence[Constraint] = ()  # those that are linear in the coefficients
    corners: Sequence[Sequence[fmpq]] = ()  # optimal points, where the fitted values differ between optima
    all_corners_known = True
    problem: Problem
    scale: Scale
    source: Source
    sums: Sums  # of the constant and the response at least
    rss: Value
    rank: int
    estimated: int  # how many degrees of freedom the fit uses up

    def _settle(self, particular: Sequence[Value], free: ValueMatrix | None = None) -> None:
        """The coefficients. Where the minimum is not unique, the columns of `free` span the other points."""
        self.particular = list(map(self.source.reduced, particular))
        self.free = free or no_directions(len(particular))
        self.values = dict(zip(self.scale.coefficients, self.particular, strict=True))
        self.coefficients = {
            symbol: self.source.settled(value) if all(entry.is_zero() for entry in moves) else UNDETERMINED
            for (symbol, value), moves in zip(self.values.items(), self.free.rows(), strict=True)
        }
        self.params = {  # the model's own parameters, mapped back
            name.name: self.coefficients.get(formula) or value_of(formula, self.coefficients)
            for name, formula in self.scale.parameters.items()
        }

    def at(self, coefficients: Sequence[Value]) -> Self:
        """The same problem, with these in place of the best coefficients, and the RSS that they give."""
        other = copy.copy(self)
        other._settle(coefficients)
        other.rss = self.rss_at(coefficients)
        return other

    def general(self) -> Self | None:
        """The same fit from `Source.general`."""
        if self.source.general is None:
            return None
        other = copy.copy(self)
        other.source = self.source.general
        other._settle(self.particular, self.free)
        return other

    def of_observations(self) -> Self:
        """The same fit with the source that statistics see."""
        source = self.problem.as_observations(self.source)
        if source is self.source:
            return self
        other = copy.copy(self)
        other.source = source
        return other

    def rss_at(self, coefficients: Sequence[Value]) -> Value:
        values = dict(zip(self.scale.coefficients, coefficients, strict=True))
        return self.source.total(self.source.weight * self.scale.residual**2, values)

    @property
    def loss(self) -> sympy.Expr:
        """What one row adds to the sum that is minimised."""
        return self.source.weight * self.scale.residual**2

    @property
    def least(self) -> Value:
        """The sum that is minimised, at these coefficients."""
        return self.rss if self.least_squares else self.source.total(self.loss, self.values)

    @property
    def least_squares(self) -> bool:
        return self.minimised == "rss"

    @property
    def underdetermined(self) -> bool:
        """Some coefficients can move without changing the fitted values."""
        return bool(self.free.shape[1])

    @property
    def unique(self) -> bool:
        """The fitted values are the same at every optimum."""
        return len(self.corners) <= 1

    def optimum_within(self, limits: Limits) -> list[Value] | None:
        """The coefficients of an optimal point inside these closed intervals, if there is one."""
        return member_within(self.particular, self.free, limits)

    @property
    def counterpart(self) -> Estimate | None:
        """The linear least-squares fit that this one is compared with."""
        return None

    @property
    def unit_covariance(self) -> ValueMatrix:
        """The coefficients' covariance over the residual variance. Fits by least squares have their own."""
        size = len(self.particular)
        return ValueMatrix.of([[Value.undefined(str(self.no_inference))] * size] * size)

    @property
    @abstractmethod
    def has_constant(self) -> bool:
        """A constant lies in the span of the terms."""

    @property
    def contains_null_model(self) -> bool:
        """The model of R² (a constant, or else zero) is a special case of this one, so F compares them."""
        return False  # TSS is a sum that only least squares minimises

    @property
    def fits_constant(self) -> bool:
        """One of the degrees of freedom used goes to the constant."""
        return self.has_constant

    def squares_about(self, level: Value) -> Value:
        """Σ w·(fitted − level)²."""
        symbol = sympy.Dummy()
        return self.source.total(
            self.source.weight * (self.scale.predictor - symbol) ** 2, {**self.values, symbol: level}
        )

    @property
    def sad(self) -> Value:
        """Σ w·|response − fitted|."""
        return self.source.total(self.source.weight * Abs(self.scale.residual), self.values)

    @property
    def notes(self) -> tuple[str, ...]:
        return (*constant_notes(self.problem.model), *self.problem.model.notes, *self.source.notes)

    def determines(self, row: Sequence[Value]) -> bool:
        """Σ row[j]·coefficient[j] is the same at every minimum."""
        return not self.underdetermined or all(
            entry.is_zero() for entry in (ValueMatrix.of([row]) @ self.free).entries()
        )
