"""The laboratory report: its plot, the slope in it, and its results."""

import numpy as np
import pytest
import statsmodels.api as sm
import sympy
from explain.derivation.reader import chains_of
from hypothesis import given, settings
from hypothesis import strategies as st

import exactfit
from exactfit.explain.evaluation import evaluated
from exactfit.explain.steps import Plot
from exactfit.syntax.nodes import Constant

POINTS = {"x": [4, 5, 7, 8, 11], "y": ["1.2", "2.3", "2.9", "4.4", "5.1"]}
RATES = {"t (°C)": [20, 30, 40, 50, 60], "k (1/s)": ["1.12e-4", "2.61e-4", "5.4e-4", "1.15e-3", "2.2e-3"]}
PHOTO = {
    "f (Hz)": ["5.19e14", "5.49e14", "6.88e14", "7.41e14", "8.22e14"],
    "U (V)": ["0.42", "0.55", "1.11", "1.35", "1.67"],
}
BEER = {
    "c (mol/L)": ["0", "2e-5", "4e-5", "6e-5", "8e-5", "1e-4"],
    "A": ["0.002", "0.151", "0.297", "0.452", "0.598", "0.755"],
}
DISCHARGE = {"t (s)": [0, 10, 20, 30, 40, 50], "U (V)": ["9.02", "6.05", "4.11", "2.72", "1.86", "1.22"]}
TERMS = ["x", "ln(2*x)", "sqrt(2*x)", "(x-3)", "(2*x+1)", "(x/(x+5))", "(x+273.15)", "(x-2)^2", "(12-x)"]
CHARGE = {"e": "1.602e-19"}


def said(model, data, course="lab", **options):
    return " ".join(exactfit.derive(model, data, course=course, **options).text().split())


def floats(data):
    return (np.array(column, float) for column in data.values())


def printed_slope(document, model, data, constants):
    """The formula in "In the plot the slope is", with the fit's numbers put in."""
    fit = exactfit.fit(model, data, constants=constants).statistics.estimate
    values = {**fit.values, **{Constant(name): sympy.Rational(text) for name, text in constants.items()}}
    (step,) = (step for step in document.steps if step.kind == "slope")
    if "In the plot" not in getattr(step.blocks[-1], "text", ""):
        return float(evaluated(sympy.Symbol("b"), values))
    return float(evaluated(next(chains_of(step.blocks[-1])).members[0], values))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.sampled_from(["y = a + {}", "y = a - {}", "y = {} - a", "y = {} - a/R", "y = {}", "y = a*exp(-{})"]),
    st.sampled_from(["b*{}", "b*{}/2", "b*R*{}", "b/(R*{})", "2.5*b/{}", "pi*b*{}/(R*1e2)"]),
    st.sampled_from(TERMS),
)
def test_the_formula_of_the_slope_is_the_slope_of_the_plotted_points(frame, factor, term):
    model = frame.format(factor.format(term))
    constants = {"R": "8.314"} if "R" in model else {}
    document = exactfit.derive(model, POINTS, constants=constants, course="lab")
    (plot,) = (block for step in document.steps for block in step.blocks if isinstance(block, Plot))
    x, y = (np.array(axis, float) for axis in (plot.series[0].x, plot.series[0].y))
    slope = x @ y / (x @ x) if frame == "y = {}" else np.polyfit(x, y, 1)[0]
    assert printed_slope(document, model, POINTS, constants) == pytest.approx(slope, rel=1e-4)


@pytest.mark.parametrize(
    ("model", "constants", "slope"),
    [
        ("ln(k) = B - E/(t+273.15)", {}, "-E"),
        ("k = A*exp(-E/(R*(t+273.15)))", {"R": "8.314"}, "-E/R"),
        ("k = A*exp(-E/(8.314*(t+273.15)))", {}, "-E/8.314"),
    ],
)
def test_rates_in_degrees_celsius(model, constants, slope):
    t, k = floats(RATES)
    expected = f"{np.polyfit(1 / (t + 273.15), np.log(k), 1)[0]:.0f}"
    text = said(model, RATES, constants=constants)
    assert "Against 1/(t + 273.15)," in text and f"the slope is {slope} ≈ {expected} K" in text
    assert "/10000" not in text + said(model, RATES, "maths", constants=constants)
    assert exactfit.fit(model, RATES, constants=constants).verify(f"slope = {expected}").ok


@pytest.mark.parametrize("model", ["y = a - b*(x - 3)", "y = a - b*(x - 3)/2", "y = b*(x - 3)/2 - a"])
def test_a_books_slope_and_correlation_are_those_of_the_line(model):
    x, y = floats(POINTS)
    slope, intercept = np.polyfit(x - 3, y, 1)
    fit = exactfit.fit(model, POINTS)
    assert fit.verify(f"slope = {slope:.4f}; intercept = {intercept:.4f}").ok
    assert not fit.verify(f"intercept = {-intercept:.4f}").ok
    assert float(fit.stat("r").decimal(9)) == pytest.approx(np.corrcoef(x, y)[0, 1])


