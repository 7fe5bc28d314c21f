import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import fraction

import exactfit
from exactfit.numbers import products
from exactfit.numbers.closed_forms.coprime import factorisations
from exactfit.numbers.columns import Scaled, Whole
from exactfit.numbers.products import BLOCK_ROWS, product_sums

edges = st.builds(
    lambda bits, nudge, sign: sign * (2**bits + nudge),
    st.sampled_from([0, 19, 20, 21, 31, 32, 33, 39, 40, 41, 52, 53, 59, 60, 61, 62, 63, 64, 80, 200]),
    st.integers(-1, 1),
    st.sampled_from([1, -1]),
)
lengths = st.sampled_from([1, 47, 48, 49, 300])


@st.composite
def columns(draw, length):
    """A Scaled of one to three factors, and its numerators as plain integers."""
    factors, plain = [], [1] * length
    for _ in range(draw(st.integers(1, 3))):
        pattern = draw(st.lists(edges | st.integers(-(10**9), 10**9), min_size=1, max_size=5))
        as_floats = draw(st.booleans())
        values = [
            int(float(pattern[i % len(pattern)])) if as_floats else pattern[i % len(pattern)]
            for i in range(length)
        ]
        factors.append(Whole.of(np.array(values, dtype=float) if as_floats else values))
        plain = [old * new for old, new in zip(plain, values, strict=True)]
    return Scaled(tuple(factors), draw(st.sampled_from([1, 3, 10**4, 10**30]))), plain


def assert_sums_match(left, right):
    first = [column for column, _ in left]
    sums = product_sums(first, first if right is left else [column for column, _ in right])
    for j, (one, ones) in enumerate(left):
        for k, (other, others) in enumerate(right):
            expected = Fraction(sum(map(int.__mul__, ones, others)), one.denominator * other.denominator)
            assert Fraction(int(sums[j, k].p), int(sums[j, k].q)) == expected


@given(lengths.flatmap(lambda n: st.tuples(*[st.lists(columns(n), min_size=1, max_size=3)] * 2)))
def test_sums_equal_those_of_python_integers(sides):
    assert_sums_match(sides[0], sides[0])
    assert_sums_match(*sides)


@pytest.mark.parametrize("length", [BLOCK_ROWS - 1, BLOCK_ROWS, BLOCK_ROWS + 1, 9 * BLOCK_ROWS + 5])
def test_every_piece_at_its_bound_in_every_row_of_a_block(length, monkeypatch):
    monkeypatch.setattr(products, "_BLOCKS_IN_INT64", 2)
    numbers = [2**20 - 1, -(2**20 - 1), 2**40 - 1, -(2**40 - 1), 2**60 - 1, -(2**60 - 1), 2**120 - 1]
    table = [(Scaled.of([number] * length), [number] * length) for number in numbers]
    table += [(Scaled.of(np.full(length, float(number))), [number] * length) for number in numbers[:4]]
    table.append((table[4][0] * table[5][0], [numbers[4] * numbers[5]] * length))
    assert_sums_match(table, table)


@given(lengths.flatmap(lambda n: st.tuples(columns(n), columns(n))))
def test_columns_add_and_multiply_exactly(pair):
    (one, ones), (other, others) = pair
    rows = [
        (Fraction(a, one.denominator), Fraction(b, other.denominator))
        for a, b in zip(ones, others, strict=True)
    ]
    assert [Fraction(str(cell)) for cell in (one + other).cells()] == [a + b for a, b in rows]
    assert [Fraction(str(cell)) for cell in (one * other).cells()] == [a * b for a, b in rows]


@given(
    st.lists(
        st.lists(st.sampled_from([2, 6, 32749, 32771, 65537, 2**61 - 1, 2**89 - 1]), max_size=6), min_size=1
    )
)
def test_the_base_is_coprime_and_rebuilds_each_number(factor_lists):
    powers = factorisations(map(math.prod, factor_lists))
    base = {member for each in powers.values() for member in each}
    assert all(math.gcd(a, b) == 1 for a in base for b in base if a != b)
    assert all(
        math.prod(member**k for member, k in each.items()) == number for number, each in powers.items()
    )


def test_long_binary_columns_with_a_gap_equal_plain_fractions():
    table = np.random.default_rng(5).normal(size=(5000, 9)) * 10.0 ** np.arange(-4, 5)
    table[7, 8] = np.nan
    model = "y = " + " + ".join(f"b{j}*x{j}" for j in range(8))
    fit = exactfit.fit(model, {**{f"x{j}": table[:, j] for j in range(8)}, "y": table[:, 8]}, floats="binary")
    rows = np.delete(table, 7, axis=0).tolist()
    assert fraction(fit.stat("sum(x0*y)")) == sum(Fraction(row[0]) * Fraction(row[8]) for row in rows)
