"""pyarrow gives what the line-by-line reader gives."""

import random
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactfit.data import ReadOptions
from exactfit.data.column_reader import ColumnReader
from exactfit.data.fast import large
from exactfit.data.origin import Origin
from exactfit.data.readers import delimited, files
from exactfit.data.readers.upload import Upload
from exactfit.errors import ExactFitError

ROWS = 1000
HEAD = 450
STYLES = ["{:.4f}", "{:.3f}", "{:.0f}", "{!r}", "{:.18e}", "{:+.3E}", "{:.40f}"]
FORMATS = [(",", "."), (";", ","), ("\t", ","), ("|", "."), (", ", "."), (" ", "."), ("    ", ",")]
LABELS = ["r{}", '"r {}"', "Тверь", "2024-01-05", "{}"]


def lines(style="{:.4f}", label="r{}"):
    """With commas between the cells, and points in the numbers."""
    draw = random.Random(1).gauss
    return ["name,x,y", *(f"{label.format(row)},{row},{style.format(draw(0, 100))}" for row in range(ROWS))]


def written(rows, separator=",", mark=".", end="\n"):
    return end.join(rows).translate(str.maketrans({",": separator, ".": mark, "¸": ",", "·": "."}))


@pytest.fixture(autouse=True)
def small_thresholds(monkeypatch):
    monkeypatch.setattr("exactfit.data.fast.lines.BLOCK_BYTES", 2000)
    for module in (large, delimited):
        monkeypatch.setattr(module, "HEAD_LINES", HEAD)


@pytest.fixture
def both_ways(monkeypatch):
    def outcome(content, threshold, options):
        monkeypatch.setattr(files, "LARGE_BYTES", threshold)
        seen = []
        try:
            table = files.file_table(Upload("t.csv", content), ReadOptions(**options))
            headers, columns, origin, _closing = table.as_read
            seen += [headers, [*map(list, columns)], [*map(int, origin.numbers)], table.notes]
            data = table.select(table.headers[-2:], table.headers[:1])
        except ExactFitError as error:
            return [*seen, str(error)]
        return [*seen, [column.cells() for column in data.columns.values()], data.labels, data.notes]

    def compare(text, encoding="utf-8", **options):
        assert outcome(text.encode(encoding), 0, options) == outcome(text.encode(encoding), 2**40, options)

    return compare


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("marks", [",.", ";,", " ."])
def test_regular_files_go_through_pyarrow(fractions, style, marks):
    rows = lines(style)
    text = written(["Table 1", *rows, "r,NA,1", "Total,1,2", "", "Source: us"], *marks, "\r\n")
    dataset = large.large_table(text.encode(), ReadOptions(), Origin()).select("xy")
    assert fractions(dataset) == [list(range(ROWS)), [Fraction(row.split(",")[2]) for row in rows[1:]]]


ODD_LINES = [
    "", ",,", "r,1,", "r,1,NA", "r,1, NaN ", "r,1,nan", "r,1,inf", "r,1,abc", "r,1,1/3", "r,1,1e-400",
    "r,1,1e99999", "r,1,0.12345678901234567890123", "r,1,9007199254740993", "r,1,+.5", "r,1,5.", "r,1,.",
    "r,1,1-2", "r,1,--1", "r,1,0x10", "r,1,1_0", "r,1,−2", "r,1,5%", 'r,1,"1¸234"', 'r,1,"1¸5"',
    'r, "1", 2', '"a\nb",1,2', '"a,1,2', '"a"b,1,2', "r,1", "r,1,2,", "r,1,2,5", "# r,1,2", "#1,1,2",
    "---,---,---", "Subtotal,1,2", "r,1,2\rr,3,4", "r,1,2\0", "r,1,1e", "r,1,2\x1c", "r,1,pi", "r,1,1·234",
    '"a\n\nr,1,2\nr,3,4\nr,5,6\nb",1,2', '# say "no', "  ", "name,x,y", "\nname,u,v", "\nA word", "r,1,5 %",
    '5" pipe,1,2', "r,,", "r,1,lost", "r,1,-9999", "Mean,1,2\nMax,3,4", "Σ,1,2", "Summer,1,2", "// r,1,2",
    'r,1,"1·234¸5"', "New York,1,2", '"",1,2', "r,1x,2x", "r,\xa01,2", "|---|---|", "r (a),1,2", "ȳ,1,2",
]  # fmt: skip
TOPS = [[], ["Run 7", ""], ["# by hand"] * 30, ["Points,500", ""]]
FEET = [[], [""], ["Total,1,2"], ["", "Source: us"], [",,"] * 250, ["Итого,499500,"], ["\x1a"]]
OPTIONS = [
    {}, {}, {}, {"missing": ("lost", "-9999")}, {"range": "B:C"}, {"range": "1:40,470:990"},
    {"range": "1:900"}, {"range": "B480:C990"}, {"decimal": "comma"}, {"last_row": "drop"},
]  # fmt: skip


