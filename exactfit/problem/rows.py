"""Formulas evaluated down the rows of a table, in the quickest arithmetic that is exact for them."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial, reduce
from typing import Any

import numpy as np
import sympy
from flint import arb, fmpq

from exactfit.data.categories import Labels
from exactfit.data.dataset import Dataset
from exactfit.errors import DataError, ModelError
from exactfit.i18n import _
from exactfit.numbers.closed_forms.forms import LONGEST_POWER_BITS
from exactfit.numbers.columns import Array, Column, Listed, Scaled, to_form
from exactfit.numbers.evaluate import BALLS, FLOATS, FORMS, Arithmetic, enclose, evaluate, evaluate_all
from exactfit.numbers.functions import Quadratic, corner
from exactfit.numbers.precision import FIRST_BITS, working
from exactfit.numbers.products import BLOCK_ROWS
from exactfit.numbers.value import VALUE_COLUMNS, Value
from exactfit.progress import tracked
from exactfit.syntax.nodes import Condition, Indicator

UNDECIDED_SIGN = 2
SIGNS_OF = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "==": (0,), "!=": (-1, 1)}


class _NotScaled(Exception):
    """The formula's rows do not share one short denominator."""


def _refuse(*arguments: object) -> Scaled:
    raise _NotScaled


def _scaled_power(base: Scaled, exponent: object) -> Scaled:
    if not isinstance(exponent, fmpq) or exponent.q > 1 or exponent < 1:
        raise _NotScaled
    return reduce(operator.mul, [base] * int(exponent))


def _scaled_call(function: Any, argument: Scaled) -> Scaled:
    return (
        argument * Scaled.of(argument.signs().astype(np.int64))
        if issubclass(function, sympy.Abs)
        else _refuse()
    )


def _objects(items: Any, length: int) -> Array:
    """An array of these items; a single one is repeated."""
    if isinstance(items, np.ndarray):
        return items
    return np.fromiter(items if isinstance(items, list) else [items] * length, dtype=object, count=length)


def _column_balls(column: Column) -> Array:
    if isinstance(column, Listed):
        return _objects([enclose(cell) for cell in column.cells()], len(column))
    few = (reach := 2**column.bits) < len(column) // 4  # values, as in a category's column
    whole = np.arange(-reach, reach + 1) if few else column.numerators
    balls: Array = whole.astype(object) / arb(column.denominator)
    return balls[column.numerators + reach] if few else balls


def _column_floats(column: Column) -> Array:
    with working(FIRST_BITS):
        return column.floats() if isinstance(column, Scaled) else _column_balls(column).astype(float)


@lru_cache(maxsize=64)
def _symbols_in(expr: sympy.Expr) -> set[sympy.Expr]:
    """SymPy would walk the formula again for each row."""
    return set(expr.free_symbols)


