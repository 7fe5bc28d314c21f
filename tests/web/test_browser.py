"""Real jobs in Chromium, on the served page and on the exported site."""

import base64
import functools
import io
import json
import re
import subprocess
import threading
import tomllib
import zipfile
import zlib
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import openpyxl
import pytest
import xlwt
from pages import LINE, SLOW, ask, dropped, workbook
from playwright.sync_api import expect, sync_playwright

from exactfit.cli import main
from exactfit.web.examples import CLASS, EXAMPLES, said

pytestmark = pytest.mark.xdist_group("web")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


class PlainHost(SimpleHTTPRequestHandler):
    def log_message(self, *_arguments):
        pass


@pytest.fixture(scope="module")
def site(program, tmp_path_factory):
    """In a folder of a web space, not at its root."""
    program("npm")
    root = tmp_path_factory.mktemp("space")
    assert main(["web", "--export", str(root / "course" / "fit")]) == 0
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(PlainHost, directory=root)) as host:
        threading.Thread(target=host.serve_forever).start()
        yield f"http://127.0.0.1:{host.server_port}/course/fit/"
        host.shutdown()


@pytest.fixture(scope="module", params=["served", "site"])
def tab(request, browser):
    """One for all the tests, as the site takes seconds to start."""
    is_site = request.param == "site"
    address = request.getfixturevalue("site") if is_site else request.getfixturevalue("server").address
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], locale="en-GB")
    page = context.new_page()
    page.is_site, page.address, page.complaints = is_site, address, []
    page.on("pageerror", page.complaints.append)
    page.on("console", lambda message: message.type == "error" and page.complaints.append(message.text))
    context.on(
        "request", lambda sent: sent.url.startswith((address, "blob:")) or page.complaints.append(sent.url)
    )
    page.goto(address)
    expect(page.locator("#result")).to_contain_text("4.9")
    yield page
    context.close()


@pytest.fixture
def page(tab):
    tab.locator("#lang").select_option("en")
    choose(tab, "Solve")
    example(tab, "A straight line")
    expect(tab.locator("#result")).to_contain_text("0.963333")
    yield tab
    complaints, tab.complaints[:] = list(tab.complaints), []
    assert not complaints  # no script error, nothing against the policy, no other host


def choose(page, text):
    page.get_by_role("radiogroup").get_by_text(text, exact=True).click()


def example(page, name):
    page.get_by_text("Examples", exact=True).click()
    page.get_by_role("button", name=name).click()


def paste(page, box, content):
    page.evaluate(
        """content => navigator.clipboard.write([new ClipboardItem(Object.fromEntries(
            Object.entries(content).map(([type, text]) => [type, new Blob([text], {type})])))])""",
        content,
    )
    box.press("Control+A")  # unlike select_text, it finds a cell again that has just been redrawn
    box.press("Control+V")


def saved(page, label):
    page.get_by_text("Download", exact=True).click()
    with page.expect_download(timeout=60_000) as download:
        page.get_by_role("button", name=label, exact=True).click()
    return download.value.path()


def test_a_pasted_table_is_settled_edited_and_fitted(page):
    result, table = page.locator("#result"), page.get_by_label("The table", exact=True)
    paste(page, table, {"text/plain": "t\ts\r\n1\t1,500\r\n2\t2,500\r\n3\t4,500\r\n4\t9,125\r\n"})
    page.get_by_role("button", name="Decimal mark: comma").click()
    page.get_by_label("Use row 4").uncheck()
    expect(result).to_contain_text("−0.166667")  # 17/6 − 2 · 3/2
    expect(page.locator("#grid")).to_contain_text("switched off")
    page.get_by_label("row 3, column s").fill("3,5")
    expect(result).to_contain_text("fits the data exactly")
    expect(page.get_by_label("row 3, column s")).to_be_focused()
    expect(table).to_have_value(re.compile("3\t3,5\n"))
    # Neither the decimal mark nor the row that was switched off passes to the next table.
    paste(page, table, {"text/plain": "t\ts\n1\t1,000\n2\t2,000\n3\t4,000\n4\t5,000"})
    page.get_by_role("button", name="Decimal mark: point").click()
    expect(result).to_contain_text("1400")


