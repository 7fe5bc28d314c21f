"""Figures that are worked from other printed figures, here in floats and by the formulas of the courses."""

import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import exactfit
from exactfit.stats import durbin_watson

X = np.array([12, 15, 19, 23, 26, 31, 37])
Y = np.array([41.3, 47.9, 61.2, 66.4, 80.7, 88.1, 109.6])
FIT = exactfit.fit("linear", {"x": X, "y": Y})
SXX, SXY, SYY = (np.cov(X, Y) * 6).ravel()[[0, 1, 3]]

# The figures that are gone on from, none of them right; the figure that follows; its value.
FORMULAS = [
    ({"r": 0.9712}, "r2", 0.9712**2),
    ({"r2": 0.9312}, "r", 0.9312**0.5),
    ({"r2": 0.9312}, "f", 0.9312 / 0.0688 * 5),
    ({"r": 0.9712}, "f", 0.9712**2 / (1 - 0.9712**2) * 5),
    ({"r2": 0.9312}, "adj_r2", 1 - 0.0688 * 6 / 5),
    ({"b": 2.513}, "a", Y.mean() - 2.513 * X.mean()),
    ({"b": 2.513}, "rss", SYY - 2.513 * SXY),
    ({"b": 2.513}, "r", 2.513 * X.std() / Y.std()),
    ({"b": 2.513}, "elasticity(x)", 2.513 * X.mean() / Y.mean()),
    ({"sum(x*y)": 12733.1}, "b", (12733.1 - X.sum() * Y.mean()) / SXX),
    ({"sxy(x,y)": 1201.5, "sxy(x,x)": 455.1}, "b", 1201.5 / 455.1),
    ({"rss": 51.73}, "s", (51.73 / 5) ** 0.5),
    ({"rss": 51.73, "tss": 3111.1}, "r2", 1 - 51.73 / 3111.1),
    ({"s": 3.417}, "se(b)", 3.417 / SXX**0.5),
    ({"b": 2.513, "se(b)": 0.1917}, "t(b)", 2.513 / 0.1917),
    ({"t(b)": 3.117}, "p(b)", 2 * stats.t.sf(3.117, 5)),
    ({"t(b)": 13.17}, "f", 13.17**2),
    ({"b": 2.513, "margin(b)": 0.417}, "ci_low(b)", 2.513 - 0.417),
    ({"a": 9.713, "b": 2.513}, "predict(x=43)", 9.713 + 2.513 * 43),
    ({"a": 9.713, "b": 2.513}, "residual(2)", 47.9 - 9.713 - 2.513 * 15),
]


@pytest.mark.parametrize(
    ("given", "name", "value"), FORMULAS, ids=lambda each: each if isinstance(each, str) else ""
)
def test_a_figure_follows_from_those_before_it(given, name, value):
    *earlier, last = FIT.verify({**given, name: f"{value:.5f}"}).claims
    assert last.cause.uses == tuple(claim.name for claim in earlier)
    assert not any(claim.cause and last.name in claim.cause.uses for claim in earlier)


def test_a_rounded_r_is_named_and_not_the_fitted_values():
    r = round(np.corrcoef(X, Y)[0, 1], 2)
    record = FIT.verify({"r": r, "r2": f"{r * r:.3f}"}).to_dict()["claims"][1]["cause"]
    assert (record["kind"], record["uses"]) == ("intermediate-rounding", ["r"])


def test_a_formula_counts_only_where_it_holds():
    """F is t² for one regressor, and this fit has two."""
    fit = exactfit.fit("quadratic", {"x": X, "y": Y})
    assert fit.verify({"t(b)": "13.17", "f": f"{13.17**2:.3f}"}).claims[1].cause is None


def test_the_report_leads_with_the_first_mistake():
    right = f"{SXY / SXX:.4f}"
    b = float(right[:2] + right[3] + right[2] + right[4:])
    a = round(Y.mean() - b * X.mean(), 3)
    verdicts = FIT.verify({"a": a, "b": b, "rss": "77.777", "y(43)": f"{a + 43 * b:.2f}"})
    assert [claim.cause and claim.cause.kind for claim in verdicts.claims] == ["typo", "typo", None, "typo"]
    text = " ".join(verdicts.document().text().split())
    parts = [
        "The first mistake is in b.",
        "- b (misprint)",
        "- a (a consequence of b)",
        "43) (a consequence of b)",
        "- RSS: No cause",
    ]
    assert sorted(parts, key=text.index) == parts


def test_what_follows_from_an_unexplained_figure_has_a_kind_of_its_own():
    claims = FIT.verify({"rss": "51.73", "s2": "10.346"}).claims
    assert [claim.cause and claim.cause.kind for claim in claims] == [None, "follows"]


def test_a_slow_statistic_is_not_worked_out_for_every_guess(monkeypatch):
    calls, original = [], durbin_watson.dw_probability
    monkeypatch.setattr(durbin_watson, "dw_probability", lambda *given: calls.append(1) or original(*given))
    fit = exactfit.fit("linear", {"x": X, "y": Y})
    assert not any(claim.verdict != "wrong" for claim in fit.verify("b=2.913; rss=51.73; p_dw=0.1234").claims)
    assert 1 <= len(calls) <= 3


@pytest.fixture
def benchmarks(monkeypatch):
    folder = Path(__file__).parents[2] / "benchmarks"
    monkeypatch.syspath_prepend(folder)
    yield lambda name: runpy.run_path(str(folder / name))
    sys.modules.pop("students", None)


def test_simulated_students_are_told_their_own_mistakes(benchmarks):
    """So small a class may fall a little short of the figures in the docs."""
    wrong, named, true = (each.total() for each in benchmarks("causes.py")["measure"](range(5000, 5025)))
    assert wrong > 80 and named >= 0.8 * wrong and true >= 0.93 * named


def test_a_wrong_figure_does_not_pass_by_another_reading(benchmarks):
    assert benchmarks("planted.py")["measure"](range(5000, 5010)) == {"caught": 100}


def test_a_pasted_table_of_the_data_beside_a_wrong_figure():
    table = "x\ty\n" + "\n".join(f"{x}\t{y}" for x, y in zip(X, Y, strict=True))
    assert FIT.verify(f"{table}\nb = 77.7").claims[-1].verdict == "wrong"
