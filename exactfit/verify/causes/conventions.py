"""Figures that are right by another definition."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import permutations

import sympy

from exactfit.estimators.nonlinear.fit import fit_direct
from exactfit.i18n import _
from exactfit.model import read_model
from exactfit.numbers.functions import log10
from exactfit.numbers.value import Value
from exactfit.stats import Statistics
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.selection import has_original_scale
from exactfit.stats.statistics import once_per_fit
from exactfit.syntax.printing import plain
from exactfit.verify.altered import replacing
from exactfit.verify.causes import priors
from exactfit.verify.causes.guess import Case, Guess, by_fit, miscopied, refitted

_SAMPLE = _("The sum was divided by n − 1, as in Excel's STDEV.S and in R.")
_WHOLE = _("The sum was divided by n, as in Excel's STDEV.P and NumPy's std.")
_ORIGINAL = _("It was measured on the scale of y, not on the linearised scale.")
_LINEARISED = _("It was measured on the linearised scale, as calculators and Excel's LOGEST do.")
_ONE_SIDED = _("The test is one-sided, as in Excel's T.DIST.RT and T.INV.")
_R_COUNTS = _("The variance is counted as one more parameter, as in R's AIC and BIC.")
_EXTRACT = _("The constant terms are left out, as in R's extractAIC and step.")
_EXPLAINED = _("This is the explained sum: books that read RSS as the regression sum exchange the two.")
_MEAN_LIMIT = _("This is the limit for the mean response, not for a new observation.")
_NOT_TURNED_BACK = _("This is the coefficient of the linearised model, not turned back.")
OTHER_DIVISORS = (
    _("The RSS was divided by n, as for maximum likelihood and RMSE, not by the degrees of freedom."),
    _("The RSS was divided by n − 1, as for a sample variance, not by the degrees of freedom."),
)
_NEXT_COLUMN = _("This bound is for one more regressor: most tables do not count the constant.")
_TWINS = ("rss", "tss", "r2", "adj_r2", "r", "f")


def one_sided_t(stats: Statistics, own: Value) -> Value:
    return Statistics(stats.estimate, 2 * stats.alpha)["t_crit"] if 2 * stats.alpha < 1 else own


def _bare_aic(stats: Statistics, own: Value) -> Value:
    return stats["n"] * (stats["rss"] / stats["n"]).apply(sympy.log) + 2 * stats["k"]


def _next_column(key: str) -> Callable[[Statistics, Value], Value]:
    def bound(stats: Statistics, own: Value) -> Value:
        wider = copy.copy(stats.estimate)
        wider.estimated += 1
        return Statistics(wider, stats.alpha)[key]

    return bound


# The statistic, what is printed in its place, and why. Text names another statistic.
_OTHERS: tuple[tuple[str, str | Callable[..., Value], str], ...] = (
    ("r2", "r", _("This is r, which Excel calls Multiple R, not its square.")),
    ("r", "r2", _("This is R², as from Excel's RSQ, not r.")),
    ("r2", "adj_r2", _("This is the adjusted R².")),
    ("adj_r2", "r2", _("This is R² without the adjustment.")),
    ("r2", "r2_centered", _("R² was taken about the mean, as scikit-learn does even without a constant.")),
    ("r2", "r2_uncentered", _("R² was taken about zero, as R and statsmodels do without a constant.")),
    ("rss", "ess", _EXPLAINED),
    ("ess", "rss", _("This is the residual sum: books that read ESS as the error sum exchange the two.")),
    ("s", "s2", _("This is the variance, not its root.")),
    ("s2", "s", _("This is the root of the variance.")),
    *((key, f"{key}_n", _WHOLE) for key in ("sd", "var", "cov")),
    *((f"{key}_n", key, _SAMPLE) for key in ("sd", "var", "cov")),
    *((key, f"{key}_original", _ORIGINAL) for key in _TWINS),
    *((f"{key}_original", key, _LINEARISED) for key in _TWINS),
    *((f"pi_{end}", f"ci_{end}", _MEAN_LIMIT) for end in ("low", "high")),
    ("param", "coef", _NOT_TURNED_BACK),
    ("p", lambda stats, own: own / 2, _ONE_SIDED),
    ("t_crit", one_sided_t, _ONE_SIDED),
    ("p_dw", lambda stats, own: 1 - abs(2 * own - 1), _("This is the two-sided p-value.")),
    *((key, _next_column(key), _NEXT_COLUMN) for key in ("dw_low", "dw_high")),
    ("mape", lambda stats, own: own / 100, _("This is a share, as in scikit-learn, not a percentage.")),
    ("aic", lambda stats, own: own + 2, _R_COUNTS),
    ("bic", lambda stats, own: own + stats["n"].apply(sympy.log), _R_COUNTS),
    ("aic", _bare_aic, _EXTRACT),
    ("aic", lambda stats, own: own / stats["n"], _("It is divided by n, as in EViews.")),
    *((f"se_hc{own}", f"se_hc{kind}", _("This is the robust error HC{kind}.", kind=kind))
      for own, kind in permutations(range(4), 2)),
    ("gq", lambda stats, own: 1 / own, _("The first part's variance was divided by the last one's.")),
    ("kurtosis", lambda stats, own: own - 3, _("This is the excess kurtosis, which is less by 3.")),
)  # fmt: skip


def other_statistic(case: Case) -> Iterator[Guess]:
    absent = [] if has_original_scale(case.stats) else [_ORIGINAL, _LINEARISED]
    if case.stats.scale.change == "none":
        absent.append(_NOT_TURNED_BACK)
    for verdict in (each for each in case.wrong if case.affordable(each.claim)):
        claim = verdict.claim
        for key, other, how in _OTHERS:
            if key != claim.key or how in absent:
                continue
            if key == "f" and claim.arguments:
                continue
            if key in ("var", "cov") and not claim.quantity.statistic.is_of(DataFormula):
                continue
            if isinstance(other, str):
                value = case.stats[claim.quantity.sibling(other)]
            else:
                value = other(case.stats, verdict.value)
            yield miscopied("convention", how, {claim: value}, priors.CONVENTION)


def other_divisor(case: Case) -> Iterator[Guess]:
    stats = case.stats
    if stats.source.n and stats["s2"].defined:
        for less, how in enumerate(OTHER_DIVISORS):
            yield by_fit(
                "convention", how, replacing(stats, s2=stats["rss"] / (stats["n"] - less)), priors.CONVENTION
            )


def other_weights(case: Case) -> Iterator[Guess]:
    problem = case.stats.problem
    if (given := problem.weights or problem.sigma) and case.quick_to_refit:
        weight = given.expr if problem.weights else given.expr**-2
        for power, how in (
            (2, _("The weights were squared, as numpy.polyfit does with its w.")),
            (sympy.S.Half, _("The roots of the weights were used, such as 1/σ for 1/σ².")),
            (0, _("The weights were left out, as in a spreadsheet's trend line.")),
        ):
            yield refitted(
                case,
                "convention",
                how,
                priors.CONVENTION,
                weights=replace(given, expr=weight**power),
                sigma=None,
            )


def other_counts(case: Case) -> Iterator[Guess]:
    problem = case.stats.problem
    if problem.counts and case.quick_to_refit:
        yield refitted(
            case,
            "convention",
            _("The counts were left out: each row was taken once."),
            priors.CONVENTION,
            counts=None,
        )
        if not (problem.weights or problem.sigma):
            how = _("The counts were taken for weights, so that n is the number of rows.")
            yield refitted(case, "convention", how, priors.CONVENTION, counts=None, weights=problem.counts)


_ANGLES = (sympy.sin, sympy.cos, sympy.tan)
# The functions, what was computed for a call of one, and why.
_OTHER_FUNCTIONS: tuple[tuple[tuple[object, ...], Callable[[sympy.Expr], sympy.Expr], str], ...] = (
    ((sympy.log,), lambda call: log10(*call.args),
     _("lg was used for ln, as by the log key of a calculator.")),
    ((log10,), lambda call: sympy.log(*call.args),
     _("ln was used for lg, as by log in Python and R.")),
    (_ANGLES, lambda call: call.func(call.args[0] * sympy.pi / 180),
     _("The calculator was set to degrees.")),
    (_ANGLES, lambda call: call.func(call.args[0] * 180 / sympy.pi),
     _("Degrees were taken as radians, as by Excel's SIN.")),
)  # fmt: skip


def other_functions(case: Case) -> Iterator[Guess]:
    model, problem = case.stats.model, case.stats.problem
    if not case.quick_to_refit or problem.comparisons:
        return
    for functions, other, how in _OTHER_FUNCTIONS:
        sides = [
            side.expr.xreplace({call: other(call) for call in side.expr.atoms(*functions)})
            for side in (model.left, model.right)
        ]
        if sides != [model.left.expr, model.right.expr]:
            names = tuple(parameter.name for parameter in model.parameters)
            text = " = ".join(map(plain, sides))
            changed = read_model(text, tuple(model.variables), names, problem.symbols)
            yield refitted(
                case, "convention", how, priors.CONVENTION, model=replace(changed, negatives=model.negatives)
            )


@once_per_fit
def _direct(stats: Statistics) -> Statistics:
    return Statistics(fit_direct(stats.estimate.problem))


def other_method(case: Case) -> Iterator[Guess]:
    """The direct fit for the linearised one, or the reverse; least squares for absolute deviations."""
    stats, fit = case.stats, case.stats.estimate
    has_parameters = any(each.claim.key == "param" for each in case.verdicts)
    suspects = ("param",) if has_parameters else ("predict", "rss_original")
    if counterpart := fit.counterpart:
        how = _("The model was linearised first, as calculators and Excel's trend lines do.")
        how = how if fit.least_squares else _("This is the least-squares fit.")
        yield by_fit("convention", how, Statistics(counterpart), priors.CONVENTION)
    elif stats.scale.transformed and case.quick_to_refit and case.is_wrong(*suspects):
        how = _("The squares were minimised directly on the scale of y, as by SciPy's curve_fit and R's nls.")
        yield by_fit("convention", how, _direct(stats), priors.CONVENTION)
