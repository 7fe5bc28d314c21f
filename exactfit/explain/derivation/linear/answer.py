"""The answer, and its check."""

from __future__ import annotations

from collections.abc import Sequence

from exactfit.explain import formulas as f
from exactfit.explain import remarks
from exactfit.explain.derivation.figures import rounds
from exactfit.explain.derivation.linear.linearity import going_back
from exactfit.explain.derivation.linear.matrices import Letters, shown_rows
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.derivation.notation import MOST_UNKNOWNS
from exactfit.explain.determinants import MOST_WRITTEN_PARAMETERS, cramer_formulas
from exactfit.explain.display import decimals, exact_form
from exactfit.explain.estimators import dependence
from exactfit.explain.estimators.linear import symbol_remarks
from exactfit.explain.signs import RSS
from exactfit.explain.steps import Block, Chain, Chains, Paragraph, Step, chain, equation, listed
from exactfit.i18n import _, joined
from exactfit.numbers.precision import FIRST_BITS
from exactfit.numbers.value import Value, total

_LINE, _SHORT = 70, 26  # in the units of `exact_form`


def least_value(work: LinearDerivation) -> list[Block]:
    return [Paragraph(work.notation.wording.least), _stated(work, RSS, work.fit.rss)]


def answer_step(work: LinearDerivation, least: Sequence[Block]) -> Step:
    stats, fit = work.stats, work.fit
    blocks = _family(work) if fit.underdetermined else [*_coefficients(work), *mapped_back(work)]
    blocks += map(Paragraph, symbol_remarks(fit))
    if not work.problem.is_system:
        blocks += work.fitted_equation(work.figures.decimal_data)
    elif work.rows and not work.shows("projection"):
        blocks += _projection(work)
    blocks += least
    if sums := remarks.differing_sums(stats):
        blocks.append(Paragraph(_("Note that the sum minimised is {minimised}, not {plain}.", **sums)))
    return Step("answer", _("Answer"), [*blocks, *work.picture()])


def _stated(work: LinearDerivation, name: f.Formula, value: Value, *steps: f.Formula) -> Chain:
    """Exactly, if that is short enough, and in decimals."""
    simple = value.known is None and work.figures.closed_forms and not steps
    exact = exact_form(value, _LINE if simple else _SHORT)
    rounded = decimals(value, work.digits)
    needless = exact is None or (not rounded.has(f.Rounded) and len(str(exact)) > len(str(rounded)) + 2)
    return chain(name, *steps, *([] if needless else [exact]), rounded)


def _coefficients(work: LinearDerivation) -> list[Block]:
    chains = [_stated(work, name, value) for name, value in work.fit.coefficients.items() if value.defined]
    if len(chains) < len(work.fit.coefficients):
        missing = (("coef", name.name) for name, value in work.fit.coefficients.items() if not value.defined)
        known: list[Block] = [Paragraph(_("The figures determine")), Chains(chains)]
        return [*(known if chains else []), *map(work.worked.missing, missing)]
    long = [each for each in chains if each.relations == ("≈",)]
    wording = work.notation.wording
    blocks: list[Block] = [
        Paragraph(wording.coefficients if len(chains) > 1 else wording.coefficient),
        Chains(chains),
    ]
    if not long or work.problem.is_system or work.detail == "brief" or not work.shows("rss"):
        return blocks
    if all(value.known is not None for value in work.fit.particular):
        return [*blocks, Paragraph(_("The exact fractions are too long to print."))]
    if work.multipliers.names or work.size > MOST_WRITTEN_PARAMETERS:
        return blocks
    return [
        *blocks,
        Paragraph(
            _("Their exact values, in terms of the sums, are") if work.rows else _("Their exact values are")
        ),
        *cramer_formulas(work.unknowns, work.notation.augmented, work.multipliers.determinant),
    ]


def mapped_back(work: LinearDerivation) -> list[Block]:
    chains = []
    for name, formula in work.notation.renamed.items():
        if not (value := work.fit.params[name.name]).defined:
            named = chain(name, f.ordered(formula))
            return [Paragraph(_("{name} is undefined, because {reason}.", name=named, reason=value.reason))]
        chains.append(_stated(work, name, value, work.notation.tidy(formula)))
    return going_back(chains)


def _family(work: LinearDerivation) -> list[Block]:
    fit = work.fit
    return [
        Paragraph(
            _(
                "The data do not determine all the coefficients. For any {free}, a solution is",
                free=listed(dependence.free_symbols(fit)),
            )
        ),
        Chains(dependence.family(fit, work.digits)),
        Paragraph(_("The solution of least norm is")),
        Chains(dependence.minimum_norm(fit, work.digits)),
        *([] if work.problem.is_system else _common_curve(work)),
    ]


def _common_curve(work: LinearDerivation) -> list[Block]:
    notation = work.notation
    terms = (term.shown for term in notation.terms)
    curve = f.combination(zip(work.figures.alike(work.fit.particular), terms, strict=True))
    if notation.form.offset != 0:
        curve = f.total(curve, notation.tidy(notation.form.offset))
    sentence = _("On these data every solution gives the same fitted values, those of")
    return [Paragraph(sentence), work.fitted(notation.response.shown, [curve])]


def _projection(work: LinearDerivation) -> list[Block]:
    assert work.rows is not None
    letters, rows = Letters.of(work.notation), shown_rows(work.rows)

    def vector(key: str) -> f.Formula:
        return f.column(work.figures.alike(None if row is None else work.stats[key, row + 1] for row in rows))

    vectors = [
        chain(f.hat(letters.observed), vector("fitted")),
        chain(f.difference(letters.observed, f.hat(letters.observed)), vector("residual")),
    ]
    return [
        Paragraph(
            _(
                "The projection of the right side {side} on the span of the columns, and the residual, are",
                side=letters.observed,
            )
        ),
        Chains(vectors),
    ]


def substitution(work: LinearDerivation) -> list[Block]:
    if work.detail == "brief" or work.size > MOST_UNKNOWNS:
        return []
    lead: list[Block] = [Paragraph(_("Put the solution into the normal equations:"))]
    if not work.shows("normal"):
        lead = [
            Paragraph(_("The minimum must satisfy the normal equations")),
            work.equations(work.numbers),
            Paragraph(_("Putting the solution into them gives")),
        ]
    elif work.free_places:
        free = joined(chain(letter, 0) for letter in dependence.free_symbols(work.fit))
        lead = [Paragraph(_("Put the solution with {free} into the normal equations:", free=free))]
    return [*lead, *(_substituted(work, row) for row in range(work.size))]


def _substituted(work: LinearDerivation, row: int) -> Chain:
    entries = work.augmented[row]
    *numbers, right = map(work.figures.decimal, entries) if rounds(work.numbers[row]) else work.numbers[row]
    solution = work.figures.alike(work.solution)
    terms = [
        f.product(f.Given(number), f.Given(value)) if number != 1 else f.Given(value)
        for number, value in zip(numbers, solution, strict=True)
        if number != 0
    ]
    gap = total(entries[j] * value for j, value in enumerate(work.solution)) - entries[-1]
    return equation(f.total(*terms), right) if is_zero(gap) else chain(f.total(*terms), "≠", right)


def is_zero(gap: Value) -> bool:
    return bool(gap.known == 0 if gap.known is not None else gap.ball(FIRST_BITS).contains(0))
