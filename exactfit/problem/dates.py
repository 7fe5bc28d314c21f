"""Dates in formulas and conditions, such as (date >= 2020-03-01). Each becomes its column's count."""

from __future__ import annotations

import re

from flint import fmpq

from exactfit.data import CellTable
from exactfit.data.cells import is_date
from exactfit.errors import ModelError
from exactfit.i18n import _
from exactfit.syntax.words import LABEL, without_quotes

MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "≤": "≥", "≥": "≤"}

_NAME, _RELATION = r"`[^`]+`|[^\W\d][\w.]*", r"[<>=!]=|[<>≤≥≠]"
_DATE = rf"{LABEL}|\d++(?:(?:[-./:QM]|-Q|[ T](?=\d\d?:))\d++)*+(?![\w*^])"
_AFTER = re.compile(rf"(?P<name>{_NAME})\s*(?P<sign>{_RELATION}|[-−])\s*(?P<date>{_DATE})")
_BEFORE = re.compile(rf"(?<=\()\s*(?P<date>{_DATE})\s*(?P<sign>{_RELATION}|[-−])\s*(?P<name>{_NAME})")
_STRAY = re.compile(rf"`[^`]*`|{LABEL}|(?<![\w.])(\d{{4}}-\d\d-\d\d|\d\d/\d\d/\d{{4}})(?!\d)")


def span_in(table: CellTable, name: str, text: str) -> tuple[fmpq, fmpq] | None:
    """The counts at which a period begins and ends, if the column holds dates and `text` is one."""
    timeline = table.timeline(name) if re.search(r"\d{4}", text) or is_date(without_quotes(text)) else None
    if not timeline or not (span := timeline.span(text)):
        return None
    return timeline.count(span[0]), timeline.count(span[1])


def compared_with_date(table: CellTable, name: str, sign: str, text: str) -> tuple[str, str] | None:
    """The sign and the number that say the same. date <= 2020-03 holds to the end of March."""
    if not (span := span_in(table, name, text)) or not (timeline := table.timeline(name)):
        return None
    first, end = span
    if sign not in MIRRORED:
        return sign, _number(timeline.point(text))
    if sign in ("<", ">=", "≥") or first == end:
        return sign, _number(first)
    return ">=" if sign == ">" else "<", _number(end)


def _number(count: fmpq | None) -> str:
    return str(count) if str(count).isdigit() else f"({count})"


def with_dates(text: str, table: CellTable) -> str:
    def counted(found: re.Match[str]) -> str:
        name, sign, is_after = found["name"].strip("`"), found["sign"], found.re is _AFTER
        name = next((each for each in (name, name.title(), name.upper()) if each in table.names), "")
        sign = sign if is_after else MIRRORED.get(sign, sign)
        if not name or not (same := compared_with_date(table, name, sign, found["date"])):
            return found[0]
        sign, number = same
        if is_after:
            return f"{found['name']} {sign} {number}"
        return f"{number} {MIRRORED.get(sign, sign)} {found['name']}"

    text = _BEFORE.sub(counted, _AFTER.sub(counted, text))
    for stray in _STRAY.finditer(text):  # it would be worked out as a difference or a quotient
        if stray[1] and is_date(stray[1]):
            message = _("A date must be compared with a column of dates, or subtracted from one.")
            raise ModelError(message, text, stray.span())
    return text
