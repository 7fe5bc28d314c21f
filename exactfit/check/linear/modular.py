"""The gradient of a long table modulo primes: whole-number arithmetic that shares nothing with the sums."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, fmpz

from exactfit.numbers.columns import Array, Scaled

_PRIMES = 2
_BELOW = 2**24  # so that a block's sum of products fits int64
_BLOCK = 16_384


def _primes(denominators: Sequence[int]) -> Iterator[int]:
    candidates = (number for number in range(_BELOW - 1, 2, -2) if fmpz(number).is_prime())
    return (prime for prime in candidates if all(denominator % prime for denominator in denominators))


def _reduced(numbers: Any, prime: int) -> Any:
    """NumPy divides by a constant much faster than it takes remainders."""
    return numbers - numbers // prime * prime


def _residue(number: fmpq, prime: int) -> int:
    return int(number.p % prime) * pow(int(number.q % prime), -1, prime) % prime


def _numerators(column: Scaled, rows: slice, prime: int) -> Array:
    product = None
    for factor in column.factors:
        part = factor.values[rows]
        part = _reduced(part.astype(np.int64), prime) if factor.bits < 63 else (part % prime).astype(np.int64)
        product = part if product is None else _reduced(product * part, prime)
    return product  # type: ignore[return-value]


def residues_vanish(columns: Sequence[Scaled], known: Sequence[fmpq], directions: fmpq_mat) -> bool:
    """`columns` are the terms, the target and the weight; `known` are the coefficients and the RSS."""
    *terms, target, weight = columns
    multiples = [
        *(-value / term.denominator for value, term in zip(known, terms, strict=False)),
        fmpq(1, target.denominator),
    ]
    rss = known[-1] * weight.denominator
    denominators = [
        *(number.q for number in (*multiples, rss)),
        *(term.denominator for term in terms),
        directions.numer_denom()[1],
    ]
    for prime in islice(_primes(denominators), _PRIMES):
        combination = np.array([_residue(number, prime) for number in multiples])
        totals = np.zeros(len(terms) + 1, np.int64)
        for start in range(0, len(target), _BLOCK):
            *block, weights = (_numerators(column, slice(start, start + _BLOCK), prime) for column in columns)
            residuals = _reduced(
                sum(part * times for part, times in zip(block, combination, strict=True)), prime
            )
            weighted = _reduced(residuals * weights, prime)
            totals = (totals + [np.dot(part, weighted) for part in (*block[:-1], residuals)]) % prime
        *sums, squares = totals.tolist()
        slopes = fmpq_mat([[fmpq(total, term.denominator) for total, term in zip(sums, terms, strict=True)]])
        if any(_residue(gap, prime) for gap in (*(slopes * directions).entries(), rss - squares)):
            return False
    return True
