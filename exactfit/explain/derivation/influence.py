"""Workings of what the catalogue takes straight from the rows: leverage, a weighted residual and PRESS."""

from __future__ import annotations

from collections.abc import Mapping

from exactfit.estimators.linear.regression import Regression
from exactfit.explain import formulas as f
from exactfit.explain.derivation.notation import Term, abridged
from exactfit.explain.derivation.worked import WorkedStatistics
from exactfit.explain.display import shown
from exactfit.explain.signs import response_sign, row_letter, unused_symbol
from exactfit.explain.steps import Block, Content, Paragraph, Table, chain
from exactfit.i18n import _
from exactfit.numbers.value import Value, value_of
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.catalogue import Reference, refer
from exactfit.stats.influence import residual_key
from exactfit.stats.overall import sole_slope
from exactfit.stats.residuals import in_row, listed_rows

_LARGEST_PRODUCT = 4
_MOST_ROWS, _KEPT_ROWS = 30, 9


def own_working(worked: WorkedStatistics, name: Reference) -> list[Block]:
    """Nothing for a statistic that has none."""
    working = _WORKINGS.get((name.key, name.statistic.takes))
    return working(worked, name) if working else []


def _is_plain_line(worked: WorkedStatistics) -> bool:
    stats = worked.stats
    is_plain = stats.source.weight == 1 and not stats.problem.comparisons and stats.problem.data is not None
    return is_plain and sole_slope(stats) is not None


def leverage_at(
    worked: WorkedStatistics,
    name: Reference,
    point: Mapping[f.Formula, Value],
    signs: Mapping[f.Formula, f.Formula] = {},
) -> list[Block]:
    """1/n + (x − x̄)²/Sxx for a line, else the row of terms on both sides of the inverse normal matrix."""
    stats, fit = worked.stats, worked.stats.estimate
    if not isinstance(fit, Regression) or len(fit.scale.terms) > _LARGEST_PRODUCT:
        return [worked.stated(name)]
    row = [value_of(term, point) for term in fit.scale.terms]
    place = sole_slope(stats)
    if place is None or not _is_plain_line(worked):
        numbers, inverse = worked.formatter.alike(row), worked.formatter.square(fit.unit_covariance)
        factors = [f.Matrix(numbers), inverse, f.column(numbers)]
        if name.statistic.is_of(int):
            factors.insert(0, worked.formatter.one(value_of(stats.source.weight, point)))
        return [worked.stated(name, f.times(*factors))]
    expr, x = fit.scale.terms[place], fit.scale.shown_terms[place]
    if -expr in stats.letters or Term.of(expr, x).negative:  # the sign drops out of the square
        expr, x, row[place] = -expr, Term.of(expr, x).size, -row[place]
    term = DataFormula(expr, x)
    names = [refer("n"), refer("mean", term), refer("sxy", term, term)]

    def formula(at: f.Formula, n: f.Formula, mean: f.Formula, spread: f.Formula) -> f.Formula:
        return f.total(f.quotient(1, n), f.quotient(f.power(f.difference(at, mean), 2), spread))

    if name.statistic.is_of(int):
        letter = stats.letters.get(expr)
        at = f.indexed(x, point, name.arguments[0]) if letter is None else f.sub(letter, name.arguments[0])
    else:
        at = f.replaced(x, {key: signs.get(key, shown(value)) for key, value in point.items()})
    numbers = worked.formatter.alike([row[place], *(stats[name] for name in names)])
    return [
        *worked.prepared(*names),
        worked.stated(name, formula(at, *map(worked.sign, names)), formula(*numbers)),
    ]


def _leverage(worked: WorkedStatistics, name: Reference) -> list[Block]:
    stats, (row,) = worked.stats, name.arguments
    if _is_plain_line(worked):
        sentence = _("The leverage of row {row} grows with its distance from the mean:", row=row)
    elif isinstance(stats.estimate, Regression):
        sentence = _(
            "For the leverage of row {row}, we multiply the inverse of the normal matrix by the row's terms "
            "on both sides, and by any weight:",
            row=row,
        )
    else:
        sentence = _("The leverage of row {row} is that of the model linearised at the minimum:", row=row)
    point = {column: in_row(stats, column, row) for column in listed_rows(stats).columns}
    return [Paragraph(sentence), *leverage_at(worked, name, point)]


def _weighted_residual(worked: WorkedStatistics, name: Reference) -> list[Block]:
    stats, (row,) = worked.stats, name.arguments
    exprs = (stats.scale.response, stats.scale.predictor, stats.source.weight)
    observed, fitted, weight = worked.formatter.alike(in_row(stats, expr, row) for expr in exprs)
    gap, fields = f.difference(observed, fitted), {"row": row, "response": response_sign(stats)}
    if stats.source.weight == 1:
        sentence = _("In row {row}, the observed less the fitted {response} is", **fields)
        return [Paragraph(sentence), worked.stated(name, gap)]
    sentence = _(
        "In row {row}, the root of the weight times the observed less the fitted {response} is", **fields
    )
    return [Paragraph(sentence), worked.stated(name, f.product(f.root(weight), gap))]


def _press(worked: WorkedStatistics, name: Reference) -> list[Block]:
    stats, index = worked.stats, unused_symbol(worked.stats.problem, "i", "j", "l")
    keys = (residual_key(stats), "leverage", "deleted_residual")
    residual, leverage, deleted = (f.sub(row_letter(stats, key), index) for key in keys)
    rows = abridged(stats.ordinals, None, _MOST_ROWS, _KEPT_ROWS)
    values = [[stats[key, row] for row in rows if row is not None] for key in keys]
    counts = [in_row(stats, stats.problem.count, row) for row in rows if row is not None]
    squares = [count * each**2 for count, each in zip(counts, values[-1], strict=True)]
    square = f.times(
        *[f.sub(stats.problem.count, index)] if stats.problem.counts else [], f.power(deleted, 2)
    )
    lines = zip(*map(worked.formatter.column, [*values, squares]), strict=True)
    body: list[list[Content]] = [[f.DOTS] * 5 if row is None else [row, *next(lines)] for row in rows]
    sentence = _(
        "The fit to the other rows misses a row by {deleted}, where {residual} is the {label} "
        "and {leverage} the leverage.",
        deleted=chain(deleted, f.quotient(residual, f.difference(1, leverage))),
        residual=residual,
        label=refer(keys[0], 1).statistic.label,
        leverage=leverage,
    )
    return [
        Paragraph(sentence),
        Table([index, residual, leverage, deleted, square], body),
        Paragraph(_("The last column adds up to")),
        worked.stated(name, f.sigma(square)),
    ]


_WORKINGS = {
    ("leverage", "index"): _leverage,
    ("weighted_residual", "index"): _weighted_residual,
    ("press", "nothing"): _press,
}
