"""What the steps of one derivation share: the fit, its notation, and the system that is solved."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property

import sympy

from exactfit.estimators.linear.regression import Regression
from exactfit.explain import formulas as f
from exactfit.explain.derivation.base import Derivation, Presentation
from exactfit.explain.derivation.formatter import Formatter
from exactfit.explain.derivation.linear.multipliers import Multipliers, bordered
from exactfit.explain.derivation.linear.notation import LinearNotation
from exactfit.explain.derivation.linear.row_operations import Grid, PrintedStage, eliminated, printed
from exactfit.explain.derivation.notation import (
    MOST_UNKNOWNS,
    abridged,
    braced,
    cut_grid,
    printed_places,
    row_equation,
)
from exactfit.explain.determinants import with_right_side
from exactfit.explain.display import exact_form
from exactfit.explain.steps import Chain, System
from exactfit.numbers.columns import Scaled
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.value import Value
from exactfit.stats import Statistics

_MOST_WRITTEN_EQUATIONS = 3
_MOST_UNKNOWNS_UNASKED = 6  # beyond this, only the method gauss prints the row operations
_MOST_CANCELLED_DIGITS = 12
_SIMPLE_SUM = 14  # in the units of `exact_form`


class LinearDerivation(Derivation):
    fit: Regression
    notation: LinearNotation

    def __init__(self, stats: Statistics, style: Presentation) -> None:
        notation = LinearNotation(stats.problem, course=style.chosen_course)
        if not stats.problem.given:  # the figures are given in the columns' own functions
            by_means = (style.method or next(iter(style.chosen_course.methods), "")) in (
                "centered",
                "moments",
            )
            notation.substitute(in_subscripts=by_means and len(notation.terms) == 2)
        super().__init__(stats.in_notation(stats.signs, notation.letters), style, notation)
        fit = self.fit
        self.formatter = Formatter(self.digits, self._decimal_data(), self._simple_sums())
        self.multipliers = Multipliers(self.notation, fit.constraints, self.formatter)
        self.unknowns = [*self.notation.unknowns, *self.multipliers.names]
        self.size, self.title = len(self.unknowns), self.notation.wording.title

    @cached_property
    def has_variation(self) -> bool:
        """Given figures may leave n or a sum of squares unknown."""
        needed = ("n", "rss") if self.problem.model.implicit else ("n", "rss", "tss")
        return not self.problem.given or all(self.stats[key].defined for key in needed)

    @cached_property
    def sum_formatter(self) -> Formatter:
        """For the sums: with as many more digits as solving the normal equations cancels."""
        whole = self.fit.rank == len(self.notation.terms)  # the steps use it even under constraints
        gram = self.fit.system.gram if whole else self.fit.solution.reduced_gram
        if gram.from_symbols or not 1 < gram.shape[0] <= MOST_UNKNOWNS:
            return self.formatter
        inverse = gram.inverse()
        lost = max(float((gram[j, j] * inverse[j, j]).apply(sympy.log)) for j in range(1, gram.shape[0]))
        return self.formatter.finer(min(int(lost / math.log(10) + 0.3), _MOST_CANCELLED_DIGITS))

    @property
    def mean_formatter(self) -> Formatter:
        """For the means under the table of sums."""
        return self.formatter

    def _decimal_data(self) -> bool:
        if given := self.problem.given:
            return any(each.slack and not each.value.is_Integer for each in given.figures)
        columns = self.rows.columns.values() if self.rows else ()
        return any(isinstance(column, Scaled) and math.gcd(column.denominator, 10) > 1 for column in columns)

    def _simple_sums(self) -> bool:
        """Roots and π are worth writing out; sums of logarithms of the data are not."""
        if len(self.notation.terms) > MOST_UNKNOWNS:
            return False
        sums = [*self.fit.system.right.entries(), *self.fit.system.gram.entries()]
        forms = (
            exact_form(value, 3 * _SIMPLE_SUM if self.problem.over else _SIMPLE_SUM)
            for value in sums
            if value.known is None
        )
        return all(form is not None and (self.problem.over or not form.has(sympy.log)) for form in forms)

    @cached_property
    def augmented(self) -> list[list[Value]]:
        """The normal equations with their right sides, bordered by any constraints."""
        system = self.fit.system
        normal = [
            [*row, right] for row, right in zip(system.gram.rows(), system.right.entries(), strict=True)
        ]
        constraints = [[*each.row, each.value] for each in self.multipliers.constraints]
        return bordered(normal, constraints, Value.of(0))

    @cached_property
    def matrix(self) -> ValueMatrix:
        if not self.multipliers.constraints:
            return self.fit.system.gram
        return ValueMatrix.of(with_right_side(self.augmented, None))

    @cached_property
    def solution(self) -> list[Value]:
        """The fit's own coefficients, and then the multipliers."""
        return [
            *self.fit.particular,
            *(
                (self.stats.general or self.stats)["multiplier", number]
                for number in self.multipliers.constraint_numbers
            ),
        ]

    @cached_property
    def free_places(self) -> list[int]:
        """The coefficients that elimination leaves free: the last ones that can move."""
        count, width = self.fit.free.shape
        if not width:
            return []
        backwards = self.fit.free.T.part(range(width), range(count - 1, -1, -1))
        return sorted(count - 1 - place for place in backwards.reduced()[1])

    @property
    def shows_elimination(self) -> bool:
        return self.size <= {"gauss": MOST_UNKNOWNS, "calculus": _MOST_UNKNOWNS_UNASKED}.get(self.method, 0)

    @property
    def on_matrix(self) -> bool:
        """Whether elimination is written on the augmented matrix, and not on the equations."""
        return self.method == "gauss" or self.size > _MOST_WRITTEN_EQUATIONS

    @cached_property
    def elimination(self) -> tuple[Grid, list[PrintedStage]]:
        """The system that it starts from, and its stages."""
        # The constant term has the smallest numbers, so it is the easiest unknown to eliminate first.
        ends_in_constant = self.notation.terms[-1].expr == 1 and not self.multipliers.names
        backwards = ends_in_constant and not (self.on_matrix or self.free_places)
        stages = eliminated(self.augmented, self.free_places, self.formatter, backwards)
        solution = [] if self.free_places else self.solution
        return printed(self.sum_formatter.grid(self.augmented), stages, solution, self.formatter)

    @cached_property
    def printed_system(self) -> Grid:
        """The augmented matrix as it is printed."""
        if self.shows_elimination:
            return self.elimination[0]
        shown = printed_places(self.size)
        return self.sum_formatter.grid(
            cut_grid(lambda i, j: self.augmented[i][j], shown, [*shown, self.size], None)
        )

    @property
    def shown_unknowns(self) -> list[f.Formula]:
        return abridged(self.unknowns, f.DOTS)

    def equations(self, rows: Sequence[Sequence[f.Formula]]) -> Chain | System:
        return braced([row_equation(row, self.shown_unknowns) for row in rows])

    def results(self) -> list[Chain]:
        pairs = zip(self.unknowns, self.solution, strict=True)
        return [self.formatter.calculation(unknown, result=value) for unknown, value in pairs]
