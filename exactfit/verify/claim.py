"""A claim: a quantity of a fit, and the figure printed for it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import sympy

from exactfit.errors import ExactFitError
from exactfit.estimators.estimate import UNDETERMINED
from exactfit.numbers.value import Value
from exactfit.stats.catalogue import Expression, Reference, refer
from exactfit.stats.statistics import Statistics
from exactfit.syntax.nodes import Span
from exactfit.syntax.printing import ordered, plain
from exactfit.verify.figures import Figure


class TextPlace(NamedTuple):
    """Where a figure stands. The texts given, their lines and columns count from 1; `span` is a slice."""

    text: str
    source: int
    line: int
    column: int
    span: Span


class GivenText(NamedTuple):
    """One of the texts that were given, numbered from 1."""

    text: str
    number: int

    def place(self, span: Span) -> TextPlace:
        before = self.text.rfind("\n", 0, span[0])
        line = self.text.count("\n", 0, span[0]) + 1
        return TextPlace(self.text[slice(*span)], self.number, line, span[0] - before, span)


@dataclass(frozen=True)
class Unread:
    """A figure that could not be placed."""

    span: Span
    error: ExactFitError
    source: GivenText | None = None

    @property
    def place(self) -> TextPlace:
        return (self.source or GivenText("", 1)).place(self.span)


@dataclass(frozen=True, eq=False)
class Claim:
    name: str
    figure: Figure
    quantity: Reference
    unchecked: bool = False  # it is about the quantity's uncertainty, for which there is no statistic
    meaning: str | None = None  # a sentence on how its name was read, where it can be read in several ways
    others: tuple[Claim, ...] = ()  # those other ways; see meanings.py
    unusual: bool = False  # its name more often means something else
    doubtful: bool = False  # it is right only by such a meaning, and has too few digits to prove that one
    span: Span | None = None  # where it stands in `source`
    source: GivenText | None = None

    @staticmethod
    def any_of(first: Claim, *others: Claim) -> Claim:
        """One printed figure that is right if it is right by any of these. The likeliest comes first."""
        return replace(first, others=(*first.others, *(way for each in others for way in each.ways)))

    def placed(self, span: Span | None, source: GivenText | None = None) -> Claim:
        return Claim.any_of(*(replace(way, span=span, source=source) for way in self.ways))

    @property
    def place(self) -> TextPlace | None:
        return self.source.place(self.span) if self.source and self.span else None

    @property
    def ways(self) -> list[Claim]:
        return [replace(self, others=()), *self.others] if self.others else [self]

    @staticmethod
    def on_formula(stats: Statistics, formula: sympy.Expr, figure: Figure, name: str | None = None) -> Claim:
        """Of a formula in the parameters, which may be one of them or a linear coefficient."""
        name = name or (formula.name if formula.is_Symbol else plain(stats.model.look.of(formula)))
        for parameter, coefficient in zip(stats.model.parameters, stats.scale.coefficients, strict=True):
            if formula in (parameter, coefficient, stats.scale.definitions[coefficient]):
                return Claim(name, figure, refer("param" if formula == parameter else "coef", parameter.name))
        parts = tuple(
            (each, refer("param", each.name)) for each in stats.model.parameters if formula.has(each)
        )
        return Claim(name, figure, refer("formula", Expression(ordered(formula), parts)))

    @property
    def key(self) -> str:
        return "" if self.unchecked else self.quantity.key

    @property
    def arguments(self) -> tuple[Any, ...]:
        return self.quantity.arguments

    @property
    def names_parameter(self) -> bool:
        """Or the linear coefficient behind one; the name is the only argument."""
        return self.key in ("param", "coef")

    @property
    def is_coefficient(self) -> bool:
        """Also a formula in the parameters."""
        return self.arguments[0].in_parameters if self.key == "formula" else self.names_parameter

    def value_in(self, stats: Statistics) -> Value:
        """The letter of a linear coefficient means nothing in a fit on another scale."""
        if self.quantity.statistic.is_of(str) and not all(
            each in stats.places for each in self.arguments if isinstance(each, str)
        ):
            return UNDETERMINED
        return stats[self.quantity]
