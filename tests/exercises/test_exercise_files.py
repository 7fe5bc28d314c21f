"""The sheets, the key, Moodle's questions, and the folder that takes them."""

import html
import math
import os
import re
import subprocess
import sys
import tomllib
from xml.etree import ElementTree

import pytest

import exactfit
from exactfit import OutputError
from exactfit.cli import main
from exactfit.exercises import setting
from exactfit.exercises.assignment import ExerciseOptions
from exactfit.explain.courses import COURSES
from exactfit.explain.derivation import DETAILS, METHODS
from exactfit.options import declared

GAP = re.compile(r"\{\d*:[A-Z]+:=([^:}]*):?([^}]*)\}")
NAMES = ["answers.tex", "key.toml", "moodle.xml", "problems.tex", "solutions.tex"]


@pytest.fixture(scope="module")
def line():
    return exactfit.exercise("linear", variants=3, ask=["r2", "predict(x=10)"], title='Set "3"')


def questions(made):
    root = ElementTree.fromstring(made.files("text")["moodle.xml"])
    return [(each.findtext("questiontext/text"), each.findtext("generalfeedback/text")) for each in root[1:]]


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("linear", {"x": "Доход", "y": "Spending (USD)", "ask": ["p(b)", "margin(b)"], "alpha": 0.1}),
        ("power", {"lang": "ru", "course": "econometrics", "ask": "3*s/b"}),
        ("y ~ x1 + x2", {"layout": "table"}),
        ("Ax=b", {"unknowns": 3, "ask": "rss", "layout": "table"}),
        ("y = a + b*exp(-c*x)", {"direct": True}),
        ("U = R*I + E", {"x": "I", "constants": "E=1.5"}),
    ],
)
def test_the_key_verifies(model, options, tmp_path):
    made = exactfit.exercise(model, variants=2, **options)
    made.save(tmp_path, "html")
    verdicts = exactfit.verify_key(tmp_path / "key.toml")
    assert verdicts.ok
    assert [problem.id for problem in verdicts.problems] == ["1", "2"]
    figures = len(made.variants[0].fit.params) + len(exactfit.options.several(options.get("ask")))
    assert [len(problem.claims) for problem in verdicts.problems] == [figures] * 2


def test_the_sheets_have_the_keys_numbers(line):
    problems, answers = (" ".join(each.text().split()) for each in (line.problems, line.answers))
    key = tomllib.loads(line.key, parse_float=str)
    assert key["title"] == 'Set "3"'
    for problem in key["problem"]:
        x, y = (" ".join(map(str, column)) for column in problem["data"].values())
        slip = problems.split("Variant ")[int(problem["id"])]
        assert f"x {x} y {y} Also find" in slip
        assert " ".join([problem["id"], *problem["answer"].values()]) in answers


def test_each_solution_counts_its_own_steps(line):
    text = line.solutions.text()
    assert text.count("\n1. The problem") == text.count("Table 1. The data") == 3
    assert line.solutions.latex().count(r"\clearpage") == 3


def test_moodle_takes_honest_rounding_and_no_blunder():
    made = exactfit.exercise("exponential", variants=6, ask="r2", lang="ru")
    for variant, (question, feedback) in zip(made.variants, questions(made), strict=True):
        x, y = variant.data.values()
        x, logs = list(map(float, x)), [round(math.log(each), 4) for each in y]
        mean_x, mean_y = round(sum(x) / 6, 4), round(sum(logs) / 6, 4)
        dx, dy = [each - mean_x for each in x], [each - mean_y for each in logs]
        xx, xy, yy = (round(sum(map(float.__mul__, *pair)), 4) for pair in ((dx, dx), (dx, dy), (dy, dy)))
        b, r2 = round(xy / xx, 4), xy * xy / xx / yy
        honest = [math.exp(mean_y - b * mean_x), b, r2]
        blunders = [mean_y - b * mean_x, b / math.log(10), r2 - 0.01]
        for (value, tolerance), right, wrong in zip(GAP.findall(question), honest, blunders, strict=True):
            assert abs(round(right, 3) - float(value)) <= float(tolerance) < abs(wrong - float(value))
        assert "с точкой" in question
        assert "до 3 знаков" in question
        assert r"\[" in feedback
        assert "$" not in question + feedback


def test_users_text_stays_text_in_moodle():
    intro = r"{1:SHORTANSWER:=x} <script> \(x\) $$ ]]> " + "\x01"
    ((question, _feedback),) = questions(exactfit.exercise("linear", variants=1, intro=intro, x="{1:SA:=x}"))
    assert len(GAP.findall(question)) == 2
    assert "<script>" not in question
    assert "$$" not in question
    assert intro[:-1] in html.unescape(question).replace("\u2060", "")


def test_the_same_seed_gives_the_same_bytes(tmp_path):
    arguments = ["exercise", "y = a*x1^b*x2^c", "--variants", "2", "-o"]
    assert main([*arguments, str(tmp_path / "1")]) == 0
    command = [sys.executable, "-m", "exactfit", *arguments, tmp_path / "2"]
    subprocess.run(command, env={**os.environ, "PYTHONHASHSEED": "7"}, check=True)
    assert all((tmp_path / "1" / name).read_bytes() == (tmp_path / "2" / name).read_bytes() for name in NAMES)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_no_file_is_ever_changed(line, tmp_path):
    line.save(tmp_path)
    assert contents(tmp_path) == line.files()
    assert sorted(contents(tmp_path)) == NAMES
    (tmp_path / "problems.tex").write_text("edited")
    before = contents(tmp_path)
    with pytest.raises(OutputError, match="has other work"):
        exactfit.exercise("linear", variants=3, seed=2).save(tmp_path, "html")
    with pytest.raises(OutputError, match=r"problems\.tex differs"):
        line.save(tmp_path)
    assert contents(tmp_path) == before
    line.save(tmp_path, "markdown")
    assert contents(tmp_path) == before | line.files("markdown")


def test_a_failure_leaves_nothing(line, tmp_path, monkeypatch):
    def write(path, data):
        if path.name == "moodle.xml":
            raise OSError(28, "No space left on device")
        path.write_bytes(data)

    monkeypatch.setattr(setting, "write_whole", write)
    with pytest.raises(OutputError, match="No space"):
        line.save(tmp_path / "set")
    assert not contents(tmp_path)


def test_a_hundred_answers_take_one_page(program, tmp_path):
    program("pdflatex")
    made = exactfit.exercise("quadratic", variants=100, lang="ru", intro="100% & {так}")
    for name, pages in (("answers", "1 page"), ("problems", r"\d+ pages")):
        getattr(made, name).save(tmp_path / f"{name}.tex")
        command = ["pdflatex", "-interaction=nonstopmode", name]
        log = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True).stdout.decode("latin-1")
        assert re.search(rf"\({pages},", log)
        assert "Overfull" not in log


def test_the_command_writes_only_when_told_where(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["exercise", "linear", "x=1..5", "b=-3..-1", "--variants", "2", "--without", "plot"]) == 0
    assert "Variant 2" in capsys.readouterr().out
    assert (
        main(["exercise", "linear", "--format", "html"]) == main(["exercise", "linear", "-o", "a.pdf"]) == 2
    )
    assert not contents(tmp_path)


def test_the_choices_are_those_of_derive():
    choices = {name: declared(ExerciseOptions)[name].choices for name in ("course", "method", "detail")}
    assert choices == {"course": tuple(COURSES), "method": METHODS, "detail": DETAILS}