@pytest.mark.parametrize("course", ["lab", "statistics", "econometrics"])
@pytest.mark.parametrize("model", ["U = k*f - A", "U = k*(f - f0)", "U = h*f/e - A", "U = (h*f - A)/e"])
def test_a_line_with_any_constant_term(model, course):
    constants = CHARGE if "e" in model else {}
    document = exactfit.derive(model, PHOTO, constants=constants, course=course)
    assert course != "lab" or {"graph", "slope"} <= {step.kind for step in document.steps}
    f, u = floats(PHOTO)
    line = sm.OLS(u, sm.add_constant(f / 1e14)).fit()
    scale = 1.602e-19 if "A)/e" in model else 1
    worked = [
        float(number)
        for step in document.steps
        for block in step.blocks
        for chain in chains_of(block, prose=False)
        if len(chain.members) > 3 and (number := evaluated(chain.members[-2], {}, as_printed=True)).is_number
    ]
    for expected in (-line.params[0], line.bse[0]):
        assert any(each == pytest.approx(expected * scale, rel=1e-4, abs=0) for each in worked)


def test_a_power_of_ten_stays_as_typed():
    # statsmodels: the slope is 4.1285e-15 with a 95% margin of 1.146e-16.
    text = said("U = k*f - A", PHOTO, stats="k*1.602e-19")
    assert "k·1.602e-19 = (6.61 ± 0.18)·10⁻³⁴ J·s" in text and "∂θ/∂k = 1.602e-19" in text
    assert "0000000" not in text
    text = said("U = 6.02e23*h*f/9.6485e4 - A", PHOTO)
    assert "the slope is 6.02e23·h/9.6485e4" in text and "0000000" not in text


def test_a_calibration_and_a_forecast_are_results():
    c, a = floats(BEER)
    line = sm.OLS(a, sm.add_constant(c)).fit()
    found = (0.38 - line.params[0]) / line.params[1]
    low, high = line.get_prediction([1, found]).conf_int(obs=True)[0]
    margin = (high - low) / 2 / line.params[1]
    text = said("A = A0 + k*c", BEER, stats="c(A=0.380)", predict="c=9e-5").rpartition("Result")[2]
    assert f"c = ({found * 1e5:.2f} ± {margin * 1e5:.2f})·10⁻⁵ mol/L" in text
    low, high = line.get_prediction([1, 9e-5]).conf_int(obs=True)[0]
    assert f"A = {(low + high) / 2:.3f} ± {(high - low) / 2:.3f}," in text
    assert "A0 does not differ from zero" in text and "Δ_A0" not in text


def test_a_forecast_from_logarithms_has_limits():
    t, u = floats(DISCHARGE)
    low, high = np.exp(
        sm.OLS(np.log(u), sm.add_constant(t)).fit().get_prediction([1, 25]).conf_int(obs=True)[0]
    )
    assert f"{low:.2f} ≤ U ≤ {high:.2f} V" in said("U = U0*exp(-t/τ)", DISCHARGE, predict="t=25")


def test_a_factor_that_cannot_be_zero_keeps_its_relative_error():
    x, y = floats(POINTS)
    low, high = sm.OLS(np.log(y), sm.add_constant(x)).fit().conf_int()[0]
    assert high - low > 2  # so a ± Δ covers zero
    text = said("y = a*exp(b*x)", POINTS).rpartition("Result")[2]
    assert f"Δ_a/|a| ≈ {100 * (high - low) / 2:.0f}%" in text and "is not symmetric" in text


def test_no_error_is_not_said_to_be_zero():
    text = said("y = a + b*x", POINTS, loss="orthogonal", sigma="0.03", sigma_x="0.2")
    assert "No error is estimated for a and b, because" in text and "Weights" not in text


@pytest.mark.parametrize(
    ("model", "letters"),
    [
        ("y = y0*(1 + α*x)", ["y0", "B"]),
        ("y = a*exp(-x/τ)", ["A", "T"]),
        ("y = α*a^x", ["B", "A"]),
        ("y = x/σ", ["S"]),
        ("y = x/λ", ["Λ"]),
    ],
)
def test_a_new_coefficient_does_not_only_look_latin(model, letters):
    assert list(exactfit.fit(model, POINTS).particular) == letters


def test_a_model_may_hold_a_very_long_decimal():
    slope = exactfit.fit("y = a + b*x*0." + "3" * 6000, POINTS).params["b"]
    assert float(slope.decimal(9)) == pytest.approx(3 * np.polyfit(*floats(POINTS), 1)[0])


def test_a_formula_that_is_a_linear_coefficient_is_in_the_result():
    data = {"f": [4, 5, 6, 7], "U": [3.1, 5.9, 9.1, 11.9]}  # U = 2.96·f − 8.78, by hand
    text = exactfit.derive("U = h*(f - f0)", data, course="lab", stats="h*f0").text()
    assert "f0·h = 8.8 ± 1.4" in text.partition("Result")[2].replace("(", "").replace(")", "")


def test_a_parameter_r_and_the_correlation_have_their_own_errors():
    data = {"I": [1, 2, 3, 4], "U": [7.1, 4.9, 3.1, 0.9]}
    text = exactfit.derive("U = E - r*I", data, course="econometrics").text()
    assert [text.count(sign) for sign in ("  m_r =", "  m_ρ =", "  σ_I =")] == [1, 1, 1]
