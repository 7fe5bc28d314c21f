"""What a displayed formula means, so that the steps of a document can be checked."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import sympy

from exactfit.explain import formulas as f
from exactfit.numbers.value import Value
from exactfit.syntax.nodes import Numeral


def _number_if_single(item: Any) -> Any:
    """uᵀv is a number."""
    return item[0, 0] if getattr(item, "shape", None) == (1, 1) else item


_MEANINGS: dict[type, Callable[..., Any]] = {
    f.Given: lambda inner: inner,
    f.Brackets: lambda inner: inner,
    f.Percent: lambda inner: inner,
    f.Transposed: lambda matrix: matrix.T,
    f.Inverse: lambda matrix: matrix**-1,
    f.Matrix: lambda *rows: sympy.ImmutableMatrix(rows),
    f.Augmented: lambda *rows: sympy.ImmutableMatrix(rows),
    f.Determinant: lambda *rows: sympy.ImmutableMatrix(rows).det(),
    sympy.Add: lambda *terms: reduce(operator.add, terms),
    sympy.Mul: lambda *factors: reduce(lambda left, right: _number_if_single(left * right), factors),
}
_CLOSE = 50  # digits taken of a Value that has no closed form at hand


def evaluated(formula: f.Formula, values: Mapping[f.Formula, Any], as_printed: bool = False) -> Any:
    """`formula` as an ordinary SymPy expression or matrix. Names that `values` lacks stay symbols.

    `values` maps a name to a Value, a formula, or a list with an entry for each row, over which Σ and a bar
    run. A Rounded number counts as the value behind it, or with `as_printed` as its digits.
    """

    def meaning(node: Any, known: Mapping[f.Formula, Any], row: Mapping[f.Formula, Any]) -> Any:
        if isinstance(node, Value):
            exact = node.quick_exact
            return sympy.Rational(node.decimal(_CLOSE)) if exact is None else exact
        node = sympy.sympify(node, strict=True)
        if node in row:
            return meaning(row[node], known, {})
        if node in known and not isinstance(known[node], list):
            return meaning(known[node], {key: item for key, item in known.items() if key != node}, row)
        if isinstance(node, f.NearZero):
            return sympy.S.Zero
        if isinstance(node, f.Rounded) and not as_printed and node.value is not None:
            return meaning(node.value, known, row)
        if isinstance(node, f.Rounded | Numeral):
            return sympy.Rational(node.name)
        if isinstance(node, f.Label) and node.form in ("sum", "bar") and (rows := _rows(known)):
            whole = sympy.Add(*(meaning(node.parts[0], known, each) for each in rows))
            return whole if node.form == "sum" else whole / len(rows)
        if isinstance(node, sympy.Derivative | sympy.Integral):
            free = {key: item for key, item in known.items() if key not in node.variables}
            return meaning(node.func(*(meaning(part, free, row) for part in node.args)).doit(), known, row)
        if not node.args or isinstance(node, sympy.MatrixBase):
            return node
        parts = [meaning(part, known, row) for part in node.args]
        combine = _MEANINGS.get(type(node), node.func)
        return combine(*(map(_number_if_single, parts) if node.is_Add or node.is_Mul else parts))

    return meaning(formula, values, {})


def _rows(values: Mapping[f.Formula, Any]) -> list[dict[f.Formula, Any]]:
    """For each row, what x and x_i stand for there."""
    columns = {key: item for key, item in values.items() if isinstance(item, list)}
    columns |= {f.sub(key, f.INDEX): item for key, item in columns.items()}
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
