"""The normal equations as a person sets them up: from rounded cells, sums, means or integrals."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations_with_replacement, product

import sympy

from exactfit.errors import ExactFitError
from exactfit.estimators.linear.regression import Regression
from exactfit.i18n import _, joined
from exactfit.numbers.enclosed import rounded
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.value import Value, total
from exactfit.problem.sums import Sums
from exactfit.stats import Statistics
from exactfit.syntax.numerals import numeral
from exactfit.verify.causes import priors
from exactfit.verify.causes.guess import (
    Case,
    Guess,
    Wording,
    by_fit,
    in_base,
    listing,
    rounding_style,
    style_tries,
)

Pair = tuple[sympy.Expr, sympy.Expr]
_ONE = sympy.S.One
_STYLES = [(places, cut) for cut in (False, True) for places in range(1, 7)]


def _pairs(fit: Regression) -> list[Pair]:
    return list(combinations_with_replacement(fit.scale.basis, 2))


def _solved(fit: Regression, sums: dict[Pair, Value], how: Wording, tries: float) -> Iterator[Guess]:
    """The fit from these sums, and the true ones for the rest."""
    if all(value.known is not None and value.known == fit.sums[pair].known for pair, value in sums.items()):
        return
    basis = fit.sums.basis
    rows = [[sums.get((j, k)) or sums.get((k, j)) or fit.sums[j, k] for k in basis] for j in basis]
    with suppress(ExactFitError, ZeroDivisionError):
        other = Regression(fit.problem, Sums(basis, ValueMatrix.of(rows), fit.source))
        yield by_fit("intermediate-rounding", how, Statistics(other), tries)


def _listed(fit: Regression, lead: str, sums: dict[Pair, Value], sign: str) -> str:
    needed = (*fit.scale.terms, fit.scale.target)
    products = {j * k: value for (j, k), value in sums.items() if j in needed and k in needed}
    named = (
        (sympy.Function(sign)(expr * (1 if fit.source.weight == 1 else sympy.Symbol("w"))), value)
        for expr, value in products.items()
        if expr not in (1, fit.scale.target**2)
    )
    return _("{lead}: {numbers}.", lead=lead, numbers=listing(named))


def shortcut(case: Case) -> Iterator[Guess]:
    """a = Σy/n and b = Σxy/Σx², or one of them: each normal equation is solved as if Σx were 0.

    Or the slope is a covariance over a variance with another divisor, as by Excel's COVAR and VAR.
    """
    fit = case.regression
    if fit is None or fit.constraints or not (case.by_hand and case.has_one_curve):
        return
    terms, target = fit.scale.terms, fit.scale.target
    if len(terms) != 2 or _ONE not in terms:
        return
    (x,), constant = (term for term in terms if term != _ONE), terms.index(_ONE)
    short = [fit.sums[term, target] / fit.sums[term, term] for term in terms]
    fields = {"sum": sympy.Function("sum")(x), "value": fit.sums[_ONE, x]}
    mean = _(
        "The intercept was taken as the mean of the response, as if {sum} were 0; it is {value}.", **fields
    )
    both = _("The short formulas for {sum} = 0 were used, but that sum is {value}.", **fields)
    only_mean = [short[j] if j == constant else fit.particular[j] for j in range(2)]
    for how, coefficients in ((mean, only_mean), (both, short)):
        yield by_fit("slip", how, Statistics(fit.at(coefficients)), priors.SHORTCUT)
    n = fit.source.n
    how = _("Of the covariance and the variance, one was divided by n and the other by n − 1.")
    for factor in (Value.of(n) / (n - 1), Value.of(n - 1) / n) if n and n > 2 else ():
        slope = fit.particular[1 - constant] * factor
        intercept = short[constant] - slope * fit.sums[_ONE, x] / fit.sums[_ONE, _ONE]
        coefficients = [intercept if j == constant else slope for j in range(2)]
        yield by_fit("slip", how, Statistics(fit.at(coefficients)), priors.SHORTCUT)


def rounded_sums(case: Case) -> Iterator[Guess]:
    """All sums or integrals, or those with the response; weights may be scaled to add up to n."""
    fit = case.regression
    if fit is None or not case.by_hand:
        return
    n, pairs = fit.source.n, _pairs(fit)
    right = [pair for pair in pairs if pair.count(fit.scale.target) == 1]
    scales = [Value.of(1), *([n / fit.sums[_ONE, _ONE]] if n and fit.source.weight != 1 else [])]
    for scale, chosen, (places, cut) in product(scales, (pairs, right), [(0, False), *_STYLES]):
        shown = {pair: Value.of(rounded(fit.sums[pair] * scale, places, cut)) for pair in chosen}
        style = rounding_style(places, cut)
        lead = _("The sums were {style}", style=style) if n else _("The integrals were {style}", style=style)
        if scale is not scales[0]:
            lead = _("With weights scaled to add up to n, the sums were {style}", style=style)
        sums = {pair: value / scale for pair, value in shown.items()}
        yield from _solved(
            fit,
            sums,
            partial(_listed, fit, lead, shown, "sum" if n else "integral"),
            style_tries(priors.SUMS, cut),
        )


def rounded_means(case: Case) -> Iterator[Guess]:
    """The means of the columns alone, or of their products too."""
    fit = case.regression
    if fit is None or not case.by_hand or case.rows is None or _ONE not in fit.scale.terms:
        return
    count, pairs = fit.sums[_ONE, _ONE], _pairs(fit)
    for chosen, (places, cut) in product((pairs, [pair for pair in pairs if _ONE in pair]), _STYLES):
        means = {pair: Value.of(rounded(fit.sums[pair] / count, places, cut)) for pair in chosen}
        lead = _("The means were {style}", style=rounding_style(places, cut))
        sums = {pair: mean * count for pair, mean in means.items()}
        yield from _solved(
            fit, sums, partial(_listed, fit, lead, means, "mean"), style_tries(priors.MEANS, cut)
        )


def rounded_cells(case: Case) -> Iterator[Guess]:
    """Logarithms, reciprocals and the like in the working table; then perhaps their products too."""
    fit, rows = case.regression, case.rows
    if fit is None or rows is None or not case.by_hand:
        return
    basis, source = fit.scale.basis, fit.source
    cells = {expr: [rows.value(expr, row) for row in range(rows.n)] for expr in (*basis, source.weight)}
    computed = [expr for expr in basis if not expr.is_Atom]
    bases = (False, True) if any(expr.func is sympy.log for expr in basis) else (False,)
    for common, products, places in product(bases, (False, True), range(1, 6)):
        factor = {expr: in_base(expr, common)[1] for expr in basis}
        table = {
            expr: [Value.of(rounded(cell / factor[expr], places)) for cell in cells[expr]]
            for expr in computed
        }
        sums, scale = {}, rows.n / fit.sums[_ONE, _ONE]  # books scale their weights to add up to n
        weights = [Value.of(rounded(weight * scale, places)) for weight in cells[source.weight]]
        for j, k in _pairs(fit):
            columns = weights, table.get(j, cells[j]), table.get(k, cells[k])
            terms = [w * left * right for w, left, right in zip(*columns, strict=True)]
            column = [rounded(term, places) for term in terms] if products else terms
            sums[j, k] = total(column) * factor[j] * factor[k] / scale
        first = [numeral(cell.known, places) for expr in computed[-1:] for cell in table[expr][:3]]
        how = partial(_cells_text, computed, first, places, products, common)
        if source.weight != 1:
            how = partial(_with_weights, how if computed or products else lambda: "", places)
        yield from _solved(
            fit, sums, how, priors.CELLS + priors.PRODUCTS * products + priors.VARIANT * common
        )


def _cells_text(
    columns: list[sympy.Expr], first: list[sympy.Expr], places: int, products: bool, common: bool
) -> str:
    style = rounding_style(places)
    if not columns:
        return _("The products in the working table were {style}.", style=style)
    names = [in_base(expr, common)[0] for expr in columns]
    text = _(
        "In the working table, the cells of {names} were {style} ({last}: {first}; …).",
        names=joined(names),
        style=style,
        last=names[-1],
        first=joined(first, "; "),
    )
    return _("{cells} So were the products.", cells=text) if products else text


def _with_weights(cells: Callable[[], str], places: int) -> str:
    weights = _("The weights were scaled to add up to n and {style}.", style=rounding_style(places))
    return joined(filter(None, [weights, cells()]), " ")
