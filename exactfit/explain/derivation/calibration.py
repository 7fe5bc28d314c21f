"""x from a measured y, worked out: the solutions, and for each its error and its interval."""

from __future__ import annotations

from dataclasses import replace

from exactfit.explain import formulas as f
from exactfit.explain.derivation.forecast import computed_cells
from exactfit.explain.derivation.influence import leverage_at
from exactfit.explain.derivation.letters import Relettering
from exactfit.explain.derivation.propagation import confidence_limits
from exactfit.explain.derivation.worked import WorkedStatistics
from exactfit.explain.remarks import extrapolation_remarks
from exactfit.explain.signs import response_sign
from exactfit.explain.steps import Block, Chain, Paragraph, equation, listed, paragraph
from exactfit.i18n import Message, _, ngettext
from exactfit.numbers.functions import Switch
from exactfit.stats.argument_kinds import Measurement
from exactfit.stats.calibration import chosen, data_range, found_point, is_outside, solutions
from exactfit.stats.catalogue import Reference, refer
from exactfit.stats.predictions import cell_values, point_values


def calibration(worked: WorkedStatistics, name: Reference, intervals: bool) -> list[Block]:
    """Whichever statistic of a measurement is asked for, the whole calculation is shown, once."""
    stats, (measured,) = worked.stats, name.arguments
    found, error, count = (refer(key, measured) for key in ("inverse", "se_inverse", "inverse_count"))
    whole = replace(measured, solution=None, repeats=1)
    blocks: list[Block] = []
    if stats[count].defined and not worked.has(("inverse_count", whole)):
        worked.mark(("inverse_count", whole))
        blocks += _equation(worked, measured)
    if name.key in ("inverse_count", "repeats") and stats[name].defined:
        return blocks
    if not stats[found].defined:
        return [*blocks, *_missing(worked, found)]
    if not worked.has(found):
        blocks += [*_solution(worked, measured), *paragraph(extrapolation_remarks(stats, found))]
    if name.key == "inverse" and not (intervals and stats[error].defined and not stats[error].from_symbols):
        return blocks
    if not stats[error].defined:
        return [*blocks, *_missing(worked, error)]
    return blocks if worked.has(error) else [*blocks, *_briefly(worked, measured, _error(worked, measured))]


def _missing(worked: WorkedStatistics, name: Reference) -> list[Block]:
    if worked.has(name):
        return []
    worked.mark(name)
    return [worked.missing(name)]


def _briefly(worked: WorkedStatistics, measured: Measurement, blocks: list[Block]) -> list[Block]:
    """With x̂ for x̂(y=0.3, m=3)."""
    sign = worked.sign(("inverse", measured))
    letter, with_readings = sign.parts[0], worked.sign(("se_inverse", measured)).parts[1]
    shortened = Relettering(worked.stats.problem, {}, {sign: letter, with_readings: letter})
    return [
        Paragraph(_("For its error, we write {letter} for {sign}.", letter=letter, sign=sign)),
        *shortened(blocks),
    ]


def _equation(worked: WorkedStatistics, measured: Measurement) -> list[Block]:
    stats, x = worked.stats, measured.unknown
    given = listed(worked.sign(("inverse", measured)).parts[1:])
    blocks = computed_cells(worked, measured.point)
    if not (parameters := worked.parameters()):
        return [
            *blocks,
            Paragraph(
                _("We find the {x} at which the fitted equation holds with {given}.", x=x, given=given)
            ),
        ]
    numbers = worked.formatter.decimal_by_sign(cell_values(stats, measured.point))
    sides = (f.replaced(side.typed, parameters) for side in (stats.model.right, stats.model.left))
    blocks += [
        Paragraph(_("To find {x}, we put {given} into the fitted equation:", x=x, given=given)),
        equation(*(worked.substituted(side, numbers) for side in sides)),
    ]
    return [*blocks, *paragraph(_how_many(worked, measured))]


def _how_many(worked: WorkedStatistics, measured: Measurement) -> list[Message]:
    """Nothing for a line, where it goes without saying."""
    stats, x = worked.stats, measured.unknown
    roots, ends = solutions(stats, measured), data_range(stats, x)
    is_line = not stats.scale.residual.diff(x).has(x)
    if not roots or (len(roots) == 1 and (is_line or is_outside(stats, x, roots[0].value))):
        return []
    if ends is None:
        return [ngettext("It has {n} solution.", "It has {n} solutions.", len(roots))]
    sentence = ngettext(
        "Within the range of the data, from {low} to {high}, it has {n} solution.",
        "Within the range of the data, from {low} to {high}, it has {n} solutions.",
        len(roots),
        low=worked.formatter.decimal(ends[0]),
        high=worked.formatter.decimal(ends[1]),
    )
    return [sentence]


def _solution(worked: WorkedStatistics, measured: Measurement) -> list[Block]:
    stats, found = worked.stats, refer("inverse", measured)
    formula = chosen(stats, measured).formula
    if formula is None:
        sentence = _("Solving it numerically, with the digits proved by interval arithmetic, we get")
        return [Paragraph(sentence), worked.stated(found)]
    number = measured.solution
    sentence = _("Solution {number} is", number=number) if number else _("Hence")
    return [
        Paragraph(sentence),
        worked.from_coefficients(found, formula, {}, cell_values(stats, measured.point)),
    ]


def _slope(worked: WorkedStatistics, name: Reference, measured: Measurement) -> Chain:
    stats, x = worked.stats, measured.unknown
    formula = -stats.scale.residual.diff(x)
    if stats.problem.comparisons or formula.has(Switch):
        return worked.stated(name)
    return worked.from_coefficients(
        name, formula, {x: ("inverse", measured)}, cell_values(stats, measured.point)
    )


def _error(worked: WorkedStatistics, measured: Measurement) -> list[Block]:
    stats, point = worked.stats, found_point(measured)
    slope, leverage, weight = (refer(key, point) for key in ("slope_at", "leverage", "weight"))
    keys = ("inverse", "repeats", "se_inverse", "margin_inverse", "inverse_low", "inverse_high")
    found, repeats, error, margin, low, high = (refer(key, measured) for key in keys)
    worked.call_point(leverage, worked.sign(found))
    blocks = worked.residual_variance()
    *needed, variance = leverage_at(
        worked, leverage, point_values(stats, point), {measured.unknown: worked.sign(found)}
    )
    if needed:
        blocks += [Paragraph(_("For {formula} we need", formula=worked.sign(error))), *needed]
    if stats.scale.transformed:
        sentence = _(
            "The errors are those of {response}. On that scale the slope there is",
            response=response_sign(stats),
        )
    else:
        sentence = _("The slope there is")
    blocks += [
        Paragraph(sentence),
        _slope(worked, slope, measured),
        Paragraph(_("and the variance of the fitted value, in units of the residual variance, is")),
        variance,
    ]
    sentences = [_("The number of readings of the sample is {m}.", m=worked.stated(repeats))]
    if stats.source.weight != 1:
        sentences.append(_("Each has the weight {w}.", w=worked.stated(weight)))
    sentences.append(_("Their error and that of the curve, divided by the slope, give the standard error:"))
    return [
        *blocks,
        *paragraph(sentences),
        worked.chain(error),
        *confidence_limits(worked, measured.unknown, margin, low, high),
    ]
