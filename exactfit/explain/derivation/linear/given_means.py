"""Solving from given figures by the sums about the means, as a book does from deviations. It needs no n."""

from __future__ import annotations

from collections.abc import Sequence

import sympy

from exactfit.explain import formulas as f
from exactfit.explain.derivation.linear import given as from_figures
from exactfit.explain.derivation.linear import normal
from exactfit.explain.derivation.linear.given import Coefficient, GivenSteps, about, stated
from exactfit.explain.derivation.notation import MOST_UNKNOWNS, Term, braced, row_equation
from exactfit.explain.determinants import crosswise, with_right_side
from exactfit.explain.steps import Block, Chains, Paragraph, Step, chain, paragraph
from exactfit.i18n import _
from exactfit.problem.given.measures import COUNT, Measure, simplified


def goes_by_means(given: GivenSteps, method: str) -> bool:
    derivation = given.derivation
    has_intercept = 0 < len(given.slopes) == len(given.parts) - 1 < MOST_UNKNOWNS
    if not has_intercept or derivation.notation.weighted or derivation.fit.solution.start is not None:
        return False
    is_open = derivation.fit.system.gram.from_symbols or derivation.fit.system.right.from_symbols
    return (method == "centered" and (is_open or not given.moments.is_plain)) or (
        method == "calculus" and is_open
    )


def _mean(given: GivenSteps, term: Term) -> sympy.Expr:
    return simplified(Measure("mean", term.expr).definition(given.moments.formula))


def means_steps(given: GivenSteps) -> list[Step]:
    derivation, terms = given.derivation, [part.term for part in given.slopes]
    (intercept,) = (part for part in given.parts if part.term.expr == 1)
    unknowns, columns = [part.name for part in given.slopes], [*terms, given.target]
    letters = [[about(row, column) for column in columns] for row in terms]
    sums = [[given.moments.about_means(row.expr, column.expr) for column in columns] for row in terms]
    *means, response = (f.bar(term.shown) for term in columns)
    through = f.difference(response, *map(f.product, unknowns, means))
    sentence = _(
        "Dividing the equation for {constant} by n gives {through}. Putting that into the rest leaves only "
        "sums about the means:",
        constant=intercept.name,
        through=chain(intercept.name, through),
    )
    system = braced([chain(f.total(*map(f.product, unknowns, row[:-1])), row[-1]) for row in letters])
    formulas = {f.bar(term.shown): _mean(given, term) for term in columns}
    for row, entries in zip(letters, sums, strict=True):
        formulas.update(zip(row, entries, strict=True))
    chains = [given.worked(name, each) for name, each in formulas.items() if given.moments.behind([each])]
    plain = [each for each in chains if len(each.members) == 2]
    found: list[Block] = [
        *paragraph([*given.meanings(), _("The figures give")]),
        *([Chains(plain)] if plain else []),
        *(each for each in chains if len(each.members) > 2),
    ]
    equations = [
        *normal.in_letters(derivation.notation, derivation.multipliers, derivation.outline),
        Paragraph(sentence),
        system,
    ]
    solution = [*_slopes(given, letters, sums), *_intercept(given, intercept, through)]
    return [
        Step("normal", normal.TITLE, equations),
        Step("given", from_figures.TITLE, found),
        Step("solution", _("The coefficients"), solution),
    ]


def _slopes(
    given: GivenSteps, letters: Sequence[Sequence[f.Formula]], sums: Sequence[Sequence[sympy.Expr]]
) -> list[Block]:
    derivation, slopes = given.derivation, given.slopes
    if len(slopes) == 1:
        formula, quotient = simplified(sums[0][1] / sums[0][0]), f.quotient(letters[0][1], letters[0][0])
        return [Paragraph(_("The slope is")), given.worked(slopes[0].name, formula, quotient)]
    common = simplified(sums[0][0].xreplace(given.moments.numbers)).as_independent(COUNT, as_Add=False)[1]
    numbers = derivation.formatter.grid(
        [[given.moments.value(each / common) for each in row] for row in sums]
    )
    lead = _("Divided by {factor}, the system is", factor=f.ordered(common))
    blocks: list[Block] = [
        Paragraph(_("In numbers, the system is") if common == 1 else lead),
        braced([row_equation(row, [part.name for part in slopes]) for row in numbers]),
    ]
    if len(slopes) > 2 or any(part.value.from_symbols for part in slopes):
        results = [stated(derivation, part.name, value=part.value) for part in slopes]
        return [*blocks, Paragraph(_("Its solution is")), Chains(results)]
    main = crosswise(with_right_side(numbers, None))
    quotients = (
        stated(
            derivation,
            part.name,
            f.quotient(crosswise(with_right_side(numbers, place)), main),
            value=part.value,
        )
        for place, part in enumerate(slopes)
    )
    return [*blocks, Paragraph(_("By Cramer's rule,")), *quotients]


def _intercept(given: GivenSteps, intercept: Coefficient, through: f.Formula) -> list[Block]:
    values = {part.name: part.value for part in given.slopes}
    for term in (*(part.term for part in given.slopes), given.target):
        values[f.bar(term.shown)] = given.moments.value(_mean(given, term))
    known = {name: value for name, value in values.items() if not value.from_symbols}
    numbers = given.derivation.formatter.alike_by_sign(known)
    steps = (intercept.name, through, f.substituted(through, numbers))
    value = intercept.value
    return [
        Paragraph(_("The intercept is")),
        chain(*steps) if value.from_symbols else stated(given.derivation, *steps, value=value),
    ]
