"""The solution by Cramer's rule."""

from __future__ import annotations

from exactfit.explain import formulas as f
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.derivation.notation import MOST_UNKNOWNS
from exactfit.explain.determinants import Entries, expansions, with_right_side
from exactfit.explain.steps import Block, Chain, Chains, Paragraph, Step, chain
from exactfit.i18n import _
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.value import Value


def determinant(derivation: LinearDerivation, name: f.Formula, rows: Entries, value: Value) -> Chain:
    return chain(name, *expansions(rows), derivation.formatter.one(value))


def cramer_step(derivation: LinearDerivation) -> Step:
    formatter = derivation.formatter
    main, delta = derivation.matrix.determinant(), derivation.multipliers.determinant
    blocks: list[Block] = [
        Paragraph(_("The determinant of the system is")),
        determinant(derivation, delta, with_right_side(derivation.printed_system, None), main),
        Paragraph(
            _(
                "Where it is not zero, the system has one solution. Replace each column in turn by the right"
                " side:"
            )
            if main.symbolic
            else _(
                "It is not zero, so the system has one solution. Replace each column in turn by the right "
                "side:"
            )
        ),
    ]
    names = [f.sub(delta, unknown) for unknown in derivation.unknowns]
    values = [
        ValueMatrix.of(with_right_side(derivation.augmented, j)).determinant() for j in range(derivation.size)
    ]
    if derivation.size <= MOST_UNKNOWNS // 2:
        blocks += [
            determinant(derivation, names[j], with_right_side(derivation.printed_system, j), values[j])
            for j in range(derivation.size)
        ]
    else:
        blocks.append(
            Chains([chain(name, formatter.one(value)) for name, value in zip(names, values, strict=True)])
        )
    quotients = [
        formatter.calculation(
            unknown,
            f.quotient(name, delta),
            f.quotient(formatter.one(value), formatter.one(main)),
            result=result,
        )
        for unknown, name, value, result in zip(
            derivation.unknowns, names, values, derivation.solution, strict=True
        )
    ]
    return Step(
        "solution", _("Solution by Cramer's rule"), [*blocks, Paragraph(_("By Cramer's rule,")), *quotients]
    )
