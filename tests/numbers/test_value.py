import math
import threading
from decimal import Decimal
from fractions import Fraction

import flint
import mpmath
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from oracles import agrees, mp, rounded
from sympy import Rational, atan, cos, cosh, exp, log, pi, sin, sqrt

import exactfit
from exactfit import LimitError, OptionError, UndecidedError, UndefinedError, Value

digit_counts = st.integers(1, 40)
ties = st.builds(
    lambda whole, shift: (
        Fraction(2 * whole + 1, 2) * Fraction(10) ** shift,
        len(str(abs(whole + (whole < 0)))),
    ),
    st.integers(-(10**12), 10**12).filter(lambda whole: whole not in (0, -1)),
    st.integers(-40, 40),
)


def disguised(number):
    """The same number, but known only through balls and a closed form."""
    return Value.of(number) + (Value.of(log(6)) - Value.of(log(2)) - Value.of(log(3)))


@given(st.fractions(), st.integers(-400, 400), digit_counts)
def test_decimal_is_the_correct_rounding(number, shift, digits):
    number *= Fraction(10) ** shift
    text = Value.of(number).decimal(digits)
    assert Decimal(text) == rounded(number, digits)
    assert number == 0 or len(Decimal(text).as_tuple().digits) == digits


@given(ties)
def test_ties_go_away_from_zero_also_behind_an_identity(tie):
    number, digits = tie
    assert abs(rounded(number, digits)) > abs(number)
    assert Decimal(Value.of(number).decimal(digits)) == rounded(number, digits)
    assert Decimal(disguised(number).decimal(digits)) == rounded(number, digits)


@given(st.fractions(min_value=Fraction(1, 1000), max_value=1000, max_denominator=10**6), digit_counts)
def test_digits_of_balls_match_mpmath(number, digits):
    context = mp(80)
    x = context.mpf(number.numerator) / number.denominator
    value = Value.of(number).apply(sympy.exp) - Value.of(number).apply(sympy.log) * Value.of(pi)
    expected = context.exp(x) - context.log(x) * context.pi
    assert agrees(value, expected, digits)
    assert float(value) == (float(expected) if expected < 1e308 else math.inf)


@pytest.mark.parametrize(
    ("number", "digits", "text"),
    [
        ("9.9996", 4, "10.00"),
        ("0.000012345", 3, "0.0000123"),
        ("123456", 3, "1.23e+5"),
        ("-1e-7", 1, "-1e-7"),
    ],
)
def test_how_digits_are_written(number, digits, text):
    assert Value.of(Fraction(number)).decimal(digits) == disguised(Fraction(number)).decimal(digits) == text


def test_values_compare_exactly():
    tenth = disguised(Fraction(1, 10))
    assert tenth == 0.1 == tenth
    assert tenth == Rational(1, 10)
    assert tenth != Fraction(1, 10) + Fraction(1, 10**60)
    assert 0 < tenth * 0.5 <= Decimal("0.05")
    assert 1 / Value.of(0) != 0


def test_a_logarithm_near_one_keeps_its_digits():
    assert (
        Value.of(1 + Fraction(1, 10**40)).apply(sympy.log).decimal(30)
        == "1.00000000000000000000000000000e-40"
    )


def test_long_integers_print_without_touching_the_interpreters_limit():
    assert Value.of(Fraction(10**9000 + 1, 3 * 10**9000)).decimal(6000) == "0." + "3" * 6000


@pytest.mark.parametrize(
    ("form", "simplest"),
    [
        (log(1000) / log(10), 3),
        (log(2**200 * 1000003**2) - 200 * log(2) - 2 * log(1000003), 0),
        (1 / (1 + sqrt(3)), (sqrt(3) - 1) / 2),
        (sin(1) ** 2 + cos(1) ** 2, 1),
        (cos(pi / 7) - cos(2 * pi / 7) + cos(3 * pi / 7), Rational(1, 2)),
        (sin(pi / 18) * sin(5 * pi / 18) * sin(7 * pi / 18), Rational(1, 8)),
        (cosh(2) - (exp(2) + exp(-2)) / 2, 0),
        (log(2) / 10 + log(950) / 10, log(1900) / 10),
    ],
)
def test_what_is_simple_comes_out_simple(form, simplest):
    assert Value.of(form).exact == simplest


def test_a_near_miss_is_never_taken_for_a_rational():
    value = Value.of(1 + exp(-400))
    assert value.exact == 1 + exp(-400)
    assert (value - 1).sign() == 1


def test_a_zero_that_cannot_be_proved_is_a_bound():
    value = Value.of(atan(Rational(1, 2)) + atan(Rational(1, 3)) - pi / 4)  # Euler's identity
    assert value.is_zero() is None
    with pytest.raises(UndecidedError, match="below 1e-"):
        value.decimal(5)
    assert (1 / value).undecided


@pytest.mark.parametrize(
    "value",
    [1 / Value.of(0), 1 / disguised(0), Value.of(-1).sqrt(), Value.of(0).apply(sympy.log), Value.of(0) ** -1],
)
def test_what_has_no_value_says_why(value):
    assert not (value + 1).defined
    assert value.exact is None
    with pytest.raises(UndefinedError, match=value.reason):
        value.decimal(3)


@pytest.mark.parametrize(("digits", "error"), [(0, OptionError), (2.5, OptionError), (10**9, LimitError)])
def test_bad_digit_counts(digits, error):
    with pytest.raises(error):
        Value.of(1).decimal(digits)


def test_threads_get_right_answers_and_no_global_setting_changes():
    before, results = (flint.ctx.prec, mpmath.mp.dps), {}

    def work(k):
        fit = exactfit.fit("y = b*ln(x)", {"x": [k + 2], "y": [1]})
        results[k] = fit.params["b"].decimal(20 + 40 * k), fit.check().ok

    threads = [threading.Thread(target=work, args=(k,)) for k in range(12)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    context = mp(600)
    assert {k: (Decimal(text), ok) for k, (text, ok) in results.items()} == {
        k: (rounded(Fraction(str(1 / context.log(k + 2))), 20 + 40 * k), True) for k in range(12)
    }
    assert (flint.ctx.prec, mpmath.mp.dps) == before


def test_a_root_that_sympy_fails_to_factor_keeps_its_form():
    number = 25 * 10**110 + 1  # two close composite factors, on which SymPy 1.14 raises
    root = Value.of(number).sqrt()
    assert root.exact.args == (number, Rational(1, 2))
    assert agrees(root, mp(200).sqrt(number), 150)
