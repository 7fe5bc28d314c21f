"""The steps that given figures add: from them to the sums, and to the RSS with no residuals to square."""

from __future__ import annotations

from itertools import combinations_with_replacement
from typing import NamedTuple

import sympy

from exactfit.explain import formulas as f
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.derivation.notation import MOST_UNKNOWNS, ONE, Term
from exactfit.explain.display import decimals
from exactfit.explain.given import measure_sign
from exactfit.explain.signs import RSS
from exactfit.explain.steps import Block, Chain, Chains, Paragraph, Step, chain, paragraph
from exactfit.i18n import Message, _, filled, later
from exactfit.numbers.value import Value
from exactfit.problem.given.measures import COUNT, Measure, in_order, simplified
from exactfit.problem.sources.given import GivenSums

TITLE = _("From the figures to the sums")
_MEANINGS = {
    "sxy": later("The sums about the means are {definition}."),
    "cov": later("A sample variance or covariance is {definition}."),
    "cov_n": later("A variance or covariance over n is {definition}."),
    "sd": later("A sample standard deviation is {definition}."),
    "sd_n": later("A standard deviation over n is {definition}."),
    "slope": later("A regression coefficient is {definition}."),
    "corr": later("A correlation is {definition}."),
}
_LONGEST_FORMULA = 24  # operations; a longer one is no help


class Coefficient(NamedTuple):
    """One coefficient of the model, with its term."""

    name: f.Formula
    term: Term
    value: Value


def about(first: Term, second: Term) -> f.Formula:
    """The sign of a sum about the means."""
    return measure_sign(Measure("sxy", first.expr, second.expr))


def _with_signs(formula: f.Formula) -> f.Formula:
    return f.replaced(formula, {each: measure_sign(each) for each in formula.atoms(Measure)})


def _count_first(formula: f.Formula) -> f.Formula:
    """n·x̄ and (n − 1)·s², as books have them."""
    if formula.is_Add:
        return f.total(*map(_count_first, formula.args))
    if not formula.is_Mul:
        return formula
    factors = sorted(formula.args, key=lambda each: (not each.is_Rational, not each.has(COUNT)))
    return f.unevaluated(sympy.Mul, *factors)


def stated(derivation: LinearDerivation, *steps: f.Formula, value: Value) -> Chain:
    """The result is a number, or else a formula in what is missing."""
    if not value.from_symbols:
        return derivation.formatter.calculation(*steps, result=value)
    scale, rest = simplified(value.exact).as_independent(Measure, as_Add=False)
    number, formula = derivation.formatter.one(Value.of(scale)), _with_signs(f.ordered(rest))
    return chain(*steps, f.times(number, formula))


