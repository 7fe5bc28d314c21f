"""A file or standard input, sent to the reader that its content calls for."""

from __future__ import annotations

import codecs
import io
import os
import re
import sys
from dataclasses import replace
from itertools import islice
from typing import Any

from exactfit.data.layout.grids import grid_table
from exactfit.data.layout.margins import GridRow
from exactfit.data.options import ReadOptions
from exactfit.data.origin import Origin
from exactfit.data.readers.delimited import (
    find_separator,
    lines_of,
    split_rows,
    within_range,
    without_preamble,
)
from exactfit.data.readers.formats import WORKBOOKS, format_of
from exactfit.data.readers.json_tables import JSON_START, json_table
from exactfit.data.readers.sheets import every_sheet, opened_book, workbook_table
from exactfit.data.readers.typed import listed_table
from exactfit.data.readers.upload import Upload
from exactfit.data.table import CellTable
from exactfit.errors import OptionError
from exactfit.i18n import _

LARGE_BYTES = 2**20  # from here on, pyarrow saves more time than its import takes
_HAS_ARROW = sys.platform != "emscripten"  # the page in a browser goes without it

# Left to choose among all that it knows, chardet takes a short Russian header for Mac Cyrillic.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251", "cp1252")
_HEAD = 10_000
_TELLING_LINES = 2000
_CONTROL = re.compile(rb"[^ -~\t\r\n]")
_PAGE = re.compile(rb"[\s\x80-\xff]*+(?=<).*?<(?:!doctype html|html|head|body|table)[\s>]", re.I | re.DOTALL)
_WRAPPING = re.compile(r"^(?:```|//|# ).*", re.MULTILINE)  # a fence or a comment, around JSON


def file_table(source: str | os.PathLike[str] | Upload, options: ReadOptions) -> CellTable:
    source = source if isinstance(source, Upload) else file_upload(source)
    origin, content = Origin(source.name, may_end_in_sums=True), source.content
    kind = format_of(content)
    written = replace(options, floats="decimal")  # only Parquet stores floats; other files hold decimals
    if kind in WORKBOOKS:
        return workbook_table(content, kind, written, origin)
    if kind:
        raise _not_read(kind, origin)
    if options.sheet is not None and not _is_page(content):
        raise OptionError(
            _("{@sheet} applies to workbooks and pages, and {file} is neither", file=source.name)
        )
    if content.startswith(b"PAR1") and content.endswith(b"PAR1"):
        if not _HAS_ARROW:
            raise origin.error(_("Parquet is not read in a browser; save the table as CSV"))
        from exactfit.data.fast.large import parquet_table

        return parquet_table(content, options, origin)
    encoding = (options.encoding or _encoding(content, origin)) if source.name else "utf-8"
    table = _text_table(content, encoding, written, origin)
    if not (name := codecs.lookup(encoding).name).startswith(("utf", "ascii")):
        name = re.sub("^cp(?=125)", "Windows-", name)
        table.notes += (_("The text was read as {encoding}; {@encoding} chooses another.", encoding=name),)
    return table


def upload_grids(source: Upload, options: ReadOptions) -> list[list[GridRow]] | str:
    """The cells of each sheet, or of each table of a page, with no search for data; or else the text."""
    origin, content = Origin(source.name), source.content
    if (kind := format_of(content)) in WORKBOOKS:
        with opened_book(content, kind, origin) as book:
            return every_sheet(book, options, origin)
    if kind:
        raise _not_read(kind, origin)
    encoding = (options.encoding or _encoding(content, origin)) if source.name else "utf-8"
    text = _decoded(content, encoding, origin)
    if not _is_page(content):
        return text
    from exactfit.data.readers.pages import page_book

    return every_sheet(page_book(text, origin), options, origin)


def _not_read(kind: str, origin: Origin) -> Exception:
    return origin.error(_("this format is not read: {kind}. Save the table as CSV or xlsx", kind=kind))


