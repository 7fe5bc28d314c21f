"""Named columns of cells, of which only those that a model uses are read."""

from __future__ import annotations

import copy
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from exactfit.data.categories import Labels
from exactfit.data.cells import excerpt, is_missing, is_number
from exactfit.data.choice import Chooser, complete_rows, notes_on_absent, numbered_rows, rows_where
from exactfit.data.codes import marked_rows, refuse_codes, without_marks
from exactfit.data.column_reader import SAMPLE, Cells, ColumnReader, Numbers, end_cells, shared_length
from exactfit.data.dataset import Dataset
from exactfit.data.dates.column import DateReader, Dates, holds_dates
from exactfit.data.dates.timeline import Timeline
from exactfit.data.decimal_marks import evidence
from exactfit.data.fast.floats import LONG, binary_columns, short_decimal_columns
from exactfit.data.layout.last_rows import LastRows
from exactfit.data.layout.totals import holds_numbers
from exactfit.data.names import cleaned, naming
from exactfit.data.options import ReadOptions
from exactfit.data.origin import Origin
from exactfit.errors import DataError, NoRowsError, OptionError
from exactfit.i18n import _
from exactfit.numbers.columns import Array, Scaled

_MISSING_LABELS = ("", "NA", "N/A", "#N/A", "NaN", "nan", "н/д", "#Н/Д")


class AsRead(NamedTuple):
    """A table's cells before any is taken for a number."""

    headers: Sequence[str]
    columns: Sequence[Cells]
    origin: Origin
    closing: Collection[int]  # the rows that the last `select` took for summaries


