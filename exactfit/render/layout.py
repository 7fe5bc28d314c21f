"""From a SymPy tree to boxes. Every choice of sign, bracket and multiplication dot is made here, once."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Literal

import flint
import sympy
from sympy.printing.printer import Printer

from exactfit.explain import formulas as f
from exactfit.explain.steps import Chain
from exactfit.i18n import current_language, localised
from exactfit.render import boxes as b
from exactfit.render import names
from exactfit.render.boxes import Box, Fenced, Number, Script, Sign, Word, row
from exactfit.syntax.nodes import Numeral

Style = Literal["display", "inline", "plain"]  # fractions stacked; with a slash; and names as they were typed

_ONE = Number("1")
_RELATIONS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}


def layout(formula: f.Formula | Chain, style: Style) -> Box:
    box: Box = _Layout(style)._print(formula)
    return box


def comma() -> Sign:
    """What parts the items of a list: a semicolon where the comma is the decimal mark."""
    return Sign(";" if current_language() == "ru" else ",", "comma")


def _is_sum(box: Box) -> bool:
    return b.has_sign(box, "sum", "relation")


def _unsigned(box: Box) -> Box:
    return row(*b.items_of(box)[1:])


def _bare(formula: f.Formula) -> f.Formula:
    return _bare(formula.args[0]) if isinstance(formula, f.Given) else formula


class _Layout(Printer):  # type: ignore[misc]
    def __init__(self, style: Style) -> None:
        super().__init__()
        self.style = style

    def box(self, formula: Any) -> Box:
        box: Box = self._print(formula)
        return box

    def small(self, formula: Any) -> Box:
        """An exponent, an index or a limit."""
        return layout(formula, "plain" if self.style == "plain" else "inline")

    def fraction(self, top: Box, bottom: Box) -> Box:
        return b.Over(top, bottom) if self.style == "display" else b.slashed(top, bottom)

    def listed(self, formulas: Any) -> Box:
        return b.separated([self.box(formula) for formula in formulas], comma())

    def emptyPrinter(self, formula: Any) -> Box:
        return Word(str(localised(formula)))

    _print_str = emptyPrinter

    def _print_Chain(self, chain: Chain) -> Box:
        boxes = [self.box(chain.members[0])]
        for relation, member in zip(chain.relations, chain.members[1:], strict=True):
            boxes += [Sign(relation, "comma" if relation == ":" else "relation"), self.box(member)]
        return row(*boxes)

    def _print_Relational(self, relation: f.Formula) -> Box:
        sign = _RELATIONS.get(relation.rel_op, relation.rel_op)
        return self.box(Chain(relation.args, ("≈" if sign == "=" and relation.has(f.Rounded) else sign,)))

    # Numbers and names

    def number(self, text: str) -> Box:
        if text.startswith("-"):
            return row(b.MINUS, self.number(text[1:]))
        text = text.lower().replace("e+", "e").replace(".", "," if current_language() == "ru" else ".")
        mantissa, marker, exponent = text.partition("e")
        if not marker or self.style == "plain":
            return Number(text)
        scale = Script(Number("10"), high=self.number(str(int(exponent))))
        return scale if mantissa == "1" else row(Number(mantissa), b.DOT, scale)

    def _print_Rational(self, number: f.Formula) -> Box:
        size: Box = Number(str(flint.fmpz(abs(number.p))))
        if number.q != 1:
            size = self.fraction(size, Number(str(flint.fmpz(number.q))))
        return row(b.MINUS, size) if number.p < 0 else size

    def _print_Float(self, number: f.Formula) -> Box:
        return self.number(sympy.sstr(number, full_prec=False))

    def _print_Symbol(self, symbol: f.Formula) -> Box:
        if isinstance(symbol, f.NearZero):
            return row(Number("0"), Sign("±", "sum"), self.number(symbol.name))
        if isinstance(symbol, Numeral | f.Rounded):
            return self.number(symbol.name)
        if self.style == "plain":
            return Word(symbol.name, "italic" if len(symbol.name) == 1 else "upright")
        return names.variable(symbol.name)

    def _print_Pi(self, _pi: f.Formula) -> Box:
        return Word("π", "italic")

    def _print_Exp1(self, _e: f.Formula) -> Box:
        return Word("e", "italic")

    def _print_Infinity(self, _infinity: f.Formula) -> Box:
        return Sign("∞")

    def _print_NegativeInfinity(self, _infinity: f.Formula) -> Box:
        return row(b.MINUS, Sign("∞"))

    def _print_Label(self, label: f.Label) -> Box:
        if label.form == "dots":
            return b.ELLIPSIS
        first, rest = self.box(label.parts[0]), label.parts[1:]
        if label.form == "hat" or label.form == "bar":
            mark: Literal["hat", "bar"] = "hat" if label.form == "hat" else "bar"
            if isinstance(first, Script) and first.high is None:
                return replace(first, base=b.Accent(first.base, mark))
            return b.Accent(first, mark)
        if label.form == "sub":
            return self.subscripted(first, [self.small(index) for index in rest])
        if label.form == "call":
            return row(first, Fenced(self.listed(rest)))
        if label.form == "sum":
            return self.operator(b.SUM, first, *((Chain(rest[:2], ("=",)), rest[2]) if rest else ()))
        return first

    def subscripted(self, base: Box, indices: list[Box]) -> Box:
        if isinstance(base, Script) and base.low is not None and base.high is None:
            base, indices = base.base, [base.low, *indices]
        letters = (index.base if isinstance(index, Script) else index for index in indices)
        short = all(isinstance(letter, Word | Number) and len(letter.text) == 1 for letter in letters)
        return Script(self.enclosed(base), row(*indices) if short else b.separated(indices, Sign(",")))

    # Sums, products and powers

    def _print_Add(self, total: f.Formula) -> Box:
        boxes = [self.box(total.args[0])]
        for term in total.args[1:]:
            box = self.box(term)
            if isinstance(term, f.NearZero) or (
                isinstance(term, f.Given) and (b.is_signed(box) or _is_sum(box))
            ):
                box = Fenced(box)
            boxes += [Sign("−", "sum"), _unsigned(box)] if b.is_signed(box) else [Sign("+", "sum"), box]
        return row(*boxes)

    def _print_Mul(self, product: f.Formula) -> Box:
        negative, factors = self.sign_and_factors(product)
        below = [factor for factor in factors if factor.is_Pow and factor.exp.is_Rational and factor.exp < 0]
        top = [factor for factor in factors if factor not in below]
        bottom = [factor.base if factor.exp == -1 else f.power(factor.base, -factor.exp) for factor in below]
        if bottom and top and top[0].is_Rational and top[0].q != 1:
            top, bottom = [sympy.Integer(top[0].p), *top[1:]], [sympy.Integer(top[0].q), *bottom]
        box = self.fraction(self.factors(top), self.factors(bottom)) if bottom else self.factors(top)
        if not negative:
            return box
        return row(b.MINUS, Fenced(box) if _is_sum(box) or b.is_signed(box) else box)

    def sign_and_factors(self, product: f.Formula) -> tuple[bool, list[f.Formula]]:
        """Take the sign off the leading factors, and drop a coefficient of 1."""
        negative, factors = False, list(product.args or [product])
        while factors:
            first = factors[0]
            if first.is_Mul and (len(factors) == 1 or not any(factor.is_Pow for factor in first.args)):
                factors[:1] = first.args
            elif first.is_Rational and first < 0:
                negative, factors[0] = not negative, -first
            elif isinstance(first, Numeral | f.Rounded) and first.name.startswith("-"):
                negative, factors[0] = not negative, type(first)(first.name[1:])
            elif first is sympy.S.One or (isinstance(first, Numeral) and first.name == "1"):
                del factors[0]
            else:
                break
        return negative, factors

    def factors(self, factors: list[f.Formula]) -> Box:
        boxes = [self.box(factor) for factor in factors]
        if len(boxes) < 2:
            return boxes[0] if boxes else _ONE
        joined: list[Box] = []
        for place, (factor, box) in enumerate(zip(factors, boxes, strict=True)):
            items, last = b.items_of(box), place == len(boxes) - 1
            bare_sign = b.is_signed(box) and (place > 0 or isinstance(factor, f.Given))
            if _is_sum(box) or bare_sign or (b.SLASH in items and not last):
                box = Fenced(box)
            joined += [self.times(joined[-1], box, factor), box] if joined else [box]
        return row(*joined)

    def times(self, left: Box, right: Box, factor: f.Formula) -> Box:
        """A dot wherever plain juxtaposition could be misread."""
        end, start = (_nucleus(b.items_of(box)[index]) for box, index in ((left, -1), (right, 0)))
        named = any(isinstance(box, Word) and box.style == "upright" for box in (end, start))
        applied = isinstance(start, Word) and start.style == "function"
        open_ended = b.has_sign(left, "space") and not applied and start != b.SUM
        numeric = isinstance(factor, f.Given) or isinstance(start, Number | b.Over) or left == _ONE
        after_power = isinstance(end, Number) and not isinstance(left, Number)
        negative = isinstance(start, Fenced) and b.is_signed(start.body) and not _is_sum(start.body)
        dotted = named or open_ended or numeric or after_power or negative or b.ELLIPSIS in (end, start)
        return b.DOT if dotted else b.TIMES

    def enclosed(self, box: Box) -> Box:
        """`box` as the base of a script."""
        raised = isinstance(box, Script) and box.high is not None
        scientific = isinstance(box, Number) and "e" in box.text
        loose = isinstance(box, b.Row | b.Over | b.Root) and not b.is_call(box)
        return Fenced(box) if raised or scientific or loose else box

    def raised(self, base: Box, exponent: Box) -> Box:
        base = self.enclosed(base)
        if isinstance(base, b.Row):
            return row(*base.items[:-1], Script(base.items[-1], high=exponent))
        return replace(base, high=exponent) if isinstance(base, Script) else Script(base, high=exponent)

    def _print_Pow(self, power: f.Formula) -> Box:
        if power.exp.is_Rational and power.exp < 0:
            bottom = power.base if power.exp == -1 else f.power(power.base, -power.exp)
            return self.fraction(_ONE, self.box(bottom))
        base = self.box(power.base)
        if power.exp is sympy.S.Half:
            return b.Root(base)
        if power.exp is sympy.S.One:
            return Fenced(base) if _is_sum(base) or b.is_signed(base) else base
        name, *argument = b.items_of(base)
        if _bare(power.base).is_Function and power.exp.is_Integer and _is_function(name):
            return row(self.raised(name, self.small(power.exp)), *argument)
        return self.raised(base, self.small(power.exp))

    # Functions and operators

    def _print_exp(self, function: f.Formula) -> Box:
        return Script(Word("e", "italic"), high=self.small(function.args[0]))

    def _print_Abs(self, function: f.Formula) -> Box:
        return Fenced(self.box(function.args[0]), "|", "|")

    def _print_Function(self, function: f.Formula) -> Box:
        name, argument = names.function(type(function).__name__), self.listed(function.args)
        simple = isinstance(argument, Word | Number) or (
            isinstance(argument, Script) and argument.high is None
        )
        return row(name, b.SPACE, argument) if simple else row(name, Fenced(argument))

    _print_Application = _print_Function

    def operator(self, sign: Sign, term: Box, *limits: Any) -> Box:
        head = Script(sign, *map(self.small, limits)) if limits else sign
        return row(head, b.SPACE, Fenced(term) if _is_sum(term) or b.is_signed(term) else term)

    def _print_Sum(self, total: f.Formula) -> Box:
        box = self.box(total.function)
        for index, low, high in total.limits:
            box = self.operator(b.SUM, box, Chain((index, low), ("=",)), high)
        return box

    def _print_Integral(self, integral: f.Formula) -> Box:
        box = self.box(integral.function)
        for variable, *limits in integral.limits:
            box = row(
                self.operator(b.INTEGRAL, box, *limits), b.SPACE, Word("d", "italic"), self.box(variable)
            )
        return box

    def _print_Derivative(self, derivative: f.Formula) -> Box:
        def ordered(box: Box, order: f.Formula) -> Box:
            return box if order == 1 else self.raised(box, self.box(order))

        mark, function = Sign("∂"), self.box(derivative.expr)
        head = ordered(mark, derivative.derivative_count)
        bottom = row(
            *(row(mark, ordered(self.box(name), order)) for name, order in derivative.variable_count)
        )
        if isinstance(function, b.Row):
            return row(
                self.fraction(head, bottom), b.SPACE, Fenced(function) if _is_sum(function) else function
            )
        return self.fraction(row(head, function), bottom)

    # Notation

    def _print_Given(self, node: f.Formula) -> Box:
        return self.box(node.args[0])

    def _print_Brackets(self, node: f.Formula) -> Box:
        return Fenced(self.listed(node.args))

    def _print_Tuple(self, node: f.Formula) -> Box:
        return Fenced(self.listed(node.args))

    def _print_Interval(self, interval: f.Formula) -> Box:
        return Fenced(
            self.listed(interval.args[:2]), "[("[bool(interval.left_open)], "])"[bool(interval.right_open)]
        )

    def _print_Percent(self, node: f.Formula) -> Box:
        box = self.box(node.args[0])
        return row(Fenced(box) if _is_sum(box) else box, Sign("%"))

    def _print_Transposed(self, node: f.Formula) -> Box:
        return self.raised(self.box(node.args[0]), Word("T"))

    def _print_Inverse(self, node: f.Formula) -> Box:
        return self.raised(self.box(node.args[0]), row(b.MINUS, _ONE))

    def _print_Norm(self, node: f.Formula) -> Box:
        return Fenced(self.box(node.args[0]), "‖", "‖")

    def _print_Matrix(self, matrix: f.Formula) -> Box:
        rows = tuple(tuple(map(self.box, entries)) for entries in matrix.args)
        if isinstance(matrix, f.Determinant):
            return b.Grid(rows, "|", "|")
        height, width = len(rows), len(rows[0])
        return b.Grid(
            rows, rule=(height if width == 2 * height else width - 1) * isinstance(matrix, f.Augmented)
        )

    def _print_MatrixBase(self, matrix: f.Formula) -> Box:
        return self.box(f.Matrix(*matrix.tolist()))


def _nucleus(box: Box) -> Box:
    return _nucleus(box.base) if isinstance(box, Script) else box


def _is_function(box: Box) -> bool:
    nucleus = _nucleus(box)
    return isinstance(nucleus, Word) and nucleus.style == "function"
