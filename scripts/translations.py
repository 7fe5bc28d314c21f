"""Bring the Russian catalogues up to date with the source, and compile them.

    python scripts/translations.py [PACKAGE...]

Each package, such as `solve` or `render.latex`, has its own catalogue. Run this, fill in the empty
`msgstr` lines that it counts, and run it again.
"""

import io
import sys
from functools import cache
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

SOURCE = Path(__file__).parent.parent / "exactfit"
FOLDER = SOURCE / "locale" / "ru" / "LC_MESSAGES"


def domains():
    folders = (path.parent.relative_to(SOURCE) for path in SOURCE.rglob("__init__.py"))
    return sorted(".".join(folder.parts) or "exactfit" for folder in folders)


@cache
def stored():
    return {path.stem: read_po(io.BytesIO(path.read_bytes())) for path in FOLDER.glob("*.po")}


def current_catalogue(domain):
    """Exactly the messages that the package has now. One that another package has translated is reused."""
    own = stored().get(domain, Catalog(locale="ru"))
    catalogue = Catalog(
        locale="ru", project="exactfit", header_comment="# Russian messages of exactfit.", fuzzy=False
    )
    catalogue.creation_date = catalogue.revision_date = own.creation_date
    folder = SOURCE if domain == "exactfit" else SOURCE.joinpath(*domain.split("."))
    for file in sorted(folder.glob("*.py")):
        for _line, text, _comments, _context in extract_from_file("python", file):
            found = (each.get(text) for each in (own, *stored().values()))
            known = next((message.string for message in found if message and any(message.string)), None)
            catalogue.add(text, known).flags.discard("python-format")
    return catalogue


def untranslated(catalogue):
    return [
        message.id
        for message in catalogue
        if message.id and not (message.string and (not message.pluralizable or all(message.string)))
    ]


def compiled(catalogue):
    buffer = io.BytesIO()
    write_mo(buffer, catalogue)
    return buffer.getvalue()


def main(chosen):
    for domain in chosen or domains():
        catalogue = current_catalogue(domain)
        if len(catalogue):
            with (FOLDER / f"{domain}.po").open("wb") as file:
                write_po(file, catalogue, width=None, no_location=True)
            (FOLDER / f"{domain}.mo").write_bytes(compiled(catalogue))
            print(f"{domain}: {len(catalogue)} messages, {len(untranslated(catalogue))} to translate")


if __name__ == "__main__":
    main(sys.argv[1:])
