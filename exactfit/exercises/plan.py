"""From an assignment to what all its variants share: the model, the number of rows, and the ranges."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import sympy
from flint import arb, fmpq

from exactfit.data.options import ReadOptions
from exactfit.errors import LimitError, ModelError, OptionError
from exactfit.exercises.assignment import (
    MOST_PLACES,
    MOST_ROWS,
    MOST_UNKNOWNS,
    Allowed,
    ExerciseOptions,
    around,
    places_of,
)
from exactfit.i18n import _
from exactfit.model import Model, Scale
from exactfit.model.families import names_a_family
from exactfit.model.sides import implied_columns
from exactfit.numbers.digits import ball_to_places, magnitude, to_places
from exactfit.numbers.enclosed import rounded
from exactfit.numbers.evaluate import BALLS, evaluate
from exactfit.numbers.precision import working
from exactfit.numbers.value import Value
from exactfit.options import declared
from exactfit.problem.building import pose
from exactfit.problem.request import Request, request_for
from exactfit.problem.systems import system_request
from exactfit.stats.statistics import Statistics, statistics_for
from exactfit.syntax.latex import plain_text
from exactfit.syntax.r_formulas import is_r_formula

Numbers: TypeAlias = Mapping[sympy.Symbol, fmpq]

_SKETCH_PLACES = 24
_USUAL_ROWS, _LONGEST_RUN = 6, 15


def sketched(formula: sympy.Expr, point: Numbers) -> fmpq | None:
    """Its value to many places, if it has one. Balls round alike on every machine, as floats do not."""
    with working(192):
        ball = evaluate(formula, BALLS, {name: arb(number) for name, number in point.items()})
        return ball_to_places(ball, _SKETCH_PLACES)


def significant(number: fmpq, digits: int) -> fmpq:
    return number and to_places(number, min(MOST_PLACES, digits - 1 - magnitude(number)))


def near(number: fmpq) -> Allowed:
    ends = [significant(number * fmpq(share, 100), 2) for share in (75, 125)]
    return Allowed(min(ends), max(ends))


@dataclass(frozen=True, eq=False)
class Plan:
    assignment: ExerciseOptions
    model: Model
    rows: int
    allowed: Mapping[str, Allowed]  # by the name of a variable or a parameter
    r2: Allowed | None
    data_places: int | None  # those of the lecturer's table
    headers: Mapping[str, str]  # likewise, with their units

    @cached_property
    def scale(self) -> Scale:
        return self.model.own_scale if self.assignment.direct else self.model.require_linear()

    @cached_property
    def variables(self) -> list[sympy.Symbol]:
        return list(map(sympy.Symbol, self.model.regressors))

    @cached_property
    def _undone(self) -> tuple[sympy.Expr, sympy.Expr]:
        return self.model.as_variable(self.scale.back)

    @property
    def response(self) -> sympy.Symbol:
        return self._undone[0]

    @property
    def curve(self) -> sympy.Expr:
        """The response, in terms of the predictor's value."""
        return self._undone[1]

    @cached_property
    def terms(self) -> list[sympy.Expr]:
        return list(self.scale.gradient)

    @cached_property
    def is_plain(self) -> bool:
        """The response itself is a sum of terms, each times a parameter."""
        parameters = self.model.parameters
        is_linear = not any(term.has(*parameters) for term in self.terms)
        return is_linear and self.scale.response == self.response and self.scale.coefficients == parameters

    def entries(self, data: Mapping[str, Sequence[Any]], start: Mapping[str, Any]) -> dict[str, Any]:
        """One variant, as an answer key states it."""
        asked = self.assignment
        options = {"alpha": asked.alpha and str(asked.alpha)}
        if asked.is_system:
            *columns, right = data.values()
            problem: dict[str, Any] = {"A": list(map(list, zip(*columns, strict=True))), "b": right}
        else:
            problem = {"model": self.model.text, "params": [each.name for each in self.model.parameters]}
            problem["constants"] = {name: str(value) for name, value in (asked.constants or {}).items()}
            data = {self.headers.get(name, name): column for name, column in data.items()}
            problem |= {"direct": asked.direct, "start": start if asked.direct else None, "data": data}
        return {name: value for name, value in (problem | options).items() if value}


def request_of(entries: Mapping[str, Any]) -> Request:
    options = dict(entries)
    if "A" in options:
        return system_request(options.pop("A"), options.pop("b"), options)
    return request_for(options.pop("model"), options.pop("data"), options)


def _request(asked: ExerciseOptions) -> Request:
    if asked.is_system:
        if asked.like is not None or asked.x or asked.y or asked.params or asked.constants or asked.direct:
            raise OptionError(
                _("Ax=b takes its size from {@rows} and {@unknowns}, and ranges such as A=-3..3.")
            )
        return system_request([[1] * (asked.unknowns or 2)], [1], {})
    if asked.unknowns:
        raise OptionError(_("{@unknowns} is for Ax=b; a model has its own parameters."))
    options = {name: getattr(asked, name) for name in ("params", "constants", "direct")}
    if asked.like is not None:
        options |= {name: getattr(asked, name) for name in declared(ReadOptions)}
    text, data = plain_text(asked.model), asked.like
    if names_a_family(asked.model):
        options |= {"x": asked.x, "y": asked.y}
    elif data is None and (asked.x or asked.y) and not is_r_formula(text):
        names = (*implied_columns(text, (*asked.params, *(asked.constants or ())), False), *asked.x, asked.y)
        data = {name: [1, 2] for name in names if name}
    return request_for(asked.model, data, options)


