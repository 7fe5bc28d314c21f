"""One date or time as people write it. Its shape chooses the formats, and strptime reads it."""

from __future__ import annotations

import datetime
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

SECOND = 10**9  # time is kept in nanoseconds
HOUR = 3600 * SECOND
DAY = 24 * HOUR
YEAR = r"(?:1[5-9]|2[01])\d\d"
LONGEST = 60

_EPOCH = datetime.date(1970, 1, 1).toordinal()
# strptime knows only the names of the process's locale.
_MONTHS = (
    "jan(?:uary)?|янв(?:ар[ья])?", "feb(?:ruary)?|февр?|феврал[ья]", "mar(?:ch)?|мар(?:та?)?",
    "apr(?:il)?|апр(?:ел[ья])?", "may|ма[йя]", "june?|июн[ья]?", "july?|июл[ья]?",
    "aug(?:ust)?|авг(?:уста?)?", "sept?|september|сент?|сентябр[ья]", "oct(?:ober)?|окт(?:ябр[ья])?",
    "nov(?:ember)?|нояб?|ноябр[ья]", "dec(?:ember)?|дек(?:абр[ья])?",
)  # fmt: skip
_MONTH = "|".join(f"({names})" for names in _MONTHS)
_IDLE = r"г|года?|of|st|nd|rd|th|й|(?:mon|tues?|wed(?:nes)?|thur?s?|fri|sat(?:ur)?|sun)(?:day)?"
_QUARTER = r"(?:q|quarter|кв|квартал)"
_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4"}

# A shape, what it names, and its format for each order of the parts; "" is for every order.
_SHAPES = (
    (r"\d{4}([-/.])\d\d?\1\d\d?", "day", {"": "%Y %m %d"}),
    (r"\d\d?([-/.])\d\d?\1\d{4}", "day", {"dmy": "%d %m %Y", "mdy": "%m %d %Y"}),
    (r"\d\d?\.\d\d?\.\d\d", "day", {"dmy": "%d %m %y", "mdy": "%m %d %y"}),
    (r"\d\d?([-/])\d\d?\1\d\d", "day", {"dmy": "%d %m %y", "mdy": "%m %d %y", "ymd": "%y %m %d"}),
    (r"\d\d? M\d+ \d{4}", "day", {"": "%d %m %Y"}),
    (r"\d\d? M\d+ \d\d", "day", {"": "%d %m %y"}),
    (r"M\d+ \d\d? \d{4}", "day", {"": "%m %d %Y"}),
    (r"\d{4} M\d+ \d\d?", "day", {"": "%Y %m %d"}),
    (r"\d{4} w \d\d?", "week", {"": "%G %V %u"}),
    (rf"{YEAR}(?:-| M| m )\d\d?", "month", {"": "%Y %m"}),
    (rf"(?:M\d+ |\d\d?-){YEAR}", "month", {"": "%m %Y"}),
    (r"M\d+ \d\d", "month", {"": "%m %y"}),
    (r"M\d+", "month name", {"": "%m"}),
    (r"\d{4} Q\d+", "quarter", {"": "%Y %m"}),
    (r"Q\d+ \d{4}", "quarter", {"": "%m %Y"}),
    (r"Q\d+ \d\d", "quarter", {"": "%m %y"}),
)
# strptime has no hours past 23 and no nanoseconds.
_CLOCK = re.compile(
    r"(\d{1,6}):([0-5]\d)(?::([0-5]\d))?(?:[.,](\d{1,9}))? ?(?:([ap])\.?m\.?)?"
    r" ?(?:(z|utc|gmt)|([-+])(\d\d):?(\d\d)?)?",
    re.IGNORECASE,
)


class Period(NamedTuple):
    day: int  # its first, from 1970
    grain: str  # year, quarter, month, week, day; "month name" has no year, and "clock" no date
    short_year: bool = False


class Clock(NamedTuple):
    time: int
    zone: int | None = None  # ahead of UTC
    two_parts: bool = False  # 1:30 may begin with hours or with minutes


def clock_start(text: str) -> int:
    return len(text.partition(":")[0].rstrip("0123456789")) if ":" in text else len(text)


def parts(text: str) -> tuple[str, str]:
    """The date and the time of day; either may be empty."""
    start = clock_start(text)
    return text[:start], text[start:]


