"""A figure as a book prints it, and the ways in which it can be read."""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import sympy
from flint import fmpq

from exactfit.errors import LimitError, ModelError, UndecidedError
from exactfit.i18n import _, joined
from exactfit.numbers.digits import HALF, MOST_DIGITS, unit_of
from exactfit.numbers.enclosed import rounded
from exactfit.numbers.value import Value
from exactfit.syntax import parse_constant
from exactfit.syntax.numerals import folded, numeral, numeral_readings, with_exponents
from exactfit.syntax.parser import words

_LOOSE_SPACES = re.compile(r"(?<=[.,][0-9]{3})[0-9 ]+|(?<=[0-9.,]) +(?=[eEеЕ])")  # 3.14159 26535 and 1.5 e-3
_DIGITS = r"[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?"
_UNCERTAIN = re.compile(
    rf"\(?(?P<value>[^()%±]+?)\s*(?P<percent>%?)\s*"
    rf"(?:(?:±|\+/?-)\s*(?P<after>{_DIGITS})\s*\)?|\(\s*(?P<sign>±?)\s*(?P<inside>{_DIGITS})\s*%?\))(?P<power>.*)"
)
_REPEATING = re.compile(r"([-+]?\s*[0-9]+)[.,]([0-9]*)\(([0-9]+)\)")
_BRACKETED = re.compile(
    rf"(?<![\w.,]){_DIGITS}\s*[(\[{{]\s*[-+−]?{_DIGITS}\s*[)\]}}](?!\s*(?:\^|\*\*|[ˣ⁰¹²³⁴-⁹]))"
)
_UNCERTAIN_DIGITS = 2  # a bracket that is longer than this and than the decimals before it is a period
ROUNDED_FROM = 3  # digits from which a whole number inside a formula may be a rounded one
_FEWEST_KEPT = 2  # significant digits that closing zeros must leave, to count as rounding
_UNDEFINED = ("undefined", "не определено", "не определен", "не определён", "не определена")


@dataclass(frozen=True)
class Reading:
    """One meaning of a figure. Without `places` it is a fraction or a closed form, and must hold exactly."""

    value: Value
    places: int | None = None
    note: str | None = None  # which meaning this is, where there are several
    zeros: int = 0  # closing zeros that are read as rounding; `places` stops before them
    uncertainty: Figure | None = None

    @property
    def unit(self) -> fmpq:
        return fmpq(0) if self.places is None else unit_of(self.places)

    @cached_property
    def ends(self) -> tuple[Value, Value]:
        below = above = self.unit * HALF
        if self.zeros and abs(self.value).known == self.unit * 10 ** (_FEWEST_KEPT - 1):
            # 100 may be 104, but 96 has two digits of its own.
            below, above = (below / 10, above) if self.value.sign() == 1 else (below, above / 10)
        return self.value - below, self.value + above

    @property
    def digits(self) -> int:
        """How many significant ones a decimal has."""
        return len(str(abs(self.value / self.unit).known))

    def holds(self, true: Value) -> bool | None:
        """Whether this is a correct rounding of `true`; None if that cannot be proved either way."""
        if self.places is None or true.symbolic:
            return (true - self.value).is_zero()
        low, high = self.ends
        above = (true - low).sign()
        below = 1 if above == -1 else (high - true).sign()
        if -1 in (above, below):
            return False
        if above is None or below is None:
            return None
        is_even = (self.value / self.unit).known.p % 2 == 0
        away_from_zero = (above == 0) == (self.value.sign() == 1)
        if not (above == below or is_even or away_from_zero):
            return False
        return self._may_hide(true, self.places + self.zeros) if self.zeros else True

    def _may_hide(self, true: Value, printed_places: int) -> bool | None:
        """No one rounds a whole number to zeros: 170 for 167 is a slip."""
        with suppress(UndecidedError):
            whole = rounded(true, printed_places)
            if whole == self.value.known:
                return True
            is_whole = (true - whole).is_zero()
            return None if is_whole is None else not is_whole
        return None

    def noted(self, note: str) -> Reading:
        return replace(self, note=joined([note, self.note], " ") if self.note else note)

    def shifted(self, places: int) -> Reading:
        """With the point moved that many places to the left."""
        moved = None if self.places is None else self.places + places
        return replace(self, value=self.value * unit_of(places), places=moved)


