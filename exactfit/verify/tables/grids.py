"""Finding tables: a line of known titles, and under it rows of a label and figures."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import sympy

from exactfit.data import Dataset
from exactfit.i18n import _
from exactfit.stats import Statistics
from exactfit.stats.aliases import intercepts_of, meanings_of, reference_for, slopes_of
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.catalogue import Reference, quoted, refer
from exactfit.stats.influence import residual_key
from exactfit.syntax.printing import ordered, plain
from exactfit.verify.figures import Figure
from exactfit.verify.tables.cells import (
    AddedTerms,
    Column,
    Compared,
    Correlated,
    Estimated,
    Observation,
    Subject,
    Summary,
    Tested,
    Variation,
    columns_titled,
    with_levels_carried,
)
from exactfit.verify.tables.page import NO_FIGURE, NUMBER, Excerpt, Page
from exactfit.verify.tables.terms import coefficient_of, data_formula, letter_of, parameters_of

_LONGEST_TITLE = 5  # words
_FIGURE = re.compile(rf"\(?(?P<figure>{NUMBER})(?:[,)]|[RX]{{1,2}})?|{NO_FIGURE}")
_NEIGHBOURS = re.compile(r"\d (?:-?\d|< )")
_CUT_BADLY = re.compile(r" -?\d*[.,]\d+$")
_DOTS = re.compile(r"[\s…⋮.]+")
_NO_ROW = re.compile(r"[\s…⋮.]+| {30}.*[^\W\d]{3}.*")  # rows left out, or the rest of a cell of words
_STATEMENT = re.compile(r"(?<!=)(?<!raw )[=≈](?!=)|:(?!\w)")
_QUARTILES = ("Min", "1Q", "Median", "3Q", "Max")


class Header(NamedTuple):
    columns: list[Column]  # those that hold figures
    edges: dict[int, Column]  # by where their titles end in the line

    def has(self, *roles: str) -> bool:
        return any(column.role in roles for column in self.columns)


class PrintedRow(NamedTuple):
    line: Excerpt
    label: Excerpt
    cells: list[tuple[Column | None, Excerpt]]


def _header(page: Page, line: Excerpt) -> Header | None:
    """The first word may be anything, such as the response's name."""
    words, columns, edges, place = line.words(), list[Column](), dict[int, Column](), 0
    while place < len(words):
        for end in range(min(len(words), place + _LONGEST_TITLE), place, -1):
            title = page.joined(words[place:end])
            is_one_cell = not re.search(r"\s\s|\t| \| ", title.text)
            if is_one_cell and (found := columns_titled(page.stats, title.text)):
                break
        else:
            if place or re.search(r"^[\d(]|=", words[0].text):
                return None
            found, end = [], 1
        is_stata_corner = place == 0 and re.match(r"[^|]*\w \| ", line.text) and line.text.count(" | ") == 1
        if found and not is_stata_corner and (found[0].role != "words" or found[0].formula):
            columns += found
            edges[title.end - line.start] = found[0]
        place = end
    return Header(with_levels_carried(columns), edges) if len(columns) > 1 else None


def _aligned(page: Page, header: Header, line: Excerpt) -> PrintedRow | None:
    """Where every figure ends under the end of a title, cells may be empty or hold spaces."""
    label, *cells = line.cells()
    placed = [(header.edges.get(cell.end - line.start), cell) for cell in cells]
    while placed and placed[0][0] is None and header.has("exact", "value"):  # the term, after its parameter
        is_term = placed[0][1].text == "1" or data_formula(page.stats, placed[0][1].text)
        if not is_term:
            break
        del placed[0]
    figures: list[tuple[Column | None, Excerpt]] = []
    for column, cell in placed:
        if re.match(NUMBER, cell.text) if column is None else _NEIGHBOURS.search(cell.text):
            return None
        if column and (column.role == "exact" or _FIGURE.fullmatch(cell.text)):
            figures.append((column, cell))
        elif column and column.role == "bound":
            figures += [(column, word) for word in cell.words()]
        elif column and re.search(r"\d", cell.text):
            figures.append((column, cell))
    is_sound = (
        figures
        and "|" not in line.text
        and not _CUT_BADLY.search(label.text)
        and label.end - line.start not in header.edges
    )
    return PrintedRow(line, label, figures) if is_sound and len(header.edges) == len(header.columns) else None


def _in_order(page: Page, header: Header, line: Excerpt) -> PrintedRow | None:
    """The last run of figures fills the columns from the left; a longer one begins in the label."""
    words = line.words()
    while words and not re.search(r"\d", words[-1].text):  # stars and flags
        words.pop()
    start = len(words)
    while start > 1 and len(words) - start < len(header.columns) and _FIGURE.fullmatch(words[start - 1].text):
        start -= 1
    if not 0 < start < len(words):
        return None
    figures, label = words[start:], page.joined(words[:start])
    if start > 1 and _FIGURE.fullmatch(words[start - 1].text) and not words[start - 1].text.isdigit():
        return None  # more figures than columns
    columns = [each for each in header.columns if each.role != "exact" or len(figures) == len(header.columns)]
    return PrintedRow(line, label, list(zip(columns, figures, strict=False)))


