"""Bring the Russian catalogues up to date with the source, and compile them.

    python scripts/translations.py [PACKAGE...]

Each package has its own catalogue; the modules at the top share `api`. Run this, fill in the
empty `msgstr` lines that it counts, and run it again.
"""

import io
import sys
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

SOURCE = Path(__file__).parent.parent / "exactfit"
FOLDER = SOURCE / "locale" / "ru" / "LC_MESSAGES"


def domains():
    return sorted({"api", *(path.parent.name for path in SOURCE.glob("*/__init__.py"))})


def current_catalogue(domain):
    """Exactly the messages that the package has now, with the translations stored so far."""
    path = FOLDER / f"{domain}.po"
    stored = read_po(io.BytesIO(path.read_bytes())) if path.exists() else Catalog(locale="ru")
    catalogue = Catalog(
        locale="ru", project="exactfit", header_comment="# Russian messages of exactfit.", fuzzy=False
    )
    catalogue.creation_date = catalogue.revision_date = stored.creation_date
    files = [*(SOURCE / domain).rglob("*.py"), *(SOURCE.glob("*.py") if domain == "api" else ())]
    for file in sorted(files):
        for _line, message, _comments, _context in extract_from_file("python", file):
            known = stored.get(message)
            catalogue.add(message, known.string if known else None).flags.discard("python-format")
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
