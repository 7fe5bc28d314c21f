"""The choices that a table cannot make for itself."""

from __future__ import annotations

import re
from dataclasses import dataclass
from numbers import Number
from typing import Any, Literal

import numpy as np
import sympy

from exactfit.data.names import Asked
from exactfit.data.ranges import checked_range
from exactfit.errors import OptionError
from exactfit.i18n import _
from exactfit.options import option, settle, several

MARKS = {"point": ".", "comma": ",", None: None}
_NOTHING = Asked()


def _marks(given: Any) -> tuple[str, ...]:
    marks = several(given)
    if not all(isinstance(mark, str | Number) and not isinstance(mark, bool) for mark in marks):
        raise OptionError(
            _("missing must be a mark, a number or a list of them, not {value}", value=repr(given))
        )
    return tuple(str(mark).strip() for mark in marks)


def _encoding(name: Any) -> str:
    try:
        "0".encode(name)
    except (LookupError, TypeError, ValueError):
        raise OptionError(
            _("there is no encoding {name}; try utf-8, utf-16 or cp1251", name=repr(name))
        ) from None
    return str(name)


def name_list(names: Any) -> tuple[str, ...]:
    """["a", "b"] or "a, b"."""
    if isinstance(names, str):
        return tuple(filter(None, re.split(r"[\s,;]+", names)))
    if names is not None and not (np.iterable(names) or isinstance(names, sympy.Symbol)):
        raise OptionError(_("A list of names is wanted, not {value}.", value=repr(names)))
    return tuple(map(str, several(names)))


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    sheet: str | None = option(
        None, _("the sheet of a workbook, or the number of a table in a page"), read=str
    )
    range: str | None = option(None, _("read only these cells"), "B3:D12", read=checked_range)
    encoding: str | None = option(None, _("of a text file, where it is guessed wrongly"), read=_encoding)
    decimal: Literal["point", "comma"] | None = option(None, _("the decimal mark, where 1,234 is ambiguous"))
    missing: tuple[str, ...] = option(
        (),
        _("a mark or code for a missing value, such as -9999, or none; repeatable"),
        "MARK",
        read=_marks,
        repeats="as a list",
    )
    flag: tuple[str, ...] = option(
        (),
        _("a mark after a figure that does not change it, such as p in 4.5 p; repeatable"),
        "MARK",
        read=_marks,
        repeats="as a list",
    )
    dates: Literal["dmy", "mdy", "ymd", "hm", "ms", "none"] | None = option(
        None, _("the order of a date's parts, or of a time's; none takes 202301 for a number")
    )
    time_unit: Literal["second", "minute", "hour", "day", "week", "month", "quarter", "year"] | None = option(
        None, _("the unit that dates and times are counted in")
    )
    last_row: Literal["keep", "drop"] | None = option(None, _("for a row that may be the sum of the others"))
    floats: Literal["decimal", "binary"] = option("decimal")
    symbols: tuple[str, ...] = option(
        (), _("letters that the data may hold"), "NAMES", read=name_list, repeats="as one text"
    )
    asked: Asked = _NOTHING  # by the model; they say where the table is

    def __post_init__(self) -> None:
        settle(self)

    @property
    def keeps_codes(self) -> bool:
        return "none" in map(str.lower, self.missing)
