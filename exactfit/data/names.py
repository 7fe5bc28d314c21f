"""The names by which a model may call a column."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from exactfit.errors import ExactFitError
from exactfit.syntax.latex import plain_text
from exactfit.syntax.words import FUNCTIONS

UNIT = re.compile(
    r"[(\[].*[)\]]|[-%$€₽]?|°.?|(?:[kmcµμnMG]?(?:m|s|g|V|A|N|J|W|Pa|Hz|l|L|mol)|K|h|min|sec|units?|years?|USD|EUR"
    r"|(?:second|minute|hour|day|month|(?:centi|kilo)?met(?:er|re)|(?:kilo)?gram|volt|dollar|degree)s|percent"
    r"|(?:к|м|с|мк|М)?(?:м|с|г|В|А|Н|Дж|Вт|Па|Гц|Ом|л)|ч|мин|шт|лет|чел|(?:тыс|млн|млрд)?\.? ?руб"
    r"|[dD]eg ?\w?)\.?[23²³]?(?:/\S+)?"
)
# <CLOSE>; a run's name before or after a name with its unit, as in "Latest: x (m)" and "x (m) Run #1"
_FRAMED = re.compile(r"<(\w+)>|\w{3}[^:(]*: ([^()]+\([^()]+\))|([^()]+\([^()]+\)) [^\W\d]+ ?#?\d+")
_OVER_UNIT = re.compile(rf"([^\W\d]{{3}}[\w ]*)/(?=\S)(?:{UNIT.pattern})")  # Current/A; U/V may be a ratio
_WITH_UNIT = re.compile(r"([^,(\[]+?)\s?(?:,.+|\(.*\)|\[.*\])|(\w+) / \S.*")
_FUNCTION = re.compile("|".join([*FUNCTIONS, r"log\d*|(?:a|arc)?(?:tg|ctg|cot)h?|sum|mean"]), re.I)
_INDEXED = re.compile(r"([xyXY])i|(\w+?)(?:_i|ᵢ)")
_MARK = r"(?P<mark>[xyXYхуХУ]\d?)"
_DESCRIBED = (
    re.compile(rf"(?P<words>.*\w{{3}}(?:\.?,)?) {_MARK}"),  # Price x; Sales, y
    re.compile(rf"(?P<words>.*\w{{3}}\.?) ?\({_MARK}\)(?:,.+)?"),  # Sales (y), USD
    re.compile(rf"{_MARK}(?: [-–—]|:) (?P<words>[^\W\d]{{3}}[^()]*)"),  # y - sales
)
_CONCENTRATION = re.compile(r"^\[([^\W\d]\w{0,7})\](?=$|, |\s?[(\[/])")  # [S] (mM)
_MATH = re.compile(r"\$[^$\s](?:[^$]{0,200}[^$\s])?\$")
_POSITION = re.compile(r"col([1-9]\d{0,5})")
_TIME = re.compile(r"[xt]|year|date|time|period|год|дата", re.I)
_LOOKALIKE = re.compile(r"[хуХУ](?:\d*|i)")
_LATIN = str.maketrans("хуХУ", "xyXY")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))


def cleaned(header: str) -> str:
    return " ".join(unicodedata.normalize("NFC", header).translate(_INVISIBLE).split())


def _without_math(header: str) -> str:
    """$F$ is F. "Cost in $ per $" has no LaTeX."""
    try:
        return _MATH.sub(lambda math: str(plain_text(math[0])).strip("$ ") or math[0], header)
    except ExactFitError:
        return header


def _mark(header: str) -> str | None:
    """The x or y that a header describes in words. "sin x" is a function of x, and no description."""
    for pattern in _DESCRIBED:
        if (match := pattern.fullmatch(header)) and not any(map(_FUNCTION.fullmatch, match["words"].split())):
            return match["mark"]
    return None


def short_names(header: str) -> list[str]:
    """Other names for a column: without LaTeX, without its unit or the index i, and in Latin letters."""
    if match := _CONCENTRATION.match(header):
        return [match[1]]
    if not _mark(header) and (match := _FRAMED.fullmatch(header) or _OVER_UNIT.fullmatch(header)):
        return [inner := match[match.lastindex or 0], *short_names(inner)]
    names = [header]
    if (match := _WITH_UNIT.fullmatch(header)) and not _FUNCTION.fullmatch(match[1] or match[2]):
        names.append(match[1] or match[2])
    if (plain := _without_math(header)) != header:
        return [*names[1:], plain, *short_names(plain)]
    if mark := _mark(header) or _mark(names[-1]):
        names.append(mark)
    if _LOOKALIKE.fullmatch(names[-1]):
        names.append(names[-1].translate(_LATIN))
    if match := _INDEXED.fullmatch(names[-1]):
        names.append(match[1] or match[2])
    return names[1:]


class Heading(NamedTuple):
    words: str
    unit: str


def heading(header: str) -> Heading:
    """What is measured and in what: "Sales (y), USD" has the words "Sales" and the unit "USD"."""
    text = _without_math(cleaned(header))
    if framed := _FRAMED.fullmatch(text):
        text = framed[framed.lastindex or 0]
    text = _CONCENTRATION.sub(r"\1", text)
    if not short_names(text):
        return Heading(text, "")
    if mark := next(filter(None, map(_mark, (text, *short_names(text)))), None):
        text = re.sub(rf"^{mark}(?: [-–—]|:) | ?\({mark}\)|,? {mark}(?=$|,| ?[(\[])", "", text, count=1)
    if not (match := _WITH_UNIT.fullmatch(text) or _OVER_UNIT.fullmatch(text)):
        return Heading(text, "")
    words = match[1] or match[2]
    unit = text.removeprefix(words).strip()
    return Heading(words, (unit[1:-1] if unit[0] in "([" else unit[1:]).strip())


@lru_cache(maxsize=64)
def naming(written: Sequence[str]) -> tuple[dict[str, list[int]], tuple[str, ...]]:
    """The columns that each name may mean, and each column's preferred name ("" if it has none)."""
    headers = [cleaned(header) for header in written]
    whole: dict[str, list[int]] = {}
    short: dict[str, list[int]] = {}
    for index, header in enumerate(headers):
        if header:
            whole.setdefault(header, []).append(index)
            for name in short_names(header):
                short.setdefault(name, []).append(index)
    # A short name that two columns share is kept, so that its use is refused, not taken for a parameter.
    meanings = whole | {name: columns for name, columns in short.items() if name not in whole}
    preferred = tuple(
        next((name for name in reversed(short_names(header)) if meanings[name] == [index]), header)
        for index, header in enumerate(headers)
    )
    return meanings, preferred


