import json
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactfit
from exactfit.cli import main

FIVE = {"x": [1, 2, 3, 4, 5], "y": [6, 9, 10, 12, 13]}
LAB = {"x": [3, 5, 7, 9, 11, 13], "y": [26, 76, 150, 240, 360, 500]}  # a = 2.92968, b = 2.00875
DEPENDENT = {"u": [1, 1, 1], "v": [0, 1, 2], "w": [1, -1, -3], "y": [6, 0, 0]}  # (5, -3, 0) + t(-1, 2, 1)


def outcomes(fit, claims):
    return " ".join(claim.verdict for claim in fit.verify(claims, causes=False).claims)


def constant(value):
    return exactfit.fit("y = a", {"y": [value, value]})


@pytest.mark.parametrize(
    ("value", "printed", "verdict"),
    [
        ("0.504", "0.50", "rounded"), ("0.504", "0.500", "wrong"), ("1234", "1200", "rounded"),
        ("1234", "1200.", "wrong"), ("2440", "2,440", "exact"), ("2.44", "2,440", "exact"),
        ("0.981", "98.1%", "exact"), ("-5/3", "−20/12", "exact"), ("22072021331", "2.2·10^10", "rounded"),
        ("1234.56", "1 234,6", "rounded"), ("pi/4", "0.25pi", "exact"), ("0.0004", "<0.001", "exact"),
        ("0.001", "<0.001", "wrong"), ("pi", "22/7", "wrong"),
    ],
)  # fmt: skip
def test_figures(value, printed, verdict):
    assert outcomes(constant(value), {"a": printed}) == verdict


@given(st.integers(-999, 999), st.integers(-1, 1))
def test_rounding_agrees_with_decimal(count, off):
    value, tenth = Decimal(count * 5) / 100, Decimal("0.1")
    allowed = {value.quantize(tenth, mode) for mode in (ROUND_HALF_UP, ROUND_HALF_EVEN)}
    printed = value.quantize(tenth) + off * tenth
    assert constant(value).verify({"a": printed}, causes=False).ok == (printed in allowed)


@pytest.mark.parametrize(
    ("model", "data", "equation", "verdicts"),
    [
        ("quadratic", FIVE, "ŷ = -0,214x² + 3,4 + 2,986x", "exact rounded rounded"),
        ("quadratic", FIVE, "y = 17/5 + 2.9860x", "exact wrong wrong"),
        ("linear", FIVE, "y = 10.0 + 1.7(x - 3)", "exact exact"),
        ("power", LAB, "y = 2,92·x^2,01", "wrong rounded"),
        ("power", LAB, "ln y = 2.01 ln x + 1.07", "rounded rounded"),
        ("power", LAB, "lg y = 0.467 + 2.01 lg x", "rounded rounded"),
        ("exponential", FIVE, "y = 5.6e^(0.18x)", "rounded rounded"),
    ],
)
def test_equations(model, data, equation, verdicts):
    assert outcomes(exactfit.fit(model, data), equation) == verdicts


@pytest.mark.parametrize("claim", ["y = 1 + 2x^3", "q=1", "a=", "a", "a=1.2.3", [], {"a": None}])
def test_bad_claims(claim):
    with pytest.raises(exactfit.ExactFitError):
        exactfit.fit("linear", FIVE).verify(claim)


def test_any_optimal_point_passes():
    family = exactfit.fit("y = a*u + b*v + c*w", DEPENDENT)
    assert outcomes(family, "a=4, b=-1, c=1") == "exact exact exact"
    assert outcomes(family, "a=4.67, b=-2.33, c=0.33") == "rounded rounded rounded"
    assert outcomes(family, "a=4.0, b=-3.0") == "wrong wrong"
    absolute = exactfit.fit("linear", FIVE, loss="absolute")  # the segment from (4, 2) to (11/2, 3/2)
    assert outcomes(absolute, "a=4.75, b=1.75") == "exact exact"
    assert outcomes(absolute, "a=4.75, b=1.75, predict(x=6)=15.25") == "exact exact exact"
    assert outcomes(absolute, "predict(x=6)=15.25") == "undecided"
    assert outcomes(absolute, "a=4.0, b=1.5") == "wrong wrong"


def test_undefined_and_symbolic():
    assert outcomes(constant(1), "r2=1; r2=undefined") == "wrong exact"
    fit = exactfit.fit("y = a", {"y": ["k", -1, -1]}, symbols="k")
    assert outcomes(fit, "a=k/3-2/3; a=0.33k-0.67; a=0.5") == "exact rounded wrong"


def test_key_survives_a_bad_problem_and_keeps_its_inputs(tmp_path, capsys):
    (tmp_path / "d.txt").write_text("y\n0.52\n0.54\n")
    key, problem = tmp_path / "key.toml", '[[problem]]\nmodel = "y = a"\ndata = "d.txt"\n'
    key.write_text(f"{problem}answr = 1\n{problem}answer.a = 0.50\n{problem}answer.a = 0.5\n")
    assert main(["verify", str(key), "--json"]) == 2
    problems = json.loads(capsys.readouterr().out)["problems"]
    assert [each["ok"] for each in problems] == [False, False, True]
    assert "Did you mean answer?" in problems[0]["error"]
    main(["verify", str(key), "-o", str(tmp_path / "d.txt")])
    assert (tmp_path / "d.txt").read_text() == "y\n0.52\n0.54\n"
    key.write_text("format = 2")
    with pytest.raises(exactfit.OptionError, match="Update"):
        exactfit.verify_key(key)
