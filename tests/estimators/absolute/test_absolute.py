from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
import sympy
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

import exactfit
from exactfit.errors import ModelError, OptionError

FIVE = {"x": [1, 2, 3, 4, 5], "y": [6, 9, 10, 12, 13]}


def absolute(model, data=FIVE, **options):
    return exactfit.fit(model, data, loss="absolute", **options)


def optimum_within(fit, **ends):
    limits = [(fit.statistics.places[name], *map(exactfit.Value.of, pair)) for name, pair in ends.items()]
    point = fit.statistics.estimate.optimum_within(limits)
    return point and {name: value.rational for name, value in zip(fit.params, point, strict=True)}


def corners(fit):
    return [tuple(Fraction(int(x.p), int(x.q)) for x in each) for each in fit.statistics.estimate.corners]


def solved(rows):
    """Gauss–Jordan elimination in Fractions; None for a singular system."""
    rows = [list(map(Fraction, row)) for row in rows]
    for j in range(len(rows)):
        pivot = next((i for i in range(j, len(rows)) if rows[i][j]), None)
        if pivot is None:
            return None
        rows[j], rows[pivot] = rows[pivot], rows[j]
        top = [x / rows[j][j] for x in rows[j]]
        rows = [
            top if i == j else [x - row[j] * t for x, t in zip(row, top, strict=True)]
            for i, row in enumerate(rows)
        ]
    return tuple(row[-1] for row in rows)


def brute_force(rows, weights):
    """The least sum over all vertices, and those that reach it. Each row ends with its y."""

    def total(point):
        return sum(w * abs(row[-1] - np.dot(row[:-1], point)) for row, w in zip(rows, weights, strict=True))

    sums = {point: total(point) for part in combinations(rows, len(rows[0]) - 1) if (point := solved(part))}
    least = min(sums.values(), default=None)
    return least, {point for point in sums if sums[point] == least}


def fit_rows(rows, weights):
    *columns, y = zip(*rows, strict=True)
    data = {f"x{j}": list(column) for j, column in enumerate(columns)}
    model = "y = " + " + ".join(f"b{j}*x{j}" for j in range(len(columns)))
    return absolute(model, {**data, "y": list(y)}, weights=weights)


@st.composite
def problems(draw, widths=(1, 2, 3)):
    """Small whole numbers, so that ties and repeated rows are common."""
    width, reach = draw(st.sampled_from(widths)), draw(st.sampled_from([1, 2, 9]))
    row = st.tuples(st.sampled_from([1, 1, 1, 2]), *[st.integers(-reach, reach)] * width)
    rows = draw(st.lists(row, min_size=width + 1, max_size=8))
    return rows, draw(st.lists(st.sampled_from([1, 1, 2]), min_size=len(rows), max_size=len(rows)))


@given(problems())
def test_agrees_with_brute_force(problem):
    least, optimal = brute_force(*problem)
    fit = fit_rows(*problem)
    assert fit.check().ok
    if least is None:
        assert fit.rank < len(fit.params)
        return
    found = corners(fit)
    assert fit.stat("sad").exact == least
    assert found[0] == min(optimal)
    assert set(found) == optimal if len(fit.params) <= 2 else set(found) <= optimal
    for ours, all_values in zip(zip(*found, strict=True), zip(*optimal, strict=True), strict=True):
        assert (min(ours), max(ours)) == (min(all_values), max(all_values))


@given(problems(widths=(2, 3)), st.integers(-8, 8))
def test_a_point_within_bounds_is_found_if_there_is_one(problem, quarters):
    least, optimal = brute_force(*problem)
    if least is not None:
        slopes, wanted = [point[1] for point in optimal], fmpq(quarters, 4)
        found = optimum_within(fit_rows(*problem), b1=(wanted, wanted))
        assert (found is not None) == (min(slopes) <= Fraction(quarters, 4) <= max(slopes))


def test_the_five_points_have_a_segment_of_optima():
    fit = absolute("y = a + b*x")
    assert fit.stat("sad").exact == 2
    assert corners(fit) == [(4, 2), (Fraction(11, 2), Fraction(3, 2))]
    assert any("not unique" in note for note in fit.notes)
    assert optimum_within(fit, a=(fmpq(19, 4), fmpq(19, 4))) == {"a": fmpq(19, 4), "b": fmpq(7, 4)}
    assert optimum_within(fit, a=(4, fmpq(41, 10)), b=(fmpq(3, 2), fmpq(8, 5))) is None


def test_a_polygon_is_given_in_order():
    fit = absolute("y = a + b*x", {"x": [0, 0, 1, 1], "y": [0, 1, 0, 1]})
    assert corners(fit) == [(0, 0), (1, -1), (1, 0), (0, 1)]


