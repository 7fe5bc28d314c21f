"""Dates and times as variables."""

import datetime as dt
import json
import pickle
import re
from fractions import Fraction as F

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactfit
from exactfit.cli import main
from exactfit.data import ReadOptions, load, typed_columns
from exactfit.data.cells import is_date
from exactfit.data.readers.upload import Upload
from exactfit.errors import DataError, ExactFitError


def counted(cells, name="t", **options):
    """The counts, their unit and their origin."""
    cells = cells.split("|") if isinstance(cells, str) else cells
    data = load({name: cells}, ReadOptions(**options)).select([name])
    timeline = data.timelines[name]
    return (
        [F(int(cell.p), int(cell.q)) for cell in data.columns[name].cells()],
        timeline.unit,
        timeline.origin,
    )


@pytest.mark.parametrize(
    ("cells", "counts", "unit", "origin"),
    [
        ("2024-03-01|2024-02-28|2024-03-02", [2, 0, 3], "day", "2024-02-28"),
        ("28.02.2024|01.03.2024 г.", [0, 2], "day", "2024-02-28"),
        ("2/28/2023|3/1/2023", [0, 1], "day", "2023-02-28"),
        ("12/31/99|1/2/00", [0, 2], "day", "1999-12-31"),
        ("2024/1/5|2024.01.07", [0, 2], "day", "2024-01-05"),
        ("March 5th, 2024|7 Mar 2024|08-Mar-24|09MAR2024", [0, 2, 3, 4], "day", "2024-03-05"),
        ("31 мая 2024 года|2 июня 2024 г.", [0, 2], "day", "2024-05-31"),
        ("2024-01-31|2024-02-29|2024-04-30", [0, 1, 3], "month", "2024-01-31"),
        ("2023-01-30|2023-02-28|2023-03-30", [0, 1, 2], "month", "2023-01-30"),
        ("2019-01-01|2019-04-01|2020-01-01", [0, 1, 4], "quarter", "2019-01-01"),
        ("2019-07-01|2021-07-01", [0, 2], "year", "2019-07-01"),
        ("2010-11|2010-12|2011M02", [0, 1, 3], "month", "2010-11"),
        ("Dec 2023|январь 2024|февр. 2024", [0, 1, 2], "month", "2023-12"),
        ("Dec-23|Jan-24|фев.24", [0, 1, 2], "month", "2023-12"),
        ("Январь|Февраль|Апрель", [0, 1, 3], "month", "January"),
        ("2010Q4|Q1 2011|2011-Q2|III кв. 2011|4 квартал 2011 г.", [0, 1, 2, 3, 4], "quarter", "2010Q4"),
        ("2020-W52|2020-W53|2021-W01", [0, 7, 14], "day", "2020-12-21"),
        ("2009-10|2010-11|2011-12", [0, 1, 2], "year", "2009"),
        ("1999/00|2000/2001", [0, 1], "year", "1999"),
        ("11/2020|12/2020|1/2021", [0, 1, 2], "month", "2020-11"),
        ("12.2020|01.2021", [0, 1], "month", "2020-12"),
        ("122020|012021", [0, 1], "month", "2020-12"),
        ([202211, 202212, 202301], [0, 1, 2], "month", "2022-11"),
        (np.array([202303.0, 202302, 202301, 202212]), [3, 2, 1, 0], "month", "2022-12"),
        ([20221230, 20221231, 20230101], [0, 1, 2], "day", "2022-12-30"),
        ([20230101, 20230102, 20230105], [0, 1, 4], "day", "2023-01-01"),
        ([30122022, 31122022, 1012023], [0, 1, 2], "day", "2022-12-30"),
        ([2023010122, 2023010123, 2023010200], [0, F(1, 24), F(1, 12)], "day", "2023-01-01 22:00:00"),
        ("2020-06-01 10:00|2020-06-01T10:00:00.25", [0, F(1, 345_600)], "day", "2020-06-01 10:00:00"),
        ("1/13/2020 11:00 PM|1/14/2020 12:00 AM", [0, F(1, 24)], "day", "2020-01-13 23:00:00"),
        ("2024-03-31T01:00+01:00|2024-03-31T03:00+02:00", [0, F(1, 24)], "day", "2024-03-31 1:00:00"),
        ("2024-03-01T00:00+01:00|2024-04-01T00:00+02:00", [0, 1], "month", "2024-03-01"),
        ("0:10:00|25:00:01,5", [600, F(180_003, 2)], "second", "0:00:00"),
        ("9:30|14:00", [0, 16_200], "second", "9:30:00"),
        ("10:16:00|10:15:30|10:15:00", [60, 30, 0], "second", "10:15:00"),
        ("0:05:00|0:06:00", [300, 360], "second", "0:00:00"),
        ("2:00:00|4:00:00|6:00:00", [7200, 14_400, 21_600], "second", "0:00:00"),
        ("2:10:00|2:05:00|2:15:00", [7800, 7500, 8100], "second", "0:00:00"),
        ([dt.timedelta(hours=10), dt.timedelta(hours=11)], [36_000, 39_600], "second", "0:00:00"),
        ("1:05.5|0:59.25", [F(131, 2), F(237, 4)], "second", "0:00:00"),
        ("0 days 00:10:00|1 days 00:00:00", [600, 86_400], "second", "0:00:00"),
    ],
)
def test_forms(cells, counts, unit, origin):
    assert counted(cells) == (counts, unit, origin)


