"""What a term looks like: a curve, a general formula, or something that holds a figure."""

from __future__ import annotations

import re

from exactfit.stats import Statistics
from exactfit.syntax.words import FUNCTIONS
from exactfit.verify.arrangements import variables_in
from exactfit.verify.text.leftovers import numbers_in
from exactfit.verify.text.notation import FAULT
from exactfit.verify.text.points import variable_called
from exactfit.verify.text.statements import Statement
from exactfit.verify.text.terms import WORD, Scanner
from exactfit.verify.text.vectors import entries_of

SIGN_BETWEEN_TERMS = re.compile(r"[\w)²³]\s*[-+−–]\s*[\w(.]")


def has_figure(text: str) -> bool:
    """The 2 of n − 2 belongs to a general formula."""
    numbers = {found[1] for found in numbers_in(text)}
    return bool(numbers - {"1", "2", "100"} if re.search(WORD, text) else numbers)


def is_curve(stats: Statistics, scanner: Scanner, text: str) -> bool:
    """It holds a variable, or some other label in a sum such as 4.9 + 1.7·Price."""
    if stats.problem.is_system or "\u0304" in text or re.search("[∑Σȳ]", text):
        return False
    text = stats.problem.spelt(text)
    if variables_in(stats.model, text):
        return True
    labels = re.findall(WORD, re.sub(r"\d[eE][-+−]?\d", "", text))
    is_foreign = any(not scanner.is_symbol(word) or word in ("X", "Y") for word in labels)
    return (
        is_foreign and bool(SIGN_BETWEEN_TERMS.search(text)) and bool(re.search(r"\d\s?[·*×(]?[^\W\d]", text))
    )


def is_working(stats: Statistics, scanner: Scanner, statement: Statement) -> bool:
    """A general formula, or the data restated. Its numbers are then looked at one by one."""
    first, last = statement.terms[0], statement.terms[-1]
    if FAULT in last.text:
        return False
    is_column = variable_called(stats, first.text) or first.text in ("A", "b", "X")
    is_list = statement.listed or entries_of(last.text) or entries_of(f"[{last.text}]") or ".." in last.text
    has_commas = re.search(r"\d,\d", last.text) and variables_in(stats.model, last.text)  # 0,9·x is no list
    if is_column and is_list and not has_commas:
        return True
    letters = [
        word for word in re.findall(WORD, last.text) if word not in (*FUNCTIONS, *stats.model.variables)
    ]
    if len(letters) < (2 if last.is_figure else 1):  # y = x³, unlike 1 − RSS/TSS, is not general
        return False
    if scanner.is_prose(last.text) and last.text.islower():  # b = foo
        return not scanner.is_symbol(first.text)
    return not any(
        has_figure(each.text) or re.match(r"[-−]?\d+[^\W\d]*$", each.text) for each in (first, last)
    )
