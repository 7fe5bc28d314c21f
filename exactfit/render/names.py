"""How the names of variables and functions are written."""

from __future__ import annotations

import re

from exactfit.i18n import current_language
from exactfit.render.boxes import MINUS, Box, Number, Operator, Script, Word, row

_GREEK_NAMES = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho varsigma sigma tau "
    "upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega "
    "epsilon phi vartheta"
)
GREEK = dict(zip("αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΥΦΨΩϵϕϑ", _GREEK_NAMES.split(), strict=True))  # TeX's names
# A column called pi must not pass for the number.
_SPELT = {name: letter for letter, name in GREEK.items() if name != "pi"} | {"epsilon": "ε", "phi": "φ"}

DELTA = Word("Δ", "italic")  # before a name, its difference

_LOGARITHMS = {"log": "ln", "log10": "lg"}
_RUSSIAN = {
    "tan": "tg",
    "cot": "ctg",
    "csc": "cosec",
    "sinh": "sh",
    "cosh": "ch",
    "tanh": "th",
    "coth": "cth",
}
_INVERTIBLE = {"sin", "cos", "sec", *_RUSSIAN}


def variable(name: str) -> Box:
    """b1 and b_1 as b₁, beta as β, y(t-1) as yₜ₋₁, a letter or f′ in italics, and anything else upright."""
    if re.match(r"Δ+[^\W\d_Δ](_?[0-9]+)?($|\()", name):
        return row(DELTA, variable(name[1:]))
    if lag := re.fullmatch(r"(.+)\((\w+)([-+])([0-9]+)\)", name):
        base, sign = variable(lag[1]), MINUS if lag[3] == "-" else Operator("+")
        time = row(variable(lag[2]), sign, Number(lag[4]))
        if isinstance(base, Script) and base.low:
            return Script(base.base, row(base.low, Operator(","), time))
        return Script(base, time)
    if (primed := re.fullmatch(r"([^\W\d_]+)('+)", name)) and len(
        letter := _SPELT.get(primed[1], primed[1])
    ) == 1:
        return Word(letter + primed[2], "italic")
    match = re.fullmatch(r"([^\W\d_]+)_?([0-9]+)", name)
    if lettered := re.fullmatch(r"([^\W\d_])_([^\W\d_]{1,3})", name):  # E_a and V_max
        return Script(variable(lettered[1]), variable(lettered[2]))
    stem = _SPELT.get(match[1], match[1]) if match else _SPELT.get(name, name)
    if len(stem) != 1 or not stem.isalpha():
        return Word(name)
    return Script(Word(stem, "italic"), Number(match[2])) if match else Word(stem, "italic")


def function(name: str) -> Box:
    """The name of a SymPy function as the books of the language in force write it."""
    russian = current_language() == "ru"
    if name == "log2" or (name == "log10" and not russian):
        return Script(Word("log", "function"), Number(name[3:]))
    prefix = ""
    if name.startswith("a") and name[1:] in _INVERTIBLE:
        prefix, name = "ar" if name.endswith("h") else "arc", name[1:]
    name = _RUSSIAN.get(name, name) if russian else name
    return Word(prefix + _LOGARITHMS.get(name, name), "function")
