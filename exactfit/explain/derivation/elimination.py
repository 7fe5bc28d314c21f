"""Gaussian elimination, written on the equations or on the augmented matrix."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from exactfit.explain import formulas as f
from exactfit.explain.dependence import dependencies, free_symbols
from exactfit.explain.derivation.figures import combination
from exactfit.explain.derivation.notation import MOST_UNKNOWNS, ONE, times
from exactfit.explain.derivation.work import Work
from exactfit.explain.steps import Block, Chain, Chains, Paragraph, Step, chain
from exactfit.i18n import Message, _, joined
from exactfit.numbers.value import Value, total

_ZERO = Value.of(0)
_MOST_WRITTEN_EQUATIONS = 3
_MOST_UNKNOWNS_UNASKED = 6  # beyond this, only the method gauss prints the row operations


@dataclass(frozen=True)
class Stage:
    """Clearing one column below its pivot, and the rows after that."""

    column: int
    row: int
    swapped: int | None  # the row that changed places with the pivot's first
    multiples: dict[int, Value]  # how many times the pivot's row is taken from each later one
    rows: list[list[Value]]


def eliminated(work: Work) -> list[Stage]:
    """The rank is known from the fit, so the zeros that it implies need no second proof."""
    rows = [[*row, right] for row, right in zip(work.matrix.rows(), work.right, strict=True)]
    columns = [column for column in range(work.size) if column not in work.free_places]
    stages = []
    for top, column in enumerate(columns):
        lead = next(row for row in range(top, work.size) if rows[row][column].is_zero() is False)
        rows[top], rows[lead] = rows[lead], rows[top]
        pivot, below = rows[top], range(top + 1, work.size)
        multiples = {
            row: rows[row][column] / pivot[column] for row in below if not rows[row][column].is_zero()
        }
        cleared = columns[top + 1] if top + 1 < len(columns) else work.size + 1
        for row in below:
            rest = zip(rows[row][cleared:], pivot[cleared:], strict=True)
            rows[row] = [_ZERO] * cleared + [
                old - multiples[row] * by if row in multiples else old for old, by in rest
            ]
        stages.append(Stage(column, top, lead if lead != top else None, multiples, list(rows)))
    return stages


def elimination_step(work: Work, on_matrix: bool) -> Step:
    title = _("Solution by Gaussian elimination") if on_matrix else _("Solving the system")
    if work.size > (MOST_UNKNOWNS if on_matrix else _MOST_UNKNOWNS_UNASKED):
        sentence = _("Elimination in {count} equations is too long to print. It gives", count=work.size)
        if work.free_places:
            return Step(
                "solution",
                title,
                [
                    Paragraph(
                        joined(
                            [
                                *dependencies(work.fit, work.digits),
                                _(
                                    "Elimination leaves these coefficients free: {names}.",
                                    names=joined(work.unknowns[place] for place in work.free_places),
                                ),
                            ],
                            " ",
                        )
                    )
                ],
            )
        return Step("solution", title, [Paragraph(sentence), Chains(work.results())])
    stages = eliminated(work)
    changing = [stage for stage in stages if stage.multiples or stage.swapped is not None]
    as_matrix = on_matrix or work.size > _MOST_WRITTEN_EQUATIONS
    blocks = list((_on_matrix if as_matrix else _on_equations)(work, changing))
    rows = stages[-1].rows if stages else []
    return Step(
        "solution", title, [*blocks, *back_substitution(work, rows, [stage.column for stage in stages])]
    )


def _on_equations(work: Work, stages: Sequence[Stage]) -> Iterator[Block]:
    for stage in stages:
        sentences = []
        if stage.swapped is not None:
            sentences.append(
                _("Exchange equations {first} and {second}.", first=stage.row + 1, second=stage.swapped + 1)
            )
        if stage.multiples:
            moves = joined(
                (_move(work, stage.row + 1, row + 1, by) for row, by in stage.multiples.items()), "; "
            )
            sentences.append(
                _("To eliminate {name}, {moves}:", name=work.unknowns[stage.column], moves=moves)
            )
        yield Paragraph(joined(sentences, " "))
        yield work.equations(work.figures.grid(stage.rows))


def _move(work: Work, pivot: int, row: int, multiple: Value) -> Message:
    adds = multiple.sign() == -1
    factor = work.figures.one(-multiple if adds else multiple)
    source = (
        _("equation {pivot}", pivot=pivot)
        if factor == 1
        else _("{factor} times equation {pivot}", pivot=pivot, factor=factor)
    )
    if adds:
        return _("add {source} to equation {row}", row=row, source=source)
    return _("subtract {source} from equation {row}", row=row, source=source)


def _on_matrix(work: Work, stages: Sequence[Stage]) -> Iterator[Block]:
    def name(row: int) -> f.Formula:
        return f.sub("R", row + 1)

    yield Paragraph(
        _(
            "The augmented matrix, with rows {rows} and a column for each of {names}, is",
            rows=joined(map(name, range(work.size))),
            names=joined(work.unknowns),
        )
    )
    yield chain(f.Augmented(*work.numbers))
    for stage in stages:
        moves = [] if stage.swapped is None else [chain(name(stage.row), "⇔", name(stage.swapped))]
        for row, multiple in stage.multiples.items():
            change = f.product(work.figures.one(-multiple), name(stage.row))
            moves.append(chain(name(row), "←", f.total(name(row), change)))
        yield Paragraph(
            _(
                "Clear column {column} below the pivot, by {moves}:",
                column=stage.column + 1,
                moves=joined(moves, "; "),
            )
        )
        yield chain(f.Augmented(*work.figures.grid(stage.rows)))


def back_substitution(work: Work, rows: Sequence[Sequence[Value]], columns: Sequence[int]) -> list[Block]:
    """`rows` are in echelon form, with their pivots in `columns`."""
    if work.free_places:
        return _with_free_unknowns(work, rows, columns)
    numbers = work.figures.grid(rows)
    found: dict[int, f.Formula] = {}
    chains = []
    for place in reversed(columns):
        row = numbers[place]
        known = [times(row[later], found[later]) for later in range(place + 1, work.size) if row[later] != 0]
        chains.append(
            work.figures.worked(
                work.unknowns[place], *_isolated(row[-1], known, row[place]), result=work.solution[place]
            )
        )
        found[place] = work.figures.one(work.solution[place])
    sentence = _("Hence") if work.size == 1 else _("Now solve the equations from the last to the first:")
    return [Paragraph(sentence), *chains]


def _isolated(right: f.Formula, known: Sequence[f.Formula], pivot: f.Formula) -> list[f.Formula]:
    top = f.difference(right, *known) if known else right
    return [f.quotient(top, pivot)] if pivot != 1 else [top] if known else []


def _with_free_unknowns(work: Work, rows: Sequence[Sequence[Value]], columns: Sequence[int]) -> list[Block]:
    """Each unknown is a number plus multiples of the free ones."""
    letters = [ONE, *free_symbols(work.fit)]
    found = {
        place: [Value.of(int(j == order + 1)) for j in range(len(letters))]
        for order, place in enumerate(work.free_places)
    }
    chosen = joined(
        chain(work.unknowns[place], letter)
        for place, letter in zip(work.free_places, letters[1:], strict=True)
    )
    chains: list[Chain] = []
    for row, numbers, place in reversed(list(zip(rows, work.figures.grid(rows), columns, strict=False))):
        later = [other for other in range(place + 1, work.size) if numbers[other] != 0]
        found[place] = [
            ((row[-1] if j == 0 else _ZERO) - total(row[other] * found[other][j] for other in later))
            / row[place]
            for j in range(len(letters))
        ]
        known = [times(numbers[other], work.unknowns[other]) for other in later]
        result = combination(zip(work.figures.alike(found[place]), letters, strict=True))
        chains.append(chain(work.unknowns[place], *_isolated(numbers[-1], known, numbers[place]), result))
    sentences = [
        _(
            "An equation that reads 0 = 0 sets no condition: the rank, {rank}, is less than "
            "the number of unknowns, {count}.",
            rank=len(columns),
            count=work.size,
        ),
        *dependencies(work.fit, work.digits),
        _("Put {chosen}, which may be any numbers.", chosen=chosen)
        if len(letters) > 2
        else _("Put {chosen}, which may be any number.", chosen=chosen),
        *[_("Then")] * bool(chains),
    ]
    return [Paragraph(joined(sentences, " ")), *chains]
