"""How a statistic is written in a formula."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, cast

import sympy
from sympy.printing.pretty.pretty_symbology import greek_unicode

from exactfit.explain import formulas as f
from exactfit.explain.display import DIGITS, decimals, forms, shown
from exactfit.explain.russian import sign_in_language
from exactfit.explain.steps import Chain, chain
from exactfit.i18n import _, current_language
from exactfit.model import LinearForm
from exactfit.problem.points import Point
from exactfit.problem.problem import Problem
from exactfit.stats import Statistics
from exactfit.stats.argument_kinds import DataFormula, Measurement, Restriction, Split
from exactfit.stats.catalogue import CATALOGUE, HYPOTHESES, Expression, Named, Sign, Trait, as_reference
from exactfit.stats.predictions import on_own_scale
from exactfit.syntax.nodes import Constant
from exactfit.syntax.printing import by_name

RSS = sympy.Symbol("RSS")
_TYPED_DIGITS = 15
_SPARE_LETTERS = {
    "n": ("N", "m"),
    "k": ("m", "K"),
    "s": ("S",),
    "r": ("ρ",),
    "F": ("Φ",),
    "m": ("M",),
    "q": ("Q",),
    "Q": ("S", "Φ"),
    "W": ("LM",),
}
# With a row's number these would read as a cell of the column of that name.
_ROW_LETTERS = {"h": ("H",), "u": ("v",), "d": ("δ",), "z": ("ζ",), "t": ("τ",), "D": ("C",)}


def _is_of_rows(key: str) -> bool:
    return any(entry.is_of(int) for entry in CATALOGUE.get(key, ()))


def _own_names(problem: Problem) -> set[str]:
    names = {name for formula in problem.formulas for name in formula.names}
    return names | {*problem.symbols} | {known.name for known in problem.model.constants}


def _has_letter(problem: Problem, letter: str) -> bool:
    return any(name.rstrip("0123456789_") == letter for name in _own_names(problem))


def error_letter(problem: Problem) -> sympy.Symbol:
    """Of the approximation error. Books keep it beside A = ln a, so only the user's own A displaces it."""
    return unused_symbol(problem, "ε", "ξ") if _has_letter(problem, "A") else sympy.Symbol("A")


def elasticity_letter(problem: Problem, usual: f.Formula | None = None) -> f.Formula:
    return f.words(_("El")) if _has_letter(problem, "E") else usual or f.words(_("E"))


def unused_symbol(problem: Problem, *names: str, taken: Iterable[str] = ()) -> sympy.Symbol:
    """The first of `names` that the problem does not use itself, or else that with primes."""
    linear = problem.model.linear
    used = _own_names(problem) | {*taken}
    used |= {symbol.name for symbol in (linear.coefficients if linear else ())}
    used |= {name.rstrip("0123456789_") for name in used if not problem.is_system}
    taken = {greek_unicode.get(name, name) for name in used}
    primed = (names[0] + "'" * count for count in itertools.count(1))
    return sympy.Symbol(next(name for name in itertools.chain(names, primed) if name not in taken))


def sum_sign(problem: Problem, summand: f.Formula) -> f.Formula:
    """As a book writes it: n, Σx², Σy·ln x; an integral for a fit over an interval."""
    if over := problem.over:
        return f.integral(summand, over.variable, over.low, over.high)
    return f.COUNT if summand == 1 else f.sigma(summand)


def coefficient_sign(stats: Statistics, name: str) -> f.Formula:
    """The linear coefficient behind a parameter, in the user's names: b, or ln a."""
    return f.ordered(stats.meaning(name))


def term_sign(stats: Statistics, name: str) -> f.Formula:
    """What a parameter's linear coefficient multiplies; the parameter itself where no variable does."""
    form, place = stats.scale, stats.places[name]
    if isinstance(form, LinearForm) and not form.terms[place].is_number:
        return cast(f.Formula, form.shown_terms[place])
    return cast(f.Formula, sympy.Symbol(name))


def response_sign(stats: Statistics) -> f.Formula:
    """On the scale that was fitted."""
    is_typed = not (stats.scale.transformed or stats.model.implicit)
    return cast(f.Formula, stats.model.left.typed if is_typed else stats.model.look.of(stats.scale.response))


def _lettered(stats: Statistics, expr: sympy.Expr, otherwise: f.Formula) -> f.Formula:
    return cast(f.Formula, stats.letters.get(expr, otherwise))


