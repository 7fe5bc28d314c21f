"""The worked solution of a direct fit."""

from __future__ import annotations

from functools import cache

import sympy

from exactfit.estimators.nonlinear.fit import DirectFit
from exactfit.estimators.nonlinear.objective import Enclosures
from exactfit.estimators.nonlinear.proof import Minimum, solved
from exactfit.explain import formulas as f
from exactfit.explain import residuals
from exactfit.explain.derivation.base import Derivation
from exactfit.explain.derivation.notation import MOST_UNKNOWNS, Term, braced
from exactfit.explain.display import decimals
from exactfit.explain.estimators.nonlinear import comparison, iterate_row, last_iterate, starting_point
from exactfit.explain.signs import RSS, stated
from exactfit.explain.steps import (
    Block,
    Chains,
    Content,
    Paragraph,
    Step,
    Table,
    chain,
    elided,
    listed,
    paragraph,
)
from exactfit.explain.tables import coefficient_table
from exactfit.i18n import _, joined
from exactfit.numbers.digits import power_of_ten_above
from exactfit.numbers.functions import Switch, corner
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.precision import FIRST_BITS, working
from exactfit.numbers.value import Value, value_of
from exactfit.syntax.nodes import Numeral

_MOST_ITERATES = {"brief": 6, "normal": 12, "full": 40}
_LARGEST_PRINTED_MATRIX = 5
_MOST_RESIDUALS = 60


