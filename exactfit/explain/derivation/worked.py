"""A statistic worked out: its formula from the catalogue, the numbers put in, and the result."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, cast

import sympy

from exactfit.explain import formulas as f
from exactfit.explain.decisions import residual_remarks, worded, zone_chain, zone_table
from exactfit.explain.derivation.formatter import Formatter
from exactfit.explain.derivation.notation import MOST_UNKNOWNS
from exactfit.explain.display import decimals
from exactfit.explain.remarks import level, strength
from exactfit.explain.signs import coefficient_sign, response_sign, sign_of, term_sign, unused_symbol
from exactfit.explain.steps import Block, Chain, Chains, Content, Paragraph, chain, paragraph
from exactfit.i18n import Message, _, filled, joined
from exactfit.numbers.value import Value
from exactfit.problem.points import Point
from exactfit.stats import Statistics
from exactfit.stats.catalogue import BySign, Named, Reference, Threshold, Trait, as_reference, refer
from exactfit.stats.hypotheses import Test, related
from exactfit.stats.significance import T_TEST
from exactfit.syntax.nodes import Constant

_KNOWN = ("coef", "param")  # stated in the answer
_PROSE_DIGITS = 3
_LONGEST_FORMULA = 30  # operations
_MOST_ZONES_IN_WORDS = 3
NULL_HYPOTHESIS = f.sub("H", 0)


class WorkedStatistics:
    """It remembers what has been stated, and states whatever else a formula needs just before it."""

    def __init__(self, stats: Statistics, formatter: Formatter) -> None:
        self.stats, self.formatter = stats, formatter
        self._constants = {Constant(each.name): each.shown for each in stats.model.constants}
        self._stated: set[f.Formula | Reference] = set()
        self._points: dict[tuple[f.Formula, ...], f.Formula] = {}
        self._sole_point: Point | None = None

    def sign(self, name: Named) -> f.Formula:
        name = as_reference(name)
        sign = sign_of(self.stats, Reference(name.statistic) if name.has(Trait.OF_TEST) else name)
        if name.statistic.is_of(Point) and name.arguments[0] == self._sole_point:
            return f.sub(sign.parts[0], _("p"))
        if self._points and isinstance(sign, f.Label) and sign.parts[1:] in self._points:
            return f.call(sign.parts[0], self._points[sign.parts[1:]])
        return sign

    def named_point(self, name: Named) -> Content:
        """The point of a forecast. One with several coordinates gets a letter, which later signs use."""
        settings = sign_of(self.stats, name).parts[1:]
        if len(settings) == 1:
            return cast(f.Formula, settings[0])
        letter = unused_symbol(self.stats.problem, "P", "Q")
        self._points[settings] = f.sub(letter, len(self._points) + 1) if self._points else letter
        return f.call(self._points[settings], *settings)

    def attend_to(self, point: Point | None) -> None:
        """Until the next call, the signs of this point have an index in its place: ŷ_p."""
        self._sole_point = point

    def call_point(self, name: Named, letter: f.Formula) -> None:
        """Later signs use `letter` for the point of this statistic."""
        self._points[sign_of(self.stats, name).parts[1:]] = letter

    def number(self, name: Named) -> f.Formula:
        return self.formatter.one(self.stats[name])

    def has(self, name: Named) -> bool:
        return self._identity(name) in self._stated

    def _identity(self, name: Named) -> f.Formula | Reference:
        """Its sign, unless different tests use that for different things."""
        return as_reference(name) if as_reference(name).has(Trait.OF_TEST) else self.sign(name)

    def parameters(self) -> dict[f.Formula, f.Formula]:
        """To put into a formula; none if there are too many, or one has no value."""
        params = self.stats.estimate.params
        if len(params) > MOST_UNKNOWNS or not all(value.defined for value in params.values()):
            return {}
        return {sympy.Symbol(name): self.formatter.decimal(value) for name, value in params.items()}

    def mark(self, *names: Named) -> None:
        """The reader has these already."""
        self._stated.update(map(self._identity, names))

    def stated(self, name: Named, *steps: f.Formula) -> Chain:
        """With `steps` of the caller's, for what the catalogue takes straight from the fit."""
        self.mark(name)
        result = self.formatter.calculation(self.sign(name), *steps, result=self.stats[name])
        if not as_reference(name).has(Trait.PERCENT):
            return result
        return Chain((*result.members[:-1], f.Percent(result.members[-1])), result.relations)

    def chain(self, name: Named) -> Chain:
        definition = self.stats.definition(name)
        if definition.formula is None or definition.formula in definition.ingredients:
            return self.stated(name)
        values = {self.sign(part): self.stats[part] for part in definition.ingredients.values()}
        signs = {symbol: self.sign(part) for symbol, part in definition.ingredients.items()}
        formula = _with_squares(f.replaced(definition.formula, signs))
        return self.stated(name, formula, self.substituted(formula, self.formatter.alike_by_sign(values)))

    def substituted(self, formula: f.Formula, numbers: Mapping[f.Formula, f.Formula]) -> f.Formula:
        """With these numbers put in, and those of the model's constants."""
        return f.substituted(formula, {**numbers, **self._constants})

    def known(self, *names: Named) -> dict[f.Formula, Value]:
        return {self.sign(name): self.stats[name] for name in names}

    def by_formula(self, name: Named, formula: f.Formula, known: Mapping[f.Formula, Value]) -> Chain:
        """By a course's own formula. The result is still the catalogue's."""
        return self.stated(name, formula, self.substituted(formula, self.formatter.decimal_by_sign(known)))

    def from_coefficients(
        self,
        name: Named,
        formula: sympy.Expr,
        found: Mapping[f.Formula, Named],
        given: Mapping[f.Formula, Value] = {},
    ) -> Chain:
        """By a formula in the linear coefficients, statistics already `found` and `given` variables."""
        stats, values = self.stats, self.stats.estimate.values
        if sympy.count_ops(formula) > _LONGEST_FORMULA:
            return self.stated(name)
        formula = stats.model.look.of(formula)
        signs = {each: coefficient_sign(stats, each.name) for each in stats.scale.coefficients}
        signs |= {symbol: self.sign(part) for symbol, part in found.items()}
        numbers = self.formatter.alike_by_sign(values)
        numbers |= self.formatter.decimal_by_sign(given)
        numbers |= {symbol: self.number(part) for symbol, part in found.items()}
        return self.stated(name, f.replaced(formula, signs), self.substituted(formula, numbers))

    def needs(self, *names: Named) -> list[Chain]:
        """Those of `names` that are not yet stated, each after its own ingredients."""
        chains = []
        for name in self._unstated(names):
            chains += [*self.needs(*self.stats.definition(name).ingredients.values()), self.chain(name)]
        return chains

    def sources(self, *names: Named) -> list[Reference]:
        """Among these and all their ingredients, what has no formula and is not yet stated."""
        found = []
        for name in self._unstated(names):
            definition = self.stats.definition(name)
            found += [name] if definition.formula is None else self.sources(*definition.ingredients.values())
        return list({self.sign(part): part for part in found}.values())

    def _unstated(self, names: Iterable[Named]) -> Iterator[Reference]:
        return (name for name in map(as_reference, names) if name.key not in _KNOWN and not self.has(name))

    def in_full(self, *names: Named) -> list[Block]:
        """Each after whatever it needs; of an undefined statistic, the reason."""
        blocks: list[Block] = []
        for name in names:
            if not self.stats[name].defined:
                blocks.append(self.missing(name))
                continue
            blocks += [*self.prepared(*self.stats.definition(name).ingredients.values()), self.chain(name)]
        return blocks

    def prepared(self, *names: Named) -> list[Block]:
        """As `needs`, with the plain numbers first, side by side."""
        given = self.needs(*self.sources(*names))
        return [*([Chains(given)] if given else []), *self.needs(*names)]

    def missing(self, name: Named) -> Paragraph:
        value = self.stats[name]
        fields = {
            "name": self.sign(name),
            "label": as_reference(name).statistic.label,
            "reason": value.reason,
        }
        if value.undecided:
            return Paragraph(_("The {label} {name} is undecided ({reason}).", **fields))
        return Paragraph(_("The {label} {name} is undefined ({reason}).", **fields))

    def introduced(self, sentence: str, *names: Named) -> list[Block]:
        """`in_full`, after its sentence; of an undefined statistic, only the reason."""
        if not self.stats[names[0]].defined:
            return [self.missing(names[0])]
        return [Paragraph(sentence), *self.in_full(*names)]

    def table_value(self, test: Test, *arguments: Any) -> Message:
        fields: dict[str, Content] = {"value": self.stated(test.critical_for(*arguments))}
        if degrees := test.freedom(self.stats, *arguments):
            letter = self.sign("df_resid") if degrees[0] is self.stats["df_resid"] else sympy.Symbol("df")
            fields |= {
                "df1": degrees[0],
                "df2": degrees[-1],
                "df": chain(letter, self.formatter.one(degrees[0])),
            }
        fields["level"], sentence = level(self.stats), test.distribution.sentence
        statistics = {key: self.chain(key) for key in sentence.fields if key not in fields}
        return filled(sentence, **fields, **statistics)

    def tested(self, test: Test, *arguments: Any, first: Sequence[Named] = ()) -> list[Block]:
        """Any test: hypothesis, `first` and the statistic worked out, table value, p and decision."""
        name, critical = refer(test.statistic, *arguments), test.critical_for(*arguments)
        if not self.stats[name].defined:
            return [self.missing(name)]
        blocks = self._test_statistic(test, name, first)
        bounds = test.bounds_for(*arguments)
        if reason := next((self.stats[each].reason for each in bounds if not self.stats[each].defined), None):
            return [*blocks, Paragraph(_("There is no decision, because {reason}.", reason=reason))]
        # The t tests of the coefficients share one table value; a test that stands alone states its own.
        sentences = [] if self.has(critical) and not test.null else [self.table_value(test, *arguments)]
        sentences += test.caveats(self.stats)
        if derived := self.prepared(*bounds):
            blocks += [*paragraph([*sentences, _("From it we find")]), *derived]
            sentences = []
        if len(test.zones) > _MOST_ZONES_IN_WORDS:
            blocks += [
                *paragraph([*sentences, _("The bounds mark off these zones:")]),
                zone_table(self.stats, test, name, self.sign),
            ]
            sentences = []
        self.mark(p := related(test.p, arguments))
        if self.stats[p].defined and not self.stats[p].symbolic:
            value = chain(self.sign(p), decimals(self.stats[p], self.formatter.digits))
            sentences.append(filled(test.p_sentence, value=value))
        return [*blocks, *paragraph([*sentences, *self._decided(test, name)])]

    def _test_statistic(self, test: Test, name: Reference, first: Sequence[Named]) -> list[Block]:
        """What the question names is stated first, and a legend tells what else the formula holds."""
        say = partial(worded, self.stats, name=name, sign=self.sign)
        opening = (
            [_("We test the hypothesis {h0} that {null}.", h0=NULL_HYPOTHESIS, null=say(test.null))]
            if test.null
            else []
        )
        opening += residual_remarks(self.stats) if name.has(Trait.BY_ROW) else []
        named = [related(key, name.arguments) for key in test.question.fields if key != "name"]
        parts = [*(part for part in named if part != name), *self.stats.definition(name).ingredients.values()]
        legend = [
            _("{name} is the {label}", name=self.sign(part), label=part.statistic.label)
            for part in self.sources(*parts)
            if part.has(Trait.OF_TEST) and part not in named
        ]
        blocks: list[Block] = [*paragraph([*opening, say(test.question)]), *self.in_full(*first)]
        blocks += [*self.prepared(*parts), self.chain(name)]
        return [*blocks, *paragraph([_("Here {legend}.", legend=joined(legend, "; "))] if legend else [])]

    def _decided(self, test: Test, name: Reference) -> list[Message]:
        zone, decision = test.zone(self.stats, *name.arguments), test.decision(self.stats, *name.arguments)
        if zone is None or decision is None:
            return []
        comparison = zone_chain(test, name, zone, self.sign)
        clause = worded(self.stats, decision.clause, name, self.sign, **self._fields(name))
        fields = {"comparison": comparison, "decision": clause}
        if not test.null or decision.rejects is None:
            return [_("Since {comparison}, {decision}.", **fields)]
        if decision.rejects:
            return [_("Since {comparison}, we reject {h0}: {decision}.", h0=NULL_HYPOTHESIS, **fields)]
        return [_("Since {comparison}, we do not reject {h0}: {decision}.", h0=NULL_HYPOTHESIS, **fields)]

    def _fields(self, name: Reference) -> dict[str, Content]:
        """What a statistic's conclusion may speak of."""
        value = self.stats[name]
        fields: dict[str, Content] = {
            "size": decimals(abs(value), _PROSE_DIGITS),
            "strength": strength(value),
            "response": response_sign(self.stats),
        }
        if name.statistic.is_of(int):
            fields["row"] = name.arguments[0]
        elif name.statistic.is_of(str):
            fields["term"] = term_sign(self.stats, name.arguments[0])
        return fields

    def concluded(self, name: Reference) -> list[Block]:
        """What the value means, in the catalogue's words, after any limit that it is compared with."""
        conclusion, sign = name.statistic.conclusion, self.stats[name].sign()
        if conclusion is None or sign is None:
            return []
        if isinstance(conclusion, Threshold):
            return self._compared(conclusion, name)
        if isinstance(conclusion, BySign):
            if not sign:
                return []
            conclusion = conclusion.positive if sign > 0 else conclusion.negative
        return [Paragraph(filled(conclusion, **self._fields(name)))]

    def _compared(self, threshold: Threshold, name: Reference) -> list[Block]:
        if (exceeds := self.stats.exceeds(threshold, *name.arguments)) is None:
            return []
        judged, limit = name.sibling(threshold.statistic), threshold.limit
        blocks = [] if self.has(judged) else self.introduced(_("It is compared with"), judged)
        blocks += [] if self.has(limit) else self.introduced(_("The usual limit is"), limit)
        size = self.sign(judged)
        if self.stats[judged].sign() == -1:
            size = f.absolute(size)
        comparison = chain(size, ">" if exceeds else "≤", self.sign(limit))
        decision = filled(threshold.above if exceeds else threshold.within, **self._fields(judged))
        sentence = _("Since {comparison}, {decision}.", comparison=comparison, decision=decision)
        return [*blocks, Paragraph(sentence)]

    def residual_variance(self) -> list[Block]:
        """Nothing if the reader has it."""
        sentence = _("We find the residual variance and the standard error of the regression:")
        return [] if self.has("s") else self.introduced(sentence, "s2", "s")

    def t_table_value(self) -> list[Message]:
        """Nothing if the reader has it."""
        return [] if self.has("t_crit") else [self.table_value(T_TEST)]


def _with_squares(formula: f.Formula) -> f.Formula:
    """(Σx)² for Σx·Σx."""
    products = (node for node in sympy.preorder_traversal(formula) if node.is_Mul)
    squares = {
        node: f.product(f.power(node.args[0], 2), *node.args[2:])
        for node in products
        if node.args[0] == node.args[1]
    }
    return f.replaced(formula, squares)
