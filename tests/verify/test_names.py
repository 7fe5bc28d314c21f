"""The names that books give to statistics. Expected values are those of NumPy, SciPy and statsmodels."""

import random
import re
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import exactfit
from exactfit.stats.aliases import meanings_of
from exactfit.stats.catalogue import CATALOGUE, OTHER_NAMES


def readings(x, y):
    """For each name, the values that it may stand for, the usual one first."""
    fit, n = sm.OLS(y, sm.add_constant(x)).fit(), len(x)
    (a, b), sxx, sxy = fit.params, np.var(x) * n, np.cov(x, y)[0, 1] * (n - 1)
    s, t = fit.mse_resid**0.5, stats.t.ppf(0.975, n - 2)
    f_crit, error = stats.f.ppf(0.95, 1, n - 2), 100 * np.mean(abs(fit.resid / y))
    groups = {
        "slope|коэффициент регрессии|byx|b₁|β̂1|m": [b],
        "y-intercept|свободный член|b0": [a],
        "p-value|Significance F|p|Значимость F": [fit.f_pvalue],
        "R-Sq|R²|коэффициент детерминации|coefficient of determination": [fit.rsquared],
        "R-Sq(adj)|R²_скорр|Adjusted R Square": [fit.rsquared_adj],
        "MSE": [fit.mse_resid, fit.ssr / n],
        "S_xx|Sxx": [sxx, sxx / (n - 1)],
        "Σ(x - x̄)²": [sxx],
        "x̄|xbar|\\bar{x}": [x.mean()],
        "∑xy|ΣXY|Σxᵢyᵢ": [x @ y],
        "s_b|m_b|Sb|standard error of the slope|стандартная ошибка коэффициента регрессии": [fit.bse[1]],
        "s_y/x|residual standard error": [s],
        "se|s": [s, fit.bse[1]],
        "bxy": [sxy / (np.var(y) * n)],
        "r_xy|коэффициент корреляции": [np.corrcoef(x, y)[0, 1]],
        "Fфакт|F_набл": [fit.fvalue],
        "Fтабл": [f_crit],
        "tтабл": [t],
        "t_b|tb": [fit.tvalues[1]],
        "t": [fit.tvalues[1], t],
        "critical value": [t, f_crit, t / (t * t + n - 2) ** 0.5],
        "Ā|средняя ошибка аппроксимации": [error],
        "Э": [b * x.mean() / y.mean()],
        "SSR": [fit.ess, fit.ssr],
        "RSS": [fit.ssr, fit.ess],
        "s_x": [x.std(ddof=1), x.std()],
        "σ_y": [y.std(), y.std(ddof=1)],
    }
    return {name: values for names, values in groups.items() for name in names.split("|")}


def problem(seed):
    rng = np.random.default_rng(seed)
    x = np.sort(rng.choice(np.arange(1.0, 40), rng.integers(5, 13), replace=False))
    y = np.round(20 + rng.uniform(0.3, 3) * x + rng.normal(0, 4, len(x)), 1)
    return exactfit.fit("y = a + b*x", {"x": x, "y": y}), readings(x, y)


def printed(value, digits):
    return f"{value:#.{digits}g}".rstrip(".")


FIT, READINGS = problem(0)


@pytest.mark.parametrize("name", READINGS)
def test_each_reading_of_a_name_passes_and_no_other_figure(name):
    for value in READINGS[name]:
        assert FIT.verify(f"{name} = {printed(value, 5)}").ok
        (claim,) = FIT.verify(f"{name} = {printed(value * 1.013, 5)}", causes=False).claims
        assert claim.verdict == "wrong"


def test_the_verdict_says_which_reading_was_taken():
    explained, residual = (FIT.verify(f"SSR = {printed(each, 5)}") for each in READINGS["SSR"])
    assert "explained sum of squares" in str(explained) and "residual sum of squares" in str(residual)


def test_either_scale_of_a_linearised_model():
    x, y = np.arange(1.0, 7), np.array([6, 9, 10, 12, 13, 17.0])
    line = sm.OLS(np.log(y), sm.add_constant(np.log(x))).fit()
    original = 1 - ((y - np.exp(line.fittedvalues)) ** 2).sum() / (6 * y.var())
    fit = exactfit.fit("power", {"x": x, "y": y})
    assert fit.verify(
        f"R² = {line.rsquared:.4f}; R² = {original:.4f}; F = {4 * original / (1 - original):.2f}"
    ).ok
    assert not fit.verify(f"r2 = {original:.4f}").ok  # a key has one meaning


def test_a_short_figure_does_not_pass_by_an_unusual_reading():
    fit = exactfit.fit("linear", {"x": [1, 2, 3, 4, 5, 6], "y": [6, 9, 10, 12, 13, 17]})  # 1.871 and 1.708
    verdicts = [fit.verify(f"s_x = {figure}").claims[0].verdict for figure in ("1.9", "1.7", "1.71", "1.5")]
    assert verdicts == ["rounded", "undecided", "rounded", "wrong"]


def test_few_wrong_figures_pass_by_another_reading():
    """Slips of 2% to 30%, printed to 2, 3 or 4 digits, under the names that have several readings."""
    rng, planted, passed = random.Random(1), 0, 0
    for seed in range(12):
        fit, known = problem(seed)
        texts = []
        for name, (value, *others) in known.items():
            for digits in (2, 3, 4) * 4 if others else ():
                figure = printed(value * (1 + rng.choice((-1, 1)) * rng.uniform(0.02, 0.3)), digits)
                texts += [(name, figure)] * (figure != printed(value, digits))
        claims = fit.verify([f"{name} = {figure}" for name, figure in texts], causes=False).claims
        planted += len(claims)
        passed += sum(claim.verdict in ("exact", "rounded") for claim in claims)
    assert planted > 1000 and passed < planted / 200


@pytest.mark.parametrize("name", ["Σxyz", "sxz", "p_x_y", "se_hc4", "sse_n"])
def test_a_hint_leads_to_no_other_statistic(name):
    with pytest.raises(exactfit.ExactFitError) as caught:
        FIT.stat(name)
    assert "Did you mean" not in str(caught.value)


def test_a_hint_mends_a_slip():
    with pytest.raises(exactfit.OptionError, match="Did you mean elasticity"):
        FIT.stat("elasticty")


def test_the_manual_gives_names_that_mean_what_it_says():
    manual = (Path(__file__).parents[2] / "docs" / "names.md").read_text("utf-8").split("## Programs")[0]
    rows = re.findall(r"^\| ([^|]+) \| (`[^|]+`) \|$", manual, re.MULTILINE)
    assert len(rows) > 25 and {key for keys in OTHER_NAMES.values() for key in keys} <= CATALOGUE.keys()
    for names, meanings in rows:
        expected = [each.replace(" ", "") for each in re.findall(r"`([^`]+)`", meanings)]
        for name in names.split(", "):
            found = [each.name.replace(" ", "") for each in meanings_of(FIT.statistics, name)]
            assert [re.sub(r"^param\((.*)\)$", r"\1", each) for each in found] == expected, name


def test_a_label_in_a_list_keeps_its_readings():
    assert all(FIT.verify(f"standard error: {printed(each, 4)}").ok for each in READINGS["se"])
