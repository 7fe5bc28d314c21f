"""Reading the name of a statistic, such as se(b) or predict(x1=8,x2=275), or a formula such as 3*s/b."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import sympy

from exactfit.data import read_number
from exactfit.data.cells import is_date
from exactfit.data.column_reader import percent_note
from exactfit.errors import DataError, ModelError, OptionError
from exactfit.i18n import _, localised
from exactfit.problem.constants import read_value
from exactfit.problem.domain import cell_text
from exactfit.problem.points import Cell, Point, assignment, label_names, read_point, split_arguments
from exactfit.stats.argument_kinds import Measurement
from exactfit.stats.arguments import (
    in_own_names,
    read_data_formula,
    read_restrictions,
    read_split,
    refuse_slips,
    spelt,
    variable_meant,
    without_counts,
)
from exactfit.stats.calls import as_call, unquoted, with_calls_quoted
from exactfit.stats.catalogue import (
    ARGUMENTS,
    CATALOGUE,
    HYPOTHESES,
    Estimand,
    Expression,
    Reference,
    quoted,
    refer,
)
from exactfit.stats.propagation import estimand, named, of_parameters
from exactfit.stats.spellings import SYNONYMS, is_call, key_of, unknown_name
from exactfit.stats.statistics import Statistics
from exactfit.syntax import Vocabulary, parse_formula
from exactfit.syntax.latex import plain_text
from exactfit.syntax.parser import words
from exactfit.syntax.words import FUNCTIONS, two_readings

_EXAMPLES = {
    "nothing": "", "parameter": "({b})", "two parameters": "({a},{b})", "parameters": "({b})",
    "hypothesis": "({b}=1)", "variable": "({x})", "point": "({x}=6)", "formula": "({x})",
    "two formulas": "({x},{y})", "formulas": "({y},{x},…)", "index": "(1)",
    "estimand": "({a}/{b})", "two estimands": "({a}/{b},{b})", "estimand hypothesis": "({a}/{b}=1)",
    "measurement": "({y}=5)", "number": "(1)", "restrictions": "({a}=0,{b}=1)", "split": "({x},drop=2)",
}  # fmt: skip
# 5 s is not 5·s.
_WITH_UNIT = re.compile(r"[-−+]?[\d.,]+(?:[eE][-+]?\d+)?\s*(?![eE][-+]?\d)[^\W\d]\w*\b(?!\()")
_OF_INVERSE = {
    "se": "se_inverse",
    "margin": "margin_inverse",
    "ci_low": "inverse_low",
    "ci_high": "inverse_high",
}


def read_reference(stats: Statistics, name: str) -> Reference:
    """A name that is neither in the catalogue nor a formula of such names raises OptionError."""
    name = in_own_names(stats, plain_text(name))
    head, inside = as_call(name.strip()) or (name.strip(), None)
    if inside is None:
        is_name = head.isidentifier() or head.lower() in SYNONYMS or head in stats.places
    else:
        is_name = is_call(stats, head, inside) or not (head in FUNCTIONS or head in stats.places)
    if is_name:
        return _read_name(stats, name, head, inside)
    formula = read_formula(stats, name)
    if not formula.ingredients:
        raise unknown_name(name, name)
    if coefficient := _coefficient_for(stats, formula):
        return named(stats, coefficient)
    return formula.lone or refer("formula", formula)


def read_references(stats: Statistics, names: Iterable[str]) -> dict[str, Reference]:
    """For an output, which gives x from y for every solution."""
    found: dict[str, Reference] = {}
    for name in names:
        from exactfit.stats.calibration import each_solution

        several = each_solution(stats, read_reference(stats, name))
        found |= {name: several[0]} if len(several) == 1 else {each.name: each for each in several}
    return found


def _is_whole(stats: Statistics, word: str) -> bool:
    """Only parameters may be run together: ab is a·b, but sb is not s·b."""
    pieces = Vocabulary(stats.places.__contains__).split(word, before_power=False)
    names = (each for each in (word, *pieces) if each not in stats.places)
    return "(" in word or any(key_of(stats, each, None) in CATALOGUE for each in names)


def read_formula(stats: Statistics, text: str) -> Expression:
    """In a formula, a parameter or a declared symbol wins over a statistic of the same name."""
    source, symbols = with_calls_quoted(text.strip(), partial(is_call, stats)), stats.problem.symbols
    try:
        tokens = [token.strip("`") for token in words(source) if token.type in ("NAME", "QUOTED")]
        whole = {each for each in tokens if _is_whole(stats, each)}
        parsed = parse_formula(
            source,
            Vocabulary(stats.places.__contains__, {*whole, *symbols}, True, constants=stats.model.constants),
        )
    except ModelError as error:
        raise OptionError(error.message, error.source, error.span) from None
    if parsed.comparisons:
        raise OptionError(_("A number is wanted here, not a comparison."), text, (0, len(text)))

    def part(name: str) -> Reference:
        if name in stats.places:
            return named(stats, name)
        # A column R is not the statistic r, and ln k of a response k is not of the number of parameters.
        is_response = name in stats.model.responses and parsed.expr == stats.scale.response
        if is_response or (name in stats.model.variables and name not in CATALOGUE):
            raise OptionError(
                _("{name} is a column. Write a statistic of it, such as mean({name}).", name=name)
            )
        return _read_name(stats, name, *(as_call(name) or (name, None)))

    parts = tuple((sympy.Symbol(each), part(unquoted(each))) for each in parsed.names if each not in symbols)
    return Expression(parsed.typed, parts, parsed, text.strip())


def _read_name(stats: Statistics, name: str, head: str, inside: str | None) -> Reference:
    if inside and inside not in stats.places:
        inside = stats.problem.spelt(inside)
    key = key_of(stats, head, inside)
    if key in _OF_INVERSE and (inner := as_call(inside or "")) and key_of(stats, *inner) == "inverse":
        return _read_name(stats, inside or "", *inner).sibling(_OF_INVERSE[key])
    entries = [entry for entry in CATALOGUE.get(key, ()) if entry.takes in _EXAMPLES]
    # leverage(3) is of a row, and var(b) of a parameter.
    entries.sort(key=lambda entry: not any(map(entry.is_of, (int, str, Estimand))))
    for entry in entries:
        if (arguments := _arguments(stats, entry.takes, inside)) is not None:
            return _as_asked(stats, Reference(entry, arguments), head)
    if inside is None and head in stats.places:
        return refer("param", head)
    if entries:
        names, variables = list(stats.estimate.params), [*stats.model.regressors, "x"]
        samples = {
            "a": names[0],
            "b": names[-1],
            "x": variables[0],
            "y": next(iter(stats.model.left.names), "y"),
        }
        usage = ", ".join(key + _EXAMPLES[entry.takes].format(**samples) for entry in entries)
        message = _(
            "{name} cannot be read. Write it like {usage}; the parameters are {names}.",
            name=name,
            usage=usage,
            names=", ".join(names),
        )
        raise OptionError(message)
    raise unknown_name(name, key)


def _as_asked(stats: Statistics, reference: Reference, head: str) -> Reference:
    """x1(y=3, x1=2) would give x2."""
    if reference.key == "inverse" and head.strip("`") in dict(reference.arguments[0].point.settings):
        raise OptionError(_("{name} is to be found, so the point must not give it.", name=head))
    return of_parameters(stats, without_counts(stats, reference))


def _coefficient_for(stats: Statistics, formula: Expression) -> str | None:
    """The letter of the linear coefficient that is this formula, such as ln a or 1/tau."""
    found = (name.name for name, meaning in stats.scale.definitions.items() if meaning == formula.expr)
    return next(found, None) if formula.in_parameters else None


def _parameter(stats: Statistics, text: str) -> str | None:
    """Or a linear coefficient, by its letter or under the name that outputs give it."""
    if (name := spelt(stats, text)) in stats.places:
        return name
    if stats.scale.change != "none" and with_calls_quoted(text, partial(is_call, stats)) == text:
        with suppress(OptionError):
            return _coefficient_for(stats, read_formula(stats, text))
    return None


def _estimand(stats: Statistics, text: str) -> Estimand | None:
    """None unless it is a formula that holds a parameter, or something that follows from them."""
    with suppress(OptionError):
        formula = read_formula(stats, text)
        if any(
            part.statistic.in_coefficients or part.key == "inverse" for _name, part in formula.ingredients
        ):
            return estimand(stats, formula)
    return None


def _arguments(stats: Statistics, takes: str, inside: str | None) -> tuple[Any, ...] | None:
    """None unless the text in brackets is of the kind that the statistic takes."""
    if inside is None or takes == "nothing":
        return () if inside is None and takes == "nothing" else None
    if takes == "restrictions":
        return read_restrictions(stats, inside)
    if takes == "split":
        return read_split(stats, inside)
    kinds = ARGUMENTS[takes]
    count = None if ... in kinds else len(kinds)
    parts = split_arguments(inside, count)
    assigns = assignment(inside)
    read = {str: _parameter, Estimand: _estimand}.get(kinds[0])
    if takes in HYPOTHESES and read:
        subject, _equals, number = inside.rpartition("=")
        if not subject or (tested := read(stats, subject.strip())) is None:
            return None
        return tested, read_number(number.strip(), symbols=stats.problem.symbols)
    if takes == "point":
        is_point = assigns or re.match(r"[-−+.\d]|\w+\(", inside) or is_date(inside)
        return (_point(stats, inside),) if is_point else None
    if takes == "measurement":
        return (_measurement(stats, inside),) if inside else None
    if takes in ("index", "number"):
        return (int(inside),) if re.fullmatch(r"[0-9]{1,12}", inside) else None
    if assigns or count not in (None, len(parts)):
        return None
    if read:
        found = tuple(read(stats, part) for part in parts)
        return None if None in found else found
    if takes == "variable":
        return (variable_meant(stats, spelt(stats, parts[0])),)
    return tuple(read_data_formula(stats, part) for part in parts)


def _point(stats: Statistics, text: str, variables: Sequence[str] | None = None) -> Point:
    """A weight's columns may be given beside the variables, and a sole variable needs no name."""
    variables = stats.model.regressors if variables is None else variables
    given = {each[0] for each in map(assignment, split_arguments(text)) if each}
    bare = not given and len(variables) == 1
    needed = [*variables, *(name for name in stats.problem.weight_columns if name in given)]
    if stats.model.implicit:  # any of its variables may be the one that is asked for
        needed, bare = [name for name in needed if name in given] or needed[:1], not given
    named_text = f"`{variables[0]}`={text}" if bare else text
    point = read_point(named_text, needed, stats.model, (), partial(_cell, stats), stats.problem.timelines)
    refuse_slips(stats, point)
    return replace(point, bare=bare)


