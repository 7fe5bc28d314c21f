"""Rows that sum up a table, and are no observations."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

import numpy as np
from flint import fmpq

from exactfit.data.cells import is_missing, is_number, is_word, read_cell
from exactfit.data.column_reader import SAMPLE, Cells, PackedText
from exactfit.data.decimal_marks import evidence
from exactfit.data.layout.labels import (
    GRADE,
    GROUP_HINT,
    NAME_WITH_TOTAL,
    NUMERALS,
    PLAIN_SUM,
    STATISTIC_LABEL,
    STATISTICS,
    SUM_HINT,
    SUM_LABEL,
    WHOLE,
    is_closing_label,
    is_summary_label,
    labels_at_foot,
    matches,
    spelt_as,
    statistics_at_foot,
)
from exactfit.errors import ExactFitError
from exactfit.numbers.columns import Array, Column, Scaled, nearest_float

_ROUNDING = 1e-3  # a printed total may be the sum of figures that were rounded afterwards
_SUMMED_ROWS = 4
_LEVELS = 50  # subtotals that one sum may reach over
_LONG = 10  # rows; past these, even one column does not add up by chance


def is_mean(cells: Cells, row: int) -> bool:
    """Whether this cell is about the mean of the numbers above it, or holds no number."""
    figures = rough_numbers(cells[: row + 1])
    above, figure = figures[:-1][~np.isnan(figures[:-1])], float(figures[-1])
    if math.isnan(figure) or not len(above):
        return True
    return bool(abs(above.mean() - figure) <= max(0.05 * abs(figure), _unit(figure) / 2))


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


def unproved_sums(columns: Sequence[Cells], used: Collection[int], closing: Mapping[int, str]) -> list[int]:
    """The rows that are labelled like a sum but do not add up, such as a firm called "Total"."""
    doubtful = [row for row in closing if _may_be_a_name(columns, used, closing, row)]
    if not doubtful:
        return []
    edges = np.array([-1, *closing, len(columns[0])])
    errors = {
        index: _errors_as_sums(rough_numbers(cells), edges, doubtful)
        for index, cells in enumerate(columns)
        if index in used or holds_numbers(cells)
    }
    # A total holds means in its columns of prices and rates, so one column that adds up is enough.
    proved = np.fmin.reduce(list(errors.values())) <= _ROUNDING
    rounded = ~(np.fmax.reduce([errors[index] for index in used]) > 0.02)
    return [row for row, is_sum in zip(doubtful, proved | rounded, strict=True) if not is_sum]


def _group_summaries(
    columns: Sequence[Cells], used: Collection[int], closing: Collection[int]
) -> dict[int, str]:
    """Rows such as "Mean" or "Total North" within the table, where the rows just above bear them out."""
    labels = next((cells for cells in columns if not _is_empty(cells)), columns[0])
    if not used or isinstance(labels, np.ndarray) or not is_word(labels[0]):
        return {}
    words = _words(labels)
    if not GROUP_HINT.search("\n".join(set(words.values())).lower()):
        return {}
    found: dict[int, str] = {}
    start = 0
    for row, word in words.items():
        if row in closing:
            start = row + 1
        elif (row - 1 in found and len(word) > 1 and is_summary_label(word)) or (
            start + 1 < row <= start + SAMPLE
            and is_closing_label(word)
            and not spelt_as(GRADE, word)
            and all(_sums_up(rough_numbers(columns[index][start : row + 1])) for index in used)
        ):
            found[row], start = word.strip(), row + 1
    return found


def _sums_up(figures: Array) -> bool:
    """Whether the last figure is the sum or the rounded mean of the others, or is absent."""
    above, figure = figures[:-1][np.isfinite(figures[:-1])], float(figures[-1])
    if math.isnan(figure) or not len(above):
        return True
    return _close(above.sum(), figure, _ROUNDING) or abs(above.mean() - figure) <= 0.51 * _unit(figure)


def _may_be_a_name(
    columns: Sequence[Cells], used: Collection[int], closing: Mapping[int, str], row: int
) -> bool:
    label = closing[row]
    if spelt_as(PLAIN_SUM, label):
        # Between observations, a sum is one of several, and no less than both of its neighbours.
        if not 0 < row < len(columns[0]) - 1 or row - 1 in closing or row + 1 in closing:
            return False
        around = (np.abs(rough_numbers(columns[index][row - 1 : row + 2])) for index in used)
        odd = len(closing) == 1 or any(own < max(above, below) for above, own, below in around)
        return odd and row + 2 < len(columns[0])
    if not (name := spelt_as(NAME_WITH_TOTAL, label)):
        return False
    group = name[1] or name[2]  # "North Total" below the rows of "North" is a spreadsheet's subtotal
    return not (row and any(str(cells[row - 1]).strip() == group for cells in columns))


def _errors_as_sums(figures: Array, edges: Array, rows: list[int]) -> Array:
    """How far each row is, relatively, from the sum of the rows above or below it, up to another summary."""
    observed = np.nan_to_num(figures)
    observed[edges[1:-1]] = 0
    errors = []
    with np.errstate(all="ignore"):
        running = np.concatenate([[0], np.cumsum(observed)])
        for row in rows:
            place = int(np.searchsorted(edges, row))
            ends = np.concatenate([edges[[0, -1]], edges[max(0, place - _LEVELS) : place + _LEVELS]])
            ends = ends[np.abs(ends - row) > 2].clip(0)
            sums = np.append((running[ends] - running[row]) * np.sign(ends - row), running[-1])
            errors.append(np.abs(sums - figures[row]).min() / abs(figures[row]))
    return np.array(errors)


def _unit(figure: float) -> float:
    """One in the last printed place."""
    return 10.0 ** -len(f"{figure:.12f}".rstrip("0").partition(".")[2])


def rows_below_totals(first: Cells, closing: Collection[int]) -> list[int]:
    """The few rows under the closing rows that do not go on with the observations."""
    start = min(closing, default=0)
    if not start or len(first) - start > _LONG + len(closing):
        return []
    below = [row for row in range(start, len(first)) if row not in closing]
    if any(is_number(first[row]) for row in below):
        return []
    if is_number(first[0]):
        return below
    subtotals = sum(matches(SUM_LABEL, first[row]) for row in closing) > 1
    return below if len(below) <= min(2, start - 2) and first[start] != "" and not subtotals else []


def own_closing_rows(columns: Sequence[Cells], used: Collection[int]) -> dict[int, str]:
    """The closing rows, without those of a block that has its own figures beyond an empty column."""
    if not any(map(_may_hold_words, columns)):
        return {}
    gaps = [index for index, cells in enumerate(columns) if _is_empty(cells)]
    found: dict[int, str] = {}
    for before, after in pairwise([-1, *gaps, len(columns)]):
        block = columns[before + 1 : after]
        own = not gaps or not used or any(before < index < after for index in used)
        for row, label in closing_rows(block).items():
            if own or not any(is_number(cells[row]) for cells in block):
                found.setdefault(row, label)
    for cells in columns:
        found = _proved_statistics(cells, [columns[index] for index in used]) | found
    return dict(sorted((found | _group_summaries(columns, used, found)).items()))


def _proved_statistics(cells: Cells, used: Sequence[Cells]) -> dict[int, str]:
    """The foot of the table, from the first "Min" or "SD" that is just that in each column."""
    foot = statistics_at_foot(cells)
    figures = [rough_numbers(column) for column in used] if foot else []
    for row, label in foot.items():
        match = spelt_as(STATISTIC_LABEL, label)
        assert match and match.lastindex
        statistic = list(STATISTICS.values())[match.lastindex - 1]
        pairs = [
            (each[:row][np.isfinite(each[:row])], each[row]) for each in figures if np.isfinite(each[row])
        ]
        if pairs and all(
            len(above) > 1 and (np.abs(statistic(above) - own) <= 0.51 * _unit(own)).any()
            for above, own in pairs
        ):
            return {below: label for below, label in foot.items() if below >= row}
    return {}


def possible_summaries(
    columns: Sequence[Cells], used: Sequence[Column], closing: Collection[int]
) -> dict[int, str]:
    """Named rows that may be no observations: a "Median" that is none, a "World" that is the others' sum."""
    labels = [cells for cells in columns if is_word(cells[0])]
    found: dict[int, str] = {}
    for cells in labels:
        foot = {row: label for row, label in statistics_at_foot(cells).items() if len(label) > 2}
        if len("".join(foot.values())) > len("Макс"):  # alone, so short a word is a name
            found |= {row: label for row, label in foot.items() if row not in closing}
    others = len(columns[0]) - len(closing) - 1
    sums: Counter[int] = Counter()
    for column in used if labels and others > 1 else ():
        values = column.floats().copy()
        values[[*closing, *found]] = 0
        with np.errstate(all="ignore"):
            errors = np.abs(values.sum() / values - 2)
        for row in np.flatnonzero(errors <= _ROUNDING).tolist():
            sums[row] += (exact := errors[row] < 1e-12)
            if any(matches(WHOLE, cells[row]) for cells in labels) or (
                (others >= _SUMMED_ROWS and sums[row] == len(used))
                or (exact and others >= _LONG and (3 * np.abs(values) > abs(values[row])).sum() == 1)
            ):
                found[row] = str(labels[0][row])
    return dict(sorted(found.items()))


