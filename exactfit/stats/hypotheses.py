"""A hypothesis test as one record: its statistic, its distribution, and what it decides."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from exactfit.i18n import Message, _, later
from exactfit.numbers.value import Value
from exactfit.stats.catalogue import (
    CATALOGUE,
    NO_FREEDOM,
    NoValue,
    Reference,
    Sign,
    Statistic,
    Trait,
    define,
    refer,
    required,
)
from exactfit.stats.distributions import chi2_quantile, chi2_tail, f_quantile, f_tail
from exactfit.stats.overall import require_inference
from exactfit.stats.statistics import Statistics

CRITICAL = _("crit")
_UNNAMED = _("Testing a hypothesis")
_P_SENTENCE = later("The p-value is {value}.")
TEST_STEP = Trait.OF_TEST | Trait.BY_ROW  # the traits of most statistics on the way to a test's own
TEST_COUNT = TEST_STEP | Trait.COUNT


class Distribution(NamedTuple):
    """Both functions take the degrees of freedom last."""

    tail: Callable[..., Value]  # the p-value of a statistic
    table_value: Callable[..., Value]  # at a level
    sign: Sign  # of the table value
    sentence: Message  # that gives the table value: {level}, {value}, {df} or {df1}, {df2}, and any statistic
    two_sided: bool = False


FISHER = Distribution(
    f_tail,
    f_quantile,
    Sign("F", CRITICAL),
    later("At the {level} level, with {df1} and {df2} degrees of freedom, the table value is {value}."),
)
STUDENT = Distribution(
    lambda t, freedom: f_tail(t**2, 1, freedom),
    lambda alpha, freedom: f_quantile(alpha, 1, freedom).sqrt(),
    Sign("t", CRITICAL),
    later("At the {level} level, with {df}, the two-sided table value of Student's t is {value}."),
    two_sided=True,
)
CHI_SQUARE = Distribution(
    chi2_tail,
    chi2_quantile,
    Sign("χ", CRITICAL, 2),
    later("At the {level} level, with {df}, the table value is {value}."),
)
NORMAL = Distribution(
    lambda z: chi2_tail(z**2, 1),
    lambda alpha: chi2_quantile(alpha, 1).sqrt(),
    Sign("z", CRITICAL),
    later("At the {level} level the two-sided table value of the normal distribution is {value}."),
    two_sided=True,
)


def require_freedom(degrees: Value) -> Value:
    if required(degrees).sign() != 1:
        raise NoValue(NO_FREEDOM)
    return degrees


def related(key: str, arguments: Sequence[Any]) -> Reference:
    """A statistic with a test's arguments, or with none if it takes no such."""
    return refer(key, *(arguments if any(entry.accepts(arguments) for entry in CATALOGUE[key]) else ()))


def degrees(*keys: str) -> Callable[..., list[Value]]:
    """The `freedom` of a test whose degrees are these statistics."""
    return lambda stats, *arguments: [stats[related(key, arguments)] for key in keys]


class Decision(NamedTuple):
    rejects: bool | None  # None: the test is inconclusive
    clause: Message


@dataclass(frozen=True)
class Test:
    """The messages are a sentence that leads to the statistic, and clauses.

    In them {name} stands for the arguments, and any other field for the sign of the statistic with that key.
    The null hypothesis is rejected above the table value, unless `bounds` and `zones` say otherwise.
    """

    statistic: str
    critical: str
    distribution: Distribution
    freedom: Callable[..., Sequence[Value]]  # of the Statistics and the arguments
    question: Message
    rejected: Message
    retained: Message
    null: Message | None = None  # the hypothesis
    title: Message = _UNNAMED
    p: str = "p"  # the key of the p-value
    p_sentence: Message = _P_SENTENCE
    score: str | None = None  # what has the distribution, if the statistic itself has not
    bounds: tuple[str, ...] = ()  # what the statistic is compared with, in rising order
    zones: tuple[Decision, ...] = ()  # up to each bound, and above the last

    def _degrees(self, stats: Statistics, arguments: Sequence[Any]) -> list[int]:
        require_inference(stats)
        return [int(float(require_freedom(degree))) for degree in self.freedom(stats, *arguments)]

    def p_value(self, stats: Statistics, *arguments: Any) -> Value:
        observed = required(stats[refer(self.score or self.statistic, *arguments)])
        if stats.problem.given and observed.from_symbols:
            raise NoValue(_("the given figures do not determine it"))
        return self.distribution.tail(observed, *self._degrees(stats, arguments))

    def table_value(self, stats: Statistics, *arguments: Any) -> Value:
        return self.distribution.table_value(stats.alpha, *self._degrees(stats, arguments))

    def caveats(self, stats: Statistics) -> list[Message]:
        """For a reader who looks the table value up."""
        return []

    def critical_for(self, *arguments: Any) -> Reference:
        return related(self.critical, arguments)

    def bounds_for(self, *arguments: Any) -> list[Reference]:
        return [related(key, arguments) for key in self.bounds or [self.critical]]

    @property
    def by_size(self) -> bool:
        """The statistic is compared without its sign."""
        return self.distribution.two_sided and len(self.bounds) < 2

    def zone(self, stats: Statistics, *arguments: Any) -> int | None:
        """The first bound that the statistic does not exceed; None where that is undefined or undecided."""
        observed = stats[refer(self.statistic, *arguments)]
        size = abs(observed) if self.by_size else observed
        bounds = self.bounds_for(*arguments)
        for zone, bound in enumerate(bounds):
            if (sign := (size - stats[bound]).sign()) != 1:
                return None if sign is None else zone
        return len(bounds)

    def decision(self, stats: Statistics, *arguments: Any) -> Decision | None:
        zones = self.zones or (Decision(False, self.retained), Decision(True, self.rejected))
        return None if (zone := self.zone(stats, *arguments)) is None else zones[zone]

    def rejects(self, stats: Statistics, *arguments: Any) -> bool | None:
        decision = self.decision(stats, *arguments)
        return decision.rejects if decision else None


TESTS: dict[tuple[str, str], Test] = {}  # by a key that asks for the test, and the kind of its arguments


def enter_test(test: Test, takes: str) -> Test:
    """A derivation works the test out when its statistic or its p-value is asked for."""
    TESTS[test.statistic, takes] = TESTS[test.p, takes] = test
    return test


def test_behind(name: Reference) -> Test | None:
    CATALOGUE.complete()  # a rarer topic may test a usual statistic, as it does dw
    return TESTS.get((name.key, name.statistic.takes))


def define_test(
    statistic: Statistic,
    distribution: Distribution,
    freedom: Callable[..., Sequence[Value]],
    name: Message,
    question: Message,
    rejected: Message,
    retained: Message,
    null: Message | None = None,
    title: Message = _UNNAMED,
) -> Test:
    """Enters a statistic KEY with p_KEY and KEY_crit, whose labels hold the test's `name`."""
    key, takes, sign = statistic.key, statistic.takes, statistic.sign
    test = Test(
        key, f"{key}_crit", distribution, freedom, question, rejected, retained, null, title, f"p_{key}"
    )
    by_row = statistic.traits & Trait.BY_ROW
    # In a section of its own, the table value needs no arguments.
    own_section = Trait.NONE if title is _UNNAMED else Trait.OF_TEST
    # fmt: off
    define(
        statistic,
        Statistic(test.p, takes, Sign("p", sign.subscript or sign.letter), _("p-value of {name}", name=name), test.p_value, traits=by_row),
        Statistic(test.critical, takes, distribution.sign, _("table value of {name}", name=name), test.table_value, traits=by_row | own_section),
    )
    # fmt: on
    return enter_test(test, takes)
