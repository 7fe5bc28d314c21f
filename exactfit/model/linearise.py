"""Finding the form in which a model is linear: as it stands, renamed, or through ln y, 1/y or a logit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import chain, count
from string import ascii_uppercase
from typing import NamedTuple

import sympy

from exactfit.i18n import _
from exactfit.model.scale import FITTED, Change, LinearForm
from exactfit.model.separate import Entangled, Groups, isolate, logarithm, separate
from exactfit.model.typed import Look
from exactfit.numbers.functions import Switch
from exactfit.syntax import ParsedFormula
from exactfit.syntax.printing import ordered, plain

_ONE = sympy.S.One
# The Greek and Cyrillic capitals that look Latin, or like the sign of a sum.
_LATIN = dict(zip("αβεζηικμνορτυχσавекмнорстух".upper(), "ABEZHIKMNOPTYXSABEKMHOPCTYX", strict=True))


class _Restated(NamedTuple):
    """The new left and right sides, and the old left side in terms of the new."""

    change: Change
    response: sympy.Expr
    predictor: sympy.Expr
    back: sympy.Expr = FITTED
    signed: tuple[sympy.Expr, ...] = ()


def linear_form(
    left: ParsedFormula,
    right: ParsedFormula,
    parameters: Sequence[sympy.Symbol],
    negatives: Set[sympy.Expr],
) -> LinearForm | None:
    """The first change that serves. They give different answers, so their order is fixed."""
    changes = _changes(left.expr, right.expr, set(parameters), negatives)
    return next(filter(None, (_form(each, parameters, (left, right), right.typed) for each in changes)), None)


def implicit_form(
    left: ParsedFormula, right: ParsedFormula, parameters: Sequence[sympy.Symbol]
) -> LinearForm | None:
    """With what holds no parameter for the response, and most of the terms positive."""
    try:
        groups = separate(left.expr - right.expr, set(parameters))
    except Entangled:
        return None
    known = groups.pop(_ONE, sympy.S.Zero)
    minuses = sum(term.could_extract_minus_sign() for term in _merged(groups).values())
    orientation = -1 if (2 * minuses, not known.could_extract_minus_sign()) < (len(parameters), True) else 1
    predictor = sympy.Add(*(key * (-orientation * term) for key, term in groups.items()))
    typed = left.typed if orientation < 0 else right.typed
    form = _form(_Restated("renaming", orientation * known, predictor), parameters, (left, right), typed)
    if form is None:
        return None
    both = left.names.keys() & right.names.keys()  # the term of such a parameter is typed nowhere
    terms = zip(parameters, form.terms, form.shown_terms, strict=True)
    shown_terms = tuple(ordered(term) if name.name in both else shown for name, term, shown in terms)
    return replace(form, orientation=orientation, shown_terms=shown_terms)


def _form(
    restated: _Restated, parameters: Sequence[sympy.Symbol], sides: Sequence[ParsedFormula], typed: sympy.Expr
) -> LinearForm | None:
    constants = [known for side in sides for known in side.constants.values()]
    taken = {*(name for side in sides for name in side.names), *(known.name for known in constants)}
    try:
        groups = separate(restated.predictor, set(parameters))
    except Entangled:
        return None
    offset = groups.pop(_ONE, sympy.S.Zero)
    keeps_names = groups.keys() <= set(parameters) and (
        restated.change == "renaming" or len(groups) == len(parameters)
    )
    renamed = _unchanged(groups, parameters) if keeps_names else _renamed(groups, parameters, taken)
    if renamed is None:
        return None
    coefficients, definitions, inverse, terms = zip(*renamed, strict=True)
    as_typed = keeps_names and restated.change == "renaming"
    return LinearForm(
        response=restated.response,
        predictor=sympy.Add(offset, *map(sympy.Mul, coefficients, terms)),
        coefficients=coefficients,
        definitions=dict(zip(coefficients, definitions, strict=True)),
        parameters=dict(zip(parameters, inverse, strict=True)),
        back=restated.back,
        change="none" if as_typed else restated.change,
        terms=terms,
        offset=offset,
        shown_terms=_shown(typed if as_typed else _ONE, coefficients, terms, Look(sides, parameters)),
        signed=restated.signed,
    )


def _changes(
    y: sympy.Expr, right: sympy.Expr, parameters: Set[sympy.Symbol], negatives: Set[sympy.Expr]
) -> Iterator[_Restated]:
    yield _Restated("renaming", y, right)
    shift, rest = right.as_independent(*parameters, as_Add=True)
    if not rest.is_Add:
        sign, exponent, signed = _logged(y - shift, rest, parameters, negatives)
        back = shift + sign * sympy.exp(FITTED)
        yield _Restated("logarithm", sympy.log(sign * (y - shift)), exponent, back, signed)
    yield _Restated("reciprocal", 1 / (y - shift), 1 / rest, shift + 1 / FITTED)
    # rest = top/(level + varying), so top/(level·y) − 1 is a product, and its logarithm may be linear.
    top, bottom = _over_sum(rest)
    if bottom.is_Add:
        ratios = sympy.Add(*(sympy.powsimp(term / top) for term in bottom.args))
        level, varying = ratios.as_independent(*parameters, as_Add=True)
        if level != 0 and not varying.is_Add:
            odds = 1 / (level * (y - shift)) - 1
            sign, exponent, signed = _logged(odds, varying / level, parameters, negatives)
            back = shift + 1 / (level * (1 + sign * sympy.exp(FITTED)))
            yield _Restated("logit", sympy.log(sign * odds), exponent, back, signed)


def _logged(
    side: sympy.Expr, product: sympy.Expr, parameters: Set[sympy.Symbol], negatives: Set[sympy.Expr]
) -> tuple[int, sympy.Expr, tuple[sympy.Expr, ...]]:
    """For side = product: the sign that makes both positive, their logarithm, and what the sign hangs on."""
    sign = _sign(product)
    in_data, rest = (sign * product).as_independent(*parameters, as_Add=False)
    factors = sympy.Mul.make_args(rest)
    free = [factor for factor in factors if factor.free_symbols <= parameters and _takes_either_sign(factor)]
    signed = (sign * side, *([in_data] if in_data.free_symbols else [])) if free else ()
    if negatives.isdisjoint(signed):
        return sign, logarithm(sign * product, parameters), signed
    of_side, of_data = (-1 if each in negatives else 1 for each in (sign * side, in_data))
    carrier = min(free, key=lambda factor: sum(map(rest.count, factor.free_symbols)))
    base, power = carrier.as_base_exp()
    parts = (logarithm(factor, parameters) for factor in (of_data * in_data, *factors) if factor != carrier)
    return sign * of_side, sympy.Add(power * sympy.log(of_side * of_data * base), *parts), signed


def _takes_either_sign(factor: sympy.Expr) -> bool:
    """As a and 1/a do, but not a² or e^a."""
    base, power = factor.as_base_exp()
    return bool((base.is_Symbol or base.is_Add) and power.is_odd)


def _over_sum(expr: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr]:
    """`expr` as top/bottom, with a sum at the bottom if it has one there."""
    for factor in sympy.Mul.make_args(expr):
        if factor.is_Pow and factor.exp == -1 and factor.base.is_Add:
            return expr / factor, factor.base
    return expr, _ONE


def _sign(expr: sympy.Expr) -> int:
    return -1 if expr.as_coeff_Mul()[0].is_negative else 1


class _Coefficient(NamedTuple):
    """The A of a·e^(bx), which stands for ln a."""

    symbol: sympy.Symbol
    definition: sympy.Expr  # in the parameters
    inverse: sympy.Expr  # its parameter, in the coefficients
    term: sympy.Expr  # what it multiplies


def _unchanged(groups: Groups, parameters: Sequence[sympy.Symbol]) -> list[_Coefficient]:
    return [_Coefficient(name, name, name, groups.get(name, sympy.S.Zero)) for name in parameters]


def _merged(groups: Groups) -> Groups:
    """Join the groups that multiply the same data, as a·b² and c do in a·(x − b)² + c."""
    by_data: dict[sympy.Expr, list[tuple[sympy.Expr, sympy.Expr]]] = {}
    for key, value in groups.items():
        constant, in_data = (
            value.as_independent(*value.free_symbols, as_Add=False) if value.free_symbols else (value, _ONE)
        )
        by_data.setdefault(in_data, []).append((key, constant))
    merged: Groups = {}
    for in_data, pairs in by_data.items():
        if len(pairs) == 1:
            merged[pairs[0][0]] = pairs[0][1] * in_data
        else:
            merged[sympy.Add(*(key * constant for key, constant in pairs))] = in_data
    return merged


def _letters(parameters: Sequence[sympy.Symbol], taken: Set[str]) -> dict[sympy.Symbol, sympy.Symbol]:
    """Each parameter's capital, or else a free Latin letter. Those like α and τ choose last."""
    names, used = {}, set(taken)
    for place, parameter in sorted(enumerate(parameters), key=lambda pair: pair[1].name.upper() in _LATIN):
        capital = parameter.name.upper()
        wanted = [_LATIN.get(capital, capital)] if len(parameter.name) == 1 else []
        spare = chain(wanted, ascii_uppercase[place:], (f"C{index}" for index in count(1)))
        names[parameter] = sympy.Symbol(next(name for name in spare if name not in used))
        used.add(names[parameter].name)
    return names


