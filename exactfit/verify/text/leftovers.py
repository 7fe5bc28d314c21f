"""The numbers that no claim has taken: which are plainly no claims, and which are unread."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np
import sympy

from exactfit.errors import ExactFitError, ModelError
from exactfit.i18n import _
from exactfit.stats import Statistics
from exactfit.syntax.nodes import Span
from exactfit.syntax.numerals import numeral_readings, with_exponents
from exactfit.verify.text import wording
from exactfit.verify.text.terms import NUMBER, WORD

# Digits in a name or an exponent are no figures.
_NUMBERS = re.compile(
    rf"{WORD}|\^\s*[({{]?[-−]?\d+(?![.,]\d)|_\{{[^{{}}]{{0,20}}\}}|({NUMBER}(?:\s?[·×]\s?10\^\S+)?)"
)
_NUMBERING = re.compile(r"(?:^|[\n;:.])[ \t]*[(\[]?$")
_NEAR = 40  # characters looked at on each side
_FLOAT_NOISE = 1e-12


def sizes_of(number: str) -> list[tuple[float, float]]:
    """Each meaning, with half a unit of its last place. Floats will do: these only tell what is repeated."""
    with suppress(ExactFitError, OverflowError):
        readings = numeral_readings(with_exponents(number))
        return [(abs(float(each.value)), 10.0 ** -(each.places or 0) / 2) for each in readings]
    return []


def numbers_in(text: str) -> Iterator[re.Match[str]]:
    return (found for found in _NUMBERS.finditer(text) if found[1])


def level_at(text: str, start: int, end: int) -> float | None:
    """The level of significance that this number states, as “95% confidence” and α = 0.05 do."""
    before, after = text[max(start - _NEAR, 0) : start], text[end : end + _NEAR]
    is_confidence = wording.CONFIDENCE.search(before + text[start:end])
    if not (is_confidence or wording.LEVEL_BEFORE.search(before) or wording.LEVEL_AFTER.match(after)):
        return None
    for size, _half in sizes_of(text[start:end])[:1]:
        size /= 100 if re.match(r"\s?(?:%|per ?cent|процент)", after) else 1
        if 0 < (level := round(min(size, 1 - size), 9)) <= 0.2:
            return level
    return None


def _has_near(ordered: list[float], size: float, half: float) -> bool:
    margin = half + size * _FLOAT_NOISE
    at = bisect_left(ordered, size - margin)
    return at < len(ordered) and ordered[at] <= size + margin


class Leftovers:
    def __init__(self, stats: Statistics, text: str, read: Sequence[Span], tabled: Sequence[str]) -> None:
        self._stats, self._text = stats, text
        self._taken = bytearray(len(text))
        for start, end in read:
            self._taken[start:end] = b"\1" * (end - start)
        numbers = {
            found[1]
            for each in (*tabled, *(text[slice(*span)] for span in read))
            for found in numbers_in(each)
        }
        sizes = (size for number in numbers for size, _half in sizes_of(number))
        self._read = sorted(each for size in sizes for each in (size, size * 100, size / 100))

    @cached_property
    def _cells(self) -> list[float]:
        stats, rows = self._stats, self._stats.source.listed
        cells = [0.0, 1.0, 2.0, 100.0, float(stats.source.n or 0)]  # “1% more”, n − 2, ·100%
        numbers = [known.value for known in stats.model.constants if known.value.is_number]
        if rows:
            with suppress(ExactFitError, TypeError, KeyError):
                columns = [name for name in rows.columns if isinstance(name, sympy.Symbol)]
                cells += np.unique(np.abs(rows.floats(columns))).tolist()
        return sorted(
            each for each in (*cells, *(abs(float(each)) for each in numbers)) if not math.isnan(each)
        )

    def _is_datum(self, number: str, before: str) -> bool:
        """(1,6) and 1,2,3 are several cells, but 0,99 is not. A change is no cell, unless it is by 1."""
        if wording.RESULT_BEFORE.search(before):
            return number == "1"
        is_list = number.count(",") > 1 or before.endswith(("(", "[", "{", "(-", "(−"))
        return any(
            all(any(_has_near(self._cells, size, 0) for size, _half in sizes_of(part)) for part in parts)
            for parts in ([number], number.split(",") if is_list else [number])
        )

    def _is_no_claim(self, found: re.Match[str]) -> bool:
        text, (start, end), number = self._text, found.span(), found[1]
        before, after = text[max(start - _NEAR, 0) : start], text[end : end + _NEAR]
        is_label = re.fullmatch(r"[1-9]\d{0,2}(?:\.\d{1,2}){0,3}", number)
        if is_label and _NUMBERING.search(before) and re.match(r"[)\]]|\.\s+\S|\.\d", after):
            return True
        if is_label and before.endswith("(") and re.match(r"\)[ \t]*(?:\n|$)", after) and number.isdigit():
            return True
        if wording.LABEL_BEFORE.search(before) or (number.isdigit() and wording.COUNTED_AFTER.match(after)):
            return True
        if wording.YEAR.search(f"{before}{number}") and not re.match(r"[.,]?\d", after):
            return True
        if wording.LIMIT_BEFORE.search(before) and re.fullmatch(r"0?[.,]\d|\d\d?", number):
            return True
        if level_at(text, start, end) or self._is_datum(number, before):
            return True
        for size, half in sizes_of(number):
            if _has_near(self._read, size, half if size > 20 * half else 0):  # to two digits at least
                return True
            if after.lstrip().startswith("%") and _has_near(self._read, 100 - size, half):  # the remaining 4%
                return True
        return False

    def unplaced(self) -> list[Span]:
        """Neighbours with no word between them, as in a row of a table, come as one."""
        spans: list[Span] = []
        for found in numbers_in(self._text):
            if self._taken[found.start()] or self._is_no_claim(found):
                continue
            start, end = found.span()
            if self._text.endswith(("-", "−", "–"), 0, start):
                start -= 1
            if self._text.startswith("%", end):
                end += 1
            if spans and not re.search(r"[^\W\d]{2}|[\n=]", self._text[spans[-1][1] : start]):
                start = spans.pop()[0]
            spans.append((start, end))
        return spans


def other_level(stats: Statistics, text: str) -> ModelError | None:
    """The error, if the text names a level of significance that is not the fit's."""
    levels = {level for each in numbers_in(text) if (level := level_at(text, *each.span()))}
    if not (others := levels and sorted(levels - {round(float(stats["alpha"]), 9)})):
        return None
    message = _(
        "The text names the level {level}, and the fit has another; give it with {@alpha}.", level=others[0]
    )
    return ModelError(message)
