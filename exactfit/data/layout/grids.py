"""From the rows of a grid to the columns of a table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from exactfit.data.cells import is_date, is_number
from exactfit.data.column_reader import SAMPLE, Cells
from exactfit.data.dates.column import holds_dates
from exactfit.data.layout.finding import Layout, find_layout
from exactfit.data.layout.headers import best_header, periods
from exactfit.data.layout.labels import is_closing_label, is_summary_label
from exactfit.data.layout.margins import FIGURE, GridRow, Shape, kinds_of
from exactfit.data.layout.totals import holds_numbers
from exactfit.data.options import ReadOptions
from exactfit.data.origin import Origin
from exactfit.data.ranges import Areas
from exactfit.data.table import CellTable
from exactfit.errors import DataError
from exactfit.i18n import _, ngettext
from exactfit.numbers.columns import Array


def grid_table(
    rows: list[GridRow],
    options: ReadOptions,
    origin: Origin,
    separator: str = "",
    notes: tuple[str, ...] = (),
    completed: Callable[[Layout, Sequence[Cells]], tuple[Sequence[Cells], Array]] | None = None,
) -> CellTable:
    """Where plain rows are left out of `rows`, `completed` gives the whole columns and the rows' numbers."""
    if options.range:
        rows, numbers = rows_in_range(rows, options.range)
        notes += (_("Only the cells {range} were read.", range=options.range),)
        options, origin = replace(options, range=None), replace(origin, columns=numbers)
    layout = find_layout(rows, options, origin, separator)
    layout = replace(layout, notes=notes + layout.notes)
    if layout.sideways:
        return _sideways_table(layout, options, origin)
    asked, header = options.asked, layout.header or []
    if periods(header) and asked.responses and not (asked.positions or asked.among(header)):
        raise origin.error(_("no row or column is called {name}", name=asked.responses[0]))
    columns: Sequence[Cells] = list(zip(*_fitted_rows(layout, origin, separator), strict=True))
    if layout.width == 1 and layout.header and layout.body:
        above = [row for row in rows[:SAMPLE] if row.number < layout.body[0].number]
        origin = replace(origin, gap_below_header=bool(above) and not any(above[-1].cells))
    columns, places = (
        completed(layout, columns) if completed else (columns, [row.number for row in layout.body])
    )
    return _upright_table(layout, columns, options, replace(origin, numbers=places))


def rows_in_range(rows: list[GridRow], cells: str) -> tuple[list[GridRow], list[int]]:
    """With the numbers of the columns that they keep."""
    areas = Areas.read(cells)
    numbers = areas.column_numbers(max((len(row.cells) for row in rows), default=0))
    kept = (row for row in rows if areas.has_row(row.number))
    return [GridRow(line, [row[n - 1] for n in numbers if n <= len(row)]) for line, row in kept], numbers


def _upright_table(
    layout: Layout, columns: Sequence[Cells], options: ReadOptions, origin: Origin
) -> CellTable:
    if layout.header is not None:
        return CellTable(layout.header, columns, options, origin, layout.notes)
    columns = [cells for cells in columns if any(cell != "" for cell in cells)]
    figures = (holds_numbers(cells, options.symbols) or holds_dates(cells) for cells in columns)
    if len(columns) == 2 and all(figures):
        names, note = ["x", "y"], _("The table has no header: its two columns are taken as x and y.")
    elif len(columns) == 1:
        names, note = ["y"], _("The table has no header: its column is taken as y.")
    else:
        names = [f"col{index + 1}" for index in range(len(columns))]
        note = _("The table has no header: its columns are called col1, col2 and so on.")
    return CellTable(names, columns, options, origin, (note, *layout.notes))


def _sideways_table(layout: Layout, options: ReadOptions, origin: Origin) -> CellTable:
    """Each row becomes a column. Under a header of years or dates, only their columns are observations."""
    asked, rows, corner = options.asked, layout.body, layout.body[0].cells[:1]
    is_variable = asked.among(corner) or (len(rows) == 2 and any(corner) and not asked.names)
    years = {} if is_variable else periods(rows[0].cells)
    if years and len(rows) > SAMPLE:
        rows = [rows[0], *(row for row in rows[1:] if asked.among(row.cells[: min(years)]))]
    columns = zip_longest(*(row.cells for row in rows), fillvalue="")
    grid = {index: list(cells) for index, cells in enumerate(columns) if any(cell != "" for cell in cells)}
    figures = [index for index in grid if FIGURE in kinds_of(grid[index], options)]
    labels = [index for index in grid if index < min(years or figures) or index == min(grid)]
    data = [index for index in years or grid if index not in labels]
    between = years and any(data[0] < index < data[-1] for index in {*figures} - {*data})
    if between or len({*years.values()}) < len(years):
        problem = _("a year or date has several columns; choose one column for each with {@range}")
        raise origin.line_error(rows[0].number, problem)
    for row in rows:
        if not all(any(map(is_closing_label, grid[index])) for index in data if index >= len(row.cells)):
            raise _unequal(row, data[-1] + 1, origin, "")
    chosen, names = best_header([grid[i] for i in labels], Shape(0, list(range(len(rows)))), asked)
    for index, year in years.items():
        grid[index][0] = year
    if years:
        names[0] = asked.name_of_years(names[1:], _("date") if is_date(grid[data[0]][0]) else _("year"))
    skipped = grid.keys() - {*data, *(labels if years else (labels[index] for index in chosen))}
    origin = replace(origin, numbers=list(map(origin.column, data)), sideways=True)
    notes = layout.notes + origin.skipped([*map(origin.column, skipped)])
    origin = replace(origin, columns=[row.number for row in rows])
    return CellTable(names, list(zip(*(grid[i] for i in data), strict=True)), options, origin, notes)


def _fitted_rows(layout: Layout, origin: Origin, separator: str) -> list[list[Any]]:
    """Each row's cells, one for each column. A separator at the end of a line adds no cell."""
    width, named = layout.width, layout.named_width
    # Between commas, a number under no name is more likely the far half of a decimal fraction.
    guarded = separator == "," and named < width

    def fitted(row: GridRow) -> list[Any]:
        cells = row.cells
        spilt = any(cell != "" for cell in cells[width:]) or (guarded and any(map(is_number, cells[named:])))
        if len(cells) >= named and not spilt:
            return [*cells, *[""] * width][:width]
        label = cells[0] if is_summary_label(cells[0]) else next(filter(is_closing_label, cells), None)
        if label:
            return [label, *[""] * (width - 1)]
        raise _unequal(row, named, origin, separator)

    return [row.cells if len(row.cells) == width and not guarded else fitted(row) for row in layout.body]


def _unequal(row: GridRow, width: int, origin: Origin, separator: str) -> DataError:
    count = len(row.cells)
    problem = ngettext(
        "the rows differ in length: this one has {n} cell, not {width}",
        "the rows differ in length: this one has {n} cells, not {width}",
        count,
        width=width,
    )
    if separator == "," and count > width:
        problem = _(
            "{problem}; if some commas are decimal marks, put semicolons between the cells", problem=problem
        )
    else:
        problem = _("{problem}; {@range} chooses the table's cells", problem=problem)
    return origin.line_error(row.number, problem, origin.column(min(count, width)))
