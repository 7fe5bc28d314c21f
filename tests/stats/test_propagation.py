"""Formulas of statistics and their errors, against statsmodels, SciPy and finite differences."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import FIVE
from scipy import optimize
from scipy import stats as distributions

import exactfit
from exactfit.cli import main

PENDULUM = {"l": [0.4, 0.6, 0.8, 1, 1.2], "T": [1.27, 1.55, 1.8, 2, 2.2]}


def sample(seed):
    random = np.random.default_rng(seed)
    x = np.arange(1.0, random.integers(7, 12))
    y = np.round(2 + x + 0.2 * x**2 + random.uniform(-1, 1, len(x)), 2)
    return x, y, random.integers(1, 5, len(x)) if seed % 2 else np.ones(len(x), int)


def slopes(function, point):
    return np.array([function(*(point + 1e-30j * step)).imag * 1e30 for step in np.eye(len(point))])


def assert_propagated(fit, name, function, point, covariance, freedom, rel=1e-8):
    value, gradient = function(*point), slopes(function, point)
    error = np.sqrt(gradient @ covariance @ gradient)
    expected = {
        f"se({name})": error,
        f"var({name})": error**2,
        f"margin({name})": distributions.t.isf(0.025, freedom) * error,
        f"t({name})": value / error,
        f"t({name}=2)": (value - 2) / error,
        f"p({name}=2)": 2 * distributions.t.sf(abs(value - 2) / error, freedom),
    }
    assert {key: float(fit.stat(key)) for key in expected} == pytest.approx(expected, rel=rel)


@settings(max_examples=6, deadline=None, derandomize=True)
@given(st.integers(0, 10**6))
def test_formulas_in_a_parabola(seed):
    x, y, w = sample(seed)
    peer = sm.WLS(y, np.vander(x, 3, increasing=True), w).fit()
    fit = exactfit.fit("quadratic", {"x": x, "y": y, "w": w}, weights="w")
    middle = x.mean()
    for name, function in {
        "-a/b": lambda a, b, c: -a / b,
        "a + 2.5*c": lambda a, b, c: a + 2.5 * c,
        "x_vertex": lambda a, b, c: -b / (2 * c),
        "vertex_y": lambda a, b, c: a - b * b / (4 * c),
        "y(3)/y(x=mean(x))": lambda a, b, c: (a + 3 * b + 9 * c) / (a + b * middle + c * middle**2),
        "slope_at(x=n)": lambda a, b, c: b + 2 * c * len(x),
        "elasticity(x)": lambda a, b, c: (b + 2 * c * middle) * middle / (a + b * middle + c * middle**2),
    }.items():
        assert_propagated(fit, name, function, peer.params, peer.cov_params(), peer.df_resid)
    # The same curve, with parameters that are tied to several linear coefficients.
    other = exactfit.fit("y = p*(x - q)^2 + u0", {"x": x, "y": y, "w": w}, weights="w")
    for key in ("se", "ci_low", "ci_high"):
        assert other.stat(f"{key}(q)").decimal(20) == fit.stat(f"{key}(vertex_x)").decimal(20)


@settings(max_examples=6, deadline=None, derandomize=True)
@given(st.integers(0, 10**6))
def test_a_linearised_fit(seed):
    x, y, w = sample(seed)
    peer = sm.WLS(np.log(y), sm.add_constant(x), w).fit()
    fit = exactfit.fit("y = a*b^x", {"x": x, "y": y, "w": w}, weights="w")
    for name, function in {
        "a": lambda A, B: np.exp(A),
        "ln a": lambda A, B: A,
        "ln(2)/ln(b)": lambda A, B: np.log(2) / B,
        "predict(4)": lambda A, B: np.exp(A + 4 * B),
    }.items():
        assert_propagated(fit, name, function, peer.params, peer.cov_params(), peer.df_resid)
    (a, b), between = np.exp(peer.params), peer.cov_params()[0, 1]
    found = [float(fit.stat(name)) for name in ("cov(a,b)", "cov(ln a, ln b)", "cov(a, ln b)", "ci_low(a)")]
    assert found == pytest.approx([a * b * between, between, a * between, np.exp(peer.conf_int()[0, 0])])


@pytest.mark.parametrize("seed", [1, 2])
def test_a_direct_fit(seed):
    x, y, w = sample(seed)
    point, covariance = optimize.curve_fit(
        lambda x, a, b: a * np.exp(b * x), x, y, (3, 0.2), w**-0.5, ftol=1e-14
    )
    fit = exactfit.fit("exponential", {"x": x, "y": y, "w": w}, weights="w", direct=True)
    assert_propagated(fit, "ln(a)/b", lambda a, b: np.log(a) / b, point, covariance, len(x) - 2, 1e-3)


def test_a_constrained_fit():
    x, y, w = sample(3)
    peer = sm.WLS(y - 3, np.column_stack([x - 1, x**2 - 1]), w).fit()  # with a = 3 − b − c
    fit = exactfit.fit("quadratic", {"x": x, "y": y, "w": w}, weights="w", constraints="a + b + c = 3")
    assert_propagated(fit, "a/c", lambda b, c: (3 - b - c) / c, peer.params, peer.cov_params(), len(x) - 2)
    assert fit.stat("se(a + b + c)") == 0


def test_what_the_data_determine_has_an_error():
    fit, plain = exactfit.fit("y = a + b*x + c*2*x", FIVE), exactfit.fit("linear", FIVE)
    assert fit.stat("se(b + 2*c)") == plain.stat("se(b)")
    assert "do not determine" in fit.stat("se(b + c)").reason


def test_outputs_say_which_error_is_approximate():
    fit = exactfit.fit("T^2 = 4*pi^2*l/g", PENDULUM)
    text = fit.summary(stats=["se(g)", "se(1/g)"]).text()
    own, linear = (
        next(line for line in text.splitlines() if line.split()[:1] == [name]) for name in ("g", "1/g")
    )
    assert "0.02304" in own and own.endswith("*") and "0.0002394" in linear and "*" not in linear
    assert "0.0230442 (standard error; approximate" in text and "0.000239428 (standard error)" in text
    record = fit.to_dict()["stats"]
    assert record["se(g)"]["approximate"] and "approximate" not in record["se(G)"]
    assert all(
        fit.stat(name).decimal() == each["decimal"] for name, each in record.items() if each["decimal"]
    )


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("3*s/b", 3 * (1.1 / 3) ** 0.5 / 1.7), ("sqrt(RSS)", 1.1**0.5), ("1 - R^2", 1.1 / 30),
        ("se(b)/se(a)", 11**-0.5), ("0,5ab", 4.165), ("y(6) - ŷ(x=5)", 1.7), ("2*se(`b`)^2", 0.22 / 3),
        ("predict(x=110%)", 10.51), ("predict(107,5 %)", 10.3825), ("predict(x=1.1*mean(x))", 10.51),
        ("predict(x=n+1)", 15.1), ("predict(mean(x))", 10), ("predict(x=x(y=7))", 7),
        ("se_mean(x=100%)", (1.1 / 15) ** 0.5), ("ci_low(2*b)/ci_low(b)", 2),
    ],
)  # fmt: skip
def test_formulas_and_points(name, expected):
    """The line is 4.9 + 1.7x, with RSS 1.1 and TSS 30."""
    assert float(exactfit.fit("linear", FIVE).stat(name)) == pytest.approx(expected)


def test_a_parameter_wins_inside_a_formula():
    fit = exactfit.fit("y = s + k*x", FIVE)
    assert (fit.stat("2*k"), fit.stat("k"), fit.stat("s/k").decimal(3)) == (3.4, 2, "2.88")


def test_a_computed_point_needs_no_closed_form():
    fit = exactfit.fit("y = a*x^b + c*(x > 3)", FIVE, direct=True)
    a, b, c = map(float, fit.params.values())
    assert float(fit.stat("predict(x=a)")) == pytest.approx(a * a**b + c)
    assert not fit.stat("predict(x=-a)").defined


@pytest.mark.parametrize(
    ("name", "reason"),
    [("se(s*b)", "s is not a function"), ("se(b/mean(y))", "not a function"), ("se(2*x(y=7))", "se_inverse"),
     ("b/(n - 5)", "zero"), ("sqrt(-b)^2", "negative"), ("se(abs(b - 1.7))", "no derivative")],
)  # fmt: skip
def test_undefined_with_the_reason(name, reason):
    assert reason in exactfit.fit("linear", FIVE).stat(name).reason


@pytest.mark.parametrize(
    ("name", "message"),
    [("3*rsss", "Did you mean rss"), ("2 + 3", "no statistic"), ("3*s/", "ends too early"),
     ("se(a/q)", "the parameters are a, b"), ("predict(x=+7%)", r"x=1.07\*mean\(x\) or"),
     ("se(" * 50 + "b" + ")" * 50, "nested"), ("b*(s > 1)", "comparison"), ("3*sb", "no statistic sb"),
     ("2*s(b)", "cannot be read"), ("predict(x=5 s)", "not a number"), ("predict(x=1e3N)", "not a number")],
)  # fmt: skip
def test_bad_names(name, message):
    with pytest.raises(exactfit.ExactFitError, match=message):
        exactfit.fit("linear", FIVE).stat(name)


def test_a_percentage_of_a_column_in_percent_is_refused():
    fit = exactfit.fit("linear", {"x": ["1%", "2%", "4%"], "y": [2, 3, 7]})
    with pytest.raises(exactfit.OptionError, match=r"x=7 or x=0.07\*mean"):
        fit.stat("predict(x=7%)")


def test_a_constant_or_a_column_is_not_taken_for_a_statistic():
    assert exactfit.fit("y = a + b*x/R", FIVE, constants={"R": "8.314"}).stat("b/R") == 1.7
    with pytest.raises(exactfit.OptionError, match="R is a column"):
        exactfit.fit("y = a + b*R", {"R": FIVE["x"], "y": FIVE["y"]}).stat("b/R")


def test_an_equation_with_no_response():
    fit = exactfit.fit("x^2 + y^2 + a*x + b*y + c = 0", {"x": [0, 1, 2, 1, 1.7], "y": [1, 2, 1, 0, 1.8]})
    assert fit.stat("se(-a/2)") == fit.stat("se(a)") / 2


@pytest.mark.parametrize("source", [{"over": "x=0..1"}, {"data": {"x": [0, 1, 2, 4]}}])
def test_the_slope_of_an_approximation_is_not_that_of_its_error(source):
    fit = exactfit.fit("x^3 = a + b*x + c*x^2", **source)
    assert fit.stat("slope_at(x=3)") == fit.params["b"] + 6 * fit.params["c"]


def test_a_point_may_be_plain_arithmetic():
    fit = exactfit.fit("linear", {"x": [0, 1, 2], "y": [1, 3, 5]})
    assert fit.stat("x(y=(2.9 + 3.1)/2, repeats=2)") == 1
    assert fit.stat("predict(x=2*3)") == 13
    with pytest.raises(exactfit.ExactFitError):
        fit.stat("predict(x=0.30(2))")
    with pytest.raises(exactfit.ExactFitError, match="no variable"):
        exactfit.fit("y = a", {"y": [1, 2]}).stat("predict(x=1)")


def test_a_formula_may_open_with_a_minus_on_the_command_line(capsys):
    assert main(["fit", "linear", "x=0,1,2", "y=1,3,5", "--stat", "-a/b"]) == 0
    assert "-a/b = -1/2" in capsys.readouterr().out


@pytest.mark.parametrize("slip", ["caly", "Clay"])
def test_a_mistyped_label_at_a_point_is_refused(slip):
    data = {"x": [1, 2, 3, 4], "g": ["clay", "sand", "clay", "sand"], "y": [13, 5, 17, 9]}
    fit = exactfit.fit('y = a + b*x + c*(g == "clay")', data)
    assert fit.stat("predict(x=6, g=peat)") == 13
    with pytest.raises(exactfit.OptionError, match='Did you mean "clay"'):
        fit.stat(f"predict(x=6, g={slip})")
