"""The one place that sets Arb's precision, and the one loop that raises it."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import flint

FIRST_BITS = 128

_lock = threading.RLock()


@contextmanager
def working(bits: int) -> Iterator[None]:
    """Arb's precision belongs to the whole process, so it is changed under a lock and put back."""
    with _lock:
        before, flint.ctx.prec = flint.ctx.prec, bits
        try:
            yield
        finally:
            flint.ctx.prec = before


def ladder(needed: int, limit: int) -> Iterator[int]:
    """Precisions to try: from the first above `needed` to `limit`, and always at least three.

    They are powers of two, so that different quantities share their cached balls.
    """
    bits = max(FIRST_BITS, 1 << needed.bit_length())
    limit = max(limit, 4 * bits)
    while bits <= limit:
        yield bits
        bits *= 2
