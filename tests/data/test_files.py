"""Files as people save them give the rows of the clean file, or a message that names the place."""

import io
import sys
from fractions import Fraction as F

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from exactfit.data import ReadOptions, load
from exactfit.errors import DataError, ExactFitError, LimitError
from exactfit.i18n import language, localised

CLEAN = [[1, F("2.5"), 4], [F("-0.5"), 3, F("1234.5")]]
COMMAS = "1,-0.5\n2.5,3\n4,1234.5\n"
SEMICOLONS = "1;-0,5\n2,5;3\n4;1234,5\n"
SPACED = "1 -0,5\n2,5 3\n4 1234,5\n"
LABELLED = "name,x,y\nA,1,-0.5\nB,2.5,3\nC,4,1234.5\n"
SAME = {
    "commas": "x,y\n" + COMMAS,
    "semicolons": "x;y\n" + SEMICOLONS,
    "tabs": "x\ty\n" + SEMICOLONS.replace(";", "\t"),
    "aligning tabs": "x\t\ty\n1\t\t-0.5\n2.500000\t3\n4\t\t1234.5",
    "spaces": "x y\n" + SPACED,
    "aligned": "  x        y\n---  -------\n  1     −0,5\n2,5        3\n  4  1 234,5\n",
    "aligned names": "City name   x    y\nNew York    1    -0.5\nRome        2.5  3\nSan Jose    4    1234.5",
    "bars": "x|y\n" + COMMAS.replace(",", "|"),
    "quoted": '"x","y"\n"1","-0,5"\n"2,5", "3"\n"4","1 234,5"',
    "grouped": 'x,y\n1,-0.5\n2.5,3\n4,"1,234.5"',
    "sep line": "sep=:\nx:y\n" + COMMAS.replace(",", ":"),
    "trailing separator": ("x,y\n" + COMMAS).replace("\n", ",\n"),
    "trailing in rows": "x;y\n" + SEMICOLONS.replace("\n", ";\n"),
    "trailing in header": "x,y,\n" + COMMAS,
    "old line ends": ("x,y\n" + COMMAS).replace("\n", "\r"),
    "padded cells": " x , y \n 1 , -0.5 \n\n2.5,\t3\n   \n,\n4,1234.5\u00a0",
    "title": "Table 1. Prices, 2020\n\nx,y\n" + COMMAS,
    "title of two words": "Таблица 1\nx y\n" + SPACED,
    "padded title": "Опыт 3;\n;\nx;y\n" + SEMICOLONS,
    "metadata": "Author,Smith\nYear,2020\n\nx,y\n" + COMMAS,
    "metadata of numbers": "Year,2020,\nRun,5,\n,,\n" + LABELLED,
    "comments": '# run 3, "final\n# 1,2\nx,y\n1,-0.5\n# 7,7\n2.5,3\n4,1234.5\n# end',
    "commented header": "# x y\n" + SPACED,
    "number sign": "#,x,y\n1,1,-0.5\n2,2.5,3\n3,4,1234.5",
    "numbered labels": "run,x,y\n#1,1,-0.5\n#2,2.5,3\n#3,4,1234.5",
    "empty columns": ";x;;y\n;1;;-0,5\n;2,5;;3\n;4;;1234,5\n",
    "index": ",x,y\n0,1,-0.5\n1,2.5,3\n2,4,1234.5",
    "source": "x,y\n" + COMMAS + "Source: Rosstat, 2020",
    "remark": "x y\n" + SPACED + "\nИсточник: Росстат, 2020 г.\nвсе цены на 1 января",
    "units": "x, с;y, В\n" + SEMICOLONS,
    "units between spaces": "x, с y (В)\n" + SPACED,
    "units row": "x,y\ns,m/s\n" + COMMAS,
    "group row": "Input,Output\nx,y\n" + COMMAS,
    "cyrillic": "х;у\n" + SEMICOLONS,
    "indexed": "x_i,y_i\n" + COMMAS,
    "no header": COMMAS,
    "no header, spaces": SPACED,
    "no header, title": "Results of the second run\n" + SPACED,
    "no header, numbered title": "Table 1\n" + SPACED,
    "nist": "Data:  1 Response (y)\n  B0  1.5  2\n\nData:   x   y\n" + SPACED,
    "sideways": "x,1,2.5,4\ny,-0.5,3,1234.5",
    "sideways, spaces": "Таблица 2\nx, с 1 2,5 4\ny, В -0,5 3 1234,5\nИсточник: опыт",
    "sideways, sums": "i;1;2;3;Σ;Среднее\nx;1;2,5;4;7,5;2,5\ny;-0,5;3;1234,5;1237;412,3",
    "sideways, months": ",Jan,Feb,Mar,Total\nx,1,2.5,4,7.5\ny,-0.5,3,1234.5,1237",
    "sideways, symbols": "Price;x;1;2,5;4\nSales;y;-0,5;3;1234,5",
    "sideways, long names": "Цена x 1 2,5 4\nСпрос на товар y -0,5 3 1234,5",
    "markdown": "# 1 2\n\n| **x** | $y$ |\n|:-|--:|\n| 1 | -0.5 |\n| 2.5 | 3 |\n| 4 | **1234.5** |\n\nSee 3.",
    "markdown, bare": "x | y\n--|--\n1 | -0.5\n2.5 | 3\n4 | 1234.5\n**Total** | 9",
    "markdown, sideways": "|x|1|2.5|4|\n|-|-|-|-|\n|y|-0.5|3|1234.5|",
    "markdown, fenced": "```csv\nx,y\n" + COMMAS + "```\n",
    "grid": "+---+---+\n| x | y |\n+===+===+\n| 1 | -0.5 |\n+---+---+\n|2.5|3|\n|4|1234.5|\n+---+---+",
    "latex": r"""\begin{table}\caption{Run 1}\begin{tabular}{|r|p{2cm}|} \hline % 7 & 7 \\
        \multicolumn{2}{c}{Data} \\ $x_i$ & \textbf{y}, \% \\ \midrule 1 & $-\frac12$ \\[2pt]
        $2\frac{1}{2}$ & 3 \\ \cline{1-2} 4 & 1\,234{,}5 \\ \hline $\sum$ & 1237 \end{tabular}\end{table}""",
    "latex rows": "x & 1 & 2.5 & 4 \\\\\n\\hline\ny & --0.5 & 3 & $1.2345\\cdot10^{3}$\n",
    "json columns": '{"title": "t", "x": [1, 2.5, 4], "y": [-0.5, "3", 1.2345e3]}',
    "json records": '{"data": [{"x": 1, "y": -0.5}, {"y": 3, "x": 2.5}, {"x": 4, "y": 1234.5}]}',
    "json lines": '{"x": 1, "y": -0.5}\n{"y": 3, "x": 2.5}\n{"x": 4, "y": 1234.5}\n',
    "json rows": '[["x", "y"], [1, -0.5], [2.5, 3], [4, 1234.5]]',
    "json of pandas": '{"x": {"0": 1, "1": 2.5, "2": 4}, "y": {"1": 3, "0": -0.5, "2": 1234.5}}',
    "unused text": 'day,x,note,y\n01.02.2020,1,"a, b;\nc",-0.5\n2020-02-03,2.5,#N/A,3\n,4,5" pipe,1234.5',
    "closing rows": LABELLED + "Итого:,7.5,1237\nСреднее значение,2.5,412\nσ,1,#DIV/0!\nSource: us",
    "closing rows among numbers": "x,y\n" + COMMAS + "Total,1237\nMean,412\nAverage,412\nΣ,1\nВсего,1",
    "closing row too long": "x y\n" + SPACED + "Σ 7,5 1237\nСреднее значение 2,5 412",
    "closing sums with signs": "x;y\n" + SEMICOLONS + "Σx = 7,5;Σy = 1237",
    "subtotals": "name,x,y\nВсего,7.5,1237\nA,1,-0.5\nB,2.5,3\nNorth Total,3.5,2.5\nC,4,1234.5",
    "subtotals among row numbers": "n,x,y\n1,1,-0.5\n2,2.5,3\nИтого,3.5,2.5\nСреднее,2,1\n3,4,1234.5",
    "means twice": LABELLED + "Mean,2.5,412\nMean,2.5,412",
    "names with spaces": "City x y\nNew York 1 -0.5\nRome 2.5 3\nRio de Janeiro 4 1234.5",
    "a credit like NIST's header": "x,y\n" + COMMAS + "\nData: World Bank\nAccessed in 2020",
    "json, fenced": '```json\n// run 1\n{"x": [1, 2.5, 4], "y": [-0.5, 3, 1234.5]}\n```',
    "listed": "x: 1, 2.5, 4\ny = -0,5; 3; 1234,5",
    "header with another separator": "y x\n-0.5,1\n3,2.5\n1234.5,4",
    "a citation": "x,y\n" + COMMAS + "After Smith, 2020",
    "a credit": LABELLED + "© Rosstat, 2020",
    "numbered rows": "№ п/п x y\n1 1 -0,5\n2 2,5 3\n3 4 1234,5",
    "worded labels": LABELLED + "Total Sales,7.5,1237\nСредняя цена,2.5,412",
    "a label behind": "x,y\n" + COMMAS + "7.5,1237,Total",
    "a region": LABELLED.replace("C,", "Средняя Азия,"),
    "a category called Average": "grade,x,y\nAverage,1,-0.5\nGood,2.5,3\nAverage,4,1234.5",
    "names like labels": "who,x,y\nSummer,1,-0.5\nMeans Ltd,2.5,3\nMax,4,1234.5",
    "missing": "x,y\n,9\n1,-0.5\nNA,1\n2.5,3\n3,—\n4,1234.5\n5,nan",
    "currency": "x;y\n1;-$0.50\n2.5;$3\n4;$1,234.50",
}


