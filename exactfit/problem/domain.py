"""Refusing a row on which the model, as typed, has no value."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np
import sympy
from flint import fmpq

from exactfit.errors import DomainError
from exactfit.i18n import _
from exactfit.numbers.columns import Form, to_sympy
from exactfit.numbers.digits import terminating
from exactfit.problem.rows import UNDECIDED_SIGN, Rows
from exactfit.syntax.domains import requirement
from exactfit.syntax.printing import ordered, plain


def operations_in(exprs: Iterable[sympy.Expr]) -> Iterator[sympy.Expr]:
    """The powers and calls in these formulas, inner ones first."""
    return iter(_operations_in(tuple(exprs)))


@lru_cache(maxsize=64)
def _operations_in(exprs: tuple[sympy.Expr, ...]) -> tuple[sympy.Expr, ...]:
    nodes = (node for expr in exprs if expr.args for node in sympy.postorder_traversal(expr))
    return tuple(dict.fromkeys(node for node in nodes if node.is_Pow or node.is_Function))


def cell_text(cell: Form) -> str:
    return (isinstance(cell, fmpq) and terminating(cell)) or plain(to_sympy(cell))


def row_text(rows: Rows, expr: sympy.Expr, row: int) -> str:
    """The cells that `expr` uses, as `x = 0, z = 1.5`."""
    cells = ((symbol, column[row]) for symbol, column in rows.columns.items() if symbol in expr.free_symbols)
    return ", ".join(f"{plain(symbol)} = {cell_text(cell)}" for symbol, cell in cells)


def check_domain(rows: Rows, exprs: Iterable[sympy.Expr], unknowns: Iterable[sympy.Symbol] = ()) -> None:
    """Check every operation that holds none of `unknowns`."""
    skipped = set(unknowns)
    for operation in operations_in(exprs):
        if operation.free_symbols & skipped:
            continue
        for row, why in _faults(rows, operation):
            message = _(
                "{place}: {operation} has no value at {cells}, because {why}.",
                place=rows.data.place(row),
                operation=plain(ordered(operation)),
                cells=row_text(rows, operation, row),
                why=why,
            )
            raise DomainError(message)


def _faults(rows: Rows, operation: sympy.Expr) -> Iterator[tuple[int, str]]:
    if needed := requirement(operation):
        signs = rows.signs(needed.expr)
        for row in map(int, np.flatnonzero(~np.isin(signs, needed.signs))):
            proved = signs[row] != UNDECIDED_SIGN
            yield (
                row,
                needed.why if proved else _("{reason}, or too nearly so to tell", reason=needed.why),
            )
    elif operation.is_Pow and not operation.exp.is_Rational:
        for row in map(int, np.flatnonzero(rows.signs(operation.base) != 1)):
            power = rows.value(operation.base, row) ** rows.value(operation.exp, row)
            if power.reason is not None:
                yield row, power.reason
