"""Arguments of a statistic that speak of the data and the parameters."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import sympy

from exactfit.problem.points import Point
from exactfit.syntax.nodes import ParsedFormula
from exactfit.syntax.printing import plain


@dataclass(frozen=True)
class DataFormula:
    """A formula in the data, as an argument. `parsed` are the user's texts in it, whose columns may be new."""

    expr: sympy.Expr
    typed: sympy.Expr
    parsed: tuple[ParsedFormula, ...] = field(default=(), compare=False)

    def __hash__(self) -> int:
        return hash(self.expr)

    @cached_property
    def sort_key(self) -> str:
        return plain(self.typed)

    def __mul__(self, other: DataFormula) -> DataFormula:
        typed = sympy.Mul(self.typed, other.typed, evaluate=False)
        return DataFormula(self.expr * other.expr, typed, (*self.parsed, *other.parsed))


@dataclass(frozen=True)
class Measurement:
    """A measured response, the mean of `repeats` readings. `point` gives every variable but the unknown."""

    point: Point
    unknown: sympy.Symbol
    repeats: int = 1
    solution: int | None = None  # which of several, from 1

    @property
    def options(self) -> dict[str, int]:
        """Those that a user would have to write."""
        given = {"repeats": self.repeats if self.repeats > 1 else None, "solution": self.solution}
        return {name: number for name, number in given.items() if number}

    @property
    def text(self) -> str:
        return ", ".join([self.point.text, *(f"{name}={number}" for name, number in self.options.items())])


@dataclass(frozen=True)
class Restriction:
    """An equation in the parameters, as an argument. One that names a point on the curve has no `sides`."""

    text: str
    sides: tuple[sympy.Expr, ...] = ()


@dataclass(frozen=True)
class Split:
    """The rows in the order of a formula, in two halves, with `drop` rows left out between them."""

    formula: DataFormula
    drop: int = 0

    @property
    def text(self) -> str:
        return plain(self.formula.typed) + (f", drop={self.drop}" if self.drop else "")
