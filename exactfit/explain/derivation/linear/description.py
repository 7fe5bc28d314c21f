"""What a course in statistics says of a fit: the plots, the meaning of the coefficients, r and r²."""

from __future__ import annotations

from dataclasses import replace

import sympy

from exactfit.explain import formulas as f
from exactfit.explain.derivation.base import Derivation
from exactfit.explain.derivation.linear.centered import Line, is_line
from exactfit.explain.derivation.linear.methods import ByMethod, answer_steps
from exactfit.explain.derivation.linear.quality import determination, explained
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.derivation.linear.variation import degrees_of_freedom, sums_of_squares
from exactfit.explain.derivation.notation import MOST_UNKNOWNS, Term
from exactfit.explain.display import decimals
from exactfit.explain.equation import decimal_equation
from exactfit.explain.plots.fits import fit_plot, residual_plot
from exactfit.explain.steps import Block, Bullets, Chains, Content, Paragraph, Step, chain, paragraph
from exactfit.explain.units import column_unit
from exactfit.i18n import Message, _, joined
from exactfit.numbers.value import Value
from exactfit.problem.rows import Rows

_PROSE_DIGITS = 4
_TITLE = _("Correlation and determination")


def scatter_steps(work: Derivation) -> list[Step]:
    """The fitted curve is drawn here, unless the answer has a plot of its own."""
    if (plot := fit_plot(work.stats)) is None:
        return []
    if work.shows("plot"):
        plot = replace(plot, series=plot.series[:1], caption=_("The data"))
    else:
        plot = replace(plot, caption=_("The data, with the fit that is found below"), low=True)
    roles = _(
        "The explanatory variable is {x}, and the response is {y}.",
        x=sympy.Symbol(next(iter(work.problem.shown_regressors))),
        y=work.problem.model.left.typed,
    )
    return [
        Step("scatter", _("Scatter plot"), [*paragraph([] if work.problem.model.implicit else [roles]), plot])
    ]


def residual_plot_steps(work: Derivation) -> list[Step]:
    if work.stats["rss"].is_zero() or (plot := residual_plot(work.stats)) is None:
        return []
    sentences = [
        _("If the model suits the data, the residuals scatter about zero with no curve and an even spread.")
    ]
    if not work.problem.model.implicit:
        sentences.insert(0, _("A residual is the observed value less the fitted one."))
    return [
        Step(
            "residual_plot",
            _("Residual plot"),
            [*paragraph(sentences), replace(plot, caption=_("The residuals"), low=True)],
        )
    ]


def line_steps(work: ByMethod) -> list[Step]:
    """The answer, where the step before it has just given the two coefficients."""
    equation = decimal_equation(work.stats, work.digits)
    is_plain = work.method == "centered" and not work.notation.renamed and not work.stats.scale.transformed
    if equation is None or not is_plain or not work.shows("solution") or work.problem.model.implicit:
        return answer_steps(work)
    left, right = equation.members[:2]
    sentence = _("The regression line is {line}.", line=work.fitted(left, [right]))
    return [Step("answer", _("The regression line"), [Paragraph(sentence), *work.picture()])]


def interpretation_steps(work: LinearDerivation) -> list[Step]:
    notation = work.notation
    if work.fit.underdetermined or notation.form.offset != 0 or len(notation.terms) > MOST_UNKNOWNS:
        return []
    slopes = [term for term in notation.terms if term.expr != 1]
    parts = zip(notation.terms, notation.unknowns, work.fit.particular, strict=True)
    items = [
        (_intercept if term.expr == 1 else _slope)(work, term, name, value, slopes)
        for term, name, value in sorted(parts, key=lambda part: part[0].expr == 1)
        if value.sign() is not None and not value.from_symbols
    ]
    said = [joined(sentences, " ") for sentences in items if sentences]
    blocks: list[Block] = [Bullets(said)] if len(said) > 2 else paragraph(said)
    title = "" if simple_line(work) and not work.shows("plot") else _("What the coefficients mean")
    return [Step("interpretation", title, blocks)]


def _amount(work: LinearDerivation, number: Content, formula: f.Formula) -> Content:
    """With the unit of `formula`, if the headers give it."""
    problem = work.problem
    unit = (
        column_unit(problem, formula.name)
        if formula.is_Symbol and formula.name in problem.model.variables
        else ""
    )
    return joined([number, unit], " ") if unit else number


def _moves_alone(term: Term, slopes: list[Term]) -> bool:
    """x cannot grow while x² stands still."""
    return not any(term.expr.free_symbols & other.expr.free_symbols for other in slopes if other is not term)


