"""A conclusion is drawn about y itself, and only where its figure bears it out."""

import numpy as np
import pytest

import exactfit

X = np.arange(1, 7)
Y = np.array([900, 3100, 1400, 5200, 2600, 6000])


def texts(model, y, x=X):
    fit = exactfit.fit(model, {"x": x, "y": y})
    return fit, *(" ".join(str(text).split()) for text in (fit.summary(), fit.derive(detail="full").text()))


@pytest.mark.parametrize(
    ("left", "y", "forth", "back"),
    [
        ("ln(y)", Y, np.log, np.exp),
        ("lg(y)", Y, np.log10, lambda v: 10**v),
        ("y + 100000", Y, lambda y: y + 1e5, lambda v: v - 1e5),
        ("ln(y/x)", Y, lambda y: np.log(y / X), lambda v: X * np.exp(v)),
        ("ln(y^2)", -Y, lambda y: np.log(y**2), lambda v: -np.exp(v / 2)),
        ("ln(abs(y))", -Y, lambda y: np.log(-y), lambda v: -np.exp(v)),
        ("asinh(y)", Y, np.arcsinh, np.sinh),
    ],
)
def test_the_approximation_error_is_judged_on_y(left, y, forth, back):
    error = 100 * np.mean(abs(1 - back(np.polyval(np.polyfit(X, forth(y), 1), X)) / y))
    fit, *both = texts(f"{left} = a + b*x", y)
    assert float(fit.stat("mape")) < 7 < 15 < error
    assert float(fit.stat("mape_original")) == pytest.approx(error)
    for text in both:
        assert "error is too large" in text
        assert f"≈ {error:.4f}%" in text


@pytest.mark.parametrize(
    ("model", "y", "reason"),
    [
        ("y = a + b*x", [-5, -3, -1.1, 1, 3, 5], "y changes sign"),
        ("y^2 = a + b*x", [3, -4, 5, -5.5, 6, -7], "no formula for the observed variable"),
        ("x^2 + y^2 = a*x + b*y + c", [3, 4, 4.5, 4.4, 4, 3], "no formula for the observed variable"),
    ],
)
def test_an_error_that_says_nothing_of_y_is_not_judged(model, y, reason):
    for text in texts(model, y)[1:]:
        assert reason in text
        assert "approximation error is good" not in text


def test_a_negative_fitted_square_has_no_error_on_y():
    fit, *both = texts("y^2 = a + b*x", [0.1, 0.2, 0.3, 1, 5, 9])
    assert "cannot be turned back" in fit.stat("mape_original").reason
    assert not any("too large" in text or "is good" in text for text in both)


def test_an_uncentred_r2_is_no_strength_of_relation():
    text = texts("y = b*x", [100, 99, 101, 100, 99, 101], X + 50)[2]
    assert "of the sum of the squares of y" in text
    assert "Chaddock" not in text


def test_an_elasticity_of_negative_numbers_is_not_put_in_words():
    y = np.array([2, 4, 5, 8, 9, 12])
    assert "y grows by about" in texts("y = a + b*x", y)[2]
    assert "of its mean" not in texts("y = a + b*x", y - 20)[2]


def test_a_comparison_leaves_out_a_square_of_both_signs():
    comparison = exactfit.compare({"x": X, "y": [3, -4, 5, -5.5, 6, -7]}, models=["y^2 = a + b*x"])
    assert any("cannot be undone" in reason for reason in comparison.left_out.values())


def test_the_weight_of_a_new_observation_is_not_assumed():
    weights = np.array([1, 2, 1, 3, 1, 2])
    small, large = (exactfit.fit("linear", {"x": X, "y": Y}, weights=weights * unit) for unit in (1, 100))
    assert "must also give w" in large.stat("pi_low(x=7)").reason
    assert large.stat("pi_low(x=7, w=100)").decimal(20) == small.stat("pi_low(x=7, w=1)").decimal(20)
    text = large.derive(predict="x=7", detail="full").text()
    assert small.stat("ci_low(x=7)").decimal(6) in text
    assert "no prediction interval" in text


@pytest.mark.parametrize("top", [1, -1, -7])
def test_a_long_fraction_is_abbreviated_with_one_bar(top):
    fit = exactfit.fit("y = a*x", {"x": [1234567890123457], "y": [top]})
    assert f" {top}/12345…23457 " in fit.summary().text()
