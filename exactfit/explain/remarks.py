"""Sentences that every output of a fit repeats: what was minimised, what was assumed, what follows."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

import sympy
from flint import arb, fmpq

from exactfit.check.report import Check
from exactfit.explain import formulas as f
from exactfit.explain.display import decimals, shown
from exactfit.explain.equation import linear_right_side
from exactfit.explain.estimators import account_of
from exactfit.explain.signs import response_sign, sign_of, sum_sign
from exactfit.explain.steps import Content, chain
from exactfit.i18n import Message, _, joined
from exactfit.model import LinearForm
from exactfit.numbers.precision import FIRST_BITS
from exactfit.numbers.value import Value
from exactfit.problem.points import Point
from exactfit.stats import Statistics
from exactfit.stats.argument_kinds import Measurement
from exactfit.stats.catalogue import Expression, Reference
from exactfit.stats.coefficients import is_tied
from exactfit.stats.predictions import on_own_scale
from exactfit.stats.propagation import is_renamed
from exactfit.stats.selection import (
    ACCEPTABLE_ERROR,
    GOOD_ERROR,
    affords_residuals,
    error_grade,
    error_name,
    has_original_scale,
    why_ungraded,
)
from exactfit.stats.significance import F_TEST, T_TEST

TERMS_AS_EXACT = _(
    "Standard errors take every term as exact, though the data stand in them, so they are only a guide."
)
_CHADDOCK = (
    (Fraction(3, 10), _("weak")),
    (Fraction(1, 2), _("moderate")),
    (Fraction(7, 10), _("noticeable")),
    (Fraction(9, 10), _("strong")),
)


def scale_remarks(stats: Statistics) -> list[Message]:
    """The substitution that makes the model linear, and which sum was minimised."""
    scale, remarks = stats.scale, []
    if isinstance(scale, LinearForm) and scale.change != "none":
        renamed = [
            chain(name, f.ordered(meaning)) for name, meaning in scale.definitions.items() if name != meaning
        ]
        sides = response_sign(stats), linear_right_side(scale)
        line = chain(*reversed(sides)) if stats.model.implicit else chain(*sides)
        remarks.append(
            _("Fitted as {line}, where {renamed}.", line=line, renamed=joined(renamed))
            if renamed
            else _("Fitted as {line}.", line=line)
        )
    if sums := differing_sums(stats):
        remarks.append(
            _("Minimised: {minimised}, not {plain}. RSS, R² and the tests are on that scale.", **sums)
        )
    return remarks


def differing_sums(stats: Statistics) -> dict[str, f.Formula]:
    """The sum that was `minimised` and the `plain` one that a reader expects; nothing if they agree."""
    scale, over = stats.scale, stats.problem.over
    as_typed = over and not scale.transformed  # there ln x is the function, not a scale for x
    if as_typed or not (has_original_scale(stats) and stats.estimate.least_squares):
        return {}
    left, y = response_sign(stats), stats.model.as_variable(scale.back)[0]
    if y.is_Symbol and not over:
        pairs = (left, f.replaced(left, {y: f.hat(y)})), (y, f.hat(y))
    else:
        right = linear_right_side(scale) if isinstance(scale, LinearForm) else stats.model.right.typed
        pairs = (left, right), (stats.model.left.typed, stats.model.right.typed)
    minimised, plain = (sum_sign(stats.problem, f.power(f.difference(*pair), 2)) for pair in pairs)
    return {"minimised": minimised, "plain": plain}


def propagation_remarks(stats: Statistics) -> list[Message]:
    """Which errors and tests are not those of a linear coefficient."""
    if not (names := [name for name in stats.estimate.params if is_renamed(stats, name)]):
        return []
    fields = {
        "names": joined(map(sympy.Symbol, names)),
        "linear": joined(f.ordered(stats.meaning(name)) for name in names),
    }
    if any(is_tied(stats, name) for name in names):
        tied = joined(sympy.Symbol(name) for name in names if is_tied(stats, name))
        return [
            _(
                "se, t and p of {names}, and the limits of {tied}, are approximate: "
                "the delta method gives them from those of the linear coefficients.",
                names=fields["names"],
                tied=tied,
            )
        ]
    return [_("se, t and p of {names} are approximate: the delta method gives them from {linear}.", **fields)]


def asked_remarks(stats: Statistics, name: Reference) -> list[Message]:
    """What its value alone would hide: where a computed point lies, or that x was found outside the data."""
    remarks = []
    for argument in name.arguments if stats[name].defined else ():
        point = argument.point if isinstance(argument, Measurement) else argument
        for variable, cell in point.settings if isinstance(point, Point) else ():
            if isinstance(cell, Expression):
                place = chain(sympy.Symbol(variable), decimals(stats["formula", cell]))
                remarks.append(_("Here {place}.", place=place))
            elif variable in dict(point.dates):
                remarks.append(_("Here {place}.", place=chain(sympy.Symbol(variable), shown(cell))))
    return [*remarks, *_date_found(stats, name), *extrapolation_remarks(stats, name)]


def _date_found(stats: Statistics, name: Reference) -> list[Message]:
    """The day, or the second, in which x from y falls."""
    timeline = name.key == "inverse" and stats.problem.timelines.get(name.arguments[0].unknown.name)
    if not timeline or not stats[name].defined or stats[name].symbolic:
        return []
    ball = stats[name].ball(FIRST_BITS)
    ends = (
        [stats[name].known]
        if isinstance(stats[name].known, fmpq)
        else map(_rational, (ball.lower(), ball.upper()))
    )
    dates = set(map(timeline.rounded_date, ends))
    return [_("That falls on {date}.", date=min(dates))] if len(dates) == 1 and all(dates) else []


def _rational(number: arb) -> fmpq:
    mantissa, exponent = number.man_exp()
    return mantissa * fmpq(2) ** min(exponent, 200)


def extrapolation_remarks(stats: Statistics, name: Reference) -> list[Message]:
    if name.key != "inverse" or not stats[name].defined:
        return []
    from exactfit.stats.calibration import data_range, is_outside

    x = name.arguments[0].unknown
    if not (ends := data_range(stats, x)) or not is_outside(stats, x, stats[name]):
        return []
    low, high = map(decimals, ends)
    return [
        _(
            "This lies outside the range of the data, from {low} to {high}, so it is an extrapolation.",
            low=low,
            high=high,
        )
    ]


def weight_remarks(stats: Statistics) -> list[Message]:
    problem, remarks = stats.problem, []
    weight = problem.weights.typed if problem.weights else f.ordered(stats.source.weight)
    if problem.sigma and stats.estimate.least_squares:
        remarks.append(
            _(
                "Weights: {weight}, from the standard deviation {sigma}. "
                "Standard errors are scaled by the residuals.",
                weight=weight,
                sigma=problem.sigma.typed,
            )
        )
    elif problem.weights or (problem.sigma and not problem.sigma_x):  # else both deviations are stated
        remarks.append(
            _("Weights: {weight}. They multiply the residuals' squares.", weight=weight)
            if stats.estimate.least_squares
            else _("Weights: {weight}.", weight=weight)
        )
    if texts := [each.text for each in stats.estimate.constraints] or problem.constraints:
        remarks.append(_("Subject to: {constraints}.", constraints="; ".join(texts)))
    return remarks


def convention_remarks(stats: Statistics) -> list[Message]:
    estimate, remarks = stats.estimate, []
    if stats.model.implicit:
        return [TERMS_AS_EXACT] if stats["s2"].defined else []
    if not estimate.has_constant:
        remarks.append(
            _("The model has no constant, so R² is uncentred: it measures the response from zero.")
        )
    if not estimate.contains_null_model:
        remarks.append(_("R² is 1 − RSS/TSS; here RSS + ESS need not be TSS."))
    return remarks


def all_remarks(stats: Statistics) -> list[str]:
    """Everything that a reader of the numbers alone would miss."""
    return [
        *stats.estimate.notes,
        *scale_remarks(stats),
        *propagation_remarks(stats),
        *weight_remarks(stats),
        *account_of(stats).remarks(),
        *convention_remarks(stats),
    ]


def level(stats: Statistics, confidence: bool = False) -> f.Formula:
    """5 %, or 95 % for the confidence level."""
    return f.Percent(decimals(Value.of(100 * (1 - stats.alpha if confidence else stats.alpha))))


def conclusions(stats: Statistics) -> list[Message]:
    sentences = []
    verdicts = {name: T_TEST.rejects(stats, name) for name in stats.estimate.params}
    if (rejects := F_TEST.rejects(stats)) is not None:
        decision = F_TEST.rejected if rejects else F_TEST.retained
        sentences.append(_("At the {level} level {decision}.", level=level(stats), decision=decision))
    definitions = dict(zip(verdicts, stats.scale.definitions.values(), strict=True))
    significant, others = (
        [f.ordered(definitions[name]) for name in verdicts if verdicts[name] is wanted]
        for wanted in (True, False)
    )
    if significant:
        sentences.append(_("Significant coefficients: {names}.", names=joined(significant)))
    if others:
        sentences.append(_("Not significant: {names}.", names=joined(others)))
    if affords_residuals(stats) and (grade := error_grade(stats)) is not None:
        sentences.append(error_conclusion(grade))
    return sentences


def strength(correlation: Value) -> Message:
    return next(
        (word for limit, word in _CHADDOCK if (abs(correlation) - limit).sign() == -1), _("very strong")
    )


def error_conclusion(grade: int) -> Message:
    good, acceptable = (f.Percent(sympy.Integer(limit)) for limit in (GOOD_ERROR, ACCEPTABLE_ERROR))
    return (
        _("The mean approximation error is good (up to {limit}).", limit=good),
        _("The mean approximation error is acceptable (up to {limit}).", limit=acceptable),
        _("The mean approximation error is too large (above {limit}).", limit=acceptable),
    )[grade]


def error_caveats(stats: Statistics) -> list[Message]:
    """Whose approximation error is given, unless that is plain, and why it is not judged."""
    name = error_name(stats)
    if not stats[name].defined:
        return []
    fields = {"error": sign_of(stats, name), "y": f.ordered(on_own_scale(stats)[0])}
    if reason := why_ungraded(stats):
        return [_("The error {error} of {y} is not judged, because {reason}.", reason=reason, **fields)]
    return [_("The error {error} is that of {y} itself.", **fields)] if name != "mape" else []


def undefined_remarks(cells: Iterable[tuple[Content, Value]]) -> list[Message]:
    """Why a table has gaps, from its values, each with the title of its column."""
    reasons: dict[str, dict[Content, None]] = {}
    for title, value in cells:
        if value.reason:
            reasons.setdefault(value.reason, {})[title] = None
    return [
        _("{names}: undefined, because {reason}.", names=joined(titles), reason=reason)
        for reason, titles in reasons.items()
    ]


def labelled(statement: Content, name: Reference) -> Message:
    return _("{statement} ({label})", statement=statement, label=name.label)


def check_remarks(check: Check, brief: bool = False) -> list[Message]:
    """What the cross-check found; with `brief`, in two lines unless it failed."""
    judged = [each for each in check.judging if each.ok is False] if check.ok is False else check.judging
    findings = joined((each.text for each in judged), " ")
    condition = f.Rounded(check.condition) if check.condition else "?"
    if check.ok is None:
        return [_("Check inconclusive. {findings}", findings=findings)]
    if not check.ok:
        return [_("Check FAILED. {findings}", findings=findings)]
    if brief and check.brief:
        counts = joined(joined([each.brief, each.digits], " ") for each in check.floats)
        line = _(
            "Digits right in floating point: {counts}; condition number about {condition}.",
            counts=counts,
            condition=condition,
        )
        return [_("Check passed. {findings}", findings=check.brief), line]
    lines = [_("Check passed. {findings}", findings=findings)]
    if check.floats:
        findings = joined((finding.text for finding in check.floats), "; ")
        lines.append(
            _(
                "In floating point (condition number about {condition}): {findings}.",
                condition=condition,
                findings=findings,
            )
        )
    return lines
