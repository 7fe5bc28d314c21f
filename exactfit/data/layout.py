"""Finding the table in a grid of cells: below its title, above its notes, upright or on its side."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from exactfit.data.cells import SPREADSHEET_ERROR, is_missing, is_number, is_word
from exactfit.data.names import cleaned, short_names
from exactfit.data.origin import Origin, at
from exactfit.data.reading import SAMPLE
from exactfit.data.totals import is_summary_label
from exactfit.errors import DataError
from exactfit.i18n import _

_VARIABLES = 12  # a table on its side seldom has more rows
_COMMENT = re.compile(r"(?:#+|//|%+)\s*")
_NOTE = re.compile(
    r"[*©]|(?:data )?(?:sources?|по данным|from|adapted|"
    r"notes?|источники?|примечани[ея]|прим)\b(?: ?[:.—–-]| |$)",
    re.I,
)
_CITED = re.compile(r"\D+ (?:19|20)\d\d\D*")  # words and a year
_UNIT = re.compile(
    r"[(\[].*[)\]]|[-%$€₽]?|°.?|(?:[kmcµμnMG]?(?:m|s|g|V|A|N|J|W|Pa|Hz|l|L|mol)|K|h|min|sec|units?|years?|USD|EUR"
    r"|(?:second|minute|hour|day|month|(?:centi|kilo)?met(?:er|re)|(?:kilo)?gram|volt|dollar|degree)s|percent"
    r"|(?:к|м|с|мк|М)?(?:м|с|г|В|А|Н|Дж|Вт|Па|Гц|Ом|л)|ч|мин|шт|лет|чел|(?:тыс|млн|млрд)?\.? ?руб)"
    r"\.?[23²³]?(?:/\S+)?"
)


class Row(NamedTuple):
    number: int  # in the file
    cells: list[Any]  # text is stripped, and an empty cell is ""


@dataclass(frozen=True)
class Layout:
    header: list[str] | None
    body: list[Row]
    width: int
    sideways: bool = False
    notes: tuple[str, ...] = ()

    @property
    def named_width(self) -> int:
        """The width without the empty cells that a separator at the end of a line leaves."""
        first = self.header or self.body[0].cells
        return min(self.width, max(index + 1 for index, cell in enumerate(first) if cell != ""))


def find_layout(rows: list[Row], symbols: Sequence[str], origin: Origin, separator: str) -> Layout:
    rows = [row for row in rows if row.cells.count("") < len(row.cells)]
    comments = [row for row in rows if is_comment(row.cells)]
    if comments:
        rows = [row for row in rows if not is_comment(row.cells)]
    width, numeric = _shape(rows[:SAMPLE], symbols)
    if not numeric:
        if len(rows) < 2:
            raise origin.error(_("the table is empty: it has no rows of data"))
        return Layout(_names(rows[0].cells), rows[1:], len(rows[0].cells))
    head, start = _head(rows[:SAMPLE], width, numeric, symbols, separator)
    body, notes = _without_footer(rows[start:], width, numeric, symbols, origin)
    notes = _notes_on_title(rows[: start - len(head[-1:])], width, origin) + notes
    if head and len(head[-1].cells) != width and _is_sideways(None, body, numeric, symbols):
        head = []  # a title
    header: list[str] | None
    if head and is_units(head[-1].cells, head[-2].cells if len(head) > 1 else None):
        header = with_units(head[-2].cells, head[-1].cells)
    else:
        header = _names(head[-1].cells) if head else _loose_header(comments + rows[:start], body[0], width)
    if _is_sideways(header, body, numeric, symbols):
        return Layout(None, head[-1:] + body, width, sideways=True, notes=notes)
    if header is None and _is_header_of_figures(body, numeric, symbols):
        header, body = _names(body[0].cells), body[1:]
    return Layout(header, body, len(header) if header else width, notes=notes)


def is_comment(cells: list[Any]) -> bool:
    first = cells[0]
    if not isinstance(first, str) or first[:1] not in ("#", "/", "%") or not _COMMENT.match(first):
        return False
    if len(cells) > 1 and re.fullmatch(r"#\w+", first):  # a label such as #1
        return not any(map(is_number, cells[1:]))
    return not SPREADSHEET_ERROR.match(first) or (first.startswith("###") and not any(map(is_number, cells)))


def _shape(rows: list[Row], symbols: Sequence[str]) -> tuple[int, list[int]]:
    """The usual number of cells in a row, and the columns that mostly hold numbers."""
    marked = [[is_number(cell, symbols) for cell in row.cells] for row in rows]
    widths: Counter[int] = Counter()
    for marks in filter(any, marked):
        widths[len(marks)] += sum(marks)
    if not widths:
        return 0, []
    width = widths.most_common(1)[0][0]
    usual = [
        (row.cells, marks)
        for row, marks in zip(rows, marked, strict=True)
        if len(marks) == width and any(marks) and not any(map(is_summary_label, row.cells[:1]))
    ] or [(row.cells, marks) for row, marks in zip(rows, marked, strict=True) if len(marks) == width]
    counts = [
        (
            sum(marks[index] for _cells, marks in usual),
            sum(not is_missing(cells[index]) for cells, _marks in usual),
        )
        for index in range(width)
    ]
    return width, [index for index, (numbers, filled) in enumerate(counts) if 0 < filled <= 2 * numbers]


def _head(
    rows: list[Row], width: int, numeric: list[int], symbols: Sequence[str], separator: str
) -> tuple[list[Row], int]:
    """The adjacent rows that may be the header, and the index of the first row of data."""

    def figures(row: Row) -> list[Any]:
        return [row.cells[index] for index in numeric if index < len(row.cells)]

    counts = [sum(is_number(cell, symbols) for cell in figures(row)) for row in rows]
    first = counts.index(max(counts))
    wordy = [
        index
        for index, row in enumerate(rows[: first + 1])
        if _could_be_header(row.cells, figures(row), width, symbols, separator)
    ]
    if wordy:
        full = [index for index in wordy if _filled(rows[index].cells) >= len(numeric)]
        last = max(full or wordy)
        if last + 1 in wordy and is_units(rows[last + 1].cells, rows[last].cells):
            last += 1
        return [rows[index] for index in (last - 1, last) if index in wordy], last + 1
    start = next(
        index
        for index, row in enumerate(rows)
        if index == first
        or (counts[index] and (len(row.cells) == width or not _is_prose(row.cells, separator)))
    )
    if separator == " " and start < first and is_word(rows[start].cells[0]) and 0 in numeric and width == 2:
        start += bool(re.match(r"(?i)tab|таб|вар|зад|exa|exe|prob", rows[start].cells[0]))  # "Table 1"
    return [], start


def _could_be_header(
    cells: list[Any], figures: list[Any], width: int, symbols: Sequence[str], separator: str
) -> bool:
    words = sum(is_word(cell) for cell in figures)
    if not words or any(is_number(cell) and not is_word(cell) and _has_digit(cell) for cell in figures):
        return False
    if _filled(cells) == 1 and width > 1:  # a title, unless it stands over the only column of numbers
        return len(figures) == 1 and len(cells) == width
    return len(cells) == width or not (" " in separator and width == 2 and _is_prose(cells, separator))


def _has_digit(cell: object) -> bool:
    return not isinstance(cell, str) or not any(map(str.isalpha, cell))


def _filled(cells: list[Any]) -> int:
    return len(cells) - cells.count("")


def _is_prose(cells: list[Any], separator: str) -> bool:
    first = next(cell for cell in cells if cell != "")
    return is_word(first) and (" " in first or (" " in separator and max(map(len, cells)) > 3))


def _notes_on_title(rows: list[Row], width: int, origin: Origin) -> tuple[str, ...]:
    """What stands above the header is skipped in silence only if it cannot be data."""
    doubtful = []
    for number, cells in rows:
        numbers = sum(map(is_number, cells))
        if (
            numbers
            and len(cells) > 1
            and not any(map(is_word, cells))
            and (numbers > 1 or len(cells) == width)
        ):
            problem = _("these numbers stand above the header; keep one table in a file")
            raise DataError(at(origin.within(_("row {row}", row=number)), problem))
        if numbers > 1:
            doubtful.append(number)
    listed = replace(origin, numbers=doubtful).rows(range(len(doubtful)))
    return (_("Left out as text above the table: {rows}.", rows=listed),) if doubtful else ()


def _names(cells: list[Any]) -> list[str]:
    return [str(cell) for cell in cells]


def is_units(cells: list[Any], above: list[Any] | None) -> bool:
    if above is None or len(above) != len(cells) or _filled(above) < _filled(cells):
        return False
    return all(isinstance(cell, str) and _UNIT.fullmatch(cell) for cell in cells)


def with_units(names: list[Any], units: list[Any]) -> list[str]:
    return [
        f"{name} ({unit.strip('()[]')})" if unit else str(name)
        for name, unit in zip(names, units, strict=True)
    ]


def _loose_header(rows: list[Row], first: Row, width: int) -> list[str] | None:
    """A header behind a comment sign, as NumPy writes it, or with another separator than the rows'."""
    for row in rows:
        if row.number != first.number - 1 or not all(isinstance(cell, str) for cell in row.cells):
            continue
        cells, commented = row.cells, is_comment(row.cells)
        if commented and not re.match(r"% \S+ ", cells[0]):  # "% of GDP" is a name
            cells = [_COMMENT.sub("", cells[0], count=1), *cells[1:]]
            cells = cells[1:] if len(cells) > width and not cells[0] else cells
        if _filled(cells) == 1 and _variables(words := re.split(r"[,;\s]+", max(cells))):
            cells, commented = words, True
        if commented and len(cells) == width > 1 and all(map(is_word, cells[1:])):
            return cells
    return None


