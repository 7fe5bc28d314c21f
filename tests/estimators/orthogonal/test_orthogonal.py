"""Lines with errors in both variables, against singular vectors and a direct minimisation."""

import json
import pickle
import re
import subprocess

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.optimize import least_squares

import exactfit
from exactfit.check import cross_check
from exactfit.cli import main
from exactfit.explain import formulas as f
from exactfit.explain.evaluation import evaluated
from exactfit.explain.steps import Chain, Plot, Table
from exactfit.numbers.value import Value

DATA = {"x": [1.0, 2.1, 2.9, 4.2, 5.1], "y": [1.3, 2.9, 7.4, 6.9, 11.4], "s": [1, 2, 1, 2, 4]}
X, Y, S = map(np.array, DATA.values())
DEMING = {"sigma": 0.3, "sigma_x": 0.1}
CASES = {
    "plain": ("y = a + b*x", {}),
    "deming": ("y = a + b*x", DEMING),
    "by row": ("y = a + b*x", {"sigma": "s", "sigma_x": "2*s"}),
    "weights": ("y = a + b*x", {"weights": "1/s"}),
    "origin": ("y = b*x", DEMING),
    "point": ("y = 3 - b*(x - 2)/2", {}),
    "logarithms": ("ln(y) = a + b*ln(x)", {"sigma": "y/10", "sigma_x": "x/5"}),
    "counts": ("y = a + b*x", {**DEMING, "counts": "s"}),
    "renamed": ("y = a*(x - b)", {"sigma": "s"}),
}


def orthogonal(model="y = a + b*x", data=DATA, **options):
    return exactfit.fit(model, data, loss="orthogonal", **options)


def fit_of(case):
    model, options = CASES[case]
    return orthogonal(model, **options)


def floats(fit):
    return [float(value) for value in fit.params.values()]


def singular_line(xs, ys, weights, stretch, centred):
    """Slope, intercept and least sum, from the last singular vector of the points with x stretched."""
    mp = mpmath.mp.clone()
    mp.dps = 50
    x0, y0 = (mp.fdot(weights, each) / sum(weights) * centred for each in (xs, ys))
    rows = zip(xs, ys, map(mp.sqrt, weights), strict=True)
    _left, sizes, right = mp.svd_r(mp.matrix([[w * (x - x0) * stretch, w * (y - y0)] for x, y, w in rows]))
    assume(sizes[0] - sizes[1] > 1e-9 and abs(right[1, 1]) > 1e-9)
    slope = -right[1, 0] / right[1, 1] * stretch
    return mp, slope, y0 - slope * x0, sizes[1] ** 2


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.integers(-9, 9), st.integers(-99, 99), st.sampled_from([1, 2, 4])),
        min_size=2,
        max_size=9,
    ),
    st.sampled_from([1, 2, 5]),
    st.booleans(),
)
def test_the_line_is_the_first_principal_axis(rows, stretch, centred):
    xs, ys, errors = map(list, zip(*rows, strict=True))
    mp, slope, intercept, least = singular_line(xs, ys, [1 / s**2 for s in errors], stretch, centred)
    data = {"x": xs, "y": ys, "s": errors}
    fit = orthogonal("y = a + b*x" if centred else "y = b*x", data, sigma="s", sigma_x=f"s/{stretch}")
    found = [fit.params["b"], fit.params["a"] if centred else Value.of(0), fit.stat("ssd")]
    for value, expected in zip(found, (slope, intercept, least), strict=True):
        assert mp.almosteq(mp.mpf(value.decimal(30)), expected, 1e-28, 1e-28)
    assert fit.check().ok is True


@pytest.mark.parametrize(
    ("case", "x", "y", "along_x", "along_y", "line"),
    [
        ("deming", X, Y, 0.1, 0.3, lambda x, a, b: a + b * x),
        ("weights", X, Y, S**0.5, S**0.5, lambda x, a, b: a + b * x),
        ("point", X, Y, 1, 1, lambda x, b: 3 - b * (x - 2) / 2),
        ("logarithms", np.log(X), np.log(Y), 0.2, 0.1, lambda x, a, b: a + b * x),
        ("renamed", X, Y, S, S, lambda x, a, b: a * (x - b)),
    ],
)
def test_it_is_the_minimum_over_the_true_points_too(case, x, y, along_x, along_y, line):
    def errors(unknowns):
        true, parameters = unknowns[:5], unknowns[5:]
        return np.concatenate([(x - true) / along_x, (y - line(true, *parameters)) / along_y])

    fit = fit_of(case)
    start = [*x, *np.sign(floats(fit))]
    best = least_squares(errors, start, jac="3-point", xtol=1e-15, ftol=1e-15, gtol=1e-15)
    assert floats(fit) == pytest.approx(best.x[5:], rel=1e-6)
    assert float(fit.stat("chi2")) == pytest.approx(2 * best.cost)


