"""Lines of text, cut into cells at whichever separator they use."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby, islice
from typing import Any

from exactfit.data.cells import is_missing, is_number, is_word
from exactfit.data.layout.aligned import first_numbers, placed_names
from exactfit.data.layout.margins import GridRow, is_comment
from exactfit.data.origin import Origin
from exactfit.data.ranges import Areas
from exactfit.i18n import _
from exactfit.numbers.blocks import each_row

SPACES = " "  # any run of spaces
GAPS = "  "  # two or more, so that a cell may hold one
PHRASES = "   "  # any run of spaces, except within the words that begin a row of numbers
HEAD_LINES = 1200  # those, not blank, that tell the separator

_SEPARATORS = (";", "\t", "|", ",", SPACES, GAPS, PHRASES)
_DECLARED = re.compile(r'"?sep=(.)"?[;,\t ]*', re.IGNORECASE)
_RULE = re.compile(r"[-=_+|:~ \t─━═┼]*(?:[-=_─━═]{3})[-=_+|:~ \t─━═┼]*|[-=]{3,}(?:[,;][-=]{3,})+")
_TOKEN = {
    SPACES: re.compile(r'"([^"]*)"(?![^ \t])|([^ \t]+)'),
    GAPS: re.compile(r'"([^"]*)"(?![^ \t])|([^ \t]+(?: [^ \t]+)*)'),
}
_TOKEN[PHRASES] = _TOKEN[SPACES]
_DATA_LINE = re.compile(r"Data:(?:\s+[^\W\d]\w*)*\s*")
# What is left between two decimal commas, or before one.
_TORN = re.compile(r"(?:\d+|\w{1,2})(?:[;\t] ?-?\d+)+")
_FIGURES = re.compile(r"(?=.*\d)[\W\deE]+")
_PREAMBLE = 200
_SAMPLE = 60
_LONGEST_SAMPLED = 2000


def lines_of(text: str) -> list[str]:
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a").split("\n")


def without_preamble(lines: list[str]) -> list[str]:
    """The lines, blank above the `Data:` line that begins the table in NIST's files."""
    for index, line in enumerate(lines[:_PREAMBLE]):
        if _DATA_LINE.fullmatch(line):
            below = [
                text.split() for text in lines[index + 1 : index + 4] if text.strip() and not is_rule(text)
            ]
            if below and all(map(is_number, below[0])):
                return [*[""] * index, line.removeprefix("Data:"), *lines[index + 1 :]]
    return lines


def within_range(lines: list[str], cells: str) -> list[str]:
    """The lines, blank outside the range, where they may have any separator or a stray quote."""
    areas = Areas.read(cells)
    return [
        line if areas.has_row(number) or _DECLARED.fullmatch(line) else ""
        for number, line in enumerate(lines, 1)
    ]


def find_separator(lines: list[str]) -> str:
    """The separator that agrees with the header and leaves the most digits in numbers."""
    if (declared := _DECLARED.fullmatch(lines[0])) and declared[1] != '"':
        return declared[1]
    sample = [line[:_LONGEST_SAMPLED] for line in islice(filter(str.strip, lines), HEAD_LINES)]
    sample = [line for line in sample if not line.startswith(("# ", "//", "% "))]
    if _is_one_column(sample[:_SAMPLE]):
        return ";"
    text = "".join(sample := _about_the_figures(sample))
    present = [mark for mark in _SEPARATORS if mark[0] in text or (mark == SPACES and "\t" in text)]
    if len(present) < 2:
        return present[0] if present else ","
    return max(present, key=lambda separator: _merit(sample, separator))


def _about_the_figures(lines: list[str]) -> list[str]:
    """From the header of the longest run of lines with no words, since a preamble may be cut otherwise."""
    runs = groupby(range(len(lines)), lambda index: bool(_FIGURES.fullmatch(lines[index])))
    longest = max((list(run) for wordless, run in runs if wordless), key=len, default=[])
    if len(longest) < 3 or longest[0] < 6:
        return lines[:_SAMPLE]
    return lines[longest[0] - 2 : longest[-1] + 1][:_SAMPLE]


def _is_one_column(lines: list[str]) -> bool:
    """Whether one short name stands over numbers with decimal commas."""
    return bool(lines and re.fullmatch(r"\s*[^\W\d]\w{0,2}\s*", lines[0])) and all(map(is_number, lines[1:]))


