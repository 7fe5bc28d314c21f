from dataclasses import replace

import pytest
import sympy
from explain.derivation.reader import Reader, chains_of
from hypothesis import given, settings
from hypothesis import strategies as st

import exactfit
from exactfit.errors import OptionError
from exactfit.explain.derivation import METHODS
from exactfit.explain.evaluation import evaluated
from exactfit.explain.steps import Chain

DATA = {"x": [1, 2, 3, 4, 6], "y": [6, 9, 10, 12, 13], "z": [2, -1, 0, 5, 3], "w": [1, 2, 1, 3, "0.5"]}
DECIMAL = {"x": ["0.5", "1.25", "2.1", "3.7"], "y": ["2.31", "3.9", "6.05", "7.7"]}

PROBLEMS = {
    "line": ("y = a*x + b", DATA, {}),
    "parabola": ("quadratic", DECIMAL, {}),
    "one parameter": ("y = b*x", DATA, {}),
    "constant": ("y = a", DATA, {}),
    "signs and offset": ("y = 3 - a*x + b*(z - 1) - c/x + x/2", DATA, {"params": "a, b, c"}),
    "logarithm": ("y = a + b*ln(x)", DATA, {}),
    "roots": ("y = a + b*cos(pi*x/6)", DATA, {}),
    "power": ("power", DECIMAL, {}),
    "reciprocal": ("y = a*x/(b + x)", DATA, {}),
    "logistic": ("logistic:20.5", DATA, {}),
    "arrhenius": ("y = a*exp(-q/(8.314*x))", DATA, {}),
    "left side": ("ln(y) = a + b*x", DATA, {}),
    "dummy": ("y = a + b*x + c*(z > 0)", DATA, {}),
    "weights": ("y = a + b*x", DATA, {"weights": "w"}),
    "sigma": ("exponential", DATA, {"sigma": "x/10"}),
    "constraint": ("quadratic", DATA, {"constraints": ["a + b = 7", "2*a + 2*b = 14"]}),
    "point": ("y = a + b*ln(x)", DATA, {"constraints": ["y(2) = 9"]}),
    "all fixed": ("y = a + b*x", DATA, {"constraints": ["b = 1", "a = 2"]}),
    "dependent": ("y = a + b*x + c*(3*x - 2) + d*z", DATA, {}),
    "identity": ("y = a + b*ln(x) + c*ln(3*x)", DATA, {}),
    "dependent, fixed": ("y = a + b*x + c*(x + 1)", DATA, {"constraints": ["a = 1"]}),
    "dependent, constrained": ("y = a + b*x + c*(x + 1) + d*z", DATA, {"constraints": ["d = 1"]}),
    "too few rows": ("cubic", {"x": [1, 2], "y": [3, 5]}, {}),
    "zero column": ("y = a*sin(pi*x) + b*x", DATA, {}),
    "exact fit": ("growth", {"x": [0, 1, 2, 3], "y": [2, 6, 18, 54]}, {}),
    "symbol": ("y = a + b*x", {"x": [1, 2, "q"], "y": [1, "q", 3]}, {"symbols": "q"}),
    "interval": ("exp(x) = a + b*x", None, {"over": {"x": (0, 1)}}),
    "weighted interval": ("x^3 = a + b*x", None, {"over": {"x": (0, 2)}, "weights": "x"}),
}


def read(fit, **options):
    steps = fit.derive(**options).steps
    count = Reader(fit, steps).read_all()
    Reader(fit, steps).read_identities()
    return count


def suitable(fit):
    for method in METHODS:
        try:
            fit.derive(method=method, detail="brief")
        except OptionError as error:
            assert method not in ("calculus", "gauss") and "does not suit" in str(error)
        else:
            yield method


@pytest.mark.parametrize("name", PROBLEMS)
def test_every_line_is_true_by_every_method(name):
    model, data, options = PROBLEMS[name]
    fit = exactfit.fit(model, data, **options)
    assert read(fit, detail="full") > 10
    assert all(read(fit, method=method) > 5 for method in suitable(fit) if method != "calculus")


