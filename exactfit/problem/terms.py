"""The equation that an R formula, or a family with categories among its variables, stands for."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, product

import numpy as np
import sympy
from flint import fmpq

from exactfit.data import CellTable, Dataset, read_number
from exactfit.data.categories import Labels
from exactfit.errors import DataError, LimitError, ModelError, OptionError
from exactfit.i18n import _, joined
from exactfit.model.binding import read_expression
from exactfit.model.families import HIGHEST_POLYNOMIAL, WrittenEquation, powers_of
from exactfit.model.model import Level
from exactfit.numbers.columns import Scaled
from exactfit.problem.domain import cell_text
from exactfit.syntax.limits import check_parameter_count
from exactfit.syntax.r_formulas import RFormula, masked
from exactfit.syntax.words import without_quotes

MOST_LEVELS = 100

_FACTOR = re.compile(r"(?:factor|as\.factor|C)\s*\((.+)\)", re.DOTALL)
_RELEVEL = re.compile(r"relevel\s*\(\s*+(.*?\S)\s*+,\s*+(?:ref\s*=\s*+)?(.*?\S)\s*+\)", re.DOTALL)
_POLY = re.compile(
    r"poly\s*\((.+?),\s*(?:degree\s*=\s*)?(\d{1,9})\s*(,\s*raw\s*=\s*T(?:RUE)?\s*)?\)", re.DOTALL
)
_WRAPPED = re.compile(r"(I|offset)\s*(\(.*\))", re.DOTALL)
_PLAIN_NAME = re.compile(r"`[^`]+`|[\w.\u0300-\u036f]+")
_QUOTES = {'"': '"', "'": "'", "“": "”", "«": "»"}


@dataclass(frozen=True)
class _Variable:
    """Its columns in the design, as formulas. A category has one for each level, the base first."""

    columns: Sequence[str]
    is_category: bool = False


@dataclass(frozen=True)
class Category:
    column: str
    is_text: bool
    base: str | None = None  # where the formula chooses it


class Terms:
    """The equation is written twice: with stand-in levels, to find the rows, and then with theirs."""

    def __init__(
        self, formula: RFormula, table: CellTable | None, names: Sequence[str] | None = None
    ) -> None:
        """`names` are the parameters', or None for R's b0, b1, …; empty for a family's a, b1, …."""
        self._formula, self._table, self._names = formula, table, names
        variables = dict.fromkeys(text for term in formula.terms for text in term)
        for text in formula.variables:  # a slip in “. - year” would otherwise leave the column in
            if table and text not in variables and _PLAIN_NAME.fullmatch(text) and not self._column(text):
                read_expression(f"`{text.strip('`')}`", table.names)
        self.categories = {text: found for text in variables if (found := self._category(text))}

    def _column(self, text: str) -> str | None:
        names, name = self._table.names if self._table else (), text.strip().strip("`")
        matches = [each for each in names if each.casefold() == name.casefold()]
        return name if name in names else matches[0] if len(matches) == 1 else None

    def _category(self, text: str) -> Category | None:
        if releveled := _RELEVEL.fullmatch(text):
            inner = releveled[1] if _FACTOR.fullmatch(releveled[1]) else f"factor({releveled[1]})"
            found = self._category(inner)
            return found and replace(found, base=without_quotes(releveled[2]))
        declared = _FACTOR.fullmatch(text)
        column = self._column(declared[1] if declared else text)
        if column is None or self._table is None:
            if declared:
                raise ModelError(_("A category must be a column of the table."), text, declared.span(1))
            return None
        holds = self._table.holds(column)
        if declared:
            return Category(column, holds != "numbers")
        if holds == "doubtful":
            message = _(
                "Some cells of {column} are words, and others are or begin with numbers. "
                "Correct them, or write factor({column}) in an R formula if it is a category.",
                column=column,
            )
            raise DataError(message)
        return Category(column, True) if holds == "words" else None

    def levels(self, data: Dataset) -> dict[str, tuple[Level, ...]]:
        """Of each category, the base first."""
        return {each.column: _levels(each, data) for each in self.categories.values()}

    def written(self, levels: Mapping[str, Sequence[Level]] = {}) -> WrittenEquation:
        offsets = [term[0] for term in self._formula.terms if len(term) == 1 and _is_offset(term[0])]
        terms = ["*".join(factors) for _term, columns in self._design(levels) for factors in columns]
        has_intercept = self._formula.has_intercept
        if not terms and not has_intercept:
            raise ModelError(_("The model has no parameter to fit."))
        names = self._parameters(len(terms)) if levels or not self.categories else self._numbered(len(terms))
        pairs = zip(names, ["", *terms] if has_intercept else terms, strict=True)
        parts = [f"`{name}`*{term}" if term else f"`{name}`" for name, term in pairs]
        parts += [text.removeprefix("offset") for text in offsets]
        left = self._formula.left
        left = wrapped[2] if (wrapped := _WRAPPED.fullmatch(left)) else left
        return WrittenEquation(f"{left} = {' + '.join(parts)}", tuple(names))

    def _numbered(self, slopes: int) -> list[str]:
        taken = {*(self._table.names if self._table else ())}
        taken.update(re.findall(r"\w+", " ".join([self._formula.left, *map(" ".join, self._formula.terms)])))
        places = range(0 if self._formula.has_intercept else 1, slopes + 1)
        stems = (letter * times for times in count(1) for letter in "bcdk")
        return next(names for stem in stems if taken.isdisjoint(names := [f"{stem}{j}" for j in places]))

    def _parameters(self, slopes: int) -> Sequence[str]:
        numbered = self._numbered(slopes)
        if self._names is None:
            return numbered
        if not self._names:
            letters = ["a", "b"] if slopes == 1 else ["a", *numbered[1:]]
            return letters if not self._table or {*letters}.isdisjoint(self._table.names) else numbered
        if len(self._names) != len(numbered):
            message = _(
                "{@params} must name every parameter of the formula: {names}.", names=", ".join(numbered)
            )
            raise OptionError(message)
        return self._names

    def _design(
        self, levels: Mapping[str, Sequence[Level]]
    ) -> Iterator[tuple[dict[str, bool], list[tuple[str, ...]]]]:
        """For each term: whether each variable leaves out its base level, and the factors of each column.

        As in R, it does if the term without it lies within an earlier term, or is the intercept.
        """
        terms = [term for term in self._formula.terms if len(term) > 1 or not _is_offset(term[0])]
        spans_constant, size = self._formula.has_intercept, 0
        for place, term in enumerate(terms):
            contrasts, choices = {}, []
            for text in term:
                variable, rest = self._variable(text, levels), set(term) - {text}
                contrasts[text] = variable.is_category and (
                    spans_constant and (not rest or any(rest <= set(earlier) for earlier in terms[:place]))
                )
                spans_constant |= variable.is_category
                choices.append(variable.columns[1:] if contrasts[text] else variable.columns)
            size += math.prod(map(len, choices))
            check_parameter_count(size)
            yield contrasts, [factors[::-1] for factors in product(*reversed(choices))]

    def _variable(self, text: str, levels: Mapping[str, Sequence[Level]]) -> _Variable:
        if category := self.categories.get(text):
            known = levels.get(category.column) or ["" if category.is_text else fmpq(0)] * 2
            return _Variable([f"(`{category.column}` == {_typed(level)})" for level in known], True)
        if poly := _POLY.fullmatch(text):
            if not poly[3]:
                message = _(
                    "In R, poly gives orthogonal polynomials, which are not fitted here. "
                    "For the plain powers, which give the same curve, add raw=TRUE."
                )
                raise ModelError(message, text, (0, len(text)))
            if not 1 <= int(poly[2]) <= HIGHEST_POLYNOMIAL:
                raise LimitError(_("poly:N goes up to degree {limit}.", limit=HIGHEST_POLYNOMIAL))
            return _Variable(powers_of(f"({poly[1]})", int(poly[2])))
        if wrapped := _WRAPPED.fullmatch(text):
            if _is_offset(text):
                raise ModelError(_("An offset cannot be part of an interaction."), text, (0, len(text)))
            is_logical = re.fullmatch(
                r"\((?:[^()]|\([^()]*\))*?[<>=≤≥≠](?:[^()]|\([^()]*\))*\)", masked(wrapped[2])
            )
            if is_logical:
                return _Variable([f"(1 - {wrapped[2]})", wrapped[2]], is_category=True)
            return _Variable([wrapped[2]])
        # In quotes, a name that is no column cannot pass for a product of some.
        is_name = _PLAIN_NAME.fullmatch(text) and (self._column(text) or not re.search("_[tnk]$|ₜ|ᵢ", text))
        return _Variable([f"`{self._column(text) or text.strip('`')}`" if is_name else text])

    def notes(self, levels: Mapping[str, Sequence[Level]]) -> Iterator[str]:
        with_base = {
            text for contrasts, _columns in self._design(levels) for text in contrasts if contrasts[text]
        }
        for text, category in self.categories.items():
            shown = [
                level if isinstance(level, str) else cell_text(level) for level in levels[category.column]
            ]
            fields = {"name": sympy.Symbol(category.column), "levels": joined(shown, "; ")}
            if text in with_base:
                yield _(
                    "{name} is a category with the levels {levels}. "
                    "The base level is {base}, and the others are measured from it.",
                    base=shown[0],
                    **fields,
                )
            else:
                yield _(
                    "{name} is a category with the levels {levels}, each with its own parameter.", **fields
                )


