"""Deciding which names of an equation are columns, and catching the ones that were meant to be."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

import sympy

from exactfit.data.names import short_names
from exactfit.errors import ModelError, OptionError
from exactfit.i18n import _
from exactfit.model.breakpoints import check_breakpoints, with_switches
from exactfit.model.model import Model, not_a_column
from exactfit.model.sides import implied_columns, is_backwards, lacks_column, row_index, stray_coefficient
from exactfit.syntax import ParsedFormula, Vocabulary, parse_equation, parse_formula
from exactfit.syntax.latex import plain_text
from exactfit.syntax.limits import check_parameter_count
from exactfit.syntax.nodes import KnownConstant
from exactfit.syntax.parser import names_among, words
from exactfit.syntax.printing import plain
from exactfit.syntax.words import FUNCTIONS, FUSED_FUNCTIONS, MACRON, closest, is_usual_variable, lookalike

_GREEK_NAMES = ("mu", "nu", "xi", "phi", "chi", "psi")
_MOST_LISTED_COLUMNS = 12
_DESCRIBED = re.compile(r".*[^\W\d]{4},? ([^\W\d]_?\d?)")


@lru_cache(maxsize=256)
def read_model(
    text: str,
    columns: tuple[str, ...] | None,
    params: tuple[str, ...] | None = None,
    symbols: tuple[str, ...] = (),
    constants: tuple[KnownConstant, ...] = (),
) -> Model:
    """With `columns` None there are no data: the variables are the left side's names and x, t, z."""
    text, params = plain_text(text), params and tuple(str(plain_text(name)) for name in params)
    declared = (*(params or ()), *symbols, *(known.name for known in constants))
    typed = names_among(words(text))
    check_parameter_count(len(set(typed) - {*(columns or ()), *FUNCTIONS}) - 2)  # before the slower reading
    guessed = columns is None and not params
    if columns is None:
        columns = implied_columns(text, declared, bool(params))
    columns = tuple(column for column in columns if column not in declared)
    sources = {**_variables_in_another_case(typed, columns), **{column: column for column in columns}}
    # A name that is a column but for its case is not cut up into a product.
    whole = [name for name in typed if name not in FUNCTIONS and _loosely_called(name, columns)]
    vocabulary = Vocabulary(
        lambda name: name in sources and name not in declared,
        (*declared, *whole),
        constants=constants,
        row_index=row_index(text),
    )
    left, right = parse_equation(text, vocabulary, is_model=True)
    data = [name for name in (*left.names, *right.names) if vocabulary.is_column(name)]
    if len(right.names) == 1 and not right.names.keys() & {*data, *declared}:
        data += [name for name in right.names if _loosely_called(name, {*columns} - {*data})]
    if is_backwards(left, right, data, (*data, *symbols)):
        left, right = parse_equation(text, vocabulary, is_model=True, exchanged=True)
    variables = {name: sources[name] for name in (*left.names, *right.names) if vocabulary.is_column(name)}
    on_left = _left_parameters(left, right, variables, columns, params, symbols)
    unknown = [name for name in right.names if name not in (*variables, *symbols, *on_left)]
    used = {*variables.values()}
    unused = tuple(column for column in columns if used.isdisjoint([column, *short_names(column)]))
    for name in [name for name in unknown if name not in (params or ())]:
        _check_script(name, right, columns)
        _check_mean(name, right, vocabulary)
        matches = _loosely_called(name, unused)
        if len(matches) == 1 and (params or _cannot_be_parameter(name, right, unknown, unused)):
            variables[name] = matches[0]
        elif "." in name and name.rpartition(".")[2] in columns:
            raise not_a_column(name, right, name.replace(".", "*"), quote=False)
        elif params or text[right.names[name][0]] == "`" or "." in name:
            raise _unknown_name(name, right, columns)
    names = [name for name in unknown if name not in variables]
    _check_parameters([*on_left, *names], params, text)
    parameters = tuple(map(sympy.Symbol, params or (*on_left, *names)))
    left, right = (
        with_switches(side, lambda _name, switch: switch.has(*parameters)) for side in (left, right)
    )
    model = Model(left, right, parameters, variables, unused, guessed, constants=constants)
    if model.implicit:
        model = _checked_implicit(model, columns, params is None)
    elif params is None:
        _check_terms(model.right, names, unused, vocabulary)
    for side in (model.left, model.right):
        check_breakpoints(side, parameters)
    return model


