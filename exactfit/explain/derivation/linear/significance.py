"""Tests as a course in statistics sets them: hypotheses, the statistic, its p-value and the conclusion."""

from __future__ import annotations

from decimal import Decimal

from exactfit.explain import formulas as f
from exactfit.explain.derivation.linear.centered import Line
from exactfit.explain.derivation.linear.description import simple_line
from exactfit.explain.derivation.linear.inference import population, t_test_steps, untestable
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.derivation.notation import MOST_UNKNOWNS
from exactfit.explain.derivation.worked import NULL_HYPOTHESIS
from exactfit.explain.display import decimals
from exactfit.explain.steps import Block, Chains, Content, Paragraph, Step, chain, listed, paragraph
from exactfit.i18n import Message, _
from exactfit.stats.catalogue import Named, refer

_ALTERNATIVE = f.sub("H", 1)
_P_DIGITS, _MOST_P_DIGITS = 3, 30


def hypothesis_steps(derivation: LinearDerivation) -> list[Step]:
    notation = derivation.notation
    if (instead := untestable(derivation, "significance")) is not None:
        return instead
    if len(notation.unknowns) > MOST_UNKNOWNS:
        return [*_overall(derivation), *t_test_steps(derivation)]
    line, worked = simple_line(derivation), derivation.worked
    names = [name for name in notation.unknowns if derivation.stats["t", name.name].defined]
    if not names:
        return t_test_steps(derivation)
    assumptions = _(
        "The tests assume independent, normal errors with the same variance for all observations."
    )
    if notation.weight.expr not in (1, derivation.problem.count):
        assumptions = _(
            "The tests assume independent, normal errors whose variances are inverse to the weights."
        )
    overall = _overall(derivation)
    blocks = _line_errors(derivation, line) if line else _errors(derivation, names)
    legend = _(
        "In the population, {names} are {parameters}.",
        names=listed(names),
        parameters=listed(population(derivation, name.name) for name in names),
    )
    if len(names) == 1:
        legend = _(
            "In the population, {name} is {parameter}.",
            name=names[0],
            parameter=population(derivation, names[0].name),
        )
    first = [legend, assumptions]
    slopes = [
        name for name, term in zip(notation.unknowns, notation.terms, strict=True) if not term.is_constant
    ]
    for name in [name for name in names if name in slopes] or names:
        parameter = population(derivation, name.name)
        opening = _(
            "We test {null} against {alternative}:",
            null=chain(NULL_HYPOTHESIS, ":", parameter, 0),
            alternative=chain(_ALTERNATIVE, ":", parameter, "≠", 0),
        )
        claim = _("{parameter} differs from zero", parameter=parameter)
        if line:
            claim = _(
                "{y} is linearly related to {x}", x=line.terms[0].meaning, y=line.terms[1].signed_meaning
            )
        freedom = _(
            "With {df}, the two-sided p-value is",
            df=chain(worked.sign("df_resid"), worked.number("df_resid")),
        )
        blocks += [
            *paragraph([*first, opening]),
            worked.chain(("t", name.name)),
            *_decision(derivation, ("p", name.name), freedom, claim),
        ]
        first = []
    title = _("The test of the slope") if line else _("The significance of the coefficients")
    return [*overall, Step("significance", title, blocks)]


def _overall(derivation: LinearDerivation) -> list[Step]:
    """With one slope, F would only repeat its t."""
    stats, worked = derivation.stats, derivation.worked
    if (
        derivation.problem.model.implicit
        or derivation.shows("f_test")
        or not stats["f"].defined
        or stats["df_model"].known == 1
    ):
        return []
    opening = _(
        "We test {null}, that every coefficient but a constant term is zero in the population, against "
        "{alternative}, that at least one is not:",
        null=NULL_HYPOTHESIS,
        alternative=_ALTERNATIVE,
    )
    freedom = _(
        "With {df1} and {df2} degrees of freedom, the p-value is",
        df1=stats["df_model"],
        df2=stats["df_resid"],
    )
    claim = _("the model helps to predict {y}", y=derivation.notation.response.signed_meaning)
    blocks = [*worked.introduced(opening, "f"), *_decision(derivation, "p_f", freedom, claim)]
    return [Step("f_test", _("The significance of the equation"), blocks)]


def _decision(derivation: LinearDerivation, name: Named, lead: Message, claim: Message) -> list[Block]:
    worked = derivation.worked
    p, alpha = derivation.stats[name], derivation.stats["alpha"]
    worked.mark(name)
    if not p.defined or (side := (p - alpha).sign()) is None:
        return [worked.missing(name)] if not p.defined else []
    level, digits = decimals(alpha), min(_P_DIGITS, derivation.digits)
    while side and digits < _MOST_P_DIGITS and Decimal(p.decimal(digits)) == Decimal(alpha.decimal(digits)):
        digits += 1  # else 0.04999 would be printed as the level itself
    sign = derivation.notation.symbol("p", "P")
    fields: dict[str, Content] = {
        "comparison": chain(sign, "<" if side < 0 else "≥", worked.sign("alpha"), level),
        "null": NULL_HYPOTHESIS,
        "claim": claim,
    }
    verdict = (
        _("Since {comparison}, we reject {null}: there is sufficient evidence that {claim}.", **fields)
        if side < 0
        else _(
            "Since {comparison}, we do not reject {null}: there is insufficient evidence that {claim}.",
            **fields,
        )
    )
    return paragraph([_("{lead} {value}.", lead=lead, value=chain(sign, decimals(p, digits))), verdict])


def _errors(derivation: LinearDerivation, names: list[f.Formula]) -> list[Block]:
    worked = derivation.worked
    entries = [refer("unit_cov", name.name, name.name) for name in names]
    sentence = _("The standard errors come from the diagonal of the inverse of the normal matrix:")
    if derivation.fit.solution.start is not None:
        sentence = _("The variances of the coefficients, in units of the residual variance, are")
    blocks = worked.residual_variance()
    if needed := worked.needs(*entries):
        blocks += [Paragraph(sentence), Chains(needed)]
    return [*blocks, *worked.prepared(*(("se", name.name) for name in names))]


def _line_errors(derivation: LinearDerivation, line: Line) -> list[Block]:
    """From the sums about the means, with no matrix."""
    stats, worked = derivation.stats, derivation.worked
    rss, n = worked.sign("rss"), worked.sign("n")
    values = line.about_means(stats) | worked.known("rss", "n")
    squares = f.difference(line.syy, f.quotient(f.power(line.sxy, 2), line.sxx))
    blocks: list[Block] = []
    if not worked.has("s"):
        chains = [
            worked.stated("rss") if worked.has("rss") else worked.by_formula("rss", squares, values),
            worked.by_formula("s", f.root(f.quotient(rss, f.difference(n, 2))), values),
        ]
        sentence = _("The sum of the squared residuals and the standard error of the regression are")
        blocks = [Paragraph(sentence), Chains(chains)]
        worked.mark("s2", "n", "df_resid")
    if worked.has(("se", line.slope.name)):
        return blocks
    sentence = _("The standard errors of the slope and the intercept are")
    return [*blocks, Paragraph(sentence), *line.standard_errors(worked)]
