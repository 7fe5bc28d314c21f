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
    with pytest.raises(exactfit.OptionError):
        exactfit.fit("ln(y) = a + b*x", {"x": XS, "y": YS}).verify("y(5)=1.609")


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
