"""Each course's own form of a solution: its steps in order, its method and its notation."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from exactfit.explain import russian
from exactfit.i18n import _
from exactfit.stats.catalogue import Sign


@dataclass(frozen=True)
class Course:
    """A step that does not suit a problem is left out, and one that another needs is put in."""

    steps: str  # kinds from `derivation.outline.STEPS`
    methods: tuple[str, ...] = ()  # the first that suits is taken, or else calculus
    signs: Mapping[str, Sign] = field(default_factory=dict)  # by the statistic's key
    line_signs: Mapping[str, Sign] = field(default_factory=dict)  # further ones for a straight line
    matrices: tuple[str, str, str] | None = None  # the letters of Ax ≈ b
    title: str | None = None
    builders: Mapping[str, str] = field(default_factory=dict)  # by kind: its own way to write a step
    rescaled_signs: Mapping[str, Sign] = field(default_factory=dict)  # where ln y or the like was fitted
    russian_signs: Mapping[str, Sign] = field(default_factory=dict)

    @property
    def kinds(self) -> list[str]:
        return self.steps.split()


NO_COURSE = Course("problem given rss derivatives solution minimum answer plot check")

COURSES = {
    "maths": Course(
        "problem given rss derivatives solution minimum answer plot", russian_signs=russian.MATHS
    ),
    "algebra": Course(
        "problem given design solution projection answer plot", ("matrix", "gauss"), matrices=("A", "x", "b")
    ),
    "statistics": Course(
        "problem scatter given solution answer interpretation correlation significance intervals asked "
        "residual_plot",
        ("centered", "matrix"),
        signs={
            "rss": Sign("SSE"),
            "tss": Sign("SST"),
            "ess": Sign("SSR"),
            "se": Sign("SE"),
            "se_mean": Sign("SE", _("mean")),
            "se_pred": Sign("SE", _("pred")),
            "se_inverse": Sign("SE"),
            "margin": Sign("ME"),
            "margin_inverse": Sign("ME"),
        },
        line_signs={"r2": Sign("r", "", 2), "df_resid": Sign("df")},
        russian_signs=russian.STATISTICS,
        matrices=("X", "β", "y"),
        builders={"answer": "linear.description:line_steps"},
    ),
    "econometrics": Course(
        "problem given solution answer plot residuals quality f_test t_tests intervals factors "
        "pair_correlations standardised factor_ranking partial_f asked conclusion",
        methods=("moments", "cramer"),
        title=_("Regression and correlation"),
        builders={
            "answer": "econometrics.equation:equation_steps",
            "residuals": "econometrics.equation:residual_steps",
            "quality": "econometrics.equation:quality_steps",
            "f_test": "econometrics.significance:f_test_steps",
            "t_tests": "econometrics.significance:t_test_steps",
            "asked": "econometrics.closing:forecast_steps",
        },
        signs={
            "r": Sign("R"),
            "df_model": Sign("m"),
            "df_resid": Sign("df"),
            "s": Sign("S", _("res")),
            "s2": Sign("S", _("res"), 2),
            "se": Sign("m", below=True),
            "se_r": Sign("m", "r"),
            "se_pred": Sign("m"),
            "t": Sign("t", below=True),
            "margin": Sign("Δ", below=True),
            "f": Sign("F", _("act")),
            "elasticity": Sign("Ē", below=True),
        },
        line_signs={"r": Sign("r")},
        rescaled_signs={
            "r2_original": Sign("R", "", 2),
            "adj_r2_original": Sign("R", _("adj"), 2),
            "f_original": Sign("F", _("act")),
            "mape_original": Sign("Ā"),
            "r2": Sign("R", _("lin"), 2),
            "adj_r2": Sign("R̄", _("lin"), 2),
            "f": Sign("F", _("lin")),
        },
    ),
    "lab": Course(
        "problem graph plot slope asked result",
        title=_("Processing of the measurements"),
        builders={"asked": "results:further_steps"},
        signs={
            "se": Sign("s", below=True, names="letter"),
            "var": Sign("var", names="letter"),
            "cov": Sign("cov", names="letter"),
            "margin": Sign("Δ", below=True),
            "t_crit": Sign("t"),
        },
    ),
}
