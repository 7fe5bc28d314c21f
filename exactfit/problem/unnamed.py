"""Data whose columns the user has not named: points, and a series whose variable is the row's number."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from exactfit.data import CellTable
from exactfit.data.cells import excerpt, is_missing, is_number
from exactfit.data.origin import Origin
from exactfit.data.readers.brackets import points_in, read_points
from exactfit.data.readers.frames import python_table
from exactfit.data.readers.typed import typed_cells
from exactfit.errors import DataError
from exactfit.i18n import _
from exactfit.model.families import family_name, names_a_family
from exactfit.model.sides import row_index
from exactfit.problem.request import Request, TypedColumns, WithColumns
from exactfit.syntax.latex import plain_text
from exactfit.syntax.words import EULER, FUNCTIONS, PI, Vocabulary

_DATE_INDEXES = ("datetime64", "date", "period", "timedelta64")
_COORDINATE = re.compile(r"[xyzt](?:_?\d+)?", re.IGNORECASE)


def with_named_columns(request: Request) -> Request:
    """Points and bare lists become a table, with the names that the model has for their coordinates."""
    data, header, origin = request.data, list[str](), Origin()
    beside: list[tuple[str, Any]] = []
    if isinstance(data, WithColumns):
        data, named = data.unnamed, data.columns
        beside = typed_cells(named, request.reading) if isinstance(named, TypedColumns) else [*named.items()]
    if getattr(data, "ndim", 0) == 1 and hasattr(data, "to_frame"):  # a named index is its variable
        return with_named_columns(request.having(data=data.to_frame("y" if data.name is None else data.name)))
    index: Any = getattr(data, "index", None)
    if getattr(index, "inferred_type", "") in _DATE_INDEXES and index.name is None and data.shape[1] == 1:
        return request.having(data=data.rename_axis(_coordinates(request, 2)[0]))
    if points := points_in(data):
        header, rows = read_points(points)
        columns, origin = _columns(rows, header), Origin(semicolons=bool(re.search(r";[^()]*\)", points)))
    elif (listed := _listed_columns(data)) is not None:
        columns = listed
    elif beside:
        raise DataError(_("Give the columns by name, with the weights or sigma as one of them."))
    else:
        return request
    names = header or _coordinates(request, len(columns))
    pairs = [*zip(names, columns, strict=True), *beside]
    name, times = Counter(name for name, _cells in pairs).most_common(1)[0]
    if times > 1:
        raise DataError(_("The column {name} is given twice.", name=name))
    table = python_table(dict(pairs), request.reading, origin)
    if not header and len(names) > 1 and names != ["x", "y"]:
        table.notes += (_("Each point is read as ({names}).", names=", ".join(names)),)
    if names_a_family(request.model) and len(names) > 2 and not (header or request.x):
        request = replace(request, x=tuple(names[:-1]), y=names[-1])
    return request.having(data=table)


def array_columns(array: Any) -> list[Any]:
    return list(np.asanyarray(array.A if isinstance(array, np.matrix) else array).T)


def _listed_columns(data: Any) -> list[Any] | None:
    """Of a list of numbers or of points, or of such an array."""
    if getattr(data, "ndim", 0) == 1 and not getattr(getattr(data, "dtype", None), "names", None):
        return [data]
    data = list(data) if isinstance(data, zip) else data
    if isinstance(data, np.ndarray) and data.ndim == 2:
        columns = array_columns(data)
    elif type(data) not in (list, tuple, range) or not data:
        return None
    elif is_number(data[0]) or is_missing(data[0]):
        return [data]
    elif all(isinstance(row, list | tuple) or np.ndim(row) == 1 for row in data):
        columns = _columns(data, [])
    else:
        return None
    if len(data) < len(columns) > 2:
        message = _(
            "These may be points, or columns. Give columns by name, as in {example}.",
            example='{"x": [1, 2], "y": [3, 5]}',
        )
        raise DataError(message)
    return columns


def _columns(points: Sequence[Sequence[Any]], header: Sequence[str]) -> list[Any]:
    width = len(header or points[0]) if points else 0
    if not width or len(set(header)) < len(header):
        first = f"({', '.join(header)})"
        raise DataError(_("“{text}” is not a point such as (1, 6)", text=first))
    for number, point in enumerate(points, 1):
        if len(point) != width:
            message = _(
                "Point {number}, ({point}), must have as many coordinates as the first: {width}. "
                "Beside a decimal comma write a semicolon, as in (1; 6,5).",
                number=number,
                point=excerpt("; ".join(map(str, point))),
                width=width,
            )
            raise DataError(message)
    return list(zip(*points, strict=True))


def _sides(request: Request, columns: Collection[str] = ()) -> tuple[list[str], list[str]]:
    """The names on the left, and those on the right that pass for variables."""
    if names_a_family(request.model):
        return [request.y or "y"], list(request.x)
    model, given = plain_text(request.model), {*columns, *(request.constants or ())}
    vocabulary = Vocabulary(
        lambda name: name in given or bool(_COORDINATE.fullmatch(name)),
        request.params,
        row_index=row_index(model),
    )
    fixed = {*FUNCTIONS, *PI, *EULER, *(request.constants or ()), *request.symbols, *request.params}

    def names(text: str) -> list[str]:
        typed = (word.strip("`") for word in re.findall(r"`[^`]+`|[^\W\d²³][^\W²³]*\u0302?[^\W²³]*", text))
        parts = (part for word in typed for part in vocabulary.split(vocabulary.spelling(word)))
        return [part for part in dict.fromkeys(parts) if part not in fixed and not part.isdigit()]

    left, right = [*re.split(r"[=≈~]", model, maxsplit=1), ""][:2]
    variables = [name for name in names(right) if request.params or _COORDINATE.fullmatch(name)]
    return names(re.sub(r"^\s*(\w\u0302?)\s*\(\w\)", r"\1", left)), variables


def _coordinates(request: Request, width: int) -> list[str]:
    """(x, y) or (x, y, z) where the model has these; else its variables, and last its response."""
    left, right = _sides(request)
    usual = list("xyz"[:width])
    if 1 < width <= 3 and {*usual} <= {name.lower() for name in (*left, *right)}:
        return usual
    if len(left) == 1 and width == 1:
        return left
    if len(left) == 1 and len(right) == width - 1 and left[0] not in right:
        return [*sorted(right, key=lambda name: (len(name), name)), *left]
    if width <= 2:
        return ["x", "y"][-width:]
    if names_a_family(request.model) and family_name(request.model) == "linear" and not right:
        return [*(f"x{index}" for index in range(1, width)), *left]
    message = _(
        "The points have {width} coordinates, and the model does not say what they are. Name them first, "
        "as in (x, y, w) = (1, 6, 2), (2, 9, 1); or write a decimal comma as in (1; 6,5).",
        width=width,
    )
    raise DataError(message)


def with_counter(request: Request, table: CellTable) -> CellTable:
    """A series that stands alone, or beside weights and counts, gets the variable that the model lacks."""
    # Of the columns x and y with the weights 1/x, or t and v with the weights v, neither is a series.
    beside = {request.weights or request.sigma, request.counts}
    others = [name for name in table.headers if name not in beside or _COORDINATE.fullmatch(name)]
    if table.counter or 1 not in (len(table.headers), len(others)):
        return table
    left, right = _sides(request, table.names)
    if len(table.headers) > 1 and others not in (["y"], left):
        return table
    if names_a_family(request.model):
        right = right or ["t" if "x" in map(str.lower, table.names) else "x"]
    elif re.search(r"=\s*\w\s*$", request.model):  # y = x measures one unknown many times
        return table
    taken = {name.lower() for name in table.names}
    lacking = [name for name in right if name.lower() not in taken]
    # A name such as x0 is more likely a parameter, or a column that was forgotten.
    usual = [name for name in lacking if name in ("x", "t", "X", "T") or request.params or request.x]
    return table.counted(usual[0]) if len(usual) == 1 else table
