"""Every feature at a textbook's size, and at ten and a thousand times that.

    python benchmarks/features.py [WORD]

The API is timed in a running process, to the digits or the text. The command's time is less its
start-up. WORD picks the rows whose name holds it.
"""

import compileall
import io
import sys
import tempfile
from contextlib import redirect_stdout
from functools import partial
from itertools import combinations_with_replacement
from pathlib import Path

import answer_key
import classes
import numpy as np
import pandas
import polars
from measuring import (
    COMMAND,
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
from exactfit.cli import main

SIZES = (30, 300, 30_000)
LINE, PARABOLA = "y = a + b*x", "y = a + b*x + c*x^2"


def table(rows):
    return {
        **power_law(rows),
        "z": decimals(rows, low=1, high=20),
        "sd": np.round(random.uniform(0.1, 2, rows), 2),
    }


def survey(rows):
    """The table with categories, counts, dates and computed sigmas."""
    return {
        **table(rows),
        "soil": random.permutation(np.resize(["clay", "loam", "sand"], rows)),
        "plot": random.permutation([f"p{row % min(60, rows // 5)}" for row in range(rows)]),
        "s": random.uniform(0.1, 2, rows),
        "f": random.integers(1, 4, rows),
        "day": np.datetime64("1950-01-01") + np.arange(rows),
    }


def fitting(model, *flags, **options):
    """The call whose digits are timed, and the same work as the command's arguments."""

    def call(data):
        fit = exactfit.fit(model, data, **options)
        return [value.decimal(15) for value in (*fit.params.values(), fit.stat("rss")) if value.defined]

    return call, ["fit", model, *flags]


def deriving(method, model=PARABOLA, detail="normal"):
    arguments = ["derive", model, "--method", method, "--detail", detail]
    return lambda data: exactfit.fit(model, data).derive(method=method, detail=detail).latex(), arguments


def asking(model, *names):
    def call(data):
        fit = exactfit.fit(model, data)
        return [fit.stat(name).decimal(15) for name in names]

    return call, ["fit", model, *(f"--stat={name}" for name in names)]


def tabling(model, kind):
    return lambda data: exactfit.fit(model, data).table(kind).text(), ["fit", model, "--table", kind]


def by_course(course, model):
    arguments = ["derive", model, "--course", course]
    return lambda data: exactfit.fit(model, data).derive(course=course).latex(), arguments


def wrong_claims(data):
    return exactfit.fit(LINE, data).verify({"a": "5.1234", "b": "0.6543", "r2": "0.8765"}).to_dict()


FEATURES = {
    "parabola": fitting(PARABOLA),
    "polynomial of degree 10": fitting("poly:10"),
    "a + b/x": fitting("hyperbolic"),
    "a + b·ln x": fitting("logarithmic"),
    "a·x^b": fitting("power"),
    "a·x/(b + x)": fitting("y = a*x/(b + x)"),
    "a + b·sin x + c·cos x": fitting("y = a + b*sin(x) + c*cos(x)"),
    "rank: 1, ln x, ln 3x": fitting("y = a + b*ln(x) + c*ln(3x)"),
    "weights 1/sd²": fitting(LINE, "--weights", "1/sd^2", weights="1/sd^2"),
    "a constraint": fitting(PARABOLA, "--constraint", "y(1) = 5", constraints="y(1) = 5"),
    "`--direct`": fitting("power", "--direct", direct=True),
    "`--loss absolute`": fitting(LINE, "--loss", "absolute", loss="absolute"),
    "`--loss orthogonal`": fitting(LINE, "--loss", "orthogonal", loss="orthogonal"),
    "a breakpoint and a known constant": fitting(
        "y = a + b*x + c*max(x - k, 0)", "--constant", "k=8.5", constants={"k": "8.5"}
    ),
    "lags": fitting("diff(ln(y)) = a + b*lag(y) + c*x"),
    "robust and propagated errors, x from y": asking("power", "se_hc3(b)", "se(a/b)", "se_inverse(y=12)"),
    "restrictions and Chow's test": asking(PARABOLA, "p_f(b=1,c=0)", "p_chow(15)"),
    "every statistic, as JSON": (
        lambda data: exactfit.fit("power", data).to_dict(),
        ["fit", "power", "--json"],
    ),
    "`--table diagnostics`, a line": tabling(LINE, "diagnostics"),
    "`--table diagnostics`, a·x^b": tabling("power", "diagnostics"),
    "`--digits 1000`": (
        lambda data: exactfit.fit(LINE, data).summary(1000).text(),
        ["fit", LINE, "--digits", "1000"],
    ),
    "`--table influence`": tabling(LINE, "influence"),
    "`--table factors`": tabling("y ~ x + z", "factors"),
    "compare": (lambda data: repr(exactfit.compare(data)), ["compare"]),
    **{f"derive, {method}": deriving(method) for method in ("calculus", "cramer", "gauss", "matrix", "qr")},
    "derive, centered, in full": deriving("centered", LINE, "full"),
    **{f"course {course}": by_course(course, LINE) for course in ("algebra", "statistics")},
    **{f"course {course}": by_course(course, "power") for course in ("econometrics", "lab")},
    "verify, three wrong figures": (
        wrong_claims,
        ["verify", LINE, "--claim=a=5.1234", "--claim=b=0.6543", "--claim=r2=0.8765"],
    ),
}
SURVEY_FEATURES = {
    "an R formula with a category": fitting("y ~ x*soil + log(z)"),
    "`--counts`, `--where` and `--drop`": fitting(
        LINE, "--counts=f", "--where=soil != clay", "--drop=3", counts="f", where="soil != clay", drop=3
    ),
    "`--table influence`, up to 60 levels": tabling("y ~ x + plot", "influence"),
    "`--table diagnostics`, up to 60 levels": tabling("y ~ x + plot", "diagnostics"),
    "`--loss absolute`, sigmas of 17 digits": fitting(
        LINE, "--loss=absolute", "--sigma=s", loss="absolute", sigma="s"
    ),
    "dates": fitting("y = a + b*day"),
}
WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "tsv, decimal commas": lambda frame, path: frame.to_csv(path, index=False, sep="\t", decimal=","),
    "json": lambda frame, path: frame.to_json(path, orient="records"),
    "html": lambda frame, path: frame.to_html(path, index=False),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
}


