"""Big delimited files and Parquet, through pyarrow.

The readers of small files get an outline of the file: its two ends, and every odd line with its neighbours.
They find the header, the notes and the errors. The lines left out are plain rows, which those readers would
only keep; pyarrow cuts them, and they are put back among the rows of the outline.
"""

from __future__ import annotations

import codecs
import io
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import mode
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from exactfit.data.cells import is_number
from exactfit.data.column_reader import SAMPLE, Cells
from exactfit.data.fast.lines import BLOCK_BYTES, Lines, can_cut
from exactfit.data.fast.packed import ArrowText, first_bytes, lengths, matching, taken, text_array
from exactfit.data.layout.finding import Layout, find_layout
from exactfit.data.layout.grids import grid_table, rows_in_range
from exactfit.data.layout.headers import periods
from exactfit.data.layout.margins import COMMENT, GridRow, kinds_of
from exactfit.data.options import ReadOptions
from exactfit.data.origin import Origin
from exactfit.data.ranges import Areas
from exactfit.data.readers.delimited import (
    HEAD_LINES,
    find_separator,
    record_length,
    split_rows,
    within_range,
    without_preamble,
)
from exactfit.data.readers.frames import python_table
from exactfit.data.readers.markup import markup_rows
from exactfit.data.readers.typed import listed_table
from exactfit.data.table import CellTable
from exactfit.errors import DataError
from exactfit.i18n import _
from exactfit.numbers.blocks import each_in_two_threads
from exactfit.numbers.columns import Array

_DIGITS, _COMMENT_SIGNS = np.zeros((2, 256), bool)
_DIGITS[[*b"0123456789"]] = _COMMENT_SIGNS[[*b"#/%"]] = True
_NUMBER = r"^[-+]?(\d+|\d*[.,]\d+)([eE][-+]?\d+)?$"
_MARKUP = r"\\begin\{|^[-|+: \t]*\|[-|+: \t]*[\r\n]*$"


class _IrregularError(Exception):
    """The outline cannot speak for the file."""


class _Block(NamedTuple):
    indices: Array  # of its plain lines
    columns: list[Any]


def parquet_table(content: bytes, options: ReadOptions, origin: Origin) -> CellTable:
    from pyarrow.parquet import ParquetFile

    try:
        stored = ParquetFile(pa.BufferReader(content)).read()
    except (pa.ArrowException, OSError) as error:
        raise origin.error(_("cannot be read: {reason}", reason=error)) from None
    return python_table(stored, options, origin)


def large_table(
    content: bytes, options: ReadOptions, origin: Origin, encoding: str = "utf-8"
) -> CellTable | None:
    """The table in this text; None if it has to be read line by line."""
    try:
        return _LargeFile(Lines(_in_utf8(content, encoding)), options, origin).table()
    except (pa.ArrowException, UnicodeError, _IrregularError):
        return None


def _in_utf8(content: bytes, encoding: str) -> bytes:
    name = codecs.lookup(encoding).name
    if name.startswith("utf-8") or (name == "ascii" and content.isascii()):
        return content
    parts = (content[start : start + BLOCK_BYTES] for start in range(0, len(content), BLOCK_BYTES))
    recoded = io.BytesIO()  # by parts, since the whole as a string would take twice its room
    recoded.writelines(map(str.encode, codecs.iterdecode(parts, encoding)))
    return recoded.getvalue()


