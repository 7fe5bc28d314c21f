import random
import re
import subprocess

import pytest
import sympy
from render.sample_documents import NAMES, extreme, ordinary
from render.tex_log import faults_of

from exactfit.explain import formulas as f
from exactfit.explain.steps import Chains, Paragraph, Plot, Series, Step, System, Table, chain
from exactfit.render import Document
from exactfit.syntax.nodes import Numeral


@pytest.fixture
def faults(program, tmp_path):
    return lambda source, engine="pdflatex": faults_of(source, program(engine), tmp_path)


def test_the_log_shows_each_kind_of_fault(faults):
    source = Document(None, [Step("text", "", [Paragraph("HERE")])]).latex()
    assert len(faults(source.replace("HERE", r"\nothing {\nullfont x} \rule{17.5cm}{1pt}"))) == 3


@pytest.mark.parametrize(("lang", "engine"), [("en", "pdflatex"), ("ru", "pdflatex"), ("ru", "xelatex")])
def test_every_block_compiles_and_fits(faults, lang, engine):
    assert faults(Document("R&D", ordinary() + extreme(), lang).latex(), engine) == []


def test_a_fragment_compiles_with_just_the_packages_it_names(faults):
    fragment = Document("R&D", ordinary() + extreme(), "ru").latex(fragment=True)
    preamble = "\n".join(re.findall(r"^% (\\.*)", fragment, re.MULTILINE))
    assert "\\documentclass" not in fragment
    assert (
        faults(f"\\documentclass[11pt]{{article}}{preamble}\\begin{{document}}\n{fragment}\\end{{document}}")
        == []
    )


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex"])
@pytest.mark.parametrize("cyrillic", [(), range(0x400, 0x4F0)])
def test_any_character_compiles(faults, engine, cyrillic):
    codes = [
        *range(0x180),
        *range(0x218, 0x21C),
        *range(0x386, 0x3D7),
        *range(0x2009, 0x2034),
        0x20AC,
        0x2116,
        0x2122,
    ]
    text = " ".join(chr(code) for code in [*codes, *cyrillic, 0x2713, 0x1F600])
    assert faults(Document(None, [Step("text", "", [Paragraph(text)])]).latex(), engine) == []


def test_names_print_as_themselves(faults, program, tmp_path):
    names = [
        "R&D",
        "growth%",
        "Tabs",
        "_t",
        "Цена",
        "Price, $",
        "a--b",
        "\\input{x}",
        "#{~^}",
        "[1]",
        "<<x>>",
    ]
    rows = [[name, sympy.Symbol(name)] for name in names]
    assert faults(Document(None, [Step("names", "", [Table([], rows)])]).latex()) == []
    text = subprocess.check_output(
        [program("pdftotext"), "-layout", tmp_path / "sample.pdf", "-"], encoding="utf-8"
    )
    assert [name for name in names if text.count(name) != 2] == []


