"""A file's format, by its first bytes and, in an archive, by the names of its parts."""

from __future__ import annotations

import io
import re
import zipfile
from contextlib import suppress

from exactfit.i18n import _

WORKBOOKS = ("xlsx", "xls", "ods")

_HEAD = 4096
_SIGNATURES = {
    rb"%PDF-": "PDF",
    rb"\{\\rtf": "RTF",
    rb"\$FL[23]@": "SPSS (.sav)",
    rb"<stata_dta>|[\x6e-\x73][\x01\x02]\x01\x00": "Stata (.dta)",
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}": "SAS",
    rb"RD[XA][23]\n|X\n\0\0\0[\x02\x03]": "R (.rds, .RData)",
    rb"MATLAB \d\.\d MAT-file": "MATLAB (.mat)",
    rb"\x93NUMPY": "NumPy (.npy)",
    rb"\x89HDF|CDF[\x01\x02\x05]": "HDF5, NetCDF",
    rb"ARROW1\0": "Arrow, Feather",
    rb"SQLite format 3\0": "SQLite",
    rb"\x1f\x8b": "gzip",
    rb"BZh\d1AY|\xfd7zXZ\0|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": _("a compressed archive"),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM....\0{4}|RIFF....WEBP|....ftyp(?:hei|avif)": _(
        "a picture"
    ),
    rb"MIME-Version:|From: <Saved by": "MHTML",
    rb"(?:\xef\xbb\xbf)?\s*<\?xml(?!.*<(?:!DOCTYPE )?html)": "XML",
}
_PARTS = {
    r"workbook\.xml$": "xlsx",
    r"workbook\.bin$": "xlsb",
    r"^word/": "Word (.docx)",
    r"^ppt/": "PowerPoint (.pptx)",
    r"\.iwa$|Index\.zip$": "Numbers, Pages",
}
_STREAMS = {
    "EncryptedPackage": _("a workbook or a document with a password"),
    "WordDocument": "Word (.doc)",
    "PowerPoint Document": "PowerPoint (.ppt)",
}


def format_of(content: bytes) -> str | None:
    """One of WORKBOOKS, or the name of a format that is not read; None for text and for what is unknown."""
    if content.startswith(b"PK\x03\x04"):
        return _archived(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return next(
            (name for stream, name in _STREAMS.items() if stream.encode("utf-16-le") in content), "xls"
        )
    return next(
        (name for start, name in _SIGNATURES.items() if re.match(start, content[:_HEAD], re.DOTALL)), None
    )


def _archived(content: bytes) -> str:
    if b"application/vnd.oasis.opendocument.spreadsheet" in content[:200]:
        return "ods"
    with (
        suppress(zipfile.BadZipFile, ValueError, NotImplementedError),
        zipfile.ZipFile(io.BytesIO(content)) as archive,
    ):
        parts = "\n".join(archive.namelist())
        if "content.xml" in archive.namelist():
            return "OpenDocument (.odt, .odp)" if b"mimetypeapplication/" in content[:200] else "ods"
        return next((name for part, name in _PARTS.items() if re.search(part, parts, re.MULTILINE)), "zip")
    return "xlsx"  # its reader says that it is damaged
