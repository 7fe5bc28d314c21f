"""Matrices of Values: FLINT's rational matrices where possible, else balls with closed forms on request."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from flint import arb_mat, fmpq, fmpq_mat

from exactfit.errors import UndecidedError
from exactfit.i18n import _
from exactfit.numbers.closed_forms import forms
from exactfit.numbers.columns import Form
from exactfit.numbers.enclosed import Effort
from exactfit.numbers.precision import ladder, working
from exactfit.numbers.value import Operand, Value, total

_LARGEST_EAGER_INVERSE = 16
_LARGEST_QUICK_INVERSE = 30
_LARGEST_QUICK_CRAMER = 8


class _NoForm(Exception):
    """An entry has no closed form."""


class ValueMatrix:
    known: fmpq_mat | None = None
    _cached_balls: tuple[int, arb_mat] = (0, None)

    def __init__(
        self,
        shape: tuple[int, int],
        enclosure: Callable[[int], arb_mat],
        closed_form: Callable[[int, int], Form | None],
        effort: Effort = Effort.QUICK,
        from_symbols: bool = False,
        most_bits: int = Value.most_bits,
    ) -> None:
        self.shape, self.effort, self.from_symbols, self.most_bits = shape, effort, from_symbols, most_bits
        self._enclosure, self._closed_form = enclosure, closed_form
        self._entries: dict[tuple[int, int], Value] = {}

    @staticmethod
    def rational(known: fmpq_mat) -> ValueMatrix:
        matrix = ValueMatrix(
            (known.nrows(), known.ncols()), lambda bits: arb_mat(known), lambda i, j: known[i, j]
        )
        matrix.known = known
        return matrix

    @staticmethod
    def of(rows: Sequence[Sequence[Operand]], width: int | None = None) -> ValueMatrix:
        shape = len(rows), len(rows[0]) if width is None else width
        entries = [Value.of(entry) for row in rows for entry in row]
        if all(entry.known is not None for entry in entries):
            return ValueMatrix.rational(fmpq_mat(*shape, [entry.known for entry in entries]))
        matrix = ValueMatrix(
            shape,
            lambda bits: arb_mat(*shape, [entry.ball(bits) for entry in entries]),
            lambda i, j: entries[i * shape[1] + j].form,
            max(entry.effort for entry in entries),
            any(entry.from_symbols for entry in entries),
            min(entry.most_bits for entry in entries),
        )
        matrix._entries = {divmod(place, shape[1]): entry for place, entry in enumerate(entries)}
        return matrix

    @staticmethod
    def column(entries: Sequence[Operand]) -> ValueMatrix:
        return ValueMatrix.of([[entry] for entry in entries], 1)

    @staticmethod
    def identity(size: int) -> ValueMatrix:
        return ValueMatrix.rational(fmpq_mat(size, size) ** 0)

    def balls(self, bits: int) -> arb_mat:
        have, balls = self._cached_balls
        if have < bits:
            with working(bits):
                balls = self._enclosure(bits)
            self._cached_balls = (bits, balls)
        return balls

    def __getitem__(self, place: tuple[int, int]) -> Value:
        if self.known is not None:
            return Value.of(self.known[place])
        if place not in self._entries:

            def closed_form() -> Form | None:
                try:
                    return self._closed_form(*place)
                except _NoForm:
                    return None

            self._entries[place] = Value(
                lambda bits: self.balls(bits)[place],
                closed_form,
                self.effort,
                self.from_symbols,
                self.most_bits,
            )
        return self._entries[place]

    def rows(self) -> list[list[Value]]:
        return [[self[i, j] for j in range(self.shape[1])] for i in range(self.shape[0])]

    def entries(self) -> list[Value]:
        return [entry for row in self.rows() for entry in row]

    def __reduce__(self) -> tuple[Any, ...]:
        return ValueMatrix.of, (self.rows(), self.shape[1])

    def _form(self, i: int, j: int) -> Form:
        """An entry's closed form, simplified where that is cheap: every later form is built from it."""
        entry = self[i, j]
        form = entry.simplest if entry.effort is Effort.QUICK else entry.form
        if form is None:
            raise _NoForm
        return form

    def part(self, rows: Sequence[int], columns: Sequence[int]) -> ValueMatrix:
        if self.known is not None:
            if (list(rows), list(columns)) == tuple(list(range(length)) for length in self.shape):
                return self
            return ValueMatrix.rational(
                fmpq_mat(len(rows), len(columns), [self.known[i, j] for i in rows for j in columns])
            )
        return ValueMatrix.of([[self[i, j] for j in columns] for i in rows], len(columns))

    def _derived(
        self,
        other: ValueMatrix,
        shape: tuple[int, int],
        enclosure: Callable[[int], arb_mat],
        closed_form: Callable[[int, int], Form],
        effort: Effort = Effort.QUICK,
    ) -> ValueMatrix:
        return ValueMatrix(
            shape,
            enclosure,
            closed_form,
            max(self.effort, other.effort, effort),
            self.from_symbols or other.from_symbols,
            min(self.most_bits, other.most_bits),
        )

    @property
    def T(self) -> ValueMatrix:
        if self.known is not None:
            return ValueMatrix.rational(self.known.transpose())
        return ValueMatrix.of(
            [[self[i, j] for i in range(self.shape[0])] for j in range(self.shape[1])], self.shape[0]
        )

    def __sub__(self, other: ValueMatrix) -> ValueMatrix:
        if self.known is not None and other.known is not None:
            return ValueMatrix.rational(self.known - other.known)
        return ValueMatrix.of(
            [list(map(operator.sub, *pair)) for pair in zip(self.rows(), other.rows(), strict=True)],
            self.shape[1],
        )

    def __matmul__(self, other: ValueMatrix) -> ValueMatrix:
        if self.known is not None and other.known is not None:
            return ValueMatrix.rational(self.known * other.known)

        # Known zeros are skipped, so that an entry needs only the closed forms that it really holds.
        def entry(i: int, j: int) -> Value:
            pairs = ((self[i, k], other[k, j]) for k in range(self.shape[1]))
            return total(left * right for left, right in pairs if left.known != 0 and right.known != 0)

        shape = self.shape[0], other.shape[1]
        if shape[0] * shape[1] * self.shape[1] <= _LARGEST_QUICK_CRAMER**3:
            return ValueMatrix.of([[entry(i, j) for j in range(shape[1])] for i in range(shape[0])], shape[1])
        return self._derived(
            other, shape, lambda bits: self.balls(bits) * other.balls(bits), lambda i, j: entry(i, j).form
        )

    def solve(self, right: ValueMatrix) -> ValueMatrix:
        """X with self·X = right. This matrix must be known to be regular."""
        if self.known is not None and right.known is not None:
            return ValueMatrix.rational(self.known.solve(right.known))
        return self._lazy_solve(right)

    def inverse(self) -> ValueMatrix:
        """A large exact inverse is slow, so its digits come from balls and its columns on request."""
        identity = ValueMatrix.identity(self.shape[0])
        return self.solve(identity) if self.shape[0] <= _LARGEST_EAGER_INVERSE else self._lazy_solve(identity)

    def _lazy_solve(self, right: ValueMatrix) -> ValueMatrix:
        size = range(self.shape[0])

        @cache
        def system() -> tuple[list[list[Form]], fmpq_mat | None]:
            rows = [[self._form(i, j) for j in size] for i in size]
            return rows, fmpq_mat(rows) if all(isinstance(e, fmpq) for row in rows for e in row) else None

        @cache
        def solved(side: tuple[fmpq, ...]) -> fmpq_mat:
            return system()[1].solve(fmpq_mat(len(side), 1, side))  # type: ignore[union-attr]

        def closed_form(i: int, j: int) -> Form:
            (rows, rational), side = system(), tuple(right._form(k, j) for k in size)
            if rational is None:
                return forms.cramer(rows, side, i)
            if all(isinstance(entry, fmpq) for entry in side):
                return solved(side)[i, 0]
            units = (tuple(fmpq(k == m) for m in size) for k in size)
            return forms.add(forms.multiply([solved(unit)[i, 0], side[k]]) for k, unit in enumerate(units))

        def enclosure(bits: int) -> arb_mat:
            # Bad conditioning is made up for here, so that it does not use up what later steps may spend.
            for more in ladder(bits - 1, 8 * bits):
                with working(more):
                    balls = self.balls(more)
                    if self.known is not None or balls.det().rel_accuracy_bits() >= bits // 2:
                        return balls.solve(right.balls(more), nonstop=True)
            return balls.solve(right.balls(bits), nonstop=True)

        largest = _LARGEST_QUICK_CRAMER if self.known is None else _LARGEST_QUICK_INVERSE
        effort = Effort.QUICK if len(size) <= largest else Effort.SLOW
        return self._derived(right, right.shape, enclosure, closed_form, effort)

    def determinant(self) -> Value:
        if self.known is not None:
            return Value.of(self.known.det())
        size = range(self.shape[0])

        def closed_form(_i: int, _j: int) -> Form:
            return forms.determinant([[self._form(i, j) for j in size] for i in size])

        matrix = self._derived(self, (1, 1), lambda bits: arb_mat([[self.balls(bits).det()]]), closed_form)
        return matrix[0, 0]

    def reduced(self) -> tuple[list[list[Value]], list[int]]:
        """The nonzero rows of the reduced row echelon form, and the column of each one's pivot."""
        if self.known is not None:
            echelon, rank = self.known.rref()
            rows = ValueMatrix.rational(echelon).rows()[:rank]
            return rows, [next(j for j, entry in enumerate(row) if entry.known) for row in rows]
        rows, pivots = self.rows(), list[int]()
        for j in range(self.shape[1]):
            done = len(pivots)
            zeros = [row[j].is_zero() for row in rows[done:]]
            if False not in zeros and None in zeros:
                raise UndecidedError(
                    _("The rank is undecided: a pivot is too near zero, but not proved zero.")
                )
            if False in zeros:
                row = rows.pop(done + zeros.index(False))
                leading = [Value.of(int(k == j)) if k <= j else entry / row[j] for k, entry in enumerate(row)]
                rows = [
                    [Value.of(0) if k == j else entry - old[j] * leading[k] for k, entry in enumerate(old)]
                    for old in rows
                ]
                rows.insert(done, leading)
                pivots.append(j)
        return rows[: len(pivots)], pivots


def null_space(rows: Sequence[Sequence[Value]], pivots: Sequence[int], width: int) -> ValueMatrix:
    """Columns that span the solutions of a reduced homogeneous system, one for each free unknown."""
    free = [j for j in range(width) if j not in pivots]
    row_of = dict(zip(pivots, rows, strict=True))
    return ValueMatrix.of(
        [[-row_of[i][j] if i in row_of else int(i == j) for j in free] for i in range(width)], len(free)
    )
