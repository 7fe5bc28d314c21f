"""Leverage and influence of single rows, as R defines them: on the scale that was fitted, with the weights."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import sympy

from exactfit.i18n import _, later
from exactfit.numbers.columns import Array
from exactfit.numbers.evaluate import BALLS, evaluate
from exactfit.numbers.functions import Quadratic
from exactfit.numbers.precision import ladder, working
from exactfit.numbers.value import Value
from exactfit.stats.auxiliary import weighted_residual
from exactfit.stats.catalogue import (
    EXACT_FIT,
    Sign,
    Statistic,
    Threshold,
    Trait,
    also_called,
    define,
    required,
)
from exactfit.stats.hypotheses import STUDENT, Test, enter_test, require_freedom
from exactfit.stats.overall import require_inference
from exactfit.stats.residuals import in_row, listed_rows
from exactfit.stats.statistics import Statistics, once_per_fit, template

_PULLED_THROUGH = _("the leverage is 1: the curve passes through the row whatever its response")
_MOST_SCREENING_BITS = 1024
_FLOAT_RADIUS = 1e-15

# One row's Value and a whole column of balls both come from these. {e} is the residual.
_FORMULAS = {
    "deleted_residual": "{e}/(1 - `leverage(@)`)",
    "s2_without": "(rss - {e}^2/(1 - `leverage(@)`))/(df_resid - 1)",
    "std_residual": "{e}/(s*sqrt(1 - `leverage(@)`))",
    "student_residual": "{e}/sqrt(`s2_without(@)`*(1 - `leverage(@)`))",
    "cook": "{e}^2*`leverage(@)`/(k*s2*(1 - `leverage(@)`)^2)",
}


class RowFormula(NamedTuple):
    """A formula in the columns, and what its other symbols stand for: the arguments of `Source.total`."""

    expr: sympy.Expr
    values: dict[sympy.Expr, Value]


@once_per_fit
def leverage_formula(stats: Statistics) -> RowFormula:
    """h = w·φᵀCφ, with φ the row's terms and C the inverse normal matrix. May raise NoValue."""
    listed_rows(stats)
    require_inference(stats)
    terms, inverse = stats.scale.gradient, stats.estimate.unit_covariance
    triangle = [tuple(sympy.Dummy() for _k in range(j + 1)) for j in range(len(terms))]
    values = {
        entry: inverse[j, k] * (1 if j == k else 2)
        for j, row in enumerate(triangle)
        for k, entry in enumerate(row)
    }
    form = Quadratic(sympy.Tuple(*triangle), sympy.Tuple(*terms))
    return RowFormula(stats.source.weight * form, {**stats.estimate.values, **values})


def leverage(stats: Statistics, number: int) -> Value:
    expr, values = leverage_formula(stats)
    return in_row(stats, expr, number, values)


def residual_key(stats: Statistics) -> str:
    """The residual whose squares add up to the RSS."""
    return "residual" if stats.source.weight == 1 and not stats.scale.transformed else "weighted_residual"


def weighted_residual_of_row(stats: Statistics, number: int) -> Value:
    require_inference(stats)
    return in_row(stats, weighted_residual(stats), number)


def _of_row(key: str) -> Callable[[Statistics, int], str]:
    def rule(stats: Statistics, number: int) -> str:
        required((1 - stats["leverage", number]).unless_zero(_PULLED_THROUGH))
        if key == "s2_without":
            require_freedom(stats["df_resid"] - 1)
        if key == "student_residual":
            required(stats["rss"].unless_zero(EXACT_FIT))
        return _FORMULAS[key].format(e=f"`{residual_key(stats)}(@)`")

    return rule


@once_per_fit
def _shared_balls(stats: Statistics, key: str, places: tuple[int, ...], bits: int) -> Array:
    """The leverages or the residuals, which take a pass over every term."""
    expr, values = (
        leverage_formula(stats) if key == "leverage" else (weighted_residual(stats), stats.estimate.values)
    )
    balls = {symbol: value.ball(bits) for symbol, value in values.items()}
    blocks = listed_rows(stats).take(np.array(places)).blocks()
    return np.concatenate([block.balls([expr], balls)[0] for block in blocks])


def _column_balls(stats: Statistics, key: str, places: Array, bits: int) -> Array:
    """A statistic of a row, for many rows at once. Where it has no value, its ball is not finite."""
    with working(bits):
        if key not in _FORMULAS:
            return _shared_balls(stats, key, tuple(places.tolist()), bits)
        formula, _divisors, parts = template(_FORMULAS[key].format(e="`weighted_residual(@)`"))
        known = {
            symbol: _column_balls(stats, part, places, bits) if of_row else required(stats[part]).ball(bits)
            for symbol, (part, of_row) in parts.items()
        }
        balls: Array = evaluate(formula.expr, BALLS, known)
        return balls


def column_floats(stats: Statistics, key: str) -> Array:
    """To draw and to sort by: each row's statistic, or nan where balls do not pin it down."""
    rows = listed_rows(stats)
    floats, left = np.full(rows.n, np.nan), np.arange(rows.n)
    for bits in ladder(0, _MOST_SCREENING_BITS):
        balls = _column_balls(stats, key, left, bits)
        sharp = np.array([ball.rad() < _FLOAT_RADIUS for ball in balls])
        floats[left[sharp]] = balls[sharp].astype(float)
        if not len(left := left[~sharp]):
            break
    return floats


