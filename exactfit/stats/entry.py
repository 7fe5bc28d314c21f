"""The shape of one entry in the catalogue."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from exactfit.numbers.value import Value
from exactfit.stats.names import Takes

if TYPE_CHECKING:
    from exactfit.stats.statistics import Statistics as Statistics

# A formula is written in the models' grammar. Its names are other statistics; in backticks they may take
# arguments, where @ stands for this statistic's own, and @1 and @2 for the first and the second.
Rule: TypeAlias = "str | Callable[..., Value | str]"


class Sign(NamedTuple):
    """How a statistic is written: letter, subscript, power. Any arguments follow in brackets."""

    letter: str
    subscript: str = ""
    power: int = 1


@dataclass(frozen=True)
class Statistic:
    key: str
    takes: Takes
    sign: Sign
    label: str
    rule: Rule  # a formula, or a function of the Statistics and the arguments that gives a Value or a formula
    if_zero: str | None = None  # why what divides by this statistic is then undefined
    percent: bool = False
