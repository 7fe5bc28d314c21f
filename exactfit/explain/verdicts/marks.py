"""The marks of a class: a line for each student, the common mistakes, and notes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from exactfit.explain.signs import sign_of
from exactfit.explain.steps import Block, Bullets, Content, Paragraph, Step, Table
from exactfit.explain.tables import without_blank_columns
from exactfit.explain.verdicts import sentences as say
from exactfit.i18n import _, joined, ngettext
from exactfit.marking.marks import MarkedFigure
from exactfit.marking.papers import MarkedClass, Paper

WORDS = {
    "wrong": _("wrong"),
    "follows": _("follows"),
    "close": _("close"),
    "missing": _("missing"),
    "right": _("right"),
}
_LISTED = ("wrong", "follows", "close", "missing")
_MOST_MISTAKES = 10


def _who(paper: Paper) -> str:
    return paper.student or _("row {row}", row=paper.row)


def _name(paper: Paper, figure: MarkedFigure) -> Content:
    assert paper.stats
    return sign_of(paper.stats, figure.claim.quantity)


def _names(paper: Paper, mark: str) -> str:
    names = [_name(paper, each) for each in paper.figures if each.mark == mark]
    return joined(names) if names else ""


def _told(paper: Paper, figure: MarkedFigure) -> Iterator[str]:
    verdict, stats = figure.verdict, paper.stats
    assert verdict and stats
    right = say.correction(verdict)
    yield _(
        "{name} is given as {printed}, and should be {right}.",
        name=_name(paper, figure),
        printed=figure.printed,
        right=say.in_printed_units(verdict, verdict.value, 4) if right is None else right,
    )
    yield say.cause_text(stats, verdict) if verdict.cause else _("No cause found.")
    if later := [_name(paper, each) for each in paper.figures if each.after == figure.name]:
        yield _("Not counted again, as the same mistake: {names}.", names=joined(later))


def note(paper: Paper) -> str | None:
    """The first mistake in the order of the work and its cause, and the names of any others."""
    wrong = sorted((each for each in paper.figures if each.mark == "wrong"), key=lambda each: each.stage)
    sentences = list(_told(paper, wrong[0])) if wrong else []
    if wrong[1:]:
        sentences.append(_("Also wrong: {names}.", names=joined(_name(paper, each) for each in wrong[1:])))
    if coarse := [_name(paper, each) for each in paper.figures if each.is_coarse]:
        sentences.append(
            _("Off by more than 10%: {names}. Keep more digits on the way.", names=joined(coarse))
        )
    if missing := _names(paper, "missing"):
        sentences.append(_("Missing: {names}.", names=missing))
    return joined(sentences, " ") if sentences else None


def common_mistakes(papers: Sequence[Paper]) -> list[tuple[str, str | None, int]]:
    """A figure's name, the kind of the cause, and how many students made that mistake."""
    wrong = (each for paper in papers for each in paper.figures if each.mark == "wrong")
    counts = Counter((each.name, each.cause.kind if each.cause else None) for each in wrong)
    return [(name, kind, count) for (name, kind), count in counts.most_common()]


def tally(papers: Sequence[Paper]) -> str:
    scored = [paper for paper in papers if paper.figures]
    text = ngettext(
        "{n} paper marked, {full} with full marks.",
        "{n} papers marked, {full} with full marks.",
        len(scored),
        full=sum(paper.score == len(paper.figures) for paper in scored),
    )
    left = len(papers) - len(scored)
    return _("{tally} Not marked: {count}.", tally=text, count=left) if left else text


def unread(papers: Sequence[Paper]) -> list[str]:
    return [
        _("Row {row} ({student}): {text}", row=paper.row, student=paper.student or "—", text=remark)
        for paper in papers
        for remark in paper.remarks
    ]


def remarks(marks: MarkedClass) -> list[str]:
    found: list[str] = []
    if coarse := [_who(paper) for paper in marks.papers if any(each.is_coarse for each in paper.figures)]:
        found.append(_("Marked close, though off by more than 10%: {names}.", names="; ".join(coarse)))
    if marks.unused:
        found.append(
            _("These columns name no figure, and were not marked: {names}.", names=", ".join(marks.unused))
        )
    if marks.replaced:
        rows = (joined([each.student, _("row {row}", row=each.row)]) for each in marks.replaced)
        found.append(_("Replaced by a later submission: {rows}.", rows=joined(rows, "; ")))
    return found


def _scores(papers: Sequence[Paper]) -> list[Block]:
    def line(paper: Paper) -> list[Content]:
        score = f"{paper.score}/{len(paper.figures)}" if paper.figures else _("not marked")
        listed = [joined([WORDS[mark], names], ": ") for mark in _LISTED if (names := _names(paper, mark))]
        return [_who(paper), paper.problem, score, joined(listed, "; ") if listed else ""]

    header = [_("Student"), _("Problem"), _("Score"), _("Note")]
    legend = _(
        "A figure is close if rounding on the way or the tolerance covers its error. It follows if it was "
        "worked correctly from the student's own mistake. Both earn the mark."
    )
    explained = any(each.mark in ("close", "follows") for paper in papers for each in paper.figures)
    return [without_blank_columns(header, list(map(line, papers))), *[Paragraph(legend)] * explained]


def steps(marks: MarkedClass, notes: bool) -> list[Step]:
    papers = marks.papers
    found = [Step("marks", _("Scores"), [*_scores(papers), Paragraph(tally(papers))])]
    if mistakes := common_mistakes(papers)[:_MOST_MISTAKES]:
        signs = {each.name: _name(paper, each) for paper in papers for each in paper.figures}
        rows = [
            [signs[name], say.KINDS[kind] if kind else _("not found"), count]
            for name, kind, count in mistakes
        ]
        table = Table([_("Quantity"), _("Cause"), _("Students")], rows)
        found.append(Step("mistakes", _("The most common mistakes"), [table]))
    if lines := [*unread(papers), *remarks(marks)]:
        found.append(Step("remarks", _("To look at"), [Bullets(lines)]))
    told = ((paper, note(paper)) for paper in papers if notes)
    if lines := [_("{names}: {text}", names=_who(paper), text=text) for paper, text in told if text]:
        found.append(Step("notes", _("Notes for the students"), [Bullets(lines)]))
    return found


def grid(papers: Sequence[Paper], notes: bool) -> list[list[Content]]:
    """For a spreadsheet: a column of marks for each figure."""
    names = list(dict.fromkeys(each.name for paper in papers for each in paper.figures))

    def line(paper: Paper) -> list[Content]:
        words = {each.name: WORDS[each.mark] for each in paper.figures}
        score: list[Content] = [paper.score, len(paper.figures)] if paper.figures else ["", ""]
        said = joined(filter(None, [notes and note(paper), *paper.remarks]), " ")
        return [_who(paper), paper.problem, *score, *(words.get(name, "") for name in names), said]

    return [[_("Student"), _("Problem"), _("Score"), _("Out of"), *names, _("Note")], *map(line, papers)]


def title(marks: MarkedClass) -> str:
    return _("Marks: {title}", title=marks.title) if marks.title else _("Marks")