def _argument(stats: Statistics, sign: Sign, argument: Any) -> list[f.Formula]:
    if isinstance(argument, str):
        if sign.names in ("term", "response"):
            term, look = stats.scale.gradient[stats.places[argument]], stats.model.look
            if sign.letter == "σ" and term.free_symbols and look.split(term)[0].is_negative:
                return [_lettered(stats, -term, look.of(-term))]  # no spread has a sign
            return [_lettered(stats, term, term_sign(stats, argument))]
        if sign.names == "letter":
            return [stats.scale.coefficients[stats.places[argument]]]
        is_own = sign.names == "own" and (sign.below or argument in stats.estimate.params)
        return [sympy.Symbol(argument) if is_own else coefficient_sign(stats, argument)]
    if isinstance(argument, DataFormula):
        if argument.expr in stats.letters:
            return [stats.letters[argument.expr]]
        repeated = len(set(argument.typed.args)) < len(argument.typed.args)  # x·x reads better as x²
        return [stats.model.look.of(argument.expr) if repeated else argument.typed]
    if isinstance(argument, Expression):
        named = by_name(argument.typed, stats.model.constants)
        typed = f.ordered(named) if named.has(Constant) else argument.typed
        return [f.replaced(typed, {name: sign_of(stats, part) for name, part in argument.ingredients})]
    if isinstance(argument, Point):
        cells = {sympy.Symbol(name): _cell(stats, cell) for name, cell in argument.typed.items()}
        return [cell if argument.bare else f.setting(name, cell) for name, cell in cells.items()]
    if isinstance(argument, Measurement):
        return [_found(stats, argument)]
    if isinstance(argument, Restriction):
        return [f.setting(*argument.sides) if argument.sides else f.words(argument.text)]
    if isinstance(argument, Split):
        dropped = [f.setting(f.words("drop"), _cell(stats, argument.drop))] if argument.drop else []
        return [*_argument(stats, sign, argument.formula), *dropped]
    return [_cell(stats, argument)]


def _found(stats: Statistics, measured: Measurement) -> f.Formula:
    """x̂(y=0.3), or x̂₂(y=0.3, m=3) for the second solution and three readings."""
    letter = f.hat(measured.unknown)
    settings = _argument(stats, Sign(""), measured.point)
    if measured.repeats > 1:
        settings.append(f.setting(sign_of(stats, ("repeats", measured)), sympy.Integer(measured.repeats)))
    return f.call(f.sub(letter, measured.solution) if measured.solution else letter, *settings)


def _cell(stats: Statistics, cell: Any) -> f.Formula:
    if isinstance(cell, Expression):
        return sign_of(stats, ("formula", cell))
    return f.words(cell) if isinstance(cell, str) else shown(cell, _TYPED_DIGITS)


def _counted_sum(problem: Problem, letter: f.Formula) -> f.Formula:
    index = unused_symbol(problem, "i", "j", "l")
    return f.sigma(
        f.times(f.sub(problem.count, index) if problem.counts else sympy.S.One, f.sub(letter, index))
    )


def _limit(stats: Statistics, named: Named, side: str) -> f.Formula:
    """The end of an interval as an index on what it bounds: b, the line ŷ or a new y."""
    parts, reference = argument_signs(stats, named), as_reference(named)
    if isinstance(reference.arguments[0], Point):
        response = sympy.Symbol("y") if stats.model.implicit else stats.model.left.typed
        return f.call(f.sub(response if reference.key.startswith("pi") else f.hat(response), side), *parts)
    if isinstance(subject := parts[0], f.Label) and subject.form == "call":
        return f.call(f.sub(subject.parts[0], side), *subject.parts[1:])
    return f.sub(subject, side)


def argument_signs(stats: Statistics, named: Named) -> list[f.Formula]:
    entry, arguments = as_reference(named)
    if entry.takes in HYPOTHESES and arguments:
        (subject,) = _argument(stats, Sign("", names="own"), arguments[0])
        return [f.setting(subject, _cell(stats, arguments[1]))]
    return [
        part
        for argument in arguments
        for part in _argument(stats, sign_in_language(entry, stats.signs), argument)
    ]


