"""The sum of squares of a nonlinear model and its derivatives, in floats and in balls."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np
import sympy
from flint import arb, arb_mat

from exactfit.errors import LimitError
from exactfit.i18n import _
from exactfit.numbers.columns import Array, to_sympy
from exactfit.numbers.evaluate import FLOATS, evaluate
from exactfit.numbers.functions import Abs, corner
from exactfit.problem.domain import operations_in
from exactfit.problem.rows import Rows
from exactfit.problem.sources.observations import Observations
from exactfit.syntax.domains import requirement

Unknowns = tuple[sympy.Symbol, ...]


@dataclass(frozen=True, eq=False)
class RowGroup:
    """Rows that share one formula for the curve. It holds where every one of `positives` is above zero."""

    rows: Rows
    members: list[int]  # their places in the whole table
    curve: sympy.Expr
    positives: tuple[sympy.Expr, ...]
    unknowns: Unknowns

    @cached_property
    def slopes(self) -> list[sympy.Expr]:
        return [self.curve.diff(unknown) for unknown in self.unknowns]

    @cached_property
    def bends(self) -> dict[tuple[int, int], sympy.Expr]:
        """The second derivatives that are not zero, on and above the diagonal."""
        pairs = combinations_with_replacement(range(len(self.unknowns)), 2)
        return {(j, k): bend for j, k in pairs if (bend := self.slopes[j].diff(self.unknowns[k])) != 0}

    @cached_property
    def columns(self) -> dict[sympy.Expr, Array]:
        return dict(zip(self.rows.columns, self.rows.floats(list(self.rows.columns)), strict=True))

    def floats(self, exprs: Sequence[sympy.Expr], points: Array) -> Array:
        """[..., row, formula] for points[..., unknown]; nan where the curve has no value."""
        known = {**self.columns, **{each: points[..., j, None] for j, each in enumerate(self.unknowns)}}
        table = np.empty((*points.shape[:-1], self.rows.n, len(exprs)))
        for place, expr in enumerate(exprs):
            table[..., place] = evaluate(expr, FLOATS, known)
        for expr in self.positives:
            table += np.where(evaluate(expr, FLOATS, known) > 0, 0, np.nan)[..., None]
        return table


@dataclass(frozen=True)
class Enclosures:
    """Over a box of parameters. `gradient` and `hessian` are those of half the sum of squares."""

    gradient: arb_mat
    gram: arb_mat  # JᵀWJ
    hessian: arb_mat


@dataclass(eq=False)
class Objective:
    """Float methods give inf or nan where that arithmetic fails; call them with NumPy's warnings off."""

    source: Observations
    response: sympy.Expr
    curve: sympy.Expr
    unknowns: Unknowns
    operations: Sequence[sympy.Expr] = ()  # powers and calls as typed, which SymPy may have cancelled

    def __post_init__(self) -> None:
        self.groups = list(_groups(self.source.rows, self.curve, self.operations, self.unknowns))
        self.observed, weights = (
            np.concatenate([group.rows.floats([expr])[0] for group in self.groups])
            for expr in (self.response, self.source.weight)
        )
        roots = np.sqrt(weights)
        # Residuals are measured in this unit, so that their squares neither overflow nor vanish.
        self.unit = float(abs(roots * self.observed).max()) or 1.0
        self._factors = roots / self.unit
        cells = (column for group in self.groups for column in group.columns.values())
        if not all(np.isfinite(column).all() for column in (self.unit, self._factors, *cells)):
            raise LimitError(
                _("{@direct=True} iterates in floating point, so the data and weights must be below 1e308.")
            )

    def thinned(self, most: int) -> Objective:
        """The same on at most so many rows, drawn with a fixed seed."""
        if self.source.n <= most:
            return self
        kept = np.sort(np.random.default_rng(0).choice(self.source.n, most, replace=False))
        return replace(self, source=Observations(self.source.rows.take(kept), self.source.weight))

    def residuals(self, points: Array) -> Array:
        """Weighted, as fitted − observed in `unit`s, so that `jacobian` is their derivative."""
        fitted = np.concatenate([group.floats([group.curve], points)[..., 0] for group in self.groups], -1)
        return (fitted - self.observed) * self._factors  # type: ignore[no-any-return]

    def jacobian(self, points: Array, places: Sequence[int] | None = None) -> Array:
        chosen = range(len(self.unknowns)) if places is None else places
        parts = [group.floats([group.slopes[j] for j in chosen], points) for group in self.groups]
        return np.concatenate(parts, -2) * self._factors[:, None]  # type: ignore[no-any-return]

    def cost(self, points: Array) -> Array:
        """The sum of squares in `unit`s; infinite where it has no value."""
        return np.nan_to_num((self.residuals(points) ** 2).sum(-1), nan=np.inf, posinf=np.inf)  # type: ignore[no-any-return]

    @cached_property
    def spread(self) -> float:
        """The cost of the best constant."""
        weights = (self._factors / self._factors.max()) ** 2
        return float(
            (((self.observed - np.average(self.observed, weights=weights)) * self._factors) ** 2).sum()
        )

    def enclose(self, box: Sequence[arb], curvature: bool = True) -> Enclosures:
        """At the working precision. Without `curvature`, `hessian` is Gauss and Newton's JᵀWJ."""
        size, values = len(self.unknowns), dict(zip(self.unknowns, box, strict=True))
        gradient, gram, bent = arb_mat(size, 1), arb_mat(size, size), arb_mat(size, size)
        for group in self.groups:
            bends = group.bends if curvature else {}
            exprs = [self.source.weight, group.curve - self.response, *group.slopes, *bends.values()]
            for block in group.rows.blocks():
                weight, residual, *rest = block.balls(exprs, values)
                slopes = arb_mat([each.tolist() for each in rest[:size]])
                weighted = slopes
                if self.source.weight != 1:
                    residual = residual * weight
                    weighted = arb_mat([(each * weight).tolist() for each in rest[:size]])
                gradient += slopes * arb_mat(block.n, 1, residual.tolist())
                gram += weighted * slopes.transpose()
                for (j, k), bend in zip(bends, rest[size:], strict=True):
                    bent[j, k] = bent[k, j] = bent[j, k] + (residual * bend).sum()
        return Enclosures(gradient, gram, gram + bent)

    def is_smooth_on(self, box: Sequence[arb]) -> bool:
        """The box lies strictly inside the domain of the model as it was typed."""
        values = dict(zip(self.unknowns, box, strict=True))
        return all(
            (balls > 0).all()
            for group in self.groups
            for block in group.rows.blocks()
            for balls in block.balls(group.positives, values)
        )


