"""A figure that follows from other figures by the catalogue's formulas: r² from r, a from b, s from RSS."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import combinations, islice, product
from typing import NamedTuple

import sympy

from exactfit.i18n import _, joined
from exactfit.numbers.enclosed import rounded
from exactfit.numbers.value import Value, value_of
from exactfit.stats import Statistics
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.catalogue import Reference, Trait, refer
from exactfit.stats.equivalents import usual_formulas
from exactfit.stats.statistics import Definition
from exactfit.syntax.numerals import numeral
from exactfit.verify.altered import Alteration, Altered, printed_coefficients, with_coefficients
from exactfit.verify.causes import priors
from exactfit.verify.causes.conventions import OTHER_DIVISORS, one_sided_t
from exactfit.verify.causes.guess import Case, Guess, Wording, figure_of, listing, rounding_style
from exactfit.verify.verdicts import Verdict

Taken = Mapping[Reference, Value]
Kept = Callable[[Reference, Value], Value]  # what is kept of an ingredient
_T_CRIT, _FREEDOM = refer("t_crit"), refer("df_resid")


@dataclass(frozen=True, eq=False)
class _Route:
    """A way to a statistic: a formula whose ingredients have ways of their own, or just its value."""

    goal: Reference
    formula: sympy.Expr | None = None
    parts: tuple[tuple[sympy.Symbol, _Route], ...] = ()

    @cached_property
    def starts(self) -> tuple[Reference, ...]:
        if self.formula is None:
            return (self.goal,)
        return tuple(dict.fromkeys(start for _symbol, part in self.parts for start in part.starts))

    @cached_property
    def steps(self) -> int:
        """Another name for the same number is no step."""
        own = self.formula is not None and not self.formula.is_Symbol
        return own + sum(part.steps for _symbol, part in self.parts)

    @cached_property
    def ingredients(self) -> tuple[Reference, ...]:
        """At any depth."""
        inner = (each for _symbol, part in self.parts for each in (part.goal, *part.ingredients))
        return tuple(dict.fromkeys(inner))

    def value(self, stats: Statistics, taken: Taken, kept: Kept = lambda _part, value: value) -> Value:
        if self.formula is None:
            return taken.get(self.goal) or stats[self.goal]
        values = {symbol: kept(part.goal, part.value(stats, taken, kept)) for symbol, part in self.parts}
        return value_of(self.formula, values)


class _Substitute(NamedTuple):
    """An ingredient that is taken from neither the page nor the fit."""

    taken: Taken
    how: str
    tries: float
    mistaken: bool = False


def _figures(used: Mapping[Reference, Verdict]) -> Taken:
    return {start: figure_of(verdict).value for start, verdict in used.items()}


def canonical(stats: Statistics, quantity: Reference) -> Hashable:
    """The same for Σx² and Σx·x, for Sxy and Syx, and for a parameter that is its own coefficient."""
    key, arguments = quantity.key, quantity.arguments
    if key in ("param", "coef") and arguments[0] in stats.places:
        own = key == "coef" or stats.meaning(arguments[0]) == sympy.Symbol(arguments[0])
        return ("coef", stats.places[arguments[0]]) if own else quantity
    if 0 < len(arguments) <= 2 and all(isinstance(each, DataFormula) for each in arguments):
        return key, frozenset(each.expr for each in arguments)
    return quantity


class _OtherFigures:
    """The figures that one wrong figure may have been computed from."""

    def __init__(self, case: Case, target: Verdict) -> None:
        self.stats, self.target, self.case = case.stats, target, case
        self.own = canonical(self.stats, target.claim.quantity)
        is_coefficient = target.claim.names_parameter and self.own != target.claim.quantity
        self.goal = target.claim.quantity.sibling("coef") if is_coefficient else target.claim.quantity
        self.place = {verdict: place for place, verdict in enumerate(case.verdicts)}
        # Of a figure that is printed twice, the last before the target counts.
        here = self.place[target]
        ordered = (*reversed(case.verdicts[here:]), *case.verdicts[:here])
        self.figures = {canonical(self.stats, each.claim.quantity): each for each in ordered}
        del self.figures[self.own]
        self._found: dict[tuple[Reference, int], list[_Route]] = {}
        self.printed, self.is_unprinted = cache(self._printed), cache(self._is_unprinted)

    def _printed(self, quantity: Reference) -> Verdict | None:
        return self.figures.get(canonical(self.stats, quantity))

    def is_off(self, quantity: Reference) -> bool:
        """It is on the page, and not exact."""
        return (verdict := self.printed(quantity)) is not None and verdict.verdict != "exact"

    def _is_unprinted(self, quantity: Reference) -> bool:
        return not (self.printed(quantity) or quantity.has(Trait.COUNT) or quantity == _T_CRIT)

    def _is_later(self, verdict: Verdict) -> bool:
        """The coefficients stand in the order of the equation, not in that of the work."""
        claims = verdict.claim, self.target.claim
        places = {self.stats.places[each.arguments[0]] for each in claims if each.names_parameter}
        return len(places) < 2 and self.place[verdict] > self.place[self.target]

    def tries(self, route: _Route) -> float:
        later = [each for each in self._used(route).values() if self._is_later(each)]
        unprinted = sum(map(self.is_unprinted, route.starts))
        return (
            1
            + priors.UNPRINTED_STEP * max(route.steps - 1, 0)
            + priors.UNPRINTED_FIGURE * unprinted
            + priors.LATER_FIGURE * any(each.verdict != "exact" for each in later)
        )

    def routes(self, goal: Reference, steps: int) -> list[_Route]:
        """The likeliest first."""
        if (goal, steps) not in self._found:
            found = []
            for formula in usual_formulas(self.stats, goal):
                symbols = [symbol for symbol, _part in formula.ingredients]
                choices = product(*(self._ways(part, steps - 1) for _symbol, part in formula.ingredients))
                for parts in islice(choices, 4 * priors.MOST_ROUTES):
                    found.append(_Route(goal, formula.expr, tuple(zip(symbols, parts, strict=True))))
            self._found[goal, steps] = sorted(found, key=self.tries)[: priors.MOST_ROUTES]
        return self._found[goal, steps]

    def _ways(self, part: Reference, steps: int) -> list[_Route]:
        """An ingredient is read off the page, or else is true or was itself computed from the page."""
        if canonical(self.stats, part) == self.own:
            return []
        if not steps or self.printed(part) or part.has(Trait.COUNT):
            return [_Route(part)]
        further = (route for route in self.routes(part, steps) if any(map(self.is_off, route.starts)))
        return [_Route(part), *further]

    def guess(self, value: Value, used: Iterable[Verdict], tries: float, also: Wording = "") -> Guess:
        used = sorted(used, key=self.place.__getitem__)
        how = partial(_text, used, also)
        values = {self.target.claim: value}
        return Guess("intermediate-rounding", how, values.get, tries, uses=tuple(used), follows=True)

    def _used(self, route: _Route) -> dict[Reference, Verdict]:
        return {start: verdict for start in route.starts if (verdict := self.printed(start))}

    def _substitutes(self, route: _Route) -> Iterator[_Substitute]:
        yield _Substitute({}, "", 0)
        if _T_CRIT in route.starts and not self.printed(_T_CRIT):
            for places, tries in priors.TABLE_VALUE.items():
                t = rounded(self.stats[_T_CRIT], places)
                how = _("The table value of t was taken as {t}.", t=numeral(t, places))
                yield _Substitute({_T_CRIT: Value.of(t)}, how, tries)
            t = rounded(one_sided_t(self.stats, self.stats[_T_CRIT]), 3)
            how = _("The one-sided table value of t was taken: {t}.", t=numeral(t, 3))
            yield _Substitute({_T_CRIT: Value.of(t)}, how, priors.CONVENTION, mistaken=True)
        if _FREEDOM in route.starts and self.goal.key in ("s", "s2"):
            for less, how in enumerate(OTHER_DIVISORS):
                yield _Substitute({_FREEDOM: self.stats["n"] - less}, how, priors.CONVENTION, mistaken=True)

    def as_printed(self, route: _Route) -> Iterator[Guess]:
        printed = self._used(route)
        remembered = [start for start, verdict in printed.items() if verdict.verdict == "rounded"]
        choices = (each for count in range(3) for each in combinations(remembered, count))
        for unrounded, substitute in product(choices, list(self._substitutes(route))):
            used = {start: verdict for start, verdict in printed.items() if start not in unrounded}
            if substitute.taken or any(map(self.is_off, used)):
                value = route.value(self.stats, {**_figures(used), **substitute.taken})
                tries = self.tries(route) + substitute.tries + priors.UNROUNDED_FIGURE * bool(unrounded)
                guess = self.guess(value, used.values(), tries, substitute.how)
                yield replace(guess, kind="convention", follows=False) if substitute.mistaken else guess

    def through_rule(self) -> Iterator[Guess]:
        """For a statistic that has no formula, but reads others: p from t."""
        used: dict[Verdict, None] = {}

        def change(definition: Definition) -> Value | None:
            if (verdict := self.printed(definition.reference)) and not definition.reference.has(Trait.COUNT):
                used[verdict] = None
                return figure_of(verdict).value
            return None

        value = self.target.claim.value_in(_FromPrinted(self.stats, self.target.claim.quantity, change))
        if any(each.verdict != "exact" for each in used):
            yield self.guess(value, list(used), 1)

    def with_unprinted(self, route: _Route) -> Iterator[Guess]:
        """Results on the way were rounded, one or all of them, to digits that are not on the page."""
        unprinted = tuple(filter(self.is_unprinted, route.ingredients))
        loose = unprinted if route.steps > 1 else [each for each in route.starts if not each.has(Trait.COUNT)]
        on_page = {figure_of(each).places for each in self.case.verdicts}
        for chosen, places in product(dict.fromkeys([*((each,) for each in loose), unprinted]), range(1, 6)):
            as_usual = places in on_page and not any(map(self.printed, chosen))
            tries = self.tries(route) * (priors.AS_THE_PAGE if as_usual else priors.INGREDIENTS)
            tries += priors.UNPRINTED_FIGURE * (len(chosen) - 1)
            if chosen and (as_usual or route.steps <= 1):
                yield from self._rounding(route, chosen, places, tries)

    def _rounding(
        self, route: _Route, chosen: Sequence[Reference], places: int, tries: float
    ) -> Iterator[Guess]:
        numbers = {}

        def kept(part: Reference, value: Value) -> Value:
            if part not in chosen or not value.defined or (number := rounded(value, places)) == value.known:
                return value
            numbers[part] = number
            return Value.of(number)

        def how() -> str:
            shown = listing((self._name(part), numeral(number, places)) for part, number in numbers.items())
            return _(
                "On the way, figures were {style}: {numbers}.", style=rounding_style(places), numbers=shown
            )

        used = {start: verdict for start, verdict in self._used(route).items() if start not in chosen}
        value = route.value(self.stats, _figures(used), kept)
        if numbers and all(numbers.values()):
            yield self.guess(value, used.values(), tries, how)

    def _name(self, part: Reference) -> object:
        return self.stats.meaning(part.arguments[0]) if part.key == "coef" else part.name


class _FromPrinted(Altered):
    """Works out one statistic afresh, and only changes what that reads itself."""

    def __init__(self, base: Statistics, goal: Reference, change: Alteration) -> None:
        super().__init__(base, change=change)
        self._goal = goal

    def _is_shared(self, reference: Reference) -> bool:
        return reference != self._goal


def _text(used: list[Verdict], also: Wording) -> str:
    figures = listing((each.claim.name, each.claim.figure.text.removeprefix("± ")) for each in used)
    first = _("It was computed from {numbers}.", numbers=figures) if used else ""
    return joined(filter(None, [first, also if isinstance(also, str) else also()]), " ")


def from_printed_figures(case: Case) -> Iterator[Guess]:
    for target in case.wrong:
        page = _OtherFigures(case, target)
        goal = page.goal
        for route in page.routes(goal, priors.MOST_STEPS):
            yield from page.as_printed(route)
        if not usual_formulas(case.stats, goal) and not goal.has(Trait.BY_ROW):
            yield from page.through_rule()


def from_printed_equation(case: Case) -> Iterator[Guess]:
    """Fitted values, residuals and all that is built on them."""
    stats, used = case.stats, tuple(each for each in case.verdicts if each.claim.names_parameter)
    if all(each.verdict == "exact" for each in used) or not case.has_one_curve:
        return
    fit = with_coefficients(stats, printed_coefficients(stats, used))
    yield Guess(
        "intermediate-rounding",
        _("It was computed from the printed coefficients."),
        lambda claim: None if claim.is_coefficient else claim.value_in(fit),
        priors.PRINTED_COEFFICIENTS,
        fit,
        uses=used,
        follows=True,
    )


def from_unprinted_figures(case: Case) -> Iterator[Guess]:
    for target in case.wrong:
        page = _OtherFigures(case, target)
        for route in page.routes(page.goal, priors.MOST_STEPS):
            yield from page.with_unprinted(route)
