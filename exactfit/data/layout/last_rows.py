"""What --last-row settles: rows that may be summaries or may be observations."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from exactfit.data.cells import excerpt, is_missing, is_number, is_word
from exactfit.data.column_reader import SAMPLE, Cells
from exactfit.data.layout import labels, totals
from exactfit.data.layout.labels import matches
from exactfit.data.layout.totals import ROUNDING, is_close, rough_numbers
from exactfit.data.options import ReadOptions
from exactfit.data.origin import Origin
from exactfit.i18n import _
from exactfit.numbers.columns import Array, Column, Scaled

_SUMMED_ROWS = 4
_LEVELS = 50  # subtotals that one sum may reach over
_LONG = 10  # rows; past these, even one column does not add up by chance


@dataclass(frozen=True)
class LastRows:
    columns: Sequence[Cells]
    options: ReadOptions
    origin: Origin

    def labelled(self, used: set[int]) -> tuple[dict[int, str], bool]:
        """The labelled rows to leave out, and whether --last-row was needed for sums that do not add up."""
        found, last = totals.summary_rows(self.columns, used), len(self.columns[0]) - 1
        closing = {row: label for row, label in found.items() if label not in self.options.symbols}
        if unproved := self._unproved_sums(used, closing):
            doubt = _(
                "“{label}” may be an observation, as its figures are not the sums of other rows",
                label=excerpt(closing[unproved[0]]),
            )
            self._ask(unproved[0], doubt)
        elif [*closing] == [last] and used and self._may_be_a_category(used, closing[last]):
            doubt = _(
                "“{label}” may be a category, as its figures are not the means of those before them",
                label=excerpt(closing[last]),
            )
            self._ask(last, doubt)
        kept = set(unproved or [last] * ([*closing] == [last])) if self.options.last_row == "keep" else ()
        return {row: label for row, label in closing.items() if row not in kept}, bool(unproved)

    def dropped(
        self, used: list[Column], closing: dict[int, str], absent: set[int], settled: bool
    ) -> list[int]:
        """The rows that --last-row drop leaves out. Without that option, they are refused."""
        choice, first = self.options.last_row, self.columns[0]
        if choice == "keep" or not (choice or self.origin.may_end_in_sums):
            return []
        if below := [row for row in _rows_below_totals(first, closing) if row not in absent]:
            self._ask(below[0], _("these figures follow the table's totals, and may be no observations"))
            return below
        last = next((row for row in range(len(first) - 1, 0, -1) if row not in closing), 0)
        named = [cells for cells in self.columns if is_word(cells[0])]
        if named and last not in absent and self._may_be_a_citation(last):
            self._ask(last, _("this may be a source and its year, and no observation"))
            return [last]
        unproved = [row for cells in named for row in _statistics_at_foot(cells) if row not in closing]
        sums = self._sums(used, named, {*closing, *unproved}, last)
        if all(_is_mean_after_sum(column, last, closing) for column in used):
            sums += [last - 1, last] * (last - 1 in self._sums(used, [], {*closing, last}, last - 1))
        if rows := sorted({*sums, *unproved} - absent):
            self._ask(rows[0], _("these figures may sum up the other rows"))
        plain = last == len(first) - 1 and not (settled or sums or unproved)
        return [last] if choice and plain else rows

    def _ask(self, row: int, doubt: str) -> None:
        if self.options.last_row is None:
            problem = _(
                "{doubt}; {@last_row=drop} leaves such rows out, and {@last_row=keep} fits them", doubt=doubt
            )
            raise self.origin.row_error(row, problem)

    def _may_be_a_citation(self, row: int) -> bool:
        """Words and a year, as in "After Smith, 2020", of which either is unlike the cells above it."""
        filled = [
            cells[max(0, row - SAMPLE) : row + 1] for cells in self.columns if not is_missing(cells[row])
        ]
        is_citation = labels.CITATION.fullmatch(" ".join(str(cells[-1]) for cells in filled))
        return row > 1 and bool(is_citation) and any(map(_ends_otherwise, filled))

    def _may_be_a_category(self, used: Collection[int], label: str) -> bool:
        named = any(is_word(cells[0]) and str(cells[-1]).strip() == label for cells in self.columns)
        means = (totals.bears_out(self.columns[index], label, 0.05) for index in used)
        return bool(named and matches(labels.GRADE, label.partition(" ")[0]) and not any(means))

    def _unproved_sums(self, used: Collection[int], closing: dict[int, str]) -> list[int]:
        """The rows that are labelled like a sum but do not add up, such as a firm called "Total"."""
        if not (used and (doubtful := [row for row in closing if self._may_be_a_name(used, closing, row)])):
            return []
        edges = np.array([-1, *closing, len(self.columns[0])])
        errors = {
            index: _errors_as_sums(rough_numbers(cells), edges, doubtful)
            for index, cells in enumerate(self.columns)
            if index in used or totals.holds_numbers(cells)
        }
        # A total holds means in its columns of prices and rates, so one column that adds up is enough.
        proved = np.fmin.reduce(list(errors.values())) <= ROUNDING
        rounded = ~(np.fmax.reduce([errors[index] for index in used]) > 0.02)
        return [row for row, is_sum in zip(doubtful, proved | rounded, strict=True) if not is_sum]

    def _may_be_a_name(self, used: Collection[int], closing: dict[int, str], row: int) -> bool:
        if not matches(labels.PLAIN_SUM, closing[row]):
            # "North Total" below the rows of "North" is a spreadsheet's subtotal.
            name = matches(labels.NAME_WITH_TOTAL, closing[row])
            above = {str(cells[row - 1]).strip() for cells in self.columns if row}
            return name is not None and above.isdisjoint(name.groups())
        if not 0 < row < len(self.columns[0]) - 2 or row - 1 in closing or row + 1 in closing:
            return False
        # Between observations, a sum is one of several, and no less than both of its neighbours.
        around = (np.abs(rough_numbers(self.columns[index][row - 1 : row + 2])) for index in used)
        return len(closing) == 1 or any(own < max(above, below) for above, own, below in around)

    def _sums(self, used: list[Column], named: list[Cells], skipped: set[int], last: int) -> list[int]:
        """The rows that are the sum of the others: any named row, or else the `last`.

        Every column must add up, unless a long table, the name "World" or an empty name rules out chance.
        """
        first, others, votes = self.columns[0], len(self.columns[0]) - len(skipped) - 1, Counter[int]()
        nameless = is_missing(first[last]) and not any(map(is_missing, first[: min(last, SAMPLE)]))
        for column in used if others > 1 else ():
            values = _magnitudes(column)
            with np.errstate(all="ignore"):
                total = float(values.sum(dtype=np.float64)) - sum(float(values[row]) for row in skipped)
                near = (
                    np.flatnonzero(abs(total / 2 - values) <= ROUNDING * abs(total))
                    if named
                    else np.arange(0)
                )
            for row in {last, *map(int, near)} - skipped:
                figure = float(values[row])
                exact, close, rough = (is_close(total - figure, figure, e) for e in (1e-12, ROUNDING, 0.05))
                alone = exact and others >= _LONG and (abs(values) > abs(figure) / 3).sum() < len(skipped) + 2
                if alone or (close and any(matches(labels.WHOLE, cells[row]) for cells in named)):
                    votes[row] += len(used)
                elif others >= _SUMMED_ROWS and exact:
                    votes[row] += len(used) if nameless and row == last else 1
                elif others >= _SUMMED_ROWS and rough and row == last and len(used) > 1:
                    # Whole numbers, as in 1, 2, 4, 8, need another sign that rounding explains the error.
                    own = column.floats()
                    unit = min(totals.last_place(own[row]), 0.1 if (own % 1).any() else float(nameless))
                    votes[row] += close or abs(own[row] * (total / figure - 2)) <= 2.01 * unit
        return [row for row, count in votes.items() if count >= len(used)]


def _ends_otherwise(cells: Cells) -> bool:
    """Whether a last label has the most words, or a last year has no whole figure of its size above it."""
    if not is_number(cells[-1]):
        *above, last = (len(str(cell).split()) for cell in cells)
        return last > max(above)
    figures = rough_numbers(cells[:-1])
    return not ((figures > 1000) & (figures < 4000) & (figures % 1 == 0)).any()


def _magnitudes(column: Column) -> Array:
    """Numbers in proportion to the column's, which spare a long one a copy."""
    if isinstance(column, Scaled) and len(column.factors) == 1 and column.bits < 900:
        return column.factors[0].values
    return column.floats()


