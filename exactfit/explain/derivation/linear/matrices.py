"""The matrix method: the design matrix, its products, and the inverse."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import sympy

from exactfit.explain import formulas as f
from exactfit.explain.derivation.linear.cramer import determinant
from exactfit.explain.derivation.linear.normal import TITLE, rounding_note
from exactfit.explain.derivation.linear.notation import LinearNotation
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.derivation.notation import ONE, Term, abridged, printed_places
from exactfit.explain.determinants import Entries, right_side, with_right_side
from exactfit.explain.steps import Block, Chains, Paragraph, Step, chain, listed
from exactfit.i18n import _, joined
from exactfit.numbers.value import Value
from exactfit.problem.rows import Rows

_MOST_ROWS, _KEPT_ROWS = 12, 7
_LARGEST_ADJUGATE = 4
_LONGEST_DETERMINANT = 12  # characters


@dataclass(frozen=True)
class MatrixLetters:
    """The names in Aβ ≈ b. `weights` is 1 if there are none."""

    design: f.Formula
    unknown: f.Formula
    observed: f.Formula
    weights: f.Formula
    estimate: f.Formula  # the value of `unknown` at the minimum

    @staticmethod
    def of(notation: LinearNotation) -> MatrixLetters:
        system = notation.problem.is_system
        weights = notation.symbol("W", "P") if notation.weighted else ONE
        if names := notation.course.matrices:
            design, unknown, observed = names
            matrix = f.bold(design) if notation.symbol(design).name != design else sympy.Symbol(design)
            return MatrixLetters(matrix, f.bold(unknown), f.bold(observed), weights, f.hat(f.bold(unknown)))
        vector = notation.symbol("x", "z", "θ") if system else notation.symbol("β", "θ", "γ")
        side = notation.target.size if system else notation.symbol("Y", "Z", "B")
        return MatrixLetters(notation.symbol("A", "X", "Φ"), vector, side, weights, vector)

    def dot(self, left: f.Formula, right: f.Formula) -> f.Formula:
        return f.times(f.Transposed(left), self.weights, right)

    @property
    def gram(self) -> f.Formula:
        return self.dot(self.design, self.design)

    @property
    def right(self) -> f.Formula:
        return self.dot(self.design, self.observed)

    def products(self, augmented: Entries) -> Chains:
        square = f.Matrix(*with_right_side(augmented, None))
        return Chains([chain(self.gram, square), chain(self.right, right_side(augmented))])


def shown_rows(rows: Rows) -> list[int | None]:
    return printed_places(rows.n, _MOST_ROWS, _KEPT_ROWS)


def columns(derivation: LinearDerivation, rows: Rows, terms: Sequence[Term | None]) -> f.Formula:
    values = [
        [None if row is None or term is None else rows.value(term.expr, row) for term in terms]
        for row in shown_rows(rows)
    ]
    return f.Matrix(*derivation.formatter.grid(values))


def introduction(notation: LinearNotation, letters: MatrixLetters) -> Paragraph:
    approximate = chain(f.product(letters.design, letters.unknown), "≈", letters.observed)
    if notation.problem.is_system:
        sentences = [_("In matrix form the system is {system}.", system=approximate)]
    else:
        sentences = [
            _(
                "Write the problem as {system}. The columns of {design} hold the values of {terms}, and "
                "{observed} holds those of {target}.",
                system=approximate,
                design=letters.design,
                terms=listed(abridged((term.shown for term in notation.terms), "…")),
                observed=letters.observed,
                target=notation.target.shown,
            )
        ]
    if notation.weighted:
        sentences.append(_("The diagonal matrix {weights} holds the weights.", weights=letters.weights))
    return Paragraph(joined([*sentences, _("Here")], " "))


def design_step(derivation: LinearDerivation, rows: Rows) -> Step:
    notation, letters = derivation.notation, MatrixLetters.of(derivation.notation)
    matrices = [
        chain(letters.design, columns(derivation, rows, abridged(notation.terms, None))),
        chain(letters.unknown, f.column(abridged(notation.unknowns, f.DOTS))),
        chain(letters.observed, columns(derivation, rows, [notation.target])),
    ]
    return Step("design", _("Matrix form"), [introduction(notation, letters), Chains(matrices)])


def products_step(derivation: LinearDerivation) -> Step:
    letters = MatrixLetters.of(derivation.notation)
    sentence = _(
        "The least-squares solution satisfies the normal equations {equations}, where",
        equations=chain(f.product(letters.gram, letters.estimate), letters.right),
    )
    return Step(
        "normal",
        TITLE,
        [Paragraph(sentence), letters.products(derivation.printed_system), *rounding_note(derivation)],
    )


def inverse_step(derivation: LinearDerivation) -> Step:
    notation = derivation.notation
    has_design = derivation.shows("design")
    square, right = with_right_side(derivation.printed_system, None), right_side(derivation.printed_system)
    if has_design:
        letters = MatrixLetters.of(notation)
        name, side = letters.gram, letters.right
        blocks: list[Block] = [Paragraph(_("The determinant of {matrix} is", matrix=name))]
    else:
        name, side = notation.symbol("G", "N", "B"), right
        blocks = [
            Paragraph(_("The matrix of the system and its determinant are")),
            chain(name, f.Matrix(*square)),
        ]
    value, delta = derivation.matrix.determinant(), derivation.multipliers.determinant
    inverse = _inverse(derivation, value)
    blocks += [
        determinant(derivation, delta, square, value)
        if derivation.size <= 3
        else chain(delta, derivation.formatter.one(value)),
        Paragraph(
            _("Where it is not zero, the inverse exists:")
            if value.symbolic
            else _("It is not zero, so the inverse exists:")
        ),
        chain(f.Inverse(name), inverse),
        Paragraph(_("Multiplying the right side by the inverse gives the solution:")),
        chain(
            *([letters.estimate] if has_design and notation.course.matrices else []),
            f.column(derivation.shown_unknowns),
            *([f.product(f.Inverse(name), side)] if has_design else []),
            f.product(inverse, right),
            f.column(derivation.formatter.alike(abridged(derivation.solution, None))),
        ),
    ]
    return Step("solution", _("Solution by the inverse matrix"), blocks)


def _inverse(derivation: LinearDerivation, value: Value) -> f.Formula:
    """A small one as its adjugate over the determinant `value`, while these numbers are short."""
    formatter = derivation.formatter
    inverse = derivation.matrix.inverse()
    long = (
        derivation.size > 2 and not value.symbolic and len(str(formatter.one(value))) > _LONGEST_DETERMINANT
    )
    if long or not 1 < derivation.size <= _LARGEST_ADJUGATE:
        return formatter.square(inverse)
    adjugate = formatter.grid([[entry * value for entry in row] for row in inverse.rows()])
    return f.product(f.quotient(1, formatter.one(value)), f.Matrix(*adjugate))


def general_solution(notation: LinearNotation) -> list[Block]:
    letters = MatrixLetters.of(notation)
    solution = f.product(f.Inverse(letters.gram), letters.right)
    return [
        introduction(notation, letters),
        letters.products(notation.augmented),
        Paragraph(
            _("If the columns of {design} are linearly independent, the solution is", design=letters.design)
        ),
        chain(letters.estimate, f.column(abridged(notation.unknowns, f.DOTS)), solution),
    ]
