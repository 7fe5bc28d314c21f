"""From text to a tree, with errors that underline their place."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, TypeAlias

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from exactfit.errors import ModelError
from exactfit.i18n import _
from exactfit.syntax.arguments import separated
from exactfit.syntax.limits import check_length
from exactfit.syntax.words import LABEL, Vocabulary

Branch: TypeAlias = Any  # a lark Tree or Token

_LONGEST_EXPONENT = 20  # tokens looked ahead

# Factors side by side form a `chain`; functions and ambiguous readings are settled when it is built.
_GRAMMAR = rf"""
sides: sum (EQUALS sum)?
sum: product (SIGN product)*
product: signed ((TIMES | OVER) signed)*
?signed: chain | SIGN signed
chain: factor factor*
?factor: atom | atom POWER exponent -> power | atom SUPERSCRIPT -> power
?exponent: factor | SIGN exponent -> signed
?atom: NUMBER | NAME | QUOTED | STRING | OPEN sum ((COMPARE | EQUALS) sum)? CLOSE -> group
    | EXTREMUM OPEN sum (SEPARATOR sum)+ CLOSE -> group

%declare EXTREMUM
SEPARATOR: /\ue000/
NUMBER: /([0-9]+([.,][0-9]+|\.)?|\.[0-9]+)([eE][-+−]?[0-9]+)?/
NAME: /√|[^\W\d²³¹⁰-ⁿ¼-¾₀-₉]([^\W²³¹⁰-ⁿ¼-¾]|[.\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e])*/
QUOTED: /`[^`]+`/
STRING: /{LABEL}/
SUPERSCRIPT: /[⁺⁻]?[⁰¹²³⁴-⁹]+/
POWER.2: /\^|\*\*/
COMPARE.2: /[<>=!]=|[<>≤≥≠]/
EQUALS: /[=≈]/
SIGN: /[-+−–]/
TIMES: /[*·×⋅∙•∗]/
OVER: /[\/÷⁄]/
OPEN: /[(\[{{]/
CLOSE: /[)\]}}]/
%ignore /[\s\u200b\ufeff]+/
"""
_PARTNERS = {"(": ")", "[": "]", "{": "}"}


@cache
def _lark() -> Lark:
    return Lark(_GRAMMAR, start="sides", parser="lalr", lexer="basic", maybe_placeholders=False)


def span(node: Tree[Token] | Token) -> tuple[int, int]:
    first = last = node
    while isinstance(first, Tree):
        first = first.children[0]
    while isinstance(last, Tree):
        last = last.children[-1]
    return first.start_pos or 0, last.end_pos or 0


def is_kind(node: Branch, kind: str) -> bool:
    return bool((node.data if isinstance(node, Tree) else node.type) == kind)


def base_of(node: Branch) -> Branch:
    return node.children[0] if is_kind(node, "power") else node


def is_bracket(node: Branch) -> bool:
    """With or without a power."""
    return is_kind(base_of(node), "group")


def function_of(node: Branch, vocabulary: Vocabulary) -> Any:
    """The function that a name stands for, with or without a power; else None."""
    return vocabulary.function(str(base_of(node))) if is_kind(base_of(node), "NAME") else None


def text_of(source: str, first: Branch, last: Branch = None) -> str:
    return source[span(first)[0] : span(first if last is None else last)[1]]


def names_among(tokens: Iterable[Token]) -> list[str]:
    return [token.strip("`") for token in tokens if token.type in ("NAME", "QUOTED")]


def unsigned(node: Branch) -> Branch:
    while is_kind(node, "signed"):
        node = node.children[1]
    return node


def tokens_of(node: Branch) -> list[Token]:
    if isinstance(node, Token):
        return [node]
    return [child for tree in node.iter_subtrees() for child in tree.children if isinstance(child, Token)]


def words(text: str) -> list[Token]:
    """The tokens of `text`, before names are split."""
    check_length(text)
    marked, calls = separated(text)
    try:
        lexer: Any = _lark().parse_interactive(marked).lexer_thread  # Lark.lex would build one each time
        return [token.update("EXTREMUM") if token.start_pos in calls else token for token in lexer.lex(None)]
    except UnexpectedCharacters as error:
        place = error.pos_in_stream or 0
        fault = ModelError(_stray(text[place]), text, (place, place + 1))
        if fault.source and fault.span and (typed := fault.source[slice(*fault.span)]) != text[place]:
            fault.message = _("{word} cannot stand here.", word=typed)
        raise fault from None


def _stray(char: str) -> str:
    if char in "`\"'“«":
        return _("This quote is never closed.")
    if char == "|":
        return _("Write abs(x) for |x|.")
    if char == ",":
        return _("A comma can stand only inside a number, or between the arguments of max or min.")
    return _("The character {char} has no meaning in a formula.", char=repr(char))


def _exponent_holds_data(tokens: list[Token], vocabulary: Vocabulary) -> bool:
    """`tokens` follow a power sign."""
    depth = 0
    for token in tokens:
        depth += (token.type == "OPEN") - (token.type == "CLOSE")
        names = vocabulary.split(vocabulary.spelling(token.strip("`")))
        if token.type in ("NAME", "QUOTED") and any(map(vocabulary.is_column, names)):
            return True
        if depth <= 0 and token.type != "SIGN":
            break
    return False


def _split(tokens: list[Token], vocabulary: Vocabulary) -> Iterator[Token]:
    for place, token in enumerate(tokens):
        if token.type != "NAME":
            yield token
            continue
        start, end = span(token)
        following = tokens[place + 1 : place + _LONGEST_EXPONENT]
        before_power = bool(following) and following[0].type == "POWER"
        in_exponent = before_power and _exponent_holds_data(following[1:], vocabulary)
        parts = vocabulary.pieces(vocabulary.spelling(str(token)), before_power, in_exponent)
        for index, part in enumerate(parts):
            stop = end if index == len(parts) - 1 else min(start + len(part), end)
            kind = "NUMBER" if part.isdigit() else "NAME"
            yield Token(kind, vocabulary.name_of(part), start_pos=start, end_pos=stop)
            start = stop


def _check_brackets(text: str, tokens: list[Token]) -> None:
    opened: list[Token] = []
    for token in tokens:
        if token.type == "OPEN":
            opened.append(token)
        elif token.type == "CLOSE" and (not opened or _PARTNERS[opened.pop()] != token):
            raise ModelError(_("This bracket closes nothing."), text, span(token))
    if opened:
        raise ModelError(_("This bracket is never closed."), text, span(opened[-1]))


def parse(text: str, vocabulary: Vocabulary) -> Tree[Token]:
    """One sum, or two with = between them."""
    tokens = words(text)
    _check_brackets(text, tokens)
    parser = _lark().parse_interactive()
    try:
        for token in _split(tokens, vocabulary):
            parser.feed_token(token)
        return parser.feed_eof()  # type: ignore[no-any-return, no-untyped-call]
    except UnexpectedToken as error:
        token = error.token
        if token.type == "$END":
            raise ModelError(_("The formula ends too early."), text, (len(text), len(text) + 1)) from None
        if token.type == "COMPARE":
            message = _("An equation has one =, and a comparison goes in brackets, as in c*(x > 5).")
        else:
            message = _("{word} cannot stand here.", word=repr(text[slice(*span(token))]))
        raise ModelError(message, text, span(token)) from None
