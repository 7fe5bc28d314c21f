"""The stages of Gaussian elimination, each printed with the digits that the next one needs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from exactfit.explain import formulas as f
from exactfit.explain.calculator import Digits, Line, length, needed_digits
from exactfit.explain.derivation.formatter import Formatter
from exactfit.numbers.value import Value
from exactfit.syntax.nodes import Numeral

Grid: TypeAlias = list[list[f.Formula]]

_ZERO = Value.of(0)
_LARGEST_SCALE = 20_000


@dataclass(frozen=True)
class Move:
    """A row becomes `scale` times itself, less `multiple` times the pivot's row."""

    scale: int
    multiple: Value

    @property
    def adds(self) -> bool:
        return self.multiple.sign() == -1

    @property
    def size(self) -> Value:
        return -self.multiple if self.adds else self.multiple


@dataclass(frozen=True)
class Stage:
    """Clearing one column with its pivot, and the rows after that."""

    column: int
    row: int
    swapped: int | None  # the row that changed places with the pivot's first
    moves: dict[int, Move]
    rows: list[list[Value]]


class PrintedStage(NamedTuple):
    stage: Stage
    factors: dict[int, f.Formula]  # the size of each move's multiple
    rows: Grid


def eliminated(
    augmented: Sequence[list[Value]],
    free: Sequence[int],
    clearing: Formatter | None = None,
    backwards: bool = False,
) -> list[Stage]:
    """`backwards` starts from the last unknown. With `clearing`, moves clear their fractions.

    The rank is known from the fit, so the zeros that it implies need no second proof.
    """
    rows, size = list(augmented), len(augmented)
    order = sorted(range(size), reverse=backwards)
    columns = [column for column in order if column not in free]
    stages = []
    for done, column in enumerate(columns):
        top, later = order[done], order[done + 1 :]
        lead = next(row for row in order[done:] if rows[row][column].is_zero() is False)
        rows[top], rows[lead] = rows[lead], rows[top]
        moves = {
            row: _move(clearing, rows[row][column] / rows[top][column])
            for row in later
            if not rows[row][column].is_zero()
        }
        kept = [*order[order.index(columns[done + 1]) :], size] if done + 1 < len(columns) else []
        for row in later:
            move = moves.get(row)
            rows[row] = [
                _ZERO if j not in kept else old * move.scale - move.multiple * by if move else old
                for j, (old, by) in enumerate(zip(rows[row], rows[top], strict=True))
            ]
        stages.append(Stage(column, top, lead if lead != top else None, moves, list(rows)))
    return stages


def _move(formatter: Formatter | None, ratio: Value) -> Move:
    """A book takes 3 times one equation from 5 times another, sooner than 3/5 times it."""
    if formatter is None:
        return Move(1, ratio)
    shown = formatter.one(ratio)
    fraction = shown if shown.is_Rational else ratio.known
    if isinstance(shown, Numeral) or fraction is None or fraction.q > _LARGEST_SCALE:
        return Move(1, ratio)
    return Move(int(fraction.q), ratio * int(fraction.q))


def isolated(right: f.Formula, known: Sequence[f.Formula], pivot: f.Formula) -> list[f.Formula]:
    """(right − known)/pivot, unless that is just `right`."""
    top = f.difference(right, *known) if known else right
    if pivot != 1:
        return [f.quotient(top, pivot)]
    return [top] if known else []


def printed(
    first: Grid, stages: Sequence[Stage], solution: Sequence[Value], formatter: Formatter
) -> tuple[Grid, list[PrintedStage]]:
    """The first system and the stages. Each repeats from the one before, and `solution` from the last.

    A stage asks digits of those before it, and a row that it leaves alone keeps them, hence the passes.
    """
    grids = [first, *(formatter.grid(stage.rows) for stage in stages)]
    factors = [{row: formatter.one(move.size) for row, move in stage.moves.items()} for stage in stages]
    results = found = list(map(formatter.one, solution))  # `found` goes into later lines, and may grow
    settled = None
    while grids != settled:
        for number, stage in enumerate(stages):
            grids[number + 1] = _carried(_exchanged(grids[number], stage), grids[number + 1], stage)
        settled = list(grids)
        longer = needed_digits(_solving(grids[-1], found, results))
        found, *grids[-1] = _lengthened([found, *grids[-1]], longer)
        for number, stage in reversed(list(enumerate(stages))):
            before = _carried(grids[number + 1], _exchanged(grids[number], stage), stage)
            longer = needed_digits(_moving(before, grids[number + 1], stage, factors[number]))
            factors[number] = {row: longer.get(each, each) for row, each in factors[number].items()}
            grids[number] = _exchanged(_lengthened(before, longer), stage)
    return grids[0], list(map(PrintedStage, stages, factors, grids[1:]))


def _solving(rows: Grid, found: Sequence[f.Formula], results: Sequence[f.Formula]) -> Iterator[Line]:
    for place, (row, result) in enumerate(zip(rows, results, strict=False)):
        known = [f.times(row[j], other) for j, other in enumerate(found) if j != place and row[j] != 0]
        yield from ((step, result) for step in isolated(row[-1], known, row[place]))


def _moving(before: Grid, after: Grid, stage: Stage, factors: Mapping[int, f.Formula]) -> Iterator[Line]:
    for row, move in stage.moves.items():
        for old, by, new in zip(before[row], before[stage.row], after[row], strict=True):
            if new != 0:
                change = f.signed(not move.adds, f.product(factors[row], by))
                yield f.total(f.product(move.scale, old), change), new


def _carried(source: Grid, target: Grid, stage: Stage) -> Grid:
    """`target`, with the digits that `source` has in the rows that the stage leaves alone."""
    return [
        numbers if row in stage.moves else list(map(_longer, numbers, source[row]))
        for row, numbers in enumerate(target)
    ]


def _exchanged(rows: Grid, stage: Stage) -> Grid:
    rows = list(rows)
    if stage.swapped is not None:
        rows[stage.row], rows[stage.swapped] = rows[stage.swapped], rows[stage.row]
    return rows


def _longer(first: f.Formula, second: f.Formula) -> f.Formula:
    """Of two ways to print one number."""
    is_cut = isinstance(first, f.Rounded) and isinstance(second, f.Rounded | Numeral)
    return second if is_cut and (isinstance(second, Numeral) or length(second) > length(first)) else first


def _lengthened(rows: Grid, longer: Digits) -> Grid:
    return [[longer.get(number, number) for number in row] for row in rows]
