import base64
import builtins
import json
import os
import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from pages import LINE, ask, dropped, elements, marked, parts, settings, words, workbook

from exactfit.comparison.entrants import FAMILY_LABELS
from exactfit.i18n import LANGUAGES, in_each_language
from exactfit.model.families import family_name
from exactfit.web import limits, replies
from exactfit.web.examples import CLASS, EXAMPLES, said
from exactfit.web.fields import _CHOICES, _NAMED, EXERCISE_OPTIONS, FIELDS, OPTIONS
from exactfit.web.page import page_files

FAULTS = {"data-fault", "model-fault"}


def exact(**form):
    """The coefficients' exact column, from the text that the page saves."""
    text = base64.b64decode(ask(download=".txt", **form)["file"]["content"]).decode()
    return dict(re.findall(r"^  (\w+) +(-?\d+(?:/\d+)?) +-?\d", text.partition("exact ")[2], re.MULTILINE))


@pytest.mark.parametrize(
    "data",
    [
        LINE,
        LINE.replace("\n", "\r\n") + "\r\n",
        "x 1 2 3 4 5\ny 6 9 10 12 13",
        "(1, 6) (2, 9) (3, 10) (4, 12) (5, 13)",
        "(1; 6,0), (2; 9),\n(3; 10), (4; 12), (5; 13).",
        "x = 1..5\ny = 6, 9, 10, 12, 13",
        "x=1..5 y=6,9,10,12,13",
        "x 1 2 3 4 5 y 6 9 10 12 13",
        "x\n1\n2\n3\n4\n5\ny\n6,0\n9\n10\n12\n13",
        "t (s)\tv (m/s)\n1\t6\n2\t9\n3\t10\n4\t12\n5\t13",
        "| x | y |\n|--|--|\n| 1 | 6 |\n| 2 | 9 |\n| 3 | 10 |\n| 4 | 12 |\n| 5 | 13 |",
        '{"x": [1, 2, 3, 4, 5], "y": [6, 9, 10, 12, 13]}',
        "Время;Путь\n1;6,0\n2;9\n3;10\n4;12\n5;13",
    ],
)
def test_a_table_however_it_is_pasted(data):
    assert exact(data=data) == {"a": "49/10", "b": "17/10"}


def test_dropped_files():
    russian = LINE.replace("x\ty", "Время\tПуть").encode("cp1251")
    for file in (dropped("a.xlsx", workbook(LINE)), dropped("a.csv", russian)):
        assert exact(data="ignored", **file) == {"a": "49/10", "b": "17/10"}


@pytest.mark.parametrize(
    ("form", "answer"),
    [
        # AᵀA = [[3, 2], [2, 6]] and Aᵀb = (6, 5).
        ({"kind": "system", "matrix": "1\t1\n1\t-1\n1\t2", "right": "1\n2\n3"}, {"x1": "13/7", "x2": "3/14"}),
        ({"kind": "system", "matrix": "u + v = 1\nu - v = 2\nu + 2v = 3"}, {"u": "13/7", "v": "3/14"}),
        ({"kind": "system", "matrix": "A = [1 1; 1 -1; 1 2], b = [1 2 3]"}, {"x1": "13/7", "x2": "3/14"}),
        # x² − x + 1/6 is the shifted Legendre polynomial.
        ({"kind": "interval", "function": "x^2", "low": "0", "high": "1"}, {"a": "-1/6", "b": "1"}),
        (
            {
                "kind": "interval",
                "function": "f(t) = t^2",
                "low": "0",
                "high": "1",
                "model": "y = p + q*t",
            },
            {"p": "-1/6", "q": "1"},
        ),
        ({"kind": "given", "given": "n = 5\nΣx = 15, Σy = 50; Σxy=167 Σx²=55"}, {"a": "49/10", "b": "17/10"}),
        ({"data": LINE, "constraints": "a = 0"}, {"a": "0", "b": "167/55"}),
    ],
)
def test_each_kind_of_problem(form, answer):
    assert exact(**{"data": LINE, "drop": "9" * (form.get("kind") is not None), **form}) == answer


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("example", EXAMPLES.values(), ids=list(map(str, EXAMPLES)))
def test_the_examples_work(example, lang):
    for view in ("fit", "solution"):
        shown = parts(**{**said(example), "lang": lang, "view": view})
        assert not FAULTS & shown.keys()
        assert "<math" in shown["result"]
        assert bool(re.search("[а-я]{5}", shown["result"])) == (lang == "ru")


