"""The fit as a projection on the column space: p, the error e, its orthogonality and its length."""

from __future__ import annotations

from exactfit.explain import formulas as f
from exactfit.explain.derivation.linear.answer import is_zero
from exactfit.explain.derivation.linear.matrices import MatrixLetters, columns, shown_rows
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.derivation.notation import abridged, printed_places
from exactfit.explain.steps import Block, Chain, Paragraph, Step, chain, paragraph
from exactfit.i18n import _
from exactfit.numbers.value import Value, total

_MOST_MULTIPLIED = 6  # rows of a product that is written out


def projection_steps(derivation: LinearDerivation) -> list[Step]:
    fit = derivation.fit
    rows = derivation.rows
    notation = derivation.notation
    letters = MatrixLetters.of(notation)
    formatter = derivation.formatter
    assert rows is not None
    p, e = (f.bold(name) for name in "pe")
    shown, solution = shown_rows(rows), fit.particular
    observed = {row: rows.value(notation.target.expr, row) for row in shown if row is not None}
    fitted = {
        row: total(
            rows.value(term.expr, row) * value for term, value in zip(notation.terms, solution, strict=True)
        )
        for row in observed
    }
    errors = {row: observed[row] - fitted[row] for row in observed}

    def vector(values: dict[int, Value]) -> f.Formula:
        return f.column(formatter.alike(None if row is None else values[row] for row in shown))

    written = rows.n <= _MOST_MULTIPLIED and len(solution) <= _MOST_MULTIPLIED // 2
    design = columns(derivation, rows, abridged(notation.terms, None))
    products = [f.product(design, f.column(formatter.alike(solution)))] if written else []
    gaps = [f.difference(columns(derivation, rows, [notation.target]), vector(fitted))] if written else []
    sentence = _(
        "The projection of {side} on the column space of {design} is",
        side=letters.observed,
        design=letters.design,
    )
    weighted = [_("Lengths and angles are measured with the weights {weights}.", weights=letters.weights)]
    blocks: list[Block] = [
        *paragraph([*(weighted if notation.weighted else []), sentence]),
        chain(p, f.product(letters.design, letters.estimate), *products, vector(fitted)),
        Paragraph(_("The error is")),
        chain(e, f.difference(letters.observed, p), *gaps, vector(errors)),
        Paragraph(_("It is orthogonal to every column of {design}:", design=letters.design)),
        _orthogonality(derivation, letters, e, vector(errors) if written and not notation.weighted else None),
        Paragraph(_("Its length, the least-squares error, is")),
        formatter.with_roots().calculation(
            f.Norm(e), f.root(letters.dot(e, e)), f.root(formatter.one(fit.rss)), result=fit.rss.sqrt()
        ),
    ]
    return [Step("projection", _("The projection and the error"), blocks)]


def _orthogonality(
    derivation: LinearDerivation, letters: MatrixLetters, e: f.Formula, errors: f.Formula | None
) -> Chain:
    """Aᵀe is computed, as Aᵀb − AᵀA·x̂, and not assumed."""
    assert derivation.rows is not None

    def entry(row: int) -> f.Formula:
        *numbers, right = derivation.augmented[row]
        gap = right - total(
            number * value for number, value in zip(numbers, derivation.solution, strict=True)
        )
        return derivation.formatter.one(Value.of(0) if is_zero(gap) else gap)

    steps = []
    if errors is not None:
        values = [
            [derivation.rows.value(term.expr, row) for row in range(derivation.rows.n)]
            for term in derivation.notation.terms
        ]
        steps = [f.product(f.Matrix(*derivation.formatter.grid(values)), errors)]
    zeros = f.column(f.DOTS if row is None else entry(row) for row in printed_places(derivation.size))
    return chain(letters.dot(letters.design, e), *steps, zeros)
