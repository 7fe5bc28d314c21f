"""The least-squares fit of a model that is, or can be made, linear in its parameters."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import sympy

from exactfit.errors import UndecidedError
from exactfit.estimators.estimate import Estimate, no_directions
from exactfit.estimators.linear import rss
from exactfit.estimators.linear.normal import NormalSystem, solve_normal
from exactfit.i18n import _
from exactfit.model import LinearForm
from exactfit.numbers.matrix import ValueMatrix, null_space
from exactfit.numbers.precision import ladder
from exactfit.numbers.value import Value
from exactfit.problem.constraints import read_constraints
from exactfit.problem.problem import Problem
from exactfit.problem.sums import Sums
from exactfit.problem.trivial import refuse_trivial_solution

_ONE = sympy.S.One


class Regression(Estimate):
    kind, label = "linear", _("fitted curve")
    scale: LinearForm

    def __init__(self, problem: Problem, sums: Sums | None = None) -> None:
        self.problem, self.scale = problem, problem.model.require_linear()
        terms, exprs = self.scale.terms, [*self.scale.terms, self.scale.target]
        self.constraints = read_constraints(problem.constraints, problem.model, problem.symbols)
        refuse_trivial_solution(problem.model, self.scale, self.constraints)
        self.sums = sums or Sums.of(problem.source(self.scale), self.scale.basis)
        self.source = self.sums.source
        self.term_sums = self.sums.block(exprs, exprs)  # the target's come last

        # The RSS, its gradient, and the point where that is zero.
        self.polynomial = rss.rss_polynomial(len(terms))
        self.gradient = rss.gradient(len(terms))
        self.system = NormalSystem.of(rss.normal_equations(len(terms)), self.term_sums)
        self.solution = solve_normal(self.system, self._null_space(), self.constraints)

        if (multiples := self._exact_multiples()) is not None:
            self.solution = replace(self.solution, particular=ValueMatrix.column(multiples), rss=Value.of(0))
        self.estimated = self.solution.reduced_gram.shape[0]
        # As many free coefficients as rows leave no residual, however long the closed forms are.
        self.rss = Value.of(0) if self.estimated == self.source.n else self.source.reduced(self.solution.rss)
        self._settle(self.solution.particular.entries(), self.solution.free)

    def _null_space(self) -> ValueMatrix:
        """Sets the rank too. Row i of `dependence` says how much of term `pivots[i]` each term holds."""
        size = len(self.scale.terms)
        self.dependence, self.pivots = self.sums.echelon(self.scale.terms) or ([], list(range(size)))
        self.rank = len(self.pivots)
        return null_space(self.dependence, self.pivots, size) if self.rank < size else no_directions(size)

    def _by_place(self, multiples: list[Value] | None) -> list[Value] | None:
        """Multiples of the independent terms, with zeros for the others."""
        if multiples is None:
            return None
        by_place = dict(zip(self.pivots, multiples, strict=True))
        return [by_place.get(place, Value.of(0)) for place in range(len(self.scale.terms))]

    def _exact_multiples(self) -> list[Value] | None:
        """Data on the curve are proved to be so row by row, since the sums' forms may be too long."""
        least = self.solution.rss
        if least.known is not None or least.from_symbols or self.constraints or self.rank == self.source.n:
            return None
        if not all(least.ball(bits).contains(0) for bits in ladder(0, 0)):
            return None
        return self._by_place(self.source.combination(self.scale.target, self._independent_terms))

    @property
    def _independent_terms(self) -> list[sympy.Expr]:
        return [self.scale.terms[pivot] for pivot in self.pivots]

    @property
    def unit_covariance(self) -> ValueMatrix:
        return self.solution.unit_covariance

    @cached_property
    def constant_multiples(self) -> list[Value] | None:
        """Coefficients that make the terms add up to 1, if there are any."""
        return self._by_place(self.sums.combination(_ONE, self._independent_terms))

    @property
    def has_constant(self) -> bool:
        return self.constant_multiples is not None

    @cached_property
    def fits_constant(self) -> bool:
        if self.constant_multiples is None:
            return False
        shift = ValueMatrix.column(self.constant_multiples)
        return all((ValueMatrix.of([each.row]) @ shift)[0, 0].is_zero() for each in self.constraints)

    @cached_property
    def contains_null_model(self) -> bool:
        offset, constraints = self.scale.offset, self.constraints
        if self.has_constant and not self.fits_constant:
            return False
        return (offset == 0 or (offset.is_number and self.has_constant)) and all(
            each.value.is_zero() for each in constraints
        )

    def squares_about(self, level: Value) -> Value:
        form = self.scale
        exprs = [*form.terms, form.response, form.target, _ONE]  # the offset is response − target
        return self.sums.squares(exprs, [*self.particular, 1, -1, -level])

    def rss_at(self, coefficients: Sequence[Value]) -> Value:
        return self.system.rss(ValueMatrix.column(coefficients))

    @property
    def notes(self) -> tuple[str, ...]:
        roots = (
            _("The data fix only the size of {name}; the positive root is taken.", name=name.name)
            for name, formula in self.scale.parameters.items()
            if any(power.exp.is_Rational and power.exp.q % 2 == 0 for power in formula.atoms(sympy.Pow))
        )
        return (*super().notes, *roots)

    def expression(self, polynomial: rss.Polynomial) -> sympy.Expr:
        """The RSS or one of its derivatives, with the sums put in."""
        names = self.scale.coefficients
        terms = rss.with_sums(polynomial, self.term_sums)
        return sympy.Add(
            *(sympy.Mul(_exact(number), *(names[j] for j in places)) for number, places in terms)
        )


def _exact(value: Value) -> sympy.Expr:
    if value.exact is None:
        raise UndecidedError(_("An integral has no closed form, so the RSS cannot be written as a formula."))
    return value.exact
