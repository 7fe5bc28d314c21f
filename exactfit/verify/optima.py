"""Where the minimum is not unique, printed parameters are judged together: any optimal point passes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import sympy
from flint import fmpq

from exactfit.errors import UndecidedError
from exactfit.estimators.feasibility import UNSETTLED, Limits, proved_sign
from exactfit.i18n import _
from exactfit.numbers.digits import HALF
from exactfit.numbers.value import Value, value_of
from exactfit.stats import Statistics
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.catalogue import Trait
from exactfit.verify.claim import Claim
from exactfit.verify.figures import Reading
from exactfit.verify.verdicts import Verdict, judge

_GAPS = (fmpq(1, 20), fmpq(1, 10**4), fmpq(1, 10**12))  # between two optima, in units of the last digit
_SHARES = (fmpq(1, 2), fmpq(1, 3), fmpq(1, 7), fmpq(1, 101))  # of the way from one optimum to another


Ends = Mapping[Claim, tuple[Value, Value]]


def is_joint(stats: Statistics, claim: Claim) -> bool:
    if not claim.names_parameter or claim.figure.relation != "=" or not claim.figure.readings:
        return False
    return not stats.estimate.unique or (stats.estimate.underdetermined and not claim.value_in(stats).defined)


def _box(stats: Statistics, limits: Ends) -> Limits:
    box = []
    for claim, (low, high) in limits.items():
        (name,) = claim.arguments
        place = stats.places[name]
        definition = stats.meaning(name)
        if claim.key == "param" and not definition.is_Symbol:
            if len(definition.free_symbols) > 1:
                raise UndecidedError(UNSETTLED)
            same = low is high
            low, high = (value_of(definition, {sympy.Symbol(name): end}) for end in (low, high))
            if not same and proved_sign(high - low) < 0:
                low, high = high, low
        box.append((place, low, high))
    return box


def _choices(claims: Sequence[Claim]) -> list[dict[Claim, Reading]]:
    """Brackets as periods; the plain readings; closing zeros as rounding; commas as thousands separators."""
    plain = {claim: claim.figure.readings[0] for claim in claims}
    last = {claim: claim.figure.readings[-1] for claim in claims}
    periods = {claim: last[claim] if last[claim].places is None else plain[claim] for claim in claims}
    coarse = {
        claim: [each for each in claim.figure.readings if each.value.known == first.value.known][-1]
        for claim, first in plain.items()
    }
    distinct = {tuple(map(id, choice.values())): choice for choice in (periods, plain, coarse, last)}
    return list(distinct.values())


def _value_at(stats: Statistics, claim: Claim, point: list[Value]) -> Value:
    (name,) = claim.arguments
    formula = stats.scale.parameters.get(sympy.Symbol(name)) if claim.key == "param" else None
    if formula is None:
        return point[stats.places[name]]
    return value_of(formula, dict(zip(stats.scale.coefficients, point, strict=True)))


def _nearby_optima(
    stats: Statistics, readings: Mapping[Claim, Reading], claim: Claim, point: list[Value]
) -> Iterator[list[Value]]:
    """`point`, then other optima between the same ends at which `claim` has another value."""
    yield point
    limits = {each: reading.ends for each, reading in readings.items()}
    (low, high), value = limits[claim], _value_at(stats, claim, point)
    for gap in (readings[claim].unit * each for each in _GAPS):
        for ends in ((low, value - gap), (value + gap, high)):
            if proved_sign(ends[1] - ends[0]) > 0 and (
                other := stats.estimate.optimum_within(_box(stats, {**limits, claim: ends}))
            ):
                for share in _SHARES:
                    yield [here + (there - here) * share for here, there in zip(point, other, strict=True)]


def _around(reading: Reading, reach: fmpq) -> tuple[Value, Value]:
    low, high = (
        reading.value + (end - reading.value) * reach if reach else reading.value for end in reading.ends
    )
    return low, high


def _printed_member(stats: Statistics, readings: Mapping[Claim, Reading]) -> list[Value] | None:
    """An optimal point that has these figures exactly, or else rounds to them, best with room to spare."""
    for reach in (0, HALF, 1):
        limits = {claim: _around(reading, reach) for claim, reading in readings.items()}
        if point := stats.estimate.optimum_within(_box(stats, limits)):
            break
    # Between the ends lie ties that round the other way, and whole numbers that closing zeros cannot hide.
    settled: list[Claim] = []
    for claim in readings:
        if point is None:
            break
        settled.append(claim)
        fitting = (
            other
            for other in _nearby_optima(stats, readings, claim, point)
            if all(readings[each].holds(_value_at(stats, each, other)) is not False for each in settled)
        )
        point = next(fitting, None)
    return point


def _nearest_optimum(stats: Statistics, claims: Sequence[Claim]) -> list[Value]:
    """One that agrees with all the figures, or else with some of them."""
    choices = _choices(claims)
    for readings in choices:
        if point := _printed_member(stats, readings):
            return point
    kept: dict[Claim, Reading] = {}
    point = stats.estimate.particular
    for claim in reversed(claims):
        for reading in {id(choice[claim]): choice[claim] for choice in choices}.values():
            if nearer := _printed_member(stats, {**kept, claim: reading}):
                kept[claim], point = reading, nearer
                break
    return point


def _at(stats: Statistics, point: Sequence[Value]) -> Statistics:
    return Statistics(stats.estimate.at(point))


def judge_jointly(stats: Statistics, claims: Sequence[Claim]) -> tuple[Statistics, dict[Claim, Verdict]]:
    """The fit at the optimum that the figures are compared with, and their verdicts."""
    try:
        point = _nearest_optimum(stats, claims)
    except UndecidedError as error:
        return stats, {
            claim: Verdict(claim, "undecided", claim.value_in(stats), remark=error.message)
            for claim in claims
        }
    verdicts = [judge(claim, _value_at(stats, claim, point)) for claim in claims]
    remark = _("The minimum is not unique; judged together, the parameters give one of its points.")
    if any(verdict.verdict == "wrong" for verdict in verdicts):
        remark = _(
            "The minimum is not unique, but judged together, the parameters give none of its points. "
            "Each is compared with one such point, chosen to agree with some of them if it can."
        )
    return _at(stats, point), {
        each.claim: replace(each, remark=remark if each.verdict != "undecided" else each.remark)
        for each in verdicts
    }


def _differs_between_optima(stats: Statistics, claim: Claim) -> bool:
    """False only where it is known not to."""
    estimate = stats.estimate
    if not claim.value_in(stats).defined:
        return estimate.underdetermined and claim.quantity.has(Trait.OF_CURVE | Trait.LINEAR)
    of_data = claim.quantity.statistic.is_of(DataFormula)
    if estimate.unique or of_data or claim.quantity.has(Trait.OF_PROBLEM | Trait.COUNT):
        return False
    if not claim.quantity.has(Trait.LINEAR) or not estimate.all_corners_known:
        return True
    first, *others = (claim.value_in(_at(stats, list(map(Value.of, each)))) for each in estimate.corners)
    return not all((other - first).is_zero() for other in others)


def judge_beside(stats: Statistics, there: Statistics, claim: Claim, joint: Sequence[Verdict]) -> Verdict:
    """Any other figure. One that differs between optima is judged `there`, with the printed parameters."""
    value = claim.value_in(stats)
    if not (claim.figure.readings and (value.defined or joint) and _differs_between_optima(stats, claim)):
        return judge(claim, value)
    verdict = judge(claim, claim.value_in(there))
    exact = {stats.places[each.claim.arguments[0]] for each in joint if each.verdict == "exact"}
    if not stats.estimate.unique:
        open_places = set(range(len(stats.scale.coefficients)))
    else:
        open_places = {j for j, each in enumerate(stats.estimate.coefficients.values()) if not each.defined}
    if verdict.verdict != "wrong" or open_places <= exact:
        return verdict
    remark = _("The minimum is not unique, and this value differs from one of its points to another.")
    return replace(verdict, verdict="undecided", remark=remark)
