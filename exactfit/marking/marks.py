"""The marks of one paper. `verify` judges figures and finds blunders; a crowd shows what rounding can do."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from exactfit.marking.habits import CROWD, SHAPE
from exactfit.marking.outcomes import Outcomes, half_unit
from exactfit.numbers.columns import Array
from exactfit.numbers.value import Value
from exactfit.stats import Statistics
from exactfit.stats.catalogue import Reference
from exactfit.verify.causes.following import identity
from exactfit.verify.causes.guess import approximately, figure_of
from exactfit.verify.causes.search import BLUNDERS, with_causes
from exactfit.verify.claim import Claim
from exactfit.verify.figures import Reading
from exactfit.verify.judging import verdicts_on
from exactfit.verify.verdicts import Explanation, Verdict

Mark = Literal["right", "close", "follows", "wrong", "missing"]
CREDITED = ("right", "close", "follows")

_NEAR = 0.02  # of the true value: up to here a figure that no one gets may still be due to rounding
_FAR = 0.05  # from here on it is spoilt, whatever the cause
_SLACK = 0.01  # of its error: what a calculation that gives a figure may leave unexplained
# A figure that a smaller share of the crowd gets, near or far, is searched for a blunder.
_RARE_NEAR, _RARE_FAR = 1e-4, 0.005
# The least share that must get a figure, over the chance of hitting it blindly, and more for a gross error.
_LUCK, _LUCK_IF_GROSS = 0.001, 0.2
_LUCK_IF_NEAT = 0.02  # a neat answer calls for little rounding, so only the common ways to miss it count
_SHARED = ("different-data", "slip", "convention", "swapped")  # one such mistake spoils several figures


class Tolerance(NamedTuple):
    size: Value
    relative: bool

    def allows(self, verdict: Verdict) -> bool:
        limit = self.size * abs(verdict.value) if self.relative else self.size
        return (limit - abs(figure_of(verdict).value - verdict.value)).sign() in (0, 1)


@dataclass(frozen=True, eq=False)
class Marked:
    name: str
    printed: str | None
    mark: Mark
    verdict: Verdict | None = None  # of a wrong figure, with its cause
    after: str | None = None  # the name of the figure that it follows from
    stage: int = 0  # its place in the order of the work

    @property
    def is_coarse(self) -> bool:
        """Rounding gives it, but has spoilt it."""
        verdict = self.verdict
        return bool(
            verdict and self.mark == "close" and _error(verdict) > _FAR * abs(approximately(verdict.value))
        )

    @property
    def cause(self) -> Explanation | None:
        return self.verdict.cause if self.verdict and self.mark == "wrong" else None


def _long_enough(reading: Reading) -> Reading:
    """A figure stands for two digits or two places, or 0 and 1 would be right for any correlation."""
    size = abs(reading.value).known
    while reading.places is not None and reading.places < 2 and size < 10 * reading.unit:
        reading = replace(reading, places=reading.places + 1)
    return reading


def _as_meant(claim: Claim) -> Claim:
    def way(each: Claim) -> Claim:
        return replace(
            each, figure=replace(each.figure, readings=tuple(map(_long_enough, each.figure.readings)))
        )

    return Claim.any_of(*map(way, claim.ways))


@lru_cache(50)
def _unaided(stats: Statistics, quantity: Reference) -> Array:
    return Outcomes(stats, quantity).values


def _shares(values: Array, verdict: Verdict) -> Array:
    """Of each column of the crowd, who would have written this figure."""
    printed = approximately(figure_of(verdict).value)
    return CROWD.shared((np.abs(values - printed) <= _reach(verdict)).mean((0, 1)))


def _reach(verdict: Verdict) -> float:
    """The ways to a coefficient are few enough to be met exactly."""
    slack = 0 if verdict.claim.names_parameter else _SLACK * _error(verdict)
    return half_unit(verdict) + slack + abs(approximately(verdict.value)) * 1e-11


def _is_round(value: Value, places: int) -> bool:
    return value.known is not None and 10**places % value.known.q == 0


def _error(verdict: Verdict) -> float:
    return abs(approximately(figure_of(verdict).value - verdict.value))


class _Paper:
    def __init__(self, stats: Statistics, verdicts: Sequence[Verdict], tolerance: Tolerance | None) -> None:
        self.stats = stats
        self.marks: dict[Verdict, Mark] = {each: "right" for each in verdicts if each.ok}
        self.after: dict[Verdict, Verdict] = {}
        self.doubtful: list[Verdict] = []  # close, unless a blunder gives them
        off = [each for each in verdicts if each.verdict == "wrong"]
        usable = (each for each in off if each.comparable and math.isfinite(_error(each)))
        self.order = sorted(usable, key=self._stage)
        self.marks |= {each: "wrong" for each in off if each not in self.order}
        self.weights = np.ones(SHAPE[1])  # how much each column of the crowd is like this student
        for verdict in (each for each in verdicts if self.order and each.ok and each.comparable):
            self._learn(_shares(_unaided(stats, verdict.claim.quantity), verdict))
        for verdict in self.order:
            self.marks[verdict] = "close" if tolerance and tolerance.allows(verdict) else self._mark(verdict)
        for verdict in self._with("wrong")[:-1]:  # it may follow from a later one
            self._follows(verdict)

    def _stage(self, verdict: Verdict) -> tuple[int, int]:
        """The order of the work: sums, the slopes from the last, the intercept, then the rest."""
        claim = verdict.claim
        if not claim.names_parameter:
            return (0 if claim.key in ("sum", "mean", "sxy") else 3), 0
        place = self.stats.places[claim.arguments[0]]
        return 1 + bool(self.stats.scale.gradient[place].is_number), -2 * place + (claim.key == "param")

    def _with(self, *marks: Mark) -> list[Verdict]:
        return [each for each in self.order if self.marks.get(each) in marks]

    def _learn(self, shares: Array) -> None:
        self.weights = self.weights * (shares + shares.mean() / 1000 + 1e-9)
        self.weights /= self.weights.sum()

    def _share(self, shares: Array) -> float:
        return float(np.average(shares, weights=self.weights))

    def _page(self, verdict: Verdict, mistaken: Sequence[Verdict] = ()) -> dict[Hashable, Verdict]:
        sound = (each for each, mark in self.marks.items() if mark in ("right", "close") and each.comparable)
        earlier = (each for each in sound if self._stage(each) <= self._stage(verdict))
        page = {identity(self.stats, each.claim.quantity): each for each in (*earlier, *mistaken)}
        page.pop(identity(self.stats, verdict.claim.quantity), None)
        return page

    def _mark(self, verdict: Verdict) -> Mark:
        error, true = _error(verdict), approximately(verdict.value)
        if error < min(2 * half_unit(verdict) * (1 - 1e-9), abs(true) / 100):  # cut, or rounded the wrong way
            return "close"
        quantity, page = verdict.claim.quantity, self._page(verdict)
        values = Outcomes(self.stats, quantity, page).values if page else _unaided(self.stats, quantity)
        share = self._share(shares := _shares(values, verdict))
        if self._follows(verdict, 2 * share):
            return "follows"
        careful = np.abs(values[..., CROWD.careful] - true)
        is_near = error <= min(_NEAR * abs(true), np.nanmax(careful, initial=0) + half_unit(verdict))
        least = _LUCK + _LUCK_IF_GROSS * (error / max(abs(true), error)) ** 2 * verdict.claim.names_parameter
        reach = _reach(verdict)
        if _is_round(verdict.value, 2):
            is_near, least = error < abs(true) * (_NEAR if share > _RARE_NEAR else _NEAR / 20), _LUCK_IF_NEAT
            reach = max(reach, 0.05 * _is_round(figure_of(verdict).value, 1))  # 2.70 is no rarer than 2.7
        if not is_near and share < least * min(reach / error, 1):
            return "wrong"
        self.doubtful += [verdict] if share < (_RARE_NEAR if error < _FAR * abs(true) else _RARE_FAR) else []
        self._learn(shares)
        return "close"

    def _first(self, verdict: Verdict) -> Verdict:
        while verdict in self.after:
            verdict = self.after[verdict]
        return verdict

    def _follows(self, verdict: Verdict, rival: float = 0) -> bool:
        if mistaken := [each for each in self._with("wrong", "follows") if self._first(each) is not verdict]:
            found = Outcomes(
                self.stats, verdict.claim.quantity, self._page(verdict, mistaken), tuple(mistaken)
            )
            least = max(rival, _LUCK * _reach(verdict) / _error(verdict))
            if found.used and self._share(_shares(found.values, verdict)) > least:
                self.marks[verdict], self.after[verdict] = "follows", self._first(found.used[0])
        return verdict in self.after

    def explained(self, verdicts: Sequence[Verdict]) -> dict[Verdict, Verdict]:
        """With the causes of the wrong figures. These may show that two mistakes are one."""
        if not self.doubtful and not self._with("wrong"):
            return {}
        found = dict(zip(verdicts, with_causes(self.stats, verdicts, BLUNDERS), strict=True))
        by_claim, told = {each.claim: each for each in verdicts}, dict[str, Verdict]()
        for verdict in self.order:
            cause = found[verdict].cause
            if not cause or not (self.marks[verdict] == "wrong" or verdict in self.doubtful):
                continue
            used = (
                by_claim[each] for each in cause.uses if self.marks[by_claim[each]] in ("wrong", "follows")
            )
            first = self._first(next(used, verdict)) if cause.follows else verdict
            if not cause.follows and cause.kind in _SHARED:
                first = self._first(told.setdefault(cause.how, verdict))
            if first is not verdict:
                self.marks[verdict], self.after[verdict] = "follows", first
            elif cause.kind == "floating-point" or (
                cause.follows and {*cause.uses}.isdisjoint(self._mistakes())
            ):
                self.marks[verdict] = "close"
            elif cause.follows:  # from a figure that follows from this one
                found[verdict] = verdict
            else:
                self.marks[verdict] = "wrong"
        return found

    def _mistakes(self) -> list[Claim]:
        return [each.claim for each in self._with("wrong", "follows")]


def marked(stats: Statistics, claims: Sequence[Claim], tolerance: Tolerance | None) -> list[Marked]:
    """An undecided figure is missing: it cannot pass, and is not known to be wrong."""
    compared, verdicts = verdicts_on(stats, list(map(_as_meant, claims)))
    paper = _Paper(compared, verdicts, tolerance)
    explained = paper.explained(verdicts)
    return [
        Marked(
            each.claim.name,
            each.claim.figure.text,
            paper.marks.get(each, "missing"),
            explained.get(each, each),
            paper.after[each].claim.name if each in paper.after else None,
            paper.order.index(each) if each in paper.order else len(verdicts),
        )
        for each in verdicts
    ]
