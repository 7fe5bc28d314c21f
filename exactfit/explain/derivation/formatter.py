"""How the numbers inside the steps are written: exactly while that reads well, else in decimals."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from exactfit.explain import formulas as f
from exactfit.explain.derivation.notation import cut_grid, printed_places
from exactfit.explain.display import Places, decimals, exact_form, finer, numeral
from exactfit.explain.steps import Chain, chain
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.value import Value
from exactfit.syntax.nodes import Numeral
from exactfit.syntax.numerals import exact_numeral, scientific_numeral

_FEWEST_DIGITS = 4
_LONGEST_DECIMAL = 22  # characters
_SPARE_CHARACTERS = 6  # a decimal that ends so soon after the digits asked for is not rounded
_PLAIN_SIZES = range(-5, 12)  # powers of ten at which a column is written without them
_ROUND_NUMBER = re.compile(r"(?=.{13})(-?\d{1,12}?)(0{7,})")
_FRACTION, _FRACTION_AMONG_DECIMALS, _CLOSED_FORM = 13, 5, 26  # in the units of `exact_form`


@dataclass(frozen=True)
class Formatter:
    digits: int
    decimal_data: bool = True  # then 0.5 is written, and not 1/2
    closed_forms: bool = False  # irrational numbers are simple enough here to be written out

    @property
    def working_digits(self) -> int:
        return max(_FEWEST_DIGITS, self.digits)

    def finer(self, extra: int) -> Formatter:
        return replace(self, digits=finer(self.digits, extra))

    def with_roots(self) -> Formatter:
        """For lengths of vectors, which are worth writing as roots where the data are whole numbers."""
        return replace(self, closed_forms=self.closed_forms and not self.decimal_data)

    def alike(self, values: Iterable[Value | None]) -> list[f.Formula]:
        """Numbers that stand together, as in one system: all exact if they can be. None is one left out."""
        values = list(values)
        exact = []
        for value in values:
            if (form := f.DOTS if value is None else self._exact(value)) is None:
                return [f.DOTS if value is None else self.decimal(value) for value in values]
            exact.append(form)
        return exact

    def alike_by_sign(self, known: Mapping[f.Formula, Value]) -> dict[f.Formula, f.Formula]:
        return dict(zip(known, self.alike(known.values()), strict=True))

    def decimal_by_sign(self, known: Mapping[f.Formula, Value]) -> dict[f.Formula, f.Formula]:
        return {sign: self.decimal(value) for sign, value in known.items()}

    def one(self, value: Value) -> f.Formula:
        return self.alike([value])[0]

    def decimal(self, value: Value) -> f.Formula:
        ending = self._ending(value)
        if ending is not None and self._is_brief(ending) and not isinstance(self.digits, Places):
            return ending
        return decimals(value, self.working_digits)

    def _is_brief(self, ending: f.Formula) -> bool:
        return ending.is_Integer or len(ending.name) <= self.working_digits + _SPARE_CHARACTERS

    def _exact(self, value: Value) -> f.Formula | None:
        if value.from_symbols or not value.defined:
            return exact_form(value)
        ending = self._ending(value)
        if ending is not None and (self.decimal_data or ending.is_Integer):
            return ending
        if value.known is not None:
            short = exact_form(value, _FRACTION_AMONG_DECIMALS if self.decimal_data else _FRACTION)
            return ending if short is None else short
        return exact_form(value, _CLOSED_FORM) if self.closed_forms else None

    def grid(self, rows: Sequence[Sequence[Value | None]]) -> list[list[f.Formula]]:
        numbers = iter(self.alike(value for row in rows for value in row))
        return [[next(numbers) for _value in row] for row in rows]

    def square(self, matrix: ValueMatrix) -> f.Formula:
        """Of a large matrix, the corners."""
        shown = printed_places(matrix.shape[0])
        return f.Matrix(*self.grid(cut_grid(lambda i, j: matrix[i, j], shown, shown, None)))

    def column(self, values: Sequence[Value]) -> list[f.Formula]:
        """A column of a table: short decimals stay whole, and rounded ones line up at the point."""
        endings = [each for each in map(self._ending, values) if each is not None and self._is_brief(each)]
        if len(endings) == len(values):
            return endings
        numbers = list(map(self.decimal, values)) if self.decimal_data else self.alike(values)
        decimal = [each for each in numbers if type(each) is f.Rounded or isinstance(each, Numeral)]
        sizes = sorted(Decimal(number.name).adjusted() for number in decimal)
        if not sizes or sizes[-1] not in _PLAIN_SIZES:
            return numbers
        # The largest number has all its digits, and the middle one at least three.
        after_point = max(0, self.working_digits - 1 - sizes[-1], 2 - sizes[len(sizes) // 2])
        return [decimals(value, self.working_digits, after_point) for value in values]

    def calculation(self, *steps: f.Formula, result: Value) -> Chain:
        """name = formula = numbers = result, with the exact result only where the numbers were exact."""
        steps = tuple(step for step in steps if not isinstance(step, f.Given))  # that is the result itself
        exact = None if rounds(steps) else self._exact(result)
        if exact is None:
            return chain(*steps, self.decimal(result))
        if exact.is_Rational and steps[-1] == f.quotient(exact.p, exact.q):
            steps = steps[:-1]
        is_final = isinstance(exact, Numeral) and not isinstance(self.digits, Places)
        return chain(*steps, exact, *([] if is_final else [decimals(result, self.digits)]))

    def _ending(self, value: Value) -> f.Formula | None:
        """The value as a whole number or a decimal that ends, if it is plainly one."""
        known, longest = value.known, max(_LONGEST_DECIMAL, self.working_digits + 2)
        if known is None or known.height_bits() > 4 * longest:
            return None
        if (ending := exact_numeral(known)) is None:
            return None
        if round_number := _ROUND_NUMBER.fullmatch(str(known)):  # 6.638e14
            return scientific_numeral(f"{Decimal(f'{round_number[1]}e{len(round_number[2])}'):e}")
        ending = numeral(ending.name) if known.q > 1 else ending
        return ending if len(ending.name if known.q > 1 else str(known)) <= longest else None


def rounds(formulas: Iterable[f.Formula]) -> bool:
    return any(formula.has(f.Rounded) for formula in formulas)
