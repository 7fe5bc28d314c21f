import json
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal
from fractions import Fraction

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
        ("0.504", "0.50", "rounded"), ("0.504", "0.500", "wrong"), ("1234.5", "1200", "rounded"),
        ("1234.5", "1200.", "wrong"), ("2440", "2,440", "exact"), ("2.44", "2,440", "exact"),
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
    assert outcomes(family, "a=4.0, b=-3.0") == "wrong exact"
    absolute = exactfit.fit("linear", FIVE, loss="absolute")  # the segment from (4, 2) to (11/2, 3/2)
    assert outcomes(absolute, "a=4.75, b=1.75") == "exact exact"
    assert outcomes(absolute, "a=4.75, b=1.75, predict(x=6)=15.25") == "exact exact exact"
    assert outcomes(absolute, "predict(x=6)=15.25") == "undecided"
    assert outcomes(absolute, "a=4.0, b=1.5") == "wrong exact"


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


@pytest.mark.parametrize(
    ("value", "printed", "verdict", "note"),
    [
        ("1.7", "1.70(19)", "exact", "uncertainty"), ("1.703", "1,70 ± 0,19", "rounded", "uncertainty"),
        ("1.7", "1.70 (0.19)", "exact", "uncertainty"), ("1.7", "1.80+/-0.19", "wrong", "uncertainty"),
        ("1703", "(1.70±0.19)·10^3", "rounded", "uncertainty"),
        ("0.0017", "1.70(19)e-3", "exact", "uncertainty"),
        ("1.9", "1.80(19)", "wrong", "uncertainty"), ("0.51", "51% ± 2%", "exact", "uncertainty"),
        ("-3/14", "-0,2(142857)", "exact", "period"), ("-3/14", "-0,2(142858)", "wrong", "period"),
        ("5/6", "0.8(3)", "exact", "period"), ("1/3", "0,(3)", "exact", "period"),
        ("0.3", "0.(3)", "wrong", "period"), ("4.9", "4 9/10", "exact", ""),
        ("-4.9", "−4 9/10", "exact", ""), ("4.5", "4½", "exact", ""),
        ("1234.5", "1200", "rounded", "zeros"), ("1234", "1200", "wrong", "zeros"),
        ("1334", "1200", "wrong", ""),
    ],
)  # fmt: skip
def test_the_reading_taken_is_named(value, printed, verdict, note):
    claim, *uncertainty = constant(value).verify(f"a={printed}", causes=False).claims
    assert len(uncertainty) == (note == "uncertainty")
    assert claim.verdict == verdict
    assert note in claim.note if note else claim.note is None


@pytest.mark.parametrize(
    "claim", ["y = 4.9(6) + 1.70(19)x", "b=0.(3)pi", "b=1.70[19]", "b=1.7(-0.2)", "y = 4,8(9) + 1,7x"]
)
def test_brackets_in_a_formula_are_no_product(claim):
    with pytest.raises(exactfit.ModelError, match="uncertainty"):
        exactfit.fit("linear", FIVE).verify(claim)


def test_a_bracketed_base_is_a_factor():
    assert (
        outcomes(exactfit.fit("y = a*b^x", {"x": [0, 1, 2], "y": [2, 3, 4.5]}), "y = 2.0(1.5)^x")
        == "exact exact"
    )


def test_counts_are_exact():
    fit = exactfit.fit("linear", {"x": range(14), "y": [each % 3 for each in range(14)]})
    assert outcomes(fit, "n=10; n=1e1; df_resid=10; n=14; df=12") == "wrong wrong wrong exact exact"


def test_elasticity_in_percent():
    fit = exactfit.fit("linear", FIVE)  # 1.7 · 3/10
    claims = fit.verify([f"elasticity(x)={each}%" for each in ("0,51", "51", "0,61")], causes=False).claims
    assert [claim.verdict for claim in claims] == ["exact", "exact", "wrong"]
    assert "1%" in claims[0].note and claims[2].correct == "0.51"


def test_predictions_by_the_response_name():
    claims = "y(6)=15.1; ŷ(6)=15,1; y\u0302(x=6)=15.1; y(7)=15.1"
    assert outcomes(exactfit.fit("linear", FIVE), claims) == "exact exact exact wrong"
    doubling = exactfit.fit("ln(y) = a + b*x", {"x": [1, 2, 3], "y": [2, 4, 8]})
    assert [doubling.verify(f"y(6)={figure}").ok for figure in ("64.0", "4.159")] == [True, False]


def test_a_very_long_closed_form_is_given_only_when_asked_for():
    number = Fraction(7**60000 + 1, 7**60000)
    verdicts = constant(number).verify("a=1.00")
    quick, full = (verdicts.to_dict(exact=exact)["claims"][0]["value"]["exact"] for exact in (False, True))
    assert verdicts.ok and quick is None and len(full) > 100_000


@given(st.integers(30, 60), st.integers(-35, 25))
def test_parameters_judged_together_agree_with_their_true_values(a, b):
    printed = {"a": Decimal(a).scaleb(-1), "b": Decimal(b).scaleb(-1)}
    for fit in (
        exactfit.fit("linear", FIVE, loss="absolute"),
        exactfit.fit("y = a*u + b*v + c*w", DEPENDENT),
    ):
        for claim in fit.verify(printed, causes=False).claims:
            assert (abs(float(claim.value) - float(claim.printed)) > 0.0501) == (claim.verdict == "wrong")


def test_key_takes_options_as_the_command_does(tmp_path):
    key = tmp_path / "key.toml"
    key.write_text(
        '[[problem]]\nmodel = "y = a"\ndata = {x = "1..3", y = [1, 2, 4]}\n'
        'weights = [1, 2, 1]\nanswer = "a=9/4"\n'
        '[[problem]]\nmodel = "y = a"\ndata = {y = "1..2"}\nsigma = [0.5, 1]\nanswer = "a=6/5"\n'
        '[[problem]]\nmodel = "x^2 = a"\nover = "x=-1..1"\nanswer = "a=1/3"\n'
    )
    assert [(each.ok, each.error) for each in exactfit.verify_key(key).problems] == [(True, None)] * 3


@pytest.mark.parametrize(("line", "column"), [("answer={a=-0,67}", 16), ("answer=[1,", 11)])
def test_broken_toml_is_placed_in_the_users_language(tmp_path, line, column):
    key = tmp_path / "key.toml"
    key.write_text(f"[[problem]]\n{line}\n")
    with pytest.raises(exactfit.DataError, match=f"строке 2, столбце {column}. [^a-z]*кавычки"):
        exactfit.verify_key(key, lang="ru")
