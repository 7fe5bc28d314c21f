"""A straight line from the means and the sums about them."""

from __future__ import annotations

from itertools import combinations_with_replacement

from exactfit.explain import formulas as f
from exactfit.explain.derivation.linear.normal import TableColumn, as_argument, data_column, table
from exactfit.explain.derivation.linear.notation import LinearNotation, multiple
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.derivation.notation import ONE
from exactfit.explain.derivation.worked import WorkedStatistics
from exactfit.explain.steps import Block, Chain, Chains, Paragraph, Step, chain
from exactfit.i18n import _, joined
from exactfit.numbers.value import Value
from exactfit.problem.rows import Rows
from exactfit.stats import Statistics
from exactfit.stats.catalogue import refer
from exactfit.stats.overall import centred_sum
from exactfit.syntax.printing import signed_factors


def is_line(notation: LinearNotation) -> bool:
    return len(notation.terms) == 2 and sum(term.is_constant for term in notation.terms) == 1


class Line:
    """The formulas for intercept + slope·x. A term that is not a plain name gets a letter."""

    def __init__(self, notation: LinearNotation) -> None:
        self.notation = notation
        self.constant = next(place for place, term in enumerate(notation.terms) if term.is_constant)
        self.level = notation.terms[self.constant]
        self.intercept, self.slope = notation.unknowns[self.constant], notation.unknowns[1 - self.constant]
        self.negative = notation.terms[1 - self.constant].negative  # as in a − b·x
        self.terms = notation.terms[1 - self.constant].unsigned, notation.target
        self._fitted = notation.terms[1 - self.constant].expr, notation.target.expr
        self._signs = -1 if self.negative else 1, 1
        spare = notation.symbol("X", "U", "T"), notation.symbol("Y", "V", "Z")
        self.names = [
            notation.dummies.get(term.shown, term.shown) if term.shown.is_Symbol else name
            for term, name in zip(self.terms, spare, strict=True)
        ]
        self.x, self.y = self.names
        self.count = notation.summed(notation.weight.size)
        self.sxx, self.sxy, self.syy = (
            f.sub("S", *pair) for pair in combinations_with_replacement(self.names, 2)
        )
        self.slope_formula = f.signed(self.negative, f.quotient(self.sxy, self.sxx))
        rise = f.product(self.slope, f.bar(self.x))
        height = f.total(f.bar(self.y), f.signed(not self.negative, rise))
        if self.level.negative:
            height = f.difference(f.signed(self.negative, rise), f.bar(self.y))
        self.intercept_formula = self.over_level(height)

    def over_level(self, formula: f.Formula) -> f.Formula:
        """From the height of the line at 0 to the size of its coefficient: times e, for A/e."""
        if self.level.size == 1:
            return formula
        _negative, above, below = signed_factors(self.level.size)
        return f.fraction([*below, formula], above)

    def error_of_intercept(self, formula: f.Formula) -> f.Formula:
        """From the error of that height. A named constant may be negative."""
        scaled = self.over_level(formula)
        return f.absolute(scaled) if self.level.unsigned.expr.is_negative else scaled

    @property
    def residual(self) -> f.Formula:
        x, y = map(self.in_row, self.names)
        level = f.signed(not self.level.negative, multiple(self.intercept, self.level.size))
        return f.total(y, level, f.signed(not self.negative, f.product(self.slope, x)))

    def total(self, stats: Statistics, axis: int) -> Value:
        """Σx for the axis 0, and Σy for 1. The fit has the sums of its term, which may be −x."""
        return stats.estimate.sums[ONE, self._fitted[axis]] * self._signs[axis]

    def centre(self, stats: Statistics, axis: int) -> Value:
        return self.total(stats, axis) / stats.estimate.sums[ONE, ONE]

    def about_means(self, stats: Statistics) -> dict[f.Formula, Value]:
        pairs = {self.sxx: (0, 0), self.sxy: (0, 1), self.syy: (1, 1)}
        return {
            name: centred_sum(stats, self._fitted[j], self._fitted[k]) * (self._signs[j] * self._signs[k])
            for name, (j, k) in pairs.items()
        }

    def standard_errors(self, worked: WorkedStatistics) -> list[Chain]:
        """Of the slope and the intercept, from the sums about the means."""
        stats, s, mean = worked.stats, worked.sign("s"), f.bar(self.x)
        known = {**worked.known("s"), **self.about_means(stats), mean: self.centre(stats, 0)}
        known[self.count] = stats.estimate.sums[ONE, ONE]
        spread = f.total(f.quotient(1, self.count), f.quotient(f.power(mean, 2), self.sxx))
        return [
            worked.by_formula(("se", self.slope.name), f.quotient(s, f.root(self.sxx)), known),
            worked.by_formula(
                ("se", self.intercept.name), self.error_of_intercept(f.product(s, f.root(spread))), known
            ),
        ]

    def renaming(self) -> list[Block]:
        pairs = [
            chain(name, term.shown)
            for name, term in zip(self.names, self.terms, strict=True)
            if not term.shown.is_Symbol
        ]
        return [Paragraph(_("Write {names}.", names=joined(pairs)))] if pairs else []

    def in_row(self, name: f.Formula) -> f.Formula:
        return f.sub(name, self.notation.index)

    def weighted(self, formula: f.Formula) -> f.Formula:
        return f.times(self.notation.row_weight, formula)

    def summed(self, formula: f.Formula) -> f.Formula:
        return self.notation.sigma(self.weighted(formula))

    def mean(self, name: f.Formula) -> f.Formula:
        return f.quotient(self.summed(self.in_row(name)), self.count)

    def deviation(self, name: f.Formula) -> f.Formula:
        return f.difference(self.in_row(name), f.bar(name))

    @property
    def products(self) -> list[f.Formula]:
        """Those of Sxx, Sxy and Syy."""
        x, y = map(self.deviation, self.names)
        return [f.power(x, 2), f.product(x, y), f.power(y, 2)]

    def general(self) -> list[Block]:
        squares, crosses = self.products[:2]
        return [
            *self.renaming(),
            Paragraph(_("Take the means and the sums about them:")),
            Chains([chain(f.bar(name), self.mean(name)) for name in self.names]),
            Chains([chain(self.sxx, self.summed(squares)), chain(self.sxy, self.summed(crosses))]),
            Paragraph(_("If the values of {x} are not all equal, the solution is", x=self.x)),
            Chains([chain(self.slope, self.slope_formula), chain(self.intercept, self.intercept_formula)]),
        ]


