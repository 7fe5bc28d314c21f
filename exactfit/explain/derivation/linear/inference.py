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


def untestable(derivation: LinearDerivation, kind: str) -> list[Step] | None:
    """None if there can be tests. Else the first step that has any says why not, and the rest are empty."""
    variance = derivation.stats["s2"]
    if variance.defined and not variance.symbolic and not variance.is_zero():
        return None
    if kind != next((each for each in derivation.outline if each in _TESTING_STEPS), kind):
        return []
    reason = variance.reason or (
        _("the residuals depend on a symbol") if variance.symbolic else _("the model fits the data exactly")
    )
    sentence = _("There are no tests and no intervals, because {reason}.", reason=reason)
    return [Step("tests", _("Significance"), [Paragraph(sentence)])]


def f_test_steps(derivation: LinearDerivation) -> list[Step]:
    if not derivation.has_variation and not derivation.stats["f"].defined:
        return [Step("tests", _("Significance"), [derivation.worked.missing("f")])]
    if derivation.has_variation and (instead := untestable(derivation, "f_test")) is not None:
        return instead
    if derivation.problem.model.implicit:
        return []
    return [Step("f_test", _("The significance of the equation"), derivation.worked.tested(F_TEST))]


def t_test_steps(derivation: LinearDerivation) -> list[Step]:
    stats = derivation.stats
    if (instead := untestable(derivation, "t_tests")) is not None:
        return instead
    if len(derivation.notation.unknowns) > MOST_UNKNOWNS:
        blocks: list[Block] = [
            Paragraph(
                _("The table gives each coefficient's standard error, t statistic and confidence interval.")
            ),
            coefficient_table(stats, derivation.digits),
            *coefficient_footnotes(stats),
            Paragraph(derivation.worked.table_value(T_TEST)),
            Paragraph(joined(remarks.conclusions(stats), " ")),
        ]
    else:
        blocks = _t_tests(derivation, [symbol.name for symbol in derivation.notation.unknowns])
    return [Step("t_tests", _("The significance of the coefficients"), blocks)]


def interval_steps(derivation: LinearDerivation) -> list[Step]:
    if (instead := untestable(derivation, "intervals")) is not None:
        return instead
    if len(derivation.notation.unknowns) > MOST_UNKNOWNS:  # they are in the table of the tests
        return []
    tested = [each.name for each in derivation.notation.unknowns if derivation.stats["t", each.name].defined]
    return [Step("intervals", _("Confidence intervals"), _intervals(derivation, tested))] if tested else []


def _t_tests(derivation: LinearDerivation, names: list[str]) -> list[Block]:
    stats, worked = derivation.stats, derivation.worked
    blocks = worked.residual_variance()
    known = [refer("unit_cov", name, name) for name in names if stats["se", name].defined]
    if derivation.fit.solution.start is None:
        blocks.append(
            Paragraph(_("The standard errors come from the diagonal of the inverse of the normal matrix:"))
        )
        if 1 < len(names) <= _LARGEST_INVERSE:
            blocks.append(
                chain(
                    derivation.notation.symbol("C", "V", "D"),
                    derivation.formatter.square(derivation.fit.unit_covariance),
                )
            )
    elif known:
        blocks.append(
            Paragraph(_("The variances of the coefficients, in units of the residual variance, are"))
        )
    blocks += [Chains(worked.needs(*known)), Paragraph(worked.table_value(T_TEST))] if known else []
    for name in names:
        worked.mark(("se", name))
        blocks += worked.tested(T_TEST, name, first=[("se", name)])
    return blocks


def population(derivation: LinearDerivation, name: str) -> f.Formula:
    """β₀ for the constant term, then β₁ and so on."""
    notation, place = derivation.notation, derivation.stats.places[name]
    varying = [j for j, term in enumerate(notation.terms) if not term.is_constant]
    return f.sub(notation.symbol("β", "θ", "γ"), varying.index(place) + 1 if place in varying else 0)


def _intervals(derivation: LinearDerivation, names: list[str]) -> list[Block]:
    worked, stats = derivation.worked, derivation.stats

    def interval(key: str, name: str) -> Chain:
        low, high = (worked.formatter.decimal(stats[end, name]) for end in ("ci_low", "ci_high"))
        hypothetical = key == "coef" and derivation.shows("significance")
        return chain(
            low, "≤", population(derivation, name) if hypothetical else worked.sign((key, name)), "≤", high
        )

    mapped = [each.name for each in derivation.notation.renamed if stats["ci_low", each.name].defined]
    return [
        *paragraph([*worked.t_table_value(), _("The margins of error are")]),
        *worked.in_full(*(("margin", name) for name in names)),
        Paragraph(
            _(
                "Each interval is the estimate plus or minus its margin. With {level} confidence,",
                level=remarks.level(stats, confidence=True),
            )
        ),
        Chains([interval("coef", name) for name in names]),
        *going_back([interval("param", name) for name in mapped]),
    ]
