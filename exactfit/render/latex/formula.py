"""Boxes as TeX mathematics: for LaTeX itself, or in the part of it that MathJax and KaTeX read."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from exactfit.render import boxes as b
from exactfit.render.boxes import Box
from exactfit.render.latex.characters import MATH, escaped

_OPERATORS = re.compile("ln|lg|log|exp|cot|(arc)?(sin|cos|tan)|(sin|cos|tan)h")  # TeX has a command for each
_MATRICES = {("(", ")"): "pmatrix", ("|", "|"): "vmatrix"}
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")


def _latex_word(text: str, italic: bool) -> str:
    return rf"\{'textit' if italic else 'text'}{{{escaped(text)}}}"


def _joined(parts: Iterable[str]) -> str:
    source = ""
    for part in parts:
        if part[:1].isalnum() and _ENDS_IN_COMMAND.search(source[-20:]):
            source += " "
        source += part
    return source


def _bracket(text: str, opens: bool) -> str:
    bar = {"|": "vert", "‖": "Vert"}.get(text)
    return ("\\l" if opens else "\\r") + bar if bar else text or "."


class TexWriter:
    """`word(text, italic)` writes a name that is not one mathematical letter."""

    def __init__(self, word: Callable[[str, bool], str] = _latex_word) -> None:
        self.word = word

    def __call__(self, box: Box) -> str:
        match box:
            case b.Word(text, "function"):
                return "\\" + text if _OPERATORS.fullmatch(text) else rf"\operatorname{{{text}}}"
            case b.Word(text, "italic") if text.isascii() or text in MATH:
                return MATH.get(text, text)
            case b.Word(text, "italic") if text.endswith("'"):
                return self(b.Word(text[:-1], "italic")) + "'"
            case b.Word(text, "bold"):
                return rf"\mathbf{{{text}}}" if text.isascii() else rf"\boldsymbol{{{MATH[text]}}}"
            case b.Word(text, style):
                return self.word(text, style == "italic")
            case b.Number(text):
                return text.replace(",", "{,}")
            case b.Operator():
                return self.sign(box)
            case b.Row(items):
                pairs = zip(items, (None, *items), strict=False)
                return _joined(
                    " " if item == b.SPACE and _is_operator(before) else self(item) for item, before in pairs
                )
            case b.Over(top, bottom):
                return rf"\frac{{{self(top)}}}{{{self(bottom)}}}"
            case b.Script(base, low, high):
                source = self(base)
                if source.endswith("'") and high is not None:  # to TeX a prime is a superscript already
                    source = f"{{{source}}}"
                return source + self.script("_", low) + self.script("^", high)
            case b.Root(body):
                return rf"\sqrt{{{self(body)}}}"
            case b.Accent(body, mark):
                letter = isinstance(body, b.Word) and len(body.text) == 1
                return rf"\{mark if letter else {'hat': 'widehat', 'bar': 'overline'}[mark]}{{{self(body)}}}"
            case b.Fenced(body, left, right):
                return self.fenced(self(body), left, right, b.is_tall(body))
            case b.Fence(text, opens, tall):
                size = r"\biggl" if opens else r"\biggr"
                return size + _bracket(text, opens) if tall else _bracket(text, opens)
        return self.grid(box)

    def sign(self, sign: b.Operator) -> str:
        text = r"\sum" if sign == b.SUM else r"\,\%" if sign.text == "%" else MATH.get(sign.text, sign.text)
        if sign.role == "comma":
            return r"{:}\ " if text == ":" else text + r"\ "
        if sign.role == "space":
            return r"\,"
        return f" {text} " if text and sign.role != "tight" else text

    def script(self, mark: str, box: Box | None) -> str:
        source = "" if box is None else self(box)
        return source and (mark + source if len(source) == 1 else f"{mark}{{{source}}}")

    def fenced(self, body: str, left: str, right: str, grows: bool) -> str:
        before, after = (r"\left", r"\right") if grows else ("", "")
        return _joined([before + _bracket(left, True), body, after + _bracket(right, False)])

    def entry(self, box: Box) -> str:
        return rf"\displaystyle {self(box)}" if b.is_tall(box) else self(box)

    def grid(self, grid: b.Grid) -> str:
        tall = any(b.is_tall(entry) for entries in grid.rows for entry in entries)
        rows = (" & ".join(map(self.entry, entries)) for entries in grid.rows)
        body = (" \\\\[2.4ex]\n  " if tall else " \\\\\n  ").join(rows)
        count, name = len(grid.rows[0]), _MATRICES.get((grid.left, grid.right))
        if name and not grid.rule and count <= 10:  # amsmath's own limit
            return f"\\begin{{{name}}}\n  {body}\n\\end{{{name}}}"
        columns = "c" * grid.rule + "|" + "c" * (count - grid.rule) if grid.rule else "c" * count
        return self.fenced(
            f"\\begin{{array}}{{{columns}}}\n  {body}\n\\end{{array}}", grid.left, grid.right, True
        )


def _is_operator(box: Box | None) -> bool:
    """Whether TeX itself puts a space after it."""
    return box is not None and (b.nucleus(box) in (b.SUM, b.INTEGRAL) or b.is_function(box))
