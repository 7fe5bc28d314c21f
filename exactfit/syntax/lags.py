"""What may be a lag, but is none that `shifts` reads, and would be fitted as a product or a difference."""

from __future__ import annotations

import re
import unicodedata
from itertools import pairwise

from exactfit.errors import ModelError
from exactfit.i18n import _
from exactfit.syntax.parser import Branch, base_of, is_bracket, is_kind, span, tokens_of, words
from exactfit.syntax.shifts import TIME_INDICES
from exactfit.syntax.words import Vocabulary, two_readings

_IN_BRACKETS = re.compile(
    r"[(\[{]\s*(?P<index>[^\W\d]\w*)?\s*(?:(?P<sign>[-+−–])(?(index)[^()\[\]{}<>=]+|\s*\w+\s*))?[)\]}]"
)
_INDEXED = re.compile(r"(?P<stem>.+?)_?[tijknт]")
_INDEXED_COLUMN = re.compile(r"(.+_|.|[A-Z]+)[tijknт]")  # x_t, xt and GDPt, but not cost
# A small whole number, or a letter that stands for one and is not a coefficient.
_STEP = re.compile(r"\s*([-+−–]\s*\d\d?(?![.,]\d)|[-−–]\s*[djklnpqsτ](?!\s*[*·×(\w]))(?!\w)")


def check_lags(text: str, left: Branch, right: Branch, vocabulary: Vocabulary) -> None:
    responses = {token.strip("`") for token in tokens_of(left)}
    for chain in (*left.find_data("chain"), *right.find_data("chain")):
        for factor, following in pairwise(chain.children):
            if not is_bracket(factor) and is_bracket(following):
                _check_brackets(text, factor, following, responses, vocabulary)
    for word in words(text):
        if is_kind(word, "NAME"):
            on_right = span(word)[0] >= span(right)[0]
            _check_subscript(text, word, responses if on_right else set(), vocabulary)


def _check_brackets(
    text: str, factor: Branch, following: Branch, responses: set[str], vocabulary: Vocabulary
) -> None:
    """y(t-1), y[t-k], y_{t-1} and y(-1) are lags, and x(t) is x."""
    name, (start, end) = base_of(factor), span(factor)
    if name.endswith("_") and not vocabulary.knows(name):
        message = _(
            "Write an index without brackets, as in b_1. A lag is written as y_{{t-1}}, for a column y."
        )
        raise ModelError(message, text, (start, span(following)[1]))
    column, shift = name.strip("`"), _IN_BRACKETS.match(text, span(following)[0])
    if not shift or not vocabulary.is_column(column) or shift["index"] == column:
        return
    if (column in responses or shift["index"].lower() in TIME_INDICES) if shift["index"] else shift["sign"]:
        product = f"{text[start:end]}*({shift.group()[1:-1]})"
        if shift["sign"]:
            raise _refusal(text, column, product, (start, shift.end()))
        raise ModelError(two_readings(text[start:end], product), text, (start, shift.end()))


def _check_subscript(text: str, word: Branch, responses: set[str], vocabulary: Vocabulary) -> None:
    """x_i-1 and yt-1 are lags. Spaces round the sign make a difference, except of the response."""
    step, typed = _STEP.match(text, span(word)[1]), unicodedata.normalize("NFKC", word)
    indexed = _INDEXED.fullmatch(typed)
    if not step or not indexed:
        return
    column = vocabulary.split(vocabulary.spelling(word))[-1]
    if not (vocabulary.is_column(column) and _INDEXED_COLUMN.fullmatch(column)):
        column = vocabulary.split(indexed["stem"])[-1]
        if not vocabulary.is_column(column) or vocabulary.knows(word):
            return
    sign, amount = step[1][0], step[1][1:].strip()
    if column in responses or not re.match(r"\s+\S\s", step.group()):
        minuend = f"({word})" if column in responses else word
        raise _refusal(text, column, f"{minuend} {sign} {amount}", (span(word)[0], step.end()))


def _refusal(text: str, column: str, arithmetic: str, place: tuple[int, int]) -> ModelError:
    message = _(
        "This reads as {column} at another row. A lag needs a table, and is written as {column}(t-1) "
        "or lag({column}, 1). If no lag is meant, write {arithmetic}.",
        column=column.removesuffix("_"),
        arithmetic=arithmetic,
    )
    return ModelError(message, text, place)
