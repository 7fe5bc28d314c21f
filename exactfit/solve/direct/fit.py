"""The fit that minimises the sum of squares on the model's own scale."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import sympy
from flint import arb_mat

from exactfit.errors import DataError, ExactFitError, ModelError, OptionError
from exactfit.i18n import _
from exactfit.model import Scale
from exactfit.model.scale import FITTED
from exactfit.numbers.matrix import Matrix
from exactfit.numbers.precision import working
from exactfit.numbers.value import Effort, Value, value_of
from exactfit.solve.direct import proof
from exactfit.solve.direct.exactness import exact_point
from exactfit.solve.direct.iteration import Descent, descents
from exactfit.solve.direct.objective import Objective
from exactfit.solve.direct.search import linear_places
from exactfit.solve.direct.starts import Start, read_start, starts
from exactfit.solve.direct.substitution import eliminated
from exactfit.solve.estimate import Estimate
from exactfit.solve.observations import Observations
from exactfit.solve.problem import Problem
from exactfit.solve.regression import Regression
from exactfit.solve.sums import Sums

_MOST_ROWS_FOR_LONG_SEARCH = 1000  # for the digits of a number that may be zero


def fit_direct(problem: Problem, start: Mapping[str, object] | None = None) -> Estimate:
    given, form = read_start(start, problem.model), problem.model.linear
    if form is not None and form.change == "none":
        return _AlreadyLinear(problem)
    if problem.over is not None or problem.data is None:
        raise OptionError(
            _("For a nonlinear model, --direct needs a table of data; it does not go with --over.")
        )
    if problem.symbols:
        raise OptionError(_("For a nonlinear model, --direct needs numbers; it does not go with --symbols."))
    return DirectFit(problem, given)


class _AlreadyLinear(Regression):
    @property
    def notes(self) -> tuple[str, ...]:
        note = _("The model is linear, so the normal equations give its global minimum with no iteration.")
        return (*super().notes, note)


@dataclass(frozen=True)
class Attempt:
    """One descent, and either the minimum that it led to or why none was proved."""

    start: Start
    descent: Descent
    minimum: proof.Minimum | None
    failure: str | None = None


class DirectFit(Estimate):
    method = "direct"
    source: Observations

    def __init__(self, problem: Problem, given: Mapping[str, Value]) -> None:
        model, self.problem, self.given = problem.model, problem, given
        same = {parameter: parameter for parameter in model.parameters}
        self.scale = Scale(model.left.expr, model.right.expr, model.parameters, same, same, FITTED, "none")
        source = problem.source(self.scale)
        assert isinstance(source, Observations)
        basis = tuple(dict.fromkeys((sympy.S.One, model.left.expr)))
        self.source, self.sums = source, Sums(basis, source.sums(basis), source)
        self.eliminated = eliminated(problem)
        unknowns = tuple(parameter for parameter in model.parameters if parameter not in self.eliminated)
        self.rank, self.estimated, self.free = len(same), len(unknowns), Matrix.of([[]] * len(same))
        if source.n < len(unknowns):
            raise DataError(
                _(
                    "--direct needs as many rows as parameters: {count}, not {rows}.",
                    count=len(unknowns),
                    rows=source.n,
                )
            )
        with np.errstate(all="ignore"):
            curve, *operations = (
                each.xreplace(self.eliminated) for each in (model.right.expr, *model.right.operations)
            )
            self.objective = Objective(source, model.left.expr, curve, unknowns, operations)
            self.attempt = self._best_attempt(starts(self.objective, given, self.counterpart))
        self.minimum = self.attempt.minimum
        self.unknowns, rss = self._solution()
        self.particular = [value_of(self.eliminated.get(each, each), self.unknowns) for each in same]
        self.rss = rss or source.total(source.weight * (model.left.expr - model.right.expr) ** 2, self.values)

    @cached_property
    def counterpart(self) -> Regression | None:
        """The linearised fit, if the model has one on these data."""
        try:
            return Regression(self.problem)
        except ExactFitError:
            return None

    def _best_attempt(self, points: Iterable[Start]) -> Attempt:
        attempts = []
        for start in points:
            attempts.append(latest := self._from(start))
            # A linearised start can put a pole among the data, and the minimum beside it is then a poor one.
            poor = start.origin == "linearised" and latest.descent.costs[-1] > self.objective.spread / 2
            if latest.minimum and not poor:
                break
        if attempts:
            return min(attempts, key=lambda each: (not each.minimum, float(f"{each.descent.costs[-1]:.8g}")))
        if all(unknown.name in self.given for unknown in self.objective.unknowns):
            raise OptionError(
                _("At the starting values the model has no finite value in some row. Try others.")
            )
        raise ModelError(
            _(
                "No starting values were found at which the model has a finite value in every row. "
                "Look for a logarithm or a power of a negative number, or give --start."
            )
        )

    def _from(self, start: Start) -> Attempt:
        failed = []
        for descent in descents(self.objective, start.floats):
            try:
                return Attempt(start, descent, proof.prove(self.objective, descent.points[-1].tolist()))
            except proof.Unproved as unproved:
                reason = unproved.reason if descent.converged else proof.NO_CONVERGENCE
                failed.append(Attempt(start, descent, None, reason))
        return min(failed, key=lambda each: each.descent.costs[-1])

    def _solution(self) -> tuple[dict[sympy.Expr, Value], Value | None]:
        """The unknowns, and the sum of squares where it is known without summing."""
        unknowns, minimum = self.objective.unknowns, self.minimum
        if minimum is None:
            reason = _("no minimum was proved: {reason}", reason=self.attempt.failure)
            missing = Value.undefined(reason, undecided=True)
            return dict.fromkeys(unknowns, missing), missing
        if exact := exact_point(minimum, self.counterpart):
            return dict(zip(unknowns, exact[0], strict=True)), exact[1]
        point = Matrix(
            (len(unknowns), 1),
            lambda bits: arb_mat([[x] for x in minimum.balls(bits)]),
            _no_form,
            self._effort,
        )
        with working(minimum.bits):
            # Jᵀ·W·residuals = 0 with a square and regular J leaves no residual.
            regular = all(pivot > 0 for pivot in proof.elimination_pivots(minimum.over_box.gram))
        interpolates = regular and self.source.n == len(unknowns)
        return dict(zip(unknowns, point.entries(), strict=True)), Value.of(0) if interpolates else None

    @property
    def _effort(self) -> Effort:
        return Effort.SLOW if self.source.n <= _MOST_ROWS_FOR_LONG_SEARCH else Effort.VAST

    @cached_property
    def unit_covariance(self) -> Matrix:
        """(JᵀWJ)⁻¹, carried through the constraints to the parameters that they fix."""
        unknowns, minimum = self.objective.unknowns, self.minimum
        if minimum is None:
            return Matrix.of([self.particular] * len(self.particular))
        inverse = Matrix(
            (len(unknowns), len(unknowns)),
            lambda bits: proof.inverse(self.objective.enclose(minimum.balls(bits), curvature=False).gram),
            _no_form,
            self._effort,
        )
        if not self.eliminated:
            return inverse
        formulas = [self.eliminated.get(each, each) for each in self.scale.coefficients]
        slopes = Matrix.of([[value_of(each.diff(by), self.unknowns) for by in unknowns] for each in formulas])
        return slopes @ inverse @ slopes.T

    @property
    def has_constant(self) -> bool:
        return True  # a nonlinear model has no span of terms, and its R² is by custom the centred one

    @cached_property
    def contains_null_model(self) -> bool:
        """With the other parameters at 0 or 1, one of them is a free level: a·x^b at b = 0."""
        objective = self.objective
        linear = [objective.unknowns[place] for place in linear_places(objective)]
        levels = (
            (
                kept,
                objective.curve.xreplace(
                    {
                        each: sympy.S.Zero if each in linear else rest
                        for each in objective.unknowns
                        if each != kept
                    }
                ),
            )
            for kept in objective.unknowns
            for rest in (sympy.S.Zero, sympy.S.One)
        )
        return any(
            level.free_symbols == {kept} and level.is_finite is not False and not level.has(sympy.zoo)
            for kept, level in levels
        )

    @property
    def notes(self) -> tuple[str, ...]:
        notes = list(self.source.notes)
        if self.problem.constraints:
            notes.append(_("Subject to: {constraints}.", constraints="; ".join(self.problem.constraints)))
        if self.minimum is None:
            return (
                *notes,
                _("NOT PROVED: {reason}. Other values for --start may help.", reason=self.attempt.failure),
            )
        return (
            *notes,
            _(
                "The sum of squares is minimised directly. The minimum is proved, but it is local: other starting values may lead to another."
            ),
            _(
                "Standard errors come from the Jacobian, so they, the tests and the intervals are approximate inference."
            ),
        )


def _no_form(row: int, column: int) -> None:
    return None