def centered_steps(derivation: LinearDerivation, tabulate: bool = True) -> list[Step]:
    notation = derivation.notation
    line, stats, formatter = Line(notation), derivation.stats, derivation.formatter
    means = [line.centre(stats, axis) for axis in (0, 1)]
    needs_syy = derivation.shows("correlation") and derivation.has_variation
    pairs = list(combinations_with_replacement(line.terms, 2))[: 3 if needs_syy else 2]
    sums = list(line.about_means(stats).values())[: len(pairs)]
    if not notation.weighted and not line.renaming() and not notation.dummies:
        derivation.worked.mark(*(refer("mean", as_argument(term)) for term in line.terms))
        derivation.worked.mark(*(refer("sxy", *map(as_argument, pair)) for pair in pairs))
    averaged = [
        formatter.calculation(
            f.bar(name),
            line.mean(name),
            f.quotient(*formatter.alike([line.total(stats, axis), derivation.fit.sums[ONE, ONE]])),
            result=mean,
        )
        for axis, (name, mean) in enumerate(zip(line.names, means, strict=True))
    ]
    blocks: list[Block] = [
        *line.renaming(),
        Paragraph(_("The weighted means are") if notation.weighted else _("The means are")),
        Chains(averaged),
    ]
    if tabulate and derivation.rows and derivation.detail != "brief":
        blocks += [
            Paragraph(_("We tabulate the deviations from the means.")),
            _deviations(derivation, derivation.rows, line, means, sums),
        ]
    blocks += [Paragraph(_("The sums about the means are")), *_sums(derivation, line, sums)]
    intercept, slope = derivation.solution[line.constant], derivation.solution[1 - line.constant]
    names = [line.sxx, line.sxy, *map(f.bar, line.names), line.slope]
    numbers = dict(zip(names, map(formatter.one, [*sums[:2], *means, slope]), strict=True))
    solution = [
        formatter.calculation(name, formula, derivation.worked.substituted(formula, numbers), result=value)
        for name, formula, value in (
            (line.slope, line.slope_formula, slope),
            (line.intercept, line.intercept_formula, intercept),
        )
    ]
    sentence = _(
        "The least-squares line has the slope {slope}, and passes through the point of the means:",
        slope=f.quotient(line.sxy, line.sxx),
    )
    return [
        Step("means", _("Means and deviations"), blocks),
        Step("solution", _("The coefficients"), [Paragraph(sentence), Chains(solution)]),
    ]


def _sums(derivation: LinearDerivation, line: Line, sums: list[Value]) -> list[Block]:
    """From the table of deviations; with no rows, by Σxy − Σx·Σy/n."""
    stats, formatter, chains = derivation.stats, derivation.formatter, []
    names, axes = (line.sxx, line.sxy, line.syy), combinations_with_replacement((0, 1), 2)
    for name, summand, (j, k), value in zip(names, line.products, axes, sums, strict=False):
        if derivation.rows:
            chains.append(formatter.calculation(name, line.summed(summand), result=value))
            continue
        u, v = (line.in_row(line.names[axis]) for axis in (j, k))
        count, totals = derivation.fit.sums[ONE, ONE], [line.total(stats, axis) for axis in (j, k)]
        forms = (
            [
                line.summed(f.power(u, 2) if j == k else f.product(u, v)),
                line.summed(u),
                line.summed(v),
                line.count,
            ],
            formatter.alike([value + totals[0] * totals[1] / count, *totals, count]),
        )
        steps = (
            f.difference(both, f.quotient(f.power(x, 2) if j == k else f.product(x, y), n))
            for both, x, y, n in forms
        )
        chains.append(formatter.calculation(name, *steps, result=value))
    return [Chains(chains)] if derivation.rows else list(chains)


def _deviations(
    derivation: LinearDerivation, rows: Rows, line: Line, means: list[Value], sums: list[Value]
) -> Block:
    notation = derivation.notation
    data = [
        data_column(derivation, rows, line.in_row(name), term)
        for name, term in zip(line.names, line.terms, strict=True)
    ]
    weights = data_column(derivation, rows, line.in_row(notation.weight.size), notation.weight)
    zero = None if notation.weighted else Value.of(0)
    gaps = [
        TableColumn(line.deviation(name), [value - mean for value in each.cells], zero)
        for name, each, mean in zip(line.names, data, means, strict=True)
    ]
    products = [
        TableColumn(
            line.weighted(head),
            [w * dx * other for w, dx, other in zip(weights.cells, left.cells, right.cells, strict=True)],
            value,
        )
        for head, (left, right), value in zip(
            line.products, combinations_with_replacement(gaps, 2), sums, strict=False
        )
    ]
    if notation.weighted:
        data.append(weights)
    return table(derivation, _("Deviations from the means"), [*data, *gaps, *products])
