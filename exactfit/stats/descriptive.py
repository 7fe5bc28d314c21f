"""Statistics of formulas in the data. They are not weighted: write the weights in, as in sum(w*x)."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from exactfit.errors import OptionError
from exactfit.i18n import _
from exactfit.model.binding import read_expression
from exactfit.numbers.matrix import Matrix
from exactfit.numbers.value import Value
from exactfit.solve.domain import check_domain
from exactfit.solve.interval import Interval
from exactfit.solve.observations import Observations

if TYPE_CHECKING:
    from exactfit.stats.statistics import Statistics


def column_sum(stats: Statistics, text: str) -> Value:
    """The sum over the fit's own rows, or the integral over its interval."""
    problem, source = stats.estimate.problem, stats.source
    others = problem.table.names if problem.table else ()
    used = {name for formula in problem.formulas for name in formula.names} - stats.estimate.params.keys()
    formula = read_expression(
        text, [*used, *others, *([problem.over.variable.name] if problem.over else [])], problem.symbols
    )
    wider = replace(problem, extra=(*problem.extra, formula))
    if isinstance(source, Interval):
        return (
            wider.source(stats.scale).total(formula.expr)
            if formula.operations or formula.comparisons
            else source.total(formula.expr)
        )
    if not isinstance(source, Observations):
        return source.total(formula.expr)
    if formula.comparisons or not formula.names.keys() <= {*source.rows.data.columns, *problem.symbols}:
        if problem.table is None:
            return Value.undefined(_("it needs a column that the fit has not kept"))
        source = wider.with_table(problem.table).source(stats.scale)
        if source.n != stats.source.n:
            return Value.undefined(_("a column that it needs has gaps in the rows of the fit"))
    else:
        check_domain(source.rows, formula.operations)
    return source.total(formula.expr)


def partial_correlation(stats: Statistics, *formulas: str) -> Value:
    if len(formulas) < 2:
        raise OptionError(_("partial_corr takes two formulas, and then those that are held fixed."))
    entries = [[stats[f"sxy({first}; {second})"] for second in formulas] for first in formulas]
    if missing := next((entry for row in entries for entry in row if not entry.defined), None):
        return missing
    sums, held = Matrix.of(entries), range(2, len(formulas))

    def minor(row: int, column: int) -> Value:
        return sums.part([row, *held], [column, *held]).determinant()

    spreads = (minor(0, 0) * minor(1, 1)).unless_zero(
        _("a variable is a linear function of those held fixed")
    )
    return minor(0, 1) / spreads.sqrt()
