"""The words that mark a row as a summary."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from exactfit.data.cells import is_missing
from exactfit.data.column_reader import SAMPLE, Cells
from exactfit.numbers.columns import Array

# Patterns for `matches`, which compiles them only when a table has words.
_TOTAL = r"(?:grand |sub-?|overall |column |общий |общая |под)?(?:totals?|sums?|итог[ои]?|всего|сумм[аы])"
_MEAN = (
    r"(?:arithmetic |weighted |overall |grand )?(?:means?|averages?|avg)(?: values?)?"
    r"|(?:в среднем|средн(?:ее|яя|ие|ий)?|сред|ср)\.?(?: ?(?:знач\w*|арифм\w*|величин\w+))?"
)
_TAIL = r"(?: ?[(:=,/].*| (?:of|for|per|по|за|на|в) .*| [xyху]\w?|\W*)"
PLAIN_SUM = rf"\W*(?:{_TOTAL}){_TAIL}|(?:итого|всего) .*"
SUM_LABEL = rf"{PLAIN_SUM}|.* (?:total|итог)|(?-i:[Σ∑])"
NAME_WITH_TOTAL = r"(.*) (?:total|итог)|total (.*)"
HINT = re.compile("total|sum|mean|av[eg]|итог|всего|сумм|сред|σ|∑")  # spares a long column the patterns
_CLOSING_LABEL = (
    r"(?:total|average) .*|(?:sum|mean|сумма|средн(?:ее|яя|ий|ие)) (?-i:[a-zа-я]).*|"  # not "Средняя Азия"
    rf"{SUM_LABEL}|\W*(?:{_MEAN}|summe|gesamt|insgesamt|mittelwert|somme|moyenne|suma|разом|усього)"
    rf"{_TAIL}|(?-i:[Σ∑Ʃ])(?![α-ωΑ-Ω]{{2}}).*|\w[\u0304\u0305]|ȳ"
)
# These could be an observation's own label, so they count only below a sum or a mean, among numbers,
# or where the figures bear them out.
_STATISTICS: dict[str, Callable[[Array], Any]] = {
    r"min(?:imum)?|мин(?:имум|имальное)?|наименьшее": np.min,
    r"max(?:imum)?|макс(?:имум|имальное)?|наибольшее": np.max,
    "median|медиана": np.median,
    "range|размах": np.ptp,
    "count|n|количество|кол-во": len,
    r"var(?:iance)?|[σs]\^?[2²]|дисперсия": lambda rows: np.array([rows.var(), rows.var(ddof=1)]),
    r"sd|[σs]|std\.? ?(?:dev)?|st\.? ?dev|standard deviation|ско"
    r"|(?:ст|сред)\w*\.? ?(?:квадр\w*\.? )?откл\w*": lambda rows: np.array([rows.std(), rows.std(ddof=1)]),
}
_STATISTIC_LABEL = rf"(?:{'|'.join(f'({names})' for names in _STATISTICS)})(?: value| значение)?{_TAIL}"
LABEL_OR_HINT = f"{_CLOSING_LABEL}|{_STATISTIC_LABEL}|.*(?:{HINT.pattern}).*"
WHOLE = r"(?:world|global|all|overall|(?:весь )?мир|все|в целом)\b.*"
_SCHOOLING = r"средн\w+ \(?(?:спец|проф|общее|полное|технич|образован|школ).*"
CITATION = re.compile(r"\D+ (?:19|20)\d\d\D*")  # words and a year
GRADE = "average|средн(?:ий|яя|ие|ее)"
NUMERALS = "0123456789.,+- "
_LONGEST_LABEL = 80


def matches(label: str, cell: object) -> re.Match[str] | None:
    is_short_text = isinstance(cell, str) and len(cell) <= _LONGEST_LABEL and cell.strip(NUMERALS)
    return re.fullmatch(label, str(cell).strip(), re.IGNORECASE) if is_short_text else None


def is_closing_label(cell: object) -> bool:
    return bool(matches(_CLOSING_LABEL, cell)) and not matches(_SCHOOLING, cell)


def is_summary_label(cell: object) -> bool:
    return is_closing_label(cell) or bool(matches(_STATISTIC_LABEL, cell))


def statistic_of(label: str) -> Callable[[Array], Any]:
    """What a summary with this label holds, unless it is a sum."""
    match = matches(_STATISTIC_LABEL, label)
    return [*_STATISTICS.values()][match.lastindex - 1] if match and match.lastindex else np.mean


def labels_at_foot(cells: Cells) -> dict[int, str]:
    labels = {}
    for row in range(len(cells) - 1, max(0, len(cells) - SAMPLE), -1):
        if is_summary_label(cell := cells[row]):
            labels[row] = str(cell)
        elif not is_missing(cell):
            break
    return labels
