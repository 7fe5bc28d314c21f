"""What a name in a book may mean: slope, R-Sq(adj), s_b, Σxy, Fтабл, “standard error of the intercept”.

A statistic goes by its key, by its label and its sign in each language, and by what `also_called` lists.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache

import sympy

from exactfit.errors import ExactFitError
from exactfit.i18n import LANGUAGES, language, localised
from exactfit.model import LinearForm
from exactfit.problem.points import split_arguments
from exactfit.stats.calls import as_call
from exactfit.stats.catalogue import CATALOGUE, OTHER_NAMES, Reference, Trait, quoted, refer
from exactfit.stats.data_aliases import of_data
from exactfit.stats.names import read_reference
from exactfit.stats.propagation import is_renamed, named
from exactfit.stats.selection import has_original_scale
from exactfit.stats.statistics import Statistics, once_per_fit
from exactfit.syntax.latex import plain_text
from exactfit.syntax.printing import plain
from exactfit.syntax.words import lookalike

LONGEST_NAME = 120  # characters

_SLOPE = (
    "slope|gradient|slope coefficient|regression coefficient|slope of line|slope of regression line|"
    "наклон|угловой коэффициент|коэффициент наклона|коэффициент регрессии"
)
_INTERCEPT = (
    "intercept|y-intercept|y-int|constant|const|cons|constant term|"
    "свободный член|свободный коэффициент|константа|Y-пересечение"
)
_ENDING = re.compile(r"(?<=[а-я]{4})(?:[оеы]го|[оеы]му|[аяыи]ми|[иоыеаяую][йемхяюив]|[аяыиеоуюь])\b")
_FILLERS = re.compile(r"\b(?:the|of|for|для|при)\b(?=.)", re.IGNORECASE)
_CASELESS = 3  # letters from which capitals no longer tell names apart, as they do in δ and Δ


@lru_cache(4096)
def folded(name: str) -> str:
    """Without what differs from book to book: subscripts, spaces, brackets, articles and Russian endings."""
    text = re.sub(r"ᵢ|_i\b", "", name).replace("∑", "Σ").replace("−", "-").replace("ё", "е")
    text = _FILLERS.sub("", unicodedata.normalize("NFKC", text))
    text = re.sub(r"\w{5,}", lambda word: _ENDING.sub("", word[0].lower()), text)
    text = re.sub(r"(?<=\w\w) ?[-–—] ?(?=\w)|(?<=\w)[-–](?=\w\w)", "", text)
    return lookalike(re.sub(r"[\s_.,^(){}`'’]", "", text))


def caseless(name: str) -> str:
    return folded(name.lower().replace("σ", "Σ") if name.startswith("Σ") else name.lower())


@cache
def _keys_by_name() -> dict[str, list[str]]:
    """A step of one test has its name only where nothing else does."""
    CATALOGUE.complete()  # the rarer topics have other names too
    usual = [(name, key) for name, keys in OTHER_NAMES.items() for key in keys]
    of_tests: list[tuple[str, str]] = []
    for code in LANGUAGES:
        with language(code):
            for entry in (entry for entries in CATALOGUE.values() for entry in entries):
                letter, index, power = entry.sign.letter, localised(entry.sign.subscript), entry.sign.power
                label, raised = localised(entry.label), "2" if power == 2 else ""
                names = [label, label.partition(",")[0], entry.key]
                if letter:
                    names += [f"{letter}{raised} {index}", f"{letter} {index}{raised}"]
                (of_tests if Trait.OF_TEST in entry.traits else usual).extend((n, entry.key) for n in names)
    found: dict[str, list[str]] = {}
    for pairs in (usual, of_tests):
        taken = set(found)
        for name, key in pairs:
            spellings = {folded(name), caseless(name)} if len(folded(name)) >= _CASELESS else {folded(name)}
            for spelling in spellings - taken:
                if key not in found.setdefault(spelling, []):
                    found[spelling].append(key)
    return found


def _looked_up(name: str, known: dict[str, list[str]]) -> list[str]:
    return known.get(folded(name)) or (known.get(caseless(name), []) if len(name) >= _CASELESS else [])


def keys_called(name: str) -> list[str]:
    """The statistics that go by this name, with or without arguments."""
    return _looked_up(name, _keys_by_name())


@cache
def _keys_by_label() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for code in LANGUAGES:
        with language(code):
            for entry in (entry for entries in CATALOGUE.values() for entry in entries):
                found.setdefault(str(localised(entry.label)), []).append(entry.key)
    return found


def keys_labelled(label: str) -> list[str]:
    """Those that our outputs describe in just these words."""
    return _keys_by_label().get(label, [])


@once_per_fit
def terms_of(stats: Statistics) -> dict[str, sympy.Expr]:
    """What each parameter multiplies. In a fit that is not linear, only those that multiply data alone."""
    names = [parameter.name for parameter in stats.model.parameters]
    if isinstance(stats.scale, LinearForm):
        return dict(zip(names, stats.scale.terms, strict=True))
    slopes = zip(names, stats.scale.gradient, strict=True)
    return {name: term for name, term in slopes if not term.has(*stats.scale.coefficients)}


def slopes_of(stats: Statistics) -> list[str]:
    return [name for name, term in terms_of(stats).items() if not term.is_number]


def intercepts_of(stats: Statistics) -> list[str]:
    return [name for name, term in terms_of(stats).items() if term.is_number]


@once_per_fit
def _parameters_by_name(stats: Statistics) -> dict[str, list[str]]:
    """Their own names win over the letters that books use for any model."""
    slopes, intercepts = slopes_of(stats), intercepts_of(stats)
    found = {
        caseless(word): names
        for words, names in ((_SLOPE, slopes), (_INTERCEPT, intercepts))
        for word in words.split("|")
    }
    is_numbered = any(name[-1].isdigit() for name in stats.places)
    for letter in ("β", "β̂", "beta", *(() if is_numbered else ("b", "a", "b̂"))):
        found[folded(f"{letter}0")] = intercepts
        found |= {folded(f"{letter}{place}"): [name] for place, name in enumerate(slopes, 1)}
    if len(slopes) == 1:  # y = mx + c
        found |= {"m": slopes, "c": intercepts}
    for name in stats.places:
        found |= {folded(name[0] + hat + name[1:]): [name] for hat in ("\u0302", "")}
    return found


def is_intercept(name: str) -> bool:
    return caseless(name) in map(caseless, _INTERCEPT.split("|"))


def _parameters_called(stats: Statistics, name: str) -> list[str]:
    return _looked_up(name, _parameters_by_name(stats))


def _is_slope(name: str) -> bool:
    return name == "m" or caseless(name) in map(caseless, _SLOPE.split("|"))


def is_of_line(name: str) -> bool:
    return _is_slope(name) or is_intercept(name)


def _of_line(stats: Statistics, name: str) -> Iterator[str]:
    """Of the line that is fitted: the slope of a − b·x is −b, and that of T² = 4π²·l/g is 4π²/g.

    A constant may stand on the axis instead, so that of ln k = A − E/(R·T) may also be −E, or E.
    """
    look, scale = stats.model.look, stats.scale
    for each in slopes_of(stats) if _is_slope(name) else intercepts_of(stats) if is_intercept(name) else ():
        factor, meaning = look.split(terms_of(stats)[each])[0], stats.meaning(each)
        yield quoted(each) if factor == 1 and meaning.is_Symbol else plain(look.of(factor * meaning))
        has_constant = abs(factor) != 1 and meaning.is_Symbol
        if has_constant and factor.is_negative:
            yield f"-{quoted(each)}"
        keeps_sign = not factor.is_negative or (_is_slope(name) and scale.transformed)
        is_factor = is_intercept(name) and meaning.func is sympy.log  # a·e^(b·x) meets the axis at a
        if is_factor or (has_constant and keeps_sign):
            yield quoted(each)


def reference_for(stats: Statistics, name: str) -> list[Reference]:
    """By the catalogue's own keys: one, or none."""
    if name.strip("`") in stats.places:
        return [named(stats, name.strip("`"))]
    with suppress(ExactFitError):
        return [read_reference(stats, name)]
    return []


