"""Every usual formula that gives a statistic from others: its own, and those of its entry's `also`."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from typing import Any

import sympy

from exactfit.errors import ExactFitError
from exactfit.model import LinearForm
from exactfit.numbers.precision import FIRST_BITS
from exactfit.numbers.value import value_of
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.catalogue import CATALOGUE, Expression, NoValue, Reference, refer
from exactfit.stats.statistics import Statistics, once_per_fit, template

_MOST_ROWS = 2000  # for a formula that needs new sums of the data
_MOST_TERMS = 8


def _columns(stats: Statistics) -> dict[str, DataFormula]:
    """Each parameter's term, and the response under the empty name."""
    scale = stats.scale
    if len(stats.model.parameters) > _MOST_TERMS or (stats.source.n or 0) > _MOST_ROWS:
        raise NoValue("")
    if not isinstance(scale, LinearForm):
        raise NoValue("")
    names = [*(parameter.name for parameter in stats.model.parameters), ""]
    return {name: DataFormula(e, e) for name, e in zip(names, (*scale.terms, scale.target), strict=True)}


def _line(stats: Statistics) -> dict[str, Any]:
    """What x, y and b stand for, where one term varies."""
    *terms, (_name, response) = _columns(stats).items()
    varying = [(name, term) for name, term in terms if not term.expr.is_number]
    if len(varying) != 1:
        raise NoValue("")
    return {"b": varying[0][0], "x": varying[0][1], "y": response}


def _written(stats: Statistics, text: str, own: tuple[Any, ...]) -> Expression:
    def factor(name: str) -> Any:
        return own[int(name[1:]) - 1] if name.startswith("@") else _line(stats)[name]

    def arguments(pick: str) -> tuple[Any, ...]:
        if pick == "@":
            return own
        return (reduce(operator.mul, map(factor, pick.split("*"))),)

    def ingredient(key: str, picks: list[str]) -> Reference:
        given = [item for pick in picks for item in arguments(pick)]
        if not any(entry.accepts(given) for entry in CATALOGUE[key]):  # an entry copied for other arguments
            raise NoValue("")
        return refer(key, *given)

    formula, _divisors, parts = template(text)
    return Expression(formula.expr, tuple((symbol, ingredient(*part)) for symbol, part in parts.items()))


def _less_products(first: Reference, pairs: list[tuple[Reference, Reference]]) -> Expression:
    symbols = {part: sympy.Dummy() for part in (first, *(part for pair in pairs for part in pair))}
    formula = symbols[first] - sympy.Add(*(symbols[left] * symbols[right] for left, right in pairs))
    return Expression(formula, tuple((symbol, part) for part, symbol in symbols.items()))


def from_means(stats: Statistics, name: str) -> Expression:
    """a = ȳ − b·x̄, for any number of terms."""
    *terms, (_name, response) = _columns(stats).items()
    if terms[stats.places[name]][1].expr != 1:
        raise NoValue("")
    pairs = [(refer("coef", other), refer("mean", term)) for other, term in terms if term.expr != 1]
    return _less_products(refer("mean", response), pairs)


def from_sums(stats: Statistics) -> Expression:
    """RSS = Σy² − a·Σy − b·Σxy, likewise."""
    *terms, (_name, response) = _columns(stats).items()
    pairs = [(refer("coef", name), refer("sum", term * response)) for name, term in terms]
    return _less_products(refer("sum", response * response), pairs)


def from_parameters(stats: Statistics, name: str) -> Expression:
    """The linear coefficient ln a, from a."""
    meaning = stats.meaning(name)
    parts = tuple((each, refer("param", each.name)) for each in stats.model.parameters if meaning.has(each))
    return Expression(meaning, parts)


def _in_coefficients(stats: Statistics, formula: Expression) -> Expression:
    pairs = zip(stats.scale.coefficients, stats.model.parameters, strict=True)
    parts = {symbol: refer("coef", each.name) for symbol, each in pairs if formula.expr.has(symbol)}
    return Expression(formula.expr, tuple({**parts, **dict(formula.ingredients)}.items()))


def _candidates(stats: Statistics, reference: Reference) -> Iterator[Expression]:
    entry, own = reference.statistic, stats.definition(reference)
    if own.formula is not None:
        yield Expression(own.formula, tuple(own.ingredients.items()))
    elif entry.in_coefficients:
        with suppress(NoValue, ExactFitError):
            yield _in_coefficients(stats, entry.in_coefficients(stats, *reference.arguments))
    for rule in entry.also:
        with suppress(NoValue, ExactFitError):
            arguments = reference.arguments
            yield _written(stats, rule, arguments) if isinstance(rule, str) else rule(stats, *arguments)


@once_per_fit
def usual_formulas(stats: Statistics, reference: Reference) -> list[Expression]:
    """Those that hold for this fit. That is tried, so an entry need not say when r² is R²."""
    true, found = stats[reference], []
    for formula in _candidates(stats, reference) if true.defined else ():
        with suppress(ExactFitError):
            value = value_of(formula.expr, {symbol: stats[part] for symbol, part in formula.ingredients})
            if value.defined and not value.symbolic:
                gap = (value - true).ball(2 * FIRST_BITS)
                found += [formula] if formula.ingredients and gap.is_finite() and gap.contains(0) else []
    return found
