"""Mapping an interval back from the fitted scale."""

from __future__ import annotations

from collections.abc import Mapping

import sympy

from exactfit.i18n import _
from exactfit.numbers.value import Value, value_of
from exactfit.solve.domain import operations_in
from exactfit.syntax.domains import requirement


def mapped_limit(
    formula: sympy.Expr,
    symbol: sympy.Symbol,
    centre: Value,
    margin: Value,
    side: int,
    values: Mapping[sympy.Expr, Value] = {},
) -> Value:
    """The lower (side −1) or upper (+1) end of the image of centre ± margin.

    `formula` is a chain of operations that are monotone between their poles and turning points, so it is
    monotone on the interval if no argument of one changes sign from end to end.
    """
    ends = [{**values, symbol: centre - margin}, {**values, symbol: centre + margin}]
    if not ends[0][symbol].defined:
        return ends[0][symbol]
    for operation in operations_in([formula]):
        needed = requirement(operation)
        watched = (
            needed.expr if needed else operation.base if operation.is_Pow and operation.exp.is_even else None
        )
        if watched is not None and watched.has(symbol):
            first, second = (value_of(watched, end).sign() for end in ends)
            if not first or first != second or (needed and first not in needed.signs):
                return Value.undefined(
                    _("the interval on the fitted scale holds a point where the way back breaks")
                )
    first, second = (value_of(formula, end) for end in ends)
    rising = value_of(formula.diff(symbol), ends[0]).sign() != -1
    return second if (side > 0) == rising else first
