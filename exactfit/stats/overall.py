"""Statistics of the fit as a whole."""

from __future__ import annotations

from collections.abc import Callable

import sympy

from exactfit.estimators.linear.regression import Regression
from exactfit.i18n import _
from exactfit.numbers.value import Value
from exactfit.stats.catalogue import (
    CONSTANT,
    EXACT_FIT,
    NO_FREEDOM,
    NoValue,
    Sign,
    Statistic,
    Trait,
    also_called,
    define,
)
from exactfit.stats.equivalents import from_sums
from exactfit.stats.statistics import Statistics

_ONE = sympy.S.One


def count(stats: Statistics) -> Value:
    if stats.source.size is None:
        raise NoValue(_("a fit over an interval has no observations to count"))
    return stats.source.size


def require_inference(stats: Statistics) -> None:
    if stats.estimate.no_inference:
        raise NoValue(stats.estimate.no_inference)


def df_model(stats: Statistics) -> str:
    return "k - 1" if stats.estimate.fits_constant else "k"


def df_total(stats: Statistics) -> str:
    return "n - 1" if stats.estimate.has_constant else "n"


def tss(stats: Statistics) -> Value:
    return stats["tss_centered" if stats.estimate.has_constant else "tss_uncentered"]


def weighted_mean(stats: Statistics, expr: sympy.Expr) -> Value:
    return stats.estimate.sums[_ONE, expr] / stats.estimate.sums[_ONE, _ONE]


def centred_sum(stats: Statistics, left: sympy.Expr, right: sympy.Expr) -> Value:
    """Σ w·(left − mean)·(right − mean), for two formulas among the fit's sums."""
    return stats.estimate.sums[left, right] - stats.estimate.sums[_ONE, left] * weighted_mean(stats, right)


def tss_centered(stats: Statistics) -> Value:
    return centred_sum(stats, stats.scale.response, stats.scale.response)


def tss_uncentered(stats: Statistics) -> Value:
    return stats.estimate.sums[stats.scale.response, stats.scale.response]


def ess(stats: Statistics) -> Value | str:
    if stats.estimate.contains_null_model:
        return "tss - rss"
    level = weighted_mean(stats, stats.scale.response) if stats.estimate.has_constant else Value.of(0)
    return stats.estimate.squares_about(level)


def inferred(formula: str) -> Callable[[Statistics], Value | str]:
    """A formula that means something only for least squares."""
    return lambda stats: Value.undefined(reason) if (reason := stats.estimate.no_inference) else formula


def sampled(formula: str) -> Callable[..., str]:
    """A formula that means nothing over an interval, which has no errors of observation."""

    def rule(stats: Statistics, *arguments: object) -> str:
        count(stats)
        return formula

    return rule


def nested(formula: str) -> Callable[[Statistics], str]:
    """A formula that compares the model with the one without regressors."""

    def rule(stats: Statistics) -> str:
        require_inference(stats)
        if not stats.estimate.contains_null_model:
            raise NoValue(_("the model does not contain the one without regressors, so F compares nothing"))
        return formula

    return rule


def sole_slope(stats: Statistics) -> int | None:
    """The place of the one regressor, in a fit of a constant and one other term."""
    estimate = stats.estimate
    if not isinstance(estimate, Regression) or not estimate.contains_null_model or estimate.estimated != 2:
        return None
    varying = [place for place, term in enumerate(estimate.scale.terms) if not term.is_number]
    return varying[0] if len(varying) == 1 and len(estimate.scale.terms) == 2 else None


def correlation(stats: Statistics) -> Value | str:
    squares = None if stats.estimate.least_squares else stats.estimate.counterpart
    if squares and sole_slope(beside := Statistics(squares)) is not None:
        return beside["r"]  # Pearson's r belongs to the data, whichever line is drawn through them
    place = sole_slope(stats)
    if place is None:
        return Value.undefined(_("R² is negative")) if stats["r2"].sign() == -1 else "sqrt(r2)"
    term = stats.scale.gradient[place]
    # In a − b·x the regressor is x, not −x.
    slope = stats.estimate.particular[place] * (-1 if stats.model.look.split(term)[0].is_negative else 1)
    if slope.sign() is None and stats["r2"].defined:
        return slope / abs(slope) * stats["r2"].sqrt()
    return "-sqrt(r2)" if slope.sign() == -1 else "sqrt(r2)"


