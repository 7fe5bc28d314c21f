"""Drawing variants, a curve and then its residuals, until enough of them meet all that was asked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from random import Random
from typing import Any

from flint import fmpq, fmpq_mat

from exactfit.api.fits import Fit, fit_for
from exactfit.errors import DataError, DomainError, OptionError, UndecidedError
from exactfit.exercises import curves as c
from exactfit.exercises.assignment import MOST_PLACES, Allowed, places_of
from exactfit.exercises.curves import Curves, Miss
from exactfit.exercises.design import Design, Designs, coordinates, deviations, dot, root
from exactfit.exercises.plan import Numbers, Plan, request_of, significant
from exactfit.i18n import _, current_language, filled
from exactfit.numbers.digits import magnitude, to_places, unit_of
from exactfit.numbers.enclosed import rounded
from exactfit.progress import tracked

_PATIENCE = 600  # draws in a row that fail; one that needed a fit counts as _FIT_COST of them
_FIT_COST = 10
_NEAT_R2, _MEASURED_R2, _SYSTEM_R2 = (
    Allowed(fmpq(low, 1000), fmpq(high, 1000)) for low, high in ((950, 995), (980, 997), (750, 985))
)


@dataclass(frozen=True, eq=False)
class Variant:
    """`data` are the columns as printed; for Ax = b, those of A and then b."""

    number: int
    data: dict[str, list[Decimal]]
    fit: Fit
    entries: Mapping[str, Any]  # of its problem in the key


def _decimal(number: fmpq, places: int) -> Decimal:
    return Decimal(f"{int(number / unit_of(places))}e-{places}")


def _less(one: Sequence[fmpq], other: Sequence[fmpq]) -> list[fmpq]:
    return [a - b for a, b in zip(one, other, strict=True)]


class _Drawing:
    """All the variants with the same places in the data, and so about equally hard.

    `fineness` is the places of neat parameters; measured data with no `places` get so many more than usual.
    """

    def __init__(self, curves: Curves, is_neat: bool, places: int | None, fineness: int) -> None:
        self.curves, self.plan = curves, curves.plan
        self.is_neat, self.places, self.fineness = is_neat, places, fineness
        self.is_system = self.plan.assignment.is_system
        self.r2 = self.plan.r2 or (_SYSTEM_R2 if self.is_system else _NEAT_R2 if is_neat else _MEASURED_R2)
        self.answers: set[tuple[fmpq, ...]] = set()
        self.variants: list[Variant] = []
        self.misses: Counter[str] = Counter()
        self.unasked: str = ""  # why a figure last had no value

    def run(self) -> bool:
        for number in tracked(range(1, self.plan.assignment.variants + 1), _("Drawing variants")):
            self.misses.clear()
            while len(self.variants) < number:
                try:
                    self.variants.append(self._variant(number))
                except Miss as miss:
                    self.misses[miss.args[0]] += _FIT_COST if miss.args[0] in (c.UNFITTED, c.UNASKED) else 1
                    if self.misses.total() > _PATIENCE:
                        return False
        return True

    def _variation(self, curve: Sequence[fmpq], offset: Sequence[fmpq]) -> fmpq:
        """Of the unknown part of the curve about its mean; but a given R² is taken as the fit takes it."""
        is_centred = (
            self.curves.has_intercept or self.plan.assignment.direct or not (self.plan.r2 or self.is_system)
        )
        curve = curve if self.plan.r2 else _less(curve, offset)
        spread = deviations(curve) if is_centred else curve
        return dot(spread, spread)

    def _residuals(self, terms: Sequence[Sequence[fmpq]], variation: fmpq) -> list[fmpq]:
        """Bell-shaped numbers, orthogonal to the terms and as large as the strength of the fit wants."""
        share, basis = self.curves.share, fmpq_mat(terms)
        if basis.rank() < len(terms):
            raise Miss(c.DEPENDENT)
        r2 = self.r2.low + (self.r2.high - self.r2.low) * (share() * 8 + 1) / 10
        noise = [share() - share() for _row in terms[0]]
        noise = [to_places(each, 12) for each in _less(noise, (coordinates(basis, noise) * basis).entries())]
        if not (any(noise) and variation):
            raise Miss(c.STRENGTH)
        factor = root(variation * (1 - r2) / r2 / dot(noise, noise))
        return [factor * each for each in noise]

    def _check_new(self, parameters: Numbers) -> None:
        if tuple(parameters.values()) in self.answers:
            raise Miss(c.REPEATED)

    def _neat_data(self, design: Design) -> tuple[Numbers, list[fmpq]]:
        if design.exact is None or self.places is None:
            raise Miss(c.NOT_NEAT)
        if design.kernel is None:
            raise Miss(c.DEPENDENT)
        (*terms, offset), unit = design.exact, unit_of(self.places)
        parameters, curve = self.curves.plain(terms, offset, (self.fineness, self.places))
        if any((y / unit).q > 1 for y in curve):
            raise Miss(c.NOT_NEAT)
        self._check_new(parameters)
        self.curves.check_bounds(curve)
        variation = self._variation(curve, offset)
        wanted = coordinates(design.kernel, [each / unit for each in self._residuals(terms, variation)])
        nearest = fmpq_mat([[to_places(each, 0) for each in wanted.entries()]])
        residuals = (nearest * design.kernel * unit).entries()
        is_spread = 2 * sum(map(bool, residuals)) > len(residuals)
        total = self._variation(observed := _less(curve, residuals), offset)
        if not (is_spread and total and self.r2.holds(1 - dot(residuals, residuals) / total)):
            raise Miss(c.STRENGTH)
        return parameters, observed

    def _measured_data(self, design: Design) -> tuple[Numbers, list[fmpq]]:
        plan = self.plan
        zeros = dict.fromkeys(plan.model.parameters, fmpq(0))
        parameters, coefficients, curve = (
            (zeros, zeros, ()) if plan.is_plain else self.curves.other(design, {})
        )
        terms = [column for term in plan.terms if (column := design.column(term, coefficients))]
        offset = design.column(plan.scale.predictor, zeros) if plan.is_plain else [fmpq(0)] * plan.rows
        if len(terms) < len(plan.terms) or offset is None:
            raise Miss(c.UNDEFINED)
        if plan.is_plain:
            parameters, curve = self.curves.plain(terms, offset)
        self._check_new(parameters)
        ys = self.curves.responses(
            design, _less(curve, self._residuals(terms, self._variation(curve, offset)))
        )
        self.curves.check_bounds(ys)
        if self.places is None:  # the data's spread gets three digits
            usual = 2 - magnitude(max(ys) - min(ys) or fmpq(1))
            self.places = min(MOST_PLACES, max(0, usual) + self.fineness)
        return parameters, [to_places(y, self.places) for y in ys]

    def _variant(self, number: int) -> Variant:
        plan, design = self.plan, self.curves.designs.draw()
        parameters, ys = (self._neat_data if self.is_neat else self._measured_data)(design)
        self.curves.check_bounds(ys)
        data = {
            name.name: [_decimal(x, places_of(x)) for x in column]
            for name, column in zip(plan.variables, design.columns, strict=True)
        }
        data[plan.response.name] = [_decimal(y, self.places or 0) for y in ys]
        start = {name.name: _decimal(value, places_of(value)) for name, value in parameters.items()}
        entries = plan.entries(data, start)
        try:
            fit = fit_for(request_of(entries), current_language())
            answer = self._answer(fit, parameters)
        except (DataError, DomainError, UndecidedError):
            raise Miss(c.UNFITTED) from None
        self._check_asked(fit)
        self.answers |= {answer, tuple(parameters.values())}
        return Variant(number, data, fit, entries)

    def _answer(self, fit: Fit, drawn: Numbers) -> tuple[fmpq, ...]:
        """The solver's, from the data as printed, if it is new and is what was asked for."""
        plan, r2 = self.plan, fit.statistics["r2"]
        if fit.n != plan.rows or not all(value.defined for value in fit.params.values()):
            raise Miss(c.UNFITTED)
        found = {name: rounded(value, 2 * MOST_PLACES) for name, value in fit.params.items()}
        answer = tuple(each if self.is_neat else significant(each, 3) for each in found.values())
        given = (plan.assignment.values or {}).items()
        holds = [
            answer not in self.answers,
            *(20 * abs(found[name.name] - value) <= abs(value) for name, value in drawn.items()),
            *(allowed.holds(found[name]) for name, allowed in given if name in found and not allowed.listed),
        ]
        if (plan.r2 or not self.is_neat) and r2.defined:
            holds += [(strength := rounded(r2, 2 * MOST_PLACES)) < 1, not plan.r2 or plan.r2.holds(strength)]
        if not all(holds):
            raise Miss(c.UNFITTED)
        return answer

    def _check_asked(self, fit: Fit) -> None:
        for name in self.plan.assignment.ask:
            if not (value := fit.stat(name)).defined:
                self.unasked = filled(c.UNASKED, name=name, why=value.reason)
                raise Miss(c.UNASKED)


