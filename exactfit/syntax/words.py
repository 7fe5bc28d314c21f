"""The words of the grammar: functions, constants, and how `blnx` falls into b, ln and x."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import sympy

from exactfit.i18n import Message, _
from exactfit.numbers.functions import ELEMENTARY, Abs, log2, log10
from exactfit.syntax.nodes import KnownConstant

QUOTED_TEXT = '"[^"]*"|“[^”]*”|«[^»]*»'  # no apostrophes: in prose they open nothing
LABEL = rf"{QUOTED_TEXT}|(?<!\w)'[^']*'"  # text in a formula, as in (soil == 'clay'); O'Hara opens none
_BY_OWN_NAME = {function.__name__: function for function in ELEMENTARY}
FUNCTIONS: dict[str, Any] = {
    **_BY_OWN_NAME,
    **{f"arc{name[1:]}": function for name, function in _BY_OWN_NAME.items() if name.startswith("a")},
    "ln": sympy.log, "lg": log10, "log10": log10, "log2": log2, "abs": Abs, "Abs": Abs,
    "log_e": sympy.log, "log_10": log10, "log_2": log2,
    "sqrt": sympy.sqrt, "√": sympy.sqrt,
    "tg": sympy.tan, "ctg": sympy.cot, "cosec": sympy.csc, "arctg": sympy.atan,
    "sh": sympy.sinh, "ch": sympy.cosh, "th": sympy.tanh, "cth": sympy.coth,
    "arsinh": sympy.asinh, "arcosh": sympy.acosh, "artanh": sympy.atanh,
    "acot": sympy.acot, "arccot": sympy.acot, "arcctg": "arcctg",
    "asec": sympy.asec, "acsc": sympy.acsc, "acoth": sympy.acoth, "arcoth": sympy.acoth,
}  # fmt: skip
# Those that may be run together with a name. Two-letter hyperbolic ones would cut up `ash` and `nth`.
FUSED_FUNCTIONS = FUNCTIONS.keys() - {"sh", "ch", "th", "cth", "sec", "abs"}
EULER = ("e", "е")  # the second is Cyrillic
PI = ("pi", "π")
HAT, MACRON = "\u0302", "\u0304"

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau "
    "upsilon phi chi psi omega"
)
GREEK_LETTERS = dict(
    zip(f"{_GREEK} {_GREEK.title()}".split(), "αβγδεζηθικλμνξοπρστυφχψωΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ", strict=True)
)
_OTHER_SPELLING = {
    one: other for pair in GREEK_LETTERS.items() if pair != PI for one, other in (pair, pair[::-1])
}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_WITH_INDEX = re.compile(r"([^\W\d_]+)(?:_?([0-9]+)|_(\w+))?")
_TWO_LETTERS = re.compile(r"([^\W\d_](?:_?\d+)?)([^\W\d_](?:_?\d+)?)")

_HEAD = re.compile(r"[^\W\d_](?:_?\d+)?")
_MULTIPLE = re.compile(r"([0-9]+)(pi)?")  # of the argument, as in sin2x
_USUAL_VARIABLE = re.compile(r"[xtzX](?:_?\d+)?")
_LONGEST_PRODUCT = 40
_LOOKALIKES = str.maketrans("аеорсухкАВЕКМНОРСТХУіονχΑΒΕΚΜΝΟΡΤΧΥΖ", "aeopcyxkABEKMHOPCTXYiovxABEKMNOPTXYZ")


def is_usual_variable(name: str) -> bool:
    """x, X, t or z, with or without an index."""
    return _USUAL_VARIABLE.fullmatch(name) is not None


def without_quotes(text: str) -> str:
    return text[1:-1].strip() if re.fullmatch(LABEL, text) else text


def two_readings(one: str, other: str) -> Message:
    return _("This can be read in two ways. Write {one} or {other}.", one=one, other=other)


def _spellings(name: str) -> Iterator[str]:
    """`name`, and then the other ways to write it: β_1, β1, β₁, beta_1 and beta1; Ea and E_a."""
    yield name
    if match := _WITH_INDEX.fullmatch(unicodedata.normalize("NFKC", name)):
        stem, index = match[1], match[2] or match[3]
        indices = (f"_{index}", index, index.translate(_SUBSCRIPTS)) if index else ("",)
        yield from (each + end for each in (stem, _OTHER_SPELLING.get(stem)) if each for end in indices)
        if not index and len(stem) > 1:
            yield f"{stem[0]}_{stem[1:]}"


@dataclass(frozen=True)
class Vocabulary:
    is_column: Callable[[str], bool] = lambda name: False
    whole: Collection[str] = ()  # other names that are never split, such as declared parameters
    constants_only: bool = False  # then a lone e is Euler's number
    decimal_comma: bool = False  # then 1,234 is known to be 1.234

    constants: Sequence[KnownConstant] = ()
    row_index: str = "i"  # the letters that may number the rows, as in x_i

    def constant(self, name: str) -> KnownConstant | None:
        return next((known for known in self.constants if known.name == name), None)

    def knows(self, name: str) -> bool:
        return self.is_column(name) or name in self.whole or self.constant(name) is not None

    def _known(self, *names: str) -> str | None:
        return next(
            filter(self.knows, (*names, *(each for name in names for each in _spellings(name)))), None
        )

    def spelling(self, word: str) -> str:
        """x₁ is x1, x_i is x, bx_i is bx, and ŷ and ŷx are y, unless a column is spelt that way."""
        composed, decomposed = unicodedata.normalize("NFC", word), unicodedata.normalize("NFD", word)
        if self.knows(composed):
            return composed
        word = word if word.endswith("..") else word.removesuffix(".")  # a full stop
        bare = unicodedata.normalize("NFC", decomposed.replace(HAT, "").removesuffix("."))
        row = f"[{self.row_index}]"
        stem = re.sub(rf"_{row}$|ᵢ$|(?:(?<=_){row}|ᵢ)(?=[0-9₀-₉]+$)|(?<=[0-9₀-₉]){row}$", "", bare)
        fitted = [re.sub(r"_?x$", "", bare)] if HAT in decomposed else []
        if known := self._known(unicodedata.normalize("NFC", word), bare, stem, *fitted):
            return known
        plain = stem if len(self.pieces(stem)) > 1 else re.sub(rf"^(\w){HAT}(?![^\W\d_₀-₉])", r"\1", word)
        return unicodedata.normalize("NFKC", plain)

    def function(self, name: str) -> Any:
        return None if self.knows(name) else FUNCTIONS.get(name)

    def split(self, word: str, before_power: bool = False) -> list[str]:
        """The factors that `word` stands for: itself, unless it is a letter run together with columns."""
        return list(map(self.name_of, self.pieces(word, before_power)))

    def name_of(self, piece: str) -> str:
        return piece if piece in FUNCTIONS else self._known(piece) or piece

    def pieces(self, word: str, before_power: bool = False, data_in_exponent: bool = False) -> list[str]:
        """Those factors as they are typed. Under an exponent with data, ab is the a·b of a·bˣ."""
        if self.knows(word) or word in FUNCTIONS or word in PI or len(word) > _LONGEST_PRODUCT:
            return [word]
        head = _HEAD.match(word)
        if head and (tail := self._tail(word[head.end() :], before_power)):
            return [head.group(), *tail]
        letters = _TWO_LETTERS.fullmatch(word) if data_in_exponent and word not in GREEK_LETTERS else None
        return self._tail(word, before_power) or (list(letters.groups()) if letters else [word])

    def _is_given(self, text: str) -> bool:
        return any(self.is_column(name) or self.constant(name) for name in _spellings(text))

    def _tail(self, text: str, before_power: bool) -> list[str] | None:
        if self._is_given(text) or text in FUSED_FUNCTIONS or (text in EULER and before_power):
            return [text]
        for cut in range(len(text) - 1, 0, -1):
            first = text[:cut]
            if self._is_given(first) or first in FUSED_FUNCTIONS or first == "π":
                multiple = _MULTIPLE.match(text, cut) if first in FUSED_FUNCTIONS else None
                factors = [factor for factor in multiple.groups() if factor] if multiple else []
                rest = self._tail(text[cut + sum(map(len, factors)) :], before_power)
                if rest:
                    return [first, *factors, *rest]
        return None


def lookalike(name: str) -> str:
    """`name` with Cyrillic and Greek letters replaced by the Latin ones that look the same."""
    return name.translate(_LOOKALIKES)


def closest(name: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The choice that `name` is most likely a slip for."""
    by_shape = {lookalike(choice).casefold(): choice for choice in choices if choice != name}
    matches = difflib.get_close_matches(lookalike(name).casefold(), by_shape, n=1, cutoff=cutoff)
    return by_shape[matches[0]] if matches else None
