"""From the names and values that were typed to figures, each with its meaning and its rounding."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from numbers import Integral
from typing import Any

import numpy as np
import sympy

from exactfit.data.cells import excerpt, is_number, read_number
from exactfit.errors import DataError, ExactFitError, LimitError, OptionError
from exactfit.i18n import _, joined
from exactfit.numbers.columns import to_sympy
from exactfit.options import is_list
from exactfit.problem.given.measures import COUNT, GivenFigure, Measure
from exactfit.problem.given.names import FigureName, figure_name, unreadable
from exactfit.syntax.numerals import numeral, numeral_readings

MOST_FIGURES = 100
_LONGEST_NAME = 200
_FLOAT_NOISE = sympy.Rational(1, 10**12)  # of a float that a program has computed
_OF_NO_COLUMN = re.compile(r"[Σ∑σ(\\\u0304\u0305ȳȲ]")

TypedFigures = tuple[tuple[str, Any], ...]


def are_figures(items: Sequence[tuple[str, Any]]) -> bool:
    """Whether what was typed like columns is figures: single numbers, under the names of figures.

    Beside a name that no column would have, such as Σx, a name or a number that cannot be read is a slip.
    """
    singles = [name for name, value in items if is_number(value)]
    if not singles or any(is_list(value) for _name, value in items):
        return False
    named = [name for name, _value in items if len(name) <= _LONGEST_NAME and figure_name(name)]
    if any(_OF_NO_COLUMN.search(name) for name in named if name in singles):
        return all(name in named or name in singles for name, _value in items)
    # n=1,2 r=3,4 are two rows.
    is_plain = any("," not in str(value) or len(name) > 2 for name, value in items)
    return len(named) == len(singles) == len(items) and is_plain


def is_constant_of(model: str, name: str) -> bool:
    """Among figures, g=9.81 is a constant if the equation has a g."""
    return "=" in model and name in model and name.isidentifier() and not figure_name(name)


def typed_items(words: Sequence[str]) -> TypedFigures:
    return tuple((name.strip(), value.strip()) for name, _equals, value in (w.partition("=") for w in words))


def typed_figures(given: Any) -> TypedFigures:
    """The option `given`: a mapping, or texts such as "Σx=15"."""
    if isinstance(given, Mapping):
        return tuple((str(name), value) for name, value in given.items())
    if is_list(given) and all(isinstance(each, tuple) and len(each) == 2 for each in given):
        return typed_figures(dict(given)) if len(dict(given)) == len(given) else tuple(given)
    if is_list(given) and all(isinstance(each, str) and "=" in each for each in given):
        return typed_items(given)
    raise OptionError(_("{@given} takes figures by name, such as {example}.", example='{"n": 5, "Σx": 15}'))


def figure_names(typed: TypedFigures) -> list[FigureName]:
    if len(typed) > MOST_FIGURES:
        raise LimitError(_("At most {limit} figures may be given.", limit=MOST_FIGURES))
    names = []
    for text, _value in typed:
        if len(text) > _LONGEST_NAME or (name := figure_name(text)) is None:
            raise unreadable(excerpt(text))
        names.append(name)
    return names


def with_conventions(names: Sequence[FigureName], measures: Sequence[Measure]) -> list[Measure]:
    """Beside σx, a plain cov is over n too; beside s_x, s_xy is the covariance."""
    spreads = [(name.head, each.key) for name, each in zip(names, measures, strict=True) if each.is_spread]
    deviations = {head for head, key in spreads if key != "sxy"}
    has_squares = any(key == "sxy" for _head, key in spreads)
    over_n = bool(deviations & {"σ", "sigma", "D"}) and not deviations & {"s", "S", "sd", "std", "stdev"}
    found = []
    for name, measure in zip(names, measures, strict=True):
        kind = measure.key
        if over_n and name.head in ("cov", "var"):
            kind = "cov_n"
        elif kind == "sxy" and name.head == "s" and deviations and not has_squares:
            kind = "cov_n" if over_n else "cov"
        elif kind == "sxy" and name.head == "S" and "S" in deviations and not has_squares:
            message = _(
                "{name} may be a covariance or a sum of products about the means. "
                "Write {covariance} or {sum}.",
                name=name.typed,
                covariance=Measure("cov", *measure.formulas),
                sum="sxy({},{})".format(*measure.formulas),
            )
            raise DataError(message)
        found.append(Measure(kind, *measure.formulas))
    return found


def figures_of(measures: Sequence[Measure], typed: TypedFigures, decimal: str | None) -> list[GivenFigure]:
    decimal = decimal or _decimal_mark([value for _name, value in typed if isinstance(value, str)])
    figures = [_figure(measure, *item, decimal) for measure, item in zip(measures, typed, strict=True)]
    sums = [each for each in figures if each.measure.key in ("sum", "sxy")]
    with_decimals = {name for each in sums if not each.value.is_Integer for name in _variables(each)}
    whole = [each for each in sums if _is_whole(each, with_decimals)]
    return [replace(each, slack=sympy.S.Zero) if each in whole else each for each in figures]


def _variables(figure: GivenFigure) -> set[sympy.Symbol]:
    return {symbol for formula in figure.measure.formulas for symbol in formula.free_symbols}


def _is_whole(figure: GivenFigure, with_decimals: Collection[sympy.Symbol]) -> bool:
    """A whole sum of whole numbers is exact."""
    return (
        figure.measure.key == "sum"
        and figure.slack == sympy.S.Half
        and bool(figure.measure.formulas[0].is_polynomial())
        and _variables(figure).isdisjoint(with_decimals)
    )


def _decimal_mark(texts: Sequence[str]) -> str | None:
    """The decimal mark, where one figure shows it for the others: 0,6 says how to read 1,234."""
    marks = {each[0].mark for each in map(numeral_readings, texts) if len(each) == 1} - {""}
    return {",": "comma", ".": "point"}.get("".join(marks))


def _figure(measure: Measure, name: str, cell: Any, decimal: str | None) -> GivenFigure:
    try:
        number = read_number(cell, decimal=decimal)
    except ExactFitError as error:
        raise type(error)(_("The figure {name}: {why}.", name=name, why=error.message)) from None
    value = to_sympy(number)
    text = str(cell) if isinstance(cell, str | float | Decimal | np.floating) else ""
    if isinstance(cell, Integral):
        places: int | None = 0
    else:
        places = next((each.places for each in numeral_readings(text) if each.value == number), None)
    slack = sympy.S.Zero if places is None or measure == COUNT else sympy.Rational(10) ** -places / 2
    if isinstance(cell, float | np.floating) and measure != COUNT:
        slack = max(slack, abs(value) * _FLOAT_NOISE)
    printed = numeral(number, places) if places and places > 0 else value
    figure = GivenFigure(measure, value, printed, slack)
    if why := _out_of_range(measure, value):
        raise impossible([figure], why)
    return figure


def _out_of_range(measure: Measure, value: sympy.Expr) -> str | None:
    if measure == COUNT and not (value.is_Integer and value > 0):
        return _("the number of observations is a whole number from 1")
    if measure.key == "corr" and abs(value) > 1:
        return _("a correlation lies between −1 and 1")
    if measure.is_spread and value < 0:
        return _("a deviation, a variance or a sum of squares cannot be negative")
    return None


def impossible(figures: Sequence[GivenFigure], why: str) -> DataError:
    listed = joined(map(str, figures), "; ")
    return DataError(_("No data can have {figures}: {why}.", figures=listed, why=why))
