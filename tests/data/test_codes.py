"""Numbers that stand for a missing value or a date."""

import random
from fractions import Fraction as F

import numpy as np
import pytest

import exactfit
from exactfit.cli import main
from exactfit.data import ReadOptions, load
from exactfit.errors import DataError, OptionError


def column(cells, name="y", **options):
    return load({name: cells}, ReadOptions(**options)).select([name])


@pytest.mark.parametrize(
    ("cells", "code"),
    [
        (["41.20", "41.65", "-99.990", "43.18"], "-99.99"),
        (["41,2", "41,6", "-99,9", "43,1"], "-99.9"),
        ([315, 420, -9999, 380, -9999], "-9999"),
        ([0, 120, -99, 300, 15, 40, 7, 210, 88, 160, 33, 250], "-99"),
        ([450, 1400, -99, 900], "-99"),
        ([450, 620, -99, 1010, 1400], "-99"),
        ([7, 8, -2147483648, 9], "-2147483648"),
        ([7, 8, -2147483647, 9], "-2147483647"),
        ([7, 8, 2147483647, 9], "2147483647"),
        ([-5, 3, -999, 10], "-999"),
        ([1, 4, 99, 5, 2], "99"),
        ([120, 900, -99.99, 2400], "-99.99"),
        ([120, 900, -999, 2400], "-999"),
        ([-20, -15, -99.9, 12, 30], "-99.9"),
        ([0, 0, 9999, 0], "9999"),
        ([120, 900, 9999, 1400], "9999"),
        ([12.5, 14.5, 999.9, 13], "999.9"),
        ([2.1, 2.4, -999.25, 2.2], "-999.25"),
        ([2.1, 2.4, 1e20, 2.2], "1e+20"),
        (np.array([7, 8, -32768, 9], np.int16), "-32768"),
        (np.array([7, 8, -99.99, 9], np.float32), "-99.99"),
        (["pi", "2", "-9999", "1/3"], "-9999"),
    ],
)
def test_a_code_is_refused_until_it_is_settled(cells, code):
    with pytest.raises(DataError, match="row 3, column y") as refusal:
        column(cells)
    assert f'missing="{code}",' in str(refusal.value)
    assert column(cells, missing=code).n == len(cells) - list(cells).count(cells[2])
    assert column(cells, missing="none").n == len(cells)


@pytest.mark.parametrize(
    "cells",
    [
        [97, 98, 99],
        [990.1, 990.5, 999],
        [199, 249, 299, 999],
        [1, 10, 100, 999],
        [9, 99, 999, 9999],
        [-99, 1, 101, 201],
        [1 - x * x for x in range(11)],
        [-90, -95, -99],
        [1, 2, 3, 5000],
        [2.5, 3, 9.99],
    ],
)
def test_ordinary_nines_are_fitted(cells):
    assert column(cells).n == len(cells)


def test_a_long_column_that_ends_in_nines_is_still_searched_for_a_code():
    cells = [f"{step / 100:.2f}" for step in range(-9999, 10000)]
    assert column(cells).n == len(cells)
    cells[10001] = "-9999"
    with pytest.raises(DataError, match=r"row 10002.*-9999 lies"):
        column(cells)


def test_each_code_has_to_be_named():
    cells = [5, -8888, 6, -9999, 7]
    with pytest.raises(DataError, match=r"row 2.*-8888"):
        column(cells, missing=-9999)
    assert column(cells, missing=[-9999, "-8888"]).notes == (
        "Left out for a missing value: rows 2, 4 (no y).",
    )


