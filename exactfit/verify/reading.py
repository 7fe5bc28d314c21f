"""From what the user gave to claims, and to the figures that could not be read."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from numbers import Number

import sympy

from exactfit.errors import ExactFitError, LimitError, ModelError, OptionError
from exactfit.i18n import _
from exactfit.stats import Statistics
from exactfit.syntax.latex import plain_text
from exactfit.syntax.printing import plain
from exactfit.verify.claim import Claim, GivenText, Unread
from exactfit.verify.naming import claim_named, with_figure
from exactfit.verify.tables import read_tables
from exactfit.verify.text.reader import Reader
from exactfit.verify.text.terms import RELATION_SIGNS

LONGEST_ANSWER = 100_000  # characters of one text
MOST_TEXTS, MOST_CHARACTERS = 5000, 200_000  # of all the claims on one fit
_RELATION = re.compile(r"[<>]=?|[=≈≤≥⩽⩾]")


def read_claims(stats: Statistics, given: object) -> tuple[list[Claim], list[Unread]]:
    """`given` is any text, a list of texts, or a mapping of names to figures. Something must be readable."""
    claims: list[Claim] = []
    unread: list[Unread] = []
    texts = list(_texts(given))
    _refuse_too_much([len(text) for text, _name in texts])
    for number, (text, name) in enumerate(texts, 1):
        found, missed = _in_text(stats, text, name)
        source = GivenText(text, number)
        claims += [each.placed(each.span, source) for each in found]
        unread += [replace(each, source=source) for each in missed]
    if claims:
        return claims, unread
    if unread:
        first, error = unread[0], unread[0].error
        raise (
            error
            if error.span
            else type(error)(error.message, first.source and first.source.text, first.span)
        )
    raise OptionError(_('There is nothing to verify. Give a claim, such as "a=3.4".'))


def _refuse_too_much(lengths: list[int]) -> None:
    if max(lengths, default=0) > LONGEST_ANSWER:
        raise LimitError(_("A text to verify may have at most {limit} characters.", limit=LONGEST_ANSWER))
    if len(lengths) > MOST_TEXTS or sum(lengths) > MOST_CHARACTERS:
        raise LimitError(
            _(
                "One problem may have at most {claims} claims, of {characters} characters in all.",
                claims=MOST_TEXTS,
                characters=MOST_CHARACTERS,
            )
        )


def _texts(claims: object) -> Iterator[tuple[str, str | None]]:
    """Each text, and the name that it opens with, where that is given apart."""
    if isinstance(claims, Mapping):
        for name, figure in claims.items():
            text = _figure_text(name, figure)
            if name == "equation":
                yield text, None
            else:
                yield f"{name}{'' if _RELATION.match(text) else '='}{text}", str(name)
        return
    texts = [claims] if isinstance(claims, str) else claims
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
        raise OptionError(
            _('Claims are a mapping such as {example}, or texts such as "a=3.4".', example='{"a": "3.4"}')
        )
    yield from ((text, None) for text in texts)


def _figure_text(name: object, figure: object) -> str:
    if isinstance(figure, sympy.Expr):
        return plain(figure)
    if isinstance(figure, str | Number) and not isinstance(figure, bool):
        return str(figure).strip()
    if isinstance(figure, list | tuple) and len(figure) > 1:
        return f"({'; '.join(_figure_text(name, each) for each in figure)})"
    raise OptionError(
        _("The figure for {name} must be a number or text, not {value}.", name=name, value=repr(figure))
    )


def _in_text(stats: Statistics, text: str, name: str | None) -> tuple[list[Claim], list[Unread]]:
    whole = 0, len(text)
    if name is not None:
        with suppress(ExactFitError):
            printed = plain_text(text[len(name) :].removeprefix("="))
            relation = "="
            if sign := _RELATION.match(printed):
                relation, printed = RELATION_SIGNS.get(sign[0], sign[0]), printed[sign.end() :]
            claim = with_figure(stats, claim_named(stats, plain_text(name).strip()), printed, relation)
            return [claim.placed(whole)], []
    page = read_tables(stats, text)
    claims, unread = Reader(stats, page.rest, [claim.figure.text for claim in page.claims]).read()
    claims = sorted([*page.claims, *claims], key=lambda claim: claim.span or whole)
    unread = sorted([*page.unread, *unread], key=lambda each: each.span)
    if not claims and not unread and (name is not None or len(text.split()) == 1):
        message = _("A claim is a name, = and a figure, as in a=3.4, or the whole fitted equation.")
        return [], [Unread(whole, ModelError(message))]
    return claims, unread
