"""Files in the shapes that instruments and agencies write. Each holds the same five points, or is refused."""

from fractions import Fraction as F

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactfit
from exactfit.data.names import Asked
from exactfit.data.readers import files
from exactfit.errors import DataError, ExactFitError, OptionError

POINTS = list(zip("12345", ["2.1", "3.9", "6.2", "7.8", "10.1"], strict=True))
SLOPE = F(199, 100)  # Σ(x − 3)·y / Σ(x − 3)² = 19.9 / 10


def rows(pattern):
    return "".join(pattern.format(x=x, y=y, c=y.replace(".", ",")) + "\n" for x, y in POINTS)


def across(pattern):
    return rows(pattern).replace("\n", "")


@pytest.fixture
def fit(tmp_path):
    def fitted(text, model="linear", **options):
        (tmp_path / "table.csv").write_text(text, "utf-8")
        return exactfit.fit(model, tmp_path / "table.csv", **options)

    return fitted


PAIRS, TABBED = rows("{x},{y}"), rows("{x}\t{y}")
VERNIER = "Vernier Format 2\nrun.cmbl 5/5/2019 9:37:43 .\nRun 1\nTime\tPosition\nt\ts\ns\tm\n\n" + TABBED
LABVIEW = (
    "LabVIEW Measurement\t\nWriter_Version\t2\nSeparator\tTab\nDate\t2015/09/23\n***End_of_Header***\t\n\t\n"
    "Channels\t2\t\t\nSamples\t5\t5\t\nY_Unit_Label\tVolts\tVolts\t\nX0\t0,0E+0\t0,0E+0\t\n"
    "Delta_X\t1,0\t1,0\t\n***End_of_Header***\t\t\t\nX_Value\tU\tI\tComment\n" + rows("\t{x},000\t{c}")
)
TOA5 = (
    '"TOA5","hill","CR1000","1234","CR1000.Std.32","CPU:a.CR1","5678","Hourly"\n'
    '"TIMESTAMP","RECORD","AirT","RH"\n"TS","RN","Deg C","%"\n"","","Avg","Smp"\n'
    + rows('"2020-06-01 0{x}:00:00",7{x},{x},{y}')
    + '"2020-06-01 06:00:00",76,6,"NAN"\n'
)
JASCO = (
    "TITLE\t\nDATA TYPE\tSPECTRUM\nXUNITS\tNANOMETERS\nYUNITS\tABSORBANCE\nFIRSTX\t1.0\nNPOINTS\t5\n"
    f"XYDATA\n{TABBED}\n##### Details\n[Comments]\nSample name\tdye\nBand width\t2.0 nm\nCycles\t1\n"
)
PAGE = "Year   Jan  J-D   Year\n"
GISS = (
    "  Index in 0.01 degrees   base period: 1951-1980\n  Notes: DJF = Dec 1949 ; *** = none\n\n"
    + f"            AnnMean\n{PAGE}2000   -29  ***   2000\n"
    + rows("200{x}   -1{x}  {y}   200{x}").replace("2003   -", f"\n{PAGE}2003   -")
    + f"{PAGE}\nDivide by 100 to get changes in degrees Celsius.\nExample -- Table Value : 40\n"
)
BANK = (
    '"Data Source","World Development Indicators",\n\n"Last Updated Date","2024-06-28",\n\n'
    f'"Country Name","Country Code","Indicator Name","2000",{across("200{x},")}\n'
    f'"Borvia","BRV","Herd, head","",{across("{x},")}\n"Arland","ARL","Herd, head","",{across("{y},")}\n'
    '"Korea, Rep.","KOR","Herd, head","",1,1,2,3,5,\n'
)
ROSSTAT = (
    f"Поголовье;;;;;;\n;;;тысяч голов;;;\n{across(';201{x} г.').replace('4 г.', '41)')};2015 в % к 2014\n"
    f"Российская Федерация;90;91;92;93;94;101\nв том числе:;;;;;;\nТверская область{across(';{c}')};129\n"
    "1) Данные уточнены.;;;;;;\n"
)
EUROSTAT = f"unit,geo|2000 {across('|200{x} ')}\nPC,AT|: {across('|{y} ')}\nPC,BG|1 {across('|{x} ')}\n"
STACKED = "t,u\n" + PAIRS + "\nSecond run\np,q\n" + rows("{x},{x}") + "6,6\n"

