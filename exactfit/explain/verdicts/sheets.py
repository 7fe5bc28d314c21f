"""The verdicts on one fit, and the errata sheet of a key."""

from __future__ import annotations

from collections.abc import Sequence

from exactfit.explain.equation import model_equation, system_opening
from exactfit.explain.steps import Block, Bullets, Content, Paragraph, Preformatted, Step, Table
from exactfit.explain.tables import without_blank_columns
from exactfit.explain.verdicts import mistakes
from exactfit.explain.verdicts import sentences as say
from exactfit.i18n import _, joined, ngettext
from exactfit.stats import Statistics
from exactfit.verify.judging import Judgement
from exactfit.verify.keys import JudgedProblem
from exactfit.verify.verdicts import Verdict


def _table(stats: Statistics, verdicts: Sequence[Verdict], digits: int, beside_text: bool) -> Table:
    claims = [verdict.claim for verdict in verdicts]
    in_longer_text = not beside_text and any(
        each.source and each.place and each.place.text != each.source.text.strip() for each in claims
    )

    def row(verdict: Verdict) -> list[Content]:
        wrong = verdict.verdict == "wrong"
        cells = (say.correction(verdict), say.error_size(verdict)) if wrong else (None, None)
        place = verdict.claim.place if in_longer_text else None
        return [
            say.quantity(stats, verdict),
            verdict.claim.figure.text,
            say.OUTCOMES[verdict.verdict],
            say.in_printed_units(verdict, verdict.value, digits),
            *("" if cell is None else cell for cell in cells),
            f"{place.line}:{place.column} {say.excerpt(place)}" if place else "",
        ]

    header = [_("Quantity"), _("Printed"), _("Verdict"), _("True value"), _("Should be"), _("Error")]
    return without_blank_columns([*header, _("In the text")], list(map(row, verdicts)))


def _notes(stats: Statistics, verdicts: Sequence[Verdict]) -> list[Content]:
    """What is said of several figures alike is said once."""
    said: dict[str, list[Verdict]] = {}
    for verdict in verdicts:
        for note in say.notes(verdict):
            said.setdefault(note, []).append(verdict)
    notes = (
        _("{names}: {text}", names=mistakes.names(stats, group), text=note) for note, group in said.items()
    )
    return list(notes)


def _blocks(
    judgement: Judgement, verdicts: Sequence[Verdict], digits: int, beside_text: bool = False
) -> list[Block]:
    stats = judgement.stats
    blocks: list[Block] = [
        Paragraph(
            system_opening(stats)
            if stats.problem.is_system
            else _("Model: {equation}", equation=model_equation(stats))
        ),
        *map(Paragraph, stats.estimate.notes),
        *map(Paragraph, filter(None, [mistakes.lead(stats, verdicts)])),
    ]
    if verdicts:
        blocks.append(_table(stats, verdicts, digits, beside_text))
    causes = [] if beside_text else mistakes.explanations(stats, verdicts)
    if explanations := [*causes, *_notes(stats, verdicts)]:
        blocks.append(Bullets(explanations))
    if judgement.excess:
        blocks.append(Paragraph(say.excess_text(stats, judgement.excess, digits)))
    if judgement.unread and not beside_text:
        blocks.append(Bullets(list(map(say.unread_text, judgement.unread))))
    return blocks


def verdict_steps(judgement: Judgement, digits: int, beside_text: bool = False) -> list[Step]:
    """`beside_text`, in which the figures are marked, they need neither their places nor their causes."""
    blocks = _blocks(judgement, judgement.verdicts, digits, beside_text)
    return [Step("verdicts", "", [*blocks, Paragraph(say.tally(judgement.verdicts, len(judgement.unread)))])]


def _erratum(problem: JudgedProblem, digits: int) -> Step:
    blocks: list[Block] = [Paragraph(problem.source)] if problem.source else []
    if judgement := problem.judgement:
        blocks += _blocks(judgement, [verdict for verdict in judgement.verdicts if not verdict.ok], digits)
    else:
        why, *place = str(problem.error).split("\n")
        blocks.append(Paragraph(_("This problem could not be checked. {why}", why=why)))
        blocks += [Preformatted(place)] if place else []
    return Step("erratum", _("Problem {id}", id=problem.id), blocks)


def key_tally(problems: Sequence[JudgedProblem]) -> str:
    right = sum(problem.ok for problem in problems)
    unread = sum(not problem.judgement for problem in problems)
    faulty = len(problems) - right - unread
    counts = [
        (right, _("{count} right", count=right)),
        (faulty, _("{count} with wrong or undecided figures", count=faulty)),
        (unread, _("{count} not checked", count=unread)),
    ]
    listed = joined(part for count, part in counts if count)
    text = ngettext("{n} problem: {counts}.", "{n} problems: {counts}.", len(problems), counts=listed)
    verdicts = [
        verdict for problem in problems if problem.judgement for verdict in problem.judgement.verdicts
    ]
    missed = sum(len(problem.judgement.unread) for problem in problems if problem.judgement)
    return joined([text, say.tally(verdicts, missed)], " ") if verdicts else text


def errata_steps(problems: Sequence[JudgedProblem], digits: int) -> list[Step]:
    right = [problem.id for problem in problems if problem.ok]
    closing: list[str] = [_("Right in every figure: {ids}.", ids=", ".join(right))] if right else []
    return [
        *(_erratum(problem, digits) for problem in problems if not problem.ok),
        Step("count", "", [Paragraph(text) for text in (*closing, key_tally(problems))]),
    ]


def errata_title(title: str | None) -> str:
    return _("Errata: {title}", title=title) if title else _("Errata")
