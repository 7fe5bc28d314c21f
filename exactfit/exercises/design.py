"""Choosing the values of the variables, and the lattice of residuals that are orthogonal to every term."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations, pairwise
from random import Random

import sympy
from flint import fmpq, fmpq_mat, fmpz_mat

from exactfit.errors import OptionError
from exactfit.exercises.assignment import MOST_PLACES, Allowed, places_of
from exactfit.exercises.plan import Numbers, Plan, sketched
from exactfit.i18n import _
from exactfit.numbers.digits import magnitude, terminating, unit_of
from exactfit.numbers.value import Value, value_of

_MOST_CANDIDATES, _TRIES = 250, 30
_SPARE = 3  # values to choose from, beyond one for each row
_WHOLE = list(map(fmpq, range(1, 145)))
_ROUND = [*_WHOLE[:20], *(fmpq(hundredths, 100) for hundredths in (50, 250, 25, 40, 20, 10)), *_WHOLE[20:]]
_ENTRIES = list(map(fmpq, (-2, -1, -1, 0, 1, 1, 1, 2, 2, 3)))  # of a matrix


def multiples(allowed: Allowed, step: fmpq) -> range:
    return range(int((allowed.low / step).ceil()), int((allowed.high / step).floor()) + 1)


def dot(one: Sequence[fmpq], other: Sequence[fmpq]) -> fmpq:
    return sum((a * b for a, b in zip(one, other, strict=True)), fmpq(0))


def deviations(column: Sequence[fmpq]) -> list[fmpq]:
    mean = sum(column, fmpq(0)) / len(column)
    return [each - mean for each in column]


def root(number: fmpq) -> fmpq:
    """To nine places or more."""
    return fmpq(math.isqrt(int(number.p * number.q) << 64), int(number.q) << 32)


def common_step(numbers: Sequence[fmpq]) -> fmpq:
    """The largest number of which all are whole multiples."""
    return fmpq(math.gcd(*(int(each.p) for each in numbers)), math.lcm(*(int(each.q) for each in numbers)))


def coordinates(basis: fmpq_mat, vector: Sequence[fmpq]) -> fmpq_mat:
    """Of the vector's projection on the rows of `basis`, as a row."""
    return (basis * basis.transpose()).solve(basis * fmpq_mat(len(vector), 1, vector)).transpose()


def _grids(allowed: Allowed, least: int) -> Iterator[list[fmpq]]:
    """Enough round numbers in the range, the roundest first."""
    top = magnitude(allowed.high - allowed.low)
    for step in (unit_of(places) * each for places in range(-top, MOST_PLACES + 1) for each in (5, 1)):
        if len(counts := multiples(allowed, step)) > max(_MOST_CANDIDATES, 5 * least):
            return
        if len(counts) >= least:
            yield [step * each for each in counts]


def _exact(formula: sympy.Expr, point: Numbers) -> fmpq | None:
    value = value_of(formula, {name: Value.of(number) for name, number in point.items()})
    if value.known is not None or not value.defined:
        return value.known
    guess = sketched(formula, point)  # spares the search for a closed form
    return value.rational if guess is not None and places_of(guess) <= MOST_PLACES else None


