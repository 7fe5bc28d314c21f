"""Exact columns of numbers."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from typing import Any, TypeAlias

import numpy as np
import sympy
from flint import fmpq
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Form: TypeAlias = "fmpq | sympy.Expr"  # an exact number; a rational one is always an fmpq

_MACHINE_BITS = 62
_SHARED_DENOMINATOR_BITS = 4096


@dataclass(frozen=True, eq=False)
class Whole:
    """Whole numbers as int64, as float64 that hold them exactly, or as Python integers."""

    values: Array
    bits: int  # no |value| exceeds 2**bits

    @staticmethod
    def of(values: Array | Sequence[int]) -> Whole:
        if not isinstance(values, np.ndarray):
            bits = max(max(values, default=0), -min(values, default=0)).bit_length()
            return Whole(np.array(values, dtype=np.int64 if bits <= _MACHINE_BITS else object), bits)
        if values.dtype.kind == "i":  # NumPy's own counts and indices have 32 bits on some machines
            values = values.astype(np.int64, copy=False)
        return Whole(values, max(int(values.max(initial=0)), -int(values.min(initial=0))).bit_length())

    def widened(self, bits: int) -> Array:
        """The values in an integer type that has room for results of `bits` bits."""
        if bits <= _MACHINE_BITS:
            return self.values.astype(np.int64, copy=False)
        if self.values.dtype == np.float64:
            return np.array([int(value) for value in self.values.tolist()], dtype=object)
        return self.values.astype(object, copy=False)

    def __mul__(self, other: Whole) -> Whole:
        bits = self.bits + other.bits
        return Whole(self.widened(bits) * other.widened(bits), bits)


@dataclass(frozen=True, eq=False)
class Scaled:
    """Rationals over one denominator: row i is the product of factors[k][i], over `denominator`.

    Numerators too wide for a machine word stay a product of narrow factors, such as x·x·x or
    digits·10^shift, so that long columns need no Python integers.
    """

    factors: tuple[Whole, ...]
    denominator: int = 1

    @staticmethod
    def of(numerators: Array | Sequence[int], denominator: int = 1) -> Scaled:
        return Scaled((Whole.of(numerators),), denominator)

    @staticmethod
    def constant(number: fmpq, length: int) -> Scaled:
        one = Whole.of([int(number.p)])
        return Scaled((Whole(np.broadcast_to(one.values, length), one.bits),), int(number.q))

    def __len__(self) -> int:
        return len(self.factors[0].values)

    def __getitem__(self, row: int) -> fmpq:
        return fmpq(math.prod([int(factor.values.item(row)) for factor in self.factors]), self.denominator)

    @property
    def bits(self) -> int:
        return sum(factor.bits for factor in self.factors)

    @cached_property
    def numerators(self) -> Array:
        """As int64 where they fit, else as Python integers."""
        return reduce(operator.mul, self.factors).widened(self.bits)

    def cells(self) -> list[fmpq]:
        return [fmpq(numerator, self.denominator) for numerator in self.numerators.tolist()]

    def take(self, rows: Array | slice) -> Scaled:
        return Scaled(tuple(Whole(part.values[rows], part.bits) for part in self.factors), self.denominator)

    def signs(self) -> Array:
        return reduce(operator.mul, (np.sign(part.values).astype(np.int8) for part in self.factors))

    def floats(self) -> Array:
        """Each row as float64, within a few units of the last place; infinite where it overflows."""
        if max(self.bits, self.denominator.bit_length()) < 1000:
            first, *others = (part.values for part in self.factors)
            product = first.astype(np.float64)
            for values in others:
                np.multiply(product, values, out=product, casting="unsafe")
            product /= float(self.denominator)
            return product
        return Listed(self.cells()).floats()

    def __mul__(self, other: Scaled) -> Scaled:
        factors = list(self.factors)
        for factor in other.factors:
            if factors[-1].bits + factor.bits <= _MACHINE_BITS:
                factors[-1] *= factor
            else:
                factors.append(factor)
        return Scaled(tuple(factors), self.denominator * other.denominator)

    def __add__(self, other: Scaled) -> Scaled:
        denominator = math.lcm(self.denominator, other.denominator)
        scales = [(column, denominator // column.denominator) for column in (self, other)]
        bits = 1 + max(column.bits + scale.bit_length() for column, scale in scales)
        left, right = (Whole(column.numerators, bits).widened(bits) * scale for column, scale in scales)
        return Scaled.of(left + right, denominator)


@dataclass(frozen=True, eq=False)
class Listed:
    """Cells that share no short denominator: unrelated fractions, constants such as π/2, or symbols."""

    items: list[Form]

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, row: int) -> Form:
        return self.items[row]

    def cells(self) -> list[Form]:
        return self.items

    def take(self, rows: Array | slice) -> Column:
        return column_of(self.items[rows] if isinstance(rows, slice) else [self.items[i] for i in rows])

    def floats(self) -> Array:
        """Each rational row as float64, and the others as nan."""
        return np.array([nearest_float(cell) if isinstance(cell, fmpq) else np.nan for cell in self.items])

    def __reduce__(self) -> tuple[Any, ...]:
        return Listed, (list(map(verbatim, self.items)),)


Column: TypeAlias = Scaled | Listed


def column_of(cells: Sequence[Form]) -> Column:
    """The quickest column that holds these cells."""
    if not all(isinstance(cell, fmpq) for cell in cells):
        return Listed(list(cells))
    denominators = [int(cell.q) for cell in cells]
    room = min(_SHARED_DENOMINATOR_BITS, 4 * max(denominators, default=1).bit_length() + _MACHINE_BITS)
    shared = 1
    for denominator in set(denominators):
        shared = math.lcm(shared, denominator)
        if shared.bit_length() > room:
            return Listed(list(cells))
    return Scaled.of(
        [int(cell.p) * (shared // q) for cell, q in zip(cells, denominators, strict=True)], shared
    )


def height_bits(column: Column) -> int:
    """A bound on the length of the numerator and the denominator of any rational cell."""
    if isinstance(column, Scaled):
        return max(column.bits, column.denominator.bit_length())
    return max((cell.height_bits() for cell in column.items if isinstance(cell, fmpq)), default=0)


def nearest_float(number: fmpq) -> float:
    try:
        return int(number.p) / int(number.q)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def to_sympy(form: Form) -> sympy.Expr:
    return sympy.Rational.from_coprime_ints(int(form.p), int(form.q)) if isinstance(form, fmpq) else form


def to_form(expr: sympy.Expr) -> Form:
    return fmpq(expr.p, expr.q) if expr.is_Rational else expr


def verbatim(item: Any) -> Any:
    """What to pickle in place of `item`. SymPy would evaluate a formula as it loads, and may hang."""
    return _Verbatim(item) if isinstance(item, sympy.Basic) and item.args else item


@dataclass(frozen=True)
class _Verbatim:
    node: sympy.Basic

    def __reduce__(self) -> tuple[Any, ...]:
        build = self.node.func
        if isinstance(self.node, sympy.Add | sympy.Mul | sympy.Pow | sympy.Function):
            build = partial(build, evaluate=False)
        return build, tuple(map(verbatim, self.node.args))
