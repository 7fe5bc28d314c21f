"""A figure as it stands in a sentence: with a currency before it, or a unit or a remark after it."""

from __future__ import annotations

import re

from exactfit.errors import ExactFitError
from exactfit.stats import Statistics
from exactfit.syntax.words import EULER, FUNCTIONS, PI
from exactfit.verify.claim import Claim
from exactfit.verify.naming import with_figure
from exactfit.verify.text import wording
from exactfit.verify.text.statements import Phrase

_UNIT = re.compile(
    r"(?<=[\d)%⁰¹²³⁴-⁹}])(?P<space>\s*)(?:[·/]|\()?(?P<first>°?[^\W\d²³¹⁰-⁹]+|°)"
    r"(?:[^\W\d]|[\s/·*()°.`⁻]|\^[({]?[-−–]?\d[)}]?|(?<=[^\W\d])[-−–]\d)*$"
)
_LETTERS_OF_UNITS = "msgKAVNJWCFhLlмсгчтКВАН"
_KILOJOULES = re.compile(r"\s*(?:kJ|кДж)")
_GAS_CONSTANT = 8.3  # in joules, so that the fit's energies are too
_LONGEST_UNIT = 40
_RESTATED = re.compile(r"(0?[.,](\d\d)\d*)\s*\(\2(?:[.,]\d+)?\s?%\)")  # 0.963 (96.3%)


def ending_of(stats: Statistics, text: str, term: Phrase) -> str:
    """What follows a figure and changes its meaning."""
    if wording.PERCENT.match(text, term.end):
        return "%"
    if _KILOJOULES.match(text, term.end) and any(
        each.value.is_number and round(float(each.value), 1) == _GAS_CONSTANT
        for each in stats.model.constants
    ):
        return "·10^3"
    ends_in_point = term.end == len(text) - 1 and text.endswith("0.")
    # 1200. has four digits, unless the point ends a sentence.
    if ends_in_point and term.text.lstrip("-−").isdigit() and not re.search(r"[^\W\d]{2} ", text):
        return "."
    return ""


def _without_unit(stats: Statistics, printed: str) -> str | None:
    """The b of a = 2b is no unit."""
    if not (unit := _UNIT.search(printed, max(len(printed) - _LONGEST_UNIT, 0))):
        return None
    word, names = unit["first"], (*stats.places, *stats.model.variables, *stats.problem.symbols)
    is_ours = word in names or word in (*FUNCTIONS, *PI, *EULER) or "ȳ" in word
    if is_ours and not (
        unit["space"] and (word in _LETTERS_OF_UNITS or word == "sec" or word in stats.model.variables)
    ):
        return None
    return printed[: unit.start()]


def with_printed(stats: Statistics, claim: Claim, printed: str, relation: str = "=") -> Claim:
    printed = re.sub(r"[$€£₽]", "", printed)
    printed = re.sub(r"(?<=\d)\s?:\s?(?=\d)", "/", printed)
    if restated := _RESTATED.fullmatch(printed):
        printed = restated[1]
    try:
        return with_figure(stats, claim, printed, relation)
    except ExactFitError:
        if (bare := _without_unit(stats, printed)) is None:
            raise
    return with_figure(stats, claim, bare, relation)
