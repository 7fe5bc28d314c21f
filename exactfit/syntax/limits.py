"""How long and how deep a formula may be, and how many parameters it may have."""

from __future__ import annotations

from exactfit.errors import LimitError
from exactfit.i18n import _
from exactfit.syntax.nodes import Span

LONGEST_TEXT = 30_000
DEEPEST_NESTING = 20  # brackets, powers, signs and functions inside one another
MOST_PARAMETERS = 500


def check_length(text: str) -> None:
    if len(text) > LONGEST_TEXT:
        raise LimitError(_("A formula may have at most {limit} characters.", limit=LONGEST_TEXT))


def check_depth(depth: int, source: str | None = None, place: Span | None = None) -> None:
    if depth > DEEPEST_NESTING:
        message = _("A formula may be nested at most {limit} deep.", limit=DEEPEST_NESTING)
        raise LimitError(message, source, place)


def check_parameter_count(count: int, source: str | None = None, place: Span | None = None) -> None:
    if count > MOST_PARAMETERS:
        message = _("A model may have at most {limit} parameters.", limit=MOST_PARAMETERS)
        raise LimitError(message, source, place)
