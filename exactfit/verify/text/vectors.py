"""Several figures under one name: x̂ = (1/2, 3/10), p, e, Aᵀb, AᵀA. Also the length of the residual vector."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from exactfit.errors import ModelError
from exactfit.i18n import _
from exactfit.model import LinearForm
from exactfit.stats import Statistics
from exactfit.stats.aliases import intercepts_of
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.catalogue import Reference, refer
from exactfit.syntax.numerals import numeral_readings
from exactfit.syntax.printing import ordered
from exactfit.verify.claim import Claim
from exactfit.verify.figures import BLANK
from exactfit.verify.naming import most_right, with_figure

_UNKNOWNS = r"(?:[xβbθwcav]|beta)(?:\u0302|\*|hat|LS|ls)?"
_FITTED = rf"p|[by](?:\u0302|hat)|[AX]{_UNKNOWNS}|[PH][by]"
_RESIDUALS = rf"[erεu]\u0302?|[by]-(?:{_FITTED})"
_TRANSPOSE = r"[AX](?:T|t|'|′)W?"
_KINDS = {
    "parameters": rf"{_UNKNOWNS}|.*(?:solution|coefficients|parameters|решение|коэффициенты|параметры)",
    "fitted": rf"{_FITTED}|.*(?:projection|(?:fitted|predicted)values|проекция|(?:расч|теор)\w+значения)",
    "residual": rf"{_RESIDUALS}|.*(?:residuals?|(?:residual|error)vector|errors|остатк\w+|невяз\w+)",
    "moments": rf"{_TRANSPOSE}[byY]",
    "gram": rf"{_TRANSPOSE}[AX]",
    "inverse": rf"\({_TRANSPOSE}[AX]\)-1",
}
_NORM = re.compile(rf"‖(?:{_RESIDUALS}|(?:{_FITTED})-[by])‖(?P<index>[_₂]2?)?(?P<squared>2)?")
_VECTOR = re.compile(
    r"(?P<factor>\(?[-−]?\d+/\d+\)?)?\s*[·*]?\s*[(\[{⟨](?P<inside>.*)[)\]}⟩](?:\s*\^?\{?[Ttᵀ⊤'′]\}?)?",
    re.DOTALL,
)


def _compact(name: str) -> str:
    name = unicodedata.normalize("NFKD", name.replace("₂", "_2")).replace("−", "-").replace("–", "-")
    name = (
        re.sub(r"[\s^{}·\u20d7]|(?<!\w)\*|\*(?=\w)|_(?!2)", "", name).replace("⊤", "T").replace("(-1)", "-1")
    )
    return unicodedata.normalize("NFC", name).replace("ŷ", "y\u0302").replace("ê", "e").replace("û", "u")


def norm_claim(name: str) -> Claim | None:
    """‖b − Ax‖, or its square."""
    if not (found := _NORM.fullmatch(_compact(name))):
        return None
    return Claim(name, BLANK, refer("rss" if found["squared"] else "residual_norm"))


def entries_of(text: str) -> list[list[str]]:
    """The ways to cut a bracketed list into its entries; (1,5 2,5) has two, and (1,4) may have."""
    if not (found := _VECTOR.fullmatch(text.strip())) or "±" in text:
        return []
    inside = re.sub(r"(?<![\w)])([-−–])\s+", r"\1", re.sub(r"[\[\]]", " ", found["inside"])).strip(" ;\n")
    inside = (
        re.sub(r"\)\s*[,;]\s*\(", ";", inside).strip("()") if re.match(r"\([^()]*,.*\)$", inside) else inside
    )
    ways = []
    for separator in (r"[;&\n]|,\s", r"[;&\n,]", r"[;&\s]|,\s"):
        entries = [entry.strip() for entry in re.split(separator, inside) if entry.strip()]
        if len(entries) > 1 and not any(re.search(r"\d\s+[-−–]?\d|\d,\d+,|\.\d+,", each) for each in entries):
            ways.append([f"({found['factor']})*({each})" for each in entries] if found["factor"] else entries)
    return [way for way in ways if all(re.search(r"\d|pi|π", entry) for entry in way)]


def _vectors(stats: Statistics, kind: str, length: int) -> Iterator[Sequence[Reference]]:
    form, names = stats.scale, list(stats.estimate.params)
    if kind == "parameters":
        for order in dict.fromkeys([(*names,), (*dict.fromkeys([*intercepts_of(stats), *names]),)]):
            yield [refer("param", name) for name in order]
        if form.change != "none":
            yield [refer("coef", name) for name in names]
    elif kind in ("fitted", "residual") and stats.source.listed and len(stats.ordinals) == length:
        yield [refer(kind, row) for row in stats.ordinals]
    elif kind == "inverse" and length == len(names) ** 2:
        yield [refer("unit_cov", *pair) for pair in product(names, names)]
    elif kind in ("moments", "gram") and isinstance(form, LinearForm):
        others = form.terms if kind == "gram" else [form.target]
        sums = (stats.source.weight * one * other for one, other in product(form.terms, others))
        yield [refer("sum", DataFormula(each, ordered(each))) for each in sums]


def kinds_called(name: str) -> list[str]:
    return [kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, _compact(name))]


def vector_claims(stats: Statistics, name: str, ways: Sequence[Sequence[str]]) -> list[Claim]:
    def claim(quantity: Reference, entry: str) -> Claim:
        own = quantity.arguments[0] if quantity.key == "param" else quantity.name
        found = with_figure(stats, Claim(own, BLANK, quantity), entry)
        is_scaled = entry.startswith("(") and not numeral_readings(entry)
        shown = re.sub(r"\(+([\d/]+)\)+", r"\1", entry) if is_scaled else found.figure.text
        return replace(found, figure=replace(found.figure, text=shown))

    readings = [
        list(map(claim, quantities, entries))
        for entries in ways
        for kind in kinds_called(name)
        for quantities in _vectors(stats, kind, len(entries))
        if len(quantities) == len(entries)
    ]
    if not readings:
        raise ModelError(_("{name} is no vector of {count} entries here.", name=name, count=len(ways[0])))
    return most_right(stats, readings)
