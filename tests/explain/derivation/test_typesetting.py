"""Whole derivations under TeX. Many share one document, since loading pgfplots takes most of a run."""

import re
from dataclasses import replace
from itertools import cycle

import pytest
from explain.derivation.test_steps import PROBLEMS, suitable
from render.tex_log import faults_of

import exactfit
from exactfit.explain.steps import Plot
from exactfit.render import Document


def nist(reference, name, model, columns):
    lines = (reference / "nist" / "linear" / f"{name}.dat").read_text("ascii").splitlines()[60:]
    rows = [line.split() for line in lines if line.strip()]
    return exactfit.fit(model, dict(zip(columns, map(list, zip(*rows, strict=True)), strict=True)))


@pytest.fixture(scope="module")
def shared_fits(reference, reference_cases):
    regressors = [f"x{j}" for j in range(1, 7)]
    longley = "y = b0 + " + " + ".join(f"b{j}*x{j}" for j in range(1, 7))
    return [
        *(
            exactfit.fit(case["model"], case.get("data"), over=case.get("over"), weights=case.get("weights"))
            for case in reference_cases.values()
        ),
        nist(reference, "Filip", "poly:10", "yx"),
        nist(reference, "Longley", longley, ["y", *regressors]),
    ]


def without_plots(steps):
    return [
        replace(step, blocks=[each for each in step.blocks if not isinstance(each, Plot)]) for step in steps
    ]


def by_every_method(fits, lang):
    """The full assignment with its plot, and what each other method does differently."""
    steps = []
    for fit in fits:
        steps += fit.derive(detail="full", lang=lang).steps
        for method in list(suitable(fit))[1:]:
            steps += fit.derive(method=method, lang=lang).steps[2:-3]
    return steps


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_the_shared_problems_compile_and_fit_the_page(shared_fits, lang, program, tmp_path):
    source = Document("", by_every_method(shared_fits, lang), lang).latex()
    assert faults_of(source, program("pdflatex"), tmp_path) == []
    assert not re.search(r"\+ -|- -|undecided", source)


@pytest.mark.parametrize(("lang", "engine"), [("en", "pdflatex"), ("ru", "xelatex")])
def test_every_kind_of_problem_compiles_and_fits_the_page(lang, engine, program, tmp_path):
    fits = [exactfit.fit(model, data, **options) for model, data, options in PROBLEMS.values()]
    fits.append(exactfit.solve_equations(["u + v = 1", "u - v = 2", "u + 2v = 3"]))
    steps = without_plots(by_every_method(fits, lang))
    for model in ("linear", "quadratic", "power", "poly:5", "poly:12"):
        steps += exactfit.derive(model, lang=lang).steps
    assert faults_of(Document("", steps, lang).latex(), program(engine), tmp_path) == []


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex"])
def test_awkward_names_compile_in_a_fragment(engine, program, tmp_path):
    data = {"R&D": [1, 2, 4, 7, 9], "growth%": ["0.5", 3, 1, 2, 8], "Цена": [3, 5, 4, 9, 11]}
    fit = exactfit.fit("Цена = a + b*`R&D` + c*`growth%`", data)
    steps = []
    for method, detail in zip(suitable(fit), cycle(["full", "brief"]), strict=False):
        steps += fit.derive(method=method, detail=detail, predict={"R&D": 3, "growth%": "2.5"}).steps
    fragment = Document("", steps).latex(fragment=True)
    preamble = "\n".join(re.findall(r"^% (\\.*)", fragment, re.MULTILINE))
    source = f"\\documentclass[11pt]{{article}}{preamble}\\begin{{document}}\n{fragment}\\end{{document}}"
    whole = Document("", steps).latex()
    assert faults_of(source if engine == "pdflatex" else whole, program(engine), tmp_path) == []
