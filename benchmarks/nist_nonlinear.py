"""Direct fits of NIST's 27 nonlinear reference problems, from both starting points and from none.

EXACTFIT_REFERENCE=FOLDER python benchmarks/nist_nonlinear.py [NAME...]
"""

import os
import re
import sys
import time
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import exactfit

CERTIFIED_DIGITS = 11


@dataclass(frozen=True)
class Case:
    model: str
    data: dict
    starts: tuple
    certified: dict
    errors: dict
    rss: str


def read_case(path):
    text = path.read_text("ascii")
    model = re.search(r"^\s+((?:y|log\[y\])\s+=.*?\+\s+e)\s*$", text[text.index("Model:") :], re.M | re.S)[1]
    names, first, second, values, errors = zip(
        *re.findall(r"(b\d+) += +(\S+) +(\S+) +(\S+) +(\S+)", text), strict=True
    )
    header, *rows = (line.split() for line in text.rpartition("Data:")[2].strip().splitlines())
    return Case(
        " ".join(model.split()),
        dict(zip(header, map(list, zip(*rows, strict=True)), strict=True)),
        tuple(dict(zip(names, start, strict=True)) for start in (first, second)),
        dict(zip(names, values, strict=True)),
        dict(zip(names, errors, strict=True)),
        re.search(r"Residual Sum of Squares: +(\S+)", text)[1],
    )


def matching_digits(value, certified):
    """Minus the logarithm of the relative error, up to the digits that NIST certifies."""
    if not value.defined:
        return 0.0
    error = abs(Decimal(value.decimal(20)) / Decimal(certified) - 1)
    return min(CERTIFIED_DIGITS, float(-error.log10()))


def measure(case, start):
    """Matching digits of the worst parameter and of the RSS, and the seconds that all the output took."""
    began = time.perf_counter()
    fit = exactfit.fit(case.model, case.data, direct=True, start=start)
    if not fit.to_dict()["check"]["ok"]:
        return 0.0, 0.0, time.perf_counter() - began
    seconds = time.perf_counter() - began
    worst = min(matching_digits(fit.params[name], value) for name, value in case.certified.items())
    return worst, matching_digits(fit.stat("rss"), case.rss), seconds


def matched(digits):
    return f"{sum(each >= 10 for each in digits)} of {len(digits)}"


def main(names):
    files = sorted(Path(os.environ["EXACTFIT_REFERENCE"], "nist", "nonlinear").glob("*.dat"))
    started, unaided = [], []
    print(f"{'digits:':10}{'start 1':>18}{'start 2':>18}{'RSS with no start':>20}")
    for path in (path for path in files if not names or path.stem in names):
        case = read_case(path)
        first, second, alone = (measure(case, start) for start in (*case.starts, None))
        started += [first, second]
        unaided.append(alone)
        cells = ((first[0], first[2]), (second[0], second[2]), alone[1:])
        print(
            f"{path.stem:10}" + "".join(f"{digits:11.1f} {seconds:4.1f} s" for digits, seconds in cells),
            flush=True,
        )
    digits, _rss, seconds = zip(*started, strict=True)
    print(f"From NIST's starts: {matched(digits)} proved, with every parameter right to 10 digits.")
    print(f"  Fewest digits: {min(digits):.1f}. Slowest: {max(seconds):.1f} s.")
    digits, rss, seconds = zip(*unaided, strict=True)
    print(f"With no start: {matched(rss)} proved, with the certified RSS. Slowest: {max(seconds):.1f} s.")
    print(f"  {matched(digits)} also have NIST's own order and signs of the parameters.")


if __name__ == "__main__":
    main(sys.argv[1:])
