"""Trying guesses: which printed figures each one reproduces, and which it would have spoilt."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from exactfit.errors import ExactFitError
from exactfit.i18n import joined
from exactfit.numbers.precision import FIRST_BITS
from exactfit.numbers.value import Value
from exactfit.verify.causes import priors
from exactfit.verify.causes.guess import Case, Guess, approximately, figure_of
from exactfit.verify.verdicts import Verdict

Guesser = Callable[[Case], Iterable[Guess]]  # makes all the guesses of one sort

_FAILURES = (ExactFitError, ZeroDivisionError)  # a guess may well lead to a problem that has no answer


@dataclass(frozen=True, eq=False)
class Match:
    guess: Guess
    guesser: Guesser
    values: dict[Verdict, Value]  # the wrong figures that it reproduces
    contradicted: int  # right figures that it would have made wrong
    missed: int  # wrong coefficients that it comes nowhere near


def recomputed(case: Case, guess: Guess, verdicts: Iterable[Verdict]) -> dict[Verdict, Value]:
    values = {}
    for verdict in verdicts:
        if guess.other_fit and not case.affordable(verdict.claim):
            continue
        with suppress(*_FAILURES):
            value = guess.value(verdict.claim)
            if value is not None and value.defined and not value.symbolic:
                values[verdict] = value
    return values


def hits(values: dict[Verdict, Value]) -> dict[Verdict, Value]:
    return {verdict: value for verdict, value in values.items() if figure_of(verdict).holds(value)}


def _contradicted(case: Case, guess: Guess, verdicts: Iterable[Verdict]) -> int:
    values = recomputed(case, guess, (each for each in verdicts if each.ok))
    return len(values) - len(hits(values))


def tried(case: Case, guesser: Guesser, guess: Guess) -> Match | None:
    by_hand = guess.kind == "intermediate-rounding"
    # Another fit is no story for a page whose coefficients are all right, and are not that fit's.
    coefficients = (each for each in case.verdicts if each.claim.names_parameter)
    if guess.other_fit and not case.is_wrong("param", "coef") and _contradicted(case, guess, coefficients):
        return None
    # Slow statistics are worked out for another fit only once it has explained a quick one.
    slow = case.slow if guess.other_fit and not guess.uses else set()
    quick = [each for each in case.wrong if each not in slow]
    by_row = [each for each in quick if each in case.by_row]
    wrong = recomputed(case, guess, (each for each in quick if each not in case.by_row))
    # Nor is a pass over the rows spent on a fit that gives none of the wrong coefficients.
    if by_row and (not any(each.claim.is_coefficient for each in wrong) or hits(wrong)):
        wrong |= recomputed(case, guess, by_row)
    if not (matched := hits(wrong)):
        return None
    # A book may round on the way to one statistic and take the next from a calculator.
    keys = {"param", "coef", *(verdict.claim.key for verdict in matched)}
    bound = (each for each in case.verdicts if each not in slow and (not by_hand or each.claim.key in keys))
    contradicted = 0 if guess.uses else _contradicted(case, guess, bound)
    missed = sum(
        verdict.claim.is_coefficient and verdict not in matched and not _comes_near(verdict, value)
        for verdict, value in wrong.items()
    )
    return Match(guess, guesser, matched, contradicted, missed)


def is_same(one: Value, other: Value) -> bool:
    return bool((one - other).ball(FIRST_BITS).contains(0))


def _comes_near(verdict: Verdict, value: Value) -> bool:
    printed = figure_of(verdict).value
    return abs(approximately(value - printed)) * priors.COMES_NEAR < abs(
        approximately(verdict.value - printed)
    )


def guesses_of(case: Case, guesser: Guesser) -> Iterator[Guess]:
    with suppress(*_FAILURES):
        yield from guesser(case)


def matches_of(case: Case, guessers: Sequence[Guesser]) -> list[Match]:
    found = (
        tried(case, guesser, guess)
        for guesser in guessers
        if case.wrong
        for guess in guesses_of(case, guesser)
    )
    return list(filter(None, found))


def chained(first: Guess, second: Guess, rarer: float = 1) -> Guess:
    return Guess(
        first.kind,
        lambda: joined([first.worded, second.worded], " "),
        # A figure that the first guess took as given cannot be explained by it.
        lambda claim: None if first.value(claim) is None else second.value(first.moved(claim)),
        second.tries * rarer,
        shows_result=second.shows_result,
        uses=(*first.uses, *second.uses),
        follows=second.follows,
    )
