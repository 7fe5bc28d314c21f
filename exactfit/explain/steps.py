"""A document as data: steps made of blocks, with no markup.

    Step("solution", _("Solution"), [
        Paragraph(_("Divide by {delta}:", delta=delta)),
        chain(b, quotient(sub("Δ", b), delta), quotient(2090, 700), slope),   # ... = 209/70 ≈ 2.98571
    ])

Wherever Content is taken, plain text stays text, a Message is said in the document's language with each of
its fields as Content, a formula or a Chain is typeset in line, and a Value is passed through `shown`.
In a sentence write chain(b, value), not "b = {value}", so that ≈ appears where it is due.
Typeset formats close each display themselves; after one, a paragraph with a small first letter runs on.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, starmap, zip_longest
from typing import Any, Literal, TypeAlias, TypeVar

import sympy

from exactfit.data.dates.timeline import Timeline
from exactfit.explain.calculator import repeatable
from exactfit.explain.display import DIGITS, UNDECIDED, UNDEFINED, forms
from exactfit.explain.formulas import Formula, Rounded
from exactfit.i18n import Message, _, joined
from exactfit.numbers.value import Value

RELATIONS = ("=", "≈", "<", ">", "≤", "≥", "≠", "⇒", "⇔", "→", "←", "∼", "∈", ":")


class Digits(str):
    """A number such as -1.25e-7, for a table so long that a formula in each cell would weigh on memory."""

    __slots__ = ()


Content: TypeAlias = "str | int | Formula | Chain | Value"
Item = TypeVar("Item")


@dataclass(frozen=True)
class Paragraph:
    text: Content


def paragraph(sentences: Sequence[Content]) -> list[Block]:
    """One, or none if there is nothing to say."""
    return [Paragraph(joined(sentences, " "))] if sentences else []


def listed(items: Iterable[Content]) -> Message:
    """a, b and c."""
    *first, last = items
    return _("{first} and {last}", first=joined(first), last=last) if first else joined([last])


@dataclass(frozen=True)
class Chain:
    """members[0] relations[0] members[1] ...; make one with `chain`."""

    members: tuple[Formula, ...]
    relations: tuple[str, ...]


def chain(*items: Any, digits: int = DIGITS) -> Chain:
    """Join formulas by =, or by ≈ where either neighbour holds a rounded number.

    Another of RELATIONS may stand between two items: chain(t, t_value, ">", 2), chain(lhs, 0, "⇒", a, 3).
    A Value becomes its exact form and its decimals. A member that repeats the one before it is dropped.
    Rounded operands get the digits that it takes to repeat the line on a calculator.
    """
    runs: list[list[Formula]] = [[]]  # of members that are equal
    between: list[str] = []
    stated = None
    for item in items:
        if isinstance(item, str):
            stated = None if item == "=" else RELATIONS[RELATIONS.index(item)]
            continue
        for member in forms(item, digits) if isinstance(item, Value) else [sympy.sympify(item, strict=True)]:
            if stated and runs[-1]:
                runs.append([])
                between.append(stated)
            if runs[-1][-1:] != [member]:
                runs[-1].append(member)
            stated = None
    members: list[Formula] = []
    relations: list[str] = []
    for run, closing in zip_longest(map(repeatable, runs), between):
        members += run
        relations += [*starmap(_relation, pairwise(run)), *([closing] if closing else [])]
    return Chain(tuple(members), tuple(relations))


def equation(left: Formula, right: Formula) -> Chain:
    """Unlike `chain`, it prints both sides even if they are the same, as in 0 = 0."""
    left, right = repeatable([left, right])
    return Chain((left, right), (_relation(left, right),))


def _relation(left: Formula, right: Formula) -> str:
    if right in (UNDEFINED, UNDECIDED):
        return ":"
    return "≈" if left.has(Rounded) or right.has(Rounded) else "="


@dataclass(frozen=True)
class Chains:
    """Short chains side by side, on as many lines as they need: a = 1, b = 2."""

    chains: Sequence[Chain]


@dataclass(frozen=True)
class System:
    """Equations under a brace."""

    chains: Sequence[Chain]


@dataclass(frozen=True)
class Table:
    """Columns of numbers are set right, the rest left. A wide table is split, repeating its first column.

    `header` may be empty, and a short row is filled with blanks. `footer` rows go under a rule.
    """

    header: Sequence[Content]
    rows: Sequence[Sequence[Content]]
    footer: Sequence[Sequence[Content]] = ()
    caption: Content = ""


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Content]


@dataclass(frozen=True)
class Preformatted:
    """Lines in a fixed-width font."""

    lines: Sequence[str]


Coordinate: TypeAlias = float | Fraction


@dataclass(frozen=True)
class Series:
    """Points, a curve through them, a dashed guide line, or a band from `y` up to `upper`.

    Error bars run from (x, y) up to `upper`, or else across to `right`.
    Give Fractions or ints where floats would lose the differences. A nan leaves a gap, as at a pole.
    """

    kind: Literal["points", "curve", "guide", "band", "bars"]
    x: Sequence[Coordinate]
    y: Sequence[Coordinate]
    label: Content = ""
    upper: Sequence[Coordinate] = ()
    tags: Sequence[tuple[int, int]] = ()  # the place of a point, and a number to write beside it
    right: Sequence[Coordinate] = ()


@dataclass(frozen=True)
class Plot:
    """Plain text leaves plots out, so no sentence should depend on one."""

    series: Sequence[Series]
    x_label: Content = ""
    y_label: Content = ""
    caption: Content = ""
    equal_scales: bool = False  # a curve in the plane: all of it is shown, and a circle should look like one
    low: bool = False  # on paper it takes less height
    timelines: tuple[Timeline | None, Timeline | None] = (None, None)  # of the axes that show dates


Block: TypeAlias = Paragraph | Chain | Chains | System | Table | Bullets | Preformatted | Plot


@dataclass(frozen=True)
class Step:
    """`kind` is a stable name for programs and tests. Titles are numbered, and "" gives no heading.

    The tables and plots under a title are numbered too, and take it for a caption if they have none.
    A step that `opens` a page, or a slip to be cut out, has no number, and the numbers start again after it.
    """

    kind: str
    title: Content
    blocks: Sequence[Block]
    opens: Literal["page", "slip"] | None = None


def elided(items: Sequence[Item], most: int, gap: Item) -> list[Item]:
    """At most `most` of the rows or terms, with `gap` (DOTS, or a row of them) before the last two."""
    return list(items) if len(items) <= most else [*items[: most - 3], gap, *items[-2:]]