def _slope(
    work: LinearDerivation, term: Term, name: f.Formula, value: Value, slopes: list[Term]
) -> list[Message]:
    if not term.expr.free_symbols or not _moves_alone(term, slopes):
        return []
    x, y = term.meaning, work.notation.response.meaning
    change = _("For each increase of {one} in {x}", one=_amount(work, 1, x), x=x)
    if x in work.notation.dummies:
        change = _("Where {x}, as against the base level", x=x)
    if len(slopes) > 1:
        change = _("{change}, with the other variables held fixed", change=change)
    size = decimals(abs(value), min(_PROSE_DIGITS, work.digits))
    fields = {"change": change, "y": y, "size": _amount(work, size, y)}
    effect = {
        1: _("{change}, the predicted {y} is higher by {size}.", **fields),
        -1: _("{change}, the predicted {y} is lower by {size}.", **fields),
        0: _("{change}, the predicted {y} stays the same.", **fields),
    }[(value.sign() or 0) * (-1 if term.negative else 1)]
    stated = chain(name, decimals(value, min(_PROSE_DIGITS, work.digits)))
    if len(slopes) > 1 or term.negative:
        return [joined([stated, "."], ""), effect]
    return [_("The slope is {value}.", value=stated), effect]


def _intercept(
    work: LinearDerivation, term: Term, name: f.Formula, value: Value, slopes: list[Term]
) -> list[Message]:
    if not slopes:
        return []
    where = (
        _("{x} is 0", x=slopes[0].meaning)
        if len(slopes) == 1 and not work.notation.dummies
        else _("all the other terms are zero")
    )
    sentences = [
        _(
            "The intercept {value} is the predicted {y} when {where}.",
            value=chain(name, decimals(value, min(_PROSE_DIGITS, work.digits))),
            y=work.notation.response.meaning,
            where=where,
        )
    ]
    if work.rows and any(_keeps_its_sign(work.rows, each) for each in slopes):
        sentences.append(_("That lies outside the range of the data, so it may have no practical meaning."))
    return sentences


def _keeps_its_sign(rows: Rows, term: Term) -> bool:
    if rows.symbolic or not term.expr.free_symbols:
        return False
    (values,) = rows.floats([term.expr], {})
    return bool((values > 0).all() or (values < 0).all())


def simple_line(work: LinearDerivation) -> Line | None:
    """A line whose sums about the means the reader has."""
    usual = work.shows("means") and is_line(work.notation) and work.notation.form.offset == 0
    return Line(work.notation) if usual and work.fit.contains_null_model and work.has_variation else None


def correlation_steps(work: LinearDerivation) -> list[Step]:
    stats, worked, line = work.stats, work.worked, simple_line(work)
    if not work.has_variation:  # the figures may fix r without n or the sums
        known = [worked.stated(key) for key in ("r", "r2") if stats[key].defined]
        found: list[Block] = [Paragraph(_("The figures give")), Chains(known), *paragraph(explained(work))]
        return [Step("correlation", _TITLE, found if known else [worked.missing("r2")])]
    if line is None or not stats["r"].defined:
        blocks: list[Block] = []
        if stats["r2"].defined and not worked.has("tss"):
            sentence = _("The sum of the squared residuals and the total sum of squares are")
            blocks = [Paragraph(sentence), sums_of_squares(work), *degrees_of_freedom(worked)]
        return [Step("correlation", _("The coefficient of determination"), [*blocks, *determination(work)])]
    sums = line.about_means(stats)
    numbers = work.figures.alike_by_sign(sums)
    formula = f.quotient(line.sxy, f.root(f.product(line.sxx, line.syy)))
    fields = {"x": line.terms[0].meaning, "y": line.terms[1].meaning}
    direction = {
        1: [_("The linear association between {x} and {y} is positive.", **fields)],
        -1: [_("The linear association between {x} and {y} is negative.", **fields)],
        0: [_("There is no linear relation between {x} and {y}.", **fields)],
        None: [],
    }[stats["r"].sign()]
    squared = (f.power(each, 2) for each in (worked.sign("r"), f.Given(worked.number("r"))))
    lead = (
        [_("The figures give {squares}.", squares=chain(line.syy, numbers[line.syy]))]
        if work.problem.given
        else []
    )
    blocks = [
        *paragraph([*lead, _("The coefficients of correlation and determination are")]),
        Chains([worked.stated("r", formula, f.substituted(formula, numbers)), worked.stated("r2", *squared)]),
        *paragraph([*direction, *explained(work)]),
    ]
    return [Step("correlation", _TITLE, blocks)]