def test_cells_are_typed_and_pasted_as_in_a_spreadsheet(page):
    table = page.get_by_label("The table", exact=True)
    page.get_by_label("row 1, column y").select_text()
    for key in ("7", "0", "Enter", "8", "0", "Tab", "3", "0", "Tab", "9", "0", "Enter"):
        page.keyboard.press(key, delay=40)
    expect(table).to_have_value("x\ty\n1\t70\n2\t80\n30\t90\n4\t12\n5\t13")
    paste(page, page.get_by_label("row 5, column x"), {"text/plain": "6\t1\r\n7\t2\r\n"})
    expect(table).to_have_value(re.compile("4\t12\n6\t1\n7\t2$"))
    page.get_by_label("Use row 2").uncheck()
    expect(page.locator("#grid")).to_contain_text("switched off")
    table.fill(table.input_value().replace("y\n", "y\n0\t0\n"))
    expect(page.get_by_label("Use row 3")).not_to_be_checked()
    expect(page.get_by_label("Use row 2")).to_be_checked()


def test_a_table_from_a_web_page_keeps_its_columns(page):
    html = "<table><tr><th>x<th>y<tr><td>1<td>2·10<sup>2</sup><tr><td>2<td>500<tr><td>3<td>650</table>"
    paste(
        page,
        page.get_by_label("The table", exact=True),
        {"text/html": html, "text/plain": "x\ny\n1\n2·102\n2\n500\n3\n650"},
    )
    expect(page.locator("#result")).to_contain_text("225")


def test_a_dropped_file(page):
    content = list("Год;Выпуск\n1;3,5\n2;4\n3;6,5\n".encode("cp1251"))
    transfer = page.evaluate_handle(
        """bytes => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], "<i>.csv"));
            return transfer;
        }""",
        content,
    )
    page.dispatch_event("main", "drop", {"dataTransfer": transfer})
    expect(page.locator("#result")).to_contain_text("1.66667")
    expect(page.locator("#typeset")).to_contain_text("Выпуск")
    expect(page.locator(".file:visible")).to_contain_text("<i>.csv")
    page.get_by_role("button", name="Remove the file").click()
    expect(page.locator("#result")).to_contain_text("0.963333")


def test_a_model_is_typed_and_a_statistic_found(page):
    model = page.locator("[name=model]")
    model.fill("y = a + b*x + (c*x^2")
    expect(page.locator("#model-marks mark")).to_have_text("(")
    model.press_sequentially(")")
    expect(page.locator("#result")).to_contain_text("2.98571")  # 209/70
    expect(page.locator("#model-marks mark")).to_have_count(0)
    page.locator("#model-family").select_option("linear")
    page.get_by_label("Further statistics").fill("durbin")
    page.locator("#found button").first.click()
    expect(page.locator("#result")).to_contain_text("2.50909")  # (1.69 + 0.49 + 0.09 + 0.49)/1.1
    expect(page.locator("#result svg.plot")).to_be_visible()


def test_the_solution_is_copied_saved_and_printed(page, program, tmp_path):
    choose(page, "Solution")
    page.locator("[name=method]").select_option("cramer")
    page.get_by_label("Language").select_option("ru")
    expect(page.locator("#result")).to_contain_text("Крамера")
    expect(page.locator("html")).to_have_attribute("lang", "ru")
    page.get_by_role("button", name="Копировать LaTeX").click()
    expect(page.get_by_text("Скопировано.")).to_be_visible()
    assert re.search(
        r"\\documentclass.*Крамера.*4\{,\}9", page.evaluate("navigator.clipboard.readText()"), re.DOTALL
    )
    page.locator("#lang").select_option("en")
    expect(page.locator("#result")).to_contain_text("Cramer")
    assert "Cramer" in saved(page, "HTML").read_text()
    page.pdf(path=tmp_path / "printed.pdf", prefer_css_page_size=True)
    assert "(A4)" in subprocess.check_output([program("pdfinfo"), tmp_path / "printed.pdf"], text=True)
    printed = subprocess.check_output([program("pdftotext"), tmp_path / "printed.pdf", "-"], text=True)
    assert printed.startswith("The method of least squares")
    assert not re.search("Copy|Course|Weights", printed)
    if page.is_site:
        page.get_by_text("Download", exact=True).click()
        expect(page.get_by_text("Word and TeX's PDF need exactfit on your computer")).to_be_visible()
        return
    program("pdflatex"), program("pandoc")
    assert saved(page, "PDF, by TeX").read_bytes().startswith(b"%PDF")
    assert b"Cramer" in zipfile.ZipFile(saved(page, "Word")).read("word/document.xml")


def test_an_answer_is_checked_and_the_families_compared(page):
    choose(page, "Check an answer")
    page.get_by_label("The printed answer").fill("The slope is 1.7, and a = -4.9. <img>")
    expect(page.locator("mark.wrong").first).to_contain_text("a = -4.9")
    expect(page.locator(".answer li").first).to_contain_text("sign")
    expect(page.locator(".answer")).to_contain_text("<img")
    choose(page, "Compare")
    expect(page.locator("#result")).to_contain_text("Recommended: power")


