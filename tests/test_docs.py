"""The examples of the README and the manual run as they are printed."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from exactfit.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def path_in_project(page):
    return page.relative_to(ROOT).as_posix()


def anchors(page):
    """The addresses that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=path_in_project
    )


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pages_with("pycon")
def test_python_examples(page):
    test = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=FLAGS).run(test)
    assert attempted
    assert not failed


@pages_with("console")
def test_command_examples(page, capsys, program):
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, _, expected = example.replace("\\\n", " ").partition("\n")
        name, *arguments = shlex.split(command, comments=True)
        assert name == "exactfit"
        for extension, needed in ((".pdf", "pdflatex"), (".docx", "pandoc")):
            if "-o" in arguments and arguments[arguments.index("-o") + 1].endswith(extension):
                program(needed)
        status = main(arguments)
        printed = "".join(capsys.readouterr())
        assert (status == 2) == expected.startswith("exactfit:"), printed
        # What floating point gets right differs from machine to machine.
        expected = re.sub(r"(lstsq|normal equations) 1\d", r"\1 1...", expected)
        assert doctest.OutputChecker().check_output(expected, printed, FLAGS), f"{command}\n{printed}"


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=path_in_project)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_manual_lists_every_page():
    listed = re.findall(
        r"\((\S+\.md)\)", (ROOT / "docs/README.md").read_text("utf-8").split("## Reference")[1]
    )
    assert {*listed, "README.md"} == {page.name for page in PAGES}


@pytest.mark.parametrize("module", ["exactfit", "exactfit.numbers.value"])
def test_docstring_examples(module):
    failed, attempted = doctest.testmod(__import__(module, fromlist=["_"]))
    assert attempted
    assert not failed
