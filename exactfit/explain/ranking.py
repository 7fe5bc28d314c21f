"""A ranking as steps, as a plot and as plain data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, cast

import sympy

from exactfit.comparison.ranking import TIE_DIGITS, Placed, Ranking
from exactfit.comparison.recommendation import recommend
from exactfit.explain import formulas as f
from exactfit.explain.display import decimals
from exactfit.explain.equation import decimal_equation, model_equation
from exactfit.explain.plots.fits import curves_plot
from exactfit.explain.records import value_record
from exactfit.explain.remarks import level, undefined_remarks, weight_remarks
from exactfit.explain.signs import RSS
from exactfit.explain.steps import Block, Bullets, Content, Paragraph, Plot, Step, Table, paragraph
from exactfit.explain.tables import data_preview, decimal_cell
from exactfit.i18n import _, joined, localised, ngettext
from exactfit.numbers.value import Value
from exactfit.stats import Statistics
from exactfit.stats.catalogue import Reference, refer
from exactfit.stats.selection import elasticities, has_original_scale

_SAME_CURVE = ("exponential", "growth")
CURVES_IN_A_DOCUMENT = 4


def _names(fits: Sequence[Placed]) -> Content:
    return joined(map(name_of, fits))


def name_of(fit: Placed) -> Content:
    is_equation = fit.entrant.name == fit.stats.model.text
    return model_equation(fit.stats) if is_equation else fit.entrant.label


def response_of(ranking: Ranking) -> f.Formula:
    model = ranking.placed[0].stats.model
    return cast(f.Formula, model.as_variable(model.right.expr)[0])


def data_remarks(ranking: Ranking) -> list[str]:
    plain = min((each.stats for each in ranking.placed), key=has_original_scale)
    return [*plain.source.notes, *weight_remarks(plain)]


def remarks(ranking: Ranking) -> list[str]:
    """What the ranking does and does not show."""
    placed, y = ranking.placed, response_of(ranking)
    sentences: list[str] = [_("The smallest RSS: {names}.", names=_names(ranking.first))]
    if adjusted := ranking.first_by_adjusted_r2:
        sentences.append(_("The largest adjusted R²: {names}.", names=_names(adjusted)))
    sentences.append(
        _(
            "A model with one more term always fits at least as closely, "
            "so the smallest RSS does not mean the best model. "
            "Adjusted R² allows for the number of parameters, k."
        )
    )
    if full := [each for each in placed if each.stats.estimate.estimated == each.stats.source.n]:
        sentences.append(
            _("As many parameters as rows, so any data would be fitted exactly: {names}.", names=_names(full))
        )
    if changed := [each for each in placed if has_original_scale(each.stats)]:
        sentences.append(
            _(
                "Fitted after a change of scale, so their RSS of {y} is not the least possible: {names}.",
                y=y,
                names=_names(changed),
            )
        )
    if direct := [each for each in placed if not each.stats.estimate.is_global]:
        sentences.append(
            _("Fitted by iteration, to a minimum that may be only local: {names}.", names=_names(direct))
        )
    if len({each.place for each in placed}) < len(placed):
        sentences.append(_("Models whose RSS agree to {digits} digits share a place.", digits=TIE_DIGITS))
    return sentences


def advice(ranking: Ranking) -> list[str]:
    """The model to use, the rule that picks it, and why each closer fit is passed over."""
    chosen, objections = recommend(ranking)
    rule = _(
        "A model qualifies if it passes the F test, where that applies, and the t test of each term, "
        "at the {level} level. The constant and the lower powers of a polynomial need not pass.",
        level=level(ranking.placed[0].stats),
    )
    sentences: list[str] = [_("No model is recommended, as none qualifies."), rule]
    if chosen:
        stats = chosen[0].stats
        sentences = [_("Recommended: {name}.", name=name_of(chosen[0]))]
        if stats["rss"].is_zero():
            sentences.append(_("It fits the data exactly, and none of these with fewer parameters does."))
        else:
            figure = decimals(stats["adj_r2_original"])
            sentences += [
                _("Of the models that qualify, it has the largest adjusted R²: {figure}.", figure=figure),
                rule,
            ]
        if chosen[1:]:
            sentences.append(_("Just as good: {names}.", names=_names(chosen[1:])))
    passed_over: dict[str, list[Placed]] = {}
    for each in ranking.placed:
        if not chosen or each.place < chosen[0].place:
            reason = objections.get(
                each.entrant.name, _("the closer fit does not make up for the extra parameters")
            )
            passed_over.setdefault(reason, []).append(each)
    return sentences + [
        _("Passed over: {names} — {reason}.", names=_names(fits), reason=reason)
        for reason, fits in passed_over.items()
    ]


def _closeness() -> dict[Reference, Content]:
    """The figures that the ranking rests on, each with the title of its column."""
    r = sympy.Symbol("R")
    return {
        refer("rss_original"): RSS,
        refer("r2_original"): f.power(r, 2),
        refer("adj_r2_original"): f.power(f.sub(r, _("adj")), 2),
        refer("mape_original"): _("mean error, %"),
    }


def _relation(stats: Statistics) -> dict[Reference, Content]:
    """How strong and how significant the relation is."""
    return {
        refer("r_original"): sympy.Symbol("ρ"),
        refer("f_original"): sympy.Symbol("F"),
        refer("f_crit"): f.sub("F", _("crit")),
        **{
            name: f.call("E", sympy.Symbol(stats.model.variables[x.name]))
            for x, name in elasticities(stats).items()
        },
    }


def table_of_models(
    header: Sequence[Content],
    starts: Sequence[Sequence[Content]],
    lines: Sequence[Mapping[Content, Value]],
    digits: int,
    caption: Content = "",
) -> list[Block]:
    """Each row has its first cells from `starts`, and then its values by the titles of their columns."""
    titles = list(dict.fromkeys(title for line in lines for title in line))
    rows = [
        [*start, *(decimal_cell(line[title], digits) if title in line else "" for title in titles)]
        for start, line in zip(starts, lines, strict=True)
    ]
    gaps = undefined_remarks(cell for line in lines for cell in line.items())
    return [Table([*header, *titles], rows, caption=caption), *map(Paragraph, gaps)]


def _tables(ranking: Ranking, digits: int) -> list[Block]:
    placed = ranking.placed
    closeness = [{title: each.stats[name] for name, title in _closeness().items()} for each in placed]
    relation = [{title: each.stats[name] for name, title in _relation(each.stats).items()} for each in placed]

    sentence = _(
        "The index of correlation, F with its table value at the {level} level, "
        "and the elasticity at the means:",
        level=level(placed[0].stats),
    )
    if not any(elasticities(each.stats) for each in placed):
        sentence = _(
            "The index of correlation, and F with its table value at the {level} level:",
            level=level(placed[0].stats),
        )
    starts: list[list[Content]] = [
        [each.place, name_of(each), each.stats.estimate.estimated] for each in placed
    ]
    return [
        *table_of_models(["", _("model"), sympy.Symbol("k")], starts, closeness, digits),
        Paragraph(sentence),
        *table_of_models([_("model")], [[name_of(each)] for each in placed], relation, digits),
    ]


def steps(ranking: Ranking, digits: int, with_plot: bool) -> list[Step]:
    stats, placed = ranking.placed[0].stats, ranking.placed
    opening = ngettext(
        "Models for {y} on {n} row, ranked by RSS. Every figure is on the scale of {y}, and R² is centred.",
        "Models for {y} on {n} rows, ranked by RSS. Every figure is on the scale of {y}, and R² is centred.",
        len(stats.ordinals),
        y=response_of(ranking),
    )
    equations = [
        [name_of(each), decimal_equation(each.stats, digits) or model_equation(each.stats)] for each in placed
    ]
    parts: dict[str, list[Block]] = {
        "problem": [Paragraph(opening), *data_preview(stats), *map(Paragraph, data_remarks(ranking))],
        "ranking": _tables(ranking, digits),
        "equations": [Bullets([_("{name}: {text}", name=name, text=text) for name, text in equations])],
        "left-out": left_out(ranking),
        "remarks": [Paragraph(joined(remarks(ranking), " "))],
        "recommendation": paragraph(advice(ranking)),
        "plot": [plot] if with_plot and (plot := ranking_plot(ranking, CURVES_IN_A_DOCUMENT)) else [],
    }
    return [Step(kind, "", blocks) for kind, blocks in parts.items() if blocks]


def left_out(ranking: Ranking) -> list[Block]:
    reasons: dict[str, list[str]] = {}
    for entrant, reason in ranking.left_out:
        reasons.setdefault(reason, []).append(entrant.label)
    items = [_("{names} — {reason}", names=joined(names), reason=reason) for reason, names in reasons.items()]
    return [Paragraph(_("Left out:")), Bullets(items)] if items else []


def ranking_plot(ranking: Ranking, top: int | None = None) -> Plot | None:
    """The first `top` curves, or all."""
    curves = []
    for place, tied in groupby(ranking.placed, key=lambda each: each.place):
        fits = list(tied)
        twins = [each for each in fits if each.entrant.name in _SAME_CURVE]
        for group in filter(None, [twins, *([each] for each in fits if each not in twins)]):
            curves.append((_("{place}. {names}", place=place, names=_names(group)), group[0].stats))
    return curves_plot(curves, top)


def record(ranking: Ranking, digits: int, exact: bool) -> dict[str, Any]:
    """All but the notes, which a renderer has to put into words."""

    def entry(fit: Placed) -> dict[str, Any]:
        stats = fit.stats
        return {
            "place": fit.place,
            "name": fit.entrant.name,
            "model": stats.model.text,
            "k": stats.estimate.estimated,
            "params": {
                name: value_record(value, digits, exact) for name, value in stats.estimate.params.items()
            },
            "stats": {
                name.name: value_record(stats[name], digits, exact)
                for name in _closeness() | _relation(stats)
            },
        }

    return {
        "n": ranking.placed[0].stats.source.n,
        "fits": list(map(entry, ranking.placed)),
        "left_out": [
            {"name": entrant.name, "model": entrant.problem.model.text, "reason": str(localised(reason))}
            for entrant, reason in ranking.left_out
        ],
    }
