"""The result was right, and went wrong on its way to the page."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations

from flint import fmpq

from exactfit.errors import UndecidedError
from exactfit.i18n import _, ngettext
from exactfit.numbers.digits import unit_of
from exactfit.numbers.enclosed import rounded
from exactfit.numbers.value import Value
from exactfit.syntax.numerals import numeral
from exactfit.verify.causes import priors
from exactfit.verify.causes.guess import Case, Guess, approximately, figure_of, miscopied
from exactfit.verify.verdicts import Verdict


def _decimals(verdicts: Iterable[Verdict]) -> Iterator[tuple[Verdict, int]]:
    return ((each, places) for each in verdicts if (places := figure_of(each).places) is not None)


def truncated(case: Case) -> Iterator[Guess]:
    values, rounded_up = {}, 0
    for verdict, places in _decimals(case.verdicts):
        with suppress(UndecidedError):
            cut = rounded(verdict.value, places, cut=True)
            if cut == figure_of(verdict).value.known:
                values[verdict.claim] = Value.of(cut)
            else:
                rounded_up += verdict.ok
    how = _("The further digits were cut off, not rounded.")
    yield miscopied("truncation", how, values, priors.CUT + priors.ROUNDED_UP * rounded_up)


def other_sign(case: Case) -> Iterator[Guess]:
    values = {each.claim: -each.value for each in case.wrong if figure_of(each).holds(-each.value)}
    how = _("The digits are right, but the sign is not.")
    yield miscopied("sign", how, values, priors.SIGN)


def swapped(case: Case) -> Iterator[Guess]:
    for first, second in combinations(case.wrong[: priors.MOST_SWAPPED], 2):
        if figure_of(first).holds(second.value) and figure_of(second).holds(first.value):
            how = _(
                "The figures for {first} and {second} are exchanged.",
                first=first.claim.name,
                second=second.claim.name,
            )
            values = {first.claim: second.value, second.claim: first.value}
            yield miscopied("swapped", how, values, priors.EXCHANGED)
    params = case.stats.estimate.params
    if len(params) > priors.MOST_SWAPPED:
        return
    for verdict in (each for each in case.wrong if each.claim.key == "param"):
        for name, value in params.items():
            if value.defined and figure_of(verdict).holds(value):
                how = _("This is the value of {name}.", name=name)
                yield miscopied("swapped", how, {verdict.claim: value}, priors.OTHER_PARAMETER * len(params))


def _digits(number: fmpq, places: int) -> str:
    return str(abs(number) / unit_of(places)).zfill(places + 1)


def _without_one(digits: str, first: int, last: int) -> dict[str, int]:
    """What is left when one of these digits is taken out, and where it stood."""
    return {digits[:at] + digits[at + 1 :]: at for at in range(first, last)}


def _mistypings(printed: fmpq, true: Value, places: int) -> Iterator[tuple[str, float]]:
    """A digit more or less stands after the point, and changes the places, or before it."""
    seen, right = _digits(printed, places), rounded(true, places)
    meant, shown = _digits(right, places), numeral(right, max(places, 0))
    if len(seen) == len(meant):
        apart = [at for at, pair in enumerate(zip(seen, meant, strict=True)) if pair[0] != pair[1]]
        if len(apart) == 2 and apart[1] - apart[0] == 1 and sorted(seen) == sorted(meant):
            yield _("Two neighbouring digits of {right} are transposed.", right=shown), priors.TRANSPOSED
    if places < 0:
        return
    for more in (1, 0, -1):
        if (kept := places + more) < 0:
            continue
        right = rounded(true, kept)
        meant, shown = _digits(right, kept), numeral(right, kept)
        # After the point, the loss or gain of the last digit is a matter of rounding.
        longer, decimals = max(seen, meant, key=len), max(places, kept)
        # And a zero more or less in front is a shift of the point.
        point, first = len(longer) - decimals, len(longer) - len(longer.lstrip("0"))
        start, end = (point, len(longer) - 1) if more else (0, point)
        shorter = _without_one(longer, max(start, first), end)
        if seen in shorter and more >= 0:
            yield _("A digit of {right} was dropped.", right=shown), priors.DROPPED
        elif meant in shorter and more <= 0:
            doubled = seen.count(2 * seen[shorter[meant]]) > meant.count(2 * seen[shorter[meant]])
            tries = priors.DOUBLED if doubled else priors.INSERTED
            yield _("A digit was inserted into {right}.", right=shown), tries


def mistyped(case: Case) -> Iterator[Guess]:
    """Two digits transposed, or one dropped or inserted."""
    for verdict, places in _decimals(case.wrong):
        printed = figure_of(verdict).value
        if printed.sign() == verdict.value.sign():
            for how, tries in _mistypings(printed.known, verdict.value, places):
                yield miscopied("typo", how, {verdict.claim: printed}, tries)


def shifted_point(case: Case) -> Iterator[Guess]:
    for verdict in case.wrong:
        printed, true = approximately(figure_of(verdict).value), approximately(verdict.value)
        if true and 0 < printed / true < math.inf and (shift := round(math.log10(printed / true))):
            how = ngettext(
                "The digits are right, but the decimal point is {n} place off.",
                "The digits are right, but the decimal point is {n} places off.",
                abs(shift),
            )
            value = verdict.value * unit_of(-shift)
            yield miscopied("typo", how, {verdict.claim: value}, priors.SHIFTED + abs(shift))


def rounded_twice(case: Case) -> Iterator[Guess]:
    for verdict, places in _decimals(case.wrong):
        first = rounded(verdict.value, places + 1)
        how = _("It was rounded twice, first to {first}.", first=numeral(first, places + 1))
        second = Value.of(rounded(Value.of(first), places))
        yield miscopied("intermediate-rounding", how, {verdict.claim: second}, priors.ROUNDED_TWICE)
