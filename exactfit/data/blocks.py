"""Reading a long table with reports of progress."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeVar

from exactfit.i18n import _
from exactfit.numbers.blocks import blocks
from exactfit.progress import tracked

T = TypeVar("T")

_REPORTED_ROWS = 20_000


def each_row(rows: Sequence[T]) -> Iterator[T]:
    """The rows in turn, with a report of progress after each block."""
    for part in tracked(blocks(len(rows), _REPORTED_ROWS), _("Reading the table")):
        yield from rows[part]
