"""Figures that other tools really give, each traced to its convention."""

import numpy as np
import pytest
import statsmodels.api as sm

import exactfit

X, Y, W = np.array([10, 40, 75, 120, 150]), np.array([3.1, 2.6, 1.4, -0.2, -0.9]), np.array([1, 4, 2, 5, 3])
DATA = {"x": X, "y": Y, "w": W}


def printed(numbers):
    return {name: f"{number:.4f}" for name, number in zip("ba", numbers, strict=True)}


@pytest.mark.parametrize(
    ("model", "options", "claims", "word"),
    [
        ("linear", {"weights": "w"}, printed(np.polyfit(X, Y, 1, w=W)), "polyfit"),
        ("y = a + b*cos(pi*x/180)", {}, printed(np.polyfit(np.cos(X), Y, 1)), "radians"),
        ("y = a + b*cos(x)", {}, printed(np.polyfit(np.cos(np.radians(X)), Y, 1)), "degrees"),
        ("linear", {}, {"aic": f"{sm.OLS(Y, sm.add_constant(X)).fit().aic + 2:.3f}"}, "R"),
    ],
)
def test_the_convention_is_named(model, options, claims, word):
    for claim in exactfit.fit(model, DATA, **options).verify(claims).claims:
        assert (claim.verdict, claim.cause.kind) == ("wrong", "convention")
        assert word in claim.cause.text


def test_a_figure_of_an_unproved_fit_is_undecided():
    verdicts = exactfit.fit("y = a*b*x^c", {"x": [1, 2, 3, 4], "y": [6, 9, 10, 12]}, direct=True).verify(
        {"a": "1"}
    )
    assert (verdicts.ok, verdicts.claims[0].verdict) == (False, "undecided")