class Rows:
    """`comparisons` become columns of ones and zeros."""

    def __init__(self, data: Dataset, comparisons: Mapping[Indicator, Condition] = {}) -> None:
        self.data, self.n = data, data.n
        self.columns: dict[sympy.Expr, Column] = {
            sympy.Symbol(name): part for name, part in data.columns.items()
        }
        self._scaled: dict[sympy.Expr, Scaled | None] = {}
        self._cells: dict[sympy.Expr, Array] = {}
        for indicator, comparison in comparisons.items():
            self.columns[indicator] = Scaled.of(self._compared(indicator, comparison).astype(np.int64))

    def take(self, rows: Array | slice) -> Rows:
        indices = np.arange(*rows.indices(self.n)) if isinstance(rows, slice) else rows
        part = Rows(
            replace(
                self.data,
                n=len(indices),
                columns={},
                labels={},
                place=lambda row: self.data.place(int(indices[row])),
                ordinals=self.data.ordinals_of(indices),
            )
        )
        part.columns = {symbol: column.take(rows) for symbol, column in self.columns.items()}
        return part

    def blocks(self) -> Iterator[Rows]:
        """The table in parts, so that Python objects for every row never exist at once."""
        for start in tracked(range(0, self.n, BLOCK_ROWS), _("Summing")):
            yield self if self.n <= BLOCK_ROWS else self.take(slice(start, start + BLOCK_ROWS))

    @cached_property
    def symbolic(self) -> set[sympy.Expr]:
        """The columns that hold declared symbols."""
        return {
            symbol
            for symbol, column in self.columns.items()
            if isinstance(column, Listed)
            and any(isinstance(cell, sympy.Expr) and cell.free_symbols for cell in column.cells())
        }

    def has_symbols(self, expr: sympy.Expr) -> bool:
        return any(symbol in self.symbolic or symbol not in self.columns for symbol in expr.free_symbols)

    def _evaluated(
        self,
        exprs: Sequence[sympy.Expr],
        arithmetic: Arithmetic,
        convert: Callable[[Column], Any],
        values: Mapping[sympy.Symbol, Any],
    ) -> list[Any]:
        used = set().union(*map(_symbols_in, exprs)) & self.columns.keys() - values.keys()
        known = {**{symbol: convert(self.columns[symbol]) for symbol in used}, **values}
        return evaluate_all(exprs, arithmetic, known)

    def scaled(self, expr: sympy.Expr) -> Scaled | None:
        """The column of `expr`, if it is a polynomial in decimal columns."""
        if isinstance(column := self.columns.get(expr), Scaled):
            return column
        if expr not in self._scaled:
            constant = partial(Scaled.constant, length=self.n)
            arithmetic = Arithmetic(constant, _refuse, BALLS.add, BALLS.multiply, _scaled_power, _scaled_call)
            try:
                (self._scaled[expr],) = self._evaluated(
                    [expr], arithmetic, lambda part: part if isinstance(part, Scaled) else _refuse(), {}
                )
            except _NotScaled:
                self._scaled[expr] = None
        return self._scaled[expr]

    def is_rational(self, expr: sympy.Expr, rationals: Collection[sympy.Symbol] = ()) -> bool:
        """`expr` is rational on every row by its very form, given that these other symbols are."""
        if expr in rationals:
            return True
        if expr.is_Symbol:
            column = self.columns.get(expr)
            return column is not None and (
                isinstance(column, Scaled) or all(isinstance(cell, fmpq) for cell in column.cells())
            )
        is_polynomial = isinstance(expr, sympy.Add | sympy.Mul | Quadratic | sympy.Tuple)
        if is_polynomial or corner(expr) is not None or (expr.is_Pow and expr.exp.is_Integer):
            return all(self.is_rational(part, rationals) for part in expr.args)
        if expr.is_Pow and expr.base.is_Rational and (exponent := self.scaled(expr.exp)) is not None:
            short = (
                exponent.bits < 20 and to_form(expr.base).height_bits() << exponent.bits <= LONGEST_POWER_BITS
            )
            return exponent.denominator == 1 and bool(short)
        return bool(expr.is_Rational)

    def forms(self, expr: sympy.Expr, values: Mapping[sympy.Symbol, Any] = {}) -> Array:
        """Each row's closed form."""
        if values or expr not in self._cells:
            (cells,) = self._evaluated([expr], FORMS, lambda part: _objects(part.cells(), self.n), values)
            if values:
                return _objects(cells, self.n)
            self._cells[expr] = _objects(cells, self.n)
        return self._cells[expr]

    def balls(self, exprs: Sequence[sympy.Expr], values: Mapping[sympy.Symbol, arb] = {}) -> list[Array]:
        """Each row's enclosure of each formula, at the working precision."""
        columns = [_objects(balls, self.n) for balls in self._evaluated(exprs, BALLS, _column_balls, values)]
        for expr, balls in zip(exprs, columns, strict=True):
            # At the edge of a domain, as in asin(x/10) at 10, only the exact argument will do.
            if expr.has(sympy.asin, sympy.acos, sympy.acosh) and not values:
                for row in (row for row, ball in enumerate(balls) if not ball.is_finite()):
                    balls[row] = enclose(self.value(expr, row).simplest)
        return columns

    def floats(self, exprs: Sequence[sympy.Expr], values: Mapping[sympy.Symbol, float] = {}) -> list[Array]:
        """Each formula in float64, with inf or nan where that arithmetic fails."""
        with np.errstate(all="ignore"):
            given = {symbol: np.float64(number) for symbol, number in values.items()}
            return [
                np.broadcast_to(column, self.n)
                for column in self._evaluated(exprs, FLOATS, _column_floats, given)
            ]

    def values(self, row: int, used_by: sympy.Expr | None = None) -> dict[sympy.Expr, Value]:
        """The cells of one row."""
        symbols = self.columns if used_by is None else _symbols_in(used_by) & self.columns.keys()
        return {symbol: Value.of(self.columns[symbol][row]) for symbol in symbols}

    def exact_values(
        self, expr: sympy.Expr, rows: Sequence[int], values: Mapping[sympy.Symbol, Value]
    ) -> list[Value]:
        """The formula in each of these rows."""

        def cells(column: Column) -> Array:
            return _objects(list(map(Value.of, column.take(np.array(rows, int)).cells())), len(rows))

        (found,) = self._evaluated([expr], VALUE_COLUMNS, cells, values)
        return list(_objects(found, len(rows)))

    def value(self, expr: sympy.Expr, row: int) -> Value:
        cells = {symbol: self.columns[symbol][row] for symbol in expr.free_symbols & self.columns.keys()}
        return Value.of(evaluate(expr, FORMS, cells))

    def signs(self, expr: sympy.Expr) -> Array:
        """-1, 0, 1 or UNDECIDED_SIGN for each row; one that depends on a symbol counts as positive."""
        if (scaled := self.scaled(expr)) is not None:
            return scaled.signs()
        symbolic, parts = self.has_symbols(expr), []
        for block in self.blocks():
            with working(FIRST_BITS):
                (balls,) = block.balls([expr])
            signs = (balls > 0).astype(np.int8) - (balls < 0)
            for row in range(block.n) if symbolic else np.flatnonzero(signs == 0).tolist():
                value = block.value(expr, row)
                sign = 1 if value.symbolic else value.sign()
                signs[row] = UNDECIDED_SIGN if sign is None else sign
            parts.append(signs)
        return np.concatenate(parts)

    def _compared(self, indicator: Indicator, comparison: Condition) -> Array:
        if isinstance(comparison.right, str):
            equal = Labels.of(self.data.labels[comparison.left.name]).among([comparison.right])
            return equal if comparison.operator == "==" else ~equal
        difference = comparison.left - comparison.right
        if self.has_symbols(difference):
            raise ModelError(_("{comparison} cannot be decided for a symbol.", comparison=indicator.name))
        signs = self.signs(difference)
        for row in np.flatnonzero(signs == UNDECIDED_SIGN):
            raise DataError(
                _(
                    "{place}: {comparison} is undecided.",
                    place=self.data.place(int(row)),
                    comparison=indicator.name,
                )
            )
        return np.isin(signs, SIGNS_OF[comparison.operator])
