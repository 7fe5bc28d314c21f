"""The normal equations: in Σ notation, the table of their sums, and in numbers."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import sympy

from exactfit.explain import formulas as f
from exactfit.explain.derivation.figures import Figures, rounds
from exactfit.explain.derivation.linear.multipliers import Multipliers
from exactfit.explain.derivation.linear.notation import LinearNotation
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.derivation.notation import GAP, MOST_UNKNOWNS, Term, braced, places
from exactfit.explain.steps import Block, Chains, Content, Paragraph, Step, Table, chain
from exactfit.explain.tables import datum
from exactfit.i18n import _
from exactfit.numbers.value import Value
from exactfit.problem.given.measures import Measure
from exactfit.problem.rows import Rows
from exactfit.stats.catalogue import DataFormula, refer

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
        else chain(f.total(*notation.normal_side(row), *multipliers.pull(row)), notation.entry(row, count))
        for row in places(count)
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


def normal_step(work: LinearDerivation) -> Step:
    shown = work.outline
    if work.problem.is_system:
        blocks = [_lead(work.multipliers, shown)]
    else:
        sums = _sums(work)
        sentence = _("With these values the system is") if sums else _("In numbers, the system is")
        blocks = [*in_letters(work.notation, work.multipliers, shown), *sums, Paragraph(sentence)]
    return Step("normal", TITLE, [*blocks, work.equations(work.numbers), *rounding_note(work)])


def rounding_note(work: LinearDerivation) -> list[Block]:
    if not rounds(number for row in work.numbers for number in row):
        return []
    return [
        Paragraph(
            _("Decimals are rounded only for printing: every result is computed from the unrounded numbers.")
        )
    ]


def _needed_sums(work: LinearDerivation) -> dict[f.Formula, tuple[Term, Value]]:
    """Each different summand, by its look and without its sign, with its sum."""
    notation = work.notation
    terms = [*notation.terms, notation.target]
    pairs = [(j, k) for k in range(len(terms) - 1) for j in range(k + 1)]
    pairs += [(j, len(terms) - 1) for j in range(len(terms))]
    found: dict[f.Formula, tuple[Term, Value]] = {}
    for j, k in pairs:
        summand, value = notation.summand(terms[j], terms[k]), work.fit.sums[terms[j].expr, terms[k].expr]
        found.setdefault(summand.size, (summand.unsigned, -value if summand.negative else value))
    return found


def _sums(work: LinearDerivation) -> list[Block]:
    notation = work.notation
    if len(notation.terms) > MOST_UNKNOWNS:
        return []
    sums = _needed_sums(work)
    if len(sums) > _MOST_SUMS:  # they are all to be seen in the system
        return []
    if work.rows and work.detail != "brief":
        _mark_sums(work)
        return [Paragraph(_("We find the sums in a table.")), _table_of_sums(work, work.rows, sums)]
    *needed, _squares = sums.values()
    numbers = work.sum_figures.alike(value for _term, value in needed)
    chains = [
        chain(notation.summed(term.size), number)
        for (term, _value), number in zip(needed, numbers, strict=True)
        if not isinstance(number, Measure)  # a sum that is not given
    ]
    return [Paragraph(notation.wording.sums), Chains(chains)] if chains else []


def as_argument(term: Term) -> DataFormula:
    """For a statistic of the data."""
    return DataFormula(term.unsigned.expr, term.size)


def _mark_sums(work: LinearDerivation) -> None:
    """Later steps take them from the table."""
    if not work.notation.weighted and not work.notation.dummies:
        formulas = [
            as_argument(term) for term in (*work.notation.terms, work.notation.target) if term.expr != 1
        ]
        products = [left * right for left in formulas for right in formulas]
        work.worked.mark(*(refer(key, each) for key in ("sum", "mean") for each in (*formulas, *products)))


def _table_of_sums(work: LinearDerivation, rows: Rows, sums: Mapping[f.Formula, tuple[Term, Value]]) -> Table:
    """The data, then the functions of them that are fitted, then the products."""
    notation = work.notation
    plain = [
        *data_terms(work, rows),
        Term.of(work.problem.count),
        notation.weight,
        *notation.terms,
        notation.target,
    ]
    unsigned = {term.size: term.unsigned for term in plain}
    columns = []
    for size, term in (unsigned | {size: term for size, (term, _total) in sums.items()}).items():
        if size.free_symbols & notation.variables:
            total = sums[size][1] if size in sums else column_total(work, term.expr)
            columns.append(TableColumn(notation.in_row(size), cells(work, rows, term), total))
    return table(work, _("The sums for the normal equations"), columns, work.sum_figures)


def data_terms(work: LinearDerivation, rows: Rows) -> list[Term]:
    model = work.problem.model
    names = dict.fromkeys([*model.regressors, *model.variables])
    return [Term.of(symbol) for name in names for symbol in rows.columns if symbol.name == name]


def cells(work: LinearDerivation, rows: Rows, term: Term) -> list[Value]:
    return [rows.value(term.expr, row) for row in work.printed_rows]


def column_total(work: LinearDerivation, expr: sympy.Expr) -> Value | None:
    """Beside counts, the total of x alone would be no sum over the observations."""
    counts = work.problem.counts
    return None if counts and not expr.has(counts.expr) else work.fit.source.total(expr)


def data_column(work: LinearDerivation, rows: Rows, head: Content, term: Term) -> TableColumn:
    return TableColumn(head, cells(work, rows, term), column_total(work, term.expr))


def data_columns(work: LinearDerivation, rows: Rows) -> list[TableColumn]:
    terms = data_terms(work, rows)
    return [data_column(work, rows, work.notation.in_row(term.shown), term) for term in terms]


def table(
    work: LinearDerivation, caption: Content, columns: Sequence[TableColumn], figures: Figures | None = None
) -> Table:
    """A row for each observation, then the totals and the means."""
    figures, rows, n = figures or work.figures, work.table_rows, work.stats.source.n or 0
    printed: list[list[Content]] = [
        [*(f.DOTS if row is None else work.ordinal(row) for row in rows), _("Total"), _("Mean")]
    ]
    data = work.rows.data if work.rows else None
    typed = {work.notation.in_row(sympy.Symbol(name)): name for name in data.columns} if data else {}
    for head, values, total in columns:
        numbers = figures.column([*values, *([] if total is None else [total])])
        if data and isinstance(head, f.Formula) and head in typed:
            numbers[: len(values)] = [datum(data, typed[head], row) for row in work.printed_rows]
        if None in rows:
            numbers.insert(rows.index(None), f.DOTS)
        mean = None if total is None else work.figures.decimal(total / n)
        is_count = work.problem.counts and head == work.notation.in_row(work.problem.count)
        printed.append([*numbers, "—", "—"] if mean is None else [*numbers, "—" if is_count else mean])
    *body, totals, means = zip(*printed, strict=True)
    return Table([work.notation.index, *(column.head for column in columns)], body, [totals, means], caption)
