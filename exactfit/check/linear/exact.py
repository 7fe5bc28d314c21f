"""The exact path: from the rows, the gradient is zero and the RSS as stated; the point is a minimum."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import sympy
from flint import arb, arb_mat, fmpq, fmpq_mat

from exactfit.check.linear.modular import residues_vanish
from exactfit.check.report import Finding
from exactfit.errors import ExactFitError
from exactfit.estimators.linear.regression import Regression
from exactfit.i18n import _
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.precision import ladder, working
from exactfit.numbers.value import Value
from exactfit.problem.rows import Rows

_MOST_EXACT_CELLS = 20_000
_TIGHT = 2.0**-70  # an enclosure wider than this share of its terms would pass a wrong answer too
_MOST_BITS = 8192


def exact_findings(fit: Regression) -> tuple[Finding, ...]:
    definite = is_definite(fit.solution.reduced_gram)
    if not definite:
        minimum = _("The Hessian is not proved positive definite.")
    elif fit.underdetermined:
        minimum = _(
            "The RSS grows in every direction that leaves the family of solutions, so all of them are minima."
        )
    else:
        minimum = _("The Hessian is positive definite, so this is the one minimum.")
    return (_gradient(fit), Finding("hessian", definite, minimum), *constraint_findings(fit))


def constraint_findings(fit: Regression) -> list[Finding]:
    if not fit.constraints:
        return []
    solution = ValueMatrix.column(fit.particular)
    misses = ((ValueMatrix.of([each.row]) @ solution)[0, 0] - each.value for each in fit.constraints)
    zeros = [miss.is_zero() for miss in misses]
    if False in zeros:
        return [Finding("constraints", False, _("A constraint does not hold."))]
    nearly = _("The constraints hold to the working precision; exact equality is undecided.")
    return [Finding("constraints", True, _("The constraints hold.") if all(zeros) else nearly)]


def fitted_directions(fit: Regression) -> ValueMatrix:
    return fit.solution.fitted_directions or ValueMatrix.identity(len(fit.scale.terms))


def symbolic_finding(fit: Regression) -> Finding:
    """For symbols whose sample values lie outside the problem's domain, where no ball can be had."""
    source, form = fit.source, fit.scale
    if fit.problem.over:  # an integral with the solution put in has only a ball
        multiples = ValueMatrix.column([*(-value for value in fit.particular), Value.of(1)])
        slopes = (fit.sums.block(form.terms, [*form.terms, form.target]) @ multiples).T
    else:
        residual = source.weight * form.residual
        slopes = ValueMatrix.of([[source.total(term * residual, fit.values) for term in form.terms]])
    forms = [entry.form for entry in (slopes @ fitted_directions(fit)).entries()]
    from exactfit.numbers.closed_forms.simplify import proves_zero

    if all(each is not None and proves_zero(each) for each in forms):
        return Finding("gradient", True, _("The gradient of the RSS is zero for all values of the symbols."))
    return Finding("gradient", False, _("The gradient of the RSS is not proved zero."))


def _gradient(fit: Regression) -> Finding:
    source, form, along = fit.source, fit.scale, fitted_directions(fit)
    # Along the free directions too the RSS must not change.
    directions = (
        ValueMatrix.of([[*left, *right] for left, right in zip(along.rows(), fit.free.rows(), strict=True)])
        if fit.free.shape[1]
        else along
    )
    exprs = [*form.terms, form.target, source.weight]
    known = [value.known for value in (*fit.particular, fit.rss)]
    rational = directions.known is not None and None not in known
    ok: bool | None = None
    text: str
    if (rows := source.rows) and rational and all(map(rows.is_rational, exprs)):
        columns = [rows.scaled(expr) for expr in exprs]
        if rows.n * len(exprs) <= _MOST_EXACT_CELLS:
            ok = _rational_gradient(rows, exprs, known, directions.known)
            text = _("From the rows, the gradient of the RSS is exactly zero.")
        elif None not in columns:
            ok = residues_vanish(columns, known, directions.known)  # type: ignore[arg-type]
            text = _("From the rows, the gradient of the RSS is zero modulo two primes; the table is long.")
    if ok is None:
        ok, text = _enclosed_gradient(fit, directions)
    if ok is None:
        return Finding("gradient", None, _("The gradient of the RSS could not be enclosed tightly."))
    if not ok:
        text = _("The gradient of the RSS is not zero at the solution, or the RSS is not as stated.")
    elif fit.sums.matrix.from_symbols:
        text = _("{findings} The symbols were given sample values.", findings=text)
    return Finding("gradient", ok, text)


