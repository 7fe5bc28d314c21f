"""Formulas as text that the grammar reads back, in the order in which they were built."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import combinations
from math import gcd
from typing import Any

import sympy
from flint import fmpz
from sympy.printing.str import StrPrinter

from exactfit.syntax.nodes import Constant, Indicator, KnownConstant, Numeral
from exactfit.syntax.words import PI

_PLAIN_HEIGHT = 8  # of a numerator or a denominator that stays a number beside a constant
_MOST_NAMED_CONSTANTS = 6


def signed_factors(expr: sympy.Expr) -> tuple[bool, list[sympy.Expr], list[sympy.Expr]]:
    """Whether a product is negative, and the factors above and below its fraction bar."""
    negative, above, below = False, [], []
    pending = [expr]
    while pending:
        factor = pending.pop()
        if factor.is_Mul:
            pending += reversed(factor.args)
        elif factor.is_Rational:
            negative ^= factor.p < 0
            if abs(factor.p) != 1:
                above.append(sympy.Integer(abs(factor.p)))
            if factor.q != 1:
                below.append(sympy.Integer(factor.q))
        elif factor.is_Pow and factor.exp.is_Rational and factor.exp.p < 0:
            below.append(
                factor.base if factor.exp == -1 else sympy.Pow(factor.base, -factor.exp, evaluate=False)
            )
        else:
            above.append(factor)
    return negative, above, below


def may_be_fraction(base: str, top: str, bottom: str) -> bool:
    """Whether base^top/bottom may mean base^(top/bottom): x^3/2 and x^n/2, but not t^2/2 or pi^2/3."""
    if not re.fullmatch(r"[0-9]+", bottom):
        return False
    if re.fullmatch(r"[0-9]{1,2}", top):
        return base not in PI and len(bottom) == 1 and gcd(int(top), int(bottom)) == 1
    return top.isidentifier()


class PlainPrinter(StrPrinter):  # type: ignore[misc]
    power_sign = "^"
    logarithm = "ln"

    def __init__(self, *settings: Any) -> None:
        super().__init__(*settings)
        self._printed: dict[int, tuple[Any, str]] = {}

    def _print(self, expr: Any, **options: Any) -> str:
        """A long closed form repeats its sums many times."""
        if id(expr) not in self._printed:
            self._printed[id(expr)] = expr, super()._print(expr, **options)
        return self._printed[id(expr)][1]

    def _operand(self, expr: sympy.Expr) -> str:
        """Text that can stand on either side of a power sign."""
        text: str = self._print(expr)
        root = expr.is_Pow and expr.exp is sympy.S.Half
        simple = (expr.is_Atom or expr.is_Function or root) and (expr.is_Integer or not expr.is_Rational)
        return text if simple and not text.startswith("-") else f"({text})"

    def _factor(self, expr: sympy.Expr) -> str:
        return self._print(expr) if expr.is_Pow and not signed_factors(expr)[2] else self._operand(expr)

    def _print_Add(self, expr: sympy.Expr) -> str:
        terms = [self._print(term) for term in expr.args]
        rest = (f" - {term[1:]}" if term.startswith("-") else f" + {term}" for term in terms[1:])
        return f"{terms[0]}{''.join(rest)}"

    def _print_Mul(self, expr: sympy.Expr) -> str:
        negative, above, below = signed_factors(expr)
        factors, bottom = list(map(self._factor, above)), "*".join(map(self._factor, below))
        for index, factor in enumerate(above):
            if factor.is_Pow and (index + 1 < len(above) or below):
                base, top = map(self._operand, factor.args)
                exponential = base[0].isdigit() and factor.exp.is_Symbol
                if exponential or (index + 1 == len(above) and may_be_fraction(base, top, bottom)):
                    factors[index] = f"({factors[index]})"  # else the exponent could seem to run on
        text = "*".join(factors) or "1"
        if below:
            text += f"/({bottom})" if len(below) > 1 else f"/{bottom}"
        return "-" + text if negative else text

    def _print_Pow(self, expr: sympy.Expr) -> str:
        if expr.exp is sympy.S.Half:
            return f"sqrt({self._print(expr.base)})"
        if expr.exp.is_Rational and expr.exp.p < 0:
            return self._print_Mul(expr)
        return f"{self._operand(expr.base)}{self.power_sign}{self._operand(expr.exp)}"

    def _print_Rational(self, expr: sympy.Rational) -> str:
        return str(fmpz(expr.p)) if expr.q == 1 else f"{fmpz(expr.p)}/{fmpz(expr.q)}"

    _print_Integer = _print_Rational

    def _print_Float(self, expr: sympy.Float) -> str:
        return repr(float(expr)) if expr._prec <= 53 else str(expr)

    def _print_Symbol(self, expr: sympy.Symbol) -> str:
        name: str = expr.name
        return name if name.isidentifier() or isinstance(expr, Numeral | Indicator) else f"`{name}`"

    def _print_Exp1(self, expr: sympy.Expr) -> str:
        return "exp(1)"

    def _print_log(self, expr: sympy.Expr) -> str:
        return f"{self.logarithm}({self._print(expr.args[0])})"

    def _print_log10(self, expr: sympy.Expr) -> str:
        return f"lg({self._print(expr.args[0])})"

    def _print_Abs(self, expr: sympy.Expr) -> str:
        return f"abs({self._print(expr.args[0])})"

    def _print_Larger(self, expr: sympy.Expr) -> str:
        return f"{expr.word}({', '.join(map(self._print, expr.args))})"

    _print_Smaller = _print_Larger

    def _print_Above(self, expr: sympy.Expr) -> str:
        return f"({self._print(expr.args[0])} {expr.relation} {self._print(expr.args[1])})"

    _print_Below = _print_NotBelow = _print_NotAbove = _print_Above

    def _print_Equality(self, expr: sympy.Eq) -> str:
        return f"{self._print(expr.lhs)} = {self._print(expr.rhs)}"

    def _print_Determinant(self, expr: sympy.Expr) -> str:
        rows = (f"[{', '.join(map(self._print, row))}]" for row in expr.arg.tolist())
        return f"det(Matrix([{', '.join(rows)}]))"


class _SympySpelling(PlainPrinter):
    power_sign = "**"
    logarithm = "log"

    def _print_Larger(self, expr: sympy.Expr) -> str:
        return f"{expr.word.title()}({', '.join(map(self._print, expr.args))})"

    _print_Smaller = _print_Larger


def plain(expr: sympy.Basic) -> str:
    return PlainPrinter()._print(expr)


def sympy_text(expr: sympy.Basic) -> str:
    """As `plain`, with SymPy's ** and log, for programs that read JSON."""
    return _SympySpelling()._print(expr)


