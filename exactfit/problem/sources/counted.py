"""A table of counts, seen as the observations that it stands for.

Estimators take the counts for weights, which gives the same minimum. Statistics see only this source, whose
n, totals and rows are those of the repeated rows, so that none of them needs to know of counts.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import sympy
from flint import fmpq

from exactfit.errors import LimitError
from exactfit.i18n import _
from exactfit.numbers.columns import Scaled
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.value import Value
from exactfit.problem.choosing import counts_in
from exactfit.problem.rows import Rows
from exactfit.problem.sources.source import Source

MOST_REPEATED_ROWS = 100_000


class TooManyToRepeat(LimitError):
    """A statistic that needs each observation on its own is then undefined."""


class Counted(Source):
    def __init__(self, weighted: Source, table: Rows, count: sympy.Symbol) -> None:
        self._weighted, self._table, self._count = weighted, table, count
        self.weight, self.notes = weighted.weight / count, weighted.notes
        self._counts = counts_in(table.columns[count])

    @cached_property
    def n(self) -> int:
        return int(self._counts.sum())

    @property
    def listed(self) -> Rows:
        return self._table

    @cached_property
    def rows(self) -> Rows:
        if self.n > MOST_REPEATED_ROWS:
            raise TooManyToRepeat(
                _(
                    "it needs every observation, and the counts add up to more than {limit}",
                    limit=MOST_REPEATED_ROWS,
                )
            )
        places = np.repeat(np.arange(self._table.n), self._counts.astype(np.intp))
        ones = Scaled.constant(fmpq(1), self.n)
        data = self._table.data.take(places)
        rows = Rows(replace(data, columns={**data.columns, self._count.name: ones}))
        rows.columns |= {
            symbol: column.take(places)
            for symbol, column in self._table.columns.items()
            if symbol not in rows.columns
        }
        return rows

    def sums(self, basis: Sequence[sympy.Expr]) -> ValueMatrix:
        return self._weighted.sums(basis)

    def total(self, expr: sympy.Expr, values: Mapping[sympy.Symbol, Value] = {}) -> Value:
        """A formula that holds the counts, such as f·x, is summed as the table has it."""
        return self._weighted.total(expr if expr.has(self._count) else self._count * expr, values)

    def combination(self, expr: sympy.Expr, others: Sequence[sympy.Expr]) -> list[Value] | None:
        return self._weighted.combination(expr, others)
