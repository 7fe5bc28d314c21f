"""Values and fits as plain data, for JSON."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from exactfit.errors import UndecidedError, UndefinedError
from exactfit.explain.estimators import account_of
from exactfit.explain.tables import table_kind, terms_of
from exactfit.i18n import localised
from exactfit.numbers.closed_forms import forms
from exactfit.numbers.enclosed import LONGEST_QUICK_FORM
from exactfit.numbers.value import Value
from exactfit.stats import Statistics
from exactfit.stats.catalogue import Reference, Trait
from exactfit.stats.selection import default_statistics
from exactfit.syntax.printing import ordered, plain, sympy_text

JSON_DIGITS = 15
_MOST_SIMPLIFIED_ROWS = 100
_LONGEST_IN_ROW = 2000  # characters


def value_record(
    value: Value, digits: int = JSON_DIGITS, exact: bool = False, longest: int = LONGEST_QUICK_FORM
) -> dict[str, str | None]:
    """`exact` asks for a closed form however slow or long it is. Else only a fraction may pass `longest`."""
    form = None
    if value.defined and (exact or value.symbolic):
        form = value.exact
    elif value.defined and (value.known is not None or longest) and (quick := value.quick_exact) is not None:
        form = quick if quick.is_Rational or forms.length(quick) <= longest else None
    record = {"exact": None if form is None else sympy_text(form), "decimal": None}
    try:
        return {**record, "decimal": value.decimal(digits)}
    except (UndefinedError, UndecidedError) as error:
        return {**record, "reason": str(localised(error.message))}


def fit_record(
    stats: Statistics, digits: int, asked: Mapping[str, Reference], tables: Sequence[str], exact: bool
) -> dict[str, Any]:
    def of(number: Any) -> dict[str, str | None]:
        return value_record(Value.of(number), digits, exact)

    def of_statistic(name: Reference) -> dict[str, Any]:
        longest = LONGEST_QUICK_FORM
        if name.statistic.is_of(int) and name not in asked.values():  # of a row of a table
            is_slow = name.has(Trait.BY_ROW) and (stats.source.n or 0) > _MOST_SIMPLIFIED_ROWS
            longest = 0 if is_slow else _LONGEST_IN_ROW
        record = value_record(stats[name], digits, exact, longest)
        return {**record, "approximate": True} if name.has(Trait.APPROXIMATE) else record

    estimate, tables = stats.estimate, [*tables, "residuals"] if stats.problem.is_system else tables
    given = [
        *default_statistics(stats),
        *(each for name in tables for each in table_kind(name).statistics(stats)),
    ]
    record: dict[str, Any] = {
        "model": stats.model.text,
        "n": stats.source.n,
        "rank": estimate.rank,
        "params": {name: of(value) for name, value in estimate.params.items()},
        "stats": {
            name: of_statistic(each)
            for name, each in ({each.name: each for each in given} | dict(asked)).items()
        },
    }
    if terms := terms_of(stats.model):
        record["terms"] = {name: plain(term) for name, term in terms.items()}
    if timelines := stats.problem.timelines:
        record["dates"] = {
            name: {"unit": each.unit, "origin": each.origin} for name, each in timelines.items()
        }
    if stats.model.constants:
        record["constants"] = {known.name: of(known.value) for known in stats.model.constants}
    if stats.scale.change != "none":
        record["linearised"] = {
            "response": plain(ordered(stats.scale.response)),
            "definitions": {
                name.name: plain(ordered(meaning)) for name, meaning in stats.scale.definitions.items()
            },
            "coefficients": {name.name: of(value) for name, value in estimate.coefficients.items()},
        }
    return {**record, **account_of(stats).record(of, digits)}
