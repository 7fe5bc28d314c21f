"""The fit that minimises the sum of squares on the model's own scale."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import islice, product

import numpy as np
import sympy
from flint import arb_mat

from exactfit.errors import DataError, ExactFitError, OptionError
from exactfit.estimators.estimate import Estimate
from exactfit.estimators.linear.regression import Regression
from exactfit.estimators.nonlinear import proof
from exactfit.estimators.nonlinear.attempts import best_attempt
from exactfit.estimators.nonlinear.exactness import exact_part
from exactfit.estimators.nonlinear.objective import Objective
from exactfit.estimators.nonlinear.search import linear_places
from exactfit.estimators.nonlinear.starts import read_start
from exactfit.estimators.nonlinear.substitution import eliminated
from exactfit.i18n import _
from exactfit.numbers.enclosed import Effort
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.precision import working
from exactfit.numbers.value import Value, value_of
from exactfit.problem.problem import Problem
from exactfit.problem.sources.observations import Observations
from exactfit.problem.sums import Sums
from exactfit.problem.trivial import trivial_solution_error

_MOST_ROWS_FOR_LONG_SEARCH = 1000  # for the digits of a number that may be zero
_MOST_LEVELS = 32
_UNPROVED = Value.undefined(_("no minimum was proved"), undecided=True)
_LOCAL = _(
    "The sum of squares is minimised directly. The minimum is proved, but it is local: "
    "other starting values may lead to another."
)
_APPROXIMATE = _("Standard errors come from the Jacobian, so tests and intervals are approximate inference.")


def fit_direct(problem: Problem) -> Estimate:
    given, form = read_start(problem.request.start or {}, problem.model), problem.model.linear
    if form is not None and form.change == "none":
        return _AlreadyLinear(problem)
    if problem.over is not None or problem.data is None:
        raise OptionError(
            _("For a nonlinear model, {@direct=True} needs a table of data; it does not go with {@over}.")
        )
    if problem.symbols:
        raise OptionError(
            _("For a nonlinear model, {@direct=True} needs numbers; it does not go with {@symbols}.")
        )
    return DirectFit(problem, given)


class _AlreadyLinear(Regression):
    @property
    def notes(self) -> tuple[str, ...]:
        note = _("The model is linear, so the normal equations give its global minimum with no iteration.")
        return (*super().notes, note)


class DirectFit(Estimate):
    kind, label, is_global = "direct", _("direct fit"), False
    source: Observations

    def __init__(self, problem: Problem, given: Mapping[str, Value]) -> None:
        model, self.problem, self.given = problem.model, problem, given
        self.scale, parameters = model.own_scale, model.parameters
        self.source = problem.observations(self.scale)
        self.sums = Sums.of(self.source, (sympy.S.One, self.scale.response))
        self.eliminated = eliminated(problem)
        self.rank = len(parameters)
        self.estimated = len(parameters) - len(self.eliminated)
        with np.errstate(all="ignore"):
            self.objective = self._objective()
            self.attempt = best_attempt(self.objective, given, self.counterpart)
            self.minimum = self.attempt.minimum
            self.unknowns, rss = self._solution()
        self._settle([value_of(self.eliminated.get(each, each), self.unknowns) for each in parameters])
        self.rss = rss or self.rss_at(self.particular)

    def _objective(self) -> Objective:
        if self.source.n < self.estimated:
            message = _(
                "{@direct=True} needs at least as many rows as parameters: {count}, not {rows}.",
                count=self.estimated,
                rows=self.source.n,
            )
            raise DataError(message)
        model = self.problem.model
        formulas = (self.scale.predictor, *model.left.operations, *model.right.operations)
        curve, *operations = (each.xreplace(self.eliminated) for each in formulas)
        unknowns = tuple(each for each in self.scale.coefficients if each not in self.eliminated)
        zeros = dict.fromkeys(unknowns, sympy.S.Zero)
        if model.implicit and curve.xreplace(zeros) == self.scale.response:
            raise trivial_solution_error(model, zeros)
        return Objective(self.source, self.scale.response, curve, unknowns, operations)

    @cached_property
    def counterpart(self) -> Regression | None:
        """The linearised fit, if the model has one on these data."""
        try:
            return Regression(self.problem)
        except ExactFitError:
            return None

    def _solution(self) -> tuple[dict[sympy.Expr, Value], Value | None]:
        """The unknowns, and the sum of squares where it is known without summing."""
        unknowns, minimum = self.objective.unknowns, self.minimum
        if minimum is None:
            return dict.fromkeys(unknowns, _UNPROVED), _UNPROVED
        exact = exact_part(minimum, self.counterpart)
        point = self.enclosed((len(unknowns), 1), lambda bits: arb_mat([[x] for x in minimum.balls(bits)]))
        with working(minimum.bits):
            # Jᵀ·W·residuals = 0 with a square and regular J leaves no residual.
            regular = all(pivot > 0 for pivot in proof.elimination_pivots(minimum.over_box.gram))
        rss = Value.of(0) if regular and self.source.n == len(unknowns) else exact.rss
        return {**dict(zip(unknowns, point.entries(), strict=True)), **exact.values}, rss

    def enclosed(self, shape: tuple[int, int], enclosure: Callable[[int], arb_mat]) -> ValueMatrix:
        """A matrix with no closed form, whose every enclosure costs a pass over the rows."""
        effort = Effort.SLOW if self.source.n <= _MOST_ROWS_FOR_LONG_SEARCH else Effort.VAST
        return ValueMatrix(shape, enclosure, lambda row, column: None, effort)

    @cached_property
    def unit_covariance(self) -> ValueMatrix:
        """(JᵀWJ)⁻¹, carried through the constraints to the parameters that they fix."""
        unknowns, minimum = self.objective.unknowns, self.minimum
        if minimum is None:
            return ValueMatrix.of([[_UNPROVED] * self.rank] * self.rank)
        inverse = self.enclosed(
            (len(unknowns), len(unknowns)),
            lambda bits: proof.inverse(self.objective.enclose(minimum.balls(bits), curvature=False).gram),
        )
        if not self.eliminated:
            return inverse
        formulas = [self.eliminated.get(each, each) for each in self.scale.coefficients]
        slopes = ValueMatrix.of(
            [[value_of(each.diff(by), self.unknowns) for by in unknowns] for each in formulas]
        )
        return slopes @ inverse @ slopes.T

    @property
    def has_constant(self) -> bool:
        return True  # a nonlinear model has no span of terms, and its R² is by custom the centred one

    @cached_property
    def contains_null_model(self) -> bool:
        """With the other parameters at 0 or 1, one of them is a free level: a·x^b at b = 0."""
        curve, unknowns = self.objective.curve, self.objective.unknowns
        linear = [unknowns[place] for place in linear_places(self.objective)]
        for kept in linear or unknowns:
            others = [each for each in unknowns if each != kept and each not in linear]
            zeros = {each: sympy.S.Zero for each in linear if each != kept}
            for numbers in islice(product((sympy.S.Zero, sympy.S.One), repeat=len(others)), _MOST_LEVELS):
                level = curve.xreplace({**zeros, **dict(zip(others, numbers, strict=True))})
                if level.free_symbols == {kept} and not level.has(sympy.zoo):
                    return True
        return False

    @property
    def notes(self) -> tuple[str, ...]:
        notes = list(super().notes)
        if self.minimum is None:
            return (
                *notes,
                _("NOT PROVED: {reason}. Other values for {@start} may help.", reason=self.attempt.failure),
            )
        notes.append(_LOCAL)
        if self.attempt.undercut:
            notes.append(_("A lower sum was seen in floating point, where no minimum could be proved."))
        return (*notes, _APPROXIMATE)
