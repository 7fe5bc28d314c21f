"""The normal equations: in Σ notation, the table of their sums, and in numbers."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import sympy

from exactfit.explain import formulas as f
from exactfit.explain.derivation.formatter import Formatter, rounds
from exactfit.explain.derivation.linear.multipliers import Multipliers
from exactfit.explain.derivation.linear.notation import LinearNotation
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.derivation.notation import GAP, MOST_UNKNOWNS, Term, braced, printed_places
from exactfit.explain.steps import Block, Chains, Content, Paragraph, Step, Table, chain
from exactfit.explain.tables import datum
from exactfit.i18n import _
from exactfit.numbers.value import Value
from exactfit.problem.given.measures import Measure
from exactfit.problem.rows import Rows
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.catalogue import refer

TITLE = _("The normal equations")
_MOST_SUMS = 22


class TableColumn(NamedTuple):
    """`cells` has an entry for each row that is printed."""

    head: Content
    cells: Sequence[Value]
    total: Value | None = None


def in_letters(notation: LinearNotation, multipliers: Multipliers, shown: Collection[str]) -> list[Block]:
    """`shown` are the kinds of the document's steps."""
    count = len(notation.terms)
    equations = [
        GAP
        if row is None
        else chain(
            f.total(*notation.normal_side(row), *multipliers.terms_for(row)), notation.entry(row, count)
        )
        for row in printed_places(count)
    ]
    return [_lead(multipliers, shown), braced([*equations, *multipliers.equations()])]


def _lead(multipliers: Multipliers, shown: Collection[str]) -> Block:
    if "rss" not in shown:
        return Paragraph(_("The least-squares solution satisfies the normal equations:"))
    if "derivatives" in shown:
        return Paragraph(
            _("Dividing by 2 and moving the known terms to the right gives the normal equations:")
        )
    return Paragraph(
        _(
            "Setting the partial derivatives of {function} to zero gives the normal equations:",
            function=multipliers.function,
        )
    )


def normal_step(derivation: LinearDerivation) -> Step:
    shown = derivation.outline
    if derivation.problem.is_system:
        blocks = [_lead(derivation.multipliers, shown)]
    else:
        sums = _sums(derivation)
        sentence = _("With these values the system is") if sums else _("In numbers, the system is")
        blocks = [*in_letters(derivation.notation, derivation.multipliers, shown), *sums, Paragraph(sentence)]
    return Step(
        "normal",
        TITLE,
        [*blocks, derivation.equations(derivation.printed_system), *rounding_note(derivation)],
    )


def rounding_note(derivation: LinearDerivation) -> list[Block]:
    if not rounds(number for row in derivation.printed_system for number in row):
        return []
    return [
        Paragraph(
            _("Decimals are rounded only for printing: every result is computed from the unrounded numbers.")
        )
    ]


def _needed_sums(derivation: LinearDerivation) -> dict[f.Formula, tuple[Term, Value]]:
    """Each different summand, by its look and without its sign, with its sum."""
    notation = derivation.notation
    terms = [*notation.terms, notation.target]
    pairs = [(j, k) for k in range(len(terms) - 1) for j in range(k + 1)]
    pairs += [(j, len(terms) - 1) for j in range(len(terms))]
    found: dict[f.Formula, tuple[Term, Value]] = {}
    for j, k in pairs:
        summand = notation.summand(terms[j], terms[k])
        value = derivation.fit.sums[terms[j].expr, terms[k].expr]
        found.setdefault(summand.size, (summand.unsigned, -value if summand.negative else value))
    return found


def _sums(derivation: LinearDerivation) -> list[Block]:
    notation = derivation.notation
    if len(notation.terms) > MOST_UNKNOWNS:
        return []
    sums = _needed_sums(derivation)
    if len(sums) > _MOST_SUMS:  # they are all to be seen in the system
        return []
    if derivation.rows and derivation.detail != "brief":
        _mark_sums(derivation)
        return [
            Paragraph(_("We find the sums in a table.")),
            _table_of_sums(derivation, derivation.rows, sums),
        ]
    *needed, _squares = sums.values()
    numbers = derivation.sum_formatter.alike(value for _term, value in needed)
    chains = [
        chain(notation.summed(term.size), number)
        for (term, _value), number in zip(needed, numbers, strict=True)
        if not isinstance(number, Measure)  # a sum that is not given
    ]
    return [Paragraph(notation.wording.sums), Chains(chains)] if chains else []