def test_with_no_data_there_are_general_formulas():
    assert "∑" in parts(model="y = a*x^2 + b", view="solution")["result"]
    assert "Paste a table" in parts(model="linear")["data-fault"]


def test_an_ambiguity_is_a_question_whose_buttons_settle_it():
    form = {"data": "x\ty\n1\t1,500\n2\t2,500\n3\t4,500"}
    question = parts(**form)["data-fault"]
    assert "--decimal" not in question
    slopes = {each["decimal"]: exact(**form, **each)["b"] for each in settings(question)}
    assert slopes == {"comma": "3/2", "point": "1500"}


def test_a_model_that_is_not_linear_offers_the_direct_fit():
    form = {"data": "x = 1..4\ny = 3, 5, 9, 17", "model": "y = c + a*exp(b*x)"}
    (offer,) = settings(parts(**form)["model-fault"])
    assert "0.693147" in parts(**form, **offer)["result"]


@pytest.mark.parametrize(
    ("form", "field", "place"),
    [
        ({"model": "y = a + b*x $ 2"}, "model", "$"),
        ({"model": "y = 𝑎 + b*(x"}, "model", "("),
        ({"weights": "1/zz"}, "weights", "zz"),
        ({"constraints": "a = 1\nb = )"}, "constraints", ")"),
        ({"digits": "six"}, "digits", "six"),
        ({"kind": "interval", "function": "sin(x) $ 1", "low": "0", "high": "1"}, "function", "$"),
        (
            {"kind": "interval", "function": "x", "low": "0", "high": "1", "model": "y = a $ b*x"},
            "model",
            "$",
        ),
    ],
)
def test_an_error_is_underlined_in_its_field(form, field, place):
    form = {name: text.replace("$", "?") for name, text in form.items()}
    shown = parts(data=LINE, **form)
    assert marked(shown[f"{field}-marks"]) == [place.replace("$", "?")]
    assert words(shown[f"{field}-marks"]).replace(" ", "") == "".join(form[field].split())
    assert "<table" not in shown["result"]


def test_data_and_parameters_are_told_apart():
    shown = parts(data="x1\tb\ty\n1\t2\t3\n2\t1\t5\n4\t4\t4", model="y = b1*x1^2 + c*b")["typeset"]
    letters = re.findall(r'data-kind="(\w)\w+"[^>]*>(\w)', shown.partition("legend")[0])
    assert " ".join(map("".join, letters)) == "dy pb p1 dx d1 pc db"


def test_the_table_says_which_rows_are_left_out_and_why():
    shown = parts(data="x\ty\n1\t6\n2\t\n3\t10\n4\t12\n5\t13\n6\t1\nTotal\t42", drop="3", where="x < 6")[
        "grid"
    ]
    reasons = re.findall(r'<td class="why">([^<]*)', shown)
    assert reasons == ["", "missing value", "switched off", "", "", "left out", "a summary"]
    assert "x < 6" in words(shown)


@pytest.mark.parametrize("data", ["x\ty\n1\t6\n2\t9o\n3\t10", "x\t1\t2\t3\ny\t6\t9o\t10"])
def test_a_bad_cell_is_marked(data):
    cells = [each for _name, each in elements(parts(data=data)["grid"]) if "aria-invalid" in each]
    assert [(each["data-cell"], each["value"]) for each in cells] == [("1 1", "9o")]
    assert "Row 2, column y" in parts(data=data)["data-fault"]


@hypothesis_settings(max_examples=25)
@given(
    st.lists(st.integers(-999, 999), min_size=5, max_size=7),
    st.sampled_from(["down", "across", "points", "semicolons"]),
    st.integers(0, 4),
    st.integers(0, 4),
    st.integers(-99, 99),
)
def test_edits_and_switches_change_just_that(ys, shape, edited, off, new):
    xs = range(1, len(ys) + 1)
    data = {
        "down": "x\ty\n" + "\n".join(f"{x}\t{y / 10}" for x, y in zip(xs, ys, strict=True)),
        "across": f"x {' '.join(map(str, xs))}\ny {' '.join(str(y / 10) for y in ys)}",
        "points": " ".join(f"({x}, {y / 10})" for x, y in zip(xs, ys, strict=True)),
        "semicolons": "x;y\n"
        + "\n".join(f"{x};{y / 10}".replace(".", ",") for x, y in zip(xs, ys, strict=True)),
    }[shape]
    changes = [{"cell": f"{edited} 1", "text": str(new)}, {"row": str(off + 1), "on": False}]
    ys[edited] = 10 * new
    points = [(x, Fraction(y, 10)) for x, y in zip(xs, ys, strict=True) if x != off + 1]
    mean = Fraction(sum(x for x, _y in points), len(points))
    slope = sum((x - mean) * y for x, y in points) / sum((x - mean) ** 2 for x, _y in points)
    form = {"last_row": "keep", "missing": "none"}
    assert exact(**ask(changes, data=data, **form)["set"], **form)["b"] == str(slope)


