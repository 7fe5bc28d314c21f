"""The floating-point path. What it loses is its own failure, so it never fails the fit."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

import numpy as np

from exactfit.check.conditioning import Conditioning
from exactfit.check.report import Finding
from exactfit.i18n import _, ngettext
from exactfit.numbers.columns import Array
from exactfit.numbers.matrix import Matrix
from exactfit.numbers.precision import FIRST_BITS
from exactfit.numbers.value import Value
from exactfit.solve.observations import Observations
from exactfit.solve.regression import Regression

_FLOAT_DIGITS = 15


def _floats(matrix: Matrix) -> Array:
    return np.array([float(ball) for ball in matrix.balls(2 * FIRST_BITS).entries()]).reshape(matrix.shape)


def _design(fit: Regression, source: Observations) -> tuple[Array, Array]:
    form = fit.scale
    design = np.empty((source.n, len(form.terms)), order="F")
    for place, term in enumerate(form.terms):
        (design[:, place],) = source.rows.floats([term])
    target, weight = source.rows.floats([form.target, source.weight])
    if source.weight != 1:
        design *= np.sqrt(weight)[:, None]
        target = target * np.sqrt(weight)
    return design, target


def float_findings(fit: Regression, conditioning: Conditioning) -> tuple[Finding, ...]:
    """The rank was settled exactly, so floats solve only for the coefficients that the data decide."""
    start, along = (
        None if part is None else _floats(part)
        for part in (fit.solution.start, fit.solution.fitted_directions)
    )

    def judged(name: str, title: str, solve: Callable[..., Array], matrix: Array, right: Array) -> Finding:
        with suppress(np.linalg.LinAlgError):
            if np.isfinite(matrix).all() and np.isfinite(right).all():
                solved = solve(matrix, right)
                solved = solved if start is None else start[:, 0] + along @ solved
                if np.isfinite(solved).all():
                    digits = conditioning.digits_right(
                        [Value.of(Fraction(x)) for x in solved.tolist()], _FLOAT_DIGITS
                    )
                    text = ngettext(
                        "{path} gets {n} digit right", "{path} gets {n} digits right", digits, path=title
                    )
                    return Finding(name, None, text, digits)
        return Finding(name, None, _("{path} overflows or sees a singular matrix", path=title), 0)

    findings = []
    with np.errstate(all="ignore"):
        if isinstance(fit.source, Observations):
            design, target = _design(fit, fit.source)
            if start is not None:
                design, target = design @ along, target - design @ start[:, 0]
            gram, right = design.T @ design, design.T @ target
            findings.append(
                judged(
                    "lstsq", _("NumPy's lstsq"), lambda *system: np.linalg.lstsq(*system)[0], design, target
                )
            )
        else:
            gram, right = _floats(fit.system.gram), _floats(fit.system.right)[:, 0]
            if start is not None and along is not None:
                gram, right = along.T @ gram @ along, along.T @ (right - gram @ start[:, 0])
        findings.append(
            judged("normal_equations", _("solving the normal equations"), np.linalg.solve, gram, right)
        )
    return tuple(findings)
