"""A fit's statistics as they come out when something on the way is taken differently."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import sympy

from exactfit.estimators.estimate import Estimate
from exactfit.numbers.value import Value, value_of
from exactfit.stats import Statistics
from exactfit.stats.catalogue import Reference, Trait
from exactfit.stats.statistics import Definition
from exactfit.verify.verdicts import Verdict

Alteration = Callable[[Definition], Value | None]
_OF_THE_DATA = ("sum", "mean", "sxy", "observed", "tss", "tss_original")


class Altered(Statistics):
    """`change` may give any statistic another value, which then goes into those that are built on it."""

    def __init__(
        self, base: Statistics, estimate: Estimate | None = None, change: Alteration = lambda _: None
    ) -> None:
        super().__init__(estimate or base.estimate, base.alpha)
        self._base, self._change = base, change

    def _is_shared(self, reference: Reference) -> bool:
        """It depends on nothing that is altered, so the base has worked it out already."""
        fixed = reference.key in _OF_THE_DATA or reference.key.endswith("_crit") or reference.has(Trait.COUNT)
        return fixed and self.source is self._base.source

    def _defined(self, reference: Reference) -> Definition:
        shared = self._is_shared(reference)
        own = self._base.definition(reference) if shared else super()._defined(reference)
        value = self._change(own)
        return own if value is None else replace(own, value=value)


def replacing(base: Statistics, **values: Value) -> Altered:
    """With other values for statistics that take no arguments."""
    return Altered(base, change=lambda definition: values.get(definition.reference.key))


def with_coefficients(base: Statistics, coefficients: Sequence[Value]) -> Altered:
    return Altered(base, base.estimate.at(coefficients))


def coefficients_of(estimate: Estimate, params: Mapping[str, Value]) -> list[Value]:
    """The linear coefficients that go with these parameters; those not given keep their values."""
    known = {sympy.Symbol(name): value for name, value in {**estimate.params, **params}.items()}
    given = set(map(sympy.Symbol, params))
    return [
        value_of(definition, known) if definition.free_symbols & given else estimate.values[symbol]
        for symbol in estimate.scale.coefficients
        for definition in [estimate.scale.definitions[symbol]]
    ]


def printed_values(verdicts: Iterable[Verdict], key: str) -> dict[str, Value]:
    """The figures printed for the statistic `key` of each parameter."""
    return {
        each.claim.arguments[0]: each.reading.value
        for each in verdicts
        if each.claim.key == key and each.reading and each.comparable
    }


def printed_coefficients(stats: Statistics, verdicts: Sequence[Verdict]) -> list[Value]:
    params = printed_values(verdicts, "param")
    coefficients = coefficients_of(stats.estimate, params)
    for name, value in printed_values(verdicts, "coef").items():
        if name not in params:
            coefficients[stats.places[name]] = value
    return coefficients