def clock(text: str, minutes_first: bool = False) -> Clock | None:
    if not (match := _CLOCK.fullmatch(text)):
        return None if text else Clock(0)
    first, second, third, fraction, half, utc, sign, zone_hours, zone_minutes = match.groups("")
    is_short = (fraction or minutes_first) and not third
    hours, minutes, seconds = ("0", first, second) if is_short else (first, second, third)
    if half and not 1 <= int(hours) <= 12:
        return None
    hour = int(hours) % 12 + 12 * (half in "pP") if half else int(hours)
    time = (hour * 3600 + int(minutes) * 60 + int(seconds or 0)) * SECOND + int(fraction.ljust(9, "0"))
    zone = int(f"{sign}1") * (int(zone_hours) * 60 + int(zone_minutes or 0)) * 60 * SECOND if sign else None
    return Clock(time, 0 if utc else zone, not (third or fraction or half))


def _worded(text: str) -> str:
    """With M3 for March and Q4 for the quarter that begins in April, and single spaces between the parts."""
    words = [
        word for word in re.findall(r"[^\W\d_]+|\d+|[^-\s/.,'’_]", text) if not re.fullmatch(_IDLE, word)
    ]
    if all(map(str.isdigit, words)):
        return text.rstrip(" .года")
    months = (re.fullmatch(_MONTH, word) for word in words)
    text = " ".join(
        f"M{month.lastindex}" if month else _ROMAN.get(word, word)
        for word, month in zip(words, months, strict=True)
    )
    quarter = rf"\b([1-4]) {_QUARTER}\b|\b{_QUARTER} ([1-4])\b"
    return re.sub(quarter, lambda found: f"Q{3 * int(found[1] or found[2]) - 2}", text)


@lru_cache(maxsize=4096)
def periods(text: str) -> dict[str, Period]:
    """What the date may be, for each order of its parts. The order "years" reads 2019/20."""
    if len(text) > LONGEST:
        return {}
    text = re.sub(r"(?<=\d)T$|[ ,+]+$", "", text)  # what leads on to a time
    if days := re.fullmatch(r"(?:(-?\d{1,6}) days?)?", text):  # before the time, in a duration
        return {"": Period(int(days[1] or 0), "clock")}
    text, found = _worded(text.lower()), {}
    numbers = re.findall(r"\d+", text)
    if re.fullmatch(rf"{YEAR} ?[-–/] ?(?:\d\d)?\d\d", text) and str(int(numbers[0]) + 1).endswith(numbers[1]):
        found["years"] = first_of(int(numbers[0]))
    for shape, grain, formats in _SHAPES:
        if re.fullmatch(shape, text):
            for order, form in formats.items():
                with suppress(ValueError):
                    date = datetime.datetime.strptime(" ".join(numbers) + " 1" * ("%u" in form), form)
                    found[order] = Period(date.toordinal() - _EPOCH, grain, "%y" in form)
            break
    return found


def first_of(year: int) -> Period:
    return Period(datetime.date(year, 1, 1).toordinal() - _EPOCH, "year")


def is_written_date(text: str) -> bool:
    """A month's name alone is not, since it may head a column or label a row."""
    day, time = parts(text)
    if len(text) > LONGEST or clock(time) is None:
        return False
    grains = {period.grain for period in periods(day).values()}
    return bool(grains & {"day", "clock"} if time else grains - {"clock", "month name"})


def is_date_object(cell: object) -> bool:
    kinds = (datetime.date, datetime.time, datetime.timedelta, np.datetime64, np.timedelta64)
    return isinstance(cell, kinds) or type(cell).__name__ == "Period"


def date_text(cell: Any) -> str:
    """A date of Python, NumPy or pandas, as text that is read back as the same."""
    if isinstance(cell, np.timedelta64) and np.datetime_data(cell.dtype)[0] not in ("Y", "M", "generic"):
        seconds, rest = divmod(cell, np.timedelta64(1, "s")) if cell == cell else (0, None)
        whole = datetime.timedelta(seconds=int(seconds))
        return "" if rest is None else f"{whole}.{rest.astype('m8[ns]').astype(int):09}"
    if isinstance(cell, np.datetime64) and np.datetime_data(cell.dtype)[0] in ("Y", "h"):
        cell = cell.astype("M8[m]")
    if type(cell).__name__ == "Period" and not is_written_date(str(cell)):
        cell = cell.start_time
    return "" if str(cell) == "NaT" else str(cell)
