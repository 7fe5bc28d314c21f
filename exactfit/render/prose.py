"""Content as runs of text and inline formulas, and tables as grids of those."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import sympy

from exactfit.explain.display import shown
from exactfit.explain.formulas import DOTS
from exactfit.explain.steps import Block, Chain, Chains, Content, Digits, Plot, Step, System, Table
from exactfit.i18n import Message, filled, later
from exactfit.numbers.value import Value
from exactfit.render.arithmetic import Style
from exactfit.render.boxes import (
    ELLIPSIS,
    MINUS,
    VERTICAL_ELLIPSIS,
    Box,
    Number,
    Operator,
    Word,
    items_of,
    nucleus,
)
from exactfit.render.breaking import evenly
from exactfit.render.printer import harmless, layout, number_box

Runs: TypeAlias = list[str | Box]

WIDTH = 100  # of a line of plain text or of source
_JUDGED_CELLS = 500  # of a long column, to tell text from numbers
_MARK = "⟦"  # stands round the name of a field; only templates meet it, never users' text
_CAPTIONS = {Table: later("Table {number}. {caption}"), Plot: later("Figure {number}. {caption}")}


def runs(content: Content, style: Style) -> Runs:
    """Text, with its control characters spelt out, and formulas, in the language in force."""
    if type(content) is Digits:
        return [number_box(content, style)]
    if isinstance(content, sympy.Basic):  # as most cells of a table are
        return [layout(content, style)]
    merged: Runs = []
    for run in _runs(content, style):
        if isinstance(run, str) and merged and isinstance(merged[-1], str):
            merged[-1] += run
        elif run != "":
            merged.append(run)
    return merged


def _runs(content: Any, style: Style) -> Iterator[str | Box]:
    if isinstance(content, Message):
        marked = {
            key: item if isinstance(item, int | float) else f"{_MARK}{key}{_MARK}"
            for key, item in content.fields.items()
        }
        for index, part in enumerate(str(Message(content.template, content.plural, marked)).split(_MARK)):
            yield from _runs(content.fields[part] if index % 2 else part, style)
    elif isinstance(content, Value | int):
        yield layout(shown(content), style)
    elif isinstance(content, sympy.Basic | Chain):
        yield layout(content, style)
    else:
        yield harmless(str(content))


def wrapped(text: str, first: str = "", later: str = "") -> list[str]:
    """Lines with these indents. A long number or path stays whole, so that it can be copied."""
    return textwrap.wrap(
        text,
        WIDTH,
        initial_indent=first,
        subsequent_indent=later,
        break_long_words=False,
        break_on_hyphens=False,
    )


def chains_of(block: Block | None) -> Sequence[Chain]:
    """The formulas that a block displays."""
    if isinstance(block, Chains | System):
        return block.chains
    return [block] if isinstance(block, Chain) else []


@dataclass(frozen=True)
class TableCells:
    """A table with rows of equal length. `left` says which columns hold text."""

    header: list[list[Runs]]
    body: list[list[Runs]]
    footer: list[list[Runs]]
    left: list[bool]

    @classmethod
    def of(cls, table: Table, style: Style) -> TableCells:
        sections = ([table.header] if table.header else [], table.rows, table.footer)
        count = max((len(row) for section in sections for row in section), default=0)

        def cells(row: Sequence[Content]) -> list[Runs]:
            whole = [*row, *[""] * (count - len(row))]
            return (
                [[VERTICAL_ELLIPSIS]] * count
                if all(cell is DOTS for cell in row) and row
                else [runs(cell, style) for cell in whole]
            )

        header, body, footer = ([cells(row) for row in section] for section in sections)
        summed = [any(not isinstance(run, str) for row in footer for run in row[at]) for at in range(count)]
        left = [not summed[at] and _is_text([row[at] for row in body]) for at in range(count)]
        return cls(header, body, footer, left)

    @property
    def rows(self) -> list[list[Runs]]:
        return [*self.header, *self.body, *self.footer]


def _is_text(column: list[Runs]) -> bool:
    """Whether most of the cells do not start with a number."""
    spread = column[:: len(column) // _JUDGED_CELLS or 1]
    starts = [cell[0] for cell in spread if cell and cell not in ([VERTICAL_ELLIPSIS], [ELLIPSIS])]
    return 2 * sum(map(_is_number, starts)) < len(starts)


def _is_number(run: str | Box) -> bool:
    if isinstance(run, str):
        return run.lstrip("-−+≈<> ")[:1].isdigit()
    items = items_of(run)
    is_equation = Operator("=", "relation") in items and Word in map(type, map(nucleus, items))
    return any(isinstance(nucleus(item), Number) or item == MINUS for item in items[:1]) and not is_equation


def column_groups(widths: Sequence[float], room: float) -> list[list[int]]:
    """The columns in as few and as even groups as fit `room`, each led by the first column."""
    if not widths:
        return []
    others = evenly(range(1, len(widths)), widths.__getitem__, room, taken=widths[0])
    return [[0, *group] for group in others or [[]]]


def fitted_widths(widths: Sequence[float], wraps: Sequence[bool], room: float) -> list[float]:
    """Narrow the columns that can wrap, if that saves a split; no column is left wider than half the room."""
    for share in (1, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3):
        narrowed = [
            min(width, room * share) if wrap else width for width, wrap in zip(widths, wraps, strict=True)
        ]
        if sum(narrowed) <= room:
            return narrowed
    first = min(widths[0], room / 3)
    return [
        first,
        *(
            min(width, room / 2 if wrap else room - first)
            for width, wrap in zip(widths[1:], wraps[1:], strict=True)
        ),
    ]


def numbered(steps: Sequence[Step]) -> Iterator[tuple[str, Step]]:
    """Each step, its captions numbered, with the "3. " that goes before its title. A lone title gets none."""
    several, count = sum(step.title != "" for step in steps) > 1, 0
    counts: Counter[type] = Counter()

    def captioned(block: Block, title: Content) -> Block:
        if not isinstance(block, Table | Plot):
            return block
        if title == "":  # a summary, where a sentence leads to each table
            return replace(block, caption="") if isinstance(block, Table) else block
        counts[type(block)] += 1
        caption = title if block.caption == "" else block.caption
        return replace(
            block, caption=filled(_CAPTIONS[type(block)], number=counts[type(block)], caption=caption)
        )

    for step in steps:
        if step.opens:
            count = 0
            counts.clear()
            yield "", step
            continue
        count += step.title != ""
        blocks = [captioned(block, step.title) for block in step.blocks]
        yield f"{count}. " if several and step.title != "" else "", replace(step, blocks=blocks)