@pytest.mark.parametrize("kind", SAME)
def test_the_same_as_the_clean_file(saved, fractions, kind):
    assert fractions(saved(SAME[kind]).select(["x", "y"])) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251"])
@pytest.mark.parametrize("header", ["т;у", "Цена;Спрос", "t, с;U, В", "Объём;№"])
def test_encodings(saved, fractions, encoding, header):
    assert fractions(saved(f"{header}\r\n{SEMICOLONS}".encode(encoding)).select(header.split(";"))) == CLEAN


def test_a_named_encoding(saved):
    content = f"Цена;Спрос\n{SEMICOLONS}".encode("cp866")
    assert saved(content, encoding="cp866").headers == ("Цена", "Спрос")
    with pytest.raises(DataError, match="encoding="):
        saved(content, encoding="utf-8")


def test_standard_input(monkeypatch, fractions):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(COMMAS.encode())))
    assert fractions(load("-", ReadOptions()).select("xy")) == CLEAN


REFUSED = [
    ("x,y\n1,2\n2,abc\n3,4", "table.csv, row 3, column y: “abc” is not a number"),
    ("x,y\n1,abc\n2,3\n3,4", "row 2, column y"),
    ("x,y\nabc,1\n2,3\n3,4", "row 2, column x"),
    ("x,y\n1,2\n2,3\nabc,4", "row 4, column x"),
    ("x,y\n1,2\n2,3\n\n4O,4", "row 5, column x"),
    ("x,y\n1,2\n2,3\n\nabc,4", "row 5, column x"),
    ("x,y\n1,a\n2,b\n3,4", "row 2, column y"),
    ("x,y\n1,a\n2,b\nc,d\n3,4", "row 4, column x"),
    ("x,y\n1,2\n#DIV/0!,#DIV/0!", "row 3, column x: “#DIV/0!” is a spreadsheet's error"),
    ("x,y\n1,2\n#ДЕЛ/0!,3\n4,5", "row 3, column x"),
    ("x,y\n1,2\n2,inf", "row 3, column y: “inf” is not a finite"),
    ("x,y\n1,2\n2,(3)", "negative"),
    ("x,y\n2020-01-35,2\n2020-01-36,3", "row 2, column x"),
    ("x,1,2,3\ny,4,five,6", "row y, column 3"),
    ("x,y\n1,2\n3\n4,5", "row 3, column 2: the rows differ in length"),
    ("x,y\n1,2\n4,5\n3", "row 4, column 2"),
    ("x,y\n1,5,2,7\n2,5,3,1", "row 2, column 3: .* decimal marks"),
    ("x,y\n1,2\n2,3,5\n3,4", "row 3, column 3"),
    ("x,y,\n1,2,5\n2,3,1", "row 2, column 3"),
    ("x,s,y\n1,2\n3,4", "row 2, column 3"),
    ("x y z\n1 2\n3 4", "row 2, column 3"),
    ("x y\n1 2\n2 1 234", "row 3"),
    ("x,1,2,3\ny,4,5", "row 2, column 4"),
    ('x,y,note\n1,2,"a\n2,3,b\n3,4,c', "row 2: a quotation mark"),
    ("x,y,y\n1,2,3", "columns 2 and 3 are both called y"),
    ("x;y, В;y, мВ\n1;2;3", "both called y"),
    ('x,y\n1,"1,234"\n2,987', "row 2, column y: .*decimal=.comma"),
    ("x\ty\n1\t1,234\n2\t2,345", "decimal="),
    ("x;y\n1,5;1.234\n2,5;987", "decimal="),
    ("x;y\n1;1,234\n2;1,5\n3;1.5", "decimal="),
    ("x,y\n1,5%\n2,0.07", "row 3, column y: .*same unit"),
    ("x,y\n1,2\n2,3\n3,5\n4,4\n10,14", "row 6: .*last_row=.drop.*last_row=.keep"),
    ("n,x,y\na,1,2\nb,2,3\nc,3,5\nd,4,4\n,2.5,14", "last_row="),
    ("x,1,2,3,4,10\ny,2,3,5,4,14", "column 6: .*last_row="),
    ("x,y\n1,2\n2,3\n3,5\n4,4\n10,14\n2.5,3.5", "row 6: .*sum up"),
    ('{"x": [1, 2], "y": [1]}', "differ in length"),
    ('{"x": [1], "y": [1], "y": [2]}', "twice"),
    ('{"x": [1, 2],\n "y": [1 2]}', "row 2, column 10"),
    ('{"x": [1], "y": [Infinity]}', "finite"),
    ("[" * 100_000, "JSON"),
    ("|x|y|\n|-|-|\n|1|2|\n\n|x|y|\n|-|-|\n|3|4|", "one table"),
    ("x;y\n1;12\n2;1.300", "decimal="),
    ("x,y\n1,2\n\nx,y,z\n1,2,3\n4,5,6", "row 4: .*one table"),
    ("x,y\n1,\nx,y\n1,3", "row 3: .*one table"),
    ("", "empty"),
    ("x,y\n\n", "empty"),
    ("a,b\n1,2", "no column x; the columns are a, b"),
    (bytes(range(256)) * 4, "table.csv"),
]


