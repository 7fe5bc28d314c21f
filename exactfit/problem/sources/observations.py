"""Sums over the rows of a table."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

import numpy as np
import sympy
from flint import arb, arb_mat, fmpq, fmpq_mat

from exactfit.numbers.closed_forms import forms
from exactfit.numbers.columns import Form, Scaled
from exactfit.numbers.enclosed import Effort
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.products import column_total, product_sums
from exactfit.numbers.value import Value
from exactfit.problem.rows import Rows
from exactfit.problem.sources.source import Source

_MOST_EAGER_ROWS = 2000
_MOST_EAGER_BITS = 40_000  # in the denominators of all the rows together
_MOST_QUICK_ROWS = 100
_MOST_PROVED_ROWS = 3000


class Observations(Source):
    def __init__(
        self,
        rows: Rows,
        weight: sympy.Expr = sympy.S.One,
        notes: tuple[str, ...] = (),
        values: Mapping[sympy.Symbol, Value] = {},
    ) -> None:
        """`values` are numbers for the symbols of a basis that are no columns, as when it holds residuals."""
        self._rows, self.weight, self.notes, self._values = rows, weight, notes, values

    @property
    def rows(self) -> Rows:
        return self._rows

    @property
    def n(self) -> int:
        return self.rows.n

    def _effort(self, exprs: Sequence[sympy.Expr], rationals: Collection[sympy.Symbol] = ()) -> Effort:
        if self.n <= _MOST_QUICK_ROWS:
            return Effort.QUICK
        bearable = self.n <= _MOST_PROVED_ROWS or all(
            self.rows.is_rational(expr, rationals) for expr in exprs
        )
        return Effort.SLOW if bearable else Effort.VAST

    def sums(self, basis: Sequence[sympy.Expr]) -> ValueMatrix:
        weight = self.rows.scaled(self.weight)
        scaled = {j: column for j, expr in enumerate(basis) if weight and (column := self.rows.scaled(expr))}
        if weight and len(scaled) == len(basis):
            return ValueMatrix.rational(self._scaled_sums(list(scaled.values()), weight))
        if self.short_fractions([*basis, self.weight]):
            columns = np.array([self.rows.forms(expr) for expr in basis])
            weighted = columns * self.rows.forms(self.weight)
            return ValueMatrix.rational(fmpq_mat(weighted.tolist()) * fmpq_mat(columns.T.tolist()))
        # Sums of polynomials stay plain rationals beside the others.
        exact = self._scaled_sums(list(scaled.values()), weight) if weight and scaled else None
        place, lazy = {j: index for index, j in enumerate(scaled)}, self.lazy_sums(basis)
        size = range(len(basis))
        return ValueMatrix.of(
            [
                [
                    exact[place[j], place[k]]
                    if exact is not None and j in place and k in place
                    else lazy[min(j, k), max(j, k)]
                    for k in size
                ]
                for j in size
            ]
        )

    def _scaled_sums(self, columns: list[Scaled], weight: Scaled) -> fmpq_mat:
        return product_sums(columns if self.weight == 1 else [column * weight for column in columns], columns)

    def short_fractions(self, exprs: Sequence[sympy.Expr]) -> bool:
        """These formulas are rational, and their exact sums are short enough to be quick."""
        if self.n > _MOST_EAGER_ROWS or not all(map(self.rows.is_rational, exprs)):
            return False
        denominators = {cell.q for expr in exprs for cell in self.rows.forms(expr)}
        return sum(denominator.bit_length() for denominator in denominators) <= _MOST_EAGER_BITS

    def lazy_sums(self, basis: Sequence[sympy.Expr]) -> ValueMatrix:
        exprs, values = [*basis, self.weight], self._values

        def enclosure(bits: int) -> arb_mat:
            sums = arb_mat(len(basis), len(basis))
            balls = {symbol: value.ball(bits) for symbol, value in values.items()}
            for block in self.rows.blocks():
                *columns, weight = block.balls(exprs, balls)
                plain = arb_mat([column.tolist() for column in columns])
                weighted = (
                    plain if self.weight == 1 else arb_mat([(column * weight).tolist() for column in columns])
                )
                sums += weighted * plain.transpose()
            return sums

        def closed_form(j: int, k: int) -> Form | None:
            known = {symbol: value.simplest for symbol, value in values.items()}
            if any(form is None for form in known.values()):
                return None
            factors = [
                self.rows.forms(expr, known) for expr in (self.weight, basis[j], basis[k]) if expr != 1
            ]
            return forms.add(map(forms.multiply, zip(*factors, strict=True))) if factors else fmpq(self.n)

        slow = values or all(map(self.rows.is_rational, exprs))
        effort = max(
            self._effort(exprs),
            Effort.SLOW if slow else Effort.QUICK,
            *(each.effort for each in values.values()),
        )
        from_symbols = any(map(self.rows.has_symbols, sympy.Tuple(*exprs).free_symbols - values.keys()))
        return ValueMatrix((len(basis), len(basis)), enclosure, closed_form, effort, from_symbols)

    def total(self, expr: sympy.Expr, values: Mapping[sympy.Symbol, Value] = {}) -> Value:
        held = expr.free_symbols
        used = {symbol: value for symbol, value in values.items() if symbol in held}
        if missing := next((value for value in used.values() if not value.defined), None):
            return missing
        if not used and (column := self.rows.scaled(expr)) is not None:
            return Value.of(column_total(column))

        def enclosure(bits: int) -> arb:
            balls = {symbol: value.ball(bits) for symbol, value in used.items()}
            return sum((block.balls([expr], balls)[0].sum() for block in self.rows.blocks()), arb(0))

        def closed_form() -> Form | None:
            known = {symbol: value.simplest for symbol, value in used.items()}
            if all(form is not None for form in known.values()):
                with suppress(ZeroDivisionError):  # a fitted value at a pole
                    return forms.add(self.rows.forms(expr, known))
            return None

        rationals = {symbol for symbol, value in used.items() if value.known is not None}
        effort = max([self._effort([expr], rationals), *(value.effort for value in used.values())])
        symbols = (held - used.keys()) - (self.rows.columns.keys() - self.rows.symbolic)
        return Value(
            enclosure,
            closed_form,
            effort,
            bool(symbols) or any(value.from_symbols for value in used.values()),
        )

    def combination(self, expr: sympy.Expr, others: Sequence[sympy.Expr]) -> list[Value] | None:
        from exactfit.problem.sources.identities import candidate_combination, is_identity

        found = candidate_combination(self.rows, expr, others)
        if found is None:
            return None
        multiples, difference = found

        def assumptions(symbol: sympy.Symbol) -> dict[str, bool]:
            column = self.rows.scaled(symbol)
            whole = {"integer": True} if column is not None and column.denominator == 1 else {}
            positive = column is not None and bool((column.signs() > 0).all())
            return {**whole, "positive" if positive else "real": True}

        proved = is_identity(difference, assumptions) or self._vanishes_row_by_row(difference)
        return multiples if proved else None

    def _vanishes_row_by_row(self, expr: sympy.Expr) -> bool:
        columns = [
            self.rows.columns[symbol].cells() for symbol in expr.free_symbols & self.rows.columns.keys()
        ]
        distinct = {cells: row for row, cells in enumerate(zip(*columns, strict=True))} or {(): 0}
        from exactfit.numbers.closed_forms.simplify import proves_zero

        return len(distinct) <= _MOST_PROVED_ROWS and all(
            proves_zero(self.rows.value(expr, row).form) for row in distinct.values()
        )
