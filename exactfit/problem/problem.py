"""A problem as the user posed it: a model, its data or its interval, weights and constraints."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import sympy

from exactfit.data import CellTable
from exactfit.data.dataset import Dataset
from exactfit.data.dates.timeline import Timeline
from exactfit.errors import DataError, DomainError, LimitError, NoRowsError, OptionError
from exactfit.i18n import _, joined, ngettext
from exactfit.model import LinearForm, Model, Scale
from exactfit.numbers.columns import height_bits
from exactfit.problem.choosing import chosen_rows
from exactfit.problem.domain import check_domain, row_text
from exactfit.problem.request import Request
from exactfit.problem.rows import Rows
from exactfit.problem.sources.counted import Counted
from exactfit.problem.sources.observations import Observations
from exactfit.problem.sources.source import Source
from exactfit.syntax import ParsedFormula
from exactfit.syntax.latex import plain_text
from exactfit.syntax.nodes import Condition, Indicator
from exactfit.syntax.printing import ordered, plain
from exactfit.syntax.shifts import with_shifts

if TYPE_CHECKING:
    from exactfit.problem.sources.chunks import KeptSums
    from exactfit.problem.sources.given import GivenSums
    from exactfit.problem.sources.interval import Bounds

MOST_TERM_DIGITS = 100_000
_MOST_NAMED_ROWS = 5


@dataclass(frozen=True, eq=False)
class Problem:
    request: Request
    model: Model
    data: Dataset | None = None  # keyed by the names in the formulas
    over: Bounds | None = None
    weights: ParsedFormula | None = None
    sigma: ParsedFormula | None = None
    sigma_x: ParsedFormula | None = None
    counts: ParsedFormula | None = None
    kept: KeptSums | None = None  # in place of the data
    given: GivenSums | None = None  # likewise
    table: CellTable | None = None  # where further columns can be had
    extra: tuple[ParsedFormula, ...] = ()  # other formulas that the data must serve

    def __post_init__(self) -> None:
        if self.weights and self.sigma:
            raise OptionError(_("Give weights or sigma, not both."))
        if self.counts and self.model.shifts:
            raise OptionError(_("Lags do not go with {@counts}: counted rows have no order in time."))
        parts = (self.model.left, self.model.right, self.weights, self.sigma, self.sigma_x)
        if self.counts and any(part and self.counts.names.keys() & part.names for part in parts):
            message = _(
                "{name} holds the counts, so the model and its weights cannot use it too.", name=self.count
            )
            raise OptionError(message)

    @property
    def constraints(self) -> tuple[str, ...]:
        return self.request.constraints

    @property
    def symbols(self) -> tuple[str, ...]:
        return self.request.symbols

    @property
    def is_system(self) -> bool:
        return self.request.is_system

    @property
    def shown_regressors(self) -> tuple[str, ...]:
        """Those that the user knows by name, which the columns of Ax = b are not."""
        return () if self.is_system else self.model.regressors

    @property
    def weight_columns(self) -> list[str]:
        """Those that only the weights use."""
        given = self.weights or self.sigma
        return [name for name in (given.names if given else ()) if name not in self.model.variables]

    @property
    def count(self) -> sympy.Expr:
        """How many observations a row stands for."""
        return self.counts.expr if self.counts else sympy.S.One

    @property
    def timelines(self) -> Mapping[str, Timeline]:
        """Of the variables that count dates or times."""
        return self.data.timelines if self.data else {}

    @property
    def names_file_rows(self) -> bool:
        """Notes and errors name a row by its place in a file."""
        origin = self.table and self.table.as_read.origin
        return bool(origin and origin.name and not origin.renumbered)

    def spelt(self, text: str) -> str:
        """A text about this problem, with its lags under the names that they have here."""
        return (
            with_shifts(plain_text(text), self.table.names, self.model.time_index)[0] if self.table else text
        )

    @property
    def formulas(self) -> list[ParsedFormula]:
        parts = (
            self.model.left,
            self.model.right,
            self.weights,
            self.sigma,
            self.sigma_x,
            self.counts,
            *self.extra,
        )
        return [part for part in parts if part]

    @property
    def comparisons(self) -> Mapping[Indicator, Condition]:
        return {key: each for formula in self.formulas for key, each in formula.comparisons.items()}

    def with_table(self, table: CellTable) -> Problem:
        """The problem with the columns that its formulas use read from `table`."""
        parameters = {parameter.name for parameter in self.model.parameters}
        sources = {
            name: self.model.variables.get(name, name)
            for formula in self.formulas
            for name in formula.names
            if name not in self.symbols
            and (name not in parameters or formula not in (self.model.left, self.model.right))
        }
        labels = {each.left.name for each in self.comparisons.values() if isinstance(each.right, str)}
        in_numbers = (
            {s.name for formula in self.formulas for s in formula.expr.free_symbols} if labels else set()
        )
        numbers = [name for name in sources if name not in labels or name in in_numbers]
        wanted = zip((numbers, labels), self.request.also_needed, strict=True)
        as_numbers, as_labels = (
            [*dict.fromkeys([*map(sources.__getitem__, own), *more])] for own, more in wanted
        )
        read = chosen_rows(table, as_numbers, as_labels, self.request, self.model.time_index)
        data = replace(
            read,
            columns={name: read.columns[sources[name]] for name in numbers},
            labels={name: read.labels[sources[name]] for name in labels},
            typed={name: read.typed.get(sources[name], {}) for name in numbers},
            timelines={
                name: read.timelines[sources[name]] for name in numbers if sources[name] in read.timelines
            },
        )
        if labels:
            from exactfit.problem.conditions import check_labels

            check_labels(self.comparisons, data)
        return replace(self, data=data, table=table)

    def weight(self, scale: Scale) -> sympy.Expr:
        """Of a row of the table."""
        return self.count * self.observation_weight(scale)

    def observation_weight(self, scale: Scale) -> sympy.Expr:
        """Standard deviations of y are carried to the fitted scale by its derivative."""
        if self.sigma is None:
            return self.weights.expr if self.weights else sympy.S.One
        left = self.model.left.expr
        if self.model.implicit:  # they are the residuals' own
            slope = sympy.S.One
        elif len(left.free_symbols) == 1:
            slope = scale.response.diff(*left.free_symbols)
        else:
            whole = sympy.Dummy()
            slope = scale.response.subs(left, whole).diff(whole).xreplace({whole: left})
        return 1 / (self.sigma.expr * slope) ** 2

    def source(self, scale: Scale) -> Source:
        """What is summed or integrated, once every formula is known to have a value on it."""
        if self.given is not None:
            return self.given
        if self.kept is not None:
            return self.kept.source(self.model.require_linear().basis, self.weight(scale))
        if self.over is not None:
            from exactfit.problem.sources.interval import Interval

            return Interval.checked(self.over, self.weight(scale), self.comparisons, *self._to_check(scale))
        return self.observations(scale)

    def as_observations(self, source: Source) -> Source:
        """What statistics see of the source that was fitted. With counts, each row is then repeated."""
        if self.counts is None or isinstance(source, Counted) or source.listed is None:
            return source
        return Counted(source, source.listed, self.count)

    def _to_check(self, scale: Scale) -> tuple[list[sympy.Expr], list[sympy.Symbol]]:
        """The formulas that must have a value, and the unknowns among their names."""
        typed = [operation for formula in self.formulas for operation in formula.operations]
        fitted = (scale.response, scale.predictor) if scale.change != "none" else ()
        return [*typed, self.weight(scale), *fitted], [*self.model.parameters, *scale.coefficients]

    def observations(self, scale: Scale) -> Observations:
        if self.data is None:
            raise OptionError(_("Give the data, or an interval with {@over}."))
        rows, notes = self.weighted_rows(self.data)
        try:
            check_domain(rows, *self._to_check(scale))
        except DomainError as error:
            if not scale.transformed:
                raise
            check_domain(rows, *self._to_check(self.model.own_scale))
            raise _past_linearising(error, rows, scale) from error
        return Observations(rows, self.weight(scale), notes)

    def weighted_rows(self, data: Dataset) -> tuple[Rows, tuple[str, ...]]:
        """Those that are observations, and the notes on the others."""
        _check_size(data, self.formulas)
        rows = Rows(data, self.comparisons)
        if not (given := self.weights or self.sigma):
            return rows, data.notes
        check_domain(rows, given.operations)
        return self._weighted_rows(rows, given)

    def _weighted_rows(self, rows: Rows, given: ParsedFormula) -> tuple[Rows, tuple[str, ...]]:
        signs = rows.signs(given.expr)
        for row in map(int, np.flatnonzero(~np.isin(signs, (1,) if self.sigma else (0, 1)))):
            fields = {
                "place": rows.data.place(row),
                "formula": plain(given.typed),
                "cells": row_text(rows, given.expr, row) or "—",
            }
            if self.sigma:
                raise DataError(
                    _("{place}: the standard deviation {formula} is not positive ({cells}).", **fields)
                )
            raise DataError(_("{place}: the weight {formula} is negative ({cells}).", **fields))
        dropped = np.flatnonzero(signs == 0)
        if len(dropped) == rows.n:
            raise NoRowsError(_("Every weight is zero, so there is nothing to fit."))
        if not len(dropped):
            return rows, rows.data.notes
        places = [rows.data.place(int(row)) for row in dropped[:_MOST_NAMED_ROWS]]
        note = ngettext(
            "{n} row has weight zero and is no observation: {places}.",
            "{n} rows have weight zero and are no observations: {places}.",
            len(dropped),
            places=joined([*places, "…"] if len(dropped) > len(places) else places, "; "),
        )
        return Rows(rows.data.take(np.flatnonzero(signs)), self.comparisons), (*rows.data.notes, note)


def _past_linearising(error: DomainError, rows: Rows, scale: Scale) -> DomainError:
    """The model has a value in every row, and its linear form has none."""
    fields = {"error": error.message, "place": getattr(error.message, "fields", {}).get("place")}
    for expr in scale.signed if isinstance(scale, LinearForm) else ():
        if {-1, 1} <= set(rows.signs(expr).tolist()):
            message = _(
                "{error} {formula} has both signs, so neither it nor its opposite has a logarithm in every "
                "row. Use {@direct=True} to fit the model as it stands.",
                formula=plain(ordered(expr)),
                **fields,
            )
            return DomainError(message)
    return DomainError(_("{error} Use {@direct=True} to fit the model as it stands.", **fields))


def _check_size(data: Dataset, formulas: Sequence[ParsedFormula]) -> None:
    """Long cells and high powers are each allowed, but together they would exhaust the memory."""
    for formula in formulas:
        for name in formula.names.keys() & data.columns.keys():
            if formula.degree * height_bits(data.columns[name]) * math.log10(2) > MOST_TERM_DIGITS:
                message = _(
                    "With the long numbers of {name}, a term would have more than {limit} digits.",
                    name=name,
                    limit=MOST_TERM_DIGITS,
                )
                raise LimitError(message, formula.source, formula.names[name])
