"""A fit by absolute deviations in the summary and in JSON."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import sympy
from flint import fmpq

from exactfit.estimators.absolute.fit import AbsoluteFit
from exactfit.explain import formulas as f
from exactfit.explain.display import shown
from exactfit.explain.estimators import Account, dependence, two_fits
from exactfit.explain.signs import sign_of
from exactfit.explain.steps import Block, Chains, Paragraph, chain
from exactfit.i18n import _, joined
from exactfit.numbers.value import Value
from exactfit.stats import Statistics


def _ranges(fit: AbsoluteFit) -> dict[sympy.Symbol, tuple[fmpq, fmpq]]:
    """The least and the greatest optimal value of each coefficient that has them."""
    return {
        symbol: (min(entries), max(entries))
        for (symbol, value), *entries in zip(fit.coefficients.items(), *fit.corners, strict=True)
        if value.defined
    }


def optimal_set(fit: AbsoluteFit, digits: int) -> list[Block]:
    blocks = _corners(fit, digits) if not fit.unique else []
    if fit.underdetermined:
        names = joined(fit.scale.coefficients, "; ")
        blocks += [
            Paragraph(joined(dependence.dependencies(fit.counterpart, digits), " ")),
            Paragraph(
                _(
                    "One optimal point is ({names}) = {point}. Any multiple of {directions} may be added.",
                    names=names,
                    point=_point(fit.corners[0], digits),
                    directions=joined(_point(each, digits) for each in fit.free.T.rows()),
                )
            ),
        ]
    return blocks


def _point(entries: Sequence[Any], digits: int) -> str:
    return _("({entries})", entries=joined((shown(entry, digits) for entry in entries), "; "))


def _corners(fit: AbsoluteFit, digits: int) -> list[Block]:
    names, points = joined(fit.scale.coefficients, "; "), [_point(each, digits) for each in fit.corners]
    if len(fit.particular) == 1:
        (low,), (high,) = fit.corners
        limits = chain(shown(low, digits), "≤", fit.scale.coefficients[0], "≤", shown(high, digits))
        return [Paragraph(_("Every value with {limits} is optimal.", limits=limits))]
    if not fit.all_corners_known:
        ranges = [
            chain(shown(low, digits), "≤", symbol, "≤", shown(high, digits))
            if low < high
            else chain(symbol, shown(low, digits))
            for symbol, (low, high) in _ranges(fit).items()
        ]
        text = _(
            "The optimal points form a convex set, over which the parameters range as follows (not "
            "independently):"
        )
        return [Paragraph(text), Chains(ranges)] if ranges else []
    if len(points) == 2:
        text = _(
            "Every point ({names}) of the segment from {first} to {second} is optimal.",
            names=names,
            first=points[0],
            second=points[1],
        )
    else:
        text = _(
            "Every point ({names}) of the polygon with the vertices {points} is optimal.",
            names=names,
            points=joined(points),
        )
    return [Paragraph(text)]


def _squares_sad(fit: AbsoluteFit) -> Value:
    return fit.deviations(fit.counterpart.particular)


def comparison(stats: Statistics, fit: AbsoluteFit, digits: int) -> list[Block]:
    other = fit.counterpart
    pairs: list[tuple[f.Formula, Value, Value]] = [
        (sympy.Symbol(name), value, other.params[name]) for name, value in fit.params.items() if value.defined
    ]
    pairs.append((sign_of(stats, "sad"), stats["sad"], _squares_sad(fit)))
    if fit.problem.sigma is None:  # else the two fits weight the squares differently
        pairs.append((sign_of(stats, "rss"), fit.rss, other.rss))
    return [two_fits((_("absolute deviations"), _("least squares")), pairs, digits)]


class AbsoluteAccount(Account):
    fit: AbsoluteFit

    def blocks(self, digits: int) -> list[Block]:
        return [*optimal_set(self.fit, digits), *comparison(self.stats, self.fit, digits)]

    def record(self, of: Callable[[Any], dict[str, str | None]], digits: int) -> dict[str, Any]:
        def point(entries: Sequence[Any]) -> dict[str, Any]:
            return {name: of(entry) for name, entry in zip(fit.params, entries, strict=True)}

        fit = self.fit
        found = {
            "unique": fit.unique and not fit.free.shape[1],
            "basis_rows": sorted(map(fit.source.rows.data.ordinal, fit.vertex.basis)),
            "vertices": [point(corner) for corner in fit.corners],
            "all_vertices": fit.all_corners_known,
            "directions": [point(direction) for direction in fit.free.T.rows()],
            "ranges": {symbol.name: [of(end) for end in ends] for symbol, ends in _ranges(fit).items()},
            "least_squares": {
                "params": point(list(fit.counterpart.params.values())),
                "sad": of(_squares_sad(fit)),
            },
        }
        return {"absolute": found}
