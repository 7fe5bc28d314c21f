"""The first step: the problem and its data."""

from __future__ import annotations

import re
from typing import cast

import sympy

from exactfit.errors import ExactFitError
from exactfit.explain import formulas as f
from exactfit.explain.derivation.notation import (
    GAP,
    Notation,
    abridged,
    braced,
    dated,
    printed_places,
    row_equation,
)
from exactfit.explain.given import figure_list
from exactfit.explain.steps import (
    Block,
    Chain,
    Content,
    Paragraph,
    System,
    Table,
    chain,
    equation,
    listed,
    paragraph,
)
from exactfit.explain.tables import cell, data_names, headed_lines, ordinals_line
from exactfit.i18n import Message, _, filled, joined, ngettext
from exactfit.problem.points import split_arguments
from exactfit.problem.problem import Problem
from exactfit.problem.rows import Rows
from exactfit.stats import Statistics
from exactfit.syntax import Vocabulary, parse_equation, parse_formula

_MOST_ROWS, _KEPT_ROWS = 30, 9
_MOST_COLUMNS = 12
_DATA = _("The data")


def constraint_remarks(problem: Problem) -> list[Message]:
    texts = joined((_constraint(problem, text) for text in problem.constraints), "; ")
    return [_("The solution must satisfy {constraints}.", constraints=texts)] if problem.constraints else []


def _constraint(problem: Problem, text: str) -> Content:
    """As a formula; a point that is not written like y(2) = 5 stays as it was typed."""
    vocabulary = Vocabulary(
        whole=[*(name.name for name in problem.model.parameters), *problem.symbols], constants_only=True
    )
    call = re.fullmatch(r"\s*(\w+)\s*\((.*)\)\s*=([^=]+)", text)
    try:
        if call and call[1] in problem.model.variables:
            *point, value = (
                parse_formula(part, vocabulary).typed
                for part in (*split_arguments(call[2], len(problem.model.regressors)), call[3])
            )
            return equation(f.call(call[1], *point), value)
        return equation(*(side.typed for side in parse_equation(text, vocabulary)))
    except ExactFitError:
        return text


def model_chain(problem: Problem) -> Chain:
    right = problem.model.right.typed
    right = f.total(*abridged(right.args, f.DOTS, _MOST_COLUMNS)) if right.is_Add else right
    return chain(dated(problem.model, problem.model.left.typed), dated(problem.model, right))


def parameter_list(problem: Problem) -> Message:
    return listed(abridged(problem.model.parameters, "…", _MOST_COLUMNS))


def task(stats: Statistics, opening: Message) -> list[Block]:
    problem, names = stats.problem, parameter_list(stats.problem)
    if over := problem.over:
        ends = sympy.Interval(over.low, over.high) if over.low.is_number and over.high.is_number else None
        interval = (
            chain(over.variable, "∈", ends) if ends else chain(over.low, "≤", over.variable, "≤", over.high)
        )
        sentence = _(
            "Find {names} that give the best approximation, in the mean square, for {interval}:",
            names=names,
            interval=interval,
        )
        return [Paragraph(sentence), Chain(model_chain(problem).members, ("≈",))]
    n, data = stats.source.n or 0, _data(stats)
    if problem.given:
        rows, data = _("from these figures:"), [figure_list(problem.given)]
    elif data:
        rows = ngettext("from {n} observation:", "from {n} observations:", n)
    else:
        rows = ngettext("from the sums over {n} observation.", "from the sums over {n} observations.", n)
    return [Paragraph(filled(opening, names=names)), model_chain(problem), Paragraph(rows), *data]


def _data(stats: Statistics) -> list[Block]:
    if stats.source.listed is None:
        return []
    data = stats.source.listed.data
    rows = printed_places(data.n, _MOST_ROWS, _KEPT_ROWS)
    shown = abridged(data_names(stats.model, data), "", _MOST_COLUMNS)
    gap: list[Content] = [f.DOTS] * (len(rows) + 1)
    lines = [line for name in shown for line in (headed_lines(stats, name, rows) if name else [gap])]
    numbers = ordinals_line(data, rows)
    if (len(lines) <= 3 and len(lines) == len(shown)) or len(rows) < len(lines):
        return [Table([], [numbers, *lines] if data.skips_numbers else lines, caption=_DATA)]
    header, *body = zip(numbers, *lines, strict=True)
    return [Table(header, body, caption=_DATA)]


def system(stats: Statistics) -> Chain | System:
    form, rows = stats.problem.model.require_linear(), cast(Rows, stats.source.rows)

    def line(row: int) -> Chain:
        exprs = (*abridged(form.terms, None), form.target)
        numbers = [f.DOTS if expr is None else cell(rows.value(expr, row).form) for expr in exprs]
        return row_equation(numbers, abridged(form.coefficients, f.DOTS))

    return braced(
        [GAP if row is None else line(row) for row in printed_places(rows.n, _MOST_COLUMNS, _KEPT_ROWS)]
    )


def column_names(problem: Problem) -> list[Message]:
    return [
        _("Here {name} is the column “{column}”.", name=sympy.Symbol(name), column=column)
        for name, column in problem.model.variables.items()
        if name != column
    ]


def dummies(notation: Notation) -> list[Block]:
    sentences = [
        _(
            "The dummy variable {letter} is 1 where {condition} holds, and 0 elsewhere.",
            letter=letter,
            condition=name,
        )
        for name, letter in notation.dummies.items()
    ]
    return paragraph(sentences)
