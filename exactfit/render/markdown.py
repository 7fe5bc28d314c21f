"""Markdown with $ mathematics and pipe tables, as Jupyter, GitHub and pandoc read it."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from exactfit.explain import steps as s
from exactfit.render.boxes import Box
from exactfit.render.latex.displays import Display, Displays
from exactfit.render.latex.formula import TexWriter
from exactfit.render.pictures import image
from exactfit.render.printer import harmless
from exactfit.render.prose import Runs, TableCells, numbered, runs
from exactfit.render.punctuation import punctuated

# MathJax and KaTeX differ on escapes inside \text, and a reader with neither must not meet a tag or a link.
_OUTSIDE_TEXT = {char: "\\" + char for char in "&%$#_{}"} | {
    "\\": r"\backslash ",
    "^": r"\hat{\ }",
    "~": r"{\sim}",
    "<": r"{\lt}",
    ">": r"{\gt}",
    "|": r"\vert ",
    "*": r"{\ast}",
    "`": r"\grave{\ }",
    "[": r"\lbrack ",
    "]": r"\rbrack ",
}
_RISKY = re.compile(f"([{re.escape(''.join(_OUTSIDE_TEXT))}])")
_MARKUP = re.compile(r"[\\`*_\[\]#|$~^@{}]|^[-+:]|(?<=^\d)[.)]|(?<=^\d\d)[.)]|:(?=//)")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# GitHub reads a formula as Markdown first, which takes the backslash off any punctuation.
_UNESCAPED = {
    r"\{": r"\lbrace ",
    r"\}": r"\rbrace ",
    r"\,": r"\hspace{2pt}",
    r"\_": r"\underline{\ \ }",
    r"\%": r"\text{％}",
    r"\&": r"\text{＆}",
    r"\#": r"\text{＃}",
    r"\$": r"\text{＄}",
    "<": r"\lt ",
    ">": r"\gt ",
    r"\operatorname": r"\mathrm",  # which it bans
}
_FOR_GITHUB = {
    r"\\\\\[[\d.]+ex\]": r"\\\\",  # a break survives only at the end of a line
    r"(?<=[^\w\s])_": " _ ",  # could open emphasis
    r"(?m)^ *([-+]) +": r"\1",  # could open a list
    r"\]\(": "] (",  # could be a link
}


def _word(text: str, italic: bool) -> str:
    command = "textit" if italic else "text"
    parts = (_OUTSIDE_TEXT.get(part) or rf"\{command}{{{part}}}" for part in _RISKY.split(text) if part)
    return "{" + "".join(parts) + "}" if _RISKY.search(text) else "".join(parts)


_TEX = TexWriter(_word)
DISPLAYS = Displays(480, _TEX, paged=False)


def _for_github(formula: str) -> str:
    formula = re.sub(r"\\operatorname|\\.|[<>]", lambda match: _UNESCAPED.get(match[0], match[0]), formula)
    for pattern, replacement in _FOR_GITHUB.items():
        formula = re.sub(pattern, replacement, formula)
    return formula


def _embedded(picture: bytes) -> str:
    """As a tag, since markdown-it, and so VS Code, refuses an SVG address in a Markdown image."""
    return f'<img src="data:image/svg+xml;base64,{base64.b64encode(picture).decode()}" alt="">'


def document(title: s.Content, steps: Sequence[s.Step], show: Callable[[bytes], str] = _embedded) -> str:
    """`show` puts the SVG file of a plot somewhere, and gives the Markdown that shows it."""
    parts = [f"# {_inline(title)}"] if title != "" else []
    for number, step in numbered(steps):
        if step.title != "":
            parts.append(f"{'#' if step.opens else '##'} {number}{_inline(step.title)}")
        parts += [_block(*pair, show) for pair in punctuated(step.blocks)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _inline(content: s.Content) -> str:
    return _written(runs(content, "inline"))


def _written(parts: Runs) -> str:
    return "".join(
        _MARKUP.sub(r"\\\g<0>", part).translate(_ENTITIES)
        if isinstance(part, str)
        else f"${' '.join(_for_github(_TEX(part)).split())}$"
        for part in parts
    ).strip()


def _block(block: s.Block, boxes: Sequence[Box], show: Callable[[bytes], str]) -> str:
    match block:
        case s.Paragraph(text):
            return _inline(text)
        case s.Bullets(items):
            return "\n".join(f"- {_inline(item)}" for item in items)
        case s.Preformatted(lines):
            text = "\n".join(map(harmless, lines))
            fence = max(["``", *re.findall("`+", text)], key=len) + "`"
            return f"{fence}text\n{text}\n{fence}"
        case s.Chain() | s.Chains():
            return "\n\n".join(map(_display, DISPLAYS.chains(boxes)))
        case s.System():
            return _display(DISPLAYS.system(boxes))
        case s.Table():
            return f"{_inline(block.caption)}\n\n{_table(TableCells.of(block, 'inline'))}".lstrip()
    return f"{show(image(replace(block, caption=''), 'svg'))}\n\n{_inline(block.caption)}".rstrip()


def _display(display: Display) -> str:
    body = f"\\begin{{aligned}}\n{display.body}\n\\end{{aligned}}" if display.aligned else display.body
    return f"$$\n{_for_github(body)}\n$$"


def _table(cells: TableCells) -> str:
    header = [[_written(cell) for cell in row] for row in cells.header] or [[""] * len(cells.left)]
    rule = [":--" if left else "--:" for left in cells.left]
    rows = [*header, rule, *([_written(cell) for cell in row] for row in (*cells.body, *cells.footer))]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
