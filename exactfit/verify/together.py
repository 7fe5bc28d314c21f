"""Where the minimum is not unique, printed parameters are judged together: any optimal point passes."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import sympy

from exactfit.errors import UndecidedError
from exactfit.i18n import _
from exactfit.numbers.value import Value, total, value_of
from exactfit.stats import Statistics
from exactfit.verify.altered import coefficients_of, with_coefficients
from exactfit.verify.claim import Claim
from exactfit.verify.figures import Reading
from exactfit.verify.verdicts import Outcome, Verdict, judge

_MOST_INEQUALITIES = 5000

Box = Sequence[tuple[int, Value, Value]]  # a coefficient's place, and the ends between which it must lie
Inequality = list[Value]  # row[0] + Σ row[j]·t[j] ≥ 0


def is_joint(stats: Statistics, claim: Claim) -> bool:
    return (
        claim.key in ("param", "coef")
        and claim.figure.relation == "="
        and bool(claim.figure.readings)
        and (
            not getattr(stats.estimate, "unique", True)
            or bool(stats.estimate.free.shape[1] and not claim.value_in(stats).defined)
        )
    )


def _sign(value: Value) -> int:
    if (sign := value.sign()) is None:
        raise UndecidedError(_("It could be neither proved nor refuted."))
    return sign


def _feasible(rows: list[Inequality], size: int) -> list[Value] | None:
    """A point that meets every inequality, by Fourier–Motzkin elimination."""
    if not size:
        return [] if all(_sign(row[0]) >= 0 for row in rows) else None
    bounds: dict[int, list[Inequality]] = {-1: [], 0: [], 1: []}
    for *rest, last in rows:
        sign = _sign(last)
        bounds[sign].append([-entry / last for entry in rest] if sign else rest)
    lows, highs = bounds[1], bounds[-1]
    if len(lows) * len(highs) > _MOST_INEQUALITIES:
        raise UndecidedError(_("The family of solutions has too many free directions to search."))
    gaps = [[top - bottom for top, bottom in zip(high, low, strict=True)] for low in lows for high in highs]
    point = _feasible(bounds[0] + gaps, size - 1)
    if point is None:
        return None
    ends = [_extreme(side, point, sign) for side, sign in ((lows, 1), (highs, -1)) if side]
    return [*point, total(ends) / max(len(ends), 1)]


def _extreme(rows: list[Inequality], point: list[Value], sign: int) -> Value:
    best, *others = (row[0] + total(a * t for a, t in zip(row[1:], point, strict=True)) for row in rows)
    for other in others:
        best = other if _sign(other - best) == sign else best
    return best


def _member(stats: Statistics, box: Box) -> list[Value] | None:
    """The coefficients of an optimal point inside the box."""
    estimate: Any = stats.estimate
    if estimate.method == "absolute":
        return _absolute_member(stats, box)
    moves, rows = estimate.free.rows(), []
    for place, low, high in box:
        rows.append([estimate.particular[place] - low, *moves[place]])
        rows.append([high - estimate.particular[place], *(-move for move in moves[place])])
    point = _feasible(rows, estimate.free.shape[1])
    if point is None:
        return None
    return [
        start + total(move * step for move, step in zip(row, point, strict=True))
        for start, row in zip(estimate.particular, moves, strict=True)
    ]


def _absolute_member(stats: Statistics, box: Box) -> list[Value] | None:
    estimate: Any = stats.estimate
    names = [symbol.name for symbol in stats.scale.coefficients]
    bounds: dict[str, Any] = {}
    for place, low, high in box:
        if low.rational is None or high.rational is None:
            raise UndecidedError(_("It could be neither proved nor refuted."))
        earlier = bounds.get(names[place], (low.rational, high.rational))
        bounds[names[place]] = max(earlier[0], low.rational), min(earlier[1], high.rational)
    point = estimate.optimal_within(bounds) if all(low <= high for low, high in bounds.values()) else None
    return None if point is None else [Value.of(point[name]) for name in names]


def _box(stats: Statistics, readings: Mapping[Claim, Reading], exactly: bool) -> Box:
    box = []
    for claim, reading in readings.items():
        (name,) = claim.arguments
        place, ends = stats.places[name], (reading.value,) * 2 if exactly else reading.ends
        definition = stats.scale.definitions[stats.scale.coefficients[place]]
        if claim.key == "param" and not definition.is_Symbol:
            if len(definition.free_symbols) > 1:
                raise UndecidedError(_("It could be neither proved nor refuted."))
            low, high = (value_of(definition, {sympy.Symbol(name): end}) for end in ends)
            ends = low, high
        box.append((place, *(ends if exactly or _sign(ends[1] - ends[0]) >= 0 else ends[::-1])))
    return box


def _choices(claims: Sequence[Claim]) -> list[dict[Claim, Reading]]:
    """The plain readings; then with closing zeros as rounding; then with commas as thousands separators."""
    plain = {claim: claim.figure.readings[0] for claim in claims}
    coarse = {
        claim: [each for each in claim.figure.readings if each.value.known == first.value.known][-1]
        for claim, first in plain.items()
    }
    return [plain, coarse, {claim: claim.figure.readings[-1] for claim in claims}]


def _verdicts(
    stats: Statistics,
    readings: Mapping[Claim, Reading],
    right: Collection[Claim],
    point: list[Value],
    remark: str,
) -> dict[Claim, Verdict]:
    values = dict(zip(stats.scale.coefficients, point, strict=True))

    def value(claim: Claim) -> Value:
        (name,) = claim.arguments
        formula = stats.scale.parameters.get(sympy.Symbol(name)) if claim.key == "param" else None
        return point[stats.places[name]] if formula is None else value_of(formula, values)

    def outcome(claim: Claim) -> Outcome:
        if claim not in right:
            return "wrong"
        return "exact" if (value(claim) - readings[claim].value).is_zero() else "rounded"

    return {
        claim: Verdict(claim, outcome(claim), value(claim), reading, remark, joint=True)
        for claim, reading in readings.items()
    }


def _printed_member(stats: Statistics, readings: Mapping[Claim, Reading]) -> list[Value] | None:
    """An optimal point that has these figures exactly, or else rounds to them."""
    return _member(stats, _box(stats, readings, True)) or _member(stats, _box(stats, readings, False))


def judge_together(stats: Statistics, claims: Sequence[Claim]) -> dict[Claim, Verdict]:
    choices = _choices(claims)
    try:
        for readings in choices:
            if point := _printed_member(stats, readings):
                remark = _(
                    "The minimum is not unique; judged together, the parameters give one of its points."
                )
                return _verdicts(stats, readings, readings, point, remark)
        kept: dict[Claim, Reading] = {}
        point = stats.estimate.particular
        for claim, reading in reversed(choices[0].items()):
            if nearer := _printed_member(stats, {**kept, claim: reading}):
                kept[claim], point = reading, nearer
    except UndecidedError as error:
        return {
            claim: Verdict(claim, "undecided", claim.value_in(stats), remark=error.message)
            for claim in claims
        }
    remark = _(
        "The minimum is not unique, but judged together, the parameters give none of its points. "
        "Each is compared with one such point, chosen to agree with some of them if it can."
    )
    return _verdicts(stats, choices[0], kept, point, remark)


def at_any_optimum(stats: Statistics, verdict: Verdict, joint: Sequence[Verdict]) -> Verdict:
    """Optima of absolute deviations differ in their forecasts, so one vertex refutes none."""
    claim = verdict.claim
    of_data = bool(claim.statistic) and "formula" in stats.find(claim.statistic)[0].takes
    fixed = of_data or claim.key in ("sad", "n", "k", "rank", "tss") or not verdict.value.defined
    if verdict.verdict != "wrong" or verdict.joint or fixed:
        return verdict
    point = {each.claim.arguments[0]: each.value for each in joint if each.ok}
    if len(point) == len(stats.scale.coefficients):
        there = Statistics(
            with_coefficients(stats.estimate, coefficients_of(stats.estimate, point)), stats.alpha
        )
        if (other := judge(claim, claim.value_in(there))).ok:
            return other
    remark = _("The minimum is not unique, and this value differs from one of its points to another.")
    return replace(verdict, verdict="undecided", remark=remark)
