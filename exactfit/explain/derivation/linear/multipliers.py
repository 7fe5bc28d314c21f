"""Constraints, by Lagrange's multipliers."""

from __future__ import annotations

from collections.abc import Sequence

import sympy

from exactfit.explain import formulas as f
from exactfit.explain.derivation.formatter import Formatter
from exactfit.explain.derivation.linear.notation import LinearNotation
from exactfit.explain.derivation.notation import braced
from exactfit.explain.signs import RSS
from exactfit.explain.steps import Block, Chain, Item, Paragraph, chain
from exactfit.i18n import _
from exactfit.numbers.matrix import ValueMatrix
from exactfit.problem.constraints import Constraint


def bordered(
    normal: Sequence[Sequence[Item]], constraints: Sequence[Sequence[Item]], zero: Item
) -> list[list[Item]]:
    """The augmented matrix of the normal equations, with a row and a column for each constraint."""
    return [
        *([*row[:-1], *(each[j] for each in constraints), row[-1]] for j, row in enumerate(normal)),
        *([*each[:-1], *[zero] * len(constraints), each[-1]] for each in constraints),
    ]


class Multipliers:
    """One for each constraint that does not follow from those before it."""

    def __init__(
        self, notation: LinearNotation, constraints: Sequence[Constraint], formatter: Formatter
    ) -> None:
        self.notation = notation
        independent = ValueMatrix.of([each.row for each in constraints]).T.reduced()[1] if constraints else []
        self.constraints = [constraints[place] for place in independent]
        self.constraint_numbers = [place + 1 for place in independent]
        self.needless = [each for each in constraints if each not in self.constraints]
        self.rows = [formatter.alike([*each.row, each.value]) for each in self.constraints]
        letter = notation.symbol("λ", "μ", "ν")
        self.names = (
            [letter] if len(self.rows) == 1 else [f.sub(letter, number) for number in self.constraint_numbers]
        )
        self.function = notation.symbol("L", "Λ", "Φ") if self.rows else RSS
        # Δ is the statistic `delta`, which the constraints' rows and columns have no part in.
        spare = notation.symbol("K", "T") if notation.dummies else notation.symbol("D", "K", "T")
        self.determinant = spare if self.rows else sympy.Symbol("Δ")

    def _side(self, row: Sequence[f.Formula]) -> f.Formula:
        return f.combination(zip(row[:-1], self.notation.unknowns, strict=True))

    def equations(self) -> list[Chain]:
        return [chain(self._side(row), row[-1]) for row in self.rows]

    def terms_for(self, place: int, factor: int = 1) -> list[f.Formula]:
        """What the multipliers add to the equation of one coefficient."""
        pairs = ((row[place], name) for row, name in zip(self.rows, self.names, strict=True))
        return [
            f.product(number * factor, name)
            if number.is_Rational or factor == 1
            else f.product(factor, f.Given(number), name)
            for number, name in pairs
            if number != 0
        ]

    def introduction(self) -> list[Block]:
        blocks: list[Block] = [
            Paragraph(
                _("The constraint {constraint} adds nothing new, so it is left out.", constraint=each.text)
            )
            for each in self.needless
        ]
        if not self.rows:
            return blocks
        gaps = (
            self._side(row) if row[-1] == 0 else f.difference(self._side(row), row[-1]) for row in self.rows
        )
        penalties = (f.product(2, name, gap) for name, gap in zip(self.names, gaps, strict=True))
        return [
            *blocks,
            Paragraph(_("The minimum is sought among the coefficients that satisfy")),
            braced(self.equations()),
            Paragraph(_("We form the Lagrange function, with a factor of 2 that will cancel later:")),
            chain(self.function, f.total(RSS, *penalties)),
        ]
