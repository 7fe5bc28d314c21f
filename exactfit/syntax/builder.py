"""From a tree to a formula: products without signs, functions without brackets, and what reads two ways."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise

import sympy
from lark import Token, Tree

from exactfit.errors import ExactFitError, LimitError
from exactfit.i18n import _
from exactfit.numbers.columns import to_sympy
from exactfit.numbers.functions import EXTREMA
from exactfit.syntax.limits import check_depth
from exactfit.syntax.nodes import Condition, Constant, Indicator, KnownConstant, ParsedFormula, Span
from exactfit.syntax.numerals import LARGEST_EXPONENT, exact_numeral, numeral_readings, scientific_numeral
from exactfit.syntax.operations import Operations, Part
from exactfit.syntax.parser import Branch, base_of, function_of, is_bracket, is_kind, span, text_of, unsigned
from exactfit.syntax.printing import plain
from exactfit.syntax.run_on import RunOn
from exactfit.syntax.words import EULER, FUNCTIONS, PI, Vocabulary, closest, two_readings

_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")
_OPERATORS = {"≤": "<=", "≥": ">=", "≠": "!=", "=": "==", "≈": "=="}
_UNKNOWN_FUNCTIONS = ("floor", "ceil", "round", "sign", "erf", "pow", "cbrt", "sqr", "logit")


class Builder:
    def __init__(self, source: str, vocabulary: Vocabulary) -> None:
        self._source, self._vocabulary = source, vocabulary
        self._text, self._function = partial(text_of, source), partial(function_of, vocabulary=vocabulary)
        self._operations = Operations(source, vocabulary.is_column)
        self._names: dict[str, Span] = {}
        self._comparisons: dict[Indicator, Condition] = {}
        self._constants: dict[Span, KnownConstant] = {}
        self._depth = 0

    def formula(self, tree: Branch) -> ParsedFormula:
        try:
            terms = self._terms(tree)
        except ExactFitError:
            raise
        except ValueError:  # SymPy raises on a long radicand with two close composite factors
            raise self._operations.too_large(span(tree)) from None
        whole = self._operations.add(terms, span(tree))
        return ParsedFormula(
            self._source,
            whole.expr,
            whole.typed,
            tuple((term.expr, term.span) for term in terms),
            self._names,
            tuple(self._operations.performed),
            self._comparisons,
            whole.degree,
            constants=self._constants,
        )

    def _two_readings(self, first: Branch, last: Branch, one: str, other: str) -> ExactFitError:
        return self._operations.error(two_readings(one, other), (span(first)[0], span(last)[1]))

    def _part(self, node: Branch) -> Part:
        kind = str(node.data if isinstance(node, Tree) else node.type).lower()
        build: Callable[[Branch], Part] = getattr(self, f"_{kind}")
        if kind not in ("group", "power", "signed"):
            return build(node)
        with self._nested(node):
            return build(node)

    @contextmanager
    def _nested(self, node: Branch) -> Iterator[None]:
        self._depth += 1
        check_depth(self._depth, self._source, span(node))
        yield
        self._depth -= 1

    def _terms(self, tree: Branch) -> list[Part]:
        signs, nodes = ["+", *tree.children[1::2]], tree.children[::2]
        parts = [self._part(node) for node in nodes]
        pairs = zip(signs, parts, strict=True)
        return [part if sign == "+" else self._operations.negate(part, part.span) for sign, part in pairs]

    def _sum(self, tree: Branch) -> Part:
        return self._operations.add(self._terms(tree), span(tree))

    def _signed(self, tree: Branch) -> Part:
        part = self._part(tree.children[1])
        return part if tree.children[0] == "+" else self._operations.negate(part, span(tree))

    def _product(self, tree: Branch) -> Part:
        nodes = tree.children
        factors = self._factors(nodes[0])
        for left, sign, right in zip(nodes[::2], nodes[1::2], nodes[2::2], strict=False):
            following = self._factors(right)
            if sign.type == "OVER":
                self._check_division(left, right, following)
                following = [self._operations.reciprocal(following[0])]
            factors += following
        RunOn(self._source, self._vocabulary).check(tree)
        return self._operations.multiply(factors, span(tree))

    def _check_division(self, left: Branch, right: Branch, divisors: list[Part]) -> None:
        if len(divisors) > 1:
            top, bottom = self._text(left), self._text(right)
            first = self._source[span(right)[0] : divisors[0].span[1]]
            rest = self._source[divisors[1].span[0] : span(right)[1]]
            raise self._two_readings(left, right, f"{top}/({bottom})", f"({top}/{first})*{rest}")

    def _factors(self, node: Branch) -> list[Part]:
        """The factors of a chain, with its sign on the first."""
        if is_kind(node, "signed"):
            with self._nested(node):
                first, *rest = self._factors(node.children[1])
            place = (span(node)[0], first.span[1])
            return [first if node.children[0] == "+" else self._operations.negate(first, place), *rest]
        items, factors = list(node.children), []
        for left, right in pairwise(items):
            self._check_neighbours(left, right)
        while items:
            factors.append(self._applied(items) if self._function(items[0]) else self._part(items.pop(0)))
        return factors

    def _check_neighbours(self, left: Branch, right: Branch) -> None:
        if self._function(left):
            return
        if is_kind(base_of(right), "NUMBER"):
            raise self._operations.error(_("An operator is missing before this number."), span(right))
        touching = span(left)[1] == span(right)[0]
        if is_kind(left, "power") and len(left.children) == 3 and touching:
            base, exponent = left.children[0], unsigned(left.children[2])
            named_base = not is_kind(base, "NUMBER") and base not in EULER
            if not (is_kind(exponent, "group") or (is_kind(exponent, "NUMBER") and named_base)):
                start, power, rest = self._text(base), self._text(left.children[2]), self._text(right)
                raise self._two_readings(left, right, f"{start}^({power}*{rest})", f"{start}^{power}*{rest}")
        if is_kind(left, "NAME") and is_bracket(right) and len(left) > 1 and not self._vocabulary.knows(left):
            self._refuse_unknown_function(left)

    def _refuse_unknown_function(self, name: Token) -> None:
        """A name before a bracket is a factor, unless it looks like a function."""
        lower = name.lower()
        if lower in EXTREMA:
            message = _("Write {name} with two or more arguments, as in {name}(x - k, 0).", name=lower)
        elif meant := (lower if lower in FUNCTIONS else closest(name, FUNCTIONS, cutoff=0.75)):
            message = _("There is no function {name}. Did you mean {meant}?", name=str(name), meant=meant)
        elif name in _UNKNOWN_FUNCTIONS or lower.startswith(("log", "arc")):
            message = _("There is no function {name}.", name=str(name))
        else:
            return
        raise self._operations.error(message, span(name))

    def _applied(self, items: list[Branch]) -> Part:
        """Take a function and its argument off the front of `items`."""
        head = items.pop(0)
        if not items:
            raise self._operations.error(_("{name} needs an argument.", name=str(base_of(head))), span(head))
        powers = [head]
        if is_bracket(items[0]):
            powers.append(items.pop(0))
            argument = self._part(base_of(powers[-1]))
        else:
            with self._nested(head):
                is_function = self._function(items[0])
                argument = self._applied(items) if is_function else self._bare_argument(head, items)
        place = span(head)[0], max(argument.span[1], span(powers[-1])[1])
        result = self._operations.call(self._function(head), argument, place)
        for node in (node for node in powers if is_kind(node, "power")):
            exponent = self._part(node.children[-1])
            if node is head and exponent.expr == -1:
                call = f"{base_of(head)}({plain(argument.typed)})"
                inverse = f"arc{call}" if f"arc{base_of(head)}" in FUNCTIONS else f"{call}^(-1)"
                raise self._two_readings(head, head, inverse, f"1/{call}")
            result = self._operations.power(result, exponent, place)
        return result

    def _bare_argument(self, head: Branch, items: list[Branch]) -> Part:
        """The argument of `sin 2πx` runs to the next function or bracket; that of √ is one factor."""
        run = [items.pop(0)]
        while items and head != "√" and not self._function(items[0]) and not is_bracket(items[0]):
            if self._vocabulary.is_column(str(base_of(run[-1]))):
                name, first, rest = self._text(head), self._text(run[0], run[-1]), self._text(items[0])
                raise self._two_readings(head, items[0], f"{name}({first}*{rest})", f"{name}({first})*{rest}")
            run.append(items.pop(0))
        return self._operations.multiply(
            [self._part(node) for node in run], (span(run[0])[0], span(run[-1])[1])
        )

    def _power(self, tree: Branch) -> Part:
        base, exponent = tree.children[0], tree.children[-1]
        euler = base in EULER and not self._vocabulary.knows(base)
        part = Part.fixed(sympy.E, span(base)) if euler else self._part(base)
        return self._operations.power(part, self._part(exponent), span(tree))

    def _extremum(self, tree: Branch) -> Part:
        arguments = [self._part(node) for node in tree.children[2::2]]
        return self._operations.extremum(EXTREMA[tree.children[0]], arguments, span(tree))

    def _group(self, tree: Branch) -> Part:
        if is_kind(tree.children[0], "EXTREMUM"):
            return self._extremum(tree)
        if len(tree.children) == 3:
            inner = self._part(tree.children[1])
            return Part(inner.expr, inner.typed, span(tree), inner.degree)
        left, sign, right = self._part(tree.children[1]), tree.children[2], tree.children[3]
        operator, quoted = _OPERATORS.get(sign, str(sign)), self._text(right)
        if next(right.scan_values(lambda token: token.type == "STRING"), None) == quoted:
            if operator not in ("==", "!=") or not left.expr.is_Symbol:
                raise self._operations.error(
                    _("Text can only be compared with a column, by == or !=."), span(tree)
                )
            comparison, shown = Condition(operator, left.expr, quoted[1:-1].strip()), f'"{quoted[1:-1]}"'
        else:
            other = self._part(right)
            comparison, shown = Condition(operator, left.expr, other.expr), plain(other.typed)
        indicator = Indicator(f"({plain(left.typed)} {operator} {shown})")
        self._comparisons[indicator] = comparison
        return Part(indicator, indicator, span(tree), 1)

    def _superscript(self, token: Token) -> Part:
        if len(token) > 6:
            raise self._operations.too_large(span(token))
        return Part.fixed(sympy.Integer(int(token.translate(_SUPERSCRIPTS))), span(token))

    def _number(self, token: Token) -> Part:
        try:
            readings = numeral_readings(token) if len(token) <= LARGEST_EXPONENT + 1000 else []
        except LimitError:
            readings = []
        if not readings:
            raise self._operations.too_large(span(token))
        if len(readings) > 1 and "," in token and not self._vocabulary.decimal_comma:
            raise self._two_readings(token, token, token.replace(",", "."), token.replace(",", ""))
        typed = scientific_numeral(token) or exact_numeral(readings[0].value)
        return Part(to_sympy(readings[0].value), typed, span(token))

    def _name(self, token: Token) -> Part:
        name = str(token)
        if not self._vocabulary.knows(name):
            if name in PI or (name == "e" and self._vocabulary.constants_only):
                return Part.fixed(sympy.E if name == "e" else sympy.pi, span(token))
            if name in FUNCTIONS:
                raise self._operations.error(
                    _("{name} needs an argument in brackets.", name=name), span(token)
                )
        return self._symbol(name, span(token))

    def _quoted(self, token: Token) -> Part:
        return self._symbol(self._vocabulary.spelling(token[1:-1].strip()), span(token))

    def _symbol(self, name: str, place: Span) -> Part:
        if known := self._vocabulary.constant(name):
            self._constants[place] = known
            return Part(known.value, Constant(name), place)
        self._names.setdefault(name, place)
        return Part(sympy.Symbol(name), sympy.Symbol(name), place, 1)

    def _string(self, token: Token) -> Part:
        message = _(
            'Backticks quote a column. Text in quotes belongs in a comparison, as in (region == "north").'
        )
        raise self._operations.error(message, span(token))
