"""The observations that a model uses, read exactly."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from exactfit.data.categories import Labels
from exactfit.data.dates.timeline import Timeline
from exactfit.i18n import _
from exactfit.numbers.columns import Array, Column


def _plain_place(row: int) -> str:
    return _("row {row}", row=row + 1)


def _taken_place(place: Callable[[int], str], rows: Array, row: int) -> str:
    return place(int(rows[row]))


@dataclass(frozen=True, eq=False)
class Dataset:
    n: int
    columns: Mapping[str, Column]
    labels: Mapping[str, Sequence[str]] = field(default_factory=dict)  # text columns, for comparisons
    notes: tuple[str, ...] = ()  # what was left out or assumed; every output repeats these
    place: Callable[[int], str] = _plain_place  # where the user finds a row, given its index here
    ordinals: Array | None = None  # the user's number for each row, unless that is simply 1, 2, 3, …
    typed: Mapping[str, Mapping[int, object]] = field(default_factory=dict)  # cells to show, by row number
    timelines: Mapping[str, Timeline] = field(default_factory=dict)  # of the columns that count dates

    def ordinal(self, row: int) -> int:
        """The row's number among all the table's observations, those left out too."""
        return row + 1 if self.ordinals is None else int(self.ordinals[row])

    def ordinals_of(self, rows: Array) -> Array:
        return rows + 1 if self.ordinals is None else self.ordinals[rows]

    @property
    def skips_numbers(self) -> bool:
        return self.ordinal(self.n - 1) != self.n

    def row_of(self, ordinal: int) -> int | None:
        row = ordinal - 1 if self.ordinals is None else int(np.searchsorted(self.ordinals, ordinal))
        return row if 0 <= row < self.n and self.ordinal(row) == ordinal else None

    def only(self, names: Collection[str]) -> Dataset:
        return replace(
            self,
            columns={name: column for name, column in self.columns.items() if name in names},
            labels={name: cells for name, cells in self.labels.items() if name in names},
        )

    def take(self, rows: Array) -> Dataset:
        """The rows with these indices."""
        return replace(
            self,
            n=len(rows),
            columns={name: column.take(rows) for name, column in self.columns.items()},
            labels={name: Labels.of(cells).take(rows) for name, cells in self.labels.items()},
            place=partial(_taken_place, self.place, rows),
            ordinals=self.ordinals_of(rows),
        )
