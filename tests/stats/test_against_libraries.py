"""statsmodels and SciPy as independent sources, on well-conditioned data."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.stattools import durbin_watson

import exactfit

PLANE = "y = a + b*x + c*z"


def table(seed=1, n=12):
    random = np.random.default_rng(seed)
    x, z, w, noise = np.round(random.uniform(1, 9, (4, n)), 2)
    return {"x": x, "z": z, "w": w, "y": np.round(3 + 2 * x + z + noise, 2)}


def design(data, *names):
    return np.column_stack([np.ones(len(data["y"])), *(data[name] for name in names)])


def assert_stats(fit, expected):
    assert {key: float(fit.stat(key)) for key in expected} == pytest.approx(expected, rel=1e-7, abs=0)


def results_of(other, names, alpha=0.05):
    low, high = other.conf_int(alpha).T
    columns = {"coef": other.params, "se": other.bse, "t": other.tvalues, "p": other.pvalues}
    columns |= {"ci_low": low, "ci_high": high}
    return {
        **{f"{key}({name})": column[j] for key, column in columns.items() for j, name in enumerate(names)},
        "rss": other.ssr, "ess": other.ess, "r2": other.rsquared, "adj_r2": other.rsquared_adj,
        "s2": other.scale,
        "f": other.fvalue, "p_f": other.f_pvalue, "aic": other.aic, "bic": other.bic, "loglik": other.llf,
        "df_model": other.df_model, "df_resid": other.df_resid, "dw": durbin_watson(other.wresid),
        "t_crit": stats.t.isf(alpha / 2, other.df_resid),
        "f_crit": stats.f.isf(alpha, other.df_model, other.df_resid),
    }  # fmt: skip


@settings(max_examples=40)
@given(
    st.integers(0, 999), st.integers(6, 40), st.booleans(), st.booleans(), st.sampled_from([0.2, 0.05, 0.001])
)
def test_plain_and_weighted_fits(seed, n, weighted, constant, alpha):
    data, first = table(seed, n), int(not constant)
    fit = exactfit.fit(
        PLANE if constant else "y = b*x + c*z", data, weights="w" if weighted else None, alpha=alpha
    )
    other = sm.WLS(data["y"], design(data, "x", "z")[:, first:], weights=data["w"] if weighted else 1.0).fit()
    forecast = other.get_prediction([[1, 4, 11][first:]], weights=2.0 if weighted else 1.0)
    at = "x=4, z=11" + ", w=2" * weighted
    limits = [*forecast.conf_int(alpha=alpha)[0], *forecast.conf_int(obs=True, alpha=alpha)[0]]
    names = (f"{key}({at})" for key in ("ci_low", "ci_high", "pi_low", "pi_high"))
    assert_stats(fit, results_of(other, "abc"[first:], alpha) | dict(zip(names, limits, strict=True)))
    assert_stats(
        fit, {"mape": 100 * np.mean(abs(other.resid / data["y"])), "cov(b,c)": other.cov_params()[-1, -2]}
    )


def test_terms_and_correlations():
    data = table()
    x, y, z = data["x"], data["y"], data["z"]
    full, line = (sm.OLS(y, design(data, *names)).fit() for names in ("xzw", "x"))
    group, p_group, _df = full.compare_f_test(line)
    rests = [sm.OLS(column, design(data, "z", "w")).fit().resid for column in (y, x)]
    partial, test = stats.pearsonr(*rests)[0], full.t_test("x1 = 1")
    expected = {
        "partial_f(c,d)": group, "p_partial_f(c,d)": p_group, "partial_f_crit(c,d)": stats.f.isf(0.05, 2, 8),
        "partial_r(b)": partial, "partial_corr(y,x,z,w)": partial, "corr(x,z)": stats.pearsonr(x, z)[0],
        "vif(b)": variance_inflation_factor(design(data, *"xzw"), 1, standardize=False),
        "beta(b)": full.params[1] * x.std() / y.std(),
        "t(b=1)": test.tvalue.item(), "p(b=1)": test.pvalue.item(),
        "sd(x)": x.std(ddof=1), "sd_n(x)": x.std(),
        "cov(x,y)": np.cov(x, y)[0, 1], "elasticity(x)": full.params[1] * x.mean() / y.mean(),
    }  # fmt: skip
    assert_stats(exactfit.fit(PLANE + " + d*w", data), expected)
    assert_stats(exactfit.fit("y = a + b*x", data), {"added_f(z,w)": group, "p_added_f(z,w)": p_group})


def test_vif_without_a_constant_is_uncentred():
    data = table()
    expected = variance_inflation_factor(design(data, "x", "z")[:, 1:], 0, standardize=False)
    assert_stats(exactfit.fit("y = b*x + c*z", data), {"vif(b)": expected})


def test_a_linearised_fit():
    data = table()
    x, y = data["x"], data["y"]
    other = sm.OLS(np.log(y), sm.add_constant(np.log(x))).fit()
    expected, errors = results_of(other, "ab"), y - np.exp(other.fittedvalues)
    expected |= {key: np.exp(expected[key]) for key in ("ci_low(a)", "ci_high(a)")}
    expected |= {f"{key}(ln a)": expected.pop(f"{key}(a)") for key in ("se", "t", "p")}
    expected |= {
        "pi_high(x=4)": np.exp(other.get_prediction([[1, np.log(4)]]).conf_int(obs=True)[0, 1]),
        "rss_original": errors @ errors,
        "r2_original": 1 - errors @ errors / (len(y) * y.var()),
        "mape": 100 * np.mean(abs(errors / y)),
        "elasticity(x)": other.params[1],
    }
    assert_stats(exactfit.fit("y = a*x^b", data), expected)


@pytest.mark.parametrize(("model", "constraint"), [(PLANE, "b + c = 3"), ("y = a + b*(x - z) + 3*z", None)])
def test_a_constraint_or_an_offset(model, constraint):
    data = table()
    other = sm.OLS(data["y"] - 3 * data["z"], sm.add_constant(data["x"] - data["z"])).fit()
    fit = exactfit.fit(model, data, constraints=constraint, params="a,b,c" if constraint else "a,b")
    same = {
        key: value
        for key, value in results_of(other, "ab").items()
        if "(" in key or key in ("s2", "aic", "dw")
    }
    assert_stats(fit, same | {"r2": 1 - other.ssr / (12 * data["y"].var())})
    assert "compares nothing" in fit.stat("f").reason


def test_a_rank_deficient_fit():
    data = table()
    other = sm.OLS(data["y"], design(data, "x", "z")).fit()
    fit = exactfit.fit(PLANE + " + d*2*z", data)
    assert_stats(fit, results_of(other, "ab"))
    assert_stats(fit, {"se_mean(x=1, z=2)": other.get_prediction([[1, 1, 2]]).se_mean[0]})
    assert fit.stat("se(c)").reason == "the data do not determine it"


def test_a_fit_over_an_interval():
    rss = integrate.quad(lambda x: (np.exp(x) - np.sinh(1) - 3 / np.e * x) ** 2, -1, 1)[0]
    tss = integrate.quad(lambda x: (np.exp(x) - np.sinh(1)) ** 2, -1, 1)[0]
    fit = exactfit.fit("exp(x) = a + b*x", over={"x": (-1, 1)})
    assert_stats(fit, {"rss": rss, "tss": tss, "r2": 1 - rss / tss})
    assert "interval" in fit.stat("se(b)").reason


def test_a_parameter_in_an_elasticity_stands_for_its_variable():
    data = table()
    slope = np.polyfit(np.log(data["x"]), np.log(data["y"]), 1)[0]
    assert float(exactfit.fit("y = a*x^b", data).stat("elasticity(b)")) == pytest.approx(slope)
    for model, name in (("y = a*x^b", "a"), ("y = a*x^b", "A"), ("y = a + b*x + c*x^2", "c")):
        with pytest.raises(exactfit.OptionError, match="is not a variable"):
            exactfit.fit(model, data).stat(f"elasticity({name})")
