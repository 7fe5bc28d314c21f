"""A column of dates or times, counted exactly."""

from __future__ import annotations

import datetime
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import filterfalse, islice
from typing import Any, NamedTuple

import numpy as np
import sympy
from flint import fmpq

from exactfit.data.cells import MISSING, are_plain_numbers, excerpt, is_date, is_missing
from exactfit.data.column_reader import SAMPLE, Cells, Numbers, PackedText, spread_rows
from exactfit.data.dates.codes import code_of, column_code, separated
from exactfit.data.dates.spellings import (
    DAY,
    HOUR,
    Clock,
    Period,
    clock,
    clock_start,
    date_text,
    parts,
    periods,
)
from exactfit.data.dates.timeline import Timeline, month_of, unsettled
from exactfit.data.options import MARKS, ReadOptions
from exactfit.data.origin import Origin
from exactfit.errors import DataError, ExactFitError
from exactfit.i18n import _
from exactfit.numbers.blocks import each_row
from exactfit.numbers.columns import Array, Scaled

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?Z?")
_ODD_UNIT = re.compile(r"m8\[[YM]|[pfa]s\]|8$")  # months of no fixed length, less than a nanosecond, or none
_NOT_MONTHS = re.compile(r"week|quart|недел|кварт", re.I)
_LAYOUT = {"hm": re.compile(r"\bh+:m|\bч+:м", re.I), "ms": re.compile(r"\bm(?:m|in)?:s|\bм(?:м|ин)?:с", re.I)}


class Stamps(PackedText):
    """NumPy's dates or durations, which to all but the reader of dates are text."""

    def __init__(self, values: Array, zones: Array | None = None) -> None:
        self.values, self.zones = values, zones

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Any) -> Any:
        values = self.values[rows]
        return list(map(date_text, values)) if isinstance(rows, slice) else date_text(values)

    def words(self, pattern: str) -> dict[int, str]:
        return {}


class Instants(NamedTuple):
    rows: Array  # those that hold a date; the next three have an item for each
    days: Array
    times: Array
    zones: Array | None
    grain: str
    order: str = ""


class Dates(NamedTuple):
    timeline: Timeline
    counts: Numbers
    faults: Sequence[int]  # rows that hold something else, which is no harm if they are skipped
    error: Callable[[int], ExactFitError]

    @property
    def fall(self) -> bool:
        steps = np.diff(np.delete(self.counts.column.floats(), [*self.counts.missing, *self.faults]))
        return self.timeline.grain != "clock" and len(steps) > 0 and bool((steps < 0).all())

    def numbers(self, skipped: Collection[int]) -> Numbers:
        for row in filterfalse(skipped.__contains__, self.faults):
            raise self.error(row)
        return self.counts


def _sample(cells: Cells) -> list[Any]:
    """None of a column of numbers, which only `_code` can take for dates."""
    if isinstance(cells, np.ndarray) or (not isinstance(cells, Stamps) and are_plain_numbers(cells[:SAMPLE])):
        return []
    return list(islice(filterfalse(is_missing, cells), SAMPLE))


def _mostly(test: Callable[[Any], object], cells: Sequence[Any]) -> bool:
    return any(map(test, cells[:5])) and 2 * sum(map(bool, map(test, cells))) >= len(cells)


def holds_dates(cells: Cells) -> bool:
    return _mostly(is_date, _sample(cells))


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return "" if is_missing(cell) else cell.strip()
    if isinstance(cell, float | np.floating):  # 202212.0 is a code, and 1.2022 is not
        return "" if cell != cell else f"{cell:.0f}" if cell % 1 == 0 else f"{cell:+}"
    if isinstance(cell, int | Fraction) and not isinstance(cell, bool):  # Python's str stops at 4,300 digits
        return str(fmpq(cell.numerator, cell.denominator))
    return "" if is_missing(cell) else date_text(cell)


def _distinct(texts: Sequence[str]) -> tuple[list[str], Array]:
    places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
    return list(places), np.fromiter(map(places.__getitem__, texts), np.intp, len(texts))


