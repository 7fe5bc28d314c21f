"""Continuous least squares: integrals over an interval take the place of sums."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, cmp_to_key, lru_cache
from itertools import chain, combinations, pairwise
from typing import NamedTuple

import sympy
from flint import acb, arb, fmpq

from exactfit.data.dataset import Dataset
from exactfit.errors import DomainError, ModelError, OptionError, UndecidedError
from exactfit.i18n import _, joined
from exactfit.numbers.columns import column_of, to_form, to_sympy
from exactfit.numbers.complex_balls import complex_ball
from exactfit.numbers.evaluate import BALLS, enclose, evaluate
from exactfit.numbers.functions import Abs, Extremum
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.precision import FIRST_BITS, working
from exactfit.numbers.value import Value, total
from exactfit.problem.constants import read_value
from exactfit.problem.domain import operations_in
from exactfit.problem.rows import SIGNS_OF, UNDECIDED_SIGN, Rows
from exactfit.problem.sources.identities import candidate_combination, is_identity
from exactfit.problem.sources.source import Source
from exactfit.problem.sources.symbols import positive_symbols, sign_may_vary
from exactfit.syntax.domains import Requirement, requirement
from exactfit.syntax.nodes import Condition, Indicator, KnownConstant
from exactfit.syntax.printing import ordered, plain

_SAMPLES = 127
_MOST_HALVINGS = 300
_INFINITIES = ("inf", "oo", "∞", "infinity")


class Piece(NamedTuple):
    expr: sympy.Expr
    low: sympy.Expr
    high: sympy.Expr


@dataclass(frozen=True)
class Bounds:
    variable: sympy.Symbol
    low: sympy.Expr
    high: sympy.Expr

    @staticmethod
    def read(
        over: Mapping[str, Sequence[object]] | str, symbols: Sequence[str], constants: Sequence[KnownConstant]
    ) -> Bounds:
        if isinstance(over, str) and (typed := re.fullmatch(r"\s*([^=]+?)\s*=(.+?)\.{2,3}(.+)", over)):
            over = {typed[1]: (typed[2], typed[3])}
        name, ends = next(iter(over.items())) if isinstance(over, Mapping) and len(over) == 1 else ("", ())
        if isinstance(ends, str) or not isinstance(ends, Sequence) or len(ends) != 2:
            raise OptionError(_("{@over} takes one variable and its two ends, as in x=0..1."))
        low, high = (_read_end(end, symbols, constants) for end in ends)
        bounds = Bounds(sympy.Symbol(str(name)), low, high)
        if bounds.order(high, low) != 1:
            raise OptionError(
                _("The interval from {low} to {high} is empty.", low=plain(low), high=plain(high))
            )
        return bounds

    def order(self, left: sympy.Expr, right: sympy.Expr) -> int | None:
        """The sign of left − right, if that is proved. Of symbols it is known only that low < high."""
        if left.is_infinite or right.is_infinite:
            first, second = (int(sympy.sign(end)) if end.is_infinite else 0 for end in (left, right))
            return (first > second) - (first < second)
        difference = Value.of(left - right)
        if difference.symbolic and not (self.low.is_infinite or self.high.is_infinite):
            width = Value.of(self.high - self.low)
            return (difference / width).sign() or (difference * width).sign()
        return difference.sign()

    def at(self, share: fmpq) -> sympy.Expr:
        """An inner point, rising with `share` in (0, 1)."""
        part = to_sympy(share)
        if not (self.low.is_infinite or self.high.is_infinite):
            return self.low + (self.high - self.low) * part
        left = 1 - 1 / part if self.low.is_infinite else self.low
        return left + (part / (1 - part) if self.high.is_infinite else self.high)


def _read_end(end: object, symbols: Sequence[str], constants: Sequence[KnownConstant]) -> sympy.Expr:
    text = str(end).strip().lower().replace("−", "-") if isinstance(end, str | float | sympy.Number) else ""
    if text.lstrip("+-") in _INFINITIES:
        return -sympy.oo if text.startswith("-") else sympy.oo
    return to_sympy(read_value(end, constants, symbols))


@lru_cache(maxsize=256)
def _real_roots(polynomial: sympy.Expr, x: sympy.Symbol) -> tuple[sympy.Expr, dict[sympy.Expr, int] | None]:
    """The leading coefficient, and each real root with its multiplicity, if all are found.

    SymPy's `is_real` is often None, so balls decide.
    """
    whole = sympy.Poly(polynomial, x)
    found = sympy.roots(whole, cubics=False, quartics=False) if whole.degree() > 0 else {}
    with working(FIRST_BITS):
        parts = {root: complex_ball(root, {sympy.I: acb(0, 1)}).imag for root in found}
    real = {root: times for root, times in found.items() if parts[root].is_zero()}
    others = (root for root in found if root not in real)
    undecided = any(root.free_symbols or parts[root].contains(0) for root in others)
    return whole.LC(), None if undecided or sum(found.values()) < whole.degree() else real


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


@dataclass(eq=False)
class Interval(Source):
    bounds: Bounds
    weight: sympy.Expr
    comparisons: Mapping[Indicator, Condition]
    notes: tuple[str, ...] = ()
    _integrals: dict[sympy.Expr, Value] = field(default_factory=dict)
    _failures: list[sympy.Expr] = field(default_factory=list)

    @staticmethod
    def checked(
        bounds: Bounds,
        weight: sympy.Expr,
        comparisons: Mapping[Indicator, Condition],
        exprs: Sequence[sympy.Expr],
        unknowns: Iterable[sympy.Symbol],
    ) -> Interval:
        """A search names a point where a formula fails; a pole that it misses stops the integral."""
        interval, skipped = Interval(bounds, weight, comparisons), set(unknowns)
        needs = {
            operation: needed
            for operation in operations_in(exprs)
            if not operation.free_symbols & skipped and (needed := requirement(operation))
        }
        if weight != 1:
            needs[weight] = Requirement(weight, (0, 1), _("a weight cannot be negative"))
        for operation, needed in needs.items():
            interval._require(operation, needed)
        assumed = []
        if not all(expr.is_polynomial(bounds.variable) for expr in exprs):  # those need no assumption
            names = set().union(*(expr.free_symbols for expr in exprs))
            symbols = names - {bounds.variable, *skipped, *comparisons}
            assumed = [f"{plain(name)} > 0" for name in positive_symbols(symbols, bounds.low, bounds.high)]
        assumed += [  # a sign that only some values of the symbols give
            _("{formula} ≥ 0 on the interval", formula=plain(ordered(needed.expr)))
            for needed in needs.values()
            if 0 in needed.signs and sign_may_vary(needed.expr, bounds.variable, bounds.low, bounds.high)
        ]
        if assumed:
            interval.notes = (_("It is assumed that {conditions}.", conditions=joined(assumed)),)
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

    def pieces(self, expr: sympy.Expr, fitted: Collection[sympy.Symbol] = ()) -> list[Piece]:
        """`expr` cut where a comparison changes, and at the corners and poles that polynomials give it."""
        expr = expr.replace(
            lambda node: isinstance(node, Extremum), lambda node: node.rewrite(Abs, deep=False)
        )
        pieces = [Piece(expr, self.bounds.low, self.bounds.high)]
        passed = {node for node in operations_in([expr]) if not node.free_symbols.isdisjoint(fitted)}
        for indicator in sorted(expr.free_symbols & self.comparisons.keys(), key=str):
            pieces = [part for piece in pieces for part in self._at_changes(piece, indicator)]
        return [part for piece in pieces for part in self._at_corners(piece, passed)]

    @property
    def _symbols(self) -> set[sympy.Symbol]:
        return {*self.bounds.low.free_symbols, *self.bounds.high.free_symbols}

    def _at_changes(self, piece: Piece, indicator: Indicator) -> list[Piece]:
        comparison, name = self.comparisons[indicator], indicator.name
        difference = None if isinstance(comparison.right, str) else comparison.left - comparison.right
        if difference is None or not difference.is_polynomial(self.bounds.variable):
            raise ModelError(_("On an interval, {comparison} must compare polynomials.", comparison=name))
        parts = self._signs(difference, piece)
        if parts is None and (difference.free_symbols | self._symbols) - {self.bounds.variable}:
            raise ModelError(_("Where {formula} changes depends on a symbol.", formula=name))
        if parts is None:
            raise ModelError(_("The points where {comparison} changes were not found.", comparison=name))
        return [
            Piece(
                piece.expr.xreplace({indicator: sympy.S(int(sign in SIGNS_OF[comparison.operator]))}), *ends
            )
            for sign, *ends in parts
        ]

    def _at_corners(self, piece: Piece, passed: set[sympy.Expr]) -> list[Piece]:
        """Where the roots are not found Arb copes with a corner, only more slowly."""
        x = self.bounds.variable
        for node in (node for node in operations_in([piece.expr]) if node not in passed):
            is_abs, needed = isinstance(node, sympy.Abs), requirement(node)
            inner = node.args[0] if is_abs else needed.expr if needed else None
            if inner is None or not inner.has(x) or not inner.is_polynomial(x):
                continue
            if (parts := self._signs(inner, piece)) is not None:
                return [
                    part
                    for sign, *ends in parts
                    for part in self._at_corners(
                        Piece(piece.expr.xreplace({node: sign * inner} if is_abs else {}), *ends),
                        {*passed, node},
                    )
                ]
            if is_abs and (inner.free_symbols | self._symbols) - {x}:
                raise ModelError(
                    _("Where {formula} changes depends on a symbol.", formula=plain(ordered(node)))
                )
        return [piece]

    def _signs(self, polynomial: sympy.Expr, piece: Piece) -> list[tuple[int, sympy.Expr, sympy.Expr]] | None:
        """The piece cut at the polynomial's roots, as (sign, from, to); None unless all of that is proved."""
        leading, roots = _real_roots(polynomial, self.bounds.variable)
        sign, cuts = self.bounds.order(leading, sympy.S.Zero), []
        if sign is None or roots is None:
            return None
        for root, times in roots.items():
            above_low, above_high = (self.bounds.order(root, end) for end in (piece.low, piece.high))
            if above_high in (0, 1):
                sign *= (-1) ** times
            elif (above_low, above_high) == (1, -1):
                cuts.append(root)
            elif above_low not in (-1, 0):
                return None
        if any(self.bounds.order(*pair) is None for pair in combinations(cuts, 2)):
            return None
        cuts.sort(key=cmp_to_key(lambda left, right: self.bounds.order(left, right) or 0))
        # The sign is that of the leading coefficient, turned by each root further right.
        return [
            (sign * (-1) ** sum(roots[root] for root in cuts[place:]), start, end)
            for place, (start, end) in enumerate(pairwise([piece.low, *cuts, piece.high]))
        ]

    def total(self, expr: sympy.Expr, values: Mapping[sympy.Symbol, Value] = {}) -> Value:
        from exactfit.problem.sources.integrals import integral

        used = {symbol: value for symbol, value in values.items() if symbol in expr.free_symbols}
        if used or expr not in self._integrals:
            result = total(
                integral(part, self.bounds.variable, low, high, used, self._failures)
                for part, low, high in self.pieces(expr, used)
            )
            if used:
                return result
            self._integrals[expr] = result
        return self._integrals[expr]

    def sums(self, basis: Sequence[sympy.Expr]) -> ValueMatrix:
        integrands = [[self.weight * left * right for right in basis] for left in basis]
        sums = ValueMatrix.of([[self.total(integrand) for integrand in row] for row in integrands])
        for integrand in chain(*integrands) if sums.from_symbols else ():
            if self.total(integrand).form is None:
                message = _(
                    "No formula was found for the integral of {integrand} that holds for all values of "
                    "the symbols. Put numbers in their place.",
                    integrand=plain(ordered(integrand)),
                )
                raise UndecidedError(message)
        return sums

    def combination(self, expr: sympy.Expr, others: Sequence[sympy.Expr]) -> list[Value] | None:
        found = candidate_combination(self.samples, expr, others)
        kind = "positive" if self.bounds.low.is_nonnegative else "real"
        return found[0] if found and is_identity(found[1], lambda symbol: {kind: True}) else None
