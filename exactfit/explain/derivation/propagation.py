"""The error of a formula in the parameters, worked out from its derivatives."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations, product
from typing import cast

import sympy

from exactfit.explain import formulas as f
from exactfit.explain.derivation.worked import WorkedStatistics
from exactfit.explain.remarks import level
from exactfit.explain.signs import coefficient_sign, unused_symbol
from exactfit.explain.steps import Block, Chain, Paragraph, chain, listed, paragraph
from exactfit.i18n import Message, _, later
from exactfit.numbers.value import Value
from exactfit.stats.catalogue import Estimand, Reference, Trait, refer
from exactfit.stats.hypotheses import TESTS
from exactfit.stats.propagation import gradient, restated
from exactfit.stats.significance import T_TEST

_MOST_WRITTEN = 4  # coefficients in a formula whose terms are written out
_LONGEST_FORMULA = 25  # operations
_FROM_DERIVATIVES = ("se", "se_sigma", "var", "cov", "unit_cov_delta")
_AGAINST_ZERO = replace(
    T_TEST,
    question=later("We test whether {name} differs from zero:"),
    rejected=later("{name} differs significantly from zero"),
    retained=later("{name} does not differ significantly from zero"),
)

Slopes = Mapping[str, tuple[f.Formula, Value]]  # by the coefficient's name: the derivative's sign and value


class Propagation:
    """Each formula is differentiated once, however many of its statistics are asked for.

    With `in_letters`, formulas are in the linear coefficients: A = e^B.
    """

    def __init__(self, worked: WorkedStatistics, in_letters: bool = False) -> None:
        self.worked, self.stats, self._in_letters = worked, worked.stats, in_letters
        self._slopes: dict[Estimand, Slopes] = {}
        self._letters_used = 0

    def blocks(self, name: Reference) -> list[Block]:
        worked, formula = self.worked, name.arguments[0]
        if not self.stats[name].defined:
            return [worked.missing(name)]
        if name.key in _FROM_DERIVATIVES:
            return self._error(name)
        blocks = self._error(refer("se", formula))
        if name.key in ("margin", "ci_low", "ci_high"):
            return [*blocks, *self._interval(formula)]
        return [*blocks, *self._test(name)]

    def _differentiated(self, formula: Estimand) -> list[Block]:
        if formula in self._slopes:
            return []
        stats, worked, whole = self.stats, self.worked, refer("formula", formula)
        in_coefficients, constants = restated(stats, formula)
        signs = {symbol: worked.sign(part) for symbol, part in constants.items()}

        def in_parameters(expr: sympy.Expr) -> list[f.Formula]:
            own = expr if self._in_letters else expr.xreplace(stats.scale.definitions)
            return (
                [f.replaced(stats.model.look.of(own), signs)]
                if sympy.count_ops(own) <= _LONGEST_FORMULA
                else []
            )

        blocks = worked.prepared(*constants.values(), *([] if formula.lone else whole.parts))
        if formula.lone:
            letter, value = worked.sign(whole), worked.stated(whole, *in_parameters(in_coefficients))
        else:
            letter, value = self._new_letter(), worked.chain(whole)
            value = Chain((letter, *value.members), ("=", *value.relations))
        blocks += [Paragraph(_("The quantity whose error we want is")), value]
        values = gradient(stats, formula)
        self._slopes[formula] = {each.name: (f.partial(letter, each), values[each]) for each in values}
        lines = [
            worked.formatter.calculation(
                f.partial(letter, each), *in_parameters(in_coefficients.diff(each)), result=slope
            )
            for each, slope in values.items()
        ]
        meanings = {each: coefficient_sign(stats, each.name) for each in values}
        if renamed := [chain(*pair) for pair in meanings.items() if pair[0] != pair[1]]:
            sentence = _("With {renamed}, differentiating gives", renamed=listed(renamed))
        else:
            sentence = _("Differentiating gives")
        return [*blocks, Paragraph(sentence), *lines] if lines else blocks

    def _new_letter(self) -> f.Formula:
        self._letters_used += 1
        letter = unused_symbol(self.stats.problem, "θ", "φ", "ψ")
        return f.sub(letter, self._letters_used) if self._letters_used > 1 else cast(f.Formula, letter)

    def _error(self, name: Reference) -> list[Block]:
        worked = self.worked
        if worked.has(name):
            return []
        blocks = [block for formula in name.arguments for block in self._differentiated(formula)]
        first, second = (self._slopes[name.arguments[place]] for place in (0, -1))
        if not (first and second) or max(len(first), len(second)) > _MOST_WRITTEN:
            sentence = _("The covariance matrix of the coefficients, between these derivatives, gives")
            return [*blocks, Paragraph(sentence), worked.stated(name), *self._conclusion(name)]
        formula, parts = _law(name, first, second)
        signs = {symbol: worked.sign(part) for symbol, part in parts.items()}
        known = {signs[symbol]: self.stats[part] for symbol, part in parts.items()}
        known |= dict([*first.values(), *second.values()])
        numbers = worked.formatter.alike_by_sign(known)
        if needed := worked.prepared(*parts.values()):
            blocks += [Paragraph(_("From the fit we have")), *needed]
        formula = f.replaced(formula, signs)
        return [
            *blocks,
            Paragraph(_("By the law of propagation of errors,")),
            worked.stated(name, formula, f.substituted(formula, numbers)),
            *self._conclusion(name),
        ]

    def _conclusion(self, name: Reference) -> list[Block]:
        sentences: list[Message] = []
        worked, whole = self.worked, refer("formula", name.arguments[0])
        if name.key in ("se", "se_sigma"):
            estimate = chain(worked.sign(whole), worked.formatter.decimal(self.stats[whole]))
            error = worked.formatter.decimal(self.stats[name])
            sentences.append(
                _("So {estimate}, with a standard error of {error}.", estimate=estimate, error=error)
            )
        if name.has(Trait.APPROXIMATE):
            sentences.append(
                _("This is the delta method. It replaces the formula by its tangent, so it is approximate.")
            )
        return paragraph(sentences)

    def _interval(self, formula: Estimand) -> list[Block]:
        worked = self.worked
        margin, low, high = (refer(key, formula) for key in ("margin", "ci_low", "ci_high"))
        if worked.has(margin):
            return []
        return confidence_limits(worked, worked.sign(("formula", formula)), margin, low, high)

    def _test(self, name: Reference) -> list[Block]:
        if self.worked.has(name.sibling("t")):
            return []
        test = TESTS["t", "hypothesis"] if name.arguments[1:] else _AGAINST_ZERO
        return self.worked.tested(test, *name.arguments)


def confidence_limits(
    worked: WorkedStatistics, quantity: f.Formula, margin: Reference, low: Reference, high: Reference
) -> list[Block]:
    fields = {
        "level": level(worked.stats, confidence=True),
        "quantity": quantity,
        "low": worked.formatter.decimal(worked.stats[low]),
        "high": worked.formatter.decimal(worked.stats[high]),
    }
    conclusion = (
        _("With about {level} confidence, {quantity} lies between {low} and {high}.", **fields)
        if low.has(Trait.APPROXIMATE)
        else _("With {level} confidence, {quantity} lies between {low} and {high}.", **fields)
    )
    return [
        *paragraph(worked.t_table_value()),
        *worked.introduced(_("The margin of error and the confidence limits are"), margin, low, high),
        Paragraph(conclusion),
    ]


def _law(name: Reference, first: Slopes, second: Slopes) -> tuple[f.Formula, dict[sympy.Symbol, Reference]]:
    """The statistic in the derivatives, and in symbols for the coefficients' (co)variances."""
    parts: dict[sympy.Symbol, Reference] = {}
    is_unit, is_root = name.key in ("se_sigma", "unit_cov_delta"), name.key in ("se", "se_sigma")

    def symbol(key: str, *coefficients: str) -> f.Formula:
        parts[dummy := sympy.Dummy()] = refer(key, *coefficients)
        return cast(f.Formula, dummy)

    def spread(left: str, right: str) -> f.Formula:
        if is_unit:
            return symbol("unit_cov", left, right)
        return symbol("var", left) if left == right else symbol("cov", *sorted((left, right)))

    if is_root and len(first) == 1:
        ((coefficient, (slope, _value)),) = first.items()
        return f.product(f.absolute(slope), symbol(name.key, coefficient)), parts
    if first is second:
        terms = [f.product(f.power(first[each][0], 2), spread(each, each)) for each in first]
        terms += [f.product(2, first[j][0], first[k][0], spread(j, k)) for j, k in combinations(first, 2)]
    else:
        terms = [f.product(first[j][0], second[k][0], spread(j, k)) for j, k in product(first, second)]
    return f.root(f.total(*terms)) if is_root else f.total(*terms), parts
