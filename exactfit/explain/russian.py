"""The signs of Russian textbooks, in place of those that abbreviate English words."""

from __future__ import annotations

from collections.abc import Mapping

from exactfit.i18n import current_language
from exactfit.stats.catalogue import Sign, Statistic

_SQUARES = {
    "tss": Sign("Q", "общ"),
    "ess": Sign("Q", "регр"),
    "tss_original": Sign("Q", "общ,исх"),
}
MATHS = {"rss": Sign("Q"), **_SQUARES}
STATISTICS = {"rss": Sign("Q", "ост"), "se": Sign("S"), "margin": Sign("Δ"), **_SQUARES}

_BY_LETTER = {
    "rank": Sign("rang"),
    "sd": Sign("s", below=True),
    "MS": Sign("s", "регр", 2),
    "SAD": Sign("Q", "мод"),
    "SSD": Sign("Q", "орт"),
}


def sign_in_language(entry: Statistic, signs: Mapping[str, Sign]) -> Sign:
    """The sign of `entry` among a course's `signs`. The kin of se and RSS take the course's letter."""
    sign = signs.get(entry.key, entry.sign)
    if current_language() != "ru":
        return sign
    error, squares = signs.get("se", Sign("S")).letter, signs.get("rss", Sign("RSS")).letter
    if sign.letter == "var":
        of_data = entry.takes == "formula"
        return Sign("s", power=2, below=True) if of_data else sign._replace(letter=error, power=2)
    if entry.key == "se_mean":
        sign = sign._replace(subscript="ср")
    letter = {"se": error, "SE": error, "ME": "Δ", "RSS": squares, "SS": "Q"}.get(sign.letter, sign.letter)
    return _BY_LETTER.get(letter, sign._replace(letter=letter))
