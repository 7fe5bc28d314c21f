"""Figures found in running text. Expected values are worked by hand from the five rows below."""

import io
import json
import os
import pickle
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactfit
from exactfit.cli import main

# a = 4.9, b = 1.7, Sxx = 10, Sxy = 17, Syy = 30, RSS = 1.1; t(0.975, 3) = 3.182
FIVE = {"x": [1, 2, 3, 4, 5], "y": [6, 9, 10, 12, 13]}
LINE = exactfit.fit("linear", FIVE)
COMMAND = ["verify", "linear", "x=1..5", "y=6,9,10,12,13", "--no-causes"]


def found(text, fit=LINE):
    """Each statistic read, with ! if it is not right; then ? and each unread figure."""
    verdicts = fit.verify(text, causes=False)
    read = [each.statistic + "!" * (each.verdict not in ("exact", "rounded")) for each in verdicts.claims]
    return " ".join([*read, *(f"?{each}" for each in verdicts.unread)])


def printed_cases():
    if not (folder := os.environ.get("EXACTFIT_REFERENCE")):
        return [pytest.param(None, marks=pytest.mark.skip(reason="EXACTFIT_REFERENCE is not set"))]
    return json.loads(Path(folder, "printed.json").read_text())


@pytest.mark.parametrize("case", printed_cases())
def test_answers_as_books_print_them(case):
    verdicts = exactfit.fit(case["model"], case["data"]).verify(case["text"], causes=False)
    outcomes = [claim.verdict for claim in verdicts.claims]
    assert outcomes.count("exact") + outcomes.count("rounded") >= case["right"]
    assert (outcomes.count("wrong"), verdicts.unread) == (case["wrong"], [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The slope is 1.7 and the y-intercept is 4.8.", "b a!"),
        ("The slope of the line is about 1.70, and the standard error of the slope is 0.19.", "b se(b)"),
        ("коэффициент детерминации равен 0,96, а коэффициент корреляции составил 0,98.", "r2 r"),
        ("Стандартная ошибка коэффициента регрессии b равна 0,19", "se(b)"),
        ("Средняя ошибка аппроксимации – 4,67%. Коэффициент эластичности: 0,51.", "mape elasticity(x)"),
        ("With slope 1.7 and intercept 4.9, each extra unit of x adds 1.7 to y.", "b a"),
        ("slope a = 1.7, intercept b = 4.9, the slope m = 1.7", "b a b"),
        ("The slope (b) is 1.7. The slope, b, is 1.7. The coefficient of x is 1.8.", "b b b!"),
        ("a and b are 4.9 and 1.7 respectively; (a, b) = (4.9, 1.6)", "a b a b!"),
        ("The critical value for 3 degrees of freedom is 3.182", "t_crit"),
        ("Табличное значение F-критерия при уровне значимости 0,05 равно 10,13.", "f_crit"),
        ("96.3% of the variation is explained by x; the remaining 3.7% is due to other factors.", "r2"),
        ("1. b = 1.7\r\n2. a = 4.9\r\n(a) r = 0.98\n- **R²**: 0.963 (96.3%)", "b a r r2"),
        ("b = 1.7 kg/m, s = 0.606 cm, a = $4.90, RSS = 1.1 m², b ≈ 1.7 (2 s.f.)", "b s a rss b"),
        ("b = (nΣxy − ΣxΣy)/(nΣx² − (Σx)²) = 85/50 = 1.7; s² = RSS/(n − 2); a = 10 − 1.7 x̄ = 4.9", "b a"),
        (r"\begin{align} b &= S_{xy}/S_{xx} \\ &= 1.7 \\ a &= \bar y - b\bar x = 4.9 \end{align}", "b a"),
        ("Fфакт = 78,8 > Fтабл = 10,13; t = 8.88 > 3.182; p = 0.003 < 0.05", "f f_crit t(b) t_crit p_f"),
        ("t(3) = 8.88, t_{0.025,3} = 3.182, Fтабл(0,05; 1; 3) = 10,13", "t(b) t_crit f_crit"),
        ("When x = 6, ŷ = 4.9 + 1.7(6) = 15.1, and when x = 7, ŷ = 16.9.", "predict(x=6) predict(x=7)!"),
        ("ŷ = 15.1 when x = 6 and ŷ = 16.8 when x = 7", "predict(x=6) predict(x=7)"),
        ("ŷ = 4.9 + 1.7·6 = 15.1. The predicted value for x = 7 is 16.8.", "predict(x=6) predict(x=7)"),
        ("Пусть xp = 1,1·3 = 3,3. Тогда yp = 10,51 тыс. руб.", "predict(x=3.3)"),
        ("y = ax + b\na = 1.7\nb = 4.9", "b a"),
        ("a = 4.90 (SE = 0.64), b = 1.7 (SE 0.29, t = 8.88)", "a se(a) b se(b)! t(b)"),
        ("y = 1.7x + 4.9\n   (0.19) (0.74)", "a b se(b) se(a)!"),
        (r"In 2005, $\sum_{i=1}^{n} x_i^2 = 55$ and 50 = 5a + 15b.", "sum(x^2) 5a + 15b"),
        ("r = 0.98, which is significant since 0.98 > 0.878", "r r_crit"),
        ("At x = 4 the observed y = 12 and ŷ = 11.7.", "predict(x=4)"),
        ("b = 1.7, r = 0.88 significance is high; the confidence level is 95%", "b r!"),
        ("When y = 12, x = 4.18.", "inverse(y=12)"),
        ("The 95% confidence interval for the slope is (1.09, 2.31).", "ci_low(b) ci_high(b)"),
        ("Доверительный интервал: 1,09 ≤ b ≤ 2,41", "ci_low(b) ci_high(b)!"),
        ("At x = 6 the prediction interval is from 12.31 to 17.89.", "pi_low(x=6) pi_high(x=6)"),
        ("Exercise 4.3. For (1, 6), (2, 9) and x: 3 4 5, test H0: b = 0 at α = 0.05 (r = 0.98).", "r"),
    ],
)  # fmt: skip
def test_wordings(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    ("text", "unread"),
    [
        ("foo = 3.2", "foo = 3.2"), ("The answer is 42.", "answer is 42"), ("It grew by 17.5 then.", "17.5"),
        ("The square of r is 0.963", "r is 0.963"), ("the sum of cubes of x is 225", "x is 225"),
        ("ŷ = 15.1", "ŷ = 15.1"), ("x = 4.18", "4.18"), ("a = 2b", "a = 2b"), ("a = foo", "a = foo"),
        ("residual(9) = 1", "residual(9) = 1"), (r"$a = \foo{4.9}$", r"a = \foo{4.9}"), ("a =", "a"),
        ("y = 1 + 2x^3", "y = 1 + 2x^3"), ("At the 1% level, t_crit = 5.841", "t_crit = 5.841"),
    ],
)  # fmt: skip
def test_what_cannot_be_placed_is_listed_and_the_rest_judged(text, unread):
    assert found(f"b = 1.7; {text}") == f"b ?{unread}"
    assert not LINE.verify(["b = 1.7", f"b = 1.7; {text}"]).ok


