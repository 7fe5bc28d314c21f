"""Units: those of the columns from their headers, and those that follow from them by the model."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import cast

import sympy

from exactfit.explain import formulas as f
from exactfit.explain.steps import Content
from exactfit.i18n import _, current_language, joined
from exactfit.problem.headings import heading_of
from exactfit.problem.problem import Problem
from exactfit.syntax.nodes import Constant, Numeral

_DIGITS, _RAISED = "0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_UP, _DOWN = str.maketrans(_DIGITS, _RAISED), str.maketrans(_RAISED + "−", _DIGITS + "-")
_FACTOR = re.compile(r"(?P<name>[^\d/()^·*+-]+?)\^?(?P<power>-?\d)?")
_PURE_NUMBERS = 10  # a larger number in a model may be a constant with a unit, as g = 10 is
_PURE_DENOMINATORS = 4
# Constants that are known by their letter and their value in SI, or by the value alone where it is typed in.
_CONSTANTS = {
    "R": (8.314, {"J": 1, "mol": -1, "K": -1}),
    "g": (9.81, {"m": 1, "s": -2}),
    "k": (1.381e-23, {"J": 1, "K": -1}),
    "h": (6.626e-34, {"J": 1, "s": 1}),
    "c": (2.998e8, {"m": 1, "s": -1}),
    "e": (1.602e-19, {"C": 1}),
}
_RUSSIAN = {"J": "Дж", "mol": "моль", "K": "К", "m": "м", "s": "с", "C": "Кл", "V": "В", "Hz": "Гц"}
_FREEZING, _NEAR = 273.15, 0.005


def with_unit(quantity: Content, unit: Content | None) -> Content:
    """The heading of a column, or the label of an axis."""
    return _("{quantity} ({unit})", quantity=quantity, unit=unit) if unit else quantity


def followed_by(amount: Content, unit: str | None) -> Content:
    return joined([amount, unit], " ") if unit else amount


def column_unit(problem: Problem, name: str) -> str:
    """As the header has it, with its powers raised."""
    unit = heading_of(problem, name).unit
    return re.sub(r"\^(-?\d+)(?![.,/\d])", lambda power: power[1].translate(_UP), unit)


def headed(problem: Problem, formula: f.Formula) -> Content:
    """A formula in the columns, with its unit."""
    if formula.is_Symbol:
        return with_unit(formula, column_unit(problem, formula.name))
    return with_unit(formula, Units(problem).of(formula))


class Units:
    """A unit is a sum of its named parts times their powers, so the model's terms give linear equations.

    A column with no unit, and a constant or a number that is not a well-known one, may have any unit.
    """

    def __init__(self, problem: Problem) -> None:
        self._model, self._equations = problem.model, list[sympy.Expr]()
        self._parts: dict[str, sympy.Symbol] = {}  # in the order of the headers
        self._typed = {name: column_unit(problem, name) for name in problem.model.variables}
        self._known: dict[f.Formula, sympy.Expr] = {
            sympy.Symbol(name): self._read(unit) for name, unit in self._typed.items() if unit
        }

    def of(self, formula: f.Formula) -> str | None:
        """Of a formula in columns and parameters: "" for a pure number, None if it does not follow."""
        if not self._parts:
            return None
        self._equations = []
        if formula.has(*self._model.parameters):
            self._same([self._model.left.typed, self._model.right.typed])
        wanted = sympy.Dummy()
        self._equations.append(wanted - self._unit(formula))
        unknowns = sympy.Tuple(*self._equations).atoms(sympy.Dummy) - {wanted}
        for unit, *_others in sympy.linsolve(self._equations, [wanted, *unknowns]):
            return None if unit.has(sympy.Dummy) else self._written(sympy.expand(unit))
        return None

    def _same(self, formulas: Iterable[f.Formula]) -> sympy.Expr:
        first, *others = map(self._unit, formulas)
        self._equations += [first - other for other in others]
        return first

    def _unit(self, formula: f.Formula) -> sympy.Expr:
        if formula.is_Add:  # t + 273.15 is in another unit than t
            if len(formula.args) == 2 and any(_is_near(_number(each), _FREEZING) for each in formula.args):
                return self._standard("K")
            shifted = any(map(f.is_number, formula.args)) and not formula.has(*self._model.parameters)
            return sympy.Dummy() if shifted else self._same(formula.args)
        if formula.is_Mul:
            return sympy.Add(*map(self._unit, formula.args))
        if formula.is_Pow and formula.base != sympy.E and (power := _number(formula.exp)) is not None:
            return power * self._unit(formula.base)
        if formula.is_Pow and not f.is_number(formula.base):
            self._equations += [self._unit(formula.exp)]
            return sympy.Dummy()
        if isinstance(formula, sympy.Abs):
            return self._unit(formula.args[0])
        if formula.is_Pow or formula.is_Function:  # books take logarithms of anything, and sines of degrees
            if formula.args[-1].has(*self._model.parameters) and not formula.func.__name__.startswith("log"):
                self._equations += [self._unit(formula.args[-1])]
            is_pure = formula.is_Pow or len(formula.args) == 1
            return sympy.S.Zero if is_pure else sympy.Dummy()
        if formula.is_NumberSymbol or _is_pure(formula):
            return sympy.S.Zero
        if formula not in self._known:
            self._known[formula] = self._constant(formula)
        return self._known[formula]

    def _constant(self, formula: f.Formula) -> sympy.Expr:
        named = {each.name: each.value for each in self._model.constants}
        value = named.get(formula.name) if isinstance(formula, Constant) else _number(formula)
        for letter, (usual, powers) in _CONSTANTS.items():
            if _is_near(value, usual) and (not isinstance(formula, Constant) or formula.name[0] == letter):
                return sympy.Add(*(power * self._standard(name) for name, power in powers.items()))
        return sympy.Dummy()

    def _standard(self, name: str) -> sympy.Symbol:
        """Spelt as the headers spell it, or else as the language does."""
        usual = _RUSSIAN[name] if current_language() == "ru" else name
        return self._part(next((each for each in (name, _RUSSIAN[name]) if each in self._parts), usual))

    def _read(self, unit: str) -> sympy.Expr:
        """m/s², J/(mol·K), mol L-1; anything else is one part."""
        sides, total = unit.translate(_DOWN).split("/"), sympy.S.Zero
        for place, side in enumerate(sides):
            side = side.strip().removeprefix("(").removesuffix(")")
            is_product = re.search(r"\d", side) or (place and "(" in sides[place])
            factors = re.split(r"\s*[·⋅*]\s*|\s+" if is_product else r"\s*[·⋅*]\s*", side)
            for factor in factors if side != "1" else ():
                if not (match := _FACTOR.fullmatch(factor)):
                    return self._part(f"({unit})")
                total += (-1 if place else 1) * int(match["power"] or 1) * self._part(match["name"])
        return total

    def _part(self, name: str) -> sympy.Symbol:
        return self._parts.setdefault(name, sympy.Symbol(name))

    def _in_joules(self, unit: sympy.Expr) -> sympy.Expr:
        """A charge times a voltage is an energy: V·C/Hz is J·s."""
        volt, coulomb, hertz = (
            next(
                (part for each, part in self._parts.items() if each in (name, _RUSSIAN[name])), sympy.Dummy()
            )
            for name in ("V", "C", "Hz")
        )
        if not unit.coeff(volt) == unit.coeff(coulomb) != 0:
            return unit
        return unit.xreplace({volt: self._standard("J") - coulomb, hertz: -self._standard("s")})

    def _written(self, unit: sympy.Expr) -> str:
        for name, typed in self._typed.items():
            if typed and not typed.startswith("1/") and self._known[sympy.Symbol(name)] == unit:
                return typed
        unit = self._in_joules(unit)
        powers = [(name, unit.coeff(part)) for name, part in self._parts.items()]
        above = [_raised(name, power) for name, power in powers if power > 0]
        below = [_raised(name, -power if above else power) for name, power in powers if power < 0]
        if not (above and below):
            return "·".join(above or below)
        return "·".join(above) + "/" + (below[0] if len(below) == 1 else f"({'·'.join(below)})")


def _raised(name: str, power: sympy.Rational) -> str:
    name = f"({name})" if " " in name and power != 1 and not name.startswith("(") else name
    return name + ("" if power == 1 else str(power).translate(_UP) if power.is_Integer else f"^({power})")


def _number(formula: f.Formula) -> sympy.Rational | None:
    exact = formula.xreplace({each: sympy.Rational(each.name) for each in formula.atoms(Numeral)}).doit()
    return cast(sympy.Rational, exact) if exact.is_Rational else None


def _is_near(number: sympy.Expr | None, usual: float) -> bool:
    return number is not None and bool(number.is_Rational and abs(number / usual - 1) < _NEAR)


def _is_pure(formula: f.Formula) -> bool:
    number = _number(formula)
    if number is None or (isinstance(formula, Numeral) and number.q > _PURE_DENOMINATORS):
        return False
    return bool(abs(number.p) < _PURE_NUMBERS)
