"""The factors of a multiple regression, against statsmodels, and what is concluded about them."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from explain.derivation.reader import Reader
from hypothesis import given, settings
from hypothesis import strategies as st
from stats.test_against_libraries import PLANE, assert_stats, design, table
from statsmodels.stats.weightstats import DescrStatsW

import exactfit

STEPS = "pair_correlations standardised factor_ranking partial_correlations partial_f multicollinearity"


def words(document):
    return " ".join(document.text().split())


def wider(seed=1, n=12):
    others = table(seed + 1, n)
    return {**table(seed, n), "u": others["x"], "v": others["z"]}


@settings(max_examples=15)
@given(st.integers(0, 999), st.integers(8, 30), st.booleans(), st.integers(2, 4))
def test_every_figure_agrees_with_statsmodels(seed, n, weighted, count):
    data, columns = wider(seed, n), dict(zip("bcdf", "xzuv"[:count], strict=False))
    weights = data["w"] if weighted else np.ones(n)
    model = "y = a + " + " + ".join(f"{name}*{column}" for name, column in columns.items())

    def regress(response, names):
        return sm.WLS(data[response], design(data, *names), weights=weights).fit()

    moments = DescrStatsW(np.column_stack([data[name] for name in ("y", *columns.values())]), weights)
    scores, full = moments.demeaned / moments.std, regress("y", columns.values())
    betas = sm.WLS(scores[:, 0], scores[:, 1:], weights=weights).fit().params
    expected = {
        "factor_det": np.linalg.det(moments.corrcoef[1:, 1:]),
        "factor_r(b,c)": moments.corrcoef[1, 2],
    }
    for place, (name, column) in enumerate(columns.items(), 1):
        rest = [other for other in columns.values() if other != column]
        without, own = regress("y", rest), regress(column, rest)
        figures = {
            "beta": betas[place - 1],
            "factor_sd": moments.std[place],
            "factor_r": moments.corrcoef[0, place],
            "partial_r": DescrStatsW(np.column_stack([without.resid, own.resid]), weights).corrcoef[0, 1],
            "partial_f": full.compare_f_test(without)[0],
            "r2_without": without.rsquared,
            "rss_without": without.ssr,
            "vif": 1 / (1 - own.rsquared),
        }
        expected |= {f"{key}({name})": figure for key, figure in figures.items()}
    assert_stats(exactfit.fit(model, data, weights="w" if weighted else None), expected)


@pytest.mark.parametrize(
    ("model", "options", "shown"),
    [
        (PLANE, {}, True),
        ("y = a*x^b*z^c", {}, True),
        ("quadratic", {}, False),
        ("y = b*x + c*z", {}, False),
        (PLANE, {"constraints": "b = c"}, False),
    ],
)
def test_the_steps_are_for_several_factors(model, options, shown):
    kinds = " ".join(step.kind for step in exactfit.derive(model, table(), detail="full", **options).steps)
    assert kinds.endswith(STEPS if shown else "intervals")


def test_sums_without_rows_give_the_same_steps():
    whole, kept = exactfit.fit(PLANE, table()), exactfit.sums(PLANE, table()).solve()
    ends = [words(fit.derive(detail="full")).partition("Partial correlations")[2] for fit in (whole, kept)]
    assert ends[0] == ends[1] != ""


@pytest.mark.parametrize(
    ("z", "verdict"),
    [
        ([3, 1, 4, 1, 5, 2], "no sign of multicollinearity"),
        ([2, 1, 4, 3, 5, 8], "the multicollinearity is moderate"),
        ([1, 2, 3, 5, 6, 7], "The multicollinearity is strong"),
        ([3, 5, 7, 9, 13, 15], "The multicollinearity is perfect"),
    ],
)
def test_the_verdict_on_multicollinearity(z, verdict):
    fit = exactfit.fit(PLANE, {"x": [1, 2, 3, 4, 6, 7], "z": z, "y": [6, 9, 10, 12, 13, 19]})
    assert verdict in words(fit.table("factors")) and verdict in words(fit.derive(detail="full"))


def test_the_two_rankings_may_differ():
    x, z = np.array([-1, 1, -1, 1, 0]), np.array([-1, -1, 1, 1, 0])
    data = {"x": x + 100, "z": z + 2, "y": 50 + x - 5 * z + np.array([1, -1, -1, 1, 0])}
    said = words(exactfit.fit(PLANE, data).table("factors"))
    assert "strongest factor: z, x." in said and "at the means: x, z." in said and "orders differ" in said
    assert f"≈ {1 / 27**0.5:.6f}·t_x - {5 / 27**0.5:.6f}·t_z" in said
    assert "z is worth including" in said and "x adds nothing" in said
    assert "x and z equally" in words(exactfit.fit(PLANE, {**data, "y": 9 + x - z}).table("factors"))


ASKED = ["cook(2)", "student_residual(3)", "std_residual(3)", "t_r", "r_crit", "vif(b)", "partial_f(a,b)"]


@pytest.mark.parametrize(
    ("model", "weights"),
    [("y = a + b*x", None), (PLANE, "w"), (PLANE + " + d*u", None), (PLANE + " + d*u + f*v", None)],
)
def test_every_worked_line_is_true_and_has_russian(model, weights):
    fit = exactfit.fit(model, wider(n=8), weights=weights)
    plain, steps = (fit.derive(detail="full", stats=asked).steps for asked in ((), ASKED))
    assert Reader(fit, steps).read_all() > Reader(fit, plain).read_all() + 20
    said = fit.derive(detail="full", stats=[*ASKED, "press"], lang="ru").text()
    assert not re.search(r"\d\.\d|\b(the|is|of|and|row|without|lim)\b", said)


def partial_by_residuals(data, first, second):
    held = np.column_stack([data[name] for name in data if name not in (first, second)])
    left, right = (sm.OLS(data[name], sm.add_constant(held)).fit().resid for name in (first, second))
    return np.corrcoef(left, right)[0, 1]


@pytest.mark.parametrize("count", [3, 4, 5, 18])
def test_each_partial_correlation_is_that_of_the_residuals(count):
    names = ["y", *(f"x{k}" for k in range(1, count))]
    data = dict(zip(names, np.random.default_rng(count).integers(-99, 99, (count, 30)) / 10, strict=True))
    fit = exactfit.fit("y ~ " + " + ".join(names[1:]), data)
    lines = fit.table("correlations", 9).text().partition("held fixed:")[2].splitlines()
    shown = {name: [] for name in names}
    for name, *cells in (line.split() for line in lines if re.match(r"  \w", line)):
        shown[name] += map(float, cells)  # a wide table is printed in parts
    for first, row in shown.items():
        expected = [1 if first == second else partial_by_residuals(data, first, second) for second in names]
        assert row == pytest.approx(expected, abs=1e-8)


def test_partial_correlations_of_variables_that_depend_on_each_other():
    data = dict(zip("yxzuv", np.random.default_rng(2).integers(1, 99, (5, 12)), strict=True))
    fit = exactfit.fit("y ~ x + z + u + v + w", {**data, "w": data["u"] - 2 * data["v"]})
    assert fit.stat("partial_corr(u, v, x, y, z, w)") == 1
    assert fit.stat("partial_corr(w, v, u, x, y, z)") == -1
    assert fit.stat("partial_corr(x, x, y, z, u, v)") == 1
    assert not fit.stat("partial_corr(y, u, x, z, v, w)").defined
