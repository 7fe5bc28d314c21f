"""What a course in statistics says of a fit: the plots, the meaning of the coefficients, r and r²."""

from __future__ import annotations

from dataclasses import replace

import sympy

from exactfit.explain import formulas as f
from exactfit.explain.derivation.base import Derivation
from exactfit.explain.derivation.linear.centered import Line, is_line
from exactfit.explain.derivation.linear.methods import MethodDerivation, answer_steps
from exactfit.explain.derivation.linear.quality import determination, explained
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.derivation.linear.variation import degrees_of_freedom, sums_of_squares
from exactfit.explain.derivation.notation import MOST_UNKNOWNS, Term
from exactfit.explain.display import decimals
from exactfit.explain.equation import decimal_equation
from exactfit.explain.plots.fits import fit_plot, residual_plot
from exactfit.explain.steps import Block, Bullets, Chains, Content, Paragraph, Step, chain, paragraph
from exactfit.explain.units import column_unit, followed_by
from exactfit.i18n import Message, _, joined
from exactfit.numbers.value import Value
from exactfit.problem.rows import Rows

_PROSE_DIGITS = 4
_TITLE = _("Correlation and determination")


def scatter_steps(derivation: Derivation) -> list[Step]:
    """The fitted curve is drawn here, unless the answer has a plot of its own."""
    problem = derivation.problem
    if (plot := fit_plot(derivation.stats)) is None:
        return []
    if derivation.shows("plot"):
        plot = replace(plot, series=plot.series[:1], caption=_("The data"))
    else:
        plot = replace(plot, caption=_("The data, with the fit that is found below"), low=True)
    roles = _(
        "The explanatory variable is {x}, and the response is {y}.",
        x=sympy.Symbol(next(iter(problem.shown_regressors))),
        y=problem.model.left.typed,
    )
    return [Step("scatter", _("Scatter plot"), [*paragraph([] if problem.model.implicit else [roles]), plot])]


def residual_plot_steps(derivation: Derivation) -> list[Step]:
    if derivation.stats["rss"].is_zero() or (plot := residual_plot(derivation.stats)) is None:
        return []
    sentences = [
        _("If the model suits the data, the residuals scatter about zero with no curve and an even spread.")
    ]
    if not derivation.problem.model.implicit:
        sentences.insert(0, _("A residual is the observed value less the fitted one."))
    return [
        Step(
            "residual_plot",
            _("Residual plot"),
            [*paragraph(sentences), replace(plot, caption=_("The residuals"), low=True)],
        )
    ]


def line_steps(derivation: MethodDerivation) -> list[Step]:
    """The answer, where the step before it has just given the two coefficients."""
    equation = decimal_equation(derivation.stats, derivation.digits)
    is_plain = (
        derivation.method == "centered"
        and not derivation.notation.renamed
        and not derivation.stats.scale.transformed
    )
    if (
        equation is None
        or not is_plain
        or not derivation.shows("solution")
        or derivation.problem.model.implicit
    ):
        return answer_steps(derivation)
    left, right = equation.members[:2]
    sentence = _("The regression line is {line}.", line=derivation.fitted(left, [right]))
    return [Step("answer", _("The regression line"), [Paragraph(sentence), *derivation.picture()])]


def interpretation_steps(derivation: LinearDerivation) -> list[Step]:
    notation = derivation.notation
    if derivation.fit.underdetermined or notation.form.offset != 0 or len(notation.terms) > MOST_UNKNOWNS:
        return []
    slopes = [term for term in notation.terms if term.expr.free_symbols]
    parts = zip(notation.terms, notation.unknowns, derivation.fit.particular, strict=True)
    items = [
        (_intercept if term.expr == 1 else _slope)(derivation, term, name, value, slopes)
        for term, name, value in sorted(parts, key=lambda part: part[0].expr == 1)
        if value.sign() is not None and not value.from_symbols
    ]
    said = [joined(sentences, " ") for sentences in items if sentences]
    blocks: list[Block] = [Bullets(said)] if len(said) > 2 else paragraph(said)
    title = (
        "" if simple_line(derivation) and not derivation.shows("plot") else _("What the coefficients mean")
    )
    return [Step("interpretation", title, blocks)]


def _amount(derivation: LinearDerivation, number: Content, formula: f.Formula) -> Content:
    """With the unit of `formula`, if the headers give it."""
    problem = derivation.problem
    unit = (
        column_unit(problem, formula.name)
        if formula.is_Symbol and formula.name in problem.model.variables
        else ""
    )
    return followed_by(number, unit)


def _moves_alone(term: Term, slopes: list[Term]) -> bool:
    """x cannot grow while x² stands still."""
    return not any(term.expr.free_symbols & other.expr.free_symbols for other in slopes if other is not term)


