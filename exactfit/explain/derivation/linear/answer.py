"""The answer, and its check."""

from __future__ import annotations

from collections.abc import Sequence

from exactfit.explain import formulas as f
from exactfit.explain import remarks
from exactfit.explain.derivation.formatter import rounds
from exactfit.explain.derivation.linear.linearity import going_back
from exactfit.explain.derivation.linear.matrices import MatrixLetters, shown_rows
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


def least_value(derivation: LinearDerivation) -> list[Block]:
    return [Paragraph(derivation.notation.wording.least), _stated(derivation, RSS, derivation.fit.rss)]


def answer_step(derivation: LinearDerivation, least: Sequence[Block]) -> Step:
    stats, fit = derivation.stats, derivation.fit
    blocks = (
        _family(derivation) if fit.underdetermined else [*_coefficients(derivation), *mapped_back(derivation)]
    )
    blocks += map(Paragraph, symbol_remarks(fit))
    if not derivation.problem.is_system:
        blocks += derivation.fitted_equation(derivation.formatter.decimal_data)
    elif derivation.rows and not derivation.shows("projection"):
        blocks += _projection(derivation)
    blocks += least
    if sums := remarks.differing_sums(stats):
        blocks.append(Paragraph(_("Note that the sum minimised is {minimised}, not {plain}.", **sums)))
    return Step("answer", _("Answer"), [*blocks, *derivation.picture()])


def _stated(derivation: LinearDerivation, name: f.Formula, value: Value, *steps: f.Formula) -> Chain:
    """Exactly, if that is short enough, and in decimals."""
    simple = value.known is None and derivation.formatter.closed_forms and not steps
    exact = exact_form(value, _LINE if simple else _SHORT)
    rounded = decimals(value, derivation.digits)
    needless = exact is None or (not rounded.has(f.Rounded) and len(str(exact)) > len(str(rounded)) + 2)
    return chain(name, *steps, *([] if needless else [exact]), rounded)


def _coefficients(derivation: LinearDerivation) -> list[Block]:
    fit = derivation.fit
    chains = [_stated(derivation, name, value) for name, value in fit.coefficients.items() if value.defined]
    if len(chains) < len(fit.coefficients):
        missing = (("coef", name.name) for name, value in fit.coefficients.items() if not value.defined)
        known: list[Block] = [Paragraph(_("The figures determine")), Chains(chains)]
        return [*(known if chains else []), *map(derivation.worked.missing, missing)]
    long = [each for each in chains if each.relations == ("≈",)]
    wording = derivation.notation.wording
    blocks: list[Block] = [
        Paragraph(wording.coefficients if len(chains) > 1 else wording.coefficient),
        Chains(chains),
    ]
    if (
        not long
        or derivation.problem.is_system
        or derivation.detail == "brief"
        or not derivation.shows("rss")
    ):
        return blocks
    if all(value.known is not None for value in fit.particular):
        return [*blocks, Paragraph(_("The exact fractions are too long to print."))]
    if derivation.multipliers.names or derivation.size > MOST_WRITTEN_PARAMETERS:
        return blocks
    return [
        *blocks,
        Paragraph(
            _("Their exact values, in terms of the sums, are")
            if derivation.rows
            else _("Their exact values are")
        ),
        *cramer_formulas(
            derivation.unknowns, derivation.notation.augmented, derivation.multipliers.determinant
        ),
    ]


def mapped_back(derivation: LinearDerivation) -> list[Block]:
    chains = []
    for name, formula in derivation.notation.renamed.items():
        if not (value := derivation.fit.params[name.name]).defined:
            named = chain(name, f.ordered(formula))
            return [Paragraph(_("{name} is undefined, because {reason}.", name=named, reason=value.reason))]
        chains.append(_stated(derivation, name, value, derivation.notation.tidy(formula)))
    return going_back(chains)


def _family(derivation: LinearDerivation) -> list[Block]:
    fit = derivation.fit
    return [
        Paragraph(
            _(
                "The data do not determine all the coefficients. For any {free}, a solution is",
                free=listed(dependence.free_symbols(fit)),
            )
        ),
        Chains(dependence.family(fit, derivation.digits)),
        Paragraph(_("The solution of least norm is")),
        Chains(dependence.minimum_norm(fit, derivation.digits)),
        *([] if derivation.problem.is_system else _common_curve(derivation)),
    ]


def _common_curve(derivation: LinearDerivation) -> list[Block]:
    notation = derivation.notation
    terms = (term.shown for term in notation.terms)
    curve = f.combination(zip(derivation.formatter.alike(derivation.fit.particular), terms, strict=True))
    if notation.form.offset != 0:
        curve = f.total(curve, notation.tidy(notation.form.offset))
    sentence = _("On these data every solution gives the same fitted values, those of")
    return [Paragraph(sentence), derivation.fitted(notation.response.shown, [curve])]


def _projection(derivation: LinearDerivation) -> list[Block]:
    assert derivation.rows is not None
    letters, rows = MatrixLetters.of(derivation.notation), shown_rows(derivation.rows)

    def vector(key: str) -> f.Formula:
        return f.column(
            derivation.formatter.alike(
                None if row is None else derivation.stats[key, row + 1] for row in rows
            )
        )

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


def substitution(derivation: LinearDerivation) -> list[Block]:
    if derivation.detail == "brief" or derivation.size > MOST_UNKNOWNS:
        return []
    lead: list[Block] = [Paragraph(_("Put the solution into the normal equations:"))]
    if not derivation.shows("normal"):
        lead = [
            Paragraph(_("The minimum must satisfy the normal equations")),
            derivation.equations(derivation.printed_system),
            Paragraph(_("Putting the solution into them gives")),
        ]
    elif derivation.free_places:
        free = joined(chain(letter, 0) for letter in dependence.free_symbols(derivation.fit))
        lead = [Paragraph(_("Put the solution with {free} into the normal equations:", free=free))]
    return [*lead, *(_substituted(derivation, row) for row in range(derivation.size))]


def _substituted(derivation: LinearDerivation, row: int) -> Chain:
    entries = derivation.augmented[row]
    *numbers, right = (
        map(derivation.formatter.decimal, entries)
        if rounds(derivation.printed_system[row])
        else derivation.printed_system[row]
    )
    solution = derivation.formatter.alike(derivation.solution)
    terms = [
        f.product(f.Given(number), f.Given(value)) if number != 1 else f.Given(value)
        for number, value in zip(numbers, solution, strict=True)
        if number != 0
    ]
    gap = total(entries[j] * value for j, value in enumerate(derivation.solution)) - entries[-1]
    return equation(f.total(*terms), right) if is_zero(gap) else chain(f.total(*terms), "≠", right)


def is_zero(gap: Value) -> bool:
    return bool(gap.known == 0 if gap.known is not None else gap.ball(FIRST_BITS).contains(0))
