"""The QR method: Gram–Schmidt on the columns, or on the functions of a continuous fit."""

from __future__ import annotations

import sympy

from exactfit.explain import formulas as f
from exactfit.explain.derivation.linear.elimination import back_substitution
from exactfit.explain.derivation.linear.matrices import MatrixLetters, shown_rows
from exactfit.explain.derivation.linear.row_operations import eliminated
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.determinants import right_side, with_right_side
from exactfit.explain.steps import Block, Chains, Paragraph, Step, chain, listed
from exactfit.i18n import _
from exactfit.numbers.value import Value, total

_ONE_LINE = 60  # characters; a longer vector stands upright


class GramSchmidt:
    """Row j of the eliminated normal equations holds the products of u_j with the columns and with b."""

    def __init__(self, derivation: LinearDerivation) -> None:
        self.derivation, self.letters = derivation, MatrixLetters.of(derivation.notation)
        self.products = eliminated(derivation.augmented, derivation.free_places)[-1].rows
        symbol, size = derivation.notation.symbol, range(derivation.size)
        self.given = [f.sub(symbol("v", "g", "φ"), j + 1) for j in size]
        self.made = [f.sub(symbol("u", "h", "ψ"), j + 1) for j in size]
        self.shares: list[list[Value]] = []  # u_j as a combination of the terms
        for j in size:
            self.shares.append(
                [
                    Value.of(int(j == m)) - total(self.ratio(k, j) * self.shares[k][m] for k in range(m, j))
                    for m in size
                ]
            )

    def ratio(self, k: int, j: int) -> Value:
        return self.products[k][j] / self.products[k][k]

    def dot(self, left: f.Formula, right: f.Formula) -> f.Formula:
        return self.letters.dot(left, right) if self.derivation.rows else f.Brackets(left, right)

    def entries(self, j: int) -> list[Value | None]:
        rows, terms = self.derivation.rows, self.derivation.notation.terms[: j + 1]
        assert rows is not None
        return [
            None
            if row is None
            else total(
                share * rows.value(term.expr, row) for share, term in zip(self.shares[j], terms, strict=False)
            )
            for row in shown_rows(rows)
        ]

    def written(self, j: int) -> f.Formula:
        formatter = self.derivation.formatter
        if self.derivation.rows:
            numbers = formatter.alike(self.entries(j))
            return f.Transposed(f.Matrix(numbers)) if len(str(numbers)) <= _ONE_LINE else f.column(numbers)
        terms = (term.shown for term in self.derivation.notation.terms)
        return f.combination(reversed(list(zip(formatter.alike(self.shares[j]), terms, strict=True))))

    def orthogonalised(self, j: int) -> list[Block]:
        formatter, given, made = self.derivation.formatter, self.given[j], self.made
        projections = [
            f.product(f.quotient(self.dot(made[k], given), self.dot(made[k], made[k])), made[k])
            for k in range(j)
        ]
        numbers = [
            f.product(f.quotient(*formatter.alike([self.products[k][j], self.products[k][k]])), made[k])
            for k in range(j)
        ]
        steps = [f.difference(given, *projections), f.difference(given, *numbers)] if j else [given]
        return [
            chain(made[j], *steps, self.written(j)),
            formatter.calculation(self.dot(made[j], made[j]), result=self.products[j][j]),
        ]


def orthogonal_steps(derivation: LinearDerivation) -> list[Step]:
    notation = derivation.notation
    process = GramSchmidt(derivation)
    if derivation.rows:
        opening = _(
            "Let {columns} be the columns of {design}. From each, subtract its projections on the vectors "
            "already found:",
            design=process.letters.design,
            columns=listed(process.given),
        )
    else:
        first, second = sympy.symbols("f g")
        product = chain(
            f.Brackets(first, second), notation.summed(f.times(notation.weight.size, first, second))
        )
        functions = listed(
            chain(name, term.shown) for name, term in zip(process.given, notation.terms, strict=True)
        )
        opening = _(
            "Take the inner product {product} and the functions {functions}. From each, subtract its "
            "projections on those already found:",
            product=product,
            functions=functions,
        )
    blocks = [block for j in range(derivation.size) for block in process.orthogonalised(j)]
    solution = _by_factors(process) if derivation.rows else _by_projection(process)
    return [
        Step("orthogonal", _("Gram–Schmidt orthogonalisation"), [Paragraph(opening), *blocks]),
        Step("solution", _("Solving the system"), solution),
    ]


def _by_factors(process: GramSchmidt) -> list[Block]:
    derivation, letters = process.derivation, process.letters
    formatter = derivation.formatter.with_roots()
    q, r = derivation.notation.symbol("Q", "U"), derivation.notation.symbol("R", "T")
    lengths = [row[j].sqrt() for j, row in enumerate(process.products)]
    units = [[entry and entry / length for entry in process.entries(j)] for j, length in enumerate(lengths)]
    rows = [
        [entry if entry.known == 0 else entry / length for entry in row]
        for row, length in zip(process.products, lengths, strict=True)
    ]
    numbers, side = formatter.grid(rows), letters.dot(q, letters.observed)
    return [
        Paragraph(
            _(
                "Dividing each vector by its length gives the orthonormal columns of {q}. Then {factors}, "
                "with an upper triangular {r}:",
                q=q,
                r=r,
                factors=chain(letters.design, f.product(q, r)),
            )
        ),
        chain(q, f.Matrix(*formatter.grid(list(zip(*units, strict=True))))),
        Chains(
            [
                chain(r, letters.dot(q, letters.design), f.Matrix(*with_right_side(numbers, None))),
                chain(side, right_side(numbers)),
            ]
        ),
        Paragraph(
            _(
                "The least-squares solution satisfies {system}. Multiply each equation by the length of its "
                "vector:",
                system=chain(f.product(r, letters.unknown), side),
            )
        ),
        derivation.equations(derivation.formatter.grid(process.products)),
        *back_substitution(derivation, process.products, range(derivation.size)),
    ]


def _by_projection(process: GramSchmidt) -> list[Block]:
    derivation, target = process.derivation, process.derivation.notation.target.shown
    shares = [process.ratio(j, derivation.size) for j in range(derivation.size)]
    quotients = [
        derivation.formatter.calculation(
            f.quotient(process.dot(made, target), process.dot(made, made)),
            f.quotient(*derivation.formatter.alike([row[-1], row[j]])),
            result=shares[j],
        )
        for j, (made, row) in enumerate(zip(process.made, process.products, strict=True))
    ]
    return [
        Paragraph(
            _(
                "The best approximation is the sum of the projections of {target} on these functions. Their "
                "coefficients are",
                target=target,
            )
        ),
        *quotients,
        Paragraph(_("Hence")),
        chain(
            derivation.notation.predictor
            if derivation.notation.form.offset == 0
            else f.total(*derivation.notation.parts()),
            f.combination(zip(derivation.formatter.alike(shares), process.made, strict=True)),
        ),
        Paragraph(_("Collecting like terms gives")),
        Chains(derivation.results()),
    ]
