"""Any text as LaTeX that prints it, and nothing else."""

from __future__ import annotations

import re
import unicodedata

from exactfit.render.names import GREEK

_SIGN_NAMES = (
    "≈approx ≤le ≥ge ≠ne ⇒Rightarrow ⇔Leftrightarrow →to ←leftarrow ↔leftrightarrow ∼sim ∈in ±pm "
    "·cdot ×times ∂partial ∞infty ∫int ⋯cdots ⋮vdots √surd ‖Vert "
    "≡equiv ∑sum ∆Delta ∇nabla ⟨langle ⟩rangle ✓checkmark ⋅cdot"
)
MATH = (
    {entry[0]: "\\" + entry[1:] for entry in _SIGN_NAMES.split()}
    | {letter: "\\" + name for letter, name in GREEK.items()}
    | dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο−", "ABEZHIKMNOPTXo-", strict=True))
    | {"′": "{}'", "%": r"\%"}
)
_SPECIAL = {char: "\\" + char for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "[": "{[}",  # not an optional argument of the \\ or \item before it
    "]": "{]}",
    "*": "{*}",
    "ŷ": r"\ensuremath{\hat{y}}",
    "\xa0": "~",
    "\u2009": r"\,",
    "\u202f": r"\,",
}
_GREEK_ACCENTS = {"\u0301": r"\acute", "\u0308": r"\ddot"}
_MARKS = {"\u0302": r"\hat", "\u0304": r"\bar"}
# What the T1, T2A and TS1 fonts hold, whichever of the first two is in force.
_IN_FONTS = re.compile(
    "[ -~¡-¬®-°´-¸º-ÏÑ-Ýß-ïñ-ýÿĀ-ďĒ-ĥĨ-ıĴ-ķĹ-ľŁ-ňŌ-ťŨ-žȘ-țЁ-ЌЎ-яё-ќў-џҐ-ғҖ-қҢңҮ-ҳҺһӘәӨө–—‘’“”„•…‰€№™]"
)
_LIGATURE = re.compile(r"([-<>,'])(?=\1)")
_CHARACTER = re.compile(".[\u0302\u0304]?", re.DOTALL)
_BREAKABLE_WORD = re.compile(r"(\S{25,})")
_PIECE_OF_WORD = re.compile(".{1,8}")

GLYPH = r"""% A character outside TeX's own fonts: itself if XeLaTeX finds a font for it, else its code.
\providecommand{\glyph}[1]{\ifdefined\IfFontExistsTF
  \def\found{[U+#1]}\def\try##1{\IfFontExistsTF{##1}{\setbox0\hbox{\fontspec{##1}\xdef\has{\iffontchar
    \font"#1 1\else0\fi}}\if1\has\def\found{{\fontspec{##1}\symbol{"#1}}}\fi}{}}%
  \try{Arial Unicode MS}\try{Noto Serif CJK SC}\try{DejaVu Sans}\found\else[U+#1]\fi}"""


def escaped(text: str) -> str:
    source = "".join(map(_character, _CHARACTER.findall(unicodedata.normalize("NFC", text))))
    return _LIGATURE.sub(r"\1{}", source)


def breakable(text: str) -> str:
    """`escaped`, with leave to break inside a word too long for a narrow column."""
    words = _BREAKABLE_WORD.split(text)
    for index in range(1, len(words), 2):
        pieces = _PIECE_OF_WORD.findall(words[index])
        words[index] = r"\allowbreak{}".join(map(escaped, pieces))
    return "".join(word if index % 2 else escaped(word) for index, word in enumerate(words))


def _character(char: str) -> str:
    if len(char) > 1:
        base = MATH.get(char[0], char[0])
        known = char[0] in GREEK or (char[0].isascii() and char[0].isalpha())
        return rf"\ensuremath{{{_MARKS[char[1]]}{{{base}}}}}" if known else "".join(map(_character, char))
    if char in _SPECIAL:
        return _SPECIAL[char]
    if _IN_FONTS.match(char):
        return char
    if char in MATH:
        return rf"\ensuremath{{{MATH[char]}}}"
    kind, plain = unicodedata.decomposition(char).partition(" ")[0], unicodedata.normalize("NFKC", char)
    if kind in ("<super>", "<sub>"):
        return rf"\text{kind[1:-1]}script{{{escaped(plain)}}}"
    parts = unicodedata.normalize("NFD", char)
    letter, accent = parts[0], parts[1:]
    if letter in MATH and accent in _GREEK_ACCENTS:
        return rf"\ensuremath{{{_GREEK_ACCENTS[accent]}{{{MATH[letter]}}}}}"
    if accent == "\u0304":
        return _character(parts)
    return escaped(plain) if plain != char else rf"\glyph{{{ord(char):04X}}}"
