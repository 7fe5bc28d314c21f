"""The page as a static site, from pinned versions that the user's own pip and npm fetch."""

from __future__ import annotations

import gzip
import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from exactfit.errors import OutputError
from exactfit.i18n import _
from exactfit.progress import tracked
from exactfit.render.files import PathLike, write_whole, writing
from exactfit.web.page import page_files

PYODIDE = "pyodide@314.0.8"
_PLATFORM = ("--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32")
WHEELS = (
    "chardet==7.8.0", "et_xmlfile==2.0.0", "lark==1.3.1", "mpmath==1.3.0", "numpy==2.6.0", "openpyxl==3.1.5",
    "python-flint==0.9.0", "sympy==1.14.0", "xlrd==2.0.2",
)  # fmt: skip
_UNUSED = re.compile(r"/(?:tests?|benchmarks|f2py|_examples)/|/RECORD$")
_PACKAGE = Path(__file__).parent.parent
_MARK = "runtime/sizes.js"  # by which a folder is known for an earlier export

# Bytecode suits only the Python that made it, so Pyodide itself packs the libraries.
_PACKING = """
import { loadPyodide } from "./package/pyodide.mjs";
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/work", process.cwd());
pyodide.runPython("import runpy; runpy.run_path('/work/site/exactfit/web/packing.py')['pack']('/work')");
"""


def export(folder: PathLike) -> None:
    """`folder` is new, empty or an earlier export. Nothing is written there until all is ready."""
    target = Path(folder)
    with writing(folder), tempfile.TemporaryDirectory() as scratch:
        if target.exists() and any(target.iterdir()) and not (target / _MARK).is_file():
            raise OutputError(_("{path} has other files in it; give a new or an empty folder.", path=folder))
        for step in tracked([_fetch_runtime, _fetch_libraries, _pack], _("Building the site")):
            step(Path(scratch))
        for name, content in {**page_files(in_browser=True), **_runtime(Path(scratch))}.items():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            write_whole(target / name, content)


def _run(scratch: Path, program: str, *arguments: str) -> None:
    found = shutil.which(program)
    if found is None:
        raise OutputError(
            _("The export needs Node.js with npm, and {program} was not found.", program=program)
        )
    done = subprocess.run(
        [found, *arguments],
        cwd=scratch,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        name = "pip" if program == sys.executable else program
        raise OutputError(
            _(
                "{program} failed: {cause}",
                program=name,
                cause="\n".join(done.stderr.strip().splitlines()[-8:]),
            )
        )


def _fetch_runtime(scratch: Path) -> None:
    _run(scratch, "npm", "pack", PYODIDE, "--ignore-scripts")
    (scratch / "package").mkdir()
    with tarfile.open(next(scratch.glob("*.tgz"))) as archive:
        for member in archive:
            if file := archive.extractfile(member):
                (scratch / "package" / Path(member.name).name).write_bytes(file.read())


def _fetch_libraries(scratch: Path) -> None:
    _run(
        scratch,
        sys.executable,
        "-m",
        "pip",
        "download",
        "--no-deps",
        "--only-binary",
        ":all:",
        *_PLATFORM,
        *WHEELS,
    )
    for wheel in scratch.glob("*.whl"):
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(
                scratch / "site", (name for name in archive.namelist() if not _UNUSED.search(name))
            )
    shutil.copytree(
        _PACKAGE,
        scratch / "site" / "exactfit",
        ignore=shutil.ignore_patterns("__pycache__", "static", "*.po"),
    )


def _pack(scratch: Path) -> None:
    (scratch / "pack.mjs").write_text(_PACKING, "utf-8")
    _run(scratch, "node", "pack.mjs")


def _runtime(scratch: Path) -> dict[str, bytes]:
    """Modules are renamed .js, and archives .bin, which every web server sends as they are."""
    package = scratch / "package"
    # Not every web space compresses what it sends. The other archives are opened a module at a time.
    whole = (package / "pyodide.asm.wasm", package / "pyodide-lock.json", scratch / "unpacked.zip")
    files = {f"{path.name}-packed.bin": gzip.compress(path.read_bytes(), 6, mtime=0) for path in whole}
    files |= {f"{name}.bin": (scratch / name).read_bytes() for name in ("python_stdlib.zip", "zipped.zip")}
    sizes = {name: len(content) for name, content in files.items()}
    files |= {f"{name}.js": (package / f"{name}.mjs").read_bytes() for name in ("pyodide", "pyodide.asm")}
    return {
        **{f"runtime/{name}": content for name, content in files.items()},
        _MARK: f"export default {json.dumps(sizes)};\n".encode(),
    }
