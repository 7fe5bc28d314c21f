"""The cards in which each task is set."""

from __future__ import annotations

from exactfit.comparison.entrants import FAMILY_LABELS
from exactfit.data.options import ReadOptions
from exactfit.i18n import _, in_each_language, localised
from exactfit.model.families import FAMILIES
from exactfit.options import declared
from exactfit.web.controls import control, file_box, folded, part, tabs, when
from exactfit.web.fields import EXERCISE_OPTIONS, OPTIONS
from exactfit.web.form import OPTIONS_OF
from exactfit.web.markup import Html, markup, node


def data_card() -> Html:
    kinds = {"table": _("Table"), "system": "Ax = b", "interval": _("Interval"), "given": _("Sums")}
    return node(
        "section.card",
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


def _family_list(field: str, *more: Html) -> Html:
    own = node("option", _("own equation"), value="", hidden=True)
    options = [own, map(_family, FAMILY_LABELS), more]
    return node(
        "select", options, id=f"{field}-family", data_field=field, data_follows=True, aria_label=_("Family")
    )


def model_card() -> Html:
    return node(
        "section.card",
        node("div.heading", node("h2", _("Model")), _family_list("model")),
        control("model", quiet=True),
        part("model-fault", role="alert"),
        part("typeset", "div.paper"),
        part("columns", "div.row"),
        **when("kind", "table", "interval", "given"),
    )


def options_card() -> Html:
    def controls(names: list[str]) -> list[Html]:
        kinds = {name: [kind for kind, own in OPTIONS_OF.items() if name in own] for name in names}
        return [control(name, **when("kind", *kinds[name])) for name in names]

    reading = [
        name for name in OPTIONS if name in declared(ReadOptions) or name in ("x", "y", "drop", "where")
    ]
    return node(
        "section.card.folds",
        part("options-fault", role="alert"),
        node("input", type="hidden", name="dropped"),
        folded(
            _("Weights, constraints and more"), controls([name for name in OPTIONS if name not in reading])
        ),
        folded(_("Reading the data"), controls(reading)),
        folded(_("Rounding"), control("digits"), control("places")),
    )


def exercise_cards() -> Html:
    def controls(*names: str) -> list[Html]:
        return [control(f"exercise.{name}") for name in names]

    first = ("values", "variants", "rows", "seed", "ask")
    sheets = (
        "title",
        "intro",
        "layout",
        "places",
        "course",
        "method",
        "detail",
        "with_steps",
        "without_steps",
    )
    reading = [name for name in EXERCISE_OPTIONS if name in declared(ReadOptions)]
    others = [name for name in EXERCISE_OPTIONS if name not in (*first, *sheets, *reading, "like")]
    return markup(
        node(
            "section.card",
            node(
                "div.heading",
                node("h2", _("Model")),
                _family_list("exercise.model", node("option", "Ax = b", value="Ax=b")),
            ),
            control("exercise.model", quiet=True),
            controls("values"),
            node("div.row", controls("variants", "rows", "seed")),
            controls("ask"),
            part("to-marking"),
        ),
        node(
            "section.card.folds",
            folded(_("The data"), controls(*others)),
            folded(_("Sheets and solutions"), controls(*sheets)),
            folded(_("Like a table of your own"), file_box("exercise.like"), controls(*reading)),
        ),
    )


def marking_cards() -> Html:
    return markup(
        node("section.card", node("div.heading", node("h2", _("The key"))), file_box("mark.key")),
        node(
            "section.card",
            node("div.heading", node("h2", _("The table of answers"))),
            file_box("mark.table"),
            control("mark.tolerance"),
            control("mark.notes"),
        ),
        node(
            "section.card.folds",
            folded(_("Reading the data"), control("mark.sheet"), control("mark.encoding")),
        ),
    )
