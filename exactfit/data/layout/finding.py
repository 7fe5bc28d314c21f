"""Finding the table in a grid of cells.

Its header is the row or the column that holds the names asked for. With none to go by, the table is the
longest block of figures. A note names the rows that are skipped.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import chain, groupby

from exactfit.data.cells import is_number, is_word
from exactfit.data.column_reader import SAMPLE
from exactfit.data.layout.headers import best_header, numbers_the_columns, periods
from exactfit.data.layout.margins import COMMENT, FIGURE, WORD, GridRow, Shape, is_comment, kinds_of
from exactfit.data.layout.table_end import own_rows, two_tables
from exactfit.data.names import UNIT
from exactfit.data.options import ReadOptions
from exactfit.data.origin import Origin
from exactfit.errors import NoRowsError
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
    shape: Shape | None = None  # of the rows, if they hold figures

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


@dataclass
class _Grid:
    rows: list[GridRow]
    kinds: list[str]  # of the first rows
    options: ReadOptions
    origin: Origin
    spaced: bool  # any line of prose then splits into cells

    def __post_init__(self) -> None:
        self.held = self.options.asked.held
        self.top = self._named_row()
        self.block = self._longest_block()
        self.shape = Shape.of([self.kinds[row] for row in self.block])

    def layout(self, comments: list[GridRow]) -> Layout:
        width, (lines, start) = self.shape.width, self._head()
        if all(len(line.cells) != width for line in lines):
            lines = self._loose_head(comments, start) or lines
        chosen, names = best_header([line.cells for line in lines], self.shape, self.options.asked)
        header = [lines[index] for index in chosen]
        if names and start and self._names_the_index(index := self.rows[start - 1], names):
            names[0], header = str(index.first), [*header, index]
        body = own_rows(self.rows[start:], header, self.shape, self.options, self.origin)
        if sideways := self._is_sideways(names, body):
            body = [line for line in lines if len(line.cells) == width or periods(line.cells)] + body
            names, header = [], []
        elif names and numbers_the_columns(names, body, self.origin):
            body = body[1:]
        # Names beyond the end of every row head nothing, unless a separator has cut a name from its unit.
        cut = self.spaced or any(map(UNIT.fullmatch, filter(None, names[1:])))
        if not cut and self.held(names[:width]) and all(len(row.cells) == width for row in body):
            names = names[:width]
        like_data = [row for row in comments if len(row.cells) >= width and any(map(is_number, row.cells))]
        skipped = {row.number for row in self.rows + like_data} - {row.number for row in header + body}
        cells = (cell for row in self.rows + like_data if row.number in skipped for cell in row.cells)
        notes = self.origin.skipped(skipped, only_words=not any(map(is_number, cells)))
        return Layout(names or None, body, len(names) or width, sideways, notes, self.shape)

    def _names_the_index(self, row: GridRow, names: list[str]) -> bool:
        """Below a header of several rows, pandas writes the name of the first column alone."""
        alone = 0 in self.shape.numeric and row.cells[1:] == [""] * (self.shape.width - 1)
        return alone and bool(self.options.asked.among(row.cells) - self.options.asked.among(names))

    def _named_row(self) -> int | None:
        """The first row that holds the most names asked for, with figures below them."""
        ranks = {}
        for row, kinds in enumerate(self.kinds):
            cells = self.rows[row].cells
            if (not row or FIGURE not in kinds or kinds != self.kinds[row - 1]) and self.held(cells):
                below = {each for each in self.kinds[row + 1 :] if not self.spaced or len(each) == len(kinds)}
                heading = (cell for i, cell in enumerate(cells) if FIGURE in {k[i : i + 1] for k in below})
                ranks[row] = (self.held(heading), FIGURE not in kinds)
        return max((row for row in ranks if ranks[row][0]), key=ranks.__getitem__, default=None)

    def _longest_block(self) -> list[int]:
        """Of the runs of rows with figures: those under the names up to a gap, or with the names in front."""
        rows, kinds = self.rows, self.kinds
        below = range(0 if self.top is None else self.top + 1, len(kinds))
        runs = [list(run) for figures, run in groupby(below, lambda row: FIGURE in kinds[row]) if figures]
        if self.top is not None:
            apart = [rows[run[-1] + 1].number > rows[run[-1]].number + 1 for run in runs[:-1]]
            runs = runs[: [*apart, True].index(True) + 1]
        else:
            wide = ([rows[row].cells for row in run if kinds[row].count(FIGURE) > 1] for run in runs)
            named = [run for run, cells in zip(runs, wide, strict=True) if self.held(chain(*cells))]
            if len(named) > 1:
                one, other = (rows[run[0] : run[-1] + 1] for run in named[:2])
                raise two_tables(one, other, self.origin)
            runs = named or runs
        return max(runs, key=lambda run: sum(kinds[row].count(FIGURE) for row in run))

    def _head(self) -> tuple[list[GridRow], int]:
        """The rows that may be the header, and the index of the first row of data."""
        rows, kinds, shape, top = self.rows, self.kinds, self.shape, self.top
        prose = {top, *(row for row, each in enumerate(kinds) if self.spaced and WORD in shape.under(each))}
        data = [row for row, each in enumerate(kinds) if shape.fits(each) and row not in prose] or self.block
        first = self.block[0] if top is None else next((row for row in data if row > top), self.block[0])
        head: list[int] = []
        for row in reversed(range(top or 0, first)):
            if row == top or self._may_be_header(row):
                head.insert(0, row)
            elif top is None and FIGURE in shape.under(kinds[row]) and (head or row not in data):
                break
        above = [row for row in data if head and row < head[0] and {*shape.under(kinds[row])} == {FIGURE}]
        if above and (top is None or rows[above[-1]].number + 1 == rows[top].number):
            raise two_tables(rows[: above[-1] + 1], rows[head[0] :], self.origin)
        if top is not None and len(shape.numeric) == 1:  # a lone word is a bad value, unless it is a unit
            head = [row for row in head if row == top or UNIT.fullmatch(str(shape.under(rows[row].cells)[0]))]
            return [rows[row] for row in head], head[-1] + 1
        last = head[-1] if head else -1
        start = next((row for row in data if row > last), self.block[0])
        while start - 1 > last and self._may_be_data(start - 1, bool(head)):
            start -= 1
        # A header may hold figures, as "country, 2019, 2020" and "Time, 450, 600" do.
        cells, under = rows[start].cells, shape.under(kinds[start])
        if start + 1 < len(rows) and not any(kinds[row].count(WORD) >= len(under) > 1 for row in head):
            years = top is None and len(periods(cells)) >= max(1, under.count(FIGURE))
            if years or (not head and len(cells) > 2 and WORD in under):
                return [rows[start]], start + 1
        return [rows[row] for row in head], start

    def _may_be_header(self, row: int) -> bool:
        cells, under = self.rows[row].cells, self.shape.under(self.kinds[row])
        if FIGURE in under or WORD not in under:
            return False
        if len(cells) - cells.count("") == 1:  # a title, unless it stands over the only column of figures
            return len(self.shape.numeric) == 1 and len(cells) == self.shape.width
        return len(cells) == self.shape.width or not self.spaced or 2 * self.held(cells) > len(cells)

    def _may_be_data(self, row: int, headed: bool) -> bool:
        """Whether a row above the plain ones may be an observation, with gaps or with a bad cell."""
        kinds, first = self.kinds[row], self.rows[row].first
        under, regular = self.shape.under(kinds), len(kinds) == self.shape.width
        if FIGURE not in under:
            return regular and WORD not in (under if headed else kinds)
        prose = kinds.count(FIGURE) == 1 or self.spaced or (not regular and " " in str(first))
        return headed or not (prose and is_word(first) and len(first) > 2)

    def _loose_head(self, comments: list[GridRow], start: int) -> list[GridRow]:
        """A header behind a comment sign, as NumPy writes it, or with another separator than the rows'."""
        # Between spaces, a bare # heads the first column only if that column numbers the rows.
        counts, width = [str(row.first) for row in self.rows[start : start + 3]], self.shape.width
        numbered = not self.spaced or (all(map(str.isdigit, counts)) and len(set(counts)) == len(counts))
        lines, head = {row.number: row.cells for row in comments + self.rows[:start]}, list[GridRow]()
        for number in (self.rows[start].number - 1, self.rows[start].number - 2):
            cells = list(map(str, lines.get(number, [""])))
            if (named := is_comment(cells)) and not re.match(r"% \S+ ", cells[0]):  # "% of GDP" is a name
                cells[0] = COMMENT.sub("", cells[0], count=1)
                cells = cells[1:] if (len(cells) > width or not numbered) and not cells[0] else cells
            if len(cells) - cells.count("") == 1 and self.held(words := re.split(r"[,;\s]+", max(cells))):
                cells, named = words, True
            if not (named and len(cells) == width > 1 and all(map(is_word, cells[1:]))):
                break
            head.insert(0, GridRow(number, cells))
        return head

    def _is_sideways(self, names: list[str], body: list[GridRow]) -> bool:
        years, count = periods(names), len(self.shape.numeric)
        front = min(years, default=self.shape.numeric[0])
        if self.held(names[front:]) or self.options.asked.positions or not front or count < 2:
            return False
        worded = len(names) == self.shape.width and not years and not any(map(is_number, names))
        rows = [names] * (len(names) == self.shape.width) + [row.cells for row in body]
        labels = [[cells[column] for cells in rows if column < len(cells)] for column in range(front)]
        if (years or len(body) <= SAMPLE) and any(map(self.held, labels)):
            return True
        # With no names to go by, a few labelled rows are the variables.
        most = 3 * (count > 3) if worded else max(count, _VARIABLES * (count > 2))
        return 2 * worded < len(rows) <= most and all(map(is_word, labels[-1][1:] or labels[-1]))
