"""Starting values: the user's, else the linearised fit's, else a search's."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np

from exactfit.data import read_number
from exactfit.errors import ExactFitError, OptionError
from exactfit.i18n import _
from exactfit.model import Model
from exactfit.numbers.columns import Array
from exactfit.numbers.value import Value
from exactfit.solve.direct.objective import Objective
from exactfit.solve.direct.search import search
from exactfit.solve.regression import Regression

Origin = Literal["given", "linearised", "search"]


@dataclass(frozen=True)
class Start:
    """`origin` says where the values that the user did not give came from."""

    values: list[Value]
    origin: Origin

    @property
    def floats(self) -> Array:
        return np.array([float(value) for value in self.values])


def read_start(start: Mapping[str, object] | None, model: Model) -> dict[str, Value]:
    names = [parameter.name for parameter in model.parameters]
    if start is not None and not isinstance(start, Mapping):
        raise OptionError(_("start maps the names of parameters to numbers, such as a: 1."))
    values = {}
    for key, cell in (start or {}).items():
        name = str(key).strip("`")
        if name not in names:
            raise OptionError(
                _(
                    "--start names {name}, which is not a parameter. The parameters are {names}.",
                    name=name,
                    names=", ".join(names),
                )
            )
        with suppress(ExactFitError):
            if math.isfinite(float(value := Value.of(read_number(cell)))):
                values[name] = value
        if name not in values:
            raise OptionError(
                _(
                    "The starting value of {name} must be a number below 1e308, not {value}.",
                    name=name,
                    value=cell,
                )
            )
    return values


def starts(
    objective: Objective, given: Mapping[str, Value], linearised: Regression | None
) -> Iterator[Start]:
    """Points at which the model has a value, in the order in which to try them."""
    names = [unknown.name for unknown in objective.unknowns]
    fixed = {place: float(given[name]) for place, name in enumerate(names) if name in given}

    def completed(points: list[Array], origin: Origin) -> Iterator[Start]:
        for point in points:
            if np.isfinite(objective.cost(point)):
                short = zip(names, _shortened(objective, point), strict=True)
                yield Start([given.get(name) or Value.of(read_number(x)) for name, x in short], origin)

    if len(fixed) == len(names):
        yield from completed([np.array(list(fixed.values()))], "given")
        return
    if linearised is not None:
        with suppress(ExactFitError):  # a parameter that the linearised fit leaves undefined
            point = np.array([float(given.get(name) or linearised.params[name]) for name in names])
            yield from completed([point] * bool(np.isfinite(point).all()), "linearised")
    yield from completed([point for point in search(objective, fixed) if np.isfinite(point).all()], "search")


def _shortened(objective: Objective, point: Array) -> list[float]:
    """With few digits, so that a reader can repeat the first step, but enough to stay as good a start."""
    bearable = 1.1 * objective.cost(point) + 1e-8 * objective.spread
    rounded = ([float(f"{entry:.{digits}g}") for entry in point] for digits in range(4, 17))
    return next((each for each in rounded if objective.cost(np.array(each)) <= bearable), point.tolist())
