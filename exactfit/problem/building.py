"""From a request to the problem that it poses: the table is read, and the model's names are bound to it."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from exactfit.data import load, typed_columns
from exactfit.data.table import CellTable
from exactfit.errors import DataError, LimitError, ModelError, OptionError
from exactfit.i18n import _
from exactfit.model.binding import read_expression, read_model
from exactfit.model.families import (
    WrittenEquation,
    family_columns,
    family_equation,
    family_name,
    names_a_family,
)
from exactfit.problem.constants import check_constants, read_constants, refuse_taken
from exactfit.problem.dates import with_dates
from exactfit.problem.headings import refuse_degrees
from exactfit.problem.problem import Problem
from exactfit.problem.request import Request, TypedColumns
from exactfit.problem.signs import with_signs_of_data
from exactfit.problem.sources.chunks import KeptSums
from exactfit.problem.unnamed import with_counter, with_named_columns
from exactfit.syntax.latex import plain_text
from exactfit.syntax.nodes import ParsedFormula
from exactfit.syntax.r_formulas import RFormula, is_r_formula, left_of, read_r_formula
from exactfit.syntax.shifts import with_shifts

if TYPE_CHECKING:
    from exactfit.problem.terms import Terms

MOST_SYMBOLS = 100


def with_table_read(request: Request) -> Request:
    """The request then no longer depends on a file, or on the caller's lists."""
    request = with_named_columns(request)
    if request.data is None or isinstance(request.data, KeptSums):
        return request
    read = typed_columns if isinstance(request.data, TypedColumns) else load
    reading = request.reading
    return request.having(data=read(request.data, reading).with_positions(reading.asked.positions))


def pose(request: Request) -> Problem:
    if len(request.symbols) > MOST_SYMBOLS:
        raise LimitError(_("A problem may have at most {limit} symbols.", limit=MOST_SYMBOLS))
    if request.given is not None:
        from exactfit.problem.given.posing import pose_given

        return pose_given(request, lambda named: _equation(named, None, set()))
    if request.data is not None and request.over is not None:
        raise OptionError(_("Give data or an interval with {@over}, not both."))
    request = with_table_read(request)
    table = request.data if isinstance(request.data, CellTable) else None
    kept = request.data if isinstance(request.data, KeptSums) else None
    constants = read_constants(request.constants or {}, request.decimal)
    bounds = None
    if request.over is not None:
        from exactfit.problem.sources.interval import Bounds

        bounds = Bounds.read(request.over, request.symbols, constants)
    columns: tuple[str, ...] | None = (bounds.variable.name,) if bounds else None
    if table:
        columns = table.names
    elif kept:
        columns = kept.columns
    refuse_taken(constants, (*(columns or ()), *request.params, *request.symbols))

    if table is None and (request.counts or request.drop or request.where):
        raise OptionError(_("{@counts}, {@drop} and {@where} need a table of rows."))
    counts = request.counts and read_expression(f"`{request.counts}`", columns or ())

    def expression(text: str) -> ParsedFormula:
        text = plain_text(text)
        known = columns or tuple(re.findall(r"[^\W\d]\w*", re.sub(r"\w+\(", "(", text)))
        text, shifts = with_shifts(with_dates(text, table), known) if table else (text, [])
        return read_expression(text, [*known, *(each.name for each in shifts)], request.symbols, constants)

    if table is not None and (counted := with_counter(request, table)) is not table:
        table, columns, request = counted, counted.names, request.having(data=counted)
    errors = (request.weights, request.sigma, request.sigma_x)
    weights, sigma, sigma_x = (None if text is None else expression(text) for text in errors)
    in_weights = {name for formula in (weights, sigma, sigma_x, counts) if formula for name in formula.names}

    def posed(written: WrittenEquation) -> Problem:
        text, shifts = (
            with_shifts(with_dates(written.text, table), table.names) if table else (written.text, [])
        )
        known = columns and (*columns, *(each.name for each in shifts))
        try:
            model = read_model(text, known, written.params or None, request.symbols, constants)
        except ModelError as error:
            raise _in_own_words(error, request.model) from None
        check_constants(model, request.params)
        model = replace(model, shifts=tuple(shifts)) if shifts else model
        problem = Problem(
            request,
            model,
            over=bounds,
            weights=weights,
            sigma=sigma,
            sigma_x=sigma_x,
            counts=counts or None,
            kept=kept,
        )
        return problem if table is None else _with_table(problem, table)

    equation = _equation(request, table, in_weights)
    return with_signs_of_data(
        posed(equation) if isinstance(equation, WrittenEquation) else _with_levels(equation, posed)
    )