@pytest.mark.parametrize("method", ["calculus", "cramer", "gauss", "matrix", "qr"])
def test_every_line_is_true_for_a_system(method):
    assert read(exactfit.lstsq([[1, 1], [1, -1], [0, 2], [3, "0.5"]], [1, 2, 3, 0]), method=method) > 10


cells = st.one_of(st.integers(-9, 9), st.decimals(-20, 20, places=2))


@settings(max_examples=20)
@given(
    st.lists(st.tuples(cells, cells, cells), min_size=1, max_size=6),
    st.sampled_from(["y = a + b*x", "y = a*x - b*z", "y = a + b*x + c*z", "y = a*x^2 + b + z"]),
    st.sampled_from([None, "a + b = 1"]),
    st.sampled_from(METHODS),
    st.sampled_from(["brief", "normal", "full"]),
)
def test_every_line_is_true_on_any_data(rows, model, constraint, method, detail):
    data = dict(zip("xzy", map(list, zip(*rows, strict=True)), strict=True))
    fit = exactfit.fit(model, data, constraints=constraint, params=[name for name in "abc" if name in model])
    assert read(fit, method=method if method in suitable(fit) else "gauss", detail=detail) > 0


@pytest.mark.parametrize(("model", "point"), [("linear", "x=7"), ("quadratic", {"x": "2.5"}), ("power", 7)])
def test_every_line_of_a_forecast_is_true(model, point):
    fit = exactfit.fit(model, DATA)
    assert read(fit, predict=point, stats=["aic", "t(b=1)", "sd(x)"]) > read(fit) + 15


def test_the_reader_notices_a_wrong_number():
    fit = exactfit.fit("linear", DATA)
    steps = list(fit.derive(method="cramer").steps)
    place = [step.kind for step in steps].index("solution")
    blocks = list(steps[place].blocks)
    blocks[1] = Chain((*blocks[1].members[:-1], blocks[1].members[-1] + 1), blocks[1].relations)
    steps[place] = replace(steps[place], blocks=blocks)
    with pytest.raises(AssertionError):
        Reader(fit, steps).read_all()


@pytest.mark.parametrize("name", ["line", "parabola", "signs and offset", "weights", "interval"])
def test_the_printed_polynomial_and_derivatives_are_the_fit_s_own(name):
    model, data, options = PROBLEMS[name]
    fit = exactfit.fit(model, data, **options)
    steps = {step.kind: step for step in fit.derive().steps}
    printed = [
        steps["rss"].blocks[-1].members[-1],
        *(each.members[-2] for each in steps["derivatives"].blocks[1:]),
    ]
    real = [fit.rss_expression, *(equation.lhs for equation in fit.normal_equations)]
    assert all(sympy.expand(evaluated(a, {}) - b) == 0 for a, b in zip(printed, real, strict=True))


@pytest.mark.parametrize(
    ("name", "method"),
    [
        *(("line", method) for method in ("calculus", "cramer", "centered")),
        *((name, "calculus") for name in ("one parameter", "signs and offset", "power", "weights", "point")),
    ],
)
def test_the_general_formulas_hold_on_data(name, method):
    model, data, options = PROBLEMS[name]
    fit = exactfit.fit(model, data, **options)
    steps = exactfit.derive(model, method=method, **options).steps
    reader = Reader(fit, [steps[0], *fit.derive().steps[1:]])  # learns any multiplier
    reader.steps = steps
    solved = {chain.members[0] for block in steps[4].blocks for chain in chains_of(block)}
    assert reader.read_all() > 4 and solved >= {*fit.statistics.scale.coefficients}


def test_a_wrong_solution_is_not_printed_as_satisfying_the_equations():
    fit = exactfit.fit("linear", DATA)
    estimate = fit.statistics.estimate
    estimate.particular = [estimate.particular[0] + 1, estimate.particular[1]]
    check = fit.derive().steps[-1]
    assert [chain.relations for block in check.blocks for chain in chains_of(block, False)] == [("≠",)] * 2
