"""The labelled controls of the form."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from exactfit.i18n import _
from exactfit.web.fields import FIELDS, choice_label
from exactfit.web.markup import Html, markup, node, setter


def when(name: str, *values: str) -> dict[str, Any]:
    """The attribute of what is shown only while that field has one of these values."""
    return {"data_when": " ".join([name, *values])}


def part(name: str, selector: str = "div", **attributes: Any) -> Html:
    """A place that replies fill."""
    return node(selector, id=name, data_part=True, **attributes)


def control(name: str, quiet: bool = False, **attributes: Any) -> Html:
    """`quiet` keeps the label for screen readers alone."""
    field = FIELDS[name]
    label = node("span.unseen" if quiet else "span", field.label)
    if field.is_switch:
        return node("label.switch", node("input", type="checkbox", name=name), label, **attributes)
    if field.choices:
        options = (
            node("option", choice_label(each), value=each, selected=each == field.default)
            for each in field.choices
        )
        return node("label", label, node("select", options, name=name), **attributes)
    box = node(
        "textarea",
        field.default,
        name=name,
        aria_label=field.label,
        rows=field.lines,
        placeholder=field.example or None,
        spellcheck="false",
        autocapitalize="off",
        autocorrect="off",
    )
    # The text's twin lies behind it. It gives the box its height, and bears the underline of an error.
    twin = node("span", id=f"{name}-marks", data_twin=name, aria_hidden="true")
    return node(f"label.field-{name.rpartition('.')[2]}", label, node("span.box", twin, box), **attributes)


def tabs(selector: str, name: str, label: str, choices: Mapping[str, str], **attributes: Any) -> Html:
    buttons = (
        node(
            "label",
            node("input", type="radio", name=name, value=value, checked=not index),
            node("span", text),
        )
        for index, (value, text) in enumerate(choices.items())
    )
    return node(selector, buttons, role="radiogroup", aria_label=label, **attributes)


def file_box(name: str) -> Html:
    """Text, or in its place a file that was chosen or dropped."""
    chosen = node(
        "p.file",
        node("output", data_shows=f"{name}_name"),
        node(
            "button.plain",
            _("Remove the file"),
            type="button",
            data_set=f'{{"{name}_name": "", "{name}_file": ""}}',
            data_renews=name,
        ),
        data_unless=f"{name}_name",
    )
    chooser = node("label.button.plain", _("Open a file…"), node("input.unseen", type="file", data_file=name))
    hidden = [node("input", type="hidden", name=f"{name}_{each}") for each in ("name", "file")]
    return node(
        "div.drop",
        control(name, quiet=True, **when(f"{name}_name", "")),
        chosen,
        chooser,
        hidden,
        data_drop=name,
    )


def folded(title: str, *controls: Any, **attributes: Any) -> Html:
    return node(
        "details", node("summary", title, node("small")), node("div.fields", markup(controls)), **attributes
    )


def switches(name: str, chosen: Sequence[str], labels: Mapping[str, str]) -> Html:
    """Each adds its value to the lines of a field, or takes it away."""
    return markup(
        setter(
            "button.chip",
            label,
            {name: "\n".join(each for each in labels if (each in chosen) != (each == value))},
            id=f"{name}-{place}",
            aria_pressed=str(value in chosen).lower(),
        )
        for place, (value, label) in enumerate(labels.items())
    )