@dataclass(frozen=True)
class Figure:
    text: str
    readings: tuple[Reading, ...]  # none for the word "undefined"
    relation: str = "="
    percent: bool = False  # printed in percent, while the readings are plain shares
    relative: bool = False  # an uncertainty that is printed as a share of its figure

    @property
    def shift(self) -> int:
        """How many more decimal places its readings have than its text."""
        return 2 if self.percent else 0

    @staticmethod
    def exactly(text: str, expr: sympy.Expr) -> Figure:
        return Figure(text, (Reading(Value.of(expr)),))


BLANK = Figure("0", (Reading(Value.of(0), 0),))  # for a claim whose figure is put in later


def closing_zeros(number: fmpq) -> int:
    digits = str(number)
    return len(digits) - len(digits.rstrip("0")) if number else 0


def _with_closing_zeros(reading: Reading) -> list[Reading]:
    """1200 may be 1234.5 rounded."""
    number = abs(reading.value).known
    zeros = min(closing_zeros(number), len(str(number)) - _FEWEST_KEPT)
    note = _("Its closing zeros are read as rounding.")
    if reading.note:
        note = _("The comma is read as a thousands separator, and the closing zeros as rounding.")
    return [reading, *(Reading(reading.value, -count, note, count) for count in range(1, zeros + 1))]


def number_readings(text: str) -> list[Reading]:
    """The meanings of a decimal number, the likeliest first; none if it is not one."""
    if "d" in text.lower():  # 2d+1 is Fortran's 20 in a file, but in a book it is a formula
        return []
    # A claim has no neighbours to run into, as a cell has, so its digits may be spaced more freely.
    text = _LOOSE_SPACES.sub(
        lambda tail: tail[0].replace(" ", ""), re.sub(r"(?<=\d)_(?=\d)", " ", folded(text))
    )
    text = re.sub(r"(?<=,\d{3})\.$", "", text)  # a full stop, which proves nothing of the comma
    found = [
        each for each in numeral_readings(re.sub(r"(?<=\d),(?!\d)", ".", text)) if each.places is not None
    ]
    notes: list[str | None] = [None]  # with one note, 1.234 is never read as thousands
    if len(found) > 1 and found[0].mark == ",":
        notes = [
            _("The comma is read as a decimal comma: {number}.", number=numeral(found[0].value, 3)),
            _("The comma is read as a thousands separator."),
        ]
    readings = []
    for each, note in zip(found, notes, strict=False):
        reading = Reading(Value.of(each.value), each.places, note)
        if max(abs(each.places or 0), len(str(abs(each.value) / reading.unit))) > MOST_DIGITS:
            raise LimitError(_("A figure may have at most {limit} digits.", limit=MOST_DIGITS))
        readings += _with_closing_zeros(reading) if each.whole else [reading]
    return readings


def refuse_brackets(formula: str) -> None:
    """Inside a formula, 1.70(19) would pass for a product."""
    if found := _BRACKETED.search(formula):
        message = _(
            "These brackets may hold an uncertainty, a period or a factor. "
            "Give such a figure as a claim of its own, or write * for a product."
        )
        raise ModelError(message, formula, found.span())


def _uncertainty(parts: re.Match[str], figure: Reading) -> Figure | None:
    """What stands after the ± or in the brackets, for one meaning of the figure before it."""
    digits, places = parts["after"] or parts["inside"], (figure.places or 0) + figure.zeros
    readings = number_readings(digits + parts["power"])
    shown = "± " + digits + parts["power"].strip()
    if parts["inside"] and digits.isdigit() and not parts["sign"]:  # in units of the last digit
        apart = readings if parts.string[parts.end("value")].isspace() and places else []
        readings, shown = [*(each.shifted(places) for each in number_readings(digits)), *apart], f"({digits})"
    elif readings and readings[0].value.is_zero():  # 1.70 ± 0 does not stand for 1.70 ± 0.4
        readings = [replace(readings[0], places=max(places, readings[0].places or 0))]
    return Figure(shown, tuple(readings)) if readings else None