def _pool(plan: Plan, variable: sympy.Symbol) -> list[fmpq]:
    """Where there is a choice, the values at which the variable's own terms are short decimals."""
    allowed, rows, is_system = plan.allowed.get(variable.name), plan.rows, plan.assignment.is_system
    terms = [term for term in plan.terms if term.free_symbols == {variable}]

    def defined(numbers: Iterable[fmpq]) -> list[fmpq]:
        return [x for x in numbers if all(sketched(term, {variable: x}) is not None for term in terms)]

    def neat(numbers: Iterable[fmpq]) -> list[fmpq]:
        values = ((x, (sketched(term, {variable: x}) for term in terms)) for x in numbers)
        return [x for x, row in values if all(each is not None and places_of(each) <= 2 for each in row)]

    if allowed is None:
        if is_system:
            return _ENTRIES
        if any(term.is_Pow and term.base == variable and (term.exp - 2).is_nonnegative for term in terms):
            centred = defined(fmpq(each - rows // 2) for each in range(rows + 2))  # high powers stay small
            if len(centred) == rows + 2:
                return centred
        usual = [(neat, _WHOLE[: rows + _SPARE]), (neat, _ROUND)] if plan.is_plain else []
        for keep, candidates in (*usual, (defined, _WHOLE)):
            if len(pool := keep(candidates)) >= rows:
                return sorted(pool[: rows + _SPARE])
        allowed = Allowed(fmpq(1, 100), fmpq(1))
    # Only the first variable takes a new value in each row.
    least = rows if variable == plan.variables[0] and not is_system else 5 if allowed.places else 2
    whole = multiples(allowed, fmpq(1))[:_MOST_CANDIDATES] if allowed.places == 0 else range(0)
    if allowed.listed or (len(whole) >= least and (len(whole) <= rows or is_system)):
        pool = list(allowed.listed or map(fmpq, whole))
        for x in (x for x in pool if not defined([x])):
            raise OptionError(_("The model has no value at {name} = {x}.", name=variable, x=terminating(x)))
        return pool
    grids = list(map(defined, _grids(allowed, rows if len(whole) > rows else least)))
    for pool in (*(map(neat, grids) if plan.is_plain else ()), *grids):
        if len(pool) >= least:
            return pool
    raise OptionError(_("The model has values at too few points in the range of {name}.", name=variable))


def _are_varied(columns: Sequence[Sequence[fmpq]], is_system: bool) -> bool:
    """No two columns are nearly in line, and no equation is empty or repeated."""
    rows = list(zip(*columns, strict=True))
    if (len(columns) > 1 and len(set(rows)) < len(rows)) or (is_system and not all(map(any, rows))):
        return False
    pairs = combinations(columns if is_system else map(deviations, columns), 2)
    return all(2 * dot(one, other) ** 2 < dot(one, one) * dot(other, other) for one, other in pairs)


class Design:
    """The rows of one variant, without the response."""

    def __init__(self, plan: Plan, columns: Sequence[Sequence[fmpq]]) -> None:
        self.plan, self.columns = plan, columns
        self.points = [dict(zip(plan.variables, row, strict=True)) for row in zip(*columns, strict=True)]

    def column(self, formula: sympy.Expr, known: Numbers) -> list[fmpq] | None:
        values = [sketched(formula, {**point, **known}) for point in self.points]
        return None if None in values else values

    @cached_property
    def exact(self) -> list[list[fmpq]] | None:
        """Each term's column, and last what has no parameter; None unless all are rational."""
        offset = self.plan.scale.predictor.xreplace(dict.fromkeys(self.plan.model.parameters, sympy.S.Zero))
        columns = [[_exact(term, point) for point in self.points] for term in (*self.plan.terms, offset)]
        return None if any(None in column for column in columns) else columns

    @cached_property
    def kernel(self) -> fmpq_mat | None:
        """A short basis of the whole vectors orthogonal to every term; None if the terms are dependent."""
        assert self.exact is not None
        n, size = self.plan.rows, len(self.plan.terms)
        steps = [common_step(term) or 1 for term in self.exact[:size]]
        whole = [[(self.exact[j][i] / steps[j]).p for j in range(size)] for i in range(n)]
        form = fmpz_mat([[*whole[i], *(int(i == j) for j in range(n))] for i in range(n)]).hnf()
        basis = [row[size:] for row in form.tolist() if not any(row[:size])]
        if len(basis) != n - size:
            return None
        # FLINT reduces in floating point. Unequal weights leave it no tie to break in a machine's own way.
        weights = [100_000 + (7919 * i * i + 104_729 * i) % 997 for i in range(n)]
        reduced = fmpz_mat([[row[i] * weights[i] for i in range(n)] for row in basis]).lll()
        return fmpq_mat([[row[i] // weights[i] for i in range(n)] for row in reduced.tolist()])


class Designs:
    """Draws the variables' columns. Those that were drawn before come with their work done."""

    def __init__(self, plan: Plan, random: Random) -> None:
        self.plan, self.random = plan, random
        self.pools = {variable: _pool(plan, variable) for variable in plan.variables}
        self.seen: dict[tuple[tuple[fmpq, ...], ...], Design] = {}

    def _column(self, variable: sympy.Symbol) -> tuple[fmpq, ...]:
        plan, pool = self.plan, self.pools[variable]
        is_first, allowed = variable == plan.variables[0], plan.allowed.get(variable.name)
        if plan.assignment.is_system:
            return tuple(self.random.choice(pool) for _row in range(plan.rows))
        if len(pool) == plan.rows and (is_first or (allowed and allowed.listed)):
            return tuple(pool)
        copies = -(-plan.rows // len(pool)) * (1 if is_first else 2)
        for _try in range(_TRIES if variable in plan.terms else 1):
            column = self.random.sample(pool * copies, plan.rows)
            gap = max(after - before for before, after in pairwise(sorted(column)))
            is_even = (plan.rows + 1) * gap <= 3 * (max(column) - min(column))
            # A mean that soon ends keeps the deviations from it short.
            if is_even and places_of(sum(column) / plan.rows) <= 1 + max(map(places_of, column)):
                break
        return tuple(sorted(column) if is_first else column)

    def draw(self) -> Design:
        for _try in range(_TRIES):
            columns = tuple(map(self._column, self.plan.variables))
            if _are_varied(columns, self.plan.assignment.is_system):
                break
        return self.seen.setdefault(columns, Design(self.plan, columns))
