"""The high-precision path: mpmath solves the problem again, with none of the solver's code."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable
from typing import Any, cast

from exactfit.check.linear.conditioning import Conditioning
from exactfit.check.mp_formulas import (
    Inconclusive,
    bits_for,
    compiled,
    context,
    from_ball,
    from_value,
    to_value,
)
from exactfit.check.report import Finding
from exactfit.estimators.linear.regression import Regression
from exactfit.i18n import _
from exactfit.numbers.matrix import ValueMatrix

MpRows = list[list[Any]]

_WANTED_DIGITS = 30
_WANTED_OF_QUADRATURE = 12
_GUARD_DIGITS = 10
_MOST_QR_WORK = 12_000  # rows × terms²
_MOST_DIGITS = 20_000
_MOST_QUADRATURE_DIGITS = 200


def high_precision_finding(fit: Regression, conditioning: Conditioning) -> Finding:
    source, wanted = fit.source, _WANTED_DIGITS
    method: Callable[[Any, Regression], list[Any]]
    if source.rows and source.rows.n * fit.estimated**2 <= _MOST_QR_WORK:
        method, path = _by_qr, _("A QR decomposition in mpmath")
    elif fit.problem.over:
        method, path, wanted = _by_quadrature, _("Numerical integration in mpmath"), _WANTED_OF_QUADRATURE
    elif fit.problem.given:
        method, path = _from_sums, _("A solution from the sums in mpmath")
    else:
        method, path = _from_sums, _("A solution from the sums of this long table in mpmath")
    needed = wanted + _GUARD_DIGITS + math.ceil(2 * conditioning.scaled + conditioning.spread)
    digits = 0
    try:
        # Cancellation inside a term, as in x − 10^60, is not in the condition number.
        for precision in (needed, 2 * needed, 8 * needed):
            if precision > (_MOST_QUADRATURE_DIGITS if method is _by_quadrature else _MOST_DIGITS):
                raise Inconclusive
            digits = _agreement(fit, conditioning, method, precision, wanted)
            if digits >= wanted:
                text = _(
                    "{path}, with {precision} digits, confirms {digits} of them.",
                    path=path,
                    precision=precision,
                    digits=digits,
                )
                brief = (
                    _("mpmath, from the sums, agrees to {digits} digits", digits=digits)
                    if method is _from_sums
                    else _("mpmath agrees to {digits} digits", digits=digits)
                )
                return Finding("high_precision", True, text, digits, brief)
    except Inconclusive:
        return Finding(
            "high_precision", None, _("{path} cannot reach the precision that is needed.", path=path)
        )
    return Finding(
        "high_precision", False, _("{path} agrees to only {digits} digits.", path=path, digits=digits), digits
    )


def _agreement(
    fit: Regression,
    conditioning: Conditioning,
    method: Callable[[Any, Regression], list[Any]],
    precision: int,
    wanted: int,
) -> int:
    mp = context(precision)
    try:
        solved = method(mp, fit)
    except ZeroDivisionError:
        return 0
    start, along = fit.solution.start, fit.solution.fitted_directions
    if start is not None and along is not None:
        solved = [
            origin + mp.fdot(row, solved)
            for (origin,), row in zip(_rows(mp, start), _rows(mp, along), strict=True)
        ]
    return (
        conditioning.digits_right(list(map(to_value, solved)), wanted) if all(map(mp.isfinite, solved)) else 0
    )


def _rows(mp: Any, matrix: ValueMatrix) -> MpRows:
    return [[from_ball(mp, ball) for ball in row] for row in matrix.balls(bits_for(mp)).tolist()]


def _restricted(mp: Any, fit: Regression, rows: MpRows) -> MpRows:
    """Rows of (terms, target), restated for the coefficients that the data decide."""
    start, along = fit.solution.start, fit.solution.fitted_directions
    if start is None or along is None:
        return rows
    directions, (origin,) = _rows(mp, along.T), _rows(mp, start.T)
    return [
        [*(mp.fdot(row[:-1], each) for each in directions), row[-1] - mp.fdot(row[:-1], origin)]
        for row in rows
    ]


def _by_qr(mp: Any, fit: Regression) -> list[Any]:
    source: Any = fit.source
    functions = [compiled(mp, expr) for expr in (*fit.scale.terms, fit.scale.target)]
    weight, rows = compiled(mp, source.weight), []
    for row in range(source.n):
        values = {symbol: compiled(mp, column[row])({}) for symbol, column in source.rows.columns.items()}
        root = mp.sqrt(abs(weight(values)))
        rows.append([root * function(values) for function in functions])
    *columns, target = zip(*_restricted(mp, fit, rows), strict=True)
    lengths = [mp.norm(column) for column in columns]
    if len(columns) == 1:  # mpmath's QR wants two columns
        return [mp.fdot(columns[0], target) / lengths[0] ** 2]
    scaled = mp.matrix(
        [[entry / length for entry in column] for column, length in zip(columns, lengths, strict=True)]
    )
    orthogonal, triangle = mp.qr(scaled.T, mode="skinny")
    solved = mp.U_solve(triangle, orthogonal.T * mp.matrix(target))
    return [entry / length for entry, length in zip(solved, lengths, strict=True)]


def _from_sums(mp: Any, fit: Regression) -> list[Any]:
    return _by_cholesky(mp, fit, _rows(mp, fit.term_sums))


def _by_quadrature(mp: Any, fit: Regression) -> list[Any]:
    exprs = [*fit.scale.terms, fit.scale.target]
    from exactfit.check.linear.mp_integrals import product_integrals
    from exactfit.problem.sources.interval import Interval

    sums = product_integrals(mp, cast(Interval, fit.source), exprs)
    # The coefficients do not depend on the last sum, but the RSS does.
    off = abs(sums[-1][-1] - from_value(mp, fit.system.squares)) > sums[-1][-1] / 10**_WANTED_OF_QUADRATURE
    if off or not all(mp.isfinite(entry) for row in sums for entry in row):
        return [mp.nan] * fit.estimated
    return _by_cholesky(mp, fit, sums)


def _by_cholesky(mp: Any, fit: Regression, sums: MpRows) -> list[Any]:
    """In mpmath's fixed point, which is plain integers, and many times as fast as its floats.

    With the diagonal scaled to about 1 that is no less accurate. The target's row comes out substituted.
    """
    sums = _restricted(mp, fit, [list(column) for column in zip(*_restricted(mp, fit, sums), strict=True)])
    point: int = mp.prec
    shifts = [mp.mag(row[j]) // 2 if row[j] else 0 for j, row in enumerate(sums)]

    def rest(entry: int, left: Iterable[int], right: Iterable[int]) -> int:
        """entry − left·right, with twice the places."""
        products: int = sum(map(operator.mul, left, right))
        return (entry << point) - products

    lower: list[list[int]] = []
    for j, row in enumerate(sums):
        *entries, diagonal = (int(row[k].to_fixed(point - shifts[j] - shifts[k])) for k in range(j + 1))
        new: list[int] = []
        for entry, earlier in zip(entries, lower, strict=True):
            new.append(rest(entry, new, earlier) // earlier[-1])
        lower.append([*new, math.isqrt(abs(rest(diagonal, new, new)))])
    *triangle, right = lower
    solved: list[int] = []
    for j in reversed(range(len(triangle))):
        solved.insert(0, rest(right[j], (row[j] for row in triangle[j + 1 :]), solved) // triangle[j][j])
    return [mp.ldexp(whole, shifts[-1] - shift - point) for whole, shift in zip(solved, shifts, strict=False)]
