"""The request: everything that a user asks of one fit, as one record.

The API, the command and answer keys all read their options from its fields.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import KW_ONLY, dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from numbers import Number
from typing import Any, Literal

import numpy as np
import sympy
from flint import fmpq

from exactfit.data.cells import read_number
from exactfit.data.options import ReadOptions, name_list
from exactfit.data.readers.brackets import points_in
from exactfit.data.readers.frames import frame_columns
from exactfit.data.readers.typed import constants_apart
from exactfit.errors import ExactFitError, ModelError, OptionError
from exactfit.i18n import _
from exactfit.numbers.columns import to_sympy
from exactfit.options import declared, is_list, option, refuse_unknown, several
from exactfit.problem.asking import asked_by
from exactfit.problem.constants import given_constants
from exactfit.problem.given.reading import (
    TypedFigures,
    are_figures,
    is_constant_of,
    typed_figures,
    typed_items,
)
from exactfit.problem.points import split_arguments
from exactfit.syntax.printing import plain


def formula_text(formula: Any) -> str:
    """SymPy objects go through the grammar too, so that one set of rules holds."""
    if isinstance(formula, str):
        return formula
    if isinstance(formula, sympy.Eq | sympy.Expr):
        return plain(formula)
    if isinstance(formula, Number | Decimal):
        return plain(to_sympy(read_number(formula)))
    raise ModelError(_("A formula is text or a SymPy expression, not {kind}.", kind=type(formula).__name__))


def formula_texts(formulas: Any) -> tuple[str, ...]:
    return tuple(map(formula_text, several(formulas)))


def _columns(names: Any) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else name_list(names)


def _response(name: Any) -> str:
    if not isinstance(name, str | sympy.Symbol):
        raise OptionError(_("With data, y is the name of a column, not {kind}.", kind=type(name).__name__))
    return str(name)


def _weights(given: Any) -> str:
    if re.fullmatch(r"\s*[\d.]+([,;\s]+[\d.]+){2,}\s*", text := formula_text(given)):
        raise OptionError(
            _("Give such a list as a column, as in w=1,2,1, and its name as the weights or sigma.")
        )
    return text


def _counts(name: Any) -> str:
    if not isinstance(name, str | sympy.Symbol) or re.fullmatch(r"[\d.,;\s]*", str(name)):
        raise OptionError(_("Give the counts as a column, as in f=3,5,2, and its name as {@counts}."))
    return str(name).strip().strip("`")


def _conditions(given: Any) -> tuple[str, ...]:
    if not all(isinstance(text, str) for text in several(given)):
        raise OptionError(_('{@where} is a condition as text, such as "year >= 2000".'))
    return tuple(text.strip() for text in several(given))


def _runs(given: Any) -> tuple[range, ...]:
    """Numbers and ranges, or text such as 3,7-9."""
    runs = []
    for item in several(given):
        if isinstance(item, range) and item.step == 1 and 0 < item.start < item.stop:
            runs.append(item)
            continue
        for part in name_list(re.sub(r"\s*(?:-|–|\.\.|:)\s*", "-", str(item))):
            ends = re.fullmatch(r"([0-9]{1,12})(?:-([0-9]{1,12}))?", part)
            if not ends or not 0 < int(ends[1]) <= int(ends[2] or ends[1]):
                message = _(
                    "{@drop} takes the observations' numbers, from 1, as in 3,7-9; not {text}.", text=item
                )
                raise OptionError(message)
            runs.append(range(int(ends[1]), int(ends[2] or ends[1]) + 1))
    return tuple(runs)


def _starts(given: Any) -> dict[str, object]:
    """A mapping, or text such as a=1,b=0.5."""
    if isinstance(given, Mapping):
        return {str(name).strip("`"): value for name, value in given.items()}
    text = given if isinstance(given, str) else ""
    parts = split_arguments(re.sub(r"(?<=\d)\s+(?=[^\W\d]\w*\s*=)", ";", text))
    if not all("=" in part for part in parts):
        raise OptionError(_("{@start} takes values such as a=1,b=0.5."))
    return {
        name.strip(" `"): value.strip() for name, _equals, value in (part.partition("=") for part in parts)
    }


class TypedColumns(tuple[str, ...]):
    """Data as on the command line: x=1..5, y=6,9,10."""


@dataclass(frozen=True)
class WithColumns:
    """Points or a bare series, and named columns beside them, such as their counts."""

    unnamed: Any
    columns: TypedColumns | Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Request(ReadOptions):
    """Make one with `request_for`. With no data and no interval it asks for the general formulas."""

    model: str
    data: Any = None  # a path, columns, a frame, a CellTable, or KeptSums
    _keywords: KW_ONLY
    x: tuple[str, ...] = option(
        (), _("a family's variable; linear takes several"), "COLUMN", read=_columns, repeats="as a list"
    )
    y: str | None = option(None, _("a family's response"), "COLUMN", read=_response)
    weights: str | None = option(None, _("a column, or a formula such as 1/sd^2"), "FORMULA", read=_weights)
    sigma: str | None = option(None, _("the standard deviations of y"), "FORMULA", read=_weights)
    sigma_x: str | None = option(None, _("those of x, for an orthogonal fit"), "FORMULA", read=_weights)
    counts: str | None = option(
        None, _("the column that says how many observations each row stands for"), "COLUMN", read=_counts
    )
    drop: tuple[range, ...] = option(
        (),
        _("leave out the observations with these numbers, from 1"),
        "3,7-9",
        read=_runs,
        repeats="as one text",
    )
    where: tuple[str, ...] = option(
        (),
        _('use only the rows that meet a condition, such as "year >= 2000"; repeatable'),
        "CONDITION",
        read=_conditions,
        repeats="as a list",
    )
    constraints: tuple[str, ...] = option(
        (),
        _('"a + b = 1", or a point: "y(2) = 5"; repeatable'),
        "EQUATION",
        read=formula_texts,
        repeats="as a list",
        flag="constraint",
    )
    params: tuple[str, ...] = option(
        (), _("the parameters, as a,b"), "NAMES", read=name_list, repeats="as one text"
    )
    constants: Mapping[str, object] | None = option(
        None,
        _("a known constant; repeatable"),
        "R=8.314",
        read=given_constants,
        repeats="as one text",
        flag="constant",
    )
    over: Any = option(None, _("fit a function on an interval"), "x=A..B")
    given: TypedFigures | None = option(None, read=typed_figures)  # figures in place of the rows
    alpha: Any = option(None, _("the significance level (0.05)"))
    confidence: Any = option(None, _("the confidence level, 1 − alpha (0.95)"), "LEVEL")
    direct: bool = option(False, _("minimise the sum of squares itself, with no linearisation"))
    start: Mapping[str, object] | None = option(
        None, _("starting values for a direct fit"), "a=1,b=2", read=_starts, repeats="as one text"
    )
    loss: Literal["squares", "absolute", "orthogonal"] = option(
        "squares", _("what is summed: squares, absolute deviations or squared distances")
    )

    is_system: bool = False  # posed as Ax = b, so the columns' names are ours, not the user's
    # Columns of numbers and of labels that a row must also have, as when models are compared.
    also_needed: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())

    @cached_property
    def level(self) -> fmpq:
        """Of significance."""
        return _level(self.alpha, self.confidence)

    def having(self, **fields: Any) -> Request:
        """`replace` for fields that are no options, without the time that it takes to settle those again."""
        changed = object.__new__(Request)
        vars(changed).update(vars(self), **fields)
        return changed

    @property
    def reading(self) -> ReadOptions:
        asked = asked_by(
            self.model, self.x, self.y, (self.weights, self.sigma, self.sigma_x, self.counts, *self.where)
        )
        return _read_options(asked=asked, **{name: getattr(self, name) for name in declared(ReadOptions)})


_read_options = lru_cache(maxsize=32)(ReadOptions)


def request_for(model: Any, data: Any, options: Mapping[str, Any]) -> Request:
    """Values given as lists, for x and y or for the weights, become columns of the data."""
    options = dict(options)
    refuse_unknown(options, declared(Request))
    text, constants = formula_text(model), list[str]()
    if isinstance(data, TypedColumns | dict) and options.get("given") is None:
        items = typed_items(data) if isinstance(data, TypedColumns) else typed_figures(data)
        if are_figures(items):
            known = [item for item in items if is_constant_of(text, item[0])]
            constants = [f"{name}={value}" for name, value in known]
            data, options["given"] = None, tuple(item for item in items if item not in known)
    if data is None and is_list(options.get("y")):
        data = {name: values for name in "xy" if (values := options.pop(name, None)) is not None}
    if isinstance(data, TypedColumns):
        columns, constants = constants_apart(data)
        data = TypedColumns(columns)
    if constants:
        given = (f"{name}={value}" for name, value in given_constants(options.get("constants") or {}).items())
        options["constants"] = "; ".join([*constants, *given])
    for name, column in (("weights", "w"), ("sigma", "sigma"), ("sigma_x", "sigma_x"), ("counts", "f")):
        if is_list(options.get(name)):
            # Under the name of a parameter, as in sin(wt), the list would be fitted in its place.
            in_model = re.search(rf"(?<![^\W\d]){column}(?![^\W\d]{{2}})", text)
            data, options[name] = _with_column(data, f"{column}_" if in_model else column, options[name])
    request = Request(text, data, **options)
    _level(request.alpha, request.confidence)  # a bad one is refused before any work
    return request


def _with_column(data: Any, name: str, values: Any) -> tuple[Any, str]:
    if isinstance(data, TypedColumns):
        name = unused_name(name, [column.partition("=")[0] for column in data])
        return TypedColumns([*data, f"{name}={'; '.join(map(str, values))}"]), name
    if isinstance(data, list | tuple | np.ndarray) or points_in(data):
        data = WithColumns(data, {})
    if isinstance(data, WithColumns):
        beside, name = _with_column(data.columns, name, values)
        return WithColumns(data.unnamed, beside), name
    if not isinstance(data, Mapping) and not hasattr(data, "columns"):
        raise OptionError(_("With data from a file, give the weights, sigma or counts by a column's name."))
    columns = dict(data if isinstance(data, Mapping) else frame_columns(data))
    name = unused_name(name, columns)
    return {**columns, name: values}, name


def unused_name(name: str, taken: Collection[str]) -> str:
    return unused_name(name + "_", taken) if name in taken else name


def _level(alpha: object, confidence: object) -> fmpq:
    if alpha is not None and confidence is not None:
        raise OptionError(_("Give alpha or confidence, not both: confidence 0.95 is alpha 0.05."))
    if confidence is not None:
        level = _share(confidence)
        if level is None:
            raise OptionError(
                _("confidence must be between 0.5 and 1, such as 0.95 or 95%, not {level}.", level=confidence)
            )
        if level < fmpq(1, 2):
            raise OptionError(
                _(
                    "confidence is at least 0.5. For a significance level, give {@alpha=level}.",
                    level=confidence,
                )
            )
        return 1 - level
    level = fmpq(1, 20) if alpha is None else _share(alpha)
    if level is None:
        raise OptionError(
            _("alpha must be a number between 0 and 0.5, such as 0.05, not {alpha}.", alpha=alpha)
        )
    if level > fmpq(1, 2):
        raise OptionError(
            _("alpha is at most 0.5. For a confidence level, give {@confidence=level}.", level=alpha)
        )
    return level


def _share(given: object) -> fmpq | None:
    """0.05 or "5%", if it lies between 0 and 1."""
    percent = isinstance(given, str) and given.strip().endswith("%")
    try:
        share = read_number(str(given).strip().removesuffix("%")) / 100 if percent else read_number(given)
    except ExactFitError:
        return None
    return share if isinstance(share, fmpq) and 0 < share < 1 else None
