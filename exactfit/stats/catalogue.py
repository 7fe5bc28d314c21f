"""Every statistic, once: its key, sign, label and formula. docs/statistics.md lists the same keys."""
# ruff: noqa: E501

from __future__ import annotations

from exactfit.i18n import _
from exactfit.stats import additions as a
from exactfit.stats import coefficients as c
from exactfit.stats import descriptive as d
from exactfit.stats import landmarks as m
from exactfit.stats import overall as o
from exactfit.stats import predictions as p
from exactfit.stats import residuals as r
from exactfit.stats.entry import Sign, Statistic

_NO_FREEDOM = _("no degrees of freedom are left")
_EXACT_FIT = _("the model fits the data exactly")
_CONSTANT = _("the response does not vary")
_NO_ERROR = _("the standard error is zero")
_ONLY_CONSTANT = _("the model has nothing to fit beyond a constant")
_NO_SPREAD = _("a variable does not vary")
_CRITICAL, _ADJUSTED, _ORIGINAL = _("crit"), _("adj"), _("orig")

# fmt: off
_OVERALL = (
    Statistic("n", "nothing", Sign("n"), _("number of observations"), o.count),
    Statistic("rank", "nothing", Sign("rank"), _("rank of the design matrix"), o.rank),
    Statistic("k", "nothing", Sign("k"), _("number of parameters that are fitted"), o.estimated),
    Statistic("alpha", "nothing", Sign("α"), _("significance level"), o.alpha),
    Statistic("df_resid", "nothing", Sign("df", _("res")), _("residual degrees of freedom"), "n - k", _NO_FREEDOM),
    Statistic("df_model", "nothing", Sign("df", _("reg")), _("degrees of freedom of the model"), o.df_model, _ONLY_CONSTANT),
    Statistic("df_total", "nothing", Sign("df", _("tot")), _("total degrees of freedom"), o.df_total, _NO_FREEDOM),
    Statistic("rss", "nothing", Sign("RSS"), _("residual sum of squares"), o.rss, _EXACT_FIT),
    Statistic("tss", "nothing", Sign("TSS"), _("total sum of squares"), o.tss, _CONSTANT),
    Statistic("tss_centered", "nothing", Sign("TSS", "c"), _("sum of squares about the mean"), o.tss_centered, _CONSTANT),
    Statistic("tss_uncentered", "nothing", Sign("TSS", "0"), _("sum of squares about zero"), o.tss_uncentered, _("the response is zero everywhere")),
    Statistic("ess", "nothing", Sign("ESS"), _("explained sum of squares"), o.ess),
    Statistic("ms_model", "nothing", Sign("MS", _("reg")), _("mean square of the model"), "ess/df_model"),
    Statistic("s2", "nothing", Sign("s", "", 2), _("residual variance"), o.inferred("rss/df_resid"), _EXACT_FIT),
    Statistic("s", "nothing", Sign("s"), _("standard error of the regression"), "sqrt(s2)", _EXACT_FIT),
    Statistic("r2", "nothing", Sign("R", "", 2), _("coefficient of determination"), "1 - rss/tss"),
    Statistic("r2_centered", "nothing", Sign("R", "c", 2), _("centred R²"), "1 - rss/tss_centered"),
    Statistic("r2_uncentered", "nothing", Sign("R", "0", 2), _("uncentred R²"), "1 - rss/tss_uncentered"),
    Statistic("adj_r2", "nothing", Sign("R", _ADJUSTED, 2), _("adjusted R²"), o.inferred("1 - (1 - r2)*df_total/df_resid")),
    Statistic("r", "nothing", Sign("r"), _("correlation"), o.correlation),
    Statistic("f", "nothing", Sign("F"), _("F statistic"), o.nested("(ess/df_model)/(rss/df_resid)")),
    Statistic("p_f", "nothing", Sign("p", "F"), _("p-value of F"), o.p_f),
    Statistic("f_crit", "nothing", Sign("F", _CRITICAL), _("table value of F"), o.f_crit),
    Statistic("t_crit", "nothing", Sign("t", _CRITICAL), _("table value of t, two-sided"), o.t_crit),
    Statistic("log_weights", "nothing", Sign("L", "w"), _("sum of the logarithms of the weights"), o.log_weights),
    Statistic("loglik", "nothing", Sign("lnL"), _("log-likelihood"), o.loglik),
    Statistic("aic", "nothing", Sign("AIC"), _("Akaike's criterion"), "2*k - 2*loglik"),
    Statistic("bic", "nothing", Sign("BIC"), _("Schwarz's criterion"), "k*ln(n) - 2*loglik"),
)

