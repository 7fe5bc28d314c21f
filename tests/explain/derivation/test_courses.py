import re

import numpy as np
import pytest
from explain.derivation.reader import chains_of
from explain.derivation.test_steps import DATA, PROBLEMS
from explain.derivation.test_typesetting import without_plots
from render.tex_log import faults_of
from scipy.stats import linregress

import exactfit
from exactfit.check.report import Check, Finding
from exactfit.cli import main
from exactfit.errors import OptionError
from exactfit.explain.courses import COURSES
from exactfit.explain.derivation.outline import STEPS
from exactfit.render import Document

WAGES = {
    "experience": [1, 3, 4, 7, 9, 11],
    "schooling": [8, 12, 9, 16, 12, 14],
    "wage": ["5.2", "6.1", "7.9", "8.8", "11.5", 12],
}
SUMS = {"n": 5, "sum(x)": 15, "sum(y)": 50, "sum(x*y)": 167, "sum(x^2)": 55, "sum(y^2)": 530}


def text(model="linear", data=DATA, **options):
    return " ".join(exactfit.derive(model, data, **options).text().split())


def kinds(model="y = a + b*x", data=DATA, **options):
    return " ".join(step.kind for step in exactfit.derive(model, data, **options).steps)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"course": "maths"}, "problem rss derivatives normal solution minimum answer"),
        ({"course": "algebra"}, "problem design normal solution projection answer"),
        (
            {"course": "statistics", "predict": 5},
            "problem scatter means solution answer interpretation correlation significance intervals "
            "forecast residual_plot",
        ),
        ({"course": "algebra", "method": "qr"}, "problem design orthogonal solution projection answer"),
        ({"course": "algebra", "constraints": "a = 1"}, "problem rss normal solution answer"),
        (
            {"course": "statistics", "loss": "absolute"},
            "problem scatter sad vertex certificate answer residual_plot",
        ),
        ({"course": "statistics", "data": None}, "problem normal solution"),
        (
            {"course": "statistics", "model": "exp(x) = a + b*x", "data": None, "over": {"x": (0, 1)}},
            "problem normal solution answer",
        ),
        ({"without_steps": ["minimum", "check"]}, "problem rss derivatives normal solution answer"),
        ({"without_steps": "rss"}, "problem normal solution answer check"),
        (
            {"detail": "brief", "with_steps": "projection"},
            "problem rss design normal solution projection answer check",
        ),
    ],
)
def test_the_steps_follow_the_course_and_the_options(options, expected):
    assert kinds(**options) == expected


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"course": "physics"}, "must be one of maths"),
        ({"with_steps": "hessian"}, "must be one of problem"),
        ({"with_steps": "minimum", "without_steps": "rss"}, "minimum is added, but rss is left out"),
        ({"with_steps": "projection", "loss": "absolute"}, "projection does not suit"),
        ({"with_steps": "t_tests", "data": None}, "t_tests does not suit"),
    ],
)
def test_a_form_that_cannot_be_had_is_refused(options, cause):
    with pytest.raises(OptionError, match=cause):
        kinds(**options)


@pytest.mark.parametrize("course", [None, *COURSES])
def test_any_step_can_be_added_or_left_out(course):
    fit = exactfit.fit("y = a + b*x", DATA)
    usual = {step.kind for step in fit.derive(course=course).steps}
    for kind in usual:
        assert kind not in {step.kind for step in fit.derive(course=course, without_steps=kind).steps}
    added = {"rss", "minimum", "projection", "check", "intervals", "significance", "residual_plot"}
    assert added <= {step.kind for step in fit.derive(course=course, with_steps=added).steps}
    assert {*COURSES.get(course, COURSES["maths"]).kinds} <= STEPS.keys()


def test_a_step_that_is_left_out_is_not_referred_to():
    assert "Dividing by 2" not in text(without_steps="derivatives")
    assert "derivative" not in text(without_steps="rss")
    assert "must satisfy the normal equations" in text(without_steps="normal")
    assert "s² = RSS/df_res" in text(with_steps="intervals") and "table value" in text(with_steps="intervals")


@pytest.mark.parametrize("course", [None, *COURSES])
def test_only_one_sentence_speaks_of_the_check(course):
    said = text(course=course)
    assert said.count("checked independently") == 1 and not re.search("mpmath|NumPy|floating", said)
    assert "floating-point" in text(course=course, with_steps="check")


