"""One problem of a key: what it asks, and which cell of a student's row answers that."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from exactfit.data.cells import is_missing
from exactfit.errors import ExactFitError, ModelError
from exactfit.i18n import _
from exactfit.marking.marks import MarkedFigure, Tolerance, marked
from exactfit.stats.catalogue import OTHER_NAMES, NoValue, Trait
from exactfit.stats.predictions import cell_values
from exactfit.stats.statistics import statistics_for
from exactfit.syntax.words import lookalike
from exactfit.verify.causes.following import canonical
from exactfit.verify.claim import Claim
from exactfit.verify.keys import KeyEntry
from exactfit.verify.meanings import settled
from exactfit.verify.naming import claim_named, with_figure
from exactfit.verify.reading import read_claims

MOST_FIGURES, LONGEST_CELL = 100, 5000

_FREE_TEXT = re.compile(
    r"\b(answers?|response|solution|equation|text|ответы?|решение|уравнение|текст)\b", re.I
)
_AROUND_NAME = re.compile(r"^\d+[.)] *| +[(\[][^()]*[)\]]\W*$|[\s:?=*.]+$")  # as in "1. Slope (2 places):"
_LONE_NUMBER = re.compile(r"[\s;,][-−+]?\d")
_PART = re.compile(r"(?:^|;)\s*(?:part|часть) \d+:", re.I)  # of Moodle's answer to a cloze question


def _is_blank(cell: str) -> bool:
    return is_missing(cell) or not any(map(str.isalnum, cell))


def _named(claim: Claim, name: str) -> Claim:
    return Claim.any_of(*(replace(way, name=name) for way in claim.ways))


def _own_name(claim: Claim) -> str:
    if claim.key == "param":
        return str(claim.arguments[0])
    return claim.name if claim.key == "coef" else claim.quantity.name


class Question:
    def __init__(
        self,
        entry: KeyEntry,
        headings: Sequence[str],
        rows: Sequence[Sequence[str]],
        known: dict[Hashable, str | None],
    ) -> None:
        """`known` is shared by the problems of a key: the name that a wordy heading stands for in a model."""
        self.stats = stats = statistics_for(entry.request())
        self._known, self._headings = known, headings
        if "ask" in entry.fields:
            asked = [claim_named(stats, str(name)) for name in entry.fields["ask"]]
        else:
            printed = read_claims(stats, entry.answer)[0] if "answer" in entry.fields else []
            ways = (settled(stats, claim) for claim in printed)
            asked = [
                each if isinstance(entry.answer, dict) else _named(each, _own_name(each)) for each in ways
            ]
        self._is_set = bool(asked)
        self._asked = {self._key(claim): claim for claim in asked}
        self.columns = {
            at: claim for at, heading in enumerate(headings) if (claim := self._of_column(heading))
        }
        self._wanted = self._expected(rows)

    def _key(self, claim: Claim) -> Hashable:
        """The same for y(6.6), predict(x=6.6) and predict(x=110%)."""
        if claim.quantity.statistic.takes == "point":
            cells = dict(claim.arguments[0].settings)
            with suppress(NoValue):
                values = cell_values(self.stats, claim.arguments[0])
                cells |= {str(name): value.known for name, value in values.items() if value.known is not None}
            return claim.key, frozenset(cells.items())
        return canonical(self.stats, claim.quantity)

    def _as_asked(self, claim: Claim) -> Claim | None:
        return next((self._asked[key] for key in map(self._key, claim.ways) if key in self._asked), None)

    def _of_column(self, heading: str) -> Claim | None:
        bare = _AROUND_NAME.sub("", heading)
        word = lookalike(bare.lower()) if len(bare) == 1 else bare.lower()
        # "forecast" will do, where each variant has its own point.
        for keys in ([word], OTHER_NAMES.get(word.replace("ŷ", "forecast"), [])[:1]):
            same = [claim for claim in self._asked.values() if claim.key in keys]
            if len(same) == 1 and bare not in self.stats.places:  # a parameter R is not r
                return same[0]
        memo = heading, self.stats.model.text
        if memo not in self._known:
            self._known[memo] = next(self._names(heading, bare, word), None)
        with suppress(ExactFitError):
            if name := self._known[memo]:
                claim = claim_named(self.stats, name)
                # N heads the students' numbers more often than the size of their samples.
                return self._as_asked(claim) or (
                    None if claim.quantity.has(Trait.COUNT | Trait.OF_TEST) else claim
                )
        return None

    def _names(self, heading: str, bare: str, word: str) -> Iterator[str]:
        params = self.stats.estimate.params
        if word in params and bare not in self.stats.places:
            yield word
        for name in dict.fromkeys([heading, bare]):
            with suppress(ExactFitError):
                claim = claim_named(self.stats, name)
                if claim.key != "formula" or claim.quantity.parts:  # not a plain number
                    yield name
        if not _FREE_TEXT.fullmatch(bare.rstrip("0123456789 ")):
            with suppress(ExactFitError):
                claims, unread = read_claims(self.stats, f"{bare} = 1.2345")
                if len(claims) == 1 and not unread:
                    yield _own_name(claims[0])
        yield from (last for last in map(lookalike, bare.split()[-1:]) if last in params)  # "Enter b"

    def is_text(self, at: int, cell: str = "") -> bool:
        return at not in self.columns and ("=" in cell or bool(_FREE_TEXT.search(self._headings[at])))

    def _in_cell(self, wanted: Claim, cell: str) -> Claim:
        if re.fullmatch(r"\([\d.,]+\)", cell):
            raise ModelError(_("Brackets round a number may stand for a minus."))
        with suppress(ExactFitError):
            return with_figure(self.stats, wanted, cell)
        claims, unread = read_claims(self.stats, {wanted.name: cell})
        last = claims[-1].place
        hedges = last and _LONE_NUMBER.search(f"{wanted.name}={cell}", last.span[1])  # "1.7 or 2"
        if unread or hedges or any(self._key(each) not in map(self._key, wanted.ways) for each in claims):
            raise ModelError(_("The cell must hold one figure."))
        return with_figure(
            self.stats, wanted, claims[-1].figure.text.lstrip("<>≤≥="), claims[-1].figure.relation
        )

    def _in_text(self, text: str, remarks: list[str]) -> Iterator[Claim]:
        """Where the key says what is asked, the rest is the student's working."""
        try:
            claims, unread = read_claims(self.stats, text)
            remarks += [_not_read(each.place.text, each.error) for each in unread]
        except ExactFitError as error:
            claims = []
            remarks.append(_not_read(text, error))
        for claim in claims:
            if asked := self._as_asked(claim):
                own = (way for way in claim.ways if self._key(way) in map(self._key, asked.ways))
                yield _named(Claim.any_of(*own), asked.name)
            elif not self._is_set:
                yield _named(claim, _own_name(claim))

    def _expected(self, rows: Sequence[Sequence[str]]) -> dict[Hashable, Claim]:
        """A column that the key does not ask for and these students all left empty is another problem's."""
        more = [
            claim
            for at, claim in self.columns.items()
            if not self._is_set or not all(_is_blank(row[at]) for row in rows)
        ]
        if not more and not self._is_set:
            more = [claim_named(self.stats, name) for name in self.stats.estimate.params]
        return {self._key(claim): claim for claim in (*self._asked.values(), *more)}

    def marks(
        self, cells: Sequence[str], tolerance: Tolerance | None
    ) -> tuple[list[MarkedFigure], list[str]]:
        """The marks, and what could not be read."""
        wanted, remarks = self._wanted, list[str]()
        given: dict[Hashable, Claim] = {}
        unread: dict[Hashable, str] = {}
        filled = [(at, cell[: LONGEST_CELL + 1]) for at, cell in enumerate(cells) if not _is_blank(cell)]
        pairs = [(self.columns[at], cell) for at, cell in filled if at in self.columns]
        for text in (cell for at, cell in filled if self.is_text(at, cell)):
            if _PART.match(text):
                pairs += zip(wanted.values(), map(str.strip, _PART.split(text)[1:]), strict=False)
            else:
                given |= {self._key(claim): claim for claim in self._in_text(_checked(text), remarks)}
        for claim, cell in pairs:
            try:
                if self._key(claim) in wanted and not _is_blank(cell):
                    given[self._key(claim)] = self._in_cell(claim, _checked(cell))
            except ExactFitError as error:
                unread[self._key(claim)] = cell
                remarks.append(_not_read(cell, error))
        if len(wanted | given) > MOST_FIGURES:
            raise ModelError(_("At most {limit} figures of one student can be marked.", limit=MOST_FIGURES))
        given = {key: given[key] for key in wanted | given if key in given}
        found = dict(zip(given, marked(self.stats, list(given.values()), tolerance), strict=True))
        remarks += [
            _("{name} could not be decided.", name=each.name)
            for each in found.values()
            if each.mark == "missing"
        ]
        blanks = {key: MarkedFigure(claim, unread.get(key), "missing") for key, claim in wanted.items()}
        return list((blanks | found).values()), remarks


def _checked(cell: str) -> str:
    if len(cell) > LONGEST_CELL:
        raise ModelError(_("A cell may have at most {limit} characters.", limit=LONGEST_CELL))
    return cell


def _not_read(text: str, error: ExactFitError) -> str:
    text = " ".join(text.split())
    return _(
        "“{text}” was not read. {why}", text=text if len(text) <= 40 else text[:39] + "…", why=error.message
    )
