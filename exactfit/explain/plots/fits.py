"""The fit among its data, and its residuals."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from statistics import mode
from typing import cast

import sympy
from flint import fmpq

from exactfit.data.dataset import Dataset
from exactfit.explain.equation import caption
from exactfit.explain.formulas import Formula
from exactfit.explain.plots.coordinates import balls_of, is_drawn, rounded, span, thinned, unit_for
from exactfit.explain.plots.curves import Frame, Trace
from exactfit.explain.plots.zeros import zero_curve
from exactfit.explain.steps import Content, Coordinate, Plot, Series
from exactfit.explain.units import Units, headed, with_unit
from exactfit.i18n import _
from exactfit.model import Scale
from exactfit.numbers.columns import column_of, to_form
from exactfit.numbers.precision import FIRST_BITS
from exactfit.problem.points import label_names
from exactfit.problem.rows import Rows
from exactfit.problem.sources.interval import Bounds
from exactfit.stats import Statistics
from exactfit.stats.predictions import curve, on_own_scale

_MOST_BARS = 200  # more would hide the points
_SEEN_OF_INFINITE = fmpq(1, 6)  # the share of an infinite interval that is cut off, as Bounds.at counts


def has_numbers(stats: Statistics) -> bool:
    """Neither the data nor the answer holds a declared symbol."""
    problem, rows = stats.problem, stats.source.listed
    used = {name for formula in problem.formulas for name in formula.names} & set(problem.symbols)
    open_ends = problem.over and (problem.over.low.free_symbols or problem.over.high.free_symbols)
    return not (
        used
        or open_ends
        or (rows and rows.symbolic)
        or any(value.from_symbols for value in stats.estimate.particular)
    )


def _sole_variable(stats: Statistics) -> sympy.Symbol | None:
    """The one column of numbers that the fitted curve is a function of."""
    names = stats.problem.shown_regressors
    if len(names) != 1 or label_names(stats.model):
        return None
    (x,) = map(sympy.Symbol, names)
    others = curve(stats).free_symbols - {x, *stats.scale.coefficients, *stats.model.right.comparisons}
    return None if others else x


def _shown_rows(stats: Statistics) -> Rows:
    rows = cast(Rows, stats.source.listed)
    values = {symbol: float(value.ball(FIRST_BITS)) for symbol, value in stats.estimate.values.items()}
    exprs = _plane(stats) or [_sole_variable(stats) or curve(stats), _observed(stats)]
    return thinned(rows, rows.floats([*exprs, _residual(stats)], values))


def _observed(stats: Statistics) -> sympy.Expr:
    return stats.scale.response if stats.model.implicit else stats.model.left.expr


def _residual(stats: Statistics) -> sympy.Expr:
    return stats.scale.residual if stats.model.implicit else stats.model.left.expr - curve(stats)


def _plane(stats: Statistics) -> list[sympy.Symbol]:
    """The two variables of an equation that gives neither as a function of the other."""
    names = stats.problem.shown_regressors
    mixed = len(names) == len(stats.model.variables) == 2 and not stats.scale.transformed
    if not mixed or label_names(stats.model):
        return []
    return list(map(sympy.Symbol, sorted(names) if set(names) == {"x", "y"} else names))


def _plane_plot(stats: Statistics, x: sympy.Symbol, y: sympy.Symbol) -> Plot:
    points = _scatter(stats, x, y)[0]
    series = [points, zero_curve(stats, (x.name, y.name), points)]
    return Plot(series, *_labels(stats, x, y), caption(stats), equal_scales=True)


def _labels(stats: Statistics, x: sympy.Expr, y: sympy.Expr) -> tuple[Content, Content]:
    return headed(stats.problem, cast(Formula, x)), headed(stats.problem, cast(Formula, y))


def _dated(plot: Plot, stats: Statistics, x: sympy.Expr | None, y: sympy.Expr | None = None) -> Plot:
    """An axis of dates has their name alone for its label, without the unit that they are counted in."""
    across, up = (stats.problem.timelines.get(str(each)) for each in (x, y))
    labels = cast(Formula, x) if across else plot.x_label, cast(Formula, y) if up else plot.y_label
    return replace(plot, x_label=labels[0], y_label=labels[1], timelines=(across, up))


def points_label(stats: Statistics, shown: int, label: Content) -> Content:
    count = cast(Rows, stats.source.listed).n
    if shown >= count:
        return label
    return _("{label}: {shown} of {count} rows", label=label, shown=shown, count=count)


def _error_bars(stats: Statistics, x: sympy.Expr, y: sympy.Expr, scale: Scale) -> list[Series]:
    """One standard deviation to each side, carried to the scale that is drawn."""
    problem = stats.problem
    if not (problem.sigma or problem.sigma_x) or (rows := _shown_rows(stats)).n > _MOST_BARS:
        return []
    series = []
    if problem.sigma:
        reach = 1 / sympy.sqrt(problem.observation_weight(scale))
        (xs,), (low, high) = rounded(balls_of(rows, [x])), rounded(balls_of(rows, [y - reach, y + reach]))
        series.append(Series("bars", xs, low, upper=high))
    if problem.sigma_x and x.is_Symbol:
        reach = problem.sigma_x.expr
        (ys,), (low, high) = rounded(balls_of(rows, [y])), rounded(balls_of(rows, [x - reach, x + reach]))
        series.append(Series("bars", low, ys, right=high))
    return series


def straightened_plot(
    stats: Statistics, x: sympy.Expr, offset: sympy.Expr, labels: tuple[Content, Content]
) -> Plot:
    """The fitted response less `offset`, against an `x` in which that is a straight line."""
    rows, scale = _shown_rows(stats), stats.scale
    (xs,) = rounded(balls_of(rows, [x]))
    ys, line = rounded(balls_of(rows, [scale.response - offset, scale.predictor - offset], stats.estimate))
    first, last = (end(zip(xs, line, strict=True)) for end in (min, max))
    series = [
        Series("points", xs, ys, points_label(stats, rows.n, _("data"))),
        Series("curve", [first[0], last[0]], [first[1], last[1]], _("fitted line")),
    ]
    return Plot([*series, *_error_bars(stats, x, scale.response - offset, scale)], *labels)


def _scatter(stats: Statistics, x: sympy.Symbol, y: sympy.Expr) -> tuple[Series, Frame]:
    """The data, and the frame of the curves through them."""
    rows = _shown_rows(stats)
    unit = unit_for(balls_of(rows, [y]))
    (xs,), (ys,) = rounded(balls_of(rows, [x])), rounded(balls_of(rows, [y]), unit)
    return Series("points", xs, ys, points_label(stats, rows.n, _("data"))), Frame(x, *span(xs), unit)


def _interval_frame(stats: Statistics, bounds: Bounds, height: sympy.Expr) -> Frame:
    ends = [
        bounds.at(share) if end.is_infinite else end
        for end, share in ((bounds.low, _SEEN_OF_INFINITE), (bounds.high, 1 - _SEEN_OF_INFINITE))
    ]
    rows = Rows(Dataset(2, {bounds.variable.name: column_of(list(map(to_form, ends)))}))
    (xs,) = rounded(balls_of(rows, [bounds.variable]))
    samples = cast(Rows, stats.source.samples).take(slice(16, -16, 3))
    return Frame(bounds.variable, *span(xs), unit_for(balls_of(samples, [height], stats.estimate)))


def _fitted_curves(stats: Statistics, frame: Frame, bands: bool) -> list[Series]:
    estimate, trace = stats.estimate, Trace(stats, frame, curve(stats))
    label = _("one of the best curves") if trace.undetermined().any() else estimate.label
    series = [trace.series(label)]
    if (other := estimate.counterpart) is not None:
        beside = Statistics(other)
        name = _("linearised fit") if other.scale.transformed else _("least squares")
        series.append(Trace(beside, frame, curve(beside)).series(name))
    return series + (trace.bands() if bands else [])


def fit_plot(stats: Statistics, bands: bool = False) -> Plot | None:
    """The curve with the data; observed against fitted values for several variables; None for symbols."""
    if not has_numbers(stats):
        return None
    left = stats.model.left
    if stats.source.listed and (plane := _plane(stats)):
        return _plane_plot(stats, *plane)
    if stats.model.implicit:
        return residual_plot(stats)
    if over := stats.problem.over:
        frame = _interval_frame(stats, over, left.expr)
        fitted, *beside = _fitted_curves(stats, frame, bands=False)
        function = Trace(stats, frame, left.expr).series(left.typed)
        approximation = Series("curve", fitted.x, fitted.y, _("approximation"))
        return Plot([function, approximation, *beside], frame.variable, "", caption(stats))
    if stats.source.listed is None:
        return None
    if x := _sole_variable(stats):
        points, frame = _scatter(stats, x, left.expr)
        bars = _error_bars(stats, x, left.expr, stats.model.own_scale)
        series = [points, *_fitted_curves(stats, frame, bands), *bars]
        return _dated(Plot(series, *_labels(stats, x, left.typed), caption(stats)), stats, x, left.expr)
    rows = _shown_rows(stats)
    observed, fitted_values = rounded(balls_of(rows, [left.expr, curve(stats)], stats.estimate))
    ends = _ends(observed + fitted_values)
    points = Series("points", fitted_values, observed, points_label(stats, rows.n, _("data")))
    diagonal = Series("guide", ends, ends, _("observed = fitted"))
    return Plot([points, diagonal], *_observed_labels(stats), caption=caption(stats))


def _ends(numbers: Sequence[Coordinate]) -> list[Coordinate]:
    drawn = list(filter(is_drawn, numbers)) or [0]
    return [min(drawn), max(drawn)]


def _observed_labels(stats: Statistics) -> tuple[Content, Content]:
    if stats.problem.is_system:
        return _("projection"), _("right side")
    left = stats.model.left.typed
    unit = Units(stats.problem).of(left)
    return with_unit(_("fitted {name}", name=left), unit), with_unit(_("observed {name}", name=left), unit)


def residual_plot(stats: Statistics) -> Plot | None:
    """Observed less fitted, against the one variable or else against the fitted value."""
    if not has_numbers(stats):
        return None
    residual, across = _residual(stats), _sole_variable(stats)
    if stats.model.implicit:  # it has no fitted value
        numeric = (name for name in stats.model.regressors if name not in label_names(stats.model))
        across = next(map(sympy.Symbol, numeric), sympy.S.One)
    if over := stats.problem.over:
        frame = _interval_frame(stats, over, residual)
        series, across = Trace(stats, frame, residual).series(), frame.variable
    elif stats.source.listed:
        rows = _shown_rows(stats)
        (xs,), (ys,) = (
            rounded(balls_of(rows, [expr], stats.estimate)) for expr in (across or curve(stats), residual)
        )
        series = Series(
            "points",
            xs,
            ys,
            points_label(stats, rows.n, _("residuals")) if rows.n != stats.source.listed.n else "",
        )
    else:
        return None
    zero = Series("guide", _ends(series.x), [0, 0])
    x = headed(stats.problem, across) if across else _observed_labels(stats)[0]
    y = with_unit(_("residuals"), Units(stats.problem).of(stats.model.left.typed))
    return _dated(Plot([series, zero], x, y, caption(stats)), stats, across)


def curves_plot(fits: Sequence[tuple[Content, Statistics]], top: int | None = None) -> Plot | None:
    """Named fits of one y on the same rows: the first `top` of those in the commonest variable."""
    variables = [_sole_variable(stats) for _name, stats in fits]
    for place, (_name, stats) in enumerate(fits):
        if on_own_scale(stats)[1].free_symbols - curve(stats).free_symbols - {variables[place]}:
            variables[place] = None  # the y of y/z = a + b·x is no curve in x
    if not any(variables):
        return None
    x = mode(filter(None, variables))
    drawn = [fit for fit, variable in zip(fits, variables, strict=True) if variable == x][:top]
    first = drawn[0][1]
    y = on_own_scale(first)[0]
    points, frame = _scatter(first, x, y)
    curves = [Trace(stats, frame, on_own_scale(stats)[1]).series(name) for name, stats in drawn]
    return _dated(Plot([points, *curves], *_labels(first, x, y)), first, x, y)
