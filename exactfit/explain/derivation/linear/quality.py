"""How well the curve fits: correlation, determination, approximation error, elasticity."""

from __future__ import annotations

import sympy

from exactfit.explain import formulas as f
from exactfit.explain import remarks
from exactfit.explain.derivation.linear.normal import as_argument
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.derivation.linear.variation import Squares, counted_error, row_error
from exactfit.explain.derivation.notation import MOST_UNKNOWNS
from exactfit.explain.display import decimals
from exactfit.explain.signs import RSS
from exactfit.explain.steps import Block, Paragraph, Step, chain, paragraph
from exactfit.i18n import Message, _
from exactfit.numbers.value import Value
from exactfit.problem.headings import is_calendar
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.catalogue import refer
from exactfit.stats.overall import sole_slope
from exactfit.stats.predictions import determined, means, on_own_scale
from exactfit.stats.selection import affords_residuals, error_grade, error_name, has_original_scale

_PROSE_DIGITS = 3


def norm_step(derivation: LinearDerivation) -> Step:
    length = derivation.worked.formatter.calculation(
        f.root(RSS), f.root(derivation.worked.number("rss")), result=derivation.fit.rss.sqrt()
    )
    return Step("quality", _("The size of the error"), [Paragraph(_("The norm of the residual is")), length])


def quality_step(derivation: LinearDerivation) -> Step:
    blocks = [
        *determination(derivation),
        *_correlation(derivation),
        *_original_scale(derivation),
        *approximation_error(derivation),
        *elasticity_blocks(derivation),
    ]
    return Step("quality", _("The quality of the fit"), blocks)


def elasticity_blocks(derivation: LinearDerivation) -> list[Block]:
    problem = derivation.problem
    variables = [
        name
        for name in problem.model.regressors
        if sympy.Symbol(name) in problem.model.right.expr.free_symbols
        and not is_calendar(problem, sympy.Symbol(name))
    ]
    if not (derivation.rows or problem.given) or len(variables) > MOST_UNKNOWNS:
        return []
    return [block for name in variables for block in _elasticity(derivation, name)]


def percent(value: Value) -> f.Formula:
    """For a sentence. One more digit keeps 99.96 from becoming 100."""
    for digits in range(_PROSE_DIGITS, 12):
        number = decimals(value, digits)
        if not (isinstance(number, f.Rounded) and float(number.name) == 100):
            break
    return f.Percent(number)


def explained(derivation: LinearDerivation) -> list[Message]:
    """What R² means."""
    stats = derivation.stats
    sentences = remarks.convention_remarks(stats)[-1:] if not derivation.fit.contains_null_model else []
    if stats["r2"].sign() in (0, 1):
        fields = {
            "share": percent(stats["r2"] * 100),
            "response": derivation.notation.response.signed_meaning,
        }
        sentences.append(
            _("The model explains {share} of the variation of {response}.", **fields)
            if derivation.fit.has_constant
            else _("The model explains {share} of the sum of the squares of {response}.", **fields)
        )
    elif stats["r2"].sign() == -1:
        sentences.append(_("It is negative: the model fits worse than a constant would."))
    return sentences if stats["r2"].defined else []


def determination(derivation: LinearDerivation) -> list[Block]:
    stats = derivation.stats
    blocks = [
        *derivation.worked.introduced(_("The coefficient of determination is"), "r2"),
        *paragraph(explained(derivation)),
    ]
    if stats["adj_r2"].defined and derivation.fit.estimated > 2:
        blocks += derivation.worked.introduced(
            _("Adjusted for the number of parameters, the coefficient of determination is"), "adj_r2"
        )
    return blocks


def _correlation(derivation: LinearDerivation) -> list[Block]:
    stats, problem, worked = derivation.stats, derivation.problem, derivation.worked
    notation, place, name = derivation.notation, sole_slope(stats), refer("r")
    known: list[Block] = []
    given = problem.given
    has_sums = derivation.rows or (
        given and given.moments.is_plain and not derivation.fit.term_sums.from_symbols
    )
    if place is not None and has_sums and not notation.weighted and not problem.comparisons:
        term, response = notation.terms[place], notation.response
        y = DataFormula(response.expr, response.shown)
        name, squares = refer("corr", as_argument(term), y), refer("sxy", y, y)
        if worked.has("tss") and stats["r2"].defined and not worked.has(squares):
            known = [worked.stated(squares, worked.sign("tss"))]
    value = stats[name]
    if not stats["r2"].defined:
        return []
    if place is None:
        blocks = worked.introduced(
            _("The multiple correlation coefficient is")
            if len(problem.model.regressors) > 1
            else _("The index of correlation is"),
            name,
        )
        # Measured from zero, it is near 1 for any y that is far from zero.
        if not derivation.fit.has_constant:
            return blocks
        sentence = _("On the Chaddock scale the relation is {strength}.", strength=remarks.strength(value))
        if not notation.response.expr.is_Symbol:
            sentence = _("{verdict} It is measured for {y}.", verdict=sentence, y=notation.response.shown)
    else:
        blocks = worked.introduced(_("For the coefficient of correlation we find"), name)
        blocks[1:1] = known
        sentence = linear_relation(value, notation.terms[place].size, notation.response.shown)
    return [*blocks, *([Paragraph(sentence)] if value.sign() is not None else [])]


