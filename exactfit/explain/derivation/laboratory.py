"""The steps of a laboratory report: the straightened plot, and the slope with its error."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import sympy

from exactfit.explain import formulas as f
from exactfit.explain.derivation.base import Derivation
from exactfit.explain.derivation.linear.centered import Line, centered_steps, is_line
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.derivation.notation import Term
from exactfit.explain.display import decimals
from exactfit.explain.plots.fits import has_numbers, straightened_plot
from exactfit.explain.steps import Block, Chain, Chains, Content, Paragraph, Step, Table, chain, paragraph
from exactfit.explain.tables import coefficient_footnotes, coefficient_table
from exactfit.explain.units import Units, followed_by, headed, with_unit
from exactfit.i18n import _
from exactfit.numbers.value import Value

_TABLE_DIGITS = 4
_MOST_COORDINATES = 8  # more would split their table, and push the plot off the first page


def _is_line(derivation: Derivation) -> bool:
    """Through rows of numbers, with its slope, its intercept or both to find."""
    if (
        not isinstance(derivation, LinearDerivation)
        or not derivation.rows
        or not has_numbers(derivation.stats)
    ):
        return False
    problem = derivation.problem
    if problem.is_system or problem.constraints or problem.comparisons or derivation.free_places:
        return False
    return (is_line(derivation.notation) or derivation.size == 1) and bool(
        _axes(derivation)[0].expr.free_symbols
    )


def _axes(derivation: LinearDerivation) -> tuple[Term, Term]:
    """The abscissa has no constant factors: 1/T for −1/(R·T). If no term varies, it is the known part."""
    notation = derivation.notation
    varying = [term for term in notation.terms if term.expr.free_symbols]
    x, y = (varying[0], notation.target) if varying else (Term.of(notation.form.offset), notation.response)
    expr = x.expr if varying else x.expr.as_independent(*x.expr.free_symbols, as_Add=True)[1]
    expr = derivation.problem.model.look.split(expr)[1]
    shown = x.meaning if varying and expr == x.unsigned.expr else notation.tidy(expr)
    return Term.of(expr, shown), Term.of(y.expr, y.signed_meaning)


def graph_steps(derivation: LinearDerivation) -> list[Step]:
    if not _is_line(derivation):
        return []
    (x, y), problem = _axes(derivation), derivation.problem
    labels = headed(problem, x.shown), headed(problem, y.shown)
    sentence = _("Against {x}, the values of {y} should lie on a straight line.", x=x.shown, y=y.shown)
    blocks: list[Block] = [Paragraph(sentence)]
    is_short = len(derivation.table_rows) <= _MOST_COORDINATES or derivation.detail == "full"
    if is_short and not (x.expr.is_Symbol and y.expr.is_Symbol):
        blocks.append(_coordinates(derivation, [x, y], labels))
    caption = _("{y} against {x}", x=x.shown, y=y.shown)
    if problem.sigma:
        caption = _("{caption}; the bars show one standard deviation", caption=caption)
    if derivation.shows("plot"):
        plot = straightened_plot(derivation.stats, x.expr, derivation.stats.scale.response - y.expr, labels)
        blocks.append(replace(plot, caption=caption))
    return [Step("graph", _("The graph"), blocks)]


def _coordinates(derivation: LinearDerivation, terms: list[Term], labels: tuple[Content, Content]) -> Table:
    problem = derivation.problem
    assert derivation.rows is not None
    rows, y = derivation.rows, terms[1].shown
    columns = {label: term.expr for label, term in zip(labels, terms, strict=True)}
    if problem.sigma:
        deviation = 1 / sympy.sqrt(problem.observation_weight(derivation.stats.scale))
        columns[with_unit(f.call("σ", y), Units(problem).of(y))] = deviation
    formatter = replace(derivation.worked.formatter, digits=min(derivation.digits, _TABLE_DIGITS))
    lines = []
    for label, expr in columns.items():
        cells = iter(formatter.column([rows.value(expr, row) for row in derivation.printed_rows]))
        lines.append([label, *(f.DOTS if row is None else next(cells) for row in derivation.table_rows)])
    return Table([], lines, caption=_("The coordinates of the points"))


def slope_steps(derivation: LinearDerivation) -> list[Step]:
    stats = derivation.stats
    if not _is_line(derivation):
        derivation.worked.mark(
            "rss", "s2", "s", *(("se", each.name) for each in derivation.notation.unknowns)
        )
        table = coefficient_table(stats, derivation.digits)
        blocks = [
            table,
            *coefficient_footnotes(stats),
            *([] if derivation.shows("answer") else derivation.picture()),
        ]
        return [Step("slope", _("The coefficients"), blocks)]
    has_slope = any(term.expr.free_symbols for term in derivation.notation.terms)
    blocks = _with_intercept(derivation) if derivation.size == 2 else _alone(derivation, has_slope)
    title = _("The slope and its error") if has_slope else _("The intercept and its error")
    return [Step("slope", title, [*blocks, *(_slope_as_drawn(derivation) if has_slope else [])])]


def _slope_as_drawn(derivation: LinearDerivation) -> list[Block]:
    """Where the abscissa lacks the constant factors of its term: −E/R against 1/T."""
    (x, y), notation = _axes(derivation), derivation.notation
    term, name = next(
        pair for pair in zip(notation.terms, notation.unknowns, strict=True) if pair[0].expr.free_symbols
    )
    if (factor := derivation.problem.model.look.split(term.expr)[0]) == 1:
        return []
    slope = notation.tidy(factor * name)
    value = derivation.fit.coefficients[name] * Value.of(factor)
    error = derivation.stats["se", name.name] * abs(Value.of(factor))
    if not error.defined:
        return []
    unit = Units(derivation.problem).of(f.quotient(y.shown, x.shown))
    found, spread = (
        followed_by(number, unit)
        for number in (chain(slope, decimals(value, _TABLE_DIGITS)), decimals(error, _TABLE_DIGITS - 1))
    )
    return [
        Paragraph(
            _(
                "In the plot the slope is {slope}, with a standard error of {error}.",
                slope=found,
                error=spread,
            )
        )
    ]


def _weights(derivation: LinearDerivation) -> list[Content]:
    notation = derivation.notation
    if (
        not notation.weighted
        or derivation.shows("rss")
        or notation.weight.size == derivation.fit.source.weight
    ):
        return []
    weight = notation.in_row(notation.weight_formula)
    return [_("The points have the weights {weights}.", weights=chain(notation.row_weight, weight))]


def side_by_side(blocks: Iterable[Block], numbers: bool = True) -> list[Block]:
    """Side by side, without the sentences between them, and perhaps without the numbers put in."""
    groups = (block.chains if isinstance(block, Chains) else [block] for block in blocks)
    lines = [each for group in groups for each in group if isinstance(each, Chain)]
    return [Chains(lines if numbers else [chain(*each.members[:2], each.members[-1]) for each in lines])]


def _scatter(derivation: LinearDerivation, residual: f.Formula) -> list[Block]:
    worked = derivation.worked
    total = derivation.notation.sigma(derivation.notation.weighted_square(residual))
    if not derivation.stats["s"].defined:
        return [worked.missing("s")]
    worked.mark("rss", "s2", "n")
    formula = f.root(f.quotient(total, f.difference(worked.sign("n"), derivation.size)))
    return [
        Paragraph(_("The scatter of the points about the line gives the standard errors:")),
        worked.by_formula("s", formula, {total: derivation.stats["rss"], **worked.known("n")}),
    ]


def _with_intercept(derivation: LinearDerivation) -> list[Block]:
    line = Line(derivation.notation)
    sentences = [
        *(each.text for each in line.renaming() if isinstance(each, Paragraph)),
        *_weights(derivation),
    ]
    blocks = paragraph(sentences)
    if not derivation.shows("solution"):
        means, solution = centered_steps(derivation, tabulate=False)
        sentences.append(_("The means and the sums about them give the coefficients:"))
        blocks = [
            *paragraph(sentences),
            *side_by_side(means.blocks, numbers=False),
            *side_by_side(solution.blocks),
        ]
    blocks += _scatter(derivation, line.residual)
    return [*blocks, *line.standard_errors(derivation.worked)] if derivation.stats["s"].defined else blocks


def _alone(derivation: LinearDerivation, is_slope: bool) -> list[Block]:
    notation, worked, (slope,) = derivation.notation, derivation.worked, derivation.notation.unknowns
    sxx, sxy = notation.entry(0, 0), notation.entry(0, 1)
    sums, (term,) = derivation.augmented[0], notation.terms
    factor: f.Formula = sympy.S.One
    if term.expr.is_Rational and term.expr != 1:  # it comes out of the sums, and leaves a weighted mean
        each = notation.tidy(sympy.expand_mul(notation.target.expr / term.expr))
        sxx, sxy = notation.summed(notation.weight.size), notation.weighted_sum(each)
        sums, factor = [total / Value.of(term.expr**2) for total in sums], notation.tidy(1 / abs(term.expr))
    known = dict(zip((sxx, sxy), sums, strict=True))
    blocks: list[Block] = []
    if not derivation.shows("solution"):
        formula = f.quotient(sxy, sxx)
        numbers = f.quotient(*derivation.formatter.alike([known[sxy], known[sxx]]))
        sentence = (
            _("The line passes through the origin, so its coefficient is")
            if is_slope
            else _("The model fixes the slope of the line, and the one coefficient to find is")
        )
        blocks += [
            *paragraph([*_weights(derivation), sentence]),
            derivation.formatter.calculation(slope, formula, numbers, result=derivation.solution[0]),
        ]
    blocks += _scatter(derivation, notation.in_row(notation.residual))
    if derivation.stats["s"].defined:
        formula = f.quotient(f.times(factor, worked.sign("s")), f.root(sxx))
        blocks.append(worked.by_formula(("se", slope.name), formula, known | worked.known("s")))
    return blocks
