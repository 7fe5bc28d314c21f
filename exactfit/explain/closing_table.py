"""The table of models that closes an econometrics assignment."""

from __future__ import annotations

from dataclasses import replace

import sympy

from exactfit.comparison.ranking import Ranking
from exactfit.explain import formulas as f
from exactfit.explain import ranking as report
from exactfit.explain.equation import decimal_equation, model_equation
from exactfit.explain.remarks import level
from exactfit.explain.signs import elasticity_letter, error_letter
from exactfit.explain.steps import Block, Content, Paragraph, Step, Table, chain, paragraph
from exactfit.explain.tables import data_preview
from exactfit.i18n import _
from exactfit.numbers.value import Value
from exactfit.stats import Statistics
from exactfit.stats.selection import elasticities

TITLE = _("The choice of a regression model")
_R_SQUARED = f.power(sympy.Symbol("R"), 2)


def _figures(stats: Statistics) -> dict[Content, Value]:
    found, letter = elasticities(stats), f.bar(elasticity_letter(stats.problem))
    return {
        sympy.Symbol("ρ"): stats["r_original"],
        _R_SQUARED: stats["r2_original"],
        f.power(f.sub("R", _("adj")), 2): stats["adj_r2_original"],
        **{
            letter if len(stats.model.regressors) == 1 else f.sub(letter, x): stats[name]
            for x, name in found.items()
        },
        _("{error}, %", error=f.bar(error_letter(stats.problem))): stats["mape_original"],
        f.sub("F", _("act")): stats["f_original"],
        f.sub("F", _("crit")): stats["f_crit"],
    }


def _equation(stats: Statistics, digits: int) -> Content:
    left, right = (decimal_equation(stats, digits) or model_equation(stats)).members
    return chain(f.hat(left) if left.is_Symbol else left, right)


def steps(ranking: Ranking, digits: int, with_plot: bool) -> list[Step]:
    placed, first = ranking.placed, ranking.placed[0].stats
    lines = [_figures(each.stats) for each in placed]
    names, caption = [[report.name_of(each)] for each in placed], _("The closing table of the models")
    equations = [[report.name_of(each), _equation(each.stats, digits)] for each in placed]
    sentence = _(
        "Every figure is on the scale of {y}, and the models stand in order of {r2}. "
        "The table value of F is for the {level} level.",
        y=report.response_of(ranking),
        r2=_R_SQUARED,
        level=level(first),
    )
    plot = report.ranking_plot(ranking, report.CURVES_IN_A_DOCUMENT) if with_plot else None
    data: list[Block] = [*data_preview(first), *map(Paragraph, report.data_remarks(ranking))]
    comparison: list[Block] = [
        Paragraph(sentence),
        *report.table_of_models([_("model")], names, lines, digits, caption),
        *([replace(plot, caption=_("The data and the closest curves"))] if plot else []),
    ]
    found = [
        Step("problem", _("The data"), data),
        Step(
            "equations",
            _("The regression equations"),
            [Table([_("model"), _("equation")], equations), *report.left_out(ranking)],
        ),
        Step("ranking", _("The models compared"), comparison),
        Step("conclusion", _("Conclusion"), paragraph(report.advice(ranking))),
    ]
    return [step for step in found if step.blocks]
