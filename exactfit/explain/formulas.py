"""Formulas for display: SymPy trees that stay as they were put together.

Renderers print the arguments of a sum or a product in the order in which they stand. Python's operators
would sort and simplify them, so build with `total`, `difference`, `product`, `quotient` and `power`, and
pass what SymPy has computed through `ordered`. Functions, `Integral` and `Eq` print as they are.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self, TypeAlias, cast

import sympy
from sympy import Add, Expr, Mul, Pow, Symbol

from exactfit.i18n import Message
from exactfit.syntax import printing
from exactfit.syntax.nodes import Numeral

if TYPE_CHECKING:  # SymPy ships no types, so an alias of Expr would accept anything

    class Formula(Expr): ...  # type: ignore[misc]

else:
    Formula = Expr

Argument: TypeAlias = "Formula | int"

ordered: Callable[[Expr], Formula] = printing.ordered

INDEX = Symbol("i")
COUNT = Symbol("n")

_spelt = lru_cache(maxsize=4096, typed=True)(str)  # SymPy prints slowly, and the same parts keep coming


class Label(Symbol):  # type: ignore[misc]
    """A symbol with a composite look, such as x̄ or Σx, that is one unknown to SymPy. See `sub` and on."""

    form: str
    parts: tuple[Any, ...]

    def __new__(cls, form: str, *parts: Any) -> Label:
        parts = tuple(sympy.Integer(part) if isinstance(part, int) else part for part in parts)
        names = (
            f"{part.template}{part.fields}" if isinstance(part, Message) else _spelt(part) for part in parts
        )
        self: Label = Symbol.__xnew__(cls, f"{form}({', '.join(names)})")
        self.form, self.parts = form, parts
        return self

    def __getnewargs_ex__(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        return (self.form, *self.parts), {}

    def __repr__(self) -> str:
        return str(self.name)  # what SymPy's printer gives, many times sooner

    __str__ = __repr__


class Rounded(sympy.Dummy):  # type: ignore[misc]
    """Decimals that only approximate `value`. A chain puts ≈ beside any member that holds one."""

    value: Any = None


class NearZero(Rounded):
    """A number that could not be told from zero; the name is a bound on its size. Prints as 0 ± 1e-600."""


class Node(Formula):
    """Notation round its arguments, which SymPy leaves alone."""

    is_commutative = True
    is_number = False

    def __new__(cls, *args: Any) -> Self:
        return cast(Self, Expr.__new__(cls, *map(_formula, args)))


class Given(Node):
    """A number put into a formula. It keeps its own sign, in brackets: 3 + (−2)·5."""


class Brackets(Node):
    """Brackets that precedence does not ask for."""


class Norm(Node):
    """‖e‖."""


class Percent(Node):
    """Percent(x) is x followed by %, and means x: the quantity is itself in percent."""


class Measured(Node):
    """Measured(value, error, power of ten, unit, confidence) is (9.81 ± 0.06)·10² cm/s², P = 0.95."""


class Transposed(Node):
    """Aᵀ."""


class Inverse(Node):
    """A⁻¹."""


class Matrix(Node):
    """Matrix(row, row, ...), each row a list of formulas, in round brackets."""


class Augmented(Matrix):
    """A matrix with a rule before its last column, or down its middle if it is n by 2n."""


class Determinant(Matrix):
    """A matrix between bars."""


def _formula(item: Any) -> Formula:
    nested = isinstance(item, list | tuple)
    return cast(Formula, sympy.Tuple(*map(_formula, item)) if nested else sympy.sympify(item, strict=True))


def unevaluated(operation: Callable[..., Formula], *arguments: Any) -> Formula:
    return operation(*arguments, evaluate=False)


def integral(integrand: Formula, variable: Symbol, low: Expr, high: Expr) -> Formula:
    return cast(Formula, sympy.Integral(integrand, (variable, ordered(low), ordered(high))))


def words(text: str) -> Formula:
    """Upright text inside a formula; a Message is translated."""
    return Label("words", text)


def sub(base: Formula | str, *indices: Argument | str) -> Formula:
    """sub("Δ", a), sub("S", x, y), sub("t", _("crit")). A text index is set upright."""
    return Label("sub", Symbol(base) if isinstance(base, str) else base, *indices)


def hat(base: Formula) -> Formula:
    return Label("hat", base)


def bold(letter: str) -> Formula:
    """A vector, which cannot then be taken for a parameter of that name."""
    return Label("bold", Symbol(letter))


def bar(base: Formula) -> Formula:
    """The mean of `base`, which may be a whole expression."""
    return Label("bar", base)


def call(name: Formula | str, *arguments: Argument) -> Formula:
    """call("se", b), call(hat(y), 6)."""
    return Label("call", Symbol(name) if isinstance(name, str) else name, *arguments)


def setting(name: Formula, value: Formula) -> Formula:
    """x = 6, as an argument in `call`."""
    return Label("setting", name, value)


def sigma(term: Argument, limits: bool = False) -> Formula:
    """Σ term over the rows; with `limits`, from i = 1 to n."""
    return Label("sum", term, *((INDEX, 1, COUNT) if limits else ()))


def indexed(formula: Formula, variables: Iterable[Formula], index: Argument = INDEX) -> Formula:
    """`formula` with each of `variables` given a subscript: x·y becomes x_i·y_i."""
    return replaced(formula, {variable: sub(variable, index) for variable in variables})


def partial(function: Formula, *variables: Formula) -> Formula:
    return unevaluated(sympy.Derivative, function, *variables)


DOTS = Label("dots")  # stands for terms, entries or cells that are left out


def is_number(formula: Formula) -> bool:
    """Whether it shows only numbers, however they are combined."""
    return all(isinstance(symbol, Numeral | Rounded) for symbol in formula.atoms(Symbol))


def _given(term: Argument) -> Formula:
    formula = _formula(term)
    return Given(formula) if is_number(formula) and not isinstance(formula, Given) else formula


def total(*terms: Argument) -> Formula:
    """a + b + ...; a negative term is subtracted, so there is never a `+ −3`."""
    return unevaluated(Add, *map(_formula, terms))


def negative(term: Argument) -> Formula:
    return unevaluated(Mul, -1, _given(term))


def difference(first: Argument, *others: Argument) -> Formula:
    """a − b − ..., with brackets round negative numbers and sums."""
    return total(first, *map(negative, others))


def product(*factors: Argument) -> Formula:
    """2·(−3) of numbers alone. Otherwise a leading number is a coefficient: −3x, and x for 1·x."""
    formulas = [_formula(factor) for factor in factors]
    return unevaluated(Mul, *(map(_given, formulas) if all(map(is_number, formulas)) else formulas))


def times(*factors: Formula) -> Formula:
    """A product without its factors of 1."""
    kept = [factor for factor in factors if factor != 1]
    return product(*kept) if len(kept) > 1 else kept[0] if kept else _formula(1)


def signed(is_negative: bool, formula: Formula) -> Formula:
    return negative(formula) if is_negative else formula


def combination(pairs: Iterable[tuple[Formula, Formula]]) -> Formula:
    """Σ number·name, without the terms that are zero."""
    terms = [
        number if name == 1 or number is DOTS else product(number, name)
        for number, name in pairs
        if number != 0
    ]
    return total(*terms)


def column(entries: Iterable[Formula]) -> Formula:
    return Matrix(*([entry] for entry in entries))


def fraction(above: Iterable[Formula], below: Iterable[Formula]) -> Formula:
    return unevaluated(Mul, *above, *(power(factor, -1) for factor in below))


def quotient(top: Argument, bottom: Argument) -> Formula:
    return unevaluated(Mul, _given(top), Pow(_given(bottom), -1, evaluate=False))


def power(base: Argument, exponent: Argument) -> Formula:
    return unevaluated(Pow, _formula(base), _formula(exponent))


def absolute(formula: Formula) -> Formula:
    return unevaluated(sympy.Abs, formula)


def root(radicand: Argument) -> Formula:
    return power(radicand, sympy.S.Half)


def _rebuilt(formula: Formula, arguments: list[Formula]) -> Formula:
    if isinstance(formula, Add | Mul | Pow | sympy.Function | sympy.Rel):
        return unevaluated(formula.func, *arguments)
    return _formula(formula.func(*arguments))


def replaced(formula: Formula, values: Mapping[Formula, Argument]) -> Formula:
    """Swap parts and keep the form. Numbers become coefficients: a + b·x with 3 and −1 is 3 − x."""
    if formula in values:
        return _formula(values[formula])
    return _rebuilt(formula, [replaced(part, values) for part in formula.args]) if formula.args else formula


def substituted(formula: Formula, values: Mapping[Formula, Argument]) -> Formula:
    """The "numbers put in" step: a + b·x with 3, −1 and 2 is 3 + (−1)·2."""
    return replaced(formula, {key: _given(value) for key, value in values.items()})