def _without_footer(
    body: list[Row], width: int, numeric: list[int], symbols: Sequence[str], origin: Origin
) -> tuple[list[Row], tuple[str, ...]]:
    end, doubtful = len(body), []
    while end > 1:
        number, cells = body[end - 1]
        first = next(cell for cell in cells if cell != "")
        if not is_word(first, symbols) or is_summary_label(first):
            break
        has_numbers = any(is_number(cell, symbols) for cell in cells)
        apart = number > body[end - 2].number + 1
        cited = _CITED.fullmatch(" ".join(map(str, cells)).strip())
        prose = " " in first or ":" in first
        out_of_place = cells.index(first) in numeric and (((apart or cited) and prose) or len(cells) != width)
        if _NOTE.match(first) and (out_of_place or not has_numbers or len(cells) != width or ":" in first):
            pass
        elif out_of_place or (
            not has_numbers and (apart or len(cells) != width or _is_remark(cells, numeric))
        ):
            doubtful.append(number)
        else:
            break
        end -= 1
    if not doubtful:
        return body[:end], ()
    rows = replace(origin, numbers=doubtful[::-1]).rows(range(len(doubtful)))
    return body[:end], (_("Left out as text below the table: {rows}.", rows=rows),)


def _is_remark(cells: list[Any], numeric: list[int]) -> bool:
    first = next(cell for cell in cells if cell != "")
    return " " in first and cells.index(first) in numeric


