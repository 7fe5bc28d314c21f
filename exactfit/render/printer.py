"""From a SymPy tree to boxes. All formats share this one printer, so they cannot disagree."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any, Literal, get_args

import flint
import sympy

from exactfit.errors import printable
from exactfit.explain import formulas as f
from exactfit.explain.given import measure_sign
from exactfit.explain.steps import Chain
from exactfit.i18n import current_language, localised
from exactfit.problem.given.measures import Measure
from exactfit.render import boxes as b
from exactfit.render import names
from exactfit.render.arithmetic import ArithmeticPrinter, Style
from exactfit.render.boxes import ONE, Box, Fenced, Number, Operator, Script, Word, row

_RELATIONS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}
_CONSTANTS: dict[object, Box] = {
    sympy.pi: Word("π", "italic"),
    sympy.E: Word("e", "italic"),
    sympy.oo: Operator("∞"),
    -sympy.oo: row(b.MINUS, Operator("∞")),
}


def layout(formula: f.Formula | Chain, style: Style) -> Box:
    return _PRINTERS[style].box(formula)


def number_box(text: str, style: Style) -> Box:
    return _PRINTERS[style].number(text)


def harmless(text: str) -> str:
    """`text` on one line, with nothing that could drive a terminal."""
    return printable(text.replace("\n", " "))


def comma() -> Operator:
    """What parts the items of a list: a semicolon where the comma is the decimal mark."""
    return Operator(";" if current_language() == "ru" else ",", "comma")


class _FormulaPrinter(ArithmeticPrinter):
    def listed(self, formulas: Any) -> Box:
        return b.separated([self.box(formula) for formula in formulas], comma())

    def emptyPrinter(self, formula: Any) -> Box:
        return Word(harmless(str(localised(formula))))

    _print_str = emptyPrinter

    def _print_Chain(self, chain: Chain) -> Box:
        boxes = [self.box(chain.members[0])]
        for relation, member in zip(chain.relations, chain.members[1:], strict=True):
            box = self.box(member)
            # 209/70 as a quotient and as a number look alike
            if relation != "=" or box != boxes[-1] or len(chain.members) == 2:
                boxes += [Operator(relation, "comma" if relation == ":" else "relation"), box]
        return row(*boxes)

    def _print_Relational(self, relation: f.Formula) -> Box:
        sign = _RELATIONS.get(relation.rel_op) or str(relation.rel_op)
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

    def _print_Numeral(self, numeral: f.Formula) -> Box:
        return self.number(numeral.name)

    _print_Rounded = _print_Numeral

    def _print_NearZero(self, bound: f.Formula) -> Box:
        return row(Number("0"), Operator("±", "sum"), self.number(bound.name))

    def _print_Symbol(self, symbol: f.Formula) -> Box:
        if self.style == "plain":
            return Word(harmless(symbol.name), "italic" if len(symbol.name) == 1 else "upright")
        return names.variable(harmless(symbol.name))

    def _print_Indicator(self, indicator: f.Formula) -> Box:
        """Its name is its text as typed; Russian has its own signs, quotes and decimal comma."""
        found = re.fullmatch(r"\((.+?) ([=!]=|[<>]=?) (.+)\)", indicator.name, re.DOTALL)
        if not found or current_language() != "ru":
            return self._print_Symbol(indicator)
        left, sign, right = found.groups()
        sides = self._compared(left), self._compared(right)
        return Fenced(row(sides[0], Operator(_RELATIONS.get(sign, sign), "relation"), sides[1]))

    def _compared(self, text: str) -> Box:
        if text.startswith('"'):
            return Word(harmless(f"«{text[1:-1]}»"))
        if re.fullmatch(r"-?[0-9.]+", text):
            return self.number(text)
        return self._print_Symbol(sympy.Symbol(re.sub(r"(?<=\d)\.(?=\d)", ",", text.replace(", ", "; "))))

    def _print_Measure(self, measure: Measure) -> Box:
        return self.box(measure_sign(measure))

    def _print_Atom(self, atom: f.Formula) -> Box:
        return _CONSTANTS.get(atom) or self.emptyPrinter(atom)

    def _print_Label(self, label: f.Label) -> Box:
        if label.form == "dots":
            return b.ELLIPSIS
        first, rest = self.box(label.parts[0]), label.parts[1:]
        if label.form == "hat" or label.form == "bar":
            mark: Literal["hat", "bar"] = "hat" if label.form == "hat" else "bar"
            if isinstance(first, Script) and first.high is None:
                return replace(first, base=b.Accent(first.base, mark))
            return b.Accent(first, mark)
        if label.form == "bold":
            return Word(label.parts[0].name, "bold")
        if label.form == "sub":
            return self.subscripted(first, [self.small(index) for index in rest])
        if label.form == "call":
            return row(first, Fenced(self.listed(rest)))
        if label.form == "setting":
            return row(first, Operator("="), self.box(rest[0]))
        if label.form == "sum":
            return self.operator(b.SUM, first, *((Chain(rest[:2], ("=",)), rest[2]) if rest else ()))
        return first

    def subscripted(self, base: Box, indices: list[Box]) -> Box:
        if isinstance(base, b.Row) and set(base.items[:-1]) == {names.DELTA}:
            return row(*base.items[:-1], self.subscripted(base.items[-1], indices))
        if isinstance(base, Script) and base.low is not None and base.high is None:
            return self.subscripted(base.base, [base.low, *indices])
        letters = map(b.nucleus, indices)
        short = all(isinstance(letter, Word | Number) and len(letter.text) == 1 for letter in letters)
        return Script(self.enclosed(base), row(*indices) if short else b.separated(indices, Operator(",")))

    # Functions and operators

    def _print_exp(self, function: f.Formula) -> Box:
        return Script(Word("e", "italic"), high=self.small(function.args[0]))

    def _print_Abs(self, function: f.Formula) -> Box:
        return Fenced(self.box(function.args[0]), "|", "|")

    def _print_Norm(self, norm: f.Formula) -> Box:
        return Fenced(self.box(norm.args[0]), "‖", "‖")

    def _print_Larger(self, function: f.Formula) -> Box:
        return row(names.function(function.word), Fenced(self.listed(function.args)))

    _print_Smaller = _print_Larger

    def _print_Above(self, switch: f.Formula) -> Box:
        return Fenced(
            self.box(Chain(switch.args, (_RELATIONS.get(switch.relation) or str(switch.relation),)))
        )

    _print_Below = _print_NotBelow = _print_NotAbove = _print_Above

    def _print_Function(self, function: f.Formula) -> Box:
        name, argument = names.function(type(function).__name__), self.listed(function.args)
        simple = isinstance(argument, Word | Number | b.Accent) or (
            isinstance(argument, Script) and argument.high is None
        )
        word = b.nucleus(argument)
        if self.style != "plain" and isinstance(word, Word) and word.style == "upright":
            simple = False  # ln and an upright name would run together
        return row(name, b.SPACE, argument) if simple else row(name, Fenced(argument))

    _print_Application = _print_Function

    def operator(self, sign: Operator, term: Box, *limits: Any) -> Box:
        head = Script(sign, *map(self.small, limits)) if limits else sign
        # On one line of text, nothing else shows where a product under Σ ends.
        runs_on = (
            self.style == "plain"
            and sign == b.SUM
            and (b.has_sign(term, "product") or b.SLASH in b.items_of(term))
        )
        return row(head, b.SPACE, Fenced(term) if b.is_sum(term) or b.is_signed(term) or runs_on else term)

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

        mark, function = b.PARTIAL, self.box(derivative.expr)
        head = ordered(mark, derivative.derivative_count)
        bottom = row(
            *(row(mark, ordered(self.box(name), order)) for name, order in derivative.variable_count)
        )
        if isinstance(function, b.Row):
            return row(
                self.fraction(head, bottom), b.SPACE, Fenced(function) if b.is_sum(function) else function
            )
        return self.fraction(row(head, function), bottom)

    # Notation

    def _print_Given(self, node: f.Formula) -> Box:
        return self.box(node.args[0])

    def _print_Brackets(self, node: f.Formula) -> Box:
        return Fenced(self.listed(node.args))

    _print_Tuple = _print_Brackets

    def _print_Interval(self, interval: f.Formula) -> Box:
        left, right = "(" if interval.left_open else "[", ")" if interval.right_open else "]"
        return Fenced(self.listed(interval.args[:2]), left, right)

    def _print_Percent(self, node: f.Formula) -> Box:
        box = self.box(node.args[0])
        return row(Fenced(box) if b.is_sum(box) or b.SLASH in b.items_of(box) else box, Operator("%"))

    def _print_Measured(self, node: f.Formula) -> Box:
        value, error, power, unit, confidence = node.args
        both = row(self.box(value), Operator("±", "sum"), self.box(error))
        scale: list[Box] = [b.DOT, Script(Number("10"), high=self.box(power))] if power else []
        after: list[Box] = [*scale, *([b.SPACE, self.box(unit)] if unit.parts[0] else [])]
        letter, level = map(self.box, confidence.parts)
        closing = [Operator(",", "comma"), b.SPACE] if self.style != "plain" else [Operator(",", "comma")]
        equals = Operator("=", "relation")
        return row(Fenced(both) if after else both, *after, *closing, letter, equals, level)

    def _print_Transposed(self, node: f.Formula) -> Box:
        return self.raised(self.box(node.args[0]), Word("T"))

    def _print_Inverse(self, node: f.Formula) -> Box:
        return self.raised(self.box(node.args[0]), row(b.MINUS, ONE))

    def _print_Matrix(self, matrix: f.Formula) -> Box:
        rows = tuple(
            (b.VERTICAL_ELLIPSIS,) * len(entries)
            if len(matrix.args) > 1 and set(entries) == {f.DOTS}
            else tuple(map(self.box, entries))
            for entries in matrix.args
        )
        if isinstance(matrix, f.Determinant):
            return b.Grid(rows, "|", "|")
        if not isinstance(matrix, f.Augmented):
            return b.Grid(rows)
        height, width = len(rows), len(rows[0])
        return b.Grid(rows, rule=height if width == 2 * height else width - 1)

    def _print_MatrixBase(self, matrix: f.Formula) -> Box:
        return self.box(f.Matrix(*matrix.tolist()))


_PRINTERS = {style: _FormulaPrinter(style) for style in get_args(Style)}
