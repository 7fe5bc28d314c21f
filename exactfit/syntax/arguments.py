"""Which commas part the arguments of max and min, and which are decimal commas."""

from __future__ import annotations

import re

from exactfit.errors import ModelError
from exactfit.i18n import _
from exactfit.syntax.words import LABEL

_SEPARATOR = "\ue000"  # as the grammar has it
_MARKS = re.compile(rf"`[^`]*`|{LABEL}|(?:(?<![^\W\d])(?P<name>max|min)\s*)?[(\[{{]|[)\]}},;]")
_DECIMAL = re.compile(r"(?<![\w.])\d+,(?=\d+(?![\d.]))")  # up to a comma that may be inside a number


def separated(text: str) -> tuple[str, set[int]]:
    """The text with a mark of its own for each separator, and where the calls that have one begin."""
    chars, calls = list(text), set()
    decimal = {number.end() - 1 for number in _DECIMAL.finditer(text)}
    opened: list[tuple[re.Match[str], list[int]]] = []
    for mark in _MARKS.finditer(text):
        if mark[0][-1] in "([{":
            opened.append((mark, []))
        elif opened and mark[0] in ",;":
            opened[-1][1].append(mark.start())
        elif opened and mark[0] in ")]}":
            call, places = opened.pop()
            if call["name"] and places:
                calls.add(call.start())
                for place in _separators(text, places, decimal, (call.start(), mark.end())):
                    chars[place] = _SEPARATOR
    return "".join(chars), calls


def _separators(text: str, places: list[int], decimal: set[int], call: tuple[int, int]) -> list[int]:
    """Beside a semicolon, or a comma with a space after it, a comma between digits is a decimal one."""
    plain = [place for place in places if place not in decimal]
    if len(places) == 1 or plain == places:
        return places
    if plain and all(text[place] == ";" or text[place + 1].isspace() for place in plain):
        return plain
    message = _(
        "A comma here may part two arguments or stand inside a number. Part the arguments by semicolons."
    )
    raise ModelError(message, text, call)
