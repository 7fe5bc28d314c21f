"""Text and formulas as lines of SVG text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby
from typing import TypeAlias

from exactfit.explain.steps import Content
from exactfit.render import boxes as b
from exactfit.render import text
from exactfit.render.mathml import tag
from exactfit.render.prose import runs

SIZE, LEADING = 13, 17
_SCRIPT, _RISE = 0.75, 4  # the size of a script, and how far it stands from the line
_MOST_LINES = 3
_WIDTHS = {  # as shares of the size, in DejaVu Sans: the widest font that a reader is likely to have
    char: share
    for share, chars in (
        (0.32, " ijl.,:;'|/I·"),
        (0.41, "rft()[]-!"),
        (0.84, "wжмфы=+−<>≈≤≥"),
        (1.0, "mMWшщюЖМФШЩЫЮ%@…—№"),
    )
    for char in chars
}


@dataclass(frozen=True)
class Letter:
    char: str
    italic: bool = False
    level: int = 0  # above the line, or below

    @property
    def width(self) -> float:
        share = _WIDTHS.get(self.char) or (1 if self.char >= "⺀" else 0.74 if self.char.isupper() else 0.63)
        return share * SIZE * (_SCRIPT if self.level else 1)


Line: TypeAlias = Sequence[Letter]


def width(line: Line) -> float:
    return sum(letter.width for letter in line)


def letters(content: Content) -> Line:
    return [letter for run in runs(content, "plain") for letter in _letters(run, 0)]


def _letters(box: b.Box | str, level: int) -> Iterator[Letter]:
    match box:
        case str():
            yield from (Letter(char, level=level) for char in box)
        case b.Row(items):
            yield from (letter for item in items for letter in _letters(item, level))
        case b.Fenced(body, left, right):
            yield from (letter for part in (left, body, right) for letter in _letters(part, level))
        case b.Script(base, low, high) if not level:
            for part, step in ((base, 0), (low, -1), (high, 1)):
                yield from _letters(part or "", step)
        case _:
            name = box.body if isinstance(box, b.Accent) else box
            italic = isinstance(name, b.Word) and name.style == "italic"
            written = text.formula(box)
            written = written if isinstance(name, b.Word) else written.replace("-", "−")
            yield from (Letter(char, italic, level) for char in written)


def wrapped(content: Content, room: float) -> list[Line]:
    """Lines no wider than `room`, broken at spaces where there are any."""
    lines: list[list[Letter]] = [[]]
    taken = 0.0
    for letter in letters(content):
        if taken + letter.width > room:
            last = lines[-1]
            spaces = [at for at, each in enumerate([*last, letter]) if each.char == " " and not each.level]
            cut = spaces[-1] if spaces else len(last)
            lines[-1:] = last[:cut], last[cut + 1 :]
            taken = width(lines[-1])
        if lines[-1] or letter.char != " ":
            lines[-1].append(letter)
            taken += letter.width
    lines = list(filter(None, lines))
    if len(lines) <= _MOST_LINES:
        return [*lines]
    # The end is kept, as the unit and the power of ten of an axis stand there.
    end = [*lines[-2], Letter(" "), *lines[-1]]
    while width(end) > room - SIZE:
        del end[0]
    return [*lines[: _MOST_LINES - 1], [Letter("…"), *end]]


def written(lines: Sequence[Line], x: float, y: float, attributes: str = "") -> str:
    """`y` is the baseline of the first line."""
    return "".join(
        tag("text", *_spans(line), attributes=f'x="{x:.1f}" y="{y + LEADING * at:.1f}" {attributes}'.strip())
        for at, line in enumerate(lines)
    )


def _spans(line: Line) -> Iterator[str]:
    before = 0
    for (italic, level), group in groupby(line, lambda letter: (letter.italic, letter.level)):
        looks = ['font-style="italic"'] if italic else []
        if level:
            looks.append(f'font-size="{_SCRIPT:.0%}"')
        if level != before:  # Firefox has no baseline-shift
            looks.append(f'dy="{(before - level) * _RISE}"')
        chars = escape("".join(letter.char for letter in group))
        yield tag("tspan", chars, attributes=" ".join(looks)) if looks else chars
        before = level
