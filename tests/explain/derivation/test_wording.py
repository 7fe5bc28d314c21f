"""What a lecturer would otherwise have to mend by hand."""

from itertools import pairwise

import pytest
import sympy
from explain.derivation.reader import chains_of
from explain.derivation.test_documents import DATA, text
from explain.derivation.test_steps import PROBLEMS, suitable

import exactfit
from exactfit.explain import formulas as f
from exactfit.explain.evaluation import evaluated
from exactfit.explain.steps import Chain, Chains, Paragraph, Plot, Step, System
from exactfit.render import Document

DISPLAYS = (Chain, Chains, System)


@pytest.mark.parametrize(
    ("model", "data", "lines"),
    [
        # 4737a + 93b = 617 and 93a + 3b = 14
        ("y = a*x^2 + b", {"x": [2, 5, 8], "y": [4, 1, 9]}, ["31 times equation 2 from", "1854·a = 183"]),
        # 3a + 7b = 10 and 7a + 21b = 28
        (
            "y = a + b*x",
            {"x": [1, 2, 4], "y": [2, 3, 5]},
            ["multiply equation 2 by 3 and subtract 7 times equation 1", "14·b = 14"],
        ),
        ("y = a + b*x", {"x": [-1, 0, 1], "y": [1, 2, 6]}, ["only one unknown, so a = 9/3 = 3 b = 5/2"]),
        ("quadratic", DATA, ["find a, b and c in", "one is a constant term", "checked independently"]),
    ],
)
def test_elimination_is_in_whole_numbers(model, data, lines):
    said = text(model, data)
    assert [line for line in lines if line not in said] == []


@pytest.mark.parametrize("name", ["signs and offset", "constraint", "all fixed", "dependent", "weights"])
def test_each_row_operation_gives_the_next_matrix(name):
    model, data, options = PROBLEMS[name]
    steps = exactfit.derive(model, data, method="gauss", **options).steps
    (blocks,) = (step.blocks for step in steps if step.kind == "solution")
    places = [j for j, block in enumerate(blocks) if isinstance(block, Chain) and not block.relations]
    assert len(places) > 1
    for before, after in pairwise(places):
        matrix = evaluated(blocks[before].members[0], {})
        rows = {f.sub("R", j + 1): matrix[j, :] for j in range(matrix.rows)}
        for move in chains_of(blocks[after - 1]):
            left, right = move.members
            rows |= (
                {left: rows[right], right: rows[left]}
                if move.relations == ("⇔",)
                else {left: evaluated(right, rows)}
            )
        assert sympy.Matrix.vstack(*rows.values()) == evaluated(blocks[after].members[0], {})


@pytest.mark.parametrize("method", ["cramer", "matrix"])
def test_delta_is_printed_only_for_the_statistic_of_that_name(method):
    assert "Δ = " in text("linear", method=method)
    said = text("linear", method=method, constraints="a + b = 7", stats="delta")
    assert said.count("Δ") == 1 and "Δ = 50" in said and "D = " in said  # 5·55 − 15²
    assert "Δ" not in text("linear", None, constraints="a + b = 7")


def test_constrained_steps_can_be_repeated_from_the_printed_numbers():
    data = {"Q": [100, 112, 124, 143, 151], "K": [100, 114, 131, 149, 176], "L": [100, 110, 123, 125, 138]}
    steps = exactfit.derive("Q = A*K^b*L^c", data, constraints="b + c = 1", method="cramer").steps
    (blocks,) = (step.blocks for step in steps if step.kind == "solution")
    for chain in (block for block in blocks if isinstance(block, Chain)):
        worked, result = (float(evaluated(each, {}, as_printed=True)) for each in chain.members[-2:])
        assert worked == pytest.approx(result, 1e-3)


def documents(lang):
    for name in ("line", "power", "constraint", "all fixed", "dependent", "weighted interval"):
        model, data, options = PROBLEMS[name]
        fit = exactfit.fit(model, data, **options)
        yield from (fit.derive(method=method, detail="full", lang=lang) for method in suitable(fit))
    yield exactfit.derive("exponential", DATA, direct=True, lang=lang)
    yield exactfit.derive("linear", DATA, loss="absolute", lang=lang)
    yield from (exactfit.derive(model, lang=lang) for model in ("linear", "cubic"))


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_every_display_is_part_of_a_sentence(lang):
    for step in (step for document in documents(lang) for step in document.steps):
        for before, block in pairwise([None, *step.blocks]):
            if isinstance(block, DISPLAYS) and not isinstance(before, DISPLAYS):
                assert isinstance(before, Paragraph), step.kind
                lead = Document(None, [Step("lead", "", [before])], lang).text()
                assert not lead.endswith("."), lead


def test_a_weight_on_an_interval_is_named_and_merged():
    said = text("exp(x) = a + b*x", None, over={"x": (0, 1)}, weights="x")
    assert "with the weight x:" in said and "x·x" not in said and "multiply equation 2 by 3" in said


def test_long_names_and_numbers_do_not_swell_the_steps():
    data = {"u": ["1.37", "2.91", "4.03", "5.58", "7.19"], "revenue": DATA["y"]}
    said = text("revenue = a + b*u + c*u^2", data, method="matrix", detail="full")
    assert "RSS = Σeᵢ²" in said and "(Aᵀ·A)⁻¹ ≈" in said


def test_a_system_of_equations_has_no_plot():
    steps = exactfit.lstsq([[1, 1], [1, -1], [2, 1]], [2, 1, 4]).derive().steps
    assert not any(isinstance(block, Plot) for step in steps for block in step.blocks)
