"""Numbers in brackets, as books print them: points such as (1, 6), (2, 9), and matrices."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from exactfit.data.cells import excerpt, is_missing
from exactfit.data.readers.typed import split_list
from exactfit.data.readers.upload import Upload
from exactfit.errors import DataError
from exactfit.i18n import _
from exactfit.syntax.latex import plain_text

_OPENS_POINTS = re.compile(
    r"[\s$]*(?:\w{1,20} ?= ?(?=(?:\\left)?\\?[{\[]\s*[(\[\\]))?(?:\\[a-z{(\[]|[{\[(]|\w[\w{}]{0,5} ?\()"
)
_GAP = r"(?:[\s,;:=]|\.(?!\s*\.)|\band\b|\bи\b)*"
_BEFORE_POINT = re.compile(rf"{_GAP}(?:[^\W\d]\w{{0,5}}\s*=?\s*)?")
_TRANSPOSED = r"\s*(?:\^\s*\{?\s*[TtТт⊤]\s*\}?|[ᵀ'′]|\.T\b)"
_BEFORE_MATRIX = re.compile(rf"(?P<transposed>{_TRANSPOSED})?{_GAP}(?:(?P<label>[^\W\d]\w?)\s*=\s*)?")


class _Group(NamedTuple):
    before: str  # since the last group
    bracket: str
    inside: str


def _groups(text: str) -> Iterator[_Group]:
    """The outermost brackets, and last what follows them, with no bracket."""
    depth = start = end = 0
    for mark in re.finditer(r"\^\s*\{[^{}]*\}|[(\[{]|[)\]}]", text):
        if mark[0] in "([{":
            depth, start = depth + 1, start if depth else mark.start()
        elif mark[0] in ")]}":
            depth -= 1
            if depth < 0 or (not depth and text[start] + mark[0] not in ("()", "[]", "{}")):
                raise DataError(_("This bracket closes nothing."), text, mark.span())
            if not depth:
                yield _Group(text[end:start], text[start], text[start + 1 : mark.start()])
                end = mark.end()
    if depth:
        raise DataError(_("This bracket is never closed."), text, (start, start + 1))
    yield _Group(text[end:], "", "")


def _entries(text: str) -> list[str]:
    return split_list(text.strip() if ";" in text else re.sub(r"(?<=\S) +,", ", ", text.strip()))


def is_points(text: str) -> bool:
    """Whether the text is points, and not a file or a typed column."""
    listed = _OPENS_POINTS.match(text) and re.search(r"[,; ]", text)
    return bool(listed) and not re.search(r"\.[a-zA-Z]\w*$", text) and not os.path.exists(text)


def points_in(data: object) -> str | None:
    """The text, if `data` is points. A pasted table may also open with a bracket, as in t (s)."""
    if isinstance(data, Upload) and not data.name:
        text = data.content.decode()
        closes = text.rstrip("\r\n\t .,;$").endswith((")", "]", "}")) and not re.search(
            r'["\t]|tabular', text
        )
        return text if closes and _OPENS_POINTS.match(text) else None
    return data if isinstance(data, str) and is_points(data) else None


def read_points(text: str) -> tuple[list[str], list[list[str]]]:
    """The coordinates' names, if they stand first as in (t, s) = (1, 6), (2, 9); and the points."""
    points: list[list[str]] = []
    pending = list(_groups(plain_text(text)))[::-1]
    while pending:
        before, bracket, inside = pending.pop()
        if not (_BEFORE_POINT if bracket else re.compile(_GAP)).fullmatch(before):
            raise DataError(_("“{text}” is not a point such as (1, 6)", text=excerpt(before)))
        inner = list(_groups(inside)) if len(points) < 2 else []
        if (
            len(inner) > 1
            and re.search(r"[,; ]", inner[0].inside.strip())
            and not inner[-1].before.strip(" ,;\n")
        ):
            pending += inner[::-1]  # these were the brackets of the whole set
        elif bracket:
            points.append(_entries(inside))
    named = len(points) > 1 and all(name.isidentifier() and name not in ("pi", "π") for name in points[0])
    return (points[0], points[1:]) if named else ([], points)


class PrintedMatrix(NamedTuple):
    label: str
    inside: str
    transposed: bool
    from_latex: bool  # then only & parts the entries of a row

    def _lines(self) -> list[str]:
        inside = self.inside
        *groups, after = _groups(inside)
        if groups and all(re.fullmatch(r"[\s,;]*", each.before) for each in (*groups, after)):
            if len(groups) == 1 and ";" in groups[0].inside:  # an array inside \left[ and \right]
                inside = groups[0].inside
            elif all(each.bracket != "(" or re.search(r"[,; ]", each.inside) for each in groups):
                return [each.inside for each in groups]
        return [line for line in re.split(r"[;\n]", inside) if line.strip()]

    def _row(self, line: str) -> list[str]:
        by_ampersand = self.from_latex or "&" in line
        cells = [cell.strip() for cell in line.split("&")] if by_ampersand else _entries(line)
        if any(map(is_missing, cells)):
            raise DataError(_("An entry is missing in the row “{row}”.", row=excerpt(line)))
        return cells

    def rows(self) -> list[list[str]]:
        rows = list(map(self._row, self._lines()))
        for number, row in enumerate(rows, 1):
            if len(row) != len(rows[0]):
                message = _(
                    "The rows of the matrix differ in length: row 1 has {first} and row {row} has {length}.",
                    first=len(rows[0]),
                    row=number,
                    length=len(row),
                )
                raise DataError(message)
        return list(map(list, zip(*rows, strict=True))) if self.transposed else rows

    def vector(self) -> list[str]:
        """A row or a column. In (1,5; 2; 3) the comma can only be a decimal mark."""
        lines = self._lines()
        if len(lines) == 1:
            return self._row(lines[0])
        if any(is_missing(line) or "&" in line for line in lines):
            raise DataError(_("A must be a list of rows, and b a list of numbers."))
        return [line.strip() for line in lines]


def holds_matrix(text: str) -> bool:
    """Whether the text has a matrix, and is no equation."""
    plain = plain_text(text)
    opens = re.match(r"\s*(?:\w\s*=\s*)?[(\[{]", plain)
    listed = re.search(r"[;&\n]|\[[^\[\]]*[, ]|[({]\s*[({][^(){}]*,", plain)
    return bool(opens and listed) and not re.search(r"=(?!\s*[(\[{])", plain)


def read_matrices(text: str) -> list[PrintedMatrix]:
    """Each matrix of a text such as A = [1 1; 1 -1], b = (1, 2)^T. A list alone needs no brackets."""
    plain = plain_text(text)
    if bare := re.fullmatch(r"\s*(\w\s*=)?([^=\[{]*)", plain):
        plain = plain if bare[2].lstrip().startswith("(") else f"{bare[1] or ''}[{bare[2]}]"
    groups = list(_groups(plain))
    gaps = [_BEFORE_MATRIX.fullmatch(group.before) for group in groups]
    for group, gap in zip(groups, gaps, strict=True):
        if not gap or (not group.bracket and gap["label"]):
            raise DataError(_("“{text}” is not a matrix such as [1 1; 1 -1]", text=excerpt(group.before)))
    marks = [gap.groupdict("") for gap in gaps if gap]
    from_latex = bool(re.search(r"\{\w*(?:matrix|array)\*?\}", text))
    return [
        PrintedMatrix(
            own["label"],
            group.inside,
            bool(following["transposed"]),
            from_latex and bool(re.search("[;&]", group.inside)),
        )
        for group, own, following in zip(groups, marks, marks[1:], strict=False)
    ]
