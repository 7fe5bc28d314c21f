"""How many points a formula takes in Computer Modern at 11 pt, erring on the wide side."""

from __future__ import annotations

from functools import lru_cache

from exactfit.render import boxes as b
from exactfit.render.boxes import Box
from exactfit.render.latex.characters import escaped

_SCRIPT = 0.8
_LETTERS = {
    char: size
    for size, chars in (
        (3.1, "ijl.,:;!'|"),
        (3.7, " f-"),
        (4.4, "rstI()[]"),
        (5.0, "cez"),
        (5.5, "0123456789ago/$*"),
        (9.3, "mwжшщюыфм%&@+=<>_"),
        (12.2, "MWЖШЩЮЫФМ—…№‰™"),
    )
    for char in chars
}
_SIGNS = dict.fromkeys("⇒⇔→←∞∫%", 11) | dict.fromkeys("·.,;", 3.1) | {"Σ": 16, "⋯": 17, "/": 5.5, "": 0}
_SPACING = {"relation": 6.1, "sum": 4.9, "product": 4.9, "comma": 1, "space": 1.9, "tight": 0}
_CODE = 56  # [U+4EF7]


@lru_cache(maxsize=4096)
def text_width(text: str) -> float:
    return sum(_LETTERS.get(char) or _other_letter(char) for char in text)


def _other_letter(char: str) -> float:
    if not char.isascii() and "\\glyph" in escaped(char):
        return _CODE
    return 6.3 if char.islower() else 8.8


def width(box: Box) -> float:
    match box:  # the commonest first, and without patterns of fields, which are slow
        case b.Operator():
            return 0 if box == b.TIMES else _SIGNS.get(box.text, 8.6) + _SPACING[box.role]
        case b.Number():
            return text_width(box.text)
        case b.Word():
            size = text_width(box.text)
            if box.style == "italic":
                return max(size + 1, 6)
            return size + 1.9 if box.style == "function" else size
        case b.Row():
            return sum(map(width, box.items))
        case b.Over(top, bottom):
            return max(width(top), width(bottom)) + 2.4
        case b.Script(base, low, high):
            return width(base) + 0.6 + _SCRIPT * max(width(part) for part in (low, high) if part is not None)
        case b.Root(body):
            return width(body) + 11.6
        case b.Accent(body):
            return width(body)
        case b.Fenced(body):
            return width(body) + (22 if b.is_tall(body) else 9)
        case b.Fence(tall=tall):
            return 8.2 if tall else 4.5
    return sum(max(map(width, column)) + 10 for column in zip(*box.rows, strict=True)) + 24


def height(box: Box) -> float:
    """Roughly what a line that holds `box` takes of a page."""
    match box:
        case b.Grid(rows):
            return sum(height(b.row(*entries)) for entries in rows)
        case b.Row(items):
            return max(map(height, items), default=0)
        case b.Script(inner) | b.Fenced(inner):
            return height(inner)
    return 36 if b.is_tall(box) else 17
