"""Cutting a plain text into terms, relations and stops, in one pass.

A term is a word of prose or a whole formula: in "so b = 760/19 ≈ 40 kg" they are so, b, 760/19, 40 and kg.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from exactfit.stats import Statistics
from exactfit.syntax import Vocabulary
from exactfit.syntax.words import EULER, FUNCTIONS, PI, lookalike
from exactfit.verify.text import wording
from exactfit.verify.text.notation import FAULT

RELATION_SIGNS = {"≈": "=", "≅": "=", "≃": "=", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "!=": "≠"}
_RAISED = "²³¹⁰⁴-⁹⁺⁻"
WORD = rf"[^\W\d{_RAISED}¼-¾](?:[^\W{_RAISED}]|[\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e]|\.(?=[^\W\d]))*"
NUMBER = r"(?:\d+(?:[.,'’_]\d+)*|(?<![\w.])\.\d+)(?:\.?[eEеЕ][-+−–]?\d+)?"
_TOKEN = re.compile(
    rf"(?P<number>{NUMBER}(?:[.,](?=\(\d)|\.(?=[,;*+/]))?|[¼-¾⅐-⅞])"
    rf"|(?P<word>{wording.ABBREVIATION}(?=\s)|{WORD}(?:['’]s\b|\.(?=\s?[=≈<>(]))?|[∑√]|{FAULT}+"
    r"|‖[^‖\n]{1,40}‖|\|[^\s|](?:[^|\n]{0,20}[^\s|])?\|)"
    r"|(?P<quoted>`[^`\n]{1,200}`)"
    r"|(?P<relation>[<>!]=|[=≈≅≃<>≤≥⩽⩾≠∈])"
    rf"|(?P<postfix>[{_RAISED}]+|[%°'′!])"
    r"|(?P<operator>\+/?-|[-+−–‒‑*/^·×⋅∙∗÷⁄±]|:(?=\d)(?<=\d:)|(?<=\d ):(?= \d))"
    r"|(?P<open>[(\[{])|(?P<stop>[.?](?=\s+[^a-zа-я\s]|\s*$)|\n\s*\n)|(?P<pause>[^\s$€£₽])|(?P<line>\n)"
)
LIST_MARKER = re.compile(r"\((?:[^\W\d]|[ivx]{2,4}|\d\d?)\)")  # of a list: (a), (ii), (3)
_FIGURE_AHEAD = re.compile(r"\s*(?:[(\[]\s*)*[-+−–]?\s*[$€£]?(?:[.√]?\d|undefined|не определ)")
_RELATION_AHEAD = re.compile(r"[ \t]*[=≈<>≤≥⩽⩾]")
_NAME_AHEAD = re.compile(rf"[{_RAISED}]*(?:\^2)?(?:\([^()]{{0,80}}\))?\s*[=≈<>≤≥⩽⩾]")
_SUMMAND_AHEAD = re.compile(r"(?:\^\d|[²³])?\s*[-+−–]\s*\d")
_SUM_BEHIND = re.compile(r"[\w)]\s*[-+−–]\s*[\d.,]+$")
_MATRIX_BEHIND = re.compile(r"[AX](?:\^\{?[Tt]\}?|[ᵀ'′])$|(?<=[-−–] )A$")  # as in Aᵀ b
_NEAR = 60  # characters looked back at

Kind = Literal["term", "relation", "pause", "stop"]


@dataclass
class Segment:
    kind: Kind
    start: int
    end: int
    sign: str = ""  # of a relation; one in words is = < > ∈, or "of" and ":", which may well be none
    in_words: bool = False


def _partners(text: str) -> dict[int, int]:
    """Where each bracket ends."""
    ends: dict[int, int] = {}
    opened: list[int] = []
    for found in re.finditer(r"[(\[{]|[)\]}]|\n\n", text):
        if found[0] in "([{":
            opened.append(found.start())
        elif found[0] == "\n\n":
            opened.clear()
        elif opened:
            ends[opened.pop()] = found.end()
    return ends


class Scanner:
    def __init__(self, stats: Statistics, text: str) -> None:
        model = stats.model
        self.text, self._ends, self._parameters = text, _partners(text), stats.places
        self._compares = bool(model.comparisons)
        self._names = {*model.variables, *stats.places, *stats.problem.symbols}
        self._names |= {known.name for known in model.constants}
        self._vocabulary = Vocabulary(self._names.__contains__, row_index="it")
        self.is_symbol = cache(self._is_symbol)

    def _is_symbol(self, word: str) -> bool:
        """A word of formulas, as x, lnx and π are."""
        if word in ("∑", "Σ", *PI, *EULER) or word in FUNCTIONS or word[0] == FAULT:
            return True
        parts = self._vocabulary.split(self._vocabulary.spelling(word.strip("`")), before_power=True)
        known = (self._names, FUNCTIONS, PI, EULER)
        spellings = ((part, lookalike(part), part.lower() if len(part) == 1 else part) for part in parts)
        return all(any(each in names for names in known for each in ways) for ways in spellings)

    def is_prose(self, word: str) -> bool:
        return len(word) > 1 and word.isalpha() and "Σ" not in word and not self.is_symbol(word)

    def _tokens(self) -> Iterator[tuple[str, int, int]]:
        """Brackets that belong to a formula come as one token, with all that they hold."""
        at, last, last_end = 0, "stop", 0
        while found := _TOKEN.search(self.text, at):
            kind, (start, at) = found.lastgroup or "", found.span()
            if kind == "quoted":
                if found[0].strip("`") not in self._names and " " in found[0]:
                    at = start + 1
                    continue
                kind = "word"
            elif kind == "open":
                is_attached = start == last_end and last in ("word", "number", "group", "postfix")
                if self._is_group(start, is_attached or last in ("operator", "relation")):
                    kind, at = "group", self._ends[start]
                else:
                    kind = "pause"
            elif kind == "word" and (verb := self._verb(start)):
                kind, at = verb
            elif kind == "word" and (undefined := wording.UNDEFINED.match(self.text, start)):
                kind, at = "number", undefined.end()
            yield kind, start, at
            last, last_end = kind, at

    def _is_group(self, start: int, is_bound: bool) -> bool:
        """Otherwise the brackets hold a remark, such as (r = 0.98, p < 0.01)."""
        if start not in self._ends:
            return False
        if is_bound or _RELATION_AHEAD.match(self.text, self._ends[start]):
            return True
        inside = self.text[start + 1 : min(self._ends[start] - 1, start + _NEAR)]
        if re.search("[=≈<>≤≥]", inside):
            return self._compares and not re.search("(?<![=<>!])=(?!=)|≈", inside)
        if re.match(r"\d+ [^\W\d][\w.]", inside):  # (2 s.f.)
            return False
        return not any(map(self.is_prose, re.findall(WORD, inside)))

    def _verb(self, start: int) -> tuple[str, int] | None:
        for sign, pattern in wording.VERBS.items():
            if (verb := pattern.match(self.text, start)) and _FIGURE_AHEAD.match(self.text, verb.end()):
                return f"verb {sign}", verb.end()
        return None

    def _continues(self, term: Segment, last: tuple[str, str], kind: str, start: int, end: int) -> bool:
        """Whether a token belongs to the term before it. `last` is that term's last token, after its kind."""
        text, word = self.text, self.text[start:end]
        if last[0] == "operator" or start == term.end or kind == "postfix":
            return True
        opens_clause = wording.CONDITION.fullmatch(text[term.start : min(term.end, term.start + _NEAR)])
        if kind == "word" and opens_clause and last[1] not in self._names:  # "at t" is no a·t·t
            return False
        if last[1] in ("∑", "Σ") or (last[1] in FUNCTIONS and not (self.is_prose(word) and word.islower())):
            return True
        if kind == "word" and _MATRIX_BEHIND.search(text, max(term.start, term.end - 4), term.end):
            return bool(re.fullmatch("[AXWbxyYβ]\u0302?|ŷ", word))
        after_prose = last[0] == "word" and not self.is_symbol(last[1])
        if kind == "operator":
            return word not in "-−–" or not self._is_dash(term, after_prose, end)
        is_near = text[term.end : start].strip("$€£") in (" ", "\u00a0", "\u2009", "\u202f", "")
        if kind == "number":
            return is_near and (last[1][-1].isdigit() if last[0] == "number" else last[1] in ("x", "х", "e"))
        if kind == "group":
            is_label = last[0] == "word" and re.fullmatch(r"\(\d+(?:\.\d+)?\)", word)
            return bool(_RELATION_AHEAD.match(text, end)) or not (after_prose or is_label or not is_near)
        is_item = LIST_MARKER.fullmatch(text, term.start, term.end)
        return not (after_prose or is_item) and self._is_factor(term, last[0], word, end)

    def _is_dash(self, term: Segment, after_prose: bool, end: int) -> bool:
        """Or the sign of a figure that follows its name."""
        following = re.compile(rf"\s+({WORD})(?![\w²]|\s*[-+−–*/^=)(])").match(self.text, end)
        if following and self.is_prose(following[1]) and following[1].islower():
            return True
        is_formula = re.search(r"[\d+*/]", self.text[max(term.start, term.end - _NEAR) : term.end])
        is_word = after_prose and self.text[term.end - 2 : term.end].islower() and term.end - term.start > 1
        return is_word and not is_formula and bool(_FIGURE_AHEAD.match(self.text, end))

    def _is_factor(self, term: Segment, last: str, word: str, end: int) -> bool:
        """A word after a space: the x of 1.7 x, but not the b of a=1 b=2, nor a unit."""
        behind = self.text[max(term.start, term.end - _NEAR) : term.end]
        is_sum = bool(_SUM_BEHIND.search(behind))
        if _NAME_AHEAD.match(self.text, end):
            before_term = self.text[max(term.start - _NEAR, 0) : term.start].rstrip()
            opens_line = not before_term.endswith(tuple("=≈<>≤≥"))
            is_mean = "\u0304" in word or word == "ȳ"
            if (is_mean and re.search(r".[-+−–]", behind)) or behind[-2:].strip(" -+−–") in self._parameters:
                return True
            return self.is_symbol(word) and opens_line and not behind.isdigit()
        following = re.compile(rf" ({WORD})").match(self.text, end)
        if following and self.is_prose(following[1]) and word in ("a", *wording.RUSSIAN_WORDS):
            return False
        if self.is_symbol(word) or (word.lower() in ("e", "е") and _SUMMAND_AHEAD.match(self.text, end)):
            return True
        is_label = is_sum or bool(_SUMMAND_AHEAD.match(self.text, end))
        return last == "number" and is_label and not wording.AND.fullmatch(word)

    def _is_wrapped(self, before: list[Segment], last: tuple[str, str], end: int) -> bool:
        """The line break falls inside a sentence or a formula."""
        if before and (before[-1].kind == "relation" or last[0] == "operator"):
            return not re.compile(rf"\s*{WORD}\s*[=:]").match(self.text, end) and last[1] != "*"
        if re.compile(r"\s*[=≈]| {4,}[-+−] ").match(self.text, end):
            return True
        return last[0] == "word" and self.is_prose(last[1]) and self.text[end : end + 1].islower()

    def segments(self) -> list[Segment]:
        found: list[Segment] = []
        last = ("stop", "")
        for kind, start, end in self._tokens():
            word, previous = self.text[start:end], found[-1] if found else Segment("stop", 0, 0)
            if kind == "line" and self._is_wrapped(found, last, end):
                continue
            if kind == "relation" or kind.startswith("verb"):
                sign = (
                    kind.removeprefix("verb ") if kind.startswith("verb") else RELATION_SIGNS.get(word, word)
                )
                if previous.kind == "relation" and sign == "=":  # repeated on the next line
                    previous.end = end
                else:
                    found.append(Segment("relation", start, end, sign, kind != "relation"))
            elif word in (":", "—", "|") and kind == "pause" and _FIGURE_AHEAD.match(self.text, end):
                found.append(Segment("relation", start, end, ":", True))
            elif kind in ("stop", "line", "pause"):
                found.append(Segment("pause" if kind == "pause" else "stop", start, end))
            elif previous.kind == "term" and self._continues(previous, last, kind, start, end):
                previous.end = end
            elif previous.kind == "term" and kind == "operator" and self.text[end : end + 1].isspace():
                is_relation = _FIGURE_AHEAD.match(self.text, end)
                found.append(Segment("relation" if is_relation else "pause", start, end, ":", True))
                kind = "pause"
            else:
                found.append(Segment("term", start, end))
            last = kind, word
        return found
