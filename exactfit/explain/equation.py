"""The fitted equation, with enough digits to reproduce the fitted values."""

from __future__ import annotations

import math
from collections.abc import Mapping

import sympy
from flint import arb

from exactfit.explain import formulas as f
from exactfit.explain.display import DIGITS, decimals, exact_form, finer
from exactfit.explain.steps import Chain, Content, chain, equation
from exactfit.i18n import Message, joined, ngettext
from exactfit.model import LinearForm
from exactfit.numbers.precision import FIRST_BITS, working
from exactfit.numbers.value import Value, value_of
from exactfit.stats import Statistics

_SLACK_DIGITS = 1  # at 6 digits, the fitted values keep 5 digits of the response's spread
_SIZE_BITS = 40


def slope_product(stats: Statistics, left: sympy.Expr, right: sympy.Expr) -> Value:
    """Σ w·left·right, of two of the model's derivatives at the fit. A linear model has that sum already."""
    if isinstance(stats.scale, LinearForm):
        return stats.estimate.sums[left, right]
    return stats.source.total(stats.source.weight * left * right, stats.estimate.values)


def equation_digits(stats: Statistics, digits: int = DIGITS) -> int:
    """Terms that nearly cancel, as in a parabola over the years, need more digits than the result shows."""
    scale = stats.scale
    values = {sympy.Symbol(name): value for name, value in stats.estimate.params.items()}
    spreads = [stats[name] for name in ("tss_centered", "tss_uncentered")]
    if stats.model.implicit:  # the residuals are to keep about two digits
        spreads = [stats["rss"] * 10**4, slope_product(stats, scale.response, scale.response)]
    spread = next((each for each in spreads if each.is_zero() is False), None)
    if spread is None or not all(value.defined and not value.from_symbols for value in values.values()):
        return digits
    # Sizes need few digits, and more would cost another pass over the rows.
    known = [spread, *values.values()]
    sharp = all(each.ball(FIRST_BITS).rel_accuracy_bits() > _SIZE_BITS for each in known)
    with working(bits := FIRST_BITS if sharp else 2 * FIRST_BITS):
        reach = arb(0)  # how far the fitted values move when every parameter changes by its own size
        for coefficient, slope in zip(scale.coefficients, scale.gradient, strict=True):
            squares = slope_product(stats, slope, slope)
            definition = scale.definitions[coefficient]
            for name in definition.free_symbols & values.keys():
                change = (
                    values[name] if definition == name else value_of(name * definition.diff(name), values)
                )
                reach += abs(change.ball(bits)) * squares.ball(bits).abs_upper().sqrt()
        lost = float(((reach.abs_upper() / spread.ball(bits).sqrt()).log() / arb.const_log10()).mid())
    extra = math.ceil(lost + math.log10(5) - _SLACK_DIGITS) if math.isfinite(lost) else 0
    return finer(digits, max(0, extra - 1))


def _with_numbers(stats: Statistics, numbers: Mapping[str, f.Formula]) -> Chain:
    def filled(side: f.Formula) -> f.Formula:
        if not side.has(*stats.model.parameters):
            return side
        side = f.replaced(side, {sympy.Symbol(name): number for name, number in numbers.items()})
        if side.is_Add:  # a term whose coefficient is exactly zero is left out
            return f.total(*(term for term in side.args if 0 not in sympy.Mul.make_args(term)))
        return side

    return equation(filled(stats.model.left.typed), filled(stats.model.right.typed))


def exact_equation(stats: Statistics) -> Chain | None:
    """With fractions or closed forms, if they are all short."""
    values = stats.estimate.params
    numbers = {name: form for name, value in values.items() if (form := exact_form(value)) is not None}
    return _with_numbers(stats, numbers) if len(numbers) == len(values) else None


def decimal_equation(stats: Statistics, digits: int = DIGITS) -> Chain | None:
    """None if a parameter has no value."""
    params = stats.estimate.params
    if not all(value.defined for value in params.values()):
        return None
    enough = equation_digits(stats, digits)
    return _with_numbers(stats, {name: decimals(value, enough) for name, value in params.items()})


def model_equation(stats: Statistics) -> Chain:
    return chain(stats.model.left.typed, stats.model.right.typed)


def system_opening(stats: Statistics) -> Message:
    """In place of the model of Ax = b."""
    return ngettext(
        "Least squares for {n} equation in {unknowns}.",
        "Least squares for {n} equations in {unknowns}.",
        stats.source.n or 0,
        unknowns=joined(stats.model.parameters),
    )


def caption(stats: Statistics) -> Content:
    """The model, unless that is one of our own making."""
    return "" if stats.problem.is_system else model_equation(stats)


def _multiple(coefficient: f.Formula, term: f.Formula) -> f.Formula:
    """2·p·x, not p·2·x."""
    if term.is_Mul and term.args[0].is_Integer and term.args[0] > 1:
        return f.product(term.args[0], coefficient, *term.args[1:])
    return f.product(coefficient, term)


def linear_right_side(form: LinearForm) -> f.Formula:
    """The predictor with its terms in the user's order: A + b·ln x."""
    terms = [
        coefficient if term == 1 else _multiple(coefficient, term)
        for coefficient, term in zip(form.coefficients, form.shown_terms, strict=True)
    ]
    return f.total(*terms, *([f.ordered(form.offset)] if form.offset != 0 else []))
