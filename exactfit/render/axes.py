"""Plot coordinates brought to a size that floats, and TeX's much smaller numbers, can draw."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from flint import fmpq

from exactfit.data.dates.timeline import Timeline
from exactfit.explain import formulas as f
from exactfit.explain.display import decimals
from exactfit.explain.steps import Content, Coordinate, Plot, Series
from exactfit.explain.units import with_unit
from exactfit.i18n import Message, current_language, joined
from exactfit.numbers.digits import magnitude

COLOURS = ("1F5FA8", "C8501E", "2E8540", "8E44AD", "B8860B", "128C8C", "C2185B", "6D4C41", "607D8B", "7A8B1F")
SHAPE = 1.6
MANY_POINTS = 200  # from so many, the dots are small

_PLAIN_POWERS = range(-2, 5)  # numbers of these sizes label an axis as they are
_SHIFT_FROM = 4  # shift an axis whose numbers share this many leading digits
_MOST_TICKS = 8
_MOST_UNLIKE = 5  # the ratio of two ranges that are still drawn to one scale
_OVERHANG = 1  # how far curves may stretch an axis past the points, as a share of their range


def _is_finite(number: Coordinate) -> bool:
    return not isinstance(number, float) or math.isfinite(number)


def _magnitude(number: Fraction) -> int:
    return magnitude(fmpq(number.numerator, number.denominator))


@dataclass(frozen=True)
class Axis:
    """Draws a number as (number − shift) / 10^power, between `low` and `high`."""

    shift: Fraction
    power: int
    low: float
    high: float
    dates: tuple[tuple[float, str], ...] = ()  # ticks and their labels, which then stand for the numbers

    @classmethod
    def spanning(cls, low: Fraction, high: Fraction) -> Axis:
        if low == high:
            low, high = low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
        shift, span = Fraction(0), _magnitude(high - low)
        if _magnitude(max(-low, high)) - span >= _SHIFT_FROM:
            shift = low // Fraction(10) ** (span + 1) * Fraction(10) ** (span + 1)
        power = _magnitude(max(shift - low, high - shift))
        if power in _PLAIN_POWERS:
            power = 0
        margin, unit = (high - low) / 20, Fraction(10) ** power
        return cls(shift, power, float((low - margin - shift) / unit), float((high + margin - shift) / unit))

    def ticks(self) -> list[Decimal]:
        """Round numbers on the axis, at steps of 1, 2 or 5 times a power of ten."""
        low, high = Decimal(self.low), Decimal(self.high)
        power = ((high - low) / _MOST_TICKS).adjusted()
        steps = (Decimal(digit).scaleb(power).normalize() for digit in (1, 2, 5, 10))
        step = next(step for step in steps if high - low <= step * _MOST_TICKS)
        return [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]

    def dated(self, timeline: Timeline | None) -> Axis:
        if timeline is None:
            return self
        from exactfit.render.date_ticks import date_ticks

        ticks = date_ticks(timeline, Fraction(self.number(self.low)), Fraction(self.number(self.high)))
        return replace(self, dates=tuple(zip(self.placed([*ticks]), ticks.values(), strict=True)))

    def placed(self, numbers: Sequence[Coordinate]) -> list[float]:
        """What lies far outside the frame is brought nearer; what is not finite becomes nan."""
        reach, unit = 3 * (self.high - self.low), Fraction(10) ** self.power
        least, most = self.low - reach, self.high + reach
        (shift, parts), (times, over) = self.shift.as_integer_ratio(), (1 / unit).as_integer_ratio()

        def place(number: Coordinate) -> float:
            top, bottom = number.as_integer_ratio()  # a Fraction would reduce at each step
            top = (top * parts - shift * bottom) * times
            try:
                return min(max(top / (bottom * parts * over), least), most)
            except OverflowError:
                return most if top > 0 else least

        return [place(number) if _is_finite(number) else math.nan for number in numbers]

    def number(self, placed: float) -> Coordinate:
        """What `placed` stands for."""
        return Fraction(placed) * Fraction(10) ** self.power + self.shift

    def share(self, placed: float) -> float:
        """From 0 at the low end to 1 at the high end."""
        return (placed - self.low) / (self.high - self.low)

    def label(self, name: Content) -> Content:
        """`name`, with what was done to its numbers."""
        if self.dates or not (self.shift or self.power):
            return name
        scale = f.power(10, self.power if self.power > 0 else f.negative(-self.power))
        if isinstance(name, Message) and "unit" in name.fields:  # 1/T, 10⁻³ K⁻¹
            unit = joined([scale, name.fields["unit"]], " ") if self.power else name.fields["unit"]
            return with_unit(self._shifted(name.fields["quantity"]), unit)
        return f.quotient(self._shifted(name), scale) if self.power else self._shifted(name)

    def _shifted(self, name: Content) -> f.Formula:
        formula = name if isinstance(name, f.Formula) else f.words(name if isinstance(name, str) else "")
        if not self.shift:
            return formula
        size = decimals(abs(self.shift), max(1, _magnitude(self.shift) - self.power + 6))
        return f.difference(formula, size) if self.shift > 0 else f.total(formula, size)


def tick_text(digits: str) -> str:
    """With a true minus, and the decimal mark of the language in force."""
    return digits.replace(".", "," if current_language() == "ru" else ".").replace("-", "−")


def axes(plot: Plot, shape: float = SHAPE) -> tuple[Axis, Axis]:
    """`shape` is the frame's width over its height. A curve that runs off to a pole squashes no points."""
    xs = _ends([x for series in plot.series for x in (*series.x, *series.right)])
    low, high = _ends([y for series in plot.series for y in (*series.y, *series.upper)])
    if plot.equal_scales:
        return _equally_scaled(xs, (low, high), shape)
    measured = [series for series in plot.series if series.kind in ("points", "bars")]
    least, most = _ends([y for series in measured for y in (*series.y, *series.upper)])
    if least < most:
        low, high = max(low, least - _OVERHANG * (most - least)), min(high, most + _OVERHANG * (most - least))
    return Axis.spanning(*xs).dated(plot.timelines[0]), Axis.spanning(low, high).dated(plot.timelines[1])


