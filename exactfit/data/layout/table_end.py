"""Where a table ends: above its notes, or where another begins."""

from __future__ import annotations

import math
import re
from itertools import takewhile

from exactfit.data.cells import is_word
from exactfit.data.column_reader import SAMPLE
from exactfit.data.layout.labels import CITATION, is_summary_label
from exactfit.data.layout.margins import FIGURE, GAP, WORD, GridRow, Shape, kinds_of
from exactfit.data.layout.totals import rough_numbers
from exactfit.data.options import ReadOptions
from exactfit.data.origin import Origin
from exactfit.errors import DataError
from exactfit.i18n import _

_SOURCE = re.compile(r"[*©]|(?:data )?(?:sources?|notes?|from|adapted|источники?|прим(?:ечани.)?)\b", re.I)


def own_rows(
    body: list[GridRow], header: list[GridRow], shape: Shape, options: ReadOptions, origin: Origin
) -> list[GridRow]:
    """Without a header repeated on each page, the closing text, and a table of another shape below."""
    names, last, end, repeats = header[0].cells if header else [], shape.numeric[-1], len(body), set()
    held = options.asked.held(names)
    step = min((body[i].number - body[i - 1].number for i in range(1, len(body))[:5]), default=1)
    for index, row in enumerate(body):
        if not index or (last < len(row.cells) and str(row.cells[last]).lstrip("-")[:1].isdigit()):
            continue
        kinds, apart = kinds_of(row.cells, options), row.number > body[index - 1].number + step
        again = FIGURE not in kinds and 0 < held <= options.asked.held(shape.under(row.cells))
        if row.cells == names or again:
            before, *after = rough_numbers([each.first for each in body[index - 1 : index + 2 : 2]])
            # A new page goes on counting.
            if row.cells != names or math.isnan(before) or any(before >= cell for cell in after):
                raise two_tables(header + body[: min(end, index)], body[index:], origin)
            repeats.add(index)
        elif apart and index < end and WORD in kinds and FIGURE not in shape.under(kinds):
            below = body[index : index + SAMPLE]
            text = list(takewhile(lambda line: not shape.fits(kinds_of(line.cells, options)), below))
            if text == below:
                end = index
            elif any(len({*filter(is_word, shape.under(line.cells))}) > 1 for line in text):
                raise two_tables(header + body[:index], body[index:], origin)
    while end > 1 and _is_remark(body[end - 1], body[end - 2], shape, options):
        end -= 1
    return [row for index, row in enumerate(body[:end]) if index not in repeats]


def two_tables(one: list[GridRow], other: list[GridRow], origin: Origin) -> DataError:
    first, second = (f"{rows[0].number}:{rows[-1].number}" for rows in (one, other))
    problem = _(
        "the file holds more than one table; choose one, as with {@range=first} or {@range=second}",
        first=first,
        second=second,
    )
    return origin.line_error(other[0].number, problem)


def _is_remark(row: GridRow, above: GridRow, shape: Shape, options: ReadOptions) -> bool:
    """Whether a last row is text, and no observation with a bad cell."""
    kinds, first = kinds_of(row.cells, options), row.cells.index(row.first)
    text, before = (" ".join(map(str, each.cells)).strip() for each in (row, above))
    cites = CITATION.fullmatch(text) and not CITATION.fullmatch(before)
    misshapen, apart = len(kinds) != shape.width, row.number > above.number + 1
    is_source = WORD in kinds and _SOURCE.match(text)
    if is_source and (FIGURE not in kinds or misshapen or cites or ":" in row.first):
        return True
    if kinds[first] != WORD or is_summary_label(row.first):
        return misshapen and not kinds.strip(GAP)
    if first not in shape.numeric:  # the word may be the row's label
        return (apart or misshapen) if FIGURE not in kinds else misshapen and row.first.endswith(":")
    prose = " " in row.first or ":" in row.first
    if FIGURE not in kinds:
        return misshapen or apart or prose
    return misshapen or (prose and (apart or bool(CITATION.fullmatch(text))))