@pytest.mark.parametrize(
    "text",
    [
        "4.9 + 1.7x", "The line is 1.7x + 4.9.",
        "49/10 + 17/10 x = y", "17X – 10Y + 49 = 0", "1.7x - y = -4.9",
        "Sales = 4.9 + 1.7 Advertising", "Final exam = 4.9 + 1.7(third exam)", "y' = 1.7t + 4.9",
        "ŷ = a + bx = 4.9 + 1.7x + e", "Уравнение имеет вид: у = 4,9 + 1,7х.", "Y - 10 = 1.7(X - 3)",
    ],
)  # fmt: skip
def test_an_equation_in_any_arrangement(text):
    assert found(text) == "a b"
    assert "!" in found(text.replace("7", "8"))


def test_more_equations():
    assert found("y = (4.9 ± 0.6) + (1.70 ± 0.29)x") == "a se(a) b se(b)!"
    assert found("x = 0.567y - 2.67").endswith(" slope_on(x, y)")  # 17/30, and 3 − 170/30
    assert LINE.verify(["x = 0.567y - 2.67", "30x - 17y + 80 = 0", "x = 0.588y - 2.88"]).ok
    assert not LINE.verify("x = 0.577y - 2.67", causes=False).ok
    large = exactfit.fit("linear", {"x": [0, 1], "y": [1234567, 1236317]})
    assert found(["y = 1,234,567 + 1,750x", "y = 1 234 567,0 + 1 750x"], large) == "a b a b"
    power = exactfit.fit("power", {"x": [1, 10], "y": [10, 1000]})
    assert power.verify(["Y = 2.303 + 2X", "Y = 1.0 + 2X", "ln Sales = 2.303 + 2 ln Price"]).ok