class CellTable:
    """`names` are all that a model may call the columns; `headers` has one for each named column.

    It pickles, and a column that has been read no longer depends on the caller's lists and arrays.
    """

    counter = ""  # the name of the rows' numbers, where they serve as a column

    def __init__(
        self,
        headers: Sequence[str],
        columns: Sequence[Cells],
        options: ReadOptions,
        origin: Origin,
        notes: tuple[str, ...] = (),
    ) -> None:
        if options.range:
            raise OptionError(_("{@range} applies to a sheet, or to a text file with rows of cells."))
        self._meanings, self._preferred = naming(tuple(headers))
        self.names, self._written = tuple(self._meanings), tuple(headers)
        self.headers = tuple(filter(None, self._preferred))
        columns = [without_marks(cells, options) for cells in columns]
        self._columns, self._options, self._origin, self.notes = list(columns), options, origin, notes
        self._length = shared_length(self._preferred, self._columns, origin)
        self._closing: dict[int, str] = {}
        self._read: dict[int, Numbers] = {}
        self._dated: dict[int, Dates | None] = {}
        self._copied: set[int] = set()
        self._skipped: set[int] = set()
        self._texts: dict[int, Labels] = {}

    @property
    def as_read(self) -> AsRead:
        return AsRead(self._written, self._columns, self._origin, self._closing.keys())

    def renumbered(self) -> CellTable:
        table = copy.copy(self)
        table._origin = replace(self._origin, renumbered=True)
        return table

    def numeric_headers(self) -> tuple[str, ...]:
        """Dates are among them only where the numbers would not make a pair."""
        named = [(name, cells) for name, cells in zip(self._preferred, self._columns, strict=True) if name]
        numeric = [name for name, cells in named if holds_numbers(cells, self._options.symbols)]
        return tuple(
            name for name, cells in named if name in numeric or (len(numeric) < 2 and holds_dates(cells))
        )

    def timeline(self, name: str) -> Timeline | None:
        """How the column is counted, if it holds dates or times."""
        dates = None if name == self.counter else self._dates(self._index(name))
        return dates.timeline if dates else None

    def falling_dates(self) -> str | None:
        """A column whose dates run from the latest to the earliest."""
        for index, cells in enumerate(self._columns):
            with suppress(DataError):
                if holds_dates(cells) and (dates := self._dates(index)) and dates.fall:
                    return self._preferred[index]
        return None

    def header(self, name: str) -> str:
        """As it was written; "" if `name` is not that of one column."""
        places = self._meanings.get(name, ())
        return self._written[places[0]] if len(places) == 1 else ""

    def with_positions(self, positions: Mapping[str, int]) -> CellTable:
        """With names such as col3, unless a column has that name already."""
        wanted = {name: place for name, place in positions.items() if name not in self._meanings}
        if not wanted:
            return self
        table, filled = copy.copy(self), self._filled_columns()
        for name in (name for name, place in wanted.items() if place > len(filled)):
            self._index(name)  # refuses it, lest it pass for a parameter
        found = {name: filled[place - 1] for name, place in wanted.items()}
        table._meanings = self._meanings | {name: [index] for name, index in found.items()}
        table._preferred = tuple(
            next((name for name in found if found[name] == index), own)
            for index, own in enumerate(self._preferred)
        )
        table.names, table.headers = (*self.names, *found), tuple(filter(None, table._preferred))
        table.notes += tuple(
            _("{name} is the column “{header}”.", name=name, header=excerpt(self._written[index]))
            for name, index in found.items()
            if self._written[index]
        )
        return table

    def _filled_columns(self) -> list[int]:
        return [
            index
            for index, cells in enumerate(self._columns)
            if self._written[index] or any(str(cell) for cell in cells)
        ]

    def counted(self, name: str) -> CellTable:
        """With a first column that counts the rows from 1."""
        steps = np.diff(() if self._origin.numbers is None else self._origin.numbers)
        uneven = steps.size and steps.max() > steps.min()
        if uneven or (self._origin.gap_below_header and not (steps > 1).any()):
            problem = _(
                "the gap before it may be a missing value, which {name} would count; "
                "write NA there, or close the gap",
                name=name,
            )
            raise self._origin.row_error(int(steps.argmax()) + 1 if uneven else 0, problem)
        table = copy.copy(self)
        table.counter, table.names, table.headers = name, (name, *self.names), (name, *self.headers)
        return table

    def headers_besides(self, names: Collection[str]) -> list[str]:
        """Those of the columns that none of `names` means, in either letter case."""
        folded = {name.casefold() for name in names if name not in self._meanings}
        meant = (name for name in self.names if name in names or name.casefold() in folded)
        taken = {index for name in meant for index in self._meanings[name]}
        return [name for index, name in enumerate(self._preferred) if name and index not in taken]

    def holds(self, name: str) -> Literal["numbers", "words", "doubtful"]:
        """Numbers may have mistyped cells among them. Words have no number, and seldom begin as one does."""
        if name == self.counter or holds_numbers(self._columns[self._index(name)], self._options.symbols):
            return "numbers"
        if holds_dates(self._columns[self._index(name)]):
            return "numbers"
        words = [label for label in self._labels(name).distinct if not is_missing(label)]
        numbered = [word for word in words if re.match(r"\W*\d", word)]
        return "doubtful" if 2 * len(numbered) > len(words) or any(map(is_number, numbered)) else "words"

    def select(
        self,
        numbers: Sequence[str],
        labels: Sequence[str] = (),
        drop: Sequence[range] = (),
        choose: Chooser = complete_rows,
    ) -> Dataset:
        """The observations that have all these columns: `numbers` exactly, `labels` as text.

        The cells of those whose numbers are in `drop` are not read.
        """
        indices = {name: self._index(name) for name in numbers if name != self.counter}
        self._copy_arrays(indices.values())
        last_rows = LastRows(self._columns, self._options, self._origin)
        self._closing, settled = last_rows.labelled(set(indices.values()))
        wanted = ~self._mask(self._closing)
        ordinals = np.cumsum(wanted) if self._closing else None
        dropped = numbered_rows(drop, wanted)
        if (skipped := {*self._closing, *dropped.tolist()}) != self._skipped:
            self._skipped, self._read = skipped, {}
        self._read_together(set(indices.values()) - self._read.keys())
        read = {name: self._numbers(index) for name, index in indices.items()}
        texts = {name: self._labels(name) for name in labels}
        gaps = {name: self._mask(column.missing) for name, column in read.items()}
        missing_labels = {*_MISSING_LABELS, *self._options.missing} - {"none"}
        gaps |= {name: gaps.get(name, False) | cells.among(missing_labels) for name, cells in texts.items()}

        absent = skipped.union(*(gap.nonzero()[0].tolist() for gap in gaps.values()))
        last = last_rows.dropped(
            [self._read[index].column for index in {*indices.values()}], self._closing, absent, settled
        )
        if last or len(dropped):
            wanted[[*last, *dropped]] = False
        columns = {name: column.column for name, column in read.items()}
        notes = [*self.notes, *(note for column in read.values() for note in column.notes)]
        if self.counter and self.counter in numbers:
            columns[self.counter], gaps[self.counter] = (
                Scaled.of(np.arange(1, self._length + 1)),
                self._mask(()),
            )
            notes.append(
                _("The series has no variable, so {name} counts its rows from 1.", name=self.counter)
            )
        typed = {name: end_cells(self._columns[index], ordinals) for name, index in indices.items()}
        timelines = {name: timeline for name in indices if (timeline := self.timeline(name))}
        indices = {name: index for name, index in indices.items() if name not in timelines}
        whole = Dataset(self._length, columns, texts, (), self._origin.place, ordinals, typed, timelines)
        choice = choose(whole, gaps, wanted, dropped)
        if not choice.kept.any():
            raise self._origin.error(
                _("no row has a value in each of {names}", names=", ".join([*read, *texts])), NoRowsError
            )
        notes += notes_on_absent(self._closing, choice.gaps, self._origin)
        if last:
            notes.append(_("Left out by {@last_row=drop}: {rows}.", rows=self._origin.rows(last)))
        if not (self._options.keeps_codes and self._options.dates == "none"):
            self._refuse_codes(indices, *rows_where(whole.only(indices), choice.used))
        dataset = rows_where(choice.data, choice.kept)[1]
        return replace(dataset, notes=tuple(dict.fromkeys([*notes, *choice.notes])))

    def _refuse_codes(self, indices: Mapping[str, int], rows: Array | None, used: Dataset) -> None:
        for name, index in indices.items():
            beside = (used.columns[other] for other in indices if indices[other] != index)
            refuse_codes(
                used.columns[name], beside, rows, self._preferred[index], self._options, self._origin
            )

    def _mask(self, rows: Collection[int]) -> Array:
        mask = np.zeros(self._length, bool)
        if rows:
            mask[list(rows)] = True
        return mask

    def _labels(self, name: str) -> Labels:
        if (index := self._index(name)) not in self._texts:
            self._texts[index] = Labels.of(self._columns[index])
        return self._texts[index]

    def _copy_arrays(self, numbers: Iterable[int]) -> None:
        """An array may be the caller's own, and change before it is looked at again.

        A long table of nothing but arrays has no closing rows, so its numbers are read once and need no copy.
        """
        wanted: set[int] = set()
        if self._length < LONG or not all(isinstance(cells, np.ndarray) for cells in self._columns):
            wanted.update(numbers)
        for index in wanted - self._copied:
            if isinstance(cells := self._columns[index], np.ndarray):
                self._columns[index] = cells.copy()
        self._copied |= wanted

    def _index(self, name: str) -> int:
        meanings = self._meanings.get(name)
        if not meanings:
            known = ", ".join(map(excerpt, self.headers[:30]))
            raise self._origin.error(
                _("there is no column {name}; the columns are {known}", name=name, known=known)
            )
        if len(meanings) > 1:
            raise self._origin.error(self._twice(name, *meanings[:2]))
        return meanings[0]

    def _twice(self, name: str, *indices: int) -> str:
        first, second = map(self._origin.column, indices)
        if self._origin.sideways:
            return _(
                "rows {first} and {second} are both called {name}; choose the rows with {@range}",
                first=first,
                second=second,
                name=name,
            )
        names = [cleaned(self._written[index]) for index in indices]
        if any(len(self._meanings[own]) > 1 for own in names):
            names = [f"col{self._filled_columns().index(index) + 1}" for index in indices]
        return _(
            "columns {first} and {second} are both called {name}; write `{one}` or `{other}`",
            first=first,
            second=second,
            name=name,
            one=names[0],
            other=names[1],
        )

    def _read_together(self, indices: set[int]) -> None:
        if self._length < LONG:
            return
        arrays = {
            index: cells
            for index in sorted(indices)
            if isinstance(cells := self._columns[index], np.ndarray) and cells.dtype == np.float64
        }
        read = binary_columns if arrays and self._options.floats == "binary" else short_decimal_columns
        for index, column in zip(arrays, read(list(arrays.values())), strict=True):
            if column is not None:
                self._read[index] = Numbers(column)

    def _dates(self, index: int) -> Dates | None:
        if index not in self._dated:
            name, in_front = self._preferred[index], self._columns[index - 1] if index else ()
            reader = DateReader(
                name, self._written[index], self._options, self._origin, lambda: self._evidence,
                lambda: index in self._responses(), in_front,
            )  # fmt: skip
            self._dated[index] = reader.read(self._columns[index])
        return self._dated[index]

    def _responses(self) -> list[int]:
        """The columns that are named as such, or else the last, which a family takes."""
        asked = self._options.asked
        variables = [name.strip("`") for name in asked.variables]
        wanted = {name.casefold() for name in asked.responses if name not in variables} or {"y"}
        others = self.headers_besides(variables)
        spare = [name for name in self.numeric_headers()[0 if variables else 1 :] if name in others]
        named = [name for name in self._meanings if name.casefold() in wanted]
        return [index for name in named or spare[-1:] for index in self._meanings[name]]

    def _numbers(self, index: int) -> Numbers:
        if dates := self._dates(index):
            self._read[index] = dates.numbers(self._skipped)
            return self._read[index]
        if index not in self._read:
            reader = ColumnReader(
                self._preferred[index], self._options, self._origin, self._skipped, lambda: self._evidence
            )
            self._read[index] = reader.read(self._columns[index])
        numbers = self._read[index]
        if marked := marked_rows(numbers.column, self._options):
            return numbers._replace(missing=sorted({*numbers.missing, *marked}))
        return numbers

    @cached_property
    def _evidence(self) -> set[str]:
        samples = (cells[:SAMPLE] for cells in self._columns if not isinstance(cells, np.ndarray))
        return set().union(*map(evidence, samples))