@pytest.mark.parametrize("name", ["se(b)", "t(b)", "p(a)", "ci_low(b)", "f", "s2", "aic", "pi_high(x=6)"])
def test_least_squares_inference_is_undefined(name):
    assert "does not apply" in absolute("y = a + b*x").stat(name).reason


def test_sigma_divides_the_residual_itself():
    by_sigma, by_weights = absolute("y = a + b/x", sigma="x"), absolute("y = a + b/x", weights="1/x")
    assert by_sigma.stat("sad").exact == by_weights.stat("sad").exact == sympy.Rational(163, 200)


def test_constraints():
    # With a = 3, b is the median of (y − 3)/x = 3, 3, 7/3, 9/4, 2 with the weights x.
    fit = absolute("y = a + b*x", constraints=["a = 3"])
    assert corners(fit) == [(3, Fraction(9, 4))]
    assert fit.check().ok
    assert absolute("y = a + b*x", constraints=["a = 3", "b = 1"]).stat("sad").exact == 20


def test_dependent_terms():
    fit = absolute("y = a + b*x + c*(2*x)")
    assert (fit.rank, fit.stat("sad").exact, fit.params["b"].defined) == (2, 2, False)
    wanted = {"a": fmpq(4), "b": fmpq(0), "c": fmpq(1)}
    assert optimum_within(fit, a=(4, 4), c=(1, 1)) == wanted
    assert fit.check().ok


def test_differences_that_floats_cannot_see():
    data = {"x": [10**30 + x for x in FIVE["x"]], "y": [10**400 + y for y in FIVE["y"]]}
    assert sorted(b for _a, b in corners(absolute("y = a + b*x", data))) == [Fraction(3, 2), 2]


@pytest.mark.parametrize("levels", [3, 1000])
def test_a_long_table_agrees_with_highs(levels):
    random = np.random.default_rng(1)
    x = random.integers(0, levels, (4, 3000))
    y = x.sum(0) + random.integers(-levels, levels, 3000)
    fit = absolute("y = a + b*x0 + c*x1 + d*x2 + f*x3", {"y": y, **{f"x{j}": x[j] for j in range(4)}})
    dual = linprog(-y, A_eq=np.vstack([np.ones(3000), x]), b_eq=np.zeros(5), bounds=(-1, 1))
    assert float(fit.stat("sad")) == pytest.approx(-dual.fun, rel=1e-9)
    assert fit.check().ok


@pytest.mark.parametrize(
    ("model", "options", "error", "words"),
    [
        ("power", {}, ModelError, "linear in their parameters"),
        ("y = a + b*ln(x)", {}, ModelError, "row 2: ln.x. is not a rational"),
        ("y = a + b*x", {"constraints": ["a = pi"]}, ModelError, "rational numbers"),
        ("y = a + b*x", {"symbols": "k"}, OptionError, "symbols="),
        ("x^2 = a + b*x", {"data": None, "over": {"x": (0, 1)}}, OptionError, "over="),
    ],
)
def test_bad_input(model, options, error, words):
    with pytest.raises(error, match=words):
        absolute(model, **options)


@pytest.mark.parametrize(
    "dual",
    [[-1, 1, 0, 1, 0], [-2, 1, 3, -1, -1], [0, 0, 0, 0, 0]],
    ids=["not orthogonal", "out of bounds", "proves too little"],
)
def test_a_false_certificate_fails_the_check(dual):
    fit = absolute("y = a + b*x")
    fit.statistics.estimate.dual = list(map(fmpq, dual))
    assert not fit.check().ok


def test_a_false_point_fails_the_check():
    fit = absolute("y = a + b*x")
    fit.statistics.estimate.particular[0] += 1
    assert not fit.check().ok


def test_sigmas_of_seventeen_digits():
    """The weights share no denominator, and the rows fill several blocks of the simplex method."""
    random, n = np.random.default_rng(0), 800
    x, s = random.uniform(1, 50, n), random.uniform(0.1, 0.9, n)
    y = 3 * x + random.normal(0, 1, n)
    fit = absolute("y = a + b*x", {"x": x, "y": y, "s": s}, sigma="s")
    terms = np.column_stack([1 / s, x / s])
    dual = linprog(-y / s, A_eq=terms.T, b_eq=[0, 0], bounds=(-1, 1))
    assert float(fit.stat("sad")) == pytest.approx(-dual.fun, rel=1e-9)
    record = fit.to_dict()
    assert record["check"]["ok"]
    squares = abs(y / s - terms @ np.linalg.lstsq(terms, y / s)[0]).sum()
    assert float(record["absolute"]["least_squares"]["sad"]["decimal"]) == pytest.approx(squares, rel=1e-9)
