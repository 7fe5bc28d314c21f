"""One column of cells, read as exact numbers."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from flint import fmpq

from exactfit.data.cells import FLAGGED, MISSING, excerpt, is_date, is_missing, is_number, read_cell
from exactfit.data.decimal_marks import ambiguous, doubtful_mark, evidence
from exactfit.data.fast.floats import binary_column, decimal_column
from exactfit.data.options import MARKS, ReadOptions
from exactfit.data.origin import Origin
from exactfit.errors import DataError, ExactFitError, NoRowsError
from exactfit.i18n import Message, _
from exactfit.numbers.blocks import each_row
from exactfit.numbers.columns import Array, Column, Form, Scaled, Whole, column_of
from exactfit.syntax.numerals import folded

SAMPLE = 200  # rows that speak for a column
FLOAT_SAFE = 15  # a decimal of this many characters comes back from its float unchanged

_PLAIN = {mark: re.compile(f"[-+0-9{mark}]*") for mark in ".,"}
# Plain decimals that leave their mark M in doubt, that prove it, that lack it, and that are not 0.
_PLAIN_KINDS = (
    r"^[-+]?[1-9]\d{0,2}M\d{3}$",
    r"M(\d{1,2}$|\d{4}|\d*[eE])|^[-+]?(0?M\d|\d{4,}M)|\dM$",
    r"^-?\d+$",
    r"^[^eE]*[1-9]",
)
_MARK = re.compile(r"(?!=)\D{1,20}|#.{1,20}")
_UNDER_A_THOUSAND = re.compile(r"-?[1-9]\d\d")
_UNDER_A_HUNDRED = re.compile(r"-?\d\d?(?:\.\d*)?")
_POINTED = re.compile(r"-?[1-9]\d?\.\d{3}")
_YEAR_AND_MONTH = re.compile(r"(?:19|20)\d\d[.,](?:[1-9]|1[0-2])")


class Numbers(NamedTuple):
    column: Column  # zero in the rows that are missing or skipped
    missing: Sequence[int] = ()
    notes: tuple[str, ...] = ()


class PlainPart(NamedTuple):
    numbers: Numbers  # zero in the odd rows too
    odd: list[int]  # the rows that hold no plain decimal
    short: bool  # no cell is odd, is long or has an exponent


class PackedText(Sequence[Any]):
    """A long column of text that is kept outside Python's objects."""

    @abstractmethod
    def words(self, pattern: str) -> dict[int, str]:
        """At least the cells with a letter that match the whole pattern in either case, by row."""


class LongText(PackedText):
    """The stripped cells of a large file."""

    @abstractmethod
    def plain_numbers(self, mark: str, skipped: Collection[int]) -> PlainPart: ...

    @abstractmethod
    def first_row(self, pattern: str, besides: Collection[int]) -> int | None: ...

    @abstractmethod
    def at(self, rows: Sequence[int]) -> list[str]: ...

    @abstractmethod
    def blanked(self, marks: Collection[str]) -> LongText: ...

    @abstractmethod
    def distinct(self) -> tuple[list[str], Array]:
        """The texts in the order of their first rows, and each row's place among them."""


Cells: TypeAlias = Sequence[Any] | Array


