"""Computed formulas in the look of the typed model, which SymPy loses: R·(t + 273.15), not 8.314t + 2271."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

import sympy

from exactfit.numbers.value import Value
from exactfit.syntax import ParsedFormula
from exactfit.syntax.nodes import Constant, Numeral
from exactfit.syntax.numerals import scientific_numeral
from exactfit.syntax.printing import by_name, ordered

_LONGEST_DECIMAL = 12  # significant digits
_PLAIN_DENOMINATOR = 1000
_PLAIN_SIZES = range(-5, 8)  # powers of ten at which a number is written without them


class TypedSum(sympy.Symbol):  # type: ignore[misc]
    """Stands for a sum, into which SymPy would multiply a number. By its class's name it sorts last."""


def _exact(decimal: str | Decimal) -> sympy.Rational:
    """SymPy itself reads only a few thousand digits."""
    return sympy.Rational(*Decimal(decimal).as_integer_ratio())


def swapped(expr: sympy.Expr, parts: Mapping[sympy.Expr, sympy.Expr]) -> sympy.Expr:
    """With these parts put in, and the rest as it stands."""
    if expr in parts:
        return parts[expr]
    if not expr.args:
        return expr
    return expr.func(*(swapped(part, parts) for part in expr.args), evaluate=False)


class Look:
    """What the sides of an equation show of how its sums, constants and decimals are written."""

    def __init__(self, sides: Sequence[ParsedFormula], parameters: Iterable[sympy.Symbol]) -> None:
        self._constants = [known for side in sides for known in side.constants.values()]
        decimals = {each: _exact(each.name) for side in sides for each in side.typed.atoms(Numeral)}
        self._numerals = {
            sign * number**power: sign * numeral**power
            for power in (-1, 1)
            for numeral, number in decimals.items()
            for sign in (1, -1)
            if number and not (number**power).is_Integer
        }
        values, unknown = (
            decimals | {Constant(each.name): each.value for each in self._constants},
            {*parameters},
        )
        self._typed: dict[sympy.Expr, sympy.Expr] = {}
        self._values: dict[sympy.Expr, sympy.Expr] = {}
        self._products: dict[sympy.Expr, sympy.Expr] = {}
        for node in (node for side in sides for node in sympy.preorder_traversal(side.typed)):
            if node.is_Add and unknown.isdisjoint(node.free_symbols):
                value = node.xreplace(values).doit()
                if value.is_Add and value.free_symbols:
                    name = TypedSum(f"sum{len(self._typed)}")
                    self._typed[name], self._values[name] = node, value
            elif node.is_Mul and len(node.atoms(Numeral, Constant)) > 1:
                self._products |= _known_product(node, values)

    def _gathered(self, expr: sympy.Expr) -> sympy.Expr:
        """With each multiple of a typed sum as a number times its name."""
        if not self._values or not expr.args:
            return expr
        if expr.is_Add:
            content, primitive = expr.primitive()
            multiples = [
                sign * content / own[0] * name
                for name, value in self._values.items()
                for own in [value.primitive()]
                for sign in (1, -1)
                if sign * own[1] == primitive
            ]
            if multiples:
                return min(multiples, key=lambda multiple: not multiple.is_Symbol)
        return expr.func(*map(self._gathered, expr.args))

    def split(self, term: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr]:
        """A term's constant factor, and what a book plots against: −1/R and 1/(t + 273.15)."""
        gathered = self._gathered(term)
        if gathered.is_number:
            return term, sympy.S.One
        factor, varying = gathered.as_independent(*gathered.free_symbols, as_Add=False)
        return factor, varying.xreplace(self._values)

    def of(self, expr: sympy.Expr) -> sympy.Expr:
        """The same value, for printing: 1/8.314, not 500/4157."""
        named = by_name(self._gathered(expr).xreplace(self._products), self._constants).xreplace(
            self._numerals
        )
        arranged = ordered(named.xreplace({each: _in_decimals(each) for each in named.atoms(sympy.Rational)}))
        return swapped(arranged, self._typed) if arranged.has(TypedSum) else arranged


def _known_product(
    product: sympy.Expr, values: Mapping[sympy.Expr, sympy.Expr]
) -> dict[sympy.Expr, sympy.Expr]:
    """The c/(e·1e-9) of h·c/(e·λ·1e-9), by its value, if that is a long fraction."""
    factors = sympy.Mul.make_args(product.doit())
    known = sympy.Mul(*(factor for factor in factors if factor.xreplace(values).is_Rational))
    value = known.xreplace(values)
    if not known.free_symbols or max(abs(value.p), value.q) <= _PLAIN_DENOMINATOR:
        return {}
    return {sign * value**power: sign * known**power for power in (-1, 1) for sign in (1, -1)}


def _in_decimals(number: sympy.Rational) -> sympy.Expr:
    """A long fraction as the short decimal that it is, or else as one over such a decimal."""
    if number.q <= _PLAIN_DENOMINATOR and abs(number.p) < 10**_PLAIN_SIZES.stop:
        return number
    for power in (1, -1):
        size = abs(number) ** power
        decimal = Decimal(Value.of(size).decimal(_LONGEST_DECIMAL)).normalize()
        if _exact(decimal) == size:
            scientific = None if decimal.adjusted() in _PLAIN_SIZES else scientific_numeral(f"{decimal:e}")
            return sympy.sign(number) * (scientific or Numeral(f"{decimal:f}")) ** power
    return number
