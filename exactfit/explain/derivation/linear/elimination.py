"""Gaussian elimination, written on the equations or on the augmented matrix."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from exactfit.explain import formulas as f
from exactfit.explain.derivation.linear.row_operations import Grid, Move, PrintedStage, isolated
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.derivation.notation import ONE
from exactfit.explain.estimators.dependence import dependencies, free_symbols
from exactfit.explain.steps import Block, Chain, Chains, Paragraph, Step, chain, listed
from exactfit.i18n import Message, _, joined
from exactfit.numbers.value import Value, total

_ZERO = Value.of(0)


def elimination_step(derivation: LinearDerivation) -> Step:
    title = _("Solution by Gaussian elimination") if derivation.method == "gauss" else _("Solving the system")
    if not derivation.shows_elimination:
        return Step("solution", title, _outcome(derivation))
    stages = derivation.elimination[1]
    changing = [each for each in stages if each.stage.moves or each.stage.swapped is not None]
    blocks = list((_on_matrix if derivation.on_matrix else _on_equations)(derivation, changing))
    rows = stages[-1].stage.rows if stages else []
    numbers = changing[-1].rows if changing else derivation.printed_system[: len(rows)]
    columns = [each.stage.column for each in stages]
    return Step("solution", title, [*blocks, *back_substitution(derivation, rows, columns, numbers)])


def _outcome(derivation: LinearDerivation) -> list[Block]:
    if not derivation.free_places:
        sentence = _("Elimination in {count} equations is too long to print. It gives", count=derivation.size)
        return [Paragraph(sentence), Chains(derivation.results())]
    names = joined(derivation.unknowns[place] for place in derivation.free_places)
    sentence = _("Elimination leaves these coefficients free: {names}.", names=names)
    return [Paragraph(joined([*dependencies(derivation.fit, derivation.digits), sentence], " "))]


def _on_equations(derivation: LinearDerivation, stages: Sequence[PrintedStage]) -> Iterator[Block]:
    for stage, factors, numbers in stages:
        sentences = []
        if stage.swapped is not None:
            fields = {"first": stage.row + 1, "second": stage.swapped + 1}
            sentences.append(
                _("Exchange equations {first} and {second}.", **fields)
                if stage.moves
                else _("Exchange equations {first} and {second}:", **fields)
            )
        if stage.moves:
            moves = joined(
                (_in_words(stage.row + 1, row + 1, move, factors[row]) for row, move in stage.moves.items()),
                "; ",
            )
            sentences.append(
                _("To eliminate {name}, {moves}:", name=derivation.unknowns[stage.column], moves=moves)
            )
        yield Paragraph(joined(sentences, " "))
        yield derivation.equations(numbers)


def _in_words(pivot: int, row: int, move: Move, factor: f.Formula) -> Message:
    source = (
        _("equation {pivot}", pivot=pivot)
        if factor == 1
        else _("{factor} times equation {pivot}", pivot=pivot, factor=factor)
    )
    if move.scale != 1:
        fields = {"row": row, "scale": move.scale, "source": source}
        return (
            _("multiply equation {row} by {scale} and add {source}", **fields)
            if move.adds
            else _("multiply equation {row} by {scale} and subtract {source}", **fields)
        )
    if move.adds:
        return _("add {source} to equation {row}", row=row, source=source)
    return _("subtract {source} from equation {row}", row=row, source=source)


def _on_matrix(derivation: LinearDerivation, stages: Sequence[PrintedStage]) -> Iterator[Block]:
    def name(row: int) -> f.Formula:
        return f.sub("R", row + 1)

    yield Paragraph(
        _(
            "The augmented matrix, with rows {rows} and a column for each of {names}, is",
            rows=listed(map(name, range(derivation.size))),
            names=listed(derivation.unknowns),
        )
    )
    yield chain(f.Augmented(*derivation.printed_system))
    for stage, factors, numbers in stages:
        moves = [] if stage.swapped is None else [chain(name(stage.row), "⇔", name(stage.swapped))]
        for row, move in stage.moves.items():
            change = f.signed(not move.adds, f.product(factors[row], name(stage.row)))
            moves.append(chain(name(row), "←", f.total(f.product(move.scale, name(row)), change)))
        yield Paragraph(
            _(
                "Clear column {column} below the pivot, by {moves}:",
                column=stage.column + 1,
                moves=joined(moves, "; "),
            )
        )
        yield chain(f.Augmented(*numbers))


def back_substitution(
    derivation: LinearDerivation,
    rows: Sequence[Sequence[Value]],
    columns: Sequence[int],
    numbers: Grid | None = None,
) -> list[Block]:
    """`rows` have been eliminated, with pivots in `columns`, in that order, and printed as `numbers`."""
    formatter = derivation.formatter
    if derivation.free_places:
        return _with_free_unknowns(derivation, rows, columns)
    numbers = numbers or formatter.grid(rows)
    found: dict[int, f.Formula] = {}
    chains = []
    apart = all(sum(number != 0 for number in row[:-1]) == 1 for row in numbers)
    for place in sorted(columns) if apart else reversed(columns):
        row = numbers[place]
        known = [f.times(row[other], found[other]) for other in sorted(found) if row[other] != 0]
        chains.append(
            formatter.calculation(
                derivation.unknowns[place],
                *isolated(row[-1], known, row[place]),
                result=derivation.solution[place],
            )
        )
        found[place] = formatter.one(derivation.solution[place])
    if apart:
        sentence = _("Hence") if derivation.size == 1 else _("Each equation holds only one unknown, so")
    elif columns[0]:
        sentence = _("Now solve the equations from the first to the last:")
    else:
        sentence = _("Now solve the equations from the last to the first:")
    return [Paragraph(sentence), *chains]


def _with_free_unknowns(
    derivation: LinearDerivation, rows: Sequence[Sequence[Value]], columns: Sequence[int]
) -> list[Block]:
    """Each unknown is a number plus multiples of the free ones."""
    letters = [ONE, *free_symbols(derivation.fit)]
    found = {
        place: [Value.of(int(j == order + 1)) for j in range(len(letters))]
        for order, place in enumerate(derivation.free_places)
    }
    chosen = listed(
        chain(derivation.unknowns[place], letter)
        for place, letter in zip(derivation.free_places, letters[1:], strict=True)
    )
    chains: list[Chain] = []
    for row, numbers, place in reversed(
        list(zip(rows, derivation.formatter.grid(rows), columns, strict=False))
    ):
        later = [other for other in range(place + 1, derivation.size) if numbers[other] != 0]
        found[place] = [
            ((row[-1] if j == 0 else _ZERO) - total(row[other] * found[other][j] for other in later))
            / row[place]
            for j in range(len(letters))
        ]
        known = [f.times(numbers[other], derivation.unknowns[other]) for other in later]
        result = f.combination(zip(derivation.formatter.alike(found[place]), letters, strict=True))
        chains.append(
            chain(derivation.unknowns[place], *isolated(numbers[-1], known, numbers[place]), result)
        )
    sentences = [
        _(
            "An equation that reads 0 = 0 sets no condition: the rank, {rank}, is less than "
            "the number of unknowns, {count}.",
            rank=len(columns),
            count=derivation.size,
        ),
        *dependencies(derivation.fit, derivation.digits),
        _("Put {chosen}, which may be any numbers.", chosen=chosen)
        if len(letters) > 2
        else _("Put {chosen}, which may be any number.", chosen=chosen),
    ]
    if chains:
        sentences.append(_("Then"))
    return [Paragraph(joined(sentences, " ")), *chains]
