"""What follows the answer: the statistics of a full assignment, and those that were asked for."""

from __future__ import annotations

from collections.abc import Sequence

from exactfit.explain.derivation.figures import Figures
from exactfit.explain.derivation.work import Work
from exactfit.explain.derivation.worked import Worksheet
from exactfit.explain.steps import Step
from exactfit.i18n import _
from exactfit.stats import Statistics


def assignment_steps(work: Work, asked: Sequence[str]) -> list[Step]:
    return asked_steps(work.stats, work.digits, asked)


def asked_steps(stats: Statistics, digits: int, names: Sequence[str]) -> list[Step]:
    sheet = Worksheet(stats, Figures(digits))
    blocks = [
        block
        for name in names
        for block in sheet.led(
            _("We find {name} ({label}):", name=sheet.sign(name), label=stats.find(name)[0].label), name
        )
    ]
    return [Step("asked", _("Further quantities"), blocks)] if blocks else []
