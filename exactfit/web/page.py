"""The page's HTML, with all its words in each language, and the files beside it."""

from __future__ import annotations

import json
from pathlib import Path

from exactfit.data.options import ReadOptions
from exactfit.i18n import LANGUAGES, _, current_language, language
from exactfit.options import declared
from exactfit.render import html
from exactfit.render.files import DOCUMENTS
from exactfit.web.controls import control, folded, part, tabs, when
from exactfit.web.examples import EXAMPLES, said
from exactfit.web.inputs import data_card, exercise_cards, marking_cards, model_card, options_card
from exactfit.web.limits import MOST_BYTES, MOST_SECONDS, POLICY, TOO_LARGE
from exactfit.web.markup import Html, markup, node
from exactfit.web.teaching import SHEETS

STATIC = Path(__file__).with_name("static")

_LANGUAGE_NAMES = {"en": "English", "ru": "Русский"}
_OF_ONE_TABLE = (
    *declared(ReadOptions),
    "x",
    "y",
    "drop",
    "dropped",
    "where",
    "counts",
)  # cleared for a new table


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
        node(
            "main",
            node("div.inputs", data_card(), model_card(), options_card(), **when("task", "solve")),
            node("div.inputs", exercise_cards(), **when("task", "exercise")),
            node("div.inputs", marking_cards(), **when("task", "mark")),
            _results(in_browser),
        ),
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
        node("button.plain", name, type="button", data_example=json.dumps(said(each), ensure_ascii=False))
        for name, each in EXAMPLES.items()
    )
    languages = (
        node("option", _LANGUAGE_NAMES[code], value=code, lang=code, selected=code == current_language())
        for code in LANGUAGES
    )
    return node(
        "header",
        node("h1", "exactfit"),
        tabs(
            "nav.segments",
            "task",
            _("What to do"),
            {"solve": _("Solve"), "exercise": _("Set an exercise"), "mark": _("Mark a class")},
        ),
        node(
            "div.tools",
            node(
                "details.menu",
                node("summary.button.plain", _("Examples")),
                node("div", examples),
                id="examples",
                **when("task", "solve"),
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


def _results(in_browser: bool) -> Html:
    views = {
        "fit": _("Fit"),
        "solution": _("Solution"),
        "check": _("Check an answer"),
        "compare": _("Compare"),
    }
    above = [
        tabs("div.tabs", "view", _("What to show"), views),
        node(
            "div.settings",
            node("div.row", map(control, ("course", "method", "detail"))),
            folded(
                _("Forecast, title and steps"),
                map(control, ("predict", "title", "with_steps", "without_steps")),
            ),
            **when("view", "solution"),
        ),
        node("div.settings", control("answer"), **when("view", "check")),
        node("div.settings", node("div.row", control("models"), control("only")), **when("view", "compare")),
    ]
    tables = node("input", type="hidden", name="tables")
    search = [control("search"), part("found", "div.paper"), part("switches"), tables]
    below = [
        node("div.settings.after", search, **when("view", "fit")),
        node("div.settings.after", control("stats"), **when("view", "fit", "solution")),
    ]
    return node(
        "section.card.results",
        node("div", above, **when("task", "solve")),
        tabs("div.tabs", "exercise.view", _("What to show"), SHEETS, **when("task", "exercise")),
        node(
            "div.saving",
            node("div", control("plot", **when("view", "fit")), **when("task", "solve")),
            node("button.plain", _("Copy LaTeX"), type="button", data_action="latex"),
            node("details.menu", node("summary.button.plain", _("Download")), _downloads(in_browser)),
            node("button.plain", _("Print"), type="button", data_action="print"),
        ),
        part("download-fault", role="alert"),
        part("result", "article.paper"),
        node("div", below, **when("task", "solve")),
    )


def _downloads(in_browser: bool) -> Html:
    formats = {".tex": "LaTeX", ".html": "HTML", ".md": "Markdown", ".txt": _("Text")}
    if not in_browser:
        formats |= {".docx": "Word", ".pdf": _("PDF, by TeX")}
    archives = {
        f"exercise-{DOCUMENTS[extension]}.zip": _("All files: {format}", format=label)
        for extension, label in formats.items()
        if extension not in (".md", ".txt")
    }
    files = {
        "exercise": {**archives, "key.toml": _("The key"), "moodle.xml": "Moodle XML"},
        "mark": {"marks.xlsx": "Excel", "marks.csv": "CSV"},
    }

    def buttons(labels: dict[str, str]) -> list[Html]:
        return [
            node("button.plain", label, type="button", data_download=name) for name, label in labels.items()
        ]

    lacking = _("Word and TeX's PDF need exactfit on your computer. For a PDF, use Print.")
    own = (node("div", buttons(labels), **when("task", task)) for task, labels in files.items())
    return node("div", own, buttons(formats), in_browser and node("p.note", lacking))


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
