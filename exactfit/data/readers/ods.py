"""OpenDocument workbooks, through calamine."""

from __future__ import annotations

import io
import re
import zipfile
from typing import Any

from python_calamine import CellError, PasswordError, SheetVisibleEnum, load_workbook

from exactfit.data.layout.margins import GridRow
from exactfit.data.origin import Origin
from exactfit.data.readers.sheets import MAX_CELLS, Book, check_cells, shown_value, trimmed
from exactfit.i18n import _

_ODS_CELL = re.compile(
    rb'<table:table-cell( [^<>]*?(?:"percentage"|:formula=)[^<>]*?)(/?>)(?=(?:<text:p>([^<]*))?)'
)
_ODS_SHEET = re.compile(rb"<table:table[ >]")
_ODS_ROW = re.compile(rb"<table:table-row( [^<>]*|/?)>")
_FIELD = re.compile(rb'([\w:-]+)="([^"]*)"')
_PERCENT = "\ue000"
_DURATION = re.compile(r"PT(\d+)H(\d\d)M([\d.]+)S")  # calamine leaves a day or more as ods stores it


def opened(content: bytes, origin: Origin) -> Book:
    def rows_of(title: str) -> list[GridRow]:
        sheet = book.get_sheet_by_name(title, load_merged_cells=False)
        last_row, last_column = sheet.end or (0, 0)
        check_cells((last_row + 1) * (last_column + 1), origin)
        stored: Any = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        return [trimmed(number, list(map(_value, cells))) for number, cells in enumerate(stored, 1)]

    def hidden_rows(title: str) -> list[int]:
        """calamine does not tell them."""
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            sheet = _ODS_SHEET.split(archive.read("content.xml"))[book.sheet_names.index(title) + 1]
        hidden, first = list[int](), 1
        for row in _ODS_ROW.findall(sheet) if b"table:visibility" in sheet else ():
            fields = dict(_FIELD.findall(row))
            after = min(first + int(fields.get(b"table:number-rows-repeated", 1)), MAX_CELLS)
            if fields.get(b"table:visibility", b"visible") != b"visible":
                hidden += range(first, after)
            first = max(first, after)
        return hidden

    try:
        book = load_workbook(io.BytesIO(_spelt_out(content)))
    except PasswordError:
        raise origin.error(_("the workbook has a password; save it without one")) from None
    visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    return Book(book.sheet_names, visible, rows_of, hidden_rows)


def _value(cell: Any) -> Any:
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, str) and cell.startswith(_PERCENT):
        return shown_value(float(cell[1:]), "%")
    if isinstance(cell, str) and (duration := _DURATION.fullmatch(cell)):
        return ":".join(duration.groups())
    return shown_value(cell)


def _spelt_out(content: bytes) -> bytes:
    """The ods, with text in the cells that calamine would read otherwise than a spreadsheet shows them."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as stored, zipfile.ZipFile(copy, "w") as archive:
        for name in ("mimetype", "META-INF/manifest.xml", "content.xml"):
            archive.writestr(name, _ODS_CELL.sub(_as_text, stored.read(name)))
    return copy.getvalue()


def _as_text(cell: re.Match[bytes]) -> bytes:
    """A percentage; an error, for which OpenOffice stores 0; a formula that was never calculated."""
    fields, shown = dict(_FIELD.findall(cell[1])), cell[3] or b""
    kind = fields.get(b"office:value-type")
    if re.fullmatch(rb"#[^#\"]+[!?A]|Err:\d+", shown):
        text = shown
    elif kind == b"percentage":
        text = _PERCENT.encode() + fields[b"office:value"]
    elif kind is None and cell[3] is None and cell[2] == b"/>" and b"table:formula" in fields:
        text = b"=" + fields[b"table:formula"].partition(b"=")[2]
    else:
        return cell[0]
    repeats = fields.get(b"table:number-columns-repeated", b"1")
    tag = b'<table:table-cell office:value-type="string" office:string-value="%s"' % text
    return tag + b' table:number-columns-repeated="%s"%s' % (repeats, cell[2])