_OF_COEFFICIENTS = (
    Statistic("param", "parameter", Sign(""), _("parameter"), c.parameter),
    Statistic("coef", "parameter", Sign(""), _("linear coefficient"), c.coefficient),
    Statistic("min_norm", "parameter", Sign(""), _("coefficient of the solution of least norm"), c.minimum_norm),
    Statistic("unit_cov", "two parameters", Sign("c"), _("entry of the inverse normal matrix"), c.unit_covariance),
    Statistic("cov", "two parameters", Sign("cov"), _("covariance of two coefficients"), "s2*`unit_cov(@)`"),
    Statistic("var", "parameter", Sign("var"), _("variance of a coefficient"), "s2*`unit_cov(@,@)`"),
    Statistic("se", "parameter", Sign("se"), _("standard error"), "sqrt(s2*`unit_cov(@,@)`)", _NO_ERROR),
    Statistic("se_sigma", "parameter", Sign("se", "σ"), _("standard error from known σ, not scaled by the residuals"), "sqrt(`unit_cov(@,@)`)"),
    Statistic("t", "parameter", Sign("t"), _("t statistic"), "`coef(@)`/`se(@)`"),
    Statistic("tested", "hypothesis", Sign("H", "0"), _("tested value of a linear coefficient"), c.tested),
    Statistic("t", "hypothesis", Sign("t"), _("t statistic"), "(`coef(@1)` - `tested(@)`)/`se(@1)`"),
    Statistic("p", "parameter", Sign("p"), _("p-value, two-sided"), c.p_value),
    Statistic("p", "hypothesis", Sign("p"), _("p-value, two-sided"), c.p_value),
    Statistic("margin", "parameter", Sign("δ"), _("margin of error"), "t_crit*`se(@)`"),
    Statistic("ci_low", "parameter", Sign("CI", _("low")), _("lower confidence limit"), c.limit(-1)),
    Statistic("ci_high", "parameter", Sign("CI", _("high")), _("upper confidence limit"), c.limit(+1)),
    Statistic("partial_f", "parameters", Sign("F"), _("partial F statistic"), c.partial_f),
    Statistic("p_partial_f", "parameters", Sign("p", "F"), _("p-value of the partial F"), c.p_partial_f),
    Statistic("partial_f_crit", "parameters", Sign("F", _CRITICAL), _("table value of the partial F"), c.partial_f_crit),
    Statistic("added_f", "formulas", Sign("F"), _("partial F for adding terms to the model"), a.added_f),
    Statistic("p_added_f", "formulas", Sign("p", "F"), _("p-value of the partial F"), a.p_added_f),
    Statistic("partial_r", "parameter", Sign("r", _("part")), _("partial correlation of the response and a term"), "`t(@)`/sqrt(`t(@)`^2 + df_resid)"),
    Statistic("vif", "parameter", Sign("VIF"), _("variance inflation factor"), c.variance_inflation),
    Statistic("beta", "parameter", Sign("β"), _("standardised coefficient"), c.standardised),
    Statistic("delta", "nothing", Sign("Δ"), _("determinant of the normal equations"), c.determinant),
    Statistic("delta", "parameter", Sign("Δ"), _("determinant in Cramer's rule"), c.determinant),
    Statistic("minor", "index", Sign("M"), _("leading minor of the Hessian"), c.hessian_minor),
    Statistic("multiplier", "index", Sign("λ"), _("Lagrange multiplier of a constraint"), c.multiplier),
)

_OF_DATA = (
    Statistic("sum", "formula", Sign("Σ"), _("sum"), d.column_sum),
    Statistic("mean", "formula", Sign("mean"), _("mean"), "`sum(@)`/n"),
    Statistic("sxy", "two formulas", Sign("S"), _("sum of products about the means"), "`sum((@1)*(@2))` - `sum(@1)`*`sum(@2)`/n", _NO_SPREAD),
    Statistic("cov", "two formulas", Sign("cov"), _("sample covariance"), "`sxy(@)`/(n - 1)"),
    Statistic("cov_n", "two formulas", Sign("cov", "n"), _("covariance, over n"), "`sxy(@)`/n"),
    Statistic("var", "formula", Sign("var"), _("sample variance"), "`sxy(@,@)`/(n - 1)"),
    Statistic("var_n", "formula", Sign("σ", "", 2), _("variance, over n"), "`sxy(@,@)`/n"),
    Statistic("sd", "formula", Sign("sd"), _("sample standard deviation"), "sqrt(`var(@)`)"),
    Statistic("sd_n", "formula", Sign("σ"), _("standard deviation, over n"), "sqrt(`var_n(@)`)"),
    Statistic("corr", "two formulas", Sign("r"), _("Pearson's correlation"), "`sxy(@)`/(sqrt(`sxy(@1,@1)`*`sxy(@2,@2)`))"),
    Statistic("partial_corr", "formulas", Sign("r"), _("correlation of the first two, given the rest"), d.partial_correlation),
)

