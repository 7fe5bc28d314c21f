"""Answer keys: TOML files of problems and the figures printed for them."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from exactfit.data.readers.brackets import is_points, points_in
from exactfit.data.readers.upload import Upload
from exactfit.errors import DataError, ExactFitError, LimitError, OptionError
from exactfit.i18n import _
from exactfit.options import declared
from exactfit.problem.request import Request, TypedColumns, request_for
from exactfit.problem.systems import equations_request, system_request
from exactfit.syntax.words import closest
from exactfit.verify.judging import Judgement

FORMAT = 1
MOST_PROBLEMS = 50_000

# What a problem may hold beside the options of a request. A TOML float arrives as text.
_ENTRIES: dict[str, tuple[type, ...]] = {
    "id": (str, int),
    "source": (str,),
    "model": (str,),
    "data": (str, dict, list),
    "A": (str, list),
    "b": (str, list),
    "equations": (str, list),
    "answer": (str, list, dict),
    "ask": (list,),
}


class _TypedFloat(str):
    """A TOML float, with the digits typed."""


@dataclass(frozen=True)
class KeyEntry:
    """One [[problem]]. Its faults come out only when it is used, so that they stop no other."""

    id: str
    fields: Mapping[str, Any]
    folder: Path | None  # None for a key that was given as text

    @property
    def file(self) -> Path | None:
        data = self.fields.get("data")
        if self.folder is None or not isinstance(data, str) or "\0" in data or is_points(data):
            return None
        return self.folder / data

    @property
    def answer(self) -> Any:
        if "answer" not in self.fields:
            raise OptionError(_("The problem has no {name}.", name="answer"))
        return self.fields["answer"]

    def request(self) -> Request:
        _refuse_unknown(self.fields, [*declared(Request), *_ENTRIES])
        system = self.fields.keys() & {"A", "b", "equations"}
        if system and (self.fields.keys() & {"model", "data"} or {"equations"} < system):
            raise OptionError(_("A problem has a model, or A and b, or equations; give one of these."))
        for name in ["equations"] if "equations" in system else ["A", "b"] if system else ["model"]:
            if name not in self.fields:
                raise OptionError(_("The problem has no {name}.", name=name))
        for name, value in self.fields.items():
            if not isinstance(value, _ENTRIES.get(name, object)):
                raise OptionError(_("{name} cannot be {value}.", name=name, value=repr(value)))
        options = {name: _numbers(value) for name, value in self.fields.items() if name not in _ENTRIES}
        if "equations" in system:
            return equations_request(self.fields["equations"], options)
        if system:
            return system_request(_numbers(self.fields["A"]), _numbers(self.fields["b"]), options)
        return request_for(self.fields["model"], self.file or self._own_data(), options)

    def _own_data(self) -> Any:
        data = self.fields.get("data")
        if not isinstance(data, str):
            return _columns(data)
        text = data if self.folder else Upload.pasted(data)  # a string would be looked for as a path
        if not points_in(text):
            raise OptionError(_("{name} cannot be {value}.", name="data", value=repr(data)))
        return text


class Key(NamedTuple):
    title: str | None
    entries: list[KeyEntry]


def _columns(columns: Any) -> Any:
    """A column is a list, or text as on the command line: "1..5". A list in their place is points."""
    if isinstance(columns, list):
        return _numbers(columns)
    if columns and any(isinstance(cells, str | int) for cells in columns.values()):
        return TypedColumns(
            f"{name}={'; '.join(map(str, cells)) if isinstance(cells, list) else cells}"
            for name, cells in columns.items()
        )
    return _numbers(columns)


@dataclass(frozen=True)
class JudgedProblem:
    """A problem of a key, judged, or else with the error that kept it from that."""

    id: str
    source: str | None
    judgement: Judgement | None = None
    error: ExactFitError | None = None

    @property
    def ok(self) -> bool:
        return self.judgement is not None and self.judgement.ok


def _numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _numbers(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_numbers, value))
    return Decimal(value) if isinstance(value, _TypedFloat) and value[-1].isdigit() else value


def _refuse_unknown(table: Mapping[str, Any], known: Collection[str]) -> None:
    for name in (name for name in table if name not in known):
        if meant := closest(name, known):
            raise OptionError(_("There is no entry {name}. Did you mean {meant}?", name=name, meant=meant))
        raise OptionError(
            _("There is no entry {name}. The entries are: {known}.", name=name, known=", ".join(known))
        )


def _broken(path: Path | str, text: str, error: tomllib.TOMLDecodeError) -> DataError:
    """The parser speaks only English, so only the place is taken from it."""
    lines = text.rstrip().split("\n")
    place = re.search(r"line (\d+), column (\d+)\)$", str(error))
    line, column = map(int, place.groups()) if place else (len(lines), len(lines[-1]) + 1)
    message = _(
        "{path} is not valid TOML at line {line}, column {column}. Close every bracket and quote, "
        "and give each name once. Text, names with brackets, fractions and decimal commas need quotes: "
        '"se(b)" = "0,5".',
        path=path,
        line=line,
        column=column,
    )
    return DataError(message)


def _parsed(text: str, path: Path | str) -> dict[str, Any]:
    try:
        return tomllib.loads(text, parse_float=lambda digits: _TypedFloat(digits.replace("_", "")))
    except tomllib.TOMLDecodeError as error:
        raise _broken(path, text, error) from None
    except (ValueError, RecursionError):
        raise DataError(_("{path} has too long a number, or too many nested brackets.", path=path)) from None


def read_key(path: str | os.PathLike[str]) -> Key:
    path = Path(path)
    try:
        text = path.read_text("utf-8")
    except UnicodeDecodeError:
        raise DataError(_("{path} must be saved as UTF-8, as TOML requires.", path=path)) from None
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", error)
        raise DataError(_("{path} cannot be read: {why}.", path=path, why=why)) from None
    return key_from_text(text, path, path.parent)


def key_from_text(text: str, path: Path | str, folder: Path | None = None) -> Key:
    """`path` is only for messages. Without a folder, the problems cannot name files."""
    key = _parsed(text.removeprefix("\ufeff"), path)
    version = key.get("format", FORMAT)
    if type(version) is not int or version < 1:
        raise OptionError(_("{name} cannot be {value}.", name="format", value=repr(version)))
    if version > FORMAT:
        raise OptionError(
            _(
                "{path} has format {version}, and this release reads up to format {known}. Update exactfit.",
                path=path,
                version=version,
                known=FORMAT,
            )
        )
    _refuse_unknown(key, ("format", "title", "problem"))
    problems = key.get("problem")
    if not problems or not isinstance(problems, list) or not all(isinstance(each, dict) for each in problems):
        raise OptionError(_("{path} has no problems. Each one starts with a line [[problem]].", path=path))
    if len(problems) > MOST_PROBLEMS:
        raise LimitError(
            _(
                "{path} has more than {limit} problems. Split it into several keys.",
                path=path,
                limit=MOST_PROBLEMS,
            )
        )
    entries = [KeyEntry(str(each.get("id", number)), each, folder) for number, each in enumerate(problems, 1)]
    return Key(str(key["title"]) if "title" in key else None, entries)
