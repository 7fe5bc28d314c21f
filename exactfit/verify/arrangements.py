"""An equation however it is arranged and lettered, brought to the form that equations.py judges."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import sympy

from exactfit.errors import ExactFitError
from exactfit.i18n import _, joined
from exactfit.model import LinearForm, Model
from exactfit.stats import Statistics
from exactfit.stats.aliases import folded, terms_of
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.catalogue import Expression, Reference, quoted, refer
from exactfit.stats.statistics import expression
from exactfit.syntax import Vocabulary
from exactfit.syntax.printing import plain
from exactfit.syntax.words import EULER, FUNCTIONS, PI, QUOTED_TEXT, lookalike
from exactfit.verify.claim import Claim
from exactfit.verify.equations import equation_claims
from exactfit.verify.figures import read_figure
from exactfit.verify.naming import most_right
from exactfit.verify.tables.terms import with_levels
from exactfit.verify.text.terms import WORD

_NAME = re.compile(
    rf"`[^`]+`|{QUOTED_TEXT}|(?<=\()[^\W\d]{{3,}}(?: [^\W\d]+)+(?=\))|(?![eEеЕ][-+−]?\d){WORD}"
)
_GROUPED = re.compile(
    r"(?<![\d.,^])[1-9]\d{0,2}(?:(?:,\d{3}){2,}|,\d{3}(?=\.\d)|(?:[ \u00a0\u2009\u202f'’]\d{3})+)(?!\d)"
)
_UNCERTAIN = re.compile(r"\(\s*([-−–]?)\s*([\d.,]+)\s*(?:±|\+/?-)\s*([\d.,]+)\s*\)")
_ERROR_TERM = re.compile(r"\+\s*([eεϵuе](?:_?[it]|ᵢ)?)\s*$")
_FRACTION = re.compile(r"(?<![\w.,^/])(\d+\s*/\s*\d+)\s*(?=[^\W\d]|\()")


def variables_in(model: Model, text: str) -> set[str]:
    vocabulary = Vocabulary(model.variables.__contains__, constants=model.constants, row_index="it")
    names = (vocabulary.spelling(name.strip("`")) for name in _NAME.findall(text))
    parts = [part for name in names for part in vocabulary.split(name, before_power=True)]
    return {each for part in parts for each in (part, lookalike(part)) if each in model.variables}


def _labels(stats: Statistics, left: str, right: str) -> dict[str, str]:
    """The variable that each foreign name stands for: X for x, x1 for the first, Price for the only one."""
    model, responses = stats.model, stats.model.responses
    usual = {f"x{place}": name for place, name in enumerate(model.regressors, 1)}
    numeric = [name for name in model.regressors if name not in model.levels]
    usual |= {"x": numeric[0]} if len(numeric) == 1 else {}
    usual |= {"y": responses[0]} if len(responses) == 1 else {}
    usual |= {folded(name).lower(): name for name in model.variables}
    own = {*FUNCTIONS, *PI, *EULER, *stats.places, *stats.problem.symbols, "max", "min"}
    own |= {known.name for known in model.constants}
    labels: dict[str, str] = {}
    for side, wanted in ((right, list(model.regressors)), (left, responses)):
        names = [
            name
            for name in dict.fromkeys(_NAME.findall(side))
            if name not in own and not re.match(QUOTED_TEXT, name)
        ]
        foreign = [name for name in names if not variables_in(model, name) and "\u0304" not in name]
        for name in foreign:
            if (letter := folded(name.replace("ŷ", "y").replace("Ŷ", "y")).lower().strip("\u0302")) in usual:
                labels[name] = usual[letter]
        rest, taken = [name for name in foreign if name not in labels], variables_in(model, f"{left} {right}")
        if len(rest) == len(wanted) == 1 and wanted[0] not in (*taken, *labels.values()):
            labels[rest[0]] = wanted[0]
    return labels


def _renamed(text: str, labels: dict[str, str]) -> str:
    return _NAME.sub(lambda name: f" {quoted(labels[name[0]])} " if name[0] in labels else name[0], text)


def _tidied(stats: Statistics, side: str) -> str:
    side = _GROUPED.sub(lambda number: re.sub(r"\D", "", number[0]), stats.problem.spelt(side))
    if stats.model.levels and "==" not in side:
        side = _NAME.sub(lambda name: with_levels(stats, name[0]), side)
    if (error := _ERROR_TERM.search(side)) and not variables_in(stats.model, error[1]):
        side = side[: error.start()]
    return _UNCERTAIN.sub(r"(\1\2)", side)


def _with_uncertainties(claims: list[Claim], text: str) -> Iterator[Claim]:
    """y = (4.9 ± 0.6) + (1.70 ± 0.19)x."""
    pending = _UNCERTAIN.findall(text)
    for claim in claims:
        found = next((each for each in pending if each[1] == claim.figure.text.lstrip("-")), None)
        if found:
            pending.remove(found)
        yield replace(claim, figure=read_figure(f"{claim.figure.text} ± {found[2]}")) if found else claim


def _of_other_line(stats: Statistics, left: str, right: str) -> list[Claim]:
    """The line of x on y has the model's form once the two are exchanged."""
    model, terms = stats.model, {term: name for name, term in terms_of(stats).items()}
    x, y = sympy.Symbol(model.regressors[0]), model.left.expr
    if (
        len(model.parameters) != 2
        or terms.keys() != {1, x}
        or stats.scale.change != "none"
        or not y.is_Symbol
    ):
        return []
    exchanged = {
        name: y.name if x.name in held else x.name
        for name in _NAME.findall(f"{left} {right}")
        if (held := variables_in(model, name))
    }
    of_x, of_y = DataFormula(x, x), DataFormula(y, y)
    slope = refer("slope_on", of_x, of_y)
    means = {"u": ("mean", of_x), "v": ("mean", of_y)}
    other = {terms[x]: slope, terms[sympy.S.One]: refer("formula", expression("u - b*v", b=slope, **means))}

    def moved(quantity: Reference) -> Reference:
        if quantity.key != "formula":
            return other[quantity.arguments[0]]
        formula = quantity.arguments[0]
        parts = tuple((symbol, moved(part)) for symbol, part in formula.ingredients)
        return refer("formula", Expression(formula.typed, parts))

    meaning = _("It is read as the line of {x} on {y}.", x=x, y=y)
    return [
        Claim(f"{claim.name}({x}, {y})", claim.figure, moved(claim.quantity), meaning=meaning)
        for claim in _as_arranged(stats, _renamed(left, exchanged), _renamed(right, exchanged))
    ]


