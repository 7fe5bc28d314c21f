"""Which key of the catalogue a name stands for: R², sse, t_vertex, or the y of y(6)."""

from __future__ import annotations

import re
import unicodedata

import sympy

from exactfit.errors import OptionError
from exactfit.i18n import _
from exactfit.problem.points import Point, assignment, split_arguments
from exactfit.stats.catalogue import CATALOGUE
from exactfit.stats.statistics import Statistics
from exactfit.syntax.numerals import numeral_readings
from exactfit.syntax.words import closest, lookalike

SYNONYMS = {
    "r^2": "r2", "r²": "r2", "sse": "rss", "sst": "tss", "r2_adj": "adj_r2", "integral": "sum", "Σ": "sum",
    "s^2": "s2", "s²": "s2", "df": "df_resid", "δ": "delta",
    "r2_centred": "r2_centered", "r2_uncentred": "r2_uncentered",
    "x_vertex": "vertex_x", "y_vertex": "vertex_y", "x_infl": "inflection_x", "y_infl": "inflection_y",
}  # fmt: skip
_SLIP = 0.82  # likeness from which a word is another, mistyped


def key_of(stats: Statistics, head: str, inside: str | None) -> str:
    """y(6) is a prediction of y, also where the left side is ln y; x(y=3) is x from y."""
    word = head if head == "Σ" else head.lower()
    key = {**SYNONYMS, "chi2": stats.estimate.chi_squared}.get(word, word)
    if inside is None:
        return key if key in CATALOGUE else _landmark_key(stats, head) or key
    bare = unicodedata.normalize("NFC", unicodedata.normalize("NFD", head).replace("\u0302", "")).strip("` ")
    model, spellings = stats.model, {bare, lookalike(bare)}
    given = {each[0] for each in map(assignment, split_arguments(inside)) if each}
    takes_number = any(entry.is_of(int) or entry.is_of(Point) for entry in CATALOGUE.get(key, ()))
    is_free = key not in CATALOGUE or (not takes_number and bool(numeral_readings(inside)))  # T(50)
    if spellings & set(model.regressors) and (is_free or given & model.left.names.keys()):
        return "inverse"
    if model.left.expr in map(sympy.Symbol, spellings) and (is_free or given & set(model.regressors)):
        return "predict"
    if spellings & set(model.responses) and (is_free or given & set(model.regressors)):
        return "predict_original"
    return key


def _landmark_key(stats: Statistics, head: str) -> str | None:
    """As it is printed, in the model's own letters: t_vertex."""
    name, _mark, index = head.rpartition("_")
    axis = "x" if name in stats.model.regressors else "y" if name in stats.model.left.names else ""
    return SYNONYMS.get(f"{axis}_{index}")


def is_call(stats: Statistics, head: str, inside: str) -> bool:
    """Otherwise the brackets hold a factor or a function's argument. s(b) is never taken for s·b."""
    entries = CATALOGUE.get(key_of(stats, head, inside), ())
    return any(entry.takes != "nothing" or head not in stats.places for entry in entries)


def unknown_name(name: str, key: str) -> OptionError:
    """Short names and those that are not ours differ by a letter from another statistic, as Σxy from sxy."""
    spelt_out = {each for each in CATALOGUE.keys() - {"formula"} if re.fullmatch(r"[a-z]{5,}", each)}
    spelt_out |= CATALOGUE.keys() & {re.sub(r"(.)\1\1", r"\1\1", key)}  # a key held down
    if key.isascii() and key.isalpha() and (meant := closest(key, spelt_out, _SLIP)):
        return OptionError(_("There is no statistic {name}. Did you mean {meant}?", name=name, meant=meant))
    return unknown_statistic(name)


def unknown_statistic(name: str) -> OptionError:
    return OptionError(
        _("There is no statistic {name}. The names are listed in docs/statistics.md.", name=name)
    )
