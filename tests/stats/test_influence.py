"""Leverage, influence and the test of r, against statsmodels, SciPy and fits that leave a row out."""

from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import fraction, fraction_least_squares
from scipy import stats
from stats.test_against_libraries import PLANE, assert_stats, design, table

import exactfit
from exactfit.explain.plots.influence import influence_plot, quantile_plot
from exactfit.explain.steps import Step, Table
from exactfit.render import Document
from exactfit.stats.influence import HIGH_LEVERAGE, INFLUENTIAL, OUTLIER, flagged_rows

SEVEN = {"x": range(1, 8), "y": ["2.2", "3.9", "6.5", "7.1", "11.8", "10.2", "17.0"]}


def influence(y, terms, weights=1.0):
    """R's figures for a weighted fit are those of the rows times the roots of their weights."""
    roots = np.sqrt(weights) * np.ones(len(y))
    return sm.OLS(y * roots, terms * roots[:, None]).fit().get_influence()


def figures(other):
    columns = {
        "leverage": other.hat_matrix_diag,
        "std_residual": other.resid_studentized_internal,
        "student_residual": other.resid_studentized_external,
        "deleted_residual": other.resid_press,
        "s2_without": other.sigma2_not_obsi,
        "cook": other.cooks_distance[0],
        "p_student_residual": other.results.outlier_test()[:, 1],
    }
    by_row = {f"{key}({row + 1})": cell for key, cells in columns.items() for row, cell in enumerate(cells)}
    return {**by_row, "press": other.ess_press}


def flags(fit):
    return [flagged_rows(fit.statistics, rule) for rule in (HIGH_LEVERAGE, OUTLIER, INFLUENTIAL)]


def expected_flags(other):
    n, k = other.exog.shape
    outside = other.resid_studentized_internal**2
    student = np.sqrt(outside * (n - k - 1) / (n - k - outside))
    tests = (
        other.hat_matrix_diag > 2 * k / n,
        student > stats.t.isf(0.025, n - k - 1),
        other.cooks_distance[0] > 4 / n,
    )
    return [(np.flatnonzero(each) + 1).tolist() for each in tests]


@settings(max_examples=15)
@given(st.integers(0, 999), st.integers(6, 14), st.booleans(), st.sampled_from(["plane", "origin", "power"]))
def test_every_row_agrees_with_statsmodels(seed, n, weighted, kind):
    data = table(seed, n)
    model, y, terms = {
        "plane": (PLANE, data["y"], design(data, "x", "z")),
        "origin": ("y = b*x + c*z", data["y"], design(data, "x", "z")[:, 1:]),
        "power": ("y = a*x^b", np.log(data["y"]), sm.add_constant(np.log(data["x"]))),
    }[kind]
    fit = exactfit.fit(model, data, weights="w" if weighted else None)
    other = influence(y, terms, data["w"] if weighted else 1.0)
    assert_stats(fit, figures(other))
    assert flags(fit) == expected_flags(other)


def test_exact_values_are_those_of_leaving_the_row_out():
    terms, y = [[1, x] for x in SEVEN["x"]], list(map(Fraction, SEVEN["y"]))
    misses = []
    for row in range(7):
        a, b = fraction_least_squares(terms[:row] + terms[row + 1 :], y[:row] + y[row + 1 :])
        misses.append(y[row] - a - b * terms[row][1])
    fit = exactfit.fit("linear", SEVEN)
    assert fraction(fit.stat("press")) == sum(miss**2 for miss in misses)
    assert fraction(fit.stat("cook(7)")) == Fraction(425893, 395670)
    assert sum(fit.stat(f"leverage({row})") for row in fit.statistics.ordinals) == 2
    assert fit.verify(["cook(7)=1.076", "leverage(1)=13/28", "press=32.07", "t_r=7.003"]).ok
    assert not fit.verify("cook(7)=1.2").ok


def test_constraints_and_dependent_terms_give_the_figures_of_the_smaller_model():
    data = table()
    expected = figures(influence(data["y"] - 2 * data["z"], design(data, "x")))
    assert_stats(exactfit.fit(PLANE, data, constraints="c = 2"), expected)
    expected = figures(influence(data["y"], design(data, "x", "z")))
    assert_stats(exactfit.fit(PLANE + " + d*(x + z)", data), expected)


def test_a_direct_fit_has_the_leverage_of_its_tangent_plane():
    data = table()
    fit = exactfit.fit("power", data, direct=True)
    (a, b), x = map(float, fit.params.values()), data["x"]
    tangents = np.column_stack([x**b, a * x**b * np.log(x)])
    expected = np.diag(tangents @ np.linalg.pinv(tangents))
    assert [float(fit.stat(f"leverage({row})")) for row in fit.statistics.ordinals] == pytest.approx(expected)


def test_a_shift_of_x_changes_nothing():
    far = exactfit.fit("quadratic", {**SEVEN, "x": [17 * 10**17 + x for x in SEVEN["x"]]})
    assert far.table("influence").text() == exactfit.fit("quadratic", SEVEN).table("influence").text()