def test_a_row_is_switched_on_again_and_an_emptied_row_stays():
    assert ask([{"row": "3", "on": True}], data=LINE, drop="2-4")["set"]["drop"] == "2, 4"
    emptied = ask([{"cell": "1 0", "text": ""}], data="y\n6\n9\n10\n12")["set"]
    assert emptied["data"] == "y\n6\nNA\n10\n12"


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("durbin", "dw"),
        ("prediction interval", "pi_low(x=6)"),
        ("Дарбин", "dw"),
        ("forecast", "predict(x=6)"),
        ("прогноз", "predict(x=6)"),
        ("-a/b", "-a/b"),
        ("standard error", "se(b)"),
    ],
)
def test_statistics_are_found_by_any_name(query, name):
    assert {"stats": f"r\n{name}", "search": ""} in settings(
        parts(data=LINE, stats="r", search=query)["found"]
    )


def test_a_statistic_and_a_table_are_added():
    shown = words(parts(data=LINE, stats="predict(x=6)", tables="anova")["result"])
    assert "15.1" in shown
    assert "28.9" in shown  # the explained sum of squares, 1.7² · 10


def test_each_figure_is_marked_in_the_pasted_text():
    text = "🙂 So b = 1.7 and a = 4.8 <b>here</b>.\nAlso R² = 0.981."
    shown = parts(data=LINE, view="check", answer=text)["result"].partition("</div>")[0]
    assert re.findall(r'<mark class="(\w+)">([^<]*)', shown) == [
        ("right", "b = 1.7"),
        ("wrong", "a = 4.8"),
        ("wrong", "R² = 0.981"),
    ]
    assert "This is r" in words(shown)
    assert "&lt;b&gt;here" in shown


def test_the_families_are_compared_with_the_typed_model():
    shown = parts(
        data="u\tt\tv\n7\t1\t3\n7\t4\t5\n2\t9\t7\n1\t16\t9", model="v = a + b*sqrt(t)", view="compare"
    )
    assert "It fits the data exactly" in words(shown["result"])
    assert "hyperbolic" in shown["result"]


def test_a_key_with_points_and_their_weights():
    # Σwxy/Σwx² = (2·1 + 2·5)/(2·1 + 4)
    key = '[[problem]]\nmodel = "y = b*x"\ndata = "(1, 1), (2, 5)"\nweights = [2, 1]\nask = ["b"]'
    fields = {"mark.key": key, "mark.table": "student,b\nS1,2\nS2,7"}
    assert re.findall(r"\d/1", words(parts(task="mark", **fields)["result"]))[:2] == ["1/1", "0/1"]


def test_text_is_never_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["secret.csv", "(1,2) (2,3) (3,5)", "-", str(tmp_path / "secret.csv")]
    for name in names:
        (tmp_path / name).write_text("x,y\n1,424242\n2,424243\n3,424245\n")
    opened = []
    for module, function in ((builtins, "open"), (os.path, "exists"), (os.path, "isfile")):
        real = getattr(module, function)
        monkeypatch.setattr(
            module,
            function,
            lambda path, *more, real=real, **named: opened.append(str(path)) or real(path, *more, **named),
        )
    for name in names:
        for field in ("data", "data_name", "model", "answer", "matrix", "given", "sheet"):
            for view, kind in [(view, "table") for view in replies.VIEWS] + [
                ("fit", "system"),
                ("fit", "given"),
            ]:
                assert "42424" not in str(ask(**{"data": LINE, "view": view, "kind": kind, field: name}))
        key = f'[[problem]]\nmodel = "linear"\ndata = {json.dumps(name)}'
        for fields in ({"mark.key": name}, {"mark.key": key}, {"mark.table": name}, {"exercise.like": name}):
            task = next(iter(fields)).partition(".")[0]
            assert "42424" not in str(ask(**{**CLASS, "task": task, **fields}))
    assert not {*opened} & {*names}