def _finenesses(plan: Plan, is_neat: bool) -> Iterator[tuple[int | None, int]]:
    """The places of the data and the fineness, the shortest first. Longer parameters need longer data."""
    asked, own = plan.assignment.data_places, plan.data_places
    if not is_neat:
        yield from [(asked, 0)] if asked is not None else dict.fromkeys([(own, 0), (None, 0), (None, 1)])
        return
    of_parameters, of_variables = (
        max((plan.allowed[each.name].places for each in names if each.name in plan.allowed), default=0)
        for names in (plan.model.parameters, plan.variables)
    )
    first = own if own is not None else 0 if plan.assignment.is_system else 1
    last = max(2, first + 1, of_parameters and of_parameters + of_variables)
    for places in range(first, min(MOST_PLACES, last) + 1) if asked is None else [asked]:
        yield from ((places, fineness) for fineness in range(min(1, places), places + 1)[:3])


def drawn_variants(plan: Plan) -> tuple[list[Variant], bool]:
    """The variants, and whether their parameters are neat."""
    asked = plan.assignment
    curves = Curves(Designs(plan, Random(int(asked.seed))))
    is_neat = plan.is_plain and not asked.measured and all(curves.designs.draw().exact for _try in range(5))
    failed = []
    for places, fineness in _finenesses(plan, is_neat):
        drawing = _Drawing(curves, is_neat, places, fineness)
        if drawing.run():
            return drawing.variants, is_neat
        failed.append(drawing)
    best = max(reversed(failed), key=lambda drawing: len(drawing.variants))
    # Of the checks that many draws failed, the last is the one that no draw got past.
    reason: str = next(
        each for each in reversed(c.REASONS) if 10 * best.misses[each] >= max(best.misses.values())
    )
    reason = best.unasked if reason is c.UNASKED else reason
    fields = {"found": len(best.variants), "count": asked.variants, "reason": reason}
    if best.variants:
        raise OptionError(_("Only {found} of {count} variants were found: {reason}.", **fields))
    raise OptionError(_("No variant was found: {reason}.", reason=reason))
