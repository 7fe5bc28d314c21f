"""A pasted text without its LaTeX and Markdown. Every character keeps its place in the original."""

from __future__ import annotations

import re
from collections.abc import Iterator

from exactfit.errors import ExactFitError, Rewritten
from exactfit.syntax.latex import plain_text
from exactfit.syntax.nodes import Span

FAULT = "\ue001"  # stands where LaTeX could not be read
_MOST_FAULTS = 8  # in one line; it is read anew after each

_DISPLAY = r"(?:[bpB]|small)?matrix|array|equation|displaymath|align(?:ed)?|eqnarray|gather|split|cases"
_LINE = re.compile(
    rf"(?:\$\$[^$]{{1,2000}}\$\$|\\\[(?:(?!\\[][]).){{1,2000}}\\\]"
    rf"|\\begin\{{((?:{_DISPLAY})\*?)\}}(?:(?!\\begin\{{\1).){{1,2000}}?\\end\{{\1\}}|[^\n])+",
    re.DOTALL,
)
# Each replacement is padded to the length of what it replaces.
_REPLACED = (
    (
        r"\\(?:[Rr]ightarrow|[Ll]ongrightarrow|Leftrightarrow|implies|iff|therefore|to|item|par)\b|[⇒⟹→⇔∴•]",
        ";",
    ),
    (r"\\(?:begin|end)\{(?:document|enumerate|itemize|center|solution|proof|answer)\}", ";"),
    (r"\\(?:noindent|(?:med|big|small)skip|newline|color\{\w+\})(?![a-zA-Z])|[\u200b\ufeff\r]", " "),
    (r"(?<![^\n])[ \t]{0,3}(?:[-–—*]|#{1,6}|>)(?= +[^\d\s])", " "),  # a bullet, a heading, a quotation
    (r"\\(?:(?:left|right)\\)?(?:\||[lr]?Vert\b)|\|\||∥", "‖"),
    (r"\\in\b", "∈"),
    (r"(?<=\d\$) (?= *\$(?![-+=]|\\(?:pm|approx|times|cdot))[^$\n]{1,200}=)", ";"),  # formulas side by side
    (r"(?:(?<=\+)|(?<=\+ ))(?:\.\.\.|[…⋯]|\\[cl]?dots)(?= ?\+)", "n"),  # a letter keeps the sum whole
    (r"LinregressResult\(|np\.float64\(", " "),  # SciPy's; a closing bracket alone does no harm
    (r"(?:(?<=\\sum)|(?<=[∑Σ]))(?:\\limits)?_\{?[ijt] ?= ?1\}?\^(?:\{\w+\}|\w)", " "),
)
_PART_LABEL = re.compile(r"(?:(?<![^\n])|(?<=[\w%.,;:)] ))\(?(?P<letter>[a-z])[.)](?= +[^\W\d])")
_AFTER_WORD = re.compile(r"(?<=\w )")
_CONCENTRATION = re.compile(r"(?<!\S)\[([^\W\d]\w{0,7})\](?= ?=)")  # at [S] = 3
_WRAPPED = re.compile(
    r"(?<![\w)*])(\*\*)([^\s*][^*\n]{0,200})(\*\*)(?![\w(])"
    r"|(\\(?:emph|underline|(?:sub)*section\*?|paragraph)\{)([^{}]{0,200})(\})"
)


def _without_part_labels(text: str) -> str:
    """In a line, (b) or b. is a label only if it goes on from an (a) or a. that opens a clause."""
    expected: dict[str, str] = {}

    def label(found: re.Match[str]) -> str:
        style, letter = found[0].replace(found["letter"], ""), found["letter"]
        if letter != expected.get(style) and (letter != "a" or _AFTER_WORD.match(text, found.start())):
            return found[0]
        expected[style] = chr(ord(letter) + 1)
        return ";".ljust(len(found[0]))

    return _PART_LABEL.sub(label, text)


def _without_markup(text: str) -> str:
    def padded(found: re.Match[str], sign: str) -> str:
        return sign.ljust(len(found[0]))

    for pattern, sign in _REPLACED:
        text = re.sub(pattern, lambda found, sign=sign: padded(found, sign), text)  # type: ignore[misc]
    text = _CONCENTRATION.sub(r" \1 ", text)
    return _WRAPPED.sub(
        lambda found: padded(found, " " * len(found[1] or found[4]) + (found[2] or found[5])), text
    )


def _plain_line(line: str, faults: list[tuple[Span, ExactFitError]]) -> Iterator[tuple[str, Span]]:
    plain = line
    for _attempt in range(_MOST_FAULTS):
        try:
            plain = plain_text(line)
            break
        except ExactFitError as error:
            start, end = error.span or (0, len(line))
            faults.append(((start, end), error))
            plain = line = line[:start] + FAULT * len(line[start:end]) + line[end:]
    if not isinstance(plain, Rewritten):
        yield from ((char, (at, at + 1)) for at, char in enumerate(plain))
        return
    yield from zip(plain, plain.places, strict=True)
    end = plain.as_typed((0, len(plain)))[1]
    if stop := re.compile(r"(?<!\\)(?<!\\right)[.,;]").search(line, end):  # a formula sheds it
        yield stop[0], stop.span()


def plain_notation(text: str) -> tuple[Rewritten, dict[int, ExactFitError]]:
    """Also, by place in the original, why each FAULT could not be read."""
    bare, done = _without_part_labels(_without_markup(text)), 0
    chars: list[tuple[str, Span]] = []
    errors: dict[int, ExactFitError] = {}
    for line in _LINE.finditer(bare):
        start, faults = line.start(), list[tuple[Span, ExactFitError]]()
        chars += [("\n", (at, at + 1)) for at in range(done, start)]
        chars += [
            (char, (start + first, start + last)) for char, (first, last) in _plain_line(line[0], faults)
        ]
        errors |= {start + at: error for span, error in faults for at in range(*span)}
        done = line.end()
    return Rewritten.of("".join(char for char, _place in chars), text, [at for _char, at in chars]), errors