def as_argument(term: Term) -> DataFormula:
    """For a statistic of the data."""
    return DataFormula(term.unsigned.expr, term.size)


def _mark_sums(derivation: LinearDerivation) -> None:
    """Later steps take them from the table."""
    notation = derivation.notation
    if not notation.weighted and not notation.dummies:
        formulas = [as_argument(term) for term in (*notation.terms, notation.target) if term.expr != 1]
        products = [left * right for left in formulas for right in formulas]
        derivation.worked.mark(
            *(refer(key, each) for key in ("sum", "mean") for each in (*formulas, *products))
        )


def _table_of_sums(
    derivation: LinearDerivation, rows: Rows, sums: Mapping[f.Formula, tuple[Term, Value]]
) -> Table:
    """The data, then the functions of them that are fitted, then the products."""
    notation = derivation.notation
    plain = [
        *data_terms(derivation, rows),
        Term.of(derivation.problem.count),
        notation.weight,
        *notation.terms,
        notation.target,
    ]
    unsigned = {term.size: term.unsigned for term in plain}
    columns = []
    for size, term in (unsigned | {size: term for size, (term, _total) in sums.items()}).items():
        if size.free_symbols & notation.variables:
            total = sums[size][1] if size in sums else column_total(derivation, term.expr)
            columns.append(TableColumn(notation.in_row(size), cells(derivation, rows, term), total))
    return table(
        derivation,
        _("The sums for the normal equations"),
        columns,
        derivation.sum_formatter,
        derivation.mean_formatter,
    )


def data_terms(derivation: LinearDerivation, rows: Rows) -> list[Term]:
    model = derivation.problem.model
    names = dict.fromkeys([*model.regressors, *model.variables])
    return [Term.of(symbol) for name in names for symbol in rows.columns if symbol.name == name]


def cells(derivation: LinearDerivation, rows: Rows, term: Term) -> list[Value]:
    return [rows.value(term.expr, row) for row in derivation.printed_rows]


def column_total(derivation: LinearDerivation, expr: sympy.Expr) -> Value | None:
    """Beside counts, the total of x alone would be no sum over the observations."""
    counts = derivation.problem.counts
    return None if counts and not expr.has(counts.expr) else derivation.fit.source.total(expr)


def data_column(derivation: LinearDerivation, rows: Rows, head: Content, term: Term) -> TableColumn:
    return TableColumn(head, cells(derivation, rows, term), column_total(derivation, term.expr))


def data_columns(derivation: LinearDerivation, rows: Rows) -> list[TableColumn]:
    terms = data_terms(derivation, rows)
    return [data_column(derivation, rows, derivation.notation.in_row(term.shown), term) for term in terms]


def table(
    derivation: LinearDerivation,
    caption: Content,
    columns: Sequence[TableColumn],
    formatter: Formatter | None = None,
    of_means: Formatter | None = None,
) -> Table:
    """A row for each observation, then the totals and the means."""
    notation = derivation.notation
    formatter = formatter or derivation.formatter
    rows = derivation.table_rows
    n = derivation.stats.source.n or 0
    printed: list[list[Content]] = [
        [*(f.DOTS if row is None else derivation.ordinal(row) for row in rows), _("Total"), _("Mean")]
    ]
    data = derivation.rows.data if derivation.rows else None
    typed = {notation.in_row(sympy.Symbol(name)): name for name in data.columns} if data else {}
    for head, values, total in columns:
        numbers = formatter.column([*values, *([] if total is None else [total])])
        if data and isinstance(head, f.Formula) and head in typed:
            numbers[: len(values)] = [datum(data, typed[head], row) for row in derivation.printed_rows]
        if None in rows:
            numbers.insert(rows.index(None), f.DOTS)
        mean = None if total is None else (of_means or derivation.formatter).decimal(total / n)
        is_count = derivation.problem.counts and head == notation.in_row(derivation.problem.count)
        printed.append([*numbers, "—", "—"] if mean is None else [*numbers, "—" if is_count else mean])
    *body, totals, means = zip(*printed, strict=True)
    return Table([notation.index, *(column.head for column in columns)], body, [totals, means], caption)
