"""Where an argument or an exponent without brackets may be meant to take in the factors after it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import takewhile

from exactfit.errors import ModelError
from exactfit.syntax.parser import (
    Branch,
    base_of,
    function_of,
    is_bracket,
    is_kind,
    names_among,
    span,
    text_of,
    tokens_of,
    unsigned,
    words,
)
from exactfit.syntax.printing import may_be_fraction
from exactfit.syntax.words import EULER, PI, Vocabulary, two_readings

_FARTHEST = 20  # factors looked ahead, so that a long product is read in linear time


class RunOn:
    def __init__(self, source: str, vocabulary: Vocabulary) -> None:
        self._source, self._vocabulary = source, vocabulary
        self._text, self._function = partial(text_of, source), partial(function_of, vocabulary=vocabulary)

    def check(self, product: Branch) -> None:
        """Refuse the product, with both readings, if it holds such a place."""
        chains = [unsigned(node).children for node in product.children[::2]]
        items = [item for chain in chains for item in chain]
        position = 0
        for chain, sign_after in zip(chains, [*product.children[1::2], None], strict=True):
            for index, item in enumerate(chain):
                after = chain[index + 1 :]
                position += 1
                if self._function(item):
                    self._check_argument(item, after, items[position:], sign_after)
                elif is_kind(item, "power") and len(item.children) == 3:
                    self._check_exponent(item, items[position:], None if after else sign_after)

    def _check_argument(
        self, head: Branch, chain: Sequence[Branch], later: Sequence[Branch], sign: Branch
    ) -> None:
        """sin 2x/3, sin 2*x and sin 2(x+1), but not sin x cos x or ln x/x. √ takes one factor."""
        if head == "√" or is_bracket(chain[0]):
            return
        start = len(list(takewhile(self._function, chain)))
        run = list(takewhile(lambda item: not (is_bracket(item) or self._function(item)), chain[start:]))
        end = start + (len(run) or 1)
        rest = self._reach(later[end:])
        if not rest:
            return
        divides = end == len(chain) and is_kind(sign, "OVER")
        if divides and is_kind(base_of(rest[0]), "NAME") and base_of(rest[0]) in run:
            return
        raise self._refusal(head, self._text(head), chain[0], chain[end - 1], rest[-1])

    def _check_exponent(self, power: Branch, later: Sequence[Branch], sign: Branch) -> None:
        base, caret, exponent = power.children
        rest = self._reach(later)
        if not rest or is_kind(exponent, "group") or caret == "**":  # ** follows Python's rules
            return
        top = self._text(unsigned(exponent))
        exponential = self._is_euler(base) or (is_kind(base, "NUMBER") and not top.isdigit())
        if sign is not None and is_kind(sign, "OVER"):
            rest = rest[:1]
            bottom, names = self._text(rest[0]), self._names(exponent)
            runs_on = top == "1" or (
                span(power)[1] + len(sign) == span(rest[0])[0]  # spaces set a division apart
                and (
                    may_be_fraction(self._text(base), top, bottom)
                    or (exponential and bool(names) and not names & self._names(rest[0]))
                    or (exponential and not names and self._holds_data(rest[0]))
                )
            )
        elif self._holds_data(exponent):
            runs_on = exponential and is_kind(exponent, "signed") and not any(map(self._holds_data, rest))
        else:
            data = list(filter(self._holds_data, rest))
            power_law = not is_kind(exponent, "signed") and all(map(self._is_power_law, data))
            runs_on = exponential and bool(data) and not power_law
        if runs_on:
            raise self._refusal(power, self._text(base) + caret, exponent, exponent, rest[-1])

    def _reach(self, items: Sequence[Branch]) -> list[Branch]:
        """Nothing runs on into a function, a power of e or a comparison."""

        def is_plain(item: Branch) -> bool:
            compares = is_kind(item, "group") and len(item.children) > 3
            exponential = is_kind(item, "power") and self._is_euler(base_of(item))
            return not (compares or exponential or self._function(item))

        return list(takewhile(is_plain, items[:_FARTHEST]))

    def _refusal(self, start: Branch, head: str, first: Branch, last: Branch, end: Branch) -> ModelError:
        inside, rest = self._text(first, last), self._source[span(last)[1] : span(end)[1]].strip()
        rest = rest if words(rest)[0].type in ("TIMES", "OVER") else f"*{rest}"
        message = two_readings(f"{head}({inside}{rest})", f"{head}({inside}){rest}")
        return ModelError(message, self._source, (span(start)[0], span(end)[1]))

    def _is_euler(self, node: Branch) -> bool:
        return node in EULER and not self._vocabulary.knows(node)

    def _is_power_law(self, node: Branch) -> bool:
        """The x^b of e^a*x^b; e^b*x^2 may be a Gaussian."""
        return is_kind(node, "power") and not self._text(node.children[-1]).isdigit()

    def _names(self, node: Branch) -> set[str]:
        names = names_among(tokens_of(node))
        return {name for name in names if not self._vocabulary.function(name) and name not in PI}

    def _holds_data(self, node: Branch) -> bool:
        return any(map(self._vocabulary.is_column, self._names(node)))
