"""The equation and its meaning, the table of its errors, and how close the relation is."""

from __future__ import annotations

from dataclasses import replace

import sympy

from exactfit.explain import formulas as f
from exactfit.explain import remarks
from exactfit.explain.derivation.econometrics.scope import correlation, of_y, or_else, straight
from exactfit.explain.derivation.linear import methods, quality, variation
from exactfit.explain.derivation.linear.answer import mapped_back
from exactfit.explain.derivation.linear.methods import ByMethod
from exactfit.explain.derivation.linear.normal import (
    TableColumn,
    data_columns,
    table,
)
from exactfit.explain.derivation.linear.quality import percent
from exactfit.explain.display import decimals
from exactfit.explain.equation import decimal_equation
from exactfit.explain.steps import Block, Chain, Content, Paragraph, Plot, Step, paragraph
from exactfit.explain.units import column_unit
from exactfit.i18n import Message, _, joined
from exactfit.numbers.value import Value
from exactfit.problem.headings import is_calendar
from exactfit.stats.predictions import on_own_scale
from exactfit.stats.residuals import in_row
from exactfit.stats.selection import error_name, has_original_scale

_PROSE_DIGITS = 3


def regression(work: ByMethod) -> Chain | None:
    equation = decimal_equation(work.stats, work.digits)
    return equation and work.fitted(equation.members[0], equation.members[1:])


def with_its_unit(work: ByMethod, number: Content, name: f.Formula) -> Content:
    unit = column_unit(work.problem, name.name) if name.is_Symbol else ""
    return joined([number, unit], "" if unit == "%" else " ") if unit else number


@or_else(methods.answer_steps)
def equation_steps(work: ByMethod) -> list[Step]:
    blocks = mapped_back(work)
    if equation := regression(work):
        blocks += [Paragraph(_("Putting the coefficients into the model gives")), equation]
    return [
        Step("answer", _("The regression equation"), [*blocks, *paragraph(_meaning(work)), *_field(work)])
    ]


def _field(work: ByMethod) -> list[Block]:
    caption = _("The scatter of the data and the regression line")
    if len(work.problem.model.regressors) > 1 or work.problem.comparisons:
        caption = _("The actual values against the fitted ones")
    return [replace(plot, caption=caption) for plot in work.picture() if isinstance(plot, Plot)]


def _meaning(work: ByMethod) -> list[Message]:
    """Of each factor that stands in one term alone, as itself or under a logarithm."""
    notation, y = work.notation, work.stats.model.as_variable(work.stats.scale.back)[0]
    response, sentences = notation.response.expr, []
    for term, slope in zip(notation.terms, work.solution, strict=True):
        slope, size = -slope if term.negative else slope, term.unsigned.expr
        x = next(iter(size.free_symbols), None)
        if x is None or x.name not in work.problem.model.regressors or not slope.sign():
            continue
        if sum(each.expr.has(x) for each in notation.terms) > 1:
            continue
        if size == x:
            step = _one_unit(work, x)
        elif size == sympy.log(x) and not is_calendar(work.problem, x):
            step = f.Percent(1)
        else:
            continue
        if response == y:
            amount = abs(slope) if size == x else abs(slope) / 100
            change = with_its_unit(work, decimals(amount, _PROSE_DIGITS), y)
            if column_unit(work.problem, str(y)) == "%":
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
        is_alone = len(work.problem.model.regressors) == 1
        sentences.append(
            closed(clause) if is_alone else _("{clause}, the other factors being fixed.", clause=clause)
        )
    return sentences


def closed(clause: Message) -> Message:
    """With its full stop, unless an abbreviation such as «руб.» has one."""
    return clause if str(clause).endswith(".") else joined([clause, "."], "")


def _one_unit(work: ByMethod, x: f.Formula) -> Content:
    unit = column_unit(work.problem, x.name)
    if unit == "%":
        return _("one percentage point")
    return _("one unit ({unit})", unit=unit) if unit else _("one unit")


def _fitted(work: ByMethod) -> f.Formula:
    y = f.ordered(on_own_scale(work.stats)[0])
    return f.sub(f.hat(y), work.notation.index) if y.is_Symbol else f.hat(work.notation.in_row(y))


def squares(work: ByMethod) -> tuple[f.Formula, f.Formula]:
    """(y − ŷ)² and (y − ȳ)² in one row, on the scale of y."""
    y = f.ordered(on_own_scale(work.stats)[0])
    actual = work.notation.in_row(y)
    return f.power(f.difference(actual, _fitted(work)), 2), f.power(f.difference(actual, f.bar(y)), 2)