def _merit(lines: list[str], separator: str) -> tuple[bool, bool, int]:
    rows = [cells for line in lines if any(cells := _cut(line, separator)) and not is_comment(cells)]
    digits = [sum(sum(map(str.isdigit, cell)) for cell in cells if is_number(cell)) for cells in rows]
    totals: Counter[int] = Counter()
    for cells, count in zip(rows, digits, strict=True):
        totals[len(cells)] += count
    width, total = max(totals.items(), key=lambda item: item[1], default=(0, 0))
    if width < 2 or not total:
        return False, False, total
    first = next(index for index, cells in enumerate(rows) if digits[index] and len(cells) == width)
    sizes = {len(_trimmed(cells)) for cells in rows[first:]} | {width}
    headed = any(
        len(cells) > 1
        and width >= len(_trimmed(cells)) in sizes
        and len(cells) >= width - 1 + (" " in separator)
        for cells in rows[max(0, first - 2) : first]
    )
    torn = any(_TORN.fullmatch(cell) for cells in rows[first:] for cell in cells)
    return True, headed and not torn, total


def _trimmed(cells: list[str]) -> list[str]:
    return cells[:-1] if cells[-1] == "" else cells


def _cut(line: str, separator: str) -> list[str]:
    if separator in _TOKEN:
        return _tokens(line, separator)
    return [cell.strip() for cell in next(_reader([line], separator), [])]


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _tokens(line: str, separator: str) -> list[str]:
    cells = [(quoted or bare).strip() for quoted, bare in _TOKEN[separator].findall(line)]
    if separator == PHRASES:
        words = next((index for index, cell in enumerate(cells) if not is_word(cell)), 0)
        if words > 1:
            return [" ".join(cells[:words]), *cells[words:]]
    if separator == GAPS or not re.search(r"[,(\[%№]", line):
        return cells
    joined: list[str] = []
    for cell in cells:
        if joined and _belong_together(joined[-1], cell):
            joined[-1] += " " + cell
        else:
            joined.append(cell)
    return joined


def _belong_together(left: str, right: str) -> bool:
    """A name and its unit, as in "t, s" and "U (V)", or a number and its percent sign."""
    if right == "%":
        return not is_missing(left)
    if not (is_word(left) and is_word(right)) or left.endswith((")", "]")):
        return False
    return left.endswith(",") or right[0] in "([" or (left, right) == ("№", "п/п")


def split_rows(lines: list[str], separator: str, origin: Origin) -> list[GridRow]:
    """Every line that is no rule or sep= line, with its number in `origin`."""
    lines = list(map(_cleared, lines))
    if _DECLARED.fullmatch(lines[0]):
        lines[0] = ""
    if separator in _TOKEN:
        rows = [GridRow(origin.number(i), _tokens(line, separator)) for i, line in enumerate(each_row(lines))]
        return _with_placed_header(rows, lines, origin)
    return list(_records(lines, separator, origin))


def _cleared(line: str) -> str:
    if line.startswith("# "):
        return line.replace('"', "")  # it may be unpaired
    return "" if is_rule(line) else line


def record_length(lines: Iterable[str], separator: str) -> int:
    """How many of these lines the first row takes, as a quoted cell may hold line ends."""
    if separator in _TOKEN:
        return 1
    reader = _reader((_cleared(line) + "\n" for line in lines), separator)
    with suppress(csv.Error):
        next(reader)
    return int(reader.line_num)


def _with_placed_header(rows: list[GridRow], lines: list[str], origin: Origin) -> list[GridRow]:
    start = first_numbers(lines)
    if not start or len(rows[start].cells) != len(lines[start].split()):
        return rows
    header, names = rows[start - 1], placed_names(lines, start)
    if names is None or sum(cell[:1] in "([" for cell in lines[start - 1].split()) > 1:  # units have spaces
        return rows
    if is_comment(header.cells):
        rows[start - 1] = GridRow(start, ["#", *names])
    elif len(header.cells) == len(rows[start].cells):
        if not names:
            problem = _("the names do not stand over the columns; put commas or tabs between the cells")
            raise origin.line_error(start, problem)
        rows[start - 1] = GridRow(start, names)
    return rows


def is_rule(line: str) -> bool:
    return len(line) < _LONGEST_SAMPLED and not line.strip("-=_+|:~ \t─━═┼,;") and bool(_RULE.fullmatch(line))


def _records(lines: list[str], separator: str, origin: Origin) -> Iterator[GridRow]:
    reader = _reader((line + "\n" for line in each_row(lines)), separator)
    done = 0
    try:
        for cells in reader:
            if reader.line_num > done + 1:  # a stray quote would swallow the rows below it
                list(_reader(lines[done : reader.line_num], separator, strict=True))
            yield GridRow(origin.number(done), list(map(str.strip, cells)))
            done = reader.line_num
    except csv.Error:
        problem = _("a quotation mark is not closed, or a cell is far too long")
        raise origin.row_error(done, problem) from None
