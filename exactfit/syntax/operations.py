"""Arithmetic on the parts of a formula, refusing what has no value or is too large to work with."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import sympy
from flint import arb
from sympy.functions.elementary.trigonometric import TrigonometricFunction

from exactfit.errors import ExactFitError, LimitError, ModelError
from exactfit.i18n import _
from exactfit.numbers.closed_forms.coprime import factorisations
from exactfit.numbers.evaluate import enclose
from exactfit.numbers.functions import Extremum
from exactfit.numbers.precision import FIRST_BITS, working
from exactfit.numbers.value import Value
from exactfit.syntax.domains import requirement
from exactfit.syntax.nodes import Span
from exactfit.syntax.numerals import LARGEST_EXPONENT

HIGHEST_DEGREE = 500
_LARGEST_BITS = 4 * LARGEST_EXPONENT
_LONGEST_RADICAND_BITS = 2000  # SymPy tries to factor what stands under a root
_HIGHEST_PLAIN_ROOT = 3
_MOST_NESTED_FUNCTIONS = 4
_MOST_NESTED_EXTREMA = 5
_ANGLE_DIGITS = 60
_OF_RECIPROCAL = {
    sympy.acot: sympy.atan,
    sympy.asec: sympy.acos,
    sympy.acsc: sympy.asin,
    sympy.acoth: sympy.atanh,
}


@dataclass(frozen=True)
class Part:
    expr: sympy.Expr
    typed: sympy.Expr
    span: Span
    degree: int = 0  # bounds how much longer the part's values are than the data's

    @staticmethod
    def fixed(expr: sympy.Expr, span: Span) -> Part:
        return Part(expr, expr, span)


class Operations:
    def __init__(self, source: str, is_column: Callable[[str], bool]) -> None:
        self.source, self._is_column = source, is_column
        self.performed: list[sympy.Expr] = []

    def error(self, message: str, span: Span, kind: type[ExactFitError] = ModelError) -> ExactFitError:
        return kind(message, self.source, span)

    def too_large(self, span: Span) -> ExactFitError:
        message = _(
            "This is too large: powers go up to degree {degree}, and numbers to 1e±{exponent}.",
            degree=HIGHEST_DEGREE,
            exponent=LARGEST_EXPONENT,
        )
        return self.error(message, span, LimitError)

    def holds_data(self, part: Part) -> bool:
        return any(self._is_column(symbol.name) for symbol in part.expr.free_symbols)

    def add(self, terms: Sequence[Part], span: Span) -> Part:
        typed = sympy.Add(*(term.typed for term in terms), evaluate=False)
        return Part(
            sympy.Add(*(term.expr for term in terms)), typed, span, max(term.degree for term in terms)
        )

    def multiply(self, factors: Sequence[Part], span: Span) -> Part:
        in_data = sum(factor.degree for factor in factors if self.holds_data(factor))
        degree = max(in_data, sum(factor.degree for factor in factors) - in_data)
        bits = sum(_coefficient_bits(factor.expr) for factor in factors)
        if degree > HIGHEST_DEGREE or bits > 2 * _LARGEST_BITS:
            raise self.too_large(span)
        typed = sympy.Mul(*(factor.typed for factor in factors), evaluate=False)
        return Part(sympy.Mul(*(factor.expr for factor in factors)), typed, span, degree)

    def negate(self, part: Part, span: Span) -> Part:
        return Part(-part.expr, sympy.Mul(-1, part.typed, evaluate=False), span, part.degree)

    def power(self, base: Part, exponent: Part, span: Span) -> Part:
        if base.expr is sympy.E:
            return self.call(sympy.exp, exponent, span)
        degree = max(base.degree, exponent.degree)
        if exponent.expr.is_Rational:
            degree = self._checked_degree(base.expr, base.degree, exponent.expr, span)
        self._perform(sympy.Pow(base.expr, exponent.expr, evaluate=False), span)
        return Part(
            _raised(base.expr, exponent.expr),
            sympy.Pow(base.typed, exponent.typed, evaluate=False),
            span,
            degree,
        )

    def reciprocal(self, part: Part) -> Part:
        return self.power(part, Part.fixed(sympy.S.NegativeOne, part.span), part.span)

    def call(self, function: Any, argument: Part, span: Span) -> Part:
        if function is sympy.sqrt:
            return self.power(argument, Part.fixed(sympy.S.Half, span), span)
        if function in _OF_RECIPROCAL:
            return self.call(_OF_RECIPROCAL[function], self.reciprocal(argument), span)
        if function == "arcctg":  # Russian courses take its values in (0, π)
            angle = self.negate(self.call(sympy.atan, argument, span), span)
            return self.add([Part.fixed(sympy.pi / 2, span), angle], span)
        degree = argument.degree
        if function is sympy.exp:  # SymPy turns exp(k·ln u) into u^k
            for term in sympy.Add.make_args(argument.expr):
                for log in term.atoms(sympy.log):
                    power = self._checked_degree(log.args[0], argument.degree, term.as_coeff_Mul()[0], span)
                    degree = max(degree, power)
        self._perform(function(argument.expr, evaluate=False), span)
        value = _exponential(argument.expr) if function is sympy.exp else function(argument.expr)
        return Part(value, function(argument.typed, evaluate=False), span, degree)

    def extremum(self, function: Any, arguments: Sequence[Part], span: Span) -> Part:
        value, *others = (part.expr for part in arguments)
        for other in others:
            gap = value - other
            sign = None if gap.free_symbols else Value.of(gap).sign()
            if sign is None:
                value = function(value, other)
            elif sign != function.side:
                value = other
            if _extremum_depth(value) > _MOST_NESTED_EXTREMA:
                message = _(
                    "max and min may be nested at most {limit} deep; a third argument is one more level.",
                    limit=_MOST_NESTED_EXTREMA,
                )
                raise self.error(message, span, LimitError)
        typed = function(*(part.typed for part in arguments), evaluate=False)
        return Part(value, typed, span, max(part.degree for part in arguments))

    def _checked_degree(self, base: sympy.Expr, degree: int, exponent: sympy.Rational, span: Span) -> int:
        size = max(1, -(-abs(exponent.p) // exponent.q))
        bits = _coefficient_bits(base)
        root_too_long = exponent.q > 1 and (bits > _LONGEST_RADICAND_BITS or bits * exponent.q > 2_000_000)
        if degree * size > HIGHEST_DEGREE or bits * size > _LARGEST_BITS or root_too_long:
            raise self.too_large(span)
        return int(degree * size)

    def _perform(self, operation: sympy.Expr, span: Span) -> None:
        """An operation on constants is checked now; one on data is kept, to be checked on each row."""
        if not operation.free_symbols and _function_depth(operation) > _MOST_NESTED_FUNCTIONS:
            message = _(
                "Functions of a constant may be nested at most {limit} deep.", limit=_MOST_NESTED_FUNCTIONS
            )
            raise self.error(message, span, LimitError)
        needed = requirement(operation)
        if needed and not needed.expr.free_symbols and Value.of(needed.expr).sign() not in needed.signs:
            raise self.error(_("This has no value: {why}.", why=needed.why), span)
        if operation.free_symbols:
            self.performed.append(operation)
        elif not (operation.is_Pow and operation.base.is_Rational and operation.exp.is_Integer):
            with working(8 * FIRST_BITS):
                ball, limit = enclose(operation), arb(2) ** _LARGEST_BITS
                if ball.is_nan() and operation.is_Pow and not enclose(operation.base) > 0:
                    raise self.error(_("This has no real value."), span)
                if _is_huge_angle(operation):
                    message = _("A constant angle must be below 1e{digits}.", digits=_ANGLE_DIGITS)
                    raise self.error(message, span, LimitError)
                if not abs(ball) < limit or 0 < abs(ball) < 1 / limit:
                    raise self.too_large(span)


def _function_depth(expr: sympy.Expr) -> int:
    """How deep functions and roots are nested. SymPy's time for a constant's sign is exponential in it."""
    own = expr.is_Function or (expr.is_Pow and not expr.exp.is_Integer)
    return int(own) + max(map(_function_depth, expr.args), default=0)


def _extremum_depth(expr: sympy.Expr) -> int:
    """A closed form doubles in length with each."""
    return isinstance(expr, Extremum) + max(map(_extremum_depth, expr.args), default=0)


def _is_huge_angle(operation: sympy.Expr) -> bool:
    return (
        isinstance(operation, TrigonometricFunction)
        and not abs(enclose(operation.args[0])) < 10**_ANGLE_DIGITS
    )


def _raised(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    """SymPy multiplies out a composite number's factors under a high root, so it is given them one by one."""
    coefficient, rest = base.as_coeff_Mul(rational=True)
    if not exponent.is_Rational or exponent.q <= _HIGHEST_PLAIN_ROOT or coefficient == 0:
        return base**exponent
    top, bottom = abs(coefficient.p), coefficient.q
    factors = factorisations([top, bottom])
    powers = [
        sympy.Integer(member) ** (sign * times * exponent)
        for sign, part in ((1, top), (-1, bottom))
        for member, times in factors[part].items()
    ]
    return sympy.Mul(*powers, (sympy.sign(coefficient) * rest) ** exponent)


def _exponential(argument: sympy.Expr) -> sympy.Expr:
    powers, others = [], []
    for term in sympy.Add.make_args(argument):
        times, rest = term.as_coeff_Mul()
        if isinstance(rest, sympy.log):
            powers.append(_raised(rest.args[0], times))
        else:
            others.append(term)
    return sympy.Mul(*powers, sympy.exp(sympy.Add(*others)))


def _coefficient_bits(expr: sympy.Expr) -> int:
    """The length of the numbers that a power of `expr` would raise."""
    bases = (factor.as_base_exp()[0] for factor in sympy.Mul.make_args(expr))
    return sum(max(abs(base.p), base.q).bit_length() - 1 for base in bases if base.is_Rational)
