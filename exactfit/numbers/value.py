"""Value: how exact real numbers are made, compared, computed with and pickled."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial, total_ordering
from numbers import Real
from typing import Any, TypeAlias

import sympy
from flint import arb, fmpq, fmpz

from exactfit.errors import UndecidedError, UndefinedError
from exactfit.i18n import _
from exactfit.numbers.closed_forms import forms
from exactfit.numbers.columns import Form, to_form, verbatim
from exactfit.numbers.enclosed import Effort, Enclosed
from exactfit.numbers.evaluate import BALLS, FORMS, ball_power, by_row, enclose, evaluate
from exactfit.numbers.functions import BASED_LOGS, Abs

Operand: TypeAlias = "Value | float | Fraction | Form"

DETACHED_BITS = 512


@total_ordering
class Value(Enclosed):
    """An exact real number, or the reason why there is none.

    >>> Value.of(2).sqrt().decimal(20)
    '1.4142135623730950488'
    >>> (1 / Value.of(0)).defined
    False
    """

    @staticmethod
    def of(number: Operand) -> Value:
        if isinstance(number, Value):
            return number
        form: Any = number
        if not isinstance(form, fmpq):
            if isinstance(form, sympy.Expr) and not form.is_Rational:
                return Value(lambda bits: enclose(form), lambda: form, from_symbols=bool(form.free_symbols))
            if isinstance(form, float | Decimal):
                form = Fraction(str(form))  # the decimal that Python prints
            form = fmpq(int(form.numerator), int(form.denominator))
        value = Value.__new__(Value)
        value.known = form
        return value

    @staticmethod
    def undefined(reason: str, undecided: bool = False) -> Value:
        value = Value(lambda bits: arb.nan())
        value.reason, value.undecided = reason, undecided
        return value

    @staticmethod
    def unknown(reason: str) -> Value:
        value = Value.undefined(reason)
        value.needs_data = True
        return value

    @staticmethod
    def derived(
        operands: Iterable[Operand], on_balls: Callable[..., arb], on_forms: Callable[..., Form] | None = None
    ) -> Value:
        """A function of other values, given for balls and, if it has one, for closed forms."""
        parts = list(map(Value.of, operands))
        effort, from_symbols, most_bits = Effort.QUICK, False, Value.most_bits
        for part in parts:
            if part.reason is not None:
                return part
            if part.known is None:
                effort, most_bits = max(effort, part.effort), min(most_bits, part.most_bits)
                from_symbols |= part.from_symbols

        def closed_form() -> Form | None:
            if on_forms is None:
                return None
            known = [part.form for part in parts]
            return None if any(form is None for form in known) else on_forms(*known)

        def enclosure(bits: int) -> arb:
            return on_balls(*[part.ball(bits) for part in parts])

        return Value(enclosure, closed_form, effort, from_symbols, most_bits)

    def unless_zero(self, reason: str) -> Value:
        """This value, or an undefined one if it is zero: for what is about to be a divisor."""
        zero = self.defined and not self.known and self.is_zero()
        if zero is None:
            return Value.undefined(_("{reason}, or too nearly so to tell", reason=reason), undecided=True)
        return Value.undefined(reason) if zero else self

    def _compared(self, other: Any, test: Callable[[int], bool]) -> bool:
        if not isinstance(other, Value | Real | Decimal | fmpq | sympy.Expr):
            return NotImplemented  # type: ignore[no-any-return]
        difference = self - other
        # Equality holds for all values of the symbols, or not.
        if difference.symbolic and test(1) == test(-1):
            return test(int(not difference.is_zero()))
        difference._require_number()
        if (sign := difference.sign()) is None:
            raise difference._unsettled(1)
        return test(sign)

    def __eq__(self, other: object) -> bool:
        """Decided exactly. An undefined value equals only itself; a failed proof raises UndecidedError."""
        if self is other or not (self.defined and getattr(other, "defined", True)):
            return self is other
        return self._compared(other, lambda sign: sign == 0)

    def __lt__(self, other: Operand) -> bool:
        return self._compared(other, lambda sign: sign < 0)

    def _joined(
        self, other: Operand, operation: Callable[[Any, Any], Any], on_forms: Callable[..., Form]
    ) -> Value:
        other = Value.of(other)
        if self.known is not None and other.known is not None:
            return Value.of(operation(self.known, other.known))
        return Value.derived([self, other], operation, on_forms)

    def __add__(self, other: Operand) -> Value:
        return self._joined(other, operator.add, lambda *terms: forms.add(terms))

    def __sub__(self, other: Operand) -> Value:
        return self._joined(other, operator.sub, forms.subtract)

    def __mul__(self, other: Operand) -> Value:
        other = Value.of(other)
        if self.known is not None and other.known is not None:
            return Value.of(self.known * other.known)
        if self.defined and other.defined and (self.known == 0 or other.known == 0):
            return Value.of(0)
        return Value.derived([self, other], operator.mul, lambda *factors: forms.multiply(factors))

    def __truediv__(self, other: Operand) -> Value:
        divisor = Value.of(other)
        if not divisor.known:
            divisor = divisor.unless_zero(_("a divisor is zero"))
        return self._joined(divisor, operator.truediv, forms.divide)

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: Operand) -> Value:
        return Value.of(other) - self

    def __rtruediv__(self, other: Operand) -> Value:
        return Value.of(other) / self

    def __neg__(self) -> Value:
        return self * -1

    def __abs__(self) -> Value:
        return self.apply(sympy.Abs) if self.known is None else Value.of(abs(self.known))

    def __pow__(self, other: Operand) -> Value:
        exponent = Value.of(other)
        fixed = exponent.known
        if fixed is not None and fixed.q == 1 and abs(fixed) <= 2 and self.known:
            return Value.of(self.known ** int(fixed))
        if fixed is None or fixed.q > 1 or fixed < 0:
            base = self._as_base(exponent)
            if base is not self:
                return base
        if fixed is None:
            return Value.derived([self, exponent], operator.pow, forms.power)
        return Value.derived(
            [self], lambda ball: ball_power(ball, fixed), lambda form: forms.power(form, fixed)
        )

    def _as_base(self, exponent: Value) -> Value:
        """This value if the power needs no care, else the power itself or why there is none."""
        sign = self.sign()
        if sign == 0 and exponent.sign() == 1:
            return Value.of(0)
        if sign == -1 and (exponent.rational is None or exponent.rational.q > 1):
            return Value.undefined(_("a negative number has no real fractional power"))
        return self.unless_zero(_("a divisor is zero")) if sign != 1 and exponent.sign() == -1 else self

    def sqrt(self) -> Value:
        return self ** Fraction(1, 2)

    def apply(self, function: Any) -> Value:
        """One of the grammar's functions of this value, such as `sympy.log`."""
        if (function is sympy.log or function in BASED_LOGS) and self.sign() in (0, -1):
            return Value.undefined(_("only a positive number has a logarithm"))
        if self.known is not None and function in (sympy.Abs, Abs):
            return Value.of(abs(self.known))
        return Value.derived([self], partial(BALLS.call, function), partial(forms.call, function))

    def detached(self, closed_form: bool = True) -> Value:
        """This number without the data and the work that it came from, as it pickles.

        A rational stays exact, an undefined value keeps its reason, and a quick closed form is kept if
        `closed_form` is set. Anything else becomes a ball computed at 512 bits, and loses its closed form.
        """
        restore, arguments = self._stored(closed_form)
        return restore(*arguments)

    def _stored(self, closed_form: bool) -> tuple[Callable[..., Value], tuple[Any, ...]]:
        if self.needs_data:
            return Value.unknown, (self.reason,)
        if self.reason is not None:
            return Value.undefined, (self.reason, self.undecided)
        if self.rational is not None:
            return Value.of, (self.rational,)
        # With symbols there are no digits, and the formula is all that can be kept.
        form = self.exact if self.from_symbols else self.quick_exact if closed_form else None
        if form is not None:
            return _from_form, (form,)
        ball = self.ball(DETACHED_BITS)
        if not ball.is_finite():
            return Value.undefined, (self._unsettled(1).message, True)
        return _from_ball, (ball.mid().man_exp(), ball.rad().man_exp(), self.from_symbols)

    def __reduce__(self) -> tuple[Any, ...]:
        restore, arguments = self._stored(closed_form=True)
        return restore, tuple(map(verbatim, arguments))

    def __deepcopy__(self, memo: object = None) -> Value:
        """A value never changes, and a copy made as a pickle is would have fewer digits."""
        return self

    __copy__ = __deepcopy__

    def __repr__(self) -> str:
        try:
            if self.symbolic:
                return f"Value({self.exact})"
            short = self.known is not None and self.known.height_bits() < 100
            return f"Value({self.known})" if short else f"Value(≈ {self.decimal()})"
        except (UndefinedError, UndecidedError) as error:
            return f"Value({'undecided' if isinstance(error, UndecidedError) else 'undefined'}: {error})"


