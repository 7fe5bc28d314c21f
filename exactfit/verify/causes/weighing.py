"""Weighing the digits that a guess matches against the guesses that were tried."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from exactfit.verify.causes.guess import Guess, approximately, figure_of, resolution
from exactfit.verify.verdicts import Verdict

# How many matches chance alone may be expected to give, for a match still to be believed.
CHANCE_OF_MANY = 0.02  # for sorts with many guesses
_CHANCE_OF_FEW = 0.1  # for the few guesses that each give one definite figure, such as the other sign
_CHANCE_OF_SOLE = 0.3  # for going on from the printed figures, which leaves nothing to choose
_CHANCE_OF_NEAR_MISS = 2.0  # for rounding, when the error is of the size that rounding makes

_FEW = ("sign", "swapped", "typo", "convention")
_NEAR = 0.01
CONTRADICTION, MISS = 30, 10  # how much each makes a match less believable


def error_of(verdict: Verdict) -> float:
    return abs(approximately(verdict.value - figure_of(verdict).value))


def luck(verdict: Verdict) -> float:
    """The chance that a guess which moves the figure about as far as it is off lands on its digits."""
    unit = resolution(figure_of(verdict))
    return unit / (3 * max(error_of(verdict), unit)) if unit else 0


def _luck_of_digits(verdict: Verdict) -> float:
    reading = figure_of(verdict)
    unit = resolution(reading)
    size = unit / max(abs(approximately(reading.value)), unit) if unit else 0
    return size / 10 if reading.places is None else size


def chance_of(guess: Guess, verdicts: Iterable[Verdict], contradicted: int, missed: int) -> float:
    each = _luck_of_digits if guess.kind in _FEW else luck
    doubt = CONTRADICTION if guess.kind == "different-data" else 4
    return float(
        guess.tries
        * math.prod(map(each, verdicts))
        * doubt ** min(contradicted, 50)
        * MISS ** min(missed, 50)
    )


def _is_near_miss(verdict: Verdict) -> bool:
    return error_of(verdict) <= max(
        _NEAR * abs(approximately(verdict.value)), resolution(figure_of(verdict)) * 1.5
    )


def is_convincing(guess: Guess, verdicts: Sequence[Verdict], chance: float, contradicted: int) -> bool:
    if guess.kind == "truncation":
        return True
    if guess.tuned and len({(verdict.claim.key, verdict.claim.arguments) for verdict in verdicts}) < 2:
        return False
    if guess.kind in _FEW:
        return chance <= _CHANCE_OF_FEW
    if guess.kind == "different-data" and contradicted >= len(verdicts):
        return False
    if guess.kind != "intermediate-rounding":
        return chance <= CHANCE_OF_MANY
    if all(map(_is_near_miss, verdicts)):
        return chance <= _CHANCE_OF_NEAR_MISS
    # Most roundings move a figure far less than this, so few of the tries had any chance.
    return chance <= (_CHANCE_OF_SOLE if guess.tries <= 2 else _CHANCE_OF_FEW)