def _is_page(content: bytes) -> bool:
    """Without its zero bytes, UTF-16 shows the same tags."""
    return bool(_PAGE.match(content[:_HEAD].replace(b"\0", b"")))


def file_text(source: str) -> str:
    """A file of prose, or standard input for -."""
    return upload_text(file_upload(source))


def upload_text(source: Upload) -> str:
    origin, content = Origin(source.name), source.content
    if not source.name:
        return content.decode()
    if format_of(content):
        raise origin.error(_("this is not plain text; copy the answer into a text file"))
    return _decoded(content, _encoding(content, origin), origin)


def file_upload(path: str | os.PathLike[str]) -> Upload:
    name = _("standard input") if path == "-" else os.fsdecode(path)
    return Upload(name, _content(path, Origin(name)))


def _content(source: Any, origin: Origin) -> bytes:
    try:
        if source == "-":
            return sys.stdin.buffer.read() if sys.stdin else b""
        with open(source, "rb") as file:
            return file.read()
    except FileNotFoundError:
        raise origin.error(_("there is no such file")) from None
    except IsADirectoryError:
        raise origin.error(_("this is a folder, not a file")) from None
    except (OSError, ValueError) as error:
        raise origin.error(_("cannot be read: {reason}", reason=getattr(error, "strerror", error))) from None


def _text_table(content: bytes, encoding: str, options: ReadOptions, origin: Origin) -> CellTable:
    if _is_page(content):
        from exactfit.data.readers.pages import page_table

        return page_table(_decoded(content, encoding, origin), options, origin)
    head = _decoded(content[: 4 * _HEAD], encoding, origin, "ignore")[:_HEAD]
    if JSON_START.match(_WRAPPING.sub("", head)):
        return json_table(_WRAPPING.sub("", _decoded(content, encoding, origin)), options, origin)
    if len(content) >= LARGE_BYTES and _HAS_ARROW:
        from exactfit.data.fast.large import large_table

        if table := large_table(content, options, origin, encoding):
            return table
    text = _decoded(content, encoding, origin)
    lines = lines_of(text)
    if "|" in text or "&" in text or "\\begin" in text:
        from exactfit.data.readers.markup import markup_rows

        if (rows := markup_rows(lines, origin)) is not None:
            return grid_table(rows, options, origin)
    if not options.range and (table := listed_table(lines, options, origin)):
        return table
    lines = within_range(lines, options.range) if options.range else without_preamble(lines)
    separator = find_separator(lines)
    origin = replace(origin, semicolons=separator == ";")
    return grid_table(split_rows(lines, separator, origin), options, origin, separator)


def _encoding(content: bytes, origin: Origin) -> str:
    if content.isascii() and not _CONTROL.search(content, 0, _HEAD):  # chardet is slow to load
        return "ascii"
    import chardet

    sample = _telling_part(content)
    found = chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=len(sample) or 1)["encoding"]
    if found is None:
        raise origin.error(_("this is not a table that can be read; save it as CSV or xlsx"))
    return found


def _telling_part(content: bytes) -> bytes:
    """The cells that are not ASCII, since rows of digits would outvote them. UTF-16 cannot be cut so."""
    if content.isascii() or b"\0" in content:
        return content[:_HEAD]
    lines = (line.translate(None, b"0123456789") for line in io.BytesIO(content) if not line.isascii())
    cells = (
        cell
        for line in islice(lines, _TELLING_LINES)
        for cell in re.split(rb"[;,\t\r\n]", line)
        if not cell.isascii()
    )
    return b" ".join(dict.fromkeys(cells)) + b"\n"


def _decoded(content: bytes, encoding: str, origin: Origin, errors: str = "strict") -> str:
    try:
        return content.decode(encoding, errors).removeprefix("\ufeff")
    except UnicodeError:
        problem = _("the text is not in {encoding}; name its encoding with {@encoding}", encoding=encoding)
        raise origin.error(problem) from None
