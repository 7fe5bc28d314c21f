"""What each tab shows. A view gives the document to download, and fills in the parts of the page."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

from exactfit.api.fits import PLOT_KINDS, Fit
from exactfit.api.plotting import drawing
from exactfit.data.options import name_list
from exactfit.data.table import CellTable
from exactfit.errors import DataError, ExactFitError, OptionError, Place
from exactfit.explain.derivation import Presentation, general_derivation
from exactfit.explain.display import DIGITS
from exactfit.explain.steps import Plot, Step, Table
from exactfit.explain.tables import TABLES
from exactfit.i18n import _
from exactfit.model.families import family_name, names_a_family
from exactfit.options import one_of
from exactfit.problem.building import pose, with_table_read
from exactfit.problem.problem import Problem
from exactfit.problem.request import Request
from exactfit.render import Document, html
from exactfit.render.pictures import svg
from exactfit.stats.statistics import statistics_of
from exactfit.web import search
from exactfit.web.annotated import marked_answer, model_typeset
from exactfit.web.controls import switches
from exactfit.web.fields import FIELDS
from exactfit.web.form import Form
from exactfit.web.grid import grid
from exactfit.web.markup import Html, markup, node
from exactfit.web.posing import model_of, options_of, request_of


@dataclass
class Solving:
    """The stages of one problem. Each is kept, so another tab or more digits repeat none of them."""

    form: Form

    @cached_property
    def request(self) -> Request:
        request = with_table_read(request_of(self.form))
        return (
            request.having(data=request.data.renumbered()) if isinstance(request.data, CellTable) else request
        )

    @cached_property
    def problem(self) -> Problem:
        return pose(self.request)

    @cached_property
    def fit(self) -> Fit:
        if self.is_general:
            raise DataError(
                _("Paste a table, or type points. With no data, “Solution” gives the general formulas.")
            )
        return Fit(statistics_of(self.problem))

    @property
    def is_general(self) -> bool:
        return self.form.kind == "table" and self.request.data is None

    @property
    def is_solved(self) -> bool:
        return "fit" in vars(self)

    def parts(self, fault: Place | None) -> dict[str, Html]:
        """The input as it was read, as far as the stages have come."""
        request, problem, fit = (vars(self).get(name) for name in ("request", "problem", "fit"))
        parts = {}
        if problem and not problem.is_system:
            parts["typeset"] = model_typeset(problem.model)
        if request and self.form.kind == "table" and isinstance(request.data, CellTable):
            parts["grid"] = grid(request, fit and fit.statistics, fault)
            if names_a_family(model_of(self.form)) and len(request.data.headers) > 1:
                parts["columns"] = markup(self._column_choice(name, problem) for name in "xy")
        return parts

    def _column_choice(self, name: str, problem: Problem | None) -> Html:
        chosen = self.form[name]
        if problem and not chosen:
            used = problem.model.regressors if name == "x" else problem.model.left.names
            chosen = "\n".join(problem.model.variables.get(each, each) for each in used)
        headers = self.request.data.headers
        if name == "x" and len(headers) > 2 and family_name(model_of(self.form)) == "linear":  # takes several
            return node(
                "div.columns",
                node("span", FIELDS[name].label),
                switches(name, chosen.splitlines(), {each: each for each in headers}),
            )
        values = dict.fromkeys([*headers, chosen])
        options = (
            node("option", each.replace("\n", ", "), value=each, selected=each == chosen) for each in values
        )
        return node(
            "label",
            node("span", FIELDS[name].label),
            node("select", options, id=f"column-{name}", data_field=name),
        )


_OF_OUTPUT = (
    "view", "dropped", "digits", "places", "search", "stats", "tables", "plot", "course", "method", "detail",
    "predict", "title", "with_steps", "without_steps", "answer", "models", "only",
)  # fmt: skip
solving = lru_cache(maxsize=1)(Solving)


@dataclass
class View:
    form: Form
    is_downloaded: bool = False
    parts: dict[str, Html] = field(default_factory=dict)
    files: dict[str, Callable[[], bytes]] = field(default_factory=dict)  # to download, beside the document

    @property
    def solving(self) -> Solving:
        return solving(self.form.without(_OF_OUTPUT))

    @property
    def precision(self) -> dict[str, Any]:
        digits = self.form.whole("digits")
        return {"digits": DIGITS if digits is None else digits, "places": self.form.whole("places")}

    def shown(self, document: Document, *before: Html) -> Document:
        self.parts["result"] = markup(before, Html(html.body(document.title, document.steps, "svg")))
        return document


def _fit(view: View) -> Document:
    form = view.form
    view.parts["switches"] = switches(
        "tables", form.lines("tables"), {name: kind.title for name, kind in TABLES.items()}
    )
    fit = view.solving.fit
    view.parts["found"] = search.found(fit.statistics, form)
    asked: dict[str, Any] = {"stats": form.lines("stats"), "tables": form.lines("tables"), "check": True}
    opening, answer, *rest, check = fit.summary(**view.precision, **asked).steps
    # The page has the data and the model beside the answer, which can therefore come first.
    remarks = replace(opening, blocks=[block for block in opening.blocks if not isinstance(block, Table)])
    plots, picture = [], None
    try:
        shape = drawing(fit.statistics, one_of("plot", form["plot"] or "fit", PLOT_KINDS))
        if isinstance(shape, Plot):
            plots, shape = [Step("plot", "", [shape])], replace(shape, caption="")
        picture = node("figure", Html(svg(shape)))
    except ExactFitError as error:
        picture = node("p.note", error.message) if form["plot"] not in ("", "fit") else None
    above, below, last = (Html(html.body("", steps, "svg")) for steps in ([answer], rest, [remarks, check]))
    view.parts["result"] = markup(node("div.fitted", above), picture, below, node("div.remarks", last))
    return Document(None, [opening, answer, *plots, *rest, check])


def _solution(view: View) -> Document:
    form = view.form
    style = Presentation(
        method=form["method"] or None,
        detail=form["detail"] or "normal",
        course=form["course"] or None,
        with_steps=name_list(form["with_steps"]),
        without_steps=name_list(form["without_steps"]),
        title=form["title"] or None,
        **view.precision,
    )
    if view.solving.is_general:
        return view.shown(Document(*general_derivation(view.solving.problem, style)))
    fit = view.solving.fit
    return view.shown(fit.derive(**vars(style), predict=form.lines("predict"), stats=form.lines("stats")))


def _check(view: View) -> Document | None:
    from exactfit.explain.verdicts.sheets import verdict_steps
    from exactfit.verify.judging import judge_claims

    stats, text = view.solving.fit.statistics, view.form["answer"]
    if not text:
        view.parts["result"] = node(
            "p.note", _("Each figure of the text will be marked here, with the cause of any that is wrong.")
        )
        return None
    judgement = judge_claims(stats, [text], True)
    view.shown(
        Document(None, verdict_steps(judgement, DIGITS, beside_text=True)), marked_answer(text, judgement)
    )
    return Document(None, verdict_steps(judgement, DIGITS)) if view.is_downloaded else None


def _compare(view: View) -> Document:
    from exactfit.api.comparing import COURSES, compare
    from exactfit.comparison.entrants import SHARED_OPTIONS

    form, request = view.form, view.solving.request
    if form.kind != "table" or request.data is None:
        raise OptionError(_("Families are compared on a table of rows."))
    options = {name: value for name, value in options_of(form).items() if name in SHARED_OPTIONS}
    models = form.lines("models")
    with suppress(ExactFitError):  # the families need no model
        model = view.solving.fit.statistics.model
        if not names_a_family(model_of(form)) and len(model.left.names) == 1 and not model.implicit:
            models.append(model_of(form))
            options |= {
                "x": [model.variables[name] for name in model.regressors],
                "y": model.variables[next(iter(model.left.names))],
            }
    comparison = compare(request.data, models=models, only=form["only"] or None, **options)
    course = form["course"] if form["course"] in COURSES else None
    return view.shown(comparison.summary(**view.precision, course=course))


VIEWS: dict[str, Callable[[View], Document | None]] = {
    "fit": _fit,
    "solution": _solution,
    "check": _check,
    "compare": _compare,
}
