"""Whether the arithmetic in a chain, such as the 34/14.8 of b = 34/14.8 = 2.297, gives the chain's figure."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from exactfit.errors import ExactFitError, ModelError
from exactfit.i18n import _
from exactfit.syntax import parse_constant
from exactfit.syntax.numerals import numeral_readings, with_exponents
from exactfit.verify.claim import Unread
from exactfit.verify.figures import ROUNDED_FROM
from exactfit.verify.text.leftovers import numbers_in, sizes_of
from exactfit.verify.text.statements import Phrase

_MOST_STEPS = 4  # of a chain, that are recomputed
_LONGEST = 120  # characters of working that is recomputed
_SCALES = (1, 100, 0.01)  # either side may be in percent
_NOISE = 1e-9


def _reach(working: str) -> tuple[float, float]:
    """Its size, and how far that moves if each number is off by its rounding. Floats will do."""

    def size(text: str) -> float:
        return abs(float(parse_constant(text)))

    middle, slack = size(working), 0.0
    for found in numbers_in(working):
        if not found[1].isdigit() or len(found[1]) >= ROUNDED_FROM:
            for number, half in sizes_of(found[1])[:1]:
                moved = f"{working[: found.start()]}({number + 1.1 * half!r}){working[found.end() :]}"
                slack += abs(size(moved) - middle)
    return middle, slack + middle * _NOISE


def _spellings(working: str) -> Iterator[str]:
    """A comma may mark decimals or thousands."""
    working = re.sub(r"(?<=\d)\s*(?=\()", "*", with_exponents(working).replace("%", ""))
    yield re.sub(r"(?<=\d),(?=\d)", ".", working)
    if re.search(r"\d,\d{3}(?!\d)", working):
        yield re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", working)


def _gives(working: str, results: list[tuple[float, float]]) -> bool:
    reaches = [_reach(working.replace("±", sign)) for sign in ("+-" if "±" in working else "+")]
    return all(
        any(abs(size * by - result) <= slack * by + 2 * half for result, half in results for by in _SCALES)
        for size, slack in reaches
    )


def _contradicts(working: str, result: str) -> bool:
    """False also where the working holds letters, or cannot be computed."""
    numbers = [part for found in numbers_in(result) for part in {found[1], *found[1].split(",", 1)}]
    is_plain = numeral_readings(result.rstrip("% ")) or not re.search(r"[/^*·×√±²]", result)
    if len(working) <= _LONGEST and is_plain and (results := [*map(sizes_of, numbers)]):
        with suppress(ExactFitError, TypeError, ValueError, OverflowError):
            sizes = [each for ways in (*results, sizes_of(result)) for each in ways]
            return not any(_gives(each, sizes) for each in _spellings(working))
    return False


def faults_in(steps: list[Phrase], result: Phrase) -> list[Unread]:
    error = ModelError(_("This working does not give {figure}.", figure=result.text))
    wrong = (step for step in steps[-_MOST_STEPS:] if _contradicts(step.text, result.text))
    return [Unread((step.start, step.end), error) for step in wrong]
