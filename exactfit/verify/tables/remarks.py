"""The sentences of our own outputs whose numbers no general reader could place."""

from __future__ import annotations

import re
from functools import cache

from exactfit.i18n import LANGUAGES, language, later, localised
from exactfit.stats.aliases import keys_labelled, meanings_as, meanings_of
from exactfit.stats.catalogue import refer
from exactfit.verify.tables.cells import Column, Estimated
from exactfit.verify.tables.page import LONGEST_LINE, NUMBER, Excerpt, Page
from exactfit.verify.tables.terms import coefficient_of

# A field that is named in _FIELDS holds a statistic. The others hold no figure of the fit.
_SENTENCES = (
    later("Check passed. {findings}"),
    later("Digits right in floating point: {counts}; condition number about {condition}."),
    later("In floating point (condition number about {condition}): {findings}."),
    later("The mean approximation error is good (up to {limit})."),
    later("The mean approximation error is acceptable (up to {limit})."),
    later("The mean approximation error is too large (above {limit})."),
    later("Starting values ({origin}): {values}."),
    later("With {rows} and {parameters}, a row is flagged:"),
)
_FIELDS = {"rows": "n", "parameters": "k"}
_STATED, _WORDS = r"\S+\s=\s\d+", r"(?:.|\n(?!\n)){1,400}?"
_FLAG = rf"(?m)^- \w+(?: \w+)?, (?:if|если) (?P<sign>\S+) > (?:\S+ [=≈] )?(?P<figure>{NUMBER}).*(?:\n  \S.*)*"
_LIMITS = {"h": "leverage_crit", "H": "leverage_crit", "|": "student_residual_crit"}
_STANDARDISED = r"(?m)^ +(?:[tv]\u0302|ẑ)_\S+ [=≈] .*(?:\n +[-+] .*)*"
_BETA = rf"(?:(?P<minus>- )|\+ )?(?P<figure>{NUMBER})·[tzv]_?(?P<term>\((?:[^()]|\([^()]*\))+\)|\S+)"
_LANDMARK = (
    r"(?P<name>[xy]_∞|(?<=[,;]  )x₀) (?:= (?:[^=≈\s]| (?! )){1,200}? )?"
    rf"[=≈] (?P<figure>{NUMBER})(?=[,;]?(?:  |\r?\n|$))"
)
_LABELLED = (
    rf"(?m)^(?P<name>[^\s=≈][^=≈\n]{{0,60}}?) (?:[=≈] [^=≈]{{1,200}}?\s)?[=≈]\s(?P<figure>{NUMBER})\s"
    r"\((?P<label>[^()]{3,200})\)"
)


@cache
def _patterns() -> list[re.Pattern[str]]:
    """Of each sentence in each language, wherever its lines are broken."""
    found = []
    for code in LANGUAGES:
        with language(code):
            for sentence in map(localised, _SENTENCES):
                parts = re.split(r"\{(\w+)\}", sentence)
                parts[::2] = (r"\s".join(map(re.escape, each.split(" "))) for each in parts[::2])
                parts[1::2] = (
                    f"(?P<{name}>{_STATED if name in _FIELDS else _WORDS})" for name in parts[1::2]
                )
                found.append(
                    re.compile("".join(parts) + (r"(?!\S)" if parts[-1] else r"\.\r?$"), re.MULTILINE)
                )
    return found


def _read_sentences(page: Page) -> None:
    for match in (match for pattern in _patterns() for match in pattern.finditer(page.text)):
        for field in _FIELDS.keys() & match.groupdict().keys():
            if figure := re.search(r"\d+$", match[field]):
                page.claim(_FIELDS[field], [refer(_FIELDS[field])], Excerpt.of(figure, match.start(field)))
        page.clear(Excerpt.of(match, 0))
    for timeline in page.stats.problem.timelines.values():
        for match in re.finditer(rf"(?:from|отсчёта —)\s{re.escape(timeline.origin)}\.", page.text):
            page.clear(Excerpt.of(match, 0))


def _read_limits(page: Page) -> None:
    for match in re.finditer(_FLAG, page.text):
        key = _LIMITS.get(match["sign"][0], "cook_crit")
        page.claim(key, [refer(key)], Excerpt.of(match, 0, "figure"))
        page.clear(Excerpt.of(match, 0))


def _read_standardised(page: Page) -> None:
    for equation in re.finditer(_STANDARDISED, page.text):
        for match in re.finditer(_BETA, equation[0]):
            name = coefficient_of(page.stats, match["term"])
            figure = Excerpt.of(match, equation.start(), "figure")
            meanings = Estimated(name).meanings(page.stats, Column("β")) if name else []
            signed = figure._replace(text="-" + figure.text) if match["minus"] else figure
            page.claim(f"β_{match['term']}", meanings, signed)
            page.clear(Excerpt.of(match, equation.start()))


def _read_landmarks(page: Page) -> None:
    """Anywhere else, x₀ is the point of a forecast."""
    for match in re.finditer(_LANDMARK, page.text):
        if match["name"] != "x₀" or "∞" in page.text[max(match.start() - LONGEST_LINE, 0) : match.start()]:
            page.claim(match["name"], meanings_of(page.stats, match["name"]), Excerpt.of(match, 0, "figure"))
            page.clear(Excerpt.of(match, 0))


def _read_labelled(page: Page) -> None:
    """F_crit ≈ 5.14 (table value of the RESET test): several statistics have this sign, but one the label."""
    for match in re.finditer(_LABELLED, page.rest):
        keys = keys_labelled(" ".join(match["label"].split()))
        if match["name"] not in page.stats.places and (found := meanings_as(page.stats, match["name"], keys)):
            page.claim(match["name"], found, Excerpt.of(match, 0, "figure"))
            page.clear(Excerpt.of(match, 0))


def read_remarks(page: Page) -> None:
    for read in (_read_sentences, _read_limits, _read_standardised, _read_landmarks, _read_labelled):
        read(page)
