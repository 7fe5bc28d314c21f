"""Run inside Pyodide by the export: the libraries as bytecode, so that no visitor has to compile them."""

from __future__ import annotations

import marshal
from collections.abc import Iterable
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

# These open files of their own. The others are imported straight from their archive.
_UNPACKED = ("chardet", "flint", "numpy", "python_flint.libs")
_NEEDLESS = (".pyi", ".pxd", ".pyx", ".h", ".c", ".a")


def _write(target: Path, files: Iterable[tuple[str, bytes]], compression: int = ZIP_DEFLATED) -> None:
    with ZipFile(target, "w") as archive:
        for name, content in files:
            if name.endswith(".py"):
                code = compile(content, name, "exec", dont_inherit=True, optimize=2)
                name, content = name + "c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
            archive.writestr(ZipInfo(name), content, compression)


def pack(folder: str) -> None:
    work, site = Path(folder), Path(folder, "site")
    with ZipFile(work / "package" / "python_stdlib.zip") as library:
        _write(work / "python_stdlib.zip", ((name, library.read(name)) for name in library.namelist()))
    paths = sorted(path for path in site.rglob("*") if path.is_file() and path.suffix not in _NEEDLESS)
    files = [(path.relative_to(site).as_posix(), path.read_bytes()) for path in paths]
    _write(work / "unpacked.zip", (file for file in files if file[0].startswith(_UNPACKED)), ZIP_STORED)
    _write(work / "zipped.zip", (file for file in files if not file[0].startswith(_UNPACKED)))
