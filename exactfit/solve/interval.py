"""Continuous least squares: integrals over an interval take the place of sums."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise

import sympy
from flint import arb, fmpq

from exactfit.data import read_number
from exactfit.data.dataset import Dataset
from exactfit.errors import DomainError, ModelError, OptionError
from exactfit.i18n import _
from exactfit.numbers.columns import column_of, to_form, to_sympy
from exactfit.numbers.evaluate import BALLS, enclose, evaluate
from exactfit.numbers.matrix import Matrix
from exactfit.numbers.precision import FIRST_BITS, working
from exactfit.numbers.value import Value, total, value_of
from exactfit.solve.domain import operations_in
from exactfit.solve.identities import candidate_combination, is_identity
from exactfit.solve.rows import SIGNS_OF, UNDECIDED_SIGN, Rows
from exactfit.syntax.domains import Requirement, requirement
from exactfit.syntax.nodes import Comparison, Indicator
from exactfit.syntax.printing import ordered, plain

_SAMPLES = 127
_MOST_HALVINGS = 300
_INFINITIES = ("inf", "oo", "∞", "infinity")


@dataclass(frozen=True)
class Bounds:
    variable: sympy.Symbol
    low: sympy.Expr
    high: sympy.Expr

    @staticmethod
    def read(over: Mapping[str, Sequence[object]] | str, symbols: Sequence[str] = ()) -> Bounds:
        if isinstance(over, str) and (typed := re.fullmatch(r"\s*([^=]+?)\s*=(.+?)\.{2,3}(.+)", over)):
            over = {typed[1]: (typed[2], typed[3])}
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
        return bool(low != high and (low == -sympy.oo or high == sympy.oo))
    width = Value.of(high - low)
    return width.symbolic or width.sign() == 1


def _wrong_point(
    expr: sympy.Expr, low: sympy.Expr, high: sympy.Expr, x: sympy.Symbol, allowed: Sequence[int]
) -> sympy.Expr | None:
    """Halve the parts on which a ball cannot vouch for the sign, looking for a point with a wrong one."""
    if (
        low.is_infinite
        or high.is_infinite
        or (expr.free_symbols | low.free_symbols | high.free_symbols) - {x}
    ):
        return None
    parts = deque([(fmpq(0), fmpq(1))])
    with working(FIRST_BITS):
        start, width = enclose(low), enclose(high - low)

        def sign(share: arb) -> int:
            ball = evaluate(expr, BALLS, {x: start + width * share})
            return int(ball > 0) - int(ball < 0)

        for _step in range(_MOST_HALVINGS):
            if not parts:
                break
            left, right = parts.popleft()
            middle = (left + right) / 2
            if sign(arb(middle)) not in (0, *allowed):
                return Bounds(x, low, high).at(middle)
            if not sign(arb(left).union(arb(right))):
                parts += [(left, middle), (middle, right)]
    return None


@dataclass(frozen=True, eq=False)
class Interval:
    bounds: Bounds
    weight: sympy.Expr
    comparisons: Mapping[Indicator, Comparison]
    notes: tuple[str, ...] = ()
    n: None = None
    _integrals: dict[sympy.Expr, Value] = field(default_factory=dict)
    _failures: list[sympy.Expr] = field(default_factory=list)

    @staticmethod
    def checked(
        bounds: Bounds,
        weight: sympy.Expr,
        comparisons: Mapping[Indicator, Comparison],
        exprs: Iterable[sympy.Expr],
        unknowns: Iterable[sympy.Symbol],
    ) -> Interval:
        """A search names a point where a formula fails; a pole that it misses stops the integral."""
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
        x, signs = self.bounds.variable, self.samples.signs(needed.expr).tolist()
        # What may not be zero may not change its sign either.
        allowed = needed.signs if 0 in needed.signs or signs[0] not in needed.signs else (signs[0],)
        sampled = (
            self.samples.columns[x][row]
            for row, sign in enumerate(signs)
            if sign not in (*allowed, UNDECIDED_SIGN)
        )
        searched = (_wrong_point(*piece, x, allowed) for piece in self.pieces(needed.expr))
        for point in (point for point in chain(sampled, searched) if point is not None):
            near = Value.of(point).decimal(3) if not Value.of(point).symbolic else plain(point)
            fields = {
                "operation": plain(ordered(operation)),
                "point": f"{plain(x)} = {near}",
                "why": needed.why,
            }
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
                integral(part, self.bounds.variable, low, high, used, self._failures)
                for part, low, high in self.pieces(expr)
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
