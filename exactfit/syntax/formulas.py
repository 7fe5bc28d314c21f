"""Reading an equation, a formula or a constant."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from typing import Any

import sympy
from lark import Token, Tree

from exactfit.errors import ModelError
from exactfit.i18n import _
from exactfit.numbers.columns import Form, to_form
from exactfit.syntax.builder import Builder
from exactfit.syntax.lags import check_lags
from exactfit.syntax.latex import plain_text
from exactfit.syntax.nodes import ParsedFormula
from exactfit.syntax.parser import names_among, parse, span, tokens_of
from exactfit.syntax.printing import plain
from exactfit.syntax.words import EULER, PI, Vocabulary

_ERROR_TERM = re.compile(r"(ε|eps|epsilon|e|е|u)(_[it]|_it)?|ε[it]")


def parse_formula(text: str, vocabulary: Vocabulary) -> ParsedFormula:
    """One expression, with no = in it."""
    text = plain_text(text)
    first, *rest = parse(text, vocabulary).children
    if rest:
        raise ModelError(_("An expression is wanted here, not an equation."), text, span(rest[0]))
    return Builder(text, vocabulary).formula(first)


def parse_equation(
    text: str, vocabulary: Vocabulary, *, is_model: bool = False, exchanged: bool = False
) -> tuple[ParsedFormula, ParsedFormula]:
    """The two sides. A model may open with y(x) and close with its error term."""
    text = plain_text(text)
    sides: list[Any] = parse(text, vocabulary).children
    if len(sides) == 1:
        raise ModelError(_("An equation is wanted here, such as y = a + b*x."), text, (0, len(text)))
    left, _equals, right = sides[::-1] if exchanged else sides
    error_term = ""
    if is_model:
        _drop_arguments(left, vocabulary)
        check_lags(text, left, right, vocabulary)
        error_term = _drop_error_term(text, right, vocabulary)
    left, right = (Builder(text, vocabulary).formula(side) for side in (left, right))
    return left, replace(right, error_term=error_term)


def _drop_arguments(left: Tree[Token], vocabulary: Vocabulary) -> None:
    """y(x) on the left is y, not a product."""
    tokens = sorted(tokens_of(left), key=span)
    is_call = [token.type for token in tokens] == ["NAME", "OPEN", "NAME", "CLOSE"]
    if is_call and not vocabulary.function(tokens[0]):
        del max(left.find_data("chain"), key=lambda chain: len(chain.children)).children[1:]


def _drop_error_term(text: str, right: Any, vocabulary: Vocabulary) -> str:
    """Returns the term's name if it could have been a parameter's."""
    factors = right.children[-1].children
    if (
        len(factors) > 2
        and factors[-2].type == "TIMES"
        and tokens_of(factors[-1]) in (["ε"], ["ε_i"], ["ε_t"])
        and not vocabulary.knows("ε")
    ):
        del factors[-2:]  # the error term of a model that is a product
    last = tokens_of(right.children[-1])
    if len(right.children) < 3 or right.children[-2] != "+" or len(last) != 1:
        return ""
    name = str(last[0])
    if not _ERROR_TERM.fullmatch(name) or vocabulary.knows(name):
        return ""
    terms = [_names(node, vocabulary) for node in right.children[:-2:2]]
    has_constant = any(names and not any(map(vocabulary.is_column, names)) for names in terms)
    may_be_parameter = name in (*EULER, "u")
    # Beside b1*exp(-b2*x) a constant would be b3; a list of parameters settles it too.
    unknowns = [{each for each in names if not vocabulary.is_column(each)} for names in terms]
    numbered = max(map(len, unknowns)) > 1 and all(each[-1].isdigit() for each in set().union(*unknowns))
    listed = any(unknowns) and all(map(vocabulary.knows, set().union(*unknowns)))
    if may_be_parameter and not (has_constant or (name != "u" and (numbered or listed))):
        if name == "u" or (any("d" in names for names in terms) and not vocabulary.is_column("d")):
            return ""  # the fifth of a, b, c, d, e
        message = _(
            "This may be the constant or the error term. "
            "Give the constant another letter, or write ε for the error term."
        )
        raise ModelError(message, text, span(last[0]))
    del right.children[-2:]
    return name if may_be_parameter else ""


def _names(tree: Tree[Token], vocabulary: Vocabulary) -> list[str]:
    names = names_among(tokens_of(tree))
    return [
        name for name in names if not (vocabulary.function(name) or vocabulary.constant(name) or name in PI)
    ]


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


def checked_constant(expr: sympy.Expr, symbols: Collection[str]) -> Form:
    """A SymPy object as a cell. It goes through the grammar, which holds it to the same rules as text."""
    if expr.is_Rational:
        return to_form(expr)
    return parse_constant(plain(expr), {*symbols, *(symbol.name for symbol in expr.free_symbols)})
