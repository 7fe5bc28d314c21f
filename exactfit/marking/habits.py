"""A crowd of honest people who work one problem by hand. A number is an array, with an entry for each."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

from exactfit.numbers.columns import Array

# People in one column share the working table, which is the costly part.
SHAPE = 4, 4096
_IN_THE_TABLE = ("cell", "product", "sum", "mean", "deviation", "fitted", "residual", "square")
_ALIKE = {"var_n": "cov_n", "var": "cov", "tss": "sxy"}  # steps of one kind
_POWERS = 10.0 ** np.arange(-300, 301)


class Crowd:
    """Each keeps 2 to 4 places or digits, at all kinds of steps or at some. A few vary that by the step."""

    def __init__(self) -> None:
        self.draw, self._habit = lru_cache(500)(self._draw), lru_cache(200)(self._habit_at)
        self._usual, self._varies = self.draw("usual", True), self.draw("varies", True) < 0.1
        self._rounds = self.pick("rounds", [1, 1, 0.7, 0.5, 0.3, 0.15], True)
        self._has_calculator = self.draw("calculator", True) < 0.15
        self._half = np.where(self.draw("ties", True) < 0.85, 0.5 + 1e-9, 0.5 - 1e-9)
        # They round to places or keep 4 digits, so neat figures stay as they are.
        self.careful = ~self._varies & (self._usual < 4 / 6)
        self._school = np.where(self._varies, 6, (self._usual * 6).astype(int)) * 2 + self._has_calculator

    def shared(self, shares: Array) -> Array:
        """The crowd cannot hold every way, so each column stands in part for those of like habits."""
        alike = np.bincount(self._school, shares) / np.bincount(self._school)
        return 0.8 * shares + 0.2 * alike[self._school]  # type: ignore[no-any-return]

    def _draw(self, choice: str, in_table: bool = False) -> Array:
        """From 0 to 1, and the same in every run."""
        return np.random.default_rng(crc32(choice.encode())).random(SHAPE[in_table:])

    def pick(self, choice: str, options: Sequence[Array | float], in_table: bool = False) -> Array:
        taken = self.draw(choice, in_table) * len(options)
        found = np.asarray(options[0])
        for number, option in enumerate(options[1:], 1):
            found = np.where(taken >= number, option, found)
        return found

    def _habit_at(self, step: str) -> tuple[Array, Array, Array]:
        """Who rounds here, who counts digits rather than places, and how many."""
        in_table, of_data = step in _IN_THE_TABLE, step in ("sxy", "cov_n", "sd_n", "corr")
        rounds = self.draw(f"{step} rounded", in_table) < self._rounds
        own = self.draw(f"{step} precision", in_table)
        habit = np.where(self._varies, own, self._usual)
        if step == "cell":  # logarithms come from a table with its own length
            habit = np.where(self.draw("tables", True) < 0.3, own / 2, habit)
        kind = (habit * 6).astype(int)
        return (
            rounds & ~(self._has_calculator & (in_table or of_data)),
            kind > 2,
            np.array([2, 3, 4, 4, 3, 2])[kind],
        )

    def kept(self, step: str, number: Array, unit: Array | float = 1) -> Array:
        """What is written down for a step of this kind, counted in `unit`."""
        rounds, in_digits, count = self._habit(_ALIKE.get(step, step))
        size = np.abs(number / unit)
        places = count - 1 - np.floor(np.log10(size + 1e-200) + 1e-12).astype(int)
        if step in ("sum", "product"):  # few write 1670 for a sum of 1672, and no one 170 for 167
            places = np.where((count == 2) | (self.draw("whole", True) < 0.5), np.maximum(places, 0), places)
        scale = _POWERS.take(np.where(in_digits, places, count) + 300, mode="clip")
        return np.where(
            rounds, np.copysign(np.floor(size * scale + self._half) / scale * unit, number), number
        )


CROWD = Crowd()
