"""What is said about one verdict."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

import sympy

from exactfit.errors import UndecidedError, UndefinedError, printable
from exactfit.explain import formulas as f
from exactfit.explain.display import decimals, shown
from exactfit.explain.signs import sign_of
from exactfit.explain.steps import chain
from exactfit.i18n import _, joined, ngettext
from exactfit.numbers.digits import MOST_DIGITS, magnitude
from exactfit.numbers.value import Value
from exactfit.stats import Statistics
from exactfit.syntax.nodes import Numeral
from exactfit.verify.claim import TextPlace, Unread
from exactfit.verify.judging import Excess
from exactfit.verify.verdicts import Verdict

OUTCOMES = {
    "exact": _("exact"),
    "rounded": _("correctly rounded"),
    "wrong": _("wrong"),
    "undecided": _("undecided"),
}
KINDS = {
    "truncation": _("truncation"),
    "intermediate-rounding": _("intermediate rounding"),
    "different-data": _("different data"),
    "sign": _("sign"),
    "swapped": _("swapped figures"),
    "typo": _("misprint"),
    "convention": _("another convention"),
    "floating-point": _("floating point"),
    "slip": _("wrong formula"),
    "follows": _("an earlier mistake"),
}
_LONGEST_EXCERPT = 36  # characters
_MORE_DIGITS = 2  # shown beyond those printed, so that the reader can see the rounding


def quantity(stats: Statistics, verdict: Verdict) -> f.Formula:
    sign = sign_of(stats, verdict.claim.quantity)
    return f.call(sympy.Symbol("u"), sign) if verdict.claim.unchecked else sign


def statistic_name(verdict: Verdict) -> str:
    claim = verdict.claim
    if claim.key == "param":
        return str(claim.arguments[0])
    return claim.name if claim.key in ("", "formula") else claim.quantity.name


@lru_cache(1)  # the entries of a long vector share one place
def excerpt(place: TextPlace) -> str:
    text = printable(" ".join(place.text.split()))
    return (
        text
        if len(text) <= _LONGEST_EXCERPT
        else f"{text[: _LONGEST_EXCERPT // 2]}…{text[1 - _LONGEST_EXCERPT // 2 :]}"
    )


def unread_text(unread: Unread) -> str:
    place = unread.place
    return _(
        "Unread, at line {line}, column {column}: “{text}”. {why}",
        line=place.line,
        column=place.column,
        text=excerpt(place),
        why=unread.error.message,
    )


def digits_for(verdict: Verdict, least: int) -> int:
    reading = verdict.reading
    if reading is None or reading.places is None or not reading.value.known:
        return least
    return min(MOST_DIGITS, max(least, magnitude(reading.value.known) + 1 + reading.places + _MORE_DIGITS))


def in_printed_units(verdict: Verdict, value: Value, digits: int) -> f.Formula:
    """`value` as a decimal or a fraction, and in percent or not, as the figure is."""
    percent = verdict.claim.figure.percent and value.defined
    show = shown if verdict.reading and verdict.reading.places is None else decimals
    number = show(value * 100 if percent else value, digits_for(verdict, digits))
    return f.Percent(number) if percent else number


def correction(verdict: Verdict) -> f.Formula | None:
    """What should have been printed."""
    if verdict.correct is None:
        return None
    return f.Percent(Numeral(verdict.correct)) if verdict.claim.figure.percent else Numeral(verdict.correct)


def error_size(verdict: Verdict) -> f.Formula | None:
    if verdict.error is not None and verdict.error.sign():
        with suppress(UndecidedError):
            return Numeral(
                verdict.error.decimal(2) if abs(verdict.error.ball(64)) < 99 else _whole(verdict.error)
            )
    return None


def _whole(error: Value) -> str:
    return next(
        (text for digits in range(2, 8) if "e" not in (text := error.decimal(digits))), error.decimal(2)
    )


def cause_text(stats: Statistics, *verdicts: Verdict) -> str:
    """The recomputation behind figures that share a cause."""
    causes = {verdict: verdict.cause for verdict in verdicts if verdict.cause}
    results = [
        chain(quantity(stats, verdict), in_printed_units(verdict, cause.value, 1))
        for verdict, cause in causes.items()
        if cause.value is not None
    ]
    how = causes[verdicts[0]].how
    return _("{how} That gives {results}.", how=how, results=joined(results, "; ")) if results else how


def notes(verdict: Verdict) -> list[str]:
    found = (verdict.claim.meaning, verdict.reading and verdict.reading.note, verdict.remark)
    return [note for note in found if note]


def excess_text(stats: Statistics, excess: Excess, digits: int) -> str:
    """With as many digits as it takes to tell the two sums apart."""
    with suppress(UndecidedError, UndefinedError):
        while digits < 40 and excess.printed.decimal(digits) == excess.minimum.decimal(digits):
            digits += 2
    sign = sign_of(stats, excess.name)
    fields = {
        "printed": chain(sign, decimals(excess.printed, digits)),
        "minimum": chain(sign, decimals(excess.minimum, digits)),
    }
    if excess.partial:
        text = _(
            "The printed coefficients, with true values for the rest, give {printed}; "
            "the minimum is {minimum}.",
            **fields,
        )
    else:
        text = _("The printed coefficients give {printed}; the minimum is {minimum}.", **fields)
    if stats.scale.transformed:
        text = _(
            "{sums} Both are on the scale of {response}.", sums=text, response=f.ordered(stats.scale.response)
        )
    if stats.problem.constraints and (excess.printed - excess.minimum).sign() == -1:
        text = _("{sums} The printed coefficients break the constraints.", sums=text)
    return text


def tally(verdicts: Iterable[Verdict], unread: int = 0) -> str:
    counts = Counter(verdict.verdict for verdict in verdicts)
    parts = {
        "exact": _("{count} exact", count=counts["exact"]),
        "rounded": _("{count} correctly rounded", count=counts["rounded"]),
        "wrong": _("{count} wrong", count=counts["wrong"]),
        "undecided": _("{count} undecided", count=counts["undecided"]),
    }
    listed = joined(part for outcome, part in parts.items() if counts[outcome])  # type: ignore[index]
    text = ngettext("{n} figure: {counts}.", "{n} figures: {counts}.", counts.total(), counts=listed)
    return _("{tally} Unread: {count}.", tally=text, count=unread) if unread else text
