"""The floating-point path. What it loses is its own failure, so it never fails the fit."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from flint import arb

from exactfit.check.linear.conditioning import Conditioning
from exactfit.check.report import Finding
from exactfit.estimators.linear.regression import Regression
from exactfit.i18n import _, ngettext
from exactfit.numbers.columns import Array
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.precision import FIRST_BITS
from exactfit.numbers.value import Value
from exactfit.problem.rows import Rows

_FLOAT_DIGITS = 15


def _floats(matrix: ValueMatrix) -> Array:
    return np.array([float(ball) for ball in matrix.balls(2 * FIRST_BITS).entries()]).reshape(matrix.shape)


def _weighted_rows(fit: Regression, rows: Rows) -> Array:
    """The terms and, last, the target."""
    *columns, weight = rows.floats([*fit.scale.terms, fit.scale.target, fit.source.weight])
    return np.array(columns).T * np.sqrt(weight)[:, None] if fit.source.weight != 1 else np.array(columns).T


def _restriction(fit: Regression) -> Array | None:
    """The rank was settled exactly, so floats solve only for what the data decide: this maps rows to that."""
    start, along = fit.solution.start, fit.solution.fitted_directions
    if start is None or along is None:
        return None
    return np.block([[_floats(along), -_floats(start)], [np.zeros((1, along.shape[1])), np.ones((1, 1))]])


def _systems(fit: Regression, whole: Rows, restriction: Array | None) -> tuple[Array, Array]:
    """The design matrix and the normal equations, each with its right side as the last column.

    A long design matrix is reduced by QR block by block, as lstsq would begin with the whole of it.
    """
    blocks, sums = [], np.zeros((fit.estimated + 1,) * 2)
    for rows in whole.blocks():
        block = _weighted_rows(fit, rows)
        block = block if restriction is None else block @ restriction
        sums += block.T @ block
        blocks.append(np.linalg.qr(block, mode="r") if rows.n < whole.n else block)
    return np.vstack(blocks), sums[:-1]


def float_findings(fit: Regression, conditioning: Conditioning) -> tuple[Finding, ...]:
    restriction = _restriction(fit)

    def judged(
        name: str, title: str, brief: str, solve: Callable[[Array, Array], Array], system: Array
    ) -> Finding:
        with suppress(np.linalg.LinAlgError):
            solved = solve(system[:, :-1], system[:, -1]) if np.isfinite(system).all() else np.array([np.nan])
            if np.isfinite(solved).all():
                solved = solved if restriction is None else (restriction @ [*solved, -1])[:-1]
                values = [Value(lambda bits, number=number: arb(number)) for number in solved.tolist()]  # type: ignore[misc]
                digits = conditioning.digits_right(values, _FLOAT_DIGITS)
                text = ngettext(
                    "{path} gets {n} digit right", "{path} gets {n} digits right", digits, path=title
                )
                return Finding(name, None, text, digits, brief)
        return Finding(name, None, _("{path} overflows or sees a singular matrix", path=title), 0, brief)

    findings = []
    with np.errstate(all="ignore"):
        if rows := fit.source.rows:
            design, normal = _systems(fit, rows, restriction)
            cutoff = np.finfo(float).eps * max(rows.n, fit.estimated)  # lstsq's default for all the rows
            title = _("NumPy's lstsq")
            findings.append(
                judged("lstsq", title, "lstsq", lambda a, b: np.linalg.lstsq(a, b, cutoff)[0], design)
            )
        else:
            exprs = [*fit.scale.terms, fit.scale.target]
            sums = _floats(fit.sums.block(exprs, exprs))
            normal = (sums if restriction is None else restriction.T @ sums @ restriction)[:-1]
        title, brief = _("solving the normal equations"), _("normal equations")
        return (*findings, judged("normal_equations", title, brief, np.linalg.solve, normal))
