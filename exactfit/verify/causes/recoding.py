"""The variable was coded in another way, or exchanged with the response."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np
import sympy
from flint import fmpq

from exactfit.data.dataset import Dataset
from exactfit.errors import ExactFitError
from exactfit.estimators.linear.regression import Regression
from exactfit.i18n import _
from exactfit.numbers.columns import Column, Scaled
from exactfit.numbers.enclosed import rounded
from exactfit.numbers.value import Value
from exactfit.problem.points import Computed
from exactfit.stats.catalogue import refer
from exactfit.stats.statistics import Statistics, once_per_fit
from exactfit.verify.causes import priors
from exactfit.verify.causes.guess import Case, Guess, by_fit, figure_of, refitted
from exactfit.verify.claim import Claim


def on_data(case: Case, how: str, data: Dataset, tries: float, columns: Mapping[str, Column] = {}) -> Guess:
    """The figures belong to `data`, with `columns` in place of its own."""
    changed = replace(data, columns={**data.columns, **columns})
    return refitted(case, "different-data", how, tries, data=changed, table=None)


@once_per_fit  # a whole class is tried with the same codes
def _coded(stats: Statistics, name: str, scale: fmpq, shift: fmpq) -> tuple[Column, Statistics]:
    data = stats.problem.data
    assert data is not None
    column = data.columns[name] * Scaled.constant(scale, data.n) + Scaled.constant(shift, data.n)  # type: ignore[operator]
    changed = replace(data, columns={**data.columns, name: column})
    return column, Statistics(Regression(replace(stats.problem, data=changed, table=None)))


def _recoded(case: Case, data: Dataset, name: str, scale: fmpq, shift: fmpq, tries: float) -> Guess:
    """x becomes scale·x + shift, also in the points of forecasts."""
    column, fit = _coded(case.stats, name, scale, shift)

    def moved(claim: Claim) -> Claim:
        if claim.quantity.statistic.takes != "point":
            return claim
        (point,) = claim.arguments
        settings = tuple(
            (
                key,
                (Value.of(cell) * scale + shift).simplest
                if key == name and not isinstance(cell, Computed)
                else cell,
            )
            for key, cell in point.settings
        )
        return replace(claim, quantity=refer(claim.key, replace(point, settings=settings)))

    how = _(
        "{name} was coded as {first}; {second}; …, not as {given}; {next}; ….",
        name=sympy.Symbol(name),
        first=Value.of(column[0]),
        second=Value.of(column[1]),
        given=Value.of(data.columns[name][0]),
        next=Value.of(data.columns[name][1]),
    )
    guess = by_fit("different-data", how, fit, tries)
    return replace(guess, value=lambda claim: guess.value(moved(claim)), moved=moved)


def recoded(case: Case) -> Iterator[Guess]:
    data, model = case.stats.problem.data, case.stats.model
    if data is None or not case.quick_to_refit or len(model.regressors) != 1 or data.n < 2:
        return
    name, one = model.regressors[0], fmpq(1)
    column = data.columns.get(name)
    if not isinstance(column, Scaled) or column[0] == column[1]:
        return
    first, step, middle = column[0], column[1] - column[0], (column[0] + column[data.n - 1]) / 2
    codes = [(scale, start - first * scale) for scale in (1 / step, one) for start in (1, 0)]
    codes += [(scale, -middle * scale) for scale in (one, 1 / step, 2 / step)]
    codes += [(one, fmpq(-century)) for century in (1900, 2000) if century <= first < 2100]
    for scale, shift in dict.fromkeys(codes):
        with suppress(ExactFitError):
            yield _recoded(case, data, name, scale, shift, priors.RECODED)
    yield from _numbered(case, data, name)
    # Any whole shift: the one that would give a printed coefficient, if that moves in step with it.
    for verdict in [each for each in case.wrong if each.claim.key == "param"][:3]:
        with suppress(ExactFitError):
            shifted = _recoded(case, data, name, one, one, 1).value(verdict.claim) or verdict.value
            slope, error = shifted - verdict.value, figure_of(verdict).value - verdict.value
            if slope.ball(64) != 0 and (shift := rounded(error / slope, 0)):
                yield _recoded(case, data, name, one, shift, priors.ANY_SHIFT * min(int(abs(shift)), 10**9))


def _numbered(case: Case, data: Dataset, name: str) -> Iterator[Guess]:
    how = _(
        "The row numbers 1, 2, 3, … were used for {name}, as in Excel's line chart.", name=sympy.Symbol(name)
    )
    with suppress(ExactFitError):
        yield on_data(case, how, data, priors.NUMBERED, {name: Scaled.of(np.arange(1, data.n + 1))})


def axes_exchanged(case: Case) -> Iterator[Guess]:
    data, names = case.stats.problem.data, list(case.stats.model.variables)
    if data is not None and case.quick_to_refit and len(names) == 2 and not data.labels:
        y, x = names
        how = _("{x} and {y} were exchanged.", x=sympy.Symbol(x), y=sympy.Symbol(y))
        yield on_data(case, how, data, priors.AXES, {x: data.columns[y], y: data.columns[x]})