def test_exchanging_the_variables_gives_the_same_line():
    slope = orthogonal(**DEMING).params["b"]
    assert orthogonal("x = a + b*y", sigma=0.1, sigma_x=0.3).params["b"] * slope == 1


def test_special_lines_are_exact():
    assert floats(orthogonal(data={"x": [-2, 0, 2], "y": [1, 0, 1]})) == [2 / 3, 0]
    fit = orthogonal("ln(y) = a + b*ln(x)", {"x": [1, 2, 3], "y": [2, 8, 18]})
    assert [value.exact for value in (*fit.params.values(), fit.stat("ssd"))] == [sympy.log(2), 2, 0]
    far = orthogonal(data={"x": [10**40 + x for x in (0, 1, 3)], "y": [0, 3, 1]})
    assert far.params["b"].exact == 1  # the spreads are equal
    assert far.check().ok is True


@pytest.mark.parametrize(
    ("model", "data", "options", "cause"),
    [
        ("linear", {"x": [3, 3, 3], "y": [1, 2, 4]}, {}, "vertical, x = 3"),
        ("linear", {"x": [0, 1, 0], "y": [-2, 0, 2]}, {}, "vertical, x = 1/3"),
        ("y = b*x", {"x": [1, 0], "y": [0, 2]}, {}, "vertical, x = 0"),
        ("linear", {"x": [2, 2, 0, 0], "y": [1, -1, 1, -1]}, {}, r"undetermined.*\(1; 0\)"),
        ("linear", {"x": [1, 1, 0, 0], "y": [3, 0, 3, 0]}, DEMING, "undetermined"),
        ("y = a + b*x", DATA, {"sigma": "s", "sigma_x": 1}, "row 2.* is 2, but 1 in the first row"),
        ("ln(y) = a + b*x", DATA, DEMING, "row 2.*closed form"),
        ("y = a + b*x", DATA, {"sigma": 1, "sigma_x": "s - 1"}, "row 1.*not positive"),
        ("y = a + b*x", DATA, {"sigma_x": 1}, "give sigma"),
        ("y = a + b*x", DATA, {"constraints": "a = 0"}, "through a given point"),
        ("x^2 = a + b*x", None, {"over": "x=0..1"}, "table"),
        *(
            (model, DATA, {}, "straight line")
            for model in ("y = a + b*x + c*s", "y = a*x + b*x^2", "y = a", "y = a*x^b", "y/x = a + b*x",
                          "y = a*x + 2*b*x")
        ),
        *(
            (model, DATA, {"params": names}, "straight line")
            for model, names in (("y = a + 2*x", "a"), ("y = b*x + s", "b"), ("y = a + b*x + x^2", "a,b"))
        ),
    ],
)  # fmt: skip
def test_a_refusal_names_its_cause(model, data, options, cause):
    with pytest.raises(exactfit.ExactFitError, match=cause):
        orthogonal(model, data, **options)


def test_errors_of_x_are_never_ignored():
    with pytest.raises(exactfit.OptionError, match="orthogonal"):
        exactfit.fit("y = a + b*x", DATA, **DEMING)


@pytest.mark.parametrize("case", ["deming", "origin", "logarithms"])
def test_the_check_fails_every_other_line(case):
    fit = fit_of(case).statistics.estimate
    assert cross_check(fit).ok is True
    tiny = Value.of(10) ** -40
    others = [
        fit.counterpart.particular,
        fit.with_slope(fit.slope + tiny),
        [fit.particular[0] + tiny, *fit.particular[1:]],
        fit.with_slope(fit.stationary_slope(fit.ratio, -1)),
    ]
    assert [cross_check(fit.at(each)).ok for each in others] == [False] * 4
    fit.rss += tiny
    assert cross_check(fit).ok is False


def test_what_does_not_apply_says_why():
    fit = fit_of("plain")
    assert all("both variables" in fit.stat(name).reason for name in ("se(b)", "f", "s", "ci_low(x=1)", "dw"))
    assert "orthogonal" in exactfit.fit("y = a + b*x", DATA).stat("ssd").reason


@pytest.mark.parametrize("loss", ["orthogonal", "absolute"])
def test_r_is_that_of_the_data(loss):
    fit = exactfit.fit("linear", {"x": X, "y": -Y}, loss=loss)
    assert float(fit.stat("r")) == pytest.approx(np.corrcoef(X, -Y)[0, 1])


