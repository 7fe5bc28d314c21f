"""exactfit beside its peers, in one run:  python benchmarks/run.py [PART...]"""

import compileall
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas
import peers
from measuring import (
    COMMAND,
    columns,
    decimals,
    header,
    linear_model,
    machine,
    power_law,
    process,
    random,
    row,
    seconds,
    shown,
)

import exactfit

MILLION = 1_000_000
WITHOUT_PYARROW = "import sys; sys.modules['pyarrow'] = None; from exactfit.cli import run; run()"


def outcome(met):
    return "met" if met else "**missed**"


def compare(work, ours, peer, theirs, times_as_fast=None, within=None):
    """The target is a ratio, where one below 1 allows exactfit to be that much slower, or else seconds."""
    if peer and theirs is None:
        return row(work, shown(ours), f"{peer} is not installed", "", "", "")
    beside, target = ("", ""), ("", "")
    if peer:
        ratio = theirs / ours
        beside = f"{peer} {shown(theirs)}", f"{ratio:.3g}×" if ratio < 999 else f"{ratio:,.0f}×"
    if times_as_fast:
        target = f"{times_as_fast:.3g}×", outcome(ratio >= times_as_fast)
    elif within:
        target = shown(within), outcome(ours <= within)
    return row(work, shown(ours), *beside, *target)


def polynomial(rows, terms, repeats, kind=float):
    model = "y = " + " + ".join(f"b{k}*x^{k}" for k in range(terms))

    def work(data):
        return [value.exact for value in exactfit.fit(model, data).params.values()]

    return seconds(work, lambda: {name: list(map(kind, decimals(rows).tolist())) for name in "xy"}, repeats)


def table_maker(rows, terms, draw=decimals):
    def make():
        design = draw(rows, terms)
        design[:, 0] = 1
        return design, draw(rows)

    return make


def with_errors(make, terms, **options):
    def work(data):
        fit = exactfit.fit(linear_model(terms), columns(*data), **options)
        errors = [fit.stat(f"se({name})").decimal(15) for name in fit.params]
        return [value.exact for value in fit.params.values()], errors, fit.stat("r2").decimal(15)

    return seconds(work, make)


def small_fits():
    work, ours = "API, 10 × 3, exact coefficients", polynomial(10, 3, 300)
    compare(work, ours, "Maxima", peers.maxima_polynomial(10, 3, 300), 2)
    compare(work, ours, "SymPy", peers.sympy_polynomial(10, 3, 30), 12)
    compare(work, ours, "PARI", peers.pari_fit(10, 3, 20_000, polynomial=True))
    work, ours = "API, 1,000 rows, cubic, from lists", polynomial(1000, 4, 50)
    compare(work, ours, "SymPy", theirs := peers.sympy_polynomial(1000, 4, 3), 100)
    compare(work, ours, "Maxima", peers.maxima_polynomial(1000, 4, 2))
    compare(work, ours, "PARI", peers.pari_fit(1000, 4, 200, polynomial=True))
    compare("API, 1,000 rows, cubic, from text", polynomial(1000, 4, 50, str), "SymPy", theirs, 100)


def large_fits():
    make = table_maker(MILLION, 10)
    work, ours = "API, 1,000,000 × 10, with standard errors and R²", with_errors(make, 10)
    compare(work, ours, "statsmodels", peers.statsmodels_fit(make), 2)
    compare(work, ours, "PARI", peers.pari_fit(MILLION, 10, 1), 40)
    make = table_maker(5000, 100)
    work, ours = "API, 5,000 × 100, with standard errors", with_errors(make, 100)
    compare(work, ours, "PARI", peers.pari_fit(5000, 100, 3), 2)
    compare(work, ours, "statsmodels", peers.statsmodels_fit(make), 1)
    make = table_maker(MILLION, 10, lambda *shape: random.normal(size=shape))
    work, theirs = "API, 1,000,000 × 10 of 17-digit floats", peers.statsmodels_fit(make)
    compare(work, with_errors(make, 10), "statsmodels", theirs, 1)
    compare(work + ', `floats="binary"`', with_errors(make, 10, floats="binary"), "statsmodels", theirs, 2)


