"""The standard families, as equations in the user's columns."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from exactfit.errors import LimitError, ModelError, OptionError
from exactfit.i18n import _
from exactfit.syntax import parse_constant
from exactfit.syntax.latex import plain_text
from exactfit.syntax.words import closest

HIGHEST_POLYNOMIAL = 100

# {0}, {1}, … are the parameters.
FAMILIES = {
    "linear": "{0} + {1}*{x}",
    "proportional": "{1}*{x}",
    "quadratic": "{0} + {1}*{x} + {2}*{x}^2",
    "cubic": "{0} + {1}*{x} + {2}*{x}^2 + {3}*{x}^3",
    "logarithmic": "{0} + {1}*ln({x})",
    "hyperbolic": "{0} + {1}/{x}",
    "exponential": "{0}*exp({1}*{x})",
    "growth": "{0}*{1}^{x}",
    "power": "{0}*{x}^{1}",
    "inverse": "1/({0} + {1}*{x})",
    "saturation": "{x}/({0} + {1}*{x})",
    "s-curve": "exp({0} - {1}/{x})",
}
_WITH_ARGUMENT = ("poly", "logistic")
_RUSSIAN = {
    "linear": "линейная, прямая",
    "proportional": "пропорциональная",
    "quadratic": "квадратичная, квадратическая, параболическая, парабола",
    "cubic": "кубическая",
    "logarithmic": "логарифмическая, полулогарифмическая",
    "hyperbolic": "гиперболическая, гипербола, равносторонняя гипербола",
    "exponential": "экспоненциальная, экспонента",
    "growth": "показательная",
    "power": "степенная",
    "inverse": "обратная",
    "saturation": "с насыщением",
    "s-curve": "s-образная",
    "poly": "полином, полиномиальная, многочлен",
    "logistic": "логистическая",
}
_BY_RUSSIAN_NAME = {name: family for family, names in _RUSSIAN.items() for name in names.split(", ")}
_RUSSIAN_NOUN = re.compile(r" (?:функция|регрессия|модель|зависимость|кривая|тренд)$")
_TIME = re.compile(
    r"t\d?|τ|tau|time|year|month|week|day|hour|minute|second|period|т|время|год|месяц|день|час|период", re.I
)
_LETTERS = "abcdefghijklmnopqrsuvw"


@dataclass(frozen=True)
class WrittenEquation:
    """A family's equation, and its parameters, which win over columns of the same name."""

    text: str
    params: tuple[str, ...]


def family_name(text: str) -> str:
    """Without its number, and in English: линейный тренд is linear."""
    name = " ".join(text.partition(":")[0].lower().split())
    return _BY_RUSSIAN_NAME.get(re.sub(r"[ыио]й$", "ая", _RUSSIAN_NOUN.sub("", name)), name)


def is_family(text: str) -> bool:
    return family_name(text) in _RUSSIAN and "=" not in text


def names_a_family(text: str) -> bool:
    """Perhaps with a slip in its name."""
    return is_family(text) or re.fullmatch(r"\s*[^\W\d_](?:[^\W\d_]|-){3,}\s*(:[^=]*)?", text) is not None


def family_columns(numeric: Sequence[str], x: Sequence[str], y: str | None) -> tuple[tuple[str, ...], str]:
    """The columns asked for; else those named x and y; else the two of a two-column table."""
    by_name = {name.casefold(): name for name in numeric} | {name: name for name in numeric}
    if not x and y is None and "y" not in by_name and len(numeric) == 2:
        first, second = numeric
        # A second column called x is a position after a time, and may be the variable after anything else.
        if by_name.get("x") == second and not _TIME.fullmatch(first):
            message = _(
                "By their order {second} depends on {first}, and by their names {first} on {second}. "
                "Say which is meant, with {@y=second} or {@y=first}.",
                first=first,
                second=second,
            )
            raise OptionError(message)
        return (first,), second
    xs = tuple(x) or ((by_name["x"],) if "x" in by_name and by_name["x"] != y else ())
    if y is None and "y" in by_name and by_name["y"] not in xs:
        y = by_name["y"]
    others = [name for name in numeric if name != y and name not in xs]
    if len(numeric) == 2 and len(others) == 1:
        xs, y = xs or (others[0],), y or others[0]
    if not xs or y is None:
        message = _(
            "Say which columns to use, with {@x} and {@y}. The columns are: {columns}.",
            columns=", ".join(numeric),
        )
        raise OptionError(message)
    return xs, y


def family_equation(
    family: str, x: Sequence[str], y: str, constants: Collection[str] = ()
) -> WrittenEquation:
    """A parameter that has the name of one of the `constants` is known, and is not fitted."""
    name, argument = family_name(family), family.partition(":")[2].strip()
    if name not in FAMILIES and name not in _WITH_ARGUMENT:
        meant = closest(name, [*FAMILIES, *_WITH_ARGUMENT, *_BY_RUSSIAN_NAME], cutoff=0.5)
        if meant:
            raise ModelError(_("There is no family {name}. Did you mean {meant}?", name=name, meant=meant))
        known = ", ".join([*FAMILIES, "poly:N", "logistic:K"])
        raise ModelError(
            _(
                "{name} is neither an equation nor a family. The families are: {known}.",
                name=name,
                known=known,
            )
        )
    if bool(argument) != (name in _WITH_ARGUMENT):
        raise ModelError(
            _("Only poly and logistic take a number, and they need one, as in poly:4 or logistic:100.")
        )
    quoted = [f"`{column}`" for column in x]
    if len(x) > 1:
        if name != "linear":
            raise OptionError(_("The family {name} takes one {@x}; only linear takes several.", name=name))
        letters = ["a", *(f"b{index}" for index in range(1, len(x) + 1))]
        template = " + ".join(["{0}", *(f"{{{index + 1}}}*{{xs[{index}]}}" for index in range(len(x)))])
    else:
        template = FAMILIES.get(name) or (
            _polynomial(argument) if name == "poly" else _logistic(argument, constants)
        )
        size = template.count(" + ") + 2
        letters = list(_LETTERS[:size]) if size <= len(_LETTERS) else [f"b{index}" for index in range(size)]
    while {*letters} & {*x, y}:
        letters = [f"{letter}0" if letter in (*x, y) else letter for letter in letters]
    used = tuple(
        letter
        for index, letter in enumerate(letters)
        if f"{{{index}}}" in template and letter not in constants
    )
    return WrittenEquation(f"`{y}` = " + template.format(*letters, x=quoted[0], xs=quoted), used)


def _polynomial(degree: str) -> str:
    if not re.fullmatch(r"[0-9]+", degree):
        raise ModelError(_("The degree in poly:N must be a whole number, not {degree}.", degree=degree))
    if len(degree) > 6 or int(degree) > HIGHEST_POLYNOMIAL:
        raise LimitError(_("poly:N goes up to degree {limit}.", limit=HIGHEST_POLYNOMIAL))
    terms = (f"{{{k}}}*{power}" for k, power in enumerate(powers_of("{x}", int(degree)), 1))
    return " + ".join(["{0}", *terms])


def powers_of(base: str, degree: int) -> list[str]:
    return [base if k == 1 else f"{base}^{k}" for k in range(1, degree + 1)]


def _logistic(ceiling: str, constants: Collection[str]) -> str:
    ceiling = plain_text(ceiling)
    parse_constant(ceiling, constants)  # so that a mistake is underlined in the user's own text
    number = (
        ceiling if re.fullmatch(r"[\d.,]+", ceiling) else f"({ceiling.replace('{', '(').replace('}', ')')})"
    )
    return number + "/(1 + {0}*exp(-{1}*{x}))"
