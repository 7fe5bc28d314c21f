"""Messages in the reader's language, through gettext."""

from __future__ import annotations

import gettext
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "ru")

_language: ContextVar[str] = ContextVar("language", default="en")


def current_language() -> str:
    return _language.get()


@contextmanager
def language(code: str | None) -> Iterator[None]:
    """Speak `code` inside the block, in this thread only. None keeps the language in force."""
    token = _language.set(code or _language.get())
    try:
        yield
    finally:
        _language.reset(token)


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    """The catalogues of all packages, chained."""
    chain = gettext.NullTranslations()
    for path in sorted(Path(__file__).parent.glob(f"locale/{code}/LC_MESSAGES/*.mo")):
        with path.open("rb") as file:
            chain.add_fallback(gettext.GNUTranslations(file))
    return chain


class Message(str):
    """Text that remembers its template, so a note made in one language can be shown in another."""

    template: str
    plural: str | None
    fields: dict[str, Any]

    def __new__(cls, template: str, plural: str | None, fields: dict[str, Any]) -> Message:
        catalogue = _catalogue(_language.get())
        form = catalogue.ngettext(template, plural, fields["n"]) if plural else catalogue.gettext(template)
        self = super().__new__(cls, form.format_map({key: localised(item) for key, item in fields.items()}))
        self.template, self.plural, self.fields = template, plural, fields
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, (self.template, self.plural, self.fields)


def _(template: str, /, **fields: Any) -> Message:
    """Translate `template` and fill its {fields}. Users' text goes in fields, never in the template."""
    return Message(template, None, fields)


def ngettext(singular: str, plural: str, n: int, /, **fields: Any) -> Message:
    """Like `_`, for a template that depends on the count {n}."""
    return Message(singular, plural, {"n": n, **fields})


def localised(text: Any) -> Any:
    """A Message said again in the language now in force; anything else unchanged."""
    return Message(text.template, text.plural, text.fields) if isinstance(text, Message) else text


def joined(parts: Iterable[object], separator: str = ", ") -> Message:
    """Join messages so that each can still change its language."""
    fields = {f"part{index}": part for index, part in enumerate(parts)}
    return Message(separator.join(f"{{{key}}}" for key in fields) or "{none}", None, fields or {"none": ""})
