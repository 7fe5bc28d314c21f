"""x from a measured y: where the fitted curve has that height, and how well that place is known."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

import sympy
from flint import fmpq

from exactfit.errors import UndecidedError, UndefinedError
from exactfit.i18n import _
from exactfit.numbers.columns import Scaled
from exactfit.numbers.functions import Extremum, Switch
from exactfit.numbers.roots import Equation, RealRoot
from exactfit.numbers.value import Value, value_of
from exactfit.problem.points import Point
from exactfit.stats.argument_kinds import Measurement
from exactfit.stats.catalogue import (
    Expression,
    NoValue,
    Reference,
    Sign,
    Statistic,
    Trait,
    also_called,
    define,
    refer,
    required,
)
from exactfit.stats.overall import require_inference
from exactfit.stats.predictions import cell_values, curve, determined, indicator_values
from exactfit.stats.statistics import Statistics, expression, once_per_fit
from exactfit.syntax.nodes import Condition, Indicator

MOST_COMPARISONS = 6


def data_range(stats: Statistics, x: sympy.Symbol) -> tuple[Value, Value] | None:
    """The least and the greatest x, where they are known numbers."""
    if stats.source.listed is None or stats.source.listed.has_symbols(x):
        return None
    if isinstance(column := stats.source.listed.columns[x], Scaled):
        numerators = column.numerators
        ends = [Value.of(fmpq(int(end), column.denominator)) for end in (numerators.min(), numerators.max())]
    else:
        ends = list(map(Value.of, set(column.cells())))
    return None if any(end.symbolic for end in ends) else (min(ends), max(ends))


def is_outside(stats: Statistics, x: sympy.Symbol, place: Value) -> bool:
    """Proved to be."""
    ends = data_range(stats, x)
    return ends is not None and -1 in ((place - ends[0]).sign(), (ends[1] - place).sign())


def _in_pieces(expr: sympy.Expr, x: sympy.Symbol) -> tuple[sympy.Expr, dict[Indicator, Condition]]:
    """With an indicator for each max, min and comparison with a parameter that holds x; inner ones first."""
    made: dict[Indicator, Condition] = {}

    def cut(node: sympy.Expr) -> sympy.Expr:
        first, second = node.args
        relation = node.relation if isinstance(node, Switch) else ">" if node.side > 0 else "<"
        made[indicator := Indicator(f"({first} {relation} {second})")] = Condition(relation, first, second)
        return indicator if isinstance(node, Switch) else first * indicator + second * (1 - indicator)

    return expr.replace(lambda node: isinstance(node, Switch | Extremum) and node.has(x, *made), cut), made


def _all_roots(stats: Statistics, measured: Measurement) -> list[RealRoot]:
    """A comparison that holds x cuts the curve into pieces. Each is solved, and keeps its own solutions."""
    x, point, model = measured.unknown, measured.point, stats.model
    comparisons = model.comparisons
    cutting = {name: each for name, each in comparisons.items() if x in each.free_symbols}
    gap, switches = _in_pieces(-stats.scale.residual, x)
    cutting |= switches
    if len(cutting) > MOST_COMPARISONS:
        raise NoValue(_("the model has more than {most} comparisons of {x}", most=MOST_COMPARISONS, x=x))
    known = cell_values(stats, point)
    known |= indicator_values(
        {name: comparisons[name] for name in comparisons.keys() - cutting}, point, known
    )
    for side in (model.left.expr, stats.scale.response):
        if not side.has(x, *cutting):
            required(value_of(side, known))
    equation = Equation(x, {**stats.estimate.values, **known})
    roots = []
    for truths in product((0, 1), repeat=len(cutting)):
        piece = gap.xreplace(dict(zip(cutting, map(sympy.Integer, truths), strict=True)))
        if stats.estimate.underdetermined:  # the curve must be the same at every minimum, for every x
            required(determined(stats, piece, known))
        for root in equation.roots(piece, data_range(stats, x)):
            there = indicator_values(cutting, point, {**equation.known, x: root.value})
            if tuple(value.known for value in there.values()) == truths:
                roots.append(root)
    return sorted(roots, key=lambda root: root.value)


@once_per_fit
def _solutions(stats: Statistics, measured: Measurement) -> list[RealRoot]:
    for value in stats.estimate.particular:
        required(value)
    try:
        roots = _all_roots(stats, measured)
    except (UndecidedError, UndefinedError) as error:
        raise NoValue(Value.undefined(error.message, isinstance(error, UndecidedError))) from None
    inside = [root for root in roots if not is_outside(stats, measured.unknown, root.value)]
    if not inside and len(roots) == 1 and roots[0].formula is not None:
        return roots if _is_on_the_branch(stats, measured, roots[0].value) else []
    return inside


def _is_on_the_branch(stats: Statistics, measured: Measurement, place: Value) -> bool:
    """No pole lies between the data and this place, as it does for a y above a saturation curve's ceiling."""
    x, ends = measured.unknown, data_range(stats, measured.unknown)
    assert ends is not None
    known = {**stats.estimate.values, **cell_values(stats, measured.point)}
    nearest = ends[0] if place < ends[0] else ends[1]
    return not any(
        {value_of(part, {**known, x: each}).sign() for each in (place, nearest)} == {1, -1}
        for power in curve(stats).atoms(sympy.Pow)
        if power.exp.is_negative and (part := power.base).has(x)
    )