def _renamed(
    groups: Groups, parameters: Sequence[sympy.Symbol], taken: Set[str]
) -> list[_Coefficient] | None:
    """One new coefficient for each group, if the parameters can be recovered from them one by one."""
    pending = _merged(groups)
    if len(pending) != len(parameters):
        return None
    names = _letters(parameters, taken)
    found: dict[sympy.Symbol, _Coefficient] = {}
    while pending:
        definition = next((key for key in pending if len(key.free_symbols - found.keys()) == 1), None)
        if definition is None:
            return None
        (parameter,) = definition.free_symbols - found.keys()
        coefficient = parameter if definition == parameter else names[parameter]
        inverse = isolate(definition, coefficient, parameter)
        if inverse is None:
            return None
        known = {name: entry.inverse for name, entry in found.items()}
        found[parameter] = _Coefficient(
            coefficient, definition, inverse.xreplace(known), pending.pop(definition)
        )
    return [found[parameter] for parameter in parameters]


def _shown(
    typed: sympy.Expr, coefficients: Sequence[sympy.Symbol], terms: Sequence[sympy.Expr], look: Look
) -> tuple[sympy.Expr, ...]:
    """Each term as typed, where its parameter stands once and as a plain factor."""
    places: dict[sympy.Symbol, list[sympy.Expr]] = {}
    for product in sympy.Add.make_args(typed):
        for symbol in product.free_symbols:
            places.setdefault(symbol, []).append(product)

    def shown(coefficient: sympy.Symbol, term: sympy.Expr) -> sympy.Expr:
        products = places.get(coefficient, [])
        factors = list(_flat_factors(products[0])) if len(products) == 1 else []
        if coefficient in factors:
            factors.remove(coefficient)
            if not any(factor.has(coefficient) for factor in factors):
                return sympy.Mul(*factors, evaluate=False)
        return look.of(term)

    return tuple(map(shown, coefficients, terms))