def _from_form(form: sympy.Expr) -> Value:
    value = Value.of(form)
    value.simplest = to_form(form)  # it has been simplified already
    return value


def _from_ball(middle: tuple[fmpz, fmpz], radius: tuple[fmpz, fmpz], from_symbols: bool) -> Value:
    ball = arb(middle, radius)
    return Value(lambda bits: ball, from_symbols=from_symbols, most_bits=DETACHED_BITS)


def total(values: Iterable[Operand]) -> Value:
    """A sum of any length, as one step."""
    parts = list(map(Value.of, values))
    if len(known := [part.known for part in parts if part.known is not None]) == len(parts):
        return Value.of(forms.balanced_sum(known))
    return Value.derived(parts, lambda *balls: sum(balls), lambda *terms: forms.add(terms))


def _quadratic(triangle: list[list[Value]], *terms: Value) -> Value:
    """Most of a category's terms are zero, and are passed over."""
    kept = [j for j, term in enumerate(terms) if term.known != 0]
    squares = [triangle[j][j] * terms[j] ** 2 for j in kept]
    return total(squares + [terms[j] * total(triangle[j][k] * terms[k] for k in kept if k < j) for j in kept])


_VALUES = replace(
    FORMS,
    number=Value.of,
    leaf=Value.of,
    add=lambda *terms: total(terms),
    multiply=BALLS.multiply,
    power=operator.pow,
    call=lambda function, argument: argument.apply(function),
    quadratic=lambda triangle: partial(_quadratic, triangle),
)
VALUE_COLUMNS = replace(
    _VALUES, **{name: by_row(getattr(_VALUES, name)) for name in ("add", "multiply", "power", "call")}
)


def value_of(formula: sympy.Expr, values: Mapping[sympy.Expr, Value]) -> Value:
    """`formula` with `values` put in; undefined, with the reason, where it divides by zero or the like."""
    return evaluate(formula, _VALUES, values)  # type: ignore[no-any-return]
