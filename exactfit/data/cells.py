"""One cell, read exactly."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Collection, Sequence
from decimal import Decimal
from numbers import Integral, Rational
from typing import Any

import numpy as np
import sympy
from flint import fmpq, fmpz

from exactfit import syntax
from exactfit.data.dates.spellings import is_date_object, is_written_date
from exactfit.data.decimal_marks import NUMBER, written_number
from exactfit.data.options import MARKS, ReadOptions
from exactfit.errors import DataError, ExactFitError, LimitError
from exactfit.i18n import _
from exactfit.numbers.columns import Form, to_sympy
from exactfit.options import one_of
from exactfit.syntax.numerals import folded

MISSING = frozenset(
    spelling
    for word in ("", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "NaN", "null", "none", "н/д", "#н/д", "нд")
    for spelling in (word, word.upper(), word.title())
) | {*"-–—−.…?", "--", "..", "...", "нет данных", *("*" * count for count in range(1, 25))}
SPREADSHEET_ERROR = re.compile(r"#[A-ZА-Я/0]+[!?]|#{3,}$|#[NН]/[AД]|Err:\d+")
# 4.5 p, 12*, and Eurostat's : c
FLAGGED = re.compile(r"([-+−]?\d(?:[\d.,\s]{0,40}\d)?|:) ?([^\d\s.,:]{1,4})")

_PLAIN_NUMBERS = re.compile(r"(?:-?+[0-9]++(?:\.[0-9]++)?+\0)++")
_UNCALCULATED = re.compile(r"=[^=]")
_INFINITE = re.compile(r"[-+]?(?:inf|infinity|∞|oo)", re.IGNORECASE)
_BRACKETED = re.compile(r"\(\s*([^-+()][^()]*)\)")
# Bare arithmetic is no formula: 2024-01-05 is a date, 10-20 a range, 12.5² a footnote and 2e is cut short.
_FORMULA = re.compile(r"-?e$|(?![-+\d., eE]+$).*?(?:(?![²³¹⁰⁴-⁹])[^\W\d_]|√|\^|\*\*)", re.DOTALL)
_CONSTANT = re.compile(r"(?<![^\W\d])(?:pi|π|sqrt|ln|lg|log|exp|sin|cos)(?![^\W\d])|√|\d\^|\be\^")
_DATE_SIGN = re.compile(r"\d[-:]\d|\d[./]\d+[./]\d|(?![eE])[^\W\d].{0,6}\d\d|\d{4}.?[^\W\deE]")
_EXCERPT = 40


class PercentCell(Decimal):
    """A number that a spreadsheet shows with a percent sign."""


def unmarked(cell: Any, options: ReadOptions) -> Any:
    """Without the flags that --flag names; empty if --missing names it. Codes are matched by their value."""
    if not isinstance(cell, str):
        return cell
    text = cell.strip()
    flagged = FLAGGED.fullmatch(text) if options.flag and text not in options.missing else None
    if flagged and (flagged[2] in options.flag or {*flagged[2]} <= {*options.flag}):
        cell = text = flagged[1]
    return "" if text in options.missing and text not in MISSING and not is_number(text) else cell


def excerpt(cell: object) -> str:
    text = " ".join(str(cell).split())
    return text if len(text) <= _EXCERPT else text[:_EXCERPT] + "…"


def is_missing(cell: object) -> bool:
    if isinstance(cell, str):
        return cell.strip() in MISSING
    if isinstance(cell, (float, np.floating)):  # a union would be built anew for each cell
        return bool(cell != cell)
    if isinstance(cell, Decimal):
        return cell.is_nan()
    # By name, so that neither pandas nor numpy.ma is imported.
    return cell is None or cell is sympy.nan or type(cell).__name__ in ("NAType", "MaskedConstant")


def is_number(cell: object, symbols: Collection[str] = ()) -> bool:
    """Whether the cell is meant as a number; reading it may still fail."""
    if not isinstance(cell, str):
        kinds = (Rational, float, Decimal, np.floating, np.bool_, sympy.Expr, fmpq, fmpz)
        return isinstance(cell, kinds) and not is_missing(cell)
    if NUMBER.fullmatch(text := folded(cell)):
        return True
    if not (_CONSTANT.search(text) or any(symbol in text for symbol in symbols)):
        return False
    try:
        _formula(text, symbols)
    except ExactFitError:
        return False
    return True


def are_plain_numbers(cells: Sequence[Any]) -> bool:
    """A quick look at the usual column: all floats and ints, or all text such as -12.5, with none missing."""
    if (kinds := set(map(type, cells))) == {str}:
        return bool(_PLAIN_NUMBERS.fullmatch(text := "\0".join(cells) + "\0")) and text.count("\0") == len(
            cells
        )
    return bool(kinds) and kinds <= {int, float} and all(map(operator.eq, cells, cells))


def is_date(cell: object) -> bool:
    """Whether the cell is a date or a time, and no number: 202212 is told only by its column."""
    if not isinstance(cell, str):
        return is_date_object(cell)
    return bool(_DATE_SIGN.search(cell)) and is_written_date(cell.strip())


def is_word(cell: object, symbols: Collection[str] = ()) -> bool:
    """Whether the cell could be a name or a label."""
    return isinstance(cell, str) and not (
        is_missing(cell)
        or is_number(cell, symbols)
        or SPREADSHEET_ERROR.match(cell)
        or _UNCALCULATED.match(cell)
    )


def read_number(cell: Any, *, decimal: Any = None, symbols: Collection[str] = ()) -> Form:
    """The exact value of an int, str, float, Decimal, Fraction or SymPy expression.

    >>> read_number("1 234,5"), read_number(0.1), read_number("2·10^3")
    (2469/2, 1/10, 2000)
    """
    if decimal is not None:
        one_of("decimal", decimal, ("point", "comma"))
    number, unit = read_cell(cell, MARKS[decimal], symbols)
    if unit:  # with no column around it, nothing says whether 5% is 5 or 0.05
        raise DataError(_("write “{cell}” as a plain number, without {unit}", cell=excerpt(cell), unit=unit))
    return number


def read_cell(
    cell: Any, mark: str | None, symbols: Collection[str], binary: bool = False
) -> tuple[Form, str]:
    """The number, and the percent or currency sign beside it. `mark` is the decimal mark, if known."""
    if isinstance(cell, str):
        text = folded(cell)
        return written_number(text, mark) or (_formula(text, symbols), "")
    if isinstance(cell, fmpq | fmpz):
        return fmpq(cell), ""
    if isinstance(cell, sympy.Expr):
        return _expression(cell, symbols), ""
    if isinstance(cell, Integral | np.bool_) and not isinstance(cell, np.timedelta64):
        return fmpq(int(cell)), ""
    if isinstance(cell, Rational) and not isinstance(cell, np.timedelta64):
        return fmpq(int(cell.numerator), int(cell.denominator)), ""
    if isinstance(cell, float | np.floating) and binary and math.isfinite(cell):
        return fmpq(*cell.as_integer_ratio()), ""
    if isinstance(cell, float | np.floating | Decimal):
        return read_cell(_printed(cell), ".", ())[0], "%" if isinstance(cell, PercentCell) else ""
    raise _not_a_number(cell)


def _printed(number: Any) -> str:
    if isinstance(number, np.floating) and not isinstance(number, float):
        return np.format_float_scientific(number, trim="0")  # str() follows the process's print options
    # SymPy shows 15 digits of a float that it was given, which may be fewer than Python prints.
    if isinstance(number, float) or (
        isinstance(number, sympy.Float) and number == sympy.Float(float(number))
    ):
        return repr(float(number))
    return str(number)


def _expression(cell: sympy.Expr, symbols: Collection[str]) -> Form:
    if cell.is_Rational:
        return fmpq(cell.p, cell.q)
    decimals = {
        number: to_sympy(read_cell(_printed(number), ".", ())[0]) for number in cell.atoms(sympy.Float)
    }
    return syntax.checked_constant(cell.xreplace(decimals), symbols)


def _formula(text: str, symbols: Collection[str]) -> Form:
    if _INFINITE.fullmatch(text):
        raise DataError(_("“{cell}” is not a finite number", cell=text))
    if SPREADSHEET_ERROR.match(text):
        raise DataError(_("“{cell}” is a spreadsheet's error, not a number", cell=excerpt(text)))
    if text.startswith("="):
        raise DataError(
            _(
                "the formula “{cell}” has no saved value; open the file in a spreadsheet and save it",
                cell=excerpt(text),
            )
        )
    if (inner := _BRACKETED.fullmatch(text)) and NUMBER.fullmatch(inner[1].strip()):
        raise DataError(
            _(
                "the brackets of “{cell}” may mean a negative number; write its sign instead",
                cell=excerpt(text),
            )
        )
    if all(NUMBER.fullmatch(part.strip()) for part in text.partition("±")[::2]):
        raise DataError(
            _(
                "“{cell}” is a figure with its error; give the errors a column of their own, for {@sigma}",
                cell=excerpt(text),
            )
        )
    if not _FORMULA.match(text):
        raise _not_a_number(text)
    try:
        return syntax.parse_constant(text, symbols)
    except LimitError:
        raise
    except ExactFitError as error:
        if _CONSTANT.search(text):
            raise DataError(
                _("“{cell}” is not a number: {reason}", cell=excerpt(text), reason=error.message)
            ) from None
        raise _not_a_number(text) from None


def _not_a_number(cell: object) -> DataError:
    return DataError(_("“{cell}” is not a number", cell=excerpt(cell)))
