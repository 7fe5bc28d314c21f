"""One guess at how figures were computed, and how much its matches are worth."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import sympy

from exactfit.estimators.linear.regression import Regression
from exactfit.i18n import _, joined, ngettext
from exactfit.numbers.precision import FIRST_BITS
from exactfit.numbers.value import Value
from exactfit.problem.rows import Rows
from exactfit.stats import Statistics
from exactfit.stats.catalogue import Trait
from exactfit.syntax.printing import ordered
from exactfit.verify.causes.priors import CUTTING, MOST_HAND_ROWS, MOST_HAND_TERMS, MOST_SLOW_ROWS
from exactfit.verify.claim import Claim
from exactfit.verify.figures import Reading
from exactfit.verify.verdicts import Kind, Verdict

_MOST_LISTED = 8

Wording = str | Callable[[], str]  # a long one is put off until its guess is chosen


@dataclass(frozen=True, eq=False)
class Guess:
    kind: Kind
    how: Wording
    value: Callable[[Claim], Value | None]  # None for a figure that it says nothing about
    tries: float = 1  # how rare it is; see priors.py
    other_fit: Statistics | None = None  # the fit that it arrives at, from which later figures may follow
    moved: Callable[[Claim], Claim] = lambda claim: claim  # a claim as it reads in that fit
    shows_result: bool = True
    tuned: bool = False  # solved for from a printed figure, so that matching one figure shows nothing
    uses: tuple[Verdict, ...] = ()  # the printed figures that it starts from
    follows: bool = False  # it adds no mistake of its own to theirs, save rounding

    @property
    def worded(self) -> str:
        return self.how if isinstance(self.how, str) else self.how()


@dataclass(frozen=True, eq=False)
class Case:
    """A fit, the figures printed for it, and those of them that are still to be explained."""

    stats: Statistics
    verdicts: Sequence[Verdict]
    wrong: Sequence[Verdict]

    @cached_property
    def regression(self) -> Regression | None:
        estimate = self.stats.estimate
        return estimate if isinstance(estimate, Regression) else None

    @cached_property
    def rows(self) -> Rows | None:
        """If they are at hand, and hold only numbers."""
        if self.stats.problem.counts and (self.stats.source.n or 0) > MOST_SLOW_ROWS:
            return None
        rows = self.stats.source.rows
        return None if rows is None or rows.symbolic else rows

    @property
    def by_hand(self) -> bool:
        stats = self.stats
        return (stats.source.n or 0) <= MOST_HAND_ROWS and len(stats.model.parameters) <= MOST_HAND_TERMS

    @property
    def has_one_curve(self) -> bool:
        estimate = self.stats.estimate
        return not estimate.underdetermined and all(value.defined for value in estimate.params.values())

    @cached_property
    def quick_to_refit(self) -> bool:
        fit, rows = self.regression, self.stats.source.listed
        if fit is None or rows is None or rows.symbolic or len(fit.scale.terms) > 3 * MOST_HAND_TERMS:
            return False
        return rows.n <= MOST_SLOW_ROWS // 4 or all(map(rows.scaled, (*fit.scale.basis, fit.source.weight)))

    @cached_property
    def by_row(self) -> set[Verdict]:
        return {each for each in self.verdicts if each.claim.quantity.has(Trait.BY_ROW)}

    @cached_property
    def slow(self) -> set[Verdict]:
        return {each for each in self.by_row if is_slow(each.claim)}

    def affordable(self, claim: Claim) -> bool:
        """A long table cannot afford a pass over the rows for every guess."""
        return not claim.quantity.has(Trait.BY_ROW) or (self.stats.source.n or 0) <= 2 * MOST_HAND_ROWS

    def any_wrong(self, traits: Trait) -> bool:
        return any(verdict.claim.quantity.has(traits) for verdict in self.wrong)

    def is_wrong(self, *keys: str) -> bool:
        return any(verdict.claim.key in keys for verdict in self.wrong)


def is_slow(claim: Claim) -> bool:
    """A test of the residuals, or the like: no one works it by hand, and it may take a fit of its own."""
    quantity = claim.quantity
    return quantity.has(Trait.BY_ROW) and not quantity.has(Trait.FROM_RESIDUALS | Trait.OF_CURVE)


def by_fit(
    kind: Kind, how: Wording, fit: Statistics, tries: float, about: Callable[[Claim], bool] = lambda _: True
) -> Guess:
    """The figures were taken from another fit."""
    return Guess(kind, how, lambda claim: claim.value_in(fit) if about(claim) else None, tries, fit)


def refitted(case: Case, kind: Kind, how: str, tries: float, **changes: Any) -> Guess:
    """The figures belong to the problem with these changes."""
    return by_fit(kind, how, Statistics(Regression(replace(case.stats.problem, **changes))), tries)


def miscopied(kind: Kind, how: str, values: Mapping[Claim, Value], tries: float) -> Guess:
    """These values were printed in place of the right ones, so there is no recomputation to show."""
    return Guess(kind, how, values.get, tries, shows_result=False)


def approximately(value: Value) -> float:
    """For weighing and screening; never printed."""
    return float(value.ball(FIRST_BITS).mid()) if value.defined else math.nan


def figure_of(verdict: Verdict) -> Reading:
    assert verdict.reading is not None
    return verdict.reading


def resolution(reading: Reading) -> float:
    """The distance to the next figure that could have been printed in its place."""
    if reading.places is not None:
        return approximately(Value.of(reading.unit))
    known = reading.value.known
    return approximately(Value.of(1) / known.q**2 if known is not None else abs(reading.value) / 10**6)


def rounding_style(places: int, cut: bool = False) -> str:
    if places == 0:
        return _("cut to whole numbers") if cut else _("rounded to whole numbers")
    if cut:
        return ngettext("cut to {n} decimal place", "cut to {n} decimal places", places)
    return ngettext("rounded to {n} decimal place", "rounded to {n} decimal places", places)


def style_tries(tries: float, cut: bool) -> float:
    return tries * CUTTING if cut else tries


def in_base(expr: sympy.Expr, common: bool) -> tuple[sympy.Expr, Value]:
    """What is tabulated for `expr`, and the factor back to it: lg x and ln 10 for ln x, if `common`."""
    if common and expr.func is sympy.log:
        return sympy.Function("lg")(*expr.args), Value.of(sympy.log(10))
    return expr, Value.of(1)


def listing(pairs: Iterable[tuple[object, object]]) -> str:
    """a = 1.07; b = 2.01."""
    items = [
        joined([ordered(name) if isinstance(name, sympy.Expr) else name, value], " = ")
        for name, value in pairs
    ]
    return joined([*items[:_MOST_LISTED], "…"] if len(items) > _MOST_LISTED else items, "; ")