def read_expression(
    text: str,
    columns: Collection[str],
    symbols: Collection[str] = (),
    constants: Sequence[KnownConstant] = (),
) -> ParsedFormula:
    """A formula in the data alone, such as the weights."""
    quoted = f"`{text}`" if text in columns and "`" not in text else text
    formula = parse_formula(
        quoted, Vocabulary(columns.__contains__, symbols, constants_only=True, constants=constants)
    )
    for name in formula.names:
        if name not in columns and name not in symbols:
            raise _unknown_name(name, formula, tuple(columns))
    return formula


def _check_mean(name: str, formula: ParsedFormula, vocabulary: Vocabulary) -> None:
    column = unicodedata.normalize("NFD", name).replace(MACRON, "")
    if column != name and vocabulary.is_column(vocabulary.spelling(column)):
        message = _("This reads as the mean of {column}. Write its value in its place.", column=column)
        raise ModelError(message, formula.source, formula.names[name])


def _loosely_called(name: str, columns: Collection[str]) -> list[str]:
    """The columns that differ from `name` only in case, or else have it after words, as `Current I` does."""
    described = (column for column in columns if (found := _DESCRIBED.fullmatch(column)) and found[1] == name)
    cased = [column for column in columns if column.casefold() == name.casefold() and column != name]
    return cased or list(described)


def _variables_in_another_case(typed: Sequence[str], columns: Sequence[str]) -> dict[str, str]:
    """x, y and z are never parameters, so they find X, Y and Z, even inside `ax`."""
    return {
        column.swapcase(): column
        for column in columns
        if re.fullmatch(r"[xyzXYZ](_?\d+)?|T", column) and not any(name.endswith(column) for name in typed)
    }


def _unknown_name(name: str, formula: ParsedFormula, columns: Sequence[str]) -> ModelError:
    _check_script(name, formula, columns)
    if meant := closest(name, columns):
        return not_a_column(name, formula, meant)
    listed = ", ".join(plain(sympy.Symbol(column)) for column in columns[:_MOST_LISTED_COLUMNS])
    if len(columns) > _MOST_LISTED_COLUMNS:
        listed += ", …"
    message = _("There is no column {name}. The columns are: {columns}.", name=name, columns=listed or "—")
    return ModelError(message, formula.source, formula.names[name])


def _left_parameters(
    left: ParsedFormula,
    right: ParsedFormula,
    variables: dict[str, str],
    columns: Sequence[str],
    params: Sequence[str] | None,
    symbols: Sequence[str],
) -> list[str]:
    """A name there that loosely calls a column is added to `variables`."""
    found = []
    unknown = [name for name in left.names if name not in variables and name not in symbols]
    all_match = all(_loosely_called(name, columns) for name in unknown)
    for name in unknown:
        unused = [column for column in columns if column not in variables.values()]
        matches = _loosely_called(name, unused)
        if name in (params or ()):
            found.append(name)
        elif len(matches) == 1 and (params or all_match or len(name) > 1):
            variables[name] = matches[0]
        elif (
            params
            or left.source[left.names[name][0]] == "`"
            or lacks_column(name, left, right, variables, unused)
        ):
            raise _unknown_name(name, left, columns)
        else:
            _check_script(name, left, columns)
            found.append(name)
    return found


def _checked_implicit(model: Model, columns: Sequence[str], unlisted: bool) -> Model:
    """Its variables are put in the order of a point's coordinates: x, y, z, or else the table's."""
    left, right, variables = model.left, model.right, model.variables
    names = [parameter.name for parameter in model.parameters]
    if unlisted:
        for name in (name for name in names if name in right.names):
            if lacks_column(name, right, left, variables, model.unused_columns):
                raise _unknown_name(name, right, columns)
        for side in (left, right):
            if place := stray_coefficient(side, names, variables):
                raise _no_parameter(side, place)
    if not variables:
        raise _unknown_name(names[0], left if names[0] in left.names else right, columns)
    usual = all(name.lower() in ("x", "y", "z") for name in variables)
    order = sorted(variables, key=str.lower if usual else lambda name: columns.index(variables[name]))
    return replace(model, variables={name: variables[name] for name in order})


