"""Options declared once as fields of a record, and arguments held to their annotations."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from functools import cache, wraps
from numbers import Integral
from types import NoneType, SimpleNamespace, UnionType
from typing import Any, Literal, NamedTuple, ParamSpec, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np

from exactfit.errors import ExactFitError, OptionError
from exactfit.i18n import LANGUAGES, _, joined, language, localised

P = ParamSpec("P")
T = TypeVar("T")

_TYPE_NAMES: dict[object, str] = {
    str: _("text"),
    int: _("a whole number"),
    bool: _("True or False"),
    os.PathLike: _("a path"),
    Mapping: _("a mapping"),
    **dict.fromkeys((Sequence, Iterable), _("a list")),
}


def _alternatives(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _misfit(value: object, hint: Any) -> str | None:
    """The type of `value`, and of the item at fault, unless it fits."""
    found = "None" if value is None else type(value).__name__
    for alternative in _alternatives(hint):
        kind = get_origin(alternative) or alternative
        if kind not in (Sequence, Iterable):
            if _is_a(value, kind):
                return None
        elif is_list(value):
            items = value if isinstance(value, Collection) else ()  # an iterator can be read only once
            odd = next(filter(None, (_misfit(item, *get_args(alternative)) for item in items)), None)
            return odd and f"{found}[{odd}]"
    return found


def is_list(value: object) -> bool:
    return np.iterable(value) and not isinstance(value, str | bytes | bytearray)


def _is_a(value: object, kind: Any) -> bool:
    if kind is bool:
        return value is None or (isinstance(value, Integral | np.bool_) and value in (0, 1))
    if kind is int:
        return isinstance(value, Integral)
    return kind is Any or isinstance(value, kind)


@cache
def _hints(function: Callable[..., Any]) -> dict[str, Any]:
    """Without that of the result, which may name a class that is imported later."""
    annotations = {name: text for name, text in function.__annotations__.items() if name != "return"}
    return get_type_hints(SimpleNamespace(__annotations__=annotations), function.__globals__)


def _check_type(name: str, value: object, hint: Any) -> None:
    if found := _misfit(value, hint):
        kinds = (get_origin(each) or each for each in _alternatives(hint) if each is not NoneType)
        wanted = joined((_TYPE_NAMES[kind] for kind in kinds if kind in _TYPE_NAMES), _(" or "))
        raise OptionError(_("{name} must be {wanted}, not {found}.", name=name, wanted=wanted, found=found))


def refuse_unknown(names: Iterable[str], known: Iterable[str]) -> None:
    if unknown := {*names} - {*known}:
        raise OptionError(_("There is no option {name}.", name=min(unknown)))


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        fields = {"name": name, "known": ", ".join(choices), "value": repr(value)}
        raise OptionError(_("{name} must be one of {known}, not {value}.", **fields))
    return value


def several(given: Any) -> list[Any]:
    """A list, one item, or None for no items."""
    if given is None:
        return []
    return list(given) if is_list(given) and not isinstance(given, Mapping) else [given]


@contextmanager
def in_language(lang: str | None) -> Iterator[None]:
    """Speak `lang` inside the block. An error that leaves it stays in that language."""
    with language(None if lang is None else one_of("lang", lang, LANGUAGES)):
        try:
            yield
        except ExactFitError as error:
            if lang is not None:
                error.message = str(localised(error.message))
            raise


def checked(function: Callable[P, T]) -> Callable[P, T]:
    """A public function speaks its `lang`, or else its object's, and refuses what its annotations do."""
    names = function.__code__.co_varnames[: function.__code__.co_argcount]

    @wraps(function)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> T:
        given = {**dict(zip(names, args, strict=False)), **kwargs}
        asked = (given.get("lang"), getattr(args[0], "lang", None) if args else None)
        with in_language(next((code for code in asked if isinstance(code, str)), None)):
            hints = _hints(function)
            if not function.__code__.co_flags & inspect.CO_VARKEYWORDS:
                refuse_unknown(kwargs, hints)
            for name in given.keys() & hints.keys():
                _check_type(name, given[name], hints[name])
            return function(*args, **kwargs)

    return guarded


@dataclass(frozen=True)
class Option:
    """What the fronts need to know of one field. Without `help` it is no flag of the command."""

    help: str | None = None
    metavar: str | None = None
    read: Callable[[Any], Any] | None = None  # from what a user may give to the field's type
    repeats: Literal["as a list", "as one text"] | None = None
    flag: str | None = None  # where that is not the field's name


def option(default: Any, help: str | None = None, metavar: str | None = None, **more: Any) -> Any:
    return field(default=default, metadata={"option": Option(help, metavar, **more)})


class Declared(NamedTuple):
    option: Option
    default: Any
    hint: Any
    choices: tuple[str, ...]

    @property
    def is_whole(self) -> bool:
        return self.hint in (int, int | None)


@cache
def declared(record: Any) -> dict[str, Declared]:
    """The options among a dataclass's fields. Those annotated with a Literal have choices."""
    hints = get_type_hints(record)

    def choices(hint: Any) -> tuple[str, ...]:
        return next((get_args(each) for each in _alternatives(hint) if get_origin(each) is Literal), ())

    return {
        each.name: Declared(
            each.metadata["option"], each.default, hints[each.name], choices(hints[each.name])
        )
        for each in fields(record)
        if each.metadata
    }


def option_of(record: Any, name: str) -> Any:
    """The same option as another record has."""
    theirs = declared(record)[name]
    return field(default=theirs.default, metadata={"option": theirs.option})


def settle(record: Any) -> None:
    """Bring each option of a frozen record to its type. None stands for the default."""
    for name, (about, default, hint, choices) in declared(record.__class__).items():
        if (value := getattr(record, name)) is default:
            continue
        if value is None:
            value = default
        elif about.read:
            value = about.read(value)
        elif choices:
            one_of(name, value, choices)
        else:
            _check_type(name, value, hint)
        object.__setattr__(record, name, value)


def signature_with(function: Callable[..., Any], record: Any) -> inspect.Signature:
    """The function's own, with the record's options in place of its **options."""
    own = inspect.signature(function)
    keyword = inspect.Parameter.KEYWORD_ONLY
    options = (
        inspect.Parameter(name, keyword, default=each.default) for name, each in declared(record).items()
    )
    return own.replace(parameters=[*list(own.parameters.values())[:-1], *options])
