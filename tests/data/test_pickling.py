import json
import pickle

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest
import sympy

from exactfit.data import ReadOptions, load, typed_columns
from exactfit.data.readers import files


def again(item):
    return pickle.loads(pickle.dumps(item))


def contents(dataset):
    cells = {name: column.cells() for name, column in dataset.columns.items()}
    return cells, dataset.labels, dataset.notes, dataset.place(dataset.n - 1)


SOURCES = {
    "lists": lambda columns: columns,
    "masked": lambda columns: columns | {"y": np.ma.masked_invalid(columns["y"])},
    "with text": lambda columns: {"name": ["a"] * len(columns["x"])} | columns,
    "pandas": lambda columns: pd.DataFrame(columns, copy=False),
    "polars": pl.DataFrame,
    "arrow": pa.table,
}


@pytest.mark.parametrize("length", [6, 5000])
@pytest.mark.parametrize("floats", ["decimal", "binary"])
@pytest.mark.parametrize("kind", SOURCES)
def test_what_was_read_outlives_changes_to_the_source(kind, floats, length):
    columns = {"x": np.arange(length), "y": np.arange(length) % 7 / 4, "g": np.arange(length) % 2}
    columns["y"][2] = np.nan
    if kind == "lists":
        columns = {name: cells.tolist() for name, cells in columns.items()}
    table = load(SOURCES[kind](columns), ReadOptions(floats=floats))
    before = contents(table.select("xy", "g"))
    assert before[0]["x"][:3] == [0, 1, 3]
    for cells in columns.values():
        cells[:] = [1] * length
    assert contents(again(table).select("xy", "g")) == before
    assert contents(again(table.select("xy", "g"))) == before


def write_workbook(path, rows):
    book = openpyxl.Workbook()
    for row in [("x", "y"), *rows]:
        book.active.append(row)
    book.save(path)


def write_text(path, rows):
    path.write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in rows))


WRITERS = {
    "csv": write_text,
    "large": write_text,
    "xlsx": write_workbook,
    "json": lambda path, rows: path.write_text(json.dumps([["x", "y"], *rows])),
    "parquet": lambda path, rows: pyarrow.parquet.write_table(
        pa.table(list(zip(*rows, strict=True)), ["x", "y"]), path
    ),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_file_may_be_deleted(kind, tmp_path, monkeypatch, fractions):
    monkeypatch.setattr(files, "LARGE_BYTES", 0 if kind == "large" else 2**40)
    xs, ys = list(range(2000)), [x % 9 / 4 for x in range(2000)]
    WRITERS[kind](path := tmp_path / "table", list(zip(xs, ys, strict=True)))
    table = load(path, ReadOptions())
    table.select("x")
    path.unlink()
    assert (b"ArrowText" in pickle.dumps(table)) == (kind == "large")
    assert fractions(again(table).select("xy")) == [xs, ys]


def test_typed_columns_with_constants_and_marks():
    table = typed_columns(["x=1..3", "y=pi/2; gap; 2k+1"], ReadOptions(missing="gap", symbols=("k",)))
    before = contents(table.select("xy"))
    assert before[0]["y"][0] == sympy.pi / 2
    assert contents(again(table).select("xy")) == before
