"""What the figure in a table's cell is, by the title of its column and the label of its row."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from flint import fmpq

from exactfit.data import read_number
from exactfit.stats import Statistics
from exactfit.stats.aliases import caseless, keys_called, meanings_of, reference_for
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.catalogue import CATALOGUE, Reference, refer
from exactfit.stats.hypotheses import related, test_behind
from exactfit.stats.influence import residual_key
from exactfit.stats.statistics import expression
from exactfit.verify.tables.terms import data_formula

_TITLES = {
    "value": "value|estimate|coef|coefficient|coefficients|значение|коэффициент|коэффициенты|оценка",
    "exact": "exact|точно",
    "se": "se|std error|std err|standard error|SE Coef|StDev|стандартная ошибка|ст. ошибка",
    "t": "t|t value|t stat|t-ratio|t-statistic|t-статистика",
    "p": "p|p-value|Pr(>t)|P>t|Prob|Pr(>F)|Significance F|p-значение|значимость F",  # less the bars of |t|
    "ci_high": "to|до",
    "df": "df|ст. св.|число степеней свободы",
    "ss": "SS|Adj SS|sum of squares|сумма квадратов",
    "seq_ss": "Seq SS|Sum Sq",
    "ms": "MS|Adj MS|Seq MS|Mean Sq|mean square|средний квадрат",
    "f": "F|F value",
    "own": "direct|absolute deviations|orthogonal regression|"
    "без линеаризации|метод наименьших модулей|ортогональная регрессия",
    "compared": "least squares|наименьшие квадраты|МНК",
    "bound": "table value|табличное",
    "observed": "right side|правая часть",
    "fitted": "fit|ŷ|predicted|projection|проекция",
    "se_fit": "SE Fit",
    "residual": "resid|residual|residuals|residual vector|остаток|остатки|вектор невязки",
    "std_residual": "St Resid|Std Resid",
    "scaled_residual": "Standard Residuals|стандартные остатки",
    "ape": "error, %|ошибка, %",
    "words": "term|predictor|variable|source|test|flags|i|obs|observation|equation|"
    "регрессор|источник вариации|вариация|тест|отметки|наблюдение|уравнение",
}
_LEVEL = r"(\d\d(?:[.,]\d{1,3})?) ?%"
_LIMITS = (
    (rf"(?:lower|нижние) {_LEVEL}|{_LEVEL}:? (?:from|от)", ("ci_low",)),
    (rf"(?:upper|верхние) {_LEVEL}", ("ci_high",)),
    (rf"{_LEVEL} CI|\[{_LEVEL} conf\. interval\]", ("ci_low", "ci_high")),
)
_QUANTILE = r"\[(0\.\d{1,4})|(0\.\d{1,4})\]|(\d\d?\.\d|\d\d?) %"
_SOURCES = {
    "regression|model|регрессия|факторная": {
        "df": "df_model", "ss": "ess", "ms": "ms_model", "f": "f", "p": "p_f",
    },
    "residual|residuals|error|residual error|остаток|остаточная": {"df": "df_resid", "ss": "rss", "ms": "s2"},
    "total|total variation|итого|общая вариация|общая": {"df": "df_total", "ss": "tss", "ms": "ms_total"},
    "lack of fit": {
        "df": "df_lack", "ss": "ss_lack", "ms": "ss_lack/df_lack", "f": "lack_of_fit", "p": "p_lack_of_fit",
    },
    "pure error": {"df": "df_pure", "ss": "ss_pure", "ms": "ss_pure/df_pure"},
}  # fmt: skip
_SUMMARIES = {"total": "sum", "sum": "sum", "итого": "sum", "сумма": "sum", "mean": "mean", "среднее": "mean"}


@dataclass(frozen=True)
class Column:
    title: str
    role: str | None = None  # one of _TITLES
    formula: DataFormula | None = None  # the title is one in the data
    alpha: fmpq | None = None  # of a confidence limit

    @property
    def keys(self) -> list[str]:
        return keys_called(self.title)


@cache
def _roles() -> dict[str, str]:
    return {caseless(title): role for role, titles in _TITLES.items() for title in titles.split("|")}


def columns_titled(stats: Statistics, title: str) -> list[Column]:
    """No column for an unknown title, and two for that of an interval."""
    for pattern, roles in _LIMITS:
        if match := re.fullmatch(pattern, title, re.IGNORECASE):
            alpha = 1 - read_number(match[match.lastindex or 0].replace(",", ".")) / 100
            return [Column(title, role, alpha=alpha) for role in roles]
    if match := re.fullmatch(_QUANTILE, title):
        share = read_number(match[match.lastindex or 0]) / (100 if match[3] else 1)
        side = "ci_low" if share < fmpq(1, 2) else "ci_high"
        return [Column(title, side, alpha=2 * min(share, 1 - share))] if share else []
    role = _roles().get(caseless(title.replace("|", "")))
    if re.fullmatch(r".+ - .*\u0302.*", apart := unicodedata.normalize("NFD", title)):
        role = "difference"
    elif re.fullmatch(r"(?:Predicted|Предсказанное) \w+|(?:l[ng] )?\S*\u0302\S*", apart):
        role = "fitted"
    elif re.fullmatch(r"(?:decision at|вывод на уровне) [\d.,]+%", title):
        role = "words"
    elif re.fullmatch(r"(?:through|через) \S.*", title):
        role = "compared"
    column = Column(title, role, data_formula(stats, title))
    return [column] if role or column.formula or column.keys else []


class Estimated(NamedTuple):
    subject: str  # a parameter, the letter of a linear coefficient, or a multiple of one
    term: DataFormula | None = None

    def meanings(self, stats: Statistics, column: Column) -> list[Reference]:
        if column.role in ("value", "exact"):
            return reference_for(stats, self.subject)
        if column.alpha not in (None, stats.alpha):
            (value,), (error,) = (self.meanings(stats, Column("", role)) for role in ("value", "se"))
            text = "b - t*s" if column.role == "ci_low" else "b + t*s"
            limit = expression(text, b=value, t=("t_at", column.alpha), s=error)
            return [refer("formula", limit)]
        if column.role in ("se", "t", "p", "ci_low", "ci_high"):
            return reference_for(stats, f"{column.role}({self.subject})")
        for key in column.keys:
            kinds = {entry.takes for entry in CATALOGUE[key]}
            if "variable" in kinds and self.term:
                return reference_for(stats, f"{key}({self.term.expr})")
            if kinds & {"parameter", "parameters"}:
                return reference_for(stats, f"{key}({self.subject.rpartition('*')[2]})")
        return []


class Variation(NamedTuple):
    """A row of an analysis of variance that is not of one term."""

    names: dict[str, str]

    @staticmethod
    def labelled(label: str) -> Variation | None:
        found = (
            names for labels, names in _SOURCES.items() if caseless(label) in map(caseless, labels.split("|"))
        )
        return next(map(Variation, found), None)

    def meanings(self, stats: Statistics, column: Column) -> list[Reference]:
        name = self.names.get((column.role or "").removeprefix("seq_"))
        if name and "/" in name:
            top, bottom = name.split("/")
            return [refer("formula", expression("a/b", a=top, b=bottom))]
        return [refer(name)] if name else []


class AddedTerms(NamedTuple):
    """What these terms add: to all the others, or in a sequential table to those in the rows above."""

    names: Sequence[str]
    later: Sequence[str] = ()

    def meanings(self, stats: Statistics, column: Column) -> list[Reference]:
        if column.role == "ss" and self.later:  # Minitab has both in one table
            return AddedTerms(self.names).meanings(stats, column)
        count, rest = len(self.names), ("rss_without", *self.later) if self.later else "rss"
        texts = {"ss": "a - b", "seq_ss": "a - b", "ms": f"(a - b)/{count}", "f": f"(a - b)/({count}*c)"}
        parts = {"a": ("rss_without", *self.names, *self.later), "b": rest}
        if column.role == "df":
            return [refer("formula", expression(str(count)))]
        if column.role in ("f", "p"):
            ratio = expression(texts["f"], **parts, c="s2")
            return [refer("formula", ratio) if column.role == "f" else refer("f_tail", ratio, count)]
        return [refer("formula", expression(texts[column.role], **parts))] if column.role in texts else []


class Observation(NamedTuple):
    number: int

    def meanings(self, stats: Statistics, column: Column) -> list[Reference]:
        if column.formula:
            return [refer("cell", column.formula, self.number)]
        if column.role == "scaled_residual":  # Excel's takes no account of leverage
            residual = residual_key(stats), self.number
            return [refer("formula", expression("a/b", a=residual, b="residual_sd"))]
        if column.role == "se_fit":
            return [refer("formula", expression("a*sqrt(h)", a="s", h=("leverage", self.number)))]
        if column.role in ("difference", "residual"):
            key = residual_key(stats) if column.role == "residual" else "residual"
            return [refer(each, self.number) for each in dict.fromkeys([key, "residual"])]
        keys = [column.role] if column.role in ("observed", "fitted", "std_residual", "ape") else column.keys
        entries = (entry for key in keys for entry in CATALOGUE[key or ""] if entry.takes == "index")
        return [Reference(entry, (self.number,)) for entry in entries][:1]


class Summary(NamedTuple):
    """The line of totals or of means under a table of the data."""

    key: str

    @staticmethod
    def labelled(label: str) -> Summary | None:
        return Summary(key) if (key := _SUMMARIES.get(label.lower())) else None

    def meanings(self, stats: Statistics, column: Column) -> list[Reference]:
        return [refer(self.key, column.formula)] if column.formula else []


class Correlated(NamedTuple):
    formula: DataFormula
    held: Sequence[DataFormula] = ()  # all those of a table of partial correlations

    def meanings(self, stats: Statistics, column: Column) -> list[Reference]:
        if column.formula is None:
            return []
        pair = self.formula, column.formula
        others = [each for each in self.held if each.expr not in (pair[0].expr, pair[1].expr)]
        is_partial = others and pair[0].expr != pair[1].expr
        return [refer("partial_corr", *pair, *others) if is_partial else refer("corr", *pair)]


class Tested(NamedTuple):
    statistic: Reference

    @staticmethod
    def labelled(stats: Statistics, label: str) -> Tested | None:
        return next((Tested(each) for each in meanings_of(stats, label) if test_behind(each)), None)

    def meanings(self, stats: Statistics, column: Column) -> list[Reference]:
        test, arguments = test_behind(self.statistic), self.statistic.arguments
        if test and column.role in ("bound", "p"):
            return test.bounds_for(*arguments) if column.role == "bound" else [related(test.p, arguments)]
        return [self.statistic] if column.role == "value" else []


class Compared(NamedTuple):
    """A row of the table that sets this fit beside the usual one."""

    quantity: Reference

    @staticmethod
    def labelled(stats: Statistics, label: str) -> Compared | None:
        found = meanings_of(stats, label) or meanings_of(stats, label.split()[0])  # RSS on the scale of v
        return Compared(found[0]) if found else None

    def meanings(self, stats: Statistics, column: Column) -> list[Reference]:
        other = refer("compared", replace(expression("x", x=self.quantity), text=self.quantity.name))
        return {"own": [self.quantity], "compared": [other]}.get(column.role or "", [])


Subject = Compared | Estimated | Variation | AddedTerms | Observation | Summary | Correlated | Tested


def with_levels_carried(columns: Sequence[Column]) -> list[Column]:
    """“to” has the level of the column before it."""
    found = list(columns)
    for place, column in enumerate(found):
        if place and column.role == "ci_high" and column.alpha is None:
            found[place] = replace(column, alpha=found[place - 1].alpha)
    return found
