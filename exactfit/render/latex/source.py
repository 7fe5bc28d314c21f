"""A whole LaTeX document, or a fragment for \\input."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from exactfit.explain import steps as s
from exactfit.i18n import _, current_language
from exactfit.render.boxes import Box
from exactfit.render.latex import plots, prose
from exactfit.render.latex.characters import GLYPH, escaped
from exactfit.render.latex.displays import Display, Displays
from exactfit.render.latex.formula import TexWriter
from exactfit.render.printer import harmless
from exactfit.render.prose import numbered, wrapped
from exactfit.render.punctuation import punctuated, runs_on

_ROOM = 472  # points between the margins below
_FRAGMENT_ROOM = 355  # the narrowest of the standard classes
_FIXED_WIDTH = 5.8
_SHORT_ENDING = 1500  # characters of source
_DISPLAYED = (s.Chain, s.Chains, s.System)
_OPENINGS = {  # each takes a title and a text
    "page": "\\clearpage\n\\section*{%s}\n\n%s",
    "slip": "\\begin{minipage}{\\linewidth}\\setlength{\\parskip}{6pt}\n\\textbf{%s}\n\n%s\n\n"
    "\\dotfill\\medskip\n\\end{minipage}",
}

_PACKAGES = {  # each with what shows that a text needs it
    "amssymb": r"\checkmark",
    "array": r"\arraybackslash",
    "booktabs": r"\toprule",
    "graphicx": r"\scalebox",
    "longtable": r"\begin{longtable}",
    "pgfplots": r"\begin{axis}",
}
_CYRILLIC_FONTS = r"""\ifPDFTeX
  \usepackage[T2A]{fontenc}
\else
  \usepackage{fontspec}
  \IfFontExistsTF{CMU Serif}{\setmainfont{CMU Serif}\setmonofont{CMU Typewriter Text}}{
    \setmainfont{cmunrm.otf}[BoldFont=cmunbx.otf, ItalicFont=cmunti.otf]\setmonofont{cmuntt.otf}}
\fi"""
_LATIN_FONTS = r"""\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
\else
  \usepackage{fontspec}
