"""What a lecturer asks of an exercise, as one record. The API, the command and the page read its fields."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, NamedTuple

from flint import fmpq

from exactfit.data.cells import read_number
from exactfit.data.options import ReadOptions
from exactfit.data.readers.typed import typed_cells
from exactfit.errors import ExactFitError, LimitError, OptionError
from exactfit.explain.derivation import Presentation
from exactfit.i18n import Message, _
from exactfit.numbers.digits import terminating
from exactfit.options import is_list, option, option_of, settle, several
from exactfit.problem.request import Request

MOST_VARIANTS, MOST_ROWS, MOST_UNKNOWNS, MOST_PLACES = 500, 60, 10, 8
_LARGEST = 10**12
_COUNTS = {
    "variants": (1, MOST_VARIANTS),
    "rows": (2, MOST_ROWS),
    "unknowns": (1, MOST_UNKNOWNS),
    "data_places": (0, MOST_PLACES),
    "places": (0, MOST_PLACES),
    "seed": (0, _LARGEST),
}


class Allowed(NamedTuple):
    """Any number between the ends, or only those listed."""

    low: fmpq
    high: fmpq
    listed: tuple[fmpq, ...] = ()

    @property
    def places(self) -> int:
        return max(map(places_of, self.listed or (self.low, self.high)))

    def holds(self, *numbers: fmpq) -> bool:
        return all(self.low <= number <= self.high for number in numbers)


def places_of(number: fmpq) -> int:
    """More than is ever allowed, if the decimal does not end."""
    text = terminating(number)
    return MOST_PLACES + 1 if text is None else len(text.partition(".")[2])


def _allowed(name: str, given: Any) -> Allowed:
    """1..5 is a range. A list, a number and 0..50..5 are values."""
    if isinstance(given, Allowed):
        return given
    ends = re.fullmatch(r"([^;]+?)\.\.([^;:]+)", given) if isinstance(given, str) else None
    is_range = bool(ends) and not re.search(r"\.\.|step|by|шаг", ends[2])  # type: ignore[index]
    if ends and is_range:
        given = ends.groups()
    elif isinstance(given, str):
        ((_name, given),) = typed_cells([f"`{name}`={given}"], ReadOptions())
    cells = given if is_list(given) else [given]
    try:
        numbers = tuple(map(read_number, cells)) if len(cells) <= 10_000 else ()
    except (ExactFitError, TypeError):
        numbers = ()
    if not numbers or not all(
        isinstance(each, fmpq) and abs(each) < _LARGEST and places_of(each) <= MOST_PLACES for each in numbers
    ):
        message = _(
            "{name} takes a range such as 1..5, or up to 10,000 values such as 1,2,4: decimals "
            "below 1e12, with at most {places} places.",
            name=name,
            places=MOST_PLACES,
        )
        raise OptionError(message)
    return Allowed(min(numbers), max(numbers), () if is_range and len(set(numbers)) > 1 else numbers)


def _values(given: Any) -> dict[str, Allowed]:
    """A mapping, or text such as "x=1..6 b=2..3"."""
    pairs = [*given.items()] if isinstance(given, Mapping) else []
    for text in () if isinstance(given, Mapping) else several(given):
        for part in re.split(r"(?<=[\d\])])[;,\s]+(?=(?:`[^`]+`|[^\W\d]\w*)\s*=)", str(text)):
            name, equals, value = part.partition("=")
            if not equals:
                message = _(
                    "{text} is not a setting such as x=1..6. A table of your own goes after {@like}.",
                    text=part,
                )
                raise OptionError(message)
            pairs.append((name, value.strip()))
    values = {str(name).strip(" `"): _allowed(str(name).strip(" `"), value) for name, value in pairs}
    if len(values) < len(pairs):
        raise OptionError(_("A name is given values twice."))
    return values


def around(r2: fmpq) -> Allowed:
    reach = min(fmpq(1, 100), (1 - r2) / 4, r2 / 2)
    return Allowed(r2 - reach, r2 + reach)


def _strength(given: Any) -> Allowed:
    r2 = _allowed("r2", given.replace(",", ".") if isinstance(given, str) else given)
    if not (0 <= r2.low < 1 and 0 < r2.high <= 1):
        raise OptionError(_("{@r2} lies between 0 and 1, as in 0.95 or 0.8..0.9."))
    return around(r2.low) if r2.low == r2.high else r2


def _texts(given: Any) -> tuple[str, ...]:
    return tuple(map(str, several(given)))


@dataclass(frozen=True, eq=False)
class ExerciseOptions(ReadOptions):
    """The options of reading are for the table `like`."""

    model: str
    _keywords: KW_ONLY
    values: Mapping[str, Allowed] | None = option(
        None, _("values or ranges of the variables and the parameters"), "x=1..6", read=_values
    )
    variants: int = option(25, _("how many variants (25)"), "N")
    rows: int | None = option(None, _("observations or equations in each"), "N")
    unknowns: int | None = option(None, _("of Ax=b (2)"), "N")
    seed: int = option(1, _("another seed gives other variants (1)"), "N")
    like: Any = option(None, _("take the ranges from this table"), "FILE", read=lambda table: table)
    r2: Allowed | None = option(None, _("the strength of the fit"), "0.8..0.9", read=_strength)
    data_places: int | None = option(None, _("decimal places of the response"), "N")
    measured: bool = option(False, _("data rounded as measurements are, and answers that are not neat"))
    direct: bool = option_of(Request, "direct")
    x: tuple[str, ...] = option(
        (), _("a variable's name; repeatable"), "NAME", read=_texts, repeats="as a list"
    )
    y: str | None = option(None, _("a family's response"), "NAME")
    params: tuple[str, ...] = option_of(Request, "params")
    constants: Mapping[str, object] | None = option_of(Request, "constants")
    ask: tuple[str, ...] = option(
        (), _("one more figure to find; repeatable"), "NAME", read=_texts, repeats="as a list"
    )
    alpha: Any = option_of(Request, "alpha")
    places: int | None = option(None, _("decimal places of the answers that are rounded"), "N")
    title: str | None = option(None, _("the title of the document"), "TEXT")
    intro: str | None = option(None, _("a line that opens each problem"), "TEXT")
    layout: Literal["slips", "table"] = option("slips", _("one variant to a slip, or all in one table"))
    course: Literal["maths", "algebra", "statistics", "econometrics", "lab"] | None = option(
        None, _("the steps and the notation of this course")
    )
    method: Literal["calculus", "cramer", "gauss", "matrix", "centered", "moments", "qr"] | None = option(
        None, _("how the system is set up and solved")
    )
    detail: Literal["brief", "normal", "full"] = option("normal", _("full adds the statistics, worked out"))
    with_steps: tuple[str, ...] = option(
        (), _("add a step; repeatable"), "STEP", read=_texts, repeats="as a list", flag="with"
    )
    without_steps: tuple[str, ...] = option(
        (), _("leave out a step; repeatable"), "STEP", read=_texts, repeats="as a list", flag="without"
    )

    def __post_init__(self) -> None:
        settle(self)
        for name, (least, most) in _COUNTS.items():
            if (count := getattr(self, name)) is not None and not least <= count <= most:
                option = Message(f"{{@{name}}}", None, {})
                message = _("{name} goes from {least} to {most}.", name=option, least=least, most=most)
                raise (LimitError if count > most else OptionError)(message)

    @property
    def is_system(self) -> bool:
        return bool(re.fullmatch(r"[AА][*·]?[xх][=≈]b", "".join(self.model.split())))

    @property
    def style(self) -> Presentation:
        course = self.course or ("algebra" if self.is_system else None)
        steps = {"with_steps": self.with_steps, "without_steps": self.without_steps}
        return Presentation(self.method, self.detail, course=course, **steps)  # type: ignore[arg-type]
