"""The table of residuals, and the sums of squares."""

from __future__ import annotations

from exactfit.explain import formulas as f
from exactfit.explain import remarks
from exactfit.explain.derivation.linear.normal import (
    TableColumn,
    cells,
    data_column,
    data_columns,
    data_terms,
    table,
)
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.derivation.notation import MOST_UNKNOWNS, Term
from exactfit.explain.derivation.worked import WorkedStatistics
from exactfit.explain.signs import error_letter
from exactfit.explain.steps import Block, Chains, Paragraph, Step, chain
from exactfit.i18n import _, joined
from exactfit.numbers.value import Value, value_of
from exactfit.problem.rows import Rows
from exactfit.stats.catalogue import refer
from exactfit.stats.overall import weighted_mean
from exactfit.stats.predictions import on_own_scale
from exactfit.stats.selection import affords_residuals, error_name

_LONGEST_NAME = 3


class Squares:
    """(y − ŷ)² and (y − ȳ)² in one row, on the scale that was fitted, with the weight."""

    def __init__(self, derivation: LinearDerivation) -> None:
        notation, left = derivation.notation, derivation.problem.model.left.typed
        response = notation.response.shown
        self.fitted = f.sub(f.hat(left), notation.index) if left.is_Symbol else f.hat(notation.in_row(left))
        actual = notation.in_row(response)
        on_scale = f.replaced(actual, {notation.in_row(left): self.fitted})
        self.residual = notation.weighted_square(
            f.difference(actual, on_scale if on_scale != actual else f.hat(actual))
        )
        self.gap = f.difference(notation.in_row(left), self.fitted)
        self.short_gap = self.gap
        if left.is_Symbol and len(left.name) > _LONGEST_NAME:  # else the headings would split the table
            self.short_gap = notation.in_row(notation.error)
            self.residual = f.replaced(self.residual, {self.gap: self.short_gap})
        self.deviation = notation.weighted_square(
            f.difference(actual, f.bar(response)) if derivation.fit.has_constant else actual
        )


def residual_step(derivation: LinearDerivation) -> Step:
    """For an equation with no response, which has no variation to explain."""
    notation, stats = derivation.notation, derivation.stats
    blocks: list[Block] = []
    if derivation.rows:
        error = notation.in_row(notation.error)
        residuals = [stats["residual", derivation.ordinal(row)] for row in derivation.printed_rows]
        squares = [
            w * e**2
            for w, e in zip(cells(derivation, derivation.rows, notation.weight), residuals, strict=True)
        ]
        columns = [
            *data_columns(derivation, derivation.rows),
            TableColumn(error, residuals),
            TableColumn(notation.weighted_square(error), squares, stats["rss"]),
        ]
        blocks = [
            Paragraph(
                _(
                    "We tabulate the residuals {residuals}.",
                    residuals=chain(error, notation.in_row(notation.residual)),
                )
            ),
            table(derivation, _("The residuals"), columns, derivation.worked.formatter),
        ]
    sentences = [_("With no response there is no R² and no F test."), *remarks.convention_remarks(stats)]
    return Step("residuals", _("The residuals"), [*blocks, Paragraph(joined(sentences, " "))])


def variation_step(derivation: LinearDerivation) -> Step:
    worked = derivation.worked
    squares, notation = Squares(derivation), derivation.notation
    blocks: list[Block] = []
    if derivation.rows:
        sentence = _(
            "We tabulate the fitted values, the residuals {residuals} and the errors.",
            residuals=chain(squares.short_gap, squares.gap),
        )
        blocks += [Paragraph(sentence), _residuals(derivation, derivation.rows, squares)]
    if derivation.fit.has_constant:
        mean = chain(
            f.bar(notation.response.shown),
            worked.formatter.decimal(weighted_mean(derivation.stats, notation.response.expr)),
        )
        sentence = _("With the mean {mean}, the residual, total and explained sums of squares are", mean=mean)
    else:
        sentence = _(
            "The model has no constant, so variation is measured from zero. The residual, total and "
            "explained sums of squares are"
        )
    blocks += [
        Paragraph(sentence),
        sums_of_squares(derivation),
        *worked.in_full("ess"),
        *degrees_of_freedom(worked),
    ]
    return Step("residuals", _("Residuals and sums of squares"), blocks)


