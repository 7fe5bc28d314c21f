import html
import json
import os
import re
import subprocess
import sys
import xml.etree.ElementTree as ET
import zipfile
from fractions import Fraction

import pytest
import sympy
from render.sample_documents import NAMES, extreme, ordinary, says

import exactfit
from exactfit.errors import OptionError, OutputError
from exactfit.explain import formulas as f
from exactfit.explain.display import UNDEFINED
from exactfit.explain.steps import Bullets, Paragraph, Plot, Series, Step, System, Table, chain
from exactfit.i18n import language
from exactfit.numbers.value import Value
from exactfit.render import Document
from exactfit.render.figure import draw, file_of
from exactfit.render.files import write_whole

a, x = sympy.symbols("a x")
MARKUP = [
    "<script>1</script>",
    "![](secret.png)",
    '<img src="secret.png">',
    "$x$ *y* _z_",
    "# R&amp;D | `b`",
    "1. - x",
]


def document(*blocks, lang="en"):
    return Document(None, [Step("sample", "", blocks)], lang)


def markup_document():
    cells = [[text, sympy.Symbol(text)] for text in MARKUP]
    return document(
        *map(Paragraph, MARKUP), Table(["text", "name"], cells), chain(a, f.total(*(row[1] for row in cells)))
    )


def test_text_is_aligned_and_compact():
    half = Value.of(Fraction(1, 2))
    blocks = [
        Paragraph(says("So {result} for {name}:", result=chain(a, half), name="{a}\x1b[2J")),
        Table(["name", "value"], [[a, half], ["价格", -120]], [["Total", UNDEFINED]]),
        System([chain(a, 1), chain(x, 2)]),
        Bullets(["one"]),
    ]
    assert document(*blocks).text().splitlines() == [
        r"So a = 1/2 = 0.5 for {a}\x1b[2J:",
        "  name       value",
        "  ────────────────",
        "  a            0.5",
        "  价格        -120",
        "  ────────────────",
        "  Total  undefined",
        "",
        "  ⎧ a = 1",
        "  ⎩ x = 2",
        "",
        "- one",
    ]


def test_text_keeps_to_its_width_but_for_what_must_be_copied_whole():
    lines = Document("Title", ordinary() + extreme()).text().splitlines()
    assert [line for line in lines if len(line) > 100 and " " in line and "wide" not in line] == []
    assert all(line.isprintable() for line in lines)


def test_a_split_table_loses_no_cell():
    cells = [[1000 * row + column + 10**8 for column in range(30)] for row in range(3)]
    assert set(re.findall(r"\d+", document(Table([], cells)).text())) == {
        str(n) for row in cells for n in row
    }


def test_messages_follow_the_language_of_the_document():
    block = Paragraph(
        says("{value}, {word}", value=Value.of(Fraction(5, 2)), word=f.words(says("The preamble needs:")))
    )
    assert document(block, lang="ru").text() == "2,5, В преамбуле нужны:"
    with language("ru"):
        assert document(block).text() == "2.5, The preamble needs:"


def test_text_loads_no_other_format():
    code = "import sys, exactfit.render as r; r.Document('a').text(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"matplotlib", "exactfit.render.latex", "exactfit.render.html"}.isdisjoint(loaded)


def test_html_is_one_page_of_sound_mathml():
    page = Document(NAMES[0], ordinary() + extreme(), "ru").html()
    assert "<svg" in page and not re.findall(r'\s(?:src|href|style|id)="', page)
    arity = {"mfrac": 2, "msub": 2, "msup": 2, "mover": 2, "msubsup": 3, "munderover": 3}
    nodes = [node for source in re.findall("<math.*?</math>", page) for node in ET.fromstring(source).iter()]
    found = {(name, len(node)) for node in nodes if (name := node.tag.partition("}")[2]) in arity}
    assert found == set(arity.items())


def test_html_shows_markup_as_text():
    page = markup_document().html()
    assert "<script" not in page
    assert "<img" not in page
    assert "<p># R&amp;amp;D | `b`</p>" in page


@pytest.mark.parametrize("dialect", ["markdown", "gfm+tex_math_dollars"])
def test_markdown_shows_markup_as_text(program, dialect):
    command = [program("pandoc"), "-f", dialect + "-smart", "-t", "json"]
    tree = subprocess.check_output(command, input=markup_document().markdown(), encoding="utf-8")
    blocks = json.loads(tree)["blocks"]
    assert ["".join(part.get("c", " ") for part in block["c"]) for block in blocks[: len(MARKUP)]] == MARKUP
    assert tree.count('"InlineMath"') == len(MARKUP)
    assert not re.search('"(Raw.*?|Image|Link|Emph|Code)"', tree)


