"""Letters for the columns with long names, so that formulas read as a book's do."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

import sympy
from sympy.printing.pretty.pretty_symbology import greek_unicode

from exactfit.explain import formulas as f
from exactfit.explain.given import measure_sign
from exactfit.explain.signs import unused_symbol
from exactfit.explain.steps import Block, Bullets, Paragraph, Plot, Step, listed
from exactfit.i18n import Message, _
from exactfit.problem.given.measures import Measure
from exactfit.problem.problem import Problem

# x, pH, x1 and V_max.
_SHORT = re.compile(r"[^\W\d_]{1,2}(?:_?\d+)?|[^\W\d_]_[^\W\d_]{1,3}")


def _is_long(name: str) -> bool:
    return not _SHORT.fullmatch(name) and name.rstrip("0123456789_") not in greek_unicode


def numbered(letter: sympy.Symbol, count: int) -> list[sympy.Symbol]:
    """x alone, or x₁, x₂ and so on."""
    if count == 1:
        return [letter]
    is_primed = letter.name.endswith("'")
    return [f.sub(letter, j) if is_primed else sympy.Symbol(f"{letter.name}{j}") for j in range(1, count + 1)]


def column_letters(problem: Problem) -> dict[str, sympy.Symbol]:
    """By the column's name. A column that is only compared has the letter of its dummy variable."""
    model = problem.model
    if problem.over or problem.is_system:
        return {}
    columns = {each.name: each.column for each in model.shifts}
    left, right = (
        {
            columns.get(name.name, name.name)
            for name in side.typed.free_symbols
            if name.name in model.variables
        }
        for side in (model.left, model.right)
    )
    responses = set() if model.implicit else left - {*model.regressors} or left
    names = dict.fromkeys(columns.get(name, name) for name in (*model.regressors, *model.variables))
    roles: dict[tuple[str, ...], list[str]] = {
        ("x", "u", "v"): [name for name in names if name in (left | right) - responses],
        ("y", "η"): [name for name in names if name in responses],
    }
    for spare, formula in (
        (("σ", "ς"), problem.sigma),
        (("f", "ν"), problem.counts),
        (("w", "ω"), problem.weights),
    ):
        taken = [name for each in roles.values() for name in each]
        if (
            formula
            and formula.typed.is_Symbol
            and formula.typed.name in formula.names
            and formula.typed.name not in taken
        ):
            roles[spare] = [formula.typed.name]
    letters: dict[str, sympy.Symbol] = {}
    for choices, role in roles.items():
        if long := list(filter(_is_long, role)):
            letters.update(zip(long, numbered(unused_symbol(problem, *choices), len(long)), strict=True))
    return letters


def naming(letters: Mapping[str, sympy.Symbol]) -> list[Block]:
    if not letters:
        return []
    pairs = [_("{letter} be “{name}”", letter=letter, name=name) for name, letter in letters.items()]
    return [Paragraph(_("Let {letters}.", letters=listed(pairs)))]


class Relettering:
    """Other signs in every formula. A name stays a word in a plot, and alone in a sentence."""

    def __init__(
        self, problem: Problem, letters: Mapping[str, sympy.Symbol], signs: Mapping[f.Formula, f.Formula]
    ) -> None:
        self.words = {sympy.Symbol(name): letter for name, letter in letters.items()}
        for each in problem.model.shifts:
            if each.column in letters:
                short = replace(each, column=letters[each.column].name)
                self.words[sympy.Symbol(each.name)] = sympy.Symbol(short.name)
                self.words[sympy.Symbol(replace(each, steps=0).name)] = sympy.Symbol(
                    replace(short, steps=0).name
                )
        self.signs = {**self.words, **{old: new for old, new in signs.items() if old != new}}

    def steps(self, steps: Sequence[Step], kept: Sequence[Block]) -> list[Step]:
        """The `kept` blocks state the problem as it was set."""
        if not self.signs:
            return list(steps)
        statement = set(map(id, kept))
        return [
            replace(step, blocks=[each if id(each) in statement else self(each) for each in step.blocks])
            for step in steps
        ]

    def __call__(self, item: Any, in_prose: bool = False) -> Any:
        if isinstance(item, sympy.Basic):
            return item if in_prose and item in self.words else self._formula(item)
        if isinstance(item, Message):
            said = {key: self(each, in_prose) for key, each in item.fields.items()}
            return Message(item.template, item.plural, said)
        if isinstance(item, list | tuple):
            return type(item)(self(each, in_prose) for each in item)
        if isinstance(item, Block) and not isinstance(item, Plot):
            prose = isinstance(item, Paragraph | Bullets)
            return replace(
                item, **{each.name: self(getattr(item, each.name), prose) for each in fields(item)}
            )
        return item

    def _formula(self, formula: Any) -> Any:
        symbols = formula.atoms(sympy.Symbol)
        labels = {
            label: f.Label(label.form, *map(self, label.parts))
            for label in symbols
            if isinstance(label, f.Label) and label.parts
        }
        labels |= {each: self(measure_sign(each)) for each in symbols if isinstance(each, Measure)}
        changes = {old: new for old, new in (labels | self.signs).items() if old != new}
        return f.replaced(formula, changes) if symbols & changes.keys() else formula
