"""The F and t tests against their table values, and confidence intervals."""

from __future__ import annotations

from exactfit.explain import formulas as f
from exactfit.explain import remarks
from exactfit.explain.derivation.linear.linearity import going_back
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.derivation.notation import MOST_UNKNOWNS
from exactfit.explain.steps import Block, Chain, Chains, Paragraph, Step, chain, paragraph
from exactfit.explain.tables import coefficient_footnotes, coefficient_table
from exactfit.i18n import _, joined
from exactfit.stats.catalogue import refer
from exactfit.stats.significance import F_TEST, T_TEST

_LARGEST_INVERSE = 4
_TESTING_STEPS = ("f_test", "t_tests", "significance", "intervals")


def untestable(work: LinearDerivation, kind: str) -> list[Step] | None:
    """None if there can be tests. Else the first step that has any says why not, and the rest are empty."""
    variance = work.stats["s2"]
    if variance.defined and not variance.symbolic and not variance.is_zero():
        return None
    if kind != next((each for each in work.outline if each in _TESTING_STEPS), kind):
        return []
    reason = variance.reason or (
        _("the residuals depend on a symbol") if variance.symbolic else _("the model fits the data exactly")
    )
    sentence = _("There are no tests and no intervals, because {reason}.", reason=reason)
    return [Step("tests", _("Significance"), [Paragraph(sentence)])]


def f_test_steps(work: LinearDerivation) -> list[Step]:
    if not work.has_variation and not work.stats["f"].defined:
        return [Step("tests", _("Significance"), [work.worked.missing("f")])]
    if work.has_variation and (instead := untestable(work, "f_test")) is not None:
        return instead
    if work.problem.model.implicit:
        return []
    return [Step("f_test", _("The significance of the equation"), work.worked.tested(F_TEST))]


def t_test_steps(work: LinearDerivation) -> list[Step]:
    if (instead := untestable(work, "t_tests")) is not None:
        return instead
    if len(work.notation.unknowns) > MOST_UNKNOWNS:
        blocks: list[Block] = [
            Paragraph(
                _("The table gives each coefficient's standard error, t statistic and confidence interval.")
            ),
            coefficient_table(work.stats, work.digits),
            *coefficient_footnotes(work.stats),
            Paragraph(work.worked.table_value(T_TEST)),
            Paragraph(joined(remarks.conclusions(work.stats), " ")),
        ]
    else:
        blocks = _t_tests(work, [symbol.name for symbol in work.notation.unknowns])
    return [Step("t_tests", _("The significance of the coefficients"), blocks)]


def interval_steps(work: LinearDerivation) -> list[Step]:
    if (instead := untestable(work, "intervals")) is not None:
        return instead
    if len(work.notation.unknowns) > MOST_UNKNOWNS:  # they are in the table of the tests
        return []
    tested = [each.name for each in work.notation.unknowns if work.stats["t", each.name].defined]
    return [Step("intervals", _("Confidence intervals"), _intervals(work, tested))] if tested else []


def _t_tests(work: LinearDerivation, names: list[str]) -> list[Block]:
    stats = work.stats
    blocks = work.worked.residual_variance()
    known = [refer("unit_cov", name, name) for name in names if stats["se", name].defined]
    if work.fit.solution.start is None:
        blocks.append(
            Paragraph(_("The standard errors come from the diagonal of the inverse of the normal matrix:"))
        )
        if 1 < len(names) <= _LARGEST_INVERSE:
            blocks.append(
                chain(work.notation.symbol("C", "V", "D"), work.figures.square(work.fit.unit_covariance))
            )
    elif known:
        blocks.append(
            Paragraph(_("The variances of the coefficients, in units of the residual variance, are"))
        )
    blocks += [Chains(work.worked.needs(*known)), Paragraph(work.worked.table_value(T_TEST))] if known else []
    for name in names:
        work.worked.mark(("se", name))
        blocks += work.worked.tested(T_TEST, name, first=[("se", name)])
    return blocks


def population(work: LinearDerivation, name: str) -> f.Formula:
    """β₀ for the constant term, then β₁ and so on."""
    notation, place = work.notation, work.stats.places[name]
    varying = [j for j, term in enumerate(notation.terms) if term.expr != 1]
    return f.sub(notation.symbol("β", "θ", "γ"), varying.index(place) + 1 if place in varying else 0)


def _intervals(work: LinearDerivation, names: list[str]) -> list[Block]:
    worked = work.worked

    def interval(key: str, name: str) -> Chain:
        low, high = (worked.figures.decimal(work.stats[end, name]) for end in ("ci_low", "ci_high"))
        hypothetical = key == "coef" and work.shows("significance")
        return chain(
            low, "≤", population(work, name) if hypothetical else worked.sign((key, name)), "≤", high
        )

    mapped = [each.name for each in work.notation.renamed if work.stats["ci_low", each.name].defined]
    return [
        *paragraph([*worked.t_table_value(), _("The margins of error are")]),
        *worked.in_full(*(("margin", name) for name in names)),
        Paragraph(
            _(
                "Each interval is the estimate plus or minus its margin. With {level} confidence,",
                level=remarks.level(work.stats, confidence=True),
            )
        ),
        Chains([interval("coef", name) for name in names]),
        *going_back([interval("param", name) for name in mapped]),
    ]
