"""The page's HTML, with all its words in each language, and the files beside it."""

from __future__ import annotations

import json
from pathlib import Path

from exactfit.comparison.entrants import FAMILY_LABELS
from exactfit.data.options import ReadOptions
from exactfit.i18n import LANGUAGES, _, current_language, in_each_language, language, localised
from exactfit.model.families import FAMILIES
from exactfit.options import declared
from exactfit.render import html
from exactfit.web.controls import control, file_box, folded, part, tabs, when
from exactfit.web.examples import EXAMPLES, said
from exactfit.web.fields import OPTIONS
from exactfit.web.form import OPTIONS_OF
from exactfit.web.limits import MOST_BYTES, MOST_SECONDS, POLICY, TOO_LARGE
from exactfit.web.markup import Html, markup, node

STATIC = Path(__file__).with_name("static")

_LANGUAGE_NAMES = {"en": "English", "ru": "Русский"}
_OF_ONE_TABLE = (*declared(ReadOptions), "x", "y", "drop", "where", "counts")  # cleared for a new table


def page_files(in_browser: bool) -> dict[str, bytes]:
    """By name. `in_browser` is the exported site, where Pyodide takes the server's place."""
    files = {path.name: path.read_bytes() for path in STATIC.iterdir() if path.is_file()}
    engine = STATIC / ("browser" if in_browser else "served")
    files |= {path.name: path.read_bytes() for path in engine.iterdir()}
    files["paper.css"] = f".paper {{{html.STYLE}}}\n".encode()
    return {**files, "index.html": _page(in_browser).encode()}


def _page(in_browser: bool) -> str:
    bodies, unstarted = [], []
    for code in LANGUAGES:
        with language(code):
            bodies.append(
                node(
                    "template", _body(in_browser), lang=code, data_title=_("exactfit: least squares, exactly")
                )
            )
            unstarted.append(
                node(
                    "p",
                    _("This page needs JavaScript, a recent browser and a web server: a file will not do."),
                    lang=code,
                )
            )
    head = [
        node("meta", charset="utf-8"),
        node("meta", http_equiv="Content-Security-Policy", content=POLICY),
        node("meta", name="viewport", content="width=device-width, initial-scale=1"),
        node("meta", name="referrer", content="no-referrer"),
        node("title", "exactfit"),
        node("link", rel="icon", href="icon.svg"),
        *(node("link", rel="stylesheet", href=f"{name}.css") for name in ("paper", "page", "results")),
        node("script", type="module", src="page.js"),
    ]
    form = node(
        "form",
        node("div.unstarted", unstarted),
        autocomplete="off",
        data_most_bytes=MOST_BYTES,
        data_most_seconds=MOST_SECONDS,
        data_of_table=" ".join(_OF_ONE_TABLE),
    )
    return "<!DOCTYPE html>\n" + node("html", node("head", head), node("body", form, bodies), lang="en")


def _body(in_browser: bool) -> Html:
    privacy = (
        _("Everything is worked out in this browser. Your data are sent nowhere.")
        if in_browser
        else _("Everything is worked out on this computer.")
    )
    return markup(
        _header(),
        node("main", node("div.inputs", _data(), _model(), _options()), _results(in_browser)),
        node("footer", privacy),
        _status(in_browser),
        node(
            "dialog",
            node(
                "label",
                node("span", _("The browser did not allow copying. Copy this text:")),
                node("textarea", readonly=True, rows=8),
            ),
            node("button", _("Close"), type="button", data_action="close"),
        ),
    )


def _header() -> Html:
    examples = (
        node("option", name, value=json.dumps(said(each), ensure_ascii=False))
        for name, each in EXAMPLES.items()
    )
    languages = (
        node("option", _LANGUAGE_NAMES[code], value=code, lang=code, selected=code == current_language())
        for code in LANGUAGES
    )
    return node(
        "header",
        node("h1", "exactfit", node("small", _("Least squares, exactly."))),
        node(
            "div.tools",
            node(
                "select.plain",
                node("option", _("Examples"), value="", hidden=True),
                examples,
                id="examples",
                aria_label=_("Examples"),
            ),
            node("button.plain", _("Copy link"), type="button", data_action="link"),
            node("select.plain", languages, name="lang", id="lang", aria_label=_("Language")),
            node(
                "button.plain",
                "◐",
                type="button",
                data_action="theme",
                aria_label=_("Light or dark"),
                title=_("Light or dark"),
            ),
        ),
    )


def _data() -> Html:
    kinds = {"table": _("Table"), "system": "Ax = b", "interval": _("Interval"), "given": _("Sums")}
    return node(
        "section",
        node(
            "div.heading",
            node("h2", _("Data")),
            tabs("div.segments", "kind", _("The kind of problem"), kinds),
        ),
        node("div", file_box("data"), **when("kind", "table")),
        node("div", control("matrix"), control("right"), **when("kind", "system")),
        node(
            "div",
            control("function"),
            node("div.row", map(control, ("variable", "low", "high"))),
            **when("kind", "interval"),
        ),
        node("div", control("given"), **when("kind", "given")),
        part("data-fault", role="alert"),
        part("grid"),
    )


