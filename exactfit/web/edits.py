"""What is done to the table on the page becomes new text for the form's fields."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from exactfit.data.origin import listed_runs
from exactfit.data.readers.pages import page_cells
from exactfit.data.table import AsRead, CellTable
from exactfit.errors import DataError
from exactfit.i18n import _
from exactfit.problem.building import with_table_read
from exactfit.problem.request import Request
from exactfit.web.form import Form
from exactfit.web.grid import MOST_ROWS, box_text
from exactfit.web.posing import request_of

_OF_THE_FILE = ("data_file", "data_name", "sheet", "range", "encoding")  # spent once it is written out


def _rows(table: AsRead) -> list[list[str]]:
    """The names first, so that a row's index is its number."""
    return [list(map(box_text, cells)) for cells in (table.headers, *zip(*table.columns, strict=True))]


def _dropped(request: Request, rows: Sequence[object]) -> set[int]:
    return {number for run in request.drop for number in range(run.start, min(run.stop, len(rows)))}


def _dropping(numbers: Collection[int], rows: Sequence[list[str]]) -> dict[str, str]:
    """The field `dropped` remembers which rows these numbers stood for."""
    text = listed_runs(sorted(numbers), most=len(numbers))
    remembered = json.dumps([text, [[number, rows[number]] for number in sorted(numbers)]])
    return {"drop": text, "dropped": remembered if 0 < len(numbers) <= MOST_ROWS else ""}


def followed(form: Form, request: Request) -> dict[str, str]:
    """A row that was switched off stays off as other rows come and go, and no other takes its place."""
    if not (form["drop"] and isinstance(request.data, CellTable)):
        return {}
    rows = _rows(request.data.as_read)
    text, remembered = json.loads(form["dropped"] or '["", []]')
    if listed_runs(typed := sorted(_dropped(request, rows)), len(typed)) == text or form["drop"] == text:
        numbers: set[int] = set()
        for old, cells in remembered:
            same = [
                number for number, row in enumerate(rows) if number and row == cells and number not in numbers
            ]
            numbers.update(sorted(same, key=lambda number: abs(number - old))[:1])
        if text and sorted(numbers) != [old for old, _cells in remembered]:
            return _dropping(numbers, rows)
    return {"dropped": _dropping(typed, rows)["dropped"]}  # the numbers stay as they are being typed


def changed(form: Form, changes: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    """After a table was pasted as HTML, or rows were switched and cells edited."""
    if "html" in changes[-1]:
        rows = page_cells(changes[-1]["html"])
        return {"data": _delimited(rows, "\t")} if rows else {}
    request = with_table_read(request_of(form))
    if not isinstance(request.data, CellTable):
        return {}
    table = request.data.as_read
    rows = _rows(table)
    dropped = _dropped(request, rows)
    for change in changes:
        if "row" in change:
            (dropped.discard if change["on"] else dropped.add)(int(change["row"]))
        elif "cell" in change:
            row, column = map(int, change["cell"].split())
            _put(rows, row + 1, column, change["text"])
    fields = {} if rows == _rows(table) else _written_out(form, table, rows)
    return fields | _dropping({number for number in dropped if number < len(rows)}, rows)


def _put(rows: list[list[str]], top: int, left: int, text: str) -> None:
    """Several cells, as pasted from a spreadsheet, spread down and to the right."""
    for row, line in enumerate(text.splitlines() or [""], top):
        rows += [[""] * len(rows[0]) for _new in range(row + 1 - len(rows))]
        for column, cell in enumerate(line.split("\t"), left):
            for each in rows if column >= len(rows[0]) else ():
                each.append(f"col{column + 1}" if each is rows[0] else "")
            rows[row][column] = cell.strip()


def _written_out(form: Form, table: AsRead, rows: list[list[str]]) -> dict[str, str]:
    rows[:] = [row if any(row) else ["NA"] * len(row) for row in rows]  # a blank line would be no row
    renamed = dict(zip(table.headers, rows[0], strict=False))
    fields = {axis: "\n".join(renamed.get(name, name) for name in form.lines(axis)) for axis in "xy"}
    fields |= {
        "data": _delimited(rows, ";" if table.origin.semicolons else "\t"),
        **dict.fromkeys(_OF_THE_FILE, ""),
    }
    again: AsRead = with_table_read(request_of(form.having(fields))).data.as_read
    if [len(column) for column in again.columns] != [len(rows) - 1] * len(rows[0]):
        raise DataError(_("After this edit the table would be read in another way, so it was not made."))
    return fields


def _delimited(rows: Sequence[Sequence[str]], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue().removesuffix("\n")
