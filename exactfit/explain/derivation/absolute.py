"""The worked solution by least absolute deviations."""

from __future__ import annotations

from functools import cached_property

from flint import fmpq, fmpq_mat

from exactfit.estimators.absolute.fit import AbsoluteFit
from exactfit.explain import formulas as f
from exactfit.explain.derivation.base import Derivation
from exactfit.explain.derivation.notation import MOST_UNKNOWNS, braced, row_equation
from exactfit.explain.display import shown
from exactfit.explain.estimators.absolute import comparison, optimal_set
from exactfit.explain.signs import sign_of
from exactfit.explain.steps import Block, Chains, Content, Paragraph, Step, chain, listed
from exactfit.i18n import _, joined, later
from exactfit.numbers.value import Value


class AbsoluteDerivation(Derivation):
    title = _("The method of least absolute deviations")
    task = later("By the method of least absolute deviations, find {names} in the model")
    system_task = _("Find the solution with the least sum of absolute residuals of the system")
    fit: AbsoluteFit

    @cached_property
    def sad(self) -> f.Formula:
        return sign_of(self.stats, "sad")

    def solution_steps(self) -> list[Step]:
        return [
            Step("sad", _("The sum of absolute deviations"), self._criterion()),
            Step("vertex", _("The optimal vertex"), self._vertex()),
            Step("certificate", _("Why no sum is smaller"), self._certificate()),
            Step("answer", _("Answer"), self._answer()),
        ]

    def _number(self, number: fmpq | Value) -> f.Formula:
        return shown(number, self.digits)

    def _criterion(self) -> list[Block]:
        bound = f.sub(self.notation.symbol("t", "v", "τ"), self.notation.index)
        programme = _(
            "This sum has corners, so it is not minimised by setting derivatives to zero. It is the "
            "linear programme of minimising {objective} subject to {bounds}, and its optimum is reached "
            "at a vertex.",
            objective=self.notation.weighted_sum(bound),
            bounds=chain(f.negative(bound), "≤", self.notation.in_row(self.notation.error), "≤", bound),
        )
        return [
            Paragraph(_("We minimise")),
            *self.criterion(self.sad, f.absolute(self.notation.error), self.problem.model.right.typed),
            Paragraph(programme),
        ]

    def _vertex(self) -> list[Block]:
        fit, names = self.fit, self.fit.scale.coefficients
        basis = sorted(fit.vertex.basis)
        point = Chains([chain(name, value, digits=self.digits) for name, value in fit.values.items()])
        if not basis:
            return [Paragraph(_("No choice of the parameters changes the sum. We take")), point]
        rows = listed(map(self.ordinal, basis))
        sentence = (
            _("The simplex method ends at the vertex where the residuals of rows {rows} are zero:", rows=rows)
            if len(basis) > 1
            else _("The simplex method ends at the vertex where the residual of row {row} is zero:", row=rows)
        )
        if len(names) > MOST_UNKNOWNS:
            return [Paragraph(sentence), point]
        augmented = [
            *([*(fit.design[row, j] for j in range(len(names))), fit.targets[row]] for row in basis),
            *([*each.row, each.value] for each in fit.constraints),
        ]
        equations = [row_equation(list(map(self._number, row)), names) for row in augmented]
        solution = _("One solution is") if fit.underdetermined else _("Hence")
        return [Paragraph(sentence), braced(equations), Paragraph(solution), point]

    def _certificate(self) -> list[Block]:
        fit, notation, sign = self.fit, self.notation, self.fit.scale.orientation
        duals = [sign * each for each in fit.dual]
        dual = f.sub(notation.symbol("u", "λ", "μ"), notation.index)
        error, weight = notation.in_row(notation.error), notation.row_weight
        opening = _(
            "We give each row a multiplier with {bound}. Where the residual is not zero, the multiplier "
            "is at that bound and has the residual's sign. The others are found from the dual programme:",
            bound=chain(f.absolute(dual), "≤", weight),
        )

        def line(row: int) -> list[Content]:
            residual, weights = sign * fit.residuals[row], [fit.weights[row]] if notation.weighted else []
            return [*map(self._number, (*weights, residual, duals[row], duals[row] * residual))]

        header = [error, dual, f.times(dual, error)]
        table = self.row_table([weight, *header] if notation.weighted else header, line)
        moments = (fmpq_mat([duals]) * fit.design).entries()
        sums = [
            chain(notation.summed(f.times(dual, term)), self._number(moment))
            for term, moment in zip(fit.scale.shown_terms, moments, strict=True)
        ]
        minimised = notation.weighted_sum(f.absolute(notation.error))
        paired = notation.summed(f.times(dual, notation.error))
        constant = (
            _(
                "These sums are a combination of the constraints' coefficients, so {sum} is the same for "
                "all parameters that meet the constraints. Therefore",
                sum=paired,
            )
            if fit.constraints
            else _(
                "So {sum} is the same whatever the parameters are. Therefore, for any parameters,", sum=paired
            )
        )
        return [
            Paragraph(opening),
            table,
            Paragraph(_("Against the terms of the model, the multipliers give")),
            Chains(sums),
            Paragraph(constant),
            chain(self.sad, minimised, "≥", paired, fit.sad, digits=self.digits),
            Paragraph(_("At our vertex this is an equality, so the vertex is optimal.")),
        ]

    def _answer(self) -> list[Block]:
        fit = self.fit
        unique = [_("The optimum is unique.")] if fit.unique and not fit.free.shape[1] else []
        least = _(
            "The least sum of absolute deviations is {sad}.", sad=chain(self.sad, fit.sad, digits=self.digits)
        )
        return [
            Paragraph(joined([least, *unique], " ")),
            *optimal_set(fit, self.digits),
            *self.fitted_equation(),
            Paragraph(_("Compare this with least squares, which gives large residuals more influence:")),
            *comparison(self.stats, fit, self.digits),
            *self.picture(),
        ]
