from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import mpmath
import pytest
import sympy
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st

import exactfit
from exactfit.errors import DataError, LimitError, ModelError, OptionError, UndecidedError
from exactfit.estimators.nonlinear.proof import Unproved, prove
from exactfit.numbers.matrix import ValueMatrix

FIVE = {"x": [1, 2, 3, 4, 5], "y": [6, 9, 10, 12, 13]}
LONG = {name: cells * 201 for name, cells in FIVE.items()}
mp = mpmath.mp.clone()
mp.dps = 260


def direct(model, data=FIVE, **options):
    return exactfit.fit(model, data, direct=True, **options)


def power_fit(data, guess, weights=None):
    """a and b of a·x^b by mpmath: a is eliminated, and the derivative by b is written out."""
    rows = [
        (mp.mpf(x), mp.mpf(y), w) for x, y, w in zip(*data.values(), weights or [1] * 99, strict=False) if x
    ]

    def scale(b):
        return sum(w * y * x**b for x, y, w in rows) / sum(w * x ** (2 * b) for x, y, w in rows)

    b = mp.findroot(lambda b: sum(w * (y - scale(b) * x**b) * x**b * mp.log(x) for x, y, w in rows), guess)
    return {"a": scale(b), "b": b}


def assert_digits(fit, expected, digits=40):
    for name, number in expected.items():
        assert Decimal(fit.params[name].decimal(digits)) == Decimal(mp.nstr(number, digits))
    assert fit.check().ok


@pytest.mark.parametrize(
    "start", [None, {"a": 1, "b": 1}, {"b": "1/3"}, {"a": 0, "b": 0}, {"a": "pi", "b": "2,5"}]
)
def test_any_number_of_digits_from_any_start(start):
    assert_digits(direct("y = a*x^b", start=start), power_fit(FIVE, 0.46), 200)


def test_repeating_the_rows_moves_no_digit():
    assert_digits(direct("power", LONG), power_fit(FIVE, 0.46), 200)


def test_weights_and_sigma():
    assert_digits(direct("power", weights="x"), power_fit(FIVE, 0.46, FIVE["x"]))
    assert_digits(direct("power", sigma="x/2"), power_fit(FIVE, 0.46, [mp.mpf(4) / x**2 for x in FIVE["x"]]))


def test_a_power_of_zero_is_smooth():
    data = {"x": [0, 1, 2, 3, 4], "y": [1, 2, 15, 55, 127]}
    assert_digits(direct("y = a*x^b", data), power_fit(data, 3))
    shifted = {"x": [1, 2, 3, 4, 5], "y": data["y"]}
    assert_digits(direct("y = a*(x - 1)^b", shifted), power_fit(data, 3))
    assert_digits(direct("y = abs(a*x)*x^(b - 1)", data), power_fit(data, 3))


def test_a_negative_power_of_zero_is_never_taken_for_zero():
    assert not direct("y = a*x^b", {"x": [0, 1, 2, 3, 4], "y": [20, 10, 5, 3, 2]}).params["b"].defined


def test_a_factor_beyond_floating_point():
    heights = [5, 7, 11, 16]
    years, counted = (direct("exponential", {"x": range(x, x + 4), "y": heights}) for x in (2001, 1))
    assert years.params["b"].decimal(30) == counted.params["b"].decimal(30)
    assert years.params["a"].decimal(3) == "1.63e-344"


@pytest.mark.parametrize("exponent", [-200, 200])
def test_the_units_of_y_do_not_matter(exponent):
    scaled = direct("power", {**FIVE, "y": [f"{y}e{exponent}" for y in FIVE["y"]]})
    assert_digits(scaled, {"b": power_fit(FIVE, 0.46)["b"]})


@pytest.mark.parametrize(
    ("model", "x", "y", "expected"),
    [
        ("y = a*x^b", [0, 1, 2, 3], [0, 2, 16, 54], {"a": "2", "b": "3"}),
        ("y = a*exp(b*x)", [1, 2, 3], [2, 4, 8], {"a": "1", "b": "log(2)"}),
        ("y = c + a*exp(b*x)", [1, 2, 3, 4], [3, 5, 9, 17], {"c": "1", "a": "1", "b": "log(2)"}),
        ("y = c + a*exp(b*x)", [1, 2, 3], [3, 5, 8], {"c": "-1", "a": "8/3", "b": "log(3/2)"}),
        ("y = c + a/(x + b)", [1, 2, 3, 5], [7, 5, 4, 3], {"c": "1", "a": "12", "b": "1"}),
    ],
)
def test_an_exact_fit_comes_out_exact(model, x, y, expected):
    fit = direct(model, {"x": x, "y": y})
    assert {name: str(value.exact) for name, value in fit.params.items()} == expected
    assert fit.stat("rss").exact == 0
    assert fit.check().ok


def test_a_long_exact_fit_needs_no_sums_of_logarithms():
    fit = direct("power", {"x": range(1, 2000), "y": [2 * x**3 for x in range(1, 2000)]})
    assert fit.to_dict()["params"]["b"]["exact"] == "3"


def test_a_nearly_exact_fit_is_not_rounded_to_one():
    fit = direct("y = a*x^b", {"x": [1, 2, 3], "y": [2, 16, "54." + "0" * 59 + "1"]})
    assert fit.params["b"].exact is None
    assert fit.stat("rss").sign() == 1
    assert (fit.params["b"] - 3).sign() == 1


