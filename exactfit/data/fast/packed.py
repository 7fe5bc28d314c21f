"""Long columns of text in Arrow's memory, read as numbers without a Python object for each cell.

Arrays pass to and from NumPy by their buffers, because pyarrow's own conversions import pandas.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from exactfit.data.cells import MISSING
from exactfit.data.column_reader import SAMPLE, LongText, Numbers, PlainPart
from exactfit.data.fast.decimals import FLOAT_SAFE
from exactfit.data.fast.floats import decimal_column, digit_column
from exactfit.numbers.blocks import each_in_two_threads
from exactfit.numbers.columns import Array, Column

_DECIMAL = {".": r"(\d{1,99}\.?\d{0,99}|\.\d{1,99})", ",": r"(\d{0,99},)?\d{1,99}"}
# pyarrow's patterns cannot look ahead, and their \w is only ASCII. These replacements match no less.
_FOR_ARROW = [(r"\(\?![^()]*\)", ""), (r"\\w", "."), (r"\\W", "[^0-9a-zа-я]"), (r"\\u(....)", r"\\x{\1}")]


def text_array(cells: Sequence[str]) -> Any:
    encoded = [cell.encode() for cell in cells]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(cells), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))


def _offsets(chunk: Any) -> Array:
    kind = np.dtype(np.int64 if chunk.type == pa.large_string() else np.int32)
    return np.frombuffer(chunk.buffers()[1], kind, len(chunk) + 1, kind.itemsize * chunk.offset)


def lengths(chunk: Any) -> Array:
    return np.diff(_offsets(chunk))


def bytes_of(chunk: Any) -> Array:
    offsets = _offsets(chunk)
    return np.frombuffer(chunk.buffers()[2] or b"", np.uint8)[offsets[0] : offsets[-1]]


def first_bytes(chunk: Any, past: str = "\0") -> Array:
    """Of each cell, or its second if the first is `past`; 0 where there is none."""
    text, offsets = np.append(bytes_of(chunk), np.zeros(2, np.uint8)), _offsets(chunk) - _offsets(chunk)[0]
    places = offsets[:-1] + (text.take(offsets[:-1]) == ord(past))
    found: Array = text.take(places) * (places < offsets[1:])
    return found


def is_within(chunk: Any, low: str, high: str) -> bool:
    text = bytes_of(chunk)
    return bool(text.min(initial=255) >= ord(low) and text.max(initial=0) <= ord(high))


def _values(array: Any, kind: type[np.generic]) -> Array:
    return np.frombuffer(array.buffers()[1], kind, len(array), np.dtype(kind).itemsize * array.offset)


def _mask(truths: Any) -> Array:
    return _values(truths.cast(pa.uint8()), np.bool_).copy() if len(truths) else np.zeros(0, bool)


def matching(chunk: Any, pattern: str) -> Array:
    return _mask(pc.match_substring_regex(chunk, pattern))


def _among(chunk: Any, texts: Collection[str]) -> Array:
    return _mask(pc.is_in(chunk, text_array(sorted(texts))))


def _replaced(chunk: Any, mask: Array, text: str) -> Any:
    bits = pa.py_buffer(np.packbits(mask, bitorder="little"))
    truths = pa.BooleanArray.from_buffers(pa.bool_(), len(chunk), [None, bits])
    return pc.if_else(truths, text_array([text])[0], chunk) if mask.any() else chunk


class ArrowText(LongText):
    def __init__(self, chunks: Iterable[Any]) -> None:
        self._text = pa.chunked_array([chunk for chunk in chunks if len(chunk)], pa.string())

    def __len__(self) -> int:
        return len(self._text)

    def __getitem__(self, rows: Any) -> Any:
        return self._text[rows].to_pylist() if isinstance(rows, slice) else self._text[rows].as_py()

    def __iter__(self) -> Iterator[str]:
        yield from self[:SAMPLE]  # which is often all that is looked at
        for chunk in self._text[SAMPLE:].chunks:
            yield from chunk.to_pylist()

    def _chunks(self) -> list[tuple[int, Any]]:
        """Each with its first row."""
        chunks = self._text.chunks
        return list(zip(np.cumsum([0, *map(len, chunks[:-1])]).tolist(), chunks, strict=True))

    def words(self, pattern: str) -> dict[int, str]:
        for ours, arrows in _FOR_ARROW:
            pattern = re.sub(ours, arrows, pattern)
        found: dict[int, str] = {}
        for start, chunk in self._chunks():
            if not is_within(chunk, " ", ":"):
                rows = np.flatnonzero(matching(chunk, f"(?is)^(?:{pattern})$"))
                found.update(zip((rows + start).tolist(), taken(chunk, rows).to_pylist(), strict=True))
        return found

    def first_row(self, pattern: str, besides: Collection[int]) -> int | None:
        for start, chunk in self._chunks():
            for row in (np.flatnonzero(matching(chunk, pattern)) + start).tolist():
                if row not in besides:
                    return int(row)
        return None

    def at(self, rows: Sequence[int]) -> list[str]:
        return list(taken(self._text, np.array(rows)).to_pylist())

    def blanked(self, marks: Collection[str]) -> ArrowText:
        return ArrowText(_replaced(chunk, _among(chunk, marks), "") for chunk in self._text.chunks)

    def distinct(self) -> tuple[list[str], Array]:
        encoded = self._text.combine_chunks().dictionary_encode()
        return encoded.dictionary.to_pylist(), _values(encoded.indices, np.int32)

    def plain_numbers(self, mark: str, skipped: Collection[int]) -> PlainPart:
        values, unread = np.empty(len(self)), np.zeros(len(self), bool)
        unread[list(skipped)] = True
        missing: list[int] = []
        odd: list[int] = []
        searched: list[bool] = []  # for each chunk that has a long or odd cell, whether floats hold the rest

        def cleared(start: int, chunk: Any) -> Any:
            """With 0 in each cell that is no plain decimal."""
            part = slice(start, start + len(chunk))
            if unread[part].any() or (floats := _short_floats(chunk, mark)) is None:
                gaps = _among(chunk, MISSING)
                missing.extend((np.flatnonzero(gaps) + start).tolist())
                floats = _short_floats(chunk := _replaced(chunk, gaps | unread[part], "0"), mark)
            if floats is None:
                others = ~matching(chunk, rf"^[-+]?{_DECIMAL[mark]}([eE][-+]?\d{{1,3}})?$")
                odd.extend((np.flatnonzero(others) + start).tolist())
                floats = _short_floats(chunk := _replaced(chunk, others, "0"), mark)
                searched.append(floats is not None)
            if floats is not None:
                values[part] = floats
            return chunk

        chunks = each_in_two_threads(lambda pair: cleared(*pair), self._chunks())
        column = decimal_column(values) if all(searched) else _long_decimals(chunks, mark)
        return PlainPart(Numbers(column, sorted(missing)), sorted(odd), not searched)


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


def _long_decimals(chunks: list[Any], mark: str) -> Column:
    pieces = each_in_two_threads(lambda chunk: _digits(chunk, mark), chunks)
    return digit_column(*(np.concatenate(arrays) for arrays in zip(*pieces, strict=True)))


def _digits(chunk: Any, mark: str) -> tuple[Array, Array]:
    """Each decimal as its digits and its number of places."""
    places = np.zeros(len(chunk), np.int32)
    if not is_within(chunk, "+", "9"):
        parts = pc.split_pattern(pc.ascii_lower(chunk), "e")
        starts = _values(parts.offsets, np.int32)
        scientific = np.diff(starts) > 1
        chunk = taken(parts.values, starts[:-1])
        exponents = pc.ascii_ltrim(taken(parts.values, starts[:-1][scientific] + 1), "+")
        places[scientific] = -_values(exponents.cast(pa.int32()), np.int32) if len(exponents) else 0
    point = _values(pc.find_substring(chunk, mark), np.int32)
    places += (lengths(chunk) - point - 1) * (point >= 0)
    digits = pc.ascii_ltrim(pc.replace_substring(chunk, mark, "", max_replacements=1), "+")
    try:
        return _values(digits.cast(pa.int64()), np.int64), places
    except pa.ArrowInvalid:
        return np.array(list(map(int, digits.to_pylist())), dtype=object), places


def taken(array: Any, rows: Array) -> Any:
    return array.take(
        pa.Array.from_buffers(pa.int32(), len(rows), [None, pa.py_buffer(rows.astype(np.int32))])
    )
