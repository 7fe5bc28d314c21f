"""An orthogonal fit in the summary and in JSON."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import sympy

from exactfit.estimators.orthogonal.fit import OrthogonalFit
from exactfit.explain import formulas as f
from exactfit.explain.estimators import Account, two_fits
from exactfit.explain.signs import sign_of
from exactfit.explain.steps import Block
from exactfit.i18n import _
from exactfit.numbers.value import Value
from exactfit.stats import Statistics


def _squares_ssd(fit: OrthogonalFit) -> Value:
    return fit.at(fit.counterpart.particular).least


def comparison(stats: Statistics, fit: OrthogonalFit, digits: int) -> list[Block]:
    other = fit.counterpart
    lines: list[tuple[f.Formula, Value, Value]] = [
        *((sympy.Symbol(name), value, other.params[name]) for name, value in fit.params.items()),
        (sign_of(stats, "ssd"), fit.least, _squares_ssd(fit)),
        (sign_of(stats, "rss"), fit.rss, other.rss),
    ]
    return [two_fits((fit.label, _("least squares")), lines, digits)]


class OrthogonalAccount(Account):
    fit: OrthogonalFit

    def blocks(self, digits: int) -> list[Block]:
        return comparison(self.stats, self.fit, digits)

    def record(self, of: Callable[[Any], dict[str, str | None]], digits: int) -> dict[str, Any]:
        fit = self.fit
        params = {name: of(value) for name, value in fit.counterpart.params.items()}
        found = {
            "variance_ratio": of(fit.ratio),
            "centre": list(map(of, fit.centre)),
            "least_squares": {"params": params, "ssd": of(_squares_ssd(fit))},
        }
        return {"orthogonal": found}
