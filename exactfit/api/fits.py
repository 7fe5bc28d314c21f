"""Fit: what `exactfit.fit` returns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import sympy

from exactfit.data.dates.spellings import date_text
from exactfit.data.options import name_list
from exactfit.errors import OptionError
from exactfit.estimators.linear.regression import Regression
from exactfit.explain.display import DIGITS, precision
from exactfit.i18n import _
from exactfit.numbers.digits import checked_digits
from exactfit.numbers.value import Value
from exactfit.options import checked, in_language, one_of, several
from exactfit.problem.request import Request
from exactfit.render import Document
from exactfit.render.files import input_files
from exactfit.render.text import inline
from exactfit.stats import Statistics
from exactfit.stats.catalogue import Reference, quoted
from exactfit.stats.names import read_reference, read_references
from exactfit.stats.statistics import statistics_for

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from exactfit.api.verdicts import Verdicts
    from exactfit.check.report import Check

PLOT_KINDS = ("fit", "residuals", "rss", "qq", "influence")


class Fit:
    """A solved problem. Every number in it is a Value, and nothing is computed before it is asked for."""

    def __init__(self, statistics: Statistics, lang: str | None = None, inputs: Iterable[Any] = ()) -> None:
        self.statistics, self.lang = statistics, lang
        self.inputs = tuple(inputs)  # files that no output may replace

    @property
    def model(self) -> str:
        return self.statistics.model.text

    @property
    def params(self) -> dict[str, Value]:
        return self.statistics.estimate.params

    @property
    def n(self) -> int | None:
        """The number of observations; None for a fit over an interval."""
        return self.statistics.source.n

    @property
    def rank(self) -> int:
        return self.statistics.estimate.rank

    @checked
    def stat(self, name: str | sympy.Symbol) -> Value:
        """A statistic by its name in docs/statistics.md, such as "se(b)" or "predict(x=6)", or a formula."""
        return self.statistics[read_reference(self.statistics, str(name))]

    def _by_row(self, key: str) -> list[Value]:
        if self.statistics.problem.given:
            raise OptionError(_("Fitted values and residuals need the rows of the data."))
        return [self.statistics[key, row] for row in self.statistics.ordinals]

    def _references(self, names: str | Iterable[str]) -> dict[str, Reference]:
        return read_references(self.statistics, map(str, several(names)))

    @property
    def fitted(self) -> list[Value]:
        """The fitted values; for Ax = b, the projection of b."""
        return self._by_row("fitted")

    projection = fitted

    @property
    def residuals(self) -> list[Value]:
        return self._by_row("residual")

    @property
    def _regression(self) -> Regression:
        if not isinstance(self.statistics.estimate, Regression):
            raise OptionError(_("Only a linear least-squares fit has this."))
        return self.statistics.estimate

    @property
    def rss_expression(self) -> sympy.Expr:
        """The RSS as a SymPy polynomial in the parameters, or in a linearised model's coefficients."""
        return self._regression.expression(self._regression.polynomial)

    @property
    def normal_equations(self) -> list[sympy.Eq]:
        """The partial derivatives of `rss_expression`, set to zero."""
        fit = self._regression
        return [sympy.Eq(fit.expression(derivative), 0, evaluate=False) for derivative in fit.gradient]

    def _by_coefficient(self, values: Sequence[Value]) -> dict[str, Value]:
        return {
            symbol.name: value
            for symbol, value in zip(self.statistics.scale.coefficients, values, strict=True)
        }

    @property
    def particular(self) -> dict[str, Value]:
        """One solution. Every other is this plus a combination of `free_directions`."""
        return self._by_coefficient(self._regression.particular)

    @property
    def free_directions(self) -> list[dict[str, Value]]:
        return [self._by_coefficient(column) for column in self._regression.free.T.rows()]

    @property
    def minimum_norm(self) -> dict[str, Value]:
        return self._by_coefficient(self._regression.solution.minimum_norm.entries())

    @property
    def notes(self) -> list[str]:
        """Rows left out, the scale that was minimised, and the conventions used."""
        from exactfit.explain.remarks import all_remarks

        with in_language(self.lang):
            return [inline(remark) for remark in all_remarks(self.statistics)]

    @cached_property
    def _check(self) -> Check:
        from exactfit.check import cross_check

        with in_language(self.lang):
            return cross_check(self.statistics.solved)

    def check(self) -> Check:
        """The exact, high-precision and floating-point paths; `.ok` is the outcome."""
        return self._check

    @checked
    def summary(
        self,
        digits: int = DIGITS,
        *,
        places: int | None = None,
        stats: str | Iterable[str] = (),
        tables: str | Iterable[str] = (),
        check: bool = False,
        lang: str | None = None,
    ) -> Document:
        """One screen. `stats` adds statistics, and `tables` any of those in docs/statistics.md."""
        from exactfit.explain.summary import summary

        steps = summary(
            self.statistics,
            self.check() if check else None,
            precision(digits, places),
            self._references(stats),
            several(tables),
        )
        return Document(None, steps, inputs=self.inputs)

    @checked
    def table(self, kind: str, digits: int = DIGITS, *, places: int | None = None) -> Document:
        """One table alone, such as "anova" or "influence". See docs/statistics.md."""
        from exactfit.explain.tables import table_step

        return Document(
            None, [table_step(self.statistics, kind, precision(digits, places))], inputs=self.inputs
        )

    @checked
    def to_dict(
        self,
        digits: int = 15,
        *,
        stats: str | Iterable[str] = (),
        tables: str | Iterable[str] = (),
        exact: bool = False,
        check: bool = True,
    ) -> dict[str, Any]:
        """What --json prints. `exact` asks for closed forms however slow or long they are."""
        from exactfit.explain.records import fit_record
        from exactfit.explain.remarks import asked_remarks

        asked = self._references(stats)
        record = fit_record(self.statistics, checked_digits(digits), asked, several(tables), exact)
        remarks = ((name, each) for name in asked for each in asked_remarks(self.statistics, asked[name]))
        notes = [*self.notes, *(f"{name}: {inline(remark)}" for name, remark in remarks)]
        return {**record, "check": self.check().to_dict() if check else None, "notes": notes}

    @checked
    def derive(
        self,
        *,
        method: str | None = None,
        detail: str = "normal",
        lang: str | None = None,
        digits: int = DIGITS,
        places: int | None = None,
        predict: Any = None,
        stats: str | Iterable[str] = (),
        course: str | None = None,
        with_steps: str | Iterable[str] | None = (),
        without_steps: str | Iterable[str] | None = (),
        title: str | None = None,
    ) -> Document:
        """The worked solution. `predict` is a point such as "x=6" or {"x": 6}, or several."""
        from exactfit.explain.derivation import Presentation, fit_derivation

        forecasts = (f"predict({_point_text(point)})" for point in several(predict))
        asked = self._references([*forecasts, *several(stats)])
        added, left_out = tuple(several(with_steps)), tuple(several(without_steps))
        style = Presentation(method, detail, digits, places, course, added, left_out, title)
        steps = fit_derivation(self.statistics, self.check(), style, list(asked.values()))
        return Document(*steps, inputs=self.inputs)

    @checked
    def verify(
        self,
        claims: Mapping[str, object] | Sequence[str] | str,
        *,
        lang: str | None = None,
        causes: bool = True,
    ) -> Verdicts:
        """Judge printed figures, such as {"a": "3.4", "r2": "98.5%"}. See docs/verifying.md."""
        from exactfit.api.verdicts import Verdicts
        from exactfit.verify.judging import judge_claims

        return Verdicts(judge_claims(self.statistics, claims, causes), self.inputs)

    @checked
    def plot(
        self,
        kind: str = "fit",
        *,
        lang: str | None = None,
        bands: bool = True,
        params: str | sympy.Symbol | Iterable[str | sympy.Symbol] | None = None,
    ) -> Figure:
        """A matplotlib Figure of the "fit", or of another kind, such as "residuals". See docs/plots.md."""
        from exactfit.api.plotting import drawing
        from exactfit.render.pictures import figure

        return figure(drawing(self.statistics, one_of("kind", kind, PLOT_KINDS), bands, name_list(params)))

    def __repr__(self) -> str:
        return self.summary().text()

    def _repr_markdown_(self) -> str:
        return self.summary().markdown()


def _point_text(point: object) -> str:
    if isinstance(point, Mapping):
        return "; ".join(f"{quoted(str(name))}={date_text(value)}" for name, value in point.items())
    return date_text(point)


def fit_for(request: Request, lang: str | None) -> Fit:
    return Fit(statistics_for(request), lang, input_files(request.data))
