"""Known constants, such as R = 8.314."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from flint import fmpq

from exactfit.data.cells import read_number
from exactfit.errors import ExactFitError, LimitError, OptionError
from exactfit.i18n import _, joined, ngettext
from exactfit.model import Model
from exactfit.numbers.columns import Form, to_form, to_sympy
from exactfit.syntax import Vocabulary, parse_formula
from exactfit.syntax.latex import plain_text
from exactfit.syntax.nodes import Constant, KnownConstant
from exactfit.syntax.numerals import (
    exact_numeral,
    folded,
    numeral_readings,
    scientific_numeral,
    with_exponents,
)
from exactfit.syntax.printing import ordered
from exactfit.syntax.words import lookalike


def given_constants(given: Any) -> dict[str, object]:
    """A mapping, or text such as "R=8.314; g=9.81"."""
    if isinstance(given, str):
        parts = re.split(r"[;,\s]+(?=[^\W\d]\w*\s*=)|;", plain_text(given))
        pairs = [part.split("=") for part in parts if part.strip()]
    else:
        pairs = list(map(list, given.items())) if isinstance(given, Mapping) else [[]]
    if not all(len(pair) == 2 for pair in pairs):
        raise OptionError(_("{@constants} takes values such as R=8.314."))
    constants: dict[str, object] = {}
    for typed, value in pairs:
        name = Vocabulary().spelling(plain_text(str(typed)).strip(" `"))
        if not name.isidentifier():
            raise OptionError(_("{@constants} takes values such as R=8.314."))
        if name in constants:
            raise OptionError(_("The constant {name} is given twice.", name=name))
        constants[name] = value
    return constants


def read_constants(given: Mapping[str, object], decimal: str | None) -> tuple[KnownConstant, ...]:
    return tuple(_known(name, value, decimal) for name, value in given.items())


def refuse_taken(constants: Sequence[KnownConstant], taken: Collection[str]) -> None:
    for name in (known.name for known in constants if known.name in taken):
        raise OptionError(
            _("{name} is given as a constant, but is also a column, a parameter or a symbol.", name=name)
        )


def _known(name: str, given: object, decimal: str | None) -> KnownConstant:
    try:
        text = with_exponents(folded(plain_text(given))) if isinstance(given, str) else str(given)
        number = read_number(text if isinstance(given, str) else given, decimal=decimal)
    except ExactFitError as error:
        kind = LimitError if isinstance(error, LimitError) else OptionError
        raise kind(_("The constant {name} cannot be read: {why}", name=name, why=error.message)) from None
    value = to_sympy(number)
    if (scientific := scientific_numeral(text)) and numeral_readings(text)[0].value == number:
        return KnownConstant(name, value, scientific)
    decimals = exact_numeral(number) if isinstance(number, fmpq) and "/" not in text else None
    return KnownConstant(name, value, ordered(value) if decimals is None else decimals)


def check_constants(model: Model, listed: Collection[str] = ()) -> None:
    """`listed` are the parameters that the user has named as such."""
    if model.left.constants and not model.left.names:
        message = _("The left side holds no data, only a constant.")
        raise OptionError(message, model.left.source, next(iter(model.left.constants)))
    # Given r, the R of the model would be fitted as a parameter.
    unused = {
        lookalike(each.name).casefold(): each.name
        for each in model.constants
        if each not in model.used_constants
    }
    for name in (parameter.name for parameter in model.parameters):
        if constant := unused.get(lookalike(name).casefold()):
            message = _("The model has no {constant}. Did you mean {name}?", constant=constant, name=name)
            raise OptionError(message, model.right.source, model.right.names.get(name))
        if len(name) == 2 and name.isalpha() and name not in listed and {*name} & {*unused.values()}:
            product = f"({'*'.join(name)})"
            message = _(
                "Did you mean {product}? If {name} is one parameter, list the parameters with {@params}.",
                product=product,
                name=name,
            )
            raise OptionError(message, model.right.source, model.right.names.get(name))


def constant_notes(model: Model) -> list[str]:
    values = [_("{name} = {value}", name=Constant(each.name), value=each.shown) for each in model.constants]
    note = ngettext(
        "Known constant: {values}.", "Known constants: {values}.", len(values), values=joined(values, "; ")
    )
    return [note] if values else []


def number_in_constants(
    text: str, constants: Sequence[KnownConstant], symbols: Collection[str]
) -> Form | None:
    """The value of a formula such as 2*T0; None if it names no constant."""
    if not constants:
        return None
    vocabulary = Vocabulary(whole=symbols, constants_only=True, constants=constants)
    try:
        formula = parse_formula(text, vocabulary)
    except LimitError:
        raise
    except ExactFitError:
        return None
    return to_form(formula.expr) if formula.constants and formula.names.keys() <= {*symbols} else None


def read_value(cell: object, constants: Sequence[KnownConstant], symbols: Collection[str]) -> Form:
    """A number as in a cell, or a formula in the constants."""
    number = number_in_constants(cell, constants, symbols) if isinstance(cell, str) else None
    return read_number(cell, symbols=tuple(symbols)) if number is None else number
