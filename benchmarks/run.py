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
    in_turn,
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

    return seconds(work, make, 2)


def small_fits():
    ours, maxima, sympy, pari = in_turn(
        partial(polynomial, 10, 3, 300),
        partial(peers.maxima_polynomial, 10, 3, 100),
        partial(peers.sympy_polynomial, 10, 3, 30),
        partial(peers.pari_fit, 10, 3, 20_000, polynomial=True),
    )
    compare(work := "API, 10 × 3, exact coefficients", ours, "Maxima", maxima, 2)
    compare(work, ours, "SymPy", sympy, 12)
    compare(work, ours, "PARI", pari)
    ours, from_text, sympy, pari = in_turn(
        partial(polynomial, 1000, 4, 50),
        partial(polynomial, 1000, 4, 50, str),
        partial(peers.sympy_polynomial, 1000, 4, 3),
        partial(peers.pari_fit, 1000, 4, 200, polynomial=True),
        rounds=9,
    )
    compare(work := "API, 1,000 rows, cubic, from lists", ours, "SymPy", sympy, 100)
    compare(work, ours, "Maxima", peers.maxima_polynomial(1000, 4, 2))
    compare(work, ours, "PARI", pari)
    compare("API, 1,000 rows, cubic, from text", from_text, "SymPy", sympy, 100)


def large_fits():
    def beside_statsmodels(rows, terms, draw=decimals, **options):
        make = table_maker(rows, terms, draw)
        return in_turn(partial(with_errors, make, terms, **options), partial(peers.statsmodels_fit, make))

    ours, theirs = beside_statsmodels(MILLION, 10)
    compare(work := "API, 1,000,000 × 10, with standard errors and R²", ours, "statsmodels", theirs, 2)
    compare(work, ours, "PARI", peers.pari_fit(MILLION, 10, 1), 40)
    ours, theirs = beside_statsmodels(5000, 100)
    compare(work := "API, 5,000 × 100, with standard errors", ours, "PARI", peers.pari_fit(5000, 100, 3), 2)
    compare(work, ours, "statsmodels", theirs, 1)
    for floats, suffix, target in (("decimal", "", 1), ("binary", ', `floats="binary"`', 2)):
        ours, theirs = beside_statsmodels(
            MILLION, 10, lambda *shape: random.normal(size=shape), floats=floats
        )
        compare(f"API, 1,000,000 × 10 of 17-digit floats{suffix}", ours, "statsmodels", theirs, target)


def tables():
    def printing(kind):
        def work(data):
            fit = exactfit.fit(linear_model(data[0].shape[1]), columns(*data))
            return (fit.table(kind) if kind else fit.summary()).text()

        return work

    make = table_maker(200, 51)
    ours, summary = in_turn(*(partial(seconds, printing(kind), make, 1) for kind in ("correlations", None)))
    compare("API, the table of correlations, 200 × 50", ours, "its own summary", summary, 1 / 10)
    make = table_maker(100_000, 2)
    work, ours = "API, the table of residuals, 100,000 rows", seconds(printing("residuals"), make, 1)
    compare(work, ours, "pandas and statsmodels", peers.residual_table(make), within=5)
    with tempfile.TemporaryDirectory() as folder:
        pandas.DataFrame(columns(*table_maker(200, 51)())).to_csv(
            path := Path(folder, "table.csv"), index=False
        )
        command = [*COMMAND, "fit", linear_model(51), path]
        ours, summary = in_turn(
            *(partial(process, command + more, 1) for more in (["--table=correlations"], []))
        )
        compare(
            "Command, the table of correlations, 200 × 50", ours[0], "its own summary", summary[0], 1 / 10
        )
        pandas.DataFrame(columns(*make())).to_csv(path, index=False)
        ours = process([*COMMAND, "fit", linear_model(2), path, "--table=residuals"])[0]
        compare("Command, the table of residuals, 100,000 rows", ours, "", None, within=5)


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


def variants(lines):
    """The clean file as users also save it, each with the command's options and its exit status."""

    def with_line(line):
        return "".join([*lines[: MILLION // 2], line, *lines[MILLION // 2 :]]).encode()

    yield "a comment in its middle", with_line("# second run\n"), [], 0
    yield "one short row, until refused", with_line("1.5,2.5\n"), [], 2
    yield "one bad cell, until refused", with_line("1," * 9 + "1o\n"), [], 2
    yield "a mark that `--missing` names", with_line("1," * 9 + "lost\n"), ["--missing", "lost"], 0
    yield "`--range`", with_line(""), ["--range", f"1:{MILLION}"], 0
    quoted = ('"' + line[:-1].replace(",", '","') + '"\n' for line in lines)
    yield "every cell in quotes", "".join(quoted).encode(), [], 0
    aligned = ("".join(cell.rjust(10) for cell in line[:-1].split(",")) + "\n" for line in lines)
    yield "aligned columns", "".join(aligned).encode(), [], 0
    labelled = "город," + "Тверь,".join(lines) + "Итого" + ",1" * 10
    russian = labelled.replace(",", ";").replace(".", ",").replace("\n", "\r\n")
    yield "decimal commas, labels and totals, in Windows-1251", russian.encode("cp1251"), [], 0


def large_files():
    peer = "pandas and statsmodels"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        pandas.DataFrame(columns(*table_maker(MILLION, 10)())).to_csv(path, index=False, float_format="%.4f")
        command = [*COMMAND, "fit", linear_model(10), path]
        (clean, memory), (theirs, their_memory) = in_turn(
            partial(process, command, 1),
            partial(process, [sys.executable, "-c", peers.STATSMODELS_SCRIPT, path], 1),
            rounds=9,
        )
        compare("Command, CSV of 1,000,000 × 10, with summary and cross-check", clean, peer, theirs, 2)
        share, sizes = memory / their_memory, (f"{memory:.0f} MiB", f"{their_memory:.0f} MiB")
        row("The same, peak memory", *sizes, f"{share:.0%}", "60%", outcome(share <= 0.6))
        for feature, content, options, status in variants(path.read_text().splitlines(keepends=True)):
            (other := Path(folder, "other.csv")).write_bytes(content)
            ours, clean = in_turn(
                partial(process, [*command[:-1], other, *options], 1, [status]),
                partial(process, command, 1),
                rounds=3,
            )
            compare(f"The CSV with {feature}", ours[0], "the clean file", clean[0], 1 / 1.5)


def cold_starts():
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(path := Path(folder, "table.csv"), decimals(5, 2), "%.4f", ",", header="x,y", comments="")
        typed = [f"{name}={','.join(map(str, decimals(5)))}" for name in "xy"]
        commands = (
            [sys.executable, "-c", peers.STATSMODELS_SCRIPT, path],
            [sys.executable, "-c", "import sympy"],
            *([*COMMAND, "fit", "quadratic", *data] for data in (typed, [path])),
        )
        runs = in_turn(*(partial(process, command, 1) for command in commands), rounds=9)
    theirs, importing, *ours = (time for time, _memory in runs)
    for data, time in zip(("five typed rows", "a file of five rows"), ours, strict=True):
        compare(f"Command, {data}, cold start", time, "pandas and statsmodels", theirs, 2)
        compare(f"Command, {data}, cold start", time, "`import sympy`", importing)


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
