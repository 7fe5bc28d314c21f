"""The variants are what was asked for, by solvers that share nothing with the project's."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from oracles import fraction, fraction_least_squares

import exactfit
from exactfit import ExactFitError

TERMS = {
    "y = a + b*x": lambda x: [1, x],
    "quadratic": lambda x: [1, x, x**2],
    "cubic": lambda x: [1, x, x**2, x**3],
    "y = a + b/x": lambda x: [1, 1 / x],
    "y = a*x^2 + b": lambda x: [x**2, 1],
    "proportional": lambda x: [x],
    "y = a + b1*x1 + b2*x2": lambda u, v: [1, u, v],
    "Ax=b": lambda *row: list(row),
}


def solved(variant, terms):
    """The parameters, and R² about the mean."""
    *columns, y = ([Fraction(cell) for cell in column] for column in variant.data.values())
    design = [list(map(Fraction, terms(*row))) for row in zip(*columns, strict=True)]
    parameters = list(fraction_least_squares(design, y))
    rss = sum((value - np.dot(row, parameters)) ** 2 for row, value in zip(design, y, strict=True))
    return parameters, 1 - rss / sum((value - sum(y) / len(y)) ** 2 for value in y)


@pytest.mark.parametrize("model", TERMS)
@settings(max_examples=4)
@given(seed=st.integers(0, 10**9), rows=st.integers(6, 8))
@example(seed=0, rows=7)
def test_the_answers_are_the_neat_ones(model, seed, rows):
    made, answers = exactfit.exercise(model, variants=8, rows=rows, seed=seed, detail="brief"), set()
    for variant in made.variants:
        parameters, r2 = solved(variant, TERMS[model])
        assert parameters == list(map(fraction, variant.fit.params.values()))
        assert all(each != 0 and (100 * each).denominator == 1 for each in parameters)
        assert all(len(column) == rows for column in variant.data.values())
        cells = [cell for column in variant.data.values() for cell in column]
        assert all(abs(cell) < 1000 and cell == round(cell, 2) for cell in cells)
        assert r2 < 1 if model == "Ax=b" else 0.95 <= r2 <= 0.995
        answers.add(tuple(parameters))
    assert len(answers) == 8


@settings(max_examples=10)
@given(seed=st.integers(0, 10**9), low=st.integers(50, 90))
def test_ranges_and_strength_are_kept(seed, low):
    values, r2 = "x=10..90 a=100..300 b=-1,5..-0,5 y=0..400", f"0.{low}..0.{low + 5}"
    for variant in exactfit.exercise("linear", values=values, r2=r2, variants=5, seed=seed).variants:
        (a, b), strength = solved(variant, TERMS["y = a + b*x"])
        assert 100 <= a <= 300
        assert -1.5 <= b <= -0.5
        assert low <= 100 * strength <= low + 5
        assert all(10 <= x <= 90 for x in variant.data["x"])
        assert all(0 <= y <= 400 for y in variant.data["y"])


@pytest.mark.parametrize(
    "given", ["1..7", "1,1,2,2,4,4,5", "0..30..5", range(3, 10), [0.5, 1, 2, 3, 4, 8, 9]]
)
def test_given_x_are_in_every_variant(given):
    expected = {"1..7": range(1, 8), "1,1,2,2,4,4,5": [1, 1, 2, 2, 4, 4, 5], "0..30..5": range(0, 31, 5)}
    made = exactfit.exercise("linear", values={"x": given}, variants=3)
    assert [each.data["x"] for each in made.variants] == [list(expected.get(str(given), given))] * 3


def test_a_known_part_of_the_model():
    made = exactfit.exercise("s = v*t + g*t^2/2", constants={"g": "9.8"}, variants=3)
    assert "Take g = 9.8." in made.problems.text()
    for variant in made.variants:
        t, s = ([Fraction(cell) for cell in column] for column in variant.data.values())
        v = sum(a * (b - Fraction(49, 10) * a * a) for a, b in zip(t, s, strict=True)) / np.dot(t, t)
        assert (100 * v).denominator == 1


@pytest.mark.parametrize(
    ("model", "of_x", "of_y", "of_intercept"),
    [
        ("exponential", float, math.log, math.exp),
        ("power", math.log, math.log, math.exp),
        ("logarithmic", math.log, float, float),
        ("inverse", float, lambda y: 1 / float(y), float),
        ("y = a + b*sin(x)", math.sin, float, float),
    ],
)
def test_measured_data_have_rounded_answers(model, of_x, of_y, of_intercept):
    made = exactfit.exercise(model, variants=5, places=4)
    assert "Give the answers to 4 decimal places." in " ".join(made.problems.text().split())
    for variant, (_number, a, b) in zip(made.variants, made.answers.steps[0].blocks[0].rows, strict=True):
        x, y = variant.data.values()
        assert all(0 < cell < 1000 and cell == round(cell, 3) for cell in y)
        slope, intercept = np.polyfit(list(map(of_x, x)), list(map(of_y, y)), 1)
        assert (a.name, b.name) == (f"{of_intercept(intercept):.4f}", f"{slope:.4f}")


def test_a_curve_below_zero():
    (variant,) = exactfit.exercise("exponential", values="y=-50..-1", variants=1).variants
    assert all(-50 <= y <= -1 for y in variant.data["y"])


def test_like_a_table(tmp_path):
    table = tmp_path / "spring.csv"
    table.write_text("Load (N);Length (mm)\n10;1210,5\n20;1398,0\n30;1622,5\n40;1790,0\n50;2015,5\n")
    made = exactfit.exercise("linear", like=table, variants=6)
    assert "Length (mm)" in made.problems.text()
    for variant in made.variants:
        assert variant.data["Load"] == [10, 20, 30, 40, 50]
        assert all(800 < y < 2500 and y == round(y, 1) for y in variant.data["Length"])
        assert 15 <= solved(variant, TERMS["y = a + b*x"])[0][1] <= 25


def test_an_asked_figure_has_a_value_in_every_variant():
    for variant in exactfit.exercise("quadratic", ask="x(y=8)", variants=4).variants:
        x = Fraction(variant.fit.stat("x(y=8)").decimal(20))
        assert np.dot(solved(variant, TERMS["quadratic"])[0], [1, x, x * x]) == pytest.approx(8)


def test_the_form_leaves_the_data_alone():
    plain = exactfit.exercise("linear", variants=3)
    other = exactfit.exercise(
        "linear", variants=3, lang="ru", layout="table", course="lab", ask="r2", title="T"
    )
    assert [each.data for each in plain.variants] == [each.data for each in other.variants]
    assert plain.variants[0].data != exactfit.exercise("linear", variants=3, seed=2).variants[0].data
    assert isinstance(plain.variants[0].data["y"][0], Decimal)


@pytest.mark.parametrize(
    ("model", "options", "words"),
    [
        ("linear", {"values": "a=1 b=2"}, "Only 1 of 25 variants were found: the parameters' ranges"),
        ("linear", {"values": "b=500..900"}, "the response leaves its range"),
        ("linear", {"values": "b=1..2 x=1..5", "r2": "0.999999", "data_places": 0}, "strength of fit"),
        ("hyperbolic", {"values": "x=3,7,11,13 b=1..2"}, "no neat parameters"),
        ("hyperbolic", {"values": "x=0..5"}, "no value at x = 0"),
        ("y = a + b*x + c*(2*x + 1)", {}, "dependent"),
        ("linear", {"ask": "vertex_x"}, "vertex_x has no value"),
        ("linear", {"rows": 2}, "more rows than parameters"),
        ("linear", {"values": "q=1..2"}, "The model has no q"),
        ("linear", {"values": "y=2,3,5"}, "y takes a range"),
        ("linear", {"values": "x=1/3..2"}, "x takes a range"),
        ("linear", {"variants": 501}, "from 1 to 500"),
        ("linear", {"r2": 1}, "between 0 and 1"),
        ("quadratic", {"method": "centered"}, "does not suit"),
        ("exponential", {"places": 0}, "the same answers"),
        ("U = R*I", {}, "has no variable"),
        ("y = a + b*exp(c*x)", {}, "direct=True"),
        ("x^2 + y^2 = a*x + b*y + c", {}, "needs a response"),
    ],
)
def test_what_cannot_be_met_is_told_why(model, options, words):
    with pytest.raises(ExactFitError, match=words):
        exactfit.exercise(model, **options)


def test_a_large_measured_parameter_is_asked_to_significant_digits(tmp_path):
    made = exactfit.exercise(
        "y = a*exp(-b/x)", values={"a": "1e6..1e8", "b": "5000..6000", "x": "290..350"}, variants=2
    )
    assert "to 4 significant digits" in made.problems.text()
    (key := tmp_path / "key.toml").write_text(made.key)
    assert exactfit.verify_key(key).ok
