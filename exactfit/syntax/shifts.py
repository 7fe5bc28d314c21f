"""Lags and differences. Each spelling becomes the quoted name of a column that is made from the table's."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count

from exactfit.errors import LimitError, ModelError
from exactfit.i18n import _
from exactfit.syntax.limits import check_length
from exactfit.syntax.words import LABEL, Vocabulary

TIME_INDICES = {
    *"tijknт",
    "time",
    "date",
    "year",
    "quarter",
    "month",
    "week",
    "day",
    "period",
    "год",
    "месяц",
}
_MOST_NESTED = 4

_CANONICAL = re.compile(r"(?P<deltas>Δ*)(?P<column>.+?)(?:\((?P<index>\w+)(?P<shift>[-+]\d+)\))?")
_NAME = r"`[^`]+`|[^\W\d](?:[^\W²³¹⁰-ⁿₐ-ₜᵢ]|\.(?=[^\W\d]))*"
_SHIFT = r"\s*+(?P<index>[^\W\d]\w*+)?\s*+(?:(?P<sign>[-+−–])\s*+(?P<steps>\d{1,7}))?\s*+"
_WORD = re.compile(
    rf"(?P<text>{LABEL}|\\[A-Za-z]+(?:_\d)?)|(?P<call>(?<![^\W\d])(?:lag|diff)\s*\()"
    rf"|(?P<name>{_NAME})(?P<suffix>_?[(\[{{]{_SHIFT}[)\]}}])?"
)
_VARIABLE = re.compile(r"[xyzXYZ]\d*")
_SUBSCRIPT = re.compile(r"ₜ(?:[₊₋][₀-₉]+)?|ᵢ[₊₋][₀-₉]+")
_NUMBERED = re.compile(
    r"`[^`]*`|(?P<stem>[^\W\d_])_(?P<brace>\{)?(?P<number>\d+)"
    r"(?P<time>(?(brace),?\s*t\s*[-+−]\s*\d+(?=\})|t\b(?![-+−]\d)))(?(brace)\})"
)
_OPERATOR = re.compile(
    r"`[^`]*`|Δ(?P<second>²|\^2)?\s*(?:(?P<log>ln|lg|log)\s*"
    rf"(?P<of>\((?:[^()]|\([^()]*\))*\)|(?>{_NAME})(?:[(\[{{]{_SHIFT}[)\]}}])?+)(?![\^²³])|(?=[^\W\d]))"
)
_ARGUMENTS = re.compile(
    r"(?P<inner>.+?)(?:[,;]\s*(?:(?:k|n|lag)\s*=\s*)?(?P<steps>[-−]?\d{1,7})\s*)?", re.DOTALL
)


@dataclass(frozen=True)
class Shifted:
    """A column, differenced some times, `steps` before the row at hand; `index` is what counts the steps."""

    column: str
    index: str
    steps: int = 0
    differences: int = 0

    @property
    def name(self) -> str:
        return "Δ" * self.differences + self.column + (f"({self.index}{-self.steps:+})" if self.steps else "")

    @staticmethod
    def named(name: str, columns: Collection[str], index: str = "t") -> Shifted | None:
        """What `name` stands for, unless it is a column itself, or nothing."""
        found = None if name in columns else _CANONICAL.fullmatch(name)
        if not found or len(found["deltas"]) > _MOST_NESTED:
            return None
        for cut in range(len(found["deltas"]) + 1):  # a column's own name may begin with Δ
            if (column := found["deltas"][cut:] + found["column"]) in columns:
                return Shifted(column, found["index"] or index, -int(found["shift"] or 0), cut)
        return None


def with_shifts(text: str, columns: Collection[str], index: str | None = None) -> tuple[str, list[Shifted]]:
    """`text` with quoted names for its lags and differences, and what they stand for.

    `index` is that of the model, when the text is about a model with lags: a point, a weight or a claim.
    """
    check_length(text)
    rewritten, shifts = _with_shifts(text, tuple(columns), index)
    return rewritten, list(shifts)


@lru_cache(maxsize=256)
def _with_shifts(text: str, columns: tuple[str, ...], index: str | None) -> tuple[str, list[Shifted]]:
    folded = _SUBSCRIPT.sub(lambda found: f"_{{{unicodedata.normalize('NFKC', found[0])}}}", text)
    folded = re.sub(r"\\Delta\s*(?=[^\W\d])|∆", "Δ", folded)
    folded = _NUMBERED.sub(lambda found: _numbered(found, columns), folded)
    spelt = _OPERATOR.sub(lambda found: _difference(found, columns), folded)
    first = _Rewriter(folded, columns, index or spare_index(columns))
    first.rewritten(folded)
    if index is None and not first.is_plainly_dynamic and spelt.startswith(first.left):
        return text, []
    if len(first.indices) > 1:
        names = ", ".join(sorted(first.indices))
        raise ModelError(
            _("Write every lag with one index, not with {names}.", names=names), text, (0, len(text))
        )
    second = _Rewriter(spelt, columns, index or min(first.indices, default=first.index))
    rewritten = second.rewritten(spelt)
    used = [each for each in second.made if f"`{each.name}`" in rewritten and each.name not in columns]
    return rewritten, list(dict.fromkeys(used))


def _numbered(found: re.Match[str], columns: Collection[str]) -> str:
    """x_{2,t-1} is x2(t-1). x_2t is x2(t) only where the response has that index too."""
    if (
        not found["stem"]
        or found[0] in columns
        or not (found["brace"] or re.match(r"[^=]*_\{?t\b", found.string))
    ):
        return found[0]
    names = (f"{found['stem']}{joint}{found['number']}" for joint in ("", "_"))
    return next((f"`{name}`({found['time'].lstrip(', ')})" for name in names if name in columns), found[0])


def _difference(found: re.Match[str], columns: Collection[str]) -> str:
    """Δ²y is ΔΔy, and Δ ln y is diff(ln(y)), unless a column is called so."""
    own = tuple(name for name in columns if name.startswith("Δ"))
    if found[0][0] == "`" or found.string.startswith(own, found.start()):
        return found[0]
    log, deltas = found["log"], "ΔΔ" if found["second"] else "Δ"
    if not log:
        return deltas if found["second"] else found[0]
    if found.string.startswith(tuple(name for name in columns if name.startswith(log)), found.start("log")):
        return deltas + found.string[found.start("log") : found.end()]
    return " " + "diff(" * len(deltas) + f"{log}({found['of']})" + ")" * len(deltas)


def spare_index(columns: Collection[str]) -> str:
    """lag(y) goes by rows, so its index must not pass for a column."""
    return next(name for more in count() for letter in "tij" if (name := letter * (more + 1)) not in columns)


class _Rewriter:
    def __init__(self, source: str, columns: Collection[str], index: str) -> None:
        self.source, self.columns, self.index = source, dict.fromkeys(columns), index
        self.left = re.split(r"[=≈~]", source)[0] if re.search(r"[=≈~]", source) else ""
        self.made: list[Shifted] = []
        self.indices: set[str] = set()
        self.is_plainly_dynamic = False  # so that x(t) is x, and Δx no product
        self._depth = 0
        # xt is x at the time t, and no product, only where the response is written so too.
        runs_on = (response := self.left.strip()).endswith("t") and response[:-1] in columns
        self._dated = re.compile(r"(.+?)_?(t)" if runs_on and response not in columns else r"(.+)_([tnk])")

    def rewritten(self, text: str, steps: int = 0) -> str:
        """With every column `steps` earlier."""
        parts, place = [], 0
        while found := _WORD.search(text, place):
            parts.append(text[place : found.start()])
            if found["call"]:
                part, place = self._call(text, found, steps)
            elif found["name"]:
                part, place = self._word(text, found, steps)
            else:
                part, place = found[0], found.end()
            parts.append(part)
        return "".join([*parts, text[place:]])

    def _quoted(self, shifted: Shifted) -> str:
        self.made.append(shifted)
        return f"`{shifted.name}`"

    def _column(self, name: str) -> Shifted | None:
        """y also finds the columns y_t and yt, and Y if it cannot be a parameter."""
        if name in self.columns:
            return Shifted(name, self.index)
        others = [f"{name}_t", f"{name}t"] if len(name) == 1 or name.isupper() else [f"{name}_t"]
        on_left = name in self.left and re.search(rf"(?<!\w){re.escape(name)}(?![^\W_])", self.left)
        if on_left or _VARIABLE.fullmatch(name):
            others += [column for column in self.columns if column.casefold() == name.casefold()]
        column = next((other for other in others if other in self.columns), None)
        return Shifted(column, self.index) if column else Shifted.named(name, self.columns, self.index)

    def _last_factor(self, word: str) -> tuple[str, Shifted | None]:
        """by is b and y."""
        if word[0] == "`":
            return "", self._column(word[1:-1])
        vocabulary = Vocabulary(lambda name: self._column(name) is not None)
        *before, last = vocabulary.split(vocabulary.spelling(word))
        return "".join(f"{part} " for part in before), self._column(last)

    def _word(self, text: str, found: re.Match[str], steps: int) -> tuple[str, int]:
        word, end = found["name"], found.end("name")
        on_left = text is self.source and end <= len(self.left)
        if found["suffix"] and found[0] in self.columns:
            return f"`{found[0]}`", found.end()
        if found["suffix"] and (shifted := self._shifted(found, steps, on_left)):
            return shifted, found.end()
        if word not in self.columns and (dated := self._dated.fullmatch(word)):
            before, column = self._last_factor(dated[1])
            if column and not re.match(r"[-+−–]\d", text[end:]):  # y_t-1 reads in two ways
                self.is_plainly_dynamic |= on_left and "_" in word
                self.indices.add(dated[2])
                return before + self._quoted(replace(column, steps=steps)), end
        before, column = self._last_factor(word)
        is_new = column and column.name not in self.columns
        if column and (is_new or steps) and (steps or column.column in word):
            self.is_plainly_dynamic |= bool(is_new) and (on_left or word[0] == "`")
            if column.steps:
                self.indices.add(column.index)
            return before + self._quoted(replace(column, index=self.index, steps=column.steps + steps)), end
        return word, end

    def _shifted(self, found: re.Match[str], steps: int, on_left: bool) -> str | None:
        """y(t-1), y[t-1], y_{t-1}, y(-1) or y(t), unless the brackets are a factor, as in x(x-1)."""
        before, column = self._last_factor(found["name"].removesuffix("_") or "_")
        index, sign = found["index"], found["sign"]
        if not column or index == column.column or not (index or sign in ("-", "−", "–")):
            return None
        if index and index.lower() not in TIME_INDICES:
            return None
        if index:
            self.indices.add(index)
        self.is_plainly_dynamic |= bool(sign) or on_left or found["name"].endswith("_")
        back = int(found["steps"] or 0) * (-1 if sign == "+" else 1)
        return before + self._quoted(replace(column, steps=column.steps + back + steps))

    def _call(self, text: str, found: re.Match[str], steps: int) -> tuple[str, int]:
        name, end = found[0].rstrip(" (\t"), closing_bracket(text, found.end())
        if name in self.columns or end is None:
            return found[0], found.end()
        place = found.start(), end + 1
        self.is_plainly_dynamic = True
        given = _ARGUMENTS.fullmatch(text, found.end(), end)
        if not given or not re.fullmatch(r"0*[1-9]\d*", given["steps"] or "1"):
            message = _("Write {name}(y), or {name}(y, 4) to go 4 rows back.", name=name)
            raise ModelError(message, text, place)
        self._depth += 1
        if self._depth > _MOST_NESTED:
            raise LimitError(
                _("lag and diff may be nested at most {limit} deep.", limit=_MOST_NESTED), text, place
            )
        inner, back, known = given["inner"].strip(), int(given["steps"] or 1), len(self.made)
        earlier = self.rewritten(inner, steps + back)
        if len(self.made) == known:
            raise ModelError(_("There is no column in these brackets."), text, place)
        last = self.made[-1]
        is_column = earlier == f"`{last.name}`"
        if name == "lag":
            result = earlier if is_column else f"({earlier})"
        elif is_column and back == 1 and f"Δ{replace(last, steps=0).name}" not in self.columns:
            result = self._quoted(replace(last, steps=last.steps - 1, differences=last.differences + 1))
        else:
            result = f"({self.rewritten(inner, steps)} - {earlier if is_column else f'({earlier})'})"
        self._depth -= 1
        return result, end + 1


def closing_bracket(text: str, start: int) -> int | None:
    """The place of the bracket that closes the one just before `start`."""
    depth = 1
    for found in re.compile(rf"`[^`]*`|{LABEL}|[()]").finditer(text, start):
        depth += (found[0] == "(") - (found[0] == ")")
        if not depth:
            return found.start()
    return None
