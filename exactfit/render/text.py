"""Plain text, for the terminal and for .txt files."""

from __future__ import annotations

import textwrap
import unicodedata
from collections.abc import Sequence
from itertools import zip_longest

from exactfit.explain import steps as s
from exactfit.render import boxes as b
from exactfit.render.boxes import Box
from exactfit.render.breaking import broken, side_by_side
from exactfit.render.printer import comma, harmless, layout
from exactfit.render.prose import (
    WIDTH,
    Runs,
    TableCells,
    chains_of,
    column_groups,
    fitted_widths,
    numbered,
    runs,
    wrapped,
)

_INDENT = "  "
_GAP = 2
_RAISED = dict(zip("0123456789-Tn", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀⁿ", strict=True))
_LOWERED = dict(zip("0123456789ij=", "₀₁₂₃₄₅₆₇₈₉ᵢⱼ₌", strict=True))
_TALL: dict[str, Sequence[str]] = {"(": "⎛⎜⎝", ")": "⎞⎟⎠", "|": "│││", "": ("", "", ""), "{": "⎧⎪⎩"}
_SPACED = {"relation": " {} ", "sum": " {} ", "comma": "{} ", "product": "·", "space": " "}
_SIGNS = {"−": "-", "⋯": "…"}  # a hyphen can be pasted into any program


def document(title: s.Content, steps: Sequence[s.Step]) -> str:
    parts = []
    if heading := wrapped(inline(title)):
        parts.append([*heading, "=" * max(map(_columns, heading))])
    for number, step in numbered(steps):
        lines = wrapped(number + inline(step.title))
        lines += ["=" * max(map(_columns, lines))] if step.opens else []
        was_tall = False
        for block in step.blocks:
            more = _block(block)
            is_tall = len(more) > 1 and not isinstance(block, s.Paragraph | s.Bullets)
            follows_display = bool(lines) and lines[-1].startswith(_INDENT)
            if more and (was_tall or (is_tall and follows_display)):
                lines.append("")
            lines += more
            was_tall = is_tall if more else was_tall
        parts.append(lines)
    texts = ("\n".join(line.rstrip() for line in lines).strip("\n") for lines in parts)
    return "\n\n".join(filter(None, texts))


def inline(content: s.Content) -> str:
    """Content on one line."""
    return _joined(runs(content, "plain"))


def _joined(parts: Runs) -> str:
    return "".join([part if isinstance(part, str) else formula(part) for part in parts])


def _columns(text: str) -> int:
    """The width of `text` in a terminal."""
    if text.isascii():
        return len(text)
    return sum(
        1 + (unicodedata.east_asian_width(char) in "WF") for char in text if not unicodedata.combining(char)
    )


def _padded(text: str, width: float, left: bool = True) -> str:
    padding = " " * (int(width) - _columns(text))
    return text + padding if left else padding + text


def _block(block: s.Block) -> list[str]:
    match block:
        case s.Paragraph(text):
            return wrapped(inline(text))
        case s.Bullets(items):
            return [line for item in items for line in wrapped(inline(item), "- ", "  ")]
        case s.Preformatted(lines):
            return [_INDENT + harmless(line) for line in lines]
        case s.Chain() | s.Chains():
            groups = side_by_side([layout(each, "plain") for each in chains_of(block)], _width, WIDTH - 6, 3)
            gap = b.Word(comma().text + "  ")
            return [_INDENT + line for group in groups for line in _display(b.separated(group, gap))]
        case s.System(chains):
            lines = [line for chain in chains for line in _display(layout(chain, "plain"))]
            return [
                f"{_INDENT}{brace} {line}" for brace, line in zip(_tall("{", len(lines)), lines, strict=True)
            ]
        case s.Table():
            return [*wrapped(inline(block.caption), _INDENT, _INDENT), *_table(TableCells.of(block, "plain"))]
    return []


def _table(cells: TableCells) -> list[str]:
    rows = [[_joined(cell) for cell in row] for row in cells.rows]
    natural = [max(map(_columns, column)) + _GAP for column in zip(*rows, strict=True)]
    widths = [int(width) - _GAP for width in fitted_widths(natural, cells.left, WIDTH)]
    rules = {len(cells.header), len(cells.header) + len(cells.body)} - {0}
    lines: list[str] = []
    for group in column_groups([width + _GAP for width in widths], WIDTH):
        if lines:
            lines.append("")
        for index, row in enumerate(rows):
            if index in rules:
                lines.append(_INDENT + "─" * (sum(widths[column] + _GAP for column in group) - _GAP))
            pieces = (
                [row[at]] if _columns(row[at]) <= widths[at] else textwrap.wrap(row[at], widths[at])
                for at in group
            )
            for texts in zip_longest(*pieces, fillvalue=""):
                padded = (
                    _padded(text, widths[at], cells.left[at]) for text, at in zip(texts, group, strict=True)
                )
                lines.append(_INDENT + (" " * _GAP).join(padded))
    return lines


def _display(box: Box) -> list[str]:
    head, (first, *later) = broken(box, _width, WIDTH - 4)
    lines = _picture(b.row(head, first))
    for line in later:
        indent = " " * (int(_width(head)) + (0 if b.opens_with_relation(line) else 2))
        picture = _picture(line)
        if len(picture) > 1:
            lines.append("")
        lines += [indent + text for text in picture]
    return lines


def _width(box: Box) -> float:
    return max(map(_columns, _picture(box)))


def _picture(box: Box) -> list[str]:
    """The lines of a formula whose matrices stand upright."""
    if not any(isinstance(b.nucleus(item), b.Grid) for item in b.items_of(box)):
        return [formula(box)]
    pictures = [_upright(item) for item in b.items_of(box)]
    height = max(map(len, pictures))
    lines = [""] * height
    for picture in pictures:
        above, width = (height - len(picture)) // 2, max(map(_columns, picture))
        filled = [""] * above + picture + [""] * (height - above - len(picture))
        lines = [line + _padded(text, width) for line, text in zip(lines, filled, strict=True)]
    return lines


def _upright(box: Box) -> list[str]:
    """A matrix with a line for each row; anything else on one line."""
    grid = b.nucleus(box)
    if not isinstance(grid, b.Grid):
        return [formula(box)]
    rows = [[formula(entry) for entry in entries] for entries in grid.rows]
    widths = [max(map(_columns, column)) for column in zip(*rows, strict=True)]
    lines = []
    for left, entries, right in zip(
        _tall(grid.left, len(rows)), rows, _tall(grid.right, len(rows)), strict=True
    ):
        texts = [_padded(text, width, left=False) for text, width in zip(entries, widths, strict=True)]
        if grid.rule:
            texts.insert(grid.rule, "│")
        lines.append(f"{left} {'  '.join(texts)} {right}")
    if isinstance(box, b.Script):
        lines[0] += _script(box.high, "^", _RAISED)
    return lines


def _tall(bracket: str, height: int) -> list[str]:
    if height < 2:
        return [bracket] * height
    top, middle, bottom = _TALL[bracket]
    pieces = [top, *[middle] * (height - 2), bottom]
    if bracket == "{" and height > 2:
        pieces[(height - 1) // 2] = "⎨"
    return pieces


def formula(box: Box) -> str:
    """A formula, laid out in the plain style, on one line."""
    match box:
        case b.Number() | b.Word() | b.Fence():
            return box.text
        case b.Operator():
            return _SPACED.get(box.role, "{}").format(_SIGNS.get(box.text, box.text))
        case b.Row():
            pairs = zip(box.items, (None, *box.items), strict=False)
            return "".join([formula(item) for item, before in pairs if item != b.SPACE or before != b.SUM])
        case b.Script(base, low, high):
            below, above = _script(low, "_", _LOWERED), _script(high, "^", _RAISED)
            spelt_out = below.startswith("_") and not above.startswith("^")  # R²_adj
            return formula(base) + (above + below if spelt_out else below + above)
        case b.Root(body):
            return "√" + _grouped(body)
        case b.Accent(body, mark):
            text = formula(body)
            if mark == "bar" and len(text) > 1:
                return f"⟨{text}⟩"
            return (
                unicodedata.normalize("NFC", text[0] + ("\u0302" if mark == "hat" else "\u0304")) + text[1:]
            )
        case b.Fenced(body, left, right):
            return left + formula(body) + right
        case b.Grid(rows, left, right):
            return left + "; ".join("  ".join(map(formula, entries)) for entries in rows) + right
    return formula(b.slashed(box.top, box.bottom))


def _grouped(box: Box) -> str:
    return formula(box if isinstance(box, b.Word | b.Number | b.Fenced) else b.Fenced(box))


def _script(box: Box | None, mark: str, small: dict[str, str]) -> str:
    if box is None:
        return ""
    text = formula(box).replace(" = ", "=")
    if all(char in small for char in text):
        return "".join(small[char] for char in text)
    return mark + (text if mark == "_" and text.isalnum() else _grouped(box))
