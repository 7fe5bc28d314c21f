"""HTML in which text stays text unless it is marked as Html."""

from __future__ import annotations

import json
from collections.abc import Iterable
from html import escape
from typing import Any

from exactfit.explain.steps import Content
from exactfit.i18n import localised
from exactfit.render import html

_VOID = ("input", "link", "meta")


class Html(str):
    """Markup of our own making."""


def markup(*children: Any) -> Html:
    """Lists are joined, and None and False are left out."""
    return Html("".join(map(_written, children)))


def _written(child: Any) -> str:
    if isinstance(child, Html):
        return child
    if child is None or child is False:
        return ""
    if isinstance(child, Iterable) and not isinstance(child, str):
        return markup(*child)
    return escape(str(localised(child)))


def node(selector: str, /, *children: Any, **attributes: Any) -> Html:
    """node("p.note", "text", data_when="view fit"). True is an attribute with no value."""
    name, *classes = selector.split(".")
    given = {"class": " ".join(filter(None, classes)) or None, **attributes}
    opening = "".join(
        f" {key.rstrip('_').replace('_', '-')}"
        + ("" if value is True else f'="{escape(str(localised(value)))}"')
        for key, value in given.items()
        if value is not None and value is not False
    )
    return Html(f"<{name}{opening}>" + ("" if name in _VOID else f"{markup(*children)}</{name}>"))


def typeset(content: Content) -> Html:
    return Html(html.inline(content))


def setter(selector: str, label: Any, values: dict[str, str], **attributes: Any) -> Html:
    """A button that fills in fields of the form."""
    return node(selector, label, type="button", data_set=json.dumps(values, ensure_ascii=False), **attributes)
