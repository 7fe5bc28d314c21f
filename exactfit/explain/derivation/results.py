"""The close of a laboratory report: each quantity found, with its error and its unit."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import sympy

from exactfit.explain import formulas as f
from exactfit.explain.derivation.asked import asked_steps
from exactfit.explain.derivation.base import Derivation
from exactfit.explain.derivation.laboratory import side_by_side
from exactfit.explain.derivation.propagation import Propagation
from exactfit.explain.display import decimals
from exactfit.explain.measured import digits_within, measured
from exactfit.explain.signs import coefficient_sign, sign_of
from exactfit.explain.steps import (
    Block,
    Chain,
    Chains,
    Paragraph,
    Step,
    chain,
    listed,
    paragraph,
)
from exactfit.explain.units import Units, followed_by
from exactfit.i18n import Message, _
from exactfit.numbers.value import Value
from exactfit.stats.argument_kinds import Measurement
from exactfit.stats.catalogue import Reference, Trait, refer
from exactfit.stats.coefficients import is_tied
from exactfit.stats.names import read_formula
from exactfit.stats.propagation import estimand, is_renamed, lone
from exactfit.syntax.printing import plain

_RELATIVE_DIGITS = 2
_WIDE = 30  # percent


class _Quantity(NamedTuple):
    name: Reference
    error: Reference  # its standard error
    sign: f.Formula
    lead: Message | None = None  # where it was found, if that is at a point


def _is_formula(name: Reference) -> bool:
    is_formula = name.key == "formula" and name.arguments[0].in_parameters and bool(name.parts)
    return is_formula or name.key == "coef"


def further_steps(derivation: Derivation) -> list[Step]:
    """A formula in the parameters is left for the result."""
    names = [name for name in derivation.asked if not (_is_formula(name) and derivation.shows("result"))]
    return asked_steps(derivation.worked, names, intervals=derivation.detail != "brief")


def _parameters(derivation: Derivation) -> list[_Quantity]:
    """And the formulas in them that were asked for."""
    stats, found = derivation.stats, []
    for name in stats.estimate.params:
        subject = lone(stats, name) if is_renamed(stats, name) else name
        found.append(_Quantity(refer("param", name), refer("se", subject), sympy.Symbol(name)))
    for name in filter(_is_formula, derivation.asked):
        if name.key == "coef":  # which may be asked for as its formula, such as h·f0
            name = refer("formula", read_formula(stats, plain(stats.meaning(*name.arguments))))
        error = refer("se", estimand(stats, name.arguments[0]))
        found.append(_Quantity(name, error, derivation.worked.sign(name)))
    return found


def _readings(derivation: Derivation) -> list[_Quantity]:
    """What is read off the curve: x from a measured y, and forecasts."""
    stats, found = derivation.stats, {}
    for asked in derivation.asked:
        if asked.statistic.is_of(Measurement) and asked.key not in ("inverse_count", "repeats"):
            name, error = asked.sibling("inverse"), asked.sibling("se_inverse")
            given = listed(sign_of(stats, error).parts[1].parts[1:])
            sign, lead = name.arguments[0].unknown, _("From the measured {given}:", given=given)
        elif asked.key == "predict":
            name, sign = refer("predict", replace(asked.arguments[0], bare=False)), stats.model.left.typed
            error, point = name.sibling("se_pred"), listed(sign_of(stats, name).parts[1:])
            lead = _("The forecast of one new measurement at {point}:", point=point)
            if not stats[error].defined:  # as when the weight of that measurement is not known
                error, lead = name.sibling("se_mean"), _("The curve at {point}:", point=point)
        else:
            continue
        if stats[name].defined:  # else its own step has said why not
            found[name] = _Quantity(name, error, sign, lead)
    return list(found.values())


def _margin(derivation: Derivation, quantity: _Quantity) -> Value:
    stats, error = derivation.stats, quantity.error
    if error.key == "se" or not stats[error].defined:
        return stats[error.sibling("margin") if error.key == "se" else error]
    return stats["t_crit"] * stats[error]


def _is_on_other_scale(derivation: Derivation, quantity: _Quantity) -> bool:
    """Its error is that of ln y or the like, so it has limits in place of a margin."""
    return quantity.name.key == "predict" and derivation.stats.scale.transformed


def result_steps(derivation: Derivation) -> list[Step]:
    quantities = [*_parameters(derivation), *_readings(derivation)]
    errors = _errors(derivation, quantities)
    results: list[Block] = []
    without_error: dict[str, list[f.Formula]] = {}
    leads: list[Message] = []
    for each in quantities:
        if each.lead and each.lead not in leads[-1:]:  # two solutions share one
            leads.append(each.lead)
            results.append(Paragraph(each.lead))
        value, margin = derivation.stats[each.name], _margin(derivation, each)
        if not value.defined:
            results.append(derivation.worked.missing(each.name))
        elif margin.sign() == 1 and not value.from_symbols:
            results += _result(derivation, each, margin)
        else:
            found = chain(each.sign, decimals(value, derivation.digits))
            results.append(Paragraph(followed_by(found, Units(derivation.problem).of(each.sign))))
            without_error.setdefault(_why_no_error(margin), []).append(each.sign)
    results += paragraph(
        [
            _(
                "No error is estimated for {names}, because {reason}.",
                names=listed(dict.fromkeys(names)),
                reason=reason,
            )
            for reason, names in without_error.items()
        ]
    )
    if not any(map(derivation.shows, ("check", "answer", "estimator"))):  # those say it themselves
        results.append(Paragraph(derivation.assurance))
    return [Step("errors", _("The errors of the result"), errors), Step("result", _("Result"), results)]


def _why_no_error(margin: Value) -> str:
    if margin.reason:
        return margin.reason
    return _("the model fits the data exactly") if margin.is_zero() else _("the residuals depend on a symbol")


def _errors(derivation: Derivation, quantities: list[_Quantity]) -> list[Block]:
    stats, worked = derivation.stats, derivation.worked
    propagation, blocks = Propagation(worked, in_letters=True), list[Block]()
    for _name, error, sign, lead in quantities:
        if (
            not lead
            and stats[error].defined
            and not isinstance(error.arguments[0], str)
            and not worked.has(error)
        ):
            sentence = (
                _("The error of {name} follows, to first order, from the law of propagation:", name=sign)
                if error.has(Trait.APPROXIMATE)
                else _("The error of {name} follows from the law of propagation:", name=sign)
            )
            blocks += [Paragraph(sentence), *side_by_side(propagation.blocks(error))]
    uncertain = [
        each
        for each in quantities
        if _margin(derivation, each).sign() == 1 and not _is_on_other_scale(derivation, each)
    ]
    if not uncertain:
        return blocks
    worked.mark("t_crit", *(each.error for each in uncertain))
    sentence = _(
        "For the confidence {level} and {freedom} degrees of freedom, Student's coefficient is {t}. "
        "The errors of the result are",
        level=_confidence(derivation),
        freedom=worked.number("df_resid"),
        t=worked.stated("t_crit"),
    )
    return [*blocks, Paragraph(sentence), Chains([_margin_chain(derivation, each) for each in uncertain])]


def _margin_sign(derivation: Derivation, quantity: _Quantity) -> f.Formula:
    if quantity.lead:
        return f.sub("Δ", quantity.sign)
    return derivation.worked.sign(quantity.error.sibling("margin"))


def _margin_chain(derivation: Derivation, quantity: _Quantity) -> Chain:
    worked = derivation.worked
    if not quantity.lead:
        return worked.chain(quantity.error.sibling("margin"))
    known = worked.known("t_crit", quantity.error)
    formula = f.product(*known)
    numbers = f.substituted(formula, worked.formatter.decimal_by_sign(known))
    sign, margin = _margin_sign(derivation, quantity), _margin(derivation, quantity)
    return worked.formatter.calculation(sign, formula, numbers, result=margin)


def _confidence(derivation: Derivation) -> f.Formula:
    return f.setting(derivation.notation.symbol("P", "γ"), decimals(Value.of(1 - derivation.stats.alpha)))


def _result(derivation: Derivation, quantity: _Quantity, margin: Value) -> list[Block]:
    if _is_on_other_scale(derivation, quantity):
        return _between_limits(derivation, quantity)
    value, sign = derivation.stats[quantity.name], quantity.sign
    stated = Chain(
        (sign, measured(value, margin, Units(derivation.problem).of(quantity.sign), _confidence(derivation))),
        ("=",),
    )
    limits = _own_limits(derivation, quantity.name)
    low, high = limits or (value - margin, value + margin)
    if (low * high).sign() != 1:
        sentence = _(
            "Within its error {name} does not differ from zero, so no relative error is given.", name=sign
        )
        return [Chains([stated]), Paragraph(sentence)]
    share = 100 * margin / abs(value)
    percent = decimals(share, _RELATIVE_DIGITS, 0 if (share - 10).sign() == 1 else None)
    ratio = [f.quotient(_margin_sign(derivation, quantity), f.absolute(sign))] if sign.is_Symbol else []
    blocks: list[Block] = [
        Chains([stated, chain(derivation.notation.symbol("ε", "δ"), *ratio, f.Percent(percent))])
    ]
    if limits and (share - _WIDE).sign() == 1:
        sentence = _(
            "So large an error is not symmetric: the limits of {coefficient} give {limits}.",
            coefficient=coefficient_sign(derivation.stats, *quantity.name.arguments),
            limits=chain(decimals(low, _RELATIVE_DIGITS), "≤", sign, "≤", decimals(high, _RELATIVE_DIGITS)),
        )
        blocks.append(Paragraph(sentence))
    return blocks


def _own_limits(derivation: Derivation, name: Reference) -> tuple[Value, Value] | None:
    """Those of A that follow from the limits of ln A. If they are wide, they are far from symmetric."""
    stats = derivation.stats
    if name.key != "param" or not is_renamed(stats, *name.arguments) or is_tied(stats, *name.arguments):
        return None
    low, high = (stats[name.sibling(key)] for key in ("ci_low", "ci_high"))
    return (low, high) if low.defined and high.defined else None


def _between_limits(derivation: Derivation, quantity: _Quantity) -> list[Block]:
    """Each number is rounded by the distance to the nearer limit."""
    stats, (name, error, sign, _lead), unit = (
        derivation.stats,
        quantity,
        Units(derivation.problem).of(quantity.sign),
    )
    kind = "pi" if error.key == "se_pred" else "ci"
    value, low, high = (stats[name.sibling(key)] for key in ("predict", f"{kind}_low", f"{kind}_high"))
    if not (low.defined and high.defined):
        return [
            Paragraph(followed_by(chain(sign, decimals(value, derivation.digits)), unit)),
            Paragraph(_("There is no interval, because {reason}.", reason=low.reason or high.reason)),
        ]
    nearer = value - low if (2 * value - low - high).sign() == -1 else high - value
    middle, first, last = (
        decimals(each, max(_RELATIVE_DIGITS, digits_within(each, nearer))) for each in (value, low, high)
    )
    sentence = _(
        "{found}, with the limits {limits} at {level}.",
        found=followed_by(chain(sign, middle), unit),
        limits=followed_by(chain(first, "≤", sign, "≤", last), unit),
        level=_confidence(derivation),
    )
    return [Paragraph(sentence)]
