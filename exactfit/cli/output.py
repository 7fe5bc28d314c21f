"""Sending a result to standard output or to a file."""

from __future__ import annotations

import json
import os
import re
from argparse import Namespace
from collections.abc import Callable, Iterable
from typing import Any

from exactfit.cli.streams import write_result
from exactfit.errors import OptionError, OutputError
from exactfit.explain.display import DIGITS, precision
from exactfit.i18n import _
from exactfit.numbers.digits import checked_digits
from exactfit.render import Document
from exactfit.render.files import format_of, write_whole

# JSON escapes only the first 32 control characters, and a terminal obeys others too.
_CONTROLS = re.compile(r"[\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def wants_json(arguments: Namespace) -> bool:
    return "json" in arguments and (arguments.json or str(arguments.output).lower().endswith(".json"))


def check_output(arguments: Namespace) -> None:
    """Refuse bad options of the output before any work."""
    if arguments.output and not arguments.format and not wants_json(arguments):
        format_of(arguments.output)
    plot = getattr(arguments, "plot", None)
    if plot and arguments.output and os.path.realpath(plot) == os.path.realpath(arguments.output):
        raise OutputError(_("-o and --plot name the same file."))
    if arguments.digits is not None:
        checked_digits(arguments.digits)
    if (places := getattr(arguments, "places", None)) is not None:
        precision(arguments.digits or DIGITS, places)
        if wants_json(arguments) or getattr(arguments, "claim", None) or getattr(arguments, "answer", None):
            raise OptionError(_("JSON and verdicts have significant digits: give --digits, not --places."))


def _json_text(record: dict[str, Any]) -> str:
    text = json.dumps(record, ensure_ascii=False, indent=2)
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def emit(
    arguments: Namespace,
    document: Callable[..., Document],
    record: Callable[..., dict[str, Any]] | None = None,
    inputs: Iterable[Any] = (),
    default_format: str = "text",
) -> None:
    """The record as JSON if that was asked for, else the document. Each is given the digits asked for."""
    digits = {
        name: count for name in ("digits", "places") if (count := vars(arguments).get(name)) is not None
    }
    fragment = getattr(arguments, "fragment", False)
    if record is not None and wants_json(arguments):
        text = _json_text(record(exact=arguments.exact, **digits))
        if arguments.output:
            return write_whole(arguments.output, text.encode(), inputs)
    elif arguments.output:
        return document(**digits).save(arguments.output, arguments.format, fragment)
    else:
        text = document(**digits).render(arguments.format or default_format, fragment)
    write_result(text)
