"""Big delimited files and Parquet, through pyarrow.

The ends of a file go through the readers of small files, which find the header and the notes. pyarrow only
cuts the lines between them into text. Whatever it might read differently is left to those readers.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from exactfit.data.column_reader import SAMPLE
from exactfit.data.fast.packed import ArrowText, is_within, lengths, taken, text_array
from exactfit.data.layout.finding import Layout, find_layout
from exactfit.data.layout.grids import fitted_rows, upright_table
from exactfit.data.layout.headers import periods
from exactfit.data.options import ReadOptions
from exactfit.data.origin import Origin
from exactfit.data.readers.delimited import SPACES, find_separator, lines_of, split_rows, without_preamble
from exactfit.data.readers.frames import python_table
from exactfit.data.readers.markup import markup_rows
from exactfit.data.table import CellTable
from exactfit.errors import DataError
from exactfit.i18n import _
from exactfit.numbers.blocks import in_two_threads
from exactfit.numbers.columns import Array

_END_LINES = 2 * SAMPLE
_SPAN_BYTES = 2**16
_NO_DATA = r"^(#|//|%|[-=_+|:~─━═]{3})"  # how comments and rules begin


def parquet_table(content: bytes, options: ReadOptions, origin: Origin) -> CellTable:
    from pyarrow.parquet import ParquetFile

    try:
        stored = ParquetFile(pa.BufferReader(content)).read()
    except (pa.ArrowException, OSError) as error:
        raise origin.error(_("cannot be read: {reason}", reason=error)) from None
    return python_table(stored, options, origin)


def large_table(content: bytes, options: ReadOptions, origin: Origin) -> CellTable | None:
    """The table in these UTF-8 bytes; None if it is irregular, and has to be read line by line."""
    try:
        return _large_table(content, options, origin)
    except (pa.ArrowException, DataError, UnicodeError):
        return None


def _large_table(content: bytes, options: ReadOptions, origin: Origin) -> CellTable | None:
    start, end = 0, len(content)
    for _line in range(_END_LINES):
        start, end = content.find(b"\n", start) + 1, content.rfind(b"\n", 0, end)
        if not 0 < start < end:
            return None
    head, tail = lines_of(content[:start].decode("utf-8-sig"))[:-1], lines_of(content[end + 1 :].decode())
    head = without_preamble(head)
    separator = find_separator(head)
    if markup_rows(head, origin) is not None or not _cuts_alike(content, start, end, separator):
        return None
    origin = replace(origin, semicolons=separator == ";")
    head_rows = split_rows(head, separator, origin)
    middle = _middle(content, start, end, separator, len(head_rows[-1].cells))
    if middle is None:
        return None
    before_tail = len(head) + len(middle[0])
    tail_rows = [row._replace(number=row.number + before_tail) for row in split_rows(tail, separator, origin)]
    layout = find_layout(head_rows + tail_rows, options, origin, separator)
    cut = sum(row.number <= len(head) for row in layout.body)
    if periods(layout.header or ()) and not options.asked.held(layout.header or ()):
        return None  # a row in the middle may be the one asked for
    if layout.sideways or cut < SAMPLE or len(layout.body) - cut < 2 or not _fits(middle, layout):
        return None

    numbers = np.arange(len(head) + 1, before_tail + 1)
    if (filled := _filled_rows(middle)) is not None:
        middle, numbers = [taken(column, np.flatnonzero(filled)) for column in middle], numbers[filled]
    ends = zip(*fitted_rows(layout, origin, separator), strict=True)
    columns = [
        ArrowText(pa.chunked_array([text_array(cells[:cut]), *column.chunks, text_array(cells[cut:])]))
        for cells, column in zip(ends, middle, strict=False)
    ]
    numbers = np.insert([row.number for row in layout.body], cut, numbers)
    return upright_table(layout, columns, options, replace(origin, numbers=numbers))


def _cuts_alike(content: bytes, start: int, end: int, separator: str) -> bool:
    quoted = content.find(b'"', start, end) >= 0
    if separator == SPACES:
        return not quoted and content.find(b"\t", start, end) < 0
    if len(separator) > 1 or not separator.isascii():
        return False
    return not quoted or all(
        content.find(gap + b' "', start - 1, end) < 0 for gap in (separator.encode(), b"\n", b" ")
    )


def _middle(content: bytes, start: int, end: int, separator: str, width: int) -> list[Any] | None:
    """The columns of the lines between the two ends, as text without spaces around it."""
    names = [str(index) for index in range(max(width, 1))]
    quoted = content.find(b'"', start, end) >= 0

    def read(spans: Sequence[tuple[int, int]]) -> Any:
        return pyarrow.csv.read_csv(  # pyarrow's own threads would take a third more memory than ours
            pa.BufferReader(pa.py_buffer(content)[spans[0][0] : spans[-1][1]]),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=separator, ignore_empty_lines=False, newlines_in_values=quoted
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )

    # A line end inside quotes is no place to cut.
    cuts = () if quoted else (content.find(b"\n", place) + 1 for place in range(start, end, _SPAN_BYTES))
    table = pa.concat_tables(in_two_threads(read, list(pairwise(sorted({start, *cuts, end + 1})))))
    if quoted and table.num_rows != content.count(b"\n", start, end + 1):
        return None
    columns = [
        column
        if all(is_within(chunk, "!", "~") for chunk in column.chunks)
        else pc.utf8_trim_whitespace(column)
        for column in table.columns
    ]
    if separator == SPACES and any(lengths(column).min() == 0 for column in columns):
        return None
    return None if pc.any(pc.match_substring_regex(columns[0], _NO_DATA)).as_py() else columns


def _fits(middle: list[Any], layout: Layout) -> bool:
    """Whether the rows are as wide as the header, with nothing under no name at their ends."""
    spare = middle[layout.named_width :]
    return len(middle) >= layout.width and not any(lengths(column).any() for column in spare)


def _filled_rows(columns: list[Any]) -> Array | None:
    """Which rows are not blank; None if none is."""
    filled = np.zeros(len(columns[0]), bool)
    for column in columns:
        filled |= lengths(column) > 0
        if filled.all():
            return None
    return filled
