"""A test worked out, and the table of diagnostics."""

from dataclasses import replace

import pytest
from explain.derivation.reader import Reader, chains_of
from render.tex_log import faults_of

import exactfit
from exactfit.explain import formulas as f
from exactfit.explain.diagnostics import DIAGNOSTICS, Diagnostic
from exactfit.explain.evaluation import evaluated
from exactfit.i18n import _
from exactfit.render import Document
from exactfit.stats.heteroscedasticity import WHITE
from exactfit.stats.hypotheses import Decision

DATA = {
    "x": [1, 2, 2, 4, 5, 6, 7, 7, 9, 10, 11, 12],
    "y": [2.9, 5.1, 5.2, 8.7, 11.5, 12.2, 16.1, 13.6, 20.9, 18.4, 26.3, 21.8],
}
NAMES = [
    "f(a=1,b=2)", "f(y(3)=7)", "t(b=2)", "chow(5)", "lack_of_fit", "reset", "bp", "white", "gq(x,drop=2)",
    "spearman(x)", "spearman(y)", "bg(2)", "acf(1)", "turning_points", "jb", "rs", "partial_f(b)",
]  # fmt: skip


def said(document):
    return " ".join(document.text().split())


@pytest.mark.parametrize(("model", "options"), [("linear", {}), ("y = a*x^b", {"weights": "1/x"})])
def test_every_line_is_true_and_can_be_repeated_from_the_printed_numbers(model, options):
    fit = exactfit.fit(model, DATA, **options)
    steps = fit.derive(stats=NAMES, detail="brief").steps
    tests = [step for step in steps if step.kind == "hypothesis"]
    assert len(tests) == len(NAMES)
    reader = Reader(fit, steps)
    reader.steps = [step for step in steps if step.kind != "hypothesis"]
    reader.read_all()
    for step in tests:
        for chain in (chain for block in step.blocks for chain in chains_of(block)):
            if set(chain.relations) <= {"=", "≈"}:  # the tests reuse their letters
                reader.known[chain.members[0]] = reader.value(chain.members[-1])
                numbers = [
                    float(evaluated(each, {}, as_printed=True)) for each in chain.members if f.is_number(each)
                ]
                assert numbers == pytest.approx([numbers[-1]] * len(numbers), rel=2e-4)
            reader.read(chain)


def test_a_step_has_hypothesis_statistic_table_value_p_and_decision():
    text = said(exactfit.fit("linear", DATA).derive(stats=["p_gq(x)", "gq(x)", "gq_crit(x)", "jb"]))
    parts = [
        "H₀ that the errors have the same", "GQ(x) = (RSS₂/df₂)/(RSS₁/df₁)", "4 and 4 degrees of freedom",
        "F_crit ≈ 6.38823", "p_GQ(x) ≈", "we reject H₀: the variance grows with x", "χ²_crit ≈ 5.99146",
        "we do not reject H₀: no departure from normality",
    ]  # fmt: skip
    assert [text.count(part) for part in parts] == [1] * len(parts)
    assert "Further quantities" not in text


def test_a_test_does_not_take_the_table_value_of_another():
    text = said(exactfit.fit("linear", DATA).derive(detail="full", stats=["reset", "bg(1)", "bg(3)"]))
    assert all(value in text for value in ("4.96460", "4.45897", "3.84146", "7.81473"))


def test_the_table_decides_and_says_what_it_leaves_out():
    fit = exactfit.fit("linear", DATA)
    text = said(fit.table("diagnostics"))
    assert all(part in text for part in ("the errors are heteroscedastic", "se_HC1(b)", "R/S: no decision"))
    assert {"p_white", "gq_crit(x)", "turning_low", "se_hc1(b)"} <= fit.to_dict(tables="diagnostics")[
        "stats"
    ].keys()
    weighted = said(exactfit.fit("linear", DATA, weights="1/x^4").table("diagnostics"))
    assert "square root of its weight" in weighted and "se_HC1" not in weighted
    interval = exactfit.fit("x^2 = a + b*x", over={"x": (0, 1)})
    assert "left out (it needs a table of rows)" in said(interval.table("diagnostics"))


def test_a_decision_may_be_inconclusive(monkeypatch):
    test = replace(WHITE, zones=(Decision(False, WHITE.retained), Decision(None, _("undecided"))))
    monkeypatch.setattr(
        "exactfit.explain.diagnostics.DIAGNOSTICS", [*DIAGNOSTICS[:1], Diagnostic(_("White"), test)]
    )
    fit = exactfit.fit("linear", DATA)
    assert test.rejects(fit.statistics) is None and "undecided" in said(fit.table("diagnostics"))


def test_they_compile_and_fit_the_page_in_russian(program, tmp_path):
    fit = exactfit.fit("linear", DATA, lang="ru")
    steps = [*fit.derive(stats=[*NAMES, "se_hc3(b)"], detail="brief").steps, *fit.table("diagnostics").steps]
    assert faults_of(Document("", steps, "ru").latex(), program("pdflatex"), tmp_path) == []