def _alone(stats: Statistics, key: str) -> Iterator[Reference]:
    """A bare t or Э is that of a slope."""
    kinds = {entry.takes for entry in CATALOGUE[key]}
    if "nothing" in kinds:
        yield refer(key)
    elif key == "partial_f_crit" and len(slopes_of(stats)) > 1:  # the same for any one term
        yield refer(key, slopes_of(stats)[0])
    elif "variable" in kinds:
        yield from (refer(key, sympy.Symbol(name)) for name in stats.model.regressors)
    elif key in ("se", "t", "p", "beta", "vif", "margin", "ci_low", "ci_high"):
        for name in slopes_of(stats) or stats.estimate.params:
            yield from reference_for(stats, f"{key}({quoted(name)})")


def _of_subject(stats: Statistics, key: str, subject: str, in_brackets: bool) -> list[Reference]:
    """The subject is a parameter, its term, a variable or a row; in brackets, any arguments."""
    entries = CATALOGUE[key]
    if any(entry.is_of(str) for entry in entries):
        names = _parameters_called(stats, subject)
        if not names and any(entry.sign.names in ("term", "response") for entry in entries):
            names = parameters_of_term(stats, subject)
        if names:
            of_line = [] if subject in stats.places else [*_of_line(stats, subject)]
            return [
                each
                for name in of_line or map(quoted, names)
                for each in reference_for(stats, f"{key}({name})")
            ]
    regressors = stats.model.regressors
    if key == "elasticity" and not in_brackets and subject in map(str, range(1, len(regressors) + 1)):  # Э₂
        return reference_for(stats, f"{key}({quoted(regressors[int(subject) - 1])})")
    if key == "leverage" and not in_brackets and (twice := re.fullmatch(r"([0-9]{1,6}),?\1", subject)):  # h₁₁
        return [refer(key, int(twice[1])), *reference_for(stats, f"{key}({subject})")]
    is_variable = lookalike(subject) in stats.model.variables or subject in stats.model.variables
    if any(
        (entry.takes != "nothing" and (in_brackets or (subject.isdigit() and entry.is_of(int))))
        or (is_variable and entry.takes in ("variable", "formula"))
        for entry in entries
    ):
        return reference_for(stats, f"{key}({subject})")
    return []