def press(stats: Statistics) -> Value:
    expr, values = leverage_formula(stats)
    for number in _screened(stats, "leverage", Value.of(1))[1]:
        required(stats["deleted_residual", number])
    if stats["rss"].known == 0:
        return stats["rss"]
    return stats.source.total((weighted_residual(stats) / (1 - expr)) ** 2, values)


def _screened(stats: Statistics, key: str, limit: Value) -> tuple[list[int], list[int]]:
    """The numbers of the rows where the size is proved above the limit, and of those that balls leave open."""
    rows, numbers = listed_rows(stats), np.array(stats.ordinals)
    above, left = list[int](), np.arange(rows.n)
    if rows.symbolic or any(value.from_symbols for value in leverage_formula(stats).values.values()):
        return above, numbers[left].tolist()  # a ball holds only at a sample of the symbols
    for bits in ladder(0, _MOST_SCREENING_BITS):
        with working(bits):
            gaps = np.abs(_column_balls(stats, key, left, bits)) - limit.ball(bits)
        is_above = gaps > 0
        above += numbers[left[is_above]].tolist()
        left = left[~(is_above | (gaps < 0))]
        if not len(left):
            break
    return above, numbers[left].tolist()


def why_unjudged(stats: Statistics, threshold: Threshold) -> str | None:
    """Why no row at all can be compared with the limit."""
    if threshold is HIGH_LEVERAGE:
        needed = stats["leverage", stats.ordinals[0]]
    else:
        needed = stats["s2"].unless_zero(EXACT_FIT)
    if needed.symbolic:
        return _("it depends on a symbol")
    return stats[threshold.limit].reason or needed.reason


def flagged_rows(stats: Statistics, threshold: Threshold) -> list[int]:
    """The numbers of the rows that are proved to be past it, in one pass."""

    def exceeds(number: int) -> bool:
        if threshold is OUTLIER and stats["s2_without", number].is_zero():  # its t is infinite
            return True
        return bool(stats.exceeds(threshold, number))

    if why_unjudged(stats, threshold):
        return []
    above, undecided = _screened(stats, threshold.statistic, stats[threshold.limit])
    return sorted([*above, *filter(exceeds, undecided)])


# fmt: off
HIGH_LEVERAGE = Threshold("leverage", "leverage_crit", later("row {row} has high leverage"), later("the leverage of row {row} is not high"))
OUTLIER = Threshold("student_residual", "student_residual_crit", later("row {row} is an outlier"), later("row {row} is not an outlier"))
INFLUENTIAL = Threshold("cook", "cook_crit", later("row {row} is influential"), later("row {row} is not influential"))
_LARGE_RESIDUAL = Threshold("std_residual", "std_residual_crit", later("the residual of row {row} is unusually large"), later("the residual of row {row} is of ordinary size"))
_OUTLIER_TEST = Test(
    "student_residual", "student_residual_crit", STUDENT, lambda stats, *row: [stats["df_resid"] - 1],
    _("The studentised residual measures a row against the fit to the other rows:"), OUTLIER.above, OUTLIER.within,
    p="p_student_residual",
)
enter_test(_OUTLIER_TEST, "index")
define(
    Statistic("leverage", "index", Sign("h"), _("leverage of a row"), leverage, traits=Trait.BY_ROW, conclusion=HIGH_LEVERAGE),
    Statistic("weighted_residual", "index", Sign("u"), _("residual on the fitted scale, times the root of any weight"), weighted_residual_of_row),
    Statistic("deleted_residual", "index", Sign("d"), _("residual from the fit to the other rows"), _of_row("deleted_residual")),
    Statistic("s2_without", "index", Sign("s", _("without"), 2), _("residual variance without a row"), _of_row("s2_without"), _("the model fits the other rows exactly")),
    Statistic("std_residual", "index", Sign("z"), _("standardised residual"), _of_row("std_residual"), traits=Trait.BY_ROW, conclusion=_LARGE_RESIDUAL),
    Statistic("student_residual", "index", Sign("t"), _("studentised residual"), _of_row("student_residual"), traits=Trait.BY_ROW),
    Statistic("cook", "index", Sign("D"), _("Cook's distance"), _of_row("cook"), traits=Trait.BY_ROW, conclusion=INFLUENTIAL),
    Statistic("leverage_crit", "nothing", Sign("h", _("lim")), _("limit of leverage"), "2*k/n"),
    Statistic("std_residual_crit", "nothing", Sign("z", _("lim")), _("limit of a standardised residual"), lambda stats: Value.of(2)),
    Statistic("student_residual_crit", "nothing", Sign("t", _("outlier")), _("table value of a studentised residual"), _OUTLIER_TEST.table_value),
    Statistic("p_student_residual", "index", Sign("p"), _("p-value, two-sided"), _OUTLIER_TEST.p_value),
    Statistic("cook_crit", "nothing", Sign("D", _("lim")), _("limit of Cook's distance"), "4/n"),
    Statistic("press", "nothing", Sign("PRESS"), _("predicted residual sum of squares"), press, traits=Trait.BY_ROW, conclusion=_("It adds up the squared errors of predicting each row from the others. Of two models for one response, the one with the smaller PRESS predicts better.")),
)
also_called(
    leverage="H",
    weighted_residual="v",
    std_residual="ζ",
    student_residual="τ",
    cook="C",
)