LAYOUTS = ["%Y-%m-%d %H:%M:%S", "%d.%m.%Y %H:%M:%S", "%d %B %Y, %I:%M:%S %p", "%Y/%m/%dT%H:%M:%SZ"]


@settings(max_examples=40)
@given(st.lists(st.datetimes(dt.datetime(1600, 1, 1), dt.datetime(2200, 1, 1)), min_size=1), st.data())
def test_counts_agree_with_pythons_arithmetic(stamps, data):
    stamps = [each.replace(microsecond=0) for each in stamps]
    hours = [F((each - min(stamps)) // dt.timedelta(seconds=1), 3600) for each in stamps]
    layout = data.draw(st.sampled_from(LAYOUTS))
    for cells in ([each.strftime(layout) for each in stamps], stamps, np.array(stamps, "M8[s]")):
        assert counted(cells, time_unit="hour", dates="dmy")[0] == hours


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("01/02/2024|01/03/2024", 'row 1, column t.*dates="dmy".*dates="mdy"'),
        ("24-01-15|24-01-16", 'dates="ymd"'),
        ("13/01/2024|14/01/2024|01/15/2024", "row 3.*01/15/2024"),
        ("2023-02-27|2023-02-28|2023-02-29", "row 3.*2023-02-29"),
        ("2020Q1|2020Q2|2020", "row 3"),
        ("2020-01|2020-02|2020-02-15", "row 3"),
        ("2020-01-01 10:00Z|2020-01-01 11:00Z|2020-01-01 12:00", "row 3"),
        ("2024-01-01|2024-01-02|today", "row 3"),
        ("0:00|0:30|1:00", 'dates="hm".*dates="ms"'),
        ("58:30|59:45|1:01:10", 'dates="hm".*dates="ms"'),
        ("23:50:00|23:55:00|0:00:00", "row 3.*next day"),
        ("Nov|Dec|Jan", "row 3.*another year"),
        ("1/15/65|1/15/75", "four digits"),
        ("Jan-30|Jan-31|Feb-01", "four digits"),
        ("2022-3|2022-4|2023-1", "quarter"),
        ([202203, 202204, 202301, 202302], "quarter"),
    ],
)
def test_what_the_column_does_not_settle(cells, cause):
    with pytest.raises(DataError, match=cause):
        counted(cells)


