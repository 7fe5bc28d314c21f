"""What the header of a column says of it."""

from __future__ import annotations

import re

import sympy

from exactfit.data.names import Heading, heading
from exactfit.i18n import localised
from exactfit.problem.problem import Problem

_CALENDAR = re.compile(
    r"t|year|yr|date|quarter|month|week|day|period|годы?|дата|квартал|месяц|неделя|день|период", re.I
)
_YEAR_UNIT = re.compile(r"years?|yr|годы?|гг?\.", re.I)
_YEARS = range(1700, 2101)
_MOST_LOOKED_AT = 200


def heading_of(problem: Problem, name: str) -> Heading:
    """`name` is the column's in the formulas."""
    column = problem.model.variables.get(name, name)
    found = heading(problem.table.header(column) if problem.table else "")
    if name in problem.timelines:
        return found._replace(unit=localised(problem.timelines[name].unit_sign))
    return found


def is_calendar(problem: Problem, x: sympy.Symbol) -> bool:
    """It counts time from an arbitrary start, as years and dates do, so a percentage of it means nothing."""
    if x.name in problem.timelines:
        return not problem.timelines[x.name].is_elapsed
    words, unit = heading_of(problem, x.name)
    if problem.table and problem.table.counter == problem.model.variables.get(x.name, x.name):
        return True
    if not unit and any(map(_CALENDAR.fullmatch, (words, x.name))):
        return True
    if (
        problem.data is None
        or x.name not in problem.data.columns
        or (unit and not _YEAR_UNIT.fullmatch(unit))
    ):
        return False
    column, rows = problem.data.columns[x.name], range(min(problem.data.n, _MOST_LOOKED_AT))
    return all(column[row] in _YEARS for row in rows)