class GivenSteps:
    def __init__(self, derivation: LinearDerivation, source: GivenSums) -> None:
        self.derivation, self.moments, self.target = derivation, source.moments, derivation.notation.target
        self.parts = list(
            map(
                Coefficient,
                derivation.notation.unknowns,
                derivation.notation.terms,
                derivation.fit.particular,
            )
        )
        self.slopes = [part for part in self.parts if part.term.expr != 1]

    def worked(self, name: f.Formula, formula: sympy.Expr, *before: f.Formula) -> Chain:
        """name = the formula in the figures = their numbers = the result."""
        steps = []
        if sympy.count_ops(formula) <= _LONGEST_FORMULA:
            numbers = {each.measure: each.printed for each in self.moments.behind([formula])}
            shown = _count_first(f.ordered(formula))
            steps = [_with_signs(shown)]
            if numbers and not formula.is_Atom:
                steps.append(_with_signs(f.substituted(shown, numbers)))
        return stated(self.derivation, name, *before, *steps, value=self.moments.value(formula))

    def meanings(self) -> list[Message]:
        """What each kind of figure that is used stands for, shown on the first of its kind."""
        measures = [each for each in in_order(self.moments.numbers) if each.is_centred]
        first = (self.slopes or self.parts)[0].term.unsigned.expr
        examples = {"sxy": Measure("sxy", first, self.target.expr)} if measures and first != 1 else {}
        for measure in measures:
            examples.setdefault(measure.key, measure)
        return [
            filled(_MEANINGS[key], definition=chain(measure_sign(each), *_definition(each)))
            for key, each in examples.items()
        ]

    def sums_steps(self) -> list[Step]:
        """Those of the fit's sums that are not themselves given."""
        terms = sorted([*(part.term for part in self.parts), self.target], key=lambda term: term.expr != 1)
        chains = {}
        for left, right in combinations_with_replacement(terms, 2):
            summand = self.derivation.notation.summand(left, right).unsigned
            formula = self.moments.formula(summand.expr)
            is_known = not self.moments.value(formula).from_symbols
            is_needed = is_known or left is not self.target
            if is_needed and not formula.is_Atom and self.moments.behind([formula]):
                name = f.COUNT if summand.expr == 1 else f.sigma(summand.size)
                chains[summand.expr] = self.worked(name, formula)
        sentences = [*self.meanings(), _("The figures give these sums:")]
        return [Step("given", TITLE, [*paragraph(sentences), *chains.values()])] if chains else []

    def least_value(self, by_means: bool) -> list[Block]:
        """RSS = Σy² − a·Σy − b·Σxy, or the same about the means."""
        derivation, target, rss = self.derivation, self.target, self.derivation.stats["rss"]
        if not rss.defined:
            return [derivation.worked.missing("rss")]
        parts = self.slopes if by_means else self.parts
        terms = [target, *(part.term for part in parts)]
        first: list[Block] = []
        if by_means:
            signs = [about(term, target) for term in terms]
            formulas = [self.moments.about_means(term.expr, target.expr) for term in terms]
            sums = list(map(self.moments.value, formulas))
            first += [] if formulas[0].is_Atom else [self.worked(signs[0], formulas[0])]
        else:
            summands = (derivation.notation.summand(term, target) for term in terms)
            signs = [f.signed(each.negative, derivation.notation.summed(each.size)) for each in summands]
            sums = [derivation.fit.sums[term.expr, target.expr] for term in terms]
        lead, values = Paragraph(derivation.notation.wording.least), [*sums, *(part.value for part in parts)]
        is_open = any(each.from_symbols for each in values)
        if is_open or derivation.fit.solution.start is not None or len(parts) > MOST_UNKNOWNS:
            return [lead, stated(derivation, RSS, value=rss)]
        letters = f.difference(signs[0], *map(f.product, (part.name for part in parts), signs[1:]))
        squares, *numbers = derivation.formatter.alike(values)
        products = map(f.product, numbers[len(parts) :], numbers[: len(parts)])
        result = stated(derivation, RSS, letters, f.difference(squares, *products), value=rss)
        if result.members[-1].has(f.Rounded):  # without the further digits that the steps carry
            result = Chain((*result.members[:-1], decimals(rss, derivation.digits)), result.relations)
        return [lead, *first, result]


def _definition(measure: Measure) -> list[f.Formula]:
    first, last = (Term.of(measure.formulas[place]) for place in (0, -1))
    crossed, squares = about(first, last), [about(first, first), about(last, last)]
    if measure.key == "sxy":
        means = [f.bar(term.shown) for term in (first, last)]
        gaps = f.product(*map(f.difference, (first.shown, last.shown), means))
        return [f.sigma(gaps), f.difference(f.sigma((first * last).shown), f.product(f.COUNT, *means))]
    if measure.key in ("corr", "slope"):
        return [f.quotient(crossed, f.root(f.product(*squares)) if measure.key == "corr" else squares[1])]
    share = f.quotient(crossed, f.COUNT if measure.key.endswith("_n") else f.difference(f.COUNT, ONE))
    return [f.root(share) if measure.key.startswith("sd") else share]


def partial_variation(derivation: LinearDerivation) -> list[Step]:
    """Where n or a sum of squares is not known: what can still be said."""
    stats, worked = derivation.stats, derivation.worked
    if not stats["r2"].defined or stats.general is None:
        return []
    rss, tss = (stated(derivation, worked.sign(key), value=stats.general[key]) for key in ("rss", "tss"))
    shares = (f.difference(1, f.quotient(rss.members[end], tss.members[end])) for end in (0, -1))
    blocks: list[Block] = [
        Paragraph(_("The residual and total sums of squares are")),
        Chains([rss, tss]),
        Paragraph(_("What is not given cancels in their ratio:")),
        worked.stated("r2", *shares),
    ]
    return [Step("residuals", _("Residuals and sums of squares"), blocks)]
