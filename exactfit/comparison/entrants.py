"""The models that are compared, posed on the same rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from exactfit.errors import ModelError, OptionError
from exactfit.i18n import _
from exactfit.model.families import family_name, names_a_family
from exactfit.options import declared
from exactfit.problem.building import pose
from exactfit.problem.problem import Problem
from exactfit.problem.request import Request

# The other options belong to one model, or give fits that have no order.
_OF_ONE_FIT = ("constraints", "params", "over", "symbols", "direct", "start", "loss", "sigma_x")
SHARED_OPTIONS = [name for name in declared(Request) if name not in _OF_ONE_FIT]
FAMILY_LABELS = {
    "linear": _("linear"),
    "proportional": _("proportional"),
    "quadratic": _("quadratic"),
    "cubic": _("cubic"),
    "logarithmic": _("logarithmic"),
    "hyperbolic": _("hyperbolic"),
    "exponential": _("exponential"),
    "growth": _("growth"),
    "power": _("power"),
    "inverse": _("inverse"),
    "saturation": _("saturation"),
    "s-curve": _("s-curve"),
}


@dataclass(frozen=True)
class Entrant:
    name: str  # a family as `fit` takes it, or the user's equation
    problem: Problem

    @property
    def label(self) -> str:
        return FAMILY_LABELS.get(self.name, self.name)


def entrants(request: Request, models: Sequence[str], only: Sequence[str] | None = None) -> list[Entrant]:
    """The standard families, or `only` those, and `models`, on the data of a request for a straight line."""
    if request.given is not None:
        raise OptionError(_("Comparing models needs the rows of the data, and only figures are given."))
    if request.data is None:
        raise OptionError(_("Give the data on which to compare the models."))
    line = pose(request)
    xs, (response,) = line.model.regressors, line.model.left.names
    for name in only or ():
        if not names_a_family(name):
            message = _(
                "{name} is not a family. {@only} takes names such as {example}; "
                "an equation is added as a model.",
                name=name,
                example="linear,power,poly:4",
            )
            raise OptionError(message)
    standard = list(FAMILY_LABELS) if len(xs) == 1 and not line.model.levels else ["linear"]
    if not (wanted := [*(standard if only is None else only), *models]):
        raise OptionError(_("{@only} names no family, so there is nothing to compare."))
    problems = {}
    for model in wanted:
        if names_a_family(model):
            _family, colon, number = "".join(model.split()).partition(":")
            name = family_name(model) + colon + number
            problems[name] = pose(replace(line.request, model=model, x=xs, y=response))
        else:
            problem = pose(replace(line.request, model=model, x=(), y=None))
            _check_response(problem, line.model.variables[response])
            problems[problem.model.text] = problem
    return list(map(Entrant, problems, _on_the_same_rows(list(problems.values()))))


def _check_response(problem: Problem, column: str) -> None:
    model = problem.model
    variable = model.as_variable(model.right.expr)[0]
    if not variable.is_Symbol or model.variables.get(variable.name) != column:
        message = _(
            "{model} cannot be ranked with the others: its left side must be {y}, "
            "or a function of it that can be undone.",
            model=model.text,
            y=column,
        )
        raise ModelError(message)


def _on_the_same_rows(problems: list[Problem]) -> list[Problem]:
    """A row with a gap in a column that any model uses is left out of all."""
    used = [
        [[problem.model.variables.get(name, name) for name in names] for names in (data.columns, data.labels)]
        for problem in problems
        if (data := problem.data)
    ]
    numbers, labels = (tuple(dict.fromkeys(chain(*kind))) for kind in zip(*used, strict=True))
    some_lack_a_column = any(len({*own[0], *own[1]}) < len({*numbers, *labels}) for own in used)

    def on_shared_rows(problem: Problem) -> Problem:
        request = replace(problem.request, also_needed=(numbers, labels), direct=problem.model.linear is None)
        return pose(request) if some_lack_a_column else replace(problem, request=request)

    alike = list(map(on_shared_rows, problems))
    if len({problem.data.n for problem in alike if problem.data}) > 1:
        raise ModelError(
            _("These models leave out different rows. Write their lags alike, as in y(t) - y(t-1).")
        )
    return alike