def _check_script(name: str, formula: ParsedFormula, columns: Sequence[str]) -> None:
    """Catch a Cyrillic х typed for a Latin x, or the reverse, also at the end of `bх`."""
    shapes = {lookalike(column): column for column in columns}
    for part in Vocabulary(shapes.__contains__).split(lookalike(name)):
        if part in shapes and shapes[part] not in name:
            message = _(
                "There is no column {name}: it has a letter of another alphabet that looks the same. "
                "Did you mean {meant} ({alphabet})?",
                name=name,
                meant=shapes[part],
                alphabet=_("Latin") if shapes[part].isascii() else _("not Latin"),
            )
            raise ModelError(message, formula.source, formula.names[name])


def _cannot_be_parameter(
    name: str, right: ParsedFormula, unknown: Sequence[str], unused: Sequence[str]
) -> bool:
    """In a term that would hold no data, the one name that matches a column is that column."""
    for term, _place in right.terms:
        names = {symbol.name for symbol in term.free_symbols}
        if name in names and len(names) > 1 and names <= set(unknown):
            matching = {other for other in names if _loosely_called(other, unused)}
            words_only = {other for other in matching if len(other) > 1 and not other[1:].isdigit()}
            if matching == {name} or (name in words_only and words_only != names):
                return True
    return False


def _no_parameter(side: ParsedFormula, place: tuple[int, int]) -> ModelError:
    message = _(
        "This term holds data but no parameter. If a column has taken a parameter's name, or "
        "the term is meant as it stands, list the parameters with {@params}."
    )
    return ModelError(message, side.source, place)


def _run_together(name: str, right: ParsedFormula, cut: int) -> ModelError:
    message = _(
        "Did you mean {product}? If {name} is one parameter, list the parameters with {@params}.",
        product="*".join((name[:cut], name[cut:])),
        name=name,
    )
    return ModelError(message, right.source, right.names[name])


def _check_terms(
    right: ParsedFormula, names: Sequence[str], unused: Sequence[str], vocabulary: Vocabulary
) -> None:
    parameters = set(map(sympy.Symbol, names))
    data = {symbol for symbol in right.expr.free_symbols - parameters if symbol.name not in vocabulary.whole}
    columns = (*unused, *(symbol.name for symbol in data))
    for term, place in right.terms:
        held = sorted((symbol.name for symbol in term.free_symbols & parameters), key=right.names.__getitem__)
        known = any(place[0] <= start < place[1] for start, _end in right.constants)
        if not held and not known and term.free_symbols & data:
            raise _no_parameter(right, place)
        if term.free_symbols <= parameters and len(held) > (0 if term.is_Pow else 1):
            suspect = next((name for name in held if is_usual_variable(name) or closest(name, unused)), None)
            if suspect or (unused and not data):
                raise _unknown_name(suspect or held[-1], right, columns)
    constants = {
        symbol.name
        for term, _place in right.terms
        if term.free_symbols <= parameters
        for symbol in term.free_symbols
    }
    for name in names:
        # Letters run together are read as a product only where a column comes last.
        if (
            re.fullmatch(r"[a-z]{2}", name)
            and name not in _GREEK_NAMES
            and re.match(r"\s*(\^|\*\*)", right.source[right.names[name][1] :])
        ):
            raise _run_together(name, right, 1)
        if name in constants and name[-1].isalpha() and name[:-1] in columns:
            raise _run_together(name, right, -1)
        if name in constants and _hides_data(name, columns):
            raise _run_together(name, right, 1)
        lost_power = re.fullmatch(r"([^\W\d])(\w+?)([2-9])", name)
        if lost_power and vocabulary.is_column(lost_power[2]):
            raise not_a_column(name, right, "{}*{}^{}".format(*lost_power.groups()), quote=False)


def _hides_data(name: str, columns: Sequence[str]) -> bool:
    """bxi, bx_t and bsinωt: a letter, then a column with an index, or a function of a column."""
    column, function = ("|".join(map(re.escape, names)) for names in (columns, FUSED_FUNCTIONS))
    pattern = rf"[^\W\d]\d*(({column})(_?[ijk]|_[nt])|({function})\w{{0,3}}({column})(_?[ijkt])?)"
    return bool(columns and re.fullmatch(pattern, name)) and name not in _GREEK_NAMES


def _check_parameters(names: Sequence[str], params: Sequence[str] | None, text: str) -> None:
    for name in params or ():
        if name not in names:
            raise OptionError(_("The parameter {name} does not appear in the model.", name=name))
    if params and len(set(params)) < len(params):
        raise OptionError(_("A parameter is listed twice."))
    if not names:
        raise ModelError(_("The model has no parameter to fit."), text, (0, len(text)))
    check_parameter_count(len(names))
