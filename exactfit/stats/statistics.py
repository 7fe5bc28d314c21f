"""Evaluating the statistics of one fit."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, reduce, wraps
from itertools import chain
from typing import Any, TypeVar

import sympy
from flint import fmpq

from exactfit.errors import DataError
from exactfit.estimators.estimate import Estimate
from exactfit.estimators.table import estimate
from exactfit.i18n import _
from exactfit.numbers.value import Value, value_of
from exactfit.problem.building import pose
from exactfit.problem.problem import Problem
from exactfit.problem.request import Request
from exactfit.problem.sources.counted import TooManyToRepeat
from exactfit.stats.catalogue import (
    Expression,
    Named,
    NoValue,
    Reference,
    Sign,
    Threshold,
    as_reference,
    refer,
)
from exactfit.stats.response import NO_RESPONSE, needs_response
from exactfit.syntax import parse_formula
from exactfit.syntax.nodes import ParsedFormula
from exactfit.syntax.words import FUNCTIONS, PI, Vocabulary

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Definition:
    """`formula` is None for a statistic that comes straight from the fit."""

    reference: Reference
    value: Value
    formula: sympy.Expr | None = None  # unevaluated, for printing
    ingredients: Mapping[sympy.Symbol, Reference] = field(default_factory=dict)  # what its symbols name


class Statistics:
    """stats["r2"] and stats["se", "b"] are Values."""

    def __init__(self, estimate: Estimate, alpha: fmpq | None = None) -> None:
        self.solved = estimate  # with counts as weights, for the check and the steps of the solution
        estimate = estimate.of_observations()
        self.estimate, self.problem = estimate, estimate.problem
        self.alpha = alpha or self.problem.request.level
        self.model, self.scale, self.source = self.problem.model, estimate.scale, estimate.source
        self.places = {parameter.name: place for place, parameter in enumerate(self.model.parameters)}
        for place, coefficient in enumerate(self.scale.coefficients):
            self.places.setdefault(coefficient.name, place)
        self._definitions: dict[Reference, Definition] = {}
        self.shared: dict[tuple[Any, ...], list[Any]] = {}  # see `once_per_fit`
        self.signs: Mapping[str, Sign] = {}  # a course's own, by key
        self.letters: Mapping[sympy.Expr, sympy.Expr] = {}  # of a derivation's substitutions, by formula

    def in_notation(
        self, signs: Mapping[str, Sign], letters: Mapping[sympy.Expr, sympy.Expr] = {}
    ) -> Statistics:
        """The same values under other signs."""
        other = Statistics.__new__(Statistics)  # a copy would go through __reduce__, and solve again
        vars(other).update(vars(self), signs=signs, letters=letters)
        return other

    def __reduce__(self) -> tuple[Any, ...]:
        """Values hold closures, so the request is solved again. It has the table as that was read."""
        return statistics_for, (self.problem.request,)

    def __getitem__(self, named: Named) -> Value:
        return self.definition(named).value

    @property
    def ordinals(self) -> list[int]:
        """The user's numbers of the rows that were fitted."""
        rows = self.source.listed
        return list(map(rows.data.ordinal, range(rows.n)) if rows else range(1, (self.source.n or 0) + 1))

    def coefficient_symbol(self, name: str) -> sympy.Symbol:
        return self.scale.coefficients[self.places[name]]

    def meaning(self, name: str) -> sympy.Expr:
        """The linear coefficient behind a parameter, in the user's names: b, or ln a."""
        return self.scale.definitions[self.coefficient_symbol(name)]

    def definition(self, named: Named) -> Definition:
        reference = as_reference(named)
        if (found := self._definitions.get(reference)) is None:
            found = self._definitions[reference] = self._settled(self._defined(reference))
        return found

    @cached_property
    def general(self) -> Statistics | None:
        """Where sums are missing: every statistic as a formula in them."""
        estimate = self.estimate.general()
        return None if estimate is None else Statistics(estimate, self.alpha)

    def _settled(self, found: Definition) -> Definition:
        """What its ingredients lack may cancel, as n does in R² = 1 − RSS/TSS."""
        value = self.source.settled(found.value)
        if value.needs_data and self.general and (formula := self.general[found.reference]).defined:
            if not formula.from_symbols:
                return Definition(found.reference, formula)
            value = value if formula.form is None else self.source.settled(formula)
        return found if value is found.value else replace(found, value=value)

    def exceeds(self, threshold: Threshold, *arguments: Any) -> bool | None:
        """None where that is undefined or undecided."""
        sign = (abs(self[refer(threshold.statistic, *arguments)]) - self[threshold.limit]).sign()
        return None if sign is None else sign > 0

    def _defined(self, reference: Reference) -> Definition:
        if self.model.implicit and needs_response(reference.statistic):
            return Definition(reference, Value.undefined(NO_RESPONSE))
        rule = reference.statistic.rule
        try:
            result = rule if isinstance(rule, str) else rule(self, *reference.arguments)
        except NoValue as missing:
            result = missing.value
        except TooManyToRepeat as error:
            result = Value.undefined(error.message)
        if isinstance(result, Value):
            return Definition(reference, result)
        if isinstance(result, Expression):
            return Definition(reference, self._value_of(result), result.typed, dict(result.ingredients))
        formula, divisors, parts = template(result)
        ingredients = {
            symbol: refer(key, *[item for each in picks for item in _picked(each, reference.arguments)])
            for symbol, (key, picks) in parts.items()
        }
        values = {}
        for symbol, part in ingredients.items():
            reason = part.statistic.if_zero if symbol in divisors else None
            value = values[symbol] = self[part].unless_zero(reason) if reason else self[part]
            if not value.defined:
                return Definition(reference, value, formula.typed, ingredients)
        return Definition(reference, value_of(formula.expr, values), formula.typed, ingredients)

    def _value_of(self, formula: Expression) -> Value:
        """Of the formula as it was typed, since SymPy cancels b/b."""
        values = {symbol: self[part] for symbol, part in formula.ingredients}
        operations = (
            value_of(each, values) for each in (formula.parsed.operations if formula.parsed else ())
        )
        missing = next((each for each in chain(values.values(), operations) if not each.defined), None)
        return missing or value_of(formula.expr, values)


