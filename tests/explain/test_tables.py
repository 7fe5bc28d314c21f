import random
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest

import exactfit

SIX_DIGITS = Context(6, ROUND_HALF_UP)


def printed_rows(fit):
    lines = fit.table("residuals").text().splitlines()[3:]
    return [[cell if cell == "—" else Decimal(cell) for cell in line.split()] for line in lines]


def line_through(xs, ys):
    mean_x, mean_y = sum(xs) / len(xs), sum(ys) / len(ys)
    slope = sum((x - mean_x) * y for x, y in zip(xs, ys, strict=True)) / sum((x - mean_x) ** 2 for x in xs)
    return lambda x: mean_y + slope * (x - mean_x)


def drawn(count, least):
    draw = random.Random(count).randint
    return [Fraction(draw(least, 9999), 100) for _ in range(count)]


@pytest.mark.parametrize("count", [9, 1203])
def test_residuals_of_a_line_keep_the_numbers_of_their_rows(count):
    xs, ys = drawn(count, -9999), drawn(count + 1, -9999)[1:]
    ys[-2] = Fraction(0)
    kept = [
        (number, xs[number - 1], ys[number - 1]) for number in range(1, count + 1) if number not in (2, 5)
    ]
    line = line_through(*[*zip(*kept, strict=True)][1:])

    def figure(number):
        return SIX_DIGITS.divide(number.numerator, number.denominator)

    assert printed_rows(exactfit.fit("linear", {"x": xs, "y": ys}, drop=[2, 5])) == [
        [number, *map(figure, (x, y, line(x), y - line(x))), figure(100 * abs(1 - line(x) / y)) if y else "—"]
        for number, x, y in kept
    ]


def test_residuals_of_a_power_law_are_on_the_scale_of_y():
    xs, ys = drawn(600, 1), drawn(601, 1)[1:]
    mp = mpmath.mp.clone()
    mp.dps = 40
    line = line_through(*([mp.log(mp.convert(each)) for each in column] for column in (xs, ys)))
    rows = printed_rows(exactfit.fit("power", {"x": xs, "y": ys}))
    for row, x, y in zip(rows, map(mp.convert, xs), map(mp.convert, ys), strict=True):
        fitted = mp.exp(line(mp.log(x)))
        expected = fitted, y - fitted, 100 * abs(1 - fitted / y)
        assert row[3:] == [SIX_DIGITS.create_decimal(str(each)) for each in expected]


def test_a_handout_says_that_it_counts_the_lines_of_the_file(tmp_path):
    (path := tmp_path / "a.csv").write_text("x,y\n1,6\n2,9\n3,\n4,12\n5,13\n")
    text = " ".join(exactfit.derive("linear", path, drop=[1]).text().split())
    assert "row 4 (no y). This numbering is that of the data file." in text
    in_python = {"x": [1, 2, 3, 4], "y": [6, None, 10, 12]}
    assert "data file" not in exactfit.derive("linear", in_python).text()


def test_observations_stand_as_they_were_typed():
    fit = exactfit.fit("y = a", {"y": ["0.125", "6.10", "1"]})
    assert [line.split()[1] for line in fit.table("residuals", places=1).text().splitlines()[3:]] == [
        "0.125", "6.10", "1",
    ]  # fmt: skip


def test_errors_of_a_formula_on_the_left_are_not_passed_off_as_those_of_y():
    data = {"x": [1, 2, 3, 4], "y": [2, 8, 18, 32]}
    assert "percentages of ln y, not of y" in exactfit.fit("ln(y) = a + b*x", data).table("residuals").text()
    assert "percentages" not in exactfit.fit("exponential", data).table("residuals").text()


def test_a_test_with_no_p_value_says_why():
    text = exactfit.fit("linear", {"x": drawn(1001, 0), "y": drawn(1002, 0)[1:]}).table("diagnostics").text()
    assert "Durbin–Watson: no p-value (" in " ".join(text.split())


def test_json_gives_a_rows_long_closed_form_only_when_asked():
    fit = exactfit.fit("power", {"x": drawn(40, 1), "y": drawn(41, 1)[1:]})
    records = fit.to_dict(tables="residuals", stats="residual(2)", check=False)["stats"]
    assert records["residual(1)"]["exact"] is None
    assert len(records["residual(2)"]["exact"]) > 2000


def test_json_has_the_correlations_and_the_factors():
    data = {"x": [1, 2, 3, 4, 5, 7], "z": [2, 1, 5, 3, 9, 4], "y": [6, 9, 10, 12, 13, 19]}
    records = exactfit.fit("y ~ x + z", data).to_dict(tables=["correlations", "factors"])["stats"]
    pairs = np.corrcoef(list(data.values()))
    inverse = np.linalg.inv(pairs)
    expected = {
        "corr(y, x)": pairs[2, 0],
        "partial_corr(y, z, x)": -inverse[2, 1] / np.sqrt(inverse[2, 2] * inverse[1, 1]),
        "vif(b1)": 1 / (1 - pairs[0, 1] ** 2),
    }
    assert {name: float(records[name]["decimal"]) for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(("above", "is_named"), [("Spring term\n", False), ("Gain,12,Run,4\n\n", True)])
def test_a_handout_names_a_skipped_row_only_if_it_has_a_figure(tmp_path, above, is_named):
    (path := tmp_path / "a.csv").write_text(above + "x,y\n1,6\n2,9\n4,12\n")
    fit = exactfit.fit("y = a + b*x", path)
    assert "Skipped" in fit.notes[0]
    assert ("Skipped" in fit.derive().text()) == is_named
