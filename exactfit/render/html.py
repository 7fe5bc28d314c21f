"""One self-contained page, with MathML and SVG and no script."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from html import escape

from exactfit.explain import steps as s
from exactfit.i18n import current_language
from exactfit.render import boxes as b
from exactfit.render import mathml, text
from exactfit.render.breaking import broken, evenly, lines
from exactfit.render.latex.metrics import width
from exactfit.render.latex.prose import runs_width
from exactfit.render.mathml import element, math, tag
from exactfit.render.pictures import image, svg
from exactfit.render.printer import harmless
from exactfit.render.prose import Runs, TableCells, column_groups, numbered, runs
from exactfit.render.punctuation import punctuated

_ROOM = 450  # points at 11 pt: fits the column below, and a page in Word
_TABLE_ROOM, _COLUMN_GAP = 480, 13
_WIDEST_NAME = 105  # in a table that is too wide, a longer one wraps
_WORD_SLACK = 1.3  # for its fonts, which may be wider than ours
STYLE = """
body { max-width: 44em; margin: 2em auto; padding: 0 1em; color: #1a1a1a; background: #fff;
  font: 18px/1.5 "Latin Modern Roman", "CMU Serif", Cambria, Georgia, serif; overflow-wrap: break-word; }
body:lang(ru) { font-family: "CMU Serif", Cambria, Georgia, serif; }
h1 { font-size: 1.5em; line-height: 1.25; }
h2 { font-size: 1.15em; margin-top: 1.6em; }
math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; }
mtext { font-family: "CMU Serif", Cambria, Georgia, serif; }
mi.bold { font-weight: bold; }
mtd { padding: 0.2em 0.4em; }
mtd.left { padding: 0.2em 0; text-align: left; text-align: -webkit-left; }
mtd:has(> .rule) { padding: 0; width: 1px; background: currentColor; }
mover.hat > :first-child { padding-top: 0.1em; }
mover.bar { border-top: 1px solid; padding-top: 0.12em; }
mover.bar > mo:last-child, .rule { display: none; }
.whole { white-space: nowrap; }
.scroll { overflow: auto hidden; margin: 0.6em 0; padding: 0.25em 0; }
table { margin: auto; border-collapse: collapse; border-block: 1.5px solid; }
th, td { padding: 0.15em 0.6em; font-weight: normal; font-variant-numeric: lining-nums; }
th, td { text-align: right; }
th.left, td.left { text-align: left; }
caption, figcaption { font-size: 0.9em; padding: 0.3em 0; }
thead { border-bottom: 1px solid; }
tfoot { border-top: 1px solid; }
pre { font-size: 0.8em; overflow-x: auto; }
figure { margin: 1em 0; text-align: center; }
section.page { break-before: page; }
section.slip { break-inside: avoid; border-bottom: 1px dashed; }
svg.plot { max-width: 100%; height: auto; }
"""
# As text, since LibreOffice drops an mspace, and shows an error for an empty cell or a sign that opens one.
_QUAD, _NOTHING = "<mtext>\u200c\u00a0\u00a0\u00a0\u00a0</mtext>", "<mtext>\u200c</mtext>"
_CLOSED_FORMULA = re.compile(r"<math (?:[^<]|<(?!/math))*+</math>[.,;:)]+")


def document(title: s.Content, steps: Sequence[s.Step]) -> str:
    return f"""<!DOCTYPE html>
