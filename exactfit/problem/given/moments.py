"""Each figure is an equation in the sums. They are solved in turn; what none fixes stays a symbol."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import combinations_with_replacement

import sympy

from exactfit.errors import DataError, LimitError
from exactfit.i18n import _
from exactfit.numbers.functions import BASED_LOGS
from exactfit.numbers.value import Value
from exactfit.problem.given.measures import (
    COUNT,
    SQUARE_OF,
    GivenFigure,
    Measure,
    centred,
    divisor,
    in_order,
    simplified,
)

MOST_FUNCTIONS = 8
MOST_SUMMANDS = 50  # each may be a missing sum, and SymPy factors by recursion over them
_ONE = sympy.S.One

Numbers = Mapping[Measure, sympy.Expr]


def summands(expr: sympy.Expr, variables: Collection[sympy.Symbol]) -> list[tuple[sympy.Expr, sympy.Expr]]:
    """A formula multiplied out, with natural logarithms: pairs of a constant and a function of the data."""
    if _count_summands(expr) > MOST_SUMMANDS:
        raise LimitError(
            _("With given figures, a formula may multiply out to {limit} terms.", limit=MOST_SUMMANDS)
        )
    if expr.has(*BASED_LOGS):
        expr = expr.rewrite(sympy.log)
    terms = sympy.Add.make_args(sympy.expand(expr, power_base=False, power_exp=False))
    return [term.as_independent(*variables, as_Add=False) for term in terms if term != 0]


def _count_summands(expr: sympy.Expr) -> int:
    counts = [_count_summands(part) for part in expr.args]
    if expr.is_Pow and expr.exp.is_Rational:
        return math.comb(counts[0] + abs(int(expr.exp)) - 1, counts[0] - 1) or counts[0]
    return sum(counts) if expr.is_Add else math.prod(counts)


class Moments:
    """The sum of any formula in the data, in terms of the figures and of the measures that are missing.

    A missing one is named as the book names the others: Σy² among sums, a variance among deviations.
    """

    def __init__(
        self, figures: Sequence[GivenFigure], variables: Collection[sympy.Symbol], basis: Iterable[sympy.Expr]
    ) -> None:
        self.figures, self.variables = figures, variables
        self.given = {each.measure: each for each in sorted(figures, key=lambda each: -each.slack)}
        formulas = [*basis, *(f for each in self.given if each.is_centred for f in each.formulas)]
        found = (function for each in formulas for _constant, function in summands(each, variables))
        self.functions = [function for function in dict.fromkeys(found) if function != 1]
        if len(self.functions) > MOST_FUNCTIONS:
            raise LimitError(
                _("With given figures, there may be {limit} variables and terms.", limit=MOST_FUNCTIONS)
            )
        kinds = [SQUARE_OF.get(each.key, each.key) for each in in_order(self.given)]
        self._plain_kind = "sum" if "sum" in kinds else "mean"
        self._centred_kind = next((kind for kind in kinds if kind in ("sxy", "cov", "cov_n")), "sxy")
        self.is_plain = not any(each.is_centred for each in self.given)  # only sums and means are given
        pairs = () if self.is_plain else combinations_with_replacement(self.functions, 2)
        self._factors = {first * second: (first, second) for first, second in reversed(list(pairs))}
        self._unknowns: set[Measure] = {COUNT}
        self._sums: dict[sympy.Expr, sympy.Expr] = {_ONE: COUNT}
        self.solved: dict[Measure, sympy.Expr] = {}
        self.numbers: dict[Measure, sympy.Expr] = {}  # of the figures that are used
        self._solve()
        self.used = [each for each in self.given.values() if each.measure in self.numbers]

    def formula(self, expr: sympy.Expr) -> sympy.Expr:
        """Σ expr, with the figures as symbols."""
        means = {mean: mean.definition(self.formula) for mean in expr.atoms(Measure)}
        parts = (
            each.xreplace(means) * self._sum(function) for each, function in summands(expr, self.variables)
        )
        return sympy.Add(*parts).xreplace(self.solved)

    def total(self, expr: sympy.Expr) -> sympy.Expr:
        return self.formula(expr).xreplace(self.numbers)

    def value(self, formula: sympy.Expr) -> Value:
        """Of a formula in the figures."""
        return Value.of(simplified(formula.xreplace(self.numbers)))

    def behind(self, exprs: Iterable[sympy.Expr]) -> list[GivenFigure]:
        """The figures in these formulas."""
        held = set().union(*(each.free_symbols for each in exprs))
        return [self.given[measure] for measure in in_order(held & self.numbers.keys())]

    def _sum(self, function: sympy.Expr) -> sympy.Expr:
        if function not in self._sums:
            given = (kind for kind in ("sum", "mean") if Measure(kind, function) in self.given)
            kind = next(given, None)
            if kind is None and function in self._factors and function not in self.functions:
                first, second = self._factors[function]
                unknown = Measure(self._centred_kind, first, second)
                rest = self._sum(first) * self._sum(second)
            else:
                unknown, rest = Measure(kind or self._plain_kind, function), sympy.S.Zero
            self._unknowns.add(unknown)
            self._sums[function] = divisor(unknown.key, COUNT) * unknown + rest / COUNT
        return self._sums[function]

    def _solve(self) -> None:
        for measure in self.given:
            for formula in measure.formulas:  # so that its unknowns exist
                self.formula(formula * measure.formulas[-1] if measure.is_centred else formula)
        self.numbers = {each: self.given[each].value for each in self.given if each in self._unknowns}
        waiting = [each for each in in_order(self.given) if each not in self.numbers]
        # n comes last, since rounded figures would not give a whole one.
        while waiting:
            left = [each for each in waiting if not self._use(each, for_count=False)]
            if left == waiting:
                left.remove(self._first_for_count(waiting))
            waiting = left

    def _first_for_count(self, waiting: Sequence[Measure]) -> Measure:
        for measure in waiting:
            if self._use(measure, for_count=True):
                return measure
        missing = self._missing_in(simplified(waiting[0].definition(self.formula)))
        message = _(
            "{figure} allows more than one value of {names}. Give that too, or leave this figure out.",
            figure=str(self.given[waiting[0]]),
            names=", ".join(map(str, missing)),
        )
        raise DataError(message)

    def _missing_in(self, expr: sympy.Expr) -> list[Measure]:
        return in_order(simplified(expr.xreplace(self.numbers)).free_symbols)

    def _use(self, measure: Measure, for_count: bool) -> bool:
        """Solve its equation for one unknown, if it is linear in any. True also if it has none left."""
        definition = simplified(measure.definition(self.formula))
        if not (missing := self._missing_in(definition)):
            return True
        numbers = {**self.numbers, measure: self.given[measure].value}
        # The sum of products goes before those of squares, and these before the sums of single variables.
        missing.sort(key=lambda each: (each.is_centred, not each.is_spread, sympy.count_ops(each.formulas)))
        for power in (1, 2):
            top, bottom = sympy.fraction(simplified(definition**power))
            equation = top - measure**power * bottom
            for unknown in reversed([each for each in missing if for_count or each != COUNT]):
                slope = simplified(equation.diff(unknown))
                if not slope.has(unknown) and simplified(slope.xreplace(numbers)) != 0:
                    step = {unknown: simplified(-equation.xreplace({unknown: sympy.S.Zero}) / slope)}
                    self.solved = {name: each.xreplace(step) for name, each in self.solved.items()} | step
                    self.numbers = numbers
                    return True
        return False

    def about_means(self, first: sympy.Expr, second: sympy.Expr) -> sympy.Expr:
        return centred(self.formula, first, second)

    def rounding_allows(self, quantity: Callable[[Numbers], sympy.Expr], slack: sympy.Expr) -> bool:
        """Whether figures that round to the given ones bring `quantity` within `slack` of zero, or past it.

        Each figure in turn is moved to the end of its rounding that helps most.
        """
        numbers, start = dict(self.numbers), quantity(self.numbers)
        if not (start.is_number and start.is_real):
            return False
        side = 1 if start > 0 else -1
        gap = side * start
        for figure in self.used:
            for end in {figure.value - figure.slack, figure.value + figure.slack} - {figure.value}:
                moved = side * quantity({**numbers, figure.measure: end})
                if moved.is_number and moved.is_real and (moved - gap).evalf() < 0:
                    gap, numbers[figure.measure] = moved, end
        return bool((gap - slack).evalf() <= 0)
