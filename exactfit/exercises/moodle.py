"""Moodle's XML: a cloze question for each variant, with its solution as the feedback."""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape
from statistics import median_low
from xml.etree import ElementTree

from flint import fmpq

from exactfit.exercises.plan import significant
from exactfit.exercises.sheets import Sheets
from exactfit.explain import steps as s
from exactfit.i18n import _, ngettext
from exactfit.marking.marks import is_near_one
from exactfit.marking.outcomes import usual_error
from exactfit.numbers.digits import terminating, unit_of
from exactfit.numbers.enclosed import rounded
from exactfit.render import text
from exactfit.render.boxes import Box
from exactfit.render.latex.displays import Display
from exactfit.render.markdown import DISPLAYS
from exactfit.render.mathml import tag
from exactfit.render.printer import harmless
from exactfit.render.prose import Runs, TableCells, numbered, runs
from exactfit.render.punctuation import punctuated
from exactfit.stats.catalogue import Reference

_PERCENTS = 1, 2, 5, 10  # so few, that floating point chooses alike on every machine
_SAMPLED = 3  # variants
_ONLY_PLOTS = ("scatter", "residual_plot")


def _escaped(source: str) -> str:
    """With no colon, users' text cannot make a gap."""
    return escape(source, quote=False).replace(":", "&#58;").replace("{#", "{&#35;")


def _written(parts: Runs) -> str:
    """A word joiner after a backslash or a dollar keeps users' text from opening a formula."""
    return "".join(
        _escaped(
            re.sub(r"[\\$]", "\\g<0>\u2060", part) if isinstance(part, str) else rf"\({DISPLAYS.tex(part)}\)"
        )
        for part in parts
    )


def _inline(content: s.Content) -> str:
    return _written(runs(content, "inline"))


def _display(display: Display) -> str:
    body = rf"\begin{{aligned}}{display.body}\end{{aligned}}" if display.aligned else display.body
    return tag("p", _escaped(rf"\[{' '.join(body.split())}\]"))


def _block(block: s.Block, boxes: Sequence[Box]) -> str:
    match block:
        case s.Paragraph(content):
            return tag("p", _inline(content))
        case s.Bullets(items):
            return tag("ul", *(tag("li", _inline(item)) for item in items))
        case s.Preformatted(lines):
            return tag("pre", _escaped("\n".join(map(harmless, lines))))
        case s.Chain() | s.Chains():
            return "".join(map(_display, DISPLAYS.chains(boxes)))
        case s.System():
            return _display(DISPLAYS.system(boxes))
        case s.Table():
            rows = TableCells.of(block, "inline").rows
            cells = (tag("tr", *(tag("td", _written(cell)) for cell in row)) for row in rows)
            return tag("table", *cells, attributes='border="1" cellpadding="5"')
    return ""


def _html(steps: Sequence[s.Step]) -> str:
    parts = []
    for number, step in numbered([step for step in steps if step.kind not in _ONLY_PLOTS]):
        parts += [tag("h4", number, _inline(step.title))] * (step.title != "")
        parts += [_block(*pair) for pair in punctuated(step.blocks)]
    return "\n".join(filter(None, parts))


def _size(figure: Reference, value: fmpq) -> fmpq:
    return 1 - abs(value) if is_near_one(figure) else abs(value)


def _percents(sheets: Sheets) -> dict[str, int]:
    """For each figure, the least that covers honest rounding in most of the first variants."""
    needs: dict[str, list[int]] = {name: [] for name in sheets.figures}
    for variant, values in zip(sheets.variants[:_SAMPLED], sheets.values, strict=False):
        for name, figure in sheets.figures.items():
            size = float(_size(figure, rounded(values[name], sheets.places + 3)))
            error = usual_error(variant.fit.statistics, figure)
            enough = (each for each in _PERCENTS if 100 * error <= each * size)
            needs[name].append(next(enough, _PERCENTS[-1]))
    return {name: median_low(found) for name, found in needs.items()}


def _gap(sheets: Sheets, place: int, name: str, percent: int) -> str:
    """It also takes an answer within two units of the last place."""
    value = rounded(sheets.values[place][name], sheets.places + 3)
    least = 2 * unit_of(sheets.places) if sheets.places else fmpq(1, 2)
    tolerance = max(significant(_size(sheets.figures[name], value) * percent / 100, 2), least)
    return f"{{1:NUMERICAL:={terminating(value)}:{terminating(tolerance)}}}"


def _add(parent: ElementTree.Element, name: str, content: str, **attributes: str) -> None:
    ElementTree.SubElement(ElementTree.SubElement(parent, name, attributes), "text").text = content


def quiz(sheets: Sheets, solutions: Sequence[Sequence[s.Step]]) -> str:
    asked, root = sheets.plan.assignment, ElementTree.Element("quiz")
    category = text.inline(
        asked.title or f"{sheets.plan.model.text if not asked.is_system else 'Ax = b'} ({asked.seed})"
    )
    section = ElementTree.SubElement(root, "question", type="category")
    _add(section, "category", "$course$/top/" + category.replace("/", "//"))
    care = ngettext(
        "Keep at least {n} significant digit on the way.",
        "Keep at least {n} significant digits on the way.",
        max(6, sheets.places + 2),
    )
    mark = _("Type decimals with a point, as in 2.5, and no fractions.")
    closing = s.paragraph([*sheets.further(), sheets.rounding, care, mark])
    percents = _percents(sheets)
    for place, (variant, solution) in enumerate(zip(sheets.variants, solutions, strict=True)):
        gaps = (
            tag("p", f"{_inline(sign)} = {_gap(sheets, place, name, percents[name])}")
            for name, sign in sheets.signs.items()
        )
        label = s.Paragraph(sheets.name(variant))  # by it `mark` finds the variant in Moodle's responses
        statement = _html([s.Step("problem", "", [label, *sheets.statement(variant), *closing])])
        question = ElementTree.SubElement(root, "question", type="cloze")
        _add(question, "name", text.inline(sheets.name(variant)))
        _add(question, "questiontext", "\n".join([statement, *gaps]), format="html")
        _add(question, "generalfeedback", _html(solution), format="html")
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
