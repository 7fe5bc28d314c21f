"""The quantities that an exercise may give in place of its rows, each defined by sums."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

import sympy

from exactfit.syntax.printing import ordered, plain

# In the order in which figures are used. The keys are the catalogue's; a variance is cov(x, x).
_NAMES = {
    "n": "n", "sum": "Σ{0}", "mean": "mean({0})", "sxy": "S{0}{1}", "cov": "cov({0},{1})",
    "cov_n": "cov_n({0},{1})", "sd": "sd({0})", "sd_n": "sd_n({0})", "slope": "b_{0}{1}", "corr": "r_{0}{1}",
}  # fmt: skip
SQUARE_OF = {"sd": "cov", "sd_n": "cov_n"}
_OF_ONE_VARIABLE = {"cov": "var({0})", "cov_n": "var_n({0})"}
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

Total = Callable[[sympy.Expr], sympy.Expr]


class Measure(sympy.Symbol):  # type: ignore[misc]
    """Σx², the mean of y, r and so on, as one symbol. `slope` is that of the first formula on the second."""

    key: str
    formulas: tuple[sympy.Expr, ...]

    def __new__(cls, kind: str, *formulas: sympy.Expr) -> Self:
        if kind != "slope":
            formulas = tuple(sorted(formulas, key=str))
        single = len(set(formulas)) == 1
        pattern = _OF_ONE_VARIABLE.get(kind, _NAMES[kind]) if single else _NAMES[kind]
        texts = (_text(each, enclosed=not pattern.endswith(")"), alone=kind == "sum") for each in formulas)
        positive = kind == "n" or (single and kind not in ("sum", "mean"))
        assumptions = {"positive" if positive else "real": True}
        self: Self = sympy.Symbol.__xnew__(cls, pattern.format(*texts), **assumptions)
        self.key, self.formulas = kind, formulas
        return self

    def __getnewargs_ex__(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        return (self.key, *self.formulas), {}

    def _hashable_content(self) -> tuple[Any, ...]:
        return (*super()._hashable_content(), *self.formulas)

    @property
    def is_centred(self) -> bool:
        """It is made of sums about the means."""
        return self.key not in ("n", "sum", "mean")

    @property
    def is_spread(self) -> bool:
        """Of one variable, so it cannot be negative."""
        return self.is_centred and len(set(self.formulas)) == 1

    def definition(self, total: Total) -> sympy.Expr:
        """In the sums, where `total` gives that of any formula in the data."""
        count = total(sympy.S.One)
        if not self.is_centred:
            whole = total(self.formulas[0]) if self.formulas else count
            return whole / count if self.key == "mean" else whole
        first, last = self.formulas[0], self.formulas[-1]
        crossed = centred(total, first, last)
        if self.key == "corr":
            return crossed / sympy.sqrt(centred(total, first, first) * centred(total, last, last))
        if self.key == "slope":
            return crossed / centred(total, last, last)
        share = crossed / divisor(self.key, count)
        return sympy.sqrt(share) if self.key in ("sd", "sd_n") else share


def _text(formula: sympy.Expr, enclosed: bool, alone: bool) -> str:
    text = plain(ordered(formula))
    text = re.sub(r"(?<=\w)\^(\d+)", lambda power: power[1].translate(_SUPERSCRIPTS), text)
    runs_on = all(len(each.name) == 1 for each in formula.free_symbols) and not formula.has(sympy.Function)
    text = text.replace("*", "" if runs_on else "·")
    bare = not formula.is_Add and not formula.has(sympy.Function) if alone else formula.is_Symbol
    return f"({text})" if enclosed and not bare else text


COUNT = Measure("n")
_FREEDOM = sympy.Dummy(positive=True)


def divisor(kind: str, count: sympy.Expr) -> sympy.Expr:
    """What a sum, or a sum about the means, is divided by in a figure of this kind."""
    if kind in ("cov", "sd"):
        return count - 1
    return count if kind in ("mean", "cov_n", "sd_n") else sympy.S.One


def centred(total: Total, first: sympy.Expr, second: sympy.Expr) -> sympy.Expr:
    return simplified(total(first * second) - total(first) * total(second) / total(sympy.S.One))


def simplified(expr: sympy.Expr) -> sympy.Expr:
    """Factored, so that whatever cancels is gone. Under a root, n − 1 is known to be positive."""
    if expr.is_Atom or expr.is_number:
        return expr
    if not expr.has(sympy.Abs) and all(power.exp.is_Integer for power in expr.atoms(sympy.Pow)):
        return sympy.factor(expr)
    shifted = expr.xreplace({COUNT: _FREEDOM + 1}).replace(sympy.Abs, abs)
    return sympy.factor(shifted, deep=True).xreplace({_FREEDOM: COUNT - 1})


def sign_of(expr: sympy.Expr) -> int | None:
    """1, 0 or -1 if that holds whatever the measures in it are."""
    expr = sympy.factor(expr.xreplace({COUNT: _FREEDOM + 1}))
    return 0 if expr == 0 else 1 if expr.is_positive else -1 if expr.is_negative else None


def in_order(measures: Iterable[Measure]) -> list[Measure]:
    return sorted(measures, key=lambda each: (list(_NAMES).index(each.key), len(each.name), each.name))


@dataclass(frozen=True)
class GivenFigure:
    measure: Measure
    value: sympy.Expr
    printed: sympy.Expr  # a decimal keeps its closing zeros
    slack: sympy.Expr  # how far rounding may have moved it

    def __str__(self) -> str:
        return f"{self.measure} = {self.printed if self.printed.is_Symbol else plain(self.printed)}"
