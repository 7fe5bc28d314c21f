"""Rows that sum up a table, and are no observations."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from exactfit.data.cells import is_missing, is_number
from exactfit.data.reading import SAMPLE, Cells, PackedText
from exactfit.numbers.columns import Array, Column, Scaled

_TOTAL = r"(?:grand |sub-?|overall |column |общий |общая |под)?(?:totals?|sums?|итог[ои]?|всего|сумм[аы])"
_MEAN = (
    r"(?:arithmetic |weighted |overall |grand )?(?:means?|averages?|avg)(?: values?)?"
    r"|(?:в среднем|средн(?:ее|яя|ие|ий)?|сред|ср)\.?(?: ?(?:знач\w*|арифм\w*|величин\w+))?"
)
_TAIL = r"(?: ?[(:=,/].*| (?:of|for|per|по|за|на|в) .*| [xyху]\w?|\W*)"
_SUM_LABEL = re.compile(rf"\W*(?:{_TOTAL}){_TAIL}|(?:итого|всего) .*|.* (?:total|итог)|(?-i:[Σ∑])", re.I)
_SUM_HINT = re.compile("total|sum|итог|всего|сумм|σ|∑")
_CLOSING_LABEL = re.compile(
    r"(?:total|average) .*|(?:sum|mean|сумма|средн(?:ее|яя|ий|ие)) (?-i:[a-zа-я]).*|"  # not "Средняя Азия"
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
_GRADE = re.compile("average|средн(?:ий|яя|ие|ее)", re.I)
_NUMERALS = "0123456789.,+- "
_LONGEST_LABEL = 80
_ROUNDING = 1e-3  # a printed total may be the sum of figures that were rounded afterwards
_SUMMED_ROWS = 4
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
    for index, cells in enumerate(columns):
        if isinstance(cells, np.ndarray):
            continue
        # Among numbers, a label far from the foot is looked for only where labels stand: in front.
        if not (
            isinstance(cells[-1], str) or is_missing(cells[-1]) or (index == 0 and str in map(type, cells))
        ):
            continue
        if not (is_number(cells[0]) or holds_numbers(cells)):
            found = _labelled(cells) | found
        else:
            words = _words(cells) if index == 0 else {}
            found = (
                {row: word for row, word in words.items() if is_closing_label(word)} | _foot(cells) | found
            )
    return {row: found[row].strip() for row in sorted(found)}


def _words(cells: Sequence[object]) -> dict[int, str]:
    if isinstance(cells, PackedText):
        return cells.words()
    return {row: cell for row, cell in enumerate(cells) if isinstance(cell, str) and cell.strip(_NUMERALS)}


def _foot(cells: Sequence[object]) -> dict[int, str]:
    labels = {}
    for row in range(len(cells) - 1, max(0, len(cells) - SAMPLE), -1):
        if is_summary_label(cell := cells[row]):
            labels[row] = str(cell)
        elif not is_missing(cell):
            break
    return labels


def _labelled(cells: Sequence[object]) -> dict[int, str]:
    """The closing rows that a column of text names. Its categories, such as "Average", are none."""
    words = _words(cells)
    counts = Counter(words.values())
    found = {}
    if _SUM_HINT.search("\n".join(counts).lower()):  # spares a long column the patterns
        sums = {
            word for word, count in counts.items() if 2 * count <= len(cells) and _matches(_SUM_LABEL, word)
        }
        for row, word in words.items():
            if word in sums or (row - 1 in found and is_closing_label(word)):
                found[row] = word
    foot = _foot(cells)
    in_foot = Counter(foot.values())
    begun = False
    for row, label in sorted(foot.items()):
        allowed = 1 if _GRADE.fullmatch(label.strip()) else in_foot[label]
        begun = begun or row in found or (counts[label] <= allowed and is_closing_label(label))
        if begun:
            found[row] = label
    return found


def unlabelled_sums(
    columns: Sequence[Column], last: int, closing: Collection[int], nameless: bool
) -> list[int]:
    """The row `last` if it holds sums, or the two last rows if they hold sums and means.

    All the columns must add up, unless something else rules out chance: a long table, or a `nameless` row.
    """
    skipped = [row for row in closing if row < last]
    count = last - len(skipped)
    if count < _SUMMED_ROWS:
        return []
    sums = means = 0
    for values in (_magnitudes(column) for column in columns if isinstance(column, Scaled)):
        with np.errstate(all="ignore"):
            total = float(values[:last].sum(dtype=np.float64)) - sum(float(values[row]) for row in skipped)
        before, figure = float(values[last - 1]), float(values[last])
        exact = _close(total, figure, 1e-12)
        if exact and (nameless or (count >= _LONG and abs(figure) > 3 * np.abs(values[:last]).max())):
            return [last]
        sums += exact or (len(columns) > 1 and _close(total, figure, _ROUNDING))
        means += _close(total - before, before, _ROUNDING) and _close(before / (count - 1), figure, 0.05)
    if sums == len(columns) > 0:
        return [last]
    return [last - 1, last] if means == len(columns) > 0 and count > _SUMMED_ROWS else []


def _magnitudes(column: Scaled) -> Array:
    """Numbers in proportion to the column's."""
    return column.factors[0].values if len(column.factors) == 1 and column.bits < 900 else column.floats()


def _close(computed: float, printed: float, tolerance: float) -> bool:
    return 0 < abs(printed) < math.inf and abs(computed - printed) <= tolerance * abs(printed)