def solutions(stats: Statistics, measured: Measurement) -> list[RealRoot]:
    """Those within the range of the data, in rising order; or the only one there is, if it has a formula."""
    return _solutions(stats, replace(measured, repeats=1, solution=None))


def chosen(stats: Statistics, measured: Measurement) -> RealRoot:
    roots, x = solutions(stats, measured), measured.unknown
    if not roots and data_range(stats, x):
        raise NoValue(_("the curve does not reach that value within the range of the data"))
    if not roots:
        raise NoValue(_("the curve does not reach that value"))
    if measured.solution is None and len(roots) > 1:
        raise NoValue(_("there are several solutions: add solution=1 to solution={last}", last=len(roots)))
    if (measured.solution or 1) > len(roots):
        raise NoValue(_("the solutions are numbered from 1 to {last}", last=len(roots)))
    return roots[(measured.solution or 1) - 1]


def each_solution(stats: Statistics, reference: Reference) -> list[Reference]:
    """A statistic of a measurement that has several solutions, for each of them; any other as it is."""
    if not reference.statistic.is_of(Measurement) or reference.key == "inverse_count":
        return [reference]
    (measured,) = reference.arguments
    count = stats["inverse_count", measured].known
    if measured.solution is not None or count is None or count < 2:
        return [reference]
    return [refer(reference.key, replace(measured, solution=number + 1)) for number in range(int(count))]


def found_point(measured: Measurement) -> Point:
    """The unknown at its solution, and then what was given."""
    found = refer("inverse", measured)
    place = replace(expression("x", x=found), text=found.name)
    return Point(((measured.unknown.name, place), *measured.point.settings))


def standard_error(stats: Statistics, measured: Measurement) -> Expression:
    """The errors of the reading and of the curve, on the fitted scale, over the slope there."""
    required(stats["inverse", measured])
    require_inference(stats)
    point = found_point(measured)
    parts = {"s": refer("s"), "slope": refer("slope_at", point), "h": refer("leverage", point)}
    required(stats[parts["slope"]].unless_zero(_("the curve is level there")))
    parts["m"] = refer("repeats", measured)
    if stats.source.weight == 1:
        return expression("(s/abs(slope))*sqrt(1/m + h)", **parts)
    return expression("(s/abs(slope))*sqrt(1/(m*w) + h)", **parts, w=refer("weight", point))


# fmt: off
define(
    Statistic("inverse", "measurement", Sign(""), _("value found from the measured response"), lambda stats, measured: chosen(stats, measured).value, traits=Trait.OF_CURVE),
    Statistic("inverse_count", "measurement", Sign("N"), _("number of solutions"), lambda stats, measured: Value.of(len(solutions(stats, measured))), traits=Trait.OF_CURVE),
    Statistic("repeats", "measurement", Sign("m"), _("number of readings"), lambda stats, measured: Value.of(measured.repeats), traits=Trait.COUNT),
    Statistic("se_inverse", "measurement", Sign("se"), _("standard error"), standard_error, traits=Trait.FROM_RESIDUALS | Trait.APPROXIMATE),
    Statistic("margin_inverse", "measurement", Sign("δ"), _("margin of error"), "t_crit*`se_inverse(@)`", traits=Trait.FROM_TABLE | Trait.APPROXIMATE),
    Statistic("inverse_low", "measurement", Sign("CI", _("low")), _("lower confidence limit"), "`inverse(@)` - `margin_inverse(@)`", traits=Trait.FROM_TABLE | Trait.APPROXIMATE),
    Statistic("inverse_high", "measurement", Sign("CI", _("high")), _("upper confidence limit"), "`inverse(@)` + `margin_inverse(@)`", traits=Trait.FROM_TABLE | Trait.APPROXIMATE),
)

also_called(inverse_low="x̂ ниж", inverse_high="x̂ верх")