def by_name(expr: sympy.Expr, constants: Iterable[KnownConstant]) -> sympy.Expr:
    """A computed formula with the constants back in it: g·t²/2, not 981·t²/200. Its value is the same."""
    values = {Constant(each.name): each.value for each in constants if each.value.is_Rational}
    singles = [
        (name**power, value**power)
        for name, value in list(values.items())[:_MOST_NAMED_CONSTANTS]
        if _height(value) > _PLAIN_HEIGHT  # a 2 in the formula need not be the constant that is 2
        for power in (1, -1, 2, -2)
    ]
    products = [*singles, *((a * b, u * v) for (a, u), (b, v) in combinations(singles, 2))]

    def named(node: sympy.Expr) -> sympy.Expr:
        if node.is_Rational and _height(node) > _PLAIN_HEIGHT:
            name, value = min(products, key=lambda pair: _height(node / pair[1]))
            return node / value * name if _height(node / value) <= _PLAIN_HEIGHT else node
        if node.is_Pow and node.exp.is_Rational:
            return named(node.base) ** node.exp
        return node.func(*map(named, node.args)) if node.args else node

    return named(expr) if products else expr


def _height(number: sympy.Rational) -> int:
    return int(max(abs(number.p), number.q))


def ordered(expr: sympy.Expr) -> sympy.Expr:
    """An evaluated formula as a book arranges it: x² − 2x + 1, 1 − x, 2√187/35, y·ln x."""
    if expr.is_Add:
        terms = expr.as_ordered_terms()
        if expr.is_number:  # SymPy sorts these by size; a book, by the power of π
            terms.sort(key=lambda term: (term.is_Rational, -_power_of_pi(term)))
        lead = next((term for term in terms if not signed_factors(term)[0]), terms[0])
        return sympy.Add(*map(ordered, sorted(terms, key=lambda term: term is not lead)), evaluate=False)
    if expr.is_Mul:
        return _ordered_product(expr)
    if expr.is_Pow or expr.is_Function:
        return expr.func(*map(ordered, expr.args), evaluate=False)
    return expr


def _power_of_pi(term: sympy.Expr) -> int:
    powers = (factor.as_base_exp() for factor in sympy.Mul.make_args(term))
    return next((int(exponent) for base, exponent in powers if base is sympy.pi and exponent.is_Integer), 0)


def _ordered_product(expr: sympy.Expr) -> sympy.Expr:
    coefficient, rest = expr.as_coeff_Mul()
    factors = []
    for factor in sorted(rest.as_ordered_factors(), key=_factor_rank):
        base, exponent = factor.as_base_exp()
        if base.is_Add and exponent in (1, -1) and all(signed_factors(term)[0] for term in base.args):
            coefficient, factor = -coefficient, (-base) ** exponent
        factors.append(ordered(factor))
    if coefficient.is_Rational and coefficient.q != 1 and not rest.free_symbols:
        return sympy.Mul(
            coefficient.p, sympy.Pow(coefficient.q, -1, evaluate=False), *factors, evaluate=False
        )
    return sympy.Mul(*([] if coefficient == 1 else [coefficient]), *factors, evaluate=False)


def _factor_rank(factor: sympy.Expr) -> tuple[bool, bool, bool]:
    """Numbers, names, sums in brackets, and last the functions, whose arguments could seem to run on."""
    base = factor.base if factor.is_Pow else factor
    return bool(base.is_Function), bool(base.is_Add), bool(factor.free_symbols)
