"""The page in Chromium: from the last key to the new result, and the static site's first answer."""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

from measuring import COMMAND, header, machine, random, row, shown
from playwright.sync_api import sync_playwright

SIZES = (10, 100, 10_000)
PRINTED = "We get y = 2.9 + 1.51x, r = 0.97 and R² = 0.97."
JOBS = {
    "Fit, a line": ("linear", "fit"),
    "Fit, a·x^b": ("power", "fit"),
    "Solution, a parabola": ("quadratic", "solution"),
    "Solution, a·x^b": ("power", "solution"),
    "Check four figures, with causes": ("linear", "check"),
    "Compare": ("linear", "compare"),
}

# The time ends when the browser has drawn the new result.
_TYPING = """texts => new Promise(done => {
    const [form, result] = [document.forms[0], document.getElementById("result")];
    for (const [name, text] of Object.entries(texts)) form.elements[name].value = text;
    const start = performance.now();
    const end = () => done((performance.now() - start) / 1000);
    const observer = new MutationObserver(() => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(end));
    });
    observer.observe(result, {childList: true});
    form.elements.data.dispatchEvent(new Event("input", {bubbles: true}));
})"""


@contextmanager
def listening(command):
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield re.search(r"http://[^\s)]+", process.stdout.readline())[0]
        finally:
            process.kill()


def table(rows):
    xs = random.uniform(1, 20, rows)
    return "x\ty\n" + "\n".join(f"{x:.1f}\t{4 + 1.5 * x + random.uniform(-2, 2):.1f}" for x in xs)


def opened(browser, address):
    page = browser.new_page()
    start = time.perf_counter()
    page.goto(address)
    page.wait_for_selector("h1")
    shown_after = time.perf_counter() - start
    page.wait_for_function("() => document.querySelector('#result table')")
    return page, shown_after, time.perf_counter() - start


def updates(page):
    def typed(model, view, rows):
        texts = {"data": table(rows), "model": model, "view": view, "answer": PRINTED}
        times = [page.evaluate(_TYPING, texts | {"data": table(rows)}) for _ in range(4)]
        assert not page.locator(".fault").count()
        return shown(statistics.median(times[1:]))

    return {name: [typed(*job, rows) for rows in SIZES] for name, job in JOBS.items()}


def main():
    print(machine(), end="\n\n")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as site:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with listening([*COMMAND, "web", "--port", "0", "--no-open"]) as address:
            served = updates(opened(browser, address)[0])
        subprocess.run([*COMMAND, "web", "--export", site], check=True, stdout=subprocess.DEVNULL)
        with listening(
            [sys.executable, "-u", "-m", "http.server", "0", "-b", "127.0.0.1", "-d", site]
        ) as address:
            starts = []
            for _ in range(5):
                page, *times = opened(browser, address)
                starts.append(times)
                page.close()
            static = updates(opened(browser, address)[0])
    header(
        "After the last key", *(f"{where}, {rows:,} rows" for where in ("Served", "Site") for rows in SIZES)
    )
    for name in JOBS:
        row(name, *served[name], *static[name])
    page, answer = (shown(statistics.median(each)) for each in zip(*starts, strict=True))
    print(f"\nWith an empty cache the site shows its page after {page}, and its first answer after {answer}.")


if __name__ == "__main__":
    main()
