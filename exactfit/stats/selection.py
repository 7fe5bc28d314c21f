"""Which statistics an output gives when none are asked for, and what they lead one to conclude."""

from __future__ import annotations

import sympy

from exactfit.i18n import Message, _
from exactfit.problem.headings import is_calendar
from exactfit.stats.catalogue import Reference, refer
from exactfit.stats.landmarks import LANDMARKS
from exactfit.stats.predictions import common_sign, on_own_scale
from exactfit.stats.propagation import of_parameters
from exactfit.stats.statistics import Statistics, once_per_fit

MOST_ROWS_FOR_RESIDUALS = 100_000

_OVERALL = (
    "rss", "ess", "tss", "df_model", "df_resid", "s2", "s", "r2", "adj_r2", "r", "f", "p_f", "f_crit",
    "t_crit", "aic", "bic", "loglik",
)  # fmt: skip
_PER_PARAMETER = ("se", "t", "p", "ci_low", "ci_high")
GOOD_ERROR, ACCEPTABLE_ERROR = 7, 15  # percent: the usual rules of thumb for the mean approximation error


def affords_residuals(stats: Statistics) -> bool:
    n = stats.source.n
    return n is not None and n <= MOST_ROWS_FOR_RESIDUALS and stats.problem.data is not None


@once_per_fit
def has_original_scale(stats: Statistics) -> bool:
    """The sum that was minimised is not on the scale of y."""
    if stats.model.implicit:
        return False
    y, response = on_own_scale(stats)[0], stats.scale.response
    return bool(response.diff(y) not in (1, -1) if y.is_Symbol else y != response)


def error_name(stats: Statistics) -> str:
    """The mean approximation error of y itself, wherever the left side can be turned back."""
    return "mape" if on_own_scale(stats)[0] == stats.model.left.expr else "mape_original"


def landmarks(stats: Statistics) -> list[str]:
    return [entry.key for entry in LANDMARKS if stats[entry.key].defined]


def elasticities(stats: Statistics) -> dict[sympy.Symbol, Reference]:
    """At the means, by column. A dummy has none, nor has a year or a date."""
    curve, columns = on_own_scale(stats)[1], map(sympy.Symbol, stats.model.regressors)
    return {x: refer("elasticity", x) for x in columns if curve.has(x) and not is_calendar(stats.problem, x)}


def default_statistics(stats: Statistics) -> list[Reference]:
    if stats.source.size is None:
        return list(map(refer, ("rss", "ess", "tss", "r2")))
    last = []
    if affords_residuals(stats):
        last += ["mape", error_name(stats), "dw"]
        if not stats.model.implicit and on_own_scale(stats)[0] != stats.scale.response:
            last += ["rss_original", "r2_original", "f_original"]
    return [
        *map(refer, (stats.estimate.minimised, *_OVERALL)),
        *(of_parameters(stats, refer(key, name)) for name in stats.places for key in _PER_PARAMETER),
        *map(refer, (*last, *landmarks(stats))),
    ]


def why_ungraded(stats: Statistics) -> Message | None:
    """Why the mean approximation error, though it has a value, says nothing of how well y is fitted."""
    y = on_own_scale(stats)[0]
    if not y.is_Symbol or y.name in stats.model.right.names:
        return _("the model gives no formula for the observed variable itself")
    if common_sign(stats, y) is None:
        return _("{y} changes sign, and percentages mean little near zero", y=y)
    return None


def error_grade(stats: Statistics) -> int | None:
    """0 for a good mean approximation error of y, 1 for an acceptable one, 2 for a poor one."""
    signs = [(stats[error_name(stats)] - limit).sign() for limit in (GOOD_ERROR, ACCEPTABLE_ERROR)]
    return None if None in signs or why_ungraded(stats) else signs.count(1)
