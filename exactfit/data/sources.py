"""From a path, standard input or a Python object to a table."""

from __future__ import annotations

import os
import re
import sys
from dataclasses import replace
from typing import Any

from exactfit.data.delimited import find_separator, split_rows
from exactfit.data.frames import python_table
from exactfit.data.layout import grid_table
from exactfit.data.options import ReadOptions
from exactfit.data.origin import Origin
from exactfit.data.table import Table
from exactfit.i18n import _

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251", "cp1252")
_NIST_HEADER = re.compile(r"Data:((?:\s+[^\W\d]\w*)+)\s*")


def load(source: Any, options: ReadOptions) -> Table:
    """The table in a file, in standard input ("-"), or in a mapping, a list of records or a frame."""
    if isinstance(source, Table):
        return source
    if not isinstance(source, str | os.PathLike):
        return python_table(source, options)
    origin = Origin(_("standard input") if source == "-" else os.fsdecode(source), may_end_in_sums=True)
    return _text_table(_decoded(_content(source, origin), options, origin), options, origin)


def _content(source: Any, origin: Origin) -> bytes:
    try:
        if source == "-":
            return sys.stdin.buffer.read()
        with open(source, "rb") as file:
            return file.read()
    except FileNotFoundError:
        raise origin.error(_("there is no such file")) from None
    except (OSError, ValueError) as error:
        raise origin.error(_("cannot be read: {reason}", reason=getattr(error, "strerror", error))) from None


def _decoded(content: bytes, options: ReadOptions, origin: Origin) -> str:
    import chardet

    encoding = options.encoding or chardet.detect(content, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise origin.error(_("this is not a text file"))
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise origin.error(
            _("the text is not in {encoding}; name its encoding with --encoding", encoding=encoding)
        ) from None


def _text_table(text: str, options: ReadOptions, origin: Origin) -> Table:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for index, line in enumerate(lines[:200]):
        if header := _NIST_HEADER.fullmatch(line):
            lines[: index + 1] = [*[""] * index, header[1]]
    separator = find_separator(lines)
    origin = replace(origin, semicolons=separator == ";")
    return grid_table(split_rows(lines, separator, origin), options, origin, separator)
