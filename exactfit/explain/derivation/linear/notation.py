"""A linear problem in letters: its residual, its sums and its normal equations. No data are needed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations_with_replacement

import sympy

from exactfit.estimators.linear.rss import Monomial, gradient, normal_equations
from exactfit.explain import formulas as f
from exactfit.explain.courses import NO_COURSE, Course
from exactfit.explain.derivation.letters import numbered
from exactfit.explain.derivation.notation import Notation, Term, abridged, cut_grid, printed_places
from exactfit.problem.problem import Problem
from exactfit.syntax.nodes import Numeral
from exactfit.syntax.printing import signed_factors


class LinearNotation(Notation):
    def __init__(self, problem: Problem, general: bool = False, course: Course = NO_COURSE) -> None:
        self.course = course
        self.form = form = problem.model.require_linear()
        super().__init__(problem, problem.weight(form), general)
        self.equations = normal_equations(len(form.terms))
        self.unknowns: list[f.Formula] = list(form.coefficients)
        typed = form.shown_terms if form.change == "none" else map(self.tidy, form.terms)
        self.terms = [Term.of(*pair) for pair in zip(form.terms, typed, strict=True)]
        self.response = Term.of(
            form.response, self.tidy(form.response) if form.transformed else problem.model.left.typed
        )
        if problem.model.implicit:
            negative = all(term.could_extract_minus_sign() for term in sympy.Add.make_args(form.response))
            self.response = Term(
                form.response, negative, self.tidy(-form.response if negative else form.response)
            )
        # The model's parameters that are not themselves coefficients, as formulas in the coefficients.
        self.renamed = {name: formula for name, formula in form.parameters.items() if name != formula}
        self.target = self.response
        if form.offset != 0:
            opposite = (self.tidy(-term) for term in form.offset.as_ordered_terms())
            self.target = Term(form.target, False, f.total(self.response.shown, *opposite))

    def substitute(self, in_subscripts: bool) -> None:
        """A letter for each function of a variable that no other term has.

        A power or a lag reads well in a sum, and needs one only `in_subscripts`.
        """
        problem = self.problem
        if problem.over or problem.is_system or problem.model.implicit:
            return
        variables = {sympy.Symbol(name) for name in problem.model.variables}

        lags = {each.name for each in problem.model.shifts if each.steps}

        def is_named(term: Term) -> bool:
            own = term.expr.free_symbols
            shared = any(own & other.expr.free_symbols for other in self.terms if other is not term)
            is_column = term.size.is_Symbol and term.size.name not in lags
            plain = is_column if in_subscripts else term.expr.is_polynomial()
            return bool(own & variables) and not shared and not plain

        logarithms = [term for term in self.terms if is_named(term) and term.expr.has(sympy.log)]
        others = [term for term in self.terms if is_named(term) and term not in logarithms]
        responses = [self.response] if self.form.offset == 0 and not self.response.size.is_Symbol else []
        named: dict[Term, Term] = {}
        for terms, spare in ((responses, "YVZ"), (logarithms, "XUT"), (others, "zuv")):
            for term, letter in zip(terms, numbered(self.symbol(*spare), len(terms)), strict=True):
                named[term] = replace(term, size=letter, stands_for=term.size)
            self.substitutions = list(named.values())
        self.terms = [named.get(term, term) for term in self.terms]
        if responses:
            self.response = self.target = named[self.response]

    @property
    def letters(self) -> dict[sympy.Expr, f.Formula]:
        """How the substitutions, and their products with the other terms, are written."""
        terms = [term.unsigned for term in (*self.terms, self.response)]
        products = (left * right for left, right in combinations_with_replacement(terms, 2))
        named = {term.size for term in self.substitutions}
        return (
            {term.expr: term.size for term in (*products, *terms) if term.size.free_symbols & named}
            if named
            else {}
        )

    def summand(self, left: Term, right: Term) -> Term:
        """weight·left·right, the weight first."""
        both = left * right
        if self.problem.over:
            return self.weight * both
        return Term(self.weight.expr * both.expr, both.negative, f.times(self.weight.size, both.size))

    def entry(self, row: int, column: int) -> f.Formula:
        """An entry of the normal matrix, without its unknown; the column after the last is the right side."""
        return f.signed(*self._sum_in(self.equations[row][column]))

    @property
    def augmented(self) -> list[list[f.Formula]]:
        """The normal equations as a matrix of named sums; of a large one, the corners."""
        shown = printed_places(len(self.terms))
        return cut_grid(self.entry, shown, [*shown, len(self.terms)], f.DOTS)

    def _sum_in(self, monomial: Monomial) -> tuple[bool, f.Formula]:
        """Its sign and its size, without the unknowns."""
        factors = [*self.terms, self.target]
        summand = self.summand(factors[monomial.j], factors[monomial.k])
        return summand.negative, f.times(sympy.Integer(monomial.factor), self.summed(summand.size))

    def parts(self, opposite: bool = False) -> list[f.Formula]:
        """Each coefficient times its term."""
        parts = (
            f.signed(term.negative != opposite, multiple(unknown, term.size))
            for unknown, term in zip(self.unknowns, self.terms, strict=True)
        )
        return abridged(parts, f.DOTS)

    @property
    def predictor(self) -> f.Formula:
        return f.total(*self.parts(), *([self.tidy(self.form.offset)] if self.form.offset != 0 else []))

    @cached_property
    def residual(self) -> f.Formula:
        return self.difference(self.target.negative, self.target.size, self.parts(self.form.orientation > 0))

    def difference(self, negative: bool, size: f.Formula, parts: Sequence[f.Formula]) -> f.Formula:
        """The residual, from the target's sign and size, and the other parts as they stand in it."""
        negative = negative != (self.form.orientation < 0)
        if size == 0 and self.problem.model.implicit and parts:
            return f.total(*parts)
        if negative and self.form.orientation < 0:
            return f.total(*parts, f.negative(size))
        start = f.signed(negative, size)
        return f.total(*(start.args if start.is_Add else [start]), *parts)

    @property
    def rss(self) -> f.Formula:
        return self.weighted_sum(f.power(self.residual, 2), limits=True)

    def slope(self, place: int) -> f.Formula:
        """One derivative with its sums gathered into one, as the chain rule gives it."""
        factor, j, _target, _coefficients = gradient(len(self.terms))[place][-1]
        term = self.terms[j]
        factors = [self.weight.size, self.residual, term.size]
        if term.size.is_Symbol or (term.size.is_Pow and term.size.base.is_Symbol):
            factors = [self.weight.size, term.size, self.residual]
        if self.problem.over and self.weight.size.free_symbols & term.size.free_symbols:
            factors = [(self.weight * term).size, self.residual]
        factor *= self.form.orientation
        return f.product(-factor if term.negative else factor, self.summed(f.times(*factors), limits=True))

    def normal_side(self, row: int) -> list[f.Formula]:
        """The terms of the left side of one normal equation."""

        def part(column: int) -> f.Formula:
            monomial = self.equations[row][column]
            (negative, total), unknown = self._sum_in(monomial), self.unknowns[monomial.coefficients[0]]
            counted = total.has(self.count) and not isinstance(total, f.Label)
            return f.signed(negative, f.times(total, unknown) if counted else f.times(unknown, total))

        return [f.DOTS if column is None else part(column) for column in printed_places(len(self.terms))]


def multiple(unknown: f.Formula, size: f.Formula) -> f.Formula:
    """b·x, but b/x and 2·b."""
    _negative, above, below = signed_factors(size)
    numbers = [factor for factor in above if factor.is_Integer or isinstance(factor, Numeral)]
    return f.fraction([*numbers, unknown, *(factor for factor in above if factor not in numbers)], below)