def test_options_and_headers_settle_it():
    assert counted("01/02/2024|01/03/2024", dates="dmy") == ([0, 1], "month", "2024-02-01")
    assert counted("01/02/2024|01/03/2024", dates="mdy") == ([0, 1], "day", "2024-01-02")
    assert counted("0:00|0:30|1:00", dates="ms")[0] == [0, 30, 60]
    assert counted("0:00|0:30|1:00", "t (mm:ss)")[0] == [0, 30, 60]
    assert counted("0:00|0:30|1:00", dates="hm", time_unit="hour")[0] == [0, F(1, 2), 1]
    assert counted([202301, 202302], "Date") == ([0, 1], "month", "2023-01")
    assert counted("2024-01|2024-07", time_unit="year")[0] == [0, F(1, 2)]
    assert counted("2024-01|2024-03", time_unit="day")[0] == [0, 60]
    assert counted("2024-01-01|2024-01-02", time_unit="year")[0] == [0, 1 / F("365.25")]
    assert counted([202212, 999999, 202301, 202302], missing=999999)[0] == [0, 1, 2]
    with pytest.raises(DataError, match="week"):
        counted([202301, 202302], "Week")


@pytest.mark.parametrize(
    "text", ["Jan", "10-20", "2e10", "2019/20", "5 days", "A12", "31.02.2024", "1:5", ""]
)
def test_what_is_no_date(text):
    assert not is_date(text)


DAYS = [dt.date(2024, 2, 28), None, dt.date(2024, 3, 1)]
SPANS = [dt.timedelta(seconds=-1.5), None, dt.timedelta(days=2)]


@pytest.mark.parametrize(
    "cells",
    [
        DAYS,
        np.array(DAYS, "M8[ns]"),
        list(np.array(DAYS, "M8[h]")),
        pd.to_datetime(pd.Series(DAYS)),
        list(pd.to_datetime(DAYS)),
        pd.to_datetime(pd.Series(DAYS)).dt.tz_localize("Europe/Berlin"),
        pd.Series(pd.PeriodIndex(DAYS, freq="D")),
        pl.Series(DAYS),
        pl.Series(DAYS).cast(pl.Datetime).dt.replace_time_zone("Asia/Tokyo"),
        pa.array(DAYS),
    ],
)
def test_dates_of_libraries(cells):
    assert counted(cells) == ([0, 2], "day", "2024-02-28")


@pytest.mark.parametrize(
    "cells", [SPANS, pd.Series(SPANS), pl.Series(SPANS), pa.array(SPANS), list(np.array(SPANS, "m8[ms]"))]
)
def test_durations_of_libraries(cells):
    assert counted(cells)[0] == [F(-3, 2), 172_800]


def test_an_index_of_dates_is_the_variable_of_a_series():
    for index in (
        pd.period_range("2020", periods=4, freq="Y"),
        pd.date_range("2020-01", periods=4, freq="ME"),
    ):
        series = pd.Series([1, 3, 7], index.delete(2))
        assert exactfit.fit("y = a + b*t", series).params["b"].exact == 2


@pytest.mark.parametrize(
    "text",
    [
        "2024-01-01,2024-02-01,2024-03-01",
        "01.2024,02.2024,03.2024",
        "01.2024 02.2024 03.2024",
        "13.01.2024 13.02.2024 13.03.2024",
        "05.01.2024,05.02.2024,05.03.2024",
        "Jan 5, 2024, Feb 5, 2024, Mar 5, 2024",
        "январь 2024; февраль 2024; март 2024",
        "2024-01..2024-03",
        "2024Q1..2024Q3",
        "2024-02-28..2024-03-01",
    ],
)
def test_typed(text):
    assert typed_columns([f"t={text}"], ReadOptions(dates="dmy")).select(["t"]).columns["t"].cells() == [
        0,
        1,
        2,
    ]


