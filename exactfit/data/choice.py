"""A choice among a table's rows. A set of rows is a mask: one truth value for each row."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple, TypeAlias

import numpy as np

from exactfit.data.cells import excerpt
from exactfit.data.dataset import Dataset
from exactfit.data.origin import Origin
from exactfit.errors import OptionError
from exactfit.i18n import _, joined
from exactfit.numbers.columns import Array


class Choice(NamedTuple):
    data: Dataset  # every row, with any columns that were made
    kept: Array
    gaps: Mapping[str, Array]  # the missing values for which rows were left out
    used: Array  # the rows whose cells go into the fit, if only as a lag
    notes: Sequence[str] = ()


# It is given every row, each column's gaps, the rows wanted, and the indices of those dropped by number.
Chooser: TypeAlias = Callable[[Dataset, Mapping[str, Array], Array, Array], Choice]


def complete_rows(data: Dataset, gaps: Mapping[str, Array], wanted: Array, dropped: Array) -> Choice:
    kept = reduce(lambda rows, gap: rows & ~gap, gaps.values(), wanted)
    return Choice(data, kept, {name: gap & wanted for name, gap in gaps.items()}, kept)


def rows_where(data: Dataset, mask: Array) -> tuple[Array | None, Dataset]:
    """The indices, unless they are all, and those rows."""
    rows = None if mask.all() else np.flatnonzero(mask)
    return rows, data if rows is None else data.take(rows)


def numbered_rows(runs: Sequence[range], observations: Array) -> Array:
    """The indices of the observations with these numbers."""
    if not runs:
        return np.arange(0)
    rows = np.flatnonzero(observations)
    chosen = np.zeros(len(rows), bool)
    for run in runs:
        if run[-1] > len(rows):
            message = _(
                "There is no observation {number} to leave out: they are numbered from 1 to {last}.",
                number=run[-1],
                last=len(rows),
            )
            raise OptionError(message)
        chosen[run.start - 1 : run.stop - 1] = True
    return rows[chosen]


def notes_on_absent(closing: Mapping[int, str], gaps: Mapping[str, Array], origin: Origin) -> list[str]:
    notes: list[str] = []
    if closing:
        labels, rows = (
            ", ".join(list(dict.fromkeys(map(excerpt, closing.values())))[:10]),
            origin.rows([*closing]),
        )
        notes.append(
            _("Left out as a summary, not an observation: {rows} ({labels}).", rows=rows, labels=labels)
        )
    parts = [
        _("{rows} (no {name})", rows=origin.rows(np.flatnonzero(gap).tolist()), name=name)
        for name, gap in gaps.items()
        if gap.any()
    ]
    if parts:
        notes.append(_("Left out for a missing value: {rows}.", rows=joined(parts, "; ")))
    return notes
