"""Refusing an equation with no response that some parameters satisfy whatever the data are."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import sympy

from exactfit.errors import ModelError
from exactfit.i18n import _
from exactfit.model import LinearForm, Model
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.value import value_of
from exactfit.problem.constraints import Constraint
from exactfit.syntax.printing import ordered, plain


def refuse_trivial_solution(model: Model, form: LinearForm, constraints: Sequence[Constraint]) -> None:
    """a·x + b·y + c = 0 holds at a = b = c = 0, and a·x + b·y + c = 1 at c = 1, unless constrained."""
    if not model.implicit:
        return
    data = model.data_symbols
    parts = [sympy.expand_mul(expr).as_coefficients_dict(*data) for expr in (*form.terms, form.target)]
    shapes = dict.fromkeys([sympy.S.One, *(shape for part in parts for shape in part)])
    term_by_term = [[value_of(sympy.S(part.get(shape, 0)), {}) for part in parts] for shape in shapes]
    size = len(form.terms)
    constrained = ([*each.row, each.value] for each in constraints)
    rows, pivots = ValueMatrix.of([*term_by_term, *constrained]).reduced()
    if size not in pivots:
        found = {pivot: row[size].exact for pivot, row in zip(pivots, rows, strict=False)}
        meanings = enumerate(form.definitions.values())
        values = {meaning: found.get(place, sympy.S.Zero) for place, meaning in meanings}
        raise trivial_solution_error(model, values)


def trivial_solution_error(model: Model, values: Mapping[sympy.Expr, sympy.Expr]) -> ModelError:
    settings = ", ".join(f"{plain(ordered(name))} = {plain(value)}" for name, value in values.items())
    message = _(
        "With {values} the equation holds whatever the data are, so least squares would choose that. Put a "
        "number in place of one coefficient, or give {@constraints} such as {example}. For the line nearest "
        "to the points, use {@loss=loss}.",
        values=settings,
        example=plain(model.parameters[0]) + "=1",
        loss="orthogonal",
    )
    return ModelError(message, model.left.source, (0, len(model.left.source)))
