"""Drawing the parameters of one variant, and why a draw may not do."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import count, pairwise

from flint import fmpq

from exactfit.exercises.assignment import MOST_PLACES, Allowed
from exactfit.exercises.design import Design, Designs, common_step, multiples, root
from exactfit.exercises.plan import Numbers, near, significant, sketched
from exactfit.i18n import _, later
from exactfit.model.scale import FITTED
from exactfit.numbers.digits import unit_of

# In the order in which they are found out.
REASONS = (
    UNDEFINED := _("the model has no value for such data and parameters. Change their ranges"),
    DEPENDENT := _("the terms are dependent at these points. Change the model or the variables' values"),
    NOT_NEAT := _(
        "no neat parameters other than 0 lie in their ranges and give short data. "
        "Widen the ranges, or give {@data_places} or {@measured=True}"
    ),
    REPEATED := _("the parameters' ranges hold too few different answers. Widen them"),
    OUTSIDE := _("the response leaves its range, which is below 1,000 unless you give one, as in y=0..5000"),
    STRENGTH := _(
        "no residuals with so few decimal places give this strength of fit. "
        "Change {@r2}, or give more {@rows} or {@data_places}"
    ),
    UNFITTED := _(
        "the fit of the rounded data fails or leaves the ranges. Widen them, or give more {@data_places}"
    ),
    UNASKED := later("{name} has no value, because {why}"),
)

_USUAL_DATA = Allowed(fmpq(-99_999, 100), fmpq(99_999, 100))
_USUAL_SPREAD = 20  # of the response, as one term moves it
_MANTISSAS = (2, 3, 4, 5, 7, 15)
# How many of `_check_shape`'s demands are made, how many powers of ten are tried each way, and which signs.
_SEARCHES = (
    (3, 1, [1]),
    (3, 2, [1]),
    (2, 6, [1]),
    (2, 2, [1, -1]),
    (2, 6, [1, -1]),
    (1, 2, [1, -1]),
    (1, 6, [1, -1]),
)
_TRIES = 400


class Miss(Exception):
    """This draw will not do. Its argument is one of REASONS."""


class Curves:
    """Draws parameters within the lecturer's ranges, and chooses the ranges that were not given."""

    def __init__(self, designs: Designs) -> None:
        self.plan, self.designs, self.random = designs.plan, designs, designs.random
        self.parameters = self.plan.model.parameters
        self.bounds = self.plan.allowed.get(self.plan.response.name)
        self.has_intercept = any(term.is_number for term in self.plan.terms)
        self.ranges, self.demands = dict(self.plan.allowed), 1
        pairs = zip(self.parameters, self.plan.terms, strict=True)
        is_free = any(term.is_number and name.name not in self.ranges for name, term in pairs)
        self.is_lifted = is_free and self.plan.is_plain and not self.bounds  # above 0, by its intercept
        ranges = (self.ranges.get(each.name) for each in self.parameters)
        free = max(1, sum(not each or each.low < each.high for each in ranges))
        # So many values of each parameter leave room for all the variants.
        self.choices = next(each for each in count(5) if each**free >= 2 * self.plan.assignment.variants)
        if not self.plan.is_plain:
            self._settle_ranges()

    def share(self) -> fmpq:
        return fmpq(self.random.randrange(1001), 1000)

    def _one_of(self, allowed: Allowed, step: fmpq | None = None) -> fmpq:
        """A multiple of `step`, or else a number of few digits."""
        if allowed.listed:
            if choices := [each for each in allowed.listed if step is None or (each / step).q == 1]:
                return self.random.choice(choices)
        elif step is None:
            number = allowed.low + self.share() * (allowed.high - allowed.low)
            roundings = (significant(number, digits) for digits in range(3, 2 * MOST_PLACES))
            if number := next(filter(allowed.holds, roundings), 0):
                return number
        elif (counts := multiples(allowed, step)) and (times := self.random.randint(counts[0], counts[-1])):
            return step * times
        raise Miss(NOT_NEAT)

    def _usual_range(self, term: Sequence[fmpq], curve: Sequence[fmpq], width: fmpq) -> Allowed:
        """Each term moves the response alike, and the intercept keeps it above 0, or within its bounds."""
        bounds = self.bounds
        if self.plan.assignment.is_system:
            return Allowed(-width * 2 / 3, width * 2 / 3 + 1)
        if spread := max(term) - min(term) if self.has_intercept else max(map(abs, term)):
            top = max(_USUAL_SPREAD / spread, width * 5 / 4)
            if bounds:
                room = bounds.high - bounds.low if self.has_intercept else max(bounds[:2], key=abs)
                top = room / spread / max(1, len(self.parameters) - 1)
            top *= self.random.choice((1, 1, -1)) if self.has_intercept else 1
            return Allowed(*sorted([top / 5, top]))
        r2 = self.plan.r2 and (self.plan.r2.low + self.plan.r2.high) / 2
        scatter = root((1 - r2) / r2) / 2 if r2 else fmpq(1, 10)  # as a share of the curve's own spread
        low = 1 + scatter * (max(curve) - min(curve)) - min(curve)
        high = low + max(fmpq(_USUAL_SPREAD, 2), width * abs(term[0]))
        if bounds:
            low, high = bounds.low - min(curve), bounds.high - max(curve)
        if low > high:
            raise Miss(OUTSIDE)
        return Allowed(*sorted([low / term[0], high / term[0]]))

    def plain(
        self, terms: Sequence[Sequence[fmpq]], curve: Sequence[fmpq], places: tuple[int, int] | None = None
    ) -> tuple[Numbers, Sequence[fmpq]]:
        """The parameters, and `curve` with their terms added. Those and these have at most `places`."""
        drawn = {}
        pairs = zip(self.parameters, terms, strict=True)
        for name, term in sorted(pairs, key=lambda pair: len(set(pair[1])) == 1):  # the intercept comes last
            if not any(term):
                raise Miss(DEPENDENT)
            allowed, step = self.ranges.get(name.name), None
            if places:
                own = unit_of(max(places[0], allowed.places if allowed else 0))
                step = 1 / common_step([1 / own, common_step(term) / unit_of(places[1])])
            allowed = allowed or self._usual_range(term, curve, (step or fmpq(0)) * self.choices)
            drawn[name] = self._one_of(allowed, step)
            curve = [y + drawn[name] * value for y, value in zip(curve, term, strict=True)]
        return {name: drawn[name] for name in self.parameters}, curve

    def other(self, design: Design, fixed: Numbers) -> tuple[Numbers, Numbers, Sequence[fmpq]]:
        """For a model that is not plain: the parameters, the coefficients, and the predictor's values."""
        drawn = {name: fixed.get(name) or self._one_of(self.ranges[name.name]) for name in self.parameters}
        scale = self.plan.scale
        coefficients = {name: sketched(formula, drawn) for name, formula in scale.definitions.items()}
        if None in coefficients.values() or not (curve := design.column(scale.predictor, coefficients)):
            raise Miss(UNDEFINED)
        self._check_shape(self.responses(design, curve))
        return drawn, coefficients, curve

    def responses(self, design: Design, on_scale: Sequence[fmpq]) -> list[fmpq]:
        pairs = zip(design.points, on_scale, strict=True)
        values = [sketched(self.plan.curve, {**point, FITTED: value}) for point, value in pairs]
        if None in values:
            raise Miss(UNDEFINED)
        return values

    def check_bounds(self, ys: Sequence[fmpq]) -> None:
        if not (self.bounds or _USUAL_DATA).holds(*ys) or (self.is_lifted and min(ys) <= 0):
            raise Miss(OUTSIDE)

    def _check_shape(self, ys: Sequence[fmpq]) -> None:
        """With more `demands` the curve looks more like one in a textbook."""
        self.check_bounds(ys)
        low, high, bounds = min(ys), max(ys), self.bounds
        gap = max(after - before for before, after in pairwise(sorted(ys)))
        is_wide = 0 < 2 * low < high < 15 * low and 2 * high > 1
        if bounds:
            is_wide = 5 * (high - low) > bounds.high - bounds.low
        looks = [low < high, is_wide and 3 * gap < 2 * (high - low), bounds or 8 < high < 100]
        if not all(looks[: self.demands]):
            raise Miss(OUTSIDE)

    def _settle_ranges(self) -> None:
        """Parameters with no range stay near the first round numbers that give a sensible curve."""
        free, choice = [each for each in self.parameters if each.name not in self.ranges], self.random.choice
        for demands, reach, signs in _SEARCHES if free else ():
            self.demands, places = demands, range(1 - reach, 1 + reach)
            for _try in range(_TRIES):
                trial = {name: choice(signs) * choice(_MANTISSAS) * unit_of(choice(places)) for name in free}
                with suppress(Miss):
                    self.other(self.designs.draw(), trial)
                    self.ranges |= {name.name: near(value) for name, value in trial.items()}
                    return
        self.ranges |= {name.name: near(fmpq(1)) for name in free}
