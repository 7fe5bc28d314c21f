import io
import re
import zipfile
from fractions import Fraction as F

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
    with pytest.raises(DataError, match="last_row="):
        saved(text).select(["x", "y"])
    assert fractions(saved(text, last_row="drop").select(["x", "y"])) == CLEAN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x;y\n1,1;6,0\n2,2;9,0\n3,3;10,0\n4,4;12,0\n5,6;13,1\n16,7;50,2", "row 7.*last_row="),
        ("k;x;y\nНет;1;6\nНачальное;2;9\nВысшее;3;10\nСреднее;5;13", "row 5.*category"),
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


STATION = """\
{0}            decimal       monthly    smooth   #obs   st.dev  err. of
{0}             date         average     curve         of obs  the mean
 2001    1   2001.0417      41.20      41.90     27    0.31    0.12
 2001    2   2001.1250      41.65      41.90     27    0.32    0.12
"""


@pytest.mark.parametrize("sign", "#%")
def test_a_header_in_two_lines_is_read_by_place(saved, fractions, sign):
    read = saved(STATION.format(sign)).select(["col2", "date", "average", "of obs"])
    expected = [[1, 2], ["2001.0417", "2001.125"], ["41.2", "41.65"], ["0.31", "0.32"]]
    assert fractions(read) == [list(map(F, cells)) for cells in expected]


@pytest.mark.parametrize(
    "head",
    [
        "# n x y",
        "# x y",
        "#  x  y",
        "# n x   y",
        "# Run 4:   second day\n# n x   y",
        "#        first     mean\n#          x         y",
        "# n  x  y\n# -  (s)  (m)",
        "n x       y",
    ],
)
def test_names_over_spaced_columns(saved, fractions, head):
    rows = "".join(f"\n{x:3}{x:9}{y:10}" for x, y in zip(*CLEAN, strict=True))
    assert fractions(saved(head + rows).select("xy")) == CLEAN


def test_words_as_many_as_the_columns(saved, fractions):
    text = "          mean     std\n             x    of y\n2001     10.25    0.50\n2001     11.25    0.75"
    assert fractions(saved(text).select(["x"])) == [[F("10.25"), F("11.25")]]


@pytest.mark.parametrize("head", ["# x y", "# one   two\n# mean x   y"])
def test_names_that_fit_no_columns_are_not_guessed(saved, head):
    assert saved(head + "\n1.000000000 6.000000000 0.5\n2.000000000 9.000000000 0.5").headers[0] == "col1"


@pytest.mark.parametrize("label", ["Lender group total", "Total"])
def test_a_total_that_is_no_sum_is_asked_about(saved, fractions, label):
    text = f"k,x,y\nArland,10,6\nBorvia,20,9\n{label},17,10\nDorn,40,12\nElvan,50,13\nTotal,137,50"
    if label != "Lender group total":
        text = text.rpartition("\n")[0]
    with pytest.raises(DataError, match=r"row 4.*not the sums"):
        saved(text).select("xy")
    assert fractions(saved(text, last_row="keep").select("x")) == [[10, 20, 17, 40, 50]]
    assert fractions(saved(text, last_row="drop").select("x")) == [[10, 20, 40, 50]]


@pytest.mark.parametrize(
    "rows",
    [
        "a,1,6|b,2,9|North total,3,15|c,3,10|d,4,12|e,5,13|South total,12,35|World total,15,50",
        "North total,3,15|a,1,6|b,2,9|South total,12,35|c,3,10|d,4,12|e,5,13",
        "a,1,6|b,2,9|c,3,10|d,4,12|e,5,13|Class total,3,50",
        "a,1,6|b,2,9|c,3,10|d,4,12|e,5,13|Total sales,15.1,50.4",
        "N,1,6|N Total,1,6|S,2,9|S,3,10|S,4,12|S,5,13|S Total,3.5,11",
        "a,1,6|b,2,9|c,3,10|d,4,12|e,5,13|Total,17,55",
        "a,1,6|b,2,9|Total North,3,15|c,3,10|d,4,12|e,5,13|Total South,12,35",
        "a,1,6|b,2,9|Mean,1.5,7.5|SD,0.7,2.1|c,3,10|d,4,12|e,5,13|Mean,4,11.67|SD,1,1.5",
        "Acme,1,6|Bolt,2,9|Total SA,3,10|Mean Streets,4,12|Zeta,5,13",
        "a,1,6|b,2,9|Mean,1.5,7.5|c,3,10|d,4,12|e,5,13|Mean,4,11.67",
    ],
)
def test_only_true_summaries_are_left_out(saved, fractions, rows):
    assert fractions(saved("k,x,y\n" + rows.replace("|", "\n")).select("xy")) == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        "x;y\n1;2\n120;61\n135;70\n150;74\n160;83",
        "x;y;z\n1;2;3\n120;61;7\n135;70;2\n250;74;9\n160;83;4",
        "k;x;y\n1;2;3\nA;120;61\nB;135;70\nC;150;74",
    ],
)
def test_what_may_number_the_columns_is_refused(saved, text):
    with pytest.raises(DataError, match=r"row 2.*numbers of the columns"):
        saved(text)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("x;z;y\n1;2;3\n1;3;5\n2;1;4\n3;4;9", 4),
        ("x;y\n1;2\n1;3\n2;5\n3;6", 4),
        ("x;y\n1;2\n10;25\n100;190\n1000;2100", 4),
        ("x;y\n1;2\n2019;5\n2020;6\n2021;9", 3),
    ],
)
def test_a_first_row_of_1_2_3_by_the_rows_below(saved, text, count):
    assert saved(text).select("xy").n == count