def test_the_other_kinds_of_problem(page):
    choose(page, "Ax = b")
    page.get_by_label("The matrix A").fill("1 1\n1 -1\n1 2")
    page.get_by_label("The right side").fill("1 2 3")
    expect(page.locator("#result")).to_contain_text("1.85714")  # 13/7
    choose(page, "Interval")
    for label, text in (("The function", "x^2"), ("From", "0"), ("To", "1")):
        page.get_by_label(label, exact=True).fill(text)
    expect(page.locator("#result")).to_contain_text("−0.166667")


def test_a_link_and_a_reload_lose_nothing(page):
    page.get_by_label("The table", exact=True).fill("(1, 2) (2, 3) (4, 9)")
    page.get_by_text("Weights, constraints and more").click()
    page.get_by_label("Constraints", exact=True).fill("a = 0")
    choose(page, "Solution")
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    other = page.context.new_page()
    other.goto(page.evaluate("navigator.clipboard.readText()"))
    other.locator("[name=model]").fill("y = a + k*x")
    other.reload()  # before the address has been saved
    expect(other.locator("#result")).to_contain_text("2.09524")  # 44/21
    expect(other.locator("[name=model]")).to_have_value("y = a + k*x")
    other.goto(page.address + "#damaged")
    expect(other.get_by_text("The link is damaged")).to_be_visible()
    other.close()


def test_an_exercise_is_set_and_marked_and_stays_out_of_a_problems_link(page):
    choose(page, "Set an exercise")
    page.get_by_label("Variants", exact=True).fill("3")
    page.get_by_label("Values or ranges").fill("a=2 b=3,4,5")
    expect(page.locator("#result .slip")).to_have_count(3)
    archive = zipfile.ZipFile(saved(page, "All files: LaTeX"))
    assert {"solutions.tex", "moodle.xml"} < {*archive.namelist()}
    slope = tomllib.loads(archive.read("key.toml").decode())["problem"][0]["answer"]["b"]
    page.get_by_role("button", name="Mark a class with this key").click()
    answers = f"student\tproblem\ta\tb\n=Z\t1\t2\t{slope}\nQ\t1\t2\t77"
    page.get_by_label("The table of answers", exact=True).fill(answers)
    expect(page.locator("#result")).to_contain_text("wrong: b")
    rows = list(openpyxl.load_workbook(io.BytesIO(saved(page, "Excel").read_bytes())).active.values)
    assert [(row[0], row[2]) for row in rows[1:]] == [("=Z", 2), ("Q", 1)]
    choose(page, "Solve")
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    fragment = page.evaluate("navigator.clipboard.readText()").partition("#")[2]
    linked = json.loads(zlib.decompress(base64.urlsafe_b64decode(fragment + "==")))
    assert linked["data"] == LINE
    assert not [name for name in linked if "." in name]


def test_back_undoes_an_example(page):
    page.get_by_label("The table", exact=True).fill("(1, 2) (2, 3) (4, 9)")
    example(page, "A parabola through points")
    page.go_back()
    expect(page.get_by_label("The table", exact=True)).to_have_value("(1, 2) (2, 3) (4, 9)")


def test_a_slow_job_is_cancelled_or_replaced(page):
    page.get_by_text("Rounding", exact=True).click()
    for name in ("digits", "model", "data"):
        page.locator(f"[name={name}]").fill(SLOW[name])
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#result")).to_be_empty()
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_text("Working…")).to_be_visible()
    example(page, "A parabola through points")
    expect(page.locator("#result")).to_contain_text("1.07143", timeout=55_000)  # 15/14, before the time limit


