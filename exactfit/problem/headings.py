"""What the header of a column says of it."""

from __future__ import annotations

import re

import sympy
from sympy.functions.elementary.trigonometric import TrigonometricFunction

from exactfit.data.names import Heading, heading
from exactfit.errors import ModelError
from exactfit.i18n import _, localised
from exactfit.problem.problem import Problem
from exactfit.syntax.printing import plain

_CALENDAR = re.compile(
    r"t|year|yr|date|quarter|month|week|day|period|годы?|дата|квартал|месяц|неделя|день|период", re.I
)
_YEAR_UNIT = re.compile(r"years?|yr|годы?|гг?\.", re.I)
_DEGREES = re.compile(r"[°º]|deg(?:rees?)?\.?|град(?:ус\w*|\.)?", re.I)
_MOST_PARTS = 4  # as in sin(α/2)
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


def refuse_degrees(problem: Problem) -> None:
    """As in sin α. With π, a decimal or a parameter for its factor, the angle may have been converted."""
    for side in (problem.model.left, problem.model.right):
        for call in (each for each in side.operations if isinstance(each, TrigonometricFunction)):
            for name in (name for name in side.names if name in problem.model.variables):
                times = call.args[0].diff(angle := sympy.Symbol(name))
                is_plain = times.is_Rational and times != 0 and times.q <= _MOST_PARTS
                if is_plain and _DEGREES.fullmatch(heading_of(problem, name).unit):
                    fields = {
                        "name": name,
                        "function": call.func.__name__,
                        "angle": f"(pi*{plain(angle)}/180)",
                    }
                    message = _(
                        "{name} is in degrees, and {function} takes radians. Write {angle} in its place.",
                        **fields,
                    )
                    raise ModelError(message, side.source, side.names[name])