@pytest.mark.parametrize(("ok", "word"), [(False, "FAILED"), (None, "inconclusive")])
def test_a_check_that_did_not_pass_cannot_be_left_out(ok, word, monkeypatch):
    monkeypatch.setattr(exactfit.Fit, "check", lambda self: Check((Finding("exact", ok, "It differs."),)))
    for course in (None, *COURSES):
        said = text(course=course, without_steps="check")
        assert word in said and "checked independently" not in said


@pytest.mark.parametrize(
    ("model", "data", "options", "lines"),
    [
        ("y = a + b/x", DATA, {}, ["z = 1/x", "a·Σzᵢ + b·Σzᵢ² = Σ(zᵢ·yᵢ)"]),
        ("wage = a*experience^b", WAGES, {}, ["Let x be “experience” and y be “wage”", "r_XY = S_XY/"]),
        ("wage = a*experience^b*schooling^c", WAGES, {}, ["X1 = ln x1, X2 = ln x2", "Y = A + b·X1 + c·X2"]),
        ("wage = a + b*wage(t-1)", WAGES, {"course": "statistics"}, ["z = y(t-1)", "S_zy/S_zz"]),
        ("wage = x + y*experience", WAGES, {}, ["Let u be “experience” and η be “wage”"]),
        ("y = a + R*x", DATA, {}, ["η² = 1 - RSS/TSS"]),
        ("y = a*exp(-q/(R*x))", DATA, {"constants": {"R": "8.314"}}, ["z = 1/(R·x)", "q/(R·2)", "η² ="]),
    ],
)
def test_formulas_are_written_in_letters(model, data, options, lines):
    said = text(model, data, detail="full", **options)
    assert [line for line in lines if line not in said] == []
    assert not re.search(r"S_\(|Σ\(?(ln )?(wage|experience)", said)
    assert ("R² =" in said) == ("R" not in model and "course" not in options)


def test_nothing_is_worked_out_twice():
    said = text("y = a + b*x", detail="full", method="centered", stats=["r2", "t(b)"], predict=5)
    assert [said.count(line) for line in ("R² = 1 -", "t(b) = b/", "S_xx = Σ", "x̄ = (Σ", "s² = RSS")] == [
        1
    ] * 5


def results(document):
    """The last member of each line, by its first."""
    lines = (chain for step in document.steps for block in step.blocks for chain in chains_of(block))
    return {chain.members[0].name: chain.members[-1] for chain in lines if chain.members[0].is_Symbol}


@pytest.mark.parametrize(("model", "sign"), [("y = a + b*x", 1), ("y = a - b*x", -1)])
def test_the_statistics_course_agrees_with_scipy(model, sign):
    peer, said = linregress(DATA["x"], DATA["y"]), text(model, course="statistics")
    lines = {
        "b": sign * peer.slope,
        "r": peer.rvalue,
        r"SE\(b\)": peer.stderr,
        r"SE\(a\)": peer.intercept_stderr,
    }
    for name, value in lines.items():
        assert re.search(rf" {name} = .{{0,15}}S_x.{{1,70}}?≈ {value:.6g}", said), name
    assert f"p ≈ {peer.pvalue:.3g}. Since p < α = 0.05, we reject H₀" in said
    assert f"the predicted y is higher by {peer.slope:.4g}" in said
    assert not re.search("∂|Hessian|Chaddock|elasticity|RSS", said)


def test_the_statistics_course_follows_the_data():
    said = text("y = a + b*x", {"x": [-2, 1, 3, 4, 5], "y": [9, 2, 8, 1, 6]}, course="statistics")
    assert all(each in said for each in ("is lower by", "is negative", "do not reject H₀", "insufficient"))
    assert "outside the range" not in said and "outside the range" in text("y = a + b*x", course="statistics")
    level = text("y = a + b*x", {"x": [1, 2, 3], "y": [1, 2, 1]}, course="statistics")
    assert "stays the same" in level and "do not reject" in level
    assert "For each increase" not in text("quadratic", course="statistics")
    assert "167 - 15·50/5 = 17" in text("linear", None, given=SUMS, course="statistics")


