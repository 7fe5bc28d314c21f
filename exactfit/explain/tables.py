"""Tables of a fit: its data, coefficients, analysis of variance, residuals and correlations."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from importlib import import_module
from itertools import combinations
from typing import NamedTuple

import sympy
from flint import fmpq

from exactfit.data.dataset import Dataset
from exactfit.explain import formulas as f
from exactfit.explain.display import DIGITS, coarser, decimals, exact_form, numeral, shown
from exactfit.explain.remarks import level, propagation_remarks
from exactfit.explain.signs import coefficient_sign
from exactfit.explain.steps import Block, Content, Paragraph, Step, Table
from exactfit.explain.units import headed
from exactfit.i18n import _, current_language, joined
from exactfit.model import Model
from exactfit.model.scale import LinearForm
from exactfit.numbers.columns import Form
from exactfit.numbers.digits import terminating
from exactfit.numbers.value import Value
from exactfit.options import one_of
from exactfit.stats import Statistics
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.catalogue import Reference, refer
from exactfit.stats.propagation import is_renamed, of_parameters
from exactfit.syntax.nodes import Numeral

_MOST_SHOWN_ROWS = 12
_MOST_SHOWN_COLUMNS = 8
_LONGEST_CELL = 24
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+|(\.[0-9]+)?e[-+]?[0-9]{1,3})")
_ENDS = 5  # digits kept at each end of an abbreviated integer
_TEST_DIGITS = 4
_PROPAGATED = "*"
_TESTS = ("se", "t", "p")


def cell(number: Form) -> f.Formula:
    """A decimal stays a decimal."""
    text = terminating(number) if isinstance(number, fmpq) and number.q > 1 else None
    return numeral(text) if text and len(text) <= _LONGEST_CELL else shown(number)


def datum(data: Dataset, name: str, row: int) -> f.Formula:
    """As it was typed, with its closing zeros or its power of ten."""
    number = data.columns[name][row]
    typed = data.typed.get(name, {}).get(data.ordinal(row))
    text = str(typed).strip().lower() if isinstance(typed, str | Decimal) else ""
    text = text.replace(",", ".").replace("−", "-")
    is_decimal = len(text) <= _LONGEST_CELL and _DECIMAL.fullmatch(text)
    return Numeral(text) if is_decimal and Value.of(Decimal(text)).known == number else cell(number)


def data_names(model: Model, data: Dataset) -> list[str]:
    """The columns that were read, those of the model's right side first."""
    names = dict.fromkeys([*model.regressors, *model.variables, *data.columns, *data.labels])
    return [name for name in names if name in data.columns or name in data.labels]


def data_cell(data: Dataset, name: str, row: int) -> Content:
    return datum(data, name, row) if name in data.columns else data.labels[name][row]


def data_line(data: Dataset, name: str, rows: Sequence[int | None]) -> list[Content]:
    """One column on its side. None stands for the rows that are left out."""
    return [sympy.Symbol(name), *(f.DOTS if row is None else data_cell(data, name, row) for row in rows)]


def headed_lines(stats: Statistics, name: str, rows: Sequence[int | None]) -> list[list[Content]]:
    """With the unit of the column. Counts of time have their dates in a line above them."""
    assert stats.source.listed is not None
    data = stats.source.listed.data
    line = [headed(stats.problem, sympy.Symbol(name)), *data_line(data, name, rows)[1:]]
    if not (timeline := stats.problem.timelines.get(name)):
        return [line]
    dates = (f.DOTS if row is None else timeline.date_at(data.columns[name][row]) for row in rows)
    return [[_("time") if timeline.grain == "clock" else _("date"), *dates], line]


def ordinals_line(data: Dataset, rows: Sequence[int | None]) -> list[Content]:
    return [_("No."), *(f.DOTS if row is None else data.ordinal(row) for row in rows)]


