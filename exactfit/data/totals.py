"""Rows that sum up a table, and are no observations."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from exactfit.data.cells import is_missing, is_number
from exactfit.data.reading import SAMPLE, Cells
from exactfit.numbers.columns import Column, Scaled

_TOTAL = r"(?:grand |sub-?|overall |column |общий |общая |под)?(?:totals?|sums?|итог[ои]?|всего|сумм[аы])"
_MEAN = (
    r"(?:arithmetic |weighted |overall |grand )?(?:means?|averages?|avg)(?: values?)?"
    r"|(?:в среднем|средн(?:ее|яя|ие|ий)?|сред|ср)\.?(?: ?(?:знач\w*|арифм\w*|величин\w+))?"
)
_TAIL = r"(?: ?[(:=,/].*| (?:of|for|per|по|за|на|в) .*| [xyху]\w?|\W*)"
_SUM_LABEL = re.compile(rf"\W*(?:{_TOTAL}){_TAIL}|(?:итого|всего) .*|.* (?:total|итог)", re.I)
_CLOSING_LABEL = re.compile(
    rf"{_SUM_LABEL.pattern}|\W*(?:{_MEAN}|summe|gesamt|insgesamt|mittelwert|somme|moyenne|suma|разом|усього)"
    rf"{_TAIL}|(?-i:[Σ∑Ʃ])(?![α-ωΑ-Ω]{{2}}).*|\w[\u0304\u0305]|ȳ",
    re.I,
)
# These could be an observation's own label, so they count only below a sum or a mean, or among numbers.
_STATISTIC_LABEL = re.compile(
    r"(?:median|min(?:imum)?|max(?:imum)?|count|n|sd|s|std\.? ?(?:dev)?|st\.? ?dev|standard deviation"
    r"|var(?:iance)?|σ\^?[2²]?|медиана|мин(?:имум)?|макс(?:имум)?|количество|дисперсия|ско"
    rf"|(?:станд|сред)\w*\.? (?:квадр\w*\.? )?откл\w*){_TAIL}",
    re.I,
)
_LONGEST_LABEL = 80
_ROUNDING = 1e-3  # a printed total may be the sum of figures that were rounded afterwards
_LONG = 10  # rows; past these, even one column does not add up by chance


def is_closing_label(cell: object) -> bool:
    return _matches(_CLOSING_LABEL, cell)


def is_summary_label(cell: object) -> bool:
    return is_closing_label(cell) or _matches(_STATISTIC_LABEL, cell)


def _matches(label: re.Pattern[str], cell: object) -> bool:
    return isinstance(cell, str) and len(cell) <= _LONGEST_LABEL and bool(label.fullmatch(cell.strip()))


def holds_numbers(cells: Cells, symbols: Sequence[str] = ()) -> bool:
    if isinstance(cells, np.ndarray):
        return True
    sample = [cell for cell in cells[:SAMPLE] if not is_missing(cell)]
    numbers = sum(is_number(cell, symbols) for cell in sample)
    return numbers > 0 and (
        2 * numbers >= len(sample) or 2 * numbers >= sum(not is_summary_label(cell) for cell in sample)
    )


def closing_rows(columns: Sequence[Cells]) -> dict[int, str]:
    """The labelled rows at the foot of the table and the subtotals within it, with their labels."""
    found: dict[int, str] = {}
    for cells in columns:
        if isinstance(cells, np.ndarray) or not (isinstance(cells[-1], str) or is_missing(cells[-1])):
            continue
        if is_number(cells[0]) or holds_numbers(cells):
            found = _foot(cells) | found
        else:
            found = _labelled(cells) | found
    return dict(sorted(found.items()))


def _foot(cells: Sequence[object]) -> dict[int, str]:
    labels = {}
    for row in range(len(cells) - 1, max(0, len(cells) - SAMPLE), -1):
        if is_summary_label(cell := cells[row]):
            labels[row] = str(cell).strip()
        elif not is_missing(cell):
            break
    return labels


def _labelled(cells: Sequence[object]) -> dict[int, str]:
    """The closing rows that a column of text names. Its categories, such as "Average", are none."""
    texts = [cell if isinstance(cell, str) else "" for cell in cells]
    counts = Counter(texts)
    sums = {text for text, count in counts.items() if 2 * count <= len(texts) and _matches(_SUM_LABEL, text)}
    found = {row: text.strip() for row, text in enumerate(texts) if text in sums} if sums else {}
    begun = False
    for row, label in sorted(_foot(texts).items()):
        own = counts[texts[row]] == 1 or row - 1 in found
        begun = begun or row in found or (own and is_closing_label(label))
        if begun:
            found[row] = label
    return found


def ends_in_sums(columns: Sequence[Column], last: int, skipped: Sequence[int], unlabelled: bool) -> bool:
    """Whether row `last` is the sum of those above it, in more columns than chance explains."""
    exact, near = 0, 0
    for column in columns:
        if not isinstance(column, Scaled):
            continue
        values = (
            column.factors[0].values if column.bits < 1000 and len(column.factors) == 1 else column.floats()
        )
        with np.errstate(all="ignore"):
            total = float(values[:last].sum(dtype=np.float64)) - sum(float(values[row]) for row in skipped)
        if not (figure := float(values[last])):
            continue
        exact += abs(total - figure) <= 1e-12 * abs(figure)
        near += abs(total - figure) <= _ROUNDING * abs(figure)
        if exact and (unlabelled or (last >= _LONG and _stands_out(values[:last], figure))):
            return True
    return exact == len(columns) > 0 or near == len(columns) > 1


def _stands_out(values: Cells, figure: float) -> bool:
    return abs(figure) > 3 * float(np.abs(values).max())