def deming_slope(ratio, side=1):
    (sxx, sxy), (_syx, syy) = np.cov(X, Y)
    return sorted(np.roots([sxy, ratio * sxx - syy, -ratio * sxy]))[side > 0]


@pytest.mark.parametrize(
    ("slope", "cause"),
    [
        (np.polyfit(X, Y, 1)[0], "least-squares fit."),
        (1 / np.polyfit(Y, X, 1)[0], "exchanged"),
        (Y.std() / X.std(), "reduced major axis"),
        (deming_slope(9, -1), "farthest"),
        (deming_slope(1), "taken as equal"),
        (deming_slope(1 / 9), "upside down"),
        (deming_slope(3), "ratio of the standard deviations was used"),
    ],
)
def test_another_line_is_recognised(slope, cause):
    verdicts = fit_of("deming").verify(f"a={Y.mean() - slope * X.mean():.4f}; b={slope:.4f}").to_dict()
    intercept, slope = (claim["cause"] for claim in verdicts["claims"])
    assert cause in slope["text"] and (cause in intercept["text"] or intercept["uses"] == ["b"])


def test_an_intercept_from_a_rounded_slope_is_recognised():
    slope = round(deming_slope(9), 2)
    verdicts = fit_of("deming").verify(f"a={Y.mean() - slope * X.mean():.4f}; b={slope}")
    assert f"computed from b = {slope}" in json.dumps(verdicts.to_dict())


def test_a_key_takes_the_options(tmp_path, capsys):
    slope = deming_slope(9)
    problem = 'id = "1"\nmodel = "linear"\nloss = "orthogonal"\nsigma = 0.3\nsigma_x = 0.1'
    problem += f'\nanswer = "b={slope:.5f}"'
    data = f"data = {{x = {DATA['x']}, y = {DATA['y']}}}"
    (tmp_path / "key.toml").write_text(f"format = 1\n[[problem]]\n{problem}\n{data}\n")
    assert main(["verify", str(tmp_path / "key.toml")]) == 0, capsys.readouterr()
    assert floats(pickle.loads(pickle.dumps(orthogonal(sigma=[3] * 5, sigma_x=[1] * 5))))[1] == pytest.approx(
        slope
    )


@pytest.mark.parametrize("case", CASES)
def test_the_printed_numbers_give_the_printed_results(case):
    steps = {step.kind: step.blocks for step in fit_of(case).derive().steps}
    worked = [each for each in steps["solution"] if isinstance(each, Chain) and len(each.members) > 3]
    assert worked
    for each in worked:
        as_printed = {
            number: sympy.Rational(number.name) for m in each.members for number in m.atoms(f.Rounded)
        }
        numbers, result = (float(evaluated(member, as_printed)) for member in each.members[2:4])
        assert numbers == pytest.approx(result, rel=1e-5)
    (table,) = (block for block in steps["sums"] if isinstance(block, Table))
    for column in (-3, -2, -1):
        *cells, total = (float(str(row[column]).lstrip("_")) for row in (*table.rows, *table.footer))
        assert sum(cells) == pytest.approx(total, rel=1e-4)
    (plot,) = (block for block in steps["answer"] if isinstance(block, Plot))
    assert [series.kind for series in plot.series if series.kind != "bars"] == ["points", "curve", "curve"]


@pytest.mark.parametrize(("case", "lang"), [("by row", "ru"), ("logarithms", "en")])
def test_the_latex_compiles_within_the_page(case, lang, program, tmp_path):
    document = fit_of(case).derive(lang=lang)
    assert bool(re.search(r"\b(?:the|and|of|is)\b", document.text())) == (lang == "en")
    (tmp_path / "solution.tex").write_text(document.latex(), "utf-8")
    command = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "solution.tex"]
    assert b"Overfull" not in subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout


def test_counts_are_repeated_rows():
    counted, repeated = fit_of("counts"), orthogonal(data={"x": X.repeat(S), "y": Y.repeat(S)}, **DEMING)
    assert all(counted.stat(name) == repeated.stat(name) for name in ("a", "b", "ssd", "n"))
    assert counted.check().ok is True


@pytest.mark.parametrize(("places", "level"), [(1, "exactly"), (17, "to 50 digits")])
def test_the_check_is_exact_while_the_fractions_are_short(places, level):
    x, noise, s = np.random.default_rng(0).uniform(1, 9, (3, 500))
    data = {"x": x, "y": 2 * x + noise, "s": s.round(places)}
    check = exactfit.fit("y = a + b*x", data, loss="orthogonal", sigma="s", sigma_x="s").check()
    assert check.ok and level in check.proofs[0].text