@pytest.mark.parametrize(("content", "message"), REFUSED, ids=range(len(REFUSED)))
def test_refusals_name_the_place(saved, content, message):
    with pytest.raises(DataError, match=message):
        saved(content).select(["x", "y"])


def test_files_that_cannot_be_opened(tmp_path):
    for path, message in ((tmp_path / "absent.csv", "no such file"), (tmp_path, "folder"), ("a\0", "cannot")):
        with pytest.raises(DataError, match=message):
            load(path, ReadOptions())


@pytest.mark.parametrize("content", ["x,y\n1,1e999999999", '{"x": [1], "y": [1e99999999999999999999]}'])
def test_limits_name_the_place(saved, content):
    with pytest.raises(LimitError, match="column y"):
        saved(content).select("xy")


@pytest.mark.parametrize(
    ("content", "options", "first"),
    [
        ("x\ty\n1\t1,234\n2\t2,5", {}, "1.234"),
        ("x\ty\n1,5\t1,234\n2\t2", {}, "1.234"),
        ("x\ty\n1\t1,234\n2\t1,234,567", {}, "1234"),
        ("x\ty\n1.5\t1,234\n2\t2", {}, "1234"),
        ("x;y\n1;1,234\n2;2", {}, "1.234"),
        ("x;y\n1;1.234\n2;2.000", {}, "1.234"),
        ("x;y\n1.5;1.234\n2;2", {}, "1.234"),
        ("x;y\n1;1.234\n2;2.345,5", {}, "1234"),
        ("x\ty\n1\t1,234", {"decimal": "comma"}, "1.234"),
        ("x;y\n1;1,234", {"decimal": "point"}, "1234"),
        ("x;y\n1;1.234", {"decimal": "comma"}, "1234"),
        ("x,y\n1,0.1", {"floats": "binary"}, "0.1"),
        ('{"y": [0.10000000000000000001]}', {}, "0.10000000000000000001"),
        ("y\n1,5\n2,7", {}, "1.5"),
        ("y\n1 234\n2 345", {}, "1234"),
    ],
)
def test_what_settles_a_number(saved, fractions, content, options, first):
    assert fractions(saved(content, **options).select(["y"]))[0][0] == F(first)


