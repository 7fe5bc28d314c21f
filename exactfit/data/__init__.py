"""Tables as people bring them, read exactly."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import Any

from exactfit.data.cells import read_number
from exactfit.data.dataset import Dataset
from exactfit.data.options import ReadOptions
from exactfit.data.readers.frames import python_table
from exactfit.data.readers.typed import is_typed_column, typed_columns
from exactfit.data.table import CellTable

__all__ = [
    "CellTable",
    "Dataset",
    "FileBytes",
    "ReadOptions",
    "is_typed_column",
    "load",
    "read_number",
    "typed_columns",
]


@dataclass(frozen=True)
class FileBytes:
    """A file that has no path, such as one dropped on a page. It may stand wherever data do."""

    name: str
    content: bytes = field(repr=False)


def load(source: Any, options: ReadOptions) -> CellTable:
    """The table in a file, in standard input ("-"), or in a mapping, a list of records or a frame."""
    if isinstance(source, CellTable):
        return source
    if not isinstance(source, str | os.PathLike | FileBytes):
        return python_table(source, options)
    from exactfit.data.readers.files import bytes_table, file_table

    if isinstance(source, FileBytes):
        return bytes_table(bytes(source.content), source.name, options)
    return file_table(source, options)