def linear_relation(r: Value, x: f.Formula, y: f.Formula) -> Message:
    fields = {"x": x, "y": y, "strength": remarks.strength(r)}
    return {
        1: _(
            "The linear relation between {x} and {y} is positive and, on the Chaddock scale, {strength}.",
            **fields,
        ),
        -1: _(
            "The linear relation between {x} and {y} is negative and, on the Chaddock scale, {strength}.",
            **fields,
        ),
    }.get(r.sign() or 0, _("There is no linear relation between {x} and {y}.", **fields))


def _original_scale(derivation: LinearDerivation) -> list[Block]:
    stats = derivation.stats
    if not (has_original_scale(stats) and affords_residuals(stats) and stats["r2_original"].defined):
        return []
    y = on_own_scale(stats)[0]
    sentence = _(
        "On the scale of {y} itself, where {rss} was not minimised, the sums of squares give",
        y=f.ordered(y),
        rss=RSS,
    )
    names = [name for name in ("r2_original", "r_original") if stats[name].defined]
    return derivation.worked.introduced(sentence, *names)


def approximation_error(derivation: LinearDerivation) -> list[Block]:
    stats, notation, worked = derivation.stats, derivation.notation, derivation.worked
    if not affords_residuals(stats) or stats["rss"].from_symbols:
        return []
    name, y = error_name(stats), on_own_scale(stats)[0]
    if name == "mape":
        actual, gap = notation.in_row(derivation.problem.model.left.typed), Squares(derivation).gap
        worked.mark("sum_ape")
    else:
        actual = notation.in_row(y)
        gap = f.difference(actual, f.sub(f.hat(y), notation.index))
    relative = f.absolute(f.quotient(gap, actual))
    error = chain(row_error(derivation), f.product(relative, f.Percent(100)))
    blocks = worked.introduced(_("With {error}, the mean approximation error is", error=error), name)
    if name != "mape" and stats[name].defined:
        total = worked.formatter.decimal(stats[name] * stats["n"])
        steps = (
            f.quotient(f.sigma(counted_error(derivation)), worked.sign("n")),
            f.quotient(total, worked.number("n")),
        )
        blocks[-1] = worked.stated(name, *steps)
    grade = error_grade(stats)
    sentences = remarks.error_caveats(stats) if grade is None else [remarks.error_conclusion(grade)]
    return [*blocks, *map(Paragraph, sentences)]


def _elasticity(derivation: LinearDerivation, name: str) -> list[Block]:
    notation, worked = derivation.notation, derivation.worked
    stats, model, x = derivation.stats, derivation.problem.model, sympy.Symbol(name)
    key = refer("elasticity", x)
    if not stats[key].defined:
        return [worked.missing(key)]
    y, curve = on_own_scale(stats, model.right.expr)
    if curve == model.right.expr and not notation.form.transformed:
        formula = f.quotient(notation.tidy(sympy.expand_mul(x * curve.diff(x))), model.right.typed)
    else:
        formula = notation.tidy(sympy.factor(sympy.powsimp(x * curve.diff(x) / curve)))
    point = means(stats)
    steps = []
    if (numbers := worked.parameters()) and all(mean.defined for mean in point.values()):
        numbers |= derivation.formatter.decimal_by_sign(point)
        steps = [
            f.replaced(formula, {symbol: f.bar(symbol) for symbol in point}),
            worked.substituted(formula, numbers),
        ]
    rule = f.product(f.partial(f.hat(y), x), f.quotient(f.bar(x), f.hat(y)))
    blocks: list[Block] = [
        Paragraph(_("The elasticity with respect to {x}, at the means, is", x=x)),
        worked.stated(key, rule, *steps),
    ]
    fields = {"x": x, "y": f.ordered(y), "one": f.Percent(1), "change": percent(abs(stats[key]))}
    # A percentage of a negative number would turn "grows" into "falls".
    height = determined(stats, on_own_scale(stats)[1], point)
    if stats[key].sign() and point[x].sign() == height.sign() == 1:
        blocks.append(
            Paragraph(
                _("When {x} grows by {one} of its mean, {y} grows by about {change}.", **fields)
                if stats[key].sign() == 1
                else _("When {x} grows by {one} of its mean, {y} falls by about {change}.", **fields)
            )
        )
    return blocks
