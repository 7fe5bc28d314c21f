"""Terms joined by relations, such as `Fфакт = 23,6 > Fтабл = 4,96`, with the words that lead up to them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from exactfit.syntax.nodes import Span
from exactfit.syntax.numerals import numeral_readings
from exactfit.verify.text import wording
from exactfit.verify.text.subjects import MOST_WORDS
from exactfit.verify.text.terms import LIST_MARKER, Segment

WEAK_SIGNS = ("of", ":", "")  # what follows these is a figure only if what precedes them is a name


@dataclass
class Phrase:
    text: str
    start: int
    end: int

    @property
    def is_figure(self) -> bool:
        """Or an equation's side; at any rate, no name."""
        return bool(re.match(r"[-+−–(\[{⟨\s$]*\.?\d", self.text) or wording.UNDEFINED.match(self.text))


@dataclass
class Statement:
    words: list[Phrase]  # before its first term
    terms: list[Phrase]
    signs: list[str]  # between them
    sentence: int
    in_words: bool = False  # its first relation is a verb
    unfinished: bool = False  # nothing follows its last relation
    listed: list[Phrase] = field(default_factory=list)  # figures that go on after commas, "and" or "to"

    @property
    def span(self) -> Span:
        return self.terms[0].start, self.terms[-1].end

    @property
    def lead(self) -> str:
        return " ".join(word.text for word in self.words)

    def interrupted(self, text: str) -> tuple[Statement, Statement] | None:
        """“The slope for n = 5 is 1.7” as n = 5, and the slope is 1.7."""
        terms, signs = self.terms, self.signs
        if len(terms) < 3 or self.in_words or not self.words or not numeral_readings(terms[1].text):
            return None
        has_verb = any(map(str.isalpha, text[terms[1].end : terms[2].start]))
        if not has_verb or not (wording.CONDITION.search(self.lead) or terms[0].text == "α"):
            return None
        *words, name = self.words[:-1] or self.words
        return (
            replace(self, words=[], terms=terms[:2], signs=signs[:1]),
            replace(self, words=words, terms=[name, *terms[2:]], signs=signs[1:]),
        )


def _listed(text: str, segments: list[Segment], at: int) -> Iterator[Phrase]:
    """The 0.7 and 0 of "are −0.6, 0.7 and 0", which `at` follows the first of."""
    while at + 1 < len(segments):
        link, following = (text[piece.start : piece.end] for piece in segments[at : at + 2])
        is_name = at + 2 < len(segments) and segments[at + 2].kind == "relation"
        if not (link in ",;" or wording.UP_TO.fullmatch(link) or wording.AND.fullmatch(link)) or is_name:
            return
        if link in ",;" and wording.AND.fullmatch(following):
            at += 1
            continue
        if not numeral_readings(following):
            return
        yield Phrase(following, segments[at + 1].start, segments[at + 1].end)
        at += 2


def statements(text: str, segments: list[Segment]) -> Iterator[Statement]:
    """A figure or a formula that stands alone is a statement of one term."""
    words: list[Phrase] = []
    before_pause: list[Phrase] = []
    at = sentence = listed_until = 0

    def term(index: int) -> Phrase:
        return Phrase(
            text[segments[index].start : segments[index].end], segments[index].start, segments[index].end
        )

    def kind(index: int) -> str:
        return segments[index].kind if index < len(segments) else "stop"

    while at < len(segments):
        if kind(at) == "relation" and segments[at].in_words and (before_pause or words):  # the slope, b, is
            *words, first = words or before_pause
        elif kind(at) != "term":
            if kind(at) == "stop":
                sentence += 1
            before_pause = (before_pause + words)[-MOST_WORDS:] if term(at).text == "," else []
            words = []
            at += 1
            continue
        else:
            first, at = term(at), at + 1
            if not words and kind(at) == "term" and LIST_MARKER.fullmatch(first.text):
                continue
            if kind(at) != "relation" and not re.search(r"(?<![^\W\d])(?<!_)\d", first.text):
                words = [*words[-MOST_WORDS:], first]
                continue
        found = Statement(words, [first], [], sentence, kind(at) == "relation" and segments[at].in_words)
        while kind(at) == "relation" and kind(at + 1) == "term":
            found.signs.append(segments[at].sign)
            found.terms.append(term(at + 1))
            at += 2
        if kind(at) == "relation":
            found.unfinished = True
            at += 1
        if first.start >= listed_until:
            found.listed = list(_listed(text, segments, at))
            listed_until = found.listed[-1].end if found.listed else 0
        yield found
        words, before_pause = [] if found.signs else [*words[-MOST_WORDS:], first], []