@pytest.mark.parametrize("code", [99, 999, 9999, -9999])
def test_codes_that_count_down_from_the_nines(code):
    second = int(str(code)[:-1] + "8")
    cells = [5, second, 6, code, 7]
    with pytest.raises(DataError, match=f"row 4.*{code} lies"):
        column(cells)
    with pytest.raises(DataError, match=f"row 2.*{second} lies"):
        column(cells, missing=code)
    assert column(cells, missing=[code, second]).n == 3


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1, 2, 3, 4, 5, 99], [2, 4, 6, 8, 10, 198]),
        ([1, 2, 3, 4, 5, 99], [1, 4, 9, 16, 25, 9801]),
        ([1, 2, 3, 4, 999], [8.1, 5.9, 4.2, 1.9, -1950]),
        ([1, 2, 3, 4, 50], [1, 3, 5, 7, 99]),
    ],
)
def test_nines_that_another_column_bears_out(x, y):
    assert exactfit.fit("linear", {"x": x, "y": y}).n == len(x)


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1, 2, 3, 4, 99], [2, 4, 6, 8, 10]),
        ([1, 2, 3, 4, 99], [2, 4, 6, 8, 999]),
        ([1, 2, 3, 4, 20], [2, 4, 6, 8, 9999]),
        ([1, 2, 3, 4, 99], [2, 4, 6, 8, -198]),
        ([1, 2, 3, 4, 5], [-99, 450, 800, 1100, 1400]),
    ],
)
def test_nines_that_no_column_bears_out(x, y):
    with pytest.raises(DataError, match="99 lies far outside"):
        exactfit.fit("linear", {"x": x, "y": y})


def test_a_code_among_binary_floats():
    assert column(np.array([1, -99.99, 2], np.float32), missing=-99.99, floats="binary").n == 2


def test_a_mark_in_the_first_row_is_no_header(saved, fractions):
    table = saved("M,y\nM,M\n1,6\n2,M\n3,10\n", missing="M")
    assert fractions(table.select("My")) == [[1, 3], [6, 10]]


def test_marks_and_codes_in_a_big_file(saved):
    rows = [f"{row},{row % 7}.25" for row in range(120_000)]
    rows[0], rows[60_000], rows[70_000] = "M,M", "1,M", "1,-9999"
    text = "\n".join(["x,y", *rows])
    with pytest.raises(DataError, match="row 70002"):
        saved(text, missing="M").select("xy")
    assert saved(text, missing=["M", -9999]).select("xy").n == 119_997


@pytest.mark.parametrize("code", ["-99.99", "-99,99", "-9.999e1"])
@pytest.mark.parametrize(
    "command",
    [["fit", "linear"], ["derive", "linear"], ["compare"], ["verify", "linear", "--claim", "b=2.00"]],
)
def test_every_command_takes_missing(command, code, capsys):
    assert main([*command, "x=1..4", "y=3,5,-99.99,9", "--missing", code]) == 0
    assert "missing value" in capsys.readouterr().out


@pytest.mark.parametrize("entry", ["-99.99", '"-99.99"', '[-99.99, "M"]'])
@pytest.mark.parametrize("x", ["[1, 2, 3, 4]", '"1..4"'])
def test_a_key_takes_missing(tmp_path, entry, x):
    key = tmp_path / "key.toml"
    data = f"data = {{x = {x}, y = [3, 5, -99.99, 9]}}"
    key.write_text(f'[[problem]]\nmodel = "linear"\n{data}\nmissing = {entry}\nanswer = "b=2.000"')
    assert exactfit.verify_key(key).ok


@pytest.mark.parametrize("marks", [[None], {1: 2}, True, b"M"])
def test_what_is_no_mark(marks):
    with pytest.raises(OptionError, match="missing"):
        ReadOptions(missing=marks)


def test_coefficients_of_a_system_are_no_codes():
    assert exactfit.lstsq([[1], [2], [3], [-999]], [2, 4, 6, -1998]).params["x1"].exact == 2


def test_the_station_file(reference):
    fit = exactfit.fit("linear", reference / "files/missing-code.txt", missing=-99.99)
    assert F(str(fit.params["b"].exact)) == F(169272850, 29854723)


