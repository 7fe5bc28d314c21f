"""The forecast and the conclusion."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import sympy

from exactfit.explain import formulas as f
from exactfit.explain import remarks
from exactfit.explain.derivation.asked import asked_steps
from exactfit.explain.derivation.base import further_steps
from exactfit.explain.derivation.econometrics.equation import (
    closed,
    closeness,
    regression_equation,
    share_explained,
    with_its_unit,
)
from exactfit.explain.derivation.econometrics.scope import (
    if_classic_else,
    is_classic,
    line_in_one_term,
    on_scale_of_y,
)
from exactfit.explain.derivation.econometrics.significance import exceeds, residual_deviation
from exactfit.explain.derivation.forecast import computed_cells, predicted
from exactfit.explain.derivation.influence import leverage_at
from exactfit.explain.derivation.linear.methods import MethodDerivation
from exactfit.explain.derivation.linear.quality import percent
from exactfit.explain.display import decimals
from exactfit.explain.factors import ranking_remarks
from exactfit.explain.steps import Block, Bullets, Content, Paragraph, Step, chain, listed, paragraph
from exactfit.i18n import Message, _, joined
from exactfit.numbers.value import Value, value_of
from exactfit.problem.headings import is_calendar
from exactfit.problem.points import Point
from exactfit.stats.catalogue import Reference, quoted, refer
from exactfit.stats.names import read_reference
from exactfit.stats.predictions import common_sign, on_own_scale, point_values
from exactfit.stats.selection import elasticities, error_grade, error_name

_USUAL_POINT = "110%"  # of each factor's mean
_PROSE_DIGITS = 4


def _points(derivation: MethodDerivation) -> list[Point]:
    """Those asked for; else the assignments' usual one, where a percentage of every factor has a meaning."""
    problem = derivation.problem
    names, model = [name for name in derivation.asked if name.key == "predict"], problem.model
    xs = list(map(sympy.Symbol, model.regressors))
    if not (names or model.shifts or problem.comparisons) and all(
        common_sign(derivation.stats, x) == 1 and not is_calendar(problem, x) for x in xs
    ):
        point = "; ".join(f"{quoted(x.name)}={_USUAL_POINT}" for x in xs)
        names = [read_reference(derivation.stats, f"predict({point})")]
    return list(dict.fromkeys(replace(name.arguments[0], bare=False) for name in names))


@if_classic_else(further_steps)
def forecast_steps(derivation: MethodDerivation) -> list[Step]:
    points = [] if "forecast" in derivation.style.without_steps else _points(derivation)
    blocks = [block for where in points for block in _forecast(derivation, where)]
    derivation.worked.attend_to(None)
    others = [name for name in derivation.asked if name.key != "predict"]
    return [Step("forecast", _("Forecast"), blocks), *asked_steps(derivation.worked, others, intervals=True)]


def _forecast(derivation: MethodDerivation, where: Point) -> list[Block]:
    stats, worked = derivation.stats, derivation.worked
    name, error = refer("predict", where), refer("se_pred", where)
    worked.attend_to(where)
    if not stats[name].defined:
        return [worked.missing(name)]
    point = point_values(stats, where)
    blocks = [
        *computed_cells(worked, where),
        Paragraph(_("At {point} the equation gives the forecast", point=_settings(derivation, where))),
        predicted(worked, where),
    ]
    if not stats["pi_low", where].defined:
        return [*blocks, worked.missing(("pi_low", where))]
    blocks += [*residual_deviation(derivation), Paragraph(_("The standard error of the forecast is"))]
    if line := line_in_one_term(derivation):
        x = line.factor
        names = [*point, *([] if x.stands_for is None else [x.size])]
        indexed = {each: f.sub(each, _("p")) for each in names}
        at = f.replaced(x.size, indexed)
        if x.stands_for is not None:
            blocks.append(
                worked.formatter.calculation(
                    at, f.replaced(x.meaning, indexed), result=value_of(x.expr, point)
                )
            )
        mean, average = line.average(x)
        known = {**worked.known("s", "n", line.spread), mean: average, at: value_of(x.expr, point)}
        s, n, spread, *_rest = known
        distance = f.quotient(f.power(f.difference(at, mean), 2), f.product(n, f.power(spread, 2)))
        blocks += [] if worked.has(line.spread) else [line.deviation_line(line.spread, x)]
        blocks.append(
            worked.by_formula(error, f.product(s, f.root(f.total(1, f.quotient(1, n), distance))), known)
        )
    else:
        blocks += [*leverage_at(worked, refer("leverage", where), point), worked.chain(error)]
    known = worked.known("t_crit", error)
    margin, product = f.sub("Δ", _("p")), f.product(*known)
    blocks += [
        *paragraph([*worked.t_table_value(), _("Its margin of error is")]),
        worked.formatter.calculation(
            margin,
            product,
            f.substituted(product, worked.formatter.decimal_by_sign(known)),
            result=stats["t_crit"] * stats[error],
        ),
    ]
    return [*blocks, *_limits(derivation, where, margin)]


def _settings(derivation: MethodDerivation, where: Point) -> Message:
    point = point_values(derivation.stats, where)
    cells = {sympy.Symbol(name): cell for name, cell in where.settings}
    return listed(
        chain(f.sub(x, _("p")), decimals(point[x], derivation.digits))
        if x in point
        else f.setting(x, f.words(str(cell)))
        for x, cell in cells.items()
    )


