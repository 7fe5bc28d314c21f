"""A direct fit in the summary and in JSON."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import sympy
from flint import arb

from exactfit.estimators.nonlinear.fit import DirectFit
from exactfit.explain import formulas as f
from exactfit.explain.display import decimals
from exactfit.explain.estimators import Account, two_fits
from exactfit.explain.signs import RSS
from exactfit.explain.steps import Block, Chains, Paragraph, chain
from exactfit.i18n import _, joined, localised
from exactfit.numbers.precision import FIRST_BITS, working
from exactfit.numbers.value import Value
from exactfit.stats import Statistics

_FLOAT_DIGITS = 15


def floating(number: arb, digits: int) -> f.Formula:
    """For text that is labelled as floating-point."""
    if not number.is_finite():
        return f.ordered(sympy.oo)
    return f.Rounded(Value(lambda bits: number.mid()).decimal(min(digits, _FLOAT_DIGITS)))


def iterate_row(fit: DirectFit, place: int, digits: int) -> list[f.Formula]:
    """The unknowns at one iterate, and then the sum of squares."""
    descent = fit.attempt.descent
    with working(FIRST_BITS):
        squares = arb(descent.costs[place]) * arb(fit.objective.unit) ** 2
    return [floating(number, digits) for number in (*descent.points[place], squares)]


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
    pairs = zip([*fit.objective.unknowns, RSS], iterate_row(fit, -1, digits), strict=True)
    return [
        Paragraph(_("The last iterate, in floating point and NOT PROVED:")),
        Chains([chain(*pair) for pair in pairs]),
    ]


def _linearised(fit: DirectFit) -> Statistics | None:
    """Where a change of scale gives another answer, as it does unless the fit is exact."""
    other = fit.counterpart
    return Statistics(other) if other and other.scale.transformed and fit.rss.known != 0 else None


def _squares_of(fit: DirectFit, linearised: Statistics) -> Value:
    """The sum that the direct fit minimises, at the linearised fit's parameters."""
    return fit.rss_at(list(linearised.estimate.params.values()))


def comparison(stats: Statistics, fit: DirectFit, digits: int) -> list[Block]:
    if (other := _linearised(fit)) is None:
        return []
    lines = [(sympy.Symbol(name), value, other.estimate.params[name]) for name, value in fit.params.items()]
    squares = _("{rss} on the scale of {y}", rss=RSS, y=stats.model.left.typed)
    lines.append((squares, fit.rss, _squares_of(fit, other)))
    titles = _("direct"), _("through {response}", response=f.ordered(other.scale.response))
    return [two_fits(titles, lines, digits)]


class DirectAccount(Account):
    fit: DirectFit

    def blocks(self, digits: int) -> list[Block]:
        fit = self.fit
        outcome = comparison(self.stats, fit, digits) if fit.minimum else last_iterate(fit, digits)
        return [starting_point(fit, digits), *outcome]

    def record(self, of: Callable[[Any], dict[str, str | None]], digits: int) -> dict[str, Any]:
        fit = self.fit
        attempt, names = fit.attempt, [unknown.name for unknown in fit.objective.unknowns]
        found: dict[str, Any] = {
            "proved": fit.minimum is not None,
            "start": {name: of(value) for name, value in zip(names, attempt.start.values, strict=True)},
            "start_from": attempt.start.origin,
            "iterations": len(attempt.descent.points) - 1,
        }
        if fit.minimum is None:
            found["reason"] = str(localised(attempt.failure))
            *numbers, squares = (getattr(each, "name", "inf") for each in iterate_row(fit, -1, digits))
            found["last_iterate_float_not_proved"] = {
                "params": dict(zip(names, numbers, strict=True)),
                "rss": squares,
            }
        if other := _linearised(fit):
            found["linearised"] = {
                "params": {name: of(value) for name, value in other.estimate.params.items()},
                "rss_original": of(_squares_of(fit, other)),
            }
        return {"direct": found}