def test_a_job_past_the_time_limit_is_stopped(page):
    script = """async slow => new (await import("./jobs.js")).Jobs(1, () => {}).run(slow)"""
    assert page.evaluate(script, json.dumps({"form": SLOW})) == {"stopped": "overdue"}


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_it_fits_a_phone_and_every_control_is_named(page, lang):
    page.set_viewport_size({"width": 340, "height": 700})
    page.locator("#lang").select_option(lang)
    for view, sign in {"solution": "h2", "check": ".note", "compare": "li", "fit": ".fitted"}.items():
        page.locator(f"label:has([name=view][value={view}])").click()
        expect(page.locator(f"#result {sign}").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 340
    page.set_viewport_size({"width": 1280, "height": 720})
    unnamed = """[...document.querySelectorAll("input:not([type=hidden]), select, textarea, button")]
        .filter(each => !(each.ariaLabel || (each.matches("button") ? each : each.labels[0])?.textContent))"""
    assert page.evaluate(f"{unnamed}.map(each => each.outerHTML)") == []
    assert page.evaluate("""document.fonts.check('1em "Latin Modern Math"')""")


def test_the_tabs_and_the_theme_go_by_keyboard(page):
    page.get_by_role("radio", name="Fit").focus()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#result h1")).to_be_visible()
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.get_by_label("Light or dark").press("Enter")
    expect(page.locator("body")).not_to_have_css("background-color", light)
    page.get_by_label("Light or dark").press("Enter")


ROWS = "x\tz\tg\ty\n" + "\n".join(
    f"{x}\t{x * x % 7}\t{'AB'[x % 2]}\t{5 + 2 * x + x**3 % 11 / 4}" for x in range(1, 13)
)
SPREAD = [
    *({**said(example), "view": view} for example in EXAMPLES.values() for view in ("fit", "solution")),
    *(
        {"data": ROWS, "view": "solution", "course": course, "lang": "ru"}
        for course in ("maths", "algebra", "statistics", "econometrics", "lab")
    ),
    {"data": ROWS, "model": "y ~ x + z + g", "tables": "anova\ninfluence\ndiagnostics\nfactors"},
    {
        "data": ROWS,
        "model": "y = a + b*ln(x)",
        "weights": "1/x",
        "digits": "40",
        "stats": "p_dw\ninverse(y=20)",
    },
    {"data": ROWS, "model": "y = a*x/(b + x)", "direct": "on"},
    {"data": ROWS, "model": "y = a + b*x + c*y(t-1)"},
    {"data": ROWS, "loss": "absolute"},
    {"data": ROWS, "loss": "orthogonal"},
    {"data": ROWS, "view": "compare"},
    {"data": ROWS, "view": "check", "answer": "y = 6.3 + 1.97x, r = 0.99, R² = 0.995, F = 700"},
    {"data": "x = 0, 2147483647, 4294967294, 90000000000\ny = 1, 2, 4, 5", "model": "quadratic"},
    {"data": "x = 1..20000\ny = 3..60000:3", "model": "y = a + b*x^2"},
    {"data": "x = 1, 2, 3\ny = 1, k, 4", "symbols": "k"},
    {"data": "x = 1, 2, 3\ny = 1, 3, 4", "model": "y = a*ln(x) + b*ln(2*x) + c"},
    {"kind": "interval", "function": "1/(1 + x^2)", "low": "0", "high": "1"},
    {"data": "x\ty\n1\t1,500\n2\t2,500", "lang": "ru"},
    {"data": "d\ty\n28.02.2024\t1\n01.03.2024\t4\n05.03.2024\t5", "stats": "predict(d=2024-04-01)"},
    {"task": "exercise", "exercise.model": "quadratic", "exercise.variants": "4"},
    {"task": "exercise", "exercise.model": "power", "exercise.variants": "4", "exercise.view": "answers"},
    {"task": "mark", **CLASS},
    dropped("a.csv", "Год;Выпуск\n1;3,5\n2;4\n3;6,5\n".encode("cp1251")),
]


def _proved(reply):
    """Without the pictures and the counts of floating-point digits, which depend on the processor."""
    file = base64.b64decode(reply["file"]["content"]).decode() if "file" in reply else ""
    text = json.dumps(reply["parts"], ensure_ascii=False) + file
    floats = r"<svg.*?</svg></figure>|<img [^>]*>|<p>(?:Digits right in floating|Верных цифр).*?</p>"
    return re.split(r"[<\n]", re.sub(floats, "", text))


def test_the_site_gives_the_native_answers(browser, site):
    requests = [{"form": form} for form in SPREAD]
    requests += [
        {"form": {"data": ROWS, "view": "solution"}, "download": each} for each in (".tex", ".md", ".txt")
    ]
    old_book, content = xlwt.Workbook(), io.BytesIO()
    sheet = old_book.add_sheet("data")
    for row, cells in enumerate([("x", "y"), (1, 2.5), (2, 3), (4, 8)]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    old_book.save(content)
    requests += [{"form": dropped("book", each)} for each in (workbook(LINE), content.getvalue())]
    page = browser.new_page()
    page.goto(site + "icon.svg")
    replies = page.evaluate(
        """async requests => {
            const worker = (await import("./worker-link.js")).startWorker(() => {});
            await worker.ready;
            const replies = [];
            for (const request of requests) replies.push(await worker.ask(request));
            return replies;
        }""",
        list(map(json.dumps, requests)),
    )
    page.close()
    for request, reply in zip(requests, replies, strict=True):
        assert _proved(reply) == _proved(ask(download=request.get("download"), **request["form"])), request
