"""The form as the page sends it, and the problem that it poses."""

from __future__ import annotations

import base64
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from exactfit.data.readers.upload import Upload
from exactfit.errors import DataError, OptionError
from exactfit.i18n import _
from exactfit.model.families import family_equation, names_a_family
from exactfit.options import declared
from exactfit.problem.request import Request, request_for
from exactfit.problem.systems import SYSTEM_OPTIONS, equations_request, system_request
from exactfit.web.fields import FIELDS, OPTIONS

# The fields that each kind of problem has. Those of the other kinds keep their text, and are not read.
_OF_ANY_MODEL = ("constraints", "params", "constants", "symbols", "alpha", "confidence", "decimal")
OPTIONS_OF = {
    "table": OPTIONS,
    "system": [
        name for name in OPTIONS if name in SYSTEM_OPTIONS and name in (*_OF_ANY_MODEL, "weights", "loss")
    ],
    "interval": [*_OF_ANY_MODEL, "weights", "direct", "start"],
    "given": [*_OF_ANY_MODEL, "x", "y"],
}
_INPUTS = (
    "kind", "data", "data_file", "data_name", "matrix", "right", "function", "variable", "low", "high",
    "given", "model",
)  # fmt: skip


@dataclass(frozen=True)
class Form:
    texts: tuple[tuple[str, str], ...]

    @staticmethod
    def of(texts: Mapping[str, str]) -> Form:
        return Form(tuple(sorted((name, text) for name, text in texts.items() if text.strip())))

    def __getitem__(self, name: str) -> str:
        return dict(self.texts).get(name, "")

    def lines(self, name: str) -> list[str]:
        return [line.strip() for line in self[name].splitlines() if line.strip()]

    def whole(self, name: str) -> int | None:
        if text := self[name].strip():
            if not re.fullmatch(r"-?[0-9]{1,9}", text):
                message = _("{name}: a whole number is wanted.", name=FIELDS[name].label)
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

    @property
    def problem(self) -> Form:
        """Without the fields that only shape the output."""
        return Form(tuple(pair for pair in self.texts if pair[0] in (*_INPUTS, *OPTIONS, "lang")))

    @property
    def options(self) -> dict[str, Any]:
        names = [name for name in OPTIONS_OF[self.kind] if self[name]]
        if self["model"] and not names_a_family(self["model"]):  # an equation names its own columns
            names = [name for name in names if name not in ("x", "y")]
        return {name: self._option(name) for name in names}

    def _option(self, name: str) -> Any:
        if FIELDS[name].is_switch:
            return True
        lines = self.lines(name)
        return lines if declared(Request)[name].option.repeats == "as a list" else "; ".join(lines)

    @property
    def model(self) -> str:
        return self["model"] or "linear"

    def request(self) -> Request:
        """Only an Upload goes in as data, so no text of the page can be taken for a path."""
        options = self.options
        if self.kind == "system":
            return self._system(options)
        if self.kind == "interval":
            variable = self["variable"].strip() or "x"
            over = {variable: (self._needed("low"), self._needed("high"))}
            return request_for(self._approximation(variable), None, {**options, "over": over})
        if self.kind == "given":
            figures = re.split(r"[;\n]|,?\s+(?<=[\d,]\s)(?=[^\W\d][^=;\n]*=)", self._needed("given"))
            given = [figure.strip(" ,") for figure in figures if figure.strip()]
            return request_for(self.model, None, {**options, "given": given})
        upload = self.upload("data")
        return request_for(self.model, upload, options)

    def _needed(self, name: str) -> str:
        if not self[name]:
            raise DataError(_("Fill in “{name}”.", name=FIELDS[name].label))
        return self[name]

    def _system(self, options: dict[str, Any]) -> Request:
        matrix = self._needed("matrix")
        if weights := options.get("weights"):
            options["weights"] = re.split(r"\s*;\s*" if ";" in weights else r"[,\s]+", weights)
        if "=" not in matrix or self["right"]:
            return system_request(matrix, self._needed("right"), options)
        return equations_request(matrix if re.search(r"[\[\\]", matrix) else self.lines("matrix"), options)

    def _approximation(self, variable: str) -> str:
        """The function in the place of the model's response."""
        model = (
            family_equation(self.model, [variable], "y").text if names_a_family(self.model) else self.model
        )
        return f"{self._needed('function').rpartition('=')[2]} = {model.rpartition('=')[2]}"
