"""Verdicts on printed figures, as the API gives them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from exactfit.explain.display import DIGITS
from exactfit.explain.records import JSON_DIGITS, value_record
from exactfit.explain.verdicts import sentences, sheets
from exactfit.i18n import current_language, joined
from exactfit.numbers.digits import checked_digits
from exactfit.numbers.value import Value
from exactfit.options import checked, in_language
from exactfit.render import Document
from exactfit.render.text import inline
from exactfit.verify.claim import TextPlace
from exactfit.verify.judging import Judgement
from exactfit.verify.verdicts import Verdict


class Cause(NamedTuple):
    kind: str
    text: str
    uses: tuple[str, ...] = ()  # the other printed figures that this one was computed from

    def to_dict(self) -> dict[str, Any]:
        return {**self._asdict(), "uses": list(self.uses)}


class UnreadFigure(NamedTuple):
    place: TextPlace
    why: str


def _place_record(place: TextPlace) -> dict[str, Any]:
    return {**place._asdict(), "span": list(place.span)}


@dataclass(frozen=True)
class ClaimVerdict:
    name: str
    printed: str
    verdict: str  # exact, rounded, wrong or undecided
    value: Value
    cause: Cause | None
    correct: str | None  # for a wrong figure, the true value at the precision printed
    error: Value | None  # and the figure less the true value
    note: str | None  # how an ambiguous figure was read, or why there is no value
    statistic: str = ""  # what its name was read as, by the name that `fit.stat` takes
    place: TextPlace | None = None

    @checked
    def to_dict(self, digits: int = JSON_DIGITS, *, exact: bool = False) -> dict[str, Any]:
        return {
            **vars(self),
            "value": value_record(self.value, digits, exact),
            "cause": self.cause and self.cause.to_dict(),
            "place": self.place and _place_record(self.place),
            "error": self.error and value_record(self.error, digits, exact),
        }


class Report(ABC):
    def __init__(self, inputs: Iterable[Any]) -> None:
        self.lang, self.inputs = current_language(), tuple(inputs)

    @property
    @abstractmethod
    def ok(self) -> bool:
        """Every figure was read, and is exact or correctly rounded."""

    @abstractmethod
    def document(self, digits: int = DIGITS) -> Document:
        """For .text(), .latex(), .markdown(), .html() and .save(path)."""

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return self.document().text()

    def _repr_markdown_(self) -> str:
        return self.document().markdown()


class Verdicts(Report):
    """The verdicts on the figures printed for one problem."""

    def __init__(self, judgement: Judgement, inputs: Iterable[Any] = ()) -> None:
        super().__init__(inputs)
        self._judgement = judgement

    @property
    def ok(self) -> bool:
        return self._judgement.ok

    @cached_property
    def claims(self) -> list[ClaimVerdict]:
        with in_language(self.lang):
            return [self._public(verdict) for verdict in self._judgement.verdicts]

    @property
    def unread(self) -> list[str]:
        """The figures that could not be placed, as they are printed."""
        return [each.place.text for each in self._judgement.unread]

    @property
    def unread_details(self) -> list[UnreadFigure]:
        with in_language(self.lang):
            return [UnreadFigure(each.place, inline(each.error.message)) for each in self._judgement.unread]

    def _public(self, verdict: Verdict) -> ClaimVerdict:
        figure, notes, stats = verdict.claim.figure, sentences.notes(verdict), self._judgement.stats
        correct = verdict.correct if verdict.verdict == "wrong" else None
        if correct and figure.percent:
            correct += "%"
        return ClaimVerdict(
            verdict.claim.name,
            figure.text,
            verdict.verdict,
            verdict.value,
            Cause(verdict.cause.kind, inline(sentences.cause_text(stats, verdict)), verdict.cause.names_used)
            if verdict.cause
            else None,
            correct,
            verdict.error,
            inline(joined(notes, " ")) if notes else None,
            sentences.statistic_name(verdict),
            verdict.claim.place,
        )

    @checked
    def to_dict(self, digits: int = JSON_DIGITS, *, exact: bool = False) -> dict[str, Any]:
        """What --json prints."""
        claims = [claim.to_dict(checked_digits(digits), exact=exact) for claim in self.claims]
        record: dict[str, Any] = {"ok": self.ok, "claims": claims, "unread": self.unread}
        if self.unread:
            record["unread_details"] = [
                {**_place_record(place), "why": why} for place, why in self.unread_details
            ]
        if excess := self._judgement.excess:
            sums = {"printed": excess.printed, "minimum": excess.minimum}
            record[excess.name] = {name: value_record(value, digits, exact) for name, value in sums.items()}
        if notes := self._judgement.stats.estimate.notes:
            record["notes"] = [inline(note) for note in notes]
        return record

    @checked
    def document(self, digits: int = DIGITS) -> Document:
        return Document(
            None, sheets.verdict_steps(self._judgement, checked_digits(digits)), inputs=self.inputs
        )
