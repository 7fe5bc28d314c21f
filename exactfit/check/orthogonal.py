"""The nearest line, tested on sums of the check's own and with no root taken.

The sum of squared distances has two stationary lines, the nearest and the farthest, and their two sums add
up to that of the squared distances from the point that both pass through.
"""

from __future__ import annotations

from itertools import product

import numpy as np
import sympy
from flint import arb_mat, fmpq, fmpq_mat

from exactfit.check.report import Check, Finding, all_hold
from exactfit.estimators.orthogonal.fit import OrthogonalFit
from exactfit.i18n import _
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.precision import ladder, working
from exactfit.numbers.value import Value, value_of

_DIGITS, _MOST_BITS = 50, 2048  # where the sums are not exact


def check(fit: OrthogonalFit) -> Check:
    sums = _sums(fit)
    slope, intercept = (value_of(each, fit.values) for each in (fit.plane.slope, fit.plane.intercept))
    means = (sums[0, j] / sums[0, 0] for j in (1, 2))
    x0, y0 = map(Value.of, fit.plane.pivot or means)
    rows = ValueMatrix.of([[-intercept, -slope, 1], [-x0, 1, 0], [-y0, 0, 1]])  # e, x − x₀ and y − y₀
    products = rows @ sums @ rows.T
    attained = products[0, 0] / (1 + slope**2 / fit.ratio)
    whole = products[1, 1] * fit.ratio + products[2, 2]
    exact = sums.known is not None

    def vanishes(gap: Value) -> bool | None:
        if exact and (zero := gap.is_zero()) is not None:
            return zero
        return _is_negligible(gap / whole)

    height = intercept + slope * x0 - y0
    turning = products[0, 1] + attained * slope / fit.ratio
    stationary = all_hold(vanishes(height * sums[0, 0]), vanishes(turning))
    sign = (whole - attained * 2).sign()
    least = all_hold(vanishes(attained - fit.least), None if sign is None else sign > 0)
    level = (
        _("The sum of squared distances has zero derivatives, exactly.")
        if exact
        else _("The sum of squared distances has zero derivatives, to {digits} digits.", digits=_DIGITS)
    )
    stationary_texts = {
        True: level,
        False: _("The derivatives of the sum of squared distances are not zero."),
        None: _("The derivatives of the sum of squared distances could not be told from zero."),
    }
    least_texts = {
        True: _("Of the two lines with that property, this is the nearer, so no sum is smaller."),
        False: _("The sum of squared distances is not the least."),
        None: _("The sum of squared distances could not be proved the least."),
    }
    return Check(
        (
            Finding("stationary", stationary, stationary_texts[stationary]),
            Finding("least", least, least_texts[least]),
        )
    )


def _is_negligible(share: Value) -> bool | None:
    for bits in ladder(255, _MOST_BITS):
        with working(bits):
            if not share.ball(bits).contains(0):
                return False
            if abs(share.ball(bits)) < fmpq(1, 10**_DIGITS):
                return True
    return None


def _sums(fit: OrthogonalFit) -> ValueMatrix:
    """Σ w·u·v over 1, x and y."""
    rows, exprs = fit.source.rows, [sympy.S.One, fit.plane.x, fit.plane.y, fit.source.weight]
    *scaled, weights = map(rows.scaled, exprs)
    if weights and len(whole := [column for column in scaled if column]) == len(scaled):
        bits = weights.bits + 2 * max(column.bits for column in whole) + rows.n.bit_length()
        w, *columns = (
            each.numerators.astype(np.int64 if bits < 63 else object) for each in (weights, *whole)
        )
        entries = [
            fmpq(int((w * u).dot(v)), weights.denominator * left.denominator * right.denominator)
            for (u, left), (v, right) in product(zip(columns, whole, strict=True), repeat=2)
        ]
        return ValueMatrix.rational(fmpq_mat(3, 3, entries))
    if fit.source.short_fractions(exprs):
        w, *columns = (rows.forms(expr) for expr in (exprs[3], *exprs[:3]))
        return ValueMatrix.rational(fmpq_mat([[(w * u).dot(v) for v in columns] for u in columns]))

    def enclosure(bits: int) -> arb_mat:
        balls = arb_mat(3, 3)
        for block in rows.blocks():
            *columns, weight = block.balls(exprs)
            weighted = arb_mat([(column * weight).tolist() for column in columns])
            balls += weighted * arb_mat([column.tolist() for column in columns]).transpose()
        return balls

    return ValueMatrix((3, 3), enclosure, lambda j, k: None, most_bits=_MOST_BITS)
