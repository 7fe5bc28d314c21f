"""The choices that a table cannot make for itself."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from exactfit.errors import OptionError
from exactfit.i18n import _

MARKS = {"point": ".", "comma": ",", None: None}

_CHOICES = {
    "decimal": (None, "point", "comma"),
    "last_row": (None, "keep", "drop"),
    "floats": ("decimal", "binary"),
}


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    sheet: str | None = None
    decimal: Literal["point", "comma"] | None = None
    last_row: Literal["keep", "drop"] | None = None
    floats: Literal["decimal", "binary"] = "decimal"
    symbols: tuple[str, ...] = ()  # letters that cells may hold, as in 2k+1

    def __post_init__(self) -> None:
        for option, choices in _CHOICES.items():
            if (value := getattr(self, option)) not in choices:
                raise OptionError(
                    _(
                        "{option} must be {first} or {second}, not {value}",
                        option=option,
                        first=choices[-2],
                        second=choices[-1],
                        value=repr(value),
                    )
                )
        if self.encoding is not None:
            try:
                "0".encode(self.encoding)
            except (LookupError, TypeError, ValueError):
                raise OptionError(
                    _("there is no encoding {name}; try utf-8, utf-16 or cp1251", name=repr(self.encoding))
                ) from None