def _as_arranged(stats: Statistics, left: str, right: str) -> list[Claim]:
    try:
        return equation_claims(stats, left, right)
    except ExactFitError:
        if _FRACTION.search(f"{left}={right}"):  # 1/4 x is a quarter of x, unless the model has 1/x
            with suppress(ExactFitError):
                return equation_claims(stats, *(_FRACTION.sub(r"(\1)*", side) for side in (left, right)))
        raise


def _in_new_variables(stats: Statistics, left: str, right: str) -> list[Claim]:
    """Y = 1.07 + 2.01X, of a model that is a line after a change of variables. Books also take lg for ln."""
    terms = [term for term in terms_of(stats).values() if not term.is_number]
    if len(terms) != 1 or not isinstance(stats.scale, LinearForm):
        return []
    readings = []
    for log in ("ln", "lg"):
        new = {"X": terms[0], "Y": stats.scale.response}
        texts = {name: re.sub(r"\b(?:ln|log)\(", f"{log}(", f"({plain(expr)})") for name, expr in new.items()}
        with suppress(ExactFitError):
            sides = (side.replace("X", texts["X"]).replace("Y", texts["Y"]) for side in (left, right))
            readings.append(_as_arranged(stats, *sides))
    return most_right(stats, readings) if readings else []


def printed_equation(stats: Statistics, left: str | None, right: str) -> list[Claim]:
    """One claim for each parameter. Without `left`, the right side is the fitted curve."""
    model, typed = stats.model, f"{left} = {right}"
    left, right = _tidied(stats, left or plain(model.left.typed)), _tidied(stats, right)
    ends_in_name = _NAME.match(right.strip()) and not re.search(r"[-+−–*/·\s]", right.strip())
    if ends_in_name and re.search(r"\d", left) and not model.implicit:  # 4.9 + 1.7x = y
        left, right = right, left
    capitals = {*_NAME.findall(f"{left} {right}")} & {"X", "Y"} - {*model.variables, *stats.places}
    plain_terms = {1, *map(sympy.Symbol, model.regressors)}
    is_line = model.linear is None or {*terms_of(stats).values()} <= plain_terms
    if (
        capitals
        and (stats.scale.transformed or not is_line)
        and (found := _in_new_variables(stats, left, right))
    ):
        return found
    labels = _labels(stats, left, right) if re.search(r"\d", left + right) else {}
    left, right = _renamed(left, labels), _renamed(right, labels)
    responses, on_left = set(model.responses), variables_in(model, left)
    is_backwards = responses and not on_left & responses and variables_in(model, right) == responses
    if is_backwards and not _NAME.fullmatch(left.strip()):
        left, right = right, left
    claims = _as_arranged(stats, left, right)
    if not model.implicit and len(model.regressors) == 1 and variables_in(model, left) - responses:
        other = _of_other_line(stats, left, right)
        is_of_x = bool(_NAME.fullmatch(left.strip()))
        claims = most_right(stats, [other, claims] if is_of_x else [claims, other])
    notes = [
        _("{label} is read as {variable}.", label=label, variable=name)
        for label, name in labels.items()
        if name not in responses and label.lower() != name.lower()
    ]
    if notes:
        claims = [replace(each, meaning=joined(filter(None, [each.meaning, *notes]), " ")) for each in claims]
    return list(_with_uncertainties(claims, typed))