def test_notes_name_what_was_left_out_or_assumed(saved):
    dataset = saved("1;5%\n2;\n3;\n\n4;7,5 %\nИтого;12,5%").select("xy")
    assert dataset.notes == (
        "The table has no header: its two columns are taken as x and y.",
        "y is in percent, and is read as typed: 5% is 5.",
        "Left out as a summary, not an observation: row 6 (Итого).",
        "Left out for a missing value: rows 2–3 (no y).",
    )
    assert dataset.place(1).endswith("table.csv, row 5")
    with language("ru"):
        assert "строки 2–3" in localised(dataset.notes[-1])


@pytest.mark.parametrize("line", ["% of all,5,6", "Note: revised,5,6", "measured by hand"])
def test_text_that_might_be_data_is_named(saved, line):
    assert saved(LABELLED + line).select("xy").notes == ("Skipped as no part of the table: row 5.",)


def test_the_last_row(saved):
    sums = "x,y\n1,2\n2,3\n3,5\n4,4\n10,14"
    assert saved(sums, last_row="keep").select("xy").n == 5
    assert saved(sums, last_row="drop").select("xy").n == 4
    assert saved(sums + "\n2.5,3.5", last_row="drop").select("xy").n == 4
    assert saved(sums + "\nMean,3.5", last_row="drop").select("xy").n == 4
    assert saved(LABELLED + "Total,7.5,1237", last_row="drop").select("xy").n == 3
    assert saved(LABELLED + "Average,5,6", last_row="keep").select("xy").n == 4