def test_all_mathematics_in_markdown_is_understood(program):
    source = Document("Title", [*ordinary(), *markup_document().steps], "ru").markdown()
    command = [program("pandoc"), "-f", "markdown", "--mathml"]
    done = subprocess.run(command, input=source, encoding="utf-8", capture_output=True, check=True)
    assert done.stderr == ""
    assert done.stdout.count('<math display="block"') == source.count("$$") // 2


def test_word_has_equations_and_only_our_picture(program, tmp_path):
    program("pandoc")
    Document("Title", [*ordinary(), *markup_document().steps]).save(tmp_path / "a.docx")
    with zipfile.ZipFile(tmp_path / "a.docx") as archive:
        body = archive.read("word/document.xml").decode()
        assert sum(name.startswith("word/media/") for name in archive.namelist()) == 1
    assert "<m:f>" in body
    assert "\\frac" not in body
    assert "![](secret.png)" in body


def test_pdf(program, tmp_path):
    program("pdflatex")
    document(Paragraph("Итого")).save(tmp_path / "a.PDF")
    assert (tmp_path / "a.PDF").read_bytes().startswith(b"%PDF")
    assert os.listdir(tmp_path) == ["a.PDF"]


def test_without_tex_the_source_is_kept_over_no_other_file(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "a.tex").write_text("edited by hand")
    sample = document(Paragraph("text"))
    for _ in range(2):
        with pytest.raises(OutputError, match=r"needs TeX.*a-2\.tex"):
            sample.save(tmp_path / "a.pdf")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "a.tex": "edited by hand",
        "a-2.tex": sample.latex(),
    }
    monkeypatch.setitem(sys.modules, "pypandoc", None)
    with pytest.raises(OutputError, match="needs pandoc"):
        sample.save(tmp_path / "a.docx")


def test_bad_requests_are_named(tmp_path):
    with pytest.raises(OutputError, match=r"must end in one of \.tex"):
        document().save(tmp_path / "a.rtf")
    with pytest.raises(OptionError, match="not 'rtf'"):
        document().render("rtf")
    with pytest.raises(OptionError, match="Only LaTeX"):
        document().save(tmp_path / "a.md", fragment=True)
    with pytest.raises(OptionError, match="not 'de'"):
        document(lang="de")


