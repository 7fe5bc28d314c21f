"""Tables as people bring them, read exactly."""

from exactfit.data.cells import read_number
from exactfit.data.dataset import Dataset
from exactfit.data.options import ReadOptions
from exactfit.data.sources import load
from exactfit.data.table import Table
from exactfit.data.typed import is_typed_column, typed_columns

__all__ = ["Dataset", "ReadOptions", "Table", "is_typed_column", "load", "read_number", "typed_columns"]