@pytest.mark.parametrize(
    "rows", ["1,2\n2,3\n3,5\n4,4\n10,11", "1,2\n2,3\n3,5\n6,10", "-2,1\n-1,-1\n1,2\n2,-2\n0,0"]
)
def test_innocent_last_rows_are_kept(saved, rows):
    assert saved("x,y\n" + rows).select("xy").n == rows.count("\n") + 1


def test_names(saved):
    table = saved("city;t, с; U (V) ;ln(t);и\u0306\nOmsk;1;2;3;4")
    assert set(table.names) == {"city", "t, с", "t", "U (V)", "U", "ln(t)", "й"}
    assert table.numeric_headers() == ("t", "U", "ln(t)", "й")
    assert saved("land,2019,2020\na,1,2\nb,3,4\nc,5,7").headers == ("land", "2019", "2020")
    assert saved("t 1 2 3\nU 4 5 6").headers == ("t", "U")


def test_constants_in_a_file(saved):
    table = saved("x,y\n0,k\npi/2,2k+1\npi,1", symbols=("k",))
    cells = [list(map(str, column.cells())) for column in table.select("xy").columns.values()]
    assert cells == [["0", "pi/2", "pi"], ["k", "2*k + 1", "1"]]


def test_a_symbol_is_no_label(saved):
    assert saved("x,y\n0,1\n1,2\n2,n", symbols=("n",)).select("xy").n == 3


def test_nist_files(reference):
    paths = sorted(reference.glob("nist/*/*.dat"))
    assert len(paths) == 38
    for path in paths:
        table = load(path, ReadOptions())
        written = [line.split() for line in path.read_text().splitlines()[60:] if line.strip()]
        assert [str(cell) for cell in table.select(table.headers).columns["y"].cells()] == [
            str(F(cells[0])) for cells in written
        ]


@given(
    st.lists(
        st.tuples(*[st.decimals(-9999, 9999, places=2) | st.integers(-999, 9999)] * 2), min_size=2, max_size=4
    ),
    st.sampled_from(
        [(",", "."), (", ", "."), (";", ","), ("; ", ","), ("\t", ","), (" ", ","), ("   ", ".")]
    ),
    st.sampled_from(["", "Table 3. Results, in 2020\n", "# note\n\n"]),
    st.booleans(),
)
def test_any_table_comes_back(saved, fractions, rows, marks, title, sideways):
    assume(not (sideways and "2020" in title))  # it may outweigh two short lines, which are then refused
    grid = [("x", "y"), *rows]
    lines = zip(*grid, strict=True) if sideways else grid
    text = "\n".join(marks[0].join(str(cell).replace(".", marks[1]) for cell in line) for line in lines)
    assert fractions(saved(title + text, missing="none").select("xy")) == [
        list(map(F, cells)) for cells in zip(*rows, strict=True)
    ]


@pytest.mark.parametrize("lines", ["x;0,5;1,5\ny;2;3,5", "x,0.5,1.5\ny,2,3.5", "x\t0,5\t1,5\ny\t2\t3,5"])
def test_a_title_with_a_comma_over_a_table_on_its_side(saved, fractions, lines):
    table = saved("Table 3. Results, in 2020\n" + lines)
    assert fractions(table.select("xy")) == [[F("0.5"), F("1.5")], [2, F("3.5")]]


PIECES = [*'xy12,,;\t  \n\n\n"#|-.&%', "Total", "NA", "\\\\", "---", "Source:", "sep=", "(s)", "Data:"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_a_table_or_a_message(saved, text):
    try:
        table = saved(text)
        assert table.select(table.headers).n > 0
    except ExactFitError as error:
        assert "table.csv" in str(error)