\fi"""


def document(title: s.Content, steps: Sequence[s.Step], fragment: bool = False) -> str:
    room = _FRAGMENT_ROOM if fragment else _ROOM
    parts = [rf"\section*{{{prose.inline(title)}}}"] if title != "" else []
    for place, (number, step) in enumerate(numbered(steps), 1):
        heading = [rf"\subsection*{{{number}{prose.inline(step.title)}}}"] if step.title != "" else []
        text = _blocks(step.blocks, room)
        if number and place == len(steps) and _is_short(step, text):
            text = f"\\begin{{samepage}}\n{text}\n\\par\\end{{samepage}}"
        parts += (
            [_OPENINGS[step.opens] % (prose.inline(step.title), text)] if step.opens else [*heading, text]
        )
    body = "\n\n".join(filter(None, parts))
    packages, macros = _packages(body), [GLYPH] if "\\glyph{" in body else []
    if fragment:
        fonts = r"\usepackage[T2A]{fontenc}" if _has_cyrillic(body) else r"\usepackage[T1]{fontenc}"
        comments = (f"% {line}" for line in (_("The preamble needs:"), fonts, *packages))
        return "\n".join(
            [*comments, *macros, r"\begingroup\allowdisplaybreaks\sloppy", "", body, "", "\\endgroup\n"]
        )
    preamble = [
        r"\documentclass[11pt,a4paper]{article}",
        r"\usepackage{iftex}",
        _CYRILLIC_FONTS if _has_cyrillic(body) else _LATIN_FONTS,
        r"\usepackage[margin=22mm]{geometry}",
        *packages,
        *macros,
        r"\setlength{\parindent}{0pt}",
        r"\setlength{\parskip}{6pt plus 1pt minus 2pt}",
        r"\renewcommand{\arraystretch}{1.15}",
        r"\allowdisplaybreaks",
        r"\clubpenalty=10000 \widowpenalty=10000",
        r"\sloppy",
    ]
    return "\n".join([*preamble, "", r"\begin{document}", "", body or r"\null", "", "\\end{document}\n"])


def _is_short(step: s.Step, text: str) -> bool:
    """Such a last step is kept whole, so that no stray paragraph has the last page to itself."""
    return len(text) < _SHORT_ENDING and all(isinstance(each, s.Paragraph | s.Chain) for each in step.blocks)


def _has_cyrillic(body: str) -> bool:
    return current_language() == "ru" or bool(re.search("[Ѐ-ӿ]", body))


def _packages(body: str) -> list[str]:
    names = ["amsmath", *(name for name, sign in _PACKAGES.items() if sign in body)]
    lines = [r"\usepackage[russian]{babel}"] if current_language() == "ru" else []
    lines.append(rf"\usepackage{{{', '.join(names)}}}")
    if "pgfplots" in names:
        lines.append(r"\pgfplotsset{compat=1.16}")
    return lines


def _blocks(blocks: Sequence[s.Block], room: float) -> str:
    source, before = "", None
    for block, boxes in _stacks(blocks):
        source += _gap(before, block) + _block(block, boxes, room)
        before = block
    return source.strip("\n")


def _stacks(blocks: Sequence[s.Block]) -> Iterator[tuple[s.Block, list[Box]]]:
    """Equations that follow each other are one display, for which the first stands."""
    for related, run in groupby(punctuated(blocks), lambda pair: _is_relation(pair[0])):
        pairs = list(run)
        yield from [(pairs[0][0], [box for _chain, (box,) in pairs])] if related else pairs


def _is_relation(block: s.Block) -> bool:
    return isinstance(block, s.Chain) and bool(block.relations)


def _gap(before: s.Block | None, block: s.Block) -> str:
    """No empty line inside a sentence: it would add space and invite a page break."""
    if isinstance(block, _DISPLAYED) and not isinstance(before, s.Table | s.Plot):
        return "\n"
    if isinstance(before, _DISPLAYED) and runs_on(block):
        return "\n"
    led = isinstance(block, s.Table | s.Bullets) and isinstance(before, s.Paragraph)
    return "\n\\par\\nopagebreak\n" if led else "\n\n"


def _block(block: s.Block, boxes: Sequence[Box], room: float) -> str:
    displays = Displays(room, TexWriter(), paged=True)
    match block:
        case s.Paragraph(text):
            return _filled(prose.inline(text))
        case s.Bullets(items):
            entries = [_filled(rf"\item {prose.inline(item)}") for item in items]
            return "\n".join([r"\begin{itemize}", *entries, r"\end{itemize}"]) if entries else ""
        case s.Preformatted(lines):
            return _fixed(lines, int(room / _FIXED_WIDTH))
        case s.Chain():
            return "\n".join(map(_display, displays.stacked(boxes)))
        case s.Chains():
            return "\n".join(map(_display, displays.chains(boxes)))
        case s.System():
            return _display(displays.system(boxes))
        case s.Table():
            return prose.table(block, room)
    return plots.picture(block, room)


def _filled(source: str, indent: str = "") -> str:
    """Source in lines that suit an editor."""
    return "\n".join("\n".join(wrapped(line, indent, indent * 2)) for line in source.split("\n"))


def _display(display: Display) -> str:
    start, end = (r"\begin{align*}", r"\end{align*}") if display.aligned else (r"\[", r"\]")
    return "\n".join([start, _filled(display.body, "  "), end])


def _fixed(lines: Sequence[str], columns: int) -> str:
    """Not verbatim, which users' text could end."""
    pieces = (piece for line in lines for piece in re.findall(f".{{1,{columns}}}", harmless(line)) or [" "])
    body = " \\\\\n".join(
        escaped(piece).replace(" ", "~").replace("'", r"\textquotesingle{}") for piece in pieces
    )
    return f"\\begin{{flushleft}}\\ttfamily\n{body}\n\\end{{flushleft}}"