def log_weights(stats: Statistics) -> Value:
    return stats.source.total(sympy.log(stats.source.weight)) if stats["n"].defined else stats["n"]


def loglik(stats: Statistics) -> Value | str:
    weights = "" if stats.source.weight == 1 else " + log_weights/2"
    return inferred("-(n/2)*(1 + ln(2*pi*rss/n))" + weights)(stats)


# fmt: off
define(
    Statistic("n", "nothing", Sign("n"), _("number of observations"), count, traits=Trait.COUNT),
    Statistic("rank", "nothing", Sign("rank"), _("rank of the design matrix"), lambda stats: Value.of(stats.estimate.rank), traits=Trait.COUNT),
    Statistic("k", "nothing", Sign("k"), _("number of parameters that are fitted"), lambda stats: Value.of(stats.estimate.estimated), traits=Trait.COUNT),
    Statistic("alpha", "nothing", Sign("α"), _("significance level"), lambda stats: Value.of(stats.alpha), traits=Trait.OF_PROBLEM),
    Statistic("df_resid", "nothing", Sign("df", _("res")), _("residual degrees of freedom"), "n - k", NO_FREEDOM, traits=Trait.COUNT),
    Statistic("df_model", "nothing", Sign("df", _("reg")), _("degrees of freedom of the model"), df_model, _("the model has nothing to fit beyond a constant"), traits=Trait.COUNT),
    Statistic("df_total", "nothing", Sign("df", _("tot")), _("total degrees of freedom"), df_total, NO_FREEDOM, traits=Trait.COUNT),
    Statistic("rss", "nothing", Sign("RSS"), _("residual sum of squares"), lambda stats: stats.estimate.rss, EXACT_FIT, traits=Trait.FROM_RESIDUALS, also=("tss - ess", "(1 - r2)*tss", "`sxy(y,y)` - `coef(b)`*`sxy(x,y)`", "`sxy(y,y)` - `sxy(x,y)`^2/`sxy(x,x)`", from_sums)),
    Statistic("tss", "nothing", Sign("TSS"), _("total sum of squares"), tss, CONSTANT, traits=Trait.OF_PROBLEM, also=("`sxy(y,y)`", "ess + rss")),
    Statistic("tss_centered", "nothing", Sign("TSS", "c"), _("sum of squares about the mean"), tss_centered, CONSTANT, traits=Trait.OF_PROBLEM),
    Statistic("tss_uncentered", "nothing", Sign("TSS", "0"), _("sum of squares about zero"), tss_uncentered, _("the response is zero everywhere"), traits=Trait.OF_PROBLEM),
    Statistic("ess", "nothing", Sign("ESS"), _("explained sum of squares"), ess, also=("r2*tss", "`coef(b)`*`sxy(x,y)`", "`coef(b)`^2*`sxy(x,x)`")),
    Statistic("ms_model", "nothing", Sign("MS", _("reg")), _("mean square of the model"), "ess/df_model"),
    Statistic("s2", "nothing", Sign("s", "", 2), _("residual variance"), inferred("rss/df_resid"), EXACT_FIT, traits=Trait.FROM_RESIDUALS, also=("s^2",)),
    Statistic("s", "nothing", Sign("s"), _("standard error of the regression"), "sqrt(s2)", EXACT_FIT, traits=Trait.FROM_RESIDUALS),
    Statistic("r2", "nothing", Sign("R", "", 2), _("coefficient of determination"), "1 - rss/tss", traits=Trait.FROM_RESIDUALS, also=("r^2", "ess/tss")),
    Statistic("r2_centered", "nothing", Sign("R", "c", 2), _("centred R²"), "1 - rss/tss_centered"),
    Statistic("r2_uncentered", "nothing", Sign("R", "0", 2), _("uncentred R²"), "1 - rss/tss_uncentered"),
    Statistic("adj_r2", "nothing", Sign("R", _("adj"), 2), _("adjusted R²"), inferred("1 - (1 - r2)*df_total/df_resid"), traits=Trait.FROM_RESIDUALS),
    Statistic("r", "nothing", Sign("r"), _("correlation"), correlation, traits=Trait.FROM_RESIDUALS, also=("`corr(x,y)`", "`coef(b)`*`sd_n(x)`/`sd_n(y)`", "`coef(b)`*`sd(x)`/`sd(y)`")),
    Statistic("multiple_r", "nothing", Sign("R"), _("multiple correlation"), "abs(r)", traits=Trait.FROM_RESIDUALS),
    Statistic("s2_n", "nothing", Sign("σ", _("res"), 2), _("residual variance over n"), "rss/n", traits=Trait.FROM_RESIDUALS),
    Statistic("residual_norm", "nothing", Sign("‖e‖"), _("norm of the residual"), "sqrt(rss)", traits=Trait.FROM_RESIDUALS),
    Statistic("s_n", "nothing", Sign("σ", _("res")), _("root mean square residual"), "sqrt(s2_n)", traits=Trait.FROM_RESIDUALS),
    Statistic("ms_total", "nothing", Sign("MS", _("tot")), _("total mean square"), "tss/df_total"),
    Statistic("log_weights", "nothing", Sign("L", "w"), _("sum of the logarithms of the weights"), log_weights),
    Statistic("loglik", "nothing", Sign("lnL"), _("log-likelihood"), loglik),
    Statistic("aic", "nothing", Sign("AIC"), _("Akaike's criterion"), "2*k - 2*loglik"),
    Statistic("bic", "nothing", Sign("BIC"), _("Schwarz's criterion"), "k*ln(n) - 2*loglik"),
    Statistic("hqc", "nothing", Sign("HQC"), _("Hannan–Quinn criterion"), "2*k*ln(ln(n)) - 2*loglik"),
)
also_called(
    n="N|observations|No. Observations|Number of obs|sample size|объём выборки",
    df_resid="df|k2|ν2|dof|degrees of freedom|Df Residuals|число степеней свободы остатков|df error|число степеней свободы",
    df_model="k1|ν1|Df Model",
    rss="SSE|?S_r|E|?SSR|?ESS|SS res|SS resid|SS error|SS residual|Σe²|Σ(y - ŷ)²|sum of squared errors|sum of squared residuals|sum of squares of residuals|Sum squared resid|error sum of squares|SS ост|S ост|?Q|Q ост|Qe|сумма квадратов остатков|Сумма кв. остатков|сумма квадратов отклонений|?least-squares error",
    ess="ESS|SSR|?RSS|SSM|SS reg|SS regression|SS model|Σ(ŷ - ȳ)²|regression sum of squares|model sum of squares|SS регр|SS факт|Q факт|Q регр|QR|факторная сумма квадратов",
    tss="?сумма квадратов отклонений|SST|S_t|SSTO|SS tot|SS total|SS общ|Q общ",
    ms_model="MSR|MSM|MS model|mean square regression|D факт",
    s2="MSE|MS res|MS error|mean square error|mean squared error|error variance|S²|se²|σ̂²|?σ²|S² ост|D ост|?σ² ост|дисперсия остатков",
    s2_n="σ² ост|?MSE|?mean squared error|?остаточная дисперсия",
    s="S|se|SE|s_e|S_e|SEE|SER|RSE|RMSE|Root MSE|σ̂|?σ|s_y/x|S_y/x|s_y·x|s_res|standard error|standard error of estimate|residual standard error|residual standard deviation|S.E. of regression|S ост|?σ ост|стандартная ошибка|стандартная ошибка оценки|Ст. ошибка модели",
    residual_norm="least-squares error|residual norm|длина вектора невязки",
    s_n="σ ост|?RMSE|RMS error|среднеквадратическая ошибка",
    r2="r²|R-Sq|R-squared|R Square|Multiple R-squared|r²_xy|r²_yx|R-квадрат|индекс детерминации",
    adj_r2="R̄²|R-Sq(adj)|adjusted R-squared|adjusted R square|Adj R-squared|adj R²|R² adjusted|скорректированный коэффициент детерминации|нормированный R-квадрат|Испр. R-квадрат",
    r="R|rvalue|correlation coefficient|coefficient of correlation|Pearson's r|Pearson correlation|r_в|корреляция|коэффициент корреляции Пирсона|коэффициент корреляции|коэффициент парной корреляции",
    multiple_r="?R|Multiple R|multiple correlation coefficient|множественный R|коэффициент множественной корреляции|индекс корреляции",
    r2_uncentered="R-squared (uncentered)|Uncentered R-squared",
    loglik="log L|Лог. правдоподобие",
    aic="Akaike criterion|Крит. Акаике",
    bic="SBC|Schwarz criterion|Крит. Шварца",
    hqc="Hannan-Quinn|Крит. Хеннана-Куинна",
)
