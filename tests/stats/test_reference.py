"""Certified and published values."""

import re
from decimal import Context, Decimal
from fractions import Fraction

import pytest

import exactfit

NIST = {
    "Norris": "linear", "Pontius": "quadratic", "NoInt1": "proportional", "NoInt2": "proportional",
    "Filip": "poly:10", "Longley": "linear", **{f"Wampler{number}": "poly:5" for number in range(1, 6)},
}  # fmt: skip


@pytest.mark.parametrize("name", NIST)
def test_nist_to_15_digits(reference, name):
    head, rows = (reference / "nist" / "linear" / f"{name}.dat").read_text().rsplit("Data:", 1)
    titles, *cells = (line.split() for line in rows.splitlines() if line.strip())
    data = dict(zip(titles, map(list, zip(*cells, strict=True)), strict=True))
    fit = exactfit.fit(NIST[name], data, x=titles[1:], y="y")

    def figures(pattern):
        return re.search(rf"^\s*{pattern} +(\d.*)", head, re.MULTILINE)[1].split()

    errors = re.findall(r"^\s*B\d+ +\S+ +(\S+)\s*$", head, re.MULTILINE)
    certified = {
        **dict(zip((f"se({parameter})" for parameter in fit.params), errors, strict=True)),
        **dict(zip(("df_model", "ess", "ms_model", "f"), figures("Regression"), strict=True)),
        **dict(zip(("df_resid", "rss", "s2"), figures("Residual"), strict=True)),
        "s": figures("Standard Deviation")[0],
        "r2": figures("R-Squared")[0],
    }
    for key, text in certified.items():
        if text == "Infinity":
            assert fit.stat(key).reason == "the model fits the data exactly"
        else:
            assert Decimal(fit.stat(key).decimal(15)) == Context(prec=15).create_decimal(text), key


def test_every_value_of_the_reference_problems(reference_cases):
    wrong = []
    for name, case in reference_cases.items():
        fit = exactfit.fit(
            case["model"], case.get("data"), over=case.get("over"), weights=case.get("weights")
        )
        for key, text in case["values"].items():
            value = fit.params[key] if key in fit.params else fit.stat(key)
            if text == "undefined" or not value.defined:
                right = text == "undefined" and not value.defined
            else:
                right = abs(Fraction(value.decimal(40)) - Fraction(text)) <= abs(Fraction(text)) / 10**28
            wrong += [(name, key, value, text)] * (not right)
    assert not wrong
