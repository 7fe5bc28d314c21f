"""How badly a problem is conditioned, and how many digits of another solution are right."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from flint import arb, arb_mat

from exactfit.estimators.linear.regression import Regression
from exactfit.numbers.precision import FIRST_BITS, ladder, working
from exactfit.numbers.value import Value

_MOST_BITS = 2**16


def _log10(ball: arb) -> float:
    return float((ball.abs_upper().log() / arb.const_log10()).mid()) if not ball.is_zero() else -math.inf


def _log10_norm(matrix: arb_mat) -> float:
    """Of a positive definite matrix, whose entries may be past the range of floats."""
    largest = max(matrix[j, j].mid() for j in range(matrix.nrows()))
    return _log10(largest) + math.log10(
        np.linalg.eigvalsh(np.array((matrix / largest).tolist(), dtype=float))[-1]
    )


class Conditioning:
    """All sizes are decimal logarithms."""

    def __init__(self, fit: Regression) -> None:
        self._exact = fit.particular
        gram, size = fit.solution.reduced_gram, fit.estimated
        for bits in ladder(0, gram.most_bits):
            balls, inverse = gram.balls(bits), fit.solution.reduced_inverse.balls(bits)
            if all(inverse[j, j].rel_accuracy_bits() > 30 for j in range(size)):
                break
        with working(FIRST_BITS):
            known = all(entry.is_finite() for entry in inverse.entries())
            self._unscaled = (_log10_norm(balls) + _log10_norm(inverse)) / 2 if known else None
            # With its columns scaled to one length, which is what a QR decomposition feels.
            self.scaled = (
                _log10(sum(balls[j, j] * inverse[j, j] for j in range(size))) / 2 if known else bits / 6
            )
            lengths = [_log10(fit.system.gram[j, j].ball(bits)) / 2 for j in range(len(self._exact))]
            values = [value.ball(bits) for value in self._exact]
            sizes = [
                _log10(ball) + length
                for ball, length in zip(values, lengths, strict=True)
                if not ball.contains(0)
            ]
            whole = max(_log10(fit.system.squares.ball(bits)) / 2, *sizes, -math.inf)
        sizes = [size for size in sizes if math.isfinite(size)]
        self.spread = whole - min(sizes) if sizes else 0.0  # how far the least term lies below the largest
        # A coefficient that is zero has no digits, so its error is measured against this.
        self._yardsticks = [whole - length if math.isfinite(whole - length) else 0.0 for length in lengths]

    @property
    def text(self) -> str | None:
        if (size := self._unscaled) is None:
            return None
        exponent = math.floor(size + 0.0023)  # 9.95 rounds to 1.0e1
        return f"{10**size:.3g}" if size < 2.9 else f"{10 ** (size - exponent):.1f}e{exponent}"

    def digits_right(self, approximations: Sequence[Value], most: int) -> int:
        """The fewest correct significant digits among the coefficients."""
        fewest = float(most)
        for exact, approximation, yardstick in zip(
            self._exact, approximations, self._yardsticks, strict=True
        ):
            for bits in ladder(int(3.4 * most), _MOST_BITS):
                with working(bits):
                    ball = exact.ball(bits)
                    size = arb(10) ** yardstick if ball.contains(0) else ball.mid()
                    error = _log10((ball - approximation.ball(bits)) / size)
                    if _log10(ball.rad() / size) < -most - 2:
                        break
            fewest = min(fewest, -error)
        return max(0, math.floor(fewest))
