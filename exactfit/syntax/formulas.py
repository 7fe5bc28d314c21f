"""Reading an equation, a formula or a constant."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Any

import sympy
from lark import Token, Tree

from exactfit.errors import ModelError
from exactfit.i18n import _
from exactfit.numbers.columns import Form, to_form
from exactfit.syntax.builder import Builder
from exactfit.syntax.nodes import Formula
from exactfit.syntax.parser import parse, span
from exactfit.syntax.printing import plain
from exactfit.syntax.words import Vocabulary

_ERROR_TERMS = ("ε", "ε_i", "eps", "epsilon", "e", "e_i")


def parse_formula(text: str, vocabulary: Vocabulary) -> Formula:
    """One expression, with no = in it."""
    first, *rest = parse(text, vocabulary).children
    if rest:
        raise ModelError(_("An expression is wanted here, not an equation."), text, span(rest[0]))
    return Builder(text, vocabulary).formula(first)


def parse_equation(text: str, vocabulary: Vocabulary, *, is_model: bool = False) -> tuple[Formula, Formula]:
    """The two sides. A model may open with y(x) and close with its error term."""
    if is_model and "~" in re.sub(r"`[^`]*`|\"[^\"]*\"", "", text):
        message = _(
            "That is R's notation. Write the equation with its parameters: {equation}", equation=_from_r(text)
        )
        raise ModelError(message, text, (text.index("~"), text.index("~") + 1))
    sides: list[Any] = parse(text, vocabulary).children
    if len(sides) == 1:
        raise ModelError(_("An equation is wanted here, such as y = a + b*x."), text, (0, len(text)))
    left, _equals, right = sides
    if is_model:
        _drop_arguments(left, vocabulary)
        _drop_error_term(right, vocabulary)
    return Builder(text, vocabulary).formula(left), Builder(text, vocabulary).formula(right)


def _tokens(tree: Tree[Token]) -> list[Token]:
    return [child for node in tree.iter_subtrees() for child in node.children if isinstance(child, Token)]


def _drop_arguments(left: Tree[Token], vocabulary: Vocabulary) -> None:
    """y(x) on the left is y, not a product."""
    tokens = sorted(_tokens(left), key=span)
    if [token.type for token in tokens] == ["NAME", "OPEN", "NAME", "CLOSE"] and not vocabulary.function(
        tokens[0]
    ):
        del max(left.find_data("chain"), key=lambda chain: len(chain.children)).children[1:]


def _drop_error_term(right: Any, vocabulary: Vocabulary) -> None:
    factors = right.children[-1].children
    if (
        len(factors) > 2
        and factors[-2].type == "TIMES"
        and _tokens(factors[-1]) == ["ε"]
        and not vocabulary.knows("ε")
    ):
        del factors[-2:]  # the error term of a model that is a product
    last = _tokens(right.children[-1])
    if len(right.children) < 3 or right.children[-2] != "+" or len(last) != 1:
        return
    name, others = str(last[0]), {str(token) for node in right.children[:-2:2] for token in _tokens(node)}
    fifth_parameter = name == "e" and "d" in others and not vocabulary.is_column("d")
    if name in _ERROR_TERMS and not vocabulary.knows(name) and not fifth_parameter:
        del right.children[-2:]


def _from_r(text: str) -> str:
    left, _tilde, right = text.partition("~")
    terms = [re.sub(r"^I(?=\()", "", term.strip()) for term in re.sub(r"-\s*1\s*$", "+0", right).split("+")]
    slopes = [term.replace(":", "*") for term in terms if term not in ("0", "1", "")]
    parts = [f"b{index}*{term}" for index, term in enumerate(slopes, start=1)]
    return f"{left.strip()} = " + " + ".join(parts if "0" in terms else ["b0", *parts])


def parse_constant(text: str, symbols: Collection[str] = ()) -> Form:
    """A number such as pi/2 or sqrt(2), or a formula in the declared symbols."""
    return _constant(text, frozenset(symbols))


@lru_cache(maxsize=4096)
def _constant(text: str, symbols: frozenset[str]) -> Form:
    formula = parse_formula(text, Vocabulary(symbols.__contains__, constants_only=True))
    for name, place in formula.names.items():
        if name not in symbols:
            raise ModelError(_("{name} is neither a number nor a declared symbol.", name=name), text, place)
    if formula.comparisons:
        raise ModelError(_("A number is wanted here, not a comparison."), text, (0, len(text)))
    return to_form(formula.expr)


def checked_constant(expr: sympy.Expr, symbols: Collection[str] = ()) -> Form:
    """A SymPy object as a cell. It goes through the grammar, which holds it to the same rules as text."""
    if expr.is_Rational:
        return to_form(expr)
    return parse_constant(plain(expr), {*symbols, *(symbol.name for symbol in expr.free_symbols)})
