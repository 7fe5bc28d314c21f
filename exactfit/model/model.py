"""An equation whose names are sorted into data and parameters."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import sympy

from exactfit.errors import ModelError
from exactfit.i18n import _
from exactfit.model.linearise import how_it_enters, linear_form
from exactfit.model.scale import LinearForm
from exactfit.model.separate import isolate
from exactfit.syntax import Formula
from exactfit.syntax.printing import plain
from exactfit.syntax.words import closest


@dataclass(frozen=True, eq=False)
class Model:
    left: Formula
    right: Formula
    parameters: tuple[sympy.Symbol, ...]
    variables: Mapping[str, str]  # each name that is data, and the column that it stands for
    unused_columns: tuple[str, ...] = ()
    guessed_variables: bool = False  # there were no data and no list of parameters to go by

    @cached_property
    def text(self) -> str:
        return f"{plain(self.left.typed)} = {plain(self.right.typed)}"

    @cached_property
    def regressors(self) -> tuple[str, ...]:
        """The data of the right side, in order."""
        return tuple(name for name in self.right.names if name in self.variables)

    @cached_property
    def linear(self) -> LinearForm | None:
        """The form in which the model is linear, if it has one."""
        return linear_form(self.left, self.right, self.parameters)

    def as_variable(self, left_value: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr]:
        """For a left side such as ln y: y itself, and its value when that side is `left_value`.

        A left side that cannot be undone in one way is returned as it is.
        """
        names = self.left.expr.free_symbols
        even = any(
            power.exp.is_Rational and power.exp.p % 2 == 0 for power in self.left.expr.atoms(sympy.Pow)
        )
        if len(names) == 1 and not even and not names & self.right.expr.free_symbols:
            (variable,) = names
            if (value := isolate(self.left.expr, left_value, variable)) is not None:
                return variable, value
        return self.left.expr, left_value

    def require_linear(self) -> LinearForm:
        if self.linear is not None:
            return self.linear
        culprit, how = how_it_enters(self.right.expr, self.parameters)
        for name in (parameter.name for parameter in self.parameters if len(parameter.name) > 1):
            if meant := closest(name, self.unused_columns):
                raise not_a_column(name, self.right, meant)
        if self.guessed_variables:
            message = _(
                "The model is not linear in its parameters: {how}. With no data, only x, t and z are taken "
                "for variables; if there are others, list the parameters with --params (params=...).",
                how=how,
            )
            raise ModelError(message, self.right.source, self.right.names[culprit.name])
        message = _(
            "The model is not linear in its parameters: {how}. "
            "No logarithm, reciprocal or logit makes it so. "
            "Use --direct (direct=True) to minimise the sum of squares itself.",
            how=how,
        )
        raise ModelError(message, self.right.source, self.right.names[culprit.name])


def not_a_column(name: str, formula: Formula, meant: str, quote: bool = True) -> ModelError:
    shown = plain(sympy.Symbol(meant)) if quote else meant
    message = _("There is no column {name}. Did you mean {meant}?", name=name, meant=shown)
    return ModelError(message, formula.source, formula.names[name])
