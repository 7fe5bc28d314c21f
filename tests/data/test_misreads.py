import io

import openpyxl
import pytest

import exactfit
from exactfit.errors import DataError

ROWS = "1;1;6\n2;2;9\n3;3;10\n4;4;12\n5;5;13\n"
CLEAN = [[1, 2, 3, 4, 5], [6, 9, 10, 12, 13]]


@pytest.mark.parametrize(
    "text",
    [
        "x;y;;;\n1;6;;n;5\n2;9;;Сумма;50\n3;10;;Среднее;10\n4;12;;;\n5;13;;;",
        "№;x;y\n1;2;3\n" + ROWS,
        "№;x;y\nА;1;2\n" + ROWS,
        "№;Доход, x;Расходы, y\n" + ROWS,
        "№;Доход (x), руб.;Расходы (y), руб.\n" + ROWS,
        "№;x - доход;y - расходы\n" + ROWS,
        "№;x;y\n" + ROWS + "Среднее;7;70",
        "k;x;y\nНет;1;6\nНачальное;2;9\nВысшее;3;10\nСтепень;4;12\nСреднее специальное;5;13",
    ],
)
def test_gives_the_clean_table(saved, fractions, text):
    assert fractions(saved(text).select(["x", "y"])) == CLEAN


@pytest.mark.parametrize("tail", ["Сумма;15;50\n;3;10", "Сумма;15;50\nСреднее;3;10\nПрогноз;6;15,1"])
def test_rows_below_totals_are_asked_about(saved, fractions, tail):
    text = "t;x;y\n" + ROWS + tail
    with pytest.raises(DataError, match="--last-row"):
        saved(text).select(["x", "y"])
    assert fractions(saved(text, last_row="drop").select(["x", "y"])) == CLEAN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x;y\n1,1;6,0\n2,2;9,0\n3,3;10,0\n4,4;12,0\n5,6;13,1\n16,7;50,2", "row 7.*--last-row"),
        ("k;x;y\nНет;1;6\nНачальное;2;9\nВысшее;3;10\nСреднее;5;13", "row 5.*category"),
        ("x;y\n2019/20;6\n2020/21;9", "row 2, column x.*date"),
        ("x;y\n11.2020;6,5\n12.2020;9", "row 2, column x.*date"),
        ("sin x,y\n1,6\n2,9", "no column x"),
    ],
)
def test_refused(saved, text, message):
    with pytest.raises(DataError, match=message):
        saved(text).select(["x", "y"])


def test_a_first_observation_may_be_1_2_3(saved, fractions):
    assert fractions(saved("n;x;y\n1;2;3\n2;3;5\n3;4;8\n4;5;9").select(["x"])) == [[2, 3, 4, 5]]


def test_hidden_rows_are_named(saved):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in [("x", "y"), *zip(*CLEAN, strict=True)]:
        book.active.append(row)
    book.active.row_dimensions[3].hidden = True
    book.save(content)
    assert (
        "Hidden in the sheet, but read like the rest: row 3." in saved(content.getvalue()).select(["x"]).notes
    )


def test_a_family_names_the_bad_cell():
    with pytest.raises(DataError, match="row 1, column y"):
        exactfit.fit("linear", {"x": [1, 2, 3], "y": ["6.02(3)", "9.01(2)", "10.0(1)"]})
