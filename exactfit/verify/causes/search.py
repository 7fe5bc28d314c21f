"""The simplest story first: what follows from other figures, then every other sort of guess.

A match is kept only if chance would hardly give it, and if no other story is about as likely.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from exactfit.stats import Statistics
from exactfit.verify.causes import (
    conventions,
    following,
    hand_steps,
    hand_sums,
    noise,
    other_lines,
    other_rows,
    priors,
    recoding,
    slips,
)
from exactfit.verify.causes.guess import Case, Guess, approximately, figure_of, is_slow
from exactfit.verify.causes.trying import (
    Guesser,
    Match,
    chained,
    guesses_of,
    hits,
    is_same,
    matches_of,
    recomputed,
    tried,
)
from exactfit.verify.causes.weighing import chance_of, is_convincing, luck
from exactfit.verify.verdicts import Explanation, Verdict, first_mistakes

FROM_THE_PAGE: tuple[Guesser, ...] = (following.from_printed_figures, following.from_printed_equation)
# Slips in copying a result, be it the true one or one that a guess has led to.
IN_COPYING: tuple[Guesser, ...] = (slips.truncated, slips.other_sign, slips.mistyped, slips.shifted_point)
# Ways to arrive at another result or another fit.
FROM_THE_DATA: tuple[Guesser, ...] = (
    slips.swapped,
    slips.rounded_twice,
    noise.stopped_early,
    conventions.other_statistic,
    conventions.other_divisor,
    conventions.other_weights,
    conventions.other_counts,
    conventions.other_functions,
    hand_sums.shortcut,
    recoding.recoded,
    recoding.axes_exchanged,
    other_rows.other_rows,
    hand_sums.rounded_cells,
    hand_sums.rounded_sums,
    hand_sums.rounded_means,
    conventions.other_method,
    other_lines.other_lines,
)
# Ways to go on from a fit, be it the true one or one of those above.
FROM_A_FIT: tuple[Guesser, ...] = (
    hand_steps.rounded_linear_coefficients,
    hand_steps.rounded_coefficients,
    following.from_unprinted_figures,
)
ALL_GUESSERS = (*IN_COPYING, *FROM_THE_DATA, *FROM_A_FIT)
# Roundings that are not on the page take most of the search's time.
_UNPRINTED = (slips.rounded_twice, hand_sums.rounded_cells, hand_sums.rounded_sums, hand_sums.rounded_means)
BLUNDERS = tuple(guesser for guesser in (*IN_COPYING, *FROM_THE_DATA) if guesser not in _UNPRINTED)


class _Weighed(NamedTuple):
    chance: float
    match: Match
    explained: list[Verdict]

    @property
    def convincing(self) -> bool:
        return is_convincing(self.match.guess, self.explained, self.chance, self.match.contradicted)


def _going_on(case: Case, first: Guess, fit: Statistics, guessers: Sequence[Guesser]) -> list[Match]:
    """Guesses that go on from the fit at which `first` arrived."""
    inner = replace(case, stats=fit)
    found = (
        tried(case, guesser, chained(first, second))
        for guesser in (*FROM_THE_PAGE, *(each for each in FROM_A_FIT if each in guessers))
        for second in guesses_of(inner, guesser)
    )
    return list(filter(None, found))


def _miscopied_after(case: Case, first: Guess, rarer: float) -> list[Match]:
    """The figure that `first` gives went wrong again on its way to the page."""
    found = []
    for verdict, value in recomputed(case, first, case.wrong).items():
        other = replace(verdict, value=value)
        page = [other, *(each for each in case.verdicts if each.ok)]
        if figure_of(verdict).holds(value) or is_same(value, verdict.value):
            continue
        for match in matches_of(Case(case.stats, page, [other]), IN_COPYING):
            guess = replace(chained(first, match.guess, rarer), kind=match.guess.kind)
            if is_convincing(guess, [other], guess.tries * luck(other), 0):
                found.append(Match(guess, match.guesser, {verdict: value}, 0, 0))
    return found


class _Search:
    def __init__(self, case: Case, guessers: Sequence[Guesser]) -> None:
        self.guessers = guessers
        self.whole, self.lucks = case, {verdict: luck(verdict) for verdict in case.wrong}
        self.chosen: dict[Verdict, Match] = {}
        self.disputed: set[Verdict] = set()

    @property
    def left(self) -> list[Verdict]:
        return list(filter(self._is_open, self.whole.wrong))

    def _is_open(self, verdict: Verdict) -> bool:
        return verdict not in self.chosen and verdict not in self.disputed

    @property
    def case(self) -> Case:
        return replace(self.whole, wrong=self.left)

    def _rests_on(self, guess: Guess, verdict: Verdict) -> bool:
        """So that r does not follow from r² if r² follows from r."""
        waiting, seen = list(guess.uses), set()
        while waiting:
            if (used := waiting.pop()) not in seen:
                seen.add(used)
                if used in self.chosen:
                    waiting += self.chosen[used].guess.uses
        return verdict in seen

    def _weighed(self, matches: Iterable[Match]) -> list[_Weighed]:
        """Those that explain figures still open, the least lucky first."""
        found = []
        for match in matches:
            guess = match.guess
            explained = [
                each for each in match.values if self._is_open(each) and not self._rests_on(guess, each)
            ]
            lucks = (self.lucks[each] for each in explained)
            chance = chance_of(guess, lucks, match.contradicted, match.missed)
            if explained:
                found.append(_Weighed(chance, match, explained))
        return sorted(found, key=lambda each: each.chance)

    def _best(self, matches: Iterable[Match]) -> tuple[_Weighed, list[Match]] | None:
        """The likeliest that is convincing, and all that are about as likely."""
        weighed = self._weighed(matches)
        if best := next((each for each in weighed if each.convincing), None):
            near = (each for each in weighed if best.chance <= each.chance < best.chance * priors.LEAD)
            return best, [each.match for each in near if each is not best]
        return None

    def take_direct(self, matches: Sequence[Match]) -> None:
        """Each figure by the shortest way to it, unless that is so long that it has to compete."""
        place = {verdict: at for at, verdict in enumerate(self.whole.verdicts)}.__getitem__

        def looks_ahead(match: Match) -> bool:
            """Of two wrong figures that give each other, the later one follows."""
            return any(
                not each.ok and place(each) > max(map(place, match.values)) for each in match.guess.uses
            )

        for match in sorted(matches, key=lambda each: (looks_ahead(each), each.guess.tries)):
            tries = match.guess.tries
            if tries <= priors.DIRECT and (found := self._best([match])):
                sure = (
                    each for each in found[0].explained if tries * self.lucks[each] <= priors.CHANCE_OF_DIRECT
                )
                self.chosen |= dict.fromkeys(sure, match)

    def shorten(self, matches: Sequence[Match]) -> None:
        """Of two figures that one longer story explains, one may simply follow from the other."""
        short = (each for each in matches if each.guess.follows and each.guess.tries <= priors.SIBLING)
        for match in sorted(short, key=lambda each: each.guess.tries):
            stories = {self.chosen.get(each) for each in match.guess.uses if not each.ok}
            for verdict in match.values:
                story = self.chosen.get(verdict)
                shared = story is not None and story.guess.follows and stories == {story}
                if shared and not self._rests_on(match.guess, verdict):
                    self.chosen[verdict] = match

    def take_best(self, matches: list[Match]) -> None:
        while found := self._best(matches):
            (_chance, best, explained), rivals = found
            self.disputed |= {each for each in explained if any(_disputes(it, best, each) for it in rivals)}
            explained = [each for each in explained if each not in self.disputed]
            self.chosen |= dict.fromkeys(explained, best)
            if explained and self.left and (fit := best.guess.other_fit):
                slow = (each for each in self.left if is_slow(each.claim))
                best.values.update(late := hits(recomputed(self.whole, best.guess, slow)))
                self.chosen |= dict.fromkeys(late, best)
                further = _miscopied_after(self.case, best.guess, priors.SECOND_MISTAKE)
                if self.left and any(each.claim.is_coefficient for each in explained):
                    further += _going_on(self.case, best.guess, fit, self.guessers)
                    self.take_direct([each for each in further if each.guesser in FROM_THE_PAGE])
                # On a tie, other data or a convention is the root of what follows; a rounding need not be.
                by_hand = best.guess.kind == "intermediate-rounding"
                matches = matches + further if by_hand else further + matches


def _disputes(rival: Match, best: Match, verdict: Verdict) -> bool:
    """It tells another story of this figure, and not the same one in other words."""
    if verdict not in rival.values or (rival.guesser is best.guesser and best.guess.kind != "different-data"):
        return False
    if rival.guess.uses and set(rival.guess.uses) == set(best.guess.uses) and best.guess.follows:
        return False
    if rival.guesser is following.from_unprinted_figures and best.guesser is following.from_printed_figures:
        return False  # the simpler story stands
    if rival.guess.kind == best.guess.kind == "typo":  # to lose the last digit is also to shift the point
        return False
    if not (rival.guess.shows_result and best.guess.shows_result):
        return True
    return not is_same(rival.values[verdict], best.values[verdict])


def _chosen(case: Case, guessers: Sequence[Guesser]) -> _Search:
    search = _Search(case, guessers)
    guesses = [(guesser, guess) for guesser in FROM_THE_PAGE for guess in guesses_of(case, guesser)]
    on_page = [match for guesser, guess in guesses if (match := tried(case, guesser, guess))]
    search.take_direct(on_page)
    direct = [guess for _sort, guess in guesses if guess.tries <= priors.DIRECT]
    rest = search.case
    matches = on_page + matches_of(rest, guessers)
    for first in direct:
        matches += _miscopied_after(rest, first, first.tries * priors.AFTER_ROUNDING)
    search.take_best(matches)
    search.shorten(on_page)
    return search


def _searched(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Of very many figures, the parameters and then the earliest, in the order of the page."""
    ranked = sorted(verdicts, key=lambda each: not each.claim.names_parameter)
    wrong, right = [each for each in ranked if not each.ok], [each for each in ranked if each.ok]
    kept = {*wrong[: priors.MOST_WRONG], *right[: priors.MOST_RIGHT]}
    return [each for each in verdicts if each in kept]


