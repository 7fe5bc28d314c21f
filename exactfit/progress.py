"""Long work reports how far it has come; only the command listens."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

# Called with what is being done, how many parts are finished, and how many there are.
listener: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("listener", default=None)


def tracked(parts: Sequence[T], label: str) -> Iterator[T]:
    report = listener.get()
    for done, part in enumerate(parts):
        if report:
            report(label, done, len(parts))
        yield part