def parameters_of_term(stats: Statistics, text: str) -> list[str]:
    return [name for name, term in terms_of(stats).items() if folded(plain(term)) == folded(text)]


def _of_several(stats: Statistics, key: str, subjects: list[str]) -> list[Reference]:
    """The subscripts of r_(part,y,x) or c_ab: parameters or their terms, perhaps after the response."""
    names_response = any(entry.sign.names == "response" for entry in CATALOGUE[key])
    if names_response and folded(subjects[0]) == folded(plain(stats.scale.response)):
        subjects = subjects[1:]
    names = [[each] if each in stats.places else parameters_of_term(stats, each) for each in subjects]
    arguments = [quoted(found[0]) if found else each for found, each in zip(names, subjects, strict=True)]
    if CATALOGUE[key][0].is_of(int) and all(each.isdecimal() for each in subjects):
        return reference_for(stats, f"{key}({','.join(subjects)})")
    if all(names):
        return reference_for(stats, f"{key}({','.join(arguments)})" if arguments else key)
    return []


def _subscripted(stats: Statistics, name: str, keys: Sequence[str] | None = None) -> list[Reference]:
    """As our outputs write several subscripts. The first may be a part of the sign."""
    if not (match := re.fullmatch(r"([^_()]+)_(?:\((.+)\)|(\w\w+))", name)):
        return []
    first, *rest = [each.strip() for each in re.split("[,;]", match[2])] if match[2] else list(match[3])
    for head, subjects in ((match[1], [first, *rest]), (f"{match[1]} {first}", rest)):
        called = [key for key in keys_called(head) if subjects and (keys is None or key in keys)]
        if found := [each for key in called for each in _of_several(stats, key, subjects)]:
            return found
    return []


def meanings_as(stats: Statistics, name: str, keys: Sequence[str]) -> list[Reference]:
    """For a sign that is known to be of one of these statistics."""
    found = [each for each in meanings_of(stats, name) if each.key in keys] or _subscripted(stats, name, keys)
    call = re.fullmatch(r"[^()]+(\(.+\))", name)
    for key in () if found else dict.fromkeys(keys):
        listed = call and _of_several(stats, key, split_arguments(call[1][1:-1]))
        found += listed or reference_for(stats, key + (call[1] if call else ""))
    return found


