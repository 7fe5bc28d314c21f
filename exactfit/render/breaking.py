"""Breaking formulas into lines, given some way to measure them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from exactfit.render import boxes as b
from exactfit.render.boxes import Box, Operator, row

T = TypeVar("T")
Width = Callable[[Box], float]

_PIECE = 12  # characters in each piece of a number or a name that is longer than a line
_PIECES = re.compile(f".{{0,{_PIECE - 1}}} |.{{1,{_PIECE}}}")
_LEVELS = (("relation", "comma"), ("sum",), ("product", "space"), ("tight",))


def broken(box: Box, width: Width, room: float) -> tuple[Box, list[Box]]:
    """A chain as a head and lines no wider than `room`.

    The head is its first member if that is short, and else empty. It stands left of the first line.
    """
    if width(box) <= room:
        return row(), [box]
    first, *others = _split(b.items_of(box), _LEVELS[0])
    if others and width(row(*first)) < room / 4:
        rest = row(*b.items_of(box)[len(first) :])
        return row(*first), lines(rest, width, room * 0.92 - width(row(*first)))
    return row(), lines(box, width, room * 0.92)


def lines(box: Box, width: Width, room: float) -> list[Box]:
    """Break at relations if that is enough, else at sums, else at products, else wherever it can be done."""
    return [row(*line) for line in _filled(list(_opened(box, width, room * 0.9)), width, room, 0)]


def _filled(items: Sequence[Box], width: Width, room: float, level: int) -> list[list[Box]]:
    filled: list[list[Box]] = []
    used = room
    for part in _split(items, _LEVELS[level]):
        size = width(row(*part))
        if used + size <= room and filled:
            filled[-1] += part
            used += size
        else:
            filled += (
                _filled(part, width, room, level + 1) if size > room and level + 1 < len(_LEVELS) else [part]
            )
            used = width(row(*filled[-1]))
    return filled


def _split(items: Sequence[Box], roles: tuple[str, ...]) -> list[list[Box]]:
    """Parts that each start with a sign of one of `roles`; a comma stays with what it follows."""
    parts: list[list[Box]] = [[]]
    for item in items:
        cuts = (
            isinstance(item, Operator)
            and item.role in roles
            and (item.role != "tight" or item in (b.JOINT, b.SLASH))
        )
        after = isinstance(item, Operator) and item.role == "comma"
        if cuts and not after and not all(isinstance(earlier, Operator) for earlier in parts[-1]):
            parts.append([])
        parts[-1].append(item)
        if cuts and after:
            parts.append([])
    return [part for part in parts if part]


def _opened(box: Box, width: Width, room: float) -> Iterator[Box]:
    """The items of `box`, with those wider than `room` rewritten so that a line can break inside them."""
    items = b.items_of(box)
    for index, item in enumerate(items):
        operator = items[index - 2 : index] if index > 1 and items[index - 1] == b.SPACE else ()
        too_wide = width(row(*operator, item)) > room * (0.9 if operator else 1)  # Σ stays with its term
        inner = _pieces(item, width, room) if too_wide else None
        if inner is None:
            yield item
            continue
        if isinstance(item, b.Over) and b.has_sign(row(*items[index + 1 : index + 2]), "product"):
            inner = b.Fenced(inner)
        yield from b.items_of(inner) if isinstance(b.nucleus(item), b.Grid) else _opened(inner, width, room)


def _pieces(box: Box, width: Width, room: float) -> Box | None:
    match box:
        case b.Fenced(body, left, right):
            return row(b.Fence(left, True, b.is_tall(body)), body, b.Fence(right, False, b.is_tall(body)))
        case b.Over(top, bottom):
            return b.slashed(top, bottom)
        case b.Root(body):
            return b.Script(b.Fenced(body), high=row(b.Number("1"), b.SLASH, b.Number("2")))
        case b.Script(b.Word("e", "italic"), None, high) if high is not None:
            return row(b.Word("exp", "function"), b.Fenced(high))
        case b.Script(base) if (inner := _pieces(base, width, room)) is not None:
            *start, last = b.items_of(b.Fenced(inner) if isinstance(base, b.Root | b.Over) else inner)
            return row(*start, replace(box, base=last))
        case b.Number(text) | b.Word(text) if len(text) > _PIECE:
            return b.separated([replace(box, text=piece) for piece in _PIECES.findall(text)], b.JOINT)
        case b.Grid() if len(box.rows[0]) > 1:
            return _column_blocks(box, width, room)
    return None


def _column_blocks(grid: b.Grid, width: Width, room: float) -> Box:
    """A wide matrix as blocks of columns; the first has the opening bracket and the last the closing one."""
    count = len(grid.rows[0])

    def block(start: int, stop: int) -> b.Grid:
        left, before = (grid.left, ()) if start == 0 else ("", (b.ELLIPSIS,))
        right, after = (grid.right, ()) if stop == count else ("", (b.ELLIPSIS,))
        rows = tuple((*before, *entries[start:stop], *after) for entries in grid.rows)
        rule = grid.rule - start + len(before) if start <= grid.rule < stop and grid.rule else 0
        return b.Grid(rows, left, right, rule)

    blocks: list[Box] = []
    start = 0
    for stop in range(1, count + 1):
        if stop == count or width(block(start, stop + 1)) > room:
            blocks.append(block(start, stop))
            start = stop
    return b.separated(blocks, b.JOINT) if len(blocks) > 1 else b.Row((grid,))


def side_by_side(items: Sequence[T], width: Callable[[T], float], room: float, gap: float) -> list[list[T]]:
    """Formulas or columns shared out among lines."""
    groups: list[list[T]] = []
    for item in items:
        if groups and sum(width(other) + gap for other in groups[-1]) + width(item) <= room:
            groups[-1].append(item)
        else:
            groups.append([item])
    return groups


def evenly(
    items: Sequence[T], width: Callable[[T], float], room: float, gap: float = 0, taken: float = 0
) -> list[list[T]]:
    """On as few lines as `side_by_side` needs, with no straggler on the last. Each line has lost `taken`."""
    fullest = side_by_side(items, width, room - taken, gap)
    trials = (side_by_side(items, width, room * tenths / 10 - taken, gap) for tenths in range(5, 10))
    return next((groups for groups in trials if len(groups) == len(fullest)), fullest)
