"""The figures belong to a slightly different table."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from operator import ne

import numpy as np
import sympy
from flint import fmpq

from exactfit.errors import ExactFitError
from exactfit.i18n import _
from exactfit.numbers.columns import Array, Scaled
from exactfit.numbers.value import Value
from exactfit.verify.causes import priors
from exactfit.verify.causes.guess import Case, Guess, approximately, figure_of, resolution
from exactfit.verify.causes.recoding import on_data
from exactfit.verify.causes.screen import Screen
from exactfit.verify.causes.weighing import luck

_SECANT_STEPS = 6

BuildGuess = Callable[[int, float], Guess]


def _is_one_digit(given: int, other: int) -> bool:
    """One was misread."""
    return len(str(given)) == len(str(other)) and sum(map(ne, str(given), str(other))) == 1


class _ChangedTables:
    def __init__(self, case: Case, screen: Screen) -> None:
        self.case, self.screen, self.data = case, screen, screen.rows.data
        self.n, self.all = self.data.n, np.arange(self.data.n)
        self.columns = {
            name: column for name, column in self.data.columns.items() if isinstance(column, Scaled)
        }

    def confirmed(self, sums: Array, n: Array | int, tries: float, build: BuildGuess) -> Iterator[Guess]:
        found = self.screen.figures(sums, n, [verdict.claim for verdict in self.case.verdicts])
        chance = np.full(len(sums), float(tries))
        for verdict in (verdict for verdict in self.case.verdicts if verdict.claim in found):
            reading = figure_of(verdict)
            printed = abs(approximately(reading.value))
            room = 0.501 * approximately(Value.of(reading.unit)) + 1e-9 * printed
            hit = abs(abs(found[verdict.claim]) - printed) <= room
            chance *= (
                np.where(hit, 1, priors.CONTRADICTION) if verdict.ok else np.where(hit, luck(verdict), 1)
            )
        for index in np.argsort(chance, kind="stable")[: priors.CONFIRMED]:
            if chance[index] <= priors.SCREENED:
                with suppress(ExactFitError):
                    yield build(int(index), tries)

    def dropped(self) -> Iterator[Guess]:
        def without(row: int, tries: float) -> Guess:
            how = _("One row was left out: {place}.", place=self.data.place(row))
            return on_data(self.case, how, self.data.take(np.delete(self.all, row)), tries)

        def first(index: int, tries: float) -> Guess:
            how = _("Only the first {count} of the {rows} rows were used.", count=index + least, rows=self.n)
            return on_data(self.case, how, self.data.take(self.all[: index + least]), tries)

        least = self.screen.size + 1
        yield from self.confirmed(self.screen.whole - self.screen.each, self.n - 1, self.n / 2, without)
        yield from self.confirmed(
            self.screen.each.cumsum(0)[least - 1 : -2], self.all[least:-1], self.n, first
        )

    def _with_cells(self, name: str, cells: Mapping[int, int], how: str, tries: float) -> Guess:
        """`cells` are numerators over the column's denominator."""
        column = self.columns[name]
        numerators = column.numerators.tolist()
        for row, cell in cells.items():
            numerators[row] = cell
        return on_data(self.case, how, self.data, tries, {name: Scaled.of(numerators, column.denominator)})

    def _edits(self, name: str, rows: Array, numerators: Array, tries: float) -> Iterator[Guess]:
        column = self.columns[name]

        def build(index: int, tries: float) -> Guess:
            row, cell = int(rows[index]), int(numerators[index])
            how = _(
                "{place}: {name} was taken as {other}, not {given}.",
                place=self.data.place(row),
                name=sympy.Symbol(name),
                other=Value.of(fmpq(cell, column.denominator)),
                given=Value.of(column[row]),
            )
            if _is_one_digit(int(column.numerators[row]), cell):
                tries = min(tries, priors.ONE_DIGIT * self.n * len(self.columns))
            return self._with_cells(name, {row: cell}, how, tries)

        change = self.screen.edited(rows, sympy.Symbol(name), numerators / column.denominator)
        return self.confirmed(self.screen.whole + change, self.n, tries, build)

    def one_cell(self, name: str) -> Iterator[Guess]:
        """The other sign; else a value near the data that gives a printed coefficient, by secants."""
        column, symbol = self.columns[name], sympy.Symbol(name)
        cells, count = column.numerators.astype(float), self.n * len(self.columns)
        yield from self._edits(name, self.all, -cells, count)
        aims = sorted((each for each in self.case.wrong if each.claim.key == "param"), key=luck)
        if not aims or self.n > priors.MOST_EDITED_ROWS:
            return
        claim, aim = aims[0].claim, approximately(figure_of(aims[0]).value)

        def miss(numerators: Array) -> Array:
            sums = self.screen.whole + self.screen.edited(self.all, symbol, numerators / column.denominator)
            return self.screen.figures(sums, self.n, [claim])[claim] - aim

        old, new = cells, cells + 1
        for _step in range(_SECANT_STEPS):
            now = miss(new)
            move = now * (new - old) / (now - miss(old))
            moving = np.isfinite(move) & (abs(now) > resolution(figure_of(aims[0])) / 99)
            old, new = new, new - np.where(moving, move, 0)
        near, span = (np.round(new)[:, None] + np.arange(-3, 4)).ravel(), np.ptp(cells)
        credible = (cells.min() - span <= near) & (near <= cells.max() + span)
        if credible.any():
            rows, tries = self.all.repeat(7)[credible], count * float(np.clip(span, *priors.CELL_VALUES))
            yield from (replace(each, tuned=True) for each in self._edits(name, rows, near[credible], tries))

    def exchanged(self, name: str) -> Iterator[Guess]:
        column, symbol = self.columns[name], sympy.Symbol(name)
        upper, lower = (
            np.triu_indices(self.n, 1)
            if self.n <= priors.MOST_HAND_ROWS // 2
            else (self.all[:-1], self.all[1:])
        )
        cells = self.screen.columns[symbol]

        def build(index: int, tries: float) -> Guess:
            i, j = int(upper[index]), int(lower[index])
            how = _(
                "Two cells of {name} were exchanged: {first} and {second}.",
                name=symbol,
                first=self.data.place(i),
                second=self.data.place(j),
            )
            swapped = {i: int(column.numerators[j]), j: int(column.numerators[i])}
            return self._with_cells(name, swapped, how, tries)

        change = self.screen.edited(upper, symbol, cells[lower]) + self.screen.edited(
            lower, symbol, cells[upper]
        )
        return self.confirmed(self.screen.whole + change, self.n, len(upper), build)


def other_rows(case: Case) -> list[Guess]:
    fit, rows = case.regression, case.rows
    if fit is None or rows is None or not case.quick_to_refit or not fit.estimated or fit.problem.counts:
        return []
    batch = rows.n * (fit.estimated + 3) ** 2
    if batch > priors.MOST_NUMBERS:
        return []
    found: list[Guess] = []
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError, OverflowError):
        tables = _ChangedTables(case, Screen(case.stats, fit, rows))
        found += tables.dropped()
        if batch * len(tables.columns) <= 2 * priors.MOST_NUMBERS:
            for name in tables.columns:
                found += tables.one_cell(name)
            if rows.n <= priors.MOST_EDITED_ROWS:
                for name in tables.columns:
                    found += tables.exchanged(name)
    return found
