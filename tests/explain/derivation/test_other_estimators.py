import json
import re
import subprocess
import sys

import numpy as np
import pytest
import sympy

import exactfit
from exactfit.explain.evaluation import evaluated
from exactfit.explain.steps import Chains, Plot, System, Table
from exactfit.render import Document

FIVE = {"x": [1, 2, 3, 4, 5], "y": [6, 9, 10, 12, 13]}
DIRECT, ABSOLUTE = {"direct": True}, {"loss": "absolute"}
CASES = {
    "power": ("y = a*x^b", FIVE, DIRECT),
    "weighted": ("y = a*(1 - exp(-b*x))", FIVE, {**DIRECT, "sigma": "y/10", "start": {"a": 1, "b": 5}}),
    "zero base": ("y = a*x^b", {"x": [0, 1, 2, 3], "y": [0, 2, 16, 54]}, DIRECT),
    "singular start": ("y = a*x^b", FIVE, {**DIRECT, "start": {"a": 0, "b": 1}}),
    "through a point": ("y = c + a*x^b", FIVE, {**DIRECT, "constraints": ["y(1) = 6"]}),
    "not proved": ("y = a*b*x^c", FIVE, DIRECT),
    "segment": ("y = a + b*x", FIVE, ABSOLUTE),
    "median": ("y = a", {"y": [1, 2, 3, 4]}, ABSOLUTE),
    "constrained": ("y = a + b/x", FIVE, {**ABSOLUTE, "weights": "x^2", "constraints": ["a = 14"]}),
    "dependent": ("y = a + b*x + c*(x + 1)", FIVE, ABSOLUTE),
    "solid": ("quadratic", {"x": [0, 0, 1, 1, 2, 2], "y": [0, 1, 0, 1, 3, 4]}, ABSOLUTE),
}


def fit_of(case):
    model, data, options = CASES[case]
    return exactfit.fit(model, data, **options)


def words(document):
    return " ".join(document.text().split())


def blocks(document, kind, block_type):
    (step,) = (step for step in document.steps if step.kind == kind)
    return [block for block in step.blocks if isinstance(block, block_type)]


def test_both_answers_stand_side_by_side():
    x, y = np.array(FIVE["x"]), np.array(FIVE["y"])
    slope, intercept = np.polyfit(np.log(x), np.log(y), 1)
    squares = ((y - np.exp(intercept) * x**slope) ** 2).sum()
    text = words(fit_of("power").summary())
    assert f"b 0.462939 {slope:.6f} RSS on the scale of y 0.392179 {squares:.6f}" in text
    assert "local" in text
    assert "approximate inference" in text
    record = fit_of("power").to_dict()["direct"]
    assert float(record["linearised"]["rss_original"]["decimal"]) == pytest.approx(squares)


def test_an_unproved_iterate_is_labelled_everywhere():
    fit = fit_of("not proved")
    record = fit.to_dict()
    assert record["params"]["c"]["decimal"] is None
    assert float(record["direct"]["last_iterate_float_not_proved"]["params"]["c"]) == pytest.approx(0.462939)
    for document in (fit.summary(), fit.derive()):
        assert "in floating point and NOT PROVED" in words(document)


def test_the_command_fails_without_a_proof():
    command = [sys.executable, "-m", "exactfit", "fit", "y = a*b*x^c", "x=1..5", "y=6,9,10,12,13", "--direct"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (run.returncode, run.stderr) == (1, "")


def test_the_optimal_set_is_reported():
    assert "segment from (4; 2) to (5.5; 1.5)" in words(fit_of("segment").summary())
    assert "2 ≤ a ≤ 3" in words(fit_of("median").summary())
    assert "0 ≤ a ≤ 1" in words(fit_of("solid").summary())
    vertices = fit_of("segment").to_dict()["absolute"]["vertices"]
    assert [[each["exact"] for each in vertex.values()] for vertex in vertices] == [
        ["4", "2"],
        ["11/2", "3/2"],
    ]


def test_the_first_step_is_gauss_newton_and_opens_the_table():
    x, y = np.array(FIVE["x"]), np.array(FIVE["y"])
    a, b = 6, 0.5
    expected = [a, b] + np.linalg.lstsq(np.column_stack([x**b, a * x**b * np.log(x)]), y - a * x**b)[0]
    document = exactfit.derive("y = a*x^b", FIVE, direct=True, start={"a": a, "b": b})
    moved = blocks(document, "gauss-newton", Chains)[-1].chains
    (table,) = blocks(document, "iterations", Table)
    for printed in ([each.members[-1] for each in moved], table.rows[1][1:3]):
        assert [float(number.name) for number in printed] == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_printed_equations_are_the_derivatives(sign):
    a, b, x, e = sympy.symbols("a b x e")
    residuals = [yi - a * xi ** (sign * b) for xi, yi in zip(*FIVE.values(), strict=True)]
    document = exactfit.derive(f"y = a*x^({sign}*b)", FIVE, direct=True)
    (system,) = blocks(document, "stationarity", System)
    for unknown, equation in zip((a, b), system.chains, strict=True):
        printed = evaluated(equation.members[1], {x: FIVE["x"], e: residuals})
        gap = printed - sum(each**2 for each in residuals).diff(unknown)
        assert float(gap.subs({a: 2, b: 3})) == pytest.approx(0, abs=1e-6)


def test_the_printed_certificate_holds():
    (table,) = blocks(fit_of("segment").derive(), "certificate", Table)
    duals = np.array([evaluated(row[2], {}) for row in table.rows])
    assert (duals.sum(), duals @ FIVE["x"], duals @ FIVE["y"], abs(duals).max()) == (0, 0, 2, 1)


@pytest.mark.parametrize("case", ["power", "segment"])
def test_the_plot_has_both_curves(case):
    (plot,) = blocks(fit_of(case).derive(), "answer", Plot)
    assert [series.kind for series in plot.series].count("curve") == 2


@pytest.mark.parametrize("case", CASES)
def test_every_output_is_written(case):
    fit = fit_of(case)
    assert json.loads(json.dumps(fit.to_dict()))["check"]["ok"] == (case != "not proved")
    lengths = [len(fit.derive(detail=detail).latex()) for detail in ("brief", "normal", "full")]
    assert lengths == sorted(lengths)
    own = [step for step in fit.derive(lang="ru").steps if step.kind not in ("problem", "answer", "check")]
    assert not re.findall(r"\b(?:the|and|of|is)\b", Document(None, own, "ru").text())


@pytest.mark.parametrize(("case", "lang"), [("weighted", "ru"), ("constrained", "en")])
def test_the_latex_compiles_within_the_page(case, lang, program, tmp_path):
    (tmp_path / "solution.tex").write_text(fit_of(case).derive(lang=lang, detail="full").latex(), "utf-8")
    command = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "solution.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    assert b"Overfull" not in log


def test_the_multipliers_take_a_letter_that_the_model_leaves_free():
    data = {"u": [1, 2, 3, 4, 6], "λ": [2, -1, 0, 5, 3], "y": [6, 9, 10, 12, 13]}
    text = exactfit.fit("y = a*u + b*λ", data, loss="absolute").derive().text()
    assert "|μᵢ| ≤ 1" in text
