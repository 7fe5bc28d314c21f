"""Work on long columns in blocks, which fit the processor's cache and mark the progress."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from exactfit.i18n import _
from exactfit.progress import tracked

T = TypeVar("T")
R = TypeVar("R")

_FEW = 8
_REPORTED_ROWS = 20_000


def blocks(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def in_two_threads(work: Callable[[Sequence[T]], R], parts: Sequence[T]) -> list[R]:
    """`work` on each half of the parts, or on them all when they are few. NumPy releases the GIL."""
    if len(parts) < _FEW:
        return [work(parts)]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        try:
            later = pool.submit(work, parts[len(parts) // 2 :])
        except RuntimeError:  # no thread is to be had, as in a browser
            return [work(parts)]
        return [work(parts[: len(parts) // 2]), later.result()]


def each_in_two_threads(work: Callable[[T], R], parts: Sequence[T]) -> list[R]:
    return [result for half in in_two_threads(lambda some: list(map(work, some)), parts) for result in half]


def each_row(rows: Sequence[T]) -> Iterator[T]:
    """The rows in turn, with a report of progress after each block."""
    for part in tracked(blocks(len(rows), _REPORTED_ROWS), _("Reading the table")):
        yield from rows[part]
