"""The other tools, each timed on ready data and without its start-up. An absent one gives None."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import sympy
from measuring import decimals, seconds

STATSMODELS_SCRIPT = """
import sys, warnings, pandas, statsmodels.api as sm
warnings.simplefilter("ignore")
table = pandas.read_csv(sys.argv[1])
print(sm.OLS(table.pop("y"), sm.add_constant(table)).fit().summary())
"""
SCIPY_SCRIPT = """
import sys, pandas, scipy.optimize
table = pandas.read_csv(sys.argv[1])
print(scipy.optimize.curve_fit(lambda x, a, b: a * x**b, table["x"], table["y"]))
"""


def _integers(array):
    return np.rint(array * 10_000).astype(np.int64)


def sympy_polynomial(rows, terms, repeats):
    def make():
        x, y = ([sympy.Rational(int(n), 10_000) for n in _integers(decimals(rows))] for _ in "xy")
        return sympy.Matrix([[point**k for k in range(terms)] for point in x]), sympy.Matrix(y)

    return seconds(lambda system: system[0].solve_least_squares(system[1]), make, repeats)


def statsmodels_fit(make):
    import statsmodels.api as sm

    return seconds(lambda data: sm.OLS(data[1], data[0]).fit().bse, make, 2)


def residual_table(make):
    import pandas
    import statsmodels.api as sm

    def work(data):
        design, y = data
        fit = sm.OLS(y, design).fit()
        found = {"fitted": fit.fittedvalues, "residual": fit.resid, "error": 100 * abs(fit.resid / y)}
        return pandas.DataFrame({"x": design[:, 1], "y": y, **found}).to_string()

    return seconds(work, make, 1)


def scipy_power(make):
    from scipy.optimize import curve_fit

    return seconds(lambda data: curve_fit(lambda x, a, b: a * x**b, data["x"], data["y"]), make)


def _last_number(program, script, *options):
    if shutil.which(program) is None:
        return None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "script")
        path.write_text(script)
        done = subprocess.run(
            [program, *options, str(path)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=True,
        )
    return float(done.stdout.rpartition("SECONDS")[2].split()[0].replace(" ", ""))


def maxima_polynomial(rows, terms, repeats):
    def matrix():
        return "matrix(" + ",".join(f"[{x}/10000,{y}/10000]" for x, y in _integers(decimals(rows, 2))) + ")"

    names = [f"b{k}" for k in range(terms)]
    model = "y=" + "+".join(f"{name}*x^{k}" for k, name in enumerate(names))
    script = f"""load(lsquares)$ tables: [{",".join(matrix() for _ in range(repeats))}]$
        start: elapsed_real_time()$
        for M in tables do lsquares_estimates(M, [x,y], {model}, [{",".join(names)}])$
        print(concat("SEC", "ONDS"), float((elapsed_real_time() - start)/{repeats}))$"""
    return _last_number("maxima", script, "--very-quiet", "--batch")


def pari_fit(rows, terms, repeats, polynomial=False):
    """The normal equations, on integers that PARI has drawn itself."""
    draw = "random(2000001) - 1000000"
    entry = "x[i]^(j-1)" if polynomial else f"if(j == 1, 10000, {draw})"
    script = f"""setrand(getwalltime()); spent = 0;
        {{for(k = 1, {repeats},
            x = vector({rows}, i, {draw}); A = matrix({rows}, {terms}, i, j, {entry});
            y = vectorv({rows}, i, {draw});
            start = getwalltime(); T = A~; matsolve(T * A, T * y); spent += getwalltime() - start)}}
        printf("SECONDS %.6f\\n", spent / 1000 / {repeats}); quit"""
    return _last_number("gp", script, "-q", "-s", "4G")
