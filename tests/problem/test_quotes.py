"""A label or a date means the same in each kind of quotation marks, wherever it stands."""

import pytest

import exactfit

pytestmark = pytest.mark.parametrize("quoted", ['"{}"', "'{}'", "“{}”", "«{}»"])

LABELS = ["clay", "max(1,2)", "a, b)", "US$_{a}", "2020-01-01"]


def table(label):
    """y = 1 + 2x, and 10 more in the rows with the label."""
    return {"x": [1, 2, 3, 4, 5], "g": [label, "sand", "sand", label, "sand"], "y": [13, 5, 7, 19, 11]}


def exact(fit):
    return [value.exact for value in fit.params.values()]


@pytest.mark.parametrize("label", LABELS)
def test_in_a_model_and_at_a_point(quoted, label):
    fit = exactfit.fit(f"y = a + b*x + c*(g == {quoted.format(label)})", table(label))
    assert exact(fit) == [1, 2, 10]
    assert fit.stat(f"predict(x=6, g={quoted.format(label)})").exact == 23


@pytest.mark.parametrize("label", LABELS)
def test_in_a_condition(quoted, label):
    assert exact(exactfit.fit("y = a + b*x", table(label), where=f"(g == {quoted.format(label)})")) == [11, 2]


def test_as_the_base_level(quoted):
    fit = exactfit.fit(f"y ~ x + relevel(g, ref={quoted.format('sand')})", table("clay"))
    assert exact(fit) == [1, 2, 10]


def test_round_a_date(quoted):
    days = {"day": [f"2020-01-0{day}" for day in range(1, 5)], "y": [1, 1, 4, 4]}
    third = quoted.format("2020-01-03")
    assert exact(exactfit.fit(f"y = a + b*(day >= {third})", days)) == [1, 3]
    assert exactfit.fit("y = a + b*day", days, where=f"day <= {third}").stat("n").exact == 3
