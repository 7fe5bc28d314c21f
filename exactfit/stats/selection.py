"""Which statistics an output gives when none are asked for, and what they lead one to conclude."""

from __future__ import annotations

from exactfit.stats.catalogue import LANDMARKS
from exactfit.stats.statistics import Statistics

MOST_ROWS_FOR_RESIDUALS = 100_000

_OVERALL = (
    "rss", "ess", "tss", "df_model", "df_resid", "s2", "s", "r2", "adj_r2", "r", "f", "p_f", "f_crit",
    "t_crit", "aic", "bic", "loglik",
)  # fmt: skip
_PER_PARAMETER = ("se", "t", "p", "ci_low", "ci_high")
GOOD_ERROR, ACCEPTABLE_ERROR = 7, 15  # percent: the usual rules of thumb for the mean approximation error


def argument(name: str) -> str:
    """A parameter's or a column's name as it is written inside a statistic's brackets."""
    return name if name.isidentifier() else f"`{name}`"


def affords_residuals(stats: Statistics) -> bool:
    n = stats.source.n
    return n is not None and n <= MOST_ROWS_FOR_RESIDUALS and stats.estimate.problem.data is not None


def has_original_scale(stats: Statistics) -> bool:
    """The sum that was minimised is not on the scale of y."""
    return bool(stats.model.as_variable(stats.scale.back)[0] != stats.scale.response)


def landmarks(stats: Statistics) -> list[str]:
    return [entry.key for entry in LANDMARKS if stats[entry.key].defined]


def default_names(stats: Statistics) -> list[str]:
    if stats.source.n is None:
        return ["rss", "ess", "tss", "r2"]
    names = ["sad"] if stats.estimate.method == "absolute" else []
    names += [
        *_OVERALL,
        *(f"{key}({argument(name)})" for name in stats.estimate.params for key in _PER_PARAMETER),
    ]
    if affords_residuals(stats):
        names += ["mape", "dw", *["rss_original", "r2_original", "f_original"] * has_original_scale(stats)]
    return names + landmarks(stats)


def exceeds_table_value(stats: Statistics, statistic: str, table_value: str) -> bool | None:
    """Whether |statistic| is significant; None where that is undefined or undecided."""
    sign = (abs(stats[statistic]) - stats[table_value]).sign()
    return None if sign is None else sign > 0


def error_grade(stats: Statistics) -> int | None:
    """0 for a good mean approximation error, 1 for an acceptable one, 2 for a poor one."""
    signs = [(stats["mape"] - limit).sign() for limit in (GOOD_ERROR, ACCEPTABLE_ERROR)]
    return None if None in signs else signs.count(1)
