"""Tables as people bring them, read exactly."""

from __future__ import annotations

import os
from typing import Any

from exactfit.data.cells import read_number
from exactfit.data.dataset import Dataset
from exactfit.data.options import ReadOptions
from exactfit.data.readers.frames import python_table
from exactfit.data.readers.typed import is_typed_column, typed_columns
from exactfit.data.readers.upload import Upload
from exactfit.data.table import CellTable

__all__ = ["CellTable", "Dataset", "ReadOptions", "is_typed_column", "load", "read_number", "typed_columns"]


def load(source: Any, options: ReadOptions) -> CellTable:
    """The table in a file, an Upload or standard input ("-"), or in a mapping, records or a frame."""
    if isinstance(source, CellTable):
        return source
    if not isinstance(source, str | os.PathLike | Upload):
        return python_table(source, options)
    from exactfit.data.readers.files import file_table

    return file_table(source, options)