def _cell(stats: Statistics, name: str, text: str) -> Cell:
    """A number, a formula in statistics, or a percentage of the variable's mean."""
    if text.endswith("%"):
        return _share_of_mean(stats, name, text)
    try:
        return read_value(text, stats.model.constants, stats.problem.symbols)
    except DataError:
        if not re.search(r"[^\W\d]|\d\s*[+*]\s*\d", text) or _WITH_UNIT.match(text):
            raise
    return read_formula(stats, text)


def _share_of_mean(stats: Statistics, name: str, text: str) -> Expression:
    number, column = text.removesuffix("%").strip(), stats.model.variables.get(name, name)
    share = read_number(number) / 100
    mean, note = f"mean({quoted(name)})", percent_note(column)
    choices = None
    if any(localised(each) == note for each in stats.source.notes):  # the column itself is in percent
        choices = number, f"{cell_text(share)}*{mean}"
    elif number[0] in "+-−":  # a change, or a share
        choices = f"{cell_text(1 + share)}*{mean}", f"{cell_text(share)}*{mean}"
    if choices:
        raise OptionError(two_readings(*(f"{quoted(name)}={each}" for each in choices)), text, (0, len(text)))
    return replace(read_formula(stats, f"({cell_text(share)})*{mean}"), text=text)


def _measurement(stats: Statistics, text: str) -> Measurement:
    """Every variable but one of the right side, and perhaps repeats=3 and solution=2."""
    model, options, rest = stats.model, {}, []
    for part in split_arguments(text):
        name, number = assignment(part) or ("", "")
        if name not in ("repeats", "solution") or name in model.variables or name in options:
            rest.append(part)
        elif re.fullmatch(r"[1-9][0-9]{0,11}", number):
            options[name] = int(number)
        else:
            raise OptionError(_("{name} must be a whole number, 1 or more.", name=name), part, (0, len(part)))
    given = {spelt(stats, each[0]) for each in map(assignment, rest) if each}
    numeric = [name for name in model.regressors if name not in label_names(model)]
    if not numeric:
        raise OptionError(_("The model's right side has no variable to find."))
    unknown = next((name for name in numeric if name not in given), numeric[0])
    variables = [name for name in model.variables if name != unknown]
    if not variables:
        raise OptionError(_("The model's left side has no variable of its own to measure."))
    point = _point(stats, "; ".join(rest), variables)
    return Measurement(replace(point, bare=False), sympy.Symbol(unknown), **options)
