"""The lines of a large text, and the cells of those that pyarrow cuts as the readers of small files do."""

from __future__ import annotations

import csv
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from exactfit.data.fast.packed import bytes_of, is_within, matching, taken
from exactfit.data.readers.delimited import GAPS, SPACES, lines_of
from exactfit.numbers.blocks import blocks, each_in_two_threads
from exactfit.numbers.columns import Array

BLOCK_BYTES = 2**20

_LF, _CR, _TAB, _SPACE, _QUOTE = b'\n\r\t "'
_WHITESPACE = "".join(filter(str.isspace, map(chr, range(0x3001))))  # what str.strip removes
_WELL_QUOTED = {
    SPACES: r'^[ \t]*(("[^"]*"|[^" \t]+)([ \t]+|[\r\n]*$))*[\r\n]*$',
    GAPS: r'^[ \t]*(("[^"]*"|[^" \t]+( [^" \t]+)*)([ \t]{2,}|\t| ?[\r\n]*$))*[\r\n]*$',
}
_JOINED = r'[(\[%№]|,\s*"?[ \t]'  # between spaces, a unit or a percent sign belongs to the cell before it


class Lines(Sequence[str]):
    """Of UTF-8 bytes. A line is known by its index."""

    def __init__(self, content: bytes) -> None:
        self.content, text = content, np.frombuffer(content, np.uint8)

        def next_starts(part: slice) -> Array:
            ends = text[part] == _LF
            if content.find(b"\r", part.start, part.stop) >= 0:
                following = text[part.start + 1 : part.stop + 1]
                ends[: len(following)] |= (text[part][: len(following)] == _CR) & (following != _LF)
            return np.asarray(np.flatnonzero(ends) + (part.start + 1))

        starts = each_in_two_threads(next_starts, blocks(len(text), BLOCK_BYTES // 4))
        last = [len(text)] * (content[-1:] != b"\n")
        self._starts = np.concatenate([[0], *starts, np.array(last, np.int64)])
        self._array = pa.LargeStringArray.from_buffers(
            len(self), pa.py_buffer(self._starts), pa.py_buffer(content)
        )
        if not content.isascii():
            self._array.validate(full=True)
        first = text[self._starts[:-1]]
        self.filled: Array = (first != _LF) & (first != _CR)

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, index: Any) -> Any:
        line = self.content[self._starts[index] : self._starts[index + 1]]
        return lines_of(line.decode("utf-8" if index else "utf-8-sig"))[0]

    def matching(self, pattern: str) -> Array:
        return np.flatnonzero(matching(self._array, pattern))

    def in_blocks(self, indices: Array) -> list[Array]:
        size = max(1, BLOCK_BYTES * len(self) // len(self.content))
        return [indices[part] for part in blocks(len(indices), size)]

    def cut(self, indices: Array, separator: str, width: int) -> tuple[Array, list[Any]]:
        """Those of these lines that plainly have `width` cells, and their stripped cells by column."""
        start, end = self._starts[[indices[0], indices[-1] + 1]].tolist()

        def holds(*signs: str) -> bool:
            find = self.content.find  # which is many times quicker for one byte
            return any(
                find(sign[0], start, end) >= 0 and find(sign, start, end) >= 0
                for sign in map(str.encode, signs)
            )

        whole = indices[-1] - indices[0] < len(indices)
        lines = self._array[indices[0] : indices[-1] + 1] if whole else taken(self._array, indices)
        plain = self._starts[indices + 1] - self._starts[indices] < csv.field_size_limit()
        if holds('"'):
            plain &= matching(lines, _well_quoted(separator))
        if separator == SPACES and holds("(", "[", "%", "№", ", ", ",\t", ',"'):
            plain &= ~matching(lines, _JOINED)
        if not plain.all():
            indices, lines = indices[plain], taken(lines, np.flatnonzero(plain))
        if not len(indices):
            return indices, [lines.cast(pa.string())] * width
        if separator in _WELL_QUOTED:
            text, separator = _with_tabs(bytes_of(pc.ascii_ltrim(lines, " \t")), separator), "\t"
        elif holds(' "'):  # pyarrow would take a quotation mark after a space for text
            text = bytes_of(pc.replace_substring_regex(lines, ' *("[^"]*")', r"\1"))
        else:
            text = bytes_of(lines)
        columns, ragged = _columns(text, separator, width)
        if len(columns[0]) + len(ragged) != len(indices):
            raise pa.ArrowInvalid("the rows cannot be numbered")
        return np.delete(indices, ragged), columns


def can_cut(separator: str) -> bool:
    return separator in _WELL_QUOTED or len(separator.encode()) == 1


def _well_quoted(separator: str) -> str:
    """A line in which each quoted cell is closed, with nothing outside its quotes."""
    mark = rf"\x{ord(separator[0]):02x}"
    cell = rf'( *"([^"]|"")*"|[^"{mark}]*)'
    return _WELL_QUOTED.get(separator, rf"^{cell}({mark}{cell})*[\r\n]*$")


def _with_tabs(text: Array, separator: str) -> Array:
    """One tab in place of each gap between cells."""
    gap = (text == _SPACE) | (text == _TAB)
    if (quotes := text == _QUOTE).any():
        gap &= ~np.logical_xor.accumulate(quotes)
    solid = ~gap & (text != _LF) & (text != _CR)
    if separator == GAPS:
        gap[1:-1] &= ~((text[1:-1] == _SPACE) & solid[:-2] & solid[2:])
    kept = ~gap
    kept[:-1] |= solid[1:]
    tabbed: Array = text - gap * (text - np.uint8(_TAB))
    return tabbed if kept.all() else tabbed[kept]


def _columns(text: Array, separator: str, width: int) -> tuple[list[Any], list[int]]:
    """With the places of the lines that have another width, and are left out."""
    names, ragged = [str(index) for index in range(width)], []

    def skip(row: Any) -> str:
        ragged.append(row.number - 1)
        return "skip"

    table = pyarrow.csv.read_csv(  # pyarrow's own threads would take a third more memory than ours
        pa.BufferReader(pa.py_buffer(text)),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 1),
        pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False, invalid_row_handler=skip),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    columns = (each.chunk(0) for each in table.columns)
    return [
        each if is_within(each, "!", "~") else pc.utf8_trim(each, _WHITESPACE) for each in columns
    ], ragged
