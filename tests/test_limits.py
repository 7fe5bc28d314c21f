"""Each limit just inside and just outside, where that is quick."""

import pytest

import exactfit
from exactfit import LimitError
from exactfit.cli import main
from exactfit.verify.keys import key_from_text

DATA = {"x": [1, 2, 3, 4, 5], "y": [6, 9, 10, 12, 13]}
LINE = exactfit.fit("linear", DATA)  # y = 4.9 + 1.7x
SUMS = {"n": 5, "Σx": 15, "Σy": 50, "Σxy": 167, "Σx²": 55}


def test_the_number_of_claims():
    assert LINE.verify(["b=1.7", *[""] * 4999]).ok
    with pytest.raises(LimitError, match="5000 claims"):
        LINE.verify(["b=1.7"] * 5001)


def test_the_length_of_all_claims():
    texts = ["b = 1.7".ljust(50_000)] * 4
    assert len(LINE.verify(texts).claims) == 4
    with pytest.raises(LimitError, match="200000 characters"):
        LINE.verify([*texts, " "])


def test_causes_are_sought_for_the_parameters_and_the_first_wrong_figures():
    forecasts = [f"y({x}) = {-(4.9 + 1.7 * x):.1f}" for x in range(100, 205)]
    *claims, slope = LINE.verify([*forecasts, "b = -1.700"]).claims
    assert {claim.verdict for claim in claims} == {"wrong"}
    assert [claim.cause and claim.cause.kind for claim in claims] == ["sign"] * 99 + [None] * 6
    assert slope.cause.kind == "sign"


def test_the_problems_of_a_key():
    assert len(key_from_text("[[problem]]\n" * 50_000, "key").entries) == 50_000
    with pytest.raises(LimitError, match="50000 problems"):
        key_from_text("[[problem]]\n" * 50_001, "key")


def test_the_number_of_symbols():
    names = [f"k{number}" for number in range(101)]
    assert exactfit.fit("linear", DATA, symbols=names[:100]).params["b"] == 1.7
    with pytest.raises(LimitError, match="100 symbols"):
        exactfit.fit("linear", DATA, symbols=names)


def test_a_given_figure_multiplied_out():
    with pytest.raises(LimitError, match="50 terms"):
        exactfit.fit("linear", given={**SUMS, "Σ(x+y+1)^9": 10**13})  # 55 terms


def test_counts_that_are_repeated():
    assert exactfit.fit("linear", DATA, counts=[20_000] * 5).stat("dw").defined
    fit = exactfit.fit("linear", DATA, counts=[20_001, *[20_000] * 4])
    assert "100000" in fit.stat("dw").reason
    assert "100000" in fit.table("diagnostics").text()
    assert len(fit.verify("e = (-0.6, 0.7, 0.0, 0.3, -0.4)").claims) == 5


def test_a_constant_angle():
    assert exactfit.fit("y = a + b*x + 0*sin(9e59)", DATA).params["b"] == 1.7
    with pytest.raises(LimitError, match="angle must be below 1e60"):
        exactfit.fit("y = a + b*x*sin(1e60)", DATA)


def test_a_range_of_dates(capsys):
    assert main(["fit", "linear", "x=1800-01-01..2073-10-16", "y=1..100001"]) == 2
    assert "at most 100000 values" in capsys.readouterr().err
