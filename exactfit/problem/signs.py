"""On which side of zero the data lie, where a model is fitted through a logarithm."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

import sympy

from exactfit.errors import ExactFitError
from exactfit.problem.problem import Problem
from exactfit.problem.rows import Rows

_VOTING_ROWS = 25


def with_signs_of_data(problem: Problem) -> Problem:
    """Most of the first rows decide, so that a row with the other sign is the one that gets named."""
    form, negatives = problem.model.linear, problem.kept.negatives if problem.kept else frozenset()
    if form is not None and form.signed:
        with suppress(ExactFitError):  # a fault in the data is named when the sums are taken
            if (rows := _sample(problem)) is not None:
                negatives = frozenset(expr for expr in form.signed if _mostly_negative(rows, expr))
    return replace(problem, model=replace(problem.model, negatives=negatives)) if negatives else problem


def _sample(problem: Problem) -> Rows | None:
    if problem.data is not None:
        return problem.weighted_rows(problem.data)[0].take(slice(_VOTING_ROWS))
    if problem.over:
        from exactfit.problem.sources.interval import Interval

        return Interval(problem.over, sympy.S.One, problem.comparisons).samples
    return None


def _mostly_negative(rows: Rows, expr: sympy.Expr) -> bool:
    signs = rows.signs(expr)
    return bool((signs == -1).sum() > (signs == 1).sum())