def _of_array(values: Array, zones: Array | None = None) -> Instants:
    rows, is_duration = np.flatnonzero(~np.isnat(values)), values.dtype.kind == "m"
    values = values[rows]
    days = values.astype("m8[D]" if is_duration else "M8[D]")
    times = (values - days).astype("m8[ns]").astype(np.int64)
    zones = None if zones is None else zones[rows].astype("m8[ns]").astype(np.int64)
    return Instants(rows, days.astype(np.int64), times, zones, "clock" if is_duration else "day")


def _in_one_zone(instants: Instants) -> Instants:
    """That of the first row. Times whole days apart by the local clock stay so when summer time begins."""
    days, times, zones = instants.days, instants.times, instants.zones
    if zones is not None and np.ptp(times):
        times = times - zones + zones[0]
    return instants._replace(days=days + times // DAY, times=times % DAY)


@dataclass(frozen=True)
class DateReader:
    name: str
    header: str
    options: ReadOptions
    origin: Origin
    table_evidence: Callable[[], set[str]]
    is_response: Callable[[], bool]
    in_front: Cells = ()  # the column before this one

    def read(self, cells: Cells) -> Dates | None:
        """None unless the column holds dates. Its origin does not depend on the rows that a fit uses."""
        if self.options.dates == "none":
            return None
        if isinstance(cells, Stamps) and not _ODD_UNIT.search(cells.values.dtype.str):
            instants, missing = _of_array(cells.values, cells.zones), np.isnat(cells.values)
        elif (texts := self._texts(cells)) is not None:
            missing = np.fromiter(map("".__eq__, texts), bool, len(texts))
            instants = self._of_iso(texts) or self._of_texts(texts, cells)
        else:
            return None
        if not len(instants.rows):
            return None
        rows, days, times, zones, grain, order = _in_one_zone(instants)
        stored = isinstance(cells, Stamps) or isinstance(cells[rows[0]], datetime.timedelta | np.timedelta64)
        of_day = grain == "clock" and not (stored or days.any() or self.options.dates in _LAYOUT)
        if of_day and ((steps := np.diff(times)) < 0).any() and (steps % DAY).max() < DAY / 2:
            return self._past_midnight(cells, int(rows[steps.argmin() + 1]))
        elapsed = grain == "clock" and not (of_day and order != "ms" and self._is_log(times))
        timeline, counts = Timeline.counting(days, times, grain, self.options.time_unit, elapsed)
        timeline = replace(timeline, order=order, zone=None if zones is None else int(zones[0]))
        numerators, faulty = np.zeros(len(cells), counts.numerators.dtype), ~missing
        numerators[rows], faulty[rows] = counts.numerators, False
        notes = [timeline.note(sympy.Symbol(self.name) if self.name.isidentifier() else self.name)]
        if grain == "clock" and order in _LAYOUT:
            cell, value = _text(cells[rows[-1]]), timeline.written(int(days[-1]) * DAY + int(times[-1]))
            notes.append(_("In {name}, “{cell}” is read as {value}.", name=self.name, cell=cell, value=value))
        column = Scaled.of(numerators, counts.denominator)
        numbers = Numbers(column, np.flatnonzero(missing).tolist(), tuple(notes))
        fault = partial(_fault, self.name, self.origin, cells, int(rows[0]))
        return Dates(timeline, numbers, np.flatnonzero(faulty).tolist(), fault)

    def _past_midnight(self, cells: Cells, row: int) -> Dates | None:
        """Times that may go on into the next day take their days from the column in front."""
        if not holds_dates(self.in_front) or not parts(_text(self.in_front[row]))[0]:
            problem = _(
                "may be on the next day; add the dates, count the hours on past 24, "
                "or take the times as they stand with {@dates=hm}"
            )
            raise self._error(row, _("“{cell}” {doubt}", cell=excerpt(_text(cells[row])), doubt=problem))
        pairs = zip(map(_text, self.in_front), map(_text, cells), strict=True)
        options = replace(self.options, time_unit=self.options.time_unit or "second")
        return replace(self, options=options, in_front=()).read(
            [time and f"{parts(day)[0].rstrip(' T')} {time}" for day, time in pairs]
        )

    def _is_log(self, times: Array) -> bool:
        """Whether these are the times of day at which the rows were taken, and no durations or response."""
        steps = np.diff(times)
        in_order = steps.any() and ((steps >= 0).all() or (steps <= 0).all())
        return bool(
            in_order and times.min() >= HOUR and times.min() > abs(steps).max() and not self.is_response()
        )

    def _texts(self, cells: Cells) -> list[str] | None:
        """The cells, with separators in their codes, and empty where they are missing."""
        code, sample = None, _sample(cells)
        if not (_mostly(is_date, sample) or _mostly(_is_bare_period, sample) or (code := self._code(cells))):
            return None
        plain = isinstance(cells, PackedText) or set(map(type, cells)) == {str}
        texts = list(map(str.strip if plain else _text, cells))
        if not (marks := MISSING | {*self.options.missing}).isdisjoint(texts):
            texts = ["" if text in marks else text for text in texts]
        if code:
            spelt = {text: separated(text, code) for text in each_row(list(dict.fromkeys(texts)))}
            return list(map(spelt.__getitem__, texts))
        return texts

    def _code(self, cells: Cells) -> re.Pattern[str] | None:
        def present(rows: Sequence[int]) -> Iterator[str]:
            texts = (_text(cells[row]) for row in rows)
            return (text for text in texts if text[:1].isdigit() and text not in self.options.missing)

        if isinstance(cells[0], float) and cells[0] % 1 > 0:
            return None
        if not code_of(next(present(range(min(len(cells), SAMPLE))), "")):
            return None
        mark = MARKS[self.options.decimal]
        texts = list(present(spread_rows(len(cells)).tolist()))
        if mark == "." and any("." in text for text in texts) and all(text[0] != "0" for text in texts):
            return None
        return column_code(texts, self.header, mark or self.table_evidence())

    def _of_iso(self, texts: list[str]) -> Instants | None:
        """NumPy reads a long column many times quicker, but it also takes much that is no date."""
        if all(map(_ISO.fullmatch, filter(None, texts))):
            in_utc = next(filter(None, texts), "").endswith("Z")
            if "".join(texts).count("Z") == in_utc * (len(texts) - texts.count("")):
                with suppress(ValueError):
                    values = np.array([text[:-1] for text in texts] if in_utc else texts, "M8[us]")
                    return _of_array(values)._replace(order=self.options.dates or "")
        return None

    def _of_texts(self, texts: list[str], cells: Cells) -> Instants:
        """Each distinct date is read once, and so is each distinct time."""
        starts = list(map(clock_start, each_row(texts)))
        day_texts, day_of = _distinct([text[:start] for text, start in zip(texts, starts, strict=True)])
        time_texts, time_of = _distinct([text[start:] for text, start in zip(texts, starts, strict=True)])
        order, found = self._periods(day_texts, day_of, cells)
        clocks = [clock(text) for text in each_row(time_texts)]
        timed = np.array(list(map(bool, time_texts)))[time_of]
        grains = np.array([period.grain if period else "" for period in found])[day_of]
        valid = np.array([each is not None for each in clocks])[time_of] & (grains != "")
        valid &= np.where(timed, (grains == "day") | (grains == "clock"), grains != "clock")
        zoned = np.array([bool(each and each.zone is not None) for each in clocks])[time_of]
        for kinds in (grains, zoned):  # a year among quarters is a fault, and so is a time with no zone
            if valid.any():
                valid &= kinds == np.sort(kinds[valid][:SAMPLE])[min(valid.sum(), SAMPLE) // 2]
        rows = np.flatnonzero(valid)
        if not len(rows):
            return Instants(rows, rows, rows, None, "")
        grain, day_of, time_of = str(grains[rows[0]]), day_of[rows], time_of[rows]
        used = [each for place in np.flatnonzero(np.bincount(time_of)).tolist() if (each := clocks[place])]
        if grain == "clock" and any(each.two_parts for each in used):
            short = np.array([bool(each and each.two_parts) for each in clocks])[time_of]
            order = self._first_part(used, cells, int(rows[short.argmax()]))
            clocks = [clock(text, order == "ms") for text in time_texts]
        read = [each or Clock(0) for each in clocks]
        days = np.array([period.day if period else 0 for period in found], np.int64)[day_of]
        times = np.array([each.time for each in read], np.int64)[time_of]
        zones = np.array([each.zone or 0 for each in read], np.int64)[time_of] if zoned[rows[0]] else None
        instants = Instants(rows, days, times, zones, grain, order)
        if doubt := self._doubt(instants, found[day_of[0]], texts):
            row = int(rows[doubt[0]])
            raise self._error(row, _("“{cell}” {doubt}", cell=excerpt(_text(cells[row])), doubt=doubt[1]))
        return instants

    def _error(self, row: int, problem: str) -> ExactFitError:
        return self.origin.cell_error(row, self.name, DataError(problem))

    def _periods(self, texts: list[str], places: Array, cells: Cells) -> tuple[str, list[Period | None]]:
        """By the order that fits the most cells."""
        readings = [periods(text) for text in each_row(texts)]
        dated = [each for text, each in zip(texts, readings, strict=True) if text and each]
        if dated and all("years" in each for each in dated):
            orders = ["years"]
        elif self.options.dates in ("dmy", "mdy", "ymd"):
            orders = [self.options.dates]
        else:
            fitting = {order: sum(order in each for each in dated) for order in ("dmy", "mdy", "ymd")}
            orders = [order for order, count in fitting.items() if count and count == max(fitting.values())]
        for place, each in enumerate(readings if len(orders) > 1 else ()):
            if len({each.get(order) for order in orders}) > 1:
                row = int((places == place).argmax())
                raise self._error(row, unsettled(_text(cells[row]), orders).message)
        order = orders[0] if len(orders) == 1 else ""
        return order, [each.get([*orders, ""][0]) or each.get("") for each in readings]

    def _first_part(self, clocks: list[Clock], cells: Cells, row: int) -> str:
        """1:30 is a time of day, unless the times start at zero and stay short, pass 24, or have seconds."""
        named = (order for order, layout in _LAYOUT.items() if layout.search(self.header))
        if order := self.options.dates if self.options.dates in _LAYOUT else next(named, None):
            return order
        hours = [each.time / HOUR for each in clocks]
        if max(hours) > 24 or (min(hours) < 1 and max(hours) < 12) or not all(c.two_parts for c in clocks):
            problem = _(
                "“{cell}” may be hours and minutes, or minutes and seconds; "
                "say which with {@dates=hm} or {@dates=ms}",
                cell=_text(cells[row]),
            )
            raise self._error(row, problem)
        return "hm"

    def _doubt(self, instants: Instants, first: Period | None, texts: list[str]) -> tuple[int, str] | None:
        """The place of a date that the column as a whole calls in question, and why."""
        days, grain, months = instants.days, instants.grain, month_of(instants.days)
        if first and first.short_year:  # 68 is read as 2068 and 69 as 1969; Jan-24 may be a day
            gap = np.diff(np.unique(months)).max(initial=0)
            if np.ptp(months) > 50 * 12 or (grain == "month" and gap > 3):
                return int(days.argmax()), _("needs a year of four digits")
        if (
            grain == "month"
            and self.options.dates != "ymd"
            and not re.search(r"[^\W\d]", texts[instants.rows[0]])
        ):
            few = np.ptp(months % 12) > 0 and (months % 12).max() < 4 and np.ptp(months // 12)
            if few or _NOT_MONTHS.search(self.header):
                return 0, _(
                    "may name a quarter or a week; write these as 2022Q4 or 2022-W04, "
                    "or read months with {@dates=ymd}"
                )
        if grain == "month name" and (turns := np.flatnonzero(abs(np.diff(months)) > 6)).size:
            return int(turns[0]) + 1, _("may be in another year than the row before; add the years")
        return None


def _is_bare_period(cell: object) -> bool:
    """March and 2019/20, which only a column of them makes dates."""
    found = periods(cell.strip()) if isinstance(cell, str) and cell.strip("-+.,0123456789") else {}
    return "years" in found or any(period.grain == "month name" for period in found.values())


def _fault(name: str, origin: Origin, cells: Cells, example: int, row: int) -> ExactFitError:
    cell, other = excerpt(cells[row]), excerpt(cells[example])
    problem = _("“{cell}” is not a date or time of the same kind as “{other}”", cell=cell, other=other)
    return origin.cell_error(row, name, DataError(problem))