def _rows(page: Page, header: Header, lines: Sequence[Excerpt], start: int) -> tuple[list[PrintedRow], int]:
    """Also the first line after them. Blank lines may part them, as in text copied from a web page."""
    rows: list[PrintedRow] = []
    for place in range(start, len(lines)):
        line = lines[place]
        if line.is_rule or _NO_ROW.fullmatch(line.text) or line.text.strip(" |") in page.stats.model.levels:
            continue
        row = _aligned(page, header, line) or _in_order(page, header, line)
        after_gap = place > start and not lines[place - 1].text.strip()
        if row is None or _STATEMENT.search(row.label.text) or _header(page, line):
            return rows, place
        if after_gap and rows and len(row.cells) < min(len(header.columns), len(rows[-1].cells), 3):
            return rows, place
        rows.append(row)
    return rows, len(lines)


def _coefficients(stats: Statistics, rows: Sequence[PrintedRow]) -> Iterator[Subject | None]:
    """Terms under other names are taken in order, if there are as many as the model has left."""

    def subject(label: str) -> str | None:
        own = (each for each in meanings_of(stats, label)[:1] if each.key in ("param", "coef"))
        if label in stats.places:
            return quoted(label)
        return coefficient_of(stats, label) or next((letter_of(stats, *each.arguments) for each in own), None)

    found = [subject(row.label.text) for row in rows]
    taken = {each.rpartition("*")[2] for each in found if each}
    left = [letter for name in slopes_of(stats) if (letter := letter_of(stats, name)) not in taken]
    size = len(slopes_of(stats)) + len(intercepts_of(stats))
    is_whole = len(rows) == size and found.count(None) == len(left)
    for row, name in zip(rows, found, strict=True):
        if name is None and is_whole and not row.label.text.startswith("poly("):
            name = left.pop(0)
        yield Estimated(name, data_formula(stats, row.label.text)) if name else None


def _sources(stats: Statistics, header: Header, rows: Sequence[PrintedRow]) -> Iterator[Subject | None]:
    whole = [Variation.labelled(row.label.text) for row in rows]
    terms = [
        [] if source else parameters_of(stats, row.label.text)
        for source, row in zip(whole, rows, strict=True)
    ]
    if len(slopes_of(stats)) == 1 and whole.count(None) == 1:
        terms[whole.index(None)] = slopes_of(stats)
    above: set[str] = set()
    for source, names in zip(whole, terms, strict=True):
        above |= {*names}
        later = [name for name in slopes_of(stats) if name not in above] if header.has("seq_ss") else []
        yield source or (AddedTerms(names, later) if names else None)


def _subjects(page: Page, header: Header, rows: Sequence[PrintedRow], caption: str) -> list[Subject | None]:
    stats, labels = page.stats, [row.label.text for row in rows]
    if header.has("ss", "seq_ss"):
        return list(_sources(stats, header, rows))
    if header.has("compared"):
        return [Compared.labelled(stats, label) for label in labels]
    if header.has("bound"):
        return [Tested.labelled(stats, label) for label in labels]
    if labels[0].isdigit():
        return [Observation(int(each)) if each.isdecimal() else Summary.labelled(each) for each in labels]
    if all(column.formula for column in header.columns):
        formulas = [data_formula(stats, label) for label in labels]
        held = [each for each in formulas if each] if re.search("[Pp]artial|[Чч]астн", caption) else []
        return [Correlated(each, held) if each else None for each in formulas]
    return list(_coefficients(stats, rows))


def _read_cell(page: Page, name: str, meanings: Sequence[Reference], cell: Excerpt) -> None:
    match = _FIGURE.fullmatch(cell.text)
    if match and not match["figure"]:
        return
    printed = Excerpt.of(match, cell.start, "figure") if match else cell
    if "…" in cell.text and meanings and (known := page.stats[meanings[0]].rational) is not None:
        if not re.fullmatch(re.escape(cell.text).replace("…", r"\d+"), str(known)):
            page.refuse(cell, _("A fraction with digits left out can only be compared with the true one."))
        return
    claim = page.claim(name, meanings, printed)
    if claim and claim.key == "cell" and claim.arguments[0].expr.is_Symbol:
        datum = page.stats[claim.quantity]
        if any(reading.holds(datum) for reading in claim.figure.readings):  # it only repeats the data
            page.claims.pop()


