"""The names that books give to sums, means and spreads of the data."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import sympy

from exactfit.errors import ExactFitError
from exactfit.problem.given.names import Variables, figure_name, measure_of
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.arguments import without_counts
from exactfit.stats.catalogue import Reference, quoted, refer
from exactfit.stats.statistics import Statistics

_OTHER_DIVISOR = {"sd": "sd_n", "sd_n": "sd", "var": "var_n", "var_n": "var", "cov": "cov_n", "cov_n": "cov"}


def _renamings(stats: Statistics, terms: list[sympy.Expr]) -> list[dict[sympy.Symbol, sympy.Expr]]:
    """A book calls any pair x and y, and after a change of variables the new pair too."""
    model, own = stats.model, {*stats.model.variables, *stats.places}
    if model.implicit:
        return [{}]
    regressors = list(map(sympy.Symbol, model.regressors))
    pairs = [(regressors, model.left.expr)]
    if len(terms) == len(regressors) and (terms, stats.scale.response) != pairs[0]:
        pairs.append((terms, stats.scale.response))
    found = []
    for xs, y in pairs:
        letters = {"y": y, **{f"x{place}": x for place, x in enumerate(xs, 1)}}
        letters |= {"x": xs[0]} if len(xs) == 1 else {}
        letters |= {name.upper(): expr for name, expr in letters.items()}
        found.append({sympy.Symbol(name): expr for name, expr in letters.items() if name not in own})
    return found


def of_data(stats: Statistics, text: str, terms: list[sympy.Expr]) -> Iterator[Reference]:
    """Σxy, x̄, S_xx, σ_x, r_xy, byx. `terms` are what the slopes multiply."""
    if not (name := figure_name(text)) or not name.body:
        return
    variables = Variables([name], " ".join(map(quoted, stats.model.variables)))
    columns = {*map(sympy.Symbol, stats.model.variables), *stats.source.weight.free_symbols}
    columns |= {stats.problem.count} if stats.problem.counts else set()
    for renamed in _renamings(stats, terms):
        with suppress(ExactFitError):
            measure = measure_of(name, variables.formulas(name, renamed), columns)
            exprs, key = list(measure.formulas), "slope_on" if measure.key == "slope" else measure.key
            if any(each.free_symbols - columns or each.has(type(measure)) for each in exprs):
                continue
            if key.startswith("cov") and exprs[0] == exprs[1]:
                exprs, key = exprs[:1], key.replace("cov", "var")
            other = "cov" if key == "sxy" and name.head in ("S", "s") else _OTHER_DIVISOR.get(key)
            for each in filter(None, (key, other)):
                yield without_counts(stats, refer(each, *(DataFormula(expr, expr) for expr in exprs)))
