"""The fields of the page's form. Each holds text, and the options of a request keep their names."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from exactfit.api.fits import PLOT_KINDS
from exactfit.explain.courses import COURSES
from exactfit.explain.derivation import DETAILS, METHODS
from exactfit.i18n import Setting, _, localised
from exactfit.options import declared
from exactfit.problem.request import Request


class Field(NamedTuple):
    label: str
    example: str = ""  # shown while it is empty
    choices: tuple[str, ...] = ()
    lines: int = 1  # that it shows at least
    is_switch: bool = False


_NAMED = {
    "data": Field(
        _("The table"), _("Paste a table, type points such as (1, 6) (2, 9), or drop a file here"), lines=4
    ),
    "matrix": Field(_("The matrix A, or the equations"), "1 1\n1 -1\n1 2", lines=3),
    "right": Field(_("The right side b"), "1 2 3"),
    "function": Field(_("The function"), "sin(x)"),
    "variable": Field(_("Variable"), "x"),
    "low": Field(_("From"), "0"),
    "high": Field(_("To"), "pi"),
    "given": Field(_("The given figures, one on each line"), "n = 5\nΣx = 15\nΣy = 50", lines=5),
    "model": Field(_("Equation or family"), "y = a + b*x"),
    "digits": Field(_("Significant digits"), "6"),
    "places": Field(_("Decimal places")),
    "search": Field(_("Further statistics"), _("Search: forecast, Durbin, elasticity, …")),
    "stats": Field(_("Statistics asked for, one on each line"), "predict(x=6)"),
    "plot": Field(_("Plot"), choices=PLOT_KINDS),
    "course": Field(_("Course"), choices=("", *COURSES)),
    "method": Field(_("Method"), choices=("", *METHODS)),
    "detail": Field(_("Detail"), choices=DETAILS),
    "predict": Field(_("Forecast at"), "x=6"),
    "title": Field(_("Title")),
    "with_steps": Field(_("Add steps"), "check"),
    "without_steps": Field(_("Leave out steps"), "plot"),
    "answer": Field(_("The printed answer"), _("Paste the book's text, or a program's output"), lines=4),
    "models": Field(_("More models, one on each line"), "y = a + b*sqrt(x)"),
    "only": Field(_("Only these families"), "linear, power"),
    # The options of a request.
    "x": Field(_("Variable x")),
    "y": Field(_("Response y")),
    "weights": Field(_("Weights"), "1/x"),
    "sigma": Field(_("Deviations of y"), "dy"),
    "sigma_x": Field(_("Deviations of x"), "dx"),
    "counts": Field(_("Counts"), "f"),
    "drop": Field(_("Rows left out"), "3,7-9"),
    "where": Field(_("Only rows where"), "year >= 2000"),
    "constraints": Field(_("Constraints"), "a + b = 1"),
    "params": Field(_("Parameters"), "a, b"),
    "constants": Field(_("Known constants"), "R=8.314"),
    "alpha": Field(_("Significance level"), "0.05"),
    "confidence": Field(_("Confidence level"), "0.95"),
    "direct": Field(_("Fit directly, with no linearisation")),
    "start": Field(_("Starting values"), "a=1, b=2"),
    "loss": Field(_("What is summed")),
    "sheet": Field(_("Sheet")),
    "encoding": Field(_("Encoding"), "cp1251"),
    "decimal": Field(_("Decimal mark")),
    "missing": Field(_("Mark of a missing value"), "-9999"),
    "dates": Field(_("Dates")),
    "time_unit": Field(_("Unit of time")),
    "last_row": Field(_("The last row")),
    "symbols": Field(_("Letters in the data"), "k"),
}

_CHOICES = {
    "": _("automatic"),
    "none": _("none"),
    "point": _("point"),
    "comma": _("comma"),
    "dmy": _("day, month, year"),
    "mdy": _("month, day, year"),
    "ymd": _("year, month, day"),
    "hm": _("hours and minutes"),
    "ms": _("minutes and seconds"),
    "second": _("in seconds"),
    "minute": _("in minutes"),
    "hour": _("in hours"),
    "day": _("in days"),
    "week": _("in weeks"),
    "month": _("in months"),
    "quarter": _("in quarters"),
    "year": _("in years"),
    "keep": _("keep"),
    "drop": _("leave out"),
    "squares": _("squares"),
    "absolute": _("absolute deviations"),
    "orthogonal": _("squared distances"),
    "fit": _("the fitted curve"),
    "residuals": _("residuals"),
    "rss": _("the RSS surface"),
    "qq": _("normal quantiles"),
    "influence": _("influence"),
    "maths": _("mathematics"),
    "algebra": _("linear algebra"),
    "statistics": _("statistics"),
    "econometrics": _("econometrics"),
    "lab": _("laboratory"),
    "calculus": _("partial derivatives"),
    "cramer": _("Cramer's rule"),
    "gauss": _("Gaussian elimination"),
    "matrix": _("matrices"),
    "centered": _("centred sums"),
    "moments": _("means and variances"),
    "qr": _("QR decomposition"),
    "brief": _("brief"),
    "normal": _("normal"),
    "full": _("full"),
}

# The interval has inputs of its own.
OPTIONS = [name for name, each in declared(Request).items() if each.option.help and name != "over"]


def _with_options(record: Any, names: list[str]) -> Mapping[str, Field]:
    """An option that has no short label goes by its help."""
    fields = {}
    for name in names:
        about, default, _hint, choices = declared(record)[name]
        field = _NAMED.get(name) or Field(str(about.help))
        blank = ("",) if choices and default is None else ()
        fields[name] = field._replace(choices=(*blank, *choices), is_switch=default is False)
    return fields


FIELDS = {**_NAMED, **_with_options(Request, OPTIONS)}


def choice_label(value: str) -> str:
    return str(localised(_CHOICES.get(value, value)))


def setting_label(setting: Setting) -> str:
    """An option, and any value for it, as the page calls them."""
    field = FIELDS.get(setting.option, Field(setting.option))
    if setting.value is None or field.is_switch:
        return str(localised(field.label))
    return f"{localised(field.label)}: {choice_label(setting.value) if field.choices else setting.value}"
