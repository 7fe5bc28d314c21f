"""The exactfit command: arguments in, one call of the API, one renderer."""

from __future__ import annotations

import argparse
import gc
import os
import re
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any, NoReturn, TextIO

from exactfit import __version__
from exactfit.cli.progress_bar import showing_progress
from exactfit.cli.streams import write_message, write_result
from exactfit.errors import ExactFitError, printable
from exactfit.i18n import LANGUAGES, Setting, _, language, options_spelt

BAD_INPUT = 2


@contextmanager
def _argparse_translated() -> Iterator[None]:
    """argparse looks its words up by these ids, in the process's own catalogue, which has none."""
    words = {
        "usage: ": _("usage: "),
        "positional arguments": _("arguments"),
        "options": _("options"),
        "show this help message and exit": _("show this help"),
        "the following arguments are required: %s": _("Missing: %s."),
        "unrecognized arguments: %s": _("Not understood: %s"),
        "argument %(argument_name)s: %(message)s": "%(argument_name)s %(message)s",
        "expected one argument": _("needs a value."),
        "invalid %(type)s value: %(value)r": _("must be a whole number, not %(value)r."),
        "invalid choice: %(value)r (choose from %(choices)s)": _(
            "must be one of %(choices)s, not %(value)r."
        ),
    }
    own = vars(argparse)["_"]
    vars(argparse)["_"] = lambda text: words.get(text, text)
    try:
        yield
    finally:
        vars(argparse)["_"] = own


def _placeholders() -> dict[str, str]:
    """What stands for a value in the help."""
    words = (
        _("ALPHA"), _("CLAIM"), _("COLUMN"), _("CONDITION"), _("DATA"), _("ENCODING"), _("EQUATION"),
        _("FILE"), _("FOLDER"), _("FORMULA"), _("LEVEL"), _("MARK"), _("METHOD"), _("MODEL"), _("NAME"),
        _("NAMES"), _("SHEET"), _("STEP"), _("TEXT"),
    )  # fmt: skip
    return {word.template: word for word in words}


class _Parser(argparse.ArgumentParser):
    def _print_message(self, message: str, file: Any = None) -> None:
        """The help or the version; argparse itself would hide a failure to write them."""
        write_result(message)

    def error(self, message: str) -> NoReturn:
        advice = _("Try {command} --help.", command=self.prog)
        write_message(f"{self.prog}: {printable(message)}\n{advice}")
        self.exit(BAD_INPUT)


def _commands() -> dict[str, str]:
    """Each has a module here, with `add_arguments(parser)` and `run(arguments)` for the exit status."""
    return {
        "fit": _("the exact fit, its statistics and the cross-check"),
        "derive": _("the worked solution; with no data, the general formulas"),
        "verify": _("judge printed figures, or a whole answer key"),
        "mark": _("mark the answers of a class against a key"),
        "compare": _("the standard families on the same data, ranked"),
        "solve": _("an overdetermined system of equations"),
        "exercise": _("variants of a problem for a class, with answers and solutions"),
        "web": _("all this as a page in the browser"),
    }


def _chosen_language(arguments: Sequence[str]) -> str | None:
    """Found before parsing, so that the help and the parser's own errors follow it too."""
    pairs = zip(arguments, [*arguments[1:], ""], strict=False)
    codes = [
        following if word == "--lang" else word.removeprefix("--lang=")
        for word, following in pairs
        if word.startswith("--lang")
    ]
    return codes[-1] if codes and codes[-1] in LANGUAGES else None


def _parsed(arguments: list[str]) -> argparse.Namespace:
    commands = _commands()
    if not arguments or arguments[0] not in commands:
        parser = _Parser(
            prog="exactfit",
            description=_("Least squares, exactly."),
            epilog=_("Example: {command}", command='exactfit fit "y = a + b*x" x=1..5 y=6,9,10,12,13'),
        )
        parser.add_argument(
            "--version", action="version", version=f"exactfit {__version__}", help=_("show the version")
        )
        parser.add_argument("--lang", choices=LANGUAGES, help=argparse.SUPPRESS)
        choices = parser.add_subparsers(metavar=_("COMMAND"), required=True)
        for name, purpose in commands.items():
            choices.add_parser(name, help=purpose, add_help=False)
        parser.parse_known_args(arguments or ["--help"])
        parser.error(_("The command comes first, and its options after it."))
    module = import_module(f"exactfit.cli.{arguments[0]}")
    parser = _Parser(prog=f"exactfit {arguments[0]}", description=commands[arguments[0]], allow_abbrev=False)
    parser._negative_number_matcher = re.compile(r"-\.?\d")  # argparse takes -99,9 and -1e30 for options
    module.add_arguments(parser)
    placeholders = _placeholders()
    for action in parser._actions:
        if not action.choices and action.nargs != 0:
            action.metavar = placeholders.get(str(action.metavar or action.dest.upper()), action.metavar)
    # An equation or a formula may open with a minus; the space keeps it from being read as an option.
    words = [
        f" {word}" if re.match(r"-(?![-o]).*[=*/^(+]", word, re.DOTALL) else word for word in arguments[1:]
    ]
    return parser.parse_intermixed_args(words, argparse.Namespace(run=module.run))


def _as_flag(setting: Setting) -> str:
    from exactfit.cli.options import flag

    value = setting.value or ""
    value = f'"{value}"' if re.search(r"[\s#*?<>()|&;]", value) else value  # a shell would take these
    return flag(setting.option) + ("" if value in ("", "True") else f" {value}")


def main(arguments: Sequence[str]) -> int:
    """Run one command and give its exit status."""
    with language(_chosen_language(arguments)), options_spelt(_as_flag):
        try:
            with _argparse_translated():
                parsed = _parsed(list(arguments))
            with showing_progress():
                return parsed.run(parsed)  # type: ignore[no-any-return]
        except ExactFitError as error:
            write_message(f"exactfit: {error}")
        except OSError as error:  # a library found no room for its cache, or the like
            write_message(f"exactfit: {printable(str(error))}")
        except MemoryError:
            write_message("exactfit: " + _("There is not enough memory for this problem."))
        except SystemExit as stop:
            return int(stop.code or 0)
        return BAD_INPUT


def _in_utf8(stream: TextIO | None) -> TextIO | None:
    """Always with a buffer: under PYTHONUNBUFFERED, a write that is cut short would raise nothing."""
    return stream and open(stream.fileno(), "w", 1, "utf-8", "replace", closefd=False)


def run() -> NoReturn:
    """The program. Only here are settings of the whole process changed."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # FLINT never looks at Python's handler
    sys.stdout, sys.stderr = _in_utf8(sys.stdout), _in_utf8(sys.stderr)
    # Importing SymPy makes many objects and no garbage, and freeing them at exit takes as long again.
    gc.set_threshold(1_000_000)
    os._exit(main(sys.argv[1:]))
