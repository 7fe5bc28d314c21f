"""Linear equality constraints, as rows over the coefficients."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, repeat

import sympy

from exactfit.errors import ModelError
from exactfit.i18n import _
from exactfit.model import LinearForm, Model
from exactfit.model.scale import FITTED
from exactfit.model.separate import Entangled, isolate, separate
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.value import Value, value_of
from exactfit.problem.points import point_rows, read_point, split_arguments
from exactfit.syntax import ParsedFormula, Vocabulary, parse_equation
from exactfit.syntax.latex import plain_text
from exactfit.syntax.printing import plain


@dataclass(frozen=True, eq=False)
class Constraint:
    """Σ row[j]·coefficient[j] = value."""

    text: str
    row: list[Value]
    value: Value


def read_constraints(texts: Sequence[str], model: Model, symbols: Sequence[str]) -> list[Constraint]:
    form = model.require_linear()
    constraints = [_constraint(text, model, form, symbols) for text in texts]
    if constraints:
        _check_consistent(constraints, len(form.terms))
    return constraints


def _constraint(text: str, model: Model, form: LinearForm, symbols: Sequence[str]) -> Constraint:
    """`a + b = 1`, or a point on the curve: `y(2) = 5`, `(2, 5)` or `x=2, y=5`."""
    text = plain_text(text)
    point = as_point(text, model)
    if point is not None:
        response, target = _response_name(model), form.target
        if response and response not in model.variables:  # the point gives the curve's own value
            target = isolate(form.back, sympy.Symbol(response), FITTED) - form.offset
        names = list(dict.fromkeys([*model.variables, *filter(None, [response])]))
        rows = point_rows(model, read_point(point, names, model, symbols), [*form.terms, target])
        return Constraint(text.strip(), [rows.value(term, 0) for term in form.terms], rows.value(target, 0))
    left, right = parameter_equation(text, model, symbols)
    multiples = _over_coefficients(left.expr - right.expr, form)
    if multiples is None:
        unknowns = ", ".join(plain(definition) for definition in form.definitions.values())
        raise ModelError(
            _("The constraint is not linear in {unknowns}.", unknowns=unknowns), text, (0, len(text))
        )
    *row, constant = (value_of(each, {}) for each in multiples)
    return Constraint(f"{plain(left.typed)} = {plain(right.typed)}", row, -constant)


def parameter_equation(
    text: str, model: Model, symbols: Sequence[str] = ()
) -> tuple[ParsedFormula, ParsedFormula]:
    """The two sides of an equation in the parameters."""
    names = [parameter.name for parameter in model.parameters]
    if re.search(r"[<>≤≥≠]", text):
        raise ModelError(
            _("A constraint is an equation; inequalities are not supported."), text, (0, len(text))
        )
    if text.count("=") > 1:
        raise ModelError(_("Give one equation for each {@constraints}."), text, (0, len(text)))
    left, right = parse_equation(
        text, Vocabulary(whole=[*names, *symbols], constants_only=True, constants=model.constants)
    )
    for side in (left, right):
        for name in (name for name in side.names if name not in names and name not in symbols):
            message = _("{name} is not a parameter. A point is written as y(2) = 5.", name=name)
            raise ModelError(message, text, side.names[name])
    return left, right


def _response_name(model: Model) -> str | None:
    """A function that is approximated on an interval has no name of its own, so it goes by y."""
    if model.implicit:  # the last coordinate of a point
        return model.regressors[-1]
    unnamed = ("f" if "y" in model.variables else "y") if len(model.variables) == 1 else None
    return next((name for name in model.left.names if name not in model.regressors), unnamed)


def as_point(text: str, model: Model) -> str | None:
    """The point as `x=2; y=5`, if the constraint names one."""
    response = _response_name(model)
    regressors = [name for name in model.regressors if name != response]
    call = re.fullmatch(r"\s*(`[^`]+`|\w+)\s*\((.*)\)\s*=([^=]+)", text)
    pair = re.fullmatch(r"\s*(?:through\s*)?\(([^=]*)\)\s*", text)
    if call and response and call[1].strip("`") in (response, "predict"):
        values = [*split_arguments(call[2], len(regressors)), f"`{response}`={call[3]}"]
    elif pair and response:
        values = split_arguments(pair[1], len(regressors) + 1)
    else:
        return text if text.count("=") > 1 and text.partition("=")[0].strip(" `") in model.variables else None
    names = chain(regressors, repeat(response))
    return "; ".join(
        part if "=" in part else f"`{name}`={part}" for name, part in zip(names, values, strict=False)
    )


def linear_multiples(expr: sympy.Expr, unknowns: Sequence[sympy.Symbol]) -> list[sympy.Expr] | None:
    """What multiplies each unknown, and then the constant term; None unless `expr` is linear in them."""
    try:
        groups = separate(expr, set(unknowns))
    except Entangled:
        return None
    keys = (*unknowns, sympy.S.One)
    return [groups.get(key, sympy.S.Zero) for key in keys] if groups.keys() <= set(keys) else None


def _over_coefficients(difference: sympy.Expr, form: LinearForm) -> list[sympy.Expr] | None:
    """The constraint over the coefficients: b/a = 2 clears its fraction, and a = 3 becomes ln a = ln 3."""
    unknowns = set(form.coefficients)
    restated = difference.xreplace(form.parameters)
    attempts = [restated, restated.as_numer_denom()[0]]
    held = restated.free_symbols & unknowns
    if len(held) == 1 and (value := isolate(restated, sympy.S.Zero, *held)) is not None:
        attempts.append(next(iter(held)) - value)
    for attempt in attempts:
        if attempt.has(sympy.I, sympy.zoo, sympy.nan) or (held and not attempt.free_symbols & unknowns):
            raise ModelError(
                _(
                    "No parameters of the linearised model can meet {constraint} = 0.",
                    constraint=plain(difference),
                )
            )
        if multiples := linear_multiples(attempt, form.coefficients):
            return multiples
    return None


def _contradictory(constraints: Sequence[Constraint], width: int) -> bool:
    return width in ValueMatrix.of([[*each.row, each.value] for each in constraints], width + 1).reduced()[1]


def _check_consistent(constraints: Sequence[Constraint], width: int) -> None:
    """Name a smallest set of constraints that cannot all hold."""
    if not _contradictory(constraints, width):
        return
    guilty = list(constraints)
    for constraint in reversed(constraints):
        others = [other for other in guilty if other is not constraint]
        if _contradictory(others, width):
            guilty = others
    if len(guilty) == 1:
        raise ModelError(_("The constraint {constraint} can never hold.", constraint=guilty[0].text))
    raise ModelError(
        _(
            "These constraints contradict each other: {constraints}.",
            constraints="; ".join(each.text for each in guilty),
        )
    )