def _flat_factors(expr: sympy.Expr) -> Iterator[sympy.Expr]:
    if expr.is_Mul:
        for factor in expr.args:
            yield from _flat_factors(factor)
    else:
        yield expr


def how_it_enters(expr: sympy.Expr, parameters: Sequence[sympy.Symbol]) -> tuple[sympy.Symbol, str]:
    """A parameter that keeps the model from being linear, and a phrase that says how."""
    try:
        node = next(key for key in separate(expr, set(parameters)) if key != 1 and not key.is_Symbol)
    except Entangled as entangled:
        node = entangled.node
    inside = [parameter for parameter in parameters if node.has(parameter)]
    part = plain(ordered(node))
    if isinstance(node, Switch):
        return inside[0], _("{name} stands in the comparison {part}", name=inside[0].name, part=part)
    if node.is_Mul:
        return inside[-1], _(
            "{name} is multiplied by another parameter in {part}", name=inside[-1].name, part=part
        )
    if node.func is sympy.exp or (node.is_Pow and node.exp.has(*inside)):
        name = next(parameter for parameter in inside if node.as_base_exp()[1].has(parameter))
        return name, _("{name} stands in the exponent of {part}", name=name.name, part=part)
    if node.is_Pow and node.exp.is_negative:
        return inside[0], _("{name} stands in the denominator of {part}", name=inside[0].name, part=part)
    if node.is_Pow:
        return inside[0], _("{name} is raised to a power in {part}", name=inside[0].name, part=part)
    return inside[0], _("{name} stands inside the function {part}", name=inside[0].name, part=part)
