"""The lines around a program's tables: labelled figures, and what is no figure of the fit."""

from __future__ import annotations

import re
from functools import cache

from exactfit.stats import Statistics
from exactfit.stats.aliases import caseless, meanings_of
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.catalogue import Reference, refer
from exactfit.verify.tables.page import NO_FIGURE, NUMBER, Excerpt, Page

_OPENINGS = (  # of lines that hold no figure of the fit: commands, legends and notes
    r"Signif\. codes", r"Call:\s+(?:lm|glm|nls)\((?:.*\n {4})*", r"\(\d+ observations? deleted", r"> \w+[( ]",
    "Number of iterations to", "Achieved convergence", r"\[\d\] (?:Standard E|The cond|R² is|The smallest)",
    r"(?:Model|Модель) \d+: (?:OLS|WLS|МНК|ВМНК)", "Excluding the constant", "Исключая константу", r"\. reg",
    "MTB >", "={9}", "Regression Analysis:",
)  # fmt: skip
_SETTINGS = (
    r"Dep\. Variable|Dependent [vV]ariable|Зависимая переменная|Response|"
    "Model|Method|Date|Time|Covariance Type"
)
_NO_FIGURES = rf"^[ \t]*(?:{'|'.join(_OPENINGS)}).*|(?:^ ?|(?<=  ))(?:{_SETTINGS}):[ \t]+\S+(?: \S+)*"
# Degrees of freedom inside a label; each is a claim, and the label is read without it.
_FREEDOM = (
    r"(?<=\d) on (?:(?P<df_model>\d+) and )?(?P<df_resid>\d+) (?:degrees of freedom|DF,)",
    r"(?<=\bF)\( {0,9}(?P<df_model>\d+), {0,9}(?P<df_resid>\d+)\)(?= +=? *\d)",
)
_LABEL = r"(?P<label>[^\W\d][^\s\d:=]*(?: [^\s\d:=]+){0,6}?)"
_PAIR = rf"\s*{_LABEL}(?:\s*(?P<sign>[:=])\s*|\s+)(?P<figure>{NUMBER}|{NO_FIGURE}),?(?!\S)"
_OF_RESPONSE = {
    "Mean dependent var": "mean", "Среднее зав. перемен": "mean",
    "S.D. dependent var": "sd", "Ст. откл. зав. перемен": "sd",
}  # fmt: skip
# Stata's stand to the right of its analysis of variance.
_BESIDE_A_TABLE = r"\s*(?:Source|Model|Residual|Total) \|.*?(?= (?:Number of|F |Prob|R-sq|Root))|[-+]{9,}"


@cache
def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.MULTILINE)


def _meanings(stats: Statistics, label: str, in_list: bool) -> list[Reference]:
    """A printout's label is only a statistic of the whole fit; in a book's list it may mean more."""
    for name, key in _OF_RESPONSE.items():
        if caseless(name) == caseless(label):
            return [refer(key, DataFormula(stats.scale.response, stats.scale.response))]
    found = meanings_of(stats, "n" if label == "Наблюдения" else label)  # in prose it is a row
    whole = [each for each in found if not each.arguments]
    return found if whole and in_list else whole


def _read_pairs(page: Page, line: Excerpt) -> None:
    """The whole line, or nothing: prose is another reader's, and so is a plain `name = figure`."""
    beside = _pattern(_BESIDE_A_TABLE).match(line.text)
    pairs, place = [], beside.end() if beside else 0
    while pair := _pattern(_PAIR).match(line.text, place):
        in_list = pair["sign"] == ":" and pair.span() == (0, len(line.text))
        pairs.append((pair, _meanings(page.stats, pair["label"], in_list)))
        place = pair.end()
    if line.text[place:].strip() or not all(meanings for _pair, meanings in pairs):
        return
    if beside or all(pair["sign"] != "=" and len(pair["label"]) > 2 for pair, _found in pairs[-1:]):
        for pair, meanings in pairs:
            if not re.fullmatch(NO_FIGURE, pair["figure"]):
                page.claim(pair["label"].strip(), meanings, Excerpt.of(pair, line.start, "figure"))
            page.clear(Excerpt.of(pair, line.start))


def read_captions(page: Page) -> None:
    for match in _pattern(_NO_FIGURES).finditer(page.text):
        page.clear(Excerpt.of(match, 0))
    for line in page.lines():
        for match in (match for each in _FREEDOM for match in _pattern(each).finditer(line.text)):
            for key in filter(match.group, match.groupdict()):
                page.claim(key, [refer(key)], Excerpt.of(match, line.start, key))
            page.clear(Excerpt.of(match, line.start))
    for line in page.lines():
        if line.text.strip():
            _read_pairs(page, Excerpt(line.text.rstrip(), *line.span))
