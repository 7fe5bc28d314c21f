"""What each mark means. True values are from numpy.polyfit, and the students' figures are worked by hand."""

import runpy
import sys
from pathlib import Path

import pytest

import exactfit
from exactfit.api.marking import mark_texts
from exactfit.data.readers.upload import Upload

# b = 1.694118, a = 0.244118, r = 0.995167; the means are 14/3 and 8.15.
LINE = """[[problem]]
model = "y = a + b*x"
data = { x = [1, 2, 4, 5, 7, 9], y = [2.1, 3.5, 7.0, 8.2, 13.0, 15.1] }
"""
# a = 1.6 and b = 1.4 exactly.
NEAT = '[[problem]]\nmodel = "linear"\ndata = { x = [1, 2, 3, 4, 5, 9], y = [2.7, 4.8, 6.4, 7.6, 7.1, 14.6] }'


def student(figures, key=LINE, **options):
    table = f"student;{';'.join(figures)}\nS;{';'.join(figures.values())}"
    return mark_texts(key, Upload.pasted(table), **options).students[0]


def marks(figures, key=LINE, **options):
    return " ".join(figure.mark for figure in student(figures, key, **options).figures)


@pytest.mark.parametrize(
    ("figures", "expected"),
    [
        ({"a": "0.244", "b": "144/85", "r2": "99%"}, "right right right"),
        ({"a": "0.26", "b": "1.69", "y(12)": "20.54"}, "close right close"),  # 8.15 − 1.69·4.67
        ({"b": "1.6941", "y(12)": "20.573"}, "right close"),  # cut off
        ({"a": "-1.015", "b": "1.964", "y(12)": "22.553"}, "follows wrong follows"),
        ({"y(12)": "22.553", "a": "-1.015", "b": "1.964"}, "follows follows wrong"),
        ({"a": "-1.015", "b": "1.964", "y(12)": "25.553"}, "follows wrong wrong"),  # a second mistake
        ({"a": "0.244", "b": "1.964", "y(12)": "20.574"}, "right wrong right"),
        ({"a": "-0.244", "b": "-1.694"}, "wrong wrong"),
        ({"r": "0.959", "r2": "0.920"}, "wrong follows"),
        ({"a": "-0.0167", "b": "1.7833", "r": "0.9938"}, "follows wrong follows"),  # without the last row
        # Sxy over n − 1, and Sxx over n.
        ({"a": "-1.3371", "b": "2.0329", "r2": "1.4261"}, "follows wrong follows"),
        ({"b": "2", "r": ""}, "wrong missing"),  # too short to be told from a guess
    ],
)
def test_marks(figures, expected):
    assert marks(figures) == expected


@pytest.mark.parametrize(
    "figures", [{"a": "2.1", "b": "1.4"}, {"a": "1.6", "b": "1.5"}, {"a": "0.8", "b": "1.6"}]
)
def test_a_neat_answer_that_is_missed_costs_one_mark(figures):
    assert student(figures, NEAT).score == 1


@pytest.mark.parametrize(
    ("tolerance", "mark"),
    [("1%", "wrong"), ("25%", "close"), ("0,4", "close"), (0.39, "wrong"), (None, "wrong")],
)
def test_tolerance(tolerance, mark):
    assert marks({"a": "2.0", "b": "1.4"}, NEAT, tolerance=tolerance) == f"{mark} right"


def test_one_who_prints_many_digits_did_not_keep_two():
    # With means of two digits, b = (51 − 4.7·8.2)/(29 − 4.7²) = 1.80.
    assert marks({"b": "1.80"}) == "close"
    assert marks({"b": "1.80", "r": "0.99517"}) == "wrong right"


def test_rounding_may_miss_a_neat_answer_but_gives_no_other():
    assert marks({"y(20)": "29.63"}, NEAT) == "close"
    assert marks({"a": "1.600", "b": "1.400", "y(20)": "29.800"}, NEAT) == "right right wrong"


def test_mixed_divisors_are_named():
    found = student({"a": "0.480", "b": "1.680"}, NEAT)  # 1.4·6/5, and 7.2 − 1.68·4
    assert (found.score, "the other by n − 1" in found.note) == (1, True)


def test_a_bad_tolerance_is_refused():
    with pytest.raises(exactfit.OptionError, match="a share such as 1%"):
        marks({"b": "1"}, tolerance="-1%")


def test_the_note_tells_the_first_mistake_and_its_cause():
    found = student({"a": "-1.015", "b": "1.964", "r": "-0.995"})
    assert found.note.startswith("b is given as 1.964, and should be 1.694. Two neighbouring digits")
    assert found.note.endswith("as the same mistake: a. Also wrong: r.")
    assert (found.figures[0].after, found.figures[1].cause.kind, found.score) == ("b", "typo", 1)


@pytest.mark.parametrize(
    ("problem", "right", "wrong"),
    [
        (
            "A = [[1, 1], [1, -1], [1, 2]]\nb = [1, 2, 3]",
            {"x1": "13/7", "x2": "0.214"},
            {"x1": "5", "x2": "0.214"},
        ),
        ('model = "x^2 = a + b*x"\nover = "x=0..1"', {"a": "-0.167", "b": "1"}, {"a": "0.167", "b": "1"}),
        (
            'model = "y = b*x"\ndata = {x = [1, 2], y = [1, 3], w = [2, 1]}\nweights = "w"',
            {"b": "1.33"},
            {"b": "1.8"},
        ),
        ('model = "y = a"\ndata = {y = [1, 2, 9]}\nloss = "absolute"', {"a": "2"}, {"a": "4"}),
    ],
)
def test_other_kinds_of_problem(problem, right, wrong):
    assert student(right, f"[[problem]]\n{problem}").score == len(right)
    assert student(wrong, f"[[problem]]\n{problem}").score == len(wrong) - 1


def test_a_simulated_class(monkeypatch):
    folder = Path(__file__).parents[2] / "benchmarks"
    monkeypatch.syspath_prepend(folder)
    papers, flagged, once = runpy.run_path(str(folder / "classes.py"))["measure"](150, variants=6, seed=11)
    del sys.modules["students"]
    careful, coarse = "2 to 4 places or 4 digits", "2 or 3 digits"
    assert papers["only rounded", careful] > 60
    assert flagged["only rounded", careful] == flagged["only rounded", coarse] == 0
    assert flagged["blunder over 5%", careful] == papers["blunder over 5%", careful] > 20
    assert once.total() >= 0.85 * flagged.total()


@pytest.mark.parametrize(
    ("figures", "expected"),
    [
        ({"a": "0", "b": "0", "r": "0", "r2": "0"}, "wrong wrong wrong wrong"),
        ({"a": "0.244", "b": "1.694", "r": "0.9904"}, "right right wrong"),  # R² in its place
    ],
)
def test_no_credit_for_no_work(figures, expected):
    assert marks(figures) == expected


def test_a_correlation_of_1_stands_for_two_places():
    assert "right" not in marks({"r": "1", "r2": "1"}, NEAT)  # 0.980 and 0.961


def test_a_full_stop_does_not_make_a_comma_group_the_thousands():
    assert marks({"a": "1,600.", "b": "1,400"}, NEAT) == "right right"
