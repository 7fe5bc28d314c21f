r"""LaTeX, rewritten in the plain notation that the grammar reads. Errors still find their place.

>>> plain_text(r"$\hat{y}_i = \beta_0 + \frac{\beta_1}{\ln x_{i}}$") == "y\u0302_i = β_0 + (β_1/(ln x_i))"
True
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from exactfit.errors import ModelError, Rewritten
from exactfit.i18n import _
from exactfit.syntax.limits import check_depth
from exactfit.syntax.nodes import Span
from exactfit.syntax.words import FUNCTIONS, GREEK_LETTERS, HAT, LABEL, MACRON, two_readings

Pieces = list[tuple[str, Span]]  # an empty piece ends a name


def _commands(names: str) -> list[str]:
    return [f"\\{name}" for name in names.split()]


def _each(names: str, meaning: str) -> dict[str, str]:
    return dict.fromkeys(_commands(names), meaning)


_FUNCTIONS = {f"\\{name}": name for name in (*FUNCTIONS, "max", "min") if name != "sqrt"}
_LETTERS = {
    **{f"\\{prefix}{name}": letter for name, letter in GREEK_LETTERS.items() for prefix in ("", "var", "up")},
    "\\ell": "l",
}
_SIGNS = {
    **_each("cdot ast", "·"), **_each("times", "×"), **_each("div", "/"), **_each("pm", "±"),
    **_each("approx simeq cong", "≈"), **_each("sim", "~"), **_each("ne neq", "≠"),
    **_each("le leq leqslant", "≤"), **_each("ge geq geqslant", "≥"), **_each("lt", "<"), **_each("gt", ">"),
    **_each("dots ldots cdots", "…"), **_each("sum", "∑"), **_each("top intercal", "T"),
    **_each("{ lbrace", "{"), **_each("} rbrace", "}"), **_each("lbrack", "["), **_each("rbrack", "]"),
    **_each("lvert", " abs("), **_each("rvert", ")"), **_each("%", "%"), **_each("_", "_"), **_each("$", "$"),
    **_each(", ; : > enspace thinspace", " "), "\\ ": " ", "\\\n": " ", "{,}": ",", "ˣ": "^x ", "ᵗ": "^t ",
    **_each("! ( ) [ ] displaystyle textstyle limits nonumber notag hline rm it bf", ""),
}  # fmt: skip
_SIZES = {f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r")}
_FRACTIONS = _commands("frac dfrac tfrac cfrac nicefrac")
_ACCENTS = {**_each("hat widehat tilde widetilde", HAT), **_each("bar overline", MACRON)}
_FONTS = _commands(
    "text textrm textit textbf texttt mbox mathrm mathit mathbf mathsf mathtt boldsymbol bm vec "
    "operatorname boxed ensuremath"
)
_INVISIBLE = _commands("label tag hspace phantom")
_MATRICES = ("matrix", "bmatrix", "pmatrix", "Bmatrix", "smallmatrix", "array")
_DISPLAYS = ("equation", "displaymath", "math", "align", "aligned", "eqnarray", "gather", "split", "cases")

# In the plain strings of Python and TOML, the \b of \beta has become a control character.
_CONTROLS = {"a": "\a", "b": "\b", "f": "\f", "r": "\r", "t": "\t", "v": "\v"}
_UNESCAPED = {
    _CONTROLS[name[1]] + name[2:]: name
    for name in (
        *_FUNCTIONS,
        *_LETTERS,
        *_SIGNS,
        *_SIZES,
        *_FRACTIONS,
        *_ACCENTS,
        *_FONTS,
        r"\begin",
        r"\right",
    )
    if name[1:2] in _CONTROLS and len(name) > 3
}
_QUOTED = rf"`[^`]*`|\"[^\"]*\"|(?<==)\s*(?:{LABEL})"  # elsewhere, «…» may hold a formula
_COMMAND = rf"\\[a-zA-Z]+|(?:{'|'.join(_UNESCAPED)})(?![a-zA-Z])|\\.|\{{,\}}"
_IS_LATEX = rf"{_COMMAND}|[_^]\{{|\$.*\$|[ˣᵗ]"
_TOKEN = rf"{_QUOTED}|(?<=\d)\\,(?=\d{{3}}(?!\d))(?P<thousands>)|{_COMMAND}|."
# What closes a display and is no part of the formula: "i = 1, …, n", the equation's number, a full stop.
_CLOSING = r"(?:[,;]\s*\(?[ijkt] ?= ?1[\s,2]*(?:…|\.\.\.)[\s,]*\w+\)?|[\s.,;])+$"
_NUMBERED = r"\\q?quad\s*[(\[][\d.]+[)\]][\s$]*(?:\\\]|\\end\{\w+\*?\})?\s*"
_LOOKED_BACK = 20  # pieces
_ATOM = r"[\d.,]+|[^\W\d_]\u0302?(?:_\w+)?"


def plain_text(text: str) -> str:
    """`text` itself, unless it holds LaTeX."""
    if isinstance(text, Rewritten) or (
        text.isascii() and text.isprintable() and not re.search(r"[\\${]", text)
    ):
        return text
    if not re.search(_IS_LATEX, re.sub(_QUOTED, "", text), re.DOTALL):
        return text
    pieces = _Reader(text).rest()
    spaced: Pieces = []
    for piece, following in zip(pieces, [*pieces[1:], ("", (0, 0))], strict=False):
        if piece[0]:
            spaced += [(char, piece[1]) for char in piece[0]]
        elif spaced and following[0][:1].isalnum() and re.match(r"[\w\u0302\u0304]", spaced[-1][0]):
            spaced.append((" ", piece[1]))
    plain = _text(spaced)
    tail = re.search(_CLOSING, plain[-100:])
    start, end = len(plain) - len(plain.lstrip()), len(plain) - (len(tail[0]) if tail else 0)
    return Rewritten.of(plain[start:end], text, [place for _char, place in spaced[start:end]])


def _text(pieces: Iterable[tuple[str, Span]]) -> str:
    return "".join(text for text, _place in pieces)


def _trimmed(pieces: Pieces) -> Pieces:
    seen = [index for index, (text, _place) in enumerate(pieces) if text.strip()]
    return pieces[seen[0] : seen[-1] + 1] if seen else []


def _bracketed(pieces: Pieces, place: Span) -> Pieces:
    return [("(", (place[0], place[0] + 1)), *pieces, (")", (place[1] - 1, place[1]))]


def _operand(pieces: Pieces) -> Pieces:
    whole = pieces[0][1][0], pieces[-1][1][1]
    return pieces if re.fullmatch(_ATOM, _text(pieces)) else _bracketed(pieces, whole)


class _Reader:
    def __init__(self, source: str) -> None:
        self._source, self._end, self._depth = source, 0, 0
        self._brackets = self._matrices = 0  # that are open
        self._paired_dollars = len(re.findall(r"(?<!\\)\$", re.sub(_QUOTED, "", source))) % 2 == 0
        self._tokens = [  # the next one is last
            (_UNESCAPED.get(match[0], match[0]), match.span())
            for match in re.finditer(_TOKEN, source, re.DOTALL)
            if match["thousands"] is None
        ][::-1]

    def _error(self, message: str, start: int) -> ModelError:
        return ModelError(message, self._source, (start, self._end))

    def _take(self) -> tuple[str, Span]:
        token = self._tokens.pop()
        self._end = token[1][1]
        return token

    def _next(self) -> str:
        """The next token that is no space."""
        spaces = (" ", "")
        return next(
            (
                word
                for word, _place in reversed(self._tokens)
                if word.strip() and _SIGNS.get(word) not in spaces
            ),
            "",
        )

    def _skip_spaces(self) -> None:
        while self._tokens and self._tokens[-1][0].isspace():
            self._tokens.pop()

    def rest(self, opening: Span | None = None, closing: str = "}") -> Pieces:
        """All that is left, or all up to the partner of the bracket at `opening`."""
        pieces: Pieces = []
        while self._tokens:
            if opening and self._tokens[-1][0] == closing:
                self._take()
                return pieces
            pieces += self._item(pieces)
        if opening:
            raise ModelError(_("This bracket is never closed."), self._source, opening)
        return pieces

    def _argument(self, command: str, start: int) -> Pieces:
        """A group in braces, or else one token."""
        self._skip_spaces()
        pieces: Pieces = []
        if self._tokens and self._tokens[-1][0] != "}":
            pieces = self.rest(self._take()[1]) if self._tokens[-1][0] == "{" else self._item([("^", (0, 0))])
        if not _trimmed(pieces) and command not in (*_FONTS, *_INVISIBLE):
            raise self._error(_("{name} needs an argument.", name=command), start)
        return _trimmed(pieces)

    def _item(self, before: Pieces) -> Pieces:
        word, place = self._take()
        self._depth += 1
        check_depth(self._depth, self._source, place)
        pieces = (
            self._command(word, place, before) if word[0] == "\\" else self._character(word, place, before)
        )
        self._depth -= 1
        return pieces

    def _character(self, char: str, place: Span, before: Pieces) -> Pieces:
        self._brackets += (char in "([") - (char in ")]")
        if char == "_":
            return self._subscript(place, before)
        if char == "^" and (digit := re.compile(r"\{([0-9])\}").match(self._source, place[1])):
            del self._tokens[-3:]
            return [("⁰¹²³⁴⁵⁶⁷⁸⁹"[int(digit[1])], (place[0], digit.end()))]
        if char == "{":
            inside = self.rest(place)
            if self._next() == "_" and _text(before[-1:]) != "^":  # {\hat y}_i
                return [("", place), *_trimmed(inside)]
            return [("{", place), *inside, ("}", (self._end - 1, self._end))]
        is_space = (
            (char.isspace() and (self._matrices or char != "\n" or "\\\\" in self._source))
            or (char == "$" and self._paired_dollars)
            or (char == "&" and not self._matrices)
            or (char == "~" and "=" in self._source)
        )
        return [(" " if is_space else _SIGNS.get(char, char), place)]

    def _subscript(self, place: Span, before: Pieces) -> Pieces:
        """x_{1} is x_1. An index with a sign in it, as in y_{t-1}, keeps its braces."""
        while before and not before[-1][0].strip():
            before.pop()
        base = before[-1][0] if before else ""
        if digits := re.compile(r"[0-9]+(?![ijt](?!\w))").match(self._source, place[1]):
            index = [self._take() for _digit in digits[0]]
        elif base.isascii() and len(base) == 1 and self._next().isalnum():
            return [("_", place)]  # perhaps a name such as floor_area
        else:
            index = self._argument("_", place[0])
        whole, text = (place[0], self._end), _text(index).replace(" ", "")
        if base in _FUNCTIONS.values() and (name := f"{base}_{text}") not in FUNCTIONS:
            raise self._error(_("There is no function {name}.", name=name), before[-1][1][0])
        if re.fullmatch(r"[\w,]+", text):
            return [("_" + text.replace(",", ""), whole), ("", whole)]
        return [("_{", place), *index, ("}", (self._end - 1, self._end))]

    def _command(self, name: str, place: Span, before: Pieces) -> Pieces:
        start, edge = place[0], ("", place)
        if name in _SIGNS:
            return [(_SIGNS[name], place)]
        if name == r"\Delta":  # ΔH is one name
            self._skip_spaces()
            return [edge, ("Δ", place)]
        if name in _LETTERS or name in _FUNCTIONS:
            return [edge, (_LETTERS.get(name) or _FUNCTIONS[name], place), edge]
        if name in _SIZES or name in (r"\left", r"\right"):
            return self._delimiter(name, start)
        if name in _FRACTIONS:
            return self._fraction(name, place, before)
        if name == r"\sqrt":
            return self._root(place)
        if name in _ACCENTS:
            return [edge, *self._accented(name, start), edge]
        if name in _FONTS:
            inside = self._argument(name, start)
            if re.fullmatch(r"[^\W\d]\w+(?: \w+)+", _text(inside)):
                inside = [(f"`{_text(inside)}`", (start, self._end))]
            elif _text(inside) in FUNCTIONS:
                inside = [(_text(inside), (start, self._end))]
            return [edge, *inside, edge]
        if name in _INVISIBLE and (unseen := re.compile(r"\*?\s*\{[^{}]*\}").match(self._source, place[1])):
            self._skip_to(unseen.end())
            return [(" ", place)]
        if name in (r"\begin", r"\end"):
            return self._environment(name, place)
        if name in (r"\\", r"\cr"):
            if height := re.compile(r"\[[\d.]+ ?[a-z]{2}\]").match(self._source, place[1]):
                self._skip_to(height.end())
            return [(";" if self._matrices else "\n", place)]
        if name in (r"\quad", r"\qquad"):
            return self._wide_space(place, before)
        raise self._error(_("The LaTeX command {name} is not read.", name=name), start)

    def _skip_to(self, end: int) -> None:
        while self._tokens and self._end < end:
            self._take()

    def _wide_space(self, place: Span, before: Pieces) -> Pieces:
        r"""It parts two statements, so the (x > 0) of "bx \quad (x > 0)" is no factor."""
        if re.compile(_NUMBERED).fullmatch(self._source, place[0]):
            self._tokens.clear()
        last = _text(_trimmed(before[-_LOOKED_BACK:]))[-1:]
        joined = self._brackets or self._matrices or last in "+-−=≈·,;" or self._next() in "+-−=≈"
        return [(" " if joined else ";", place)]

    def _delimiter(self, size: str, start: int) -> Pieces:
        self._skip_spaces()
        if self._next() == ".":
            self._take()
        elif self._next() in ("|", r"\vert") and not size.endswith("g"):
            self._take()
            return [(")" if size == r"\right" or size.endswith("r") else " abs(", (start, self._end))]
        return []

    def _fraction(self, name: str, place: Span, before: Pieces) -> Pieces:
        top, bottom = self._argument(name, place[0]), self._argument(name, place[0])
        whole, earlier, following = (place[0], self._end), _trimmed(before[-_LOOKED_BACK:]), self._next()
        quotient = [*_operand(top), ("/", place), *_operand(bottom)]
        last, text = _text(earlier[-1:]), _text(quotient)
        number = re.search(r"(?:^|[-+−=≈(\[{,;& ])([0-9]+)$", _text(earlier))
        if number and re.fullmatch(r"[0-9]+/[0-9]+", text):
            message = two_readings(f"({number[1]} + {text})", f"{number[1]}*({text})")
            raise self._error(message, earlier[-len(number[1])][1][0])
        is_factor = following.isalnum() or following in (*_LETTERS, *_FRACTIONS, "(", r"\left", r"\cdot")
        if last in FUNCTIONS and is_factor:
            message = two_readings(f"{last}(({text})*…)", f"{last}({text})*…")
            raise self._error(message, earlier[-1][1][0])
        behind = _text(earlier) if len(before) > _LOOKED_BACK else "(" + _text(earlier)  # the start opens too
        opens = re.search(r"[=≈(\[{,;&]\s*[-−]?$", behind)
        closes = following in ("", *",;&)]}$", r"\\", r"\end", r"\right")
        return quotient if opens and closes else _bracketed(quotient, whole)

    def _root(self, place: Span) -> Pieces:
        self._skip_spaces()
        degree = self.rest(self._take()[1], "]") if self._next() == "[" else []
        radicand = _bracketed(self._argument(r"\sqrt", place[0]), (place[0], self._end))
        if not degree:
            return [("", place), ("sqrt", place), *radicand]
        power = [*radicand, ("^(1/", place), *_operand(degree), (")", place)]
        return _bracketed(power, (place[0], self._end))

    def _accented(self, name: str, start: int) -> Pieces:
        """A hat over more than a letter says only that the value is a fitted one. So does the bar of ȳₓ."""
        inside = self._argument(name, start)
        fitted = _ACCENTS[name] == HAT or re.compile(r"_\{?x").match(self._source, self._end)
        if re.fullmatch(r"[^\W\d_](?:_.+)?", _text(inside)):
            return [(inside[0][0] + (HAT if fitted else MACRON), (start, self._end)), *inside[1:]]
        return inside if fitted else [("mean", (start, self._end)), *_bracketed(inside, (start, self._end))]

    def _environment(self, command: str, place: Span) -> Pieces:
        """A matrix becomes [1 & 2; 3 & 4]; the frame of a display is dropped."""
        pattern = r"\s*\{(\w+)\*?\}"
        if command == r"\begin":
            pattern += r"(?:\s*(?:\{[lcr|@ ]+\}|\[[lcr]\]))?"  # how the columns are aligned
        match = re.compile(pattern).match(self._source, place[1])
        self._skip_to(match.end() if match else place[1])
        if match and match[1] in _DISPLAYS:
            return [(" ", place)]
        if not match or match[1] not in _MATRICES:
            typed = self._source[place[0] : self._end]
            raise self._error(_("The LaTeX command {name} is not read.", name=typed), place[0])
        self._matrices += 1 if command == r"\begin" else -1
        return [("[" if command == r"\begin" else "]", (place[0], self._end))]
