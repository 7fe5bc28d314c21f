"""A direct fit in the summary and in JSON."""

from __future__ import annotations

import math
from decimal import Decimal
from typing import Any

import sympy

from exactfit.explain import formulas as f
from exactfit.explain.display import decimals
from exactfit.explain.records import value_record
from exactfit.explain.signs import sign_of
from exactfit.explain.steps import Block, Chains, Content, Paragraph, Table, chain
from exactfit.i18n import _, joined, localised
from exactfit.numbers.value import Value
from exactfit.solve.direct import DirectFit
from exactfit.stats import Statistics

_FLOAT_DIGITS = 15


def floating(number: float, digits: int, unit: float = 1.0) -> f.Formula:
    """number·unit², for text that is labelled as floating-point."""
    if not math.isfinite(number):
        return sympy.oo
    return f.Rounded(
        Value.of(sympy.Rational(*(Decimal(number) * Decimal(unit) ** 2).as_integer_ratio())).decimal(
            min(digits, _FLOAT_DIGITS)
        )
    )


def starting_point(fit: DirectFit, digits: int) -> Paragraph:
    start = fit.attempt.start
    values = joined(
        chain(unknown, decimals(value, digits))
        for unknown, value in zip(fit.objective.unknowns, start.values, strict=True)
    )
    origin = {
        "given": _("as given"),
        "linearised": _("from the linearised fit"),
        "search": _("from a seeded search"),
    }[start.origin]
    if fit.given and start.origin != "given":
        origin = _(
            "{names} as given, the rest {origin}", names=joined(map(sympy.Symbol, fit.given)), origin=origin
        )
    return Paragraph(_("Starting values ({origin}): {values}.", origin=origin, values=values))


def last_iterate(fit: DirectFit, digits: int) -> list[Block]:
    descent = fit.attempt.descent
    numbers = [
        chain(unknown, floating(float(entry), digits))
        for unknown, entry in zip(fit.objective.unknowns, descent.points[-1], strict=True)
    ]
    squares = chain(sympy.Symbol("RSS"), floating(descent.costs[-1], digits, fit.objective.unit))
    return [Paragraph(_("The last iterate, in floating point and NOT PROVED:")), Chains([*numbers, squares])]


def _linearised(fit: DirectFit) -> Statistics | None:
    """Where a change of scale gives another answer."""
    other = fit.counterpart
    return Statistics(other) if other and other.scale.transformed else None


def _squares_of(fit: DirectFit, linearised: Statistics) -> Value:
    """The sum that the direct fit minimises, at the linearised fit's parameters."""
    if linearised["rss"].is_zero():
        return Value.of(0)
    values = {sympy.Symbol(name): value for name, value in linearised.estimate.params.items()}
    return fit.source.total(fit.source.weight * (fit.scale.response - fit.scale.predictor) ** 2, values)


def comparison(stats: Statistics, fit: DirectFit, digits: int) -> list[Block]:
    if (other := _linearised(fit)) is None:
        return []
    rows: list[list[Content]] = [
        [sympy.Symbol(name), decimals(value, digits), decimals(other.estimate.params[name], digits)]
        for name, value in fit.params.items()
    ]
    squares = _("{rss} on the scale of {y}", rss=sign_of(stats, "rss"), y=stats.model.left.typed)
    rows.append([squares, decimals(fit.rss, digits), decimals(_squares_of(fit, other), digits)])
    return [Table(["", _("direct"), _("through {response}", response=f.ordered(other.scale.response))], rows)]


def record(fit: DirectFit, digits: int) -> dict[str, Any]:
    attempt, names = fit.attempt, [unknown.name for unknown in fit.objective.unknowns]
    found: dict[str, Any] = {
        "proved": fit.minimum is not None,
        "start": {
            name: value_record(value, digits) for name, value in zip(names, attempt.start.values, strict=True)
        },
        "start_from": attempt.start.origin,
        "iterations": len(attempt.descent.points) - 1,
    }
    if fit.minimum is None:
        found["reason"] = str(localised(attempt.failure))
        found["last_iterate_float_not_proved"] = {
            "params": dict(zip(names, map(repr, attempt.descent.points[-1].tolist()), strict=True)),
            "rss": floating(attempt.descent.costs[-1], digits, fit.objective.unit).name,
        }
    if other := _linearised(fit):
        found["linearised"] = {
            "params": {name: value_record(value, digits) for name, value in other.estimate.params.items()},
            "rss_original": value_record(_squares_of(fit, other), digits),
        }
    return found
