"""The fields of the page's form. Each holds text. Options keep their names, after any task's prefix."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from exactfit.api.fits import PLOT_KINDS
from exactfit.exercises.assignment import ExerciseOptions
from exactfit.explain.courses import COURSES
from exactfit.explain.derivation import DETAILS, METHODS
from exactfit.i18n import _, localised
from exactfit.options import declared
from exactfit.problem.request import Request


class Field(NamedTuple):
    label: str
    example: str = ""  # shown while it is empty
    choices: tuple[str, ...] = ()
    lines: int = 1  # that it shows at least
    default: str = ""
    is_switch: bool = False
    is_list: bool = False  # an item on each line
    is_whole: bool = False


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
    "detail": Field(_("Detail"), choices=DETAILS, default="normal"),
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
    "range": Field(_("Cells"), "B3:D12"),
    "encoding": Field(_("Encoding"), "cp1251"),
    "decimal": Field(_("Decimal mark")),
    "missing": Field(_("Mark of a missing value"), "-9999"),
    "flag": Field(_("Mark after a figure"), "p"),
    "dates": Field(_("Dates")),
    "time_unit": Field(_("Unit of time")),
    "last_row": Field(_("The last row")),
    "symbols": Field(_("Letters in the data"), "k"),
    "exercise.model": Field(_("Equation, family or Ax = b"), default="y = a + b*x"),
    "exercise.values": Field(_("Values or ranges"), "x=1..6 b=2..3"),
    "exercise.variants": Field(_("Variants"), "25"),
    "exercise.rows": Field(_("Rows"), "6"),
    "exercise.seed": Field(_("Seed"), "1"),
    "exercise.unknowns": Field(_("Unknowns of Ax = b"), "2"),
    "exercise.ask": Field(_("Also ask for, one on each line"), "r2"),
    "exercise.like": Field(
        _("A table to take the ranges from"), _("Paste a table, or drop a file here"), lines=3
    ),
    "exercise.r2": Field(_("Strength of the fit, R²"), "0.8..0.9"),
    "exercise.data_places": Field(_("Decimal places of the data")),
    "exercise.measured": Field(_("Data as measured, with answers that are not neat")),
    "exercise.intro": Field(_("Opening line")),
    "exercise.layout": Field(_("Layout")),
    "mark.key": Field(_("The key"), _("Paste key.toml, or drop it here"), lines=4),
    "mark.table": Field(
        _("The table of answers"), _("Paste the students' answers, or drop a file here"), lines=4
    ),
    "mark.tolerance": Field(_("Also forgive an error of"), "1%"),
    "mark.notes": Field(_("A note for each student"), is_switch=True),
    "mark.sheet": Field(_("Sheet")),
    "mark.encoding": Field(_("Encoding"), "cp1251"),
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
    "slips": _("a slip for each variant"),
    "table": _("one table"),
    "brief": _("brief"),
    "normal": _("normal"),
    "full": _("full"),
}

# The interval has inputs of its own.
OPTIONS = [name for name, each in declared(Request).items() if each.option.help and name != "over"]
EXERCISE_OPTIONS = [
    name for name, each in declared(ExerciseOptions).items() if each.option.help and name != "symbols"
]


def _with_options(record: Any, names: list[str], prefix: str = "") -> Mapping[str, Field]:
    """An option that has no short label goes by its help."""
    fields = {}
    for name in names:
        about, default, _hint, choices = each = declared(record)[name]
        field = _NAMED.get(prefix + name) or _NAMED.get(name) or Field(about.help or name)
        fields[prefix + name] = field._replace(
            choices=(*(("",) if choices and default is None else ()), *choices),
            is_switch=default is False,
            is_list=about.repeats == "as a list",
            is_whole=each.is_whole,
            default=default if choices and default else "",
        )
    return fields


FIELDS = {
    **_NAMED,
    **_with_options(Request, OPTIONS),
    **_with_options(ExerciseOptions, EXERCISE_OPTIONS, "exercise."),
}


def choice_label(value: str) -> str:
    return str(localised(_CHOICES.get(value, value)))


def setting_label(field: Field, value: str | None) -> str:
    """An option, and any value for it, as the page calls them."""
    if value is None or field.is_switch:
        return str(localised(field.label))
    return f"{localised(field.label)}: {choice_label(value) if field.choices else value}"
