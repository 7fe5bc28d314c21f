"""The scale on which a model is fitted, and the way back to the user's."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import sympy

FITTED = sympy.Dummy("fitted")  # the predictor's value, in the formulas that map it back

Change = Literal["none", "renaming", "logarithm", "reciprocal", "logit"]


@dataclass(frozen=True, eq=False)
class Scale:
    """What is minimised is Σ w·(response − predictor)². Coefficient j stands in for parameter j."""

    response: sympy.Expr
    predictor: sympy.Expr
    coefficients: tuple[sympy.Symbol, ...]
    definitions: Mapping[sympy.Symbol, sympy.Expr]  # each coefficient in the parameters: A = ln a
    parameters: Mapping[sympy.Symbol, sympy.Expr]  # each parameter in the coefficients: a = exp(A)
    back: sympy.Expr  # the model's left side in terms of FITTED
    change: Change
    # −1 where an equation with no response was multiplied by −1, so that its terms are as typed
    orientation: int = field(default=1, kw_only=True)

    @property
    def transformed(self) -> bool:
        """The response is not the model's own left side."""
        return self.change not in ("none", "renaming")

    @property
    def residual(self) -> sympy.Expr:
        return self.orientation * (self.response - self.predictor)

    @cached_property
    def gradient(self) -> tuple[sympy.Expr, ...]:
        """The predictor's derivative by each coefficient."""
        return tuple(self.predictor.diff(coefficient) for coefficient in self.coefficients)


@dataclass(frozen=True, eq=False)
class LinearForm(Scale):
    """predictor = offset + Σ coefficient·term."""

    terms: tuple[sympy.Expr, ...]
    offset: sympy.Expr
    shown_terms: tuple[sympy.Expr, ...]  # the terms as typed, unevaluated, for printing
    # Formulas in the data of which a logarithm is taken, on either side of 0.
    signed: tuple[sympy.Expr, ...] = ()

    @cached_property
    def gradient(self) -> tuple[sympy.Expr, ...]:
        return self.terms

    @cached_property
    def target(self) -> sympy.Expr:
        """What the terms have to explain."""
        return self.response - self.offset

    @cached_property
    def basis(self) -> tuple[sympy.Expr, ...]:
        """Every expression whose sums a fit needs, once each; the constant comes first."""
        return tuple(dict.fromkeys((sympy.S.One, *self.terms, self.target, self.response)))
