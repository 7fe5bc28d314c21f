"""The table of each row's fitted value and residual."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

import sympy

from exactfit.errors import OptionError
from exactfit.explain import formulas as f
from exactfit.explain.display import DIGITS
from exactfit.explain.steps import Block, Content, Digits, Table, elided, paragraph
from exactfit.explain.tables import data_cell, decimal_cell
from exactfit.i18n import Message, _
from exactfit.numbers.blocks import blocks
from exactfit.progress import tracked
from exactfit.stats import Statistics
from exactfit.stats.catalogue import Reference, refer
from exactfit.stats.predictions import curve, on_own_scale
from exactfit.stats.residuals import residual_columns
from exactfit.syntax.nodes import Numeral

_ROWS_AT_ONCE = 500


def table_blocks(stats: Statistics, digits: int = DIGITS, most: int | None = None) -> list[Block]:
    if stats.source.listed is None:
        raise OptionError(_("This table needs the rows of the data."))
    data, left, counts = stats.source.listed.data, stats.model.left, stats.problem.counts
    names, y = [*stats.problem.shown_regressors, *(counts.names if counts else ())], left.typed
    heads: dict[str, Content] = {
        "fitted": f.hat(y),
        "residual": f.difference(y, f.hat(y)),
        "ape": _("error, %"),
    }
    if stats.model.implicit:
        heads = {"residual": _("residual")}
    elif y.is_Symbol and y.name in data.columns:
        names.append(y.name)
    else:
        heads = {"observed": y, **heads}

    def lines(indices: Sequence[int]) -> Iterator[Sequence[Content]]:
        numbers = list(map(data.ordinal, indices))
        values = (
            {"residual": [stats["residual", number] for number in numbers]}
            if stats.model.implicit
            else residual_columns(stats, left.expr, curve(stats), numbers)
        )
        return zip(
            map(Digits, numbers),
            *([_light(data_cell(data, name, index)) for index in indices] for name in names),
            *([_light(decimal_cell(value, digits)) for value in values[key]] for key in heads),
            strict=True,
        )

    header = [_("No.") if "i" in names else f.INDEX, *map(sympy.Symbol, names), *heads.values()]
    places = elided(range(data.n), most or data.n, -1)
    listed = [index for index in places if index >= 0]
    parts = tracked(blocks(len(listed), _ROWS_AT_ONCE), _("Working out the residuals"))
    rows = chain.from_iterable(lines(listed[part]) for part in parts)
    table = Table(header, [[f.DOTS] * len(header) if index < 0 else next(rows) for index in places])
    return [table, *paragraph([*_remarks(stats, data.skips_numbers)])]


def _light(cell: Content) -> Content:
    """A rounded number would also keep the work of its row in memory."""
    return Digits(cell.name) if type(cell) in (f.Rounded, Numeral) else cell  # type: ignore[union-attr]


def _remarks(stats: Statistics, skips_numbers: bool) -> Iterator[Message]:
    left = stats.model.left
    if not stats.model.implicit and (own := on_own_scale(stats)[0]) != left.expr:
        yield _("The errors are percentages of {left}, not of {own}.", left=left.typed, own=f.ordered(own))
    if skips_numbers and stats.problem.names_file_rows:
        yield _("The table numbers the observations, not the rows of the file.")


def table_statistics(stats: Statistics) -> list[Reference]:
    return [refer(key, number) for number in stats.ordinals for key in ("fitted", "residual")]
