from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import pytest
import sympy
from flint import arb, fmpq
from hypothesis import given
from hypothesis import strategies as st

from exactfit.errors import UndecidedError
from exactfit.numbers.closed_forms.simplify import short_rational_in
from exactfit.numbers.digits import terminating, written
from exactfit.numbers.enclosed import rounded
from exactfit.numbers.precision import working
from exactfit.numbers.value import Value


@given(st.decimals(-1000, 1000, places=3), st.integers(-2, 4), st.booleans())
def test_places_agree_with_the_decimal_module(number, places, cut):
    expected = number.quantize(Decimal(1).scaleb(-places), ROUND_DOWN if cut else ROUND_HALF_UP)
    disguised = Value.of(2).sqrt() ** 2 * number / 2  # no ball settles a tie of this one
    for value in (Value.of(number), disguised):
        assert Decimal(written(rounded(value, places, cut), places)) == expected
    assert Decimal(terminating(Value.of(number).known)) == number


@given(st.fractions(), st.sampled_from(["1", "9.999995", "1.25"]), st.integers(-400, 400), st.integers(1, 30))
def test_digits_agree_with_the_decimal_module(fraction, tie, exponent, digits):
    for number in (fraction, Fraction(tie), -Fraction(tie) + Fraction(1, 10**40)):
        number *= Fraction(10) ** exponent
        expected = Context(digits, ROUND_HALF_UP).divide(number.numerator, number.denominator)
        printed = Decimal(Value.of(number).decimal(digits))
        assert printed == expected
        assert len(printed.as_tuple().digits) == digits or not number


def test_a_tie_that_cannot_be_proved_is_undecided():
    with pytest.raises(UndecidedError):
        rounded(Value(Value.of(sympy.pi).ball) / sympy.pi / 2, 0)


@pytest.mark.parametrize("number", [fmpq(0), fmpq(-22, 7), fmpq(1, 10**12 - 11), fmpq(15, 10**250)])
def test_a_short_rational_is_guessed_and_its_neighbour_is_not(number):
    with working(128):
        assert short_rational_in(arb(number)) == number
        assert short_rational_in(arb(number or 1) * arb.pi()) is None