def with_causes(
    stats: Statistics, verdicts: Sequence[Verdict], guessers: Sequence[Guesser] = ALL_GUESSERS
) -> list[Verdict]:
    usable = [
        verdict
        for verdict in verdicts
        if verdict.comparable
        and verdict.verdict != "undecided"
        and math.isfinite(approximately(verdict.value))
    ]
    usable = _searched(usable)
    wrong = [verdict for verdict in usable if not verdict.ok and not figure_of(verdict).holds(verdict.value)]
    search = _chosen(Case(stats, usable, wrong), guessers)
    causes = {verdict: noise.floating_point(search.whole, verdict) for verdict in wrong}
    for verdict, match in search.chosen.items():
        guess = match.guess
        value = match.values[verdict] if guess.shows_result else None
        uses = tuple(dict.fromkeys(each.claim for each in guess.uses))
        causes[verdict] = Explanation(guess.kind, guess.worded, value, uses, guess.follows)
    return _with_kinds_of_first([replace(verdict, cause=causes.get(verdict)) for verdict in verdicts])


def _with_kinds_of_first(verdicts: list[Verdict]) -> list[Verdict]:
    """What was worked correctly from a wrong figure is of the same kind as the mistake in that."""
    firsts, found = first_mistakes(verdicts), []
    for verdict in verdicts:
        first = firsts.get(verdict, verdict)
        if verdict.cause and first is not verdict:
            kind = first.cause.kind if first.cause else "follows"
            verdict = replace(verdict, cause=replace(verdict.cause, kind=kind))
        found.append(verdict)
    return found