def _is_offset(text: str) -> bool:
    return bool((wrapped := _WRAPPED.fullmatch(text)) and wrapped[1] == "offset")


def _typed(level: Level) -> str:
    if not isinstance(level, str):
        return cell_text(level)
    for opening, closing in _QUOTES.items():
        if closing not in level:
            return opening + level + closing
    raise DataError(_("The label {label} holds every kind of quotation mark.", label=level))


def _alphabetical(label: str) -> tuple[str, str, str]:
    """As R sorts outside the C locale: by the letters, then their accents, then lower case first."""
    folded = label.casefold()
    letters = (char if char == "й" else unicodedata.normalize("NFD", char)[0] for char in folded)
    return "".join(letters), folded, label.swapcase()


def _sorted_levels(category: Category, data: Dataset) -> Collection[Level]:
    if category.is_text:
        return sorted(Labels.of(data.labels[category.column]).present, key=_alphabetical)
    column = data.columns[category.column]
    if isinstance(column, Scaled):
        return Scaled.of(np.unique(column.numerators)[: MOST_LEVELS + 1], column.denominator).cells()
    if not all(isinstance(cell, fmpq) for cell in column.cells()):
        raise DataError(
            _("The levels of {column} must be words or rational numbers.", column=category.column)
        )
    return sorted(set(column.cells()))


def _levels(category: Category, data: Dataset) -> tuple[Level, ...]:
    levels, column = tuple(_sorted_levels(category, data)), category.column
    if len(levels) > MOST_LEVELS:
        raise LimitError(
            _(
                "A category may have at most {limit} levels, and {column} has more.",
                limit=MOST_LEVELS,
                column=column,
            )
        )
    if len(levels) < 2:
        raise DataError(
            _("The category {column} has only one level in the rows that are fitted.", column=column)
        )
    if category.base is None:
        return levels
    base = category.base if category.is_text else read_number(category.base)
    if base not in levels:
        raise ModelError(_("{column} has no level {level}.", column=column, level=category.base))
    return tuple(sorted(levels, key=lambda level: level != base))