@pytest.mark.parametrize(
    "field", ["data", "data_name", "model", "answer", "title", "search", "stats", "where", "x"]
)
def test_text_stays_text(field):
    hostile = '"><img src=x onerror=alert(1)>'
    table = LINE.replace("x\t", hostile.strip('"') + "\t")
    for view in replies.VIEWS:
        for text in (hostile, table, f"y = a + b*`{hostile[1:]}`"):
            for html in parts(**{"data": table, "view": view, field: text}).values():
                assert not [each for each in elements(html) if each[0] == "img" or "onerror" in each[1]]


def test_a_request_past_the_limit_is_refused():
    assert "12 MiB" in parts(data="1" * limits.MOST_BYTES)["result"]


def test_every_option_has_a_labelled_control():
    assert {*OPTIONS} <= _NAMED.keys()
    assert all(name in _NAMED or f"exercise.{name}" in _NAMED for name in EXERCISE_OPTIONS)
    assert {choice for field in FIELDS.values() for choice in field.choices} <= _CHOICES.keys()
    page = page_files(in_browser=True)["index.html"].decode()
    assert FIELDS.keys() <= {each.get("name") for _name, each in elements(page)}
    assert not [each for _name, each in elements(page) if "style" in each]


def test_a_family_is_known_by_the_name_that_the_list_gives_it():
    for name, label in FAMILY_LABELS.items():
        assert set(map(family_name, in_each_language(label))) == {name}


def test_the_example_class_has_every_mark():
    content = ask(task="mark", download="marks.csv", **CLASS)["file"]["content"]
    marks = re.findall(r"\b(right|close|follows|wrong|missing)[,\r]", base64.b64decode(content).decode())
    assert marks == ["right", "right", "right", "close", "wrong", "follows", "right", "missing"]


def test_an_exercise_underlines_and_offers_in_its_own_fields():
    shown = parts(**{"task": "exercise", "exercise.model": "y = c + a*exp(b*x)", "model": "linear"})
    assert {"exercise.direct": "on"} in settings(shown["result"])
    assert marked(parts(**{"task": "exercise", "exercise.model": "y = a ? x"})["exercise.model-marks"]) == [
        "?"
    ]


@pytest.mark.parametrize(
    ("data", "drop"),
    [
        (LINE.replace("y\n", "y\n0\t1\n"), "3, 6"),
        (LINE.replace("1\t6\n", ""), "1, 4"),
        (LINE.replace("\n5\t13", ""), "2"),
        ("x = 1..5\ny = 5, 1, 7, 8, 2", ""),
        (LINE.replace("\t10", "\t11"), "2, 5"),
    ],
)
def test_the_same_rows_stay_off_when_the_text_changes(data, drop):
    form = ask([{"row": "2", "on": False}, {"row": "5", "on": False}], data=LINE)["set"]
    answer = ask(data=data, **form)
    assert (form | answer.get("set", {}))["drop"] == drop
    assert not FAULTS & answer["parts"].keys()


def test_numbers_of_rows_that_are_being_typed_are_left_alone():
    form = ask([{"row": "2", "on": False}], data=LINE)["set"]
    assert "drop" not in ask(data=LINE, **form | {"drop": "2,3"})["set"]
    assert "no observation 9" in words(str(parts(data=LINE, **form | {"drop": "2,9"})))


def test_a_chosen_column_keeps_its_place_under_a_new_name():
    form = {"data": "h\tage\tw\n1\t5\t2\n2\t4\t4\n3\t9\t7\n5\t1\t9", "x": "h", "y": "w"}
    assert {"x": "h\nage"} in settings(parts(**form)["columns"])
    assert ask([{"cell": "-1 0", "text": "H"}], **form)["set"]["x"] == "H"


@pytest.mark.parametrize(
    ("form", "place"),
    [
        ({"view": "check", "answer": "hello"}, "result"),
        ({"stats": "foo"}, "result"),
        ({"weights": "1/zz"}, "options-fault"),
    ],
)
def test_an_error_stands_beside_its_field(form, place):
    assert [name for name, html in parts(data=LINE, **form).items() if "fault" in html] == [place]


def test_a_handout_does_not_speak_of_the_files_encoding():
    file = dropped("a.csv", LINE.replace("x\ty", "Время\tПуть").encode("cp1251"))
    assert "1251" in parts(**file)["result"]
    assert "1251" not in parts(**file, view="solution")["result"]


def test_a_saved_check_has_the_causes_that_the_page_shows_in_the_text():
    file = ask(download=".txt", data=LINE, view="check", answer="So b = 1.7 and R² = 0.981.")["file"]
    assert "This is r" in base64.b64decode(file["content"]).decode()
