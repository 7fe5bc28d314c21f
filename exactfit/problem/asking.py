"""The names that a request asks of its table, before the table is there to say which are columns."""

from __future__ import annotations

import re
from functools import lru_cache

from exactfit.data.names import Asked
from exactfit.model.families import names_a_family
from exactfit.syntax.latex import plain_text
from exactfit.syntax.words import FUNCTIONS

_NAME = re.compile(r"`([^`]+)`|([^\W\d][^\W²³]*(?:\.[^\W\d]\w*)*)")


@lru_cache(maxsize=32)
def asked_by(model: str, x: tuple[str, ...], y: str | None, formulas: tuple[str | None, ...]) -> Asked:
    """`formulas` are those of the weights and the like."""
    if names_a_family(model):
        names = [name.strip("`") for name in (y, *x) if name]
        responses = names[:1]
    else:
        text = plain_text(model)
        responses, names = _names(re.split(r"[=≈~]", text)[0]), _names(text)
        names += [name[-1] for name in names if re.fullmatch(r"[a-z]\d?[xt]", name)]  # as in a + bx
    others = [name for formula in formulas if formula for name in _names(formula)]
    if not names:
        others = list(Asked((), tuple(others)).positions)
    return Asked(tuple(responses), tuple(dict.fromkeys([*names, *others])), x)


def _names(text: str) -> list[str]:
    return [quoted or bare for quoted, bare in _NAME.findall(text) if bare not in FUNCTIONS]
