"""The names under which books give figures: Σxy, sum(x^2), x̄, Sxx, σx, r_yx1."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import sympy

from exactfit.errors import DataError, ExactFitError
from exactfit.i18n import _
from exactfit.model.binding import read_expression
from exactfit.problem.given.measures import SQUARE_OF, Measure
from exactfit.problem.points import split_arguments
from exactfit.syntax.words import EULER, FUSED_FUNCTIONS, PI

# For each opening, the kind of figure with one variable and with two.
_HEADS: dict[str, tuple[str | None, str | None]] = {
    **dict.fromkeys(("Σ", "sum", "сумма"), ("sum", None)),
    **dict.fromkeys(("mean", "avg", "среднее", "ср", "M", "E"), ("mean", None)),
    **dict.fromkeys(("S", "s"), ("sd", "sxy")),
    **dict.fromkeys(("SS", "SP"), ("sxy", "sxy")),
    **dict.fromkeys(("σ", "sigma"), ("sd_n", "cov_n")),
    **dict.fromkeys(("sd", "std", "stdev"), ("sd", None)),
    **dict.fromkeys(("r", "ρ", "corr"), (None, "corr")),
    "sxy": (None, "sxy"), "sd_n": ("sd_n", None), "var": ("cov", None), "var_n": ("cov_n", None),
    "D": ("cov_n", None), "cov": (None, "cov"), "cov_n": (None, "cov_n"), "K": (None, "cov_n"),
    "b": (None, "slope"),
}  # fmt: skip
_SPELLINGS = {
    r"∑|\\sum": "Σ", r"\\sigma": "σ", r"\\(?:bar|overline)\s*": "mean", r"\\cdot": "·", r"\\|\$": "",
    r"_\{(\w+)\}": r"_\1", r"\{": "(", r"\}": ")",
    r"(?:[^\W\d]\u0305){2,}": lambda overlined: f"mean({overlined[0][::2]})",
    r"([^\W\d])[\u0304\u0305]((?:_?\d|[₀-₉])*)": r"mean(\1\2)",
    r"([xyztXYZху]\d*)_?bar\b": r"mean(\1)",
    r"^([^Σ]+?)[_ ]?ср\.?$": r"mean(\1)",
}  # fmt: skip
_USUAL = "xyztuvwXYZTUVWхуХУ"
_INDEX = r"(?:_?i(?![a-hj-s])|ᵢ)?"
_RUN = rf"(?:[{_USUAL}](?:_?\d|[₀-₉])*{_INDEX},?)+"
_SQUARE = r"(?:²|\^2)"
_OPENING = "|".join(
    f"(?i:{head})" if len(head) > 1 and head != "sxy" else head for head in sorted(_HEADS, key=len)[::-1]
)
_OF_A_FORMULA = rf"(Σ|(?i:sum|mean|сумма|среднее)(?=[ _(]|ln|lg|[{_USUAL}]+\d?\b))_? *(.+)"
_OF_VARIABLES = rf"({_OPENING})({_SQUARE})?(?: *(\(.+\))|[_ ]?({_RUN})|[_ ]([^\W\d][\w,]*?))?({_SQUARE})?"
_WORD = re.compile(r"`[^`]+`|[^\W\d_²³⁴-⁹][^\W²³⁴-⁹]*")
_MEAN = re.compile(r"mean\(((?:[^()]|\([^()]*\))+)\)")
_LATIN = str.maketrans("хуХУ₀₁₂₃₄₅₆₇₈₉", "xyXY0123456789")


class FigureName(NamedTuple):
    """`kinds` are those that it has with one variable and with two; `body` names them."""

    typed: str
    head: str
    kinds: tuple[str | None, str | None]
    body: str = ""
    is_run: bool = False  # the variables stand side by side, as in Sxy


def figure_name(typed: str) -> FigureName | None:
    text = unicodedata.normalize("NFD", typed.strip())
    for pattern, spelling in _SPELLINGS.items():
        text = re.sub(pattern, spelling, text)  # type: ignore[call-overload]
    text = unicodedata.normalize("NFC", text)
    if text in ("n", "N"):
        return FigureName(typed, "n", ("n", None))
    if match := re.fullmatch(_OF_A_FORMULA, text):
        head, body = match[1] if match[1] == "Σ" else match[1].lower(), match[2]
        # mean(x)² and sum(x)² are not of x², and x̄ȳ need not be the mean of xy.
        if head != "Σ" and re.match(r"\([^()+−-]*\).", body):
            return None
        return FigureName(typed, head, _HEADS[head], body)
    if not (match := re.fullmatch(_OF_VARIABLES, text)):
        return None
    head = next(each for each in (match[1], match[1].lower(), match[1].upper()) if each in _HEADS)
    kinds, body = _HEADS[head], match[3][1:-1] if match[3] else match[4] or match[5] or ""
    if match[2] or match[6]:
        kinds = SQUARE_OF.get(kinds[0] or ""), None
    if not any(kinds) or not (body or head in ("r", "ρ", "corr", "cov", "cov_n")):
        return None
    return FigureName(typed, head, kinds, body, not match[3])


def unreadable(typed: str) -> DataError:
    return DataError(
        _(
            "“{name}” is not the name of a figure. Write n, Σxy, sum(x^2), mean(x), sd(x), var(x), cov(x,y), "
            "Sxx or r; the rest are in docs/given.md.",
            name=typed,
        )
    )


class Variables:
    """The names inside figures. Σxy is of x and y, but Σprice is of one variable."""

    def __init__(self, names: Iterable[FigureName], model: str) -> None:
        """`model` is any text that names variables."""
        self._own = {word.strip("`") for word in _WORD.findall(model)}
        self._known = {*self._own, *_USUAL}
        self._cyrillic = bool(re.search(r"[хуХУ]\d*\b", model))
        words = [word for name in names for word in _WORD.findall(name.body.replace("mean(", "("))]
        self._pieces = {word: self._split(word) for word in sorted(words, key=len)}
        found = {piece for pieces in self._pieces.values() for piece in pieces}
        # Σx2 is Σx² that has lost its superscript, if x is a variable and x1 is none.
        self._powers = {
            name: f"`{name[0]}`^{name[1]}"
            for name in found - self._own
            if re.fullmatch(r".[2-9]", name) and name[0] in found and f"{name[0]}1" not in found
        }
        self.names = sorted(found - self._powers.keys() - {*FUSED_FUNCTIONS, *EULER, *PI})

    def _split(self, word: str) -> list[str]:
        word = word.strip("`")
        if word in self._own or word in FUSED_FUNCTIONS:
            return [word]
        longest_first = sorted({*self._known, *FUSED_FUNCTIONS}, key=len, reverse=True)
        piece = rf"({'|'.join(map(re.escape, longest_first))})((?:_?\d|[₀-₉])*){_INDEX}"
        if "".join(match[0] for match in re.finditer(piece, word)) != word:
            self._known.add(word)
            return [word]
        pieces = [stem + digits.replace("_", "") for stem, digits in re.findall(piece, word)]
        return [
            unicodedata.normalize("NFKC", each)
            if self._cyrillic or each in self._own
            else each.translate(_LATIN)
            for each in pieces
        ]

    def _written(self, word: str) -> list[str]:
        quoted = {**{name: f"`{name}`" for name in self.names}, **self._powers}
        return [quoted.get(piece, piece) for piece in self._pieces[word]]

    def formulas(self, name: FigureName, renamed: dict[sympy.Symbol, sympy.Symbol]) -> list[sympy.Expr]:
        """What a figure is of. `renamed` leads from the figures' names to the model's."""
        parts = split_arguments(name.body, 2 if name.kinds[1] else None) if name.body else []
        try:
            if name.is_run and len(parts) == 1 and name.kinds[1] and parts[0] in self._pieces:
                return [self._parsed(each, {}).xreplace(renamed) for each in self._written(parts[0])]
            return [self._formula(part, renamed) for part in parts]
        except ExactFitError as error:
            why = _("The figure {name} cannot be read. {why}", name=name.typed, why=error.message)
            raise DataError(why) from None

    def _formula(self, text: str, renamed: dict[sympy.Symbol, sympy.Symbol]) -> sympy.Expr:
        means: dict[str, sympy.Expr] = {}

        def spelt(match: re.Match[str]) -> str:
            if match[1]:
                means[key := f"mean {len(means)}"] = Measure("mean", self._formula(match[1], renamed))
                return f"`{key}`"
            return " ".join(self._written(match[0])) if match[0] in self._pieces else match[0]

        return self._parsed(re.sub(f"{_MEAN.pattern}|{_WORD.pattern}", spelt, text), means).xreplace(renamed)

    def _parsed(self, text: str, means: dict[str, sympy.Expr]) -> sympy.Expr:
        expr = read_expression(text, [*self.names, *means]).expr
        return expr.xreplace({sympy.Symbol(key): mean for key, mean in means.items()})


def measure_of(
    name: FigureName, formulas: Sequence[sympy.Expr], variables: Collection[sympy.Symbol]
) -> Measure:
    if name.head == "n":
        return Measure("n")
    kind = name.kinds[len(formulas) - 1] if len(formulas) in (1, 2) else None
    if kind is None or not all(each.free_symbols & {*variables} for each in formulas):
        raise unreadable(name.typed)
    if kind in ("sum", "mean") and (pair := _deviations(formulas[0])):
        return Measure("sxy" if kind == "sum" else "cov_n", *pair)
    if kind in ("sxy", "cov", "cov_n"):  # of one variable, it is of that with itself
        return Measure(kind, formulas[0], formulas[-1])
    return Measure(kind, *formulas)


def _deviations(summand: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr] | None:
    """x and y, if it is (x − x̄)(y − ȳ)."""
    means = list(summand.atoms(Measure))
    if len(means) not in (1, 2):
        return None
    first, last = (each.formulas[0] for each in (means[0], means[-1]))
    return (first, last) if summand == (first - means[0]) * (last - means[-1]) else None
