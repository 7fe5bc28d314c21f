"""Round dates and times along an axis."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from flint import fmpq

from exactfit.data.dates.spellings import DAY, SECOND
from exactfit.data.dates.timeline import FARTHEST, LENGTHS, Timeline, first_day, month_of

_MOST_TICKS = 6
_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200)
_DAYS = (1, 2, 4, 7, 14)
_MONTHS = (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000, 12_000)


def _multiples(low: int, high: int, step: int) -> range:
    return range(-(-low // step) * step, high + 1, step)


def _choices(grain: str, low: int, high: int) -> Iterator[tuple[list[int], str]]:
    """From the finest step that the cells have: instants that are few enough, and what they name."""
    steps = [*(each * SECOND for each in _SECONDS), *(each * DAY for each in _DAYS)]
    for step in steps if grain in ("clock", "day", "week") else ():
        if len(instants := _multiples(low, high, step)) <= _MOST_TICKS:
            yield list(instants), "clock" if grain == "clock" else "day"
    first, last = (int(month_of(end // DAY)) + 1970 * 12 for end in (low - 1, high))
    for step in _MONTHS if grain != "clock" else ():
        months = _multiples(first + 1, last, step)
        if len(months) <= _MOST_TICKS and step % {"year": 12, "quarter": 3}.get(grain, 1) == 0:
            named = "year" if step >= 12 else grain if grain in ("quarter", "month name") else "month"
            yield [int(first_day(month - 1970 * 12)) * DAY for month in months], named


def date_ticks(timeline: Timeline, low: Fraction, high: Fraction) -> dict[Fraction, str]:
    """The labels, by their counts; none where round dates would be fewer than two, and numbers must do."""
    if max(-low, high) * LENGTHS[timeline.unit] > FARTHEST:
        return {}
    start, end = (timeline.instant(fmpq(each.numerator, each.denominator)) for each in (low, high))
    instants, grain = next(_choices(timeline.grain, start, end), ([], ""))
    texts = list(map(replace(timeline, grain=grain).written, instants))
    if grain == "day" and any(each % DAY for each in instants):  # the date stands once, where it begins
        cut = -3 if all(each % (60 * SECOND) == 0 for each in instants) else None
        texts = [
            text if " " not in text else (text if place == 0 else text.partition(" ")[2])[:cut]
            for place, text in enumerate(texts)
        ]
    counts = (Fraction(int(count.p), int(count.q)) for count in map(timeline.count, instants))
    return dict(zip(counts, texts, strict=True)) if len(texts) > 1 else {}
