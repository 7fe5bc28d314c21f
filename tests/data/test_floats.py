from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactfit.data import ReadOptions, load
from exactfit.data.fast.shortest import shortest_digits, widened

FINITE = st.floats(allow_nan=False, allow_infinity=False)
SHORT = st.builds(
    lambda digits, places: digits / 10**places, st.integers(-(10**16), 10**16), st.integers(0, 24)
)


def selected(columns, **options):
    return load(columns, ReadOptions(**options)).select(list(columns))


def printed(values):
    return [Fraction(repr(value)) for value in values]


@given(st.lists(FINITE | SHORT, min_size=1, max_size=20), st.sampled_from([1, 50]))
def test_a_float_is_the_decimal_that_python_prints(fractions, values, copies):
    dataset = selected({"x": values * copies})
    assert fractions(dataset) == [printed(values) * copies]
    assert all(abs(int(v)) <= 2**part.bits for part in dataset.columns["x"].factors for v in part.values)


@given(st.lists(FINITE | SHORT, min_size=1, max_size=20))
def test_binary_floats_are_the_stored_values(fractions, values):
    assert fractions(selected({"x": values}, floats="binary")) == [list(map(Fraction, values))]


def hard_floats(kind, powers_of_ten):
    random, info = np.random.default_rng(1), np.finfo(kind)
    twos = np.ldexp(kind(1), np.arange(info.minexp - info.nmant, info.maxexp))
    edges = np.concatenate([twos, np.array([float(f"1e{power}") for power in powers_of_ten], kind)])
    values = np.concatenate(
        [
            np.frombuffer(random.bytes(8000 * info.bits // 8), kind),
            random.normal(size=8000).astype(kind),
            random.normal(size=4000).astype(np.float32).astype(kind),
            random.normal(size=4000).round(3).astype(kind),
            (random.integers(1, 2**62, 4000) >> random.integers(0, 45, 4000)).astype(kind) / kind(16),
            edges,
            np.nextafter(edges, kind(0)),
            np.nextafter(edges, kind(np.inf)),
            np.array([0.0, -0.0], kind),
        ]
    )
    return values[np.isfinite(values)]


def test_shortest_digits_at_the_hard_places():
    values = hard_floats(np.float64, range(-320, 309))
    digits, places = shortest_digits(values)
    found = [
        whole * Fraction(10) ** -count for whole, count in zip(digits.tolist(), places.tolist(), strict=True)
    ]
    assert found == printed(values.tolist())


def test_float32_is_the_decimal_that_numpy_prints(fractions):
    values = hard_floats(np.float32, range(-44, 39))
    assert widened(values).tolist() == [float(str(value)) for value in values]
    narrow = {"x": np.float32([0.1, 16777216]), "y": np.float16([0.1, 3])}
    assert fractions(selected(narrow)) == [[Fraction("0.1"), 2**24], [Fraction("0.1"), 3]]
    assert fractions(selected(narrow, floats="binary"))[0][0] == Fraction(13421773, 2**27)


@pytest.mark.parametrize("last", [0.5, 0.123456789, 1 / 3, 1e15, -123456789012.3456, 1e-30, 1e300])
def test_a_long_decimal_that_first_appears_in_the_last_row(fractions, last):
    matrix = np.random.default_rng(2).normal(0, 100, (5000, 2)).round(4)
    matrix[-1, 1] = last
    assert fractions(selected({"x": matrix[:, 0], "y": matrix[:, 1]})) == list(
        map(printed, matrix.T.tolist())
    )


def test_both_threads_check_their_blocks():
    values = np.random.default_rng(3).normal(0, 100, (3, 300_000)).round(2)
    values[0, 7], values[1, 299_990], values[2, 200_000] = 0.001, 0.00001, np.nan
    dataset = selected(dict(zip("xyz", values, strict=True)))
    assert dataset.n == 299_999
    for column, given_values in zip(
        dataset.columns.values(), np.delete(values, 200_000, axis=1), strict=True
    ):
        assert (column.numerators / column.denominator == given_values).all()


@given(
    st.lists(st.floats(-1e30, 1e30) | st.none(), min_size=1, max_size=6),
    st.sampled_from(["{!r}", "{:.4e}", "{:+.18E}", "{:9.2f}", " {:.20f} "]),
    st.sampled_from([str, Decimal, lambda text: text.replace(".", ",")]),
)
def test_lists_of_long_or_padded_decimals(fractions, values, style, cell):
    texts = [" NaN" if value is None else style.format(value) for value in (0.25, *values)]
    expected = [Fraction(text) for text in texts if text != " NaN"]
    assert fractions(selected({"x": list(map(cell, texts))})) == [expected]