def _equally_scaled(xs: Sequence[Fraction], ys: Sequence[Fraction], shape: float) -> tuple[Axis, Axis]:
    """The shorter range is widened, unless the two are so unlike that they can hardly share a unit."""
    width, height = xs[1] - xs[0], ys[1] - ys[0]
    if max(width, height) <= _MOST_UNLIKE * min(width, height):
        width = max(width, height * Fraction(shape))
        height = width / Fraction(shape)
    x, y = (
        Axis.spanning((sum(ends) - size) / 2, (sum(ends) + size) / 2)
        for ends, size in ((xs, width), (ys, height))
    )
    return x, y


def _ends(numbers: Sequence[Coordinate]) -> tuple[Fraction, Fraction]:
    finite = list(filter(_is_finite, numbers)) or [0]
    # Fractions are slow to compare.
    keys = [fmpq(*number.as_integer_ratio()) for number in finite]
    return Fraction(finite[keys.index(min(keys))]), Fraction(finite[keys.index(max(keys))])


def coloured(plot: Plot) -> Iterator[tuple[Series, str, float]]:
    """Each series with its colour and, for a band, its opacity.

    Each curve has its own colour. Bands take the first, ever paler, so that a legend tells them apart.
    """
    curves = bands = 0
    for series in plot.series:
        colour = {"curve": COLOURS[curves % len(COLOURS)], "band": COLOURS[0]}.get(series.kind, "222222")
        yield series, colour, 0.22 / (1 + bands)
        curves += series.kind == "curve"
        bands += series.kind == "band"


def bars(series: Series, x: Axis, y: Axis) -> list[tuple[tuple[float, float], tuple[float, float]]]:
    """The two ends of each error bar."""
    starts = zip(x.placed(series.x), y.placed(series.y), strict=True)
    ends = zip(x.placed(series.right or series.x), y.placed(series.upper or series.y), strict=True)
    return list(zip(starts, ends, strict=True))
