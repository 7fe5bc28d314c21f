"""The form as the page sends it."""

from __future__ import annotations

import base64
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from exactfit.data.readers.upload import Upload
from exactfit.errors import DataError, OptionError
from exactfit.i18n import _
from exactfit.web.fields import FIELDS, OPTIONS, Field

TASKS = {"solve": "", "exercise": "exercise.", "mark": "mark."}  # and the prefix of each one's fields

# The options that each kind of problem has. Those of the other kinds keep their text, and are not read.
_OF_ANY = ("constraints", "symbols", "alpha", "confidence", "decimal")
OPTIONS_OF = {
    "table": OPTIONS,
    "system": [*_OF_ANY, "weights", "loss"],
    "interval": [*_OF_ANY, "params", "constants", "weights", "direct", "start"],
    "given": [*_OF_ANY, "params", "constants", "x", "y"],
}


@dataclass(frozen=True)
class Form:
    """The fields of one task, without their prefix. It can be the key of a cache."""

    task: str
    lang: str
    texts: tuple[tuple[str, str], ...]

    @staticmethod
    def of(texts: Mapping[str, str]) -> Form:
        task = texts["task"] if texts.get("task") in TASKS else "solve"
        prefix = TASKS[task]
        own = {name.removeprefix(prefix): text for name, text in texts.items() if name.startswith(prefix)}
        return Form(task, texts.get("lang", ""), ()).having(own)

    def __getitem__(self, name: str) -> str:
        return dict(self.texts).get(name, "")

    def on_page(self, name: str) -> str:
        return TASKS[self.task] + name

    def field(self, name: str) -> Field | None:
        """None if this task, or this kind of problem, has no such field."""
        is_idle = self.task == "solve" and name in OPTIONS and name not in OPTIONS_OF[self.kind]
        return None if is_idle else FIELDS.get(self.on_page(name))

    def having(self, texts: Mapping[str, str]) -> Form:
        merged = {**dict(self.texts), **texts}
        return Form(self.task, self.lang, tuple(sorted(pair for pair in merged.items() if pair[1].strip())))

    def without(self, names: Collection[str]) -> Form:
        return Form(self.task, self.lang, tuple(pair for pair in self.texts if pair[0] not in names))

    def lines(self, name: str) -> list[str]:
        return [line.strip() for line in self[name].splitlines() if line.strip()]

    def whole(self, name: str) -> int | None:
        if text := self[name].strip():
            if not re.fullmatch(r"-?[0-9]{1,9}", text):
                message = _("{name}: a whole number is wanted.", name=FIELDS[self.on_page(name)].label)
                raise OptionError(message, self[name], (0, len(self[name])))
            return int(text)
        return None

    def upload(self, name: str) -> Upload | None:
        """The file that was dropped on a field, or else the field's text."""
        if self[f"{name}_name"]:
            try:
                return Upload(self[f"{name}_name"], base64.b64decode(self[f"{name}_file"]))
            except ValueError:
                raise DataError(_("The link is damaged, or was cut short.")) from None
        return Upload.pasted(self[name]) if self[name] else None

    @property
    def kind(self) -> str:
        return self["kind"] if self["kind"] in OPTIONS_OF else "table"

    def needed(self, name: str) -> str:
        if not self[name]:
            raise DataError(_("Fill in “{name}”.", name=FIELDS[self.on_page(name)].label))
        return self[name]

    def options(self, names: Iterable[str]) -> dict[str, Any]:
        """Those that are filled in, as the API takes them."""
        options: dict[str, Any] = {}
        for name in names:
            if self[name] and (field := self.field(name)):
                text = self.lines(name) if field.is_list else "; ".join(self.lines(name))
                options[name] = field.is_switch or (self.whole(name) if field.is_whole else text)
        return options