def data_preview(stats: Statistics) -> list[Block]:
    """A short table as it was read, on its side; of a longer one, the first and last rows."""
    if stats.source.listed is None or stats.problem.is_system:
        return []
    data = stats.source.listed.data
    if len(data.columns) > _MOST_SHOWN_COLUMNS:
        return []
    rows = list(range(data.n)) if data.n <= _MOST_SHOWN_ROWS else [0, 1, 2, 3, None, data.n - 1]
    numbers_first = sorted(data_names(stats.model, data), key=lambda name: name not in data.columns)
    lines = [line for name in numbers_first for line in headed_lines(stats, name, rows)]
    return [Table([], [ordinals_line(data, rows), *lines] if data.skips_numbers else lines)]


def without_blank_columns(header: Sequence[Content], rows: Sequence[Sequence[Content]]) -> Table:
    kept = [place for place in range(len(header)) if any(row[place] != "" for row in rows)]
    return Table([header[place] for place in kept], [[row[place] for place in kept] for row in rows])


def _abbreviated(value: Value) -> Content:
    """A short exact form, or a long fraction with its middle digits left out."""
    if (short := exact_form(value)) is not None:
        return short
    is_fraction = value.known is not None or (value.quick_exact is not None and value.quick_exact.is_Rational)
    if not is_fraction or (number := value.rational) is None:
        return ""
    parts = (str(abs(number.p)),) if number.q == 1 else (str(abs(number.p)), str(number.q))
    cut = "/".join(
        part if len(part) <= 2 * _ENDS + 1 else f"{part[:_ENDS]}…{part[-_ENDS:]}" for part in parts
    )
    return f"-{cut}" if number < 0 else cut


def decimal_cell(value: Value, digits: int) -> Content:
    return decimals(value, digits) if value.defined else "—"


def terms_of(model: Model) -> dict[str, f.Formula]:
    """What each parameter multiplies, where the user wrote no parameters."""
    form = model.linear if model.from_terms else None
    return dict(zip(map(str, form.coefficients), form.shown_terms, strict=True)) if form else {}


def coefficient_table(stats: Statistics, digits: int = DIGITS, tests: bool = True) -> Table:
    """Where a parameter is not itself linear, its row is marked, and its linear coefficient has another."""
    estimate = stats.estimate
    few = coarser(digits, _TEST_DIGITS)
    terms = terms_of(stats.model)
    keys = (*_TESTS, "ci_low", "ci_high") if tests else ()

    def row(sign: f.Formula, value: Value, name: str) -> list[Content]:
        names = [of_parameters(stats, refer(key, name)) for key in keys]
        mark = _PROPAGATED if tests and is_renamed(stats, name) else ""
        statistics = [decimal_cell(stats[each], few) for each in names]
        return [
            sign,
            terms.get(name, ""),
            "" if value.symbolic else _abbreviated(value),
            decimals(value, digits),
            *statistics,
            mark,
        ]

    rows, linear_rows = [], []
    for name, (coefficient, linear) in zip(estimate.params, estimate.coefficients.items(), strict=True):
        rows.append(row(sympy.Symbol(name), estimate.params[name], name))
        if coefficient.name != name:
            linear_rows.append(row(coefficient_sign(stats, name), linear, coefficient.name))
    error = "ст. ошибка" if current_language() == "ru" else sympy.Symbol("se")
    inference = [
        error,
        *map(sympy.Symbol, _TESTS[1:]),
        _("{level} from", level=level(stats, confidence=True)),
        _("to"),
    ]
    table = without_blank_columns(
        ["", _("term"), _("exact"), _("value"), *(inference if tests else []), ""], rows + linear_rows
    )
    return replace(table, caption=_("The coefficients and their errors"))


def coefficient_footnotes(stats: Statistics) -> list[Block]:
    return [Paragraph(joined([_PROPAGATED, remark], " ")) for remark in propagation_remarks(stats)]


