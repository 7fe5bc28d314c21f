"""Long columns of text in Arrow's memory, read as numbers without a Python object for each cell.

Arrays pass to and from NumPy by their buffers, because pyarrow's own conversions import pandas.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from exactfit.data.cells import MISSING
from exactfit.data.column_reader import FLOAT_SAFE, Numbers, PackedText
from exactfit.data.fast.floats import decimal_column, digit_column
from exactfit.numbers.blocks import in_two_threads
from exactfit.numbers.columns import Array, Column

_DECIMAL = {".": r"(\d{1,99}\.?\d{0,99}|\.\d{1,99})", ",": r"(\d{0,99},)?\d{1,99}"}


def text_array(cells: Sequence[str]) -> Any:
    encoded = [cell.encode() for cell in cells]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(cells), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))


def _offsets(chunk: Any) -> Array:
    return np.frombuffer(chunk.buffers()[1], np.int32, len(chunk) + 1, 4 * chunk.offset)


def lengths(column: Any) -> Array:
    return np.concatenate([np.diff(_offsets(chunk)) for chunk in column.chunks])


def is_within(chunk: Any, low: str, high: str) -> bool:
    first, last = _offsets(chunk)[[0, -1]]
    if first == last:
        return True
    text = np.frombuffer(chunk.buffers()[2], np.uint8, last - first, first)
    return bool(text.min() >= ord(low) and text.max() <= ord(high))


def _values(array: Any, kind: type[np.generic]) -> Array:
    return np.frombuffer(array.buffers()[1], kind, len(array), np.dtype(kind).itemsize * array.offset)


class ArrowText(PackedText):
    def __init__(self, text: Any) -> None:
        self._text = text

    def __len__(self) -> int:
        return len(self._text)

    def __getitem__(self, rows: Any) -> Any:
        return self._text[rows].to_pylist() if isinstance(rows, slice) else self._text[rows].as_py()

    def __iter__(self) -> Iterator[str]:
        for chunk in self._text.chunks:
            yield from chunk.to_pylist()

    def words(self) -> dict[int, str]:
        found: dict[int, str] = {}
        start = 0
        for chunk in self._text.chunks:
            if not is_within(chunk, " ", ":"):
                lettered = pc.match_substring_regex(
                    chunk, "[^ -:eETZ]"
                )  # 1e5 and 2024-01-01T09:00Z are no words
                rows = np.flatnonzero(_values(lettered.cast(pa.uint8()), np.bool_)) + start
                found.update(zip(rows.tolist(), chunk.filter(lettered).to_pylist(), strict=True))
            start += len(chunk)
        return found

    def plain_numbers(self, mark: str, skipped: Collection[int]) -> Numbers | None:
        chunks, missing, start = [], [], 0
        for chunk in self._text.chunks:
            rows = [row - start for row in skipped if start <= row < start + len(chunk)]
            if len(chunk):
                chunks.append((start, chunk, rows))
            start += len(chunk)
        values = np.empty(len(self))

        def work(parts: Sequence[tuple[int, Any, list[int]]]) -> bool:
            for start, chunk, rows in parts:
                if rows or (floats := _short_floats(chunk, mark)) is None:
                    chunk, gaps = _without_gaps(chunk, rows)
                    missing.extend((gaps + start).tolist())
                    if (floats := _short_floats(chunk, mark)) is None:
                        return False
                values[start : start + len(chunk)] = floats
            return True

        if all(in_two_threads(work, chunks)):
            return Numbers(decimal_column(values), sorted(missing))
        cleared = [_without_gaps(chunk, rows) for _start, chunk, rows in chunks]
        column = _long_decimals([chunk for chunk, _gaps in cleared], mark)
        gaps = np.concatenate([gaps + part[0] for part, (_chunk, gaps) in zip(chunks, cleared, strict=True)])
        return None if column is None else Numbers(column, gaps.tolist())


def _without_gaps(chunk: Any, skipped: list[int]) -> tuple[Any, Array]:
    """The chunk with 0 in the missing and skipped cells, and the missing ones' indices."""
    gaps = _values(pc.is_in(chunk, text_array(sorted(MISSING))).cast(pa.uint8()), np.bool_)
    absent = gaps.copy()
    absent[skipped] = True
    bits = pa.py_buffer(np.packbits(absent, bitorder="little"))
    mask = pa.BooleanArray.from_buffers(pa.bool_(), len(chunk), [None, bits])
    return pc.if_else(mask, text_array(["0"])[0], chunk) if absent.any() else chunk, np.flatnonzero(gaps)


def _short_floats(chunk: Any, mark: str) -> Array | None:
    """The floats of decimals so short that a float gives them back."""
    offsets = _offsets(chunk)
    sizes = np.diff(offsets)
    if sizes.max() > FLOAT_SAFE or sizes.min() == 0 or not is_within(chunk, "+", "9"):
        return None
    if mark == ",":
        text = np.frombuffer(chunk.buffers()[2], np.uint8)
        if (text[offsets[0] : offsets[-1]] == ord(".")).any() or (text[offsets[1:] - 1] == ord(",")).any():
            return None
        pointed = pa.py_buffer(text + (text == ord(",")) * np.uint8(ord(".") - ord(",")))
        chunk = pa.StringArray.from_buffers(len(chunk), pa.py_buffer(offsets), pointed)
    try:
        return _values(chunk.cast(pa.float64()), np.float64)
    except pa.ArrowInvalid:
        return None


def _long_decimals(chunks: list[Any], mark: str) -> Column | None:
    halves = in_two_threads(lambda parts: [_digits(chunk, mark) for chunk in parts], chunks)
    pieces = [piece for half in halves for piece in half if piece is not None]
    if len(pieces) < len(chunks):
        return None
    return digit_column(*(np.concatenate(arrays) for arrays in zip(*pieces, strict=True)))


def _digits(chunk: Any, mark: str) -> tuple[Array, Array] | None:
    """Each decimal as its digits and its number of places."""
    if not pc.all(pc.match_substring_regex(chunk, rf"^[-+]?{_DECIMAL[mark]}([eE][-+]?\d{{1,3}})?$")).as_py():
        return None
    places = np.zeros(len(chunk), np.int32)
    if not is_within(chunk, "+", "9"):
        parts = pc.split_pattern(pc.ascii_lower(chunk), "e")
        starts = _values(parts.offsets, np.int32)
        scientific = np.diff(starts) > 1
        chunk = taken(parts.values, starts[:-1])
        exponents = pc.ascii_ltrim(taken(parts.values, starts[:-1][scientific] + 1), "+")
        places[scientific] = -_values(exponents.cast(pa.int32()), np.int32) if len(exponents) else 0
    point = _values(pc.find_substring(chunk, mark), np.int32)
    places += (np.diff(_offsets(chunk)) - point - 1) * (point >= 0)
    digits = pc.ascii_ltrim(pc.replace_substring(chunk, mark, "", max_replacements=1), "+")
    try:
        return _values(digits.cast(pa.int64()), np.int64), places
    except pa.ArrowInvalid:
        return np.array(list(map(int, digits.to_pylist())), dtype=object), places


def taken(array: Any, rows: Array) -> Any:
    return array.take(
        pa.Array.from_buffers(pa.int32(), len(rows), [None, pa.py_buffer(rows.astype(np.int32))])
    )