def _family(name: str) -> list[Html]:
    """Its name in the other language is known to the list, but not offered."""
    text = f"{localised(FAMILY_LABELS[name])}: {FAMILIES[name].format(*'abcd', x='x').replace('*', '·')}"
    own, spellings = localised(FAMILY_LABELS[name]), in_each_language(FAMILY_LABELS[name])
    return [node("option", text, value=str(each), hidden=each != own) for each in dict.fromkeys(spellings)]


def _model() -> Html:
    families = map(_family, FAMILY_LABELS)
    picker = node(
        "select",
        node("option", _("own equation"), value="", hidden=True),
        families,
        id="family",
        data_field="model",
        data_follows=True,
        aria_label=_("Family"),
    )
    return node(
        "section",
        node("div.heading", node("h2", _("Model")), picker),
        control("model", quiet=True),
        part("model-fault", role="alert"),
        part("typeset", "div.paper"),
        part("columns", "div.row"),
        **when("kind", "table", "interval", "given"),
    )


def _options() -> Html:
    def controls(names: list[str]) -> list[Html]:
        kinds = {name: [kind for kind, own in OPTIONS_OF.items() if name in own] for name in names}
        return [control(name, **when("kind", *kinds[name])) for name in names]

    reading = [
        name for name in OPTIONS if name in declared(ReadOptions) or name in ("x", "y", "drop", "where")
    ]
    return node(
        "section.folds",
        folded(
            _("Weights, constraints and more"), controls([name for name in OPTIONS if name not in reading])
        ),
        folded(_("Reading the data"), controls(reading)),
        folded(_("Rounding"), control("digits"), control("places")),
    )


def _results(in_browser: bool) -> Html:
    views = {
        "fit": _("Fit"),
        "solution": _("Solution"),
        "check": _("Check an answer"),
        "compare": _("Compare"),
    }
    return node(
        "section.results",
        tabs("div.tabs", "view", _("What to show"), views),
        node(
            "div.settings",
            node("div.row", control("course"), control("method"), control("detail", "normal")),
            folded(
                _("Forecast, title and steps"),
                map(control, ("predict", "title", "with_steps", "without_steps")),
            ),
            **when("view", "solution"),
        ),
        node("div.settings", control("answer"), **when("view", "check")),
        node("div.settings", node("div.row", control("models"), control("only")), **when("view", "compare")),
        _saving(in_browser),
        part("result", "article.paper", tabindex="-1"),
        node(
            "div.settings.after",
            control("search"),
            part("found", "div.paper"),
            part("switches"),
            node("input", type="hidden", name="tables"),
            **when("view", "fit"),
        ),
        node("div.settings.after", control("stats"), **when("view", "fit", "solution")),
    )


def _saving(in_browser: bool) -> Html:
    formats = {".tex": "LaTeX", ".html": "HTML", ".md": "Markdown", ".txt": _("Text")}
    if not in_browser:
        formats |= {".docx": "Word", ".pdf": _("PDF, by TeX")}
    downloads = [
        node("button.plain", label, type="button", data_download=extension)
        for extension, label in formats.items()
    ]
    if in_browser:
        downloads.append(
            node("p.note", _("Word and TeX's PDF need exactfit on your computer. For a PDF, use Print."))
        )
    return node(
        "div",
        node(
            "div.saving",
            control("plot", **when("view", "fit")),
            node("button.plain", _("Copy LaTeX"), type="button", data_action="latex"),
            node("details.menu", node("summary.button.plain", _("Download")), node("div", downloads)),
            node("button.plain", _("Print"), type="button", data_action="print"),
        ),
        part("download-fault", role="alert"),
    )


def _status(in_browser: bool) -> Html:
    cancel = node("button", _("Cancel"), type="button", data_action="cancel")
    again = node("button", _("Try again"), type="button", data_action="again")
    lost = (
        _("exactfit could not be loaded, or ran out of memory.")
        if in_browser
        else _("exactfit gave no answer. Is “exactfit web” still running?")
    )
    states = {
        "loading": [_("Loading exactfit…"), node("progress", aria_label=_("Loading exactfit…"))],
        "working": [_("Working…"), cancel],
        "cancelled": [_("Cancelled."), again],
        "overdue": [
            _("Stopped after {seconds} s. The command has no such limit.", seconds=MOST_SECONDS),
            again,
        ],
        "failed": [lost, again],
        "too-large": [TOO_LARGE],
        "copied": [_("Copied.")],
        "long-link": [_("These data are too long for a link. They are kept if you reload.")],
        "bad-link": [_("The link is damaged, or was cut short.")],
    }
    return node(
        "div.status",
        (node("p", words, data_status=name, hidden=True) for name, words in states.items()),
        role="status",
    )