def test_a_symmetry_gives_an_exact_centre_and_a_positive_width():
    fit = direct("y = c + a*exp(-(x - m)^2/s^2)", {"x": range(-3, 4), "y": [1, 2, 5, 9, 5, 2, 1]})
    assert fit.params["m"].exact == 0
    assert fit.params["s"].sign() == 1


def test_the_start_chooses_between_symmetric_minima():
    data = {"x": [0, 1, 2, 3], "y": [9, 5, 2, 1]}
    plus, minus = (direct("y = a*exp(-x^2/s^2)", data, start={"a": 9, "s": s}).params["s"] for s in (1, -1))
    assert minus.decimal(30) == "-" + plus.decimal(30)


def test_linear_models_keep_their_exact_answers():
    assert direct("y = a + b*x").params["b"].exact == sympy.Rational(17, 10)
    assert direct("y = a*(x - b)").params["b"].exact == sympy.Rational(-49, 17)


def test_constraints_are_substituted():
    line = direct("y = a*x^b", constraints=["b = 1"])
    assert line.params["a"].exact == sympy.Rational(167, 55)  # Σxy/Σx²
    assert line.stat("se(a)").decimal(20) == exactfit.fit("y = a*x", FIVE).stat("se(a)").decimal(20)
    through = direct("y = a*x^b", constraints=["y(4) = 12"])
    assert through.stat("predict(x=4)").decimal(20) == "12.000000000000000000"
    assert through.stat("df_resid").exact == 4
    assert through.check().ok


@pytest.mark.parametrize(
    ("model", "data", "reason"),
    [
        ("y = a*b*x^c", FIVE, "singular"),
        ("y = a*exp(b*x)", {"x": [1, 2, 3], "y": [0, 0, 1]}, "NOT PROVED"),
        ("y = x^a + sqrt(b)^2", {"x": [1, 2, 3], "y": [0, 2, 5]}, "NOT PROVED"),
    ],
)
def test_what_is_not_proved_has_no_digits(model, data, reason):
    fit = direct(model, data)
    assert any(reason in note for note in fit.notes)
    assert not fit.check().ok
    for value in (*fit.params.values(), fit.stat("rss"), fit.stat("se(a)"), fit.stat("predict(x=1)")):
        with pytest.raises(UndecidedError):
            value.decimal()


def test_a_maximum_is_not_proved_a_minimum():
    fit = direct("y = cos(a*x)", {"x": [1, 2], "y": [-1, -1]}, start={"a": 2})
    with pytest.raises(Unproved):
        prove(fit.statistics.estimate.objective, [arb(0)])


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"start": {"A": 1}}, OptionError, "not a parameter"),
        ({"start": {"a": "many"}}, OptionError, "must be a number"),
        ({"start": [1, 2]}, OptionError, "takes values such as"),
        ({"start": {"a": 1, "b": 1000}}, OptionError, "no finite value"),
        ({"constraints": ["a^2 = 36"]}, ModelError, "linear in at least one"),
        ({"constraints": ["a = 6", "a = 7"]}, ModelError, "cannot hold"),
        ({"constraints": ["a = 6", "b = 1"]}, ModelError, "nothing to find"),
        ({"data": {"x": [1], "y": [1]}}, DataError, "as many rows"),
        ({"data": {"x": [-1, 1, 2], "y": [1, 2, 4]}}, ModelError, "negative number"),
        ({"data": {"x": [1, 2], "y": [1, "1e400"]}}, LimitError, "1e308"),
        ({"data": {"x": [1, 2], "y": [1, "k"]}, "symbols": "k"}, OptionError, "symbols="),
        ({"data": None, "over": {"x": (1, 2)}, "model": "exp(x) = a*x^b"}, OptionError, "over="),
    ],
)
def test_bad_input(options, error, words):
    with pytest.raises(error, match=words):
        direct(**{"model": "y = a*x^b", **options})


@settings(max_examples=20)
@given(st.lists(st.integers(-30, 30), min_size=6, max_size=6), st.integers(1, 25))
def test_noisy_powers_agree_with_mpmath(noise, tenths):
    data = {
        "x": list(range(2, 8)),
        "y": [round(100 * x ** (tenths / 10)) + e for x, e in enumerate(noise, 2)],
    }
    assert_digits(direct("power", data), power_fit(data, tenths / 10), 25)


def test_threads_share_one_box():
    fit, counts = direct("power"), [30, 200, 60, 120]
    with ThreadPoolExecutor(4) as pool:
        texts = list(pool.map(fit.params["b"].decimal, counts))
    assert list(map(Decimal, texts)) == [Decimal(mp.nstr(power_fit(FIVE, 0.46)["b"], n)) for n in counts]


def spoil_point(estimate):
    name = estimate.objective.unknowns[1]
    estimate.values[name] += sympy.Rational(1, 10**25)


def spoil_sum(estimate):
    estimate.rss *= 1 + sympy.Rational(1, 10**20)


def spoil_covariance(estimate):
    estimate.unit_covariance = ValueMatrix.of(
        [[x * 2 for x in row] for row in estimate.unit_covariance.rows()]
    )


@pytest.mark.parametrize(
    ("spoil", "words"),
    [(spoil_point, "not stationary"), (spoil_sum, "sum of squares"), (spoil_covariance, "standard errors")],
)
@pytest.mark.parametrize(("data", "weights"), [(FIVE, None), (FIVE, "x"), (LONG, None)])
def test_the_check_can_fail(spoil, words, data, weights):
    fit = direct("power", data, weights=weights)
    spoil(fit.statistics.estimate)
    assert not fit.check().ok
    assert words in fit.check().high_precision.text
