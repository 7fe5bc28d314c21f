"""The marks of one paper. `verify` judges figures and finds blunders; a crowd shows what rounding can do."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from flint import fmpq

from exactfit.marking.habits import CROWD
from exactfit.marking.outcomes import Outcomes, half_unit, unaided
from exactfit.numbers.columns import Array
from exactfit.numbers.digits import magnitude
from exactfit.numbers.value import Value
from exactfit.stats import Statistics
from exactfit.stats.catalogue import Reference
from exactfit.verify.causes.following import canonical
from exactfit.verify.causes.guess import approximately, figure_of
from exactfit.verify.causes.search import BLUNDERS, with_causes
from exactfit.verify.claim import Claim
from exactfit.verify.figures import Reading
from exactfit.verify.judging import verdicts_on
from exactfit.verify.verdicts import Explanation, Verdict

Mark = Literal["right", "close", "follows", "wrong", "missing"]
CREDITED = ("right", "close", "follows")

_NEAR = 0.01  # of the true value: up to here a figure is close even if no one gets it
_FAR = 0.1  # from here on it is spoilt, whatever the cause
_NOISE = 1e-11  # of floating-point arithmetic
_SLACK = 0.05  # of its error: what a calculation that gives a figure may leave unexplained
_LUCK = 0.001  # the least share that must get a figure, over the chance of hitting it blindly
# A figure that a smaller share gets, near or far, is wrong if a known blunder gives it.
_RARE_NEAR, _RARE_FAR = 1e-4, 0.005
_NEAR_ONE = re.compile(r"(adj_)?r2?(_original)?")
_SHARED = ("different-data", "slip", "convention", "swapped")  # one such mistake spoils several figures


class Tolerance(NamedTuple):
    size: Value
    relative: bool

    def allows(self, verdict: Verdict) -> bool:
        limit = self.size * abs(verdict.value) if self.relative else self.size
        return (limit - abs(figure_of(verdict).value - verdict.value)).sign() in (0, 1)


@dataclass(frozen=True, eq=False)
class MarkedFigure:
    claim: Claim
    printed: str | None
    mark: Mark
    verdict: Verdict | None = None  # of a wrong figure, with its cause
    after: str | None = None  # the name of the figure that it follows from
    stage: int = 0  # its place in the order of the work

    @property
    def name(self) -> str:
        return self.claim.name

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


def is_near_one(quantity: Reference) -> bool:
    """Its size is its distance to 1: a share of r or R² itself would let any guess pass."""
    return bool(_NEAR_ONE.fullmatch(quantity.key))


def _long_enough(reading: Reading, quantity: Reference) -> Reading:
    """A figure stands for two digits or two places, or 0 and 1 would be right for any correlation."""
    size = 0 if is_near_one(quantity) else abs(reading.value).known
    while reading.places is not None and reading.places < 2 and size < 10 * reading.unit:
        reading = replace(reading, places=reading.places + 1)
    return reading


def _as_meant(claim: Claim) -> Claim:
    def way(each: Claim) -> Claim:
        readings = tuple(_long_enough(reading, each.quantity) for reading in each.figure.readings)
        return replace(each, figure=replace(each.figure, readings=readings))

    return Claim.any_of(*map(way, claim.ways))


def _shares(values: Array, verdict: Verdict, exactly: bool = False) -> Array:
    """Of each column of the crowd, who would have written this figure."""
    printed = approximately(figure_of(verdict).value)
    return CROWD.shared((np.abs(values - printed) <= _reach(verdict, exactly)).mean((0, 1)))


def _reach(verdict: Verdict, exactly: bool = False) -> float:
    """The ways to a coefficient are few enough to be met exactly."""
    slack = 0 if exactly or verdict.claim.names_parameter else _SLACK * _error(verdict)
    reading = figure_of(verdict)
    # A result that was kept to fewer places may be padded with a zero to the length asked for.
    is_padded = (reading.places or 0) > 2 and _is_multiple(reading.value, 10 * reading.unit)
    return half_unit(verdict) * (10 if is_padded else 1) + slack + abs(approximately(verdict.value)) * _NOISE


def _is_multiple(value: Value, unit: fmpq) -> bool:
    return value.known is not None and (value.known / unit).q == 1


def _digits(verdict: Verdict) -> int:
    """How many are printed; none, for a fraction."""
    reading = figure_of(verdict)
    units = abs(reading.value).known / reading.unit if reading.unit and reading.value.known else 0
    return magnitude(units) + 1 if units else 0


def _error(verdict: Verdict) -> float:
    return abs(approximately(figure_of(verdict).value - verdict.value))


class _Paper:
    """`blunders` are the figures that are already known not to come of rounding."""

    def __init__(
        self,
        stats: Statistics,
        verdicts: Sequence[Verdict],
        tolerance: Tolerance | None,
        blunders: Collection[Verdict] = (),
    ) -> None:
        self.stats = stats
        self.marks: dict[Verdict, Mark] = {each: "right" for each in verdicts if each.ok}
        self.after: dict[Verdict, Verdict] = {}
        self.doubtful: list[Verdict] = []  # close, unless a blunder gives them
        off = [each for each in verdicts if each.verdict == "wrong"]
        usable = (each for each in off if each.comparable and math.isfinite(_error(each)))
        self.order = sorted(usable, key=self._stage)
        self.marks |= {each: "wrong" for each in off if each not in self.order}
        digits = max((_digits(each) for each in verdicts if each.comparable), default=0)
        self.weights = CROWD.printing(digits)  # how much each column of the crowd is like this student
        for verdict in (each for each in verdicts if self.order and each.ok and each.comparable):
            self._learn(_shares(unaided(stats, verdict.claim.quantity), verdict))
        for verdict in self.order:
            if tolerance and tolerance.allows(verdict):
                self.marks[verdict] = "close"
            elif verdict in blunders:
                self.marks[verdict] = "follows" if self._follows(verdict) else "wrong"
            else:
                self.marks[verdict] = self._mark(verdict)
        for verdict in self.having("wrong")[:-1]:  # it may follow from one in a later column
            if not verdict.claim.names_parameter:
                self._follows(verdict)

    def _stage(self, verdict: Verdict) -> tuple[int, int]:
        """The order of the work: sums, the slopes from the last, the intercept, then the rest."""
        claim = verdict.claim
        if not claim.names_parameter:
            return (0 if claim.key in ("sum", "mean", "sxy") else 3), 0
        place = self.stats.places[claim.arguments[0]]
        return 1 + bool(self.stats.scale.gradient[place].is_number), -2 * place + (claim.key == "param")

    def having(self, *marks: Mark) -> list[Verdict]:
        return [each for each in self.order if self.marks.get(each) in marks]

    def _learn(self, shares: Array) -> None:
        self.weights = self.weights * (shares + shares.mean() / 1000 + 1e-9)
        self.weights /= self.weights.sum()

    def _share(self, shares: Array) -> float:
        return float(np.average(shares, weights=self.weights))

    def _page(self, verdict: Verdict, mistaken: Sequence[Verdict] = ()) -> dict[Hashable, Verdict]:
        sound = (each for each, mark in self.marks.items() if mark in ("right", "close") and each.comparable)
        earlier = (each for each in sound if self._stage(each) <= self._stage(verdict))
        page = {canonical(self.stats, each.claim.quantity): each for each in (*earlier, *mistaken)}
        page.pop(canonical(self.stats, verdict.claim.quantity), None)
        return page

    def _mark(self, verdict: Verdict) -> Mark:
        error, true = _error(verdict), approximately(verdict.value)
        is_cut = error < min(2 * half_unit(verdict) * (1 - 1e-9), abs(true) / 100)  # or rounded the wrong way
        if is_cut or error <= abs(true) * _NOISE:
            return "close"
        quantity, page = verdict.claim.quantity, self._page(verdict)
        values = Outcomes(self.stats, quantity, page).values if page else unaided(self.stats, quantity)
        share = self._share(shares := _shares(values, verdict))
        if self._follows(verdict, 2 * share):
            return "follows"
        # Rounding seldom turns one neat number into another.
        both_neat = all(_is_multiple(each.value, fmpq(1, 10)) for each in (verdict, figure_of(verdict)))
        size = min(abs(true), 1 - abs(true)) if is_near_one(quantity) else abs(true)
        is_near = error <= _NEAR * size and not both_neat
        # Beside a true value near 0, a few units of the last place are no gross error.
        off = error / max(abs(true), error, 100 * half_unit(verdict))
        if not is_near and share < (_LUCK + off**2) * min(_reach(verdict) / error, 1):
            return "wrong"
        getting = share if is_near else self._share(_shares(values, verdict, exactly=True))
        if getting < (_RARE_NEAR if is_near else _RARE_FAR):
            self.doubtful.append(verdict)
        self._learn(shares)
        return "close"

    def _first(self, verdict: Verdict) -> Verdict:
        while verdict in self.after:
            verdict = self.after[verdict]
        return verdict

    def _follows(self, verdict: Verdict, rival: float = 0) -> bool:
        if mistaken := [each for each in self.having("wrong", "follows") if self._first(each) is not verdict]:
            found = Outcomes(
                self.stats, verdict.claim.quantity, self._page(verdict, mistaken), tuple(mistaken)
            )
            least = max(rival, _LUCK * _reach(verdict) / _error(verdict))
            if found.used and self._share(_shares(found.values, verdict)) > least:
                self.marks[verdict], self.after[verdict] = "follows", self._first(found.used[0])
        return verdict in self.after

    def blunders(self, causes: Mapping[Verdict, Explanation]) -> list[Verdict]:
        """Figures that a blunder gives, if they are wrong or rare, or share it with such a one."""
        own = {each: cause for each, cause in causes.items() if _is_blunder(cause)}
        suspects = [each for each in (*self.doubtful, *self.having("wrong")) if each in own]
        shared = {own[each].how for each in suspects if own[each].kind in _SHARED}
        return [each for each in own if each in suspects or own[each].how in shared]

    def count_once(self, causes: Mapping[Verdict, Explanation]) -> None:
        """The causes may show that two mistakes are one, or that there is none."""
        told: dict[str, Verdict] = {}
        for verdict in (each for each in self.having("wrong", "close") if each in causes):
            cause, first = causes[verdict], verdict
            used = [each for each in self.having("wrong", "follows") if each.claim in cause.uses]
            if cause.follows and used:
                first = self._first(used[0])
            elif self.marks[verdict] == "close" or not _is_blunder(cause):
                self.marks[verdict] = "close"
            elif cause.kind in _SHARED:
                first = told.setdefault(cause.how, verdict)
            if first is not verdict:
                self.marks[verdict], self.after[verdict] = "follows", first
        self.after = {each: self._first(each) for each in self.after}

    def refuse_copies(self) -> None:
        """A 0 from a 0, or a 1 from a 1, takes no work."""
        for verdict, first in list(self.after.items()):
            if {abs(figure_of(each).value).known for each in (verdict, first)} in ({0}, {1}):
                self.marks[verdict] = "wrong"
                del self.after[verdict]


def _is_blunder(cause: Explanation) -> bool:
    return not cause.follows and cause.kind != "floating-point"


def marked(stats: Statistics, claims: Sequence[Claim], tolerance: Tolerance | None) -> list[MarkedFigure]:
    """An undecided figure is missing: it cannot pass, and is not known to be wrong."""
    compared, verdicts = verdicts_on(stats, list(map(_as_meant, claims)))
    paper, causes = _Paper(compared, verdicts, tolerance), {}
    if paper.doubtful or paper.having("wrong"):
        found = zip(verdicts, with_causes(compared, verdicts, BLUNDERS), strict=True)
        causes = {each: explained.cause for each, explained in found if explained.cause}
        if not {*paper.having("close")}.isdisjoint(blunders := paper.blunders(causes)):
            paper = _Paper(compared, verdicts, tolerance, blunders)
        paper.count_once(causes)
        paper.refuse_copies()
    return [
        MarkedFigure(
            each.claim,
            each.claim.figure.text,
            paper.marks.get(each, "missing"),
            replace(each, cause=causes[each]) if each in causes and not causes[each].follows else each,
            paper.after[each].claim.name if each in paper.after else None,
            paper.order.index(each) if each in paper.order else len(verdicts),
        )
        for each in verdicts
    ]