class _LargeFile:
    """A set of its lines is a mask."""

    def __init__(self, lines: Lines, options: ReadOptions, origin: Origin) -> None:
        self.lines, self.options = lines, options
        self.filled = lines.filled & _lines_in_range(len(lines), options.range)
        top = [lines[index] for index in range(min(len(lines), 2 * SAMPLE))]
        self.top = within_range(top, options.range) if options.range else without_preamble(top)
        self.head = np.zeros(len(lines), bool)
        self.head[: len(top)] = self.head[np.flatnonzero(self.filled)[:HEAD_LINES]] = True
        self.separator = find_separator([*map(self._line, np.flatnonzero(self.head).tolist())])
        self.origin = replace(origin, semicolons=self.separator == ";")

    def table(self) -> CellTable:
        if not can_cut(self.separator) or self._is_no_grid():
            raise _IrregularError
        rest = self.filled & ~self.head
        rest[-1] = False  # the last line may have no end
        if not rest.any():
            return grid_table(self._rows(self._outline([])), self.options, self.origin, self.separator)
        layout, width, places = self._head_layout()
        cut = partial(self._plain_rows, layout, width, places)
        blocks = each_in_two_threads(cut, self.lines.in_blocks(np.flatnonzero(rest)))
        outlined, filled = self._outline(blocks), np.flatnonzero(self.filled)
        rows = self._rows(outlined)
        # Each run of lines that is left out must lie between two rows of the table.
        before, after = filled[np.flatnonzero(np.diff(outlined[filled])).reshape(-1, 2) + np.arange(2)].T + 1
        self._check_shape(rows, {*before.tolist()}, layout)
        whole = partial(_completed, blocks, outlined, np.r_[before, after]) if len(before) else None
        return grid_table(rows, self.options, self.origin, self.separator, completed=whole)

    def _outline(self, blocks: list[_Block]) -> Array:
        """For each line, whether it goes to the readers of small files."""
        outlined, filled = self.filled | self.head, np.flatnonzero(self.filled)
        for block in blocks:
            outlined[block.indices] = False
        outlined = self._whole_records(outlined)
        odd = np.flatnonzero(outlined[filled])
        outlined[filled[np.r_[odd - 1, odd + 1].clip(0, len(filled) - 1)]] = outlined[filled[-SAMPLE:]] = True
        return outlined

    def _line(self, index: int) -> str:
        if index < len(self.top):
            return self.top[index]
        return str(self.lines[index]) if self.filled[index] else ""

    def _rows(self, chosen: Array) -> list[GridRow]:
        indices = np.flatnonzero(chosen)
        lines = [*map(self._line, indices.tolist())]
        return split_rows(lines, self.separator, replace(self.origin, numbers=indices + 1))

    def _is_no_grid(self) -> bool:
        """Whether the text is Markdown, LaTeX or lists of values."""
        content, lines = self.lines.content, [self.lines[index] for index in range(len(self.top))]
        if b"|" in content or b"\\" in content:
            lines += [self.lines[index] for index in self.lines.matching(_MARKUP).tolist()]
        try:
            listed = not self.options.range and listed_table(lines, self.options, self.origin)
            return bool(listed) or markup_rows(lines, self.origin) is not None
        except DataError:
            return True

    def _whole_records(self, chosen: Array) -> Array:
        """With the further lines of the quoted cells that begin in the chosen ones."""
        chosen, end = chosen.copy(), 0
        for index in np.flatnonzero(chosen).tolist():
            if index >= end and '"' in self._line(index):
                end = index + record_length(map(self._line, range(index, len(self.lines))), self.separator)
                chosen[index:end] = True
        return chosen

    def _ranged(self, rows: list[GridRow]) -> list[GridRow]:
        return rows_in_range(rows, self.options.range)[0] if self.options.range else rows

    def _head_layout(self) -> tuple[Layout, int, list[int]]:
        """With the number of cells in a plain line, and the places among them of the table's columns."""
        rows = self._rows(self._whole_records(self.head))
        try:
            layout = find_layout(self._ranged(rows), self.options, self.origin, self.separator)
        except DataError:  # its message may name the last row
            raise _IrregularError from None
        header, years = layout.header or [], periods(layout.header or [])
        if years and not self.options.asked.held(header[min(years) :]):
            raise _IrregularError  # a row in the middle may be the one asked for
        if layout.sideways or not layout.shape or len(layout.body) < 2 * SAMPLE:
            raise _IrregularError
        body = {row.number for row in layout.body}
        width = mode(len(row.cells) for row in rows if row.number in body)
        numbers = Areas.read(self.options.range or "1:1").column_numbers(width)
        if len(numbers) != layout.shape.width:
            raise _IrregularError
        return layout, width, [number - 1 for number in numbers]

    def _plain_rows(self, layout: Layout, width: int, places: list[int], indices: Array) -> _Block:
        indices, cells = self.lines.cut(indices, self.separator, width)
        columns = [cells[place] for place in places]
        plain = _have_figures(columns, layout)
        for first in (cells[place] for place in {0, places[0]}):
            if _COMMENT_SIGNS[first_bytes(first)].any():
                plain &= ~matching(first, f"^{COMMENT.pattern}")
        for spare in columns[layout.named_width if self.separator == "," else layout.width :]:
            plain &= lengths(spare) == 0
        if plain.all():
            return _Block(indices, columns)
        return _Block(indices[plain], [taken(column, np.flatnonzero(plain)) for column in columns])

    def _check_shape(self, rows: list[GridRow], numbers: set[int], layout: Layout) -> None:
        """Text is followed down to the next row that fits the table, so that row must be in the outline."""
        for row in self._ranged([row for row in rows if row.number in numbers]):
            if not (layout.shape and layout.shape.fits(kinds_of(row.cells, self.options))):
                raise _IrregularError


