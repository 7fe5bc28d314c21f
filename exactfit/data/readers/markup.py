"""The cells of Markdown and LaTeX tables, without their markup."""

from __future__ import annotations

import html
import re
import unicodedata

from exactfit.data.layout.margins import GridRow
from exactfit.data.origin import Origin
from exactfit.i18n import _

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_EMPHASIS = re.compile(r"(\*{1,3}|_{1,3}|`)(.+)\1")
_BEGIN = re.compile(
    rf"\\begin\{{(?:(?:tabular\*|tabularx|tabulary)\}}{_GROUP}|(?:tabular|longtable|array|tblr)\}})"
    rf"\s*(?:\[\w*\])?\s*{_GROUP}"
)
_END = re.compile(r"\\end\{(?:tabular[*xy]?|longtable|array|tblr)\}")
_ROW_END = re.compile(r"\\\\\*?(?:\[[-\d.]+\w\w\])?|\\tabularnewline")
_RULES = re.compile(
    r"\\(?:hline|(?:top|mid|bottom)rule|addlinespace|end(?:first)?head|end(?:last)?foot)\b(?:\[[^\]]*\])?"
    rf"|\\(?:cline|cmidrule(?:\(\w*\))?|hhline|noalign|caption|label|(?:row|cell)color(?:\[\w*\])?){_GROUP}"
)
_SPAN = re.compile(rf"\\multicolumn\{{(\d{{1,3}})\}}{_GROUP}({_GROUP})")
_LONGEST_CELL = 1000
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<!\\)\$|\\[()]|\\(?:left|right|bfseries|itshape|bf|it|rm|centering|displaystyle)\b", ""),
        (rf"\\[hv]?phantom{_GROUP}|\\multirow{_GROUP}{_GROUP}", ""),
        (r"\\(?:text(?:bf|it|rm|tt|sf)?|math(?:bf|rm|it)|emph|mbox|num|si|unit|boldsymbol)(?=\{)", ""),
        (r"\\[,;: ]|~", " "),
        (r"\\(?:bar|overline)\s*\{?(\w)\}?", "\\1\u0304"),
        (r"\\[dt]?frac\s*(?:\{(\d+)\}|(\d))\s*(?:\{(\d+)\}|(\d))", r" \1\2/\3\4"),
        (rf"\\[dt]?frac({_GROUP})({_GROUP})", r"((\1)/(\2))"),
        (rf"\\sqrt({_GROUP})", r"sqrt(\1)"),
        (r"\^\{([^{}]{2,})\}", r"^(\1)"),
        (r"\s*\\(?:cdot|times)(?![a-zA-Z])\s*", "·"),
        (r"\\sum(?![a-zA-Z])", "Σ"),
        (r"\\(ln|lg|log|exp|sin|cos|tan)(?![a-zA-Z])", r"\1"),
        (r"^--(?=\d)|\\textminus\s*", "-"),
        (r"^---$", "—"),
        (r"(?<=\d)\}\{(?=\d)", "} ? {"),  # groups of an unknown command must not merge into one number
        (r"(?<!\\)[{}]", ""),
        (r"\\([%$&#_{}])", r"\1"),
    )
]


def markup_rows(lines: list[str], origin: Origin) -> list[GridRow] | None:
    """The rows of the one Markdown or LaTeX table in these lines; None if they hold neither."""
    text = "\n".join(lines)
    if "\\begin{" in text and _BEGIN.search(text):
        return _latex_rows(re.sub(r"(?<!\\)((?:\\\\)*)%.*", r"\1", text), origin)
    rules = [index for index, line in enumerate(lines) if "|" in line and _is_markdown_rule(line)]
    if rules:
        return _markdown_rows(lines, rules, origin)
    if (
        2 * sum("&" in line and "\\\\" in line for line in lines)
        >= sum("\\hline" not in s for s in lines if s)
        > 0
    ):
        return _latex_rows(text, origin)
    return None


def _is_markdown_rule(line: str) -> bool:
    return (
        "-" in line and not line.strip("|+-: \t") and not re.fullmatch(r"[| ]*(?:- +\|[| ]*)*-?[| ]*", line)
    )


def _several(origin: Origin, first: int, second: int) -> Exception:
    return origin.error(
        _("tables begin at rows {first} and {second}; keep one table in a file", first=first, second=second)
    )


def _markdown_rows(lines: list[str], rules: list[int], origin: Origin) -> list[GridRow]:
    def in_table(index: int) -> bool:
        return 0 <= index < len(lines) and ("|" in lines[index] or lines[index].startswith("+-"))

    start = rules[0]
    while in_table(start - 1):
        start -= 1
    end = next(index for index in range(rules[0], len(lines) + 1) if not in_table(index))
    if rules[-1] > end:
        raise _several(origin, start + 1, next(rule for rule in rules if rule > end))
    # Rows that a blank line cuts off from the table still belong to it.
    indices = [
        *range(start, end),
        *(index for index in range(end, len(lines)) if lines[index].count("|") > 1),
    ]
    rows = []
    for index in indices:
        if index != rules[0] and not ("--" in lines[index] and not lines[index].strip("|+-: \t")):
            line = lines[index].strip().removeprefix("|")
            cells = re.split(r"(?<!\\)\|", line if line.endswith("\\|") else line.removesuffix("|"))
            rows.append(GridRow(index + 1, [_markdown_cell(cell.strip()) for cell in cells]))
    return rows


def _markdown_cell(cell: str) -> str:
    if emphasis := _EMPHASIS.fullmatch(cell):
        cell = emphasis[2].strip("*_")
    if cell.count("$") > 1:
        return _latex_cell(cell)
    return html.unescape(re.sub(r"\\([-|_*%$#.])", r"\1", cell)).strip()


def _latex_rows(text: str, origin: Origin) -> list[GridRow]:
    begins = list(_BEGIN.finditer(text))
    if len(begins) > 1:
        raise _several(origin, *(text.count("\n", 0, begin.start()) + 1 for begin in begins[:2]))
    start = begins[0].end() if begins else 0
    end = _END.search(text, start)
    number = text.count("\n", 0, start) + 1
    rows = []
    for written in _ROW_END.split(text[start : end.start() if end else None]):
        row = _RULES.sub(lambda rule: "\n" * rule[0].count("\n"), written)
        row = _SPAN.sub(lambda span: span[2] + "&" * (int(span[1]) - 1), row)
        indent = row[: len(row) - len(row.lstrip())].count("\n")
        rows.append(GridRow(number + indent, [_latex_cell(cell) for cell in re.split(r"(?<!\\)&", row)]))
        number += written.count("\n")
    return rows


def _latex_cell(cell: str) -> str:
    cell = cell.strip()
    if len(cell) <= _LONGEST_CELL and not cell.replace(".", "").isalnum():
        for pattern, replacement in _REWRITES:
            cell = pattern.sub(replacement, cell)
        cell = re.sub(r"\\(?:var)?([A-Za-z]+)", _greek, cell)
    return " ".join(cell.split())


def _greek(command: re.Match[str]) -> str:
    case = "CAPITAL" if command[1][0].isupper() else "SMALL"
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {command[1].upper().replace('LAMBDA', 'LAMDA')}")
    except KeyError:
        return command[0]