def written(folder, rows, kind="csv", make=table):
    path = Path(folder, f"table.{kind.partition(',')[0]}")
    WRITERS[kind](pandas.DataFrame(make(rows)), path)
    return path


def repeats(rows):
    return 3 if rows < 1000 else 1


def features(folder, word):
    start_up = process([*COMMAND, "fit", "y = a", written(folder, 2), "--no-check"], 5)[0]
    header("Feature", *(f"{way}, {rows:,} rows" for way in ("API", "Command") for rows in SIZES))
    for name, (call, arguments) in (FEATURES | SURVEY_FEATURES).items():
        if word in name:
            make = survey if name in SURVEY_FEATURES else table
            api = [seconds(call, partial(make, n), repeats(n)) for n in SIZES]
            runs = [
                process([*COMMAND, *arguments, written(folder, n, make=make)], repeats(n), (0, 1))
                for n in SIZES
            ]
            row(name, *map(shown, api), *(shown(max(0, time - start_up)) for time, _ in runs))
    print(f"\nStart-up: {shown(start_up)}.\n")


def inputs(folder, word):
    header("A line from", *(f"{rows:,} rows" for rows in SIZES))
    makers = {kind: lambda n, kind=kind: written(folder, n, kind) for kind in WRITERS}
    makers |= {"pandas": lambda n: pandas.DataFrame(table(n)), "polars": lambda n: polars.DataFrame(table(n))}
    makers["typed points"] = lambda n: " ".join(
        f"({x}, {y})" for x, y in zip(*power_law(n).values(), strict=True)
    )
    for name, make in makers.items():
        if word in name:
            row(
                name,
                *(
                    shown(seconds(fitting(LINE)[0], lambda n=n, make=make: make(n), repeats(n)))
                    for n in SIZES
                ),
            )
    print()


def quietly(*arguments):
    with redirect_stdout(io.StringIO()):
        main(arguments)