def test_vectors():
    assert (
        found("e = (-0.6, 0.7, 0, 0.3, 0.4)^T")
        == "residual(1) residual(2) residual(3) residual(4) residual(5)!"
    )
    assert (
        found(r"\hat x = \frac{1}{10}\begin{bmatrix} 49 \\ 17 \end{bmatrix}, \|b - A\hat x\|^2 = 1.1")
        == "a b rss"
    )
    assert found("A^T A = [[5, 15], [15, 56]]") == "sum(1) sum(x) sum(x) sum(x^2)!"
    assert found("b = 1.7; p = (1, 2, 3)") == "b ?p = (1, 2, 3)"


def test_a_system_takes_a_text(capsys):
    text = (
        "With b = (1, 2, 3), the solution is x̂ = (13/7, 3/14), e = b − p = (−15/14, 5/14, 5/7); ‖e‖ = 5/√14."
    )
    assert main(["solve", "[1 1; 1 -1; 1 2]", "[1 2 3]", "--claim", text]) == 0
    assert "6 figures: 6 exact." in capsys.readouterr().out


def test_places_are_those_of_the_text_as_typed():
    text = "Solution.\nSo $\\hat\\beta_1 = 1.7$, and foo = 3.5."
    verdicts = pickle.loads(pickle.dumps(LINE.verify(["a=4.9", text])))
    record = verdicts.to_dict()
    place = {"text": r"\hat\beta_1 = 1.7", "source": 2, "line": 2, "column": 5, "span": [14, 31]}
    assert record["claims"][1]["place"] == place
    assert (record["ok"], record["unread"], record["unread_details"][0]["column"]) == (
        False,
        ["foo = 3.5"],
        29,
    )
    assert "line 2, column 29" in verdicts.document().text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_an_answer_from_a_file(tmp_path, encoding):
    path = tmp_path / "answer.txt"
    path.write_bytes(content := "Наклон равен 1,7.\r\nСвободный член равен 4,9.\r\n".encode(encoding))
    assert main([*COMMAND, "--answer", str(path)]) == 0
    assert main([*COMMAND, "--answer", str(path), "-o", str(path)]) == 2
    assert path.read_bytes() == content


def test_exit_status_with_something_unread(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"b = 1.8, foo = 3.5")))
    assert main([*COMMAND, "--answer", "-", "--json"]) == 2
    assert json.loads(capsys.readouterr().out)["claims"][0]["verdict"] == "wrong"
    key = tmp_path / "key.toml"
    key.write_text('[[problem]]\nmodel = "y = a"\ndata = {y = [1, 2]}\nanswer = "a is 1.5, foo is 3.5"\n')
    assert main(["verify", str(key)]) == 2
    assert "foo is 3.5" in capsys.readouterr().out


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(exactfit.LimitError):
        LINE.verify("b = 1.7 " + " " * 100_000)


PIECES = [
    *"abxyrFtpe=====<>≈±+-−*/^·()[]{},,;.:%$\\|‖`\n     ", "1.7", "4,9", "0", "6", "1e9999", "ŷ", "x̂",
    "Σ", "²", " is ", " of ", " and ", " at ", " при ", " равен ", "slope",
    "interval", "from ", " to ", "ln", r"\frac", "A^T",
]  # fmt: skip


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_gives_verdicts_in_their_places_or_a_message(text):
    with suppress(exactfit.ExactFitError):
        verdicts = LINE.verify(text, causes=False)
        places = [each.place for each in (*verdicts.claims, *verdicts.unread_details)]
        assert all(place.text and place.text == text[slice(*place.span)] for place in places)
        assert verdicts.document().text()


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, " "]), max_size=8).map("".join))
def test_no_text_around_a_wrong_figure_lets_it_pass(noise):
    with suppress(exactfit.ExactFitError):
        assert not LINE.verify(f"{noise}\n\nThe slope is 8.75.\n\n{noise}", causes=False).ok


@pytest.mark.parametrize("opening", ["At", "So at"])
def test_at_before_the_variable_t_is_a_word(opening):
    fit = exactfit.fit("s = a + b*t", {"t": [1, 2, 3, 4], "s": [2.1, 3.9, 6.2, 7.8]})
    (claim,) = fit.verify(f"{opening} t = 6, s = 11.79.").claims  # 0.15 + 1.94 · 6
    assert (claim.name, claim.verdict) == ("predict(t=6)", "exact")
