"""The options that the commands share, and their way into the API."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import Any

from exactfit.api.fits import Fit
from exactfit.api.fitting import fit
from exactfit.cli.no_model import advice, figures_advice, is_data
from exactfit.data import is_typed_column
from exactfit.data.cells import is_number
from exactfit.data.options import ReadOptions
from exactfit.data.readers.brackets import is_points
from exactfit.data.readers.typed import is_one_number
from exactfit.errors import OptionError
from exactfit.explain.courses import COURSES
from exactfit.i18n import LANGUAGES, _, localised
from exactfit.model.families import is_family
from exactfit.options import declared
from exactfit.problem.building import with_table_read
from exactfit.problem.given.reading import are_figures, typed_items
from exactfit.problem.request import Request, TypedColumns, WithColumns, request_for
from exactfit.render import FORMATS


def add_model_and_data(parser: ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", help=_('an equation, such as "y = a + b*x", or a family, such as power')
    )
    add_data(parser)


def add_repeatable(group: Any, flag: str, help: str, **more: Any) -> None:
    group.add_argument(flag, action="append", default=[], help=help, **more)


def add_presentation(group: Any) -> None:
    """The options that shape a worked solution."""
    group.add_argument("--course", choices=COURSES, help=_("the steps and the notation of this course"))
    add_repeatable(group, "--with", _("add a step; repeatable"), metavar="STEP", dest="with_steps")
    add_repeatable(
        group, "--without", _("leave out a step; repeatable"), metavar="STEP", dest="without_steps"
    )
    group.add_argument("--title", metavar="TEXT", help=_("the title of the document"))


def presentation_of(arguments: Namespace) -> dict[str, Any]:
    given = {name: vars(arguments)[name] for name in ("course", "with_steps", "without_steps", "title")}
    return {name: value for name, value in given.items() if value not in (None, [])}


def flag(name: str, record: Any = Request) -> str:
    about = declared(record).get(name)
    return "--" + ((about and about.option.flag) or name).replace("_", "-")


def add_options(parser: ArgumentParser, names: Iterable[str], record: Any = Request) -> None:
    """A flag for each of these options of the record."""
    reading, problem = map(parser.add_argument_group, (_("reading the data"), _("the problem")))
    for name in names:
        about, default, _hint, choices = each = declared(record)[name]
        kind: dict[str, Any] = {"metavar": about.metavar, "choices": choices or None}
        if default is False:
            kind = {"action": "store_true", "default": None}
        elif about.repeats:
            kind["action"] = "append"
        elif each.is_whole:
            kind["type"] = int
        if about.help:
            group = reading if name in declared(ReadOptions) else problem
            group.add_argument(flag(name, record), dest=name, help=localised(about.help), **kind)


def add_data(parser: ArgumentParser, names: Iterable[str] = declared(Request)) -> None:
    parser.add_argument(
        "data",
        metavar="DATA",
        nargs="*",
        default=[],
        help=_("a file, - for standard input, columns such as x=1..5 y=6,9,10,12,13, or points"),
    )
    add_options(parser, names)


def given_options(arguments: Namespace, record: Any = Request) -> dict[str, Any]:
    """As the keyword arguments of `exactfit.fit`."""
    given = vars(arguments)
    if constants := _data_and_constants(arguments)[1]:
        given = {**given, "constants": [*constants, *(given.get("constants") or ())]}
    return {
        name: "; ".join(value) if about.option.repeats == "as one text" else value
        for name, about in declared(record).items()
        if (value := given.get(name)) is not None
    }


def _data_and_constants(arguments: Namespace) -> tuple[list[str], list[str]]:
    """Beside a file, points or an interval, R=8.314 can only be a constant."""
    words: list[str] = vars(arguments).get("data", [])
    if are_figures(typed_items(words)):
        return words, []
    typed = [word for word in words if is_typed_column(word) and not is_points(word)]
    others = [word for word in words if word not in typed]
    if others and all(map(is_points, others)):
        constants = [word for word in typed if is_one_number(word.partition("=")[2].strip())]
        return [" ".join(others), *(word for word in typed if word not in constants)], constants
    beside = len(others) == 1 or vars(arguments).get("over")
    if (
        beside
        and all(is_one_number(word.partition("=")[2].strip()) for word in typed)
        and not any(map(is_number, others))
    ):
        return others, typed
    return words, []


def data_of(arguments: Namespace) -> str | TypedColumns | WithColumns | None:
    words = _data_and_constants(arguments)[0]
    if are_figures(typed_items(words)):
        return TypedColumns(words)
    if words and is_points(words[0]) and all(map(is_typed_column, words[1:])):
        return WithColumns(words[0], TypedColumns(words[1:])) if words[1:] else words[0]
    if not words or (len(words) == 1 and not is_typed_column(words[0])):
        return words[0] if words else None
    if stray := next((word for word in words if not is_typed_column(word)), None):
        raise OptionError(
            _(
                "Give one file, or columns such as x=1,2,3; {word} is neither. "
                'Put quotes round what has spaces: "x=1 2 3".',
                word=stray,
            )
        )
    return TypedColumns(words)


def require_model(arguments: Namespace) -> None:
    words = [arguments.model, *arguments.data]
    if are_figures(typed_items(words[:1])) and are_figures(typed_items(words)):
        raise figures_advice(words)
    if not is_data(arguments.model):
        return
    if any(
        is_family(word) or re.search(r"[=~].*[^\W\d].*[*+^]|=.*[*+^].*[^\W\d]", word)
        for word in arguments.data
    ):
        raise OptionError(_("The model comes first, and the data after it."))
    shifted = Namespace(**{**vars(arguments), "data": words})
    request = with_table_read(request_for("linear", data_of(shifted), given_options(shifted)))
    raise advice(shifted.data, request.data)


def fit_of(arguments: Namespace) -> Fit:
    require_model(arguments)
    return fit(arguments.model, data_of(arguments), **given_options(arguments))


def add_output(parser: ArgumentParser, json: bool = True, places: bool = True) -> Any:
    """Returns the group, for a command's own options."""
    group = parser.add_argument_group(_("output"))
    group.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help=_("write to a file: .tex .pdf .md .html .txt .docx") + (" .json" if json else ""),
    )
    group.add_argument("--format", choices=FORMATS, help=_("the format, where no file name gives it"))
    group.add_argument("--digits", type=int, metavar="N", help=_("significant digits"))
    if places:
        group.add_argument("--places", type=int, metavar="N", help=_("decimal places, in place of digits"))
    group.add_argument("--lang", choices=LANGUAGES, help=_("the language"))
    if json:
        group.add_argument("--json", action="store_true", help=_("print JSON"))
        group.add_argument(
            "--exact", action="store_true", help=_("in JSON, give closed forms however long they are")
        )
    return group