def sums_of_squares(derivation: LinearDerivation) -> Chains:
    squares = Squares(derivation)
    summands = {"rss": squares.residual, "tss": squares.deviation}
    return Chains(
        [derivation.worked.stated(key, derivation.notation.sigma(each)) for key, each in summands.items()]
    )


def degrees_of_freedom(worked: WorkedStatistics) -> list[Block]:
    sentence = _(
        "The number of observations is {n}, and of fitted parameters {k}. The degrees of freedom are",
        n=worked.stated("n"),
        k=worked.stated("k"),
    )
    return [Paragraph(sentence), Chains(worked.needs("df_resid", "df_total", "df_model"))]


def _residuals(derivation: LinearDerivation, rows: Rows, squares: Squares) -> Block:
    problem, fit = derivation.problem, derivation.fit
    stats, notation, form = derivation.stats, derivation.notation, derivation.notation.form
    places = derivation.printed_rows

    def of_rows(head: f.Formula, key: str, total: Value | None) -> TableColumn:
        return TableColumn(head, [stats[key, derivation.ordinal(row)] for row in places], total)

    left = Term.of(problem.model.left.expr, problem.model.left.typed)
    variables = data_terms(derivation, rows)
    given = {term.shown: term for term in [*(variables if len(variables) <= MOST_UNKNOWNS else []), left]}
    data = [data_column(derivation, rows, notation.in_row(name), term) for name, term in given.items()]
    if counts := problem.counts:
        data.append(data_column(derivation, rows, notation.in_row(counts.expr), Term.of(counts.expr)))
    balanced = fit.fits_constant and not notation.weighted and not form.transformed
    weights, responses = cells(derivation, rows, notation.weight), cells(derivation, rows, notation.response)
    mean = weighted_mean(stats, form.response) if fit.has_constant else Value.of(0)
    points = [{**fit.values, **{name: rows.value(name, row) for name in rows.columns}} for row in places]
    lines = [value_of(form.predictor, values) for values in points]
    columns = [
        *data,
        of_rows(squares.fitted, "fitted", fit.source.total(left.expr) if balanced else None),
        of_rows(squares.short_gap, "residual", Value.of(0) if balanced else None),
        TableColumn(
            squares.residual,
            [w * (y - line) ** 2 for w, y, line in zip(weights, responses, lines, strict=True)],
            stats["rss"],
        ),
        TableColumn(
            squares.deviation,
            [w * (y - mean) ** 2 for w, y in zip(weights, responses, strict=True)],
            stats["tss"],
        ),
    ]
    if affords_residuals(stats) and stats[error_name(stats)].defined and not stats["rss"].from_symbols:
        y, curve = on_own_scale(stats)
        fitted = [value_of(curve, values) for values in points]
        if y != left.expr:
            columns.append(TableColumn(f.sub(f.hat(y), notation.index), fitted, None))
        errors = [
            100 * abs(1 - value / rows.value(y, row)) * rows.value(problem.count, row)
            for value, row in zip(fitted, places, strict=True)
        ]
        head = _("{error}, %", error=counted_error(derivation))
        columns.append(TableColumn(head, errors, stats[error_name(stats)] * stats["n"]))
    return table(derivation, _("Fitted values and residuals"), columns, derivation.worked.formatter)


def row_error(derivation: LinearDerivation) -> f.Formula:
    """Aᵢ, marked as its mean is: the errors of y and of ln y may stand in one document."""
    entry = refer(error_name(derivation.stats)).statistic
    mark = derivation.stats.signs.get(entry.key, entry.sign).subscript
    return f.sub(error_letter(derivation.problem), *([mark] if mark else []), derivation.notation.index)


def counted_error(derivation: LinearDerivation) -> f.Formula:
    return f.times(derivation.notation.in_row(derivation.problem.count), row_error(derivation))
