"""Deciding, exactly, whether one printed figure is right."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import sympy

from exactfit.errors import UndecidedError
from exactfit.estimators.feasibility import UNSETTLED
from exactfit.i18n import _
from exactfit.numbers.digits import written
from exactfit.numbers.enclosed import rounded
from exactfit.numbers.precision import FIRST_BITS, working
from exactfit.numbers.value import Value
from exactfit.problem.rows import SIGNS_OF
from exactfit.verify.claim import Claim
from exactfit.verify.figures import Reading, closing_zeros, decimal_places

Outcome = Literal["exact", "rounded", "wrong", "undecided"]
Kind = Literal[
    "truncation", "intermediate-rounding", "different-data", "sign", "swapped", "typo", "convention",
    "floating-point", "slip", "follows",
]  # fmt: skip
_TOO_SHORT = _(
    "By the usual meaning of its name it is wrong, and so few digits may fit this one by chance. "
    "Give one more digit, or the name that is meant."
)


@dataclass(frozen=True)
class Explanation:
    kind: Kind
    how: str  # a Message whose fields may be formulas and Values
    value: Value | None = None  # what that recomputation gives
    uses: tuple[Claim, ...] = ()  # the other printed figures that go into it
    follows: bool = False  # it was worked correctly from them

    @property
    def names_used(self) -> tuple[str, ...]:
        return tuple(claim.name for claim in self.uses)


@dataclass(frozen=True, eq=False)
class Verdict:
    claim: Claim
    verdict: Outcome
    value: Value
    reading: Reading | None = None  # the meaning of the figure that was taken
    remark: str | None = None
    cause: Explanation | None = None

    @property
    def ok(self) -> bool:
        return self.verdict in ("exact", "rounded")

    @property
    def comparable(self) -> bool:
        """Both the figure and the true value are plain numbers."""
        return (
            self.reading is not None
            and self.claim.figure.relation == "="
            and self.value.defined
            and not (self.value.symbolic or self.reading.value.symbolic)
        )

    @property
    def error(self) -> Value | None:
        """The figure less the true value, in the figure's own units."""
        if self.reading is None or not self.comparable or self.verdict != "wrong":
            return None
        return (self.reading.value - self.value) * (100 if self.claim.figure.percent else 1)

    @property
    def correct(self) -> str | None:
        """The true value at the precision printed, without any % sign."""
        if self.reading is not None and self.reading.places is not None and self.comparable:
            shift = self.claim.figure.shift
            with suppress(UndecidedError):
                return written(
                    rounded(self.value, self.reading.places) * 10**shift, self.reading.places - shift
                )
        return None


def first_mistakes(verdicts: Sequence[Verdict]) -> dict[Verdict, Verdict]:
    """For each wrong figure, the wrong figure that it goes back to: itself, unless it was worked from one.

    A figure that was miscopied as well is a mistake of its own.
    """
    wrong = {each.claim: each for each in verdicts if each.verdict == "wrong"}

    def first(verdict: Verdict) -> Verdict:
        while verdict.cause and verdict.cause.follows:
            if not (earlier := [wrong[claim] for claim in verdict.cause.uses if claim in wrong]):
                break
            verdict = earlier[0]
        return verdict

    return {each: first(each) for each in wrong.values()}


def nearest_reading(claim: Claim, value: Value) -> Reading:
    """Of 2.440 and 2440, the one that is nearer to `value` in ratio."""
    first = claim.figure.readings[0]
    decimals = (each for each in claim.figure.readings if each.places is not None)
    other = next((each for each in decimals if each.value.known != first.value.known), None)
    if other is None or not value.defined or value.symbolic:
        return first
    with working(FIRST_BITS):
        return other if value.ball(FIRST_BITS) ** 2 > (first.value * other.value).ball(FIRST_BITS) else first


def judge(claim: Claim, value: Value) -> Verdict:
    figure = claim.figure
    if not value.defined:
        is_open = value.undecided or (value.needs_data and figure.readings)
        outcome: Outcome = "undecided" if is_open else "wrong" if figure.readings else "exact"
        return Verdict(claim, outcome, value, remark=_("It has no value: {reason}.", reason=value.reason))
    if not figure.readings:
        return Verdict(claim, "wrong", value)
    nearest = nearest_reading(claim, value)
    if figure.relation != "=":
        sign = (value - nearest.value).sign()
        return _decided(claim, value, nearest, None if sign is None else sign in SIGNS_OF[figure.relation])
    answers = []
    for reading in sorted(figure.readings, key=lambda each: each.places is not None):
        answers.append(reading.holds(value))
        if answers[-1]:
            exact = reading.places is None or (value - reading.value).is_zero()
            if claim.doubtful:
                return Verdict(claim, "undecided", value, reading, _TOO_SHORT)
            return Verdict(claim, "exact" if exact else "rounded", value, reading)
    if nearest.places is None and not nearest.note and _rounded_formula(claim, value, nearest):
        return Verdict(claim, "rounded", value, nearest)
    if (
        claim.key in ("adj_r2", "r2_pred")
        and figure.percent
        and nearest.value.is_zero()
        and value.sign() == -1
    ):
        return Verdict(claim, "rounded", value, nearest, _("It is negative, and Minitab prints that as 0%."))
    if None in answers:
        return _decided(claim, value, nearest, None)
    return Verdict(claim, "wrong", value, nearest, _why_zeros_count(claim, value, nearest))


def _why_zeros_count(claim: Claim, value: Value, reading: Reading) -> str | None:
    """For a figure that its reader may take for a rounded one."""
    if reading.places != claim.figure.shift or not (
        zeros := closing_zeros((reading.value / reading.unit).known)
    ):
        return None
    if not Reading(reading.value, claim.figure.shift - zeros).holds(value):
        return None
    return _(
        "Closing zeros count as rounding only if two significant digits are left and the true value is "
        "not a whole number. A power of ten, as in 2·10^3, shows which digits are meant."
    )


def _decided(claim: Claim, value: Value, reading: Reading, holds: bool | None) -> Verdict:
    if holds is None:
        return Verdict(claim, "undecided", value, reading, UNSETTLED)
    return Verdict(claim, "exact" if holds else "wrong", value, reading)


def _rounded_formula(claim: Claim, value: Value, reading: Reading) -> bool:
    """A formula with decimal multiples, such as 0.33k − 0.67 or 1.27π, is judged multiple by multiple."""
    printed, places = reading.value.exact, decimal_places(claim.figure.text.removesuffix("%"))
    if not places or printed is None or printed.is_Rational or claim.figure.percent:
        return False
    multiples = sympy.expand(printed).as_coefficients_dict()
    if len(multiples) == 1 and not (value.symbolic or printed.free_symbols):
        true = {shape: value / Value.of(shape) for shape in multiples}
    elif value.exact is not None:
        true = {
            shape: Value.of(part) for shape, part in sympy.expand(value.exact).as_coefficients_dict().items()
        }
    else:
        return False
    figures = {shape: Value.of(multiples[shape]) for shape in {*multiples, *true}}
    return all(
        Reading(figure, places.get(abs(figure).known)).holds(true.get(shape, Value.of(0)))
        for shape, figure in figures.items()
    )
