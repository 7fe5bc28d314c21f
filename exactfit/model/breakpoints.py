"""Comparisons that hold a parameter, as in (x − k)·(x > k). They are part of the curve, not columns."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace

import sympy

from exactfit.errors import ModelError
from exactfit.i18n import _
from exactfit.model.separate import isolate
from exactfit.model.typed import swapped
from exactfit.numbers.functions import SWITCHES, Switch, corner
from exactfit.syntax import ParsedFormula
from exactfit.syntax.printing import ordered


def with_switches(formula: ParsedFormula, moves: Callable[[sympy.Symbol, sympy.Expr], bool]) -> ParsedFormula:
    """With a Switch for each inequality that `moves`, which is given its indicator and its Switch."""
    switches: dict[sympy.Expr, sympy.Expr] = {}
    for indicator, each in formula.comparisons.items():  # inner ones come first
        if each.operator in SWITCHES and not isinstance(each.right, str):
            switch = SWITCHES[each.operator](each.left, each.right).xreplace(switches)
            if moves(indicator, switch):
                switches[indicator] = switch
    if not switches:
        return formula
    shown = {indicator: ordered(switch) for indicator, switch in switches.items()}
    return replace(
        formula,
        expr=formula.expr.xreplace(switches),
        typed=swapped(formula.typed, shown),
        terms=tuple((term.xreplace(switches), place) for term, place in formula.terms),
        operations=tuple(swapped(operation, shown) for operation in formula.operations),
        comparisons={key: each for key, each in formula.comparisons.items() if key not in switches},
    )


def check_breakpoints(formula: ParsedFormula, parameters: Collection[sympy.Symbol]) -> None:
    """Where the curve jumps, the sum of squares is the same for every breakpoint between two rows."""
    for indicator, each in formula.comparisons.items():
        sides = (side for side in (each.left, each.right) if not isinstance(side, str))
        for name in (name for side in sides for name in parameters if side.has(name)):
            message = _(
                "{comparison} may hold only data, and {name} is not a column.",
                comparison=indicator.name,
                name=name.name,
            )
            raise ModelError(message, formula.source, formula.names[name.name])
    for switch in sympy.ordered(formula.expr.atoms(Switch)):
        name = next(name for name in parameters if switch.has(name))
        if not _joins(formula.expr, corner(switch)):
            message = _(
                "{name} is not a column, and the curve jumps where it is passed, so the data cannot place it "
                "between two rows. Put a number for {name}, or join the pieces, as in c*(x - k)*(x > k).",
                name=name.name,
            )
            raise ModelError(message, formula.source, formula.names[name.name])


def _joins(curve: sympy.Expr, edge: sympy.Expr) -> bool:
    """The two branches meet where `edge` is zero."""
    ratios = {switch: sympy.cancel(corner(switch) / edge) for switch in curve.atoms(Switch)}
    above, below = (
        curve.xreplace(
            {switch: switch.func(side * ratio, 0) for switch, ratio in ratios.items() if ratio.is_Rational}
        )
        for side in (1, -1)
    )
    places = ({name: isolate(edge, sympy.S.Zero, name)} for name in sympy.ordered(edge.free_symbols))
    return any(
        None not in place.values() and sympy.cancel(sympy.expand((above - below).xreplace(place))) == 0
        for place in places
    )