@dataclass(frozen=True)
class ColumnReader:
    header: str
    options: ReadOptions
    origin: Origin
    skipped: Collection[int]  # closing rows, whose cells may hold anything
    table_evidence: Callable[[], set[str]]

    def read(self, cells: Cells) -> Numbers:
        if isinstance(cells, np.ndarray):
            return self._array(cells)
        kinds = {str} if isinstance(cells, PackedText) else set(map(type, cells))
        if kinds == {int}:
            return Numbers(Scaled.of(cells))
        if kinds <= {float, np.float64, type(None)} or (kinds == {float, int} and _fit_floats(cells)):
            return self._array(np.array(cells, dtype=np.float64))
        if self.options.dates != "none":
            self._refuse_dates(cells[:SAMPLE])
        if self.options.decimal is None and not self.table_evidence():
            self._refuse_thousands(cells[:SAMPLE])
        if isinstance(cells, PackedText):
            return (isinstance(cells, LongText) and self._long_text(cells)) or self._one_by_one(list(cells))
        return (kinds == {str} and self._plain_text(cells)) or self._one_by_one(cells)

    def _refuse_dates(self, sample: Sequence[Any]) -> None:
        """2021.10 beside 2021.9 has a zero that a number would not have."""
        texts = {}
        for row, cell in enumerate(sample):
            if isinstance(cell, str) and row not in self.skipped and not is_missing(cell):
                if not _YEAR_AND_MONTH.fullmatch(cell.strip()):
                    return
                texts[row] = cell.strip()
        if 6 in map(len, texts.values()):
            for row in (row for row, text in texts.items() if text[5:] == "10"):
                problem = _(
                    "“{cell}” looks like a date; write it as 2021-10, or fit the numbers with {@dates=none}",
                    cell=texts[row],
                )
                raise self.origin.cell_error(row, self.header, DataError(problem))

    def _refuse_thousands(self, sample: Sequence[Any]) -> None:
        """1.200 beside 950, in a table that shows no decimal mark. 99.375 is in keeping with 100."""
        texts = {row: cell.strip() for row, cell in enumerate(sample) if isinstance(cell, str)}
        if whole := [abs(int(text)) for text in texts.values() if _UNDER_A_THOUSAND.fullmatch(text)]:
            for row, text in texts.items():
                if _POINTED.fullmatch(text) and 10 * abs(float(text)) < max(whole):
                    raise self.origin.cell_error(row, self.header, ambiguous(text))

    def _array(self, values: Array) -> Numbers:
        missing: Sequence[int] = ()
        if values.dtype.kind != "f":
            if type(values) is not np.ndarray:
                missing, values = np.flatnonzero(np.ma.getmaskarray(values)).tolist(), np.ma.filled(values, 0)
            bits = Whole.of(values).bits
            return Numbers(Scaled((Whole(values.astype(np.int64 if bits <= 62 else object), bits),)), missing)
        if not (finite := np.isfinite(values)).all():
            for row in np.flatnonzero(np.isinf(values)).tolist():
                if row not in self.skipped:
                    self._cell(row, values[row], None)
            missing, values = np.flatnonzero(~finite).tolist(), np.where(finite, values, 0)
        return Numbers(
            (binary_column if self.options.floats == "binary" else decimal_column)(values), missing
        )

    @property
    def _may_group_with_points(self) -> bool:
        return self.origin.semicolons and bool(self.origin.name)

    def _plain_mark(self, cells: Sequence[str]) -> str | None:
        """The decimal mark, if it is settled for a column whose cells show no other."""
        if self.options.decimal:
            return MARKS[self.options.decimal]
        if not self.table_evidence() and self._may_group_with_points:
            return None if any("," in cell for cell in cells[:SAMPLE]) else ","
        if "," not in self.table_evidence():
            return "."
        marks = evidence(cells[:SAMPLE]) or self.table_evidence()
        return min(marks) if len(marks) == 1 else None

    def _plain_text(self, cells: Sequence[str]) -> Numbers | None:
        if not (mark := self._plain_mark(cells)):
            return None
        missing = []
        if self.skipped or (floats := _short_floats(cells, mark)) is None:
            missing = [row for row, cell in enumerate(cells) if cell in MISSING]
            cells = list(cells)
            for row in (*missing, *self.skipped):
                cells[row] = "0"
            floats = _short_floats(cells, mark)
        return None if floats is None else Numbers(decimal_column(floats), missing)

    def _long_text(self, cells: LongText) -> Numbers | None:
        """Only the odd cells are read one by one, beside a plain cell of each kind to speak for the rest."""
        sample, settled = cells[:SAMPLE], self._plain_mark(cells)
        mark = settled or ("," if any("," in cell for cell in sample) else ".")
        plain, odd, short = cells.plain_numbers(mark, self.skipped)
        shown = (cell for row, cell in enumerate(sample) if row not in self.skipped)
        if not odd and settled and (short or evidence(shown) == {mark}):
            return plain
        besides = {*odd, *self.skipped}
        examples = {cells.first_row(kind.replace("M", f"[{mark}]"), besides) for kind in _PLAIN_KINDS}
        rows = sorted({*odd, *(row for row in examples if row is not None)})
        read, notes = self._each_cell(dict(zip(rows, cells.at(rows), strict=True)), sample)
        column, others = plain.column, column_of([read.pop(row) for row in odd])
        if any(column[row] != number for row, number in read.items()):  # an odd cell shows another mark
            return None
        if not (isinstance(column, Scaled) and isinstance(others, Scaled)):
            return None
        if odd:
            numerators = np.zeros(len(cells), others.numerators.dtype)
            numerators[odd] = others.numerators
            column += Scaled.of(numerators, others.denominator)
        return Numbers(column, plain.missing, notes)

    def _one_by_one(self, cells: Sequence[Any]) -> Numbers:
        missing = [row for row, cell in enumerate(cells) if is_missing(cell)]
        absent, zero = {*missing, *self.skipped}, fmpq()
        present = {row: cell for row, cell in enumerate(cells) if row not in absent}
        read, notes = self._each_cell(present, cells[:SAMPLE])
        return Numbers(column_of([read.get(row, zero) for row in range(len(cells))]), missing, notes)

    def _each_cell(self, cells: dict[int, Any], sample: Cells) -> tuple[dict[int, Form], tuple[str, ...]]:
        marks, notes = self._doubtful_marks(cells)
        numbers: dict[int, Form] = {}
        units: dict[str, int] = {}
        # A column of words has no marks.
        offers = any(
            is_number(cell) or (isinstance(cell, str) and FLAGGED.fullmatch(cell)) for cell in sample
        )
        for row in each_row(list(cells)):
            mark = marks.get(row, MARKS[self.options.decimal])
            numbers[row], unit = self._cell(row, cells[row], mark, offers)
            if unit not in units and (unit or numbers[row] != 0):
                units[unit] = row
        return numbers, notes + self._unit_notes(units, cells)

    def _cell(self, row: int, cell: Any, mark: str | None, offers: bool = False) -> tuple[Form, str]:
        try:
            return read_cell(cell, mark, self.options.symbols, self.options.floats == "binary")
        except ExactFitError as error:
            raise self.origin.cell_error(
                row, self.header, self._with_offer(error, cell) if offers else error
            ) from None

    def _with_offer(self, error: ExactFitError, cell: Any) -> ExactFitError:
        """A short cell with no digit, or a spreadsheet's error, may be a mark for a missing value."""
        mark = cell.strip() if isinstance(cell, str) else ""
        if mark == self.header or is_date(mark):  # of a second table
            return DataError(_("{problem}; {@range} chooses the table's cells", problem=error.message))
        if (flagged := FLAGGED.fullmatch(mark)) and not is_number(mark):
            offer = _(
                "{problem}; if “{flag}” is only a flag, give {@flag=flag}",
                problem=error.message,
                flag=flagged[2],
            )
            return DataError(offer)
        if not _MARK.fullmatch(mark):
            return error
        offer = _(
            "{problem}; if it marks a missing value, give {@missing=mark}", problem=error.message, mark=mark
        )
        return DataError(offer)

    def _doubtful_marks(self, cells: dict[int, Any]) -> tuple[dict[int, str], tuple[str, ...]]:
        """The decimal mark for each cell like 1,234: by its column, else by the rest of the table."""
        texts = {} if self.options.decimal else {r: folded(c) for r, c in cells.items() if isinstance(c, str)}
        doubts = {row: mark for row, text in texts.items() if (mark := doubtful_mark(text))}
        if not doubts:
            return {}, ()
        own = evidence(texts.values())
        known = own or self.table_evidence()
        shown_marks = set(doubts.values())
        row = next(iter(doubts))
        if shown_marks == {"."} and not known and self._may_group_with_points:
            # 1.300 beside 12 is more likely thousands; a column of three places throughout is not.
            mark = None if any(text.lstrip("-").isdigit() for text in texts.values()) else "."
        elif shown_marks == {"."} and ("," not in known or ("." in known and "grouped" not in known)):
            return {}, ()
        elif known in ({"."}, {",", "grouped"}):
            # 2,500 among 1.25 and 3.75 may be a slip of the finger.
            rest = [text for at, text in texts.items() if at not in doubts and text not in MISSING]
            is_stray = own == {"."} and len(rest) > len(doubts) and all(map(_UNDER_A_HUNDRED.fullmatch, rest))
            mark = None if is_stray else min(known)
        else:
            commas = known == {","} or (not known and self.origin.semicolons)
            mark = "," if commas and shown_marks == {","} else None
        if mark is None:
            raise self.origin.cell_error(row, self.header, ambiguous(texts[row]))
        reading = texts[row].replace({".": ",", ",": "."}[mark], "").replace(",", ".")
        note = _("In {name}, “{cell}” is read as {value}.", name=self.header, cell=texts[row], value=reading)
        return dict.fromkeys(doubts, mark), () if own else (note,)

    def _unit_notes(self, units: dict[str, int], cells: dict[int, Any]) -> tuple[str, ...]:
        if len(units) > 1:
            first, second = list(units.values())[:2]
            problem = _(
                "“{cell}” and “{other}” above it are not in the same unit: the column mixes {units}",
                cell=excerpt(cells[second]),
                other=excerpt(cells[first]),
                units=_("{unit} with plain numbers", unit=max(units)) if "" in units else ", ".join(units),
            )
            raise self.origin.cell_error(second, self.header, DataError(problem))
        if "%" in units:
            return (percent_note(self.header),)
        return ()