def _check(model: Model, direct: bool) -> None:
    if model.implicit:
        raise ModelError(_("An exercise needs a response: solve the equation for one variable."))
    if model.shifts or model.levels or model.right.comparisons:
        raise ModelError(_("An exercise cannot have lags, categories or comparisons."))
    if not model.regressors:
        raise ModelError(
            _("The model has no variable. Name it with {@x}, or list the parameters with {@params}.")
        )
    if model.linear is None and not direct:
        message = _(
            "The model is not linear in {names}. If one of them is a variable, name it with {@x}; "
            "else give {@direct=True}.",
            names=", ".join(each.name for each in model.parameters),
        )
        raise ModelError(message)
    if len(model.parameters) > MOST_UNKNOWNS:
        raise LimitError(_("An exercise may have at most {limit} parameters.", limit=MOST_UNKNOWNS))


def _table_ranges(stats: Statistics) -> dict[str, Allowed]:
    """The variables keep their ranges. The response gets room, and the parameters stay near the table's."""
    data, model, ranges = stats.problem.data, stats.model, {}
    assert data is not None
    for name in model.variables:
        column = [_nearly(Value.of(data.columns[name][row])) for row in range(data.n)]
        low, high = min(column), max(column)
        room = 0 if name in model.regressors else (high - low) / 2
        ranges[name] = Allowed(max(low - room, low / 2) if low > 0 else low - room, high + room)
    # The intercept is left to keep the response in its range.
    intercepts = [
        name for name, term in zip(stats.scale.coefficients, stats.scale.gradient, strict=True) if term == 1
    ]
    for name, value in stats.estimate.params.items():
        if value.defined and _nearly(value) and sympy.Symbol(name) not in intercepts:
            ranges[name] = near(_nearly(value))
    return ranges


def _nearly(value: Value) -> fmpq:
    return rounded(value, MOST_PLACES)


def _rows(asked: ExerciseOptions, model: Model, given: Mapping[str, Allowed]) -> int | None:
    """A list of x, or a short run of whole numbers such as 1..8, says how many there are."""
    for name in () if asked.is_system else model.regressors:
        if name in given:
            low, high, listed = given[name]
            count = len(listed) or (int(high - low) + 1 if given[name].places == 0 else 0)
            if count <= MOST_ROWS if listed else len(model.parameters) + 1 < count <= _LONGEST_RUN:
                return count
        if not any(given[other].listed for other in model.regressors if other in given):
            break
    return None


def planned(asked: ExerciseOptions) -> Plan:
    request = _request(asked)
    problem, given = pose(request), dict(asked.values or {})
    model, table = problem.model, problem.table
    _check(model, asked.direct)
    written = {name: table.header(column) for name, column in model.variables.items() if table}
    headers = {name: header for name, header in written.items() if header.startswith(name)}
    known = [*model.variables, *(each.name for each in model.parameters)]
    groups = {"A": model.regressors, "x": known[len(model.variables) :]} if asked.is_system else {}
    if stray := [name for name in given if name not in (*known, *groups)]:
        names = ", ".join(["A", "x", "b"] if groups else known)
        raise OptionError(_("The model has no {name}. Its names are: {known}.", name=stray[0], known=names))
    given = {name: given[group] for group in groups if group in given for name in groups[group]} | given
    size = len(model.parameters)
    rows, r2, places = asked.rows or _rows(asked, model, given), asked.r2, None
    if asked.like is not None:
        stats = statistics_for(request)
        data = stats.problem.data
        assert data is not None
        given, rows = _table_ranges(stats) | given, rows or max(size + 1, min(data.n, _LONGEST_RUN))
        if r2 is None and stats["r2"].defined and 0 < (strength := _nearly(stats["r2"])) < 1:
            slack = min(1 - strength, strength) / 3
            r2 = (
                Allowed(strength - slack, strength + slack)
                if strength < fmpq(999, 1000)
                else around(fmpq(998, 1000))
            )
        column = data.columns[next(iter(model.variables))]
        places = min(4, max(places_of(_nearly(Value.of(column[row]))) for row in range(data.n)))
    rows = rows or (size + 2 if asked.is_system else max(_USUAL_ROWS, size + 3))
    if rows <= size:
        raise OptionError(_("There must be more rows than parameters: at least {least}.", least=size + 1))
    for name in (name for name in model.left.names if name in given and name not in model.regressors):
        if given[name].listed:
            message = _("{name} takes a range. To imitate your own data, give them with {@like}.", name=name)
            raise OptionError(message)
        if given[name].high <= 0 and model.linear:
            model = replace(model, negatives=model.negatives | {sympy.Symbol(name)} & {*model.linear.signed})
    plan = Plan(asked, model, rows, given, r2, places, headers)
    if not plan.response.is_Symbol:
        raise ModelError(_("An exercise needs a response: solve the equation for one variable."))
    return plan
