"""The table of each row's leverage and influence, with the rules that flag a row."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from heapq import nlargest

import numpy as np
import sympy

from exactfit.errors import OptionError
from exactfit.explain import formulas as f
from exactfit.explain.display import decimals
from exactfit.explain.remarks import labelled, level, undefined_remarks
from exactfit.explain.signs import row_letter, sign_of, stated
from exactfit.explain.steps import Block, Bullets, Chain, Content, Paragraph, chain, paragraph
from exactfit.explain.tables import decimal_cell, without_blank_columns
from exactfit.i18n import Message, _, joined, ngettext
from exactfit.stats import Statistics
from exactfit.stats.catalogue import Reference, Threshold, refer
from exactfit.stats.influence import (
    HIGH_LEVERAGE,
    INFLUENTIAL,
    OUTLIER,
    column_floats,
    flagged_rows,
    residual_key,
    why_unjudged,
)

_MOST_LISTED_ROWS = 200
_MOST_NAMED_ROWS = 20
_FLAGS = {HIGH_LEVERAGE: _("leverage"), OUTLIER: _("outlier"), INFLUENTIAL: _("influential")}


def require_influence(stats: Statistics) -> None:
    if stats.source.listed is None:
        raise OptionError(_("This table needs the rows of the data."))
    if reason := stats["leverage", stats.ordinals[0]].reason:
        raise OptionError(_("The rows have no leverage or influence, because {reason}.", reason=reason))


def _keys(stats: Statistics) -> tuple[str, ...]:
    return residual_key(stats), "leverage", "std_residual", "student_residual", "cook"


def rule(stats: Statistics, threshold: Threshold, digits: int, relation: str = ">") -> Chain:
    """h > 2k/n ≈ 0.571429."""
    size, limit = row_letter(stats, threshold.statistic), stats.definition(threshold.limit)
    if limit.formula is None:
        return chain(f.absolute(size), relation, decimals(limit.value, digits))
    signs = {symbol: sign_of(stats, part) for symbol, part in limit.ingredients.items()}
    return chain(size, relation, f.replaced(limit.formula, signs), decimals(limit.value, digits))


def _finding(stats: Statistics, threshold: Threshold, rows: Sequence[int], digits: int) -> Message:
    flag = _FLAGS[threshold]
    if reason := why_unjudged(stats, threshold):
        return _("{flag}: not judged, because {reason}.", flag=flag, reason=reason)
    condition: Content = rule(stats, threshold, digits)
    if threshold is OUTLIER:
        condition = _(
            "{condition}, the table value at the {level} level with {df}",
            condition=condition,
            level=level(stats),
            df=chain(sympy.Symbol("df"), stats["df_resid"] - 1),
        )
    if len(rows) > _MOST_NAMED_ROWS:
        found = ngettext("{n} row", "{n} rows", len(rows))
    elif len(rows) > 1:
        found = _("rows {numbers}", numbers=joined(rows))
    else:
        found = _("row {number}", number=rows[0]) if rows else _("no rows")
    finding = _("{flag}, if {condition}: {found}.", flag=flag, condition=condition, found=found)
    if threshold is OUTLIER and rows:
        return joined([finding, _("Chance alone flags about {level} of the rows.", level=level(stats))], " ")
    return finding


def _listed(stats: Statistics, flagged: Collection[int]) -> tuple[list[int], list[Message]]:
    """The rows of the table, and a sentence if they are not all."""
    numbers = stats.ordinals
    if (count := len(numbers)) <= _MOST_LISTED_ROWS:
        return numbers, []
    if len(flagged) <= _MOST_LISTED_ROWS:
        return sorted(flagged), [_("Only flagged rows are listed; JSON has all {count}.", count=count)]
    distances = dict(zip(numbers, np.nan_to_num(column_floats(stats, "cook"), nan=np.inf), strict=True))
    sentence = _(
        "Of {flagged} flagged rows, the {listed} with the largest Cook's distance are listed; "
        "JSON has all {count}.",
        flagged=len(flagged),
        listed=_MOST_LISTED_ROWS,
        count=count,
    )
    return sorted(nlargest(_MOST_LISTED_ROWS, flagged, key=distances.__getitem__)), [sentence]


def table_blocks(stats: Statistics, digits: int) -> list[Block]:
    require_influence(stats)
    keys = _keys(stats)
    flagged = {threshold: set(flagged_rows(stats, threshold)) for threshold in _FLAGS}
    listed, sentences = _listed(stats, set().union(*flagged.values()))

    def line(row: int) -> list[Content]:
        flags = [flag for threshold, flag in _FLAGS.items() if row in flagged[threshold]]
        return [row, *(decimal_cell(stats[key, row], digits) for key in keys), joined(flags) if flags else ""]

    table = without_blank_columns(
        [f.INDEX, *(row_letter(stats, key) for key in keys), _("flags")], list(map(line, listed))
    )
    meanings = (labelled(row_letter(stats, key), refer(key, 1)) for key in keys)
    sentences.insert(0, _("The columns are {meanings}.", meanings=joined(meanings)))
    cells = [(row_letter(stats, key), stats[key, row]) for row in listed for key in keys]
    sentences += undefined_remarks([*cells, (sign_of(stats, "press"), stats["press"])])
    findings = [_finding(stats, threshold, sorted(rows), digits) for threshold, rows in flagged.items()]
    press = labelled(stated(stats, "press", digits, exact=False), refer("press"))
    return [
        *([table] if listed else []),
        *paragraph(sentences),
        Paragraph(
            _(
                "With {rows} and {parameters}, a row is flagged:",
                rows=stated(stats, "n"),
                parameters=stated(stats, "k"),
            )
        ),
        Bullets(findings),
        *paragraph([press] if stats["press"].defined else []),
    ]


def table_statistics(stats: Statistics) -> list[Reference]:
    require_influence(stats)
    overall = ["press", *(threshold.limit for threshold in _FLAGS)]
    return [*map(refer, overall), *(refer(key, row) for row in stats.ordinals for key in _keys(stats))]
