"""The scale on which a column's dates are counted: an origin and a unit."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
from flint import fmpq

from exactfit.data.dates.codes import separated
from exactfit.data.dates.spellings import DAY, HOUR, SECOND, YEAR, clock, first_of, parts, periods
from exactfit.errors import DataError, LimitError
from exactfit.i18n import _, localised
from exactfit.numbers.columns import Array, Scaled
from exactfit.syntax.words import without_quotes

MAX_DATE_RANGE = 100_000
FARTHEST = 500_000 * DAY  # from its origin, a count is still shown as a date

MONTHS = {"year": 12, "quarter": 3, "month": 1}
LENGTHS = {"second": SECOND, "minute": 60 * SECOND, "hour": HOUR, "day": DAY, "week": 7 * DAY} | {
    unit: months * 1461 * DAY // 48 for unit, months in MONTHS.items()
}
# As a unit's sign, and after "counted in".
_UNITS = {
    "second": (_("sec"), _("seconds")),
    "minute": (_("minute"), _("minutes")),
    "hour": (_("hour"), _("hours")),
    "day": (_("day"), _("days")),
    "week": (_("week"), _("weeks")),
    "month": (_("month"), _("months")),
    "quarter": (_("quarter"), _("quarters")),
    "year": (_("year"), _("years")),
}
_MONTH_NAMES = (
    _("January"), _("February"), _("March"), _("April"), _("May"), _("June"),
    _("July"), _("August"), _("September"), _("October"), _("November"), _("December"),
)  # fmt: skip


def month_of(days: Any) -> Any:
    """Days and months are counted from 1970."""
    return np.asarray(days).astype("M8[D]").astype("M8[M]").astype(np.int64)


def first_day(months: Any) -> Any:
    return np.asarray(months).astype("M8[M]").astype("M8[D]").astype(np.int64)


def day_in(months: Any, day: int) -> Any:
    """That day of each month, or the last of a shorter one."""
    return np.minimum(first_day(months) + day, first_day(months + 1)) - 1


def unsettled(cell: str, orders: list[str]) -> DataError:
    problem = _(
        "the order of day and month in “{cell}” is not settled; name it with {@dates=dmy} or {@dates=mdy}",
        cell=cell,
    )
    if "ymd" in orders:
        problem = _("{problem}, or with {@dates=ymd} if the year stands first", problem=problem)
    return DataError(problem)


@dataclass(frozen=True)
class Timeline:
    start: int  # in nanoseconds from 1970
    unit: str
    grain: str  # what the cells name, as in a Period
    day_of_month: int = 0  # of every date, where the unit goes by the calendar
    order: str = ""  # of the parts of a cell
    zone: int | None = None

    @staticmethod
    def counting(
        days: Array, times: Array, grain: str, unit: str | None, elapsed: bool
    ) -> tuple[Timeline, Scaled]:
        """`times` are those of the day, in nanoseconds. `elapsed` ones count from zero."""
        first = 0 if elapsed else int(days.min())
        time = 0 if elapsed else int(times[days == first].min())
        start = first * DAY + time
        if grain != "clock" and (times == time).all() and unit in (None, *MONTHS):
            months = month_of(days)
            day = int((days - first_day(months)).max()) + 1
            steps = months - months.min()
            if (days == day_in(months, day)).all() and (unit or steps.any()):
                step = int(np.gcd.reduce(steps))
                unit = unit or next(name for name, size in MONTHS.items() if step % size == 0)
                day = 31 if (days == day_in(months, 31)).all() else day
                return Timeline(start, unit, grain, day), _ratios(steps, MONTHS[unit])
        unit = unit or ("second" if grain == "clock" else "day")
        tick = math.gcd(int(np.gcd.reduce(times)), DAY, LENGTHS[unit])
        days = days - first
        if (int(np.abs(days).max()) + 1) * (DAY // tick) >= 2**62:
            days = days.astype(object)
        ticks = days * (DAY // tick) + (times - time) // tick
        return Timeline(start, unit, grain), _ratios(ticks, LENGTHS[unit] // tick)

    @property
    def unit_sign(self) -> str:
        return _UNITS[self.unit][0]

    @property
    def is_elapsed(self) -> bool:
        """Its zero is no choice of ours."""
        return self.grain == "clock" and not self.start

    @property
    def origin(self) -> str:
        return self.written(self.start)

    def note(self, name: object) -> str:
        fields = {"name": name, "units": _UNITS[self.unit][1], "origin": self.origin}
        note = _("{name} is counted in {units} from {origin}.", **fields)
        if self.unit in MONTHS and not self.day_of_month:
            return _("{note} A year is taken as 365¼ days.", note=note)
        return note

    def written(self, instant: int) -> str:
        """In ISO's order, with no more parts than it needs."""
        day, time = divmod(instant, DAY)
        seconds, rest = divmod(abs(instant) if self.grain == "clock" else time, SECOND)
        fraction = f".{rest:09}".rstrip(".0")
        clock = f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}{fraction}"
        date = str(np.datetime64(day, "D"))
        if self.grain == "clock":
            return f"-{clock}" if instant < 0 else clock
        if time:
            return f"{date} {clock}"
        if self.grain == "month name":
            return cast(str, localised(_MONTH_NAMES[int(date[-5:-3]) - 1]))
        if self.grain == "quarter" and re.search("(?:01|04|07|10)-01$", date):
            return f"{date[:-6]}Q{int(date[-5:-3]) // 3 + 1}"
        return date.removesuffix({"year": "-01-01", "month": "-01"}.get(self.grain, ""))

    def _step(self, months: int) -> int:
        """The instant so many months after the origin."""
        return int(day_in(month_of(self.start // DAY) + months, self.day_of_month)) * DAY + self.start % DAY

    def count(self, instant: int) -> fmpq:
        """By the calendar, a part of a month is its share of that month's days."""
        if not self.day_of_month:
            return fmpq(instant - self.start, LENGTHS[self.unit])
        months = int(month_of(instant // DAY) - month_of(self.start // DAY))
        months -= instant < self._step(months)
        before, after = self._step(months), self._step(months + 1)
        return (months + fmpq(instant - before, after - before)) / MONTHS[self.unit]

    def instant(self, count: fmpq) -> int:
        if not self.day_of_month:
            return self.start + int((count * LENGTHS[self.unit]).floor())
        months = int((count * MONTHS[self.unit]).floor())
        before, after = self._step(months), self._step(months + 1)
        return before + int(((count * MONTHS[self.unit] - months) * (after - before)).floor())

    def date_at(self, count: fmpq) -> str:
        return self.written(self.instant(count))

    def rounded_date(self, count: fmpq) -> str:
        """Down to the day, or to the second where the data have times; "" if it is absurdly far off."""
        if abs(count) * LENGTHS[self.unit] > FARTHEST or self.grain == "month name":
            return ""
        has_times = self.grain == "clock" or self.start % DAY or LENGTHS[self.unit] < DAY
        instant = self.instant(count)
        timeline = self if self.grain == "clock" else replace(self, grain="day")
        return timeline.written(instant - instant % (SECOND if has_times else DAY))

    def span(self, text: str) -> tuple[int, int] | None:
        """Where the period that a user names begins and ends; a time has no length. None if it is no date."""
        text = without_quotes(text.strip())
        day, time = parts(text if self.grain == "clock" else separated(text))
        if self.grain != "clock" and re.fullmatch(YEAR, text):
            found = {"": first_of(int(text))}
        else:
            found = periods(day) if text else {}
        if not found or (read := clock(time, self.order == "ms")) is None:
            if re.fullmatch(r"\d{4}[-/Q][-\d :]+|\d+([-/.])\d+\1\d+", text):  # it would pass for arithmetic
                raise DataError(_("“{text}” is not a date.", text=text))
            return None
        own = found.get(self.order) or found.get("")
        if not own and len({*found.values()}) > 1:
            raise unsettled(text, [*found])
        period = own or next(iter(found.values()))
        if period.grain == "clock" and not time:
            return None
        if period.grain != self.grain and {period.grain, self.grain} & {"clock", "month name"}:
            message = _("“{text}” cannot be counted from {origin}.", text=text, origin=self.origin)
            raise DataError(message)
        first = period.day * DAY + read.time - (0 if read.zone is None else read.zone - (self.zone or 0))
        if period.grain in ("day", "week", "clock"):
            return first, first + (0 if time else LENGTHS[period.grain])
        return first, int(first_day(month_of(period.day) + MONTHS.get(period.grain, 1))) * DAY

    def point(self, text: str) -> fmpq | None:
        """A period stands for the first whole step in it: March is the 31st, if the dates end months."""
        if (span := self.span(text)) is None:
            return None
        if re.fullmatch(YEAR, text) and self.unit not in MONTHS:
            message = _(
                "{number} may be a year, or a count from {origin}. Write {number}-01-01 or {number}.0.",
                number=text,
                origin=self.origin,
            )
            raise DataError(message)
        first, end = map(self.count, span)
        steps = (1, MONTHS[self.unit]) if self.day_of_month else (1,) if self.unit == "day" else ()
        wholes = (fmpq((first * step).ceil(), step) for step in steps)
        return next((whole for whole in wholes if whole < end), first)


def _ratios(numerators: Array, denominator: int) -> Scaled:
    common = math.gcd(int(np.gcd.reduce(numerators)), denominator)
    return Scaled.of(numerators // common, denominator // common)


def date_range(first: str, last: str) -> list[str]:
    """2024-01..2024-06 goes by what its ends name: here by months."""
    start, stop = (periods(end).get("") for end in (first, last))
    if start and stop and start.grain == stop.grain and start.grain in LENGTHS:
        if start.grain in MONTHS:
            days = first_day(np.arange(month_of(start.day), month_of(stop.day) + 1, MONTHS[start.grain]))
        else:
            days = np.arange(start.day, stop.day + 1, LENGTHS[start.grain] // DAY)
        if len(days) > MAX_DATE_RANGE:
            raise LimitError(_("a range may hold at most {limit} values", limit=MAX_DATE_RANGE))
        if len(days):
            return [Timeline(0, "day", start.grain).written(day * DAY) for day in days.tolist()]
    raise DataError(_("write a range of dates as 2024-01-01..2024-01-31, 2024-01..2024-06 or 2020Q1..2024Q4"))
