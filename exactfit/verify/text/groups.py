"""A statement with several figures: the ends of an interval, a vector, or names and figures in turn."""

from __future__ import annotations

import re
from contextlib import suppress

from exactfit.errors import ExactFitError, ModelError
from exactfit.i18n import _
from exactfit.stats import Statistics
from exactfit.stats.catalogue import quoted
from exactfit.verify.claim import Claim
from exactfit.verify.naming import claim_named, most_right
from exactfit.verify.text import wording
from exactfit.verify.text.points import variable_called
from exactfit.verify.text.statements import Statement
from exactfit.verify.text.subjects import subject_of
from exactfit.verify.text.units import with_printed
from exactfit.verify.text.vectors import entries_of, kinds_called, vector_claims

ClaimsAt = tuple[int, int, list[Claim]] | None  # where they start and end, and the claims


def _bounded(stats: Statistics, words: list[str], point: str | None) -> list[tuple[str, str]]:
    """The statistics that may be the two ends, for a parameter or a forecast."""
    phrase = " ".join(words)
    with suppress(ExactFitError):
        subject = subject_of(stats, [word for word in words if word not in ("of", "for")][-3:] or words).claim
        if subject.is_coefficient or subject.key == "predict":
            inside = subject.arguments[0].text if subject.key == "predict" else subject.name
            inside = quoted(subject.arguments[0]) if subject.key == "param" else inside
            kinds = ["ci", "pi"] if subject.key == "predict" else ["ci"]
            return [(f"{kind}_low({inside})", f"{kind}_high({inside})") for kind in kinds]
    if not point:
        return []
    kinds = ["pi"] if wording.OF_PREDICTION.search(phrase) else ["ci", "pi"]
    return [(f"{kind}_low({point})", f"{kind}_high({point})") for kind in kinds]


def interval_claims(stats: Statistics, statement: Statement, point: str | None) -> ClaimsAt:
    """1.09 < b < 2.31, b ∈ (1.09, 2.31), and "the interval for the slope is from 1.09 to 2.31"."""
    terms, signs, end = statement.terms, statement.signs, statement.terms[-1].end
    words = [each.text for each in (*statement.words, terms[0])]
    is_named = "∈" in signs or wording.INTERVAL.search(" ".join(words))
    if len(terms) == 3 and set(signs) <= {"<", "<="} and terms[0].is_figure and terms[2].is_figure:
        words, pairs = [terms[1].text], [[terms[0].text, terms[2].text]]
        variable = variable_called(stats, terms[1].text)
        if variable in stats.model.regressors:  # the range of the data
            return terms[0].start, end, []
        point = point if variable else None
    elif is_named and len(statement.listed) == 1:
        pairs, end = [[terms[-1].text, statement.listed[0].text]], statement.listed[0].end
    else:
        pairs = [pair for pair in entries_of(terms[-1].text) if len(pair) == 2] if is_named else []
    if "∈" in signs and not wording.INTERVAL.search(" ".join(words)):
        point = point if variable_called(stats, words[-1]) not in (None, *stats.model.regressors) else None
    if not pairs or not (bounds := _bounded(stats, words, point)):
        if pairs and wording.INTERVAL.search(" ".join(words)):
            raise ModelError(_("It is not said what this interval is of."))
        return (terms[0].start, terms[0].start, []) if pairs or "∈" in signs else None
    readings = [
        [with_printed(stats, claim_named(stats, name), each) for name, each in zip(names, pair, strict=True)]
        for names in bounds
        for pair in pairs
    ]
    return terms[0].start, end, most_right(stats, readings)


def listed_claims(stats: Statistics, statement: Statement) -> ClaimsAt:
    """x̂ = (1/2, 3/10), (a, b) = (4.9, 1.7), "the residuals are 1, −2 and 1", "a and b are 4.9 and 1.7"."""
    first, last, listed = statement.terms[0], statement.terms[-1], statement.listed
    words, end = [each.text for each in statement.words], (listed or [last])[-1].end
    ways = entries_of(last.text)
    if ways or not listed:
        end = last.end
    if len(words) > 1 and len(listed) == 1 and not ways and statement.in_words:
        joint = max((at for at, word in enumerate(words) if at and wording.AND.fullmatch(word)), default=0)
        with suppress(ExactFitError):
            if joint:
                names = subject_of(stats, words[:joint]), subject_of(stats, [*words[joint + 1 :], first.text])
                claims = [
                    with_printed(stats, name.claim, each.text)
                    for name, each in zip(names, (last, *listed), strict=True)
                ]
                return statement.words[joint - 1].start, end, claims
    if ways and (tuple_of_names := re.fullmatch(r"[(\[](.+)[)\]](?:\^?[Tᵀ])?", first.text)):
        parts = re.split(r"\s*[,;]\s*", tuple_of_names[1].strip())
        for entries in (way for way in ways if len(way) == len(parts)):
            if all(variable_called(stats, part) for part in parts):  # a row of the data
                return first.start, first.start, []
            claims = [
                with_printed(stats, subject_of(stats, [name]).claim, each)
                for name, each in zip(parts, entries, strict=True)
            ]
            return first.start, end, claims
    name = " ".join([*words[-1:], first.text]) if first.text.isalpha() and len(first.text) > 4 else first.text
    ways = ways or ([[each.text for each in (last, *listed)]] if listed and len(name) > 1 else [])
    is_datum = name in stats.model.variables and len(stats.estimate.params) not in map(len, ways)
    if ways and kinds_called(name) and not is_datum and not (stats.problem.is_system and name == "b"):
        return first.start, end, vector_claims(stats, name, ways)
    return None
