"""Tables of answers as they are saved, and the files that the marks go to."""

import csv
import io
import json

import openpyxl
import pytest

import exactfit
from exactfit.api.marking import mark_texts
from exactfit.cli import main

# The lines are y = 4.9 + 1.7x and y = 0.5 + 2.5x.
FIRST = '[[problem]]\nmodel = "y = a + b*x"\ndata = { x = "1..5", y = [6, 9, 10, 12, 13] }\n'
SECOND = '[[problem]]\nmodel = "y = a + b*x"\ndata = { x = "1..3", y = [3.5, 4.5, 8.5] }\n'
KEY = FIRST + SECOND


def lines(marks):
    return [
        (each.student, each.problem, *(figure.mark for figure in each.figures)) for each in marks.students
    ]


def workbook(*rows, number_format="General"):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    for cell in (cell for row in sheet.rows for cell in row):
        cell.number_format = number_format
    book.save(content)
    return content.getvalue()


SAVED = {
    "plain": "student,problem,a,b\nAnn Lee,2,0.5,2.5",
    "Russian Excel": "Группа 12\r\n\r\n№;ФИО;Вариант;а;b\r\n1;Ann Lee;№2;0,5;b = 2,5\r\n".encode("cp1251"),
    "Google": '"Timestamp","Email Address","Total score","Your name","Variant","Intercept (a)",'
    '"Slope b (2 d.p.)",'
    '"b [Score]"\n"2027/01/04 9:15:02 AM GMT+3",'
    '"a@b.c","0 / 2","Ann Lee","Variant 2","1/2","2,50","0.00 / 1"',
    "Microsoft": workbook(
        ["ID", "Completion time", "Email", "Name",
         "Student", "Problem", "Find a", "Points - a", "Enter b:"],
        [1, "2027-01-04 09:15:02", "anonymous", None, "Ann Lee", 2.0, 0.5, 0, 2.5000000000000004],
        number_format="0.00",
    ),
    "Yandex, the newest first": "ID,Время создания,Фамилия и имя,Номер варианта,Коэффициент a,"
    "Коэффициент b\n"
    '2,2027-01-04 10:00:00,Ann Lee,2.0,"0,5","2,5"\n1,2027-01-04 09:00:00,ann lee,2,7,7',
    "Moodle": '\ufeff"First name","Last name","Email address",State,Grade/2.00,"Question 1",'
    '"Response 1","Right answer 1"\n'
    'Ann,Lee,a@b.c,Finished,2.00,"Variant 2\nFind a and b.",'
    '"part 1: 0,5; part 2: 2.5","part 1: 9; part 2: 9"\n'
    '"Overall average",,,,2.00,,,',
    "free text": "Студент\tВариант\tОтвет\nAnn Lee\tвар. 02\tПолучаем y = 2,5x + 0,5.".encode("utf-16"),
    "free text without quotes": "student,problem,answer\nAnn Lee,2,a = 0.5, b = 2.5",
    "twice": "name,variant,A,B\nAnn Lee,2,3,3\nAnn Lee,2,0.5,5/2 = 2.5\nAnn Lee,2,,",
    "Markdown": "| student | problem | a | b |\n|---|---|---|---|\n| Ann Lee | 2 | ≈0.5 | 2.5 kg |",
}  # fmt: skip


@pytest.mark.parametrize("table", SAVED.values(), ids=SAVED)
def test_as_saved(table):
    marks = mark_texts(KEY, table)
    assert (lines(marks), marks.unread) == ([("Ann Lee", "2", "right", "right")], [])


def test_a_faulty_row_stops_no_other():
    table = "student,problem,a,b\nA,9,1,1\nB,1,4,9,1,7\nC,1,dunno,1.7\n"
    table += 'D,,1,1\n"E,1,4.9,-\nF,3,1,1\nG,1,4.9,1.7 or 2\n'
    marks = mark_texts(KEY + '[[problem]]\nmodel = "y = ("', table)
    assert [line[2:] for line in lines(marks)] == [
        (), (), ("missing", "right"), (), ("right", "missing"), (), ("right", "missing"),
    ]  # fmt: skip
    causes = ["no problem 9", "6 cells, not 4", "“dunno”", "which problem", "cannot be used", "one figure"]
    assert all(cause in line for cause, line in zip(causes, marks.unread, strict=True))


