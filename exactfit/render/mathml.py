"""Boxes as MathML."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape

from exactfit.render import boxes as b
from exactfit.render.boxes import Box

_THIN = '<mspace width="0.17em"></mspace>'
_MARKS = {"hat": "^", "bar": "¯"}


def math(body: str, display: bool = False) -> str:
    kind = "block" if display else "inline"
    return tag("math", body, attributes=f'xmlns="http://www.w3.org/1998/Math/MathML" display="{kind}"')


def tag(name: str, *children: str, attributes: str = "") -> str:
    opening = f"{name} {attributes}" if attributes else name
    return f"<{opening}>{''.join(children)}</{name}>"


def table(rows: Iterable[Iterable[str]], align: str) -> str:
    cell = f'columnalign="{align}" class="{align}"'
    lines = (tag("mtr", *(tag("mtd", entry, attributes=cell) for entry in entries)) for entries in rows)
    return tag("mtable", *lines, attributes='displaystyle="true"')


def fenced(body: str, left: str, right: str, grows: bool = True) -> str:
    return tag("mrow", _bracket(left, "prefix", grows), body, _bracket(right, "postfix", grows))


def _bracket(text: str, form: str, grows: bool) -> str:
    return text and tag("mo", text, attributes=f'form="{form}" stretchy="{str(grows).lower()}"')


def element(box: Box) -> str:
    """One element, whatever the box."""
    match box:
        case b.Word(text, "upright"):
            return tag("mtext", escape(text).replace(" ", "\xa0"))  # spaces at the ends would be dropped
        case b.Word(text, "bold"):
            return tag("mi", escape(text), attributes='mathvariant="normal" class="bold"')
        case b.Word(text, "italic") if primes := text[1:].count("'"):
            return tag("msup", element(b.Word(text[0], "italic")), tag("mo", "′" * primes))
        case b.Word(text):
            return tag("mi", escape(text), attributes='mathvariant="normal"' if "Α" <= text <= "Ω" else "")
        case b.Number(text):
            return tag("mn", text)
        case b.Operator():
            return _sign(box)
        case b.Row(items):
            return tag("mrow", *map(_after, (b.JOINT, *items), items))
        case b.Over(top, bottom):
            return tag("mfrac", element(top), element(bottom))
        case b.Script(base, low, high):
            names = ("munder", "mover", "munderover") if base == b.SUM else ("msub", "msup", "msubsup")
            parts = (element(part) for part in (base, low, high) if part is not None)
            return tag(names[0 if high is None else 1 if low is None else 2], *parts)
        case b.Root(body):
            return tag("msqrt", element(body))
        case b.Accent(body, mark):
            wide = mark == "bar" and not (isinstance(body, b.Word) and len(body.text) == 1)
            sign = tag("mo", _MARKS[mark], attributes="" if wide else 'stretchy="false"')
            return tag("mover", element(body), sign, attributes=f'accent="true" class="{mark}"')
        case b.Fenced(body, left, right):
            # Bars that do not grow are no pair to LibreOffice.
            return fenced(element(body), left, right, b.is_tall(body) or left == "|")
        case b.Fence(text, opens):
            return _bracket(text, "prefix" if opens else "postfix", grows=False)
    return fenced(table((_entries(entries, box.rule) for entries in box.rows), "center"), box.left, box.right)


def _entries(entries: tuple[Box, ...], rule: int) -> list[str]:
    cells = [element(entry) for entry in entries]
    if rule:
        cells.insert(rule, '<mtext class="rule">│</mtext>')
    return cells


def _after(before: Box, box: Box) -> str:
    """MathML puts a space after Σ of itself, and none before the name of a function."""
    if box == b.SPACE and b.nucleus(before) in (b.SUM, b.INTEGRAL):
        return ""
    return _THIN + element(box) if before == b.TIMES and b.is_function(box) else element(box)


def _sign(sign: b.Operator) -> str:
    if sign.role == "space":
        return _THIN
    if not sign.text:
        return ""
    if sign.role != "tight" or sign in (b.SUM, b.INTEGRAL):
        text = {"Σ": "∑", "·": "⋅"}.get(sign.text, sign.text)
        return tag("mo", escape(text), attributes='form="infix"' if sign.role == "sum" else "")
    return tag("mo", sign.text, attributes='lspace="0" rspace="0"')
