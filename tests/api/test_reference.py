"""Published problems and NIST's certified values."""

import json
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy
from flint import fmpq
from oracles import agrees, nist_linear

import exactfit

NIST = ["Filip", "Longley", "NoInt1", "NoInt2", "Norris", "Pontius", *(f"Wampler{k}" for k in range(1, 6))]


def fit_of(case):
    return exactfit.fit(case["model"], case.get("data"), over=case.get("over"), weights=case.get("weights"))


@pytest.mark.parametrize("name", NIST)
def test_nist_coefficients_in_all_fifteen_digits(reference, name):
    path = reference / "nist" / "linear" / f"{name}.dat"
    model, certified = nist_linear(path)
    fit = exactfit.fit(model, path)
    assert {key: Decimal(value.decimal(15)) for key, value in fit.params.items()} == {
        key: Decimal(text) for key, text in certified.items()
    }
    assert fit.check().ok


def test_every_parameter_and_rank(reference_cases):
    assert len(reference_cases) == 49
    for name, case in reference_cases.items():
        fit = fit_of(case)
        assert fit.rank == case.get("rank", len(fit.params)), name
        expected = [(fit.params[key], text) for key, text in case["values"].items() if key in fit.params]
        for value, text in expected + [
            (fit.minimum_norm[key], text) for key, text in case.get("minimum_norm", {}).items()
        ]:
            assert agrees(value, text) if "." in text else value.rational == fmpq(text), name
            assert value.exact.is_Rational or agrees(value, value.exact), name
        for key, text in case.get("closed_form", {}).items():
            value = fit.params.get(key) or fit.stat(key)
            assert sympy.expand(value.exact - sympy.sympify(text)) == 0, name
        assert json.loads(json.dumps(fit.to_dict()))["check"]["ok"], name
        assert len(fit.summary(check=True).text().split("\n")) <= 40, name


def test_a_long_fraction_is_abbreviated_on_screen_and_whole_in_json(reference_cases):
    fit = fit_of(reference_cases["long-fraction"])
    assert max(map(len, repr(fit).split("\n"))) <= 110
    assert "…" in repr(fit)
    text = fit.to_dict()["params"]["b"]["exact"]
    assert len(text) > 4300
    assert fmpq(text) == fit.params["b"].rational


def test_the_printed_equation_reproduces_the_fitted_values(reference_cases):
    case = reference_cases["rounded-equation"]
    fit = fit_of(case)
    line = next(line for line in repr(fit).split("\n") if line.strip().startswith("y ≈"))
    printed = sympy.sympify(line.split("≈")[1].replace("·", "*").replace("²", "**2"), rational=True)
    for x, fitted in zip(case["data"]["x"], fit.fitted, strict=True):
        assert abs(printed.subs("x", int(x)) - fitted.exact) < Fraction(1, 1000)
