"""Tables in JSON: columns, records, rows, or one record to a line."""

from __future__ import annotations

import json
import re
from decimal import Decimal, InvalidOperation
from typing import Any

from exactfit.data.fast.decimals import FLOAT_SAFE
from exactfit.data.layout.grids import grid_table
from exactfit.data.layout.margins import GridRow
from exactfit.data.options import ReadOptions
from exactfit.data.origin import Origin
from exactfit.data.readers.frames import python_table
from exactfit.data.table import CellTable
from exactfit.i18n import _

JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[{\]])')
_SPACE = re.compile(r"\s*")


def json_table(text: str, options: ReadOptions, origin: Origin) -> CellTable:
    document = _unwrapped(_parsed(text, origin))
    if isinstance(document, list) and document and all(isinstance(row, list) for row in document):
        rows = [GridRow(number, [_grid_cell(cell) for cell in row]) for number, row in enumerate(document, 1)]
        return grid_table(rows, options, origin)
    if isinstance(document, dict):
        if document and all(isinstance(column, dict) for column in document.values()):  # as pandas writes it
            keys = dict.fromkeys(key for column in document.values() for key in column)
            document = {name: [column.get(key) for key in keys] for name, column in document.items()}
        columns = {name: cells for name, cells in document.items() if isinstance(cells, list)}
        return python_table(columns, options, origin)
    if isinstance(document, list) and all(isinstance(record, dict) for record in document):
        return python_table(document, options, origin)
    raise origin.error(_("JSON must hold an object of columns or a list of records"))


def _grid_cell(cell: Any) -> Any:
    return "" if cell is None else cell.strip() if isinstance(cell, str) else cell


def _unwrapped(document: Any) -> Any:
    """The table inside an object such as {"title": …, "data": […]}."""
    if not isinstance(document, dict):
        return document
    data = document.get("data")
    if isinstance(document.get("columns"), list) and isinstance(data, list):
        return [document["columns"], *data]
    nested = [value for value in document.values() if isinstance(value, dict | list)]
    inner = data if isinstance(data, dict | list) else nested[0] if len(nested) == 1 else None
    items = inner.values() if isinstance(inner, dict) else inner
    return inner if items and all(isinstance(item, dict | list) for item in items) else document


def _number(text: str) -> Any:
    """The number as written: a float only where that loses nothing."""
    if len(text) <= FLOAT_SAFE and "e" not in text and "E" not in text:
        return float(text) if "." in text else int(text)
    try:
        return Decimal(text)
    except InvalidOperation:  # the cell reader refuses the exponent, and names the place
        return text


def _parsed(text: str, origin: Origin) -> Any:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(members := dict(pairs)) < len(pairs):
            twice = next(name for name, value in pairs if members.pop(name, unique) is unique)
            raise origin.error(_("the name {name} is given twice in one object", name=twice))
        return members

    decoder = json.JSONDecoder(parse_float=_number, parse_int=_number, object_pairs_hook=unique)
    text, documents, position = text.rstrip(), [], 0
    try:
        while position < len(text):
            space = _SPACE.match(text, position)
            document, position = decoder.raw_decode(text, space.end() if space else position)
            documents.append(document)
    except json.JSONDecodeError as error:
        problem = _("this is not valid JSON: {reason}", reason=error.msg)
        raise origin.line_error(error.lineno, problem, error.colno) from None
    except RecursionError:
        raise origin.error(_("JSON must hold an object of columns or a list of records")) from None
    return documents[0] if len(documents) == 1 else documents
