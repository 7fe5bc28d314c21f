"""Proving a local minimum in ball arithmetic, and narrowing its box to any precision."""

from __future__ import annotations

from collections.abc import Sequence

from flint import arb, arb_mat

from exactfit.estimators.nonlinear.objective import Enclosures, Objective
from exactfit.i18n import _
from exactfit.numbers.precision import FIRST_BITS, working

_PROOF_BITS = (256, 768)  # the second is for very ill-conditioned problems
_GUARD_BITS = 64
_LEAST_BITS = FIRST_BITS + _GUARD_BITS  # tried first on a long table, where it saves a pass over the rows
_LONG_TABLE_ROWS = 1000
_MOST_NEWTON_STEPS = 12

NO_CONVERGENCE = _("the iteration did not converge")
SINGULAR = _("the Hessian is singular or nearly so, as when the data do not determine every parameter")
NOT_SMOOTH = _("the model is not smooth at the last iterate")
NOT_MINIMUM = _("the Hessian is not positive definite at the last iterate")


class Unproved(Exception):
    def __init__(self, reason: str) -> None:
        self.reason = reason


class Minimum:
    """`box` holds exactly one stationary point, and the Hessian is positive definite all over it."""

    def __init__(
        self, objective: Objective, box: list[arb], inner: list[arb], over: Enclosures, bits: int
    ) -> None:
        self.objective, self.box, self.over_box, self.bits = objective, box, over, bits
        self._narrowest = bits, inner

    def balls(self, bits: int) -> list[arb]:
        """Enclosures of the point. Each step of the interval Newton method doubles their digits."""
        with working(bits):  # for its lock
            have, balls = self._narrowest
            while have < bits + _GUARD_BITS:
                have = min(2 * have, bits + 2 * _GUARD_BITS)
                with working(have):
                    balls = self._narrowed(balls)
            self._narrowest = have, balls
            return balls

    def _narrowed(self, balls: list[arb]) -> list[arb]:
        centre = [ball.mid() for ball in balls]
        gradient = self.objective.enclose(centre, curvature=False).gradient
        steps = solved(self.objective.enclose(balls).hessian, gradient).entries()
        moved = (middle - step for middle, step in zip(centre, steps, strict=True))
        return [new if new.rad() < old.rad() else old for new, old in zip(moved, balls, strict=True)]


def solved(matrix: arb_mat, right: arb_mat) -> arb_mat:
    """matrix⁻¹·right for a symmetric matrix, whatever the parameters' units; nan if it may be singular."""
    size = range(matrix.nrows())
    sizes = [abs(matrix[j, j].mid()).rsqrt().mid() for j in size]
    scaling = arb_mat([[sizes[j] if j == k else 0 for k in size] for j in size])
    return scaling * (scaling * matrix * scaling).solve(scaling * right, nonstop=True)


def inverse(matrix: arb_mat) -> arb_mat:
    return solved(matrix, matrix**0)


def elimination_pivots(matrix: arb_mat) -> list[arb]:
    """The ratios of successive leading minors: all positive just when the matrix is positive definite."""
    rows, pivots = matrix.tolist(), []
    while rows:
        (pivot, *top), *rest = rows
        pivots.append(pivot)
        rows = [[x - row[0] * above / pivot for x, above in zip(row[1:], top, strict=True)] for row in rest]
    return pivots


def prove(objective: Objective, point: Sequence[arb]) -> Minimum:
    """The local minimum next to `point`. Raises Unproved."""
    centre = [entry.mid() for entry in point]
    for bits in (_LEAST_BITS, *_PROOF_BITS) if objective.source.n > _LONG_TABLE_ROWS else _PROOF_BITS:
        with working(bits):
            centre, radii, approximate_inverse, gradient = _polished(objective, centre, bits)
            box = [arb(middle, radius) for middle, radius in zip(centre, radii, strict=True)]
            over = objective.enclose(box)
            if not objective.is_smooth_on(box) or not _finite(over.hessian):
                raise Unproved(NOT_SMOOTH)
            # Krawczyk: if the box is mapped into its own interior, it holds exactly one zero of the gradient.
            offsets = arb_mat([[ball - middle] for ball, middle in zip(box, centre, strict=True)])
            contraction = over.hessian**0 - approximate_inverse * over.hessian
            moves = (contraction * offsets - approximate_inverse * gradient).entries()
            image = [middle + move for middle, move in zip(centre, moves, strict=True)]
            inside = all(outer.contains_interior(inner) for outer, inner in zip(box, image, strict=True))
            if inside and all(pivot > 0 for pivot in elimination_pivots(over.hessian)):
                return Minimum(objective, box, image, over, bits)
    raise Unproved(SINGULAR)


def _finite(matrix: arb_mat) -> bool:
    return all(entry.is_finite() for entry in matrix.entries())


def _polished(
    objective: Objective, centre: list[arb], bits: int
) -> tuple[list[arb], list[arb], arb_mat, arb_mat]:
    """Newton's method on midpoints. Gives the point, radii that cover the next step, H⁻¹ and the gradient."""
    tolerance = arb(objective.unit) * arb(2) ** (-bits // 2)
    for _step in range(_MOST_NEWTON_STEPS):
        at = objective.enclose(centre)
        if not _finite(at.hessian):
            raise Unproved(NOT_SMOOTH)
        if not all(pivot > 0 for pivot in elimination_pivots(at.hessian)):
            raise Unproved(NOT_MINIMUM if _is_regular(at.gram) else SINGULAR)
        approximate_inverse = inverse(at.hessian.mid()).mid()
        steps = (approximate_inverse * at.gradient).entries()
        # A parameter's own scale: the change in it that moves the fitted values by one.
        scales = [approximate_inverse[j, j].sqrt().mid() for j in range(len(centre))]
        if all(abs(step) < tolerance * scale for step, scale in zip(steps, scales, strict=True)):
            radii = [(4 * tolerance * scale).mid() for scale in scales]
            return centre, radii, approximate_inverse, at.gradient
        centre = [(middle - step).mid() for middle, step in zip(centre, steps, strict=True)]
    raise Unproved(NO_CONVERGENCE if _is_regular(at.gram) else SINGULAR)


def _is_regular(gram: arb_mat) -> bool:
    """No column of the Jacobian is a combination of the others to within floating-point accuracy."""
    return all(pivot > gram[j, j] * 1e-24 for j, pivot in enumerate(elimination_pivots(gram)))
