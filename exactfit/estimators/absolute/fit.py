"""The fit of a linear model by least absolute deviations."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import sympy
from flint import fmpq, fmpq_mat

from exactfit.errors import ModelError, OptionError, UndecidedError
from exactfit.estimators.absolute.optima import extreme_vertices, polygon
from exactfit.estimators.absolute.simplex import Programme, Vertex, column, pivot_columns
from exactfit.estimators.estimate import Estimate
from exactfit.estimators.feasibility import UNSETTLED, Limits
from exactfit.estimators.linear.normal import solution_set
from exactfit.estimators.linear.regression import Regression
from exactfit.i18n import _
from exactfit.model import LinearForm
from exactfit.numbers.functions import Abs
from exactfit.numbers.value import Value, total
from exactfit.problem.constraints import Constraint
from exactfit.problem.problem import Problem
from exactfit.problem.rows import Rows
from exactfit.problem.sources.observations import Observations
from exactfit.problem.sums import Sums
from exactfit.syntax.printing import ordered, plain


def _linear_form(problem: Problem) -> LinearForm:
    if problem.over is not None or problem.data is None:
        raise OptionError(_("Absolute deviations need a table of data; they do not go with {@over}."))
    if problem.symbols:
        raise OptionError(_("Absolute deviations need numbers; they do not go with {@symbols}."))
    form = problem.model.linear
    if form is None or form.change != "none":
        raise ModelError(
            _(
                "Absolute deviations are for models that are linear in their parameters as they are "
                "written, such as y = a + b*x or 1/y = a + b*x. {model} is not.",
                model=problem.model.text,
            )
        )
    return form


class AbsoluteFit(Estimate):
    """The least Σ w·|residual|. `corners` are optimal vertices, and the first is the one reported."""

    kind, label, minimised = "absolute", _("least absolute deviations"), "sad"
    no_inference = _("least-squares inference does not apply to absolute deviations")
    scale: LinearForm
    source: Observations

    def __init__(self, problem: Problem) -> None:
        form = _linear_form(problem)
        self.problem, self.scale, self.source = problem, form, _observations(problem, form)
        rows = self.source.rows
        self.weights, self.targets, *columns = (
            _rational_column(rows, expr) for expr in (self.source.weight, form.target, *form.terms)
        )
        self.design = fmpq_mat(columns).transpose()
        self.sums = Sums.of(self.source, form.basis)
        self._regression = Regression(problem, self.sums)
        self.constraints = self._regression.constraints
        self.rank, self.estimated = self._regression.rank, self._regression.estimated
        self._origin, self._directions = _allowed_points(self.constraints, len(form.terms))
        weighted = fmpq_mat([[w * x for w, x in zip(self.weights, each, strict=True)] for each in columns])
        self._rows = weighted.transpose() * self._directions
        remainders = self._residuals_at(self._origin.entries())
        self._remainders = [w * y for w, y in zip(self.weights, remainders, strict=True)]
        programme, axes = self._programme(self._rows, self._remainders)
        vertices = self._optimal_vertices(programme, axes)
        self.corners = [self._coefficients_at(vertex, axes) for vertex in vertices]
        # Else `corners` holds only those at which each coefficient is least and greatest.
        self.all_corners_known = self.unique or self.estimated <= 2
        self.vertex, self.minimum = vertices[0], vertices[0].total
        self._settle([Value.of(entry) for entry in self.corners[0]], self._regression.free)
        self.rss = self.rss_at(self.particular)

    def rss_at(self, coefficients: Sequence[Value]) -> Value:
        return self._regression.rss_at(coefficients)

    @property
    def loss(self) -> sympy.Expr:
        return self.source.weight * Abs(self.scale.residual)

    def _programme(self, rows: fmpq_mat, target: Sequence[fmpq]) -> tuple[Programme, fmpq_mat]:
        """The programme over independent directions, and those directions among the coefficients."""
        kept, width = pivot_columns(rows), rows.ncols()
        chosen = fmpq_mat(width, len(kept), [int(j == k) for j in range(width) for k in kept])
        return Programme(rows * chosen, target), self._directions * chosen

    def _coefficients_at(self, vertex: Vertex, axes: fmpq_mat) -> list[fmpq]:
        return list((self._origin + axes * column(vertex.point)).entries())

    def _optimal_vertices(self, programme: Programme, axes: fmpq_mat) -> list[Vertex]:
        found = extreme_vertices(programme, programme.solve(), axes.tolist())
        return polygon(programme, found[0], found[1]) if programme.size == 2 and len(found) > 1 else found

    @cached_property
    def residuals(self) -> list[fmpq]:
        return self._residuals_at(self.corners[0])

    def _residuals_at(self, point: Sequence[fmpq]) -> list[fmpq]:
        return list((column(self.targets) - self.design * column(point)).entries())

    @property
    def sad(self) -> Value:
        return Value.of(self.minimum)

    def deviations(self, coefficients: Sequence[Value]) -> Value:
        """Σ w·|residual| at other coefficients. Those that are not known yet are very long fractions."""
        point = [value.known for value in coefficients]
        if any(entry is None for entry in point):
            return self.source.total(self.loss, dict(zip(self.scale.coefficients, coefficients, strict=True)))
        return total(w * abs(e) for w, e in zip(self.weights, self._residuals_at(point), strict=True))

    @cached_property
    def dual(self) -> list[fmpq]:
        """u with |u| ≤ w, orthogonal to the terms (up to the constraints), that proves the minimum."""
        return [w * u for w, u in zip(self.weights, self.vertex.dual, strict=True)]

    @cached_property
    def counterpart(self) -> Regression:
        """The least-squares fit of the same problem."""
        return Regression(self.problem) if self.problem.sigma else self._regression

    def optimum_within(self, limits: Limits) -> list[Value] | None:
        """|β − low| + |β − high| is least between the two, so two more rows ask for each interval."""
        bounds: dict[int, tuple[fmpq, fmpq]] = {}
        for place, *pair in limits:
            low, high = (end.rational for end in pair)
            if low is None or high is None:
                raise UndecidedError(UNSETTLED)
            earlier = bounds.get(place, (low, high))
            bounds[place] = max(earlier[0], low), min(earlier[1], high)
        if any(low > high for low, high in bounds.values()):
            return None
        ends = [(place, end) for place, pair in bounds.items() for end in pair]
        point, reached = self.corners[0], self.minimum
        if not self.unique or self.underdetermined:
            directions = self._directions.tolist()
            programme, axes = self._programme(
                fmpq_mat([*self._rows.tolist(), *(directions[place] for place, _end in ends)]),
                [*self._remainders, *(end - self._origin[place, 0] for place, end in ends)],
            )
            vertex = programme.solve()
            point = self._coefficients_at(vertex, axes)
            reached = vertex.total - sum(abs(end - point[place]) for place, end in ends)
        inside = all(low <= point[place] <= high for place, (low, high) in bounds.items())
        return list(map(Value.of, point)) if inside and reached == self.minimum else None

    @property
    def has_constant(self) -> bool:
        return self._regression.has_constant

    @property
    def fits_constant(self) -> bool:
        return self._regression.fits_constant

    @property
    def notes(self) -> tuple[str, ...]:
        notes = [
            *super().notes,
            _("The sum of absolute deviations is minimised, so least-squares inference does not apply."),
        ]
        if not self.unique:
            notes.append(_("The optimum is not unique. The figures belong to one optimal vertex."))
        if self.underdetermined:
            notes.append(_("The terms are linearly dependent, so the data do not determine every parameter."))
        return tuple(notes)


def _observations(problem: Problem, form: LinearForm) -> Observations:
    """A standard deviation divides the residual itself, not its square."""
    source = problem.observations(form)
    if problem.sigma is None:
        return source
    root = sympy.powdenest(sympy.sqrt(problem.observation_weight(form)), force=True)
    weight = root if root == 1 / problem.sigma.expr else Abs(root)
    return Observations(source.rows, problem.count * weight, source.notes)


def _rational_column(rows: Rows, expr: sympy.Expr) -> list[fmpq]:
    if (scaled := rows.scaled(expr)) is not None:
        return scaled.cells()
    cells = []
    for row in range(rows.n):
        if (cell := rows.value(expr, row).rational) is None:
            message = _(
                "{place}: {term} is not a rational number. Absolute deviations need rational terms; "
                "put its decimals in a column of their own.",
                place=rows.data.place(row),
                term=plain(ordered(expr)),
            )
            raise ModelError(message)
        cells.append(cell)
    return cells


def _allowed_points(constraints: Sequence[Constraint], width: int) -> tuple[fmpq_mat, fmpq_mat]:
    """A point that meets the constraints, and columns that span the moves that keep them."""
    rows = [[entry.rational for entry in (*each.row, each.value)] for each in constraints]
    for each, row in zip(constraints, rows, strict=True):
        if any(entry is None for entry in row):
            raise ModelError(
                _(
                    "Absolute deviations need rational numbers, and {constraint} holds others.",
                    constraint=each.text,
                )
            )
    origin, directions = solution_set(rows, width)
    return origin.known, directions.known