def _is_mean_after_sum(column: Column, last: int, closing: Collection[int]) -> bool:
    values, count = _magnitudes(column), last - 1 - sum(row < last for row in closing)
    return count >= _SUMMED_ROWS and is_close(float(values[last - 1]) / count, float(values[last]), 0.05)


def _statistics_at_foot(cells: Cells) -> list[int]:
    """Labels such as "Median", unless they name other rows too. Alone, a word as short as "Max" is a name."""
    foot = {row: label for row, label in labels.labels_at_foot(cells).items() if len(label) > 2}
    once = (row for row in foot if [*cells[:SAMPLE]].count(foot[row]) <= (row < SAMPLE))
    rows = [row for row in once if not labels.is_closing_label(foot[row])]
    return rows if sum(len(foot[row]) for row in rows) > len("Макс") else []


def _errors_as_sums(figures: Array, edges: Array, rows: list[int]) -> Array:
    """How far each row is, relatively, from the sum of the rows above or below it, up to another summary."""
    observed, errors = np.nan_to_num(figures), []
    observed[edges[1:-1]] = 0
    with np.errstate(all="ignore"):
        running = np.concatenate([[0], np.cumsum(observed)])
        for row, place in zip(rows, np.searchsorted(edges, rows), strict=True):
            ends = np.concatenate([edges[[0, -1]], edges[max(0, place - _LEVELS) : place + _LEVELS]])
            ends = ends[np.abs(ends - row) > 2].clip(0)
            sums = np.append((running[ends] - running[row]) * np.sign(ends - row), running[-1])
            errors.append(np.abs(sums - figures[row]).min() / abs(figures[row]))
    return np.array(errors)


def _rows_below_totals(first: Cells, closing: Collection[int]) -> list[int]:
    """The few rows under the closing rows that do not go on with the observations."""
    if not (start := min(closing, default=0)) or len(first) - start > _LONG + len(closing):
        return []
    below = [row for row in range(start, len(first)) if row not in closing]
    subtotals = sum(bool(matches(labels.SUM_LABEL, first[row])) for row in closing) > 1
    few = len(below) <= min(2, start - 2) and first[start] != "" and not subtotals
    return below if (few or is_number(first[0])) and not any(is_number(first[row]) for row in below) else []
