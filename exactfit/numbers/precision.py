"""The one place that sets Arb's precision, and the one loop that raises it."""

from __future__ import annotations

import threading
from functools import lru_cache

import flint

FIRST_BITS = 128

_lock = threading.RLock()


class working:
    """Arb's precision belongs to the whole process, so it is changed under a lock and put back.

    Every ball is computed inside one, and a class is much cheaper to enter than a generator.
    """

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def __enter__(self) -> None:
        _lock.acquire()
        try:
            self._before, flint.ctx.prec = flint.ctx.prec, self._bits
        except BaseException:
            _lock.release()
            raise

    def __exit__(self, *_raised: object) -> None:
        flint.ctx.prec = self._before
        _lock.release()


@lru_cache(maxsize=256)
def ladder(needed: int, limit: int) -> tuple[int, ...]:
    """Precisions to try: from the first above `needed` to `limit`, and always at least three.

    They are powers of two, so that different quantities share their cached balls.
    """
    first = max(FIRST_BITS, 1 << needed.bit_length())
    return tuple(first << step for step in range(max(3, (limit // first).bit_length())))