def shared_length(names: Sequence[str], columns: Sequence[Cells], origin: Origin) -> int:
    lengths = [len(cells) for cells in columns]
    if not any(lengths):
        raise origin.error(_("the table is empty: it has no rows of data"), NoRowsError)
    for name, length in zip(names, lengths, strict=True):
        if length != lengths[0]:
            fields = {"first": names[0], "first_length": lengths[0], "name": name, "length": length}
            raise origin.error(
                _(
                    "the columns differ in length: {first} has {first_length} and {name} has {length}",
                    **fields,
                )
            )
    return lengths[0]


def spread_rows(length: int) -> Array:
    """The first rows, the last, and some from all along the column."""
    rows: Array = np.r_[: min(SAMPLE, length), : length : length // SAMPLE + 1, length - 1]
    return rows


def percent_note(column: str) -> Message:
    return _("{name} is in percent, and is read as typed: 5% is 5.", name=column)


def end_cells(cells: Cells, ordinals: Array | None) -> dict[int, object]:
    """The first and last cells, which a document may print, by the number of their observation."""
    if isinstance(cells, np.ndarray):
        return {}
    start = max(SAMPLE, len(cells) - SAMPLE)
    first, last = cells[:SAMPLE], cells[start:]
    if not any(issubclass(kind, str | Decimal) for kind in {*map(type, first), *map(type, last)}):
        return {}
    ends = dict(chain(enumerate(first, 1), enumerate(last, start + 1)))
    if ordinals is None:
        return ends
    # A row of totals has the number of the observation before it, which therefore comes later here.
    return {int(ordinals[number - 1]): ends[number] for number in reversed(ends)}


def _short_floats(cells: Sequence[str], mark: str) -> Array | None:
    """The floats of decimals so short that a float gives them back."""
    if not _PLAIN[mark].fullmatch("".join(cells)) or max(map(len, cells)) > FLOAT_SAFE:
        return None
    if mark == ",":
        cells = ["" if cell.endswith(",") else cell.replace(",", ".") for cell in cells]
    try:
        return np.array(cells, np.float64)
    except ValueError:
        return None


def _fit_floats(cells: Sequence[float]) -> bool:
    return all(abs(cell) < 2**53 for cell in cells if type(cell) is int)