def _uncertain_readings(parts: re.Match[str]) -> list[Reading]:
    """A closing power of ten belongs to both numbers, unless the first has its own."""
    value, power = parts["value"], parts["power"]
    own_power = bool(parts["after"]) and with_exponents(value) != value
    note = _("It is read as a figure with an uncertainty.")
    return [
        replace(each.noted(note), uncertainty=uncertainty)
        for each in number_readings(value if own_power else value + power)
        if (uncertainty := _uncertainty(parts, each))
    ]


def _bracket_readings(text: str) -> list[Reading]:
    """1.70(19) and 1.70 ± 0.19 have an uncertainty; 0,2(142857) repeats; 0.8(3) may be either."""
    readings = []
    repeating = _REPEATING.fullmatch(folded(text))
    only_repeats = re.search(r"[.,]\(", text) or (
        repeating and len(repeating[3]) > max(len(repeating[2]), _UNCERTAIN_DIGITS)
    )
    if not only_repeats and (parts := _UNCERTAIN.fullmatch(text)):
        readings = _uncertain_readings(parts)
    if repeating:
        whole, fraction, period = repeating.groups()
        head, once = (
            number_readings(f"{whole}.{digits}")[0].value for digits in (fraction, fraction + period)
        )
        value = head + (once - head) / (1 - unit_of(len(period)))
        readings.append(Reading(value, note=_("The brackets are read as the period of a repeating decimal.")))
    return readings


def _formula_reading(text: str, symbols: Collection[str]) -> Reading:
    refuse_brackets(text)
    if "/" in folded(text) and len(fractions := numeral_readings(text)) == 1:  # 1 1/2 and 2½ are no formulas
        return Reading(Value.of(fractions[0].value))
    return Reading(Value.of(parse_constant(with_exponents(text), symbols)))


def decimal_places(text: str) -> dict[fmpq, int | None]:
    """How many places each decimal in a formula is printed to."""
    numbers = (
        token for token in words(with_exponents(text)) if token.type == "NUMBER" and not token.isdigit()
    )
    return {
        reading.value.known: reading.places for reading in (number_readings(token)[0] for token in numbers)
    }


def read_figure(
    text: str, relation: str = "=", in_percent: bool = False, symbols: Collection[str] = ()
) -> Figure:
    """`in_percent` says that the quantity is itself in percent, so a % sign changes nothing."""
    shown = text.strip() if relation == "=" else relation + text.strip()
    body = text.strip().removesuffix("%").strip()
    if not body:
        raise ModelError(_("The figure is missing."))
    if body.lower() in _UNDEFINED and relation == "=":
        return Figure(shown, ())
    readings = number_readings(body) or _bracket_readings(body) or [_formula_reading(body, symbols)]
    figure = Figure(shown, tuple(readings), relation)
    return _as_shares(figure) if "%" in text and not in_percent else figure


def _as_shares(figure: Figure) -> Figure:
    """Of a figure that is printed in percent."""
    readings = (
        replace(each.shifted(2), uncertainty=each.uncertainty and _as_shares(each.uncertainty))
        for each in figure.readings
    )
    text = figure.text if "%" in figure.text else figure.text + "%"
    return replace(figure, text=text, readings=tuple(readings), percent=True)


def with_relative_uncertainty(text: str) -> Figure | None:
    """1.70 ± 11% as 1.70, give or take 11% of that; None for a text of another form."""
    shown = text.strip()
    parts = _UNCERTAIN.fullmatch(shown)
    if not parts or parts["percent"] or "%" not in shown or parts["power"].strip() not in ("", "%"):
        return None
    if parts["power"] and not (parts["after"] and ")" not in shown):  # (51 ± 2)% and 51(2)%
        return None
    digits = parts["after"] or parts["inside"]
    share = Figure(f"± {digits}%", tuple(number_readings(digits)), relative=True)
    readings = (replace(each, uncertainty=_as_shares(share)) for each in number_readings(parts["value"]))
    figure = Figure(shown, tuple(readings))
    return figure if figure.readings and share.readings else None
