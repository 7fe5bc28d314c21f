"""What earlier statements settle about a later one: the book's own letters, and whose error a figure is."""

from __future__ import annotations

import re
from collections.abc import Sequence

from exactfit.stats import Statistics
from exactfit.stats.aliases import intercepts_of, parameters_of_term
from exactfit.stats.catalogue import quoted
from exactfit.syntax.nodes import Span
from exactfit.syntax.words import lookalike
from exactfit.verify.claim import Claim
from exactfit.verify.naming import claim_named, most_right, with_figure

PlacedClaims = Sequence[tuple[Span, Claim]]

_SUMMAND = re.compile(r"\s*([^\W\d](?:_?\d|[₀-₉])?)\s*[·*]?\s*(.*?)\s*")
_BRACKETED = re.compile(r"\(([-−–]?[\d.,]+)\)")
_LONGEST_REMARK = 80  # characters


def letters_in(stats: Statistics, curve: str) -> dict[str, str]:
    """The parameter behind each letter of a general equation: in y = ax + b, a is the slope."""
    letters = {}
    for summand in curve.split("+"):
        if not (found := _SUMMAND.fullmatch(summand)):
            return {}
        names = parameters_of_term(stats, lookalike(found[2])) if found[2] else intercepts_of(stats)
        if len(names) != 1:
            return {}
        letters[found[1]] = names[0]
    is_whole = sorted(letters.values()) == sorted(stats.estimate.params)
    return letters if is_whole and stats.scale.change == "none" else {}


def remark_on_parameter(text: str, earlier: PlacedClaims, name: str, start: int) -> str | None:
    """In "a = 4.9 (SE = 0.64, t = 7.7)" both are of a."""
    if (key := name.lower().replace(".", "").removesuffix("-value")) not in ("se", "t", "p"):
        return None
    for (_start, end), claim in reversed(earlier[-4:]):
        if claim.key == "param" and start - end < _LONGEST_REMARK:
            is_inside = re.fullmatch(r"[^()\n;]{0,12}\([^()]*", text[end:start])
            return f"{key}({quoted(claim.arguments[0])})" if is_inside else None
    return None


def errors_below(
    stats: Statistics, text: str, earlier: PlacedClaims, span: Span
) -> tuple[int, list[Claim]] | None:
    """Standard errors or t values, in brackets on the line below an equation. Also where they end."""
    count = len(stats.estimate.params)
    equation = earlier[-count:]
    line = re.compile(rf"(?:{_BRACKETED.pattern}[ \t]*)+").match(text, span[0])
    if not line or len(printed := _BRACKETED.findall(line[0])) != count or len(equation) != count:
        return None
    start, end = equation[0][0]
    is_below = span[0] - end < _LONGEST_REMARK and re.fullmatch(r"[^\n]*\n\s*", text[end : span[0]])
    if not is_below or any(at != (start, end) or not claim.names_parameter for at, claim in equation):
        return None
    claims = sorted(
        (each for _at, each in equation), key=lambda each: text.find(each.figure.text.lstrip("-"), start)
    )
    names = [quoted(claim.arguments[0]) for claim in claims]
    readings = [
        [
            with_figure(stats, claim_named(stats, f"{key}({name})"), each)
            for name, each in zip(names, printed, strict=True)
        ]
        for key in ("se", "t")
    ]
    return line.end(), most_right(stats, readings)
