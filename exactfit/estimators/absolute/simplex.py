"""The exact simplex method for the least Σ|target − design·point|, where the design has full column rank.

A vertex is a point at which as many rows as there are unknowns, the basis, have no residual. Where more
rows have none, the method could stall or cycle. So the target is moved by an infinitely small multiple of
a seeded random vector, which gives every other residual a sign and leaves the certificate valid.
"""

from __future__ import annotations

import heapq
import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from flint import fmpq, fmpq_mat

from exactfit.i18n import _
from exactfit.numbers.blocks import blocks
from exactfit.numbers.closed_forms.forms import balanced_sum
from exactfit.numbers.columns import nearest_float
from exactfit.numbers.digits import sign_of
from exactfit.progress import tracked

_REWEIGHTINGS = 60
_BLOCK_ROWS = 256  # FLINT brings each column of a product to one denominator, which weights can make vast


@dataclass(frozen=True)
class Vertex:
    """|dual| ≤ 1, designᵀ·dual = 0 and dual·target = total, so no point has a smaller sum."""

    basis: list[int]
    point: list[fmpq]
    dual: list[fmpq]
    total: fmpq


def column(entries: Sequence[fmpq | int]) -> fmpq_mat:
    return fmpq_mat(len(entries), 1, list(entries))


def pivot_columns(matrix: fmpq_mat) -> list[int]:
    """The first columns that are independent."""
    echelon, rank = matrix.rref()
    return [next(j for j, entry in enumerate(row) if entry) for row in echelon.tolist()[:rank]]


class Programme:
    def __init__(self, design: fmpq_mat, target: Sequence[fmpq]) -> None:
        self.design, self.rows, self.target = design, design.tolist(), list(target)
        self.size = design.ncols()
        self._blocks = [(part, fmpq_mat(self.rows[part])) for part in blocks(len(self.rows), _BLOCK_ROWS)]
        generator = random.Random(0)
        self.nudges = [fmpq(generator.getrandbits(60)) for _row in self.target]

    def solve(self) -> Vertex:
        if not self.size:
            return Vertex(
                [], [], [fmpq(sign_of(y)) for y in self.target], balanced_sum(list(map(abs, self.target)))
            )
        return self.descend(self._first_basis())

    def descend(self, start: Sequence[int], tilts: Sequence[list[fmpq]] = ()) -> Vertex:
        """The optimum, from this basis. Ties go to the least tilt·point, for each tilt in turn."""
        basis, lean = list(start), fmpq_mat(len(tilts), self.size, [x for tilt in tilts for x in tilt])
        while True:
            inverse = fmpq_mat([self.rows[row] for row in basis]).inv()
            point, residuals = self._through(basis, inverse, self.target)
            nudged = self._through(basis, inverse, self.nudges)[1]
            signs = [sign_of(r or nudge) for r, nudge in zip(residuals, nudged, strict=True)]
            moments = balanced_sum([fmpq_mat([signs[part]]) * block for part, block in self._blocks])
            duals = (-moments * inverse).entries()
            leans = (lean * inverse).transpose().tolist()
            # How fast the sum, and then each tilt, falls along the edge that frees each basis row.
            excess, leaving = max(
                ([abs(dual) - 1, *(sign_of(dual) * x for x in leans[k])], k) for k, dual in enumerate(duals)
            )
            if excess <= [0] * len(excess):
                dual = list(map(fmpq, signs))
                for row, multiplier in zip(basis, duals, strict=True):
                    dual[row] = multiplier
                return Vertex(basis, point, dual, balanced_sum(list(map(abs, residuals))))
            edge = column([-sign_of(duals[leaving]) * inverse[j, leaving] for j in range(self.size)])
            rates = (self.design * edge).entries()
            crossings = [
                (residuals[row] / rate, nudged[row] / rate, row)
                for row, rate in enumerate(rates)
                if signs[row] * rate > 0
            ]
            basis[leaving] = _lowest_on_edge(crossings, rates, excess[0])

    def _through(
        self, basis: list[int], inverse: fmpq_mat, target: list[fmpq]
    ) -> tuple[list[fmpq], list[fmpq]]:
        """The point that meets `target` in the basis rows, and every row's residual."""
        point = inverse * column([target[row] for row in basis])
        return point.entries(), (column(target) - self.design * point).entries()

    def _first_basis(self) -> list[int]:
        """Independent rows that lie nearest to a floating-point estimate. A poor one only costs time."""
        order, count = np.argsort(self._rough_distances(), kind="stable").tolist(), self.size
        while True:
            chosen = pivot_columns(fmpq_mat([self.rows[row] for row in order[:count]]).transpose())
            if len(chosen) == self.size:
                return [order[place] for place in chosen]
            count *= 4

    def _rough_distances(self) -> list[float]:
        """By iteratively reweighted least squares."""
        table = np.array(
            [list(map(nearest_float, [*row, y])) for row, y in zip(self.rows, self.target, strict=True)]
        )
        table = np.nan_to_num(table)
        table /= np.maximum(abs(table).max(axis=0), np.finfo(float).tiny)
        design, target, distances = table[:, :-1], table[:, -1], np.ones(len(table))
        for _pass in tracked(range(_REWEIGHTINGS), _("Looking for the vertex")):
            roots = np.maximum(distances, 1e-12) ** -0.5
            point = np.linalg.lstsq(design * roots[:, None], target * roots)[0]
            distances = abs(target - design @ point)
        return list(distances)


def _lowest_on_edge(crossings: list[tuple[fmpq, fmpq, int]], rates: list[fmpq], fall: fmpq) -> int:
    """The row at which the sum stops falling: each residual that changes its sign slows the fall."""
    heapq.heapify(crossings)
    while True:
        row = heapq.heappop(crossings)[2]
        fall -= 2 * abs(rates[row])
        if fall <= 0:
            return row