def _slope(
    derivation: LinearDerivation, term: Term, name: f.Formula, value: Value, slopes: list[Term]
) -> list[Message]:
    if not term.expr.free_symbols or not _moves_alone(term, slopes):
        return []
    x, response = term.meaning, derivation.notation.response
    change = _("For each increase of {one} in {x}", one=_amount(derivation, 1, x), x=x)
    if x in derivation.notation.dummies:
        change = _("Where {x}, as against the base level", x=x)
    if len(slopes) > 1:
        change = _("{change}, with the other variables held fixed", change=change)
    size = decimals(abs(value), min(_PROSE_DIGITS, derivation.digits))
    fields = {
        "change": change,
        "y": response.signed_meaning,
        "size": _amount(derivation, size, response.meaning),
    }
    effect = {
        1: _("{change}, the predicted {y} is higher by {size}.", **fields),
        -1: _("{change}, the predicted {y} is lower by {size}.", **fields),
        0: _("{change}, the predicted {y} stays the same.", **fields),
    }[(value.sign() or 0) * (-1 if term.negative else 1)]
    stated = chain(name, decimals(value, min(_PROSE_DIGITS, derivation.digits)))
    if len(slopes) > 1 or term.negative:
        return [joined([stated, "."], ""), effect]
    return [_("The slope is {value}.", value=stated), effect]


def _intercept(
    derivation: LinearDerivation, term: Term, name: f.Formula, value: Value, slopes: list[Term]
) -> list[Message]:
    if not slopes:
        return []
    where = (
        _("{x} is 0", x=slopes[0].meaning)
        if len(slopes) == 1 and not derivation.notation.dummies
        else _("all the other terms are zero")
    )
    sentences = [
        _(
            "The intercept {value} is the predicted {y} when {where}.",
            value=chain(name, decimals(value, min(_PROSE_DIGITS, derivation.digits))),
            y=derivation.notation.response.signed_meaning,
            where=where,
        )
    ]
    if derivation.rows and any(_keeps_its_sign(derivation.rows, each) for each in slopes):
        sentences.append(_("That lies outside the range of the data, so it may have no practical meaning."))
    return sentences


def _keeps_its_sign(rows: Rows, term: Term) -> bool:
    if rows.symbolic or not term.expr.free_symbols:
        return False
    (values,) = rows.floats([term.expr], {})
    return bool((values > 0).all() or (values < 0).all())


def simple_line(derivation: LinearDerivation) -> Line | None:
    """A line whose sums about the means the reader has."""
    notation = derivation.notation
    usual = derivation.shows("means") and is_line(notation) and notation.form.offset == 0
    return (
        Line(notation) if usual and derivation.fit.contains_null_model and derivation.has_variation else None
    )


def correlation_steps(derivation: LinearDerivation) -> list[Step]:
    stats, worked, line = derivation.stats, derivation.worked, simple_line(derivation)
    if not derivation.has_variation:  # the figures may fix r without n or the sums
        known = [worked.stated(key) for key in ("r", "r2") if stats[key].defined]
        found: list[Block] = [
            Paragraph(_("The figures give")),
            Chains(known),
            *paragraph(explained(derivation)),
        ]
        return [Step("correlation", _TITLE, found if known else [worked.missing("r2")])]
    if line is None or not stats["r"].defined:
        blocks: list[Block] = []
        if stats["r2"].defined and not worked.has("tss"):
            sentence = _("The sum of the squared residuals and the total sum of squares are")
            blocks = [Paragraph(sentence), sums_of_squares(derivation), *degrees_of_freedom(worked)]
        return [
            Step("correlation", _("The coefficient of determination"), [*blocks, *determination(derivation)])
        ]
    sums = line.about_means(stats)
    numbers = derivation.formatter.alike_by_sign(sums)
    formula = f.quotient(line.sxy, f.root(f.product(line.sxx, line.syy)))
    fields = {"x": line.terms[0].meaning, "y": line.terms[1].signed_meaning}
    direction = {
        1: [_("The linear association between {x} and {y} is positive.", **fields)],
        -1: [_("The linear association between {x} and {y} is negative.", **fields)],
        0: [_("There is no linear relation between {x} and {y}.", **fields)],
        None: [],
    }[stats["r"].sign()]
    squared = (f.power(each, 2) for each in (worked.sign("r"), f.Given(worked.number("r"))))
    lead = (
        [_("The figures give {squares}.", squares=chain(line.syy, numbers[line.syy]))]
        if derivation.problem.given
        else []
    )
    blocks = [
        *paragraph([*lead, _("The coefficients of correlation and determination are")]),
        Chains([worked.stated("r", formula, f.substituted(formula, numbers)), worked.stated("r2", *squared)]),
        *paragraph([*direction, *explained(derivation)]),
    ]
    return [Step("correlation", _TITLE, blocks)]
