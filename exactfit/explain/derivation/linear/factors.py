"""A multiple regression as courses ask for it: each factor's strength, its worth, and multicollinearity."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations

from exactfit.explain import factors as report
from exactfit.explain import formulas as f
from exactfit.explain.derivation.base import Derivation
from exactfit.explain.derivation.notation import MOST_UNKNOWNS
from exactfit.explain.derivation.worked import WorkedStatistics
from exactfit.explain.signs import response_sign, term_sign, unused_symbol
from exactfit.explain.steps import Block, Chains, Content, Paragraph, Step, Table, chain, paragraph
from exactfit.i18n import Message, _
from exactfit.numbers.value import Value
from exactfit.stats import Statistics
from exactfit.stats.catalogue import refer
from exactfit.stats.factors import factors
from exactfit.stats.selection import elasticities

_MOST_WORKED_PAIRS = 3
_LARGEST_DETERMINANT = 4


def _has_factors(stats: Statistics) -> bool:
    """The powers of one variable are no separate factors."""
    return report.has_factors(stats) and len(stats.model.regressors) > 1


def table_steps(derivation: Derivation) -> list[Step]:
    """In place of the other steps, where the factors are many."""
    stats = derivation.stats
    if not _has_factors(stats) or len(factors(stats)) < MOST_UNKNOWNS:
        return []
    return [Step("factors", _("The factors"), report.table_blocks(stats, derivation.digits))]


def _steps(
    kind: str,
    title: str,
    blocks: Callable[[WorkedStatistics, Sequence[str]], list[Block]],
    derivation: Derivation,
) -> list[Step]:
    stats, names = derivation.stats, factors(derivation.stats)
    if not _has_factors(stats) or len(names) >= MOST_UNKNOWNS:
        return []
    return [Step(kind, title, blocks(derivation.worked, names))]


def _pair_correlations(worked: WorkedStatistics, names: Sequence[str]) -> list[Block]:
    """The response's with each factor, worked out; the factors' own too while they are few."""
    stats = worked.stats
    pairs = [refer("factor_r", *pair) for pair in combinations(names, 2)]
    shown = [
        *(refer("factor_r", name) for name in names),
        *(pairs if len(pairs) <= _MOST_WORKED_PAIRS else []),
    ]
    if missing := next((name for name in shown if not stats[name].defined), None):
        return [worked.missing(missing)]
    u, v = (unused_symbol(stats.problem, *letters) for letters in (("u", "p"), ("v", "q")))
    covariance = f.call(f.sub("cov", "n"), u, v)
    sentence = _(
        "For any two variables {covariance} and {deviation}. The sums give",
        covariance=chain(covariance, f.difference(f.bar(f.product(u, v)), f.product(f.bar(u), f.bar(v)))),
        deviation=chain(f.sub("σ", u), f.root(f.call(f.sub("cov", "n"), u, u))),
    )
    weighted = [_("All means are weighted.")] if stats.source.weight != 1 else []
    deviations = [refer("response_sd"), *(refer("factor_sd", name) for name in names)]
    blocks: list[Block] = [
        *paragraph([*weighted, sentence]),
        Chains([worked.stated(name) for name in deviations]),
        Chains([worked.stated(name.sibling("factor_cov")) for name in shown]),
        *worked.introduced(_("The coefficients of correlation are"), *shown),
    ]
    if len(pairs) > _MOST_WORKED_PAIRS:
        blocks += [
            Paragraph(_("Those between the factors are found in the same way:")),
            _matrix(worked, names),
        ]
    return blocks


def _matrix(worked: WorkedStatistics, names: Sequence[str]) -> Table:
    stats, terms = worked.stats, [term_sign(worked.stats, name) for name in names]
    rows: list[list[Content]] = [
        [
            term,
            *(
                1 if one == other else worked.formatter.decimal(stats["factor_r", one, other])
                for other in names
            ),
        ]
        for term, one in zip(terms, names, strict=True)
    ]
    return Table(["", *terms], rows, caption=_("Correlations between the factors"))


def _each(worked: WorkedStatistics, sentence: Message, key: str, names: Sequence[str]) -> list[Block]:
    """A statistic of every factor, and then what each value means."""
    wanted = [refer(key, name) for name in names]
    if not (defined := [name for name in wanted if worked.stats[name].defined]):
        return [worked.missing(wanted[0])]
    return [
        Paragraph(sentence),
        *worked.in_full(*defined),
        *(block for name in defined for block in worked.concluded(name)),
        *(worked.missing(name) for name in wanted if name not in defined),
    ]


def _standardised(worked: WorkedStatistics, names: Sequence[str]) -> list[Block]:
    sentence = _("Measured in standard deviations, the coefficients can be compared with each other:")
    equation = report.standardised_equation(worked.stats, worked.formatter.digits)
    return [*_each(worked, sentence, "beta", names), *equation]


def _ranking(worked: WorkedStatistics, names: Sequence[str]) -> list[Block]:
    stats = worked.stats
    if not (sentences := report.ranking_remarks(stats)):
        return []
    measures = [[refer("beta", name) for name in names], elasticities(stats).values()]
    lines = [[worked.stated(name) for name in each if stats[name].defined] for each in measures]
    return [
        Paragraph(_("We compare the factors by")),
        *(Chains(line) for line in lines if line),
        *paragraph(sentences),
    ]


def _partial_correlations(worked: WorkedStatistics, names: Sequence[str]) -> list[Block]:
    sentence = _(
        "A partial correlation measures the relation between {response} and one factor, "
        "with the effect of the others removed:",
        response=response_sign(worked.stats),
    )
    return _each(worked, sentence, "partial_r", names)


def _partial_tests(worked: WorkedStatistics, names: Sequence[str]) -> list[Block]:
    sentence = _(
        "The partial F test asks whether a factor is worth including after the others. "
        "It compares the fit with the one without that factor:"
    )
    decisions = report.inclusion_remarks(worked.stats, worked.formatter.digits)
    return [*_each(worked, sentence, "partial_f", names), *paragraph(decisions)]


def _multicollinearity(worked: WorkedStatistics, names: Sequence[str]) -> list[Block]:
    stats, determinant = worked.stats, refer("factor_det")
    verdict = paragraph(report.multicollinearity_remarks(stats, worked.formatter.working_digits))
    if stats.estimate.underdetermined:
        return verdict
    steps = []
    if len(names) > 2:
        grid = [
            [stats["factor_r", one, other] if one != other else Value.of(1) for other in names]
            for one in names
        ]
        steps = [f.Determinant(*worked.formatter.grid(grid))] if len(names) <= _LARGEST_DETERMINANT else []
    sentence = _(
        "The variance inflation factor comes from the coefficient of determination of a factor on the others:"
    )
    return [
        Paragraph(_("The determinant of the matrix of the factors' correlations is")),
        worked.stated(determinant, *steps) if steps else worked.chain(determinant),
        *worked.concluded(determinant),
        *worked.introduced(sentence, *(refer("vif", name) for name in names)),
        *verdict,
    ]


pair_steps = partial(_steps, "pair_correlations", _("Pair correlations"), _pair_correlations)
standardised_steps = partial(_steps, "standardised", _("The standardised equation"), _standardised)
ranking_steps = partial(_steps, "factor_ranking", _("The factors ranked"), _ranking)
partial_correlation_steps = partial(
    _steps, "partial_correlations", _("Partial correlations"), _partial_correlations
)
partial_f_steps = partial(_steps, "partial_f", _("Partial F tests"), _partial_tests)
multicollinearity_steps = partial(_steps, "multicollinearity", _("Multicollinearity"), _multicollinearity)