class Asked(NamedTuple):
    """The words of a request that may be columns' names. Some of them are parameters."""

    responses: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # all of them
    variables: tuple[str, ...] = ()  # those of --x; with no --y, the first also stands in for the response

    def among(self, cells: Iterable[object]) -> set[str]:
        wanted = {name.casefold() for name in self.names or "xy"}
        return {name for cell in cells for name in _spellings(str(cell)) if name in wanted}

    def held(self, cells: Iterable[object]) -> int:
        """How many names the cells hold; none without a response. With nothing asked, x and y will do."""
        found = self.among(cells)
        enough = any(name.casefold() in found for name in self.responses) if self.names else len(found) > 1
        return len(found) if enough else 0

    def name_of_years(self, names: Sequence[str], word: str) -> str:
        """For the years over rows with these names: the model's own word for time, or else x."""
        spare = [name for name in self.names if _TIME.fullmatch(name) and name not in names]
        return spare[0] if spare else str(word) if "x" in names else f"{word} (x)"

    @property
    def positions(self) -> dict[str, int]:
        return {name: int(match[1]) for name in self.names if (match := _POSITION.fullmatch(name))}


@lru_cache(maxsize=4096)
def _spellings(cell: str) -> tuple[str, ...]:
    if not cell.strip("0123456789.,+-"):
        return (cell,)
    return tuple(name.casefold() for name in (cleaned(cell), *short_names(cleaned(cell))))
