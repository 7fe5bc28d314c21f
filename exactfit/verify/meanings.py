"""A claim whose name can be read in several ways: which ways there are, and which one is taken."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from flint import fmpq

from exactfit.i18n import _, joined
from exactfit.numbers.precision import FIRST_BITS, working
from exactfit.problem.points import Point
from exactfit.stats import Statistics
from exactfit.stats.aliases import meanings_of
from exactfit.stats.calibration import each_solution
from exactfit.stats.catalogue import Reference, refer
from exactfit.stats.propagation import of_coefficients
from exactfit.syntax.printing import ordered
from exactfit.verify.claim import Claim
from exactfit.verify.figures import Figure
from exactfit.verify.verdicts import Verdict, judge

# By significant digits, the distance up to which a figure may be a slip: 10 times, and 1.5 times.
_SLIPS = {1: 9 / 11, 2: 1 / 5}

Meanings = Iterator[tuple[Reference, str]]  # each with the sentence that says so


def _own_or_linear(stats: Statistics, quantity: Reference) -> Meanings:
    """Many books print the error of ln a as that of a."""
    if linear := of_coefficients(quantity):
        names = dict.fromkeys(each for each in linear.arguments if isinstance(each, str))
        yield quantity, _("It is read as that of the parameter itself, by the delta method.")
        coefficients = joined(ordered(stats.meaning(name)) for name in names)
        yield linear, _("It is read as that of {names} in the linearised model.", names=coefficients)


def _any_solution(stats: Statistics, quantity: Reference) -> Meanings:
    if len(several := each_solution(stats, quantity)) > 1:
        for number, each in enumerate(several, 1):
            yield (
                each,
                _("It is compared with solution {number} of {count}.", number=number, count=len(several)),
            )


def _row_or_place(stats: Statistics, quantity: Reference) -> Meanings:
    """After a row that is left out, a book may number the rest anew. leverage(3) may be at x = 3."""
    if quantity.statistic.takes != "index" or quantity.key in ("minor", "multiplier"):
        return
    (number,), ordinals = quantity.arguments, stats.ordinals
    others: list[tuple[Reference, str]] = []
    if 0 < number <= len(ordinals) and (row := ordinals[number - 1]) != number:
        sentence = _(
            "It is read as that of row {row}, which is number {number} of those that were fitted.",
            row=row,
            number=number,
        )
        others.append((refer(quantity.key, row), sentence))
    if quantity.key == "leverage" and len(stats.model.regressors) == 1:
        point = Point(((stats.model.regressors[0], fmpq(number)),))
        others.append(
            (refer("leverage", point), _("It is read as that of the point {point}.", point=point.text))
        )
    if others:
        yield quantity, _("It is read as that of row {row}.", row=number)
        yield from others


AMBIGUITIES: tuple[Callable[[Statistics, Reference], Meanings], ...] = (
    _own_or_linear,
    _any_solution,
    _row_or_place,
)


def with_every_meaning(stats: Statistics, claim: Claim) -> Claim:
    ways = [
        replace(claim, quantity=quantity, meaning=sentence)
        for ambiguity in AMBIGUITIES
        for quantity, sentence in ambiguity(stats, claim.quantity)
    ]
    return Claim.any_of(*ways) if ways else claim


def claim_on_any(name: str, meanings: Sequence[Reference], figure: Figure) -> list[Claim]:
    """A way for each meaning of a name, the likeliest first."""
    ways = [Claim(name, figure, each) for each in meanings]
    if len(ways) <= 1:
        return ways
    first = meanings[0]
    # An uncertainty is as often the standard error as the margin.
    usual = [first, *(each for each in meanings[1:2] if (first.key, each.key) == ("margin", "se"))]
    return [replace(way, meaning=_read_as(way.quantity), unusual=way.quantity not in usual) for way in ways]


def claim_called(stats: Statistics, name: str, figure: Figure) -> Claim | None:
    """None if the name has no meaning."""
    ways = claim_on_any(name, meanings_of(stats, name), figure)
    return Claim.any_of(*(with_every_meaning(stats, way) for way in ways)) if ways else None


def either(name: str, *claims: Claim) -> Claim:
    ways = (way for claim in claims for way in claim.ways)
    return Claim.any_of(*(replace(way, name=name, meaning=_read_as(way.quantity)) for way in ways))


def _read_as(quantity: Reference) -> str:
    return _("It is read as {name}: {label}.", name=quantity.name, label=quantity.label)


def distance(verdict: Verdict) -> float:
    """How far the figure's size is from the true value's, from 0 to 1; never printed."""
    if verdict.reading is None or not verdict.comparable:
        return 1 if verdict.value.defined else 2
    with working(FIRST_BITS):
        printed, true = (abs(each.ball(FIRST_BITS)).mid() for each in (verdict.reading.value, verdict.value))
        return float((abs(printed - true) / (printed + true)).mid()) if printed + true > 0 else 0


def likeliest(verdicts: Sequence[Verdict]) -> Verdict:
    """The nearest that is right; else one that may be right; else the nearest."""
    return min(verdicts, key=lambda each: (not each.ok, each.verdict != "undecided", distance(each)))


def _may_be_chance(verdict: Verdict, usual: Verdict) -> bool:
    """A short figure is right by an unusual meaning, and near enough to the usual one to be a slip for it."""
    reading = verdict.reading
    if not verdict.claim.unusual or verdict.verdict == "exact" or reading is None or not reading.unit:
        return False
    return usual.comparable and distance(usual) < _SLIPS.get(reading.digits, 0)


def settled(stats: Statistics, claim: Claim) -> Claim:
    """The one way in which the claim is to be read."""
    if not claim.others:
        return claim
    verdicts = [judge(way, way.value_in(stats)) for way in claim.ways]
    right = [each for each in verdicts if each.ok]
    if sure := next((each for each in right if not _may_be_chance(each, verdicts[0])), None):
        return sure.claim
    return replace(right[0].claim, doubtful=True) if right else likeliest(verdicts).claim
