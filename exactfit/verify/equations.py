"""A whole printed equation, as one claim for each parameter.

Each printed number is replaced by a symbol, and the curve is matched to the model. That tells what every
number stands for: in y = 2.92·10^(0.3x), fitted as a·e^(bx), 0.3 is b/ln 10, and is judged as that.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace

import sympy

from exactfit.errors import ExactFitError, ModelError
from exactfit.i18n import _
from exactfit.model import Model
from exactfit.model.breakpoints import with_switches
from exactfit.model.separate import isolate
from exactfit.numbers.columns import to_sympy
from exactfit.numbers.functions import Switch
from exactfit.numbers.value import Value
from exactfit.stats import Statistics
from exactfit.syntax import Vocabulary, parse_formula
from exactfit.syntax.numerals import with_exponents
from exactfit.syntax.parser import span, words
from exactfit.syntax.printing import ordered, plain
from exactfit.syntax.words import lookalike
from exactfit.verify.claim import Claim
from exactfit.verify.figures import (
    ROUNDED_FROM,
    Figure,
    Reading,
    number_readings,
    read_figure,
    refuse_brackets,
)
from exactfit.verify.matching import Meaning, match


@dataclass(frozen=True)
class _Number:
    text: str
    place: tuple[int, int]
    symbol: sympy.Symbol
    value: sympy.Expr

    @property
    def whole(self) -> bool:
        return self.text.isdigit()


def _parsed(model: Model, text: str, whole: Collection[str] = ()) -> sympy.Expr:
    vocabulary = Vocabulary(
        model.variables.__contains__,
        whole,
        constants_only=True,
        decimal_comma=True,
        constants=model.constants,
        row_index="it",
    )
    formula, breaks = parse_formula(text, vocabulary), model.own_scale.predictor.has(Switch)
    expr = with_switches(
        formula, lambda indicator, switch: breaks and indicator not in model.comparisons
    ).expr
    # Russian books set x and y in Cyrillic letters that look the same.
    return expr.xreplace(
        {
            symbol: sympy.Symbol(lookalike(symbol.name))
            for symbol in expr.free_symbols
            if symbol.name not in model.variables and lookalike(symbol.name) in model.variables
        }
    )


def _holds_regressor(model: Model, left: str) -> bool:
    held = {symbol.name for symbol in (_left_side(model, left).free_symbols - model.left.expr.free_symbols)}
    return not held.isdisjoint(model.regressors)


def _left_side(model: Model, text: str) -> sympy.Expr:
    """A lone name, or one such as p(x), stands for the model's own left side."""
    tokens = words(text)
    kinds = [token.type for token in tokens]
    is_call = kinds[:2] == ["NAME", "OPEN"] and kinds[-1] == "CLOSE"
    if is_call and not Vocabulary().function(tokens[0]):
        text = tokens[0]
    left = _parsed(model, text)
    return model.left.expr if left.is_Symbol and left.name not in model.variables else left


class _Equation:
    def __init__(self, model: Model, left: str, right: str, symbols: Collection[str]) -> None:
        self.model, self.text, self.symbols = model, with_exponents(right).strip(), symbols
        refuse_brackets(self.text)
        self.is_mixed = not model.implicit and _holds_regressor(model, left)  # as 2x − y + 3 = 0 is
        if model.implicit or self.is_mixed:  # numbers stand on both sides
            refuse_brackets(left)
            self.left, self.text = sympy.S.Zero, f"{self.text} - ({with_exponents(left).strip()})"
        else:
            self.left = _left_side(model, left)
        known = {*model.variables, *symbols, *map(str, model.comparisons)}
        held = _parsed(model, self.text, symbols).free_symbols | self.left.free_symbols
        for name in sorted({symbol.name for symbol in held} - known):
            message = _("{name} is not a variable of the model {model}.", name=name, model=model.text)
            raise ModelError(message, self.text, (0, len(self.text)))
        self.numbers = [
            _Number(
                str(token),
                span(token),
                sympy.Symbol(f"#{index}"),
                to_sympy(number_readings(token)[0].value.known),
            )
            for index, token in enumerate(words(self.text))
            if token.type == "NUMBER"
        ]
        self._tie_breakpoints()
        self.values = {number.symbol: number.value for number in self.numbers}

    def _tie_breakpoints(self) -> None:
        """The two numbers of (x − 5.2)·(x > 5.2) are one."""
        for index, number in enumerate(self.numbers):
            twins = [other for other in self.numbers if other.text == number.text and other is not number]
            if twins and re.search(r"[<>≤≥]=?\s*[-−]?\s*$", self.text[: number.place[0]]):
                twin = min(twins, key=lambda other: abs(other.place[0] - number.place[0]))
                self.numbers[index] = replace(number, symbol=twin.symbol)

    def _matched(self, free: Collection[_Number]) -> list[Meaning] | None:
        text = self.text
        for number in reversed([number for number in self.numbers if number in free]):
            text = f"{text[: number.place[0]]}`{number.symbol}`{text[number.place[1] :]}"
        with suppress(ExactFitError):
            sides = self.left, _parsed(self.model, text, self.symbols)
            return match(self.model, *(reversed(sides) if self.is_mixed else sides))
        return None

    def meanings(self) -> list[Meaning] | None:
        """With every number as a symbol that does not belong to the model's form, as the 2 of x² does."""
        own = {
            number_readings(token)[0].value.known
            for token in words(self.model.text)
            if token.type == "NUMBER"
        }
        foreign = [number for number in self.numbers if Value.of(number.value).known not in own]
        for free in (foreign, [number for number in foreign if not number.whole], self.numbers, []):
            if (found := self._matched(free)) is not None:
                for number in (number for number in self.numbers if number not in free):
                    if (wider := self._matched([*free, number])) is not None:
                        free, found = [*free, number], wider
                return found
        return None


