"""The worked solution for a line with errors in both variables."""

from __future__ import annotations

import sympy

from exactfit.estimators.orthogonal.fit import OrthogonalFit
from exactfit.explain import formulas as f
from exactfit.explain.derivation.base import Derivation, Presentation
from exactfit.explain.derivation.notation import ONE
from exactfit.explain.estimators.orthogonal import comparison
from exactfit.explain.signs import sign_of
from exactfit.explain.steps import Block, Chain, Chains, Content, Paragraph, Step, Table, chain, equation
from exactfit.i18n import _, joined, later
from exactfit.numbers.value import Value
from exactfit.stats import Statistics

_ZERO = sympy.S.Zero


def _introduced(words: str, chains: list[Chain]) -> list[Block]:
    return [Paragraph(words), Chains(chains)] if chains else []


class OrthogonalDerivation(Derivation):
    task = later("Allowing for errors in both variables, find {names} in the model")
    fit: OrthogonalFit

    def __init__(self, stats: Statistics, style: Presentation) -> None:
        super().__init__(stats, style)
        fit, plane, symbol = self.fit, self.fit.plane, self.notation.symbol
        self.formatter, self.renamed = self.worked.formatter, list[Chain]()
        self.x, self.y = self._letter(plane.x, "X", "U", "T"), self._letter(plane.y, "Y", "V", "Z")
        self.slope = self._letter(plane.slope, "m", "μ")
        self.intercept = _ZERO if plane.pivot else self._letter(plane.intercept, "c", "γ")
        self.ssd, self.is_deming = sign_of(stats, "ssd"), fit.ratio.rational != 1
        self.title = _("Deming regression") if self.is_deming else _("Orthogonal regression")
        self.ratio = symbol("δ", "λ") if self.is_deming else ONE
        self.centre = list(map(f.ordered, plane.pivot)) if plane.pivot else [f.bar(self.x), f.bar(self.y)]
        # A weight that all rows share stands before the sums.
        self.weights_vary = bool(fit.source.weight.free_symbols)
        self.weight = self.notation.row_weight if self.weights_vary else ONE
        self.shared_weight = Value.of(1 if self.weights_vary else fit.source.weight)
        self.pairs = [(0, 0), (0, 1), (1, 1)]
        self.sums = [f.sub("S", *([self.x, self.y][j] for j in pair)) for pair in self.pairs]
        self.sum_values = [each / self.shared_weight for each in (fit.sxx, fit.sxy, fit.syy)]

    def _letter(self, expr: sympy.Expr, *spare: str) -> f.Formula:
        """What is no plain name in the model gets one."""
        if expr in (*self.problem.model.parameters, *map(sympy.Symbol, self.problem.model.variables)):
            return f.ordered(expr)
        letter: f.Formula = self.notation.symbol(*spare)
        self.renamed.append(chain(letter, self.notation.tidy(expr.xreplace(self.fit.scale.definitions))))
        return letter

    def solution_steps(self) -> list[Step]:
        return [
            Step("ssd", _("The sum of squared distances"), self._criterion()),
            Step("sums", _("The sums"), self._sums()),
            Step("solution", _("The coefficients"), [*self._slope(), *self._parameters()]),
            Step("answer", _("Answer"), self._answer()),
        ]

    def _in_row(self, name: f.Formula) -> f.Formula:
        return f.sub(name, self.notation.index)

    def _from_centre(self, name: f.Formula, axis: int) -> f.Formula:
        return f.difference(name, self.centre[axis]) if self.centre[axis] != 0 else name

    def _line(self, x: f.Formula) -> f.Formula:
        if not self.fit.plane.pivot:
            return f.total(self.intercept, f.product(self.slope, x))
        rise = f.product(self.slope, self._from_centre(x, 0))
        return f.total(self.centre[1], rise) if self.centre[1] != 0 else rise

    @property
    def _divisor(self) -> f.Formula:
        square = f.power(self.slope, 2)
        return f.total(1, f.quotient(square, self.ratio) if self.is_deming else square)

    def _scaled(self, formula: f.Formula) -> f.Formula:
        """With the weight that all rows share."""
        return formula if self.shared_weight == 1 else f.product(self.notation.weight.size, formula)

    def _criterion(self) -> list[Block]:
        notation, blocks = self.notation, list[Block]()
        if self.renamed:
            line = chain(self.y, self._line(self.x))
            blocks.append(
                Paragraph(
                    _("We write the line as {line}, where {names}.", line=line, names=joined(self.renamed))
                )
            )
        error = notation.in_row(notation.error)
        residual = chain(error, f.difference(self._in_row(self.y), self._line(self._in_row(self.x))))
        square = f.power(error, 2)
        total = self._scaled(
            f.quotient(notation.sigma(f.times(self.weight, square), limits=True), self._divisor)
        )
        if self.problem.sigma is None:
            sentence = _(
                "A point with the residual {residual} lies at the distance {distance} from the line, "
                "measured along the perpendicular. We minimise",
                residual=residual,
                distance=f.quotient(f.absolute(error), f.root(self._divisor)),
            )
            weight = chain(notation.row_weight, notation.in_row(notation.weight_formula))
            named = notation.weight.size not in (1, self.fit.source.weight)
            where = _introduced(_("where"), [weight] if named else [])
            return [*blocks, Paragraph(sentence), chain(self.ssd, total), *where]
        return [*blocks, *self._with_errors(residual, square, total)]

    def _with_errors(self, residual: Chain, square: f.Formula, total: f.Formula) -> list[Block]:
        notation, count = self.notation, self.notation.in_row(self.problem.count)
        row = [notation.index] if self.problem.observation_weight(self.fit.scale).free_symbols else []
        along_x, along_y = (f.power(f.sub("σ", name, *row), 2) for name in (self.x, self.y))
        variance = f.total(along_y, f.product(f.power(self.slope, 2), along_x))
        sentence = _(
            "With errors in both variables, the residual {residual} has the variance {variance}. Its square "
            "over that variance is the squared distance from the point to the line, when each coordinate is "
            "measured in its own standard deviation. We minimise",
            residual=residual,
            variance=variance,
        )
        where = [chain(self.ratio, f.quotient(along_y, along_x), self.fit.ratio)] if self.is_deming else []
        if notation.weighted:
            value = notation.in_row(notation.weight_formula)
            weight = self.weight if self.weights_vary else notation.weight.size
            where.append(
                chain(weight, f.quotient(count, along_y), value if self.weights_vary else self.shared_weight)
            )
        criterion = chain(
            self.ssd, notation.sigma(f.quotient(f.times(count, square), variance), limits=True), total
        )
        return [Paragraph(sentence), criterion, *_introduced(_("where"), where)]

    def _sums(self) -> list[Block]:
        fit, notation, names = self.fit, self.notation, (self.x, self.y)
        gaps = [self._from_centre(self._in_row(name), axis) for axis, name in enumerate(names)]
        products = [
            f.times(self.weight, *([f.power(gaps[j], 2)] if j == k else [gaps[j], gaps[k]]))
            for j, k in self.pairs
        ]
        sums = [
            self.formatter.calculation(sign, notation.sigma(product), result=value)
            for sign, product, value in zip(self.sums, products, self.sum_values, strict=True)
        ]
        table = self._table(gaps, products)
        if fit.plane.pivot:
            sentence = _(
                "Every line of the model passes through the point ({x}; {y}). About that point, the sums are",
                x=self.centre[0],
                y=self.centre[1],
            )
            return [Paragraph(sentence), *sums, table]
        count = notation.sigma(self.weight) if self.weights_vary else notation.count
        totals = [fit.sums[ONE, expr] / self.shared_weight for expr in (fit.plane.x, fit.plane.y, ONE)]
        means = [
            self.formatter.calculation(
                f.bar(name),
                f.quotient(notation.sigma(f.times(self.weight, self._in_row(name))), count),
                f.quotient(*self.formatter.alike([total, totals[2]])),
                result=mean,
            )
            for name, total, mean in zip(names, totals, fit.centre, strict=False)
        ]
        sentence = _(
            "For any slope, the sum is least when {derivative}, that is, when the line passes through the "
            "point of the means:",
            derivative=equation(f.partial(self.ssd, self.intercept), _ZERO),
        )
        return [Paragraph(sentence), *means, Paragraph(_("About that point, the sums are")), *sums, table]

    def _table(self, gaps: list[f.Formula], products: list[f.Formula]) -> Table:
        fit, plane = self.fit, self.fit.plane
        shown = self.printed_rows
        weights, *columns = (
            [fit.source.rows.value(expr, row) for row in shown]
            for expr in (fit.source.weight if self.weights_vary else ONE, plane.x, plane.y)
        )
        away = [[cell - middle for cell in each] for each, middle in zip(columns, fit.centre, strict=True)]
        terms = [
            [w * u * v for w, u, v in zip(weights, away[j], away[k], strict=True)] for j, k in self.pairs
        ]
        header: list[Content] = [*gaps, *products]
        values = [*away, *terms]
        if self.weights_vary:
            header, values = [self.weight, *header], [weights, *values]
        cells = map(self.formatter.column, values)
        lines = dict(zip(shown, zip(*cells, strict=True), strict=True))
        table = self.row_table(header, lines.__getitem__)
        totals: list[Content] = [
            "Σ",
            *[""] * (len(header) - 3),
            *map(self.formatter.decimal, self.sum_values),
        ]
        return Table(table.header, table.rows, [totals])

    def _with_numbers(self, formula: f.Formula) -> f.Formula:
        fit = self.fit
        known = dict(zip(self.sums, self.sum_values, strict=True))
        known |= {self.ratio: fit.ratio} if self.is_deming else {}
        known |= {} if fit.plane.pivot else dict(zip(self.centre, fit.centre, strict=True))
        known[self.slope] = fit.slope
        return f.substituted(
            formula, {sign: self.worked.formatter.one(value) for sign, value in known.items()}
        )

    def _found(self, name: f.Formula, formula: f.Formula, value: Value) -> Chain:
        return self.formatter.calculation(name, formula, self._with_numbers(formula), result=value)

    def _slope(self) -> list[Block]:
        (sxx, sxy, syy), slope, ratio = self.sums, self.slope, self.ratio
        square, excess = f.power(slope, 2), f.difference(syy, f.times(ratio, sxx))
        spread = f.total(f.difference(syy, f.product(2, slope, sxy)), f.product(square, sxx))
        quadratic = f.difference(f.product(sxy, square), f.product(excess, slope), f.times(ratio, sxy))
        blocks: list[Block] = [
            Paragraph(_("For a line through that point, the sum depends on the slope alone:")),
            chain(self.ssd, self._scaled(f.quotient(spread, self._divisor))),
            Paragraph(_("Its derivative is zero where")),
            equation(quadratic, _ZERO),
        ]
        if self.fit.sxy.is_zero():
            sentence = _(
                "Here {zero} and {smaller}, so the only root is {slope}, and it is the minimum: the nearest "
                "line is horizontal.",
                zero=chain(sxy, 0),
                smaller=chain(syy, "<", f.times(ratio, sxx)),
                slope=chain(slope, 0),
            )
            return [*blocks, Paragraph(sentence)]
        discriminant = f.total(f.power(excess, 2), f.times(sympy.Integer(4), ratio, f.power(sxy, 2)))
        root = f.quotient(f.total(*excess.args, f.root(discriminant)), f.product(2, sxy))
        sentence = _(
            "The two roots have opposite signs. The one with the sign of {sxy} gives the nearest line, and "
            "the other the farthest. So",
            sxy=sxy,
        )
        return [*blocks, Paragraph(sentence), self._found(slope, root, self.fit.slope)]

    def _parameters(self) -> list[Block]:
        fit, blocks = self.fit, list[Block]()
        if not fit.plane.pivot:
            formula = f.difference(self.centre[1], f.product(self.slope, self.centre[0]))
            blocks += [
                Paragraph(_("The line passes through the point of the means, so")),
                self._found(self.intercept, formula, fit.intercept),
            ]
        others = [
            self.formatter.calculation(symbol, result=value)
            for name, value in fit.params.items()
            if (symbol := sympy.Symbol(name)) not in (self.slope, self.intercept)
        ]
        return [*blocks, *_introduced(_("In the model's own parameters,"), others)]

    def _answer(self) -> list[Block]:
        least = self.formatter.calculation(self.ssd, result=self.fit.least)
        return [
            *self.fitted_equation(),
            Paragraph(_("The least sum of squared distances is {ssd}.", ssd=least)),
            Paragraph(_("Compare this with least squares, which puts all the error into {y}:", y=self.y)),
            *comparison(self.stats, self.fit, self.digits),
            *self.picture(),
        ]
