"""exactfit mark."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from exactfit.api.marking import FORMATS, mark
from exactfit.cli import BAD_INPUT
from exactfit.cli.output import emit, wants_json
from exactfit.cli.streams import write_message
from exactfit.errors import printable
from exactfit.i18n import LANGUAGES, _
from exactfit.render import document
from exactfit.render.files import format_of


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("key", metavar="KEY.toml", help=_("the problems"))
    add("table", metavar="FILE", help=_("the students' answers: CSV or xlsx, or - for standard input"))
    add(
        "--tolerance", metavar="N", help=_("an error that is forgiven too: a share such as 1%%, or an amount")
    )
    add("--notes", action="store_true", help=_("tell each student the first mistake and its cause"))
    add("--sheet", help=_("the sheet of a workbook"))
    add("--encoding", help=_("of a text file, where it is guessed wrongly"))
    files = _("write to a file: .tex .pdf .md .html .txt .docx") + " .csv .xlsx .json"
    add("-o", "--output", metavar="FILE", help=files)
    add("--format", choices=document.FORMATS, help=_("the format, where no file name gives it"))
    add("--lang", choices=LANGUAGES, help=_("the language"))
    add("--json", action="store_true", help=_("print JSON"))
    parser.set_defaults(exact=False)


def run(arguments: Namespace) -> int:
    saves = arguments.output and not wants_json(arguments)
    format = arguments.format or (format_of(arguments.output, FORMATS) if saves else None)
    options = {name: getattr(arguments, name) for name in ("tolerance", "notes", "sheet", "encoding")}
    marks = mark(arguments.key, arguments.table, **options)
    if saves:
        marks.save(arguments.output, format)
        write_message(printable("\n".join([*marks.unread, *marks.remarks, marks.count])))
    else:
        emit(arguments, marks.document, lambda exact: marks.to_dict(), marks.inputs)
    return BAD_INPUT if marks.unread else 0