def test_an_input_is_never_written_over_under_any_name(tmp_path):
    data = tmp_path / "data.txt"
    data.write_text("1,2")
    (tmp_path / "link.txt").symlink_to(data)
    for name in ("data.txt", "link.txt"):
        with pytest.raises(OutputError, match="is an input"):
            Document("Title", inputs=[data]).save(tmp_path / name)
    assert data.read_text() == "1,2"


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "a.txt"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OutputError, match="No space left"):
        write_whole(path, b"new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
    with pytest.raises(OutputError, match="no folder"):
        write_whole(tmp_path / "absent" / "a.txt", b"new")
    with pytest.raises(OutputError, match="is a folder"):
        write_whole(tmp_path, b"new")


def test_a_rewritten_file_keeps_its_links_and_permissions(tmp_path):
    path = tmp_path / "a.txt"
    path.touch(0o600)
    (tmp_path / "link.txt").symlink_to(path)
    write_whole(tmp_path / "link.txt", b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


@pytest.mark.filterwarnings("error")
def test_a_figure_keeps_small_differences_and_plain_names():
    start = 1_700_000_000_000_000_000
    points = Series("points", [start + 1, start + 7], [10**400, 3 * 10**400], r"_t $\nonsense$")
    figure = draw(Plot([points], "t", sympy.Symbol("y"), "价格"))
    (frame,) = figure.axes
    assert frame.lines[0].get_xydata().tolist() == [[1, 1], [7, 3]]
    assert (frame.get_xlabel(), frame.get_ylabel()) == (f"t - {start}", "y/10⁴⁰⁰")
    assert frame.get_legend().get_texts()[0].get_text() == r"_t $\nonsense$"
    assert file_of(figure, "png").startswith(b"\x89PNG")


def test_a_wide_table_of_numbers_is_split_in_html():
    table = Table([], [[7, *range(10**9, 10**9 + 12)]])
    page = Document(None, [Step("wide", "", [table])]).html()
    assert page.count("<table>") == page.count(">7<") == 2 and page.count(">10000000") == 12


def test_word_is_a4_in_a_text_font(program, tmp_path):
    program("pandoc")
    Document("Title", ordinary()).save(tmp_path / "a.docx")
    with zipfile.ZipFile(tmp_path / "a.docx") as archive:
        body, styles = (archive.read(f"word/{name}.xml").decode() for name in ("document", "styles"))
    size = ET.fromstring(body).find(".//{*}pgSz")
    assert sorted(round(int(twips) * 25.4 / 1440) for twips in size.attrib.values()) == [210, 297]
    assert "Times New Roman" in styles


def test_word_takes_the_pandoc_of_its_extra(program, tmp_path, monkeypatch):
    (tmp_path / "pypandoc" / "files").mkdir(parents=True)
    (tmp_path / "pypandoc" / "__init__.py").touch()
    (tmp_path / "pypandoc" / "files" / "pandoc").symlink_to(program("pandoc"))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    document(Paragraph("text")).save(tmp_path / "a.docx")
    assert zipfile.is_zipfile(tmp_path / "a.docx")


def test_formulas_survive_a_reader_that_takes_them_for_markdown_first(program):
    """GitHub does. pandoc's gfm without mathematics stands in for it."""
    fit = exactfit.fit("y = a + b*tan(x_max)", {"x_max": [1, 2, 3, 5], "y": [-2, 3, -7, 1]})
    steps = [*ordinary(), *markup_document().steps, *fit.derive(detail="full", method="matrix").steps]
    source = Document("Title", steps, "ru").markdown()
    command = [program("pandoc"), "-f", "commonmark+pipe_tables", "-t", "html", "--wrap=preserve"]
    page = html.unescape(subprocess.check_output(command, input=source, encoding="utf-8"))
    page = re.sub(r"\s+", "", page.replace("\\\n", "\\\\"))
    formulas = re.findall(r"\$\$?([^$]+)\$\$?", re.sub(r"(?s)````.*?````|\\\$", "", source))
    assert len(formulas) > 100 and "operatorname" not in source
    assert [each for each in formulas if re.sub(r"\s+", "", each) not in page] == []


def test_saved_markdown_has_its_pictures_beside_it(tmp_path):
    Document("Title", ordinary()).save(tmp_path / "my (1).md")
    (address,) = re.findall(r"!\[.*?\]\((.*)\)", (tmp_path / "my (1).md").read_text())
    assert address == "my%20%281%29-plot-1.svg"
    assert (tmp_path / "my (1)-plot-1.svg").read_bytes().startswith(b"<?xml")


def test_the_same_input_gives_the_same_bytes(program, tmp_path):
    program("pandoc"), program("pdflatex")
    script = """
import exactfit
from exactfit.api.plotting import drawing
from exactfit.render.pictures import save_image
fit = exactfit.fit("power", {"x": [1, 2, 3, 5], "y": [2, 3, 7, 9]})
document = fit.derive()
for kind in ("tex", "pdf", "md", "html", "txt", "docx"):
    document.save("solution." + kind)
for kind in ("png", "svg", "pdf"):
    save_image(drawing(fit.statistics, "fit"), "plot." + kind)
"""
    runs = []
    for seed in "12":
        (folder := tmp_path / seed).mkdir()
        subprocess.run(
            [sys.executable, "-c", script], cwd=folder, env=os.environ | {"PYTHONHASHSEED": seed}, check=True
        )
        runs.append({path.name: path.read_bytes() for path in folder.iterdir()})
    assert len(runs[0]) == 10
    assert [name for name in runs[0] if runs[0][name] != runs[1][name]] == []


def test_long_names_wrap_and_leave_a_table_whole_in_html():
    names = [
        "Mean annual concentration of <b> in the air of the city centre " * 2,
        "Admissions with asthma " * 4,
    ]
    names = [sympy.Symbol(name.strip()) for name in names]
    for table in (Table([], [[name, 1, 2, 3, 4, 5] for name in names]), Table([x, *names], [[1, 2, 3]])):
        page = Document(None, [Step("data", "", [table])]).html()
        assert page.count("<table>") == 1 and html.escape(names[0].name) in page
