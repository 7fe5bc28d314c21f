"""Dates that pass for numbers, such as 202212. Only their column tells them."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

import numpy as np

from exactfit.numbers.columns import Array

FIRST_YEAR, _LAST_YEAR = 1800, 2100
_YEAR, _MONTH, _DAY = r"((?:18|19|20)\d\d)", "(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])"
_HOUR, _SIXTY = r"([01]\d|2[0-4])", r"([0-5]\d)"
_STAMP = rf"{_YEAR}{_MONTH}{_DAY}(?:{_HOUR}{_SIXTY}{{0,2}})?"
_YEAR_FIRST = {
    rf"{_YEAR}/?{_MONTH}": r"\1-\2",
    rf"{_YEAR}{_MONTH}{_DAY}": r"\1-\2-\3",
    rf"{_YEAR}{_MONTH}{_DAY}{_HOUR}": r"\1-\2-\3 \4:00",
    rf"{_YEAR}{_MONTH}{_DAY}{_HOUR}{_SIXTY}": r"\1-\2-\3 \4:\5",
    rf"{_YEAR}{_MONTH}{_DAY}{_HOUR}{_SIXTY}{_SIXTY}": r"\1-\2-\3 \4:\5:\6",
}
# Each code, and how it is written with separators.
_CODES = {
    re.compile(code): form
    for code, form in {
        **_YEAR_FIRST,
        rf"(0?[1-9]|1[0-2])[./]?{_YEAR}": r"\2-\1",
        rf"([0-3]?\d){_DAY}{_YEAR}": r"\1/\2/\3",
    }.items()
}
# A year and a period: what makes the number whole, what shifts the year, and the periods in a year.
_PERIODS = ((1, 100, 12), (100, 100, 12), (1, 10, 4), (10, 10, 4), (1, 100, 53), (1, 1000, 366))
_SHORT_MONTH = rf"{_YEAR}\.?(?:[1-9]|1[0-2])"
_DAY_FIRST = rf"(?:{_DAY}{_MONTH}|{_MONTH}{_DAY}){_YEAR}"
_CHANCE = 1e-3
_DATE_HEADER = re.compile(r"date|month|quarter|week|period|yyyy|дата|месяц|квартал|недел|период", re.I)
_TIME_HEADER = re.compile(r"time|hhmm|время", re.I)
# Enough to doubt a number is not enough to read it as a date: "Monthly cost" may be 12000 and 22000.
_DATE_NAME = re.compile(r"(?:.*[ _.<])?(?:date|дата)(?:[ _.,>].*)?|month|week|quarter|месяц|.*yyyy.*", re.I)
DAY_HEADER = re.compile(r"date|day|дата|день|число", re.I)


def code_of(text: str) -> re.Pattern[str] | None:
    return next((code for code in _CODES if code.fullmatch(text)), None)


def separated(text: str, code: re.Pattern[str] | None = None) -> str:
    """202212 is 2022-12. Outside a column of one `code`, 12022 and 1.2022 are numbers."""
    code = code or (None if re.fullmatch(r"\d{5}|\d\.\d+", text) else code_of(text))
    match = code and code.fullmatch(text)
    return match.expand(_CODES[match.re]) if match else text


def column_code(texts: Sequence[str], header: str, marks: Collection[str]) -> re.Pattern[str] | None:
    """The code of cells that can only be dates. `marks` are the decimal marks that their table shows."""
    code = next((code for code in _CODES if all(map(code.fullmatch, texts))), None)
    if code is None or any(text[0] == "0" or "/" in text for text in texts):  # no number is written so
        return code
    if any("." in text for text in texts):
        return code if "," in marks else None
    named, values = bool(_DATE_NAME.fullmatch(header)), np.unique(np.array(texts, float))
    if named and code.pattern in _YEAR_FIRST:
        return code
    return code if (named or len(values) > 2) and look_like_dates(values, header if named else "") else None


def look_like_dates(values: Array, header: str) -> bool:
    """Whether the distinct values are dates without separators, which as numbers step unevenly."""
    texts, named = [f"{value:.15g}" for value in values], bool(_DATE_HEADER.search(header))

    def written(layout: str, width: int = 0) -> bool:
        return len(texts) > 1 and all(re.fullmatch(layout, text.zfill(width)) for text in texts)

    if _TIME_HEADER.search(header) and written(_HOUR + _SIXTY * 2, 6) and values[-1] >= 10**4:
        large, small = np.divmod(values if (values % 100).any() else values // 100, 100)
        if len(values) > 3 and np.ptp(large) and _is_series(large // 100 * 60 + large % 100, small, 100, 60):
            return True
    if written(_STAMP):
        return len(texts) > 2 or bool(np.ptp(values // 100))
    if written(_DAY_FIRST, 8):  # 1 012 000 is a round number
        return named or bool(len(texts) > 2 and (values % 50).any())
    if written(_MONTH + _YEAR, 6):  # so are 12 000 and 21 990, and 12 001 beside 12 002 has no month
        month, year = np.divmod(values, 10**4)
        return bool(np.ptp(month) and (named or (len(texts) > 2 and 1 in np.diff(np.unique(year)))))
    if written(_SHORT_MONTH) and len(set(map(len, texts))) > 1 and np.ptp(values) > 0.05:
        return named or len(texts) > 2
    for scale, shift, periods in _PERIODS:
        whole = np.rint(values * scale)
        year, period = np.divmod(whole, shift)
        fits = (np.abs(whole - values * scale) < 1e-6) & (period >= 1) & (period <= periods)
        if not (fits.all() and FIRST_YEAR <= year[0] < year[-1] < _LAST_YEAR):
            continue
        # A heading such as "Date" says nothing against 2001.1 being a decimal year.
        if (named and scale == 1) or _is_series(year, period, shift, periods):
            return True
    return False


def _is_series(year: Array, period: Array, shift: int, periods: int) -> bool:
    """Whether the periods are too many to be chance, or step over the end of a year as they do within it."""
    if (periods / shift) ** len(year) < _CHANCE and len(np.unique(period)) > 2:
        return periods <= 12 or bool((np.diff(period) == 1).any())
    steps, new_year = np.diff(year * periods + period), np.diff(year) > 0
    if new_year.all():
        return False
    step = steps[~new_year].min()
    even = (steps == step) | (
        new_year & (steps == step + 1) & (periods > 12)
    )  # a year may lack its last period
    return bool(even[new_year].any() and 2 * even.sum() > len(steps))


def are_days_and_months(values: Array) -> bool:
    """28.01 and 1.02."""
    day, month = np.divmod(whole := np.rint(values * 100), 100)
    fits = (np.abs(whole - values * 100) < 1e-6) & (day >= 1) & (day <= 31) & (month >= 1) & (month <= 12)
    return len(values) > 1 and bool(fits.all())