@pytest.mark.parametrize("asked", ['ask = ["b", "predict(x=6)"]', 'answer = "b = 1.7, y(6) = 15.1"'])
def test_what_the_key_asks_and_is_not_given_is_missing(asked):
    for table, expected in (
        ("student,b,height\nA,1.7,180", ("right", "missing")),
        ("student,Прогноз,r\nA,15.1,", ("missing", "right")),
        ("student,answer\nA,Sxy = 17 and so ŷ(6) = 15.1", ("missing", "right")),
    ):
        marks = mark_texts(FIRST + asked, table)
        assert lines(marks) == [("A", "1", *expected)]
        assert ("height" in "".join(marks.remarks)) == ("height" in table)


def test_brackets_are_not_taken_for_a_plus():
    assert "may stand for a minus" in mark_texts(FIRST, "student,b\nA,(1.7)").unread[0]


def test_namesakes_are_told_apart_by_their_addresses():
    marks = mark_texts(FIRST, "name,e-mail,b\nLee,a@b.c,1.7\nLee,d@b.c,7.1")
    assert [each.score for each in marks.students] == [1, 0]


@pytest.mark.parametrize(
    ("key", "table", "message"),
    [
        (KEY, "student,b\nA,1", "needs a column headed problem"),
        (FIRST, "x,y\n1,2", "a heading such as student"),
        (FIRST, b"", "a heading such as student"),
        (FIRST, "student,height\nA,1", "The headings are: height"),
        (FIRST, "student,b\n" + "A,1\n" * 5001, "at most 5000 rows"),
        (FIRST, workbook(["student"])[:-99], "damaged"),
    ],
    ids=range(6),
)
def test_refusals(key, table, message):
    with pytest.raises(exactfit.ExactFitError, match=message):
        mark_texts(key, table)


def test_a_key_given_as_text_opens_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text("x,y\n1,1\n2,2")
    marks = mark_texts('[[problem]]\nmodel = "linear"\ndata = "t.csv"', "student,b\nA,1")
    assert marks.students[0].score is None


def test_names_stay_text_in_spreadsheets():
    marks = mark_texts(FIRST, "student;b\n=1+1;1.7\n@SUM(A1);7.1\nA\x1b[2J;", notes=True)
    sheet = openpyxl.load_workbook(io.BytesIO(marks.xlsx())).active
    assert [cell.value for cell in sheet[2]] == ["=1+1", "1", 1, 1, "right", None]
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    rows = list(csv.reader(marks.csv().decode("utf-8-sig").splitlines()))
    assert [row[0] for row in rows] == ["Student", "'=1+1", "'@SUM(A1)", "A\\x1b[2J"]
    assert "transposed" in rows[2][-1]


def test_the_command_on_an_exercise(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert (
        main(["exercise", "linear", "a=2", "b=3", "--variants", "1", "--ask", "predict(x=10)", "-o", "set"])
        == 0
    )
    table = tmp_path / "class.csv"
    table.write_text("student,a,b,forecast\nA,2,3,32\nB,2,-3,-28\nC,2,3,")
    capsys.readouterr()
    assert main(["mark", "set/key.toml", "class.csv", "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert [[each["mark"] for each in student["figures"]][1:] for student in record["students"]] == [
        ["right", "right"], ["wrong", "follows"], ["right", "missing"],
    ]  # fmt: skip
    assert record["mistakes"] == [{"name": "b", "cause": "sign", "students": 1}]
    assert main(["mark", "set/key.toml", "class.csv", "-o", "marks.csv", "--lang", "ru"]) == 0
    assert "B;1;2;3;верно;неверно;следствие" in (tmp_path / "marks.csv").read_text("utf-8")
    assert main(["mark", "set/key.toml", "class.csv", "-o", "class.csv"]) == 2
    assert table.read_text().startswith("student,a")
