"""What there is to say about each kind of estimate, beyond what all kinds share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from exactfit.estimators.estimate import Estimate
from exactfit.explain.display import decimals
from exactfit.explain.steps import Block, Content, Table
from exactfit.i18n import Message, _
from exactfit.numbers.value import Value
from exactfit.stats.statistics import Statistics

# Its Account, and its Derivation.
EXPLANATIONS = {
    "linear": ("estimators.linear:LinearAccount", "derivation.linear.methods:MethodDerivation"),
    "direct": ("estimators.nonlinear:DirectAccount", "derivation.nonlinear:DirectDerivation"),
    "absolute": ("estimators.absolute:AbsoluteAccount", "derivation.absolute:AbsoluteDerivation"),
    "orthogonal": (
        "estimators.orthogonal:OrthogonalAccount",
        "derivation.orthogonal:OrthogonalDerivation",
    ),
}


@dataclass(frozen=True)
class Account:
    """What one kind of estimate adds to the summary, the notes and JSON."""

    stats: Statistics
    fit: Estimate

    def blocks(self, digits: int) -> list[Block]:
        return []

    def remarks(self) -> list[Message]:
        return []

    def record(self, of: Callable[[Any], dict[str, str | None]], digits: int) -> dict[str, Any]:
        """`of` gives the record of a Value or a number."""
        return {}


def two_fits(
    titles: tuple[Content, Content], lines: Iterable[tuple[Content, Value, Value]], digits: int
) -> Table:
    """Each line is a quantity, and its value in each fit."""
    rows = [[name, decimals(own, digits), decimals(other, digits)] for name, own, other in lines]
    return Table(["", *titles], rows, caption=_("The two fits compared"))


def account_of(stats: Statistics) -> Account:
    kind: type[Account] = resolve_name(f"exactfit.explain.{EXPLANATIONS[stats.estimate.kind][0]}")
    return kind(stats, stats.solved)
