"""Solving the normal equations, with any constraints and at any rank."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from flint import fmpq_mat

from exactfit.estimators.linear.rss import Polynomial
from exactfit.numbers.matrix import ValueMatrix, null_space
from exactfit.numbers.value import Operand, Value
from exactfit.problem.constraints import Constraint


@dataclass(frozen=True, eq=False)
class NormalSystem:
    """The gradient of the RSS set to zero, in numbers: gram·β = right."""

    gram: ValueMatrix
    right: ValueMatrix
    squares: Value  # the RSS at β = 0

    @staticmethod
    def of(equations: Sequence[Polynomial], sums: ValueMatrix) -> NormalSystem:
        size, known = len(equations), sums.known
        table = sums.rows() if known is None else known.tolist()
        rows = [
            [table[j][k] if factor == 1 else table[j][k] * factor for factor, j, k, _c in each]
            for each in equations
        ]
        matrix: Callable[[Any], ValueMatrix] = (
            ValueMatrix.of if known is None else lambda entries: ValueMatrix.rational(fmpq_mat(entries))
        )
        return NormalSystem(
            matrix([row[:-1] for row in rows]), matrix([row[-1:] for row in rows]), sums[size, size]
        )

    def rss(self, coefficients: ValueMatrix) -> Value:
        return (
            self.squares
            - (coefficients.T @ self.right)[0, 0] * 2
            + (coefficients.T @ self.gram @ coefficients)[0, 0]
        )

    def slopes(self, coefficients: ValueMatrix) -> ValueMatrix:
        """Half the gradient there."""
        return self.gram @ coefficients - self.right


@dataclass(frozen=True, eq=False)
class Solution:
    """Every minimum is `particular` plus a combination of the columns of `free`."""

    particular: ValueMatrix
    free: ValueMatrix
    rss: Value
    start: ValueMatrix | None  # a point that meets the constraints; None where nothing restricts the fit
    fitted_directions: ValueMatrix | None  # the directions from there that the data decide
    reduced_gram: ValueMatrix  # the Gram matrix along those directions, positive definite

    @cached_property
    def reduced_inverse(self) -> ValueMatrix:
        return self.reduced_gram.inverse()

    @cached_property
    def unit_covariance(self) -> ValueMatrix:
        """(XᵀWX)⁻¹, or what takes its place under constraints and deficient rank."""
        inverse, along = self.reduced_inverse, self.fitted_directions
        return inverse if along is None else along @ inverse @ along.T

    @cached_property
    def minimum_norm(self) -> ValueMatrix:
        free = self.free
        return self.particular - free @ (free.T @ free).solve(free.T @ self.particular)


def solution_set(equations: Sequence[Sequence[Operand]], size: int) -> tuple[ValueMatrix, ValueMatrix]:
    """A point that meets the equations, each a row and its right side, and columns that span the rest."""
    rows, pivots = ValueMatrix.of(equations, size + 1).reduced()
    fixed = {pivot: row[size] for pivot, row in zip(pivots, rows, strict=True)}
    return ValueMatrix.column([fixed.get(j, 0) for j in range(size)]), null_space(rows, pivots, size)


def solve_normal(system: NormalSystem, null: ValueMatrix, constraints: Sequence[Constraint]) -> Solution:
    """`null` spans the directions along which the fitted values do not change."""
    size = system.gram.shape[0]
    if not constraints and not null.shape[1]:
        particular = system.gram.solve(system.right)
        return Solution(
            particular, null, system.squares - (particular.T @ system.right)[0, 0], None, None, system.gram
        )
    free = null @ null_space(
        *(ValueMatrix.of([each.row for each in constraints], size) @ null).reduced(), null.shape[1]
    )
    # One member of the family is picked by setting the last coefficients that can move to zero.
    last_movable = free.T.part(range(free.shape[1]), range(size - 1, -1, -1)).reduced()[1]
    zeros = [[int(j == size - 1 - place) for j in range(size + 1)] for place in last_movable]
    start, along = solution_set([*([*each.row, each.value] for each in constraints), *zeros], size)
    reduced_gram = along.T @ system.gram @ along
    particular = start - along @ reduced_gram.solve(along.T @ system.slopes(start))
    return Solution(particular, free, system.rss(particular), start, along, reduced_gram)
