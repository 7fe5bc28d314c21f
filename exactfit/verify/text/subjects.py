"""What a figure is about, from the words that stand before it."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from exactfit.errors import ExactFitError
from exactfit.stats import Statistics
from exactfit.stats.aliases import is_of_line, parameters_of_term
from exactfit.stats.catalogue import CATALOGUE, refer
from exactfit.stats.spellings import unknown_statistic
from exactfit.stats.statistics import expression, once_per_fit
from exactfit.verify.claim import Claim
from exactfit.verify.figures import BLANK
from exactfit.verify.meanings import claim_called, either
from exactfit.verify.naming import claim_named
from exactfit.verify.tables.terms import coefficient_of, with_levels
from exactfit.verify.text import wording
from exactfit.verify.text.vectors import norm_claim

MOST_WORDS = 16  # of a name
_QUANTILE = re.compile(r"([tFrz])[_ ]?[({]?(?:0?[.,]\d|α|1\s?[-−]\s?α).*")  # t_0.025, F(0,05; 1; 10)
# In F(1, 8) and tтабл(0,05; 10), the brackets hold the level and the degrees of freedom.
_WITH_NUMBERS = re.compile(r"([tFr](?:_?(?:[а-я]+|crit|tab\w*)\.?)?)\s?_?[({](?:[-−\d\s.,;=/αknm]|df)*\d[)}]")
_CURVE_AT = re.compile(r"^[fgp](?=\([-−]?[\d.,]+\)$)")  # f(6)


class Subject(NamedTuple):
    claim: Claim  # its figure is put in later
    words: int  # how many of those before the last are part of the name


def table_value_for(claim: Claim) -> Claim | None:
    """The table value that a test's statistic is compared with."""
    keys = dict.fromkeys(f"{way.key.removesuffix('_r')}_crit" for way in claim.ways)
    found = [key for key in keys if any(entry.takes == "nothing" for entry in CATALOGUE.get(key, ()))]
    return Claim(found[0], BLANK, refer(found[0])) if found else None


@once_per_fit
def _by_symbol(stats: Statistics, name: str) -> Claim | ExactFitError:
    if claim := norm_claim(name):
        return claim
    if name[0] == name[-1] == "|" and isinstance(inner := _by_symbol(stats, name[1:-1] or "?"), Claim):
        sizes = (refer("formula", expression("abs(x)", x=way.quantity)) for way in inner.ways)
        return Claim.any_of(*(Claim(name, BLANK, size) for size in sizes))
    call, is_ours = _WITH_NUMBERS.fullmatch(name), name[0] in (*stats.places, *stats.model.variables)
    if quantile := not is_ours and _QUANTILE.fullmatch(name):
        return Claim(name, BLANK, refer(f"{quantile[1].lower()}_crit"))
    if call and not is_ours and (claim := claim_called(stats, call[1], BLANK)):
        return claim
    if name != with_levels(stats, name) and not name[0].isdigit() and (own := coefficient_of(stats, name)):
        return claim_named(stats, own)  # R's soilloam
    try:
        return claim_named(stats, name if is_ours else _CURVE_AT.sub("predict", name))
    except ExactFitError as error:
        return error


def _by_words(stats: Statistics, words: list[str], point: str | None) -> Subject | None:
    """The longest name that ends the phrase, but for words that add nothing to it."""
    for count in range(len(words), 0, -1):
        phrase = " ".join(words[-count:])
        names = [phrase]
        while (shorter := wording.FILLER.sub("", names[-1])) != names[-1]:
            names.append(shorter)
        names.append(bare := wording.APPOSITION.sub("", names[-1]))
        names += [f"{bare}({point})"] if point else []
        if (term := wording.COEFFICIENT_OF.fullmatch(bare)) and (own := parameters_of_term(stats, term[1])):
            return Subject(claim_named(stats, own[0]), count - 1)
        if wording.LINK.match(phrase) or (count == 1 and not point):
            continue
        for name in dict.fromkeys(names):
            claim = claim_called(stats, name, BLANK)
            if claim and (claim.key != "formula" or is_of_line(name)):  # words side by side are no product
                return Subject(claim, count - 1)
    return None


def _named_in_words(stats: Statistics, words: list[str]) -> Subject | None:
    """A name such as “slope” that stands before a symbol."""
    if len(words) > 1 and wording.VERBS["="].fullmatch(words[-1]):
        found = _named_in_words(stats, words[:-1])
        return found and Subject(found.claim, found.words + 1)
    found = _by_words(stats, words, None)
    if not found and words and len(words[-1]) > 3 and (claim := claim_called(stats, words[-1], BLANK)):
        found = Subject(claim, 0)
    return found and Subject(found.claim, found.words + 1)


def subject_of(stats: Statistics, words: list[str], point: str | None = None) -> Subject:
    """`words` end in the term next to the relation. Raises the error of that term if they name nothing."""
    words = words[-MOST_WORDS:]
    if apposed := re.fullmatch(r"(\w[\w-]{3,})\s+\((.+)\)", words[-1]):  # the slope (b)
        with suppress(ExactFitError):
            found = subject_of(stats, [*words[:-1], *apposed.groups()], point)
            return Subject(found.claim, max(found.words - 1, 0))
    symbol, in_words = _by_symbol(stats, words[-1]), _named_in_words(stats, words[:-1])
    if in_words and in_words.claim.names_parameter and words[-1] in {*"mkdq"} - stats.places.keys():
        return subject_of(stats, words[:-1])  # in "the slope m", m is no standard error
    subject = _by_words(stats, words, None)
    if not subject and isinstance(symbol, Claim):
        # The book's a may be our b, and its words say so.
        is_other = in_words and symbol.names_parameter and in_words.claim.names_parameter
        if in_words and is_other and not in_words.claim.others and words[-2][-1].isalpha():
            return (
                in_words if in_words.claim.arguments != symbol.arguments else Subject(symbol, in_words.words)
            )
        narrowed = in_words and _common(symbol, in_words.claim)
        if in_words and not narrowed and len(words[-1]) == 1 and not symbol.names_parameter:
            narrowed = either(words[-1], in_words.claim, symbol)  # the book's S may be our RSS
        subject = Subject(narrowed, in_words.words) if in_words and narrowed else Subject(symbol, 0)
    if not subject and len(words[-1]) <= 3 and not words[-1].isdigit():
        subject = in_words
    if not (subject := subject or (_by_words(stats, words, point) if point else None)):
        assert isinstance(symbol, ExactFitError)
        raise symbol
    before = " ".join(words[: -subject.words - 1])
    if wording.CRITICAL.search(before):
        return Subject(table_value_for(subject.claim) or subject.claim, subject.words)
    if wording.GOVERNS.search(before) or (
        subject.claim.key in ("se", "margin") and wording.RELATIVE.search(before)
    ):
        raise unknown_statistic(" ".join(words[-subject.words - 4 :]))
    return subject


def _common(symbol: Claim, in_words: Claim) -> Claim | None:
    """In “regression sum of squares SSR” the words settle what the letters mean."""
    meant = {way.quantity for way in in_words.ways}
    ways = [way for way in symbol.ways if way.quantity in meant]
    if len(ways) == 1 and symbol.others:
        return replace(ways[0], unusual=False)
    return Claim.any_of(*ways) if ways else None