def _may_hold_words(cells: Cells) -> bool:
    if isinstance(cells, np.ndarray):
        return False
    return len(cells) > SAMPLE or not set(map(type, cells)) <= {int, float}


def _is_empty(cells: Cells) -> bool:
    return not isinstance(cells, np.ndarray) and all(map(is_missing, cells[:SAMPLE]))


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
                {row: word for row, word in words.items() if is_closing_label(word)}
                | labels_at_foot(cells)
                | found
            )
    return {row: found[row].strip() for row in sorted(found)}


def _words(cells: Sequence[object]) -> dict[int, str]:
    if isinstance(cells, PackedText):
        return cells.words()
    return {row: cell for row, cell in enumerate(cells) if isinstance(cell, str) and cell.strip(NUMERALS)}


def _labelled(cells: Sequence[object]) -> dict[int, str]:
    """The closing rows that a column of text names. Its categories, such as "Average", are none."""
    words = _words(cells)
    counts = Counter(words.values())
    found = {}
    if SUM_HINT.search("\n".join(counts).lower()):  # spares a long column the patterns
        sums = {
            word for word, count in counts.items() if 2 * count <= len(cells) and matches(SUM_LABEL, word)
        }
        for row, word in words.items():
            if word in sums or (row - 1 in found and is_closing_label(word)):
                found[row] = word
    foot = labels_at_foot(cells)
    in_foot = Counter(foot.values())
    begun = False
    for row, label in sorted(foot.items()):
        allowed = 1 if spelt_as(GRADE, label.strip()) else in_foot[label]
        begun = begun or row in found or (counts[label] <= allowed and is_closing_label(label))
        if begun and (in_foot[label] == 1 or is_closing_label(label)):  # "S" twice is a group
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
    for column in (column for column in columns if isinstance(column, Scaled)):
        values = _magnitudes(column)
        with np.errstate(all="ignore"):
            total = float(values[:last].sum(dtype=np.float64)) - sum(float(values[row]) for row in skipped)
        before, figure = float(values[last - 1]), float(values[last])
        exact = _close(total, figure, 1e-12)
        if exact and (nameless or (count >= _LONG and abs(figure) > 3 * np.abs(values[:last]).max())):
            return [last]
        rounded = _close(total, figure, _ROUNDING) or (
            _close(total, figure, 0.05) and _in_last_digit(column, last, total / figure, nameless)
        )
        sums += exact or (len(columns) > 1 and rounded)
        means += _close(total - before, before, _ROUNDING) and _close(before / (count - 1), figure, 0.05)
    if sums == len(columns) > 0:
        return [last]
    return [last - 1, last] if means == len(columns) > 0 and count > _SUMMED_ROWS else []


def _in_last_digit(column: Scaled, last: int, ratio: float, nameless: bool) -> bool:
    """Whether rounding explains a sum's error. Whole numbers, as in 1, 2, 4, 8, need another sign."""
    values = column.floats()
    figure = float(values[last])
    unit = min(_unit(figure), 0.1 if (values % 1).any() else float(nameless))
    return abs(figure * (ratio - 1)) <= 2.01 * unit


def _magnitudes(column: Scaled) -> Array:
    """Numbers in proportion to the column's."""
    return column.factors[0].values if len(column.factors) == 1 and column.bits < 900 else column.floats()


def _close(computed: float, printed: float, tolerance: float) -> bool:
    return 0 < abs(printed) < math.inf and abs(computed - printed) <= tolerance * abs(printed)