def random_formula(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        digits = str(rng.randrange(10 ** rng.randint(1, 14)))
        name = rng.choice([*"abxymW", *NAMES[:11], "ШИРИНА", "Wmm"])
        return rng.choice(
            [
                sympy.Symbol(name),
                Numeral(f"-0.{digits}"),
                Numeral(f"1.{digits}e-12"),
                sympy.Rational(digits) / 7,
            ]
        )
    parts = [random_formula(rng, depth - 1) for _ in range(rng.randint(2, 5))]
    return rng.choice(
        [
            f.total(*parts),
            f.difference(*parts),
            f.product(*parts),
            f.quotient(*parts[:2]),
            f.power(parts[0], 2),
            f.root(parts[0]),
            f.sigma(parts[0], limits=True),
            sympy.log(parts[0], evaluate=False),
            f.bar(parts[0]),
            sympy.exp(parts[0], evaluate=False),
            f.power(sympy.Symbol("x"), parts[0]),
        ]
    )


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_random_formulas_fit_the_line(faults, lang):
    rng = random.Random(lang)

    def equation(depth):
        return chain(*(random_formula(rng, depth) for _ in range(rng.randint(2, 4))))

    blocks = []
    for _ in range(25):
        cells = [[random_formula(rng, 1) for _ in range(6)] for _ in range(3)]
        blocks += [
            equation(3),
            System([equation(2), equation(1)]),
            Chains([equation(0), equation(1), equation(0)]),
        ]
        blocks += [
            Paragraph(equation(2)),
            Table(cells[0], cells),
            chain(sympy.Symbol("A"), f.Determinant(*cells)),
        ]
    assert faults(Document(None, [Step("random", "", blocks)], lang).latex()) == []


def test_xelatex_finds_a_font_for_another_script_where_pdflatex_gives_the_code(faults, program, tmp_path):
    source = Document(None, [Step("name", "", [Paragraph(sympy.Symbol("Գին"))])]).latex()
    for engine, expected in (("pdflatex", "[U+0533]"), ("xelatex", "Գ")):
        assert faults(source, engine) == []
        command = [program("pdftotext"), tmp_path / "sample.pdf", "-"]
        assert expected in subprocess.check_output(command, encoding="utf-8")


def test_our_own_pdf_is_made_by_xelatex_for_another_script(program, tmp_path):
    program("xelatex")
    Document(None, [Step("name", "", [Paragraph(sympy.Symbol("Գին"))])]).save(tmp_path / "name.pdf")
    command = [program("pdftotext"), tmp_path / "name.pdf", "-"]
    assert "Գ" in subprocess.check_output(command, encoding="utf-8")


def plotted(*series, lang="en"):
    return Document(None, [Step("plot", "", [Plot(series)])], lang).latex()


@pytest.mark.parametrize(
    ("xs", "labels"),
    [([2019, 2024], "2019 2020 2021 2022 2023 2024"), ([100.1, 100.4], "100,10 100,15 100,20 100,25")],
)
def test_the_labels_of_an_axis_are_exact(faults, program, tmp_path, xs, labels):
    assert faults(plotted(Series("points", xs, [0, 1]), lang="ru")) == []
    command = [program("pdftotext"), "-layout", tmp_path / "sample.pdf", "-"]
    assert labels in " ".join(subprocess.check_output(command, encoding="utf-8").split())


@pytest.mark.parametrize(
    ("lines", "place"),
    [
        ([[0, 1]], "legend pos=north west"),
        ([[1, 0]], "legend pos=north east"),
        ([[0, 1], [1, 0]], "yshift=-"),
    ],
)
def test_the_legend_hides_no_curve(lines, place):
    assert place in plotted(*(Series("curve", [0, 1], heights, "line") for heights in lines))


def test_long_chains_stay_lined_up_and_keep_the_sum_sign_with_its_term():
    for count in range(8, 30):
        term = f.power(f.total(*sympy.symbols(f"x:{count}")), 2)
        blocks = [chain(sympy.Symbol(name), f.sigma(term, limits=True), 0) for name in "ab"]
        source = Document(None, [Step("sums", "", blocks)]).latex()
        assert source.count(r"\begin{align*}") == 1 and not re.search(r"\^n\s*\\\\", source)


def test_short_formulas_are_shared_evenly_among_lines():
    chains = Chains([chain(sympy.Symbol(name), 12345678901) for name in "abcde"])
    lines = Document(None, [Step("list", "", [chains])]).latex().split(r"\[")[1:]
    assert [line.count("12345678901") for line in lines] == [3, 2]


def test_the_last_paragraph_never_has_a_page_to_itself(faults, program, tmp_path):
    ending = Step("check", "Check", [Paragraph("Put"), chain(sympy.Symbol("a"), 1), Paragraph("End. " * 60)])
    for count in range(27, 36):
        filler = Step("text", "Text", [Paragraph("Line.")] * count)
        assert faults(Document(None, [filler, ending]).latex()) == []
        command = [program("pdftotext"), tmp_path / "sample.pdf", "-"]
        assert "Check" in subprocess.check_output(command, encoding="utf-8").split("\f")[-2]
