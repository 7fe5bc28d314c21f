"""Which parameters the label of a row stands for: (Intercept), I(x^2), soilloam, X Variable 1."""

from __future__ import annotations

import re
from contextlib import suppress

import sympy

from exactfit.errors import ExactFitError
from exactfit.stats import Statistics
from exactfit.stats.aliases import intercepts_of, is_intercept, slopes_of, terms_of
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.arguments import read_data_formula
from exactfit.stats.catalogue import quoted
from exactfit.stats.statistics import once_per_fit
from exactfit.syntax.words import FUNCTIONS, QUOTED_TEXT

_CATEGORY = r"\b(?:as\.factor|factor|C)\((\w+)\)"
_SPELLINGS = {
    r"\bI\(": "(", r"\b(?:np|c|i)\.(?=\w)": "", r"[:#]": "*", r"^sq_(\w+)$": r"\1^2", r"^l_(\w+)$": r"ln(\1)",
    r"^poly\((\w+), *\d+, *raw *= *T\w*\)(\d+)$": r"\1^\2", _CATEGORY: r"\1", "ᵢ": "",
}  # fmt: skip
_LEVELS = ("{0}{1}", "{0}[T.{1}]", "{0}[{1}]", "{0}_{1}", "{1}.{0}", "{1}")
_NUMBERED = re.compile(r"(?:X Variable|Переменная X) ?(\d{1,4})")


def with_levels(stats: Statistics, label: str) -> str:
    """soilloam, soil[T.loam], soil_loam, loam.soil and loam alone are all (soil == "loam")."""
    spellings = {
        pattern.format(name, level): f'({quoted(name)} == "{level}")'
        if isinstance(level, str)
        else f"({quoted(name)} == {level})"
        for name, levels in stats.model.levels.items()
        for level in levels
        for pattern in _LEVELS
    }
    return "*".join(spellings.get(factor, factor) for factor in label.split("*"))


@once_per_fit
def data_formula(stats: Statistics, label: str) -> DataFormula | None:
    """A formula in the model's variables, as a program writes it."""
    if label in stats.model.variables:
        return DataFormula(sympy.Symbol(label), sympy.Symbol(label))
    for pattern, spelling in _SPELLINGS.items():
        label = re.sub(pattern, spelling, label)
    label = with_levels(stats, label)
    words = set(re.findall(r"[^\W\d²³⁴-⁹][^\W²³⁴-⁹]*", re.sub(f"{QUOTED_TEXT}|`[^`]*`", "", label)))
    names = words - {*FUNCTIONS, *(each.name for each in stats.model.constants)}
    if (names or "`" in label) and names <= stats.model.variables.keys():
        with suppress(ExactFitError):
            return read_data_formula(stats, label)
    return None


def letter_of(stats: Statistics, name: str) -> str:
    """A program fits the linear coefficient: ln a, and not a."""
    return quoted(stats.coefficient_symbol(name).name)


def coefficient_of(stats: Statistics, label: str) -> str | None:
    """As a formula, since the row of x in y = a − b·x is that of −b."""
    slopes, term = slopes_of(stats), None
    if formula := data_formula(stats, label):
        term = formula.expr
    elif intercepts_of(stats) and (is_intercept(label) or label == "C"):
        term = sympy.S.One
    elif (numbered := _NUMBERED.fullmatch(label)) and 0 < int(numbered[1]) <= len(slopes):
        return letter_of(stats, slopes[int(numbered[1]) - 1])
    for name, own in terms_of(stats).items():
        if term is not None and term != 0 and (multiple := own / term).is_Rational:
            return letter_of(stats, name) if multiple == 1 else f"({multiple})*{letter_of(stats, name)}"
    return None


def parameters_of(stats: Statistics, label: str) -> list[str]:
    """Of a row of an analysis of variance, where a category stands for all its levels."""
    labels: list[list[str]] = [[]]
    for factor in re.split(r":|(?<!\*)\*(?!\*)", label):
        name = re.sub(_CATEGORY, r"\1", factor)
        options = [f"{name}[{level}]" for level in stats.model.levels.get(name, ())] or [factor]
        labels = [[*start, option] for start in labels for option in options][: 4 * len(stats.places) ** 2]
    terms = {each.expr for factors in labels if (each := data_formula(stats, "*".join(factors)))}
    return [name for name, term in terms_of(stats).items() if term.as_coeff_Mul()[1] in terms]
