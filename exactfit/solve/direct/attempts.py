"""Trying starting points and ways down from them, until a minimum is proved."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from exactfit.errors import ModelError, OptionError
from exactfit.i18n import _
from exactfit.numbers.value import Value
from exactfit.solve.direct.iteration import Descent, coefficient_descent, descents
from exactfit.solve.direct.objective import Objective
from exactfit.solve.direct.proof import NO_CONVERGENCE, Minimum, Unproved, prove
from exactfit.solve.direct.starts import Start, known_start, searched_starts
from exactfit.solve.regression import Regression

_NEGLIGIBLE = 1e-20  # in Objective.cost


@dataclass(frozen=True)
class Attempt:
    """One descent, and either the minimum that it led to or why none was proved."""

    start: Start
    descent: Descent
    minimum: Minimum | None
    failure: str | None = None
    undercut: bool = False  # another descent, which proved nothing, reached a lower sum

    @property
    def cost(self) -> float:
        """Rounded, so that of two attempts at one minimum the earlier is kept."""
        return float(f"{self.descent.costs[-1]:.8g}")


def best_attempt(objective: Objective, given: Mapping[str, Value], linearised: Regression | None) -> Attempt:
    tried = []
    for attempt in _attempts(objective, given, linearised):
        tried.append(attempt)
        # A linearised start can put a pole among the data, and the minimum beside it is then a poor one.
        poor = attempt.start.origin == "linearised" and attempt.cost > objective.spread / 2
        if attempt.minimum and not poor:
            break
    if tried:
        best = min(tried, key=lambda each: (not each.minimum, each.cost))
        return replace(best, undercut=any(each.cost < 0.99 * best.cost - _NEGLIGIBLE for each in tried))
    if all(unknown.name in given for unknown in objective.unknowns):
        raise OptionError(_("At the starting values the model has no finite value in some row. Try others."))
    raise ModelError(
        _(
            "No starting values were found at which the model has a finite value in every row. "
            "Look for a logarithm or a power of a negative number, or give --start."
        )
    )


def _attempts(
    objective: Objective, given: Mapping[str, Value], linearised: Regression | None
) -> Iterator[Attempt]:
    names = [unknown.name for unknown in objective.unknowns]
    if start := known_start(objective, given, linearised):
        yield from _proved(objective, start, descents(objective, start.floats))
    if linearised and not given and not linearised.constraints:
        values = [linearised.params[name] for name in names]
        if all(value.defined for value in values) and (descent := coefficient_descent(objective, linearised)):
            yield from _proved(objective, Start(values, "linearised"), [descent])
    if not given.keys() >= set(names):
        for start in searched_starts(objective, given):
            yield from _proved(objective, start, descents(objective, start.floats))


def _proved(objective: Objective, start: Start, ways: Iterable[Descent]) -> Iterator[Attempt]:
    for descent in ways:
        try:
            minimum = prove(objective, descent.points[-1])
        except Unproved as unproved:
            yield Attempt(start, descent, None, unproved.reason if descent.converged else NO_CONVERGENCE)
        else:
            yield Attempt(start, descent, minimum)
            return
