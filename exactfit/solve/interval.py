"""Continuous least squares: integrals over an interval take the place of sums."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import sympy
from flint import fmpq

from exactfit.data import read_number
from exactfit.data.dataset import Dataset
from exactfit.errors import DomainError, ModelError, OptionError
from exactfit.i18n import _
from exactfit.numbers.columns import column_of, to_form, to_sympy
from exactfit.numbers.matrix import Matrix
from exactfit.numbers.value import Value, total, value_of
from exactfit.solve.domain import operations_in, row_text
from exactfit.solve.identities import candidate_combination, is_identity
from exactfit.solve.rows import SIGNS_OF, Rows
from exactfit.syntax.domains import Requirement, requirement
from exactfit.syntax.nodes import Comparison, Indicator
from exactfit.syntax.printing import ordered, plain

_SAMPLES = 127
_INFINITIES = ("inf", "oo", "∞", "infinity")


@dataclass(frozen=True)
class Bounds:
    variable: sympy.Symbol
    low: sympy.Expr
    high: sympy.Expr

    @staticmethod
    def read(over: Mapping[str, Sequence[object]], symbols: Sequence[str] = ()) -> Bounds:
        if not isinstance(over, Mapping) or len(over) != 1:
            raise OptionError(_("--over takes one variable and its two ends, as in x=0..1."))
        ((name, ends),) = over.items()
        if isinstance(ends, str) or not isinstance(ends, Sequence) or len(ends) != 2:
            raise OptionError(_("--over takes one variable and its two ends, as in x=0..1."))
        low, high = (_read_end(end, symbols) for end in ends)
        if not _below(low, high):
            raise OptionError(
                _("The interval from {low} to {high} is empty.", low=plain(low), high=plain(high))
            )
        return Bounds(sympy.Symbol(str(name)), low, high)

    def at(self, share: fmpq) -> sympy.Expr:
        """An inner point, rising with `share` in (0, 1)."""
        part = to_sympy(share)
        if not (self.low.is_infinite or self.high.is_infinite):
            return self.low + (self.high - self.low) * part
        left = 1 - 1 / part if self.low.is_infinite else self.low
        return left + (part / (1 - part) if self.high.is_infinite else self.high)


def _read_end(end: object, symbols: Sequence[str]) -> sympy.Expr:
    text = str(end).strip().lower().replace("−", "-") if isinstance(end, str | float | sympy.Number) else ""
    if text.lstrip("+-") in _INFINITIES:
        return -sympy.oo if text.startswith("-") else sympy.oo
    return to_sympy(read_number(end, symbols=tuple(symbols)))


def _below(low: sympy.Expr, high: sympy.Expr) -> bool:
    if low.is_infinite or high.is_infinite:
        return low != high and (low == -sympy.oo or high == sympy.oo)
    width = Value.of(high - low)
    return width.symbolic or width.sign() == 1


@dataclass(frozen=True, eq=False)
class Interval:
    bounds: Bounds
    weight: sympy.Expr
    comparisons: Mapping[Indicator, Comparison]
    notes: tuple[str, ...] = ()
    n: None = None
    _integrals: dict[sympy.Expr, Value] = field(default_factory=dict)

    @staticmethod
    def checked(
        bounds: Bounds,
        weight: sympy.Expr,
        comparisons: Mapping[Indicator, Comparison],
        exprs: Iterable[sympy.Expr],
        unknowns: Iterable[sympy.Symbol],
    ) -> Interval:
        """Sampling names the usual faults; what it misses leaves an integral without an enclosure."""
        interval, skipped = Interval(bounds, weight, comparisons), set(unknowns)
        for operation in operations_in(exprs):
            if not operation.free_symbols & skipped and (needed := requirement(operation)):
                interval._require(operation, needed)
        if weight != 1:
            interval._require(weight, Requirement(weight, (0, 1), _("a weight cannot be negative")))
        return interval

    @cached_property
    def samples(self) -> Rows:
        points = [to_form(self.bounds.at(fmpq(k, _SAMPLES + 1))) for k in range(1, _SAMPLES + 1)]
        return Rows(Dataset(_SAMPLES, {self.bounds.variable.name: column_of(points)}), self.comparisons)

    def _require(self, operation: sympy.Expr, needed: Requirement) -> None:
        signs = self.samples.signs(needed.expr).tolist()
        for row, sign in enumerate(signs):
            crossed = 0 not in needed.signs and sign != signs[0]
            if sign in (-1, 0, 1) and (sign not in needed.signs or crossed):
                point = row_text(self.samples, self.bounds.variable, row)
                fields = {"operation": plain(ordered(operation)), "point": point, "why": needed.why}
                raise DomainError(_("{operation} fails inside the interval, near {point}: {why}.", **fields))

    def pieces(self, expr: sympy.Expr) -> list[tuple[sympy.Expr, sympy.Expr, sympy.Expr]]:
        """`expr` cut where an absolute value or a comparison changes, as (smooth formula, from, to)."""
        x, low, high = self.bounds.variable, self.bounds.low, self.bounds.high
        switches = {node: node.args[0] for node in expr.atoms(sympy.Abs) if node.free_symbols == {x}}
        switches = {node: inner for node, inner in switches.items() if inner.is_polynomial(x)}
        for indicator in expr.free_symbols & self.comparisons.keys():
            comparison = self.comparisons[indicator]
            if isinstance(comparison.right, str) or not (comparison.left - comparison.right).is_polynomial(x):
                raise ModelError(
                    _("On an interval, {comparison} must compare polynomials.", comparison=indicator.name)
                )
            switches[indicator] = comparison.left - comparison.right
        roots = set()
        for node, inner in list(switches.items()):
            found = sympy.roots(inner, x, cubics=False, quartics=False)
            if sum(found.values()) == sympy.degree(inner, x) and not (low.free_symbols | high.free_symbols):
                roots |= {root for root in found if root.is_real and _below(low, root) and _below(root, high)}
            elif isinstance(node, Indicator):
                raise ModelError(
                    _("The points where {comparison} changes were not found.", comparison=node.name)
                )
            else:
                del switches[node]  # Arb copes with the corner, only more slowly
        pieces = []
        for start, end in pairwise([low, *sorted(roots), high]):
            inside = {x: Value.of(Bounds(x, start, end).at(fmpq(1, 2)))}
            signs = {node: value_of(inner, inside).sign() for node, inner in switches.items()}
            smooth = {
                node: sympy.Integer(sign in SIGNS_OF[self.comparisons[node].operator])
                if node.is_Symbol
                else sign * node.args[0]
                for node, sign in signs.items()
            }
            pieces.append((expr.xreplace(smooth), start, end))
        return pieces

    def total(self, expr: sympy.Expr, values: Mapping[sympy.Symbol, Value] = {}) -> Value:
        from exactfit.solve.integrals import integral

        used = {symbol: value for symbol, value in values.items() if symbol in expr.free_symbols}
        if used or expr not in self._integrals:
            result = total(
                integral(part, self.bounds.variable, *ends, used) for part, *ends in self.pieces(expr)
            )
            if used:
                return result
            self._integrals[expr] = result
        return self._integrals[expr]

    def sums(self, basis: Sequence[sympy.Expr]) -> Matrix:
        return Matrix.of([[self.total(self.weight * left * right) for right in basis] for left in basis])

    def combination(self, expr: sympy.Expr, others: Sequence[sympy.Expr]) -> list[Value] | None:
        found = candidate_combination(self.samples, expr, others)
        kind = "positive" if self.bounds.low.is_nonnegative else "real"
        return found[0] if found and is_identity(found[1], lambda symbol: {kind: True}) else None
