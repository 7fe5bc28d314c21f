import io
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import exactfit
from exactfit.data import ReadOptions, load
from exactfit.errors import DataError, LimitError

OPTIONS = ReadOptions()
X, Y = [1, 2, 3, 4], [0.1, None, 2.5, -7.25]
SOURCES = {
    "lists": {"x": X, "y": Y},
    "range and tuple": {"x": range(1, 5), "y": ("0,1", "NA", F(5, 2), Decimal("-7.25"))},
    "nan": {"x": np.array(X), "y": np.array(Y, dtype=float)},
    "float32": {"x": np.array(X, np.uint8), "y": np.array(Y, dtype=np.float32)},
    "big-endian": {"x": np.array(X, ">i4"), "y": np.array(Y, dtype=">f8")},
    "masked floats": {"x": X, "y": np.ma.masked_equal([0.1, 99, 2.5, -7.25], 99)},
    "masked integers": {"x": np.ma.masked_equal(X, 2), "y": [0.1, 5, 2.5, -7.25]},
    "records": [{"x": x, "y": y} if y else {"x": x} for x, y in zip(X, Y, strict=True)],
    "series": {"x": pd.Series(X), "y": pl.Series(Y)},
    "pandas": pd.DataFrame({"x": X, "y": Y, "day": pd.date_range("2020", periods=4), "who": list("abcd")}),
    "pandas nullable": pd.DataFrame({"x": pd.array([1, None, 3, 4]), "y": pd.array(Y, "Float32")}),
    "pandas text": pd.DataFrame({"x": pd.Categorical(X), "y": ["0.1", None, "2.5", "-7.25"]}),
    "pandas index": pd.DataFrame({"x": X, "y": Y}).set_index("x"),
    "polars": pl.DataFrame({"x": X, "y": pl.Series(Y, dtype=pl.Float32)}),
    "polars lazy": pl.LazyFrame({"x": [1, None, 3, 4], "y": Y}),
    "arrow": pa.table({"x": X, "y": pa.array(Y, pa.float32())}),
}


@pytest.mark.parametrize("kind", SOURCES)
def test_every_container_gives_the_same_rows(fractions, kind):
    dataset = load(SOURCES[kind], OPTIONS).select(["x", "y"])
    assert fractions(dataset) == [[1, 3, 4], [F("0.1"), F("2.5"), F("-7.25")]]
    assert "row 2 (no " in dataset.notes[0]
    assert dataset.place(1) == "row 3"


@pytest.mark.parametrize("make", [dict, pl.DataFrame, pa.table, lambda d: pd.DataFrame(d, dtype="Int64")])
def test_int64_near_its_limits(fractions, make):
    values = [2**63 - 1, -(2**63), 2**53 + 1]
    assert fractions(load(make({"x": [*values, None]}), OPTIONS).select(["x"])) == [values]


def test_long_integers_beside_floats(fractions):
    columns = {"x": [2**53 + 1, 0.5], "y": np.array([2**64 - 1, 0], np.uint64), "z": [10**400, 0.5]}
    assert fractions(load(columns, OPTIONS).select("xyz")) == [
        [2**53 + 1, 0.5],
        [2**64 - 1, 0],
        [10**400, 0.5],
    ]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"x": [1, 2], "y": [1]}, "x has 2 and y has 1"),
        ({"x": [1.0, float("inf")]}, "row 2, column x: “inf” is not a finite"),
        ({"x": np.array([1.0] * 5000 + [-np.inf])}, "row 5001, column x"),
        ({"x": []}, "empty"),
        ({}, "empty"),
        ({"x": "123"}, "list of values"),
        ({"x": {1, 2}}, "list of values"),
        ({"x": np.eye(2)}, "one dimension"),
        ({"x": [None, None]}, "no row has a value"),
        ({"x": np.array([1], "m8[M]")}, "not a number"),
        ({"x": np.array([1j])}, "not a number"),
        ({"x": pd.Series([1, 2]), "y": pd.Series([1, 2], index=[1, 0])}, "different orders"),
        (pd.DataFrame([[1, 2]], columns=["x", "x"]), "both called x"),
        ([[1, 2], [3, 4]], "mapping of columns"),
    ],
)
def test_refusals(source, message):
    with pytest.raises(DataError, match=message):
        load(source, OPTIONS).select(["x"])


def test_a_huge_range_is_refused():
    with pytest.raises(LimitError):
        load({"x": range(10**30)}, OPTIONS)


def test_a_total_in_the_index_is_left_out():
    frame = pd.DataFrame({"x": X, "y": [3, 1, 4, 1]})
    frame.loc["Total"] = frame.sum()
    assert load(frame, OPTIONS).select("xy").n == 4


