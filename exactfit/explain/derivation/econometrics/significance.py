"""Fisher's and Student's tests, by the textbook's formulas."""

from __future__ import annotations

from exactfit.explain import formulas as f
from exactfit.explain.derivation.econometrics.equation import squares
from exactfit.explain.derivation.econometrics.scope import (
    if_classic_else,
    line_in_columns,
    line_in_one_term,
    on_scale_of_y,
)
from exactfit.explain.derivation.linear import inference, variation
from exactfit.explain.derivation.linear.methods import MethodDerivation
from exactfit.explain.derivation.linear.moments import LineOfMeans
from exactfit.explain.derivation.worked import NULL_HYPOTHESIS
from exactfit.explain.signs import response_sign
from exactfit.explain.steps import Block, Chains, Paragraph, Step, chain, paragraph
from exactfit.i18n import Message, _
from exactfit.stats.catalogue import Reference, refer
from exactfit.stats.selection import has_original_scale
from exactfit.stats.significance import F_TEST, T_TEST


def exceeds(derivation: MethodDerivation, name: Reference, critical: str) -> bool | None:
    observed = derivation.stats[name]
    sign = ((observed if critical == "f_crit" else abs(observed)) - derivation.stats[critical]).sign()
    return None if sign is None else sign > 0


def _freedom(derivation: MethodDerivation) -> f.Formula:
    """n − 2, or n − m − 1."""
    n = derivation.worked.sign("n")
    return (
        f.difference(n, 2) if derivation.size == 2 else f.difference(n, derivation.worked.sign("df_model"), 1)
    )


@if_classic_else(inference.f_test_steps)
def f_test_steps(derivation: MethodDerivation) -> list[Step]:
    worked, name = derivation.worked, on_scale_of_y(derivation, "f")
    known = worked.known(on_scale_of_y(derivation, "r2"), "n", "df_model")
    share, _n, m = known
    odds = f.quotient(share, f.difference(1, share))
    formula = f.product(
        odds, _freedom(derivation) if derivation.size == 2 else f.quotient(_freedom(derivation), m)
    )
    sentences = [
        _("We test the hypothesis {h0} that the equation as a whole is not significant.", h0=NULL_HYPOTHESIS)
    ]
    if derivation.size > 2:
        sentences.append(_("It has {m} coefficients besides the constant.", m=worked.stated("df_model")))
    blocks: list[Block] = [
        *paragraph([*sentences, _("The actual value of Fisher's F is")]),
        worked.by_formula(name, formula, known),
    ]
    sentences = [worked.table_value(F_TEST)]
    if (rejects := exceeds(derivation, name, "f_crit")) is not None:
        comparison = chain(worked.sign(name), ">" if rejects else "≤", worked.sign("f_crit"))
        fields = {"comparison": comparison, "h0": NULL_HYPOTHESIS}
        sentences.append(
            _("Since {comparison}, we reject {h0}: {decision}.", decision=F_TEST.rejected, **fields)
            if rejects
            else _(
                "Since {comparison}, we do not reject {h0}: {decision}.", decision=F_TEST.retained, **fields
            )
        )
    return [Step("f_test", _("The significance of the equation"), [*blocks, *paragraph(sentences)])]


def residual_deviation(derivation: MethodDerivation) -> list[Block]:
    """On the scale that was fitted, which is that of the coefficients' errors."""
    stats = derivation.stats
    worked, is_rescaled = derivation.worked, has_original_scale(stats)
    if worked.has("s"):
        return []
    total = derivation.notation.sigma(
        variation.Squares(derivation).residual if is_rescaled else squares(derivation)[0]
    )
    known = {total: stats["rss"], **worked.known("n", "df_model")}
    worked.mark("df_resid", "rss")
    sentence = (
        _("The errors belong to the linear equation for {y}. Its standard error is", y=response_sign(stats))
        if is_rescaled
        else _("The standard error of the regression is")
    )
    return [
        Paragraph(sentence),
        worked.by_formula("s", f.root(f.quotient(total, _freedom(derivation))), known),
    ]


@if_classic_else(inference.t_test_steps)
def t_test_steps(derivation: MethodDerivation) -> list[Step]:
    worked = derivation.worked
    line = line_in_one_term(derivation)
    names = [each.name for each in derivation.notation.unknowns]
    tests = {refer("t", name): worked.sign(("coef", name)) for name in names}
    blocks: list[Block] = [
        Paragraph(_("For each coefficient we test the hypothesis {h0} that it is zero.", h0=NULL_HYPOTHESIS)),
        *residual_deviation(derivation),
        *(_errors_of_line(derivation, line) if line else _errors_by_matrix(derivation, names)),
    ]
    if line_in_columns(derivation):
        known = worked.known("r", "n")
        rest = f.difference(1, f.power(worked.sign("r"), 2))
        blocks.append(worked.by_formula("se_r", f.root(f.quotient(rest, _freedom(derivation))), known))
        tests[refer("t_r")] = worked.sign("r")
    blocks += [
        Paragraph(_("The actual values of Student's t are")),
        Chains(list(map(worked.chain, tests))),
        *paragraph([worked.table_value(T_TEST), *_decisions(derivation, tests)]),
    ]
    return [Step("t_tests", _("The significance of the coefficients"), blocks)]


def _decisions(derivation: MethodDerivation, tests: dict[Reference, f.Formula]) -> list[Message]:
    sentences = []
    for name, subject in tests.items():
        if (rejects := exceeds(derivation, name, "t_crit")) is not None:
            size = f.absolute(derivation.worked.sign(name))
            comparison = chain(size, ">" if rejects else "≤", derivation.worked.sign("t_crit"))
            decision = (
                _("the coefficient {name} is significant", name=subject)
                if rejects
                else _("the coefficient {name} is not significant", name=subject)
            )
            sentences.append(_("Since {comparison}, {decision}.", comparison=comparison, decision=decision))
    return sentences


def _errors_of_line(derivation: MethodDerivation, line: LineOfMeans) -> list[Block]:
    worked, square = derivation.worked, line.factor * line.factor
    blocks: list[Block] = []
    if not worked.has(line.spread):
        blocks += [
            Paragraph(_("The standard deviation of the factor is")),
            line.deviation_line(line.spread, line.factor),
        ]
    total = derivation.notation.summed(square.size)
    known = {**worked.known("s", line.spread, "n"), total: derivation.fit.source.total(square.expr)}
    s, spread, n, _total = known
    return [
        *blocks,
        Paragraph(_("The standard errors of the coefficients are")),
        worked.by_formula(
            ("se", line.intercept.name),
            line.error_of_intercept(f.quotient(f.product(s, f.root(total)), f.product(n, spread))),
            known,
        ),
        worked.by_formula(("se", line.slope.name), f.quotient(s, f.product(spread, f.root(n))), known),
    ]


def _errors_by_matrix(derivation: MethodDerivation, names: list[str]) -> list[Block]:
    worked, entries = derivation.worked, [refer("unit_cov", name, name) for name in names]
    return [
        Paragraph(_("The diagonal of the inverse of the normal matrix is")),
        Chains(list(map(worked.stated, entries))),
        Paragraph(_("The standard errors of the coefficients are")),
        *(
            worked.by_formula(
                ("se", name),
                f.product(worked.sign("s"), f.root(worked.sign(entry))),
                worked.known("s", entry),
            )
            for name, entry in zip(names, entries, strict=True)
        ),
    ]
