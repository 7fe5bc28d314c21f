"""Columns typed in place: x=1..5 y=6,9,10 "z=1,5; 2,5; 4"."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
from flint import fmpq

from exactfit.data.cells import excerpt, is_date, is_missing, is_number, read_number
from exactfit.data.dates.timeline import date_range
from exactfit.data.options import ReadOptions
from exactfit.data.origin import Origin, at
from exactfit.data.table import CellTable
from exactfit.errors import DataError, ExactFitError, LimitError
from exactfit.i18n import _
from exactfit.syntax.latex import plain_text

MAX_RANGE = 1_000_000

_TYPED = re.compile(r"\s*(`[^`]+`|\\[a-zA-Z]+(?:_[\w{}]+)?|[^=/\\`]+?)\s*=(.*)", re.DOTALL)
_LISTED = re.compile(r"\s{0,99}([^\W\d][^:=;\t]{0,60}?) *[:=]\s*([-−+\[({]?\d.*)")
_RANGE = re.compile(
    r"([^;]*?[^.;,\s])\s*\.\.(?!\.)\s*([^;]+?)(?:\s*(?:\.\.|:|\bstep\b|\bby\b|\bшаг\b)\s*([^;]+))?"
)
_PADDED = re.compile(r"0\d[\d.,]*")
_THOUSANDS = re.compile(r"\s*(?:-?[1-9]\d?[, ]\d{3}(?:[, ]|$)){3,}")
_SHOWN_CELLS = 12
_LONGEST_RANGE = 200


def is_typed_column(argument: str) -> bool:
    """Whether a command's argument is a column, and not a file that has = in its path."""
    match = _TYPED.fullmatch(argument)
    if not match or os.path.exists(argument):
        return False
    return not re.search(
        r"\.(?:csv|tsv|txt|dat|xlsx?|ods|html?|json|parquet|md|tex)$", match[2], re.IGNORECASE
    )


def typed_columns(arguments: Sequence[str], options: ReadOptions) -> CellTable:
    return _table(_listed(arguments), options, Origin())


def typed_cells(arguments: Sequence[str], options: ReadOptions) -> list[tuple[str, Any]]:
    """Each column's name and cells."""
    listed = _listed(arguments)
    return [
        (name, cells) for (name, _text), cells in zip(listed, _split(listed, options, Origin()), strict=True)
    ]


def _listed(arguments: Sequence[str]) -> list[tuple[str, str]]:
    listed = []
    for argument in arguments:
        if not (match := _TYPED.fullmatch(argument)):
            raise DataError(_("“{text}” is not a column such as x=1,2,3", text=excerpt(argument)))
        listed.append((str(plain_text(match[1])).strip("`"), match[2]))
    return listed