def _in_own_words(error: ModelError, typed: str) -> ModelError:
    """A fault in the equation that was written out is underlined in what the user typed, if it is there."""
    if error.source in (None, typed) or error.span is None or names_a_family(typed):
        return error
    piece = re.escape(str(error.source)[slice(*error.span)].strip("`"))
    found = piece and re.search(rf"(?<!\w){piece}(?!\w)", typed)
    return ModelError(error.message, typed, found.span()) if found else error


def _with_table(problem: Problem, table: CellTable) -> Problem:
    try:
        problem = problem.with_table(table)
    except DataError as error:
        name = error.place and error.place.column
        if (
            name not in problem.model.regressors
            or name not in table.names
            or table.holds(str(name)) != "words"
        ):
            raise
        hint = _(
            "{place}. A category goes in an R formula, such as y ~ x + {name}, "
            "or in {@x} of the family linear.",
            place=error.message,
            name=name,
        )
        raise DataError(hint) from None
    refuse_degrees(problem)
    return problem


def _with_levels(terms: Terms, posed: Callable[[WrittenEquation], Problem]) -> Problem:
    problem, levels = posed(terms.written()), {}
    if terms.categories and problem.data:
        levels = terms.levels(problem.data)
        problem = posed(terms.written(levels))
    model = replace(problem.model, levels=levels, from_terms=True)
    data = problem.data and replace(problem.data, notes=(*problem.data.notes, *terms.notes(levels)))
    return replace(problem, model=model, data=data)


def _equation(request: Request, table: CellTable | None, in_weights: set[str]) -> WrittenEquation | Terms:
    """`in_weights` are the columns that the weights and the counts use."""
    xs, y = request.x, request.y
    if not names_a_family(request.model):
        if xs or y is not None:
            raise OptionError(_("{@x} and {@y} choose columns for a family; an equation names its own."))
        if not is_r_formula(text := plain_text(request.model)):
            return WrittenEquation(text, request.params)
        used = {*in_weights, *(name.strip("`") for name in re.findall(r"`[^`]+`|[\w.]+", left_of(text)))}
        others = table.headers_besides(used) if table else ()
        from exactfit.problem.terms import Terms

        return Terms(read_r_formula(text, others), table, request.params or None)
    if table is not None and table.counter:
        xs, y = xs or (table.counter,), y or ("y" if "y" in table.headers else table.headers[1])
    if table is not None and not (xs and y):
        numeric = table.numeric_headers()
        # A column that is plainly meant is taken even if it holds words, so that its bad cell is named.
        numeric = tuple(
            name
            for name in table.headers
            if name in numeric or name.casefold() in ("x", "y") or len(table.headers) == 2
        )
        numeric = tuple(name for name in numeric if name != request.counts)
        others = [name for name in numeric if name not in in_weights]
        xs, y = family_columns(others if len(others) == 2 else numeric, xs, y)
    if table is not None and request.x and family_name(request.model) == "linear":
        from exactfit.problem.terms import Terms

        terms = Terms(RFormula(f"`{y}`", [(f"`{name}`",) for name in xs], has_intercept=True), table, ())
        if terms.categories:
            return terms
    return family_equation(request.model, xs or ("x",), y or "y", request.constants or ())
