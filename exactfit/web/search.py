"""Finding a statistic or a table by any part of a name that it goes by."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice

from exactfit.errors import ExactFitError
from exactfit.explain.signs import sign_of
from exactfit.explain.tables import TABLES
from exactfit.i18n import _, in_each_language
from exactfit.numbers.columns import Scaled
from exactfit.numbers.digits import terminating
from exactfit.stats import Statistics
from exactfit.stats.aliases import caseless, keys_called
from exactfit.stats.catalogue import CATALOGUE, OTHER_NAMES, Statistic, Trait, quoted
from exactfit.stats.names import read_reference
from exactfit.web.form import Form
from exactfit.web.markup import Html, markup, node, setter, typeset

_MOST_FOUND = 12
_MOST_SORTED = 1000
_SYNONYMS = {"interval": "limit", "band": "limit"}  # what the labels say instead
_MOST_OF_ONE = 4  # parameters or variables for which one statistic is offered


def _spellings(label: str) -> list[str]:
    return list(map(caseless, in_each_language(label)))


@cache
def _index() -> list[tuple[Statistic, list[str]]]:
    entries = [entry for key in CATALOGUE for entry in CATALOGUE[key] if Trait.OF_TEST not in entry.traits]
    others = {key: [caseless(name) for name, keys in OTHER_NAMES.items() if key in keys] for key in CATALOGUE}
    return [(each, [caseless(each.key), *_spellings(each.label), *others[each.key]]) for each in entries]


def _beyond(stats: Statistics, name: str) -> str:
    """A value to forecast at: one step past the largest."""
    column = stats.source.listed and stats.source.listed.data.columns.get(name)
    if (
        isinstance(column, Scaled)
        and len(column) <= _MOST_SORTED
        and len(values := sorted(set(column.cells()))) > 1
    ):
        return terminating(2 * values[-1] - values[-2]) or "110%"
    return "110%"


def _names(stats: Statistics, entry: Statistic) -> list[str]:
    """The statistic with each of the arguments that this fit suggests. A point can then be edited."""
    variables = list(map(quoted, stats.model.regressors))
    arguments = {
        "nothing": [""],
        "parameter": [quoted(parameter.name) for parameter in stats.model.parameters],
        "point": [", ".join(f"{quoted(name)}={_beyond(stats, name)}" for name in stats.model.regressors)],
        "two parameters": [",".join(quoted(each.name) for each in stats.model.parameters[:2])],
        "two formulas": [
            f"{name},{quoted(response)}" for name in variables for response in stats.model.left.names
        ],
        "measurement": [f"{quoted(name)}=100%" for name in stats.model.left.names],
        **dict.fromkeys(("variable", "formula", "split"), variables),
        **dict.fromkeys(("index", "number"), ("1",)),
    }.get(entry.takes, ())
    return [f"{entry.key}({each})" if each else entry.key for each in list(arguments)[:_MOST_OF_ONE]]


def _candidates(stats: Statistics, query: str) -> Iterator[str]:
    yield query
    words, called = [caseless(word) for word in query.split()], keys_called(query)

    def rank(found: tuple[Statistic, list[str]]) -> tuple[bool, bool]:
        return found[0].key not in called, not any(name.startswith(words[0]) for name in found[1])

    matches = [
        (entry, names)
        for entry, names in _index()
        if all(any(word in name or _SYNONYMS.get(word, word) in name for name in names) for word in words)
    ]
    for entry, _known in sorted(matches, key=rank):
        yield from _names(stats, entry)


def _statistics(stats: Statistics, form: Form, query: str) -> Iterator[Html]:
    offered = set(form.lines("stats"))
    for name in _candidates(stats, query):
        with suppress(ExactFitError):  # it does not suit this fit
            reference = read_reference(stats, name)
            if not offered & {name, reference.name}:
                offered.add(reference.name)
                label = [
                    node("span.sign", typeset(sign_of(stats, reference))),
                    node("span", typeset(reference.label)),
                ]
                yield setter(
                    "button", label, {"stats": "\n".join([*form.lines("stats"), name]), "search": ""}
                )


def found(stats: Statistics, form: Form) -> Html:
    if not (query := form["search"].strip()):
        return Html()
    tables = (
        setter(
            "button",
            node("span", kind.title),
            {"tables": "\n".join([*form.lines("tables"), name]), "search": ""},
        )
        for name, kind in TABLES.items()
        if name not in form.lines("tables")
        and any(caseless(query) in each for each in (name, *_spellings(kind.title)))
    )
    buttons = [*tables, *islice(_statistics(stats, form, query), _MOST_FOUND)]
    return markup(buttons or node("p.note", _("Nothing by this name suits this fit.")))
