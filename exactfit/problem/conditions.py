"""The condition that rows must meet: comparisons joined by and, or and not."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from exactfit.data import CellTable, Dataset
from exactfit.data.categories import Labels
from exactfit.errors import ModelError
from exactfit.i18n import _
from exactfit.model.binding import read_expression
from exactfit.numbers.columns import Array
from exactfit.problem.dates import MIRRORED, compared_with_date, span_in, with_dates
from exactfit.problem.domain import check_domain
from exactfit.problem.rows import Rows
from exactfit.syntax import ParsedFormula
from exactfit.syntax.limits import check_depth, check_length
from exactfit.syntax.nodes import Condition, Indicator
from exactfit.syntax.r_formulas import masked
from exactfit.syntax.shifts import closing_bracket, with_shifts
from exactfit.syntax.words import closest

_JOINS: dict[Literal["or", "and"], str] = {"or": r"\b(?:or|или)\b|\|\|?", "and": r"\b(?:and|и)\b|&&?"}
_NOT = re.compile(r"(?:not|не)\b|!(?!=)", re.IGNORECASE)
_RELATION = r"[<>=!]=|<>|[<>=≤≥≠]"
_MEMBER = re.compile(r"(.*?\S)\s++(not\s++)?(?:in|%in%)\s*c?[(\[{](.+)[)\]}]", re.DOTALL)
_WORDS = re.compile(r"\w[\w\s.+-]*")


@dataclass(frozen=True)
class Filter:
    """A comparison, or else `parts` joined by `operator`."""

    operator: Literal["and", "or", "not", "comparison"]
    parts: Sequence[Filter] = ()
    comparison: ParsedFormula | None = None

    def formulas(self) -> Iterator[ParsedFormula]:
        if self.comparison:
            yield self.comparison
        for part in self.parts:
            yield from part.formulas()

    def truth(self, data: Dataset, gaps: Mapping[str, Array], asked: Array) -> Array:
        """1 or -1 for each of the rows `asked`; 0 where a missing value leaves it open, and in the others.

        A row that one part settles is not put to the next, so x > 0 and ln(x) < 1 has a value everywhere.
        """
        if self.comparison:
            return _compared(self.comparison, data, gaps, asked)
        if self.operator == "not":
            return -self.parts[0].truth(data, gaps, asked)
        sign = 1 if self.operator == "and" else -1
        least = asked.astype(np.int8)
        for part in self.parts:
            still = asked & (least >= 0)
            least = np.where(still, np.minimum(least, sign * part.truth(data, gaps, still)), least)
        return sign * least


def _compared(formula: ParsedFormula, data: Dataset, gaps: Mapping[str, Array], asked: Array) -> Array:
    known = np.flatnonzero(asked & ~np.any([gaps[name] for name in formula.names if name in gaps], axis=0))
    truth = np.zeros(data.n, np.int8)
    if len(known):
        part = data.only(formula.names).take(known)
        check_domain(Rows(part), formula.operations)
        truth[known] = 2 * Rows(part, formula.comparisons).signs(formula.expr) - 1
    return truth


def _cuts(text: str, pattern: str) -> list[str]:
    """The parts between the matches that are outside brackets and quotes, and those matches between them."""
    parts, depth, start = [], 0, 0
    for found in re.finditer(rf"[()\[\]{{}}]|({pattern})", masked(text), re.IGNORECASE):
        depth += (found[0] in "([{") - (found[0] in ")]}")
        if found[1] and not depth:
            parts += [text[start : found.start()].strip(), found[0]]
            start = found.end()
    return [*parts, text[start:].strip()]


def read_filter(text: str, table: CellTable, depth: int = 0) -> Filter:
    check_length(text)
    text = text.strip()
    check_depth(depth)
    for operator, pattern in _JOINS.items():
        if len(parts := _cuts(text, pattern)[::2]) > 1:
            if not all(parts):
                raise _no_condition(text)
            return Filter(operator, [read_filter(part, table, depth + 1) for part in parts])
    if negation := _NOT.match(text):
        return Filter("not", [read_filter(text[negation.end() :], table, depth + 1)])
    if text.startswith("(") and closing_bracket(text, 1) == len(text) - 1:
        return read_filter(text[1:-1], table, depth + 1)
    if member := _MEMBER.fullmatch(text):
        values = _cuts(member[3], ";" if ";" in masked(member[3]) else ",")[::2]
        among = Filter("or", [_comparison(member[1], "==", value, table) for value in values])
        return Filter("not", [among]) if member[2] else among
    parts = _cuts(text, _RELATION)
    if len(parts) == 1 or not all(parts):
        raise _no_condition(text)
    triples = zip(parts[::2], parts[1::2], parts[2::2], strict=False)
    return Filter("and", [_comparison(*triple, table) for triple in triples])


def _no_condition(text: str) -> ModelError:
    message = _(
        'A condition is a comparison, such as year >= 2000 or soil == "clay"; and, or and not join them.'
    )
    return ModelError(message, text, (0, len(text)))


def _comparison(left: str, relation: str, right: str, table: CellTable) -> Filter:
    """A shell eats quotes, so a word that is no column is a label beside a column of text."""
    relation, columns, name = "!=" if relation == "<>" else relation, table.names, left.strip("`")
    if right.strip("`") in columns and name not in columns and span_in(table, right.strip("`"), left):
        return _comparison(right, MIRRORED.get(relation, relation), left, table)
    span = span_in(table, name, right) if name in columns else None
    if span and span[0] < span[1] and relation not in MIRRORED:  # date == 2020-03 holds all through March
        within = Filter("and", [_comparison(left, side, right, table) for side in (">=", "<=")])
        return within if relation in ("=", "==") else Filter("not", [within])
    if span and (counted := compared_with_date(table, name, relation, right)):
        relation, right = counted
    elif (
        name in columns
        and right not in columns
        and _WORDS.fullmatch(right)
        and table.holds(name) != "numbers"
    ):
        right = f'"{right}"'
    text = f"({f'`{left}`' if left in columns else left} {relation} {right})"
    if with_shifts(text, columns)[1]:
        raise ModelError(_("A condition cannot hold a lag."), text, (1, len(text) - 1))
    formula = read_expression(text if span else with_dates(text, table), columns)
    if not isinstance(formula.expr, Indicator) or not formula.names:
        raise _no_condition(text)
    return Filter("comparison", comparison=formula)


def check_labels(comparisons: Mapping[Indicator, Condition], data: Dataset) -> None:
    """A label that differs from the table's only by a slip would give a silent column of zeros."""
    for comparison in comparisons.values():
        if isinstance(comparison.right, str):
            labels = Labels.of(data.labels[comparison.left.name]).present
            if comparison.right not in labels and (meant := closest(comparison.right, labels, cutoff=0.8)):
                raise ModelError(
                    _(
                        'No row has {column} == "{label}". Did you mean "{meant}"?',
                        column=comparison.left.name,
                        label=comparison.right,
                        meant=meant,
                    )
                )
