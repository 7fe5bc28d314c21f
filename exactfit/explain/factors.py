"""What is concluded about the factors of a multiple regression, and the table that sums it up."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations

import sympy

from exactfit.comparison.ranking import places_of
from exactfit.errors import OptionError
from exactfit.explain import formulas as f
from exactfit.explain.display import decimals
from exactfit.explain.remarks import labelled, level, undefined_remarks
from exactfit.explain.signs import elasticity_letter, response_sign, sign_of, stated, term_sign, unused_symbol
from exactfit.explain.steps import Block, Content, Paragraph, chain, listed, paragraph
from exactfit.explain.tables import decimal_cell, without_blank_columns
from exactfit.i18n import Message, _, filled, joined, later
from exactfit.numbers.value import Value
from exactfit.stats import Statistics
from exactfit.stats.catalogue import Reference, refer
from exactfit.stats.factors import INFLATED, factors
from exactfit.stats.hypotheses import FISHER, TESTS
from exactfit.stats.selection import elasticities

_COLLINEAR = Fraction(7, 10)
_MOST_NAMED_PAIRS = 10
_KEYS = ("beta", "factor_r", "partial_r", "partial_f", "p_partial_f", "vif")
_WORTH = later("{term} is worth including after the other factors")
_IDLE = later("{term} adds nothing significant to the other factors")


def has_factors(stats: Statistics) -> bool:
    """Two or more, with observations to infer from and numbers to compare."""
    if len(factors(stats)) < 2 or stats.source.n is None or stats.problem.is_system:
        return False
    return not stats.estimate.sums.matrix.from_symbols


def standardised_equation(stats: Statistics, digits: int) -> list[Block]:
    """t_y = β₁t₁ + β₂t₂, and what t is."""
    betas = {name: stats["beta", name] for name in factors(stats)}
    if not all(beta.defined for beta in betas.values()):
        return []
    letter, y = unused_symbol(stats.problem, "t", "z", "v"), response_sign(stats)
    terms = [(decimals(beta, digits), f.sub(letter, term_sign(stats, name))) for name, beta in betas.items()]
    meaning = chain(f.sub(letter, y), f.quotient(f.difference(y, f.bar(y)), sign_of(stats, "response_sd")))
    return [
        Paragraph(
            _("With {meaning}, and likewise for each factor, the standardised equation is", meaning=meaning)
        ),
        chain(f.sub(f.hat(letter), y), f.combination(terms)),
    ]


def _order(sizes: Mapping[f.Formula, Value]) -> list[list[f.Formula]]:
    """From the largest size down, with ties together; nothing unless there are two and all have a value."""
    if len(sizes) < 2 or not all(size.defined for size in sizes.values()):
        return []
    places = dict(
        zip(sizes, places_of([abs(size) for size in sizes.values()], largest_first=True), strict=True)
    )
    return [[name for name in sizes if places[name] == place] for place in sorted({*places.values()})]


def _ranked(order: Sequence[Sequence[f.Formula]]) -> Message:
    return joined(tied[0] if len(tied) == 1 else _("{names} equally", names=listed(tied)) for tied in order)


def ranking_remarks(stats: Statistics) -> list[Message]:
    by_beta = _order({term_sign(stats, name): stats["beta", name] for name in factors(stats)})
    by_elasticity = _order({x: stats[name] for x, name in elasticities(stats).items()})
    sentences = []
    if by_beta:
        sentences.append(
            _(
                "By the size of the standardised coefficient, from the strongest factor: {order}.",
                order=_ranked(by_beta),
            )
        )
    if by_elasticity:
        sentences.append(
            _("By the size of the elasticity at the means: {order}.", order=_ranked(by_elasticity))
        )
    same_factors = set().union(*by_beta) == set().union(*by_elasticity)
    if same_factors and by_beta != by_elasticity:
        sentences.append(
            _(
                "The orders differ because the first measures a change in standard deviations, "
                "and the second in percent of the mean."
            )
        )
    return sentences


def inclusion_remarks(stats: Statistics, digits: int) -> list[Message]:
    """The table value of the partial F, and what it decides for each factor."""
    verdicts = {name: TESTS["partial_f", "parameters"].rejects(stats, name) for name in factors(stats)}
    if all(rejects is None for rejects in verdicts.values()):
        return []
    critical = f.sub("F", _("part"), _("crit"))
    value = chain(critical, decimals(stats["partial_f_crit", factors(stats)[0]], digits))
    sentences = [filled(FISHER.sentence, level=level(stats), df1=1, df2=stats["df_resid"], value=value)]
    for name, rejects in verdicts.items():
        if rejects is not None:
            comparison = chain(sign_of(stats, ("partial_f", name)), ">" if rejects else "≤", critical)
            decision = filled(_WORTH if rejects else _IDLE, term=term_sign(stats, name))
            sentences.append(_("Since {comparison}, {decision}.", comparison=comparison, decision=decision))
    return sentences


def multicollinearity_remarks(stats: Statistics, digits: int) -> list[Message]:
    """The rule, what meets it, and the verdict."""
    names = factors(stats)
    if stats.estimate.underdetermined:
        tied = [term_sign(stats, name) for name in names if not stats["vif", name].defined]
        sentence = _(
            "The multicollinearity is perfect: an exact linear relation holds for {names}, "
            "so the data do not determine the coefficients.",
            names=joined(tied),
        )
        return [sentence]
    inflated = [name for name in names if stats.exceeds(INFLATED, name)]
    pairs = [refer("factor_r", *pair) for pair in combinations(names, 2)]
    collinear = [pair for pair in pairs if (abs(stats[pair]) - _COLLINEAR).sign() == 1]
    sentences = [
        _(
            "We call the multicollinearity strong if {inflated} for some factor, "
            "and moderate if only {correlated} for some pair of factors.",
            inflated=chain(sympy.Symbol("VIF"), ">", stats["vif_crit"]),
            correlated=chain(f.absolute(sympy.Symbol("r")), ">", decimals(_COLLINEAR)),
        )
    ]
    if collinear:
        figures: list[Content] = [
            stated(stats, pair, digits, exact=False) for pair in collinear[:_MOST_NAMED_PAIRS]
        ]
        if len(collinear) > len(figures):
            figures.append("…")
        sentences.append(_("Collinear pairs: {figures}.", figures=joined(figures, "; ")))
    if inflated:
        terms = joined(term_sign(stats, name) for name in inflated)
        sentences.append(
            _("The multicollinearity is strong: the VIF is past its limit for {names}.", names=terms)
        )
    elif collinear:
        sentences.append(_("No VIF is past its limit, so the multicollinearity is moderate."))
    else:
        return [*sentences, _("Neither holds, so there is no sign of multicollinearity.")]
    involved = inflated or [name for name in names if any(name in pair.arguments for pair in collinear)]
    if order := _order({term_sign(stats, name): stats["partial_f", name] for name in involved}):
        sentences.append(
            _(
                "If one of these factors is to be dropped, the least is lost with {name}, "
                "whose partial F is the smallest.",
                name=order[-1][-1],
            )
        )
    return sentences


def _titles(stats: Statistics) -> list[Content]:
    r = sympy.Symbol("r")
    elasticity = elasticity_letter(stats.problem, sympy.Symbol("E"))
    return [sympy.Symbol("β"), r, f.sub(r, _("part")), *map(sympy.Symbol, ("F", "p", "VIF")), elasticity]


def _require_factors(stats: Statistics) -> list[str]:
    if not has_factors(stats):
        raise OptionError(
            _(
                "This table needs a linear least-squares fit to numbers, with a constant term, "
                "two or more factors that each have a parameter, and no constraints."
            )
        )
    return factors(stats)


def _table(stats: Statistics, digits: int) -> list[Block]:
    """With what its columns are, and why any cell is missing."""
    titles, by_column = _titles(stats), elasticities(stats)
    rows: list[list[Content]] = []
    cells: list[tuple[Content, Value]] = []
    for name in _require_factors(stats):
        term = term_sign(stats, name)
        values = [stats[key, name] for key in _KEYS]
        x, *others = stats.scale.gradient[stats.places[name]].free_symbols
        if not others and x in by_column:  # beside the first term in that column alone
            values.append(stats[by_column.pop(x)])
        cells += zip(titles, values, strict=False)
        rows.append([term, *(decimal_cell(value, digits) for value in values), ""])
    legend = _(
        "{beta} is the standardised coefficient, {pair} and {partial} the pair and partial correlations with "
        "{response}, and {test} the partial F.",
        beta=titles[0],
        pair=titles[1],
        partial=titles[2],
        test=titles[3],
        response=response_sign(stats),
    )
    sentences = [legend]
    if any(title == titles[-1] for title, _value in cells):
        sentences.append(_("{elasticity} is the elasticity at the means.", elasticity=titles[-1]))
    return [without_blank_columns(["", *titles], rows), *paragraph([*sentences, *undefined_remarks(cells)])]


def table_blocks(stats: Statistics, digits: int) -> list[Block]:
    table = _table(stats, digits)
    determinant = labelled(stated(stats, "factor_det", digits, exact=False), refer("factor_det"))
    return [
        *table,
        *standardised_equation(stats, digits),
        *paragraph(ranking_remarks(stats)),
        *paragraph(inclusion_remarks(stats, digits)),
        *paragraph([determinant] if stats["factor_det"].defined else []),
        *paragraph(multicollinearity_remarks(stats, digits)),
    ]


def table_statistics(stats: Statistics) -> list[Reference]:
    names = _require_factors(stats)
    return [
        *(refer(key, name) for name in names for key in (*_KEYS, "partial_f_crit")),
        *elasticities(stats).values(),
        *(refer("factor_r", *pair) for pair in combinations(names, 2)),
        refer("factor_det"),
    ]