<html lang="{current_language()}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(text.inline(title)) or "exactfit"}</title>
<style>{STYLE}</style>
</head>
<body>
{body(title, steps, "svg")}
</body>
</html>
"""


def body(title: s.Content, steps: Sequence[s.Step], pictures: str) -> str:
    """The content of the page, with its plots as svg or png."""
    parts = [tag("h1", inline(title))] if title != "" else []
    for number, step in numbered(steps):
        level = "h1" if step.opens == "page" else "h2"
        own = [tag(level, number, inline(step.title))] if step.title != "" else []
        own += [_block(*pair, pictures) for pair in punctuated(step.blocks)]
        parts += [tag("section", *own, attributes=f'class="{step.opens}"')] if step.opens else own
    return "\n".join(parts)


def _png(plot: s.Plot) -> str:
    """For Word, whose older versions show no SVG."""
    data = base64.b64encode(image(replace(plot, caption=""), "png")).decode()
    return f'<img src="data:image/png;base64,{data}" alt="{escape(text.inline(plot.caption))}">'


def inline(content: s.Content) -> str:
    return _written(runs(content, "inline"))


def _written(parts: Runs) -> str:
    """A long formula goes in pieces, as browsers break no line inside one. They would before its comma."""
    written = "".join(
        escape(part)
        if isinstance(part, str)
        else "<wbr>".join(math(element(line)) for line in lines(part, width, 300))
        for part in parts
    )
    return _CLOSED_FORMULA.sub(r'<span class="whole">\g<0></span>', written)


def _block(block: s.Block, boxes: Sequence[b.Box], pictures: str) -> str:
    match block:
        case s.Paragraph(content):
            return tag("p", inline(content))
        case s.Bullets(items):
            return tag("ul", *(tag("li", inline(item)) for item in items))
        case s.Preformatted(rows):
            return tag("pre", tag("code", "\n".join(escape(harmless(row)) for row in rows)))
        case s.Chain() | s.Chains():
            groups = evenly(boxes, width, _ROOM, 22)
            return "\n".join(_display((_QUAD * 2).join(map(_chain, group))) for group in groups)
        case s.System():
            parts = [row for box in boxes for row in _rows(lines(box, width, _ROOM - 40))]
            return _display(mathml.fenced(mathml.table(([row] for row in parts), "left"), "{", ""))
        case s.Table():
            return _table(TableCells.of(block, "inline"), inline(block.caption), for_word=pictures == "png")
    picture = _png(block) if pictures == "png" else svg(block)
    return tag("figure", picture, tag("figcaption", inline(block.caption)))


def _display(formula: str) -> str:
    return tag("div", math(formula, display=True), attributes='class="scroll"')


def _chain(box: b.Box) -> str:
    head, parts = broken(box, width, _ROOM)
    if len(parts) == 1:
        return element(b.row(head, *parts))
    first, *later = _rows(parts)
    return mathml.table([[_NOTHING + element(head), first], *([_NOTHING, row] for row in later)], "left")


def _rows(parts: Sequence[b.Box]) -> list[str]:
    return [
        (_QUAD if index and not b.opens_with_relation(part) else _NOTHING) + element(part)
        for index, part in enumerate(parts)
    ]


def _table(cells: TableCells, caption: str, for_word: bool) -> str:
    """A wide table of numbers is split, as paper and Word cannot scroll. Text wraps instead."""
    widths, has_text = _widths(cells, runs_width), any(cells.left[1:])
    if sum(widths) > _TABLE_ROOM and not has_text:
        sections = (cells.header, cells.body, cells.footer)
        header, body, footer = ([list(map(_with_names_as_text, row)) for row in rows] for rows in sections)
        cells = TableCells(header, body, footer, cells.left)
        widths = _widths(cells, _wrapped_width)
    groups = [list(range(len(widths)))] if has_text else column_groups(widths, _TABLE_ROOM)
    return "\n".join(
        _part(
            cells,
            group,
            caption if group is groups[0] else "",
            _columns([widths[at] for at in group]) if for_word else "",
        )
        for group in groups
    )


def _widths(cells: TableCells, measure: Callable[[Runs], float]) -> list[float]:
    return [max(map(measure, column)) + _COLUMN_GAP for column in zip(*cells.rows, strict=True)]


def _with_names_as_text(cell: Runs) -> Runs:
    """A browser wraps text, but not a formula."""
    return [run.text if isinstance(run, b.Word) and width(run) > _WIDEST_NAME else run for run in cell]


def _wrapped_width(cell: Runs) -> float:
    formulas: Runs = [run for run in cell if not isinstance(run, str)]
    return max(runs_width(formulas), min(runs_width(cell), _WIDEST_NAME))


def _columns(widths: Sequence[float]) -> str:
    """Without their widths LibreOffice makes the columns equal, and cuts off what does not fit."""
    room = max(sum(widths), _TABLE_ROOM / _WORD_SLACK)
    return tag("colgroup", *(f'<col width="{100 * each / room:.1f}%">' for each in widths))


def _cell(parts: Runs) -> str:
    """A plain number is text, which a reader can copy and edit."""
    items = b.items_of(parts[0]) if len(parts) == 1 and not isinstance(parts[0], str) else ()
    match items:
        case (b.Number(digits),):
            return digits
        case (b.MINUS, b.Number(digits)):
            return f"−{digits}"
    return _written(parts)


def _part(cells: TableCells, group: list[int], caption: str, columns: str) -> str:
    key = "align" if columns else "class"  # pandoc, which makes the Word file, reads no stylesheet

    def line(row: list[Runs], name: str) -> str:
        aligned = ((row[at], f'{key}="{"left" if cells.left[at] else "right"}"') for at in group)
        return tag("tr", *(tag(name, _cell(cell), attributes=side) for cell, side in aligned)) + "\n"

    sections = (("thead", cells.header, "th"), ("tbody", cells.body, "td"), ("tfoot", cells.footer, "td"))
    parts = (tag(section, *(line(row, name) for row in rows)) for section, rows, name in sections if rows)
    return tag(
        "div", tag("table", caption and tag("caption", caption), columns, *parts), attributes='class="scroll"'
    )
