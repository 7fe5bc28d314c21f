"""A forecast, worked out, with its intervals."""

from __future__ import annotations

from collections.abc import Mapping

import sympy

from exactfit.explain import formulas as f
from exactfit.explain import remarks
from exactfit.explain.derivation.influence import leverage_at
from exactfit.explain.derivation.worked import WorkedStatistics
from exactfit.explain.display import shown
from exactfit.explain.steps import Block, Chain, Paragraph, paragraph
from exactfit.i18n import _
from exactfit.numbers.value import Value
from exactfit.problem.points import Point
from exactfit.stats.catalogue import Expression, refer
from exactfit.stats.predictions import point_values


def computed_cells(worked: WorkedStatistics, where: Point) -> list[Block]:
    """The coordinates that are given by a formula, such as 1.1·x̄, or by a date."""
    blocks: list[Block] = []
    for variable, cell in where.settings:
        if isinstance(cell, Expression):
            name = refer("formula", cell)
            blocks += worked.prepared(*name.parts)
            value = worked.chain(name)
            blocks.append(Chain((sympy.Symbol(variable), *value.members), ("=", *value.relations)))
        elif variable in dict(where.dates):
            blocks.append(Chain((sympy.Symbol(variable), shown(cell)), ("=",)))
    return [Paragraph(_("First we find the point:")), *blocks] if blocks else []


def predicted(worked: WorkedStatistics, where: Point) -> Chain:
    stats, steps = worked.stats, []
    if parameters := worked.parameters():
        numbers = {symbol: shown(value) for symbol, value in point_values(stats, where).items()}
        steps = [worked.substituted(f.replaced(stats.model.right.typed, parameters), numbers)]
    return worked.stated(("predict", where), *steps)


def forecast(worked: WorkedStatistics, where: Point, intervals: bool) -> list[Block]:
    stats = worked.stats
    name = refer("predict", where)
    if not stats[name].defined:
        return [worked.missing(name)]
    blocks: list[Block] = [
        *computed_cells(worked, where),
        Paragraph(_("At the point {point} the fitted equation gives", point=worked.named_point(name))),
        predicted(worked, where),
    ]
    if not intervals or not stats["s2"].defined or stats["s2"].from_symbols or stats[name].from_symbols:
        return blocks
    if not (low := stats["ci_low", where]).defined:
        return [*blocks, Paragraph(_("There is no interval, because {reason}.", reason=low.reason))]
    return [*blocks, *_intervals(worked, where, point_values(stats, where))]


def _intervals(worked: WorkedStatistics, where: Point, point: Mapping[f.Formula, Value]) -> list[Block]:
    stats = worked.stats
    keys = ("leverage", "se_mean", "se_pred", "ci_low", "ci_high", "pi_low", "pi_high")
    leverage, mean_error, error, *limits = (refer(key, where) for key in keys)
    blocks: list[Block] = [
        *worked.residual_variance(),
        *paragraph(worked.t_table_value()),
        Paragraph(
            _(
                "We find {name}, the variance of the fitted value there in units of the residual variance:",
                name=worked.sign(leverage),
            )
        ),
        *leverage_at(worked, leverage, point),
    ]
    if not (low := stats[limits[2]]).defined:
        sentence = _("There is no prediction interval, because {reason}.", reason=low.reason)
        means = worked.introduced(_("For the mean response we find"), mean_error, *limits[:2])
        return [*blocks, *means, Paragraph(sentence)]
    blocks += worked.introduced(
        _("The standard errors of the mean response and of a single new observation are"), mean_error, error
    )
    if stats.scale.transformed:
        sentence = _(
            "The limits are the forecast of {response} plus or minus {t} standard errors, carried back to "
            "the scale of {left}.",
            response=f.ordered(stats.scale.response),
            t=worked.number("t_crit"),
            left=stats.model.left.typed,
        )
        blocks.append(Paragraph(sentence))
    else:
        blocks += worked.introduced(_("The limits for a new observation are"), *limits[2:])
    numbers = (worked.formatter.decimal(stats[limit]) for limit in limits)
    ends = dict(zip(("mean_low", "mean_high", "low", "high"), numbers, strict=True))
    conclusion = _(
        "With {level} confidence, a new value of {left} at this point lies between {low} and {high}, and the"
        " true curve there between {mean_low} and {mean_high}.",
        level=remarks.level(stats, confidence=True),
        left=stats.model.left.typed,
        **ends,
    )
    return [*blocks, Paragraph(conclusion)]
