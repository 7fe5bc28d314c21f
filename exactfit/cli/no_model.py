"""A command that was given data where its model should stand."""

from __future__ import annotations

import os
import re
import shlex

from exactfit.data import CellTable, is_typed_column
from exactfit.data.cells import excerpt
from exactfit.data.readers.brackets import is_points
from exactfit.errors import OptionError
from exactfit.i18n import _, joined
from exactfit.model.families import is_family

_MOST_LISTED = 30


def is_data(word: str) -> bool:
    if is_typed_column(word):
        return (
            bool(re.fullmatch(r"[^=]+=\s*[-\d.]+(?:(?:\.\.|[,;:\s]+)[-\d.]+)+\s*", word))
            and "-" not in word.split()
        )
    if re.search(r"[=≈~]|\\approx", word):
        return os.path.isfile(word)
    return not is_family(word) and (
        word == "-"
        or os.path.isfile(word)
        or is_points(word)
        or bool(re.fullmatch(r"[^:]+\.[a-z]{2,7}", word))
    )


def figures_advice(words: list[str]) -> OptionError:
    command = shlex.join(["exactfit", "fit", "linear", *words])
    return OptionError(_("The model is missing. For a straight line, run\n    {command}", command=command))


def advice(words: list[str], table: CellTable) -> OptionError:
    """What the columns are, and a command that fits them."""
    numeric = table.numeric_headers()
    kinds = (
        _("{name} (numbers)", name=excerpt(name))
        if name in numeric
        else _("{name} (text)", name=excerpt(name))
        for name in table.headers[:_MOST_LISTED]
    )
    columns = joined([*kinds, "…"] if len(table.headers) > _MOST_LISTED else kinds)
    if not numeric:
        return OptionError(_("The model is missing. The columns are: {columns}.", columns=columns))
    y = "y" if "y" in numeric else numeric[-1]
    others = [name for name in numeric if name != y]
    measured = [
        name for name in others if not re.fullmatch(r"id|no\.?|n|i|№.*|#|rownames|index|obs", name, re.I)
    ]
    x = ["x"] if "x" in others else (measured or others)[:1]
    chosen = (
        [] if len(table.headers) == 1 or [*x, y] == ["x", "y"] else [*(["--x", *x] if x else []), "--y", y]
    )
    message = _(
        "The model is missing. The columns are: {columns}. For a straight line, run\n    {command}",
        columns=columns,
        command=shlex.join(["exactfit", "fit", "linear", *words, *chosen]),
    )
    return OptionError(message)
