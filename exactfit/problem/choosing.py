"""Which of a table's rows a problem uses, and the lagged columns that it makes from them."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import sympy
from flint import fmpq

from exactfit.data import CellTable, Dataset
from exactfit.data.categories import Labels
from exactfit.data.choice import Choice, complete_rows
from exactfit.data.origin import listed_runs
from exactfit.errors import DataError, LimitError, NoRowsError
from exactfit.i18n import _, ngettext
from exactfit.numbers.columns import Array, Column, Scaled, column_of
from exactfit.problem.domain import cell_text
from exactfit.problem.request import Request
from exactfit.problem.rows import Rows
from exactfit.syntax.shifts import Shifted, spare_index

if TYPE_CHECKING:
    from exactfit.problem.conditions import Filter

MOST_COUNT_BITS = 62


def chosen_rows(
    table: CellTable, numbers: Sequence[str], labels: Sequence[str], request: Request, index: str | None
) -> Dataset:
    """The rows that `request` asks for and that have all these columns, which may be lags."""
    index = index or spare_index(table.names)
    shifts = {name: each for name in (*numbers, *labels) if (each := Shifted.named(name, table.names, index))}
    if not (shifts or request.where or request.drop or request.counts):
        return table.select(numbers, labels)
    from exactfit.problem.conditions import Filter, read_filter

    where = Filter("and", [read_filter(text, table) for text in request.where])
    time = next((each.index for each in shifts.values() if each.index in table.names), None)
    if shifts and not time and (falling := table.falling_dates()) is not None:
        message = _(
            "The rows run from the latest {name} to the earliest, so a lag would look ahead. Sort the rows.",
            name=falling,
        )
        raise DataError(message)
    as_numbers = [shifts[name].column if name in shifts else name for name in numbers]
    as_labels = [shifts[name].column if name in shifts else name for name in labels]
    for formula in where.formulas():
        is_text = any(isinstance(each.right, str) for each in formula.comparisons.values())
        (as_labels if is_text else as_numbers).extend(formula.names)
    timed = [time] if time else []
    needed = [name for name in (*numbers, *labels, *timed) if name not in shifts]
    chooser = _Chooser(request, where, shifts, time, needed)
    return table.select([*as_numbers, *timed], as_labels, request.drop, chooser.choose)


def observations_named(data: Dataset, rows: Array) -> str:
    """Such as "observations 3, 7–9"."""
    listed = listed_runs(data.ordinals_of(rows))
    return _("observations {list}", list=listed) if len(rows) > 1 else _("observation {list}", list=listed)


@dataclass(frozen=True)
class _Chooser:
    request: Request
    where: Filter
    shifts: Mapping[str, Shifted]
    time: str | None  # the column that the lags name
    needed: Sequence[str]  # the columns in which a row must itself have a value

    def choose(self, data: Dataset, gaps: Mapping[str, Array], wanted: Array, dropped: Array) -> Choice:
        notes: list[str] = []
        if len(dropped):
            notes.append(
                _("Left out as asked: {observations}.", observations=observations_named(data, dropped))
            )
        if self.request.where:
            wanted = self._filtered(data, gaps, wanted, notes)
        if notes and not wanted.any():
            raise NoRowsError(_("No row is left to fit. {why}", why=notes[-1]))
        complete = complete_rows(data, {name: gaps[name] for name in self.needed}, wanted, dropped)
        kept = complete.kept
        if self.request.counts:
            kept = _counted(data, self.request.counts, kept, notes)
        if self.shifts:
            data, kept = self._with_shifts(data, gaps, wanted, kept, notes)
        return Choice(data, kept, complete.gaps, wanted if self.shifts else kept, notes)

    def _filtered(self, data: Dataset, gaps: Mapping[str, Array], wanted: Array, notes: list[str]) -> Array:
        from exactfit.problem.conditions import check_labels

        for formula in self.where.formulas():
            check_labels(formula.comparisons, data)
        met: Array = self.where.truth(data, gaps, wanted) > 0
        condition = "; ".join(self.request.where)
        if len(unmet := np.flatnonzero(wanted & ~met)):
            rows = observations_named(data, unmet)
            notes.append(
                _(
                    "Only rows with “{condition}” are used. Left out: {observations}.",
                    condition=condition,
                    observations=rows,
                )
            )
        else:
            notes.append(_("Every row has “{condition}”.", condition=condition))
        return met

    def _with_shifts(
        self, data: Dataset, gaps: Mapping[str, Array], wanted: Array, kept: Array, notes: list[str]
    ) -> tuple[Dataset, Array]:
        """An earlier row is looked up by its time, or else by its number, so none is ever bridged."""
        rows = np.flatnonzero(wanted & ~gaps[self.time] if self.time else wanted)
        times = self._times(data, rows)
        columns, labels, complete = dict(data.columns), dict(data.labels), kept.copy()
        for name, each in self.shifts.items():
            sources = []
            for steps in range(each.steps, each.steps + each.differences + 1):
                places = np.minimum(np.searchsorted(times, times - steps), len(rows) - 1)
                sources.append(np.zeros(data.n, np.int64))
                sources[-1][rows] = rows[places]
                complete[rows] &= (times[places] == times - steps) & ~gaps[each.column][rows[places]]
            if each.column in data.columns:
                columns[name] = _difference([data.columns[each.column].take(source) for source in sources])
            elif each.differences:
                raise DataError(_("{name} is text, and has no differences.", name=each.column))
            if each.column in data.labels:
                labels[name] = Labels.of(data.labels[each.column]).take(sources[0])
            notes.append(self._meaning(each))
        if not complete.any():
            raise NoRowsError(self._no_rows())
        if len(lost := np.flatnonzero(kept & ~complete)):
            notes.append(
                _(
                    "Left out, as a lag has no value there: {observations}.",
                    observations=observations_named(data, lost),
                )
            )
        return replace(data, columns=columns, labels=labels), complete

    def _no_rows(self) -> str:
        if self.time:
            return _(
                "No row has the other values of {time} that its lags need. To go by rows, write lag(y).",
                time=self.time,
            )
        return _("No row has all the earlier rows that its lags need.")

    def _times(self, data: Dataset, rows: Array) -> Array:
        if not len(rows):
            raise NoRowsError(self._no_rows())
        if not self.time:
            return data.ordinals_of(rows)
        column = data.columns[self.time].take(rows)
        times, odd = _whole_numbers(column)
        for place in np.flatnonzero(odd | np.append(False, np.diff(times) <= 0)).tolist():
            message = _(
                "{place}: {time} = {cell}, but a lag in {time} needs whole numbers that rise from row to "
                "row. Sort the rows or choose one series with {@where}; to go by rows, write lag(y).",
                place=data.place(int(rows[place])),
                time=self.time,
                cell=cell_text(column[place]),
            )
            raise DataError(message)
        return times

    def _meaning(self, each: Shifted) -> str:
        name = sympy.Symbol(each.name)
        if each.differences:
            later = replace(each, differences=each.differences - 1)
            first, second = (sympy.Symbol(one.name) for one in (later, replace(later, steps=each.steps + 1)))
            return _(
                "{name} is {difference}.", name=name, difference=sympy.Add(first, -second, evaluate=False)
            )
        fields = {"name": name, "column": sympy.Symbol(each.column)}
        if self.time:
            time = sympy.Add(sympy.Symbol(self.time), -each.steps, evaluate=False)
            return _("{name} is {column} at the time {time}.", time=time, **fields)
        if each.steps < 0:
            return ngettext(
                "{name} is {column} taken {n} row later.",
                "{name} is {column} taken {n} rows later.",
                -each.steps,
                **fields,
            )
        return ngettext(
            "{name} is {column} taken {n} row earlier.",
            "{name} is {column} taken {n} rows earlier.",
            each.steps,
            **fields,
        )


def _difference(columns: Sequence[Column]) -> Column:
    """Of the order that these columns, each one step earlier than the last, allow."""
    if len(columns) == 1:
        return columns[0]
    rows = Rows(Dataset(len(columns[0]), {f"c{k}": column for k, column in enumerate(columns)}))
    expr = sum((-1) ** k * math.comb(len(columns) - 1, k) * symbol for k, symbol in enumerate(rows.columns))
    return rows.scaled(expr) or column_of(list(rows.forms(expr)))


def _whole_numbers(column: Column) -> tuple[Array, Array]:
    """The cells, and which of them are not whole; those stand as some whole number."""
    if isinstance(column, Scaled):
        cells = column.numerators if column.denominator < 2**62 else column.numerators.astype(object)
        return cells // column.denominator, cells % column.denominator != 0
    odd = [not isinstance(cell, fmpq) or cell.q != 1 for cell in column.cells()]
    whole = [0 if is_odd else int(cell.p) for cell, is_odd in zip(column.cells(), odd, strict=True)]
    return np.array(whole, object), np.array(odd)


def counts_in(column: Column) -> Array:
    return _whole_numbers(column)[0].astype(np.int64)


def _counted(data: Dataset, name: str, kept: Array, notes: list[str]) -> Array:
    counts, odd = _whole_numbers(data.columns[name])
    for row in np.flatnonzero(kept & (odd | (counts < 0))).tolist():
        message = _(
            "{place}: the count {name} = {cell} is not a whole number from 0. For shares, use {@weights}.",
            place=data.place(row),
            name=name,
            cell=cell_text(data.columns[name][row]),
        )
        raise DataError(message)
    if sum(counts[kept].tolist()).bit_length() > MOST_COUNT_BITS:
        raise LimitError(_("The counts must add up to less than 2^{bits}.", bits=MOST_COUNT_BITS))
    notes.append(_("Each row stands for {name} observations.", name=sympy.Symbol(name)))
    empty = kept & (counts == 0)
    if empty.any():
        notes.append(
            _(
                "Left out for a count of zero: {observations}.",
                observations=observations_named(data, np.flatnonzero(empty)),
            )
        )
        if (empty == kept).all():
            raise NoRowsError(_("No row is left to fit. {why}", why=notes[-1]))
    counted: Array = kept & ~empty
    return counted
