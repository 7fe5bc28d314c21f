"""The sum of squares, and its partial derivatives."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from exactfit.estimators.linear.rss import Polynomial, with_sums
from exactfit.explain import formulas as f
from exactfit.explain.derivation.linear.multipliers import Multipliers
from exactfit.explain.derivation.linear.notation import LinearNotation, multiple
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.derivation.notation import GAP, MOST_UNKNOWNS, Term, abridged, printed_places
from exactfit.explain.display import exact_form
from exactfit.explain.signs import RSS
from exactfit.explain.steps import Block, Chain, Paragraph, Step, chain
from exactfit.explain.tables import cell, datum
from exactfit.i18n import Message, _
from exactfit.problem.rows import Rows
from exactfit.syntax.nodes import Constant

_MOST_SQUARES, _KEPT_SQUARES = 6, 5
_MOST_EXPANDED, _KEPT_EXPANDED = 21, 8
_MOST_DERIVATIVES, _KEPT_OF_SLOPE = 6, 6
_SHORT = 12  # in the units of `exact_form`


def definition(notation: LinearNotation) -> Message:
    """The sentence that leads to RSS = Σ(…)²."""
    if notation.problem.over and notation.weighted:
        return _(
            "We minimise the integral of the squared error, with the weight {weight}:",
            weight=notation.weight_formula,
        )
    if notation.problem.over:
        return _("We minimise the integral of the squared error:")
    if not notation.weighted:
        return _("We minimise the sum of the squared residuals:")
    if notation.weight.expr == notation.problem.count:
        return _(
            "We minimise the sum of the squared residuals, in which each row counts {count} times:",
            count=notation.row_weight,
        )
    weight = chain(notation.row_weight, notation.in_row(notation.weight_formula))
    if notation.problem.sigma and not notation.problem.counts:
        return _(
            "The weights {weight} are the inverse variances of the fitted response, from the standard "
            "deviations {sigma}. We minimise the weighted sum of the squared residuals:",
            weight=weight,
            sigma=notation.in_row(notation.problem.sigma.typed),
        )
    return _("We minimise the sum of the squared residuals, with the weights {weight}:", weight=weight)


def rss_step(derivation: LinearDerivation, expanded: bool) -> Step:
    notation = derivation.notation
    squares = (
        [_squares(derivation, derivation.rows)]
        if derivation.rows and (expanded or derivation.problem.is_system)
        else []
    )
    blocks: list[Block] = [
        Paragraph(definition(notation)),
        chain(RSS, *([] if derivation.problem.is_system else [notation.rss]), *squares),
    ]
    if expanded:
        blocks += [
            Paragraph(
                _("Expanding the squares and collecting like terms gives")
                if derivation.rows
                else _("Expanding the square gives")
            ),
            chain(RSS, _in_numbers(derivation, derivation.fit.polynomial, _MOST_EXPANDED, _KEPT_EXPANDED)),
        ]
    return Step("rss", notation.wording.criterion, [*blocks, *derivation.multipliers.introduction()])


def _squares(derivation: LinearDerivation, rows: Rows) -> f.Formula:
    notation = derivation.notation

    def in_cell(name: f.Formula, row: int) -> f.Formula:
        is_read = name.name in rows.data.columns
        return datum(rows.data, name.name, row) if is_read else cell(rows.columns[name][row])

    def at(term: Term, row: int) -> tuple[bool, f.Formula]:
        """The sign and size of a term in one row: a number if it is a short one, else such as ln 2."""
        value = rows.value(term.expr, row)
        if term.expr == term.size and term.size in rows.columns and value.known and value.known > 0:
            return False, in_cell(term.size, row)
        is_short = not term.meaning.has(Constant) and exact_form(value, _SHORT) is not None
        if value.known is not None and (term.meaning.is_Symbol or is_short):
            size = (
                cell(abs(value.known))
                if derivation.formatter.decimal_data
                else derivation.formatter.one(abs(value))
            )
            return value.known < 0, size
        typed = notation.weight_formula if term is notation.weight else term.meaning
        cells = {name: in_cell(name, row) for name in typed.free_symbols & rows.columns.keys()}
        return term.negative, f.substituted(typed, cells)

    def parts(row: int) -> Iterator[f.Formula]:
        for place in printed_places(len(notation.terms)):
            if place is None:
                yield f.DOTS
                continue
            (negative, size), unknown = at(notation.terms[place], row), notation.unknowns[place]
            if size != 0:
                yield f.signed(
                    negative != (notation.form.orientation > 0),
                    f.times(size, unknown) if size.is_Atom else multiple(unknown, size),
                )

    def square(row: int) -> f.Formula:
        residual = notation.difference(*at(notation.target, row), list(parts(row)))
        return f.times(at(notation.weight, row)[1], f.power(residual, 2))

    return f.total(
        *(
            f.DOTS if row is None else square(row)
            for row in printed_places(rows.n, _MOST_SQUARES, _KEPT_SQUARES)
        )
    )


def _in_numbers(derivation: LinearDerivation, polynomial: Polynomial, most: int, kept: int) -> f.Formula:
    """The RSS that was solved, or one of its derivatives, with the sums put in."""
    shown = abridged(polynomial, None, most, kept)
    terms = iter(with_sums([each for each in shown if each], derivation.fit.term_sums))
    values, names = [], []
    for each in shown:
        value, places = next(terms) if each else (None, ())
        powers = (
            derivation.unknowns[j] if count == 1 else f.power(derivation.unknowns[j], count)
            for j, count in Counter(places).items()
        )
        values.append(value)
        names.append(f.times(*powers))
    return f.combination(zip(derivation.formatter.alike(values), names, strict=True))


def derivatives_step(
    notation: LinearNotation, multipliers: Multipliers, derivation: LinearDerivation | None = None
) -> Step:
    """With `derivation`, each derivative is given in numbers too."""

    def derivative(place: int) -> Chain:
        multiplier_terms = multipliers.terms_for(place, 2)
        forms = [] if notation.problem.is_system else [f.total(notation.slope(place), *multiplier_terms)]
        if derivation:
            slope = _in_numbers(derivation, derivation.fit.gradient[place], MOST_UNKNOWNS + 1, _KEPT_OF_SLOPE)
            forms.append(f.total(*(slope.args if slope.is_Add else [slope]), *multiplier_terms))
        return chain(f.partial(multipliers.function, notation.unknowns[place]), *forms, 0)

    if multipliers.names:
        sentence = _(
            "At a constrained minimum each partial derivative of {function} is zero. Those by the "
            "multipliers give back the constraints, and the others are",
            function=multipliers.function,
        )
    elif len(notation.unknowns) == 1:
        sentence = _("At a minimum the derivative is zero:")
    else:
        sentence = _("At a minimum each partial derivative is zero:")
    chains = [
        GAP if place is None else derivative(place)
        for place in printed_places(len(notation.unknowns), _MOST_DERIVATIVES)
    ]
    return Step("derivatives", _("Conditions for a minimum"), [Paragraph(sentence), *chains])
