"""The look of a formula as a small tree, from which each format writes its own notation."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias


@dataclass(frozen=True, slots=True)
class Word:
    """A variable (`italic`, perhaps with primes), a longer name, or the name of a function."""

    text: str
    style: Literal["italic", "upright", "function", "bold"] = "upright"


@dataclass(frozen=True, slots=True)
class Number:
    """Digits with their decimal point or comma; in plain text, with an exponent too."""

    text: str


@dataclass(frozen=True, slots=True)
class Operator:
    """An operator. Its role decides its spacing, and how readily a line breaks there."""

    text: str
    role: Literal["relation", "sum", "product", "comma", "tight", "space"] = "tight"


@dataclass(frozen=True, slots=True)
class Row:
    items: tuple[Box, ...]


@dataclass(frozen=True, slots=True)
class Over:
    top: Box
    bottom: Box


@dataclass(frozen=True, slots=True)
class Script:
    base: Box
    low: Box | None = None
    high: Box | None = None


@dataclass(frozen=True, slots=True)
class Root:
    body: Box


@dataclass(frozen=True, slots=True)
class Accent:
    body: Box
    mark: Literal["hat", "bar"]


@dataclass(frozen=True, slots=True)
class Fenced:
    body: Box
    left: str = "("
    right: str = ")"


@dataclass(frozen=True, slots=True)
class Fence:
    """One bracket of a pair that a line break has parted."""

    text: str
    opens: bool
    tall: bool


@dataclass(frozen=True, slots=True)
class Grid:
    """A matrix between `left` and `right`, with a vertical rule before column `rule` unless that is 0."""

    rows: tuple[tuple[Box, ...], ...]
    left: str = "("
    right: str = ")"
    rule: int = 0


Box: TypeAlias = Word | Number | Operator | Row | Over | Script | Root | Accent | Fenced | Fence | Grid

ONE = Number("1")
MINUS, DOT, TIMES, SLASH = Operator("−"), Operator("·", "product"), Operator("", "product"), Operator("/")
SPACE = Operator("", "space")
JOINT = Operator("")  # shows nothing, and lets a long number or name break
SUM, INTEGRAL, PARTIAL, ELLIPSIS = Operator("Σ"), Operator("∫"), Operator("∂"), Operator("⋯")
VERTICAL_ELLIPSIS = Operator("⋮")


def items_of(box: Box) -> tuple[Box, ...]:
    return box.items if isinstance(box, Row) else (box,)


def row(*boxes: Box) -> Box:
    """The boxes side by side; rows never nest directly."""
    items: list[Box] = []
    for box in boxes:
        items += items_of(box)
    return items[0] if len(items) == 1 else Row(tuple(items))


def separated(boxes: list[Box], sign: Box) -> Box:
    return row(*[item for box in boxes for item in (sign, box)][1:])


def has_sign(box: Box, *roles: str) -> bool:
    return any(isinstance(item, Operator) and item.role in roles for item in items_of(box))


def is_sum(box: Box) -> bool:
    return has_sign(box, "sum", "relation")


def is_signed(box: Box) -> bool:
    return items_of(box)[:1] == (MINUS,)


def opens_with_relation(box: Box) -> bool:
    return has_sign(items_of(box)[0], "relation")


def is_tall(box: Box) -> bool:
    """Whether brackets round it must grow."""
    match box:
        case Row(items):
            return any(map(is_tall, items))
        case Script(inner) | Root(inner) | Accent(inner) | Fenced(inner):
            return is_tall(inner)
    return isinstance(box, Over | Grid) or box in (SUM, INTEGRAL)


def slashed(top: Box, bottom: Box) -> Box:
    """A fraction on one line, with the brackets that this needs."""
    loose_top = has_sign(top, "sum", "space") or SLASH in items_of(top)
    loose_bottom = isinstance(bottom, Row) and not is_call(bottom) and bottom.items[0] != PARTIAL
    return row(Fenced(top) if loose_top else top, SLASH, Fenced(bottom) if loose_bottom else bottom)


def nucleus(box: Box) -> Box:
    """`box` without its scripts."""
    return nucleus(box.base) if isinstance(box, Script) else box


def is_function(box: Box) -> bool:
    name = nucleus(box)
    return isinstance(name, Word) and name.style == "function"


def is_call(box: Box) -> bool:
    """Whether it is a name with its bracketed arguments."""
    items = items_of(box)
    return len(items) == 2 and isinstance(items[0], Word | Script | Accent) and isinstance(items[1], Fenced)