def _composed(stats: Statistics, name: str) -> Iterator[Reference]:
    """s_b, tb, se_HC1(b), “standard error of the slope” and “slope standard error”."""
    text = unicodedata.normalize("NFKC", name)
    if "," in name and (several := _subscripted(stats, name)):
        yield from several
        return
    if limit := re.fullmatch(r"(.+)_(?:(ниж)|верх)", name):
        yield from reference_for(stats, f"{'ci_low' if limit[2] else 'ci_high'}({limit[1]})")
        return
    if call := re.fullmatch(r"([^()]+?)_?\((.+)\)", name):
        for key in keys_called(call[1]):
            if key not in ("observed", "fitted") or len(call[1]) > 2:  # y(6) is not the sixth y
                yield from _of_subject(stats, key, call[2], True)
        return
    for cut in range(1, len(text)):
        head, subject = text[:cut], text[cut:].strip("_ ")
        if subject and head[-1] not in "_ " and not (head[-1] + text[cut]).isdigit():
            for key in keys_called(head):
                yield from _of_subject(stats, key, _FILLERS.sub("", subject).strip(), False)
        if text[cut] in " _" and len(head) >= _CASELESS and _parameters_called(stats, head):
            for key in keys_called(subject):
                yield from _of_subject(stats, key, head, False)


def _on_either_scale(stats: Statistics, reference: Reference) -> Iterator[Reference]:
    yield reference
    if not reference.arguments and f"{reference.key}_original" in CATALOGUE and has_original_scale(stats):
        yield refer(f"{reference.key}_original")
    elif reference.key == "predict" and stats.model.responses and not stats.model.left.expr.is_Symbol:
        yield reference.sibling("predict_original")
    elif reference.key == "param" and is_renamed(stats, *reference.arguments):
        yield reference.sibling("coef")


@once_per_fit
def _meanings(stats: Statistics, name: str) -> tuple[Reference, ...]:
    call = as_call(name)
    is_formula = not re.search(r"\w\s+\w", re.sub(r"\(.*\)|`.*`", "", name))
    own = reference_for(stats, name) if is_formula or re.match(r"l[nog]+ ", name) else []
    CATALOGUE.complete()
    is_key = call[0] in CATALOGUE if call else name in CATALOGUE and name not in OTHER_NAMES
    if own and (is_key or name in stats.places):
        return tuple(own)
    if (axis := re.fullmatch(r"(\w+)[- ]intercept", name)) and axis[1] in stats.model.variables:
        return (refer("zero"),) if axis[1] in stats.model.regressors else _meanings(stats, "intercept")
    parameters = [named(stats, each) for each in _parameters_called(stats, name)]
    if of_line := [*_of_line(stats, name)]:
        parameters = [each for formula in of_line for each in reference_for(stats, formula)]
    elif (
        re.fullmatch(r"β[1-9]", folded(name))
        and len(slopes_of(stats)) > 1
        and not any("β" in each or "beta" in each for each in stats.places)
    ):
        parameters += [refer("beta", each) for each in _parameters_called(stats, name)]
    if parameters and len(folded(name)) < _CASELESS:
        return tuple(parameters)
    found = parameters or [each for key in keys_called(name) for each in _alone(stats, key)]
    terms = [terms_of(stats)[each] for each in slopes_of(stats)]
    found = found or [*of_data(stats, name, terms)] or [*_composed(stats, name)] or _subscripted(stats, name)
    found = [*found, *own] if found and own and own[0].key == "formula" else [*own, *found]
    return tuple(dict.fromkeys(each for first in found for each in _on_either_scale(stats, first)))


def meanings_of(stats: Statistics, name: str) -> list[Reference]:
    """The likeliest first; none for an unknown name. A parameter and a catalogue's key have only their own."""
    name = plain_text(name).strip()
    return list(_meanings(stats, str(name))) if 0 < len(name) <= LONGEST_NAME else []
