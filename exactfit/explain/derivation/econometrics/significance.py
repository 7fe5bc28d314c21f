"""Fisher's and Student's tests, by the textbook's formulas."""

from __future__ import annotations

from exactfit.explain import formulas as f
from exactfit.explain.derivation.econometrics.equation import squares
from exactfit.explain.derivation.econometrics.scope import of_y, or_else, pair, straight
from exactfit.explain.derivation.linear import inference, variation
from exactfit.explain.derivation.linear.methods import ByMethod
from exactfit.explain.derivation.linear.moments import LineOfMeans
from exactfit.explain.derivation.worked import NULL_HYPOTHESIS
from exactfit.explain.signs import response_sign
from exactfit.explain.steps import Block, Chains, Paragraph, Step, chain, paragraph
from exactfit.i18n import Message, _
from exactfit.stats.catalogue import Reference, refer
from exactfit.stats.selection import has_original_scale
from exactfit.stats.significance import F_TEST, T_TEST


def exceeds(work: ByMethod, name: Reference, critical: str) -> bool | None:
    observed = work.stats[name]
    sign = ((observed if critical == "f_crit" else abs(observed)) - work.stats[critical]).sign()
    return None if sign is None else sign > 0


def _freedom(work: ByMethod) -> f.Formula:
    """n − 2, or n − m − 1."""
    n = work.worked.sign("n")
    return f.difference(n, 2) if work.size == 2 else f.difference(n, work.worked.sign("df_model"), 1)


@or_else(inference.f_test_steps)
def f_test_steps(work: ByMethod) -> list[Step]:
    worked, name = work.worked, of_y(work, "f")
    known = worked.known(of_y(work, "r2"), "n", "df_model")
    share, _n, m = known
    odds = f.quotient(share, f.difference(1, share))
    formula = f.product(odds, _freedom(work) if work.size == 2 else f.quotient(_freedom(work), m))
    sentences = [
        _("We test the hypothesis {h0} that the equation as a whole is not significant.", h0=NULL_HYPOTHESIS)
    ]
    if work.size > 2:
        sentences.append(_("It has {m} coefficients besides the constant.", m=worked.stated("df_model")))
    blocks: list[Block] = [
        *paragraph([*sentences, _("The actual value of Fisher's F is")]),
        worked.by(name, formula, known),
    ]
    sentences = [worked.table_value(F_TEST)]
    if (rejects := exceeds(work, name, "f_crit")) is not None:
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


def residual_deviation(work: ByMethod) -> list[Block]:
    """On the scale that was fitted, which is that of the coefficients' errors."""
    worked, is_rescaled = work.worked, has_original_scale(work.stats)
    if worked.has("s"):
        return []
    total = work.notation.sigma(variation.Squares(work).residual if is_rescaled else squares(work)[0])
    known = {total: work.stats["rss"], **worked.known("n", "df_model")}
    worked.mark("df_resid", "rss")
    sentence = (
        _(
            "The errors belong to the linear equation for {y}. Its standard error is",
            y=response_sign(work.stats),
        )
        if is_rescaled
        else _("The standard error of the regression is")
    )
    return [Paragraph(sentence), worked.by("s", f.root(f.quotient(total, _freedom(work))), known)]


@or_else(inference.t_test_steps)
def t_test_steps(work: ByMethod) -> list[Step]:
    worked, line, names = work.worked, pair(work), [each.name for each in work.notation.unknowns]
    tests = {refer("t", name): worked.sign(("coef", name)) for name in names}
    blocks: list[Block] = [
        Paragraph(_("For each coefficient we test the hypothesis {h0} that it is zero.", h0=NULL_HYPOTHESIS)),
        *residual_deviation(work),
        *(_errors_of_line(work, line) if line else _errors_by_matrix(work, names)),
    ]
    if straight(work):
        known = worked.known("r", "n")
        rest = f.difference(1, f.power(worked.sign("r"), 2))
        blocks.append(worked.by("se_r", f.root(f.quotient(rest, _freedom(work))), known))
        tests[refer("t_r")] = worked.sign("r")
    blocks += [
        Paragraph(_("The actual values of Student's t are")),
        Chains(list(map(worked.chain, tests))),
        *paragraph([worked.table_value(T_TEST), *_decisions(work, tests)]),
    ]
    return [Step("t_tests", _("The significance of the coefficients"), blocks)]


def _decisions(work: ByMethod, tests: dict[Reference, f.Formula]) -> list[Message]:
    sentences = []
    for name, subject in tests.items():
        if (rejects := exceeds(work, name, "t_crit")) is not None:
            size = f.absolute(work.worked.sign(name))
            comparison = chain(size, ">" if rejects else "≤", work.worked.sign("t_crit"))
            decision = (
                _("the coefficient {name} is significant", name=subject)
                if rejects
                else _("the coefficient {name} is not significant", name=subject)
            )
            sentences.append(_("Since {comparison}, {decision}.", comparison=comparison, decision=decision))
    return sentences


def _errors_of_line(work: ByMethod, line: LineOfMeans) -> list[Block]:
    worked, square = work.worked, line.factor * line.factor
    blocks: list[Block] = []
    if not worked.has(line.spread):
        blocks += [
            Paragraph(_("The standard deviation of the factor is")),
            line.deviation_line(line.spread, line.factor),
        ]
    total = work.notation.summed(square.size)
    known = {**worked.known("s", line.spread, "n"), total: work.fit.source.total(square.expr)}
    s, spread, n, _total = known
    return [
        *blocks,
        Paragraph(_("The random errors of the coefficients are")),
        worked.by(
            ("se", line.intercept.name), f.quotient(f.product(s, f.root(total)), f.product(n, spread)), known
        ),
        worked.by(("se", line.slope.name), f.quotient(s, f.product(spread, f.root(n))), known),
    ]


def _errors_by_matrix(work: ByMethod, names: list[str]) -> list[Block]:
    worked, entries = work.worked, [refer("unit_cov", name, name) for name in names]
    return [
        Paragraph(_("The diagonal of the inverse of the normal matrix is")),
        Chains(list(map(worked.stated, entries))),
        Paragraph(_("The random errors of the coefficients are")),
        *(
            worked.by(
                ("se", name),
                f.product(worked.sign("s"), f.root(worked.sign(entry))),
                worked.known("s", entry),
            )
            for name, entry in zip(names, entries, strict=True)
        ),
    ]