@pytest.mark.parametrize("line", ODD_LINES, ids=repr)
def test_an_odd_line_in_the_middle(both_ways, line):
    rows = lines()
    rows[600] = line
    both_ways(written(rows))


CELLS = st.text("0123456789.¸·+-eE ", max_size=7).map("r,1,{}".format)


@settings(max_examples=60)
@given(
    st.builds(lines, st.sampled_from(STYLES), st.sampled_from(LABELS)),
    st.dictionaries(st.integers(HEAD - 40, ROWS), st.sampled_from(ODD_LINES) | CELLS, max_size=3),
    st.tuples(st.sampled_from(TOPS), st.sampled_from([0, 1, 2]), st.sampled_from(FEET)),
    st.tuples(st.sampled_from(FORMATS), st.sampled_from(["\n", "\r\n", "\r", "\r\r\n", ",\n"])),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(OPTIONS),
)
def test_any_blemishes_in_any_format(both_ways, rows, odd, margins, form, encoding, options):
    (top, header_lines, foot), (marks, end) = margins, form
    body = [odd.get(index, row) for index, row in enumerate(rows)][1:]
    header = [rows[0], "-,(s),(m)"][:header_lines]
    both_ways(written([*top, *header, *body, *foot], *marks, end), encoding, **options)


@pytest.mark.parametrize("marks", FORMATS, ids=repr)
@pytest.mark.parametrize("options", [{"missing": ("lost",)}, {"missing": ("lost",), "range": "A3:C990"}])
def test_blemishes_leave_the_other_lines_to_pyarrow(monkeypatch, marks, options):
    rows = ["Run 7", "", *lines(label='"r {}"'), "Total,1,2", "Source: us"]
    rows[500:700:40] = ["# a comment", "", "r,1,lost", "r,1,−2", "r,NA,1"]
    read, cell = [], ColumnReader._cell
    monkeypatch.setattr(ColumnReader, "_cell", lambda *given: read.append(given) or cell(*given))
    split, split_rows = set(), large.split_rows
    monkeypatch.setattr(large, "split_rows", lambda *given: split.update(given[0]) or split_rows(*given))
    table = large.large_table(written(rows, *marks).encode(), ReadOptions(**options), Origin())
    assert table.select("xy").n == (983 if "range" in options else 996)
    assert len(split) < HEAD + 220
    assert len(read) < 10


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16", "utf-8-sig"])
def test_letters_that_first_appear_far_down(saved, monkeypatch, encoding):
    monkeypatch.undo()
    rows = [f"{row};{row % 7},25" for row in range(120_000)]
    dataset = saved("\n".join(["x;y", *rows, "Итого;1"]).encode(encoding)).select("xy")
    assert dataset.n == 120_000
    assert "row 120002 (Итого)" in dataset.notes[-1]


def test_a_range_far_down_has_its_own_separator(saved):
    rows = [f"{row};{row % 7},25" for row in range(2000)]
    dataset = saved("\n".join(rows), range="1501:1503").select("xy")
    assert [str(cell) for cell in dataset.columns["y"].cells()] == ["9/4", "13/4", "17/4"]


@pytest.mark.parametrize("line", ["# a remark", "r,1", "r,NA,NA", '"a', "  "])
@pytest.mark.parametrize("separator", ", ")
def test_whole_blocks_of_odd_lines(both_ways, line, separator):
    rows = lines()
    rows[500:750] = [line] * 250
    both_ways(written(rows, separator))


def test_a_browser_goes_without_pyarrow(saved, monkeypatch):
    monkeypatch.setattr(files, "_HAS_ARROW", False)
    monkeypatch.setattr(files, "LARGE_BYTES", 0)
    monkeypatch.delattr(large, "large_table")
    assert saved(written(lines())).select("xy").n == ROWS
    with pytest.raises(ExactFitError, match="Parquet is not read in a browser"):
        saved(b"PAR1\0PAR1")
