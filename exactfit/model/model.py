"""An equation whose names are sorted into data and parameters."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

import sympy
from flint import fmpq

from exactfit.errors import ModelError
from exactfit.i18n import _
from exactfit.model.linearise import how_it_enters, implicit_form, linear_form
from exactfit.model.scale import FITTED, LinearForm, Scale
from exactfit.model.separate import isolate
from exactfit.model.typed import Look
from exactfit.numbers.functions import Abs
from exactfit.syntax import ParsedFormula
from exactfit.syntax.nodes import Condition, Indicator, KnownConstant
from exactfit.syntax.printing import plain
from exactfit.syntax.shifts import Shifted
from exactfit.syntax.words import closest

Level: TypeAlias = "str | fmpq"
SignOf = Callable[[sympy.Expr], int | None]  # 1 or -1 for a formula that has one sign in every row

_INVERSES = {
    sympy.asin: sympy.sin, sympy.acos: sympy.cos, sympy.atan: sympy.tan, sympy.sinh: sympy.asinh,
    sympy.asinh: sympy.sinh, sympy.acosh: sympy.cosh, sympy.tanh: sympy.atanh, sympy.atanh: sympy.tanh,
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Model:
    left: ParsedFormula
    right: ParsedFormula
    parameters: tuple[sympy.Symbol, ...]
    variables: Mapping[str, str]  # each name that is data, and the column that it stands for
    unused_columns: tuple[str, ...] = ()
    guessed_variables: bool = False  # there were no data and no list of parameters to go by
    negatives: frozenset[sympy.Expr] = frozenset()  # what is below zero, of the linear form's `signed`
    levels: Mapping[str, tuple[Level, ...]] = field(default_factory=dict)  # of each category, the base first
    shifts: tuple[Shifted, ...] = ()  # the variables that are lags or differences of a column
    from_terms: bool = False  # the parameters' names are ours, so the output says what each multiplies
    constants: tuple[KnownConstant, ...] = ()  # also those that only the weights, a point or a claim will use

    @cached_property
    def look(self) -> Look:
        return Look((self.left, self.right), self.parameters)

    @property
    def used_constants(self) -> list[KnownConstant]:
        return [*self.left.constants.values(), *self.right.constants.values()]

    @cached_property
    def text(self) -> str:
        return f"{plain(self.left.typed)} = {plain(self.right.typed)}"

    @property
    def time_index(self) -> str | None:
        """The t of y(t-1), in a model with lags."""
        return self.shifts[0].index if self.shifts else None

    @cached_property
    def implicit(self) -> bool:
        """There is no response, and the residual is the left side less the right."""
        if any(parameter.name in self.left.names for parameter in self.parameters):
            return True
        constant = self.left.names.keys().isdisjoint(self.variables)
        return constant and (len(self.variables) > 1 or self.left.expr == 0)

    @cached_property
    def regressors(self) -> tuple[str, ...]:
        """The data of the right side, in order; with no response, all the data."""
        names = self.variables if self.implicit else self.right.names
        return tuple(name for name in names if name in self.variables)

    @property
    def responses(self) -> list[str]:
        """The data that stand only on the left side."""
        return [name for name in self.variables if name not in self.regressors]

    @property
    def comparisons(self) -> dict[Indicator, Condition]:
        return {**self.left.comparisons, **self.right.comparisons}

    @property
    def data_symbols(self) -> set[sympy.Symbol]:
        """The variables, and the columns of ones and zeros that comparisons make."""
        return {*map(sympy.Symbol, self.variables), *self.comparisons}

    @cached_property
    def linear(self) -> LinearForm | None:
        """The form in which the model is linear, if it has one."""
        if self.implicit:
            return implicit_form(self.left, self.right, self.parameters)
        return linear_form(self.left, self.right, self.parameters, self.negatives)

    @cached_property
    def own_scale(self) -> Scale:
        """The equation as it stands. With no response, what holds no parameter takes the place of one."""
        response, curve = self.left.expr, self.right.expr
        if self.implicit:
            response, rest = (response - curve).as_independent(*self.parameters, as_Add=True)
            curve = -rest
        same = {parameter: parameter for parameter in self.parameters}
        return Scale(response, curve, self.parameters, same, same, FITTED, "none")

    @property
    def notes(self) -> list[str]:
        """How the equation was read."""
        notes: list[str] = []
        if letter := self.right.error_term:
            notes.append(_("The closing {name} is taken for the error term.", name=letter))
        if self.implicit:
            notes.append(_("The equation has no response, so the residual is its left side less its right."))
        return notes

    def as_variable(
        self, left_value: sympy.Expr, sign: SignOf = lambda part: 1
    ) -> tuple[sympy.Expr, sympy.Expr]:
        """For a left side such as ln y or y/x: y itself, and its value when that side is `left_value`.

        `sign` chooses the root of a part such as y². A left side that cannot be undone is returned as it is.
        """
        names = [name for name in self.left.names if name in self.variables and not self.implicit]
        for name in ["y"] if "y" in names else names:
            y = sympy.Symbol(name)
            if name not in self.right.names and self.left.expr.has(y):
                value = _undone(self.left.expr, left_value, y, sign)
                if value is not None:
                    return y, value
        return self.left.expr, left_value

    def require_linear(self) -> LinearForm:
        if self.linear is not None:
            return self.linear
        culprit, how = how_it_enters(self.own_scale.predictor, self.parameters)
        for name in (parameter.name for parameter in self.parameters if len(parameter.name) > 1):
            if meant := closest(name, self.unused_columns):
                raise not_a_column(name, self._side_with(name), meant)
        if self.guessed_variables:
            message = _(
                "The model is not linear in its parameters: {how}. With no data, only x, t and z are "
                "taken for variables; if there are others, list the parameters with {@params}.",
                how=how,
            )
        elif self.implicit:
            message = _(
                "The equation is not linear in its parameters: {how}. Multiply it out and give each "
                "coefficient a letter, solve it for one variable, or use {@direct=True} to minimise the sum "
                "of squares itself.",
                how=how,
            )
        else:
            message = _(
                "The model is not linear in its parameters: {how}. No logarithm, reciprocal or logit "
                "makes it so. Use {@direct=True} to minimise the sum of squares itself.",
                how=how,
            )
        raise ModelError(message, self.right.source, self._side_with(culprit.name).names[culprit.name])

    def _side_with(self, name: str) -> ParsedFormula:
        return self.left if name in self.left.names else self.right


def _undone(expr: sympy.Expr, value: sympy.Expr, y: sympy.Symbol, sign: SignOf) -> sympy.Expr | None:
    """As `isolate`, and also through the functions of _INVERSES, whole powers and |y|."""
    for node in sympy.preorder_traversal(expr):
        signed = node.func is Abs or (node.is_Pow and node.exp.is_Integer and node.exp != -1)
        if node.has(y) and (signed or node.func in _INVERSES):
            inner, whole = node.args[0], sympy.Dummy()
            outer = isolate(expr.xreplace({node: whole}), value, whole)
            side = sign(inner) if signed else 1
            if outer is None or outer.has(y) or side is None:
                return None
            if node.is_Pow:
                return _undone(inner, side * (outer * side**node.exp) ** (1 / node.exp), y, sign)
            return _undone(inner, side * outer if signed else _INVERSES[node.func](outer), y, sign)
    return isolate(expr, value, y)


def not_a_column(name: str, formula: ParsedFormula, meant: str, quote: bool = True) -> ModelError:
    shown = plain(sympy.Symbol(meant)) if quote else meant
    message = _("There is no column {name}. Did you mean {meant}?", name=name, meant=shown)
    return ModelError(message, formula.source, formula.names[name])
