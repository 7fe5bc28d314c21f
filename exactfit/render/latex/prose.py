"""Running text and tables in LaTeX."""

from __future__ import annotations

from exactfit.explain.steps import Content, Table
from exactfit.render import boxes as b
from exactfit.render.breaking import lines
from exactfit.render.latex.characters import breakable
from exactfit.render.latex.formula import TexWriter
from exactfit.render.latex.metrics import text_width, width
from exactfit.render.prose import Runs, TableCells, column_groups, fitted_widths, runs

_TEX = TexWriter()
_UNBROKEN = 150  # the widest piece of a formula in running text, in points
_COLUMN_GAP, _NARROW_GAP = 12, 8
_SMALLER = ((r"\small", 0.92), (r"\footnotesize", 0.86))  # tried before a table is split, with their widths
_ONE_PIECE = 16  # a table of up to this many rows is not split between pages


def inline(content: Content) -> str:
    return _written(runs(content, "inline"), _UNBROKEN)


def _written(parts: Runs, room: float) -> str:
    return "".join(breakable(part) if isinstance(part, str) else _formula(part, room) for part in parts)


def _formula(box: b.Box, room: float) -> str:
    pieces = lines(box, width, room) if width(box) > room else [box]
    return "$" + r" \allowbreak ".join(map(_TEX, pieces)) + "$"


def runs_width(cell: Runs) -> float:
    return sum(text_width(part) if isinstance(part, str) else width(part) for part in cell)


def table(source: Table, room: float) -> str:
    """A long table would let the page break under its caption, so the two start only where there is room."""
    cells = TableCells.of(source, "inline")
    body = _table(cells, room)
    if source.caption == "":
        return body
    reserve = r"\par\vskip 0pt plus 6\baselineskip\penalty-100\vskip 0pt plus -6\baselineskip" + "\n"
    caption = rf"{{\smallskip\centering\small {inline(source.caption)}\par}}\nopagebreak\vspace{{-\parskip}}"
    return f"{reserve}{caption}\n{body}" if r"\begin{longtable}" in body else f"{caption}\n{body}"


def _table(cells: TableCells, room: float) -> str:
    natural = [max(map(runs_width, column)) + _COLUMN_GAP for column in zip(*cells.rows, strict=True)]
    for size, share in _SMALLER if sum(natural) > room and not any(cells.left[1:]) else ():
        if sum(share * (each - _COLUMN_GAP) + _NARROW_GAP for each in natural) <= room:
            whole = _part(cells, list(range(len(natural))), [None] * len(natural), room)
            return f"{{{size}\\setlength{{\\tabcolsep}}{{{_NARROW_GAP // 2}pt}}\n{whole}}}"
    widths = fitted_widths(natural, cells.left, room)
    wrapped = [fit - _COLUMN_GAP if fit < size else None for fit, size in zip(widths, natural, strict=True)]
    return "\n\n".join(_part(cells, group, wrapped, room) for group in column_groups(widths, room))


def _part(cells: TableCells, group: list[int], wrapped: list[float | None], room: float) -> str:
    def column(at: int) -> str:
        if wrapped[at] is None:
            return "l" if cells.left[at] else "r"
        return rf">{{\ragged{'right' if cells.left[at] else 'left'}\arraybackslash}}p{{{wrapped[at]:.0f}pt}}"

    def section(rows: list[list[Runs]]) -> list[str]:
        return [
            "  " + " & ".join(_written(row[at], 0.9 * (wrapped[at] or 2 * room)) for at in group) + r" \\"
            for row in rows
        ]

    columns = "".join(map(column, group))
    head = [r"\toprule", *section(cells.header), r"\midrule"] if cells.header else [r"\toprule"]
    foot = [r"\midrule", *section(cells.footer)] if cells.footer else []
    rest = [*section(cells.body), *foot, r"\bottomrule"]
    if len(cells.rows) <= _ONE_PIECE and not any(wrapped):  # center would allow a page break before it
        return "\n".join(
            [
                rf"{{\smallskip\centering\begin{{tabular}}{{{columns}}}",
                *head,
                *rest,
                r"\end{tabular}\par\medskip}",
            ]
        )
    # A hidden row of the widest cells lines the columns up on TeX's first run.
    widest = [max(column, key=runs_width) for column in zip(*cells.rows, strict=True)]
    ruler = [] if any(wrapped) else [section([widest])[0].removesuffix(r"\\") + r"\kill"]
    return "\n".join(
        [rf"\begin{{longtable}}{{{columns}}}", *ruler, *head, r"\endhead", *rest, r"\end{longtable}"]
    )
