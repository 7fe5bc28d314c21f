"""The errors that bad input raises."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

from exactfit.i18n import Message, localised

_CONTEXT = 60  # characters shown on each side of an underlined place


def printable(text: str) -> str:
    """`text` with control characters spelt out, so that users' text cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(ascii(char)[1:-1] if _is_control(char) else char for char in text)


def _is_control(char: str) -> bool:
    """U+FFFE and U+FFFF count too, since no XML file may hold them."""
    return char in "\ufffe\uffff" or (char != "\n" and unicodedata.category(char) in ("Cc", "Cf", "Cs"))


class Rewritten(str):
    """Text made from what the user typed. An error in it underlines the place in the original."""

    typed: str
    places: Sequence[tuple[int, int]]  # of each character

    @staticmethod
    def of(text: str, typed: str, places: Sequence[tuple[int, int]]) -> Rewritten:
        self = Rewritten(text)
        self.typed, self.places = typed, places
        return self

    def as_typed(self, span: tuple[int, int]) -> tuple[int, int]:
        if places := self.places[span[0] : span[1]]:
            return min(start for start, _end in places), max(end for _start, end in places)
        end = self.places[-1][1] if self.places else 0
        return end, end + 1


class Place(NamedTuple):
    """Rows and numbered columns count from 1, as in the file."""

    file: str | None = None
    row: int | str | None = None
    column: int | str | None = None


def _place_in(message: str) -> Place | None:
    """From the message's field `place`, which is itself made of `file`, `row` and `column`."""
    found: dict[str, Any] = {}
    while isinstance(message, Message) and "place" in message.fields:
        message = message.fields["place"]
        found |= message.fields if isinstance(message, Message) else {"file": message}
    return Place(*map(found.get, Place._fields)) if found else None


class ExactFitError(ValueError):
    """The input cannot be used. Given `source` and `span`, the message underlines the place.

    `place` is where in a table the fault lies, and `settings` are the options that would settle it.
    """

    def __init__(self, message: str, source: str | None = None, span: tuple[int, int] | None = None) -> None:
        if isinstance(source, Rewritten) and span:
            span = source.as_typed(span)
            source = source.typed
        super().__init__(message, source, span)
        self.message, self.source, self.span = message, source, span
        self.settings = message.settings if isinstance(message, Message) else []
        self.place = _place_in(message)

    def __str__(self) -> str:
        message = printable(localised(self.message))
        if self.source is None or self.span is None:
            return message
        start, end = self.span[0], min(self.span[1], self.span[0] + 2 * _CONTEXT)
        line = self.source.replace("\n", " ").replace("\t", " ")
        before = ("…" if start > _CONTEXT else "") + printable(line[max(0, start - _CONTEXT) : start])
        place = printable(line[start:end])
        after = printable(line[end : end + _CONTEXT]) + ("…" if len(line) > end + _CONTEXT else "")
        return f"{message}\n    {before}{place}{after}\n    {' ' * len(before)}{'^' * max(1, len(place))}"


class ModelError(ExactFitError):
    """An equation, constraint, claim or other formula cannot be read or fitted."""


class DataError(ExactFitError):
    """A table or one of its cells cannot be used."""


class NoRowsError(DataError):
    """The table holds no observation."""


class DomainError(DataError):
    """A row lies where the model has no value."""


class OptionError(ExactFitError):
    """An option has a bad value, or does not suit the problem."""


class LimitError(ExactFitError):
    """The input is past one of the limits in docs/limits.md."""


class OutputError(ExactFitError):
    """A result cannot be written."""


class UndefinedError(ExactFitError):
    """Digits were asked of a quantity that has no value."""


class UndecidedError(ExactFitError):
    """A fact that the answer depends on could be neither proved nor refuted."""
