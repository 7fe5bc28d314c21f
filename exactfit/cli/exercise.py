"""exactfit exercise."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from exactfit.cli import options
from exactfit.cli.streams import write_result
from exactfit.errors import OptionError
from exactfit.exercises.assignment import ExerciseOptions
from exactfit.exercises.setting import EXTENSIONS, exercise
from exactfit.i18n import LANGUAGES, _, localised
from exactfit.options import declared
from exactfit.render.printer import harmless


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=_("an equation, a family, or Ax=b"))
    about = declared(ExerciseOptions)["values"].option
    parser.add_argument("values", metavar=about.metavar, nargs="*", default=[], help=localised(about.help))
    options.add_options(
        parser, [name for name in declared(ExerciseOptions) if name != "values"], ExerciseOptions
    )
    group = parser.add_argument_group(_("output"))
    group.add_argument(
        "-o",
        "--output",
        metavar=_("FOLDER"),
        help=_("write all the files; without it, show the problems and answers"),
    )
    group.add_argument("--format", choices=EXTENSIONS, help=_("the format of the documents"))
    group.add_argument("--lang", choices=LANGUAGES, help=_("the language"))


def run(arguments: Namespace) -> int:
    folder, format = arguments.output, arguments.format
    if folder and Path(folder).suffix.lower() in EXTENSIONS.values():
        raise OptionError(_("-o names a folder here; choose the documents' format with --format."))
    if not folder and format not in (None, "text"):
        raise OptionError(_("Name a folder for the files with -o."))
    made = exercise(arguments.model, **options.given_options(arguments, ExerciseOptions))
    if folder:
        write_result("".join(f"{harmless(str(path))}\n" for path in made.save(folder, format or "latex")))
    else:
        write_result(f"{made}\n")
    return 0