def _variables(names: Sequence[Any]) -> set[str]:
    plain = {(short_names(name) or [name])[-1].lower() for name in map(cleaned, map(str, names))}
    return plain & {"x", "y"}


def _is_sideways(
    header: list[str] | None, body: list[Row], numeric: list[int], symbols: Sequence[str]
) -> bool:
    if len(body) > SAMPLE or len(numeric) < 2 or numeric[0] == 0:
        return False
    labels = [row.cells[numeric[0] - 1] if len(row.cells) >= numeric[0] else "" for row in body]
    if not all(is_word(label) for label in labels[1:] or labels):
        return False
    if header is None:
        return bool(_variables(labels)) or len(body) <= (
            len(numeric) if len(numeric) < 3 else max(len(numeric), _VARIABLES)
        )
    if _variables(header):
        return False
    return len(_variables(labels)) == 2 or (len(body) == 2 and len(numeric) > 3)


def _is_header_of_figures(body: list[Row], numeric: list[int], symbols: Sequence[str]) -> bool:
    """Whether the first row names the columns though it holds numbers, as in "country, 2019, 2020"."""
    cells = [body[0].cells[index] for index in numeric if index < len(body[0].cells)]
    if any(is_word(cell, symbols) and re.match(r"[^\W\d]", cell) for cell in cells):
        return len(body[0].cells) > 2
    return numeric[0] > 0 and all(re.fullmatch(r"(?:19|20)\d\d", str(cell)) for cell in cells)