def _lines_in_range(count: int, cells: str | None) -> Array:
    inside = np.zeros(count, bool)
    for run in Areas.read(cells).rows if cells else [range(1, count + 1)]:
        inside[run.start - 1 : run.stop - 1] = True
    return inside


def _have_figures(columns: list[Any], layout: Layout) -> Array:
    """The rows that `own_rows` keeps whatever stands around them: no text, and no header again."""
    numeric = layout.shape.numeric if layout.shape else []
    found: Array = _DIGITS[first_bytes(columns[numeric[-1]], past="-")]
    years = {index for index, name in enumerate(layout.header or ()) if is_number(name)}
    for index in (index for index in reversed(numeric) if index not in years):
        if not len(rows := np.flatnonzero(~found)):
            break
        found[rows] = matching(taken(columns[index], rows), _NUMBER)
    return found


def _completed(
    blocks: list[_Block], outlined: Array, edges: Array, layout: Layout, columns: Sequence[Cells]
) -> tuple[list[Cells], Array]:
    """The columns of the outline with the plain rows put back, and the numbers of all the rows."""
    own = np.array([row.number for row in layout.body])
    if not np.isin(edges, own).all():
        raise _IrregularError
    outline = [text_array(list(cells)) for cells in columns]
    blocks[:] = [block for block in blocks if len(block.indices)]
    starts = np.searchsorted(own, [block.indices[0] + 1 for block in blocks]).tolist()
    chunks, numbers = [[column[: starts[0]] for column in outline]], [own[: starts[0]]]
    for start, end in zip(starts, [*starts[1:], len(own)], strict=True):
        indices, cells = blocks.pop(0)
        cells = _padded(cells, len(outline))
        if start == end and not outlined[indices].any():
            chunks.append(cells)
            numbers.append(indices + 1)
            continue
        both = np.r_[indices + 1, own[start:end]]
        order = np.flatnonzero(np.r_[~outlined[indices], np.ones(end - start, bool)])
        order = order[np.argsort(both[order], kind="stable")]
        pairs = zip(cells, outline, strict=True)
        chunks.append([taken(pa.concat_arrays([plain, odd[start:end]]), order) for plain, odd in pairs])
        numbers.append(both[order])
    return [ArrowText(column) for column in zip(*chunks, strict=True)], np.concatenate(numbers)


def _padded(columns: list[Any], width: int) -> list[Any]:
    empty = (text_array([""] * len(columns[0])) for _column in range(len(columns), width))
    return [*columns[:width], *empty]
