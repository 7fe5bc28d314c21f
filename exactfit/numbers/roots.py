"""The real solutions of an equation in one unknown: by formula where there is one, else enclosed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import sympy
from flint import arb, fmpq, fmpq_poly

from exactfit.errors import UndecidedError, UndefinedError
from exactfit.i18n import _
from exactfit.numbers.evaluate import BALLS, evaluate
from exactfit.numbers.functions import BASED_LOGS
from exactfit.numbers.precision import FIRST_BITS, working
from exactfit.numbers.value import Value, value_of

_MOST_BOXES = 4000
_NARROWEST = fmpq(1, 2**80)  # as a share of the whole range
_CUT = fmpq(4973, 10007)  # off the middle, where a round solution would lie
_NOT_SEPARATED = _(
    "the solutions could not be told apart, as where the curve only touches that level or turns very often"
)
_FLAT = _("the curve is level there")


class RealRoot(NamedTuple):
    value: Value
    formula: sympy.Expr | None = None


def _power(base: arb, exponent: Any) -> Any:
    """x^b is small near x = 0 for any positive b."""
    if isinstance(exponent, arb) and exponent > 0 and base.contains(0):
        reach = (base.abs_upper() ** exponent) if not base.is_zero() else base
        return reach.union(-reach)
    return BALLS.power(base, exponent)


_BALLS = replace(BALLS, power=_power)


@dataclass(frozen=True)
class Equation:
    """`known` gives every other name. What cannot be settled raises UndecidedError or UndefinedError."""

    x: sympy.Symbol
    known: Mapping[sympy.Expr, Value]

    def roots(self, expr: sympy.Expr, ends: tuple[Value, Value] | None) -> list[RealRoot]:
        """The zeros of `expr`: all if they have a formula, else at least those between `ends`."""
        quotient = expr.replace(sympy.tan, lambda angle: sympy.sin(angle) / sympy.cos(angle))
        top = sympy.fraction(sympy.together(quotient))[0]  # the numerator has no poles to search round
        formulas = self._undone(expr, sympy.S.Zero)
        if formulas is not None:
            found = [RealRoot(self._value(formula), formula) for formula in formulas]
        elif (of_polynomial := self._of_polynomial(top)) is not None:
            found = of_polynomial
        elif ends is None:
            raise UndefinedError(_("without the rows there is no range in which to look for it"))
        else:
            found = [RealRoot(value) for value in self._enclosed(top, *ends)]
        return [root for root in found if self._holds_at(expr, root.value)]

    def _value(self, expr: sympy.Expr) -> Value:
        return value_of(expr, self.known)

    def _holds_at(self, expr: sympy.Expr, place: Value) -> bool:
        """A zero of the numerator may lie outside the domain."""
        there = value_of(expr, {**self.known, self.x: place})
        if there.undecided:
            raise UndecidedError(there.reason or _NOT_SEPARATED)
        return there.defined

    def _sign(self, expr: sympy.Expr) -> int:
        value = self._value(expr)
        if not value.defined or value.symbolic:
            raise UndefinedError(value.reason or _("it depends on the sign of a symbol"))
        if (sign := value.sign()) is None:
            raise UndecidedError(_NOT_SEPARATED)
        return sign

    def _is_zero(self, expr: sympy.Expr) -> bool:
        value = self._value(expr)
        return bool(value.is_zero()) if value.symbolic else self._sign(expr) == 0

    def _without_x(self, difference: sympy.Expr) -> list[Any]:
        """The equation does not hold x after all, so every x solves it, or none."""
        if self._is_zero(difference):
            raise UndefinedError(_FLAT)
        return []

    def _undone(self, expr: sympy.Expr, target: sympy.Expr) -> list[sympy.Expr] | None:
        """expr = target, solved one operation at a time; None unless x stands once, in what can be undone."""
        if expr == self.x:
            return [target]
        holding = [part for part in expr.args if part.has(self.x)]
        if len(holding) != 1:
            return None if holding else self._without_x(expr - target)
        (inner,) = holding
        others = [part for part in expr.args if part is not inner]
        if expr.is_Add:
            targets = [target - sympy.Add(*others)]
        elif expr.is_Mul:
            factor = sympy.Mul(*others)
            targets = self._without_x(target) if self._is_zero(factor) else [target / factor]
        elif expr.is_Pow and inner is expr.base:
            targets = self._bases(target, expr.exp)
        elif expr.is_Pow or expr.func is sympy.exp:
            rate = sympy.log(others[0]) if others else sympy.S.One
            if self._is_zero(rate):
                return self._without_x(target - 1)
            targets = [sympy.log(target) / rate] if self._sign(target) > 0 else []
        elif expr.func in (sympy.log, *BASED_LOGS):
            targets = [getattr(expr.func, "radix", sympy.E) ** target]
        else:
            return None
        solved = [self._undone(inner, each) for each in targets]
        return None if None in solved else [formula for each in solved for formula in each or ()]

    def _bases(self, power: sympy.Expr, exponent: sympy.Expr) -> list[sympy.Expr]:
        if self._is_zero(exponent):
            return self._without_x(power - 1)
        if self._is_zero(power):
            return [sympy.S.Zero] if self._sign(exponent) > 0 else []
        if exponent == -1:
            return [1 / power]
        sign = self._sign(power)
        root = (sign * power) ** (1 / exponent)
        if exponent.is_odd:
            return [sign * root]
        if sign < 0:
            return []
        return [-root, root] if exponent.is_even else [root]

    def _of_polynomial(self, expr: sympy.Expr) -> list[RealRoot] | None:
        if not expr.is_polynomial(self.x):
            return None
        factors = sympy.Poly(expr, self.x).all_coeffs()
        while len(factors) > 1 and self._is_zero(factors[0]):
            del factors[0]
        if len(factors) == 1:
            return self._without_x(factors[0])
        if len(factors) > 3:
            rationals = [self._value(factor).known for factor in reversed(factors)]
            return None if None in rationals else _of_rational_polynomial(fmpq_poly(rationals))
        if len(factors) == 2:
            formulas = [-factors[1] / factors[0]]
        else:
            a, b, c = (-factor for factor in factors) if factors[0].could_extract_minus_sign() else factors
            discriminant = b**2 - 4 * a * c
            sides = {-1: (), 0: (0,), 1: (-1, 1)}[self._sign(discriminant)]
            formulas = [(-b + side * sympy.sqrt(discriminant)) / (2 * a) for side in sides]
        return [RealRoot(self._value(formula), formula) for formula in formulas]

    def _enclosed(self, expr: sympy.Expr, low: Value, high: Value) -> list[Value]:
        """Bisection, until each box is proved to hold no zero, or to be monotone."""
        slope = expr.diff(self.x)
        known = {name: value for name, value in self.known.items() if expr.has(name)}
        if any(value.from_symbols for value in known.values()):
            raise UndefinedError(_("it depends on the sign of a symbol"))
        found: list[Value] = []
        boxes = [(low, high)]
        with working(FIRST_BITS):
            balls = {name: value.ball(FIRST_BITS) for name, value in known.items()}
            narrowest = (high - low).ball(FIRST_BITS) * _NARROWEST
            for _count in range(_MOST_BOXES):
                if not boxes:
                    return found
                left, right = boxes.pop()
                box = left.ball(FIRST_BITS).union(right.ball(FIRST_BITS))
                height, rate = (evaluate(each, _BALLS, {**balls, self.x: box}) for each in (expr, slope))
                middle = evaluate(expr, _BALLS, {**balls, self.x: box.mid()})
                if height != 0 or middle + rate * (box - box.mid()) != 0:
                    continue
                if rate != 0:
                    signs = [replace(self, known={**known, self.x: end})._sign(expr) for end in (left, right)]
                    if signs[0] * signs[1] < 0:
                        refine = partial(_newton, expr, slope, [self.x, *known], box, rate)
                        found.append(Value.derived(known.values(), refine))
                    elif signs[1] == 0 or (signs[0] == 0 and left is low):
                        found.append(left if signs[1] else right)
                elif box.rad() > narrowest:
                    cut = Value.of((box.lower() + 2 * box.rad() * _CUT).mid().fmpq())
                    boxes += [(cut, right), (left, cut)]
                else:
                    break
        raise UndecidedError(_NOT_SEPARATED)


def _newton(
    expr: sympy.Expr, slope: sympy.Expr, names: list[sympy.Expr], box: arb, rate: arb, *known: arb
) -> arb:
    """Newton's method in intervals, on a box that holds one zero, and on which `rate` encloses the slope."""

    def at(formula: sympy.Expr, x: arb) -> arb:
        return evaluate(formula, _BALLS, dict(zip(names, (x, *known), strict=True)))

    while True:
        if (closer := at(slope, box)) != 0:
            rate = closer
        narrower = box.intersection(box.mid() - at(expr, box.mid()) / rate)
        if not narrower.rad() < box.rad() * 0.75:
            return box
        box = narrower


def _of_rational_polynomial(polynomial: fmpq_poly) -> list[RealRoot]:
    """Factoring finds the solutions that are rational or multiple, which balls could not settle."""
    roots = []
    for factor, _multiplicity in polynomial.factor()[1]:
        if factor.degree() == 1:
            roots.append(RealRoot(Value.of(-factor[0] / factor[1])))
        else:
            with working(FIRST_BITS):
                count = len(_real_roots(factor))
            roots += [RealRoot(Value(partial(_real_root, factor, place))) for place in range(count)]
    return roots


def _real_roots(polynomial: fmpq_poly) -> list[arb]:
    """Arb lists them in rising order, with an imaginary part of exactly zero."""
    return [root.real for root, _multiplicity in polynomial.complex_roots() if root.imag.is_zero()]


def _real_root(polynomial: fmpq_poly, place: int, bits: int) -> arb:
    return _real_roots(polynomial)[place]
