"""The tables of an HTML page, with each cell's text as a browser shows it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from exactfit.data.layout.grids import grid_table
from exactfit.data.layout.margins import GridRow
from exactfit.data.options import ReadOptions
from exactfit.data.origin import Origin
from exactfit.data.readers.sheets import Book, check_cells, chosen_sheet
from exactfit.data.table import CellTable
from exactfit.i18n import _

_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_BREAKS = ("br", "p", "div", "li", "hr")
_EMPTY = ("br", "hr", "img", "input", "col", "meta", "link", "wbr")
_STRUCTURE = ("table", "tr", "td", "th", "thead", "tbody", "tfoot", "caption")


@dataclass
class _Cell:
    columns: int
    rows: int
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        """Two numbers on two lines must not join as 1 234 does. [1] after a value points to a source."""
        text = re.sub(r"(?<=\S)\s*\[\w{1,4}\]\s*$", "", joined := "".join(self.pieces))
        text = text if re.search(r"\d\W*$", text) else joined
        return " ".join(re.sub(r"(?<=\d) *\n\s*(?=\d++(?!:))", "; ", text).split())


@dataclass
class _Table:
    rows: list[list[_Cell]] = field(default_factory=list)
    cell: _Cell | None = None  # the one that is open


class _Page(HTMLParser):
    """End tags of rows and cells may be left out, and a table may lie in another's cell."""

    def __init__(self) -> None:
        super().__init__()
        self.tables: list[_Table] = []
        self._open: list[_Table] = []
        self._unseen: list[str] = []  # the tag that hides text, once for each time that it is open
        self._raised = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        fields = {name: value or "" for name, value in attrs}
        hides = "hidden" in fields or re.search(r"display: *none", fields.get("style", ""))
        if tag == "table":
            self.tables.append(_Table())
            self._open.append(self.tables[-1])
        if tag in _STRUCTURE and self._open:
            self._unseen, self._raised = [], False
            self._start(self._open[-1], tag, fields)
        elif tag in self._unseen or (not self._unseen and (hides or tag in ("script", "style"))):
            self._unseen += [] if tag in _EMPTY else [tag]
        self._raised |= tag == "sup"
        if tag in _BREAKS:
            self._write("\n")

    def _start(self, table: _Table, tag: str, fields: dict[str, str]) -> None:
        table.cell = None
        if tag == "tr" or (tag in ("td", "th") and not table.rows):
            table.rows.append([])
        if tag in ("td", "th"):
            spans = (re.match(r"\s*([1-9]\d{0,3})", fields.get(name, "")) for name in ("colspan", "rowspan"))
            columns, rows = (int(span[1]) if span else 1 for span in spans)
            table.cell = _Cell(columns, rows)
            table.rows[-1].append(table.cell)

    def handle_endtag(self, tag: str) -> None:
        self._raised &= tag != "sup"
        if tag in self._unseen:
            self._unseen.pop()
        if tag in _STRUCTURE and self._open:
            (self._open.pop() if tag == "table" else self._open[-1]).cell = None

    def handle_data(self, data: str) -> None:
        is_power = self._raised and re.fullmatch(r"\s*[-+−]?\d+\s*", data)
        self._write(data.translate(_RAISED) if is_power else data.replace("\n", " "))

    def _write(self, text: str) -> None:
        if self._open and (cell := self._open[-1].cell) and not self._unseen:
            cell.pieces.append(text)


def _grid(table: _Table, origin: Origin) -> list[GridRow]:
    """A cell that spans rows stands in each of them; one that spans columns, in the first."""
    rows: list[dict[int, str]] = [{} for _row in table.rows]
    count = 0
    for number, cells in enumerate(table.rows):
        place = 0
        for cell in cells:
            while place in rows[number]:
                place += 1
            spanned = rows[number : number + cell.rows]
            check_cells(count := count + len(spanned) * cell.columns, origin)
            texts = dict.fromkeys(range(place, place + cell.columns), "") | {place: cell.text}
            for row in spanned:
                row.update(texts)
    return [
        GridRow(number, [row.get(place, "") for place in range(max(row, default=-1) + 1)])
        for number, row in enumerate(rows, 1)
    ]


def _tables(text: str) -> list[_Table]:
    page = _Page()
    page.feed(text)
    page.close()
    return page.tables


def page_cells(text: str) -> list[list[str]]:
    """The rows of all the tables, with no search for the one that holds the data."""
    return [list(row.cells) for table in _tables(text) for row in _grid(table, Origin()) if any(row.cells)]


def page_book(text: str, origin: Origin) -> Book:
    tables = {str(number): table for number, table in enumerate(_tables(text), 1)}
    if not tables:
        raise origin.error(_("this HTML page has no table; if a script draws it, copy its cells into a file"))
    return Book([*tables], (), lambda title: _grid(tables[title], origin))


def page_table(text: str, options: ReadOptions, origin: Origin) -> CellTable:
    sheet = chosen_sheet(page_book(text, origin), options, origin)
    note = _("Table {number} of the page was read; {@sheet} chooses another.", number=sheet.title)
    return grid_table(sheet.rows, options, sheet.origin, notes=(note,) if sheet.notes else ())
