"""Reading those arguments of a statistic that cannot hold another statistic."""

from __future__ import annotations

import re

import sympy

from exactfit.data.categories import Labels
from exactfit.errors import OptionError
from exactfit.i18n import _
from exactfit.model.binding import read_expression
from exactfit.problem.constraints import as_point, parameter_equation
from exactfit.problem.points import Point, split_arguments
from exactfit.stats.argument_kinds import DataFormula, Restriction, Split
from exactfit.stats.catalogue import Reference, quoted
from exactfit.stats.statistics import Statistics
from exactfit.syntax import Vocabulary
from exactfit.syntax.shifts import with_shifts
from exactfit.syntax.words import LABEL, closest


def spelt(stats: Statistics, text: str) -> str:
    return Vocabulary(whole=[*stats.places, *stats.model.variables]).spelling(text.strip("`"))


def read_restrictions(stats: Statistics, text: str) -> tuple[Restriction, ...] | None:
    """b = c = 0 is two of them."""
    restrictions = []
    for part in split_arguments(text, text.count("=")):
        *lefts, right = (side.strip() for side in part.split("="))
        if not lefts or not all([*lefts, right]):
            return None
        for equation in (f"{left}={right}" for left in lefts):
            is_point = as_point(equation, stats.model) is not None
            sides = () if is_point else parameter_equation(equation, stats.model, stats.problem.symbols)
            restrictions.append(Restriction(equation, tuple(side.typed for side in sides)))
    return tuple(restrictions)


def read_split(stats: Statistics, text: str) -> tuple[Split] | None:
    parts = re.fullmatch(r"(.+?)(?:[,;]\s*drop\s*=\s*([0-9]{1,12}))?", text, re.DOTALL)
    if not parts or len(split_arguments(parts[1])) > 1 or parts[1].startswith("drop="):
        return None
    return (Split(read_data_formula(stats, parts[1]), int(parts[2] or 0)),)


def without_counts(stats: Statistics, reference: Reference) -> Reference:
    """Books print Σf·x and its mean; no other statistic of the counts is one of the observations."""
    formulas = [each.expr for each in reference.arguments if isinstance(each, DataFormula)]
    count = stats.problem.count
    if stats.problem.counts and reference.key not in ("sum", "mean") and any(e.has(count) for e in formulas):
        raise OptionError(_("{name} holds the counts, which only sum and mean can take.", name=count))
    return reference


def read_data_formula(stats: Statistics, text: str) -> DataFormula:
    problem = stats.problem
    used = (
        name for formula in problem.formulas for name in formula.names if name not in stats.estimate.params
    )
    names = [*used, *(problem.table.names if problem.table else ())]
    names += [each.name for each in with_shifts(text, problem.table.names)[1]] if problem.table else []
    names += [problem.over.variable.name] if problem.over else []
    names += map(str, problem.given.moments.variables if problem.given else ())
    parsed = read_expression(text, [*dict.fromkeys(names)], problem.symbols, stats.model.constants)
    return DataFormula(parsed.expr, parsed.typed, (parsed,))


def variable_meant(stats: Statistics, name: str) -> sympy.Symbol:
    """A parameter stands for the variable of its term, if no other term has that."""
    if name in stats.places and name not in stats.model.variables:
        terms = list(stats.scale.gradient)
        own = terms.pop(stats.places[name]).free_symbols & {*map(sympy.Symbol, stats.model.regressors)}
        if len(own) == 1 and not any(term.has(*own) for term in terms):
            return own.pop()
    return sympy.Symbol(name)


def refuse_slips(stats: Statistics, point: Point) -> None:
    """A mistyped label would pass for one that the model does not single out."""
    for name, cell in point.settings:
        if isinstance(cell, str) and stats.problem.data and name not in stats.model.levels:
            labels = Labels.of(stats.problem.data.labels[name]).present
            if cell not in labels and (meant := closest(cell, labels, cutoff=0.7)):
                message = _(
                    'No row has {column} == "{label}". Did you mean "{meant}"?',
                    column=name,
                    label=cell,
                    meant=meant,
                )
                raise OptionError(message)


def in_own_names(stats: Statistics, text: str) -> str:
    """y(5) and predict(x=5), in a problem that has other names for them and no other use for the letters."""
    model, problem = stats.model, stats.problem
    taken = {*stats.places, *model.variables, *problem.symbols, *(each.name for each in model.constants)}
    taken |= {*(problem.table.names if problem.table else ())}
    sole = {"x": model.regressors, "y": model.responses}

    def own(found: re.Match[str]) -> str:
        names = [] if (letter := found[2] and found[2].replace("ŷ", "y")) in (None, *taken) else sole[letter]
        return quoted(names[0]) if len(names) == 1 else found[0]

    renamed = re.sub(rf"(`[^`]*`|{LABEL})|(?<!\w)([xyŷ])(?=\s*=(?!=)|\(|(?<=\(x)\))", own, text)
    return text if renamed == text else renamed  # which has lost its places in any LaTeX
