"""Tables given in Python: mappings, records, and the frames of pandas, polars and Arrow."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import Any

import numpy as np

from exactfit.data.column_reader import Cells
from exactfit.data.dates.column import Stamps
from exactfit.data.options import ReadOptions
from exactfit.data.origin import Origin
from exactfit.data.table import CellTable
from exactfit.errors import DataError, LimitError
from exactfit.i18n import _
from exactfit.numbers.columns import Array

MAX_PYTHON_RANGE = 20_000_000

_IN_PYTHON = Origin()
_IN_FRAME = Origin(may_end_in_sums=True)  # a frame is most often a file that someone else has read


def python_table(source: Any, options: ReadOptions, origin: Origin | None = None) -> CellTable:
    if isinstance(source, Mapping):
        pairs = list(source.items())
        _check_alignment(pairs)
        if any({"pandas", "polars", "pyarrow"} & {*_library(values)} for _name, values in pairs):
            origin = origin or _IN_FRAME
    elif isinstance(source, np.ndarray) and source.dtype.names:
        pairs = [(name, source[name]) for name in source.dtype.names]
    elif isinstance(source, list | tuple) and all(isinstance(record, Mapping) for record in source):
        names = dict.fromkeys(name for record in source for name in record)
        pairs = [(name, [record.get(name) for record in source]) for name in names]
    else:
        pairs, origin = frame_columns(source), origin or _IN_FRAME
    headers = [_header(name) for name, _values in pairs]
    columns = [_cells(header, values) for header, (_name, values) in zip(headers, pairs, strict=True)]
    return CellTable(headers, columns, options, origin or _IN_PYTHON)


def _library(value: object) -> set[str]:
    return {kind.__module__.partition(".")[0] for kind in type(value).__mro__}


def _header(name: object) -> str:
    return " ".join(map(str, name)) if isinstance(name, tuple) else str(name)


def frame_columns(frame: Any) -> list[tuple[Any, Any]]:
    library = _library(frame)
    if "pandas" in library and hasattr(frame, "columns"):
        levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
        return _with_index(list(frame.items()), [(level.name, level) for level in levels])
    if "polars" in library and hasattr(frame, "lazy"):
        return [(series.name, series) for series in frame.lazy().collect().get_columns()]
    if "pyarrow" in library and hasattr(frame, "column_names"):
        return _arrow_columns(frame)
    raise DataError(
        _(
            "data must be a path, a mapping of columns such as {example}, "
            "a list of records or a frame, not {kind}",
            example='{"x": [1, 2], "y": [3, 5]}',
            kind=type(frame).__name__,
        )
    )


def _with_index(columns: list[tuple[Any, Any]], levels: list[tuple[Any, Any]]) -> list[tuple[Any, Any]]:
    """A named index is a variable, and stands first. One of text may hold the label of a row of totals."""
    taken = {None, *(name for name, _values in columns)}
    named = [(name, values) for name, values in levels if name not in taken]
    labels = [("", values) for name, values in levels if name in taken and _holds_text(values)]
    return named + columns + labels


def _holds_text(values: Any) -> bool:
    return (
        values.dtype.kind == "O" if hasattr(values, "dtype") else "string" in str(getattr(values, "type", ""))
    )


def _arrow_columns(table: Any) -> list[tuple[Any, Any]]:
    """pandas stores its index after the columns, and a range only as a description."""
    columns, levels = list(zip(table.column_names, table.columns, strict=True)), []
    try:
        for index in (table.schema.pandas_metadata or {}).get("index_columns", ()):
            if isinstance(index, dict):
                values = range(index["start"], index["stop"], index["step"])
                if len(values) == table.num_rows:  # the description outlives a slice of the table
                    levels.append((index["name"], values))
            elif index in table.column_names:
                columns = [(name, values) for name, values in columns if name != index]
                levels.append((None if index.startswith("__index_level_") else index, table[index]))
        return _with_index(columns, levels)
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        raise DataError(_("the description of the table's index is damaged")) from None


def _check_alignment(pairs: list[tuple[Any, Any]]) -> None:
    """Series that share labels at different places pair up one way here and another way in pandas."""
    indexes: dict[Any, Any] = {}
    for name, values in pairs:
        if hasattr(values, "iloc") and not any(values.index.equals(index) for index in indexes.values()):
            indexes[name] = values.index
    for first, name in combinations(indexes, 2):
        if not set(indexes[first]).isdisjoint(indexes[name]):
            raise DataError(
                _(
                    "{first} and {name} have different indexes, or the same in different orders; "
                    "join them in one frame, or pair them by position with .to_numpy()",
                    first=first,
                    name=name,
                )
            )


def _cells(name: str, values: Any) -> Cells:
    if isinstance(values, list | tuple):
        return list(values)
    if isinstance(values, np.ndarray):
        return _array_cells(name, values)
    if isinstance(values, range) and values[MAX_PYTHON_RANGE:]:
        raise LimitError(_("a range may hold at most {limit} values", limit=MAX_PYTHON_RANGE))
    library = _library(values)
    if "pandas" in library and getattr(values, "ndim", 0) == 1:
        return _pandas_cells(name, values)
    if "polars" in library and hasattr(values, "to_list"):
        if values.dtype.is_float() or (values.dtype.is_integer() and "128" not in str(values.dtype)):
            return _masked(name, values.fill_null(0).to_numpy(), values.is_null().to_numpy())
        if re.match(r"Date$|Duration|Datetime.*time_zone=None", str(values.dtype)):
            return _array_cells(name, values.to_numpy())
        return list(values.to_list())
    if "pyarrow" in library and hasattr(values, "to_pylist"):
        if str(values.type).startswith("dictionary"):
            values = values.cast(values.type.value_type)
        if str(values.type) == "halffloat":
            return _array_cells(name, np.asarray(values))
        if str(values.type).startswith(("int", "uint", "float", "double")):
            return _masked(name, np.asarray(values.fill_null(0)), np.asarray(values.is_null()))
        if re.match(r"date|duration|timestamp\[\w+\]", str(values.type)):
            return _array_cells(name, np.asarray(values))
        return list(values.to_pylist())
    if (
        isinstance(values, str | bytes | Mapping)
        or type(values) in (set, frozenset)
        or not isinstance(values, Iterable)
    ):
        raise DataError(
            _("column {name} must be a list of values, not {kind}", name=name, kind=type(values).__name__)
        )
    return list(values)


def _pandas_cells(name: str, series: Any) -> Cells:
    if isinstance(series.dtype, np.dtype) and series.dtype.kind != "O":
        return _array_cells(name, series.to_numpy())
    if getattr(series.dtype, "tz", None):
        local, utc = series.array.tz_localize(None).to_numpy(), series.array.tz_convert(None).to_numpy()
        return Stamps(local, local - utc)
    missing = np.asarray(series.isna())
    if hasattr(series.dtype, "pyarrow_dtype"):
        return _cells(name, series.array.__arrow_array__())
    # Taken one by one, the float32 of a Categorical would be widened.
    kind = series.dtype.categories.dtype if hasattr(series.dtype, "categories") else series.dtype
    if kind is not series.dtype and kind.kind == "f":
        return _cells(name, series.astype(kind))
    stored = getattr(series.dtype, "numpy_dtype", None)
    if stored is not None and stored.kind in "iufb":
        return _masked(name, series.to_numpy(dtype=stored, na_value=stored.type(0)), missing)
    return [None if gap else cell for cell, gap in zip(series.array, missing.tolist(), strict=True)]


def _masked(name: str, values: Array, missing: Array) -> Cells:
    return _array_cells(name, np.ma.MaskedArray(values, missing) if missing.any() else values)


def _array_cells(name: str, values: Array) -> Cells:
    if type(values) is not np.ndarray and not isinstance(values, np.ma.MaskedArray):
        values = np.asarray(values)
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise DataError(
            _("column {name} must have one dimension, not the shape {shape}", name=name, shape=values.shape)
        )
    if values.dtype.kind in "iub":
        return values
    if values.dtype.kind == "f" and values.itemsize <= 8:
        plain = values if type(values) is np.ndarray else np.ma.filled(values, np.nan)
        return plain if plain.dtype.isnative else plain.astype(plain.dtype.newbyteorder())
    if values.dtype.kind in "Mm":
        return Stamps(np.where(np.ma.getmaskarray(values), np.array("NaT", values.dtype), values))
    if values.dtype.kind == "S":
        values = values.astype(str)
    return list(values) if values.dtype.kind == "f" else list(values.tolist())
