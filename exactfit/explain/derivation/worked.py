"""A statistic worked out: its formula from the catalogue, the numbers put in, and the result."""

from __future__ import annotations

from exactfit.explain import formulas as f
from exactfit.explain.derivation.figures import Figures
from exactfit.explain.signs import sign_of
from exactfit.explain.steps import Block, Chain, Chains, Paragraph
from exactfit.i18n import _
from exactfit.stats import Statistics

_KNOWN = ("coef", "param")  # stated in the answer


class Worksheet:
    """It remembers what has been stated, and states whatever else a formula needs just before it."""

    def __init__(self, stats: Statistics, figures: Figures) -> None:
        self.stats, self.figures = stats, figures
        self._stated: set[f.Formula] = set()

    def sign(self, name: str) -> f.Formula:
        return sign_of(self.stats, name)

    def number(self, name: str) -> f.Formula:
        return self.figures.one(self.stats[name])

    def mark(self, *names: str) -> None:
        """The reader has these already."""
        self._stated.update(map(self.sign, names))

    def stated(self, name: str, *steps: f.Formula) -> Chain:
        """With `steps` of the caller's, for what the catalogue takes straight from the fit."""
        self.mark(name)
        result = self.figures.worked(self.sign(name), *steps, result=self.stats[name])
        if not self.stats.definition(name).statistic.percent:
            return result
        return Chain((*result.members[:-1], f.Percent(result.members[-1])), result.relations)

    def chain(self, name: str) -> Chain:
        definition = self.stats.definition(name)
        if definition.formula is None or definition.formula in definition.ingredients:
            return self.stated(name)
        parts = definition.ingredients.items()
        return self.stated(
            name,
            f.replaced(definition.formula, {symbol: self.sign(part) for symbol, part in parts}),
            f.substituted(definition.formula, {symbol: self.number(part) for symbol, part in parts}),
        )

    def needs(self, *names: str) -> list[Chain]:
        """Those of `names` that are not yet stated, each after its own ingredients."""
        chains = []
        for name in names:
            definition = self.stats.definition(name)
            if definition.statistic.key not in _KNOWN and self.sign(name) not in self._stated:
                chains += [*self.needs(*definition.ingredients.values()), self.chain(name)]
        return chains

    def worked(self, *names: str) -> list[Block]:
        blocks: list[Block] = []
        for name in names:
            if not self.stats[name].defined:
                blocks.append(self.missing(name))
                continue
            first = self.needs(*self.stats.definition(name).ingredients.values())
            blocks += [*([Chains(first)] if first else []), self.chain(name)]
        return blocks

    def missing(self, name: str) -> Paragraph:
        value = self.stats[name]
        fields = {"name": self.sign(name), "reason": value.reason}
        if value.undecided:
            return Paragraph(_("{name} is undecided, because {reason}.", **fields))
        return Paragraph(_("{name} is undefined, because {reason}.", **fields))

    def led(self, sentence: str, *names: str) -> list[Block]:
        """`worked` after its sentence; of an undefined statistic, only the reason."""
        if not self.stats[names[0]].defined:
            return [self.missing(names[0])]
        return [Paragraph(sentence), *self.worked(*names)]
