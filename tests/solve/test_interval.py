import pytest
import sympy
from oracles import agrees, mp
from sympy import Rational, pi

import exactfit
from exactfit import DomainError, ExactFitError
from exactfit.solve.deadline import within

M = mp(50)


def over(model, low, high, **options):
    fit = exactfit.fit(model, over={"x": (low, high)}, **options)
    assert fit.check().ok
    return fit


@pytest.mark.parametrize(
    ("model", "ends", "weights", "expected"),
    [
        (
            "sin(pi*x) = a + b*x + c*x^2",
            (0, 1),
            None,
            [12 * (pi**2 - 10) / pi**3, 60 * (12 - pi**2) / pi**3, 60 * (pi**2 - 12) / pi**3],
        ),
        ("exp(x) = a + b*x", (-1, 1), None, [sympy.sinh(1).rewrite(sympy.exp), 3 / sympy.E]),
        ("abs(x) = a + b*x^2", (-1, 1), None, [Rational(3, 16), Rational(15, 16)]),
        ("sqrt(x) = a + b*x", (0, 1), None, [Rational(4, 15), Rational(4, 5)]),
        ("ln(x) = a + b*x", (0, 1), None, [Rational(-5, 2), 3]),
        (
            "(x > 0) = a + b*sin(x)",
            ("-pi", "pi"),
            None,
            [Rational(1, 2), 2 / pi],
        ),  # a square wave's Fourier series
        ("x^2 = a + b*x", (0, "inf"), "exp(-x)", [-2, 4]),  # less Laguerre's x² − 4x + 2
        ("x^3 = a + b*x", (-1, 1), "1/sqrt(1 - x^2)", [0, Rational(3, 4)]),  # less Chebyshev's x³ − 3x/4
    ],
)
def test_closed_forms(model, ends, weights, expected):
    for value, number in zip(over(model, *ends, weights=weights).params.values(), expected, strict=True):
        assert sympy.simplify(value.exact - number) == 0
        assert agrees(value, sympy.S(number))


def test_digits_without_a_closed_form():
    fit = over("x^x = a + b*(2x - 3)", 1, 2)
    assert agrees(fit.params["a"], M.quad(lambda x: x**x, [1, 2]), 35)
    assert agrees(fit.params["b"], 3 * M.quad(lambda x: x**x * (2 * x - 3), [1, 2]), 35)
    assert fit.params["a"].exact is None
    assert not fit.stat("se(a)").defined


def test_chebyshevs_weight_gives_bessel_functions():
    fit = over("exp(x) = a + b*x", -1, 1, weights="1/sqrt(1 - x^2)")
    assert agrees(fit.params["a"], M.besseli(0, 1))
    assert agrees(fit.params["b"], 2 * M.besseli(1, 1))


def test_rank_constraints_and_symbols():
    assert over("x = a + b*sin(x)^2 + c*cos(x)^2", 0, 1).rank == 2
    for constraint in ("a = 0", "y(0) = 0", "(0, 0)", "x=0, y=0"):
        assert over("x^2 = a + b*x", 0, 1, constraints=constraint).params["b"].exact == Rational(3, 4)
    assert over("x + 1 = a*exp(b*x)", 0, 1, constraints="y(0) = 3").params["a"].exact == 3
    assert over("x^2 = a + b*x", 0, "L", symbols="L").params["a"].exact == -(sympy.Symbol("L") ** 2) / 6


@pytest.mark.parametrize(
    ("model", "ends", "weights"),
    [
        ("1/x = a", (-1, 2), None),
        ("1/x = a", (0, 1), None),
        ("sqrt(x) = a", (-1, 1), None),
        ("x = a", (-1, 1), "x"),
        ("1/(3x - 1)^2 = a", (0, 1), None),
        ("sqrt(x) = a", ("-1/1000", 1), None),
        ("x = a", (0, 1), "x - 1/1000"),
    ],
)
def test_what_has_no_integral_is_refused(model, ends, weights):
    with pytest.raises(DomainError):
        exactfit.fit(model, over={"x": ends}, weights=weights)


@pytest.mark.parametrize("ends", [(1, 1), (2, 1), (1,), "01", ("a", 1)])
def test_bad_intervals(ends):
    with pytest.raises(ExactFitError):
        exactfit.fit("x = a", over={"x": ends})


def test_endless_work_is_given_up():
    def endless():
        while True:
            pass

    assert within(0.05, endless) is None
    assert within(60, lambda: 7) == 7