def _rational_gradient(
    rows: Rows, exprs: Sequence[sympy.Expr], known: Sequence[fmpq], directions: fmpq_mat
) -> bool:
    *terms, target, weight = (rows.forms(expr) for expr in exprs)
    design = fmpq_mat([list(term) for term in terms])
    numerators, scale = fmpq_mat([known[:-1]]).numer_denom()  # so that no row has to reduce a long fraction
    residuals = target * scale - np.array((fmpq_mat(numerators) * design).entries())
    weighted = weight * residuals
    gradient = fmpq_mat([list(weighted)]) * design.transpose()
    return not any((gradient * directions).entries()) and (weighted * residuals).sum() == known[-1] * scale**2


def _enclosed_gradient(fit: Regression, directions: ValueMatrix) -> tuple[bool | None, str]:
    """Each component must hold zero, in a ball that is tight beside the terms that cancel in it."""
    for bits in ladder(0, min(_MOST_BITS, fit.rss.most_bits)):
        with working(bits):
            slopes, rss, text = _gradient_balls(fit, bits)
            along = directions.balls(bits)
            reach = arb_mat(*directions.shape, [abs(entry) for entry in along.entries()])
            squares = fit.system.squares.ball(bits) + sum(
                (
                    fit.system.gram[j, j].ball(bits) * value.ball(bits) * value.ball(bits)
                    for j, value in enumerate(fit.particular)
                ),
                arb(0),
            )
            sizes = [
                (abs(fit.system.gram[j, j].ball(bits) * squares)).abs_upper().sqrt()
                for j in range(len(slopes))
            ]
            balls = [*(arb_mat([slopes]) * along).entries(), rss - fit.rss.ball(bits)]
            scales = [*(arb_mat([sizes]) * reach).entries(), squares]
            if not all(ball.contains(0) for ball in balls):
                return False, text
            decided = [*range(fit.estimated), -1]  # a free direction's terms may all be zero
            if all(balls[j].rad() <= _TIGHT * scales[j].abs_upper() for j in decided):
                return True, text
    return None, text


def _gradient_balls(fit: Regression, bits: int) -> tuple[list[arb], arb, str]:
    """Σ w·term·residual for each term, and Σ w·residual²."""
    source, form = fit.source, fit.scale
    residual = form.response - form.predictor
    if source.rows:
        totals = np.array([arb(0)] * (len(form.terms) + 1))
        for block in source.rows.blocks():
            *terms, target, weight = block.balls([*form.terms, form.target, source.weight])
            residuals = target - sum(
                term * value.ball(bits) for term, value in zip(terms, fit.particular, strict=True)
            )
            weighted = residuals if source.weight == 1 else weight * residuals
            totals += [np.dot(column, weighted) for column in (*terms, residuals)]
        text = _("From the rows, the gradient of the RSS is zero within tight proved bounds.")
        return list(totals[:-1]), totals[-1], text
    if fit.problem.over and (integrals := _residual_integrals(fit, residual)):
        *slopes, rss = (value.ball(bits) for value in integrals)
        return slopes, rss, _("The residual is orthogonal to every term, within tight proved bounds.")
    exprs, multiples = [*form.terms, form.target], [*(-value for value in fit.particular), Value.of(1)]
    return (
        (fit.sums.block(form.terms, exprs) @ ValueMatrix.column(multiples)).balls(bits).entries(),
        fit.sums.squares(exprs, multiples).ball(bits),
        _("From the sums, the gradient of the RSS is zero within tight proved bounds."),
    )


def _residual_integrals(fit: Regression, residual: sympy.Expr) -> list[Value] | None:
    try:
        return [
            fit.source.total(fit.source.weight * part * residual, fit.values)
            for part in (*fit.scale.terms, residual)
        ]
    except ExactFitError:  # too many waves for Arb, which the sums took by parts
        return None


def is_definite(gram: ValueMatrix) -> bool:
    for bits in ladder(0, gram.most_bits):
        with working(bits):
            if is_positive_definite(gram.balls(bits).tolist()):
                return True
    return False


def is_positive_definite(rows: Sequence[Sequence[arb]]) -> bool:
    """Proved for a symmetric matrix: a corner is positive definite, and so is its Schur complement."""
    if len(rows) <= 1:
        return all(row[0] > 0 for row in rows)
    half = len(rows) // 2
    corner = [row[:half] for row in rows[:half]]
    if not is_positive_definite(corner):
        return False
    side = arb_mat([row[half:] for row in rows[:half]])
    rest = arb_mat([row[half:] for row in rows[half:]]) - side.transpose() * arb_mat(corner).solve(
        side, nonstop=True
    )
    return is_positive_definite(rest.tolist())
