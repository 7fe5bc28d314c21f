"""The courses econometrics and lab."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from explain.derivation.reader import chains_of, close, unrounded
from explain.derivation.test_steps import DATA, PROBLEMS
from render.tex_log import faults_of

import exactfit
from exactfit.cli import main
from exactfit.explain import formulas as f
from exactfit.explain.evaluation import evaluated
from exactfit.explain.steps import Plot
from exactfit.render.text import inline

EXAMPLES = Path(__file__).parents[3] / "examples"
# Wages and the share spent on food in the Urals, as Russian practicums set them.
URALS = {
    "x, тыс. руб.": ["45.1", "59.0", "57.2", "61.8", "58.8", "47.2", "55.2"],
    "y, %": ["68.8", "61.2", "59.9", "56.7", "55.0", "54.3", "49.3"],
}
X, Y = (np.array(column, float) for column in URALS.values())
RATES = {
    "T (K)": [300, 310, 320, 330, 340],
    "k (1/s)": ["0.00012", "0.00035", "0.00081", "0.0021", "0.0046"],
    "dk (1/s)": ["0.00001", "0.00003", "0.00006", "0.0002", "0.0004"],
}
MORE = {
    "falling": ("y = a - b*x", DATA, {}),
    "hyperbola": ("y = a - b/x", DATA, {}),
    "two factors": ("y = a + b*x + c*z", DATA, {}),
    "two powers": ("y = a*x^b*w^c", DATA, {}),
    "fixed slope": ("y = 2*pi*sqrt(x/g)", DATA, {"sigma": "0.1"}),
    "direct": ("y = a*exp(b*x)", DATA, {"direct": True}),
    "absolute": ("linear", DATA, {"loss": "absolute"}),
    "no response": ("a*x + b*y = 1", DATA, {}),
    "two points": ("linear", {"x": [1, 2], "y": [3, 5]}, {}),
}


def text(document):
    return " ".join(document.text().split())


def results(document):
    """The last number of each line, by the name that opens it."""
    found = {}
    for chain in (chain for step in document.steps for block in step.blocks for chain in chains_of(block)):
        last = chain.members[-1].args[0] if isinstance(chain.members[-1], f.Percent) else chain.members[-1]
        if last.is_Atom and f.is_number(last):
            found.setdefault(inline(chain.members[0]), float(str(last).lstrip("_")))
    return found


@pytest.mark.parametrize("course", ["econometrics", "lab"])
@pytest.mark.parametrize("name", [*PROBLEMS, *MORE])
def test_the_numbers_put_into_each_formula_give_its_result(name, course):
    model, data, options = (PROBLEMS | MORE)[name]
    document = exactfit.derive(model, data, course=course, **options)
    assert "None" not in document.text()
    for chain in (chain for step in document.steps for block in step.blocks for chain in chains_of(block)):
        for relation, sides in zip(chain.relations, pairwise(chain.members), strict=True):
            if relation in "=≈" and all(f.is_number(side) and not side.has(f.Matrix) for side in sides):
                assert close(*(evaluated(side, unrounded(side)).evalf(60) for side in sides)), sides


def test_a_line_has_the_textbook_s_figures():
    document = exactfit.derive("linear", URALS, course="econometrics")
    fit = sm.OLS(Y, sm.add_constant(X)).fit()
    ahead, r = fit.get_prediction([1, 1.1 * X.mean()]), np.corrcoef(X, Y)[0, 1]
    expected = {
        "r": r, "R²": fit.rsquared, "F_act": fit.fvalue, "m_a": fit.bse[0], "m_b": fit.bse[1],
        "m_r": np.sqrt((1 - r**2) / 5), "t_r": fit.tvalues[1], "Ā": 100 * np.mean(abs(fit.resid / Y)),
        "Ē_x": fit.params[1] * X.mean() / Y.mean(), "ŷ_p": ahead.predicted_mean[0], "m_p": ahead.se_obs[0],
    }  # fmt: skip
    found = results(document)
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-4)
    assert document.steps[-1].kind == "conclusion"
    assert "not statistically significant, so a forecast from it is unreliable" in text(document)


def test_a_line_in_russian():
    said = text(exactfit.derive("linear", URALS, course="econometrics", lang="ru"))
    assert "на 1 тыс. руб. показатель y снижается в среднем на 0,346 процентного пункта." in said
    assert all(part in said for part in ("F_факт ≤ F_табл", "Таблица 3 — ", "Вывод"))


def test_a_linearised_model_is_judged_on_the_scale_of_y():
    slope, intercept = np.polyfit(np.log(X), np.log(Y), 1)
    share = 1 - np.sum((Y - np.exp(intercept) * X**slope) ** 2) / np.sum((Y - Y.mean()) ** 2)
    document = exactfit.derive("power", URALS, course="econometrics")
    found = results(document)
    expected = [share**0.5, share, 5 * share / (1 - share)]
    assert [found[name] for name in ("ρ", "R²", "F_act")] == pytest.approx(expected, rel=1e-4)
    assert "(yᵢ - ŷᵢ)²" in document.text()


@pytest.mark.parametrize(
    ("model", "sentence"),
    [
        ("y = a - b*x", "When x grows by one unit, y grows on average by 1.35."),
        ("y = a + b*ln(x)", "When x grows by 1%, y grows on average by 0.0397."),
        ("y = a*exp(b*x)", "When x grows by one unit, y grows on average by 15.5%."),
        ("y = a*x^b", "When x grows by 1%, y grows on average by 0.436%."),
    ],
)
def test_the_meaning_of_a_coefficient(model, sentence):
    # The slopes are numpy.polyfit's.
    assert sentence in text(exactfit.derive(model, DATA, course="econometrics"))


def test_a_forecast_is_of_y_however_the_model_is_written():
    models = ("y = a*x^b", "ln(y) = a + b*ln(x)")
    one, other = (text(exactfit.derive(model, DATA, course="econometrics")) for model in models)
    assert one.rpartition("At x_p")[2] == other.rpartition("At x_p")[2]


def test_several_factors_get_the_standardised_form_and_partial_f():
    kinds = [step.kind for step in exactfit.derive("y ~ x + z", DATA, course="econometrics").steps]
    assert {"standardised", "partial_f"} <= {*kinds} and "forecast" not in kinds  # z changes sign


def test_the_conclusion_has_nothing_from_a_step_left_out():
    said = text(exactfit.derive("linear", URALS, course="econometrics", without_steps=["forecast", "f_test"]))
    assert "forecast" not in said and "the equation is" not in said


def test_the_closing_table_of_models(capsys):
    arguments = [str(EXAMPLES / "spending.csv"), "--only", "linear,power", "--course", "econometrics"]
    assert main(["compare", *arguments, "--lang", "ru"]) == 0
    said = " ".join(capsys.readouterr().out.split())
    assert "Сводная таблица моделей модель ρ R² R²_скорр Э̄ Ā, % F_факт F_табл" in said
    assert "Вывод Рекомендуемая модель: линейная." in said


def test_the_result_of_an_experiment():
    # statsmodels' WLS of ln k on −1/(RT) gives E = 77059 with a 95% margin of 4017.
    model, constants = "k = A*exp(-E/(R*T))", {"R": "8.314"}
    document = exactfit.derive(model, RATES, sigma="dk", constants=constants, course="lab")
    said = text(document)
    assert "E = (7.7 ± 0.4)·10⁴ J/mol, P = 0.95" in said and "≈ 5.2%" in said
    assert "-E/R ≈ -9269 K" in said and "is not symmetric" in said
    (plot,) = (block for step in document.steps for block in step.blocks if isinstance(block, Plot))
    points, _line, bars = plot.series
    k, dk = (np.array(RATES[name], float) for name in ("k (1/s)", "dk (1/s)"))
    assert np.array(points.x, float) == pytest.approx(1 / np.array(RATES["T (K)"]))
    assert np.array([bars.y, bars.upper], float) == pytest.approx(np.log(k) + np.outer([-1, 1], dk / k))


def test_a_formula_in_the_parameters_is_a_result_too():
    options = {"stats": "4*pi^2/b", "confidence": "0.68", "course": "lab", "lang": "ru"}
    said = text(exactfit.derive("T^2 = b*l", EXAMPLES / "pendulum.csv", **options))
    assert "4·π²/b = (9,80 ± 0,03) m/s², P = 0,68" in said


@pytest.mark.parametrize("lang", ["en", "ru"])
@pytest.mark.parametrize(
    ("model", "data", "options", "pages"),
    [
        ("linear", EXAMPLES / "spending.csv", {"course": "econometrics"}, 5),
        ("k = A*exp(-E/(8.314*T))", RATES, {"course": "lab", "sigma": "dk"}, 2),
    ],
)
def test_the_pages(model, data, options, pages, lang, program, tmp_path):
    source = exactfit.derive(model, data, lang=lang, **options).latex()
    assert faults_of(source, program("pdflatex"), tmp_path) == []
    log = (tmp_path / "sample.log").read_text("utf-8", "replace").replace("\n", "")
    assert int(log.partition("sample.pdf (")[2].split()[0]) <= pages
