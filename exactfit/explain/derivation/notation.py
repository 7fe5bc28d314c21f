"""The letters of a derivation of any kind: its index, weights and sums, and how long lists are cut."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import sympy

from exactfit.explain import formulas as f
from exactfit.explain.derivation.letters import column_letters
from exactfit.explain.derivation.wording import wording_for
from exactfit.explain.signs import sum_sign, unused_symbol
from exactfit.explain.steps import Chain, Item, System, chain, elided, equation
from exactfit.model import Model
from exactfit.problem.problem import Problem
from exactfit.syntax.nodes import Constant, Numeral
from exactfit.syntax.printing import signed_factors

MOST_UNKNOWNS = 8  # a larger system is shown by its corners, and its solution without the steps
_CORNER = 5
ONE = sympy.S.One
GAP = chain(f.DOTS)  # stands for equations that are left out


def abridged(items: Iterable[Item], gap: Item, most: int = MOST_UNKNOWNS, kept: int = _CORNER) -> list[Item]:
    """All the items if there are at most `most`, else `kept` of them, `gap` among these."""
    items = list(items)
    return items if len(items) <= most else elided(items, kept, gap)


def printed_places(count: int, most: int = MOST_UNKNOWNS, kept: int = _CORNER) -> list[int | None]:
    """The rows or columns to print; None stands for those left out."""
    return elided(range(count), count if count <= most else kept, None)


def cut_grid(
    entry: Callable[[int, int], Item], rows: Sequence[int | None], columns: Sequence[int | None], gap: Item
) -> list[list[Item]]:
    """The entries at these `printed_places`."""
    return [[gap if i is None or j is None else entry(i, j) for j in columns] for i in rows]


def row_equation(row: Sequence[f.Formula], unknowns: Sequence[f.Formula]) -> Chain:
    """What one row of an augmented matrix says."""
    *numbers, right = row
    return GAP if right is f.DOTS else equation(f.combination(zip(numbers, unknowns, strict=True)), right)


def braced(chains: Sequence[Chain]) -> Chain | System:
    return chains[0] if len(chains) == 1 else System(chains)


def dated(model: Model, formula: f.Formula) -> f.Formula:
    """Beside a lag, y is written with its time."""
    lags = {each.name for each in model.shifts if each.steps}
    names = (sympy.Symbol(name) for name in model.variables if name not in lags and name != model.time_index)
    return f.indexed(formula, names, sympy.Symbol(model.shifts[0].index)) if lags else formula


@dataclass(frozen=True)
class Term:
    """A function of the data: `expr` to compute with, and its sign and size to print."""

    expr: sympy.Expr
    negative: bool
    size: f.Formula
    stands_for: f.Formula | None = None  # where `size` is the letter of a substitution

    @staticmethod
    def of(expr: sympy.Expr, typed: f.Formula | None = None) -> Term:
        typed = f.ordered(expr) if typed is None else typed
        negative, above, below = signed_factors(typed)
        if not negative:
            return Term(expr, False, typed)
        return Term(expr, True, f.fraction(above, below))

    @property
    def is_constant(self) -> bool:
        """It multiplies an intercept: the 1 of a + b·x, or the −1/e of (h·f − A)/e."""
        return bool(self.expr.is_number and self.expr != 0)

    @property
    def shown(self) -> f.Formula:
        return f.signed(self.negative, self.size)

    @property
    def meaning(self) -> f.Formula:
        """Its size in the columns of the data."""
        return self.size if self.stands_for is None else self.stands_for

    @property
    def signed_meaning(self) -> f.Formula:
        return f.signed(self.negative, self.meaning)

    @property
    def unsigned(self) -> Term:
        return replace(self, expr=-self.expr if self.negative else self.expr, negative=False)

    def __mul__(self, other: Term) -> Term:
        """Powers merge, as in x·x² = x³, unless that would turn a typed decimal into a fraction."""
        expr, negative = self.expr * other.expr, self.negative != other.negative
        same = self.size == other.size != 1
        if same and self.negative and self.size.is_Add:
            return Term(expr, negative, f.power(self.size, 2))
        as_written = (
            each.stands_for is not None or each.size.has(Numeral, Constant) for each in (self, other)
        )
        if ONE in (self.size, other.size) or any(as_written):
            return Term(expr, negative, f.power(self.size, 2) if same else f.times(self.size, other.size))
        if self.size.free_symbols & other.size.free_symbols or not (self.size.is_Atom and other.size.is_Atom):
            calls = self.size.atoms(sympy.Function) | other.size.atoms(sympy.Function)
            typed = {f.ordered(call.doit()): call for call in calls}
            return Term(expr, negative, f.replaced(f.ordered(-expr if negative else expr), typed))
        return Term(expr, negative, f.product(self.size, other.size))


class Notation:
    """With `general`, there are no data, and every Σ carries its limits."""

    def __init__(self, problem: Problem, weight: sympy.Expr, general: bool = False) -> None:
        self.problem, self.general, self.wording = problem, general, wording_for(problem)
        self.column_letters = {} if general else column_letters(problem)
        self.substitutions: list[Term] = []
        self.index, self.count = self.symbol("i", "j", "l"), self.symbol("n", "N", "m")
        euler = problem.model.own_scale.residual.has(sympy.exp, sympy.E)
        self.error = self.symbol("ε", "u") if euler else self.symbol("e", "ε", "u")
        self.weighted = weight != 1
        self.weight_formula = (
            problem.weights.typed if problem.weights and not problem.counts else f.ordered(weight)
        )
        named = self.weighted and not weight.is_Symbol and problem.over is None
        self.weight = Term(weight, False, self.symbol("w", "p", "ω") if named else self.weight_formula)

    def symbol(self, *names: str) -> sympy.Symbol:
        letters = [*self.column_letters.values(), *(term.size for term in self.substitutions)]
        return unused_symbol(self.problem, *names, taken=[letter.name for letter in letters])

    def tidy(self, expr: sympy.Expr) -> f.Formula:
        """A computed formula in a book's order, and in the look of the model."""
        return cast(f.Formula, self.problem.model.look.of(expr))

    @cached_property
    def variables(self) -> set[f.Formula]:
        """What changes from row to row."""
        formulas = [part for formula in self.problem.formulas for part in (formula.typed, formula.expr)]
        symbols = set().union(*(each.free_symbols for each in formulas)) - set(self.problem.model.parameters)
        symbols |= {self.error, *self.weight.size.free_symbols, *(term.size for term in self.substitutions)}
        return {
            s for s in symbols if not isinstance(s, Numeral | Constant) and s.name not in self.problem.symbols
        }

    def in_row(self, formula: f.Formula) -> f.Formula:
        if self.problem.over:
            return formula
        return f.replaced(formula, self._indexed)

    @cached_property
    def _indexed(self) -> dict[f.Formula, f.Formula]:
        indexed = {name: f.sub(self.dummies.get(name, name), self.index) for name in self.variables}
        for each in self.problem.model.shifts:
            if each.steps:
                earlier = sympy.Add(self.index, -each.steps, evaluate=False)
                indexed[sympy.Symbol(each.name)] = f.sub(replace(each, steps=0).name, earlier)
        return indexed

    @property
    def row_weight(self) -> f.Formula:
        return self.in_row(self.weight.size)

    @cached_property
    def dummies(self) -> dict[f.Formula, f.Formula]:
        """A letter for each comparison, which could not well take an index."""
        letter = self.symbol("D", "I", "Z")
        found = [] if self.problem.over else list(self.problem.comparisons)
        return {
            name: sympy.Symbol(f"{letter}{j + 1}") if len(found) > 1 else letter
            for j, name in enumerate(found)
        }

    def summed(self, summand: f.Formula, limits: bool = False) -> f.Formula:
        """Σ over the rows, or the integral over the interval."""
        if self.problem.over:
            return sum_sign(self.problem, summand)
        if not summand.free_symbols & self.variables and f.is_number(summand):
            return f.times(summand, self.count)
        return self.sigma(self.in_row(summand), limits)

    def weighted_sum(self, *factors: f.Formula, limits: bool = False) -> f.Formula:
        return self.summed(f.times(self.weight.size, *factors), limits)

    def weighted_square(self, formula: f.Formula) -> f.Formula:
        return f.times(self.row_weight, f.power(formula, 2))

    def sigma(self, summand: f.Formula, limits: bool = False) -> f.Formula:
        data = self.problem.data
        if data and (self.problem.counts or data.skips_numbers):  # i does not run from 1 to n
            limits = False
        return f.Label("sum", summand, *((self.index, 1, self.count) if limits or self.general else ()))
