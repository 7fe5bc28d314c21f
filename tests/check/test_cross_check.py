from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from oracles import FIVE

import exactfit
from exactfit.check import cross_check
from exactfit.check.linear.exact import is_positive_definite
from exactfit.estimators.linear.regression import Regression
from exactfit.numbers.matrix import ValueMatrix

LONG = {name: np.round(np.random.default_rng(seed).uniform(1, 9, 9000), 3) for seed, name in enumerate("xy")}
PROBLEMS = {
    "rational": ("quadratic", FIVE, {}),
    "irrational": ("y = a + b*ln(x)", FIVE, {"weights": "x"}),
    "constrained": ("quadratic", FIVE, {"constraints": "a + b = 6"}),
    "rank-deficient": ("y = a + b*x + c*2x", FIVE, {}),
    "long": ("quadratic", LONG, {"weights": "x"}),
    "long and constrained": ("quadratic", LONG, {"constraints": "a + 3b = 6"}),
    "long and irrational": ("power", LONG, {}),
    "interval": ("exp(x) = a + b*x", None, {"over": {"x": (0, 1)}}),
}
NUDGE = Fraction(1, 10**9)


@pytest.fixture(params=PROBLEMS)
def solved(request):
    model, data, options = PROBLEMS[request.param]
    return exactfit.fit(model, data, **options).statistics.estimate


def outcomes(check):
    return {finding.name: finding.ok for finding in check.findings}


def with_wrong_sum(fit, place):
    rows = fit.sums.matrix.rows()
    j, k = place
    rows[j][k] = rows[k][j] = rows[j][k] * (1 + NUDGE)
    return Regression(fit.problem, replace(fit.sums, matrix=ValueMatrix.of(rows)))


def test_a_right_fit_passes_every_path(solved):
    check = cross_check(solved)
    assert check.ok
    assert check.high_precision.ok
    assert all(finding.digits >= 10 for finding in check.floats)


def test_a_wrong_coefficient_fails_both_judging_paths(solved):
    solved._settle([solved.particular[0] + NUDGE, *solved.particular[1:]], solved.free)
    check = cross_check(solved)
    assert (check.ok, outcomes(check)["gradient"], outcomes(check)["high_precision"]) == (False, False, False)


@pytest.mark.parametrize("place", [(0, -1), (-1, -1)], ids=["a cross sum", "the sum of squares"])
def test_a_wrong_sum_fails(solved, place):
    if solved.free.shape[1] and place == (0, -1):
        place = (0, 0)
    check = cross_check(with_wrong_sum(solved, place))
    assert (check.ok, outcomes(check)["gradient"]) == (False, False)


def test_a_saddle_is_not_positive_definite():
    assert is_positive_definite(ValueMatrix.of([[2, 1, 0], [1, 2, 1], [0, 1, 2]]).balls(128).tolist())
    assert not is_positive_definite(ValueMatrix.of([[2, 1, 2], [1, 2, 1], [2, 1, 1]]).balls(128).tolist())


@pytest.mark.parametrize(
    "x", [[1700000000000000000 + k for k in (1, 2, 4, 7)], ["1e400", "2e400", "4e400", "5e400"]]
)
def test_what_floats_lose_is_their_failure_and_not_the_fits(x):
    check = exactfit.fit("linear", {"x": x, "y": ["2.1", "2.9", "5.2", "7.8"]}).check()
    assert check.ok
    assert [finding.digits for finding in check.floats] == [0, 0]


def test_a_coefficient_that_is_exactly_zero_does_not_fail_the_check():
    fit = exactfit.fit(
        "y = a*x^(1/6) + b*abs(x + 0.3) + c*x", {"x": [2, 4, 3], "y": [1, 1, 1]}, weights=[2, 3, 1]
    )
    assert fit.params["a"].exact == 0
    assert fit.check().ok


@pytest.mark.parametrize(("model", "weights"), [("exponential", None), ("linear", "y")])
def test_symbols_are_checked_where_their_sample_values_do_not_serve(model, weights):
    fit = exactfit.fit(
        model, {"x": [1, 2, 3], "y": ["1 - k", 2, 3]}, symbols="k", weights=weights
    ).statistics.estimate
    assert cross_check(fit).ok
    fit.values = {name: value + NUDGE for name, value in fit.values.items()}
    assert not cross_check(fit).ok


def test_a_coefficient_far_past_the_range_of_floats_passes():
    assert exactfit.fit("y = a*exp(exp(exp(x)))", FIVE).check().ok


def test_the_condition_number_is_numpys():
    assert float(exactfit.fit("quadratic", FIVE).check().condition) == pytest.approx(
        np.linalg.cond(np.vander(FIVE["x"], 3)), rel=0.01
    )


def test_the_report_says_when_it_worked_from_the_sums():
    assert "from the sums" in exactfit.fit("quadratic", LONG).check().high_precision.text


@pytest.mark.parametrize("power", [-200, 0, 200])
def test_the_solution_from_the_sums_sees_the_28th_digit_in_any_units(power):
    columns = np.random.default_rng(5).integers(-999, 999, (21, 40)).tolist()
    data = {f"x{k}": [f"{cell}e{power * (k % 3 - 1)}" for cell in each] for k, each in enumerate(columns)}
    solved = exactfit.fit("x0 = " + " + ".join(f"b{k}*x{k}" for k in range(1, 21)), data).statistics.estimate
    finding = cross_check(solved).high_precision
    assert finding.ok and "from the sums" in finding.text
    *others, last = solved.particular
    solved._settle([*others, last * (1 + Fraction(1, 10**28))])
    assert cross_check(solved).high_precision.ok is False
