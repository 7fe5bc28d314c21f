"""Letters that a book uses whatever the model calls things."""

import pytest

import exactfit

# ŷ = 2.2 + 0.6x, RSS = 2.4, r = 0.7746, s = 0.8944 and h₁₁ = 0.6
XS, YS = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
LINE = exactfit.fit("linear", {"x": XS, "y": YS})
NAMED = exactfit.fit("linear", {"hours": XS, "score": YS})


def read(fit, text):
    verdicts = fit.verify(text)
    assert verdicts.ok
    return [claim.statistic for claim in verdicts.claims]


@pytest.mark.parametrize("text", ["y(5)=5.2", "ŷ(5)=5.2", "y(x=5)=5.2", "predict(x=5)=5.2", "x(y=5.2)=5"])
def test_x_and_y_are_the_factor_and_the_response(text):
    assert NAMED.verify(text).ok


def test_y_in_brackets_is_never_a_cell():
    assert not NAMED.verify("y(5)=5.0").ok
    assert NAMED.verify("y_5=5.0").ok
    assert not exactfit.fit("ln(y) = a + b*x", {"x": XS, "y": YS}).verify("y(5)=1.609").ok


def test_a_column_called_x_is_not_the_factor():
    with pytest.raises(exactfit.ModelError, match="z=…"):
        exactfit.fit("y = a + b*z", {"x": XS[::-1], "z": XS, "y": YS}).stat("predict(x=5)")


@pytest.mark.parametrize(
    ("text", "statistic"),
    [
        ("The sum of squared residuals is S = 2.4", "rss"),
        ("остаточная сумма квадратов S = 2,4", "rss"),
        ("сумма квадратов отклонений равна 2,4", "rss"),
        ("the least-squares error is √2.4", "residual_norm"),
        ("h11 = 0.6", "leverage(1)"),
    ],
)
def test_what_a_letter_is_of(text, statistic):
    assert read(LINE, text) == [statistic]


@pytest.mark.parametrize("label", ["({})", "{})", "{}."])
def test_parts_of_an_answer_on_one_line(label):
    parts = zip("abc", ["r = 0.775", "ŷ = 2.2 + 0.6x", "s = 0.894"], strict=True)
    assert read(LINE, " ".join(f"{label.format(letter)} {part}" for letter, part in parts)) == [*"rabs"]


def test_parameters_in_brackets_are_no_labels():
    assert read(LINE, "the intercept (a) is 2.2 and the slope (b) is 0.6") == ["a", "b"]


# T² = 4·l, so g = π², and T = 3 at l = 2.25.
PENDULUM = ("T^2 = 4*pi^2*l/g", {"l": [1, 4, 9], "T": [2, 4, 6]}, {})
# 1/v = 0.01 + 0.02/S, so Vmax = 100 and Km = 2.
ENZYME = ("v = Vmax*S/(Km + S)", {"[S] (mM)": [2, 3, 8], "v": [50, 60, 80]}, {})
CELL = ("U = E - I*r", {"I": [1, 2, 3], "U": [7, 5, 3]}, {})
GROWTH = ("y = a*b^x", {"x": [0, 1, 2], "y": [3, 6, 12]}, {})
PHOTO = ("U = (h/e)*(f - f0)", {"f": [4, 5, 6], "U": [3, 6, 9]}, {"constants": {"e": 2}})
# ln k = 3 − 300/(t + 273.15), to six digits.
RATE = (
    "k = A*exp(-Ea/(R*(t + 273.15)))",
    {"t": [26.85, 326.85], "k": [7.38906, 12.1825]},
    {"constants": "R=8.314"},
)


@pytest.mark.parametrize(
    ("problem", "right", "wrong"),
    [
        (PENDULUM, "at l = 2.25, T = 3.0", "at l = 2.25, T = 9.0"),
        (PENDULUM, "T(2.25) = 3.0", "T(2.25) = 9.0"),
        (PENDULUM, "at l = 2.25, T^2 = 9.0", "at l = 2.25, T^2 = 3.0"),
        (PENDULUM, "slope = 4.00", "slope = 9.87"),
        (ENZYME, "slope = 0.020; intercept = 0.010", "slope = 2.0"),
        (ENZYME, "at [S] = 18, v = 90", "intercept = 100"),
        (CELL, "x-intercept = 4.5; I-intercept = 4.5; U-intercept = 9", "x intercept = 9"),
        (CELL, "угловой коэффициент равен -2", "угловой коэффициент равен 2"),
        (GROWTH, "the intercept a = 3.0; intercept = 3.0; intercept = 1.099", "intercept = 2.0"),
        (PHOTO, "intercept = -9.0", "intercept = 18.0"),
        (RATE, "ln k = 3.00 - 300/(t + 273.15)", "ln k = 3.00 - 310.0/(t + 273.15)"),
    ],
)
def test_a_forecast_a_slope_and_an_intercept_are_of_what_they_name(problem, right, wrong):
    model, data, options = problem
    fit = exactfit.fit(model, data, **options)
    assert fit.verify(right).ok
    assert "wrong" in [claim.verdict for claim in fit.verify(wrong).claims]


def test_a_relative_error_alone_is_not_taken_for_an_absolute_one():
    assert LINE.verify("b = 0.6; δ = 47%").unread == ["δ = 47%"]
