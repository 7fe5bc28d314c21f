"""What reading a formula gives."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import sympy

Span = tuple[int, int]


class Numeral(sympy.Symbol):  # type: ignore[misc]
    """A decimal as it was typed, such as 8.314. It stands only in formulas kept for printing."""


class Constant(sympy.Symbol):  # type: ignore[misc]
    """The name of a known number, such as R. It too stands only in formulas kept for printing."""


class KnownConstant(NamedTuple):
    """A constant that the user gave."""

    name: str
    value: sympy.Expr
    shown: sympy.Expr  # 8.314, for 4157/500


class Indicator(sympy.Symbol):  # type: ignore[misc]
    """A comparison in brackets, such as (x > 5): a column of ones and zeros, named by its text."""


@dataclass(frozen=True)
class Condition:
    """`left` against `right`; against text, `left` is the name of a column of labels."""

    operator: str  # one of < <= > >= == !=
    left: sympy.Expr
    right: sympy.Expr | str

    @property
    def free_symbols(self) -> set[sympy.Symbol]:
        return {*self.left.free_symbols, *(() if isinstance(self.right, str) else self.right.free_symbols)}


@dataclass(frozen=True, eq=False)
class ParsedFormula:
    source: str
    expr: sympy.Expr
    typed: sympy.Expr  # unevaluated and in the user's order, for printing
    terms: tuple[tuple[sympy.Expr, Span], ...]  # the outermost sum, as typed
    names: Mapping[str, Span]  # in order of first appearance
    operations: tuple[sympy.Expr, ...]  # powers and calls as typed, since SymPy cancels x/x
    comparisons: Mapping[Indicator, Condition]
    degree: int = 1  # bounds how many times longer its values are than the data's
    error_term: str = ""  # the letter, dropped from the end, that could have been a parameter
    constants: Mapping[Span, KnownConstant] = field(default_factory=dict)  # `expr` has their values
