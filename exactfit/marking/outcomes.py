"""What a crowd gets for one quantity, by the catalogue's usual formulas and from the figures on a page."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
import sympy

from exactfit.errors import ExactFitError
from exactfit.marking.habits import CROWD, SHAPE
from exactfit.marking.working import Working
from exactfit.numbers.columns import Array
from exactfit.numbers.evaluate import FLOATS, evaluate
from exactfit.numbers.value import Value
from exactfit.stats import Statistics
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.catalogue import Reference, Trait, refer
from exactfit.stats.equivalents import usual_formulas
from exactfit.stats.predictions import curve
from exactfit.stats.residuals import row_numbered
from exactfit.stats.statistics import once_per_fit
from exactfit.verify.causes.following import canonical
from exactfit.verify.causes.guess import Case, approximately, figure_of
from exactfit.verify.verdicts import Verdict

_FROM_ROWS = ("rss", "ess", "rss_original", "sum_ape", "dw_sum", "fitted")


class _Circular(Exception):
    """A formula needs what is being worked out."""


@lru_cache(2)  # it takes megabytes
def _working(stats: Statistics) -> Working | None:
    case = Case(stats, (), ())
    fit = case.regression
    if fit is None or fit.constraints or not case.has_one_curve or stats.problem.symbols:
        return None
    return Working(fit, case.rows) if case.by_hand else None


@once_per_fit
def _true(stats: Statistics, quantity: Reference) -> Array:
    return np.array(np.nan if stats[quantity].symbolic else approximately(stats[quantity]))


def _is_of_data(quantity: Reference) -> bool:
    return quantity.key == "tss" or (quantity.statistic.is_of(DataFormula) and not quantity.has(Trait.BY_ROW))


def half_unit(verdict: Verdict) -> float:
    return approximately(Value.of(figure_of(verdict).unit)) / 2


class Outcomes:
    """`page` has the figures that may have gone into it, and `mistaken` those of them that are wrong."""

    def __init__(
        self,
        stats: Statistics,
        goal: Reference,
        page: Mapping[Hashable, Verdict] = {},
        mistaken: tuple[Verdict, ...] = (),
    ) -> None:
        self._stats, self._page, self._mistaken = stats, page, mistaken
        self._found: dict[Hashable, Array] = {}
        self._open: set[Hashable] = set()
        self.used: list[Verdict] = []
        with np.errstate(all="ignore"):
            self._working = working = _working(stats)
            has_sums = any(_is_of_data(each.claim.quantity) for each in page.values())
            self._of_data = working.of_data if working and not has_sums else self._found
            try:
                ways = self._ways(goal)
            except _Circular:
                ways = [_true(stats, goal)]
            # The last step is taken in every way.
            self.values = np.array([np.broadcast_to(way, SHAPE) for way in ways])

    def _kept(self, quantity: Reference, number: Array) -> Array:
        working, (key, *place) = self._working, self._step(quantity)
        if working and place:
            unit = working.unit(working.target) / working.unit(working.fit.scale.terms[place[0]])
            return CROWD.kept(f"coef {place}", number, unit)
        is_given = key == "observed" or (key == "formula" and not quantity.parts)
        return number if is_given or quantity.has(Trait.COUNT) else CROWD.kept(key, number)

    def _step(self, quantity: Reference) -> tuple[str] | tuple[str, int]:
        own = canonical(self._stats, quantity)
        return own if isinstance(own, tuple) and own[0] == "coef" else (quantity.key,)

    def _taken(self, quantity: Reference) -> Array:
        """As it goes into the next step: off the page, or from the calculator's memory."""
        own = canonical(self._stats, quantity)
        found = self._of_data if _is_of_data(quantity) else self._found
        if own in found:
            return found[own]
        step = " ".join(map(str, self._step(quantity)))
        if verdict := self._page.get(own):
            self.used += [verdict] if verdict in self._mistaken else []
            printed = approximately(figure_of(verdict).value)
            hidden = (2 * CROWD.draw(f"{step} hidden") - 1) * half_unit(verdict)
            # Behind a figure that is rounded right may stand one that was a little off.
            strays = CROWD.draw("strays") < {"exact": 0, "rounded": 0.25}.get(verdict.verdict, 1)
            held = np.where(strays, printed + hidden, _true(self._stats, quantity))
            copies = (CROWD.draw("copies") < 0.6) ^ (CROWD.draw(f"{step} copied") < 0.1)
            number = np.where(copies, printed, self._kept(quantity, held))
        elif quantity.key in _FROM_ROWS and self._solving:
            raise _Circular
        else:
            number = self._kept(quantity, CROWD.pick(f"{step} way", self._ways(quantity)))
        found[own] = number
        return number

    @property
    def _solving(self) -> bool:
        """A coefficient is being worked out, and no residuals are known yet."""
        return any(isinstance(each, tuple) and each[0] == "coef" for each in self._open)

    def _ways(self, quantity: Reference) -> list[Array]:
        if (own := canonical(self._stats, quantity)) in self._open:
            raise _Circular
        if quantity.has(Trait.COUNT):
            return [_true(self._stats, quantity)]
        step = self._step(quantity)
        if len(step) == 2:
            quantity = quantity.sibling("coef")
        self._open.add(own)
        ways: list[Array] = []
        with suppress(_Circular, ExactFitError):
            ways += self._in_the_working(quantity, self._working) if self._working else ()
        formulas = usual_formulas(self._stats, quantity)
        for formula in formulas:
            with suppress(_Circular, ExactFitError):
                if self._is_taken(quantity, [part for _symbol, part in formula.ingredients], bool(ways)):
                    values = {symbol: self._taken(part) for symbol, part in formula.ingredients}
                    ways.append(evaluate(formula.expr, FLOATS, values))
        self._open.remove(own)
        if formulas and not ways and len(step) == 1:
            raise _Circular
        return ways or [_true(self._stats, quantity)]

    def _is_taken(self, quantity: Reference, parts: list[Reference], has_ways: bool) -> bool:
        """A formula that repeats the working table is tried only from printed figures."""
        is_spare = has_ways and quantity.key in ("sxy", "tss", "rss", "ess")
        printed = any(canonical(self._stats, part) in self._page for part in parts)
        return printed if is_spare else all(part.key != "delta" for part in parts)

    def _coefficient(self, term: sympy.Expr) -> Array:
        return self._taken(
            refer("coef", self._stats.model.parameters[self._stats.scale.gradient.index(term)].name)
        )

    def _solved(self, working: Working, at: int, way: int) -> Array:
        """All the coefficients come at once, so only those count who get the others as they are printed."""
        found = working.solved[at][way]
        for term, ways in zip(working.terms, working.solved, strict=True):
            verdict = self._page.get(("coef", working.fit.scale.terms.index(term)))
            if verdict and verdict not in self._mistaken:
                gap = np.abs(ways[way] - approximately(figure_of(verdict).value))
                found = np.where(gap <= half_unit(verdict) * (1 + 1e-9) + 1e-12, found, np.nan)
        return found

    def _in_the_working(self, quantity: Reference, working: Working) -> Iterator[Array]:
        """The ways that the catalogue has no formula for."""
        key, arguments, plain = quantity.key, quantity.arguments, working.fit.source.weight == 1
        if key == "coef":
            at = working.terms.index(working.fit.scale.terms[self._stats.places[arguments[0]]])
            yield from (self._solved(working, at, way) for way in range(2))
            yield working.substituted(working.triangle[at], at, self._coefficient, at)
            if len(working.terms) == 2 and self._mistaken and len(self._open) == 1:
                yield from (working.substituted(row, at, self._coefficient, 0) for row in working.system)
        elif key == "sum" and plain and arguments[0].expr in working.pairs:
            yield working.sum(arguments[0].expr)
        elif key == "sxy" and plain and {each.expr for each in arguments} <= {*working.fit.scale.basis}:
            yield working.centred(*(each.expr for each in arguments))
        elif key in _FROM_ROWS and working.rows:
            yield from self._from_rows(quantity, working)
            if key == "rss" and working.has_constant and len(working.terms) == 2:
                x, y = working.terms[1], working.target
                yield working.centred(y, y) - working.centred(x, y) ** 2 / working.centred(x, x)

    def _from_rows(self, quantity: Reference, working: Working) -> Iterator[Array]:
        stats, key, kept, scale = self._stats, quantity.key, CROWD.kept, working.fit.scale
        assert working.rows is not None
        coefficients = [np.broadcast_to(self._coefficient(term), SHAPE)[0] for term in scale.terms]
        if key in ("rss", "ess"):
            pairs = list(zip(coefficients, scale.terms, strict=True))
            fitted: Any = sum(number * working.cells(term) for number, term in pairs)
            observed = working.cells(scale.target)
            if working.has_constant:
                explained: Any = sum(
                    number * working.centred(term, scale.target) for number, term in pairs if term != 1
                )
                yield explained if key == "ess" else working.centred(scale.target, scale.target) - explained
        else:
            formula = curve(stats)
            names = formula.free_symbols - {*scale.coefficients}
            values = {name: working.cells(name) for name in names}
            values |= dict(zip(scale.coefficients, coefficients, strict=True))
            observed = working.rows.floats([stats.model.left.expr])[0][:, None]
            fitted = evaluate(formula, FLOATS, values) + 0 * observed
        if key == "fitted":
            yield fitted[row_numbered(working.rows, *quantity.arguments)]
            return
        fitted = kept("fitted", fitted)
        gaps = kept("residual", fitted - working.mean(scale.target) if key == "ess" else observed - fitted)
        if key == "sum_ape":
            yield kept("square", abs(gaps / observed) * 100).sum(0)
        elif key == "dw_sum":
            yield kept("square", np.diff(gaps, axis=0) ** 2).sum(0)
        else:
            yield kept("square", gaps**2 * working.cells(stats.source.weight)).sum(0)


@lru_cache(50)
def unaided(stats: Statistics, quantity: Reference) -> Array:
    """With no figure taken off a page."""
    return Outcomes(stats, quantity).values


def usual_error(stats: Statistics, quantity: Reference) -> float:
    """19 in 20 of those who keep four places stay within it."""
    errors = np.abs(unaided(stats, quantity)[..., CROWD.keeps_four_places] - _true(stats, quantity))
    return float(np.quantile(np.nan_to_num(errors), 0.95))
