"""Displayed formulas, broken to fit the line."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from exactfit.i18n import current_language
from exactfit.render import boxes as b
from exactfit.render.boxes import Box
from exactfit.render.breaking import broken, evenly, lines
from exactfit.render.latex.formula import TexWriter
from exactfit.render.latex.metrics import height, width

_PAGE = 480  # the tallest block, in points, that is kept in one piece
_SMALLEST = 0.55  # a matrix is scaled down no further
_BRACE = 18
_QUAD = 11


@dataclass(frozen=True)
class Display:
    """The source of one display. If `aligned`, its rows have an & each and belong in an alignment."""

    body: str
    aligned: bool = False


def _aligned(rows: Sequence[str], tall: bool) -> Display:
    return Display((" \\\\[1ex]\n" if tall else " \\\\\n").join(rows), aligned=True)


@dataclass(frozen=True)
class Displays:
    """Sets formulas in `room` points. `paged` output can shrink a matrix, and must mind the page's height."""

    room: float
    tex: TexWriter
    paged: bool

    def chain(self, box: Box) -> Display:
        whole = self.paged and all(_SMALLEST * width(item) < 0.72 * self.room for item in b.items_of(box))
        head, parts = broken(box, self.shrunk_width if whole else width, self.room)
        if len(parts) == 1 and not b.items_of(head):
            return Display(self.line(parts[0], self.room))
        return _aligned(self.rows(self.tex(head), parts, self.room - width(head)), b.is_tall(box))

    def chains(self, boxes: Sequence[Box]) -> list[Display]:
        return [
            Display(r" \qquad ".join(map(self.tex, group))) if len(group) > 1 else self.chain(group[0])
            for group in evenly(boxes, width, self.room, 2 * _QUAD)
        ]

    def stacked(self, boxes: Sequence[Box]) -> list[Display]:
        """Chains under each other, lined up at their first relations where they fit so."""
        stacks = len(boxes) > 1 and max(map(height, boxes)) < _PAGE / 2
        rows = (self.columns(boxes) or self.broken_columns(boxes)) if stacks else []
        return [_aligned(rows, b.is_tall(b.row(*boxes)))] if rows else list(map(self.chain, boxes))

    def system(self, boxes: Sequence[Box]) -> Display:
        room = self.room - _BRACE - 3 * _QUAD
        equations = [lines(box, width, room) for box in boxes]
        rows = self.columns(boxes) or [
            row for parts in equations for row in self.rows("", parts, room, hanging=True)
        ]
        if self.paged and sum(height(line) for parts in equations for line in parts) > _PAGE:
            return _aligned(rows, tall=False)  # a brace cannot cross a page
        body = _aligned(rows, b.is_tall(b.row(*boxes))).body
        return Display("\\left\\{\\,\\begin{aligned}\n" + body + "\n\\end{aligned}\\right.")

    def columns(self, boxes: Sequence[Box]) -> list[str]:
        """Equations lined up at their first relation, if they fit so."""
        sides = list(map(_sides, boxes))
        if sum(max(map(width, side)) for side in zip(*sides, strict=True)) > self.room - _BRACE:
            return []
        return [f"{self.tex(left)} &{self.tex(right).lstrip()}" for left, right in sides]

    def broken_columns(self, boxes: Sequence[Box]) -> list[str]:
        """Long chains with short first members, each on as many lines as it needs."""
        sides = list(map(_sides, boxes))
        head = max(width(left) for left, _right in sides)
        if head >= self.room / 4 or any(isinstance(item, b.Grid) for item in b.items_of(b.row(*boxes))):
            return []
        return [
            row
            for left, right in sides
            for row in self.rows(
                self.tex(left), lines(right, width, 0.92 * self.room - head), self.room - head
            )
        ]

    def rows(self, head: str, parts: Sequence[Box], room: float, hanging: bool = False) -> list[str]:
        rows = []
        for index, part in enumerate(parts):
            indent = r"\quad {}" if index > 0 and (hanging or not b.opens_with_relation(part)) else ""
            after = b.items_of(parts[index + 1])[0] if index + 1 < len(parts) else b.JOINT
            rows.append(f"{head} &".lstrip() + indent + self.line(part, room).lstrip() + self.carried(after))
            head = ""
        return rows

    def carried(self, sign: Box) -> str:
        """Russian books print the sign on both sides of a line break."""
        repeats = current_language() == "ru" and b.has_sign(sign, "relation", "sum")
        return self.tex(sign) + "{}" if repeats else ""

    def line(self, box: Box, room: float) -> str:
        if b.items_of(box)[0] == b.TIMES:
            box = b.row(b.DOT, *b.items_of(box)[1:])
        source = self.tex(box)
        if not self.paged or (width(box) <= room and height(box) <= 1.3 * _PAGE):
            return source
        scale = min(room / width(box), 1.3 * _PAGE / height(box))
        return rf"\scalebox{{{scale - 0.005:.2f}}}{{$\displaystyle {{}}{source}$}}"

    def shrunk_width(self, box: Box) -> float:
        """The width, where a matrix is made somewhat smaller sooner than be cut into blocks."""
        return sum(_shrunk(item, 0.6 * self.room) for item in b.items_of(box))


def _sides(box: Box) -> tuple[Box, Box]:
    """What stands before the first relation, and the rest."""
    items = b.items_of(box)
    at = next((index for index, item in enumerate(items) if b.has_sign(item, "relation")), len(items))
    return b.row(*items[:at]), b.row(*items[at:])


def _shrunk(box: Box, spared: float) -> float:
    size = width(box)
    return max(_SMALLEST * size, min(size, spared)) if isinstance(box, b.Grid) else size