@pytest.mark.parametrize(
    ("model", "y", "names", "reason"),
    [
        ("y = a + b*x + c*(x > 4)", [2, 5, 6, 9, 3], "std_residual(5) cook(5) press", "leverage is 1"),
        ("linear", [2, 4, 6, 8, 10], "std_residual(1) student_residual(1) cook(1) t_r", "data exactly"),
        ("linear", [2, 4, 6, 20, 10], "student_residual(4)", "other rows exactly"),
        ("cubic", [2, 5, 6, 9, 3], "student_residual(1) s2_without(1)", "no degrees of freedom"),
        ("quadratic", [2, 5, 6, 9, 3], "se_r t_r", "one factor"),
    ],
)
def test_undefined_with_the_reason(model, y, names, reason):
    fit = exactfit.fit(model, {"x": range(1, 6), "y": y})
    assert all(reason in fit.stat(name).reason for name in names.split())


def test_the_one_row_off_an_exact_line_is_an_outlier():
    assert flags(exactfit.fit("linear", {"x": range(1, 6), "y": [2, 4, 6, 20, 10]}))[1] == [4]


def test_a_row_at_the_limit_is_not_past_it():
    fit = exactfit.fit("y = b*x", {"x": [1, 1, 0, 0], "y": [1, 2, 1, 3]})
    assert fit.stat("leverage(1)") == fit.stat("leverage_crit") and flags(fit)[0] == []


def test_sums_alone_have_the_test_of_r_and_no_influence():
    fit = exactfit.sums("y = a + b*x", SEVEN).solve()
    assert fit.stat("t_r") == fit.stat("t(b)") and "rows" in fit.stat("cook(1)").reason
    with pytest.raises(exactfit.OptionError, match="rows"):
        fit.table("influence")


@settings(max_examples=10)
@given(st.integers(0, 999), st.integers(5, 30), st.sampled_from([1, -1]))
def test_the_test_of_r(seed, n, sign):
    data = table(seed, n)
    data["y"] *= sign
    fit, (r, p) = exactfit.fit("linear", data), stats.pearsonr(data["x"], data["y"])
    null = stats.beta(n / 2 - 1, n / 2 - 1, loc=-1, scale=2)
    t = sm.OLS(data["y"], design(data, "x")).fit().tvalues[1]
    assert_stats(fit, {"t_r": t, "se_r": r / t, "p_t_r": p, "r_crit": null.isf(0.025)})
    assert_stats(exactfit.fit(PLANE, data), {"r_crit": stats.beta(1, (n - 3) / 2).isf(0.05) ** 0.5})


def test_a_long_table_is_judged_whole_and_listed_in_part():
    data = table(3, 3000)
    data["x"] = np.round(np.exp(data["x"]), 1)
    fit, other = exactfit.fit("linear", data), influence(data["y"], design(data, "x"))
    assert flags(fit) == expected_flags(other)
    flagged = np.array(sorted(set().union(*flags(fit))))
    largest = flagged[np.argsort(-other.cooks_distance[0][flagged - 1])[:200]]
    (listing,) = (block for block in fit.table("influence").steps[0].blocks if isinstance(block, Table))
    assert len(flagged) > 200 and [row[0] for row in listing.rows] == sorted(largest)


def test_the_table_states_its_rules_and_json_has_its_figures():
    fit = exactfit.fit("linear", SEVEN)
    said = " ".join(fit.table("influence").text().split())
    assert "h > 2·k/n ≈ 0.571429: no rows" in said and "D > 4/n ≈ 0.571429: rows 6, 7" in said
    assert fit.to_dict(tables="influence")["stats"]["cook(7)"]["exact"] == "425893/395670"
    assert "Cook" not in repr(fit)


def test_the_plots():
    fit = exactfit.fit("linear", SEVEN)
    other = influence(np.array(SEVEN["y"], dtype=float), sm.add_constant(np.arange(1.0, 8)))
    points = quantile_plot(fit.statistics).series[0]
    assert points.x[-1] == pytest.approx(stats.norm.ppf((7 - 3 / 8) / 7.25))
    assert points.y == pytest.approx(sorted(other.resid_studentized_internal))
    plot = influence_plot(fit.statistics)
    points, contour, _limit = plot.series
    assert points.x == pytest.approx(other.hat_matrix_diag) and points.tags == [(6, 7), (5, 6)]
    h, z = contour.x[9], contour.y[9]
    assert z**2 * h / (2 * (1 - h)) == pytest.approx(4 / 7)
    assert "{7};" in Document(None, [Step("plot", "", [plot])]).latex()
    assert [text.get_text() for text in fit.plot("qq").axes[0].texts] == ["6"]


@pytest.mark.parametrize("levels", [4, 20], ids=["an exact inverse", "an inverse in balls"])
def test_a_category_of_many_levels(levels):
    random, n = np.random.default_rng(levels), 120
    x, level = random.uniform(1, 50, n).round(2), np.arange(n) % levels
    y = (3 * x + level + random.normal(0, 1, n) * x).round(3)
    fit = exactfit.fit("y ~ x + g", {"x": x, "y": y, "g": [f"L{each:02}" for each in level]})
    other = influence(y, np.column_stack([np.ones(n), x, np.eye(levels)[level, 1:]]))
    assert flags(fit) == expected_flags(other)
    robust = {
        f"se_hc{kind}({name})": error
        for kind in range(4)
        for name, error in zip(fit.params, getattr(other.results, f"HC{kind}_se"), strict=True)
    }
    cook = {f"cook({row + 1})": other.cooks_distance[0][row] for row in range(levels)}
    for name, expected in {**robust, **cook, "press": other.ess_press}.items():
        assert float(fit.stat(name)) == pytest.approx(expected, rel=1e-9), name
