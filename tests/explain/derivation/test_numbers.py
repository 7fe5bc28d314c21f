import re
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

import pytest
import sympy
from explain.derivation.calculator import outcomes, unit
from explain.derivation.reader import chains_of
from hypothesis import example, given, settings
from hypothesis import strategies as st

import exactfit
from exactfit.errors import OptionError
from exactfit.explain import formulas as f
from exactfit.explain.derivation import METHODS
from exactfit.explain.display import Places, decimals
from exactfit.explain.evaluation import evaluated
from exactfit.explain.steps import chain
from exactfit.numbers.value import Value

MODELS = ["linear", "power", "exponential", "quadratic", "y = a + b*ln(x) + c*z", "y = a*x^b*z^c"]
STATS = ["aic", "cook(2)", "jb", "bp", "reset", "student_residual(3)", "se(a/b)"]
LINE = {"x": [1, 2, 3, 4, 7], "y": ["5.0", "6.20", "7.9", "9", "13.4"]}


@st.composite
def problems(draw):
    start, count = draw(st.sampled_from([1, 2001])), draw(st.integers(6, 8))
    random = draw(st.randoms(use_true_random=False, note_method_calls=False))
    noise = [random.randint(-9, 9) + row * row % 7 for row in range(count)]
    data = {
        "x": list(range(start, start + count)),
        "z": [Decimal(11 + 37 * row % 101 + random.randint(0, 9)) / 10 for row in range(count)],
        "y": [Decimal(400 + 31 * row + error) / 10 for row, error in enumerate(noise)],
    }
    return draw(st.sampled_from(MODELS)), data


def derived(problem, method, **options):
    model, data = problem
    fit = exactfit.fit(model, {name: cells for name, cells in data.items() if name != "z" or "z" in model})
    suits = method not in ("centered", "moments") or len(fit.params) == 2
    return fit.derive(method=method if suits else "calculus", **options)


def printed(formula):
    return evaluated(formula, {}, as_printed=True)


def within_a_unit(number, entry):
    return abs(number - printed(entry)) <= (unit(entry.name) if entry.is_Symbol else Fraction(1, 1000))


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=3)
@given(problems(), st.sampled_from([{}, {}, {"digits": 4}, {"places": 2}]))
def test_each_line_repeats_on_a_calculator(method, problem, options):
    point = {"x": problem[1]["x"][-1] + 2, **({"z": 3} if "z" in problem[0] else {})}
    document = derived(problem, method, detail="full", predict=point, stats=STATS, **options)
    lines = list(outcomes(document.text()))
    assert len(lines) > 20
    assert [line for line, holds in lines if not holds] == []
    chains = (each for step in document.steps for block in step.blocks for each in chains_of(block))
    for *members, last in (each.members for each in chains if f.is_number(each.members[-1])):
        entries = [entry for row in last.args for entry in row] if isinstance(last, f.Matrix) else [last]
        for member in (each for each in members if each.has(f.Matrix) and f.is_number(each)):
            numbers = printed(member)
            assert all(map(within_a_unit, numbers if numbers.is_Matrix else [numbers], entries)), member


@settings(max_examples=12)
@given(problems())
@example(("y = a*x^b*z^c", {"x": range(2001, 2006), "z": [3, 1, 4, 1, 5], "y": [2, 7, 1, 8, 3]}))
@example(("ln(y) = a + b*x + c*x^2 + d*x^3", {"x": range(2001, 2007), "y": [2, 7, 1, 8, 3, 9]}))
def test_each_row_operation_repeats_on_a_calculator(problem):
    (step,) = (each for each in derived(problem, "gauss", detail="brief").steps if each.kind == "solution")
    chains = [each for block in step.blocks for each in chains_of(block)]
    places = [place for place, each in enumerate(chains) if isinstance(each.members[0], f.Augmented)]
    assert len(places) > 1
    for start, end in pairwise(places):
        before, after = printed(chains[start].members[0]), chains[end].members[0].args
        for target, move in (each.members for each in chains[start + 1 : end]):
            for column, entry in enumerate(after[target.parts[1] - 1]):
                rows = {f.sub("R", row + 1): before[row, column] for row in range(before.rows)}
                assert entry == 0 or within_a_unit(evaluated(move, rows, as_printed=True), entry)


def test_the_calculator_notices_a_line_that_misses():
    text = "S ≈ 112.058 - 27.9964²/7 ≈ 0.0868738\nr ≈ 1/√2.0 ≈ 0.707107"
    assert [holds for _line, holds in outcomes(text)] == [False, True]


def test_only_the_operands_that_need_digits_get_them():
    near, far = Value.of(Fraction(1000, 7)), Value.of(Fraction(1, 3000))
    line = chain(f.total(f.difference(decimals(near), 142), decimals(far)), decimals(near - 142 + far))
    assert {each.name for each in line.members[0].atoms(f.Rounded)} == {"142.857143", "0.000333333"}
    assert line.members[1].name == "0.857476"


def test_data_stay_as_typed(tmp_path):
    (tmp_path / "data.csv").write_text("x;y\n0;\n1;5,0\n2;6,20\n3;7,9\n4;9\n7;13,4\n")
    for fit in (exactfit.fit("linear", LINE), exactfit.fit("linear", tmp_path / "data.csv")):
        text = fit.derive().text()
        assert all(re.search(r"y +5\.0 +6\.20 +7\.9 +9 +13\.4", each) for each in (text, str(fit)))
        assert "(6.20 - a - 2·b)²" in text and re.search(r"\n +\d +2 +6\.20 +4 +12\.4 ", text)


def test_a_long_fraction_gives_way_to_its_decimal():
    number = Fraction(6420825, 3498502)
    assert [each.name for each in chain(sympy.Symbol("a"), Value.of(number)).members] == ["a", "1.83531"]
    fit = exactfit.fit("y = a*x", {"x": [3498502, 0], "y": [6420825, 1]})
    assert "6420825/" not in fit.derive().text() and fit.params["a"].exact == number


@pytest.mark.parametrize(
    ("number", "digits", "text"),
    [
        ("0.000000352", 6, "3.52e-7"),
        ("-0.00000352", 6, "-3.52e-6"),
        ("1/300000", 6, "3.33333e-6"),
        ("0.00352", 6, "0.00352"),
        ("9.996", Places(2), "10.00"),
        ("-1234567/3", Places(1), "-411522.3"),
        ("3.4", Places(3), "3.4"),
        ("5/3", Places(0), "2"),
        ("1/3000", Places(2), "0.00033"),
    ],
)
def test_how_a_number_is_written(number, digits, text):
    assert decimals(Fraction(number), digits).name == text


def test_places():
    fit = exactfit.fit("linear", LINE)
    a, b = (round(float(fit.params[name].exact), 2) for name in "ab")
    for document in (fit.derive(places=2), fit.summary(places=2), exactfit.derive("linear", LINE, places=2)):
        assert f"≈ {a:.2f} + {b:.2f}·x" in document.text()
    for options in ({"places": -1}, {"places": 2, "digits": 3}):
        with pytest.raises(OptionError, match="places"):
            fit.derive(**options)