def tables():
    def printing(kind):
        def work(data):
            fit = exactfit.fit(linear_model(data[0].shape[1]), columns(*data))
            return (fit.table(kind) if kind else fit.summary()).text()

        return work

    make = table_maker(200, 51)
    ours, summary = (seconds(printing(kind), make, 3) for kind in ("correlations", None))
    compare("API, the table of correlations, 200 × 50", ours, "its own summary", summary, 1 / 10)
    make = table_maker(100_000, 2)
    work, ours = "API, the table of residuals, 100,000 rows", seconds(printing("residuals"), make, 1)
    compare(work, ours, "pandas and statsmodels", peers.residual_table(make), within=5)


def cross_check():
    def fitted():
        return exactfit.fit(linear_model(500), columns(*table_maker(1000, 500)()))

    compare(
        "API, the cross-check, 1,000 × 500", seconds(lambda fit: fit.check(), fitted, 1), "", None, within=3
    )


def curves():
    def direct(data):
        fit = exactfit.fit("power", data, direct=True)
        return [value.decimal(15) for value in (*fit.params.values(), fit.stat("rss"))]

    make = partial(power_law, 30_000)
    work = "a·x^b by `--direct`, 30,000 rows"
    compare(f"API, {work}", seconds(direct, make, 3), "SciPy", peers.scipy_power(make), within=0.4)
    with tempfile.TemporaryDirectory() as folder:
        pandas.DataFrame(make()).to_csv(path := Path(folder, "table.csv"), index=False)
        ours = process([*COMMAND, "fit", "power", path, "--direct"])[0]
        theirs = process([sys.executable, "-c", peers.SCIPY_SCRIPT, path])[0]
    compare(f"Command, {work}, with summary and cross-check", ours, "pandas and SciPy", theirs, within=1.5)
    ours = seconds(lambda data: repr(exactfit.compare(data)), partial(power_law, 100_000), 3)
    compare("API, `compare`, 100,000 rows", ours, "", None, within=2)


def large_files():
    def beside_peers(work, ours):
        compare(work, ours[0], "pandas and statsmodels", theirs, 2)
        share = ours[1] / their_memory
        sizes = f"{ours[1]:.0f} MiB", f"{their_memory:.0f} MiB"
        row("The same, peak memory", *sizes, f"{share:.0%}", "60%", outcome(share <= 0.6))

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        pandas.DataFrame(columns(*table_maker(MILLION, 10)())).to_csv(path, index=False, float_format="%.4f")
        arguments = ["fit", linear_model(10), path]
        theirs, their_memory = process([sys.executable, "-c", peers.STATSMODELS_SCRIPT, path], 9)
        clean = process([*COMMAND, *arguments], 9)
        beside_peers("Command, CSV of 1,000,000 × 10, with summary and cross-check", clean)
        beside_peers("The same without pyarrow", process([sys.executable, "-c", WITHOUT_PYARROW, *arguments]))
        lines = path.read_text().splitlines(keepends=True)
        above, below = lines[: MILLION // 2], lines[MILLION // 2 :]
        flaws = (
            ("a comment in its middle", "# second run\n", 0),
            ("one short row, until refused", "1.5,2.5\n", 2),
        )
        for flaw, line, status in flaws:
            path.write_text("".join([*above, line, *below]))
            ours = process([*COMMAND, *arguments], statuses=[status])[0]
            compare(f"The CSV with {flaw}", ours, "the clean file", clean[0], 1 / 1.5)


def cold_starts():
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(path := Path(folder, "table.csv"), decimals(5, 2), "%.4f", ",", header="x,y", comments="")
        theirs = process([sys.executable, "-c", peers.STATSMODELS_SCRIPT, path], 5)[0]
        importing = process([sys.executable, "-c", "import sympy"], 15)[0]
        typed = [f"{name}={','.join(map(str, decimals(5)))}" for name in "xy"]
        for work, data in (("Command, five typed rows", typed), ("Command, a file of five rows", [path])):
            ours = process([*COMMAND, "fit", "quadratic", *data], 15)[0]
            compare(f"{work}, cold start", ours, "pandas and statsmodels", theirs, 2)
            compare(f"{work}, cold start", ours, "`import sympy`", importing)


PARTS = {
    part.__name__: part
    for part in (small_fits, large_fits, tables, cross_check, curves, large_files, cold_starts)
}

if __name__ == "__main__":
    compileall.compile_dir(Path(exactfit.__file__).parent, quiet=1)  # as an installation does
    print(machine(), end="\n\n")
    header("Work", "exactfit", "Peer", "Times as fast", "Target", "")
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