@pytest.mark.parametrize(
    "cells",
    [
        [20223, 20224, 20231, 20232],
        [2022.3, 2022.4, 2023.1, 2023.2],
        [2022.11, 2022.12, 2023.01],
        [202251, 202252, 202301, 202302],
        [2022364, 2022365, 2023001, 2023002],
    ],
)
def test_dates_without_separators(cells):
    with pytest.raises(DataError, match=r"column x.*dates.*dates=.none"):
        column(cells, "x")
    assert column(cells, "x", dates="none").n == len(cells)


MONTHS = [range(24), range(13), range(9, 13), range(2, 36, 3), range(23, -1, -1)]


def written(kind, layout, months):
    return [kind(layout.format(y=2021 + month // 12, m=month % 12 + 1)) for month in months]


@pytest.mark.parametrize("kind", [str, float])
@pytest.mark.parametrize("layout", ["{y}.{m}", "{y}{m}", "01{m:02}{y}"])
@pytest.mark.parametrize("months", MONTHS)
def test_months_that_may_be_something_else(kind, layout, months):
    cells = written(kind, layout, months)
    with pytest.raises(DataError, match=r"column x.*date"):
        column(cells, "x")
    assert column(cells, "x", dates="none").n == len(cells)


@pytest.mark.parametrize("kind", [str, float])
@pytest.mark.parametrize(
    "layout", ["{y}{m:02}", "{m:02}{y}", "{m}{y}", "15{m:02}{y}", "{m:02}28{y}", "{y}{m:02}010900"]
)
@pytest.mark.parametrize("months", MONTHS)
def test_months_in_any_layout(kind, layout, months):
    cells = written(kind, layout, months)
    read = column(cells, "x", time_unit="month").columns["x"]
    assert read.cells() == [month - min(months) for month in months]
    assert column(cells, "x", dates="none").columns["x"].cells() == list(map(int, cells))


@pytest.mark.parametrize(
    "cells", ["2021.8 2021.9 2021.10", "20218 20219 202110", "01012000 02012000 03012000"]
)
def test_dates_within_one_year(cells):
    with pytest.raises(DataError, match=r"column x.*date"):
        column(cells.split(), "x")


def test_a_heading_tells_of_dates():
    assert column([202105, 202311], "x").columns["x"].cells() == [202105, 202311]
    assert column([202105, 202312], "Month").columns["Month"].cells() == [0, 31]
    with pytest.raises(DataError, match="dates"):
        column([12000, 22000, 32000], "Monthly cost")


@pytest.mark.parametrize(
    "cells",
    [
        [200000, 201000, 202000, 203000],
        [202212, 202213, 202301],
        [190001, 195001, 200001, 205001],
        [200010, 200110, 200210, 200310, 200410],
        [202301, 202302, 202303],
        [2019, 2020, 2021],
        [12000, 22000, 32000, 42000],
        [11990, 21995, 31999],
        [12001, 12002, 12003],
        [1012000, 1022000, 1032000],
        [2001.1, 2001.11, 2001.12],
        ["2001.10", "2001.11", "2001.12"],
        [1999.5, 2000.3, 2001.7, 2003.2],
        [2001.1, 2002.1, 2003.1],
        [2001.25, 2001.5, 2001.75, 2002],
        [2001.1, 2001.2, 2001.3, 2001.4, 2001.5],
    ],
)
def test_numbers_that_are_fitted_as_they_stand(cells):
    assert list(map(str, column(cells, "x").columns["x"].cells())) == [str(F(str(cell))) for cell in cells]


def test_random_figures_near_dates_are_seldom_refused():
    generator, refused = random.Random(1), 0
    for _ in range(1000):
        middle = generator.choice([20_000, 200_000, 2_000_000, 20_000_000])
        cells = [
            generator.randint(middle * 95 // 100, middle * 104 // 100) for _ in range(generator.randint(4, 8))
        ]
        try:
            column(cells, "x")
        except DataError:
            refused += 1
    assert refused <= 1
