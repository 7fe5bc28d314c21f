"""What a test says, with its arguments put in."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from exactfit.explain import formulas as f
from exactfit.explain.signs import argument_signs
from exactfit.explain.steps import Chain, Content, Table, chain
from exactfit.i18n import Message, _, filled, joined
from exactfit.stats import Statistics
from exactfit.stats.argument_kinds import Split
from exactfit.stats.catalogue import Reference
from exactfit.stats.hypotheses import Test, related


def worded(
    stats: Statistics, message: Message, name: Reference, sign: Callable[[Reference], f.Formula], **given: Any
) -> Message:
    """One of the messages of the test whose statistic is `name`. Fields that are not `given` are signs."""
    given["name"] = joined(_subject(stats, name))
    signs = {key: sign(related(key, name.arguments)) for key in message.fields if key not in given}
    return filled(message, **given, **signs)


def _subject(stats: Statistics, name: Reference) -> Sequence[f.Formula]:
    signs = argument_signs(stats, name)
    return signs[:1] if name.statistic.is_of(Split) else signs


def zone_chain(test: Test, name: Reference, zone: int, sign: Callable[[Reference], f.Formula]) -> Chain:
    size = f.absolute(sign(name)) if test.by_size else sign(name)
    bounds = list(map(sign, test.bounds_for(*name.arguments)))
    if zone == len(bounds):
        return chain(size, ">", bounds[-1])
    return chain(*([bounds[zone - 1], "<"] if zone else []), size, "≤", bounds[zone])


def zone_table(
    stats: Statistics, test: Test, name: Reference, sign: Callable[[Reference], f.Formula]
) -> Table:
    """Where few rows make two bounds cross, the zone between them is empty."""
    bounds = (stats[bound] for bound in test.bounds_for(*name.arguments))
    empty = {j + 1 for j, (low, high) in enumerate(pairwise(bounds)) if (high - low).sign() != 1}
    rows: list[list[Content]] = [
        [zone_chain(test, name, zone, sign), decision.clause]
        for zone, decision in enumerate(test.zones)
        if zone not in empty
    ]
    return Table([_("zone"), _("conclusion")], rows, caption=_("The zones of the test"))


def residual_remarks(stats: Statistics) -> list[Message]:
    """Which residuals are tested, unless they are the plain ones."""
    remarks = []
    if stats.scale.transformed:
        remarks.append(_("The residuals are those of {response}.", response=f.ordered(stats.scale.response)))
    if stats.source.weight != 1:
        remarks.append(_("Each residual is multiplied by the square root of its weight."))
    return remarks
