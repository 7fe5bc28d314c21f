"""The equation and its meaning, the table of its errors, and how close the relation is."""

from __future__ import annotations

from dataclasses import replace

import sympy

from exactfit.explain import formulas as f
from exactfit.explain import remarks
from exactfit.explain.derivation.econometrics.scope import (
    correlation,
    if_classic_else,
    line_in_columns,
    on_scale_of_y,
)
from exactfit.explain.derivation.linear import methods, quality, variation
from exactfit.explain.derivation.linear.answer import mapped_back
from exactfit.explain.derivation.linear.methods import MethodDerivation
from exactfit.explain.derivation.linear.normal import TableColumn, data_columns, table
from exactfit.explain.derivation.linear.quality import percent
from exactfit.explain.display import decimals
from exactfit.explain.equation import decimal_equation
from exactfit.explain.steps import Block, Chain, Content, Paragraph, Plot, Step, paragraph
from exactfit.explain.units import column_unit
from exactfit.i18n import Message, _, joined
from exactfit.numbers.value import Value
from exactfit.problem.headings import is_calendar
from exactfit.stats.predictions import on_own_scale
from exactfit.stats.residuals import in_rows, residual_columns
from exactfit.stats.selection import error_name, has_original_scale

_PROSE_DIGITS = 3


def regression_equation(derivation: MethodDerivation) -> Chain | None:
    equation = decimal_equation(derivation.stats, derivation.digits)
    return equation and derivation.fitted(equation.members[0], equation.members[1:])


def with_its_unit(derivation: MethodDerivation, number: Content, name: f.Formula) -> Content:
    unit = column_unit(derivation.problem, name.name) if name.is_Symbol else ""
    return joined([number, unit], "" if unit == "%" else " ") if unit else number


@if_classic_else(methods.answer_steps)
def equation_steps(derivation: MethodDerivation) -> list[Step]:
    blocks = mapped_back(derivation)
    if equation := regression_equation(derivation):
        blocks += [Paragraph(_("Putting the coefficients into the model gives")), equation]
    return [
        Step(
            "answer",
            _("The regression equation"),
            [*blocks, *paragraph(_meaning(derivation)), *_plot(derivation)],
        )
    ]


def _plot(derivation: MethodDerivation) -> list[Block]:
    caption = _("The scatter of the data and the regression line")
    if len(derivation.problem.model.regressors) > 1 or derivation.problem.comparisons:
        caption = _("The actual values against the fitted ones")
    return [replace(plot, caption=caption) for plot in derivation.picture() if isinstance(plot, Plot)]


def _meaning(derivation: MethodDerivation) -> list[Message]:
    """Of each factor that stands in one term alone, as itself or under a logarithm."""
    problem = derivation.problem
    notation, y = derivation.notation, derivation.stats.model.as_variable(derivation.stats.scale.back)[0]
    response, sentences = notation.response.expr, []
    for term, slope in zip(notation.terms, derivation.solution, strict=True):
        slope, size = -slope if term.negative else slope, term.unsigned.expr
        x = next(iter(size.free_symbols), None)
        if x is None or x.name not in problem.model.regressors or not slope.sign():
            continue
        if sum(each.expr.has(x) for each in notation.terms) > 1:
            continue
        if size == x:
            step = _one_unit(derivation, x)
        elif size == sympy.log(x) and not is_calendar(problem, x):
            step = f.Percent(1)
        else:
            continue
        if response == y:
            amount = abs(slope) if size == x else abs(slope) / 100
            change = with_its_unit(derivation, decimals(amount, _PROSE_DIGITS), y)
            if column_unit(problem, str(y)) == "%":
                change = _("{number} percentage points", number=decimals(amount, _PROSE_DIGITS))
        elif response == sympy.log(y):
            change = percent(abs(slope.apply(sympy.exp) - 1) * 100 if size == x else abs(slope))
        else:
            continue
        fields = {"x": x, "y": y, "step": step, "change": change}
        clause = (
            _("When {x} grows by {step}, {y} grows on average by {change}", **fields)
            if slope.sign() == 1
            else _("When {x} grows by {step}, {y} falls on average by {change}", **fields)
        )
        is_alone = len(problem.model.regressors) == 1
        sentences.append(
            closed(clause) if is_alone else _("{clause}, the other factors being fixed.", clause=clause)
        )
    return sentences


def closed(clause: Message) -> Message:
    """With its full stop, unless an abbreviation such as «руб.» has one."""
    return clause if str(clause).endswith(".") else joined([clause, "."], "")


def _one_unit(derivation: MethodDerivation, x: f.Formula) -> Content:
    unit = column_unit(derivation.problem, x.name)
    if unit == "%":
        return _("one percentage point")
    return _("one unit ({unit})", unit=unit) if unit else _("one unit")


def _fitted(derivation: MethodDerivation) -> f.Formula:
    y = f.ordered(on_own_scale(derivation.stats)[0])
    return f.sub(f.hat(y), derivation.notation.index) if y.is_Symbol else f.hat(derivation.notation.in_row(y))


def squares(derivation: MethodDerivation) -> tuple[f.Formula, f.Formula]:
    """(y − ŷ)² and (y − ȳ)² in one row, on the scale of y."""
    y = f.ordered(on_own_scale(derivation.stats)[0])
    actual = derivation.notation.in_row(y)
    return f.power(f.difference(actual, _fitted(derivation)), 2), f.power(f.difference(actual, f.bar(y)), 2)


