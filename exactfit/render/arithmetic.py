"""Sums, products and powers as boxes: every choice of sign, bracket and multiplication dot."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Literal, Self

import sympy
from sympy.printing.printer import Printer

from exactfit.explain import formulas as f
from exactfit.render import boxes as b
from exactfit.render.boxes import ONE, Box, Fenced, Number, Operator, Script, Word, row
from exactfit.syntax.nodes import Numeral

Style = Literal["display", "inline", "plain"]  # fractions stacked; with a slash; and names as they were typed


def _swallows(items: tuple[Box, ...], following: Box) -> bool:
    """Whether the next factor would seem to stand under this one's Σ or function, as in ln 3·t."""
    if b.nucleus(following) == b.SUM:
        return False
    open_call = len(items) > 2 and items[-2] == b.SPACE and b.is_function(items[-3])
    return b.SUM in map(b.nucleus, items) or (open_call and not b.is_function(following))


def _unsigned(box: Box) -> Box:
    return row(*b.items_of(box)[1:])


def _bare(formula: f.Formula) -> f.Formula:
    return _bare(formula.args[0]) if isinstance(formula, f.Given) else formula


class ArithmeticPrinter(Printer):  # type: ignore[misc]
    def __init__(self, style: Style) -> None:
        super().__init__()
        self.style = style

    def box(self, formula: Any) -> Box:
        box: Box = self._print(formula)
        return box

    @property
    def flat(self) -> Self:
        return type(self)("inline") if self.style == "display" else self

    def small(self, formula: Any) -> Box:
        """An exponent, an index or a limit."""
        return self.flat.box(formula)

    def fraction(self, top: Box, bottom: Box) -> Box:
        return b.Over(top, bottom) if self.style == "display" else b.slashed(top, bottom)

    def _print_Add(self, total: f.Formula) -> Box:
        boxes = [self.box(total.args[0])]
        for term in total.args[1:]:
            box = self.box(term)
            if isinstance(term, f.NearZero) or (
                isinstance(term, f.Given) and (b.is_signed(box) or b.is_sum(box))
            ):
                box = Fenced(box)
            boxes += (
                [Operator("−", "sum"), _unsigned(box)] if b.is_signed(box) else [Operator("+", "sum"), box]
            )
        return row(*boxes)

    def _print_Mul(self, product: f.Formula) -> Box:
        negative, factors = self.sign_and_factors(product)
        below = [factor for factor in factors if factor.is_Pow and factor.exp.is_Rational and factor.exp < 0]
        top = [factor for factor in factors if factor not in below]
        bottom = [factor.base if factor.exp == -1 else f.power(factor.base, -factor.exp) for factor in below]
        scale = top[0] if top and top[0].is_Rational else sympy.S.One
        if scale.q != 1 and (bottom or (scale.p == 1 and self.style != "display")):
            top[:1] = [] if scale.p == 1 else [sympy.Integer(scale.p)]
            bottom.insert(0, sympy.Integer(scale.q))
        # Fractions inside a fraction take a slash; stacked, they would be too small to read.
        box = (
            self.fraction(self.flat.factors(top), self.flat.factors(bottom)) if bottom else self.factors(top)
        )
        if not negative:
            return box
        return row(b.MINUS, Fenced(box) if b.is_sum(box) or b.is_signed(box) else box)

    def sign_and_factors(self, product: f.Formula) -> tuple[bool, list[f.Formula]]:
        """Take the sign off the leading factors, and drop a coefficient of 1."""
        negative, factors = False, list(product.args or [product])
        while factors:
            first = factors[0]
            if first.is_Mul and (len(factors) == 1 or not any(factor.is_Pow for factor in first.args)):
                factors[:1] = first.args
            elif first.is_Mul and (inner := self.sign_and_factors(first))[0]:
                negative, factors[0] = not negative, sympy.Mul(*inner[1], evaluate=False)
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
            return boxes[0] if boxes else ONE
        joined: list[Box] = []
        for place, (factor, box) in enumerate(zip(factors, boxes, strict=True)):
            items, last = b.items_of(box), place == len(boxes) - 1
            bare_sign = b.is_signed(box) and (place > 0 or isinstance(factor, f.Given))
            swallows = not last and _swallows(items, b.items_of(boxes[place + 1])[0])
            if b.is_sum(box) or bare_sign or swallows or (b.SLASH in items and not last):
                box = Fenced(box)
            joined += [self.times(joined[-1], box, factor), box] if joined else [box]
        return row(*joined)

    def times(self, left: Box, right: Box, factor: f.Formula) -> Box:
        """A dot wherever plain juxtaposition could be misread."""
        end, start = (b.nucleus(b.items_of(box)[index]) for box, index in ((left, -1), (right, 0)))
        named = any(isinstance(box, Word) and box.style == "upright" for box in (end, start))

        open_ended = b.has_sign(left, "space") and not b.is_function(start) and start != b.SUM
        numeric = (
            isinstance(factor, f.Given) or isinstance(start, Number | b.Over) or left in (ONE, Number("0"))
        )
        after_power = isinstance(end, Number) and not isinstance(left, Number)
        numeric |= isinstance(start, b.Root) and isinstance(left, Number) and not left.text.isdigit()
        negative = isinstance(start, Fenced) and b.is_signed(start.body) and not b.is_sum(start.body)
        dotted = named or open_ended or numeric or after_power or negative or b.ELLIPSIS in (end, start)
        return b.DOT if dotted else b.TIMES

    def enclosed(self, box: Box) -> Box:
        """`box` as the base of a script."""
        raised = isinstance(box, Script) and box.high is not None
        scientific = isinstance(box, Number) and "e" in box.text
        loose = isinstance(box, b.Row | b.Over | b.Root) and (
            not b.is_call(box) or b.is_function(b.items_of(box)[0])
        )
        return Fenced(box) if raised or scientific or loose else box

    def raised(self, base: Box, exponent: Box) -> Box:
        base = self.enclosed(base)
        if isinstance(base, b.Row):
            return row(*base.items[:-1], Script(base.items[-1], high=exponent))
        return replace(base, high=exponent) if isinstance(base, Script) else Script(base, high=exponent)

    def _print_Pow(self, power: f.Formula) -> Box:
        if power.exp.is_Rational and power.exp < 0:
            bottom = power.base if power.exp == -1 else f.power(power.base, -power.exp)
            return self.fraction(ONE, self.box(bottom))
        base = self.box(power.base)
        if power.exp is sympy.S.Half:
            return b.Root(base)
        if power.exp is sympy.S.One:
            return Fenced(base) if b.is_sum(base) or b.is_signed(base) else base
        name, *argument = b.items_of(base)
        if _bare(power.base).is_Function and power.exp.is_Integer and b.is_function(name):
            return row(self.raised(name, self.small(power.exp)), *argument)
        return self.raised(base, self.small(power.exp))
