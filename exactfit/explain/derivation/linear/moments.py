"""A straight line from the means of the table of sums: b = (mean of xy − x̄·ȳ)/σ²."""

from __future__ import annotations

from exactfit.explain import formulas as f
from exactfit.explain.derivation.linear.centered import Line, is_line
from exactfit.explain.derivation.linear.normal import as_argument
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.derivation.notation import ONE, Term
from exactfit.explain.steps import Block, Paragraph, Step
from exactfit.i18n import _
from exactfit.numbers.value import Value
from exactfit.stats.catalogue import refer


def has_moments(derivation: LinearDerivation) -> bool:
    notation, problem = derivation.notation, derivation.problem
    is_plain = not (notation.weighted or problem.comparisons or problem.model.implicit)
    is_free = not (problem.constraints or derivation.free_places or problem.is_system)
    in_numbers = bool(derivation.rows) and not derivation.fit.term_sums.from_symbols
    return is_line(notation) and notation.form.offset == 0 and is_plain and is_free and in_numbers


class LineOfMeans(Line):
    def __init__(self, derivation: LinearDerivation) -> None:
        super().__init__(derivation.notation)
        self.derivation, self.factor = derivation, self.terms[0]
        self.spread = ("factor_sd", self.slope.name)

    def average(self, term: Term) -> tuple[f.Formula, Value]:
        return f.bar(term.shown), self.derivation.fit.source.total(term.expr) / self.derivation.fit.sums[
            ONE, ONE
        ]

    def deviation_line(self, name: str | tuple[str, str], term: Term) -> Block:
        """σ of the factor or of the response."""
        means = dict(map(self.average, (term * term, term)))
        square, mean = means
        return self.derivation.worked.by_formula(name, f.root(f.difference(square, f.power(mean, 2))), means)


def moments_step(derivation: LinearDerivation) -> Step:
    line = LineOfMeans(derivation)
    x, y = line.factor, derivation.notation.response
    known = dict(map(line.average, (x, y, x * y, x * x)))
    mean_x, mean_y, mean_xy, mean_xx = (line.average(term)[0] for term in (x, y, x * y, x * x))
    covariance = f.difference(mean_xy, f.product(mean_x, mean_y))
    slope = f.signed(line.negative, f.quotient(covariance, f.difference(mean_xx, f.power(mean_x, 2))))
    intercept = f.replaced(line.intercept_formula, {f.bar(line.x): mean_x, f.bar(line.y): mean_y})
    derivation.worked.mark(*(refer("mean", as_argument(term)) for term in (x, y)))
    known[line.slope] = derivation.fit.coefficients[line.slope]
    lines = [
        derivation.formatter.calculation(
            name,
            formula,
            derivation.worked.substituted(formula, derivation.formatter.decimal_by_sign(known)),
            result=derivation.fit.coefficients[name],
        )
        for name, formula in ((line.slope, slope), (line.intercept, intercept))
    ]
    sentence = _("The solution of the system can be written in the means of the table:")
    return Step("solution", _("The coefficients"), [Paragraph(sentence), *lines])
