"""The table as it was read, with a box for each cell and a switch for each row."""

from __future__ import annotations

from typing import Any

from exactfit.data.cells import is_missing
from exactfit.data.table import CellTable
from exactfit.errors import Place
from exactfit.i18n import _, ngettext
from exactfit.problem.request import Request
from exactfit.stats import Statistics
from exactfit.web.markup import Html, markup, node, typeset

MOST_ROWS, MOST_COLUMNS = 100, 20  # that are shown


def box_text(cell: Any) -> str:
    return "" if cell is None else str(cell).removesuffix(" 00:00:00")


def _cell(row: int, column: int, text: str, label: str, **attributes: Any) -> Html:
    size = min(max(len(text), 3), 24)
    return node(
        "input",
        id=f"cell-{row}-{column}",
        value=text,
        size=size,
        aria_label=label,
        data_cell=f"{row} {column}",
        **attributes,
    )


def grid(request: Request, stats: Statistics | None, fault: Place | None) -> Html:
    table: CellTable = request.data
    read = table.as_read
    headers, columns = read.headers[:MOST_COLUMNS], read.columns[:MOST_COLUMNS]
    used = stats.source.listed.data if stats and stats.source.listed else None
    needed = {table.header(name) for name in stats.model.variables.values()} if stats else set()
    length, number, lines = len(columns[0]), 0, []
    for row in range(min(length, MOST_ROWS)):
        cells = [box_text(column[row]) for column in columns]
        switch, why = None, _("a summary")
        if row not in read.closing:
            number += 1
            is_on = not any(number in run for run in request.drop)
            box = node(
                "input",
                id=f"row-{number}",
                type="checkbox",
                checked=is_on,
                data_row=number,
                aria_label=_("Use row {row}", row=number),
            )
            switch = node("label", box, number)
            has_gap = any(
                is_missing(cell) for header, cell in zip(headers, cells, strict=True) if header in needed
            )
            why = _("switched off") if not is_on else _("missing value") if has_gap else _("left out")
        is_used = bool(switch) and is_on and (used is None or used.row_of(number) is not None)
        inputs = (
            _cell(
                row,
                at,
                cell,
                _("row {row}, column {column}", row=number, column=header or at + 1),
                aria_invalid="true" if _is_at(fault, table, row, header) else None,
            )
            for at, (header, cell) in enumerate(zip(headers, cells, strict=True))
        )
        line = [
            node("th", switch, scope="row"),
            *(node("td", each) for each in inputs),
            node("td.why", not is_used and why),
        ]
        lines.append(node("tr" if is_used else "tr.out", line))
    names = (
        node("th", _cell(-1, at, header, _("The name of column {column}", column=at + 1)), scope="col")
        for at, header in enumerate(headers)
    )
    notes = [*(stats.source.notes if stats else table.notes)]
    if length > MOST_ROWS or len(read.headers) > MOST_COLUMNS:
        notes.append(
            ngettext(
                "Only the start is shown; the table has {n} row.",
                "Only the start is shown; the table has {n} rows.",
                length,
            )
        )
    body = [node("thead", node("tr", node("td"), names, node("td"))), node("tbody", lines)]
    shown = node("div.grid", node("table", body, aria_label=_("The table as it was read")))
    return markup(shown, (node("p.note", typeset(note)) for note in notes))


def _is_at(fault: Place | None, table: CellTable, row: int, header: str) -> bool:
    if fault is None or fault.row != row + 1:
        return False
    return fault.column is None or header in (fault.column, table.header(str(fault.column)))