SHAPES = {
    "vernier, long names": (VERNIER, "Position = a + b*Time", {}),
    "vernier, short names": (VERNIER, "s = b*t + m", {}),
    "vernier, no names": (VERNIER, "linear", {}),
    "vernier, csv": ('"Run 1: Time (s)","Run 1: Force (N)"\n' + PAIRS, "linear", {}),
    "vernier, csv, names": ('"Latest: Time (s)","Latest: F (N)"\n' + PAIRS, "F = a + b*Time", {}),
    "pasco, one line": ("Time (s) Run #1,Angle (rad) Run #1\n" + PAIRS, "Angle = a + b*Time", {}),
    "names over units": ("Potential/V, Current/A\n" + PAIRS, "Current = a + b*Potential", {}),
    "names in brackets": ("<DATE>;<CLOSE>\n" + rows("2024010{x};{y}"), "CLOSE = a + b*DATE", {}),
    "index of pandas": (
        "Price,Close,High\nTicker,AB,AB\nDate,,\n" + rows("2024-01-0{x},{y},20"),
        "Close = a + b*Date",
        {},
    ),
    "plate reader": (
        f"Time [s]{across(',{x}')}\nA1{across(',{y}')}\n\nEnd Time:,28.02.2024 10:00:00",
        "A1 = a + b*Time",
        {},
    ),
    "flags": (
        "t;u\n0;: p\n" + rows("{x};{c} ep").replace("9 ep", "9*"),
        "linear",
        {"flag": ["e", "p", "*"], "missing": ":"},
    ),
    "pasco": ("Run #1,Run #1\nTime (s),Angle (rad)\n" + PAIRS, "Angle = a + b*Time", {}),
    "tracker": ("mass A\t\t\nt\tx\ty\n" + rows("{x}.0E0\t0.5E0\t{y}E0"), "y = a + b*t", {}),
    "phyphox": (
        '"Time (s)";"Time (ms)";"Acceleration x (m/s^2)"\n' + rows("{x},0E0;{x}000;{c}E0"),
        "linear",
        {"x": "Time (s)", "y": "Acceleration x"},
    ),
    "rigol": ("X,CH1,Start,Increment,\nSequence,Volt,-1e-3,1e-6\n" + rows("{x},{y},"), "CH1 = a + b*X", {}),
    "keysight": ("x-axis,1\nsecond,Volt\n" + PAIRS, "linear", {}),
    "keysight, names": ("x-axis,1\nsecond,Volt\n" + PAIRS, "linear", {"x": "x-axis", "y": "1"}),
    "tektronix": ("Model,MSO54\nRecord Length,5\nSample Interval,1\n\nTIME,CH1\n" + PAIRS, "linear", {}),
    "tektronix, beside": (
        rows(",,,{x},{y},").replace(",,,1,", "Record Length,5,,1,").replace(",,,2,", "Source,CH1,,2,"),
        "linear",
        {"range": "D:E"},
    ),
    "labview": (LABVIEW, "I = a + b*U", {}),
    "toa5": (TOA5, "RH = a + b*AirT", {}),
    "toa5, by position": (TOA5, "col4 = a + b*col3", {}),
    "spectrum": (JASCO, "y = a + b*x", {}),
    "long preamble": (
        "".join(f"Setting {n}: on, {n} times\n" for n in range(250)) + "t\tu\n" + TABBED,
        "linear",
        {},
    ),
    "settings": ("Points,5\nGain,2\n" + PAIRS, "linear", {}),
    "formats": ("site\tflow\tlevel\n15s\t14n\t14n\n" + rows("A\t{x}\t{y}"), "level = a + b*flow", {}),
    "giss": (GISS, "linear", {"x": "col1", "y": "J-D"}),
    "ons": (
        '"Title","Index"\n"CDID","L55O"\n"Unit","%"\n"Release date","17-01-2024"\n"Important notes",\n'
        + rows('"200{x}","{y}"'),
        "L55O = a + b*CDID",
        {},
    ),
    "world bank": (BANK, "linear", {"y": "Arland"}),
    "world bank, code": (BANK, "ARL = a + b*year", {}),
    "world bank, t": (BANK, "Arland = a + bt", {}),
    "world bank, two rows": (BANK, "Arland = a + b*Borvia", {}),
    "world bank, two areas": (BANK, "linear", {"range": "5:5,7:7", "y": "Arland"}),
    "eurostat": (EUROSTAT.replace("|", "\t"), "linear", {"y": "PC,AT", "missing": ":"}),
    "rosstat": (ROSSTAT, "linear", {"y": "Тверская область"}),
    "rosstat, год": (ROSSTAT, "`Тверская область` = a + b*год", {}),
    "first of two": ("t,u\n" + PAIRS + "\np,q,r\n" + rows("{x},{x},{x}"), "u = a + b*t", {}),
    "second of two": ("p,q,r\n1,2,3\n2,3,5\n\nt,u\n" + PAIRS, "u = a + b*t", {}),
    "longer of two": ("p,q,r\n1,2,3\n\nt,u\n" + PAIRS, "linear", {}),
    "results below": ("t,u\n" + PAIRS + "\nFit\nSlope,1.99\nIntercept,0.05\n", "linear", {}),
    "longer header": ("t,u,remark\n" + PAIRS, "u = a + b*t", {}),
    "labels like parameters": ("k,x,y\n" + rows("a,{x},{y}").replace("a,2", "b,2"), "y = a + bx", {}),
    "many rows on their side": (
        "".join(f"v{n},1,2,3,4,{n}\n" for n in range(30)) + f"t{across(',{x}')}\nu{across(',{y}')}\n",
        "u = a + b*t",
        {},
    ),
    "latex, as written": ("$l$;$F$, Н\n" + rows("{x};{c}"), "linear", {"x": "$l$", "y": "$F$"}),
    "quarters across": (
        "land" + across(",201{x}Q1") + "\nA" + across(",{y}") + "\nB,1,2,3,4,6",
        "linear",
        {"y": "A"},
    ),
    "latex": ("$\\Delta l$;$F_1$, Н\n" + rows("{x};{c}"), "F_1 = a + b*Δl", {}),
    "prose around a range": (
        "It's 5\" long; see, e.g., 3\nt u\n" + rows("{x} {y} ok"),
        "linear",
        {"range": "a2:b7"},
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_five_points_are_found(fit, shape):
    text, model, options = SHAPES[shape]
    found = fit(text, model, **options)
    assert (found.params["b"].exact, found.n) == (SLOPE, 5)


def notes(found):
    return " ".join(found.notes)


def test_what_was_skipped_is_named(fit):
    assert "Skipped as no part of the table: rows 1, 4." in notes(fit(TOA5, "RH = a + b*AirT"))
    assert "rows 1–6, 8." in notes(fit(STACKED, "q = a + b*p"))
    assert "no part of the table: column 7." in notes(fit(ROSSTAT, y="Тверская область"))
    assert "col3 is the column “AirT (Deg C)”." in notes(fit(TOA5, "col4 = a + b*col3"))
    assert "Only the cells A1:B4 were read." in notes(fit(STACKED, range="A1:B4"))
    assert not fit("# credit\nt,u\ns,m\n" + PAIRS).notes


def test_x_is_the_year_itself(fit):
    assert fit(BANK, y="Arland").params["a"].exact == F("6.02") - SLOPE * 2003


def test_years_are_columns_when_the_model_names_them(fit):
    assert fit("land,2000,2010\n" + rows("L{x},{x},{y}"), "`2010` = a + b*`2000`").params["b"].exact == SLOPE


def test_a_row_far_down_a_large_file_of_years(fit, monkeypatch):
    monkeypatch.setattr(files, "LARGE_BYTES", 0)
    others = "".join(f"Land {n},1,2,3,4,{n}\n" for n in range(600))
    text = f"land{across(',200{x}')}\n{others}Arland{across(',{y}')}\n{others}"
    assert fit(text, y="Arland").params["b"].exact == SLOPE


@pytest.mark.parametrize(
    ("text", "model"),
    [
        ("t,u\n" + PAIRS + "t,u\n1,3\n2,4\n", "u = a + b*t"),
        ("t,u\n" + PAIRS + "\nRun 2\nu,t,w\n1,3,1\n2,4,1\n", "u = a + b*t"),
        (STACKED, "linear"),
        (STACKED, "u = a + b*t"),
        ("t,u\n" + PAIRS + "\np,q\n1,2\n", "linear"),
        (f"Copper\nu{across(',{y}')}\nt{across(',{x}')}\nZinc\nu,1,2,4\nt,1,2,3\n", "u = a + b*t"),
        ("t,u\n" + rows("{x},{x}0") + "t,u\n" + PAIRS, "linear"),
        ("t,u\n1,2\n" + "".join(f"10{x},{100 + float(y):.1f}\n" for x, y in POINTS), "linear"),
        ("t,u\n0,M\n" + PAIRS, "linear"),
        ("t,u\n" + PAIRS + "6,#DIV/0!\n", "linear"),
        ("t,u\n" + PAIRS + "6,:\n", "linear"),
        ("t,u\n" + PAIRS.replace("10.1", "10.1 p"), "linear"),
        (f"k{across(',200{x}')}\nA{across(',{y} p')}\nB,1,2,3,4,6", "A = a + b*t"),
        (EUROSTAT.replace("|", "\t").replace(": ", "").replace("10.1 ", "10.1 p"), "`PC,AT` = a + b*t"),
    ],
)
def test_a_refusal_offers_the_option_that_settles_it(fit, text, model):
    with pytest.raises(DataError) as refusal:
        fit(text, model)
    offered = [{option: value} for option, value in refusal.value.settings if value]
    fits = (fit(text, model, **options) for options in offered)
    assert any(found.n == 5 and found.params["b"].exact == SLOPE for found in fits)


@pytest.mark.parametrize(
    ("text", "model", "message"),
    [
        ("U/I,Debt/GDP\n" + PAIRS, "Debt = a + b*U", "no column Debt"),
        ("u\nabc\n1\n2\n4", "u = a + b*t", "row 2, column u"),
        ("t,u\n<1,<2\n" + PAIRS, "linear", "row 2, column u"),
        (BANK + "L,L,H,1,1,1,1,1,1,\n" * 20, "Arlnd = a + b*t", "no row or column is called Arlnd"),
        ("t,u\n1,2\nfoo,bar\n" + PAIRS, "linear", "more than one table"),
        ("t,u\n1,2\nfoo,bar\n" + PAIRS, "u = a + b*t", "row 3, column"),
        ("t,u\n" + PAIRS + "\nRun 2,\n" + PAIRS, "u = a + b*t", "row 8, column t"),
        ("t,u,t,u\n" + rows("{x},{y},{x},{x}"), "u = a + b*t", "write `col[12]` or `col[34]`"),
        ("t (s),t (ms),u\n" + rows("{x},{x}000,{y}"), "u = a + b*t", r"write `t \(s\)` or `t \(ms\)`"),
        (BANK.replace("Borvia", "Arland"), "Arland = a + b*t", "rows 6 and 7 are both called Arland.*range"),
        ("k,2019,2020,2019,2020\nA,1,2,30,40\nB,2,3,4,5", "A = a + b*t", "row 1: .*several columns"),
        ("k,2019,,2020,\nA,1,2,3,5\nB,2,3,4,5", "A = a + b*t", "several columns"),
        ("y,abc,19,8\nx,75,33,21", "linear", "row y, column 2"),
        ("t,u\n" + PAIRS, "col3 = a + b*col1", "no column col3"),
        ("t,u\n" + PAIRS, "col2 = a + b*col1 + c*col3", "no column col3"),
        ("t,u\n" + PAIRS, "col2 = col3 + b*col1", "no column col3"),
    ],
)
def test_refused(fit, text, model, message):
    with pytest.raises(ExactFitError, match=message):
        fit(text, model)


def test_a_name_wins_over_a_position(fit):
    assert fit("col2,col1\n" + PAIRS, "col1 = a + b*col2").params["b"].exact == SLOPE
    assert exactfit.fit("col2 = a + b*col1", {"p": [1, 2, 3], "q": [2, 4, 6]}).params["b"].exact == 2


@pytest.mark.parametrize("cells", ["B2:C7", "$b$2:$c$7", "В2:С7", "B2:C", "B2:C4, B5:C99"])
def test_ways_to_write_a_range(fit, cells):
    assert fit("9,9,9,9\nk,t,u,u\n" + rows("0,{x},{y},0"), range=cells).params["b"].exact == SLOPE


@pytest.mark.parametrize("cells", ["B3", "D3:B9", "B9:D3", "A0:B3", ":", "B3-D12", "A1:B2,", 5])
def test_bad_ranges(fit, cells):
    with pytest.raises(OptionError, match="B3:D12"):
        fit(PAIRS, range=cells)


def test_a_range_is_never_ignored(fit):
    with pytest.raises(OptionError, match="applies to"):
        exactfit.fit("linear", {"x": [1, 2, 3], "y": [2, 4, 6]}, range="A1:B2")
    with pytest.raises(DataError, match="empty"):
        fit(PAIRS, range="D1:E5")


def test_the_names_choose_the_sheet(tmp_path):
    book = openpyxl.Workbook()
    for sheet, names, points in ((book.active, "pq", [(1, 1), (2, 5)]), (book.create_sheet(), "tu", POINTS)):
        for row in [("", *names), *(("", int(x), float(y)) for x, y in points)]:
            sheet.append(row)
    book.save(path := tmp_path / "book.xlsx")
    assert exactfit.fit("u = a + b*t", path).params["b"].exact == SLOPE
    assert exactfit.fit("linear", path).params["b"].exact == 4
    assert exactfit.fit("linear", path, sheet=2, range="B2:C3").params["b"].exact == F("1.8")


@pytest.mark.parametrize("x", ["1500,1800,2000,2500", "2000,2000,2010,2020"])
@pytest.mark.parametrize("model", ["linear", "u = a + b*m"])
def test_a_variable_may_have_values_like_years(fit, x, model):
    assert fit(f"m,{x}\nu,1,2,4,5\n", model).n == 4


PIECES = [
    *"ttuu12,,;\t  \n\n\n#*",
    "2019",
    "2020",
    "Total",
    "NA",
    "col2",
    "(s)",
    "$t$",
    "2020-01-05",
    "Source:",
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join),
    st.sampled_from([Asked(), Asked(("u",), ("u", "t")), Asked(("2020",), ("2020",))]),
    st.sampled_from([None, "B2:D9"]),
)
def test_any_text_with_any_names_gives_a_table_or_a_message(saved, text, asked, cells):
    try:
        table = saved(text, asked=asked, range=cells)
        assert table.select(table.headers).n > 0
    except ExactFitError as error:
        assert "table.csv" in str(error)
