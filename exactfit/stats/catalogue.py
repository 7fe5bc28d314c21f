"""The catalogue: what an entry holds, and how one is referred to."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Flag, auto
from importlib import import_module
from typing import Any, Literal, NamedTuple, TypeAlias

import sympy
from flint import fmpq

from exactfit.i18n import Message, _, language
from exactfit.numbers.columns import to_sympy
from exactfit.numbers.value import Value
from exactfit.problem.points import Point
from exactfit.stats.argument_kinds import DataFormula, Measurement, Restriction, Split
from exactfit.syntax.nodes import ParsedFormula
from exactfit.syntax.printing import plain

NO_FREEDOM = _("no degrees of freedom are left")
EXACT_FIT = _("the model fits the data exactly")
CONSTANT = _("the response does not vary")
DEPENDENT_TERM = _("the term is a combination of the others")


class NoValue(Exception):
    """Raised at any depth of a rule. The statistic is then undefined, for this reason or as this Value is."""

    def __init__(self, why: str | Value) -> None:
        self.value = why if isinstance(why, Value) else Value.undefined(why)


def required(value: Value) -> Value:
    if not value.defined:
        raise NoValue(value)
    return value


@dataclass(frozen=True)
class Expression:
    """A formula in statistics, as an argument: ln a, or t·se(b)."""

    typed: sympy.Expr
    ingredients: tuple[tuple[sympy.Symbol, Reference], ...]
    parsed: ParsedFormula | None = field(default=None, compare=False)  # if it was read from a text
    text: str = field(default="", compare=False)

    @property
    def expr(self) -> sympy.Expr:
        return self.parsed.expr if self.parsed else self.typed

    @property
    def in_parameters(self) -> bool:
        return all(part.key in ("param", "coef") for _symbol, part in self.ingredients)

    @property
    def lone(self) -> Reference | None:
        """The statistic, if the formula is no more than that."""
        return dict(self.ingredients).get(self.typed)


@dataclass(frozen=True)
class Estimand(Expression):
    """A formula in the parameters whose error is wanted. Unless it is `linear`, that error is approximate."""

    linear: bool = field(default=False, compare=False)


# The kinds of arguments that a statistic may take. A parameter is given by its name; ... repeats the last.
ARGUMENTS: dict[str, tuple[Any, ...]] = {
    "nothing": (), "parameter": (str,), "two parameters": (str, str), "parameters": (str, ...),
    "hypothesis": (str, fmpq | sympy.Expr), "variable": (sympy.Symbol,), "point": (Point,), "index": (int,),
    "formula": (DataFormula,), "two formulas": (DataFormula, DataFormula), "formulas": (DataFormula, ...),
    "expression": (Expression,), "estimand": (Estimand,), "two estimands": (Estimand, Estimand),
    "estimand hypothesis": (Estimand, fmpq | sympy.Expr), "measurement": (Measurement,),
    "number": (int,), "restrictions": (Restriction, ...), "split": (Split,),
    "other fit": (Expression,), "level": (fmpq,), "ratio": (Expression, int), "cell": (DataFormula, int),
}  # fmt: skip
HYPOTHESES = ("hypothesis", "estimand hypothesis")


class Sign(NamedTuple):
    """How a statistic is written: letter, subscript, power. Any arguments follow in brackets, or `below`."""

    letter: str
    subscript: str = ""
    power: int = 1
    below: bool = False
    # A parameter among them is ln a, a, A or its term; "response" puts that before the terms.
    names: Literal["linear", "own", "letter", "term", "response"] = "linear"


class Threshold(NamedTuple):
    """A statistic, the one that its size is compared with, and the clause that follows from each outcome."""

    statistic: str
    limit: str
    above: Message
    within: Message


class BySign(NamedTuple):
    positive: Message
    negative: Message


class Trait(Flag):
    NONE = 0
    PERCENT = auto()
    COUNT = auto()  # a whole number that the problem fixes
    OF_PROBLEM = auto()  # the same at every optimum
    OF_CURVE = auto()  # has a value at any one optimum
    LINEAR = auto()  # also that, and in the coefficients
    BY_ROW = auto()  # takes a pass over the rows
    FROM_RESIDUALS = auto()  # is worked out by hand from a table of them
    FROM_TABLE = auto()  # holds a table value of t
    OF_TEST = auto()  # a step in one test: its sign is written bare there, and other tests reuse it
    APPROXIMATE = auto()  # as inference, since a curve is replaced by its tangent


_INHERITED = Trait.BY_ROW | Trait.FROM_RESIDUALS | Trait.FROM_TABLE | Trait.APPROXIMATE  # by a formula


@dataclass(frozen=True, eq=False)
class Statistic:
    """`rule` is a formula, or a function of the Statistics and the arguments that gives one, or a Value.

    A formula is written in the models' grammar. Its names are other statistics; in backticks they may take
    arguments, where @ stands for this statistic's own, @1 and @2 for the first and second, and @1*@2 for their product.

    `conclusion` says what the value means. Its fields may be {size}, the {strength} of a correlation,
    {response}, and {row} or {term} for the argument.
    """

    key: str
    takes: str  # one of ARGUMENTS
    sign: Sign
    label: str
    rule: str | Callable[..., Value | str | Expression]
    if_zero: str | None = None  # why what divides by this statistic is then undefined
    traits: Trait = Trait.NONE
    conclusion: Message | BySign | Threshold | None = None
    # Of a function of the fitted curve, whose error can be propagated. Its free names are linear coefficients.
    in_coefficients: Callable[..., Expression] | None = None
    # Other formulas by which people work it out. x, y and b are a line's term, response and slope.
    also: tuple[str | Callable[..., Expression], ...] = ()

    def is_of(self, kind: type) -> bool:
        """Its first argument is of this kind."""
        return ARGUMENTS[self.takes][:1] == (kind,)

    def accepts(self, arguments: Sequence[object]) -> bool:
        kinds = ARGUMENTS[self.takes]
        kinds = kinds[:1] * len(arguments) if ... in kinds else kinds
        return len(kinds) == len(arguments) and all(map(isinstance, arguments, kinds))


class Catalogue(Mapping[str, list[Statistic]]):
    """A key has one entry for each kind of arguments.

    The rarer topics are imported when a key is not among the usual ones, or when all are wanted.
    """

    def __init__(self) -> None:
        self.entered: dict[str, list[Statistic]] = {}  # so far: what a topic may build on as it is imported
        self._usual: set[str] = set()
        self._waiting: Sequence[str] = ()

    def defer(self, modules: Sequence[str], extended: Collection[str]) -> None:
        """`extended` are the keys entered so far to which these modules add entries."""
        self._waiting, self._usual = modules, self.entered.keys() - extended

    def complete(self) -> None:
        for module in self._waiting:
            with language("en"):
                import_module(module)
        self._waiting = ()

    def __getitem__(self, key: str) -> list[Statistic]:
        if key not in self._usual:
            self.complete()
        return self.entered[key]

    def __iter__(self) -> Iterator[str]:
        """In an order that does not depend on which of the rarer topics was imported first."""
        self.complete()
        return iter(sorted(self.entered, key=lambda key: "" if key in self._usual else key))

    def __len__(self) -> int:
        self.complete()
        return len(self.entered)


CATALOGUE = Catalogue()


def define(*entries: Statistic) -> tuple[Statistic, ...]:
    for entry in entries:
        CATALOGUE.entered.setdefault(entry.key, []).append(entry)
    return entries


OTHER_NAMES: dict[str, list[str]] = {}  # the keys that a name in a book may stand for, the likeliest first


def also_called(**names: str) -> None:
    """Names beside a statistic's label and sign, parted by |. One after ? more often means something else."""
    for key, listed in names.items():
        for name in listed.split("|"):
            keys = OTHER_NAMES.setdefault(name.removeprefix("?"), [])
            keys.insert(len(keys) if name.startswith("?") else 0, key)


