"""Exact sums of products of whole columns, by floating-point BLAS.

Each integer is cut into pieces of at most 2^20, and 8,192 rows are taken at a time. Every partial sum of
products then stays within 2^53, so a float64 matrix product has no rounding error.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat

from exactfit.i18n import _
from exactfit.numbers.blocks import blocks
from exactfit.numbers.columns import Array, Scaled, Whole
from exactfit.progress import tracked

PIECE_BITS = 20
BLOCK_ROWS = 8192
_BLOCKS_IN_INT64 = 512
_FEWEST_BLAS_ROWS = 48
_MOST_LISTED_ROWS = 1000  # Python adds so many in less time than the pieces take to lay out
_MOST_PIECES = 3000  # past this FLINT's multiplication of long integers wins
_UNCUT_BITS = 32  # such a factor times a piece, and the carry, stay within 2^53
_MASK = (1 << PIECE_BITS) - 1


def _piece_count(bits: int) -> int:
    return max(1, -(-bits // PIECE_BITS))


def _cut_whole(whole: Whole, rows: slice, out: Array) -> None:
    """Fill `out` so that value = Σ out[k]·2^(20k), with no piece above 2^20 in size."""
    rest, last = whole.values[rows], len(out) - 1
    if rest.dtype == np.float64:
        np.multiply(rest, 2.0 ** (-PIECE_BITS * last), out=out[0])
        for k in range(last, 0, -1):
            out[0] -= np.rint(out[0], out=out[k])
            out[0] *= 2.0**PIECE_BITS
        return
    for k in range(last):
        out[k] = rest & _MASK
        rest = rest >> PIECE_BITS
    out[last] = rest


def _cut(column: Scaled, rows: slice, out: Array) -> None:
    """Cut a column's numerators; a product of factors is multiplied out piece by piece."""
    if len(column.factors) == 1:
        _cut_whole(column.factors[0], rows, out)
        return
    first, *others = column.factors
    product, bits = np.empty((_piece_count(first.bits), out.shape[1])), first.bits
    _cut_whole(first, rows, product)
    for factor in others:
        pieces = np.empty((1 if factor.bits <= _UNCUT_BITS else _piece_count(factor.bits), out.shape[1]))
        _cut_whole(factor, rows, pieces)
        bits += factor.bits
        product = _long_product(product, pieces, _piece_count(bits))
    out[:] = product


def _long_product(left: Array, right: Array, count: int) -> Array:
    """Schoolbook multiplication of two cut numbers whose product fits `count` pieces."""
    product = np.zeros((max(count, len(left) + len(right) - 1), left.shape[1]))
    for k, piece in enumerate(right):
        product[k : k + len(left)] += left * piece
    for k in range(len(product) - 1):
        carry = np.rint(product[k] * 2.0**-PIECE_BITS)
        product[k + 1] += carry
        product[k] -= carry * 2.0**PIECE_BITS
    for k in range(len(product) - 1, count - 1, -1):
        product[k - 1] += product[k] * 2.0**PIECE_BITS
    return product[:count]


class _Pieces:
    """A buffer that holds one block of rows of several columns, cut."""

    def __init__(self, columns: Sequence[Scaled]) -> None:
        self.columns = columns
        self.counts = [_piece_count(column.bits) for column in columns]
        self.size = sum(self.counts)

    def block(self, rows: slice, buffer: Array) -> Array:
        start, block = 0, buffer[:, : rows.stop - rows.start]
        for column, count in zip(self.columns, self.counts, strict=True):
            _cut(column, rows, block[start : start + count])
            start += count
        return block

    def joiner(self) -> fmpz_mat:
        """The matrix that joins pieces back into their columns."""
        joiner, start = fmpz_mat(len(self.columns), self.size), 0
        for index, count in enumerate(self.counts):
            for k in range(count):
                joiner[index, start + k] = 1 << (PIECE_BITS * k)
            start += count
        return joiner


def _by_blas(left: _Pieces, right: _Pieces, length: int) -> fmpz_mat:
    buffers = [np.empty((side.size, min(length, BLOCK_ROWS))) for side in (left, right)]
    sums = fmpz_mat(left.size, right.size)
    running = np.zeros((left.size, right.size), dtype=np.int64)
    for count, rows in enumerate(tracked(blocks(length, BLOCK_ROWS), _("Summing")), start=1):
        block = left.block(rows, buffers[0])
        running += (block @ (block if right is left else right.block(rows, buffers[1])).T).astype(np.int64)
        if count % _BLOCKS_IN_INT64 == 0 or rows.stop == length:
            sums += fmpz_mat(running.tolist())
            running[:] = 0
    joiner = left.joiner()
    return joiner * sums * (joiner if right is left else right.joiner()).transpose()


def _by_flint(left: Sequence[Scaled], right: Sequence[Scaled], length: int) -> fmpz_mat:
    def block(columns: Sequence[Scaled], rows: slice) -> fmpz_mat:
        return fmpz_mat(
            [(part if length <= BLOCK_ROWS else part.take(rows)).numerators.tolist() for part in columns]
        )

    sums = fmpz_mat(len(left), len(right))
    for rows in tracked(blocks(length, BLOCK_ROWS), _("Summing")):
        first = block(left, rows)
        sums += first * (first if right is left else block(right, rows)).transpose()
    return sums


def product_sums(left: Sequence[Scaled], right: Sequence[Scaled]) -> fmpq_mat:
    """Entry (j, k) is Σ left[j]·right[k] over the rows. Passing one list twice halves the work."""
    length, pieces = len(left[0]), _Pieces(left)
    others = pieces if right is left else _Pieces(right)
    if length < _FEWEST_BLAS_ROWS or max(pieces.size, others.size) > min(_MOST_PIECES, 2 * length):
        sums = _by_flint(left, right, length)
    else:
        sums = _by_blas(pieces, others, length)
    denominators = (first.denominator * second.denominator for first in left for second in right)
    return fmpq_mat(len(left), len(right), list(map(fmpq, sums.entries(), denominators)))


def column_total(column: Scaled) -> fmpq:
    if len(column) <= _MOST_LISTED_ROWS:
        return fmpq(sum(column.numerators.tolist()), column.denominator)
    return product_sums([column], [Scaled.constant(fmpq(1), len(column))])[0, 0]