@if_classic_else(methods.residual_steps)
def residual_steps(derivation: MethodDerivation) -> list[Step]:
    assert derivation.rows is not None
    stats, (y, curve) = derivation.stats, on_own_scale(derivation.stats)
    numbers = [derivation.ordinal(row) for row in derivation.printed_rows]
    mean, (residual, deviation) = derivation.fit.source.total(y) / stats["n"], squares(derivation)
    actual, fitted, gaps, errors = residual_columns(stats, y, curve, numbers).values()
    is_rescaled = has_original_scale(stats)
    columns = [
        *data_columns(derivation, derivation.rows),
        TableColumn(_fitted(derivation), fitted, None if is_rescaled else mean * stats["n"]),
        TableColumn(residual.base, gaps, None if is_rescaled else Value.of(0)),
        TableColumn(residual, [gap**2 for gap in gaps], stats[on_scale_of_y(derivation, "rss")]),
        TableColumn(
            deviation, [(each - mean) ** 2 for each in actual], stats[on_scale_of_y(derivation, "tss")]
        ),
    ]
    if (error := stats[error_name(stats)]).defined:
        columns.append(
            TableColumn(_("{error}, %", error=variation.row_error(derivation)), errors, error * stats["n"])
        )
    if is_rescaled:  # the errors of the coefficients come from this sum
        own = [each**2 for each in in_rows(stats, stats.scale.residual, numbers)]
        columns.append(TableColumn(variation.Squares(derivation).residual, own, stats["rss"]))
    sentences = [_("Putting the factors' values into the equation gives the fitted values and their errors.")]
    if sums := remarks.differing_sums(stats):
        sentences.append(_("Note that the sum minimised is {minimised}, not {plain}.", **sums))
    blocks = [
        *paragraph(sentences),
        table(derivation, _("Fitted values and residuals"), columns, derivation.worked.formatter),
    ]
    return [Step("residuals", _("Fitted values"), blocks)]


@if_classic_else(methods.quality_steps)
def quality_steps(derivation: MethodDerivation) -> list[Step]:
    measure = (
        _linear_correlation(derivation) if line_in_columns(derivation) else _index_of_correlation(derivation)
    )
    blocks = [*measure, *paragraph([*closeness(derivation), *share_explained(derivation)])]
    if len(derivation.problem.model.regressors) > 1:
        blocks += _adjusted(derivation)
    derivation.worked.mark("n")
    return [
        Step("quality", _("The strength of the relation"), blocks),
        Step("elasticity", _("Elasticity"), quality.elasticity_blocks(derivation)),
        Step("approximation", _("The approximation error"), quality.approximation_error(derivation)),
    ]


def _linear_correlation(derivation: MethodDerivation) -> list[Block]:
    worked, line = derivation.worked, line_in_columns(derivation)
    assert line is not None
    slope = ("coef", line.slope.name)
    ratio = f.product(line.slope, f.quotient(worked.sign(line.spread), worked.sign("response_sd")))
    return [
        Paragraph(_("The standard deviations are")),
        line.deviation_line(line.spread, line.factor),
        line.deviation_line("response_sd", derivation.notation.response),
        Paragraph(_("The linear coefficient of correlation and the coefficient of determination are")),
        worked.by_formula(
            "r", f.signed(line.negative, ratio), worked.known(slope, line.spread, "response_sd")
        ),
        worked.by_formula("r2", f.power(worked.sign("r"), 2), worked.known("r")),
    ]


def _index_of_correlation(derivation: MethodDerivation) -> list[Block]:
    stats, worked, name = derivation.stats, derivation.worked, correlation(derivation)
    totals = (stats[on_scale_of_y(derivation, key)] for key in ("rss", "tss"))
    sums = dict(zip(map(derivation.notation.sigma, squares(derivation)), totals, strict=True))
    blocks: list[Block] = [
        Paragraph(
            _("On the scale of {y} itself, the coefficient of determination is", y=on_own_scale(stats)[0])
            if has_original_scale(stats)
            else _("The coefficient of determination is")
        ),
        worked.by_formula(on_scale_of_y(derivation, "r2"), f.difference(1, f.quotient(*sums)), sums),
    ]
    if not stats[name].defined:
        return [*blocks, worked.missing(name)]
    square = worked.known(on_scale_of_y(derivation, "r2"))
    return [
        *blocks,
        Paragraph(
            _("The multiple correlation coefficient is")
            if name.key == "r"
            else _("The index of correlation is")
        ),
        worked.by_formula(name, f.root(*square), square),
    ]


def _adjusted(derivation: MethodDerivation) -> list[Block]:
    worked = derivation.worked
    known = worked.known(on_scale_of_y(derivation, "r2"), "n", "df_model")
    share, n, m = known
    formula = f.difference(
        1, f.product(f.difference(1, share), f.quotient(f.difference(n, 1), f.difference(n, m, 1)))
    )
    return [
        Paragraph(
            _(
                "Adjusted for the number of factors, {m}, the coefficient of determination is",
                m=worked.stated("df_model"),
            )
        ),
        worked.by_formula(on_scale_of_y(derivation, "adj_r2"), formula, known),
    ]


def closeness(derivation: MethodDerivation) -> list[Message]:
    value, line = derivation.stats[correlation(derivation)], line_in_columns(derivation)
    if value.sign() is None:
        return []
    if line:
        return [quality.linear_relation(value, line.factor.size, derivation.notation.response.shown)]
    return [_("On the Chaddock scale the relation is {strength}.", strength=remarks.strength(value))]


def share_explained(derivation: MethodDerivation) -> list[Message]:
    share, y = derivation.stats[on_scale_of_y(derivation, "r2")], f.ordered(on_own_scale(derivation.stats)[0])
    if share.sign() == -1:
        return [_("The equation fits {y} worse than its mean does.", y=y)]
    fields = {"share": percent(share * 100), "response": y}
    return [_("The model explains {share} of the variation of {response}.", **fields)] if share.sign() else []
