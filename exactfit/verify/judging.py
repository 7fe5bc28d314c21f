"""All the claims on one fit: their verdicts and causes, and what wrong coefficients cost."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from exactfit.numbers.value import Value
from exactfit.stats import Statistics
from exactfit.verify.altered import printed_coefficients
from exactfit.verify.claim import Claim, Unread
from exactfit.verify.meanings import settled
from exactfit.verify.optima import is_joint, judge_beside, judge_jointly
from exactfit.verify.reading import read_claims
from exactfit.verify.uncertainty import judge_uncertainty
from exactfit.verify.verdicts import Verdict


@dataclass(frozen=True)
class Excess:
    """The sum that is minimised, by its statistic's name, for the printed coefficients and at its minimum."""

    name: str
    printed: Value
    minimum: Value
    partial: bool  # coefficients that are not printed were taken at their best values


@dataclass(frozen=True, eq=False)
class Judgement:
    stats: Statistics
    verdicts: Sequence[Verdict]
    excess: Excess | None
    asked: tuple[object, bool]  # the claims as they were given, and whether causes were wanted
    unread: Sequence[Unread] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return judge_claims, (self.stats, *self.asked)

    @property
    def ok(self) -> bool:
        return not self.unread and all(verdict.ok for verdict in self.verdicts)


def verdicts_on(stats: Statistics, read: Sequence[Claim]) -> tuple[Statistics, list[Verdict]]:
    """The fit that wrong figures are to be compared with, and a verdict for each claim."""
    claims = [settled(stats, claim) for claim in read]
    joint = [claim for claim in claims if is_joint(stats, claim)]
    there, together = judge_jointly(stats, joint) if joint else (stats, {})
    verdicts = [
        together.get(claim) or judge_beside(stats, there, claim, [*together.values()]) for claim in claims
    ]
    # The vertex that a fit of absolute deviations reports need not be the one that the figures are near.
    return stats if stats.estimate.underdetermined else there, verdicts


def judge_claims(stats: Statistics, given: object, causes: bool = True) -> Judgement:
    read, unread = read_claims(stats, given)
    compared, own = verdicts_on(stats, read)
    verdicts = []
    for verdict in own:
        verdicts.append(verdict)
        if uncertainty := judge_uncertainty(stats, verdict):
            claim = uncertainty.claim.placed(verdict.claim.span, verdict.claim.source)
            verdicts.append(replace(uncertainty, claim=claim))
    if causes and any(verdict.verdict == "wrong" for verdict in verdicts):
        from exactfit.verify.causes.search import with_causes

        verdicts = with_causes(compared, verdicts)
    return Judgement(stats, verdicts, _excess(compared, verdicts), (copy.copy(given), causes), unread)


def _excess(stats: Statistics, verdicts: Sequence[Verdict]) -> Excess | None:
    printed = [each for each in verdicts if each.claim.names_parameter and each.comparable]
    if not any(each.verdict == "wrong" for each in printed):
        return None
    partial = len({stats.places[each.claim.arguments[0]] for each in printed}) < len(stats.scale.coefficients)
    # Of a coefficient that is printed twice, the wrong figure counts.
    coefficients = printed_coefficients(stats, sorted(printed, key=lambda each: each.verdict == "wrong"))
    if not all(value.defined for value in coefficients) or (partial and stats.estimate.underdetermined):
        return None
    other = stats.estimate.at(coefficients)
    if not (printed_sum := stats.source.settled(other.least)).defined or not stats[other.minimised].defined:
        return None
    return Excess(other.minimised, printed_sum, stats[other.minimised], partial)
