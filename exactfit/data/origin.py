"""Where a table came from, so that a message can point at a cell."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from exactfit.errors import DataError, ExactFitError, LimitError
from exactfit.i18n import _, ngettext
from exactfit.numbers.columns import Array

_LISTED_RUNS = 30


@dataclass(frozen=True)
class Origin:
    name: str = ""  # of the file; empty for data given in Python or typed in place
    numbers: Sequence[int] | Array | None = (
        None  # each observation's row in the file, or its column if sideways
    )
    columns: Sequence[int] = ()  # each column's number in the file, or its row if sideways, if not 1, 2, 3
    sideways: bool = False
    semicolons: bool = False  # they separate the cells where a comma is the decimal mark
    may_end_in_sums: bool = False
    gap_below_header: bool = False  # in a table of one column, which may be its first value missing
    renumbered: bool = False  # the reader sees the table as it was read, so its rows count from 1

    @property
    def _goes_by_columns(self) -> bool:
        return self.sideways and not self.renumbered

    def number(self, row: int) -> int:
        return row + 1 if self.numbers is None or self.renumbered else int(self.numbers[row])

    def column(self, index: int) -> int:
        return self.columns[index] if index < len(self.columns) else index + 1

    def place(self, row: int) -> str:
        number = self.number(row)
        return self.within(
            _("column {column}", column=number) if self._goes_by_columns else _("row {row}", row=number)
        )

    def within(self, place: str) -> str:
        return _("{file}, {place}", file=self.name, place=place) if self.name else place

    def rows(self, rows: Sequence[int]) -> str:
        return self.numbered([self.number(row) for row in rows])

    def numbered(self, rows: Sequence[int]) -> str:
        """Such as "rows 3, 7–9", from their numbers in the file."""
        listed = listed_runs(rows)
        if self._goes_by_columns:
            return _("columns {list}", list=listed) if len(rows) > 1 else _("column {column}", column=listed)
        return _("rows {list}", list=listed) if len(rows) > 1 else _("row {row}", row=listed)

    def skipped(self, numbers: Collection[int], only_words: bool = False) -> tuple[str, ...]:
        """The note on these rows of the file, if there are any. With `only_words`, no handout has it."""
        listed = self.numbered(sorted(numbers))
        note = _("Skipped as no part of the table: {rows}.", rows=listed, only_words=only_words)
        return (note,) if numbers else ()

    def error(self, problem: str, kind: type[DataError] = DataError) -> DataError:
        return kind(at(self.name, problem) if self.name else problem)

    def row_error(self, row: int, problem: str) -> DataError:
        return DataError(at(self.place(row), problem))

    def line_error(self, row: int, problem: str, column: int = 0) -> DataError:
        """At the row, or the cell, with these numbers in the file."""
        place = _("row {row}, column {column}", row=row, column=column) if column else _("row {row}", row=row)
        return DataError(at(self.within(place), problem))

    def cell_error(self, row: int, header: str, error: ExactFitError) -> ExactFitError:
        number = self.number(row)
        cell = _(
            "row {row}, column {column}",
            row=header if self._goes_by_columns else number,
            column=number if self._goes_by_columns else header,
        )
        kind = LimitError if isinstance(error, LimitError) else DataError
        return kind(at(self.within(cell), error.message))


def at(place: str, problem: str) -> str:
    return _("{place}: {problem}", place=place, problem=problem)


def listed_runs(numbers: Sequence[int] | Array, most: int = _LISTED_RUNS) -> str:
    """Such as "3, 7–9"."""
    runs: list[list[int]] = []
    for number in map(int, numbers):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        elif len(runs) < most:
            runs.append([number, number])
        else:
            break
    listed = ", ".join(str(first) if first == last else f"{first}–{last}" for first, last in runs)
    if more := len(numbers) - sum(last - first + 1 for first, last in runs):
        return ngettext("{listed} and {n} more", "{listed} and {n} more", more, listed=listed)
    return listed
