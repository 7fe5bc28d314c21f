"""Messages in the reader's language, through gettext.

In a template, {@decimal} and {@decimal=comma} name an option of the request, as the front in use spells it.
The value may be the name of a field.
"""

from __future__ import annotations

import gettext
import io
import pkgutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import chain
from string import Formatter
from typing import Any, NamedTuple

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
    if code == "en":
        return gettext.NullTranslations()
    return gettext.GNUTranslations(io.BytesIO(pkgutil.get_data("exactfit", f"locale/{code}.mo") or b""))


class Setting(NamedTuple):
    """An option that a message names, and the value that it suggests, if any."""

    option: str
    value: str | None

    def as_keyword(self) -> str:
        if self.value is None:
            return f"{self.option}=…"
        return f"{self.option}=True" if self.value == "True" else f'{self.option}="{self.value}"'


_spelling: ContextVar[Callable[[Setting], str]] = ContextVar("spelling", default=Setting.as_keyword)


@contextmanager
def options_spelt(spell: Callable[[Setting], str]) -> Iterator[None]:
    token = _spelling.set(spell)
    try:
        yield
    finally:
        _spelling.reset(token)


class _Fields(dict[str, Any]):
    def setting(self, key: str) -> Setting:
        option, _equals, value = key.removeprefix("@").partition("=")
        return Setting(option, str(self.get(value, value)) if value else None)

    def __missing__(self, key: str) -> str:
        if not key.startswith("@"):
            raise KeyError(key)
        return _spelling.get()(self.setting(key))


class Message(str):
    """Text that remembers its template, so a note made in one language can be shown in another."""

    template: str
    plural: str | None
    fields: dict[str, Any]

    def __new__(cls, template: str, plural: str | None, fields: dict[str, Any]) -> Message:
        catalogue = _catalogue(_language.get())
        form = catalogue.ngettext(template, plural, fields["n"]) if plural else catalogue.gettext(template)
        filled = _Fields({key: localised(item) for key, item in fields.items()})
        self = super().__new__(cls, form.format_map(filled))
        self.template, self.plural, self.fields = template, plural, fields
        return self

    @property
    def settings(self) -> list[Setting]:
        """The options that it names, also inside its fields."""
        keys = (key for _text, key, *_rest in Formatter().parse(self.template) if key and key[0] == "@")
        inner = (item.settings for item in self.fields.values() if isinstance(item, Message))
        return [*map(_Fields(self.fields).setting, keys), *chain.from_iterable(inner)]

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, (self.template, self.plural, self.fields)


def _(template: str, /, **fields: Any) -> Message:
    """Translate `template` and fill its {fields}. Users' text goes in fields, never in the template."""
    return Message(template, None, fields)


def later(template: str, /) -> Message:
    """A message whose fields are not known yet. `filled` gives them."""
    names = (key for _text, key, *_rest in Formatter().parse(template) if key)
    return Message(template, None, {name: f"{{{name}}}" for name in names})


def filled(message: Message, /, **fields: Any) -> Message:
    return Message(message.template, message.plural, {key: fields[key] for key in message.fields})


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


def in_each_language(text: str) -> list[str]:
    said = []
    for code in LANGUAGES:
        with language(code):
            said.append(str(localised(text)))
    return said