def _read_table(
    page: Page, header: Header, rows: Sequence[PrintedRow], subjects: Sequence[Subject | None]
) -> None:
    for row, subject in zip(rows, subjects, strict=True):
        for column, cell in row.cells:
            meanings = subject.meanings(page.stats, column) if subject and column else []
            name = f"{row.label.text}: {column.title if column else ''}"
            if isinstance(subject, Estimated | Variation) and meanings and meanings[0].key != "formula":
                name = _name_of(page.stats, meanings[0])
            _read_cell(page, name, meanings, cell)
        page.clear(row.line)


def _name_of(stats: Statistics, quantity: Reference) -> str:
    if quantity.key == "coef":
        return plain(ordered(stats.meaning(*quantity.arguments)))
    return str(quantity.arguments[0]) if quantity.key == "param" else quantity.name


def _rounded_twice(figure: Figure) -> Figure:
    """R rounds the quartiles to one more place first, so 1.24 may stand for 1.235."""
    note, first = _("R rounds these figures twice."), figure.readings[0]
    if first.places is None:
        return figure
    halves = (
        replace(first, value=first.value + side * first.unit / 2, places=first.places + 1, note=note)
        for side in (-1, 1)
    )
    return replace(figure, readings=(*figure.readings, *halves))


def _read_strip(page: Page, top: Excerpt, bottom: Excerpt, of_residuals: bool) -> bool:
    """One line of figures under their names: R's residuals and coefficients, Minitab's summary."""
    stats, titles, figures = page.stats, top.words(), bottom.words()
    if len(titles) != len(figures) or not all(_FIGURE.fullmatch(each.text) for each in figures):
        return False

    def meanings(title: str) -> list[Reference]:
        if of_residuals and title in _QUARTILES:
            return [refer("residual_quartile", _QUARTILES.index(title))]
        if title.isdecimal():
            return [refer(residual_key(stats), int(title))] if of_residuals else []
        if title not in stats.places and (name := coefficient_of(stats, title)):
            return reference_for(stats, name)
        return meanings_of(stats, title)[:1]

    found = [meanings(title.text) for title in titles]
    known = sum(map(bool, found))
    if 2 * known <= len(found) or not (found[1:] or of_residuals or data_formula(stats, titles[0].text)):
        return False
    for title, each, figure in zip(titles, found, figures, strict=True):
        before = len(page.claims)
        _read_cell(page, _name_of(stats, each[0]) if each else title.text, each, figure)
        if title.text in _QUARTILES and len(page.claims) > before:
            page.claims[-1] = replace(page.claims[-1], figure=_rounded_twice(page.claims[-1].figure))
    page.clear(top)
    page.clear(bottom)
    return True


def _are_own_dates(stats: Statistics, data: Dataset, texts: list[str]) -> bool:
    rows = [*range(len(texts) - 1), data.n - 1]
    return len(texts) <= data.n and any(
        all(
            _DOTS.fullmatch(text) or text == timeline.date_at(data.columns[name][row])
            for row, text in zip(rows, texts, strict=True)
        )
        for name, timeline in stats.problem.timelines.items()
    )


def _read_data_line(page: Page, line: Excerpt) -> bool:
    """A column on its side, as our own summary opens."""
    stats, (name, *cells) = page.stats, line.cells()
    rows = stats.source.listed
    if rows and len(cells) > 1 and _are_own_dates(stats, rows.data, [cell.text for cell in cells]):
        page.clear(line)
        return True
    if rows is None or len(cells) < 2 or name.text not in (*rows.data.columns, *rows.data.labels, "No.", "№"):
        return False
    numbers: Sequence[int | None] = stats.ordinals
    if len(cells) > 2 and _DOTS.fullmatch(cells[-2].text):
        numbers = [*numbers[: len(cells) - 2], None, numbers[-1]]
    if len(cells) != len(numbers):
        return False
    if name.text in rows.data.columns:
        column = DataFormula(sympy.Symbol(name.text), sympy.Symbol(name.text))
        for number, cell in zip(numbers, cells, strict=True):
            if number:
                _read_cell(page, f"{number}: {name.text}", [refer("cell", column, number)], cell)
    page.clear(line)
    return True


def read_grids(page: Page) -> None:
    lines, place, caption = page.lines(), 0, ""
    while place < len(lines):
        line, place = lines[place], place + 1
        if line.is_rule or _read_data_line(page, line):
            continue
        below = next((at for at in range(place, min(place + 2, len(lines))) if not lines[at].is_rule), None)
        if below and _read_strip(page, line, lines[below], caption.strip().endswith("Residuals:")):
            place = below + 1
            continue
        if place < len(lines) and (header := _header(page, line)):
            rows, end = _rows(page, header, lines, place)
            if rows and any(subjects := _subjects(page, header, rows, caption)):
                _read_table(page, header, rows, subjects)
                page.clear(line)
                place = end
                continue
        caption = line.text