@pytest.mark.parametrize("rows", [5, 60, 2000])
@pytest.mark.parametrize(
    ("header", "code"),
    [
        *((header, 1252) for header in ("année;coût", "Größe;Höhe", "año;población", "T °C;µ")),
        *((header, 1251) for header in ("год;выпуск", "х;у", "t, с;U, В")),
    ],
)
def test_a_windows_encoding_is_found_and_named(saved, header, code, rows):
    text = header + "".join(f";k\r\n{row};{row * 7 % 100},5" for row in range(rows)) + ";k"
    read = saved(text.encode(f"cp{code}")).select(header.split(";"))
    assert read.notes == (f"The text was read as Windows-{code}; encoding=… chooses another.",)
    assert not saved(text).select(header.split(";")).notes


def test_decimal_commas_below_a_title_with_a_comma(saved, fractions):
    assert fractions(saved("Results, in 2020\nx;0,50;1,50\ny;2,50;3").select("y")) == [[F("2.5"), 3]]


def stored_formula(value, flag):
    """A workbook whose B3 is a formula with this saved value, and whose B2 is a plain zero."""
    book, plain, edited = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in [("x", "y"), (1, 0), (2, "=4+6"), (3, 7)]:
        book.active.append(row)
    book.save(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(edited, "w") as target:
        for name in source.namelist():
            text = re.sub(r"</f><v ?/>|</f><v></v>", f"</f><v>{value}</v>", source.read(name).decode())
            target.writestr(name, text if flag else text.replace('fullCalcOnLoad="1"', ""))
    return edited.getvalue()


def test_a_zero_in_place_of_a_formulas_value(saved, fractions):
    with pytest.raises(DataError, match=r"row 3, column y.*=4\+6"):
        saved(stored_formula(0, flag=True)).select("xy")
    assert fractions(saved(stored_formula(10, flag=True)).select("y")) == [[0, 10, 7]]
    assert fractions(saved(stored_formula(0, flag=False)).select("y")) == [[0, 0, 7]]


@pytest.mark.parametrize("place", [1, 4])
def test_a_row_of_uncalculated_formulas_is_no_header_or_note(saved, place):
    book, content, rows = openpyxl.Workbook(), io.BytesIO(), [("x", "y"), (1, 6), (2, 9), (3, 10)]
    rows.insert(place, ("=1 + 3", "=3 * 4"))
    for row in rows:
        book.active.append(row)
    book.save(content)
    with pytest.raises(DataError, match="no saved value"):
        exactfit.fit("linear", saved(content.getvalue()))


def test_a_lone_total_among_the_rows_is_no_subtotal(saved):
    with pytest.raises(DataError, match=r"row 4.*not the sums"):
        saved("k,x,y\nBP,1,6\nShell,2,9\nTotal,4,11\nEni,3,10\nExxon,5,13").select("xy")


@pytest.mark.parametrize("separator", ",\t ")
def test_points_that_may_group_thousands(saved, fractions, separator):
    text = "x y\n1 1.200\n2 950\n3 1.450".replace(" ", separator)
    with pytest.raises(DataError, match=r"row 2, column y.*1200"):
        saved(text).select("xy")
    assert fractions(saved(text, decimal="comma").select("y")) == [[1200, 950, 1450]]
    assert fractions(saved(text.replace("1.450", "1.45")).select("y")) == [[F("1.2"), 950, F("1.45")]]


def test_a_stored_number_groups_no_thousands(saved, fractions):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in [("x", "y"), (1, 1.125), (2, 950)]:
        book.active.append(row)
    book.save(content)
    for stored in (content.getvalue(), '{"x": [1, 2], "y": [1.125, 950]}'):
        assert fractions(saved(stored).select("y")) == [[F(9, 8), 950]]


def test_months_with_a_slash_are_no_fractions(saved):
    for text in ("x,y\n1/2021,6\n2/2021,9", "x;y\n2019/20;6\n2020/21;9", "x;y\n11.2020;6,5\n12.2020;9"):
        assert saved(text).select("xy").columns["x"].cells() == [0, 1]


NAMED = "k;x;y\na;1;6\nb;2;9\nc;3;10\nd;4;12\ne;5;13\n"


@pytest.mark.parametrize(
    "foot",
    [
        "Min;1;6|Max;5;13|Median;3;10|SD;1.58;2.74|n;5;5",
        "Минимум;1;6|Максимум;5;13|Медиана;3;10|Ст. откл.;1,58;2,74|Кол-во;5;5",
        "n;5;5|Min;1;6|Mean;3;10|SD;1.6;2.7",
        "Мин.;1;6|Макс.;5;13|Размах;4;7",
        "Max;5;13",
        "Median;;10",
        "SD;1.41;2.45",
        "Дисперсия;2,5;7,5",
        "n;5;5",
    ],
)
def test_statistics_below_named_rows_are_left_out(saved, fractions, foot):
    read = saved(NAMED + foot.replace("|", "\n")).select("xy")
    assert fractions(read) == CLEAN
    assert "Left out as a summary" in read.notes[-1]


@pytest.mark.parametrize("foot", ["Max;6;13", "SD;3;10", "N;6;15|S;7;16", "World;6;15"])
def test_names_like_those_of_summaries_are_fitted(saved, foot):
    assert saved(NAMED + foot.replace("|", "\n")).select("xy").n == 6 + foot.count("|")


@pytest.mark.parametrize(
    ("text", "row"),
    [
        (NAMED.replace("a;", "World;15;50\na;"), 2),
        (NAMED.replace("a;", "Россия;15;50\na;"), 2),
        (NAMED.replace("a;", "World;3.2;50\na;"), 2),
        (NAMED.replace("d;", "Union;15;50\nd;"), 5),
        (NAMED + "Median;4;11", 7),
        (NAMED + "Min;0;6\nMax;5;13", 7),
    ],
)
def test_a_row_that_may_sum_up_the_others_is_asked_about(saved, fractions, text, row):
    with pytest.raises(DataError, match=f"row {row}.*may sum up the other rows"):
        saved(text).select("xy")
    assert fractions(saved(text, last_row="drop").select("xy")) == CLEAN
    assert saved(text, last_row="keep").select("xy").n == text.strip().count("\n")


def test_points_in_keeping_with_whole_numbers(saved, fractions):
    cells = ["98.125", "99.375", "100", "101.625"]
    assert fractions(saved("x,y" + "".join(f"\n1,{cell}" for cell in cells)).select("y")) == [
        list(map(F, cells))
    ]
    assert exactfit.fit("linear", {"x": [1, 2, 3, 4], "y": cells}).params["b"].exact == F("1.1125")


@pytest.mark.parametrize(
    ("figures", "last"),
    [("6 9 10", "Smith, 2020"), ("1500 2500 1800", "After Smith, 2020"), ("1500.5 2500.1", "Li,1999")],
)
def test_a_last_line_that_may_be_a_citation(saved, figures, last):
    text = "k,y\n" + "".join(f"Arland,{cell}\n" for cell in figures.split()) + last
    with pytest.raises(DataError, match="may be a source"):
        saved(text).select("y")
    count = len(figures.split())
    assert [saved(text, last_row=choice).select("y").n for choice in ("drop", "keep")] == [count, count + 1]


def test_a_last_figure_like_a_year_and_like_the_rest(saved):
    assert saved("k,y\nNew Arland,1500\nBorvia,2500\nEast Dorn,2020").select("y").n == 3


@pytest.mark.parametrize("times", ["105700 105800 105900 110000 110100", "95940 95950 100000 100010"])
def test_times_without_separators_are_no_numbers(saved, times):
    with pytest.raises(DataError, match="dates or times"):
        saved("\n".join(["Time", *times.split()])).select(["Time"])


@pytest.mark.parametrize(
    "times", ["0 10 20 50 100 200", "10000 20000 30000 40000 50000", "10000 10050 10100 10150"]
)
def test_round_times_are_numbers(saved, times):
    assert saved("\n".join(["Time", *times.split()])).select(["Time"]).n == len(times.split())