def test_the_algebra_course_agrees_with_numpy():
    design, side = np.array([[1, 0], [1, 1], [1, 3], [1, 4]]), np.array([0, 8, 8, 20])
    projection = design @ np.linalg.lstsq(design, side)[0]
    document = exactfit.derive("y = a + b*x", {"x": design[:, 1], "y": side}, course="algebra")
    found = results(document)
    for name, vector in (("bold(p)", projection), ("bold(e)", side - projection)):
        assert [float(row[0]) for row in found[name].args] == pytest.approx(vector)
    assert "Aᵀ·A·x̂ = Aᵀ·b" in document.text() and "‖e‖ = √(eᵀ·e) = √44" in document.text()
    assert r"\hat{\mathbf{x}}" in document.latex() and "Hessian" not in document.text()


def test_the_commands_take_a_course_and_a_title(capsys):
    assert main(["derive", "linear", "x=1,2,4", "y=2,3,7", "--course", "maths", "--title", "R&D 5%"]) == 0
    assert r"R\&D 5\%" in capsys.readouterr().out
    equations = ["u+v=1", "u-v=2", "u+2v=3"]
    assert main(["solve", *equations, "--derive", "--course", "algebra", "--without", "projection"]) == 0
    out = capsys.readouterr().out
    assert r"\mathbf{x}" in out and "column space" not in out


@pytest.fixture(scope="module")
def fits(reference_cases):
    shared = [
        exactfit.fit(case["model"], case.get("data"), over=case.get("over"), weights=case.get("weights"))
        for case in reference_cases.values()
    ]
    own = [PROBLEMS[name] for name in ("arrhenius", "dummy", "constraint", "dependent", "symbol")]
    own += [
        ("wage = a + b*experience + c*schooling", WAGES, {}),
        ("wage = a*experience^b", WAGES, {"direct": True}),
        ("x^2 + y^2 + a*x + b*y + c = 0", DATA, {}),
        ("linear", None, {"given": SUMS}),
    ]
    system = exactfit.lstsq([[1, 1], [1, -1], [1, 2]], [1, 2, 3])
    return [*shared, system, *(exactfit.fit(model, data, **options) for model, data, options in own)]


@pytest.mark.parametrize("course", COURSES)
def test_a_course_compiles_clean_in_both_languages(course, fits, program, tmp_path):
    first, *others = (fit.derive(course=course).steps for fit in fits)
    steps = [*first, *(step for each in others for step in without_plots(each))]
    for lang in ("en", "ru"):
        assert faults_of(Document("", steps, lang).latex(), program("pdflatex"), tmp_path) == []


@pytest.mark.parametrize("course", ["maths", "algebra", "statistics"])
def test_a_straight_line_takes_at_most_three_pages(course, program, tmp_path):
    data = {"experience": range(1, 11), "wage": [31.5, 34, 38.2, 37.9, 45.1, 46.4, 55.8, 57.3, 56.2, 61]}
    source = exactfit.derive("wage = a + b*experience", data, course=course, lang="ru").latex()
    assert faults_of(source, program("pdflatex"), tmp_path) == []
    assert int(re.search(r"\((\d+) pages?", (tmp_path / "sample.log").read_text("latin-1"))[1]) <= 3


@pytest.mark.parametrize(("model", "y"), [("-y = a + b*x", "-y"), ("-ln(y) = a + b*x", "-ln y")])
def test_a_response_with_a_minus_keeps_it_in_the_sentences(model, y):
    said = text(model, {"x": [1, 2, 3, 4, 5], "y": [9, 7, 6, 4, 3]}, course="statistics")  # y falls
    assert f"the predicted {y} is higher" in said and f"is the predicted {y} when" in said
    assert f"between x and {y} is positive" in said and f"that {y} is linearly related" in said


def test_a_subtracted_constant_is_no_variable_to_hold_fixed():
    said = text("y = b*x - a", course="statistics")
    assert "For each increase of 1 in x, the predicted y is higher" in said


def test_a_solved_system_heeds_or_refuses_each_option(capsys, tmp_path):
    command = ["solve", "u+v=1", "u-v=2", "u+2v=3"]
    assert main([*command, "--derive", "--stat", "u+v", "--format", "text"]) == 0
    assert "13/7 + 3/14 = 29/14" in capsys.readouterr().out  # from 3u + 2v = 6 and 2u + 6v = 5
    for options in (["--json"], ["--table", "anova"], ["--plot", str(tmp_path / "a.svg")]):
        assert main([*command, "--derive", *options]) == 2
        assert "leave out --table, --plot and --json" in capsys.readouterr().err
    assert main([*command, "--answer", str(tmp_path / "a.txt"), "--places", "2"]) == 2
    assert "give --digits, not --places" in capsys.readouterr().err