class Reference(NamedTuple):
    """A statistic with its arguments. Make one with `refer`, or from a user's text with `read_reference`."""

    statistic: Statistic
    arguments: tuple[Any, ...] = ()

    @property
    def key(self) -> str:
        return self.statistic.key

    def has(self, traits: Trait) -> bool:
        """Any of them."""
        if self.statistic.traits & traits:
            return True
        if all(isinstance(each, (str, int, DataFormula)) for each in self.arguments):
            return False  # these hold no statistic
        curved = (isinstance(each, Estimand) and not each.linear for each in self.arguments)
        if Trait.APPROXIMATE in traits and self.key not in ("formula", "tested") and any(curved):
            return True
        return any(part.has(traits & _INHERITED) for part in self.parts)

    @property
    def parts(self) -> list[Reference]:
        """The statistics that its arguments are made of."""
        points = (each.point if isinstance(each, Measurement) else each for each in self.arguments)
        cells = (cell for each in points if isinstance(each, Point) for _name, cell in each.settings)
        formulas = (each for each in (*self.arguments, *cells) if isinstance(each, Expression))
        return [part for each in formulas for _symbol, part in each.ingredients]

    @property
    def label(self) -> str:
        if self.has(Trait.APPROXIMATE):
            return _("{label}; approximate, by the delta method", label=self.statistic.label)
        return self.statistic.label

    def sibling(self, key: str) -> Reference:
        """Another statistic of the same arguments."""
        return refer(key, *self.arguments)

    @property
    def name(self) -> str:
        """As a user would ask for it."""
        if self.key == "formula":
            return _written(self.arguments[0])
        separator = "=" if self.statistic.takes in HYPOTHESES else ", "
        return f"{self.key}({separator.join(map(_written, self.arguments))})" if self.arguments else self.key


def refer(key: str, *arguments: object) -> Reference:
    """refer("rss"), refer("se", "b"), refer("fitted", 3)."""
    entries = CATALOGUE[key]
    if len(entries) == 1:
        return Reference(entries[0], arguments)
    return Reference(next(entry for entry in entries if entry.accepts(arguments)), arguments)


Named: TypeAlias = Reference | str | tuple[Any, ...]  # a key alone, or followed by its arguments


def as_reference(named: Named) -> Reference:
    return (
        named if isinstance(named, Reference) else refer(named) if isinstance(named, str) else refer(*named)
    )


def quoted(name: str) -> str:
    """A parameter's or a column's name as it is written inside a statistic's brackets."""
    return name if name.isidentifier() else f"`{name}`"


def _written(argument: Any) -> str:
    if isinstance(argument, Point | Measurement | Expression | Restriction | Split) and argument.text:
        return argument.text
    if isinstance(argument, DataFormula | Expression):
        return plain(argument.typed)
    return quoted(argument) if isinstance(argument, str) else plain(to_sympy(Value.of(argument).form))