_AT_POINTS = (
    Statistic("predict", "point", Sign("ŷ"), _("predicted value"), p.prediction),
    Statistic("leverage", "point", Sign("h"), _("variance of a prediction over the residual variance"), p.leverage),
    Statistic("weight", "point", Sign("w"), _("weight of a new observation"), p.new_weight),
    Statistic("se_mean", "point", Sign("se", _("mean")), _("standard error of the mean response"), "s*sqrt(`leverage(@)`)"),
    Statistic("se_pred", "point", Sign("se", _("pred")), _("standard error of a forecast"), p.forecast_error),
    Statistic("ci_low", "point", Sign("CI", _("low")), _("lower confidence limit"), p.limit(-1, "se_mean")),
    Statistic("ci_high", "point", Sign("CI", _("high")), _("upper confidence limit"), p.limit(+1, "se_mean")),
    Statistic("pi_low", "point", Sign("PI", _("low")), _("lower prediction limit"), p.limit(-1, "se_pred")),
    Statistic("pi_high", "point", Sign("PI", _("high")), _("upper prediction limit"), p.limit(+1, "se_pred")),
    Statistic("elasticity", "point", Sign("E"), _("elasticity"), p.elasticity_at),
    Statistic("elasticity", "variable", Sign("E"), _("elasticity at the means"), p.mean_elasticity),
)

_OF_RESIDUALS = (
    Statistic("fitted", "index", Sign("ŷ"), _("fitted value"), r.fitted),
    Statistic("observed", "index", Sign("y"), _("observed value"), r.observed, _("the observed value is zero")),
    Statistic("residual", "index", Sign("e"), _("residual"), "`observed(@)` - `fitted(@)`"),
    Statistic("ape", "index", Sign("A"), _("approximation error of a row"), "100*abs(`residual(@)`/`observed(@)`)", percent=True),
    Statistic("sum_ape", "nothing", Sign("ΣA"), _("sum of the approximation errors"), r.percentage_errors, percent=True),
    Statistic("mape", "nothing", Sign("Ā"), _("mean approximation error"), "sum_ape/n", percent=True),
    Statistic("mape_original", "nothing", Sign("Ā", _ORIGINAL), _("mean approximation error on the scale of y"), r.mape_original, percent=True),
    Statistic("sad", "nothing", Sign("SAD"), _("sum of absolute deviations"), r.absolute_deviations),
    Statistic("dw_sum", "nothing", Sign("D"), _("sum of squared differences of successive residuals"), r.successive_squares),
    Statistic("dw", "nothing", Sign("DW"), _("Durbin–Watson statistic"), o.inferred("dw_sum/rss")),
    Statistic("rss_original", "nothing", Sign("RSS", _ORIGINAL), _("RSS on the scale of y"), r.rss_original, _EXACT_FIT),
    Statistic("tss_original", "nothing", Sign("TSS", _ORIGINAL), _("sum of squares of y about its mean"), r.tss_original, _CONSTANT),
    Statistic("r2_original", "nothing", Sign("R", _ORIGINAL, 2), _("R² on the scale of y"), "1 - rss_original/tss_original"),
    Statistic("adj_r2_original", "nothing", Sign("R̄", _ORIGINAL, 2), _("adjusted R² on the scale of y"), "1 - (1 - r2_original)*(n - 1)/df_resid"),
    Statistic("r_original", "nothing", Sign("ρ"), _("index of correlation on the scale of y"), "sqrt(r2_original)"),
    Statistic("f_original", "nothing", Sign("F", _ORIGINAL), _("F on the scale of y"), o.nested("((tss_original - rss_original)/df_model)/(rss_original/df_resid)")),
)

LANDMARKS = (
    Statistic("vertex_x", "nothing", Sign("x", _("vertex")), _("position of the vertex"), m.vertex),
    Statistic("vertex_y", "nothing", Sign("y", _("vertex")), _("value at the vertex"), m.height_at(m.vertex)),
    Statistic("inflection_x", "nothing", Sign("x", _("infl")), _("position of the inflection"), m.inflection),
    Statistic("inflection_y", "nothing", Sign("y", _("infl")), _("value at the inflection"), m.height_at(m.inflection)),
    Statistic("asymptote", "nothing", Sign("y", "∞"), _("horizontal asymptote"), m.asymptote),
    Statistic("pole", "nothing", Sign("x", "∞"), _("vertical asymptote"), m.pole),
    Statistic("zero", "nothing", Sign("x", "0"), _("zero of the curve"), m.zero),
)
# fmt: on

CATALOGUE = (*_OVERALL, *_OF_COEFFICIENTS, *_OF_DATA, *_AT_POINTS, *_OF_RESIDUALS, *LANDMARKS)
