"""A claim: a quantity of a fit, and the figure printed for it."""

from __future__ import annotations

from dataclasses import dataclass

import sympy

from exactfit.numbers.value import Value, value_of
from exactfit.stats import Statistics
from exactfit.syntax.printing import ordered, plain
from exactfit.verify.figures import Figure


@dataclass(frozen=True, eq=False)
class Claim:
    """About the statistic `key(arguments)`, or, with the key "formula", about a formula in the parameters."""

    name: str
    figure: Figure
    key: str
    arguments: tuple[str, ...] = ()
    statistic: str = ""  # the name by which Statistics finds it
    formula: sympy.Expr | None = None

    @staticmethod
    def on_formula(stats: Statistics, formula: sympy.Expr, figure: Figure, name: str | None = None) -> Claim:
        """A parameter or a linear coefficient, where the formula is one."""
        name = name or (formula.name if formula.is_Symbol else plain(ordered(formula)))
        for parameter, coefficient in zip(stats.model.parameters, stats.scale.coefficients, strict=True):
            if formula in (parameter, coefficient, stats.scale.definitions[coefficient]):
                key = "param" if formula == parameter else "coef"
                return Claim(name, figure, key, (parameter.name,), f"{key}(`{parameter.name}`)")
        return Claim(name, figure, "formula", formula=formula)

    @property
    def is_coefficient(self) -> bool:
        return self.key in ("param", "coef", "formula")

    def value_in(self, stats: Statistics) -> Value:
        if self.formula is None:
            return stats[self.statistic]
        return value_of(
            self.formula, {sympy.Symbol(name): value for name, value in stats.estimate.params.items()}
        )
