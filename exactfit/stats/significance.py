"""The t and F tests: of one coefficient, of the equation, and of terms dropped or added."""

from __future__ import annotations

import sympy

from exactfit.errors import OptionError
from exactfit.estimators.estimate import no_directions
from exactfit.estimators.linear.normal import NormalSystem, solve_normal
from exactfit.estimators.linear.regression import Regression
from exactfit.estimators.linear.rss import normal_equations
from exactfit.i18n import _, later
from exactfit.numbers.columns import Form
from exactfit.numbers.value import Value, value_of
from exactfit.problem.sums import Sums
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.catalogue import (
    DEPENDENT_TERM,
    EXACT_FIT,
    NoValue,
    Sign,
    Statistic,
    Trait,
    also_called,
    define,
    required,
)
from exactfit.stats.coefficients import TIED_TO_OTHERS, require_regression
from exactfit.stats.descriptive import source_for
from exactfit.stats.factors import factors, rise_without
from exactfit.stats.hypotheses import FISHER, STUDENT, Test, define_test, enter_test, require_freedom
from exactfit.stats.overall import nested
from exactfit.stats.statistics import Statistics


def tested(stats: Statistics, name: str, number: Form) -> Value:
    """The hypothesis a = 2, restated for the coefficient: ln a = ln 2."""
    value = Value.of(number)
    if name not in stats.estimate.params:
        return value
    definition = stats.meaning(name)
    held = definition.free_symbols & set(stats.model.parameters)
    return (
        value_of(definition, {sympy.Symbol(name): value})
        if len(held) == 1
        else Value.undefined(TIED_TO_OTHERS)
    )


def partial_f(stats: Statistics, *names: str) -> str | Value:
    """The F for adding these terms to the others. Courses write that of one factor in R²."""
    if len({stats.places[name] for name in names}) < len(names):
        raise OptionError(_("A parameter is listed twice."))
    rise, variance = rise_without(stats, *names), required(stats["s2"].unless_zero(EXACT_FIT))
    if not isinstance(stats.estimate, Regression):  # Wald's form
        return rise / len(names) / variance
    if len(names) > 1:
        return f"((`rss_without(@)` - rss)/{len(names)})/s2"
    if names[0] in factors(stats):
        return "((r2 - `r2_without(@)`)/(1 - r2))*df_resid"
    return "(`rss_without(@)` - rss)/s2"


def added_f(stats: Statistics, *formulas: DataFormula) -> Value:
    """The terms are added on the scale that was fitted."""
    fit = require_regression(stats, constrained=False)
    freedom = require_freedom(stats["df_resid"] - len(formulas))
    source = source_for(stats, formulas)
    if source.listed is None:
        raise NoValue(Value.unknown(_("it needs a table of rows")))
    terms = [*(fit.scale.terms[pivot] for pivot in fit.pivots), *(formula.expr for formula in formulas)]
    exprs = [*terms, fit.scale.target]
    sums = Sums.of(source, exprs)
    if sums.echelon(terms) is not None:
        raise NoValue(DEPENDENT_TERM)
    system = NormalSystem.of(normal_equations(len(terms)), sums.block(exprs, exprs))
    rss = solve_normal(system, no_directions(len(terms)), ()).rss
    return (fit.rss - rss) / len(formulas) / (rss.unless_zero(EXACT_FIT) / freedom)


T_TEST = Test(
    "t",
    "t_crit",
    STUDENT,
    lambda stats, *arguments: [stats["df_resid"]],
    later("For {name}:"),
    later("the coefficient {name} is significant"),
    later("the coefficient {name} does not differ significantly from zero"),
)
OF_A_HYPOTHESIS = (
    _("the data contradict it"),
    _("the data are consistent with it"),
    later("{name} in the population"),
)
enter_test(T_TEST, "parameter")
enter_test(
    Test(
        "t",
        "t_crit",
        STUDENT,
        T_TEST.freedom,
        later("We measure how many standard errors the estimate lies from the tested value {tested}:"),
        *OF_A_HYPOTHESIS,
    ),
    "hypothesis",
)
_OF_TERMS = (
    _("the partial F"),
    _("The partial F test asks whether these terms improve the fit by more than chance would:"),
    _("the terms are significant"),
    _("the terms are not significant"),
    later("adding {name} does not improve the model"),
)

# fmt: off
define(
    Statistic("t_crit", "nothing", Sign("t", _("crit")), _("table value of t, two-sided"), T_TEST.table_value),
    Statistic("t", "parameter", Sign("t"), _("t statistic"), "`coef(@)`/`se(@)`", traits=Trait.FROM_RESIDUALS),
    Statistic("tested", "hypothesis", Sign("θ", "0"), _("tested value of a linear coefficient"), tested, traits=Trait.OF_TEST),
    Statistic("t", "hypothesis", Sign("t"), _("t statistic"), "(`coef(@1)` - `tested(@)`)/`se(@1)`", traits=Trait.FROM_RESIDUALS),
    Statistic("p", "parameter", Sign("p"), _("p-value, two-sided"), T_TEST.p_value),
    Statistic("p", "hypothesis", Sign("p"), _("p-value, two-sided"), T_TEST.p_value),
)
F_TEST = define_test(
    Statistic("f", "nothing", Sign("F"), _("F statistic"), nested("(ess/df_model)/(rss/df_resid)"), traits=Trait.FROM_RESIDUALS, also=("r2/(1 - r2)*df_resid/df_model", "ms_model/s2", "`t(b)`^2")),
    FISHER, lambda stats: [stats["df_model"], stats["df_resid"]],
    _("F"), _("The F test asks whether the model explains more than chance would:"),
    _("the equation is statistically significant"), _("the equation is not statistically significant"),
)
define_test(
    Statistic("partial_f", "parameters", Sign("F", below=True, names="term"), _("partial F statistic"), partial_f),
    FISHER, lambda stats, *names: [Value.of(len(names)), stats["df_resid"]], *_OF_TERMS,
)
define_test(
    Statistic("added_f", "formulas", Sign("F"), _("partial F for adding terms to the model"), added_f),
    FISHER, lambda stats, *terms: [Value.of(len(terms)), stats["df_resid"] - len(terms)], *_OF_TERMS,
)
also_called(
    partial_f_crit="F_(part,crit)|F_(частн,табл)",
    t="t|T|t stat|t value|t-ratio|test statistic|t obs|t calc|t факт|t набл|t расч|t-критерий|t-критерий Стьюдента|критерий Стьюдента",
    t_crit="?t|t*|t_c|t critical|t table|t_α/2|critical t|critical value|critical value of t|t крит|t кр|критическое значение|табличное значение|критическое значение t",
    p="?p|?P|?p-value|?p-значение",
    f="F stat|F value|F-ratio|F obs|F calc|?test statistic|F факт|F набл|F расч|F-критерий|F-критерий Фишера|критерий Фишера",
    p_f="p|P|p-value|Significance F|Prob > F|Prob (F-statistic)|P-value(F)|p-значение|Значимость F|P-значение (F)",
    f_crit="F critical|F table|critical F|?critical value|critical value of F|F крит|F кр|?критическое значение|?табличное значение|критическое значение F",
)