@or_else(methods.residual_steps)
def residual_steps(work: ByMethod) -> list[Step]:
    assert work.rows is not None
    stats, (y, curve) = work.stats, on_own_scale(work.stats)
    numbers = [work.ordinal(row) for row in work.printed_rows]
    mean, (residual, deviation) = work.fit.source.total(y) / stats["n"], squares(work)
    actual, fitted = ([in_row(stats, expr, number) for number in numbers] for expr in (y, curve))
    gaps = [one - other for one, other in zip(actual, fitted, strict=True)]
    is_rescaled = has_original_scale(stats)
    columns = [
        *data_columns(work, work.rows),
        TableColumn(_fitted(work), fitted, None if is_rescaled else mean * stats["n"]),
        TableColumn(residual.base, gaps, None if is_rescaled else Value.of(0)),
        TableColumn(residual, [gap**2 for gap in gaps], stats[of_y(work, "rss")]),
        TableColumn(deviation, [(each - mean) ** 2 for each in actual], stats[of_y(work, "tss")]),
    ]
    if (error := stats[error_name(stats)]).defined:
        errors = [100 * abs(gap / each) for gap, each in zip(gaps, actual, strict=True)]
        columns.append(
            TableColumn(_("{error}, %", error=variation.row_error(work)), errors, error * stats["n"])
        )
    if is_rescaled:  # the errors of the coefficients come from this sum
        own = [in_row(stats, stats.scale.residual, number) ** 2 for number in numbers]
        columns.append(TableColumn(variation.Squares(work).residual, own, stats["rss"]))
    sentences = [_("Putting the factors' values into the equation gives the fitted values and their errors.")]
    if sums := remarks.differing_sums(stats):
        sentences.append(_("Note that the sum minimised is {minimised}, not {plain}.", **sums))
    blocks = [
        *paragraph(sentences),
        table(work, _("Fitted values and residuals"), columns, work.worked.figures),
    ]
    return [Step("residuals", _("Fitted values"), blocks)]


@or_else(methods.quality_steps)
def quality_steps(work: ByMethod) -> list[Step]:
    measure = _linear_correlation(work) if straight(work) else _index_of_correlation(work)
    blocks = [*measure, *paragraph([*closeness(work), *share_explained(work)])]
    if len(work.problem.model.regressors) > 1:
        blocks += _adjusted(work)
    work.worked.mark("n")
    return [
        Step("quality", _("The closeness of the relation"), blocks),
        Step("elasticity", _("Elasticity"), quality.elasticity_blocks(work)),
        Step("approximation", _("The approximation error"), quality.approximation_error(work)),
    ]


def _linear_correlation(work: ByMethod) -> list[Block]:
    worked, line = work.worked, straight(work)
    assert line is not None
    slope = ("coef", line.slope.name)
    ratio = f.product(line.slope, f.quotient(worked.sign(line.spread), worked.sign("response_sd")))
    return [
        Paragraph(_("The standard deviations are")),
        line.deviation_line(line.spread, line.factor),
        line.deviation_line("response_sd", work.notation.response),
        Paragraph(_("The linear coefficient of correlation and the coefficient of determination are")),
        worked.by("r", f.signed(line.negative, ratio), worked.known(slope, line.spread, "response_sd")),
        worked.by("r2", f.power(worked.sign("r"), 2), worked.known("r")),
    ]


def _index_of_correlation(work: ByMethod) -> list[Block]:
    stats, worked, name = work.stats, work.worked, correlation(work)
    totals = (stats[of_y(work, key)] for key in ("rss", "tss"))
    sums = dict(zip(map(work.notation.sigma, squares(work)), totals, strict=True))
    blocks: list[Block] = [
        Paragraph(
            _("On the scale of {y} itself, the coefficient of determination is", y=on_own_scale(stats)[0])
            if has_original_scale(stats)
            else _("The coefficient of determination is")
        ),
        worked.by(of_y(work, "r2"), f.difference(1, f.quotient(*sums)), sums),
    ]
    if not stats[name].defined:
        return [*blocks, worked.missing(name)]
    square = worked.known(of_y(work, "r2"))
    return [
        *blocks,
        Paragraph(
            _("The multiple correlation coefficient is")
            if name.key == "r"
            else _("The index of correlation is")
        ),
        worked.by(name, f.root(*square), square),
    ]


def _adjusted(work: ByMethod) -> list[Block]:
    worked, known = work.worked, work.worked.known(of_y(work, "r2"), "n", "df_model")
    share, n, m = known
    formula = f.difference(
        1, f.product(f.difference(1, share), f.quotient(f.difference(n, 1), f.difference(n, m, 1)))
    )
    return [
        Paragraph(_("Adjusted for the number of factors, {m}, it is", m=worked.stated("df_model"))),
        worked.by(of_y(work, "adj_r2"), formula, known),
    ]


def closeness(work: ByMethod) -> list[Message]:
    value, line = work.stats[correlation(work)], straight(work)
    if value.sign() is None:
        return []
    if line:
        return [quality.linear_relation(value, line.factor.size, work.notation.response.shown)]
    return [_("On the Chaddock scale the relation is {strength}.", strength=remarks.strength(value))]


def share_explained(work: ByMethod) -> list[Message]:
    share, y = work.stats[of_y(work, "r2")], f.ordered(on_own_scale(work.stats)[0])
    if share.sign() == -1:
        return [_("The equation fits {y} worse than its mean does.", y=y)]
    fields = {"share": percent(share * 100), "response": y}
    return [_("The model explains {share} of the variation of {response}.", **fields)] if share.sign() else []