def equation_claims(stats: Statistics, left: str, right: str) -> list[Claim]:
    model = stats.model
    equation = _Equation(model, left, right, stats.problem.symbols)
    meanings = equation.meanings()
    if meanings is None:
        text = f"{left} = {right.strip()}"
        message = _("This equation does not have the form of the model {model}.", model=model.text)
        raise ModelError(message, text, (0, len(text)))
    claims: dict[sympy.Symbol, Claim] = {}
    solved: dict[sympy.Symbol, sympy.Expr] = {}  # what each number stands for, in the parameters
    for meaning in meanings:
        if found := _own_number(equation, meaning, solved):
            number, formula, sign = found
            solved[number.symbol] = sign * formula
            claims[meaning.parameter] = Claim.on_formula(
                stats, formula, read_figure(f"-{number.text}" if sign < 0 else number.text)
            )
    for meaning in sorted(meanings, key=lambda each: len(each.coefficient.free_symbols)):
        if meaning.parameter not in claims:
            claims[meaning.parameter] = _indirect_claim(stats, equation, meaning, solved)
    return [claims[name] for name in model.parameters]


def _own_number(
    equation: _Equation, meaning: Meaning, solved: Collection[sympy.Symbol]
) -> tuple[_Number, sympy.Expr, int] | None:
    """The number that is the parameter or its coefficient, but for the sign."""
    for formula, printed in ((meaning.parameter, meaning.value), (meaning.definition, meaning.coefficient)):
        held = [number for number in equation.numbers if number.symbol in printed.free_symbols]
        for number in held:
            others = {other.symbol: other.value for other in held if other is not number and other.whole}
            if number.symbol not in solved and (ratio := printed.xreplace(others) / number.symbol) in (1, -1):
                return number, formula, int(ratio)
    return None


def _indirect_claim(
    stats: Statistics, equation: _Equation, meaning: Meaning, solved: dict[sympy.Symbol, sympy.Expr]
) -> Claim:
    """A decimal that holds the coefficient in another way; else the coefficient is given exactly."""
    for number in equation.numbers:
        # The 7347 of exp(−7347/T) is rounded; the 3 of x/3 and the 170 of 170/99 are not.
        is_long = len(number.text) >= ROUNDED_FROM and meaning.coefficient.free_symbols == {number.symbol}
        is_open = number.symbol in meaning.coefficient.free_symbols - solved.keys()
        if is_open and (is_long or not number.whole):
            others = {**equation.values, **solved, number.symbol: number.symbol}
            formula = isolate(meaning.coefficient.xreplace(others), meaning.definition, number.symbol)
            if formula is not None:
                solved[number.symbol] = formula
                sign = "-" if formula.could_extract_minus_sign() else ""
                return Claim.on_formula(stats, -formula if sign else formula, read_figure(sign + number.text))
    exact = meaning.value.xreplace(equation.values)
    figure = Figure.exactly(plain(ordered(exact)), exact)
    places = [number_readings(number.text)[0].places or 0 for number in equation.numbers if not number.whole]
    if meaning.value in (0, 1, -1) and places and _may_go_unprinted(stats.model, meaning):
        note = _("The equation prints no number for it, so it is judged to as many places as the others.")
        figure = replace(figure, readings=(Reading(Value.of(exact), min(places), note),))
    return Claim.on_formula(stats, meaning.parameter, figure)


def _may_go_unprinted(model: Model, meaning: Meaning) -> bool:
    """A factor of 1.00 and a constant of 0.00 are left out; a missing x⁵ is no matter of rounding."""
    return meaning.value != 0 or bool(model.own_scale.predictor.diff(meaning.parameter).is_number)