def constants_apart(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """The columns, and the single numbers such as R=8.314 that stand beside longer columns."""
    items = [(argument, *match.groups()) for argument in arguments if (match := _TYPED.fullmatch(argument))]
    short = [
        (argument, name, text.strip())
        for argument, name, text in items
        if name not in (*"xyztXYZ",) and is_one_number(text.strip())
    ]
    longer = [text for argument, _name, text in items if argument not in [item[0] for item in short]]
    length = 0
    with suppress(ExactFitError):  # it is raised again, with the column's name, when the table is read
        length = len(_cells(longer[0].strip(), ReadOptions(), False)) if short and longer else 0
    constants = []
    for argument, name, text in short if length > 1 else ():
        parts = len(re.split(r",|\s+", text))
        if parts > 1 and parts != length and "," in text and not any(";" in each for each in longer):
            message = _(
                "{item} may be a column that is too short, or a constant. Write the constant as {constant}.",
                item=argument,
                constant=argument.replace(",", "."),
            )
            raise DataError(message)
        if parts != length and plain_text(name).isidentifier():
            constants.append(argument)
    return [argument for argument in arguments if argument not in constants], constants


def is_one_number(text: str) -> bool:
    if not 0 < len(text) < _LONGEST_RANGE:
        return False
    return not re.search(r"[,;\s]|\.\.|^\[", text) or bool(
        re.fullmatch(r"[-−]?\d+[,.]?\d*(?:[eE][-+]?\d+|\s*[·×*]\s*10\S+)?", text)
    )


def _table(listed: list[tuple[str, str]], options: ReadOptions, origin: Origin) -> CellTable:
    columns = _split(listed, options, origin)
    origin = replace(origin, semicolons=any(";" in text for _name, text in listed))
    return CellTable([name for name, _text in listed], columns, options, origin)


def _split(listed: list[tuple[str, str]], options: ReadOptions, origin: Origin) -> list[Any]:
    columns = []
    grouped = all(_THOUSANDS.fullmatch(text) for _name, text in listed)
    for name, text in listed:
        try:
            columns.append(_cells(text.strip(), options, grouped))
        except ExactFitError as error:
            kind = LimitError if isinstance(error, LimitError) else DataError
            raise kind(at(origin.within(_("column {column}", column=name)), error.message)) from None
    return columns


def listed_table(lines: list[str], options: ReadOptions, origin: Origin) -> CellTable | None:
    """The table in a text whose every line is like "x: 1, 2, 3" or "x = 1; 2; 3"; None for other text."""
    listed = []
    filled = [line for line in lines if line.strip()]
    if not origin.name and (runs := _runs(filled)):
        return _table(runs, options, origin)
    if len(filled) == 1:  # as on the command line
        lines = re.split(r"(?<=[\d\])])[,;]?\s+(?=[^\W\d]\w* ?=)", filled[0])
    for line in lines:
        if match := _LISTED.fullmatch(line):
            listed.append((match[1], match[2]))
        elif line.strip() and not line.startswith("#"):
            return None
    return _table(listed, options, origin) if listed else None


def _runs(lines: list[str]) -> list[tuple[str, str]]:
    """A table pasted from a PDF may lose its line ends, or its spaces: x 1 2 3 y 6 9 10."""
    if len(lines) > 1 and any(len(line.split()) > 1 for line in lines):
        return []
    groups = [[*group] for _is_name, group in groupby(" ".join(lines).split(), str.isidentifier)]
    names, cells = groups[::2], groups[1::2]
    if len(names) != len(cells) or len(names) < 2 or len({*map(len, cells)}) > 1 or len(cells[0]) < 3:
        return []
    if any(len(name) > 1 or not name[0].isidentifier() or is_missing(name[0]) for name in names):
        return []
    listed = [(name, "; ".join(run)) for (name,), run in zip(names, cells, strict=True)]
    return listed if all(is_number(cell) for run in cells for cell in run) else []


def _cells(text: str, options: ReadOptions, grouped: bool) -> Any:
    if text[:1] + text[-1:] in ("[]", "{}") or re.fullmatch(r"\([^()]*[,; ][^()]*\)", text):
        text = text[1:-1].strip()
    if len(text) < _LONGEST_RANGE and (match := _RANGE.fullmatch(text)):
        if is_date(match[1]):
            return date_range(*map(str.strip, text.split("..", 1)))
        return _range(match[1], match[2], match[3], options)
    return split_list(text, grouped)


def split_list(text: str, grouped: bool = False) -> list[str]:
    """At semicolons if it has any, else at spaces, else at commas."""
    if "..." in text or "…" in text:
        raise DataError(_("write every value out, or give a range such as 1..5 or 0..1:0.25"))
    if ";" in text:
        cells = text.removesuffix(";").split(";")
    elif dates := _listed_dates(text):
        cells = dates
    elif re.search(r",\s|\s,(?!\d)", text):
        cells = re.split(r",\s|(?<=\s),", text.removesuffix(","))
        if mixed := next((cell for cell in cells if "," in cell), None):
            raise DataError(
                _(
                    "the comma in “{cell}” may be a decimal mark or a separator; "
                    "put semicolons between the values",
                    cell=excerpt(mixed),
                )
            )
    else:
        separator = " " if re.search(r"\s", text) else ","
        cells = text.split() if separator == " " else text.removesuffix(",").split(",")
        _refuse_split_numbers(cells, separator, grouped)
    return [cell.strip() for cell in cells] if text else []


def _listed_dates(text: str) -> list[str]:
    """Dates may hold spaces and begin with a zero. March 5, 2024 has a comma of its own."""
    cells = re.split(r",(?! ?\d{4}(?:,|$))", text.removesuffix(","))
    present = [cell for cell in cells[:_SHOWN_CELLS] if not is_missing(cell)]
    return cells if present and all(map(is_date, present)) else []


def _refuse_split_numbers(cells: list[str], separator: str, grouped: bool) -> None:
    """000 or 05 is the end of a number, unless the list begins so. `grouped` lists all run 1,500,2,700."""
    padded = [index for index, cell in enumerate(cells) if _PADDED.fullmatch(cell)]
    if padded[:1] == [0] or not (padded or grouped):
        return
    thousands = all(re.match(r"\d{3}(?!\d)", cells[index]) for index in padded)
    if not thousands and (separator == " " or any("." in cell for cell in cells)):
        return  # only a comma can be the decimal mark, and not beside points
    start = max(0, padded[0] - _SHOWN_CELLS + 1) if padded else 0
    part = cells[start : start + _SHOWN_CELLS]
    text, more = separator.join(part), "; …" if len(part) < len(cells) else ""
    if thousands:
        joined = re.sub(rf"{separator}(\d{{3}})(?!\d)", r"\1", text).split(separator)
    else:
        joined = re.findall(r"[^,]+,0\d+|[^,]+,\d+(?![^,]|,0\d)|[^,]+", text)
    raise DataError(
        _(
            "this list may be “{apart}” or “{joined}”; write it in one of these ways, with semicolons",
            apart="; ".join(re.sub(r"^0+(?=\d)", "", cell) for cell in part) + more,
            joined="; ".join(joined) + more,
        )
    )


def _range(first: str, last: str, by: str | None, options: ReadOptions) -> Any:
    start, stop, step = (read_number(text, decimal=options.decimal) for text in (first, last, by or "1"))
    if not all(isinstance(number, fmpq) for number in (start, stop, step)):
        raise DataError(_("the ends and the step of a range must be rational numbers"))
    if by is None and stop < start:
        step = -step
    if step == 0 or (steps := (stop - start) / step) < 0 or steps.q != 1:
        raise DataError(
            _(
                "steps of {step} do not lead from {first} to {last}; give the step as in 0..1:0.25",
                step=by or "1",
                first=first,
                last=last,
            )
        )
    count = int(steps.p) + 1
    size = max(start.height_bits(), step.height_bits()) // 64 + 1
    if count * size > MAX_RANGE:
        raise LimitError(_("a range may hold at most {limit} values", limit=MAX_RANGE // size))
    if size == 1 and start.q == step.q == 1 and max(start.height_bits(), stop.height_bits()) < 62:
        return int(start.p) + int(step.p) * np.arange(count, dtype=np.int64)
    return [start + step * index for index in range(count)]
