"""The statistics that were asked for, worked out; a forecast comes with its intervals."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from exactfit.explain.derivation.calibration import calibration
from exactfit.explain.derivation.forecast import forecast
from exactfit.explain.derivation.influence import own_working
from exactfit.explain.derivation.propagation import Propagation
from exactfit.explain.derivation.worked import WorkedStatistics
from exactfit.explain.steps import Block, Content, Paragraph, Step, chain
from exactfit.i18n import Message, _, joined
from exactfit.stats.argument_kinds import Measurement
from exactfit.stats.catalogue import Estimand, Reference, Trait
from exactfit.stats.hypotheses import related, test_behind
from exactfit.stats.landmarks import LANDMARKS

_TITLES = {
    "calibration": _("From the response back to the variable"),
    "forecast": _("Forecast"),
    "propagation": _("Propagation of errors"),
    "asked": _("Further quantities"),
}


def _kind(name: Reference) -> str:
    if name.statistic.is_of(Measurement):
        return "calibration"
    if name.statistic.is_of(Estimand) and Trait.BY_ROW not in name.statistic.traits:  # not a robust error
        return "propagation"
    return "forecast" if name.key == "predict" else "asked"


def _with_parts(names: Iterable[Reference]) -> Iterator[Reference]:
    """A part of a formula is worked out before it, if it has a step of its own."""
    for name in names:
        yield from (part for part in _with_parts(name.parts) if _kind(part) != "asked")
        yield name


def asked_steps(worked: WorkedStatistics, names: Sequence[Reference], intervals: bool) -> list[Step]:
    earlier = [name for name in names if worked.has(name)]
    tests, in_tests = _tests(worked, names)
    wanted = dict.fromkeys(name for name in _with_parts(names) if name not in in_tests)
    propagation = Propagation(worked)

    def blocks(name: Reference, kind: str) -> list[Block]:
        if kind == "calibration":
            return calibration(worked, name, intervals and name in names)
        if kind == "forecast":
            return forecast(worked, replace(name.arguments[0], bare=False), intervals and name in names)
        return propagation.blocks(name) if kind == "propagation" else _further(worked, name, earlier)

    steps = (
        Step(kind, title, [block for name in wanted if _kind(name) == kind for block in blocks(name, kind)])
        for kind, title in _TITLES.items()
    )
    return [step for step in (*tests, *steps) if step.blocks]


def _tests(worked: WorkedStatistics, names: Sequence[Reference]) -> tuple[list[Step], set[Reference]]:
    """A step for each new test that states a hypothesis of its own, and the names that these settle."""
    steps, new = [], [name for name in names if not worked.has(name)]
    for name in new:
        test = test_behind(name)
        if test and test.null and worked.stats[name].defined and not worked.has(name):
            blocks = _further(worked, name.sibling(test.statistic))
            steps.append(Step("hypothesis", test.title, blocks))
    return steps, {name for name in new if worked.has(name)}


def _formula(worked: WorkedStatistics, name: Reference) -> list[Block]:
    sign = worked.sign(name)
    needed = (
        [Paragraph(_("For {formula} we need", formula=sign)), *blocks]
        if (blocks := worked.prepared(*name.parts))
        else []
    )
    result = chain(sign, worked.formatter.decimal(worked.stats[name]))
    conclusion = _("So {result}, approximately: it rests on the delta method.", result=result)
    return [
        *needed,
        Paragraph(_("We put the numbers into the formula:")),
        worked.chain(name),
        Paragraph(conclusion if name.has(Trait.APPROXIMATE) else _("So {result}.", result=result)),
    ]


def _further(worked: WorkedStatistics, name: Reference, earlier: Collection[Reference] = ()) -> list[Block]:
    """What has a working of its own comes first; a test or a conclusion closes."""
    if not worked.stats[name].defined:
        return [worked.missing(name)]
    test = test_behind(name)
    if name in earlier and (not test or worked.has(related(test.p, name.arguments))):
        found = _("As found above, {value}.", value=worked.stated(name))
        return [Paragraph(found), *([] if test else worked.concluded(name))]
    sources = worked.sources(name)
    blocks = [block for part in sources for block in own_working(worked, part)]
    if name.key == "formula":
        return [*blocks, *_formula(worked, name)]
    if test and name.key == test.statistic:
        return [*blocks, *worked.tested(test, *name.arguments)]
    if not (name in sources and worked.has(name)):
        blocks += _from_ingredients(worked, name)
    return [*blocks, *worked.concluded(name)]


def _called(statement: Content, name: Reference) -> Message:
    """Inside a sentence, where Russian puts the label first."""
    return _("{sign} ({label})", sign=statement, label=name.label)


def _landmark(worked: WorkedStatistics, name: Reference) -> list[Block]:
    assert name.statistic.in_coefficients is not None
    formula = name.statistic.in_coefficients(worked.stats)
    found = dict(formula.ingredients)
    return [
        *(block for part in found.values() if not worked.has(part) for block in _landmark(worked, part)),
        Paragraph(_("We find {wanted}:", wanted=_called(worked.sign(name), name))),
        worked.from_coefficients(name, formula.typed, found),
    ]


def _from_ingredients(worked: WorkedStatistics, name: Reference) -> list[Block]:
    if name.statistic in LANDMARKS and worked.parameters():
        return [] if worked.has(name) else _landmark(worked, name)
    if worked.stats.definition(name).formula is None:
        return [Paragraph(_("We find {wanted}.", wanted=_called(worked.chain(name), name)))]
    wanted = _called(worked.sign(name), name)
    ingredients = worked.stats.definition(name).ingredients.values()
    if given := [_called(worked.chain(part), part) for part in worked.sources(*ingredients)]:
        return worked.introduced(
            _("From {given} we find {wanted}:", given=joined(given), wanted=wanted), name
        )
    return worked.introduced(_("We find {wanted}:", wanted=wanted), name)