def given_sums(regressors):
    columns = {name: random.integers(1, 99, 30) for name in ("y", *(f"x{j + 1}" for j in range(regressors)))}
    pairs = combinations_with_replacement(columns, 2)
    return {
        "n": 30,
        **{f"sum({name})": int(column.sum()) for name, column in columns.items()},
        **{f"sum({one}*{other})": int(columns[one] @ columns[other]) for one, other in pairs},
    }


def pasted_forecasts(count):
    """A fit, and a sentence for each forecast. Every third is wrong."""
    data = power_law(12)
    slope, intercept = np.polyfit(data["x"], data["y"], 1)
    sentences = (
        f"At x = {x} we get ŷ = {intercept + slope * x + 0.37 * (x % 3 == 0):.3f}." for x in range(count)
    )
    return exactfit.fit(LINE, data), " ".join(sentences)


def others(word):
    def end():
        return f"{random.integers(100, 400)}/100"

    cases = {
        "a·x^b on 100,000 rows, digits": (fitting("power")[0], lambda: table(100_000)),
        "polynomial of degree 10 on 100,000 rows": (fitting("poly:10")[0], lambda: table(100_000)),
        "Ax = b, 30 × 3": (lambda A: exactfit.lstsq(A[:, 1:], A[:, 0]).params, lambda: decimals(30, 4)),
        "symbols, 30 rows": (
            lambda data: exactfit.fit(LINE, data, symbols="k").params["b"].exact,
            lambda: {"x": decimals(30), "y": ["k", *decimals(29).tolist()]},
        ),
        "on an interval, sin x by a parabola, with summary and check": (
            lambda high: quietly("fit", "sin(x) = a + b*x + c*x^2", "--over", f"x=0..{high}"),
            end,
        ),
        "on an interval, √(1 + x²) by a line, with summary and check": (
            lambda high: quietly("fit", "sqrt(1 + x^2) = a + b*x", "--over", f"x=0..{high}"),
            end,
        ),
        **{
            f"given sums, {count} parameters": (
                lambda sums, count=count: exactfit.fit(linear_model(count), given=sums).summary().text(),
                partial(given_sums, count - 1),
            )
            for count in (2, 8)
        },
        **{
            f"verify, a text of {count:,} figures, a third of them wrong": (
                lambda pasted: repr(pasted[0].verify(pasted[1])),
                partial(pasted_forecasts, count),
            )
            for count in (10, 100, 1000)
        },
    }
    header("Work", "API")
    for name, (call, make) in cases.items():
        if word in name:
            row(name, shown(seconds(call, make, 3)))
    for model, course in (
        ("linear", "maths"),
        ("linear", "econometrics"),
        ("power", "maths"),
        ("Ax=b", "algebra"),
    ):
        if word in (name := f"exercise: all the files of 100 variants, {model}, {course}, by the command"):
            with tempfile.TemporaryDirectory() as folder:
                arguments = ["exercise", model, "--variants", "100", "--course", course, "-o", folder]
                row(name, shown(process([*COMMAND, *arguments], 1)[0]))
    for neat, data in ((True, "neat answers"), (False, "six models on measured data")):
        if word in (name := f"mark: 300 students, 25 variants, {data}, with notes, by the command"):
            with tempfile.TemporaryDirectory() as folder:
                files = Path(folder, "key.toml"), Path(folder, "class.csv")
                for file, text in zip(files, classes.simulated(300, neat=neat), strict=False):
                    file.write_text(text)
                row(name, shown(process([*COMMAND, "mark", *files, "--notes"], 1)[0]))
    if word in "answer key" and (time := answer_key.measure()) is not None:
        row("the 37 reference problems as one answer key, by the command", shown(time))


if __name__ == "__main__":
    compileall.compile_dir(Path(exactfit.__file__).parent, quiet=1)  # as an installation does
    print(machine(), end="\n\n")
    chosen = "".join(sys.argv[1:2])
    with tempfile.TemporaryDirectory() as scratch:
        features(scratch, chosen)
        inputs(scratch, chosen)
    others(chosen)
