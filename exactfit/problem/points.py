"""A point such as `x1=8, x2=275`, as a table of one row."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias, runtime_checkable

import sympy

from exactfit.data.dataset import Dataset
from exactfit.data.dates.timeline import Timeline
from exactfit.errors import ModelError
from exactfit.i18n import _
from exactfit.model import Model
from exactfit.numbers.columns import Form, column_of
from exactfit.problem.constants import read_value
from exactfit.problem.domain import cell_text, check_domain
from exactfit.problem.rows import Rows
from exactfit.syntax import Vocabulary
from exactfit.syntax.latex import plain_text
from exactfit.syntax.printing import plain
from exactfit.syntax.words import LABEL, without_quotes


@runtime_checkable
class Computed(Protocol):
    """A cell that is a formula in statistics, such as 1.1*mean(x). Its value depends on the fit."""

    @property
    def text(self) -> str: ...


Cell: TypeAlias = "Form | str | Computed"  # text for a column of labels


@dataclass(frozen=True)
class Point:
    settings: tuple[tuple[str, Cell], ...]  # in the user's order
    bare: bool = False  # given as a number alone
    dates: tuple[tuple[str, str], ...] = ()  # as typed, for the settings that count them

    @property
    def typed(self) -> dict[str, Cell]:
        return dict((*self.settings, *self.dates))

    @property
    def text(self) -> str:
        cells = ((name, _written(cell)) for name, cell in self.typed.items())
        return ", ".join(cell if self.bare else f"{plain(sympy.Symbol(name))}={cell}" for name, cell in cells)


def _written(cell: Cell) -> str:
    if isinstance(cell, Computed):
        return cell.text
    return cell if isinstance(cell, str) else cell_text(cell)


def split_arguments(text: str, expected: int | None = None) -> list[str]:
    """Split at semicolons and commas outside brackets and quotes. A comma between digits is a decimal comma,
    unless that would leave fewer than `expected` parts."""
    for separator in (r";|(?<!\d),|,(?!\d|\(\d+\))", r"[;,]"):
        parts, depth = [""], 0
        for piece in re.split(rf"(`[^`]*`|{LABEL}|[()]|{separator})", text):
            depth += (piece == "(") - (piece == ")")
            if piece in (";", ",") and depth == 0:
                parts.append("")
            else:
                parts[-1] += piece
        if expected is None or len(parts) >= expected:
            break
    return [part.strip() for part in parts]


def assignment(text: str) -> tuple[str, str] | None:
    """The two sides of `name=value`. The = of a nested point, as in x(y=3), makes none."""
    found = re.fullmatch(r"\s*(`[^`]+`|(?:[^=()<>!`]|\([^=()]*\))+?)\s*=(?!=)(.*)", text, re.DOTALL)
    return (found[1].strip("`"), found[2].strip()) if found else None


def read_point(
    text: str,
    needed: Sequence[str],
    model: Model,
    symbols: Sequence[str],
    read_cell: Callable[[str, str], Cell] | None = None,
    timelines: Mapping[str, Timeline] = {},
) -> Point:
    """`name=value` pairs that give every name in `needed`. `read_cell` may read more than numbers."""
    point: dict[str, Cell] = {}
    dates: dict[str, str] = {}
    for part in split_arguments(plain_text(text)):
        name, cell = assignment(part) or ("", "")
        name = Vocabulary(needed.__contains__).spelling(name)
        if name not in needed or name in point:
            break
        if name in label_names(model):
            point[name] = without_quotes(cell)
        elif name in timelines and (count := timelines[name].point(cell)) is not None:
            point[name], dates[name] = count, without_quotes(cell)
        else:
            point[name] = read_cell(name, cell) if read_cell else read_value(cell, model.constants, symbols)
    else:
        if point.keys() == set(needed):
            return Point(tuple(point.items()), dates=tuple(dates.items()))
    if not needed:
        raise ModelError(_("The model has no variable to give a value to."), text, (0, len(text)))
    example = ", ".join(f"{name}=…" for name in needed)
    raise ModelError(
        _("A point needs one value for each variable: {example}.", example=example), text, (0, len(text))
    )


def label_names(model: Model) -> list[str]:
    """The variables that are compared with text."""
    comparisons = model.comparisons.values()
    return list(dict.fromkeys(each.left.name for each in comparisons if isinstance(each.right, str)))


def check_levels(model: Model, point: Point) -> None:
    for name, cell in point.settings:
        if name in model.levels and cell not in model.levels[name]:
            raise ModelError(_("{column} has no level {level}.", column=name, level=_written(cell)))


def point_rows(
    model: Model, point: Point, exprs: Iterable[sympy.Expr], unknowns: Iterable[sympy.Symbol] = ()
) -> Rows:
    """The point as one row, on which the model and `exprs` are checked to have a value."""
    check_levels(model, point)
    data = Dataset(
        1,
        {name: column_of([cell]) for name, cell in point.settings if not isinstance(cell, str)},
        {name: [cell] for name, cell in point.settings if isinstance(cell, str)},
        place=lambda row: _("At this point"),
    )
    with_left = model.left.names.keys() & model.variables.keys() <= dict(point.settings).keys()
    rows = Rows(data, model.comparisons if with_left else model.right.comparisons)
    check_domain(rows, [*model.right.operations, *exprs], [*model.parameters, *unknowns])
    return rows
