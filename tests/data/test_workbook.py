import datetime
import io
import zipfile
from fractions import Fraction as F

import openpyxl
import pytest

import exactfit
from exactfit.errors import DataError, LimitError, OptionError


def workbook(formats=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cell, number_format in dict(formats).items():
            sheet[cell].number_format = number_format
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def test_fifteen_digits_below_a_title(saved, fractions):
    rows = [
        ["Опыт 1"],
        [],
        [None, "x", "y"],
        [None, 1.234, 0.1 + 0.7],
        [None, "2,5", 1 / 3],
        [None, 3],
        [None, "Σ", 1],
    ]
    dataset = saved(workbook(a=rows), floats="binary").select("xy")
    assert fractions(dataset) == [[F("1.234"), F("2.5")], [F("0.8"), F("0.333333333333333")]]
    assert dataset.place(1).endswith("row 5")


def test_percent_is_read_as_shown(saved, fractions):
    content = workbook({"B2": "0%", "B3": "0.0%", "A2": '0"%"'}, a=[["x", "y"], [1, 0.07], [2, 1.205]])
    dataset = saved(content).select("xy")
    assert fractions(dataset) == [[1, 2], [7, F("120.5")]]
    assert "percent" in dataset.notes[0]


def test_sheets(saved, fractions):
    content = workbook(cover=[["Report", 2020]], one=[["x", 1, 2], ["y", 3, 4]], Two=[["x"], [7]])
    assert "“one”" in saved(content).select("xy").notes[0]
    assert [fractions(saved(content, sheet=name).select("x")) for name in ("two", "3")] == [[[7]]] * 2
    with pytest.raises(OptionError, match="cover, one, Two"):
        saved(content, sheet="four")
    with pytest.raises(OptionError, match="workbooks"):
        saved("x\n1", sheet="one")


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("#DIV/0!", "error"),
        ("=A3*2", "no saved value"),
        (datetime.date(2020, 5, 1), "2020-05-01"),
        (True, "TRUE"),
    ],
)
def test_cells_that_are_no_numbers(saved, cell, message):
    with pytest.raises(DataError, match=f"row 3, column y: .*{message}"):
        saved(workbook(a=[["x", "y"], [1, 2], [2, cell], [3, 4]])).select("xy")


def test_a_damaged_workbook(saved):
    with pytest.raises(DataError, match="damaged"):
        saved(workbook(a=[[1]])[:-40])


def test_the_unpacked_size_is_limited(saved):
    file = io.BytesIO(workbook(a=[[1]]))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/padding.xml", bytes(101 * 2**20))
    with pytest.raises(LimitError, match="100 MiB"):
        saved(file.getvalue())


def test_the_span_of_a_sheet_is_limited(saved):
    with pytest.raises(LimitError, match="cells"):
        saved(workbook(a=[{"XFD": 1}, *[[1, 2]] * 400]))


@pytest.mark.parametrize(
    ("first", "slope"), [([["p", "q"], [1, 2], [2, 9]], 3), ([[1, 2], [2, 9]], 7)], ids=["named", "no header"]
)
def test_x_and_y_choose_the_sheet_as_other_names_do(tmp_path, first, slope):
    (path := tmp_path / "a.xlsx").write_bytes(workbook(one=first, two=[["x", "y"], [1, 2], [2, 5]]))
    assert exactfit.fit("y = a + b*x", path).params["b"] == slope


def test_a_sheet_is_chosen_by_a_table_under_long_notes(tmp_path):
    long = [*[["note"]] * 300, ["x", "y"], [1, 2], [2, 5]]
    (path := tmp_path / "a.xlsx").write_bytes(workbook(one=[["p", "q"], [1, 2], [2, 9]], two=long))
    assert exactfit.fit("y = a + b*x", path).params["b"] == 3