class DirectDerivation(Derivation):
    title = _("Nonlinear least squares")
    fit: DirectFit

    @property
    def unknowns(self) -> tuple[sympy.Symbol, ...]:
        return self.fit.objective.unknowns

    def solution_steps(self) -> list[Step]:
        steps = [
            Step("rss", _("The sum of squares"), self._criterion()),
            Step("stationarity", _("The stationarity equations"), self._stationarity()),
            Step("gauss-newton", _("The first Gauss–Newton step"), self._first_step()),
            Step("iterations", _("The iterations"), self._iterations()),
        ]
        if self.fit.minimum is None:
            reason = Paragraph(_("No minimum was proved: {reason}.", reason=self.fit.attempt.failure))
            return [*steps, Step("answer", _("Result"), [reason, *last_iterate(self.fit, self.digits)])]
        proof = Step("minimum", _("Why it is a minimum"), self._proof(self.fit.minimum))
        return [*steps, proof, Step("answer", _("Answer"), self._answer()), *self._inference()]

    def _number(self, value: Value) -> f.Formula:
        return decimals(value, self.digits)

    def _matrix(self, matrix: ValueMatrix) -> f.Formula:
        return f.Matrix(*([self._number(entry) for entry in row] for row in matrix.rows()))

    def _criterion(self) -> list[Block]:
        curve, blocks = self.problem.model.right.typed, []
        if self.fit.eliminated:
            curve = curve if self.problem.model.implicit else f.ordered(self.fit.objective.curve)
            fixed = joined(chain(name, f.ordered(formula)) for name, formula in self.fit.eliminated.items())
            blocks = [Paragraph(_("The constraints give {fixed}, which we put into the model.", fixed=fixed))]
        return [
            *blocks,
            Paragraph(_("We minimise the sum of the squared residuals on the model's own scale:")),
            *self.criterion(RSS, f.power(self.notation.error, 2), curve),
        ]

    def _stationarity(self) -> list[Block]:
        equations = []
        for unknown in self.unknowns:
            derivative = self.fit.objective.curve.diff(unknown)
            slope = Term.of(derivative, self.notation.tidy(derivative))
            total = self.notation.weighted_sum(self.notation.error, slope.size)
            equations.append(chain(f.partial(RSS, unknown), f.product(2 if slope.negative else -2, total), 0))
        curve, remarks = self.fit.objective.curve, []
        if curve.has(sympy.Pow) and any(group.curve != curve for group in self.fit.objective.groups):
            remarks.append(
                _("In a row where the base of a power is zero, that power and its derivatives are zero.")
            )
        if any(slope.has(Switch) for slope in self.fit.scale.gradient):
            remarks.append(
                _(
                    "A comparison in brackets is 1 where it holds, and 0 elsewhere. The derivatives exist "
                    "while no row lies at the breakpoint."
                )
            )
        return [
            Paragraph(_("At a minimum, the partial derivatives of the sum are zero:")),
            braced(equations),
            *paragraph(remarks),
            Paragraph(_("We solve these equations by iteration.")),
        ]

    def _first_step(self) -> list[Block]:
        fit, size, start = self.fit, len(self.unknowns), self.fit.attempt.start.values

        @cache
        def at_start(bits: int) -> Enclosures:
            return fit.objective.enclose([value.ball(bits) for value in start], curvature=False)

        gram = fit.enclosed((size, size), lambda bits: at_start(bits).gram)
        right = fit.enclosed((size, 1), lambda bits: -at_start(bits).gradient)
        step = fit.enclosed((size, 1), lambda bits: solved(at_start(bits).gram, -at_start(bits).gradient))
        changes = [f.sub("δ", unknown) for unknown in self.unknowns]
        blocks = [starting_point(fit, self.digits), *self._linearisation(changes)]
        if self.detail != "brief" and size <= MOST_UNKNOWNS:
            blocks += [Paragraph(_("At the starting point:")), self._jacobian_table()]
        if not all(entry.ball(2 * FIRST_BITS).is_finite() for entry in step.entries()):
            return [
                *blocks,
                Paragraph(_("Here these equations have no single solution, so the step is damped.")),
            ]
        if rational := self._rational_step():
            gram, right = rational
            step = gram.solve(right)
        if size <= _LARGEST_PRINTED_MATRIX:
            left = f.product(self._matrix(gram), f.column(changes))
            blocks += [Paragraph(_("The normal equations of the step are")), chain(left, self._matrix(right))]
        moved = (
            chain(
                unknown, f.total(self._number(old), f.Given(self._number(change))), self._number(old + change)
            )
            for unknown, old, change in zip(self.unknowns, start, step.entries(), strict=True)
        )
        return [
            *blocks,
            Paragraph(_("The corrections, and the point to which they lead, are")),
            Chains([chain(name, self._number(x)) for name, x in zip(changes, step.entries(), strict=True)]),
            Chains(list(moved)),
        ]

    def _rational_step(self) -> tuple[ValueMatrix, ValueMatrix] | None:
        """The step's equations for a broken line, whose corrections are often exactly zero."""
        fit, (group, *others) = self.fit, self.fit.objective.groups
        exprs, weight = [*group.slopes, fit.scale.response - group.curve], fit.source.weight
        broken = any(corner(node) is not None for node in group.curve.atoms(sympy.Function))
        rational = all(group.rows.is_rational(expr, self.unknowns) for expr in (*exprs, weight))
        if others or not broken or not rational or fit.source.n > _MOST_RESIDUALS:
            return None
        start = dict(zip(self.unknowns, fit.attempt.start.values, strict=True))
        sums = [[Value.of(fit.source.total(weight * j * k, start).form) for k in exprs] for j in group.slopes]
        return ValueMatrix.of([row[:-1] for row in sums]), ValueMatrix.column([row[-1] for row in sums])

    def _linearisation(self, changes: list[f.Formula]) -> list[Block]:
        jacobian = self.notation.symbol("J", "G")
        weights = [self.notation.symbol("W", "P")] if self.notation.weighted else []
        left = f.times(f.Transposed(jacobian), *weights, jacobian, sympy.Symbol("δ"))
        sentence = _(
            "Near that point we replace the model by its linear part. With {jacobian} the matrix of the "
            "model's derivatives by the parameters, the corrections {changes} solve a linear "
            "least-squares problem:",
            jacobian=jacobian,
            changes=listed(changes),
        )
        diagonal = [
            Paragraph(_("Here {matrix} is the diagonal matrix of the weights.", matrix=each))
            for each in weights
        ]
        return [
            Paragraph(sentence),
            chain(left, f.times(f.Transposed(jacobian), *weights, self.notation.error)),
            *diagonal,
        ]

    def _jacobian_table(self) -> Table:
        fit, columns = self.fit, self.fit.source.rows.columns
        start = dict(zip(self.unknowns, fit.attempt.start.values, strict=True))

        def line(row: int) -> list[Content]:
            group = next(each for each in fit.objective.groups if row in each.members)
            values = {**start, **{symbol: Value.of(column[row]) for symbol, column in columns.items()}}
            exprs = [fit.scale.response, group.curve, fit.scale.response - group.curve, *group.slopes]
            return [self._number(value_of(expr, values)) for expr in exprs]

        observed = self.problem.model.left.typed
        if self.problem.model.implicit:
            error = self.notation.error
            slopes = (f.negative(f.partial(error, unknown)) for unknown in self.unknowns)
            return self.row_table([error, *slopes], lambda row: line(row)[2:])
        slopes = (f.partial(f.hat(observed), unknown) for unknown in self.unknowns)
        return self.row_table([observed, f.hat(observed), self.notation.error, *slopes], line)

    def _iterations(self) -> list[Block]:
        descent = self.fit.attempt.descent
        lines = [iterate_row(self.fit, place, self.digits) for place in range(len(descent.points))]
        texts = [[getattr(number, "name", "") for number in line] for line in lines]
        while len(texts) > 2 and texts[-1] == texts[-2] == texts[-3]:  # one repeat shows that they settle
            texts.pop()
        rows: list[list[Content]] = [[place, *line] for place, line in enumerate(lines[: len(texts)])]
        sentence = (
            _("We repeat the step until the digits settle. These iterates are in floating point:")
            if descent.method == "gauss-newton"
            else _(
                "Full steps need not lower the sum, so we keep each within a trust region. "
                "These iterates are in floating point:"
            )
        )
        gap: list[Content] = [f.DOTS] * len(rows[0])
        table = Table(
            [_("step"), *self.unknowns, RSS],
            elided(rows, _MOST_ITERATES[self.detail], gap),
            caption=_("The iterations"),
        )
        return [Paragraph(sentence), table]

    def _proof(self, minimum: Minimum) -> list[Block]:
        size, name = len(self.unknowns), self.notation.symbol("H", "Q")
        hessian = self.fit.enclosed(
            (size, size), lambda bits: 2 * minimum.objective.enclose(minimum.balls(bits)).hessian
        )
        with working(FIRST_BITS):
            reach = power_of_ten_above(max(ball.rad() for ball in minimum.box))
        box = _(
            "We refine the last iterate by Newton's method and put a box round it, of half-width below "
            "{reach}. In interval arithmetic, Krawczyk's operator maps the box into its own interior, so "
            "the box holds exactly one solution of the stationarity equations.",
            reach=Numeral(reach),
        )
        blocks: list[Block] = [Paragraph(box)]
        if self.detail != "brief" and size <= _LARGEST_PRINTED_MATRIX:
            blocks += [
                Paragraph(_("The Hessian of the sum at that point is")),
                chain(name, self._matrix(hessian)),
            ]
        minors = (hessian.part(range(order), range(order)).determinant() for order in range(1, size + 1))
        positive = [
            chain(f.sub(self.notation.symbol("D", "K"), order), self._number(minor), ">", 0)
            for order, minor in enumerate(minors, 1)
        ]
        return [
            *blocks,
            Paragraph(
                _("The leading minors of the Hessian are positive, at that point and all over the box:")
            ),
            Chains(positive),
            Paragraph(_("So the Hessian is positive definite, and the point is a strict local minimum.")),
        ]

    def _answer(self) -> list[Block]:
        numbers = [
            chain(sympy.Symbol(name), value, digits=self.digits) for name, value in self.fit.params.items()
        ]
        blocks = [
            Paragraph(_("At the minimum,")),
            Chains([*numbers, stated(self.stats, "rss", self.digits)]),
            *self.fitted_equation(),
        ]
        if table := comparison(self.stats, self.fit, self.digits):
            sentence = _(
                "The linearised fit minimises the squares on another scale, and its answer is shown "
                "beside this one:"
            )
            blocks += [Paragraph(sentence), *table]
        return [*blocks, *self.picture()]

    def _inference(self) -> list[Step]:
        stats = self.stats
        if self.detail == "brief" or not stats["s2"].defined or self.fit.rss.is_zero():
            return []
        sentence = _(
            "The covariance of the parameters is estimated as in a linear fit, with the Jacobian at the "
            "minimum for the design matrix. For a nonlinear model this inference is approximate."
        )
        names = [name for name in ("s", "r2") if stats[name].defined]
        blocks: list[Block] = [
            Paragraph(sentence),
            coefficient_table(stats, self.digits),
            Paragraph(_("For the fit as a whole,")),
            Chains([stated(stats, name, self.digits) for name in names]),
        ]
        if self.detail == "full":
            blocks += residuals.table_blocks(stats, self.digits, _MOST_RESIDUALS)
        return [Step("inference", _("Approximate inference"), blocks)]