def _groups(
    rows: Rows, curve: sympy.Expr, operations: Sequence[sympy.Expr], unknowns: Unknowns
) -> Iterator[RowGroup]:
    """x^b is smooth in b at x = 0, though x^b·ln x has no value there. Such rows get their cells put in."""
    inner = [each for each in operations_in([curve, *operations]) if each.has(*unknowns)]
    fragile = [each.base for each in inner if each.is_Pow and not each.exp.is_Integer]
    fragile += [edge for each in inner if (edge := corner(each)) is not None]
    trial = {unknown: 0.7391 + 0.1137 * place for place, unknown in enumerate(unknowns)}
    cells: dict[int, dict[sympy.Expr, sympy.Expr]] = {}
    for base, floats in zip(fragile, rows.floats(fragile, trial), strict=True):
        for row in map(int, np.flatnonzero(floats == 0)):
            names = sorted(base.free_symbols & rows.columns.keys(), key=str)
            cells.setdefault(row, {}).update({name: to_sympy(rows.columns[name][row]) for name in names})
    members_of: dict[tuple[tuple[sympy.Expr, sympy.Expr], ...], list[int]] = {}
    for row in range(rows.n):
        members_of.setdefault(tuple(cells[row].items()) if row in cells else (), []).append(row)
    for key, members in members_of.items():
        positives = (_without_zero_powers(_positive(each, dict(key))) for each in inner)
        yield RowGroup(
            rows if len(members) == rows.n else rows.take(np.array(members)),
            members,
            _without_zero_powers(curve.xreplace(dict(key))),
            tuple(dict.fromkeys(each for each in positives if each.has(*unknowns))),
            unknowns,
        )


def _without_zero_powers(expr: sympy.Expr) -> sympy.Expr:
    return expr.replace(lambda node: node.is_Pow and node.base == 0, lambda node: sympy.S.Zero)


def _positive(operation: sympy.Expr, cells: dict[sympy.Expr, sympy.Expr]) -> sympy.Expr:
    """What must be above zero for the operation to be smooth; 1 if nothing."""
    if operation.is_Pow and not operation.exp.is_Integer:
        base = _without_zero_powers(operation.base.xreplace(cells))
        return operation.exp.xreplace(cells) if base == 0 else base
    needed = requirement(operation)
    if needed is None:
        return sympy.S.One
    expr = needed.expr.xreplace(cells)
    return Abs(expr) if -1 in needed.signs else expr