def once_per_fit(work: Callable[..., Result]) -> Callable[..., Result]:
    """For what several statistics are read from: a function of the Statistics and hashable arguments."""

    @wraps(work)
    def remembered(stats: Statistics, *arguments: Any) -> Result:
        if not (kept := stats.shared.setdefault((work, *arguments), [])):  # a long key is hashed once
            kept.append(work(stats, *arguments))
        return kept[0]  # type: ignore[no-any-return]

    return remembered


def statistics_for(request: Request) -> Statistics:
    return statistics_of(pose(request))


def statistics_of(problem: Problem) -> Statistics:
    stats = Statistics(estimate(problem))
    if stats.problem.given:
        *_others, last = coefficients = stats.estimate.coefficients.values()
        if all(value.needs_data for value in coefficients) and not stats["r2"].defined:
            raise DataError(_("The figures do not determine the fit, because {why}.", why=last.reason))
    return stats


def expression(text: str, **parts: Named) -> Expression:
    """A rule's formula whose ingredients take other arguments than its own: expression("a^2", a=("se", "b"))."""
    ingredients = tuple((sympy.Symbol(name), as_reference(part)) for name, part in parts.items())
    return Expression(template(text)[0].typed, ingredients)


@cache
def template(text: str) -> tuple[ParsedFormula, set[sympy.Expr], dict[sympy.Symbol, tuple[str, list[str]]]]:
    """A formula of the catalogue, what must not be zero in it, and each name's key and arguments."""
    keys = {*re.findall(r"[^\W\d]\w*", text)} - {*FUNCTIONS, *PI}
    formula = parse_formula(text, Vocabulary(whole=keys))
    divisors = {
        inner
        for operation in formula.operations
        if operation.func is sympy.log or (operation.is_Pow and operation.exp.is_negative)
        for factor in sympy.Mul.make_args(operation.args[0])
        for inner in sympy.Mul.make_args(factor.as_base_exp()[0])
    }
    words = {sympy.Symbol(name): re.findall(r"[^(),]+", name) for name in formula.names}
    return formula, divisors, {symbol: (key, picks) for symbol, (key, *picks) in words.items()}


def _picked(pick: str, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    if pick == "@":
        return arguments
    return (reduce(operator.mul, (arguments[int(each[1:]) - 1] for each in pick.split("*"))),)