def test_unlabelled_sums_are_refused_in_a_frame_but_not_in_lists():
    columns = {"x": [1, 2, 3, 4, 10], "y": [2, 4, 6, 8, 20]}
    assert load(columns, OPTIONS).select("xy").n == 5
    with pytest.raises(DataError, match="last_row="):
        load(pl.DataFrame(columns), OPTIONS).select("xy")


@pytest.mark.parametrize("floats", ["decimal", "binary"])
@pytest.mark.parametrize("kind", [np.int64, np.float64])
@pytest.mark.parametrize("rows", [3, 5000])
def test_later_changes_to_an_array_do_not_reach_the_dataset(floats, kind, rows):
    values = np.ones(rows, kind)
    dataset = load({"x": values}, ReadOptions(floats=floats)).select(["x"])
    values[:] = 7
    assert dataset.columns["x"][0] == 1


def test_labels_are_text():
    table = load({"y": [1, 2, 3], "region": [" north", None, "south"]}, OPTIONS)
    assert table.select(["y"], ["region"]).labels == {"region": ["north", "south"]}
    assert table.numeric_headers() == ("y",)
    assert table.select(["y"]).n == 3


def test_one_table_serves_several_threads(fractions):
    table = load({"x": ["1,5", "2"] * 200, "y": [0.1, 1 / 3] * 200}, OPTIONS)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: fractions(table.select("xy")), range(8)))
    assert results == [[[F(3, 2), 2] * 200, [F("0.1"), F("0.3333333333333333")] * 200]] * 8


def test_parquet(saved, fractions):
    file = io.BytesIO()
    pl.DataFrame({"x": [Decimal("0.12345678901234567890123"), None], "y": [0.1, 2.0]}).write_parquet(file)
    assert fractions(saved(file.getvalue()).select("xy")) == [[F("0.12345678901234567890123")], [F("0.1")]]


def test_series_that_partly_overlap():
    series = pd.Series([1, 2, 4, 8])
    with pytest.raises(DataError, match="x and y have different indexes"):
        load({"w": pd.Series([1, 1, 1], index=list("abc")), "x": series[:-1], "y": series[1:]}, OPTIONS)
    assert load({"x": series[:2], "y": series[2:]}, OPTIONS).select("xy").n == 2


@pytest.mark.parametrize(
    "cells",
    [
        pd.Series([0.1, None, 0.7], dtype="float32").astype("category"),
        pd.Series([0.1, None, 0.7], dtype="Float32").astype("category"),
        pd.Categorical(np.array([0.1, np.nan, 0.7], np.float32)),
        pd.Series([0.1, None, 0.7], dtype="Sparse[float32]"),
        pa.array([0.1, None, 0.7], pa.float32()).dictionary_encode(),
        pd.Series(
            pd.arrays.ArrowExtensionArray(pa.array([0.1, None, 0.7], pa.float32()).dictionary_encode())
        ),
        pa.array(np.array([0.1, np.nan, 0.7], np.float16)),
    ],
)
def test_narrow_floats_in_any_container(fractions, cells):
    assert fractions(load({"x": cells}, OPTIONS).select("x")) == [[F("0.1"), F("0.7")]]


@pytest.mark.parametrize("index", [pd.RangeIndex(2000, 2015, 5), pd.Index([2000, 2005, 2010])])
def test_a_named_index_is_the_variable(tmp_path, index):
    frame = pd.DataFrame({"sales": [1, 11, 21]}, index=index.rename("year"))
    frame.to_parquet(tmp_path / "t.parquet")
    for data in (frame, pa.Table.from_pandas(frame), tmp_path / "t.parquet"):
        assert exactfit.fit("linear", data).params["b"].exact == 2
    assert exactfit.fit("sales = a + b*year", frame, weights=[1, 2, 1]).params["b"].exact == 2


def test_an_unnamed_index_is_no_column():
    frame = pd.DataFrame({"u": [1, 2, 3], "v": [2, 4, 6]}, index=[7, 3, 9])
    assert load(pa.Table.from_pandas(frame), OPTIONS).headers == ("u", "v")


def test_sums_are_found_in_columns_taken_from_a_frame():
    frame = pd.DataFrame({"x": [1, 2, 3, 4, 10], "y": [6, 9, 10, 12, 37]})
    with pytest.raises(DataError, match="sum up"):
        exactfit.fit("linear", x=frame.x, y=frame.y)
    with pytest.raises(DataError, match="sum up"):
        exactfit.fit("linear", frame, weights=[1, 1, 2, 2, 6])
    assert exactfit.lstsq(frame[["x"]], frame.y).stat("n").exact == 5