MONTHLY = {"date": ["2024-01-31", "2024-02-29", "2024-03-31", "2024-04-30"], "y": [1, 3, 5, 7]}
DAILY = {"date": ["2019-12-31", "2020-01-01 12:00", "2020-01-02", "2020-02-01"], "y": [1, 2, 4, 3]}


@pytest.mark.parametrize(
    ("point", "months"),
    [
        ("2025-03", 14),
        ("March 2025", 14),
        ("202503", 14),
        ("2025", 12),
        ("2024-05-15", 3 + F(15, 31)),
        ("5", 5),
    ],
)
def test_a_forecast_at_a_date(point, months):
    assert F(str(exactfit.fit("linear", MONTHLY).stat(f"predict(date={point})").exact)) == 1 + 2 * months


def test_dates_in_claims_documents_and_json(capsys):
    fit = pickle.loads(pickle.dumps(exactfit.fit("linear", MONTHLY)))
    assert fit.verify("predict(date=2025-03) = 29").ok and not fit.verify("y(date=2025-03) = 27").ok
    text = fit.derive(predict={"date": dt.date(2024, 6, 30)}).text()
    assert "date is counted in months from 2024-01-31" in text and "x = 5" in text and "2024-02-29" in text
    assert "мес." in fit.derive(lang="ru").text()
    assert main(["fit", "linear", "t=2010Q1..2010Q3", "y=1,2,3", "--json", "--stat", "t(y=5)"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert record["dates"] == {"t": {"unit": "quarter", "origin": "2010Q1"}}
    assert "2011-01-01" in record["notes"][1]


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ("date >= 2020-01-01", [2, 3, 4]),
        ("date <= 2020-01-01", [1, 2]),
        ("date > 2020-01", [4]),
        ("date >= 2020", [2, 3, 4]),
        ("date == 2020-01", [2, 3]),
        ("date != '2020-01-01'", [1, 3, 4]),
        ("2020-01-01 12:00 <= date < 1 Feb 2020", [2, 3]),
        ("date in (2019-12-31, 2020-02-01)", [1, 4]),
        ("date < 2", [1, 2]),
    ],
)
def test_where(where, rows):
    fit = exactfit.fit("y = a", DAILY, where=where)
    assert F(str(fit.params["a"].exact)) == F(sum(DAILY["y"][row - 1] for row in rows), len(rows))
    assert fit.stat("n").exact == len(rows)


