"""Finding statistics with arguments, such as se(b), in a text, so that the grammar can take them as names."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from exactfit.syntax.limits import check_depth
from exactfit.syntax.words import LABEL

_PIECES = re.compile(rf"(?:`[^`]*`\s*|(?<![^\W\d])[^\W\d][\w\u0300-\u036f]*\s*)?\(|`[^`]*`|{LABEL}|\)")
_INNER_QUOTE = "´"  # stands for a backtick inside backticks


def _outermost(text: str) -> Iterator[tuple[int, int, int]]:
    """For each outermost pair of brackets: where the name before it starts, and where it opens and ends."""
    depth = start = opening = 0
    for piece in _PIECES.finditer(text):
        if piece[0].endswith("("):
            if depth == 0:
                start, opening = piece.start(), piece.end() - 1
            depth += 1
            check_depth(depth)
        elif piece[0] == ")" and depth:
            depth -= 1
            if depth == 0:
                yield start, opening, piece.end()


def as_call(text: str) -> tuple[str, str] | None:
    """The name and what stands in its brackets, if that is the whole text."""
    if not (brackets := list(_outermost(text))):
        return None
    start, opening, end = brackets[0]
    is_whole = start == 0 < opening and end == len(text)
    return (text[:opening].strip(), text[opening + 1 : -1].strip()) if is_whole else None


def with_calls_quoted(text: str, is_statistic: Callable[[str, str], bool]) -> str:
    """2*se(b) becomes 2*`se(b)`. `is_statistic` is given a name and what stands in its brackets."""
    pieces, done = [], 0
    for start, opening, end in _outermost(text):
        head, inside = text[start:opening], text[opening + 1 : end - 1]
        if head and is_statistic(head.strip(), inside.strip()):
            pieces += [text[done:start], "`", text[start:end].replace("`", _INNER_QUOTE), "`"]
        else:
            pieces += [text[done : opening + 1], with_calls_quoted(inside, is_statistic), ")"]
        done = end
    return "".join([*pieces, text[done:]])


def unquoted(name: str) -> str:
    return name.replace(_INNER_QUOTE, "`")
