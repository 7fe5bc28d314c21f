"""Going on from a fit with rounded coefficients, fitted values or residuals."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from operator import sub
from typing import Final, NamedTuple

import sympy

from exactfit.i18n import _, joined, ngettext
from exactfit.model import LinearForm
from exactfit.numbers.enclosed import rounded
from exactfit.numbers.value import Operand, Value, total, value_of
from exactfit.problem.rows import Rows
from exactfit.stats import Statistics
from exactfit.stats.catalogue import Trait
from exactfit.stats.overall import weighted_mean
from exactfit.stats.predictions import curve
from exactfit.syntax.numerals import numeral
from exactfit.verify.altered import coefficients_of, replacing, with_coefficients
from exactfit.verify.causes import priors
from exactfit.verify.causes.following import from_printed_equation
from exactfit.verify.causes.guess import (
    Case,
    Guess,
    approximately,
    by_fit,
    figure_of,
    in_base,
    listing,
    rounding_style,
    style_tries,
)
from exactfit.verify.claim import Claim
from exactfit.verify.verdicts import Verdict

_KIND: Final = "intermediate-rounding"


class _Coefficients(NamedTuple):
    how: str  # says how they were taken
    fit: Statistics  # the fit that has them
    tries: float
    usual: bool = True  # enough to work the rows from
    uses: tuple[Verdict, ...] = ()


def _to_places(values: Iterable[Value], places: int) -> list[Value]:
    return [Value.of(rounded(value, places)) for value in values]


def _taken_coefficients(case: Case) -> Iterator[_Coefficients]:
    stats, estimate = case.stats, case.stats.estimate
    for places, cut in product(range(7), (False, True)):
        style = rounding_style(places, cut)
        params = {name: rounded(value, places, cut) for name, value in estimate.params.items()}
        numbers = listing((sympy.Symbol(name), numeral(value, places)) for name, value in params.items())
        coefficients = coefficients_of(estimate, {name: Value.of(value) for name, value in params.items()})
        if all(value.defined for value in coefficients) and all(params.values()):
            how = _("The coefficients were first {style}: {numbers}.", style=style, numbers=numbers)
            tries = style_tries(priors.COEFFICIENTS, cut)
            usual = places in priors.USUAL_PLACES and not cut
            yield _Coefficients(how, with_coefficients(stats, coefficients), tries, usual)


def _rounded_slopes(case: Case) -> Iterator[_Coefficients]:
    """The intercept is taken from them, and kept in full."""
    fit, stats = case.regression, case.stats
    if fit is None or fit.constraints or sympy.S.One not in fit.scale.terms or len(fit.scale.terms) < 2:
        return
    place = fit.scale.terms.index(sympy.S.One)
    *means, level = (weighted_mean(stats, expr) for expr in (*fit.scale.terms, fit.scale.target))
    names = [fit.scale.definitions[symbol] for symbol in fit.scale.coefficients]
    for places in range(1, 6):
        slopes = {j: value for j, value in enumerate(_to_places(fit.particular, places)) if j != place}
        intercept = level - total(value * means[j] for j, value in slopes.items())
        numbers = listing((names[j], numeral(value.known, places)) for j, value in slopes.items())
        how = _("The intercept was computed from the means and {numbers}.", numbers=numbers)
        yield _Coefficients(
            how, with_coefficients(stats, [slopes.get(j, intercept) for j in range(len(names))]), priors.MEANS
        )


def rounded_coefficients(case: Case) -> Iterator[Guess]:
    """Forecasts and sums of squares from rounded coefficients, or from rounded rows."""
    if not case.by_hand or all(each.claim.is_coefficient for each in case.wrong):
        return
    taken: list[_Coefficients] = []
    if case.has_one_curve:
        taken = list(_taken_coefficients(case))
        for each in (*taken, *_rounded_slopes(case)):
            yield by_fit(_KIND, each.how, each.fit, each.tries, lambda claim: not claim.is_coefficient)
    if case.rows and case.any_wrong(Trait.FROM_RESIDUALS):
        printed = [
            _Coefficients(it.worded, it.other_fit, 1, uses=it.uses)
            for it in from_printed_equation(case)
            if it.other_fit
        ]
        for each in [_Coefficients("", case.stats, 1), *printed, *(each for each in taken if each.usual)]:
            yield from _rounded_rows(case, case.rows, each)


def _rounded_rows(case: Case, rows: Rows, coefficients: _Coefficients) -> Iterator[Guess]:
    before, stats = coefficients.how, coefficients.fit
    cells = list(map(rows.values, range(rows.n)))
    fitted = [value_of(curve(stats), {**stats.estimate.values, **row}) for row in cells]
    observed, weights = (
        [value_of(expr, row) for row in cells] for expr in (stats.model.left.expr, stats.source.weight)
    )
    rss_key = "rss_original" if stats.scale.transformed else "rss"

    def guess(how: str, squares: Iterable[Operand], percentages: Sequence[Operand] = ()) -> Guess:
        sums = {rss_key: total(squares)} | ({"sum_ape": total(percentages)} if percentages else {})
        other_fit = replacing(stats, **sums)
        return Guess(
            _KIND,
            joined([before, how] if before else [how], " "),
            lambda claim: claim.value_in(other_fit) if claim.quantity.has(Trait.FROM_RESIDUALS) else None,
            priors.ROWS_AFTER * coefficients.tries if before else priors.ROWS,
            uses=coefficients.uses,
            follows=True,
        )

    def squared(residuals: Iterable[Value]) -> list[Value]:
        return [w * e * e for w, e in zip(weights, residuals, strict=True)]

    def percents(values: list[Value]) -> list[Value]:
        pairs = zip(values, observed, strict=True) if case.any_wrong(Trait.PERCENT) else ()
        return [abs(1 - value / y) * 100 for value, y in pairs]

    residuals = list(map(sub, observed, fitted))
    terms, errors = squared(residuals), percents(fitted)
    for places in range(5):
        style, near = rounding_style(places), _to_places(fitted, places)
        how = _("The fitted values were {style} before the residuals were taken.", style=style)
        yield guess(how, squared(map(sub, observed, near)), percents(near))
        how = _("The residuals were {style} before they were squared.", style=style)
        yield guess(how, squared(_to_places(residuals, places)))
        how = _("Each row's term was {style} before they were added.", style=style)
        yield guess(how, _to_places(terms, places), _to_places(errors, places))


def rounded_linear_coefficients(case: Case) -> Iterator[Guess]:
    """ln a or lg a was rounded before a was taken from it, or the slope −E/R before E was."""
    stats, scale = case.stats, case.stats.scale
    if not isinstance(scale, LinearForm) or not case.by_hand or not case.has_one_curve:
        return
    # A book plots against 1/T, not against −1/(8.314·T).
    plotted = [stats.model.look.split(term)[0] for term in scale.terms]
    plotted = [sympy.S.One if by == -1 else by for by in plotted]
    meanings = [
        scale.definitions[symbol] * by for symbol, by in zip(scale.coefficients, plotted, strict=True)
    ]
    derived = [j for j, meaning in enumerate(meanings) if not (meaning.is_Symbol or (-meaning).is_Symbol)]
    if not derived:
        return
    for common in (False, True) if scale.change == "logarithm" else (False,):
        names, bases = zip(*(in_base(each, common) for each in meanings), strict=True)
        names = tuple(name if by == 1 else _("slope") for name, by in zip(names, plotted, strict=True))
        factors = [base / Value.of(by) for base, by in zip(bases, plotted, strict=True)]
        values = [value / by for value, by in zip(stats.estimate.particular, factors, strict=True)]
        for style, places, cut, tries in _linear_styles(case, values):
            numbers = [rounded(value, at, cut) for value, at in zip(values, places, strict=True)]
            how = _(
                "The coefficients of the linearised model were first {style}: {numbers}.",
                style=style,
                numbers=listing(
                    zip(names, map(numeral, numbers, (max(at, 0) for at in places)), strict=True)
                ),
            )
            other_fit = with_coefficients(
                stats, [by * number for number, by in zip(numbers, factors, strict=True)]
            )
            yield by_fit(
                _KIND, how, other_fit, tries + priors.VARIANT * common, partial(_is_derived, stats, derived)
            )


def _is_derived(stats: Statistics, derived: list[int], claim: Claim) -> bool:
    """A coefficient that is printed as it was found says nothing of how it was rounded for the next step."""
    return not claim.names_parameter or stats.places[claim.arguments[0]] in derived


def _linear_styles(case: Case, values: list[Value]) -> Iterator[tuple[str, list[int], bool, float]]:
    """The words, each value's decimal places, whether it is cut there, and the tries."""
    for places, cut in product(range(1, 7), (False, True)):
        yield (
            rounding_style(places, cut),
            [places] * len(values),
            cut,
            style_tries(priors.LINEAR_COEFFICIENTS, cut),
        )
    readings = (figure_of(each) for each in case.wrong if each.claim.key == "param")
    answers = {each.digits for each in readings if each.places is not None}
    sizes = [abs(approximately(value)) for value in values]
    if not all(0 < size < math.inf for size in sizes):
        return
    for digits in range(2, 6):
        style = ngettext("rounded to {n} significant digit", "rounded to {n} significant digits", digits)
        tries = priors.AS_THE_ANSWER if digits in answers else priors.COEFFICIENTS
        yield style, [digits - 1 - math.floor(math.log10(size)) for size in sizes], False, tries
