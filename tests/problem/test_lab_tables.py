"""Headers and cells as a laboratory's tables have them."""

from fractions import Fraction

import pytest

import exactfit


@pytest.mark.parametrize("unit", ["(°)", "(deg)", "[degrees]", ", град"])
@pytest.mark.parametrize("model", ["I = I0*cos(θ)^2", "I = a + b sin 2θ", "tan(θ/2) = k*I"])
def test_degrees_are_not_taken_for_radians(model, unit):
    with pytest.raises(exactfit.ModelError, match=r"in degrees.*\(pi\*θ/180\)"):
        exactfit.fit(model, {f"θ {unit}".replace(" ,", ","): [0, 30, 60], "I": [8, 6, 2]})


@pytest.mark.parametrize(("model", "unit"), [("cos(pi*θ/180)^2", "°"), ("cos(0.0174533*θ)^2", "°")])
def test_a_converted_angle_is_fitted(model, unit):
    fit = exactfit.fit(f"I = I0*{model}", {f"θ ({unit})": [0, 30, 60], "I": [8, 6, 2]})
    assert fit.params["I0"].decimal(4) == "8.000"


def test_a_temperature_is_no_angle():
    assert exactfit.fit("y = a*sin(t)", {"t (°C)": [1, 2, 3], "y": [1, 1, 0]}).n == 3


@pytest.mark.parametrize(
    "headers", [("Current I", "Voltage U"), ("Сила тока I, А", "Напряжение U, В"), ("[I] (mM)", "U (V)")]
)
def test_a_letter_finds_the_column_that_describes_it(headers):
    assert exactfit.fit("U = R*I", dict(zip(headers, ([1, 2], [3, 6]), strict=True))).params["R"] == 3


def test_such_a_column_takes_no_parameter():
    fit = exactfit.fit("y = A + B*x", {"x": [1, 2], "y": [3, 5], "Group A": [7, 9], "Group B": [1, 4]})
    assert [*fit.params.values()] == [1, 2]


def test_a_unit_in_a_header_leaves_no_column_over():
    assert exactfit.fit("1/d + 1/f = 1/F", {"d (cm)": [15, 20], "f (cm)": [30, 20]}).params["F"] == 10


def test_a_constant_is_not_lost_inside_a_parameters_name():
    data, known = {"t": [0, 1, 2], "U": [8, 4, 2]}, {"R": 1000}
    with pytest.raises(exactfit.OptionError, match=r"\(R\*C\)"):
        exactfit.fit("U = U0*e^(-t/RC)", data, constants=known)
    assert exactfit.fit("U = U0*e^(-t/RC)", data, constants=known, params="U0,RC").params["U0"] == 8


@pytest.mark.parametrize(
    ("data", "message", "option"),
    [
        ({"Дата": ["30.01", "31.01", "01.02"], "y": [1, 2, 3]}, "days and months", {"dates": "none"}),
        ({"Date": [30.01, 31.01, 1.02], "y": [1, 2, 3]}, "days and months", {"dates": "none"}),
        ({"x": [1, 2, 3], "y": ["1.25", "2,500", "3.75"]}, "whole number of 2500", {"decimal": "point"}),
    ],
)
def test_a_doubtful_column_is_asked_about(data, message, option):
    with pytest.raises(exactfit.DataError, match=message):
        exactfit.fit("linear", data)
    assert exactfit.fit("linear", data, **option).n == 3


def test_grouped_thousands_among_hundreds_are_read():
    assert exactfit.fit("y = a", {"y": ["950.5", "1,200", "849.5"]}).params["a"] == Fraction(1000)


def test_a_cell_with_its_error_points_to_sigma():
    with pytest.raises(exactfit.DataError, match="sigma"):
        exactfit.fit("linear", {"x": [1, 2], "y": ["0.90 ± 0.02", "1.27 ± 0.02"]})


@pytest.mark.parametrize("header", ["m", "M", "Mass m (kg)"])
def test_a_column_keeps_its_closing_zeros_under_any_name(header):
    fit = exactfit.fit("F = g*m", {header: ["0.10", "0.20"], "F": ["0.98", "1.97"]}, params="g")
    assert fit.summary().text().splitlines()[1].split()[-2:] == ["0.10", "0.20"]
