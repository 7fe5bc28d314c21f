"""Old and open workbooks, pages, and the formats that are not read."""

import datetime as dt
import gzip
import io
import struct
import zipfile
from fractions import Fraction as F

import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text

import exactfit
from exactfit.data import ReadOptions, load
from exactfit.data.readers.upload import Upload
from exactfit.errors import DataError, LimitError

ROWS = [
    ["date", "y"],
    [dt.date(2024, 1, 1), 0.1],
    [dt.date(2024, 2, 1), 0.1 + 0.2],
    [dt.date(2024, 4, 1), 0.7],
]


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def xlsx(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return saved(book)


def xls(rows):
    book = xlwt.Workbook()
    book.add_sheet("About").write(0, 0, "Measured in May")
    sheet = book.add_sheet("Data")
    for number, row in enumerate(rows):
        for place, cell in enumerate(row):
            if cell == "#DIV/0!":
                sheet.row(number).set_cell_error(place, cell)
            else:
                style = "yyyy-mm-dd" if isinstance(cell, dt.date) else "General"
                sheet.write(number, place, cell, xlwt.easyxf(num_format_str=style))
    return saved(book)


def ods_cell(cell):
    if isinstance(cell, dict):
        return table.TableCell(**cell)
    if isinstance(cell, dt.date):
        return table.TableCell(valuetype="date", datevalue=cell)
    if not isinstance(cell, str):
        return table.TableCell(valuetype="float", value=cell)
    stored = (
        {"valuetype": "float", "value": 0, "formula": "of:=1/0"}
        if cell[0] == "#"
        else {"valuetype": "string"}
    )
    element = table.TableCell(**stored)
    element.addElement(text.P(text=cell))
    return element


def ods(rows):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data")
    book.spreadsheet.addElement(sheet)
    for cells in rows:
        sheet.addElement(row := table.TableRow())
        for cell in cells:
            row.addElement(ods_cell(cell))
    return saved(book)


def html(rows):
    lines = (
        "<tr>" + "".join(f"<td>{cell:.1f}" if type(cell) is float else f"<td>{cell}" for cell in row)
        for row in rows
    )
    return f"<table>{''.join(lines)}</table>".encode()


def column(content, name="y", **options):
    content = content.encode() if isinstance(content, str) else content
    data = load(Upload("data.xls", content), ReadOptions(**options)).select([name])
    return [F(str(cell)) for cell in data.columns[name].cells()]


@pytest.mark.parametrize("write", [xlsx, xls, ods, html])
def test_each_format_is_known_by_its_content(write):
    fit = exactfit.fit("linear", Upload("data.xls", write(ROWS)))
    assert (F(str(fit.params["b"].exact)), fit.stat("rss").exact) == (F(1, 5), 0)


@pytest.mark.parametrize("write", [xls, ods, html])
def test_an_error_is_no_empty_cell(write):
    with pytest.raises(DataError, match=r"data.xls.*row 5, column y.*DIV/0"):
        column(write([*ROWS, [dt.date(2024, 5, 1), "#DIV/0!"]]))


def test_cells_of_ods():
    percent = [{"valuetype": "percentage", "value": share} for share in (0.07, 0.125)]
    spans = [{"valuetype": "time", "timevalue": span} for span in ("PT00H05M00S", "PT30H00M01S")]
    content = ods([["t", "y"], *zip(spans, percent, strict=True)])
    assert column(content) == [7, F(25, 2)] and column(content, "t") == [300, 108_001]
    with pytest.raises(DataError, match="no saved value"):
        column(ods([*ROWS, [dt.date(2024, 5, 1), {"formula": "of:=1+2"}]]))


def test_sheets_of_xls():
    assert column(xls(ROWS), sheet="2") == column(xls(ROWS), sheet="data")
    with pytest.raises(exactfit.OptionError, match="About, Data"):
        column(xls(ROWS), sheet="3")


@pytest.mark.parametrize("write", [xls, ods])
def test_damage(write):
    with pytest.raises(DataError, match="damaged"):
        column(write(ROWS)[:700])


def test_a_missing_library(monkeypatch):
    monkeypatch.setattr("exactfit.data.readers.sheets.find_spec", lambda name: None)
    with pytest.raises(DataError, match="ods needs python-calamine"):
        column(ods(ROWS))


def styled_xls(cells, style="General"):
    book = xlwt.Workbook()
    book.add_sheet("About").write(2, 1, "Measured in May")
    sheet = book.add_sheet("Data")
    for number, row in enumerate([("x", "y"), *enumerate(cells)]):
        sheet.write(number, 0, row[0])
        sheet.write(number, 1, row[1], xlwt.easyxf(num_format_str=style))
    sheet.row(2).hidden = True
    return saved(book)


@pytest.mark.parametrize(
    ("style", "values"),
    [("0.0%", [25, F(225, 2)]), ('0.0"%"', [F(1, 4), F(9, 8)]), ("[h]:mm:ss", [21_600, 97_200])],
)
def test_cells_of_xls(style, values):
    assert column(styled_xls([0.25, 1.125], style)) == values


def test_a_formula_of_xls_that_was_never_calculated():
    content = styled_xls([1, xlwt.Formula("1+2"), xlwt.Formula("2+2"), 5])
    with pytest.raises(DataError, match=r"row 3, column y.*no saved value"):
        column(content)
    # Beside a formula with a value, empty text is a result, as that of IF(A1="", "", A1).
    assert column(content.replace(b"\3\0\0\0\0\0\xff\xff", struct.pack("<d", 3), 1)) == [1, 3, 5]


def test_hidden_rows_are_named():
    book = opendocument.load(io.BytesIO(ods([["x", "y"], [0, 1], [1, 2], [2, 4]])))
    rows = book.getElementsByType(table.TableRow)
    rows[1].setAttribute("numberrowsrepeated", 2)
    rows[2].setAttribute("visibility", "filter")
    for content, row in ((styled_xls([1, 2, 4]), 3), (saved(book), 4)):
        notes = load(Upload("a", content), ReadOptions()).notes
        assert f"Hidden in the sheet, but read like the rest: row {row}." in notes


PAGE = """<!DOCTYPE html><html><head><script>write("<table><tr><td>9<td>9")</script></head><body>
<table><tr><td>Menu<td><table><caption>Table 1</caption>
<thead><tr><th rowspan=2>x<th colspan=2>Measured<tr><th>y<th>z<sub>1</sub></thead>
<tr><td>1<td><span style="display:none">000</span>1&nbsp;234,5<sup><a>[1]</a></sup><td rowspan=2>7
<tr><td>2<td><b>&minus;2</b>,5<!-- 5 -->
<tr><td>3<td>2×10<sup>-3</sup><td>8</table></table>
<table><tr><th>x<th>y<tr><td>1<td>5<tr><td>2<td>6</table>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_page(encoding):
    assert column(PAGE.encode(encoding)) == [F("1234.5"), F("-2.5"), F("0.002")]
    assert column(PAGE, "z1") == [7, 7, 8]
    assert column(PAGE, sheet="3") == [5, 6]
    assert "Table 2 of the page" in load(Upload("a", PAGE.encode()), ReadOptions()).notes[0]


@pytest.mark.parametrize("cell", ["12<sup>2</sup>", "1<br>234", "1<br>1/2", "<p>1</p><p>234</p>"])
def test_markup_does_not_join_numbers(cell):
    with pytest.raises(DataError, match="not a number"):
        column(html([["x", "y"], [1, 2], [2, 3], [3, cell], [4, 5]]))


def test_a_page_with_no_table_or_a_vast_one():
    with pytest.raises(DataError, match="no table"):
        column("<html><p>1 2</p></html>")
    with pytest.raises(LimitError):
        column("<table><tr><td rowspan=9999 colspan=9999>1" + "<tr>" * 9999)


def archive(name):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as made:
        made.writestr(name, "x,y\n1,2")
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"%PDF-1.7\n1 0 obj", "PDF"),
        (archive("word/document.xml"), "Word"),
        (archive("Index/Document.iwa"), "Numbers"),
        (archive("xl/workbook.bin"), "xlsb"),
        (archive("data.csv"), "zip"),
        (saved(opendocument.OpenDocumentText()), "odt"),
        (gzip.compress(b"x,y"), "gzip"),
        (b"$FL2@(#) SPSS DATA FILE", "SPSS"),
        (b"<stata_dta><header>", "Stata"),
        (b"\x89PNG\r\n\x1a\n", "picture"),
        (b'<?xml version="1.0"?><Workbook><Table><Row>', "XML"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_format_that_is_not_read_is_named(content, name):
    with pytest.raises(DataError, match=f"data.xls: this format is not read: .*{name}"):
        column(content)
