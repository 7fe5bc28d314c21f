"""The points that a text speaks of: "at x = 1990", which a prediction near it then belongs to."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from exactfit.errors import ExactFitError, ModelError
from exactfit.i18n import _
from exactfit.stats import Statistics
from exactfit.stats.aliases import folded
from exactfit.stats.catalogue import quoted
from exactfit.stats.statistics import once_per_fit
from exactfit.syntax.numerals import numeral_readings
from exactfit.syntax.printing import plain
from exactfit.verify.naming import claim_named, forecast_claim
from exactfit.verify.text import wording
from exactfit.verify.text.statements import Statement
from exactfit.verify.text.subjects import Subject, subject_of

_PUT_IN = re.compile(r"[\d.,]\s*(?:[·×*⋅]\s*\(?|\()([-−–]?[\d.,]+)\)?")  # the 6 of 4.9 + 1.7(6)


class Assignment(NamedTuple):
    variable: str
    value: str
    is_condition: bool  # it follows "at", "when" or «при»


@once_per_fit
def variable_called(stats: Statistics, name: str) -> str | None:
    """x, X and x₀ are the only regressor, and ŷ and yпр the response."""
    model, responses = stats.model, stats.model.responses
    if stats.problem.is_system or name in stats.places or len(name) > 40:
        return None
    usual = {f"x{place}": each for place, each in enumerate(model.regressors, 1)}
    usual |= {"x": model.regressors[0]} if len(model.regressors) == 1 else {}
    usual |= {"y": responses[0]} if len(responses) == 1 else {}
    bare = re.sub(r"\u0302|[-_ ]?hat$|['′`]", "", name.replace("ŷ", "y").replace("Ŷ", "y"))
    for each in (bare, wording.MARK_OF_POINT.sub("", bare)):
        if each in model.variables:
            return each
        caseless = {folded(own).lower(): own for own in model.variables if len(own) > 1 or own in "xXyY"}
        if found := (usual | caseless).get(folded(each).lower()):
            return found
    return None


def setting_in(stats: Statistics, statement: Statement) -> Assignment | None:
    """x = 1990, or xp = 1.1·85 = 93.5."""
    terms, is_condition = statement.terms, bool(wording.CONDITION.search(statement.lead))
    if len(terms) < 2 or statement.signs[0] != "=" or len(statement.listed) > 1:
        return None
    if not is_condition and (statement.in_words or wording.GOVERNS.search(statement.lead)):  # the sum of x is
        return None
    variable, value = variable_called(stats, terms[0].text), terms[-1]
    if is_condition and len(terms) > 2 and numeral_readings(terms[1].text):  # for x = 6 is 15.1
        value = terms[1]
    number = re.sub(r"\s*(?<![\d.][eE])[^\W\d]+$", "", value.text)
    return Assignment(variable, number, is_condition) if variable and numeral_readings(number) else None


def _point_put_in(stats: Statistics, statement: Statement) -> str | None:
    found = {each for term in statement.terms[1:-1] for each in _PUT_IN.findall(term.text)}
    is_one = len(found) == len(stats.model.regressors) == 1
    return f"{quoted(stats.model.regressors[0])}={found.pop()}" if is_one else None


def points_of(stats: Statistics, found: Sequence[Statement]) -> list[dict[str, str]]:
    """For each statement, the settings that hold there. A sentence may give them after its prediction."""
    settings = [setting_in(stats, each) for each in found]
    sentences: dict[int, list[int]] = defaultdict(list)
    for index, statement in enumerate(found):
        sentences[statement.sentence].append(index)
    holding: dict[str, str] = {}
    points: list[dict[str, str]] = []
    for indices in sentences.values():
        own = [(index, each) for index in indices if (each := settings[index])]
        measured = any(each.is_condition and each.variable not in stats.model.regressors for _at, each in own)
        given = {at: each for at, each in own if (each.variable in stats.model.regressors) != measured}
        asked = [at for at in indices if at not in given and (settings[at] or _is_forecast(found[at]))]
        if measured:
            holding = {}
        follows = bool(given and asked) and asked[0] < min(given)
        at_each: dict[int, dict[str, str]] = {}
        running = dict(holding)
        for index in reversed(indices) if follows else indices:
            if setting := given.get(index):
                running = {**running, setting.variable: setting.value}
            at_each[index] = running
        points += [at_each[index] for index in indices]
        holding = {} if measured else holding | {each.variable: each.value for each in given.values()}
    return points


def _is_forecast(statement: Statement) -> bool:
    return bool(wording.PREDICTION.search(f"{statement.lead} {statement.terms[0].text}"))


def point_text(settings: dict[str, str]) -> str | None:
    return "; ".join(f"{quoted(name)}={value}" for name, value in settings.items()) or None


def subject_at(stats: Statistics, statement: Statement, name: str, settings: dict[str, str]) -> Subject:
    """What the statement is about, where these settings hold. `name` is its first term, in our letters."""
    first, point = statement.terms[0], point_text(settings)
    lead = [each.text for each in statement.words]
    words, phrase = [*lead, name], " ".join([*lead, first.text])
    if point and _is_transformed_response(stats, first.text):
        return Subject(claim_named(stats, f"predict({point})"), 0)
    variable = None if wording.GOVERNS.search(statement.lead) else variable_called(stats, first.text)
    is_forecast = wording.PREDICTION.search(phrase) and not wording.OF_ERROR.search(phrase)
    if is_forecast and numeral_readings(first.text) and wording.CONDITION.search(statement.lead):
        return Subject(forecast_claim(stats, first.text), 0)  # the forecast for 1990 is
    try:
        subject = subject_of(stats, words, point)
        if not variable or subject.words or not (point or statement.terms[2:]):
            return subject
    except ExactFitError:
        if not (variable or (is_forecast and (statement.in_words or first.text.islower()))):
            raise
    if variable in stats.model.regressors and point and variable not in settings:
        return Subject(claim_named(stats, f"{quoted(variable)}({point})"), 0)
    point = _point_put_in(stats, statement) or point
    if not point or variable in stats.model.regressors or wording.OF_ERROR.search(phrase):
        raise ModelError(_("It is not said at which point; write it as in y(6) = 15.1."))
    return Subject(forecast_claim(stats, point, first.text), 0)


def _is_transformed_response(stats: Statistics, text: str) -> bool:
    left = stats.model.left.typed
    return bool(stats.model.responses) and not left.is_Symbol and folded(text) == folded(plain(left))
