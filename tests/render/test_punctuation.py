import re
import subprocess

import pytest
import sympy

from exactfit.explain.formulas import DOTS
from exactfit.explain.steps import Chains, Paragraph, Step, System, Table, chain
from exactfit.i18n import _
from exactfit.render import Document

A, B = (chain(sympy.Symbol(name), number) for name, number in (("a", 71), ("b", 82)))


def document(blocks, lang="en"):
    return Document(None, [Step("text", "", blocks)], lang)


def marks(source):
    return re.findall(r"(?:71|82)([.,;]?)", re.sub("<[^>]*>", "", source.rpartition("</style>")[2]))


@pytest.mark.parametrize("format", ["latex", "markdown", "html"])
@pytest.mark.parametrize(
    ("blocks", "lang", "expected"),
    [
        ([A], "en", ["."]),
        ([A, Paragraph("Next.")], "en", ["."]),
        ([A, Table([], [[1]])], "en", ["."]),
        ([A, Paragraph(_("{name} is small.", name=sympy.Symbol("x")))], "en", ["."]),
        ([A, Paragraph("from the data.")], "en", [""]),
        ([A, Paragraph("whereas this runs on.")], "en", [""]),
        ([A, Paragraph("where"), B], "en", [",", "."]),
        ([A, Paragraph(_("where")), B], "ru", [",", "."]),
        ([A, B], "en", [",", "."]),
        ([Chains([A, B]), Chains([]), System([A, chain(DOTS), B])], "en", [",", ",", ",", "."]),
        ([System([A, B])], "ru", [";", "."]),
    ],
)
def test_a_display_ends_as_its_sentence_needs(blocks, lang, expected, format):
    assert marks(document(blocks, lang).render(format)) == expected


def test_plain_text_has_no_closing_marks_to_be_copied_with_a_number():
    assert marks(document([A, System([A, B])]).text()) == ["", "", ""]


def test_word_has_the_marks(program, tmp_path):
    pandoc = program("pandoc")
    document([A, B]).save(tmp_path / "page.docx")
    back = subprocess.check_output([pandoc, tmp_path / "page.docx", "-t", "latex"], encoding="utf-8")
    assert marks(back) == [",", "."]


def test_only_a_new_sentence_starts_a_latex_paragraph():
    source = document([A, Paragraph("where"), B, Paragraph("Next.")]).latex()
    assert "\\]\nwhere\n\\[" in source and "\\]\n\nNext." in source