def sign_of(stats: Statistics, named: Named) -> f.Formula:
    """R², se(b), Σxy, ŷ(x=6) and so on."""
    entry = as_reference(named).statistic
    letter, index, power, below, names = sign_in_language(entry, stats.signs)
    if entry.key == "inverse":  # it does not depend on the number of readings
        return _found(stats, replace(as_reference(named).arguments[0], repeats=1))
    if entry.key == "repeats":  # n or k may have taken its letter
        taken = sympy.Symbol(letter) in (sign_of(stats, "n"), sign_of(stats, "k"))
        return cast(f.Formula, unused_symbol(stats.problem, "M" if taken else letter, "M", "q"))
    if letter in ("CI", "PI") and current_language() == "ru":
        return _limit(stats, named, index)
    parts = argument_signs(stats, named)
    if names == "response":
        parts.insert(0, _lettered(stats, stats.scale.response, response_sign(stats)))
    if not letter:
        return parts[0]
    if (
        entry.key == "sum"
        and stats.problem.counts
        and not as_reference(named).arguments[0].expr.has(stats.problem.count)
    ):
        return f.sigma(f.times(stats.problem.count, parts[0]))
    if entry.key in ("sum", "mean"):
        return f.sigma(parts[0]) if entry.key == "sum" else f.bar(parts[0])
    response = sympy.Symbol("f") if stats.problem.over else stats.model.left.typed
    if stats.model.implicit:
        response = sympy.Symbol("y")
    elif entry.key == "predict_original":
        response = f.ordered(on_own_scale(stats)[0])
    special: dict[str, Callable[[], f.Formula]] = {
        "ŷ": lambda: f.hat(response),
        "x": lambda: sympy.Symbol(variables[0] if len(variables := stats.model.regressors) == 1 else "x"),
        "y": lambda: response,
        "A": lambda: error_letter(stats.problem),
        "Ā": lambda: f.bar(error_letter(stats.problem)),
        "Σd²": lambda: f.sigma(f.power(unused_symbol(stats.problem, "d", "D"), 2)),
        "E": lambda: elasticity_letter(stats.problem, sympy.Symbol("E")),
        "Ē": lambda: f.bar(elasticity_letter(stats.problem)),
        "R̄": lambda: f.bar(sympy.Symbol("R")),
        "ΣA": lambda: _counted_sum(stats.problem, error_letter(stats.problem)),
    }
    sign = special[letter]() if letter in special else sympy.Symbol(letter)
    if letter in _SPARE_LETTERS and not index and not parts:
        sign = unused_symbol(stats.problem, letter, *_SPARE_LETTERS[letter])
    if letter in _ROW_LETTERS and (entry.takes == "index" or _is_of_rows(entry.key.removesuffix("_crit"))):
        sign = unused_symbol(stats.problem, letter, *_ROW_LETTERS[letter])
    indices: list[f.Formula | str] = [index] if index else []
    if index == "r" and _has_letter(stats.problem, "r"):  # the error of the correlation, beside that of r
        indices = [unused_symbol(stats.problem, "r", *_SPARE_LETTERS["r"])]
    if entry.takes == "index" or below:
        indices, parts = [*indices, *parts], []
    sign = f.sub(sign, *indices) if indices else sign
    sign = f.power(sign, power) if power != 1 else sign
    return f.call(sign, *parts) if parts else sign


def without_clashes(problem: Problem, signs: Mapping[str, Sign]) -> dict[str, Sign]:
    """The signs, with another letter for R² and its kin if the problem has an R of its own; likewise t."""
    letter = unused_symbol(problem, "R", "η", "Θ").name
    usual = {entry.key: entry.sign for entries in CATALOGUE.values() for entry in entries}
    clashing = {
        key: sign for key, sign in {**usual, **signs}.items() if sign.letter in ("R", "R̄") and letter != "R"
    }
    if _has_letter(problem, "t") and signs.get("t_crit") == Sign("t"):  # beside a time or a temperature
        signs = {**signs, "t_crit": usual["t_crit"]}
    return {**signs, **{key: sign._replace(letter=letter) for key, sign in clashing.items()}}


def row_letter(stats: Statistics, key: str) -> f.Formula:
    """The sign of a row's statistic, without the row."""
    return cast(f.Formula, sign_of(stats, (key, 1)).parts[0])


def stated(stats: Statistics, name: Named, digits: int = DIGITS, exact: bool = True) -> Chain:
    """R² = 517/525 ≈ 0.984762; without `exact`, only the decimals."""
    definition = stats.definition(name)
    members = forms(definition.value, digits) if exact else [decimals(definition.value, digits)]
    if definition.reference.has(Trait.PERCENT) and definition.value.defined:
        members = [f.Percent(member) for member in members]
    return chain(sign_of(stats, name), *members)