def test_dates_in_a_model():
    data = {"t": [f"2024-0{month}" for month in range(1, 7)], "y": [0, 1, 2, 13, 16, 19]}
    fit = exactfit.fit("y = a + b*t + (c + d*(t - 2024-04))*(t >= 2024-04)", data)
    assert [fit.params[name].exact for name in "abcd"] == [0, 1, 10, 2]
    gap = {"t": ["2020Q3", "2020Q4", "2021Q1", "2021Q3", "2021Q4"], "y": [1, 2, 4, 100, 200]}
    assert exactfit.fit("y = b*y(t-1)", gap).params["b"].exact == 2


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: exactfit.fit("linear", DAILY).stat("predict(date=2021)"), "may be a year"),
        (lambda: exactfit.fit("linear", DAILY).stat("predict(date=01/02/2021)"), "order of day and month"),
        (lambda: exactfit.fit("linear", DAILY).stat("predict(date=10:30)"), "cannot be counted"),
        (lambda: exactfit.fit("linear", DAILY, where="y > 2020-01-01"), "column of dates"),
        (lambda: exactfit.fit("linear", DAILY, where="date > 2020-13-01"), "not a date"),
        (lambda: exactfit.fit("y = a + b*lag(y)", {k: v[::-1] for k, v in DAILY.items()}), "latest"),
        (lambda: exactfit.sums("linear", DAILY), "chunk"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(ExactFitError, match=cause):
        call()


def test_a_total_and_a_dropped_row_need_be_no_dates():
    text = "date,y\n2024-01-01,1\nsoon,9\n2024-02-01,3\n2024-04-01,7\nTotal,20\n"
    assert exactfit.fit("linear", Upload("a.csv", text.encode()), drop=2).params["b"].exact == 2


def test_dates_do_not_displace_a_pair_of_numbers_nor_names_of_months_a_category():
    assert exactfit.fit("linear", {**MONTHLY, "x": [0, 2, 4, 6]}).params["b"].exact == 1
    assert len(exactfit.fit("y ~ m", {"m": ["Jan", "Feb", "Mar", "Jan"], "y": [1, 2, 4, 3]}).params) == 3


@pytest.mark.parametrize(
    ("cells", "ticks"),
    [
        (MONTHLY["date"], ["2024-02", "2024-03", "2024-04", "2024-05"]),
        (["1990Q1", "2000Q2", "2005Q1", "2011Q1"], ["1990", "1995", "2000", "2005", "2010"]),
        (["0:10:00", "0:20:00", "0:30:00", "0:40:00"], ["0:10:00", "0:20:00", "0:30:00", "0:40:00"]),
        (
            [f"2024-01-01 {hour}:00" for hour in (9, 10, 11, 12)],
            ["2024-01-01 9:00", "10:00", "11:00", "12:00"],
        ),
    ],
)
def test_plots_show_dates(cells, ticks):
    fit = exactfit.fit("linear", {"t": cells, "y": [1, 3, 4, 7]})
    document = fit.derive()
    labels = re.search(r"xticklabels=(.*)", document.latex())[1]
    assert re.findall(r"footnotesize (.*?)\}", labels) == ticks
    assert f">{ticks[0]}<" in document.html()
    assert [label.get_text() for label in fit.plot().axes[0].get_xticklabels()] == ticks


def test_our_own_summary_is_verified():
    for data in (MONTHLY | {"y": [1, 3, 4, 8]}, DAILY):
        fit = exactfit.fit("linear", data)
        assert fit.verify(fit.summary().text()).ok
    fit = exactfit.fit("linear", {"x": [1, 2, 3], "y": [6, 9, 10]})
    assert not fit.verify("x  1  2  4\ny  6  9  10\nb = 2.0").ok


def test_two_columns_with_no_header_are_x_and_y():
    assert (
        exactfit.fit("y = a + b*x", Upload.pasted("2024-01,1\n2024-02,3\n2024-04,7")).params["b"].exact == 2
    )


def test_a_time_of_day_as_the_response_counts_from_midnight():
    sunrise = {"day": [0, 1, 2], "t": ["6:10:00", "6:11:00", "6:12:00"]}
    assert exactfit.fit("t = a + b*day", sunrise).params["a"].exact == 22_200
    for names, start in (({}, 22_200), ({"x": "n"}, 22_200), ({"x": "rise"}, 0), ({"y": "n"}, 0)):
        fit = exactfit.fit("linear", {"n": [0, 1, 2], "rise": sunrise["t"]}, **names)
        assert fit.params["a"].exact == start
    log = exactfit.fit("day = a + b*t", sunrise)
    assert log.params["a"].exact == 0 and log.stat("predict(t=6:20)").exact == 10
    assert exactfit.fit("day = a + b*t", sunrise, dates="hm").params["a"].exact == -370


def test_times_past_midnight_take_the_dates_in_front():
    log = {"d": ["01.02.2024"] * 2 + ["02.02.2024"], "t": ["23:58", "23:59", "00:00"], "y": [1, 61, 121]}
    fit = exactfit.fit("y = a + b*t", log, dates="dmy")
    assert (fit.params["a"].exact, fit.params["b"].exact) == (1, 1)
    for front in ([1, 2, 3], ["1:00:00"] * 3):
        with pytest.raises(DataError, match="next day"):
            exactfit.fit("y = a + b*t", log | {"d": front}, dates="dmy")
