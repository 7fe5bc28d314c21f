"""Typeset text that says what its parts are: the model's names, and the figures of a printed answer."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import sympy

from exactfit.explain.steps import chain
from exactfit.explain.verdicts import sentences
from exactfit.i18n import _, joined
from exactfit.model.model import Model
from exactfit.verify.judging import Judgement
from exactfit.verify.verdicts import Verdict
from exactfit.web.markup import Html, markup, node, typeset

_LETTERS = re.compile(r"<m([in]|text)\b")


def model_typeset(model: Model) -> Html:
    """Colour tells parameters from data in the equation, and the lists under it say so in words."""
    kinds = {"parameter": model.parameters, "datum": [sympy.Symbol(name) for name in model.variables]}
    spellings = {
        found[0]: kind
        for kind, symbols in kinds.items()
        for symbol in symbols
        if (found := re.search(r"<m(?:i|text)\b.*</m(?:[in]|text)>", typeset(symbol)))
    }
    pattern = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))

    def coloured(content: Any) -> Html:
        return Html(
            re.sub(
                pattern,
                lambda name: _LETTERS.sub(rf'<m\1 data-kind="{spellings[name[0]]}"', name[0]),
                typeset(content),
            )
        )

    legend = [
        node("span", label, " ", coloured(joined(symbols)))
        for label, symbols in zip((_("Parameters:"), _("Data:")), kinds.values(), strict=True)
        if symbols
    ]
    return markup(
        node("p.equation", coloured(chain(model.left.typed, model.right.typed))), node("p.legend", legend)
    )


def marked_answer(text: str, judgement: Judgement) -> Html:
    """Each figure has its verdict beside it, and each paragraph the causes of its wrong ones under it."""
    figures: dict[tuple[int, int], list[Verdict]] = {}
    for verdict in judgement.verdicts:
        if verdict.claim.span:
            figures.setdefault(verdict.claim.span, []).append(verdict)
    marks = [(span, *_judged(judgement, verdicts)) for span, verdicts in figures.items()]
    marks += [
        (
            each.span,
            "unread",
            node("span.sign", "?", role="img", aria_label=_("unread")),
            [
                _(
                    "{names}: {text}",
                    names=_("“{text}”", text=sentences.excerpt(each.place)),
                    text=each.error.message,
                )
            ],
        )
        for each in judgement.unread
    ]
    pieces: list[Any] = []
    notes: list[Any] = []
    at = 0

    def copy_to(end: int) -> None:
        before, newline, after = text[at:end].partition("\n")
        closes = bool(notes and (newline or end == len(text)))
        pieces.extend(
            [before, node("ul", (node("li", typeset(note)) for note in notes)) if closes else newline, after]
        )
        if closes:
            notes.clear()

    for (start, end), outcome, signs, said in sorted(marks, key=lambda mark: mark[0]):
        start = max(start, at)  # spans may overlap, as in a fitted equation
        copy_to(start)
        pieces.append(node(f"mark.{outcome}", text[start:end], signs))
        notes.extend(said)
        at = max(start, end)
    copy_to(len(text))
    return node("div.answer", pieces)


def _judged(judgement: Judgement, verdicts: Iterable[Verdict]) -> tuple[str, Html, list[Any]]:
    """Of the figures at one place: the worst outcome, a sign for each, and what is said of them."""
    signs, said, outcomes = [], list[Any](), set()
    for verdict in verdicts:
        outcomes.add(outcome := verdict.verdict)
        name = sentences.quantity(judgement.stats, verdict)
        sign = {"wrong": "✗", "undecided": "?"}.get(outcome, "✓")
        signs.append(
            node(
                "span.sign",
                sign,
                role="img",
                aria_label=sentences.OUTCOMES[outcome],
                title=sentences.OUTCOMES[outcome],
            )
        )
        if outcome == "wrong":
            if (correct := sentences.correction(verdict)) is not None:
                signs.append(node("ins", typeset(correct)))
            cause = verdict.cause and sentences.cause_text(judgement.stats, verdict)
            kind = sentences.KINDS[verdict.cause.kind] if verdict.cause else sentences.OUTCOMES[outcome]
            said.append(
                _("{names} ({kind}): {text}", names=name, kind=kind, text=cause or _("No cause found."))
            )
        if outcome == "undecided":
            said += [_("{names}: {text}", names=name, text=note) for note in sentences.notes(verdict)]
    return next((each for each in ("wrong", "undecided") if each in outcomes), "right"), markup(signs), said
