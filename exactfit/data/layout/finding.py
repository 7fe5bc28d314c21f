"""Finding the table in a grid of cells.

Its header is the row or the column that holds the names asked for. With none to go by, the table is the
longest block of figures. Every row that is skipped is named in a note.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from exactfit.data.cells import is_number, is_word
from exactfit.data.column_reader import SAMPLE
from exactfit.data.layout.headers import UNIT, best_header, periods
from exactfit.data.layout.margins import (
    COMMENT,
    FIGURE,
    GAP,
    SIGNS,
    WORD,
    GridRow,
    Shape,
    is_comment,
    kinds_of,
    without_footer,
)
from exactfit.data.layout.totals import numbers_the_columns, rough_numbers
from exactfit.data.options import ReadOptions
from exactfit.data.origin import Origin
from exactfit.errors import DataError, NoRowsError
from exactfit.i18n import _

_LOOKED_AT = 2 * SAMPLE  # rows, within which the table has to begin
_VARIABLES = 12  # a table on its side seldom has more rows


@dataclass(frozen=True)
class Layout:
    header: list[str] | None
    body: list[GridRow]
    width: int
    sideways: bool = False
    notes: tuple[str, ...] = ()

    @property
    def named_width(self) -> int:
        """The width without the empty cells that a separator at the end of a line leaves."""
        first = self.header or self.body[0].cells
        return min(self.width, max(index + 1 for index, cell in enumerate(first) if cell != ""))


def find_layout(rows: list[GridRow], options: ReadOptions, origin: Origin, separator: str) -> Layout:
    rows = [row for row in rows if row.cells.count("") < len(row.cells)]
    if comments := [row for row in rows if is_comment(row.cells)]:
        rows = [row for row in rows if not is_comment(row.cells)]
    kinds = [kinds_of(row.cells, options) for row in rows[:_LOOKED_AT]]
    if any(FIGURE in each for each in kinds):
        return _Grid(rows, kinds, options, origin, " " in separator).layout(comments)
    if len(rows) < 2:
        raise origin.error(_("the table is empty: it has no rows of data"), NoRowsError)
    return Layout(list(map(str, rows[0].cells)), rows[1:], len(rows[0].cells))


@dataclass(frozen=True)
class _Grid:
    rows: list[GridRow]
    kinds: list[str]  # of the first rows
    options: ReadOptions
    origin: Origin
    spaced: bool  # any line of prose then splits into cells

    def layout(self, comments: list[GridRow]) -> Layout:
        asked, top = self.options.asked, self._named_row()
        shape = Shape.of([self.kinds[index] for index in self._block(top)])
        head, start = self._head(top, shape)
        lines = [self.rows[index] for index in head] or self._loose_head(comments, start, shape)
        chosen, names = best_header([line.cells for line in lines], shape, asked) if lines else ([], [])
        used = [lines[index] for index in chosen]
        body = without_footer(self._own_rows(self.rows[start:], used, shape), shape, self.options)
        if self._is_sideways(names, body, shape):
            body = [line for line in lines if len(line.cells) == shape.width or periods(line.cells)] + body
            layout, used = Layout(None, body, shape.width, sideways=True), []
        else:
            if names and numbers_the_columns(names, body, self.origin):
                body = body[1:]
            # Names beyond the end of every row head nothing, unless a separator has cut a name from its unit.
            ends = not self.spaced and asked.held(names[: shape.width]) > 1 < len(body)
            if ends and all(len(row.cells) == shape.width for row in body):
                names = names if any(map(UNIT.fullmatch, filter(None, names[1:]))) else names[: shape.width]
            layout = Layout(names or None, body, len(names) or shape.width)
        doubtful = [
            row for row in comments if len(row.cells) >= shape.width and any(map(is_number, row.cells))
        ]
        skipped = {row.number for row in self.rows + doubtful} - {row.number for row in used + body}
        return replace(layout, notes=note_on_skipped(sorted(skipped), self.origin))

    def _named_row(self) -> int | None:
        """The first row that holds the most names asked for, with figures below them."""

        def heads(row: int, column: int) -> bool:
            below = self.kinds[row + 1 :]
            alike = (kinds for kinds in below if not self.spaced or len(kinds) == len(self.kinds[row]))
            return any(kinds[column : column + 1] == FIGURE for kinds in alike)

        held = {
            index: self.options.asked.held(
                cell for column, cell in enumerate(row.cells) if heads(index, column)
            )
            for index, row in enumerate(self.rows[:_LOOKED_AT])
            if (FIGURE not in self.kinds[index] or self._may_begin(index))
            and self.options.asked.held(row.cells)
        }
        best = max(held, key=lambda index: (held[index], FIGURE not in self.kinds[index]), default=None)
        return best if best is not None and held[best] else None

    def _may_begin(self, index: int) -> bool:
        return not index or self.kinds[index] != self.kinds[index - 1]

    def _block(self, top: int | None) -> list[int]:
        """The longest run of rows with figures: of those under the names, or with the names in front."""
        rows = range(0 if top is None else top + 1, len(self.kinds))
        runs = [list(run) for figures, run in groupby(rows, lambda row: FIGURE in self.kinds[row]) if figures]
        if top is not None:
            runs = runs[
                : next((i + 1 for i, run in enumerate(runs[:-1]) if self._is_apart(run[-1] + 1)), None)
            ]
        elif len(runs) > 1:
            wide = [[self.rows[row] for row in run if self.kinds[row].count(FIGURE) > 1] for run in runs]
            held = [
                self.options.asked.held(filter(is_word, (c for r in run for c in r.cells))) for run in wide
            ]
            runs = [run for run, count in zip(runs, held, strict=True) if count == max(held)]
            if max(held) and len(runs) > 1:
                raise self._two_tables(*((self.rows[run[0]], self.rows[run[-1]]) for run in runs[:2]))
        return max(runs, key=lambda run: sum(self.kinds[row].count(FIGURE) for row in run))

    def _is_apart(self, index: int) -> bool:
        return self.rows[index].number > self.rows[index - 1].number + 1

    def _head(self, top: int | None, shape: Shape) -> tuple[list[int], int]:
        """The rows that may be the header, and the first row of data."""
        kinds, under = self.kinds, [shape.under(kinds) for kinds in self.kinds]
        rows = range(0 if top is None else top + 1, len(kinds))
        data = [row for row in rows if shape.fits(kinds[row])] or [r for r in rows if FIGURE in under[r]]
        if top is None:
            full = max(data, key=lambda row: under[row].count(FIGURE))
            settings = [r for r in range(full) if FIGURE in under[r] and r not in data and WORD in kinds[r]]
            floor = max((row for row in settings if FIGURE not in under[row + 1]), default=0)
            head = [row for row in range(floor, full) if self._may_be_header(row, shape)]
        else:
            head = [top, *(row for row in range(top + 1, data[0]) if self._may_be_header(row, shape))]
            if top and shape.fits(kinds[top - 1]) and not self._is_apart(top) and WORD not in kinds[top - 1]:
                first = next(row for row in range(top) if shape.fits(kinds[row]))
                raise self._two_tables(
                    (self.rows[first], self.rows[top - 1]), (self.rows[top], self.rows[-1])
                )
        lines = [self.rows[row].cells for row in head]
        header = head[best_header(lines, shape, self.options.asked)[0][-1]] if head else -1
        start = next((row for row in data if row > header), data[-1])
        while start - 1 > header and self._may_be_data(start - 1, shape, bool(head)):
            start -= 1
        head = [row for row in head if row < start]
        if top is None and self._is_header_of_figures(start, shape, lines):
            return [start], start + 1
        return head, start

    def _may_be_header(self, row: int, shape: Shape) -> bool:
        cells, under = self.rows[row].cells, shape.under(self.kinds[row])
        if FIGURE in under or not {WORD, SIGNS} & {*under}:
            return False
        if len(cells) - cells.count("") == 1:  # a title, unless it stands over the only column of figures
            return len(shape.numeric) == 1 and len(cells) == shape.width
        return len(cells) == shape.width or not self.spaced or 2 * self.options.asked.held(cells) > len(cells)

    def _may_be_data(self, row: int, shape: Shape, headed: bool) -> bool:
        """Whether a row above the plain ones may be an observation, with gaps or with a bad cell."""
        kinds, first = self.kinds[row], self.rows[row].first
        under, regular = shape.under(kinds), len(kinds) == shape.width
        if FIGURE not in under:
            return regular and WORD not in (under if headed else kinds)
        setting = shape.is_keyed(kinds) and len(first) > 2 and (shape.width < 3 or GAP in under)
        return headed or (
            not setting
            if regular
            else is_number(first) or (not self.spaced and shape.numeric[0] > 0 and len(kinds) > 2)
        )

    def _is_header_of_figures(self, row: int, shape: Shape, above: list[list[Any]]) -> bool:
        """Whether the row names the columns though it holds figures, as "country, 2019, 2020" does."""
        cells, under = self.rows[row].cells, shape.under(self.kinds[row])
        if row + 1 == len(self.rows) or any(
            "" not in shape.under(line)[-2:] and len(line) >= shape.width for line in above
        ):
            return False
        named = len(periods(cells)) >= max(1, under.count(FIGURE) - 1)
        return named or (not above and len(cells) > 2 and WORD in under)

    def _loose_head(self, comments: list[GridRow], start: int, shape: Shape) -> list[GridRow]:
        """A header behind a comment sign, as NumPy writes it, or with another separator than the rows'."""
        # Between spaces, a bare # heads the first column only if that column numbers the rows.
        counts = [str(row.first) for row in self.rows[start : start + 3]]
        numbered = not self.spaced or (all(map(str.isdigit, counts)) and len(set(counts)) == len(counts))
        lines, head = {row.number: row.cells for row in comments + self.rows[:start]}, list[GridRow]()
        for number in (self.rows[start].number - 1, self.rows[start].number - 2):
            cells = list(map(str, lines.get(number, [""])))
            if (named := is_comment(cells)) and not re.match(r"% \S+ ", cells[0]):  # "% of GDP" is a name
                cells[0] = COMMENT.sub("", cells[0], count=1)
                cells = cells[1:] if (len(cells) > shape.width or not numbered) and not cells[0] else cells
            words = re.split(r"[,;\s]+", max(cells, default=""))
            if len(cells) - cells.count("") == 1 and self.options.asked.held(words):
                cells, named = words, True
            if not (named and len(cells) == shape.width > 1 and all(map(is_word, cells[1:]))):
                break
            head.insert(0, GridRow(number, cells))
        return head

    def _own_rows(self, body: list[GridRow], header: list[GridRow], shape: Shape) -> list[GridRow]:
        """Without a header that is repeated on each page, and without what follows the table after a gap."""
        names, last = header[0].cells if header else [], shape.numeric[-1]
        held, repeats = self.options.asked.held(names), set()
        step = min((body[i + 1].number - body[i].number for i in range(min(5, len(body) - 1))), default=1)
        for index, row in enumerate(body):
            if not index or (last < len(row.cells) and str(row.cells[last])[:1].isdigit()):
                continue
            if WORD not in (kinds := kinds_of(row.cells, self.options)) or FIGURE in shape.under(kinds):
                continue
            second = row.cells == names or 0 < held <= self.options.asked.held(shape.under(row.cells))
            if row.cells == names and _goes_on([row.first for row in body[index - 1 : index + 2 : 2]]):
                repeats.add(index)
            elif second:
                raise self._two_tables((header[0], body[index - 1]), (row, body[-1]))
            elif row.number > body[index - 1].number + step:
                below = [row.cells for row in body[index : index + SAMPLE]]
                more = next((i for i, c in enumerate(below) if shape.fits(kinds_of(c, self.options))), None)
                heads = [cells for cells in below[:more] if len({*filter(is_word, shape.under(cells))}) > 1]
                if (
                    more is not None
                    and heads
                    and (not held or max(map(self.options.asked.held, heads)) >= held)
                ):
                    raise self._two_tables(((header or body)[0], body[index - 1]), (row, body[-1]))
                if more is None or heads:
                    body = body[:index]
                    break
        return [row for index, row in enumerate(body) if index not in repeats] if repeats else body

    def _is_sideways(self, names: list[str], body: list[GridRow], shape: Shape) -> bool:
        asked, (first, *others) = self.options.asked, shape.numeric
        years = periods(names)
        front = min(years, default=first)
        if (
            asked.held(names)
            or asked.positions
            or not (front and others)
            or (len(body) > SAMPLE and not years)
        ):
            return False
        labels = [[row.cells[column] for row in body if column < len(row.cells)] for column in range(front)]
        worded = bool(names) and not years
        if max(map(asked.held, labels)) > (worded and len(asked.names) > 1):
            return True
        if not all(map(is_word, labels[-1][1:] or labels[-1])):
            return False
        if worded:
            return len(body) == 2 and len(others) > 2
        return len(body) + bool(names) <= (max(len(others) + 1, _VARIABLES) if len(others) > 1 else 2)

    def _two_tables(self, *tables: tuple[GridRow, GridRow]) -> DataError:
        first, second = (f"{top.number}:{bottom.number}" for top, bottom in tables)
        problem = _(
            "the file holds more than one table; choose one, as with {@range=first} or {@range=second}",
            first=first,
            second=second,
        )
        return replace(self.origin, numbers=[tables[1][0].number]).row_error(0, problem)


def _goes_on(cells: list[Any]) -> bool:
    figures = rough_numbers(cells)
    return len(figures) == 2 and bool(figures[0] < figures[1])


def note_on_skipped(numbers: list[int], origin: Origin) -> tuple[str, ...]:
    listed = replace(origin, numbers=numbers).rows(range(len(numbers)))
    return (_("Skipped as no part of the table: {rows}.", rows=listed),) if numbers else ()
