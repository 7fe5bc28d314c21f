"""exactfit beside its peers, in one run:  python benchmarks/run.py"""

import compileall
import sys
import tempfile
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
    process,
    random,
    row,
    seconds,
    shown,
)

import exactfit

MILLION = 1_000_000


def compare(work, ours, peer, theirs, times_as_fast=None):
    """A target below 1 allows exactfit to be that much slower."""
    if theirs is None:
        return row(work, shown(ours), f"{peer} is not installed", "", "", "")
    ratio = theirs / ours
    target = "" if times_as_fast is None else f"{times_as_fast:.3g}×"
    met = "" if times_as_fast is None else "met" if ratio >= times_as_fast else "**missed**"
    return row(
        work,
        shown(ours),
        f"{peer} {shown(theirs)}",
        f"{ratio:.3g}×" if ratio < 999 else f"{ratio:,.0f}×",
        target,
        met,
    )


def polynomial(rows, terms, repeats):
    model = "y = " + " + ".join(f"b{k}*x^{k}" for k in range(terms))

    def work(data):
        return [value.exact for value in exactfit.fit(model, data).params.values()]

    return seconds(work, lambda: {name: decimals(rows).tolist() for name in "xy"}, repeats)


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
    compare(work, ours, "SymPy", peers.sympy_polynomial(1000, 4, 3), 100)
    compare(work, ours, "Maxima", peers.maxima_polynomial(1000, 4, 2))
    compare(work, ours, "PARI", peers.pari_fit(1000, 4, 200, polynomial=True))


def large_fits():
    make = table_maker(MILLION, 10)
    work, ours = "API, 1,000,000 × 10, with standard errors and R²", with_errors(make, 10)
    compare(work, ours, "statsmodels", peers.statsmodels_fit(make), 2)
    compare(work, ours, "PARI", peers.pari_fit(MILLION, 10, 1), 40)
    make = table_maker(5000, 100)
    work, ours = "API, 5,000 × 100, with standard errors", with_errors(make, 100)
    compare(work, ours, "PARI", peers.pari_fit(5000, 100, 3), 2)
    compare(work, ours, "statsmodels", peers.statsmodels_fit(make))
    make = table_maker(MILLION, 10, lambda *shape: random.normal(size=shape))
    work, theirs = "API, 1,000,000 × 10 of 17-digit floats", peers.statsmodels_fit(make)
    compare(work, with_errors(make, 10), "statsmodels", theirs, 1 / 8)
    compare(work + ', `floats="binary"`', with_errors(make, 10, floats="binary"), "statsmodels", theirs, 2)


def commands():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        script = [sys.executable, "-c", peers.STATSMODELS_SCRIPT, path]
        pandas.DataFrame(columns(*table_maker(MILLION, 10)())).to_csv(path, index=False, float_format="%.4f")
        (ours, memory), (theirs, their_memory) = (
            process([*COMMAND, "fit", linear_model(10), path], 9),
            process(script, 9),
        )
        work = "Command, CSV of 1,000,000 × 10, with summary and cross-check"
        compare(work, ours, "pandas and statsmodels", theirs, 2)
        share = memory / their_memory
        met = "met" if share <= 0.6 else "**missed**"
        row(
            "The same, peak memory",
            f"{memory:.0f} MiB",
            f"{their_memory:.0f} MiB",
            f"{share:.0%}",
            "60%",
            met,
        )
        np.savetxt(path, decimals(5, 2), "%.4f", ",", header="x,y", comments="")
        theirs, importing = process(script, 5)[0], process([sys.executable, "-c", "import sympy"], 15)[0]
        typed = [f"{name}={','.join(map(str, decimals(5)))}" for name in "xy"]
        for work, data in (("Command, five typed rows", typed), ("Command, a file of five rows", [path])):
            ours = process([*COMMAND, "fit", "quadratic", *data], 15)[0]
            compare(f"{work}, cold start", ours, "pandas and statsmodels", theirs, 2)
            compare(f"{work}, cold start", ours, "`import sympy`", importing, 1 / 1.3)


if __name__ == "__main__":
    compileall.compile_dir(Path(exactfit.__file__).parent, quiet=1)  # as an installation does
    print(machine(), end="\n\n")
    header("Work", "exactfit", "Peer", "Times as fast", "Target", "")
    for part in sys.argv[1:] or ("small_fits", "large_fits", "commands"):
        {"small_fits": small_fits, "large_fits": large_fits, "commands": commands}[part]()