def _of_y(derivation: MethodDerivation, where: Point) -> tuple[f.Formula, list[Value]]:
    """The forecast and its limits, of y itself also where the left side is ln y."""
    stats, side = derivation.stats, sympy.Dummy()
    found = [stats[key, where] for key in ("predict", "pi_low", "pi_high")]
    y, back = on_own_scale(stats, side)
    value, low, high = (value_of(back, {**point_values(stats, where), side: each}) for each in found)
    order = {(value - low).sign(), (high - value).sign()}  # both are alike unless there is a pole between
    if order not in ({1}, {-1}):
        return stats.model.left.typed, found
    return f.ordered(y), [value, low, high] if order == {1} else [value, high, low]


def _limits(derivation: MethodDerivation, where: Point, margin: f.Formula) -> list[Block]:
    stats, (y, values) = derivation.stats, _of_y(derivation, where)
    value, low, high = map(derivation.worked.formatter.decimal, values)
    fields = {"level": remarks.level(stats, confidence=True), "margin": margin}
    response, is_typed = derivation.notation.response, y == stats.model.left.typed
    sentences = [] if is_typed else [_("The forecast of {y} itself is {value}.", y=y, value=value)]
    sentences.append(
        _(
            "We take {margin} on each side of the forecast of {response}, and go back to {left}. "
            "With {level} confidence,",
            response=response.signed_meaning,
            left=y,
            **fields,
        )
        if stats.scale.transformed or not is_typed
        else _("We take {margin} on each side of the forecast. With {level} confidence,", **fields)
    )
    return [*paragraph(sentences), chain(low, "≤", f.sub(y, _("p")) if y.is_Symbol else y, "≤", high)]


def conclusion_steps(derivation: MethodDerivation) -> list[Step]:
    """It sums up what the steps before it have found."""
    if not is_classic(derivation):
        return [Step("conclusion", _("Conclusion"), paragraph(remarks.conclusions(derivation.stats)))]
    stats, has, equation = derivation.stats, derivation.worked.has, regression_equation(derivation)
    items: list[Sequence[Content]] = [
        [_("The regression equation is {equation}.", equation=equation)] if equation else [],
        [*closeness(derivation), *share_explained(derivation)]
        if has(on_scale_of_y(derivation, "r2"))
        else [],
        _elasticities(derivation),
        _accuracy(derivation) if has(error_name(stats)) else [],
        _significance(derivation),
        ranking_remarks(stats)[:1]
        if derivation.shows("factor_ranking") and len(stats.model.regressors) > 1
        else [],
        *([sentence] for where in _points(derivation) for sentence in _forecast_sentences(derivation, where)),
    ]
    return [Step("conclusion", _("Conclusion"), [Bullets([joined(item, " ") for item in items if item])])]


def _elasticities(derivation: MethodDerivation) -> list[Content]:
    names = [name for name in elasticities(derivation.stats).values() if derivation.worked.has(name)]
    found = [
        chain(derivation.worked.sign(name), decimals(derivation.stats[name], _PROSE_DIGITS - 1))
        for name in names
    ]
    is_shown = found and "elasticity" not in derivation.style.without_steps
    return [_("At the means, the elasticity is {values}.", values=joined(found, "; "))] if is_shown else []


def _accuracy(derivation: MethodDerivation) -> list[Content]:
    stats, grade = derivation.stats, error_grade(derivation.stats)
    if grade is None:
        return []
    error = percent(stats[error_name(stats)])
    return [
        _("The fitted values differ from the actual ones by {error} on average.", error=error),
        remarks.error_conclusion(grade),
    ]


def _significance(derivation: MethodDerivation) -> list[Content]:
    worked, level, sentences = derivation.worked, remarks.level(derivation.stats), list[Content]()
    if (
        worked.has(name := on_scale_of_y(derivation, "f"))
        and (rejects := exceeds(derivation, name, "f_crit")) is not None
    ):
        sentences.append(
            _("At the {level} level the equation is statistically significant.", level=level)
            if rejects
            else _(
                "At the {level} level the equation is not statistically significant, so a forecast from it "
                "is unreliable.",
                level=level,
            )
        )
    tests: list[Reference] = [refer("t", each.name) for each in derivation.notation.unknowns]
    found = {worked.sign(t.sibling("coef")): exceeds(derivation, t, "t_crit") for t in tests if worked.has(t)}
    if names := [name for name, rejects in found.items() if rejects]:
        sentences.append(_("Significant coefficients: {names}.", names=listed(names)))
    if names := [name for name, rejects in found.items() if rejects is False]:
        sentences.append(_("Not significant: {names}.", names=listed(names)))
    return sentences


def _forecast_sentences(derivation: MethodDerivation, where: Point) -> list[Message]:
    stats = derivation.stats
    if "forecast" in derivation.style.without_steps or not stats["pi_low", where].defined:
        return []
    left, values = _of_y(derivation, where)
    value, low, high = (decimals(each, _PROSE_DIGITS) for each in values)
    clause = _(
        "At {point} the forecast of {left} is {value}; with {level} confidence it lies between {low} "
        "and {high}",
        point=_settings(derivation, where),
        left=left,
        value=with_its_unit(derivation, value, left),
        level=remarks.level(stats, confidence=True),
        low=low,
        high=with_its_unit(derivation, high, left),
    )
    return [closed(clause)]