def anova(stats: Statistics, digits: int = DIGITS) -> list[Block]:
    def row(title: str, *names: str) -> list[Content]:
        return [title, *(decimal_cell(stats[name], digits) for name in names)]

    header = [
        _("Source"),
        _("df"),
        _("Sum of squares"),
        _("Mean square"),
        sympy.Symbol("F"),
        sympy.Symbol("p"),
    ]
    rows = [
        row(_("Regression"), "df_model", "ess", "ms_model", "f", "p_f"),
        row(_("Residual"), "df_resid", "rss", "s2"),
    ]
    return [Table(header, rows, [row(_("Total variation"), "df_total", "tss")])]


def _correlated(stats: Statistics) -> list[DataFormula]:
    """The response and the terms that vary."""
    if not isinstance(form := stats.scale, LinearForm) or not stats.estimate.least_squares:
        return [DataFormula(symbol, symbol) for symbol in map(sympy.Symbol, stats.model.variables)]
    pairs = [(form.response, f.ordered(form.response)), *zip(form.terms, form.shown_terms, strict=True)]
    return list(dict.fromkeys(DataFormula(expr, typed) for expr, typed in pairs if expr.free_symbols))


def _partial(formulas: Sequence[DataFormula], first: DataFormula, second: DataFormula) -> Reference:
    held = (other for other in formulas if other is not first and other is not second)
    return refer("partial_corr", first, second, *held)


def correlations(stats: Statistics, digits: int = DIGITS) -> list[Block]:
    formulas = _correlated(stats)

    def matrix(entry: Callable[[DataFormula, DataFormula], Reference]) -> Table:
        cells: dict[tuple[int, int], Content] = {}
        for (j, first), (k, second) in combinations(enumerate(formulas), 2):
            cells[j, k] = cells[k, j] = decimal_cell(stats[entry(first, second)], digits)
        places = range(len(formulas))
        rows = [[formulas[j].typed, *(cells.get((j, k), 1) for k in places)] for j in places]
        return Table(["", *(formula.typed for formula in formulas)], rows)

    blocks: list[Block] = [matrix(partial(refer, "corr"))]
    if len(formulas) > 2:
        blocks += [
            Paragraph(_("Partial correlations, with all the others held fixed:")),
            matrix(partial(_partial, formulas)),
        ]
    return blocks


def _in_correlations(stats: Statistics) -> list[Reference]:
    pairs = list(combinations(formulas := _correlated(stats), 2))
    return [
        *(refer("corr", *pair) for pair in pairs),
        *(_partial(formulas, *pair) for pair in pairs if len(formulas) > 2),
    ]


class TableKind(NamedTuple):
    title: str
    blocks: Callable[[Statistics, int], list[Block]]
    statistics: Callable[[Statistics], list[Reference]]  # that it adds to JSON


def _kept_in(module: str, title: str) -> TableKind:
    """A table with a file of its own, which is imported on first use."""
    path = f"exactfit.explain.{module}"
    return TableKind(
        title,
        lambda stats, digits: import_module(path).table_blocks(stats, digits),
        lambda stats: import_module(path).table_statistics(stats),
    )


TABLES = {
    "anova": TableKind(
        _("Analysis of variance"), anova, lambda stats: [refer("df_total"), refer("ms_model")]
    ),
    "residuals": _kept_in("residuals", _("Fitted values and residuals")),
    "correlations": TableKind(_("Correlations"), correlations, _in_correlations),
    "influence": _kept_in("influence", _("Outliers and influence")),
    "factors": _kept_in("factors", _("The factors")),
    "diagnostics": _kept_in("diagnostics", _("Tests of the assumptions")),
}


def table_kind(name: str) -> TableKind:
    return TABLES[one_of("table", name, TABLES)]


def table_step(stats: Statistics, name: str, digits: int = DIGITS) -> Step:
    kind = table_kind(name)
    return Step(name, "", [Paragraph(_("{title}:", title=kind.title)), *kind.blocks(stats, digits)])
