"""Rows that sum up a table: those whose label says so plainly, or whose figures bear their label out."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from flint import fmpq

from exactfit.data.cells import are_plain_numbers, is_missing, is_number, read_cell
from exactfit.data.column_reader import SAMPLE, Cells, PackedText
from exactfit.data.decimal_marks import evidence
from exactfit.data.layout.labels import (
    GRADE,
    HINT,
    LABEL_OR_HINT,
    NUMERALS,
    SUM_LABEL,
    is_closing_label,
    is_summary_label,
    labels_at_foot,
    matches,
    statistic_of,
)
from exactfit.errors import ExactFitError
from exactfit.numbers.columns import Array, nearest_float

_WITHOUT_NUMERALS = str.maketrans("", "", NUMERALS)
ROUNDING = 1e-3  # a printed total may be the sum of figures that were rounded afterwards


def summary_rows(columns: Sequence[Cells], used: Collection[int]) -> dict[int, str]:
    """With their labels, but not those of a block that has its own figures beyond an empty column."""
    listed = {index: cells for index, cells in enumerate(columns) if not isinstance(cells, np.ndarray)}
    if all(isinstance(cells, list | tuple) and _has_no_words(cells) for cells in listed.values()):
        return {}
    gaps = [index for index, cells in listed.items() if all(map(is_missing, cells[:SAMPLE]))]
    found: dict[int, str] = {}
    for before, after in pairwise([-1, *gaps, len(columns)]):
        own = not used or any(before < index < after for index in used)
        for index in filter(listed.__contains__, range(before + 1, after)):
            for row, label in _labelled(
                listed[index], index == before + 1, [columns[i] for i in used]
            ).items():
                if own or not any(is_number(cells[row]) for cells in columns[before + 1 : after]):
                    found[row] = found.get(row, label.strip())
    return dict(sorted(found.items()))


def _labelled(cells: Sequence[object], in_front: bool, used: Sequence[Cells]) -> dict[int, str]:
    """The summaries that one column names. Its categories, such as "Average" or "S", are none."""
    foot = labels_at_foot(cells)
    if is_number(cells[0]) or holds_numbers(cells):  # a label far from the foot then stands in front
        words = _words(cells) if in_front and str in map(type, cells) else {}
        lettered = ((row, word) for row, word in words.items() if word.strip(NUMERALS + "eE"))  # not 1.2e+03
        return {row: word for row, word in lettered if is_closing_label(word)} | foot
    words = _words(cells)
    counts, in_foot = Counter(words.values()), Counter(foot.values())
    labels = set(filter(is_summary_label, counts if HINT.search("\n".join(counts).lower()) else in_foot))
    found: dict[int, str] = {}
    start = 0  # of the rows that the next summary would sum up
    for row, word in ((row, word) for row, word in words.items() if word in labels):
        closing, grade = is_closing_label(word), matches(GRADE, word)
        last = row in foot and counts[word] == (in_foot[word] if closing and not grade else 1)
        if row in foot and start > min(foot):
            follows = closing or in_foot[word] == 1
        else:
            follows = row - 1 in found and (
                closing or (len(word) > 1 and not matches(SUM_LABEL, found[row - 1]))
            )
        tested = last or (closing and not grade and in_front and start + 1 < row <= start + SAMPLE)
        if (
            follows
            or (last and closing)
            or (2 * counts[word] <= len(cells) and matches(SUM_LABEL, word))
            or (
                tested
                and used
                and all(bears_out(each[0 if last else start : row + 1], word) for each in used)
            )
        ):
            found[row], start = word, row + 1
    return found


def bears_out(cells: Cells, label: str, error: float = 0) -> bool:
    """Whether the last cell is what the label says of those above it, once rounded, or holds no number."""
    figures = rough_numbers(cells)
    above, figure = figures[:-1][np.isfinite(figures[:-1])], float(figures[-1])
    if math.isnan(figure) or len(above) < 2:
        return math.isnan(figure)
    rounded = np.abs(statistic_of(label)(above) - figure) <= max(
        0.51 * last_place(figure), error * abs(figure)
    )
    return bool(rounded.any()) or (is_closing_label(label) and is_close(above.sum(), figure))


def is_close(computed: float, printed: float, error: float = ROUNDING) -> bool:
    return 0 < abs(printed) < math.inf and abs(computed - printed) <= error * abs(printed)


def last_place(figure: float) -> float:
    return 10.0 ** -len(f"{figure:.12f}".rstrip("0").partition(".")[2])


def rough_numbers(cells: Cells) -> Array:
    """The cells as floats, with NaN for those that hold no number."""
    if isinstance(cells, np.ndarray):
        return np.ma.filled(cells.astype(np.float64), np.nan)
    mark = "," if "," in evidence(cells[:SAMPLE]) else "."

    def rough(cell: object) -> float:
        try:
            number = read_cell(cell, mark, ())[0] if is_number(cell) else None
        except ExactFitError:
            return math.nan
        return nearest_float(number) if isinstance(number, fmpq) else math.nan

    return np.array(list(map(rough, cells)))


def holds_numbers(cells: Cells, symbols: Sequence[str] = ()) -> bool:
    if isinstance(cells, np.ndarray) or are_plain_numbers(cells[:SAMPLE]):
        return True
    sample = [cell for cell in cells[:SAMPLE] if not is_missing(cell)]
    numbers = 2 * sum(is_number(cell, symbols) for cell in sample)
    return numbers > 0 and (numbers >= len(sample) or numbers >= sum(not is_summary_label(c) for c in sample))


def _has_no_words(cells: Sequence[Any]) -> bool:
    """A quick look at the usual column."""
    try:
        return not "".join(cells).translate(_WITHOUT_NUMERALS)
    except TypeError:
        return not any(issubclass(kind, str) for kind in set(map(type, cells)))


def _words(cells: Sequence[object]) -> dict[int, str]:
    if isinstance(cells, PackedText):
        return cells.words(LABEL_OR_HINT)
    return {row: cell for row, cell in enumerate(cells) if isinstance(cell, str) and cell.strip(NUMERALS)}
