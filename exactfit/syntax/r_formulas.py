"""R's formulas: the algebra of terms. What a variable such as log(x) means is left to the main grammar."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

from lark import Lark, Token, UnexpectedInput

from exactfit.errors import ModelError
from exactfit.i18n import _
from exactfit.syntax.limits import check_depth, check_length, check_parameter_count
from exactfit.syntax.parser import Branch, is_kind, span
from exactfit.syntax.words import LABEL

_GRAMMAR = r"""
sum: SIGN? product (SIGN product)*
product: inside (CROSS inside)*
inside: interaction (IN interaction)*
interaction: power (COLON power)*
power: atom (POWER NUMBER | SUPERSCRIPT)?
?atom: NUMBER | DOT | NAME -> variable | OPEN sum CLOSE -> group

NAME: /[^\W\d²³¹⁰-ⁿ]([^\W²³¹⁰-ⁿ]|[.\u0300-\u036f₊₋])*/
NUMBER: /[0-9]+([.,][0-9]+)?/
SUPERSCRIPT: /[²³⁴-⁹]/
POWER.2: /\^|\*\*/
SIGN: /[-+−–]/
CROSS: /[*×\/]/
IN: "%in%"
COLON: ":"
DOT: "."
OPEN: /[(\[{]/
CLOSE: /[)\]}]/
%ignore /\s+/
"""
_QUOTED = re.compile(f"`[^`]*`|{LABEL}")

Term = frozenset[str]  # the variables that it multiplies


@dataclass(frozen=True)
class RFormula:
    left: str
    terms: Sequence[tuple[str, ...]]  # in R's order, and so are the variables of each
    has_intercept: bool
    variables: Sequence[str] = ()  # also those that were taken out again


@dataclass(frozen=True)
class _Terms:
    terms: Sequence[Term] = ()
    intercept: bool | None = None  # None where nothing is said of it


def masked(text: str) -> str:
    """`text` with underscores in place of each character that is quoted."""
    return _QUOTED.sub(lambda found: "_" * len(found[0]), text)


def is_r_formula(text: str) -> bool:
    """In LaTeX ~ is a space, but then there is an = as well."""
    bare = masked(text)
    depth = 0
    for char in bare:
        depth += (char in "([{") - (char in ")]}")
        if char in "=≈" and not depth:
            return False
    return "~" in bare


@cache
def _lark() -> Lark:
    return Lark(_GRAMMAR, start="sum", parser="lalr", maybe_placeholders=False)


def _with_opaque_calls(bare: str) -> str:
    """log(x + 1) and y[t-1] become names of the same length."""
    chars, depth, start = list(bare), 0, 0
    for found in re.finditer(r"(?P<call>(?<=[\w.])\s*)?[(\[{]|(?P<close>[)\]}])", bare):
        if found["close"] and depth:
            depth -= 1
            if not depth:
                chars[start : found.end()] = "_" * (found.end() - start)
        elif not found["close"] and (depth or found["call"] is not None):
            if not depth:
                start = found.start()
            depth += 1
    return "".join(chars)


def left_of(text: str) -> str:
    return text[: masked(text).index("~")].strip()


def read_r_formula(text: str, others: Sequence[str]) -> RFormula:
    """`others` are the columns that a dot stands for."""
    tilde = masked(text).index("~")
    check_length(text)
    if not left_of(text):
        raise ModelError(_("The response goes before the ~, as in y ~ x."), text, (0, tilde + 1))
    try:
        tree = _lark().parse(" " * (tilde + 1) + _with_opaque_calls(masked(text)[tilde + 1 :]))
    except UnexpectedInput as error:
        if getattr(getattr(error, "token", None), "type", "") == "$END":
            raise ModelError(_("The formula ends too early."), text, (len(text), len(text) + 1)) from None
        place = error.pos_in_stream or 0
        raise _no_arithmetic(text, (place, place + 1)) from None
    reader = _Reader(text, others)
    found = reader.terms(tree)
    order = {name: place for place, name in enumerate(reader.variables.values())}
    terms = [tuple(sorted(term, key=order.__getitem__)) for term in sorted(found.terms, key=len)]
    return RFormula(left_of(text), terms, found.intercept is not False, list(order))


def _no_arithmetic(text: str, place: tuple[int, int]) -> ModelError:
    message = _(
        "This cannot stand among the terms of an R formula. Arithmetic goes in I(…), as in y ~ x + I(2*x^2); "
        "an equation with its parameters has = in place of ~."
    )
    return ModelError(message, text, place)


class _Reader:
    def __init__(self, text: str, others: Sequence[str]) -> None:
        self._text, self._others, self._depth = text, others, 0
        self.variables: dict[str, str] = {}  # as first written, by their text without spaces

    def terms(self, node: Branch) -> _Terms:
        kind = str(node.type if isinstance(node, Token) else node.data).lower()
        found: _Terms = getattr(self, f"_{kind}")(node)
        return replace(found, terms=self._distinct(found.terms, node))

    def _distinct(self, terms: Sequence[Term], node: Branch) -> list[Term]:
        distinct = list(dict.fromkeys(terms))
        check_parameter_count(len(distinct), self._text, span(node))
        return distinct

    def _crossed(self, left: Sequence[Term], right: Sequence[Term], node: Branch) -> list[Term]:
        return self._distinct([one | other for one, other in product(left, right)], node)

    def _operands(self, nodes: Sequence[Branch]) -> list[Sequence[Term]]:
        """Of an operator other than + and −, for which 0 and 1 have no meaning."""
        operands = list(map(self.terms, nodes))
        for node, operand in zip(nodes, operands, strict=True):
            if not operand.terms:
                raise _no_arithmetic(self._text, span(node))
        return [operand.terms for operand in operands]

    def _sum(self, tree: Branch) -> _Terms:
        nodes = tree.children if is_kind(tree.children[0], "SIGN") else ["+", *tree.children]
        terms: list[Term] = []
        intercept = None
        for sign, node in zip(nodes[::2], nodes[1::2], strict=True):
            part = self.terms(node)
            terms = [*terms, *part.terms] if sign == "+" else [t for t in terms if t not in part.terms]
            if part.intercept is not None:
                intercept = part.intercept == (sign == "+")
        return _Terms(terms, intercept)

    def _product(self, tree: Branch) -> _Terms:
        if len(tree.children) == 1:
            return self.terms(tree.children[0])
        terms, *rest = self._operands(tree.children[::2])
        for sign, right in zip(tree.children[1::2], rest, strict=True):
            if sign == "/":
                more = self._crossed([frozenset().union(*terms)], right, tree)
            else:
                more = [*right, *self._crossed(terms, right, tree)]
            terms = self._distinct([*terms, *more], tree)
        return _Terms(terms)

    def _inside(self, tree: Branch) -> _Terms:
        if len(tree.children) == 1:
            return self.terms(tree.children[0])
        terms, *outer = self._operands(tree.children[::2])
        return _Terms(self._crossed(terms, [frozenset().union(*(t for each in outer for t in each))], tree))

    def _interaction(self, tree: Branch) -> _Terms:
        if len(tree.children) == 1:
            return self.terms(tree.children[0])
        terms, *rest = self._operands(tree.children[::2])
        for right in rest:
            terms = self._crossed(terms, right, tree)
        return _Terms(terms)

    def _power(self, tree: Branch) -> _Terms:
        if len(tree.children) == 1:
            return self.terms(tree.children[0])
        (base,), exponent = self._operands(tree.children[:1]), tree.children[-1]
        start, end = span(tree)
        if len(base) == 1:
            message = _(
                "This can be read in two ways. To R, {power} is just {base}; for the power write I({power}).",
                power=self._text[start:end],
                base=self._text[start : span(tree.children[0])[1]],
            )
            raise ModelError(message, self._text, (start, end))
        times = "²³⁴⁵⁶⁷⁸⁹".index(exponent) + 2 if is_kind(exponent, "SUPERSCRIPT") else exponent
        if not re.fullmatch(r"[1-9]\d{0,2}", str(times)):
            raise _no_arithmetic(self._text, span(exponent))
        terms = base
        for _round in range(min(int(times), len(base)) - 1):
            terms = self._crossed(base, terms, tree)
        return _Terms(terms)

    def _group(self, tree: Branch) -> _Terms:
        self._depth += 1
        check_depth(self._depth, self._text, span(tree))
        found = self.terms(tree.children[1])
        self._depth -= 1
        return found

    def _number(self, token: Token) -> _Terms:
        if token not in ("0", "1"):
            raise _no_arithmetic(self._text, span(token))
        return _Terms(intercept=token == "1")

    def _dot(self, token: Token) -> _Terms:
        if not self._others:
            raise ModelError(
                _("The dot stands for the other columns, and there are none."), self._text, span(token)
            )
        return _Terms([self._term(f"`{name}`") for name in self._others])

    def _variable(self, tree: Branch) -> _Terms:
        return _Terms([self._term(self._text[slice(*span(tree))])])

    def _term(self, text: str) -> Term:
        key = text.strip("`") if text[0] == "`" else re.sub(r"\s", "", text)
        return frozenset([self.variables.setdefault(key, text)])
