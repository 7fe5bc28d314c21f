"""One name and one figure, as a claim."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import sympy

from exactfit.errors import ExactFitError, ModelError, OptionError
from exactfit.i18n import _
from exactfit.numbers.columns import to_sympy
from exactfit.problem.constants import number_in_constants
from exactfit.stats import Statistics
from exactfit.stats.catalogue import Estimand, Trait
from exactfit.stats.names import read_reference
from exactfit.stats.propagation import of_coefficients
from exactfit.stats.spellings import unknown_statistic
from exactfit.syntax import Vocabulary, parse_formula
from exactfit.syntax.words import lookalike
from exactfit.verify.claim import Claim
from exactfit.verify.figures import BLANK, Figure, read_figure, with_relative_uncertainty
from exactfit.verify.meanings import claim_called, either, settled, with_every_meaning
from exactfit.verify.verdicts import judge


def with_figure(stats: Statistics, claim: Claim, printed: str, relation: str = "=") -> Claim:
    """Meanings that this problem cannot have, as a row past the last, are dropped."""
    ways: list[Claim] = []
    failures: list[ExactFitError] = []
    for way in claim.ways:
        try:
            way.value_in(stats)
            ways.append(replace(way, figure=_figure_for(stats, way, printed, relation)))
        except ModelError as error:
            message = _("The figure for {name} cannot be read. {why}", name=claim.name, why=error.message)
            failures.append(ModelError(message, error.source, error.span))
        except ExactFitError as error:
            failures.append(error)
    if not ways:
        raise failures[0]
    found = Claim.any_of(*ways)
    is_stray = len(claim.name) <= 2 and all(way.quantity.has(Trait.OF_TEST) for way in ways)
    if is_stray and not is_right(stats, found):  # q is a letter inside one test, and anything in a book
        raise unknown_statistic(claim.name)
    return found


def _is_share(stats: Statistics, claim: Claim, figure: Figure) -> bool:
    """Of 0.51 and 51, the first is nearer in ratio to the true value."""
    return (abs(claim.value_in(stats)) - abs(figure.readings[0].value) * 10).sign() == -1


def _figure_for(stats: Statistics, claim: Claim, printed: str, relation: str) -> Figure:
    symbols = stats.problem.symbols
    if (
        relation == "="
        and (number := number_in_constants(printed, stats.model.constants, symbols)) is not None
    ):
        return Figure.exactly(printed.strip(), to_sympy(number))
    figure = read_figure(printed, relation, claim.quantity.has(Trait.PERCENT), symbols)
    if figure.percent and len(claim.name) == 1 and claim.key in ("se", "margin", "delta"):
        raise ModelError(_("A relative error is judged only beside its figure, as in b = 1.70 ± 11%."))
    if claim.quantity.has(Trait.COUNT):  # a count is never rounded to tens
        whole = (replace(each, places=each.places and max(each.places, 0)) for each in figure.readings)
        return replace(figure, readings=tuple(each for each in whole if not each.zeros))
    relative = with_relative_uncertainty(printed) if figure.percent and relation == "=" else None
    if relative and not _is_share(stats, claim, figure):
        return relative
    # An elasticity of 0.51 is printed as 0.51% or as 51%.
    if claim.key == "elasticity" and figure.percent and not _is_share(stats, claim, figure):
        note = _("It is read as the change in percent for a change of 1%, which is the elasticity itself.")
        figure = read_figure(printed, relation, True, symbols)
        return replace(figure, readings=tuple(each.noted(note) for each in figure.readings))
    return figure


def claim_named(stats: Statistics, name: str) -> Claim:
    """A parameter, else a statistic, else a formula such as ln(a). The figure is put in later."""
    params = stats.estimate.params
    for spelling in (name.strip("`"), Vocabulary(whole=stats.places).spelling(name), lookalike(name)):
        if spelling in stats.places:
            return Claim.on_formula(stats, sympy.Symbol(spelling), BLANK, name)
    product = None
    with suppress(ExactFitError):
        formula = parse_formula(
            name, Vocabulary(params.__contains__, constants_only=True, constants=stats.model.constants)
        )
        if formula.names and formula.names.keys() <= params.keys():
            product = Claim.on_formula(stats, formula.expr, BLANK, name)
    if product and stats.model.implicit:  # the R² of a circle is its radius squared
        return product
    try:
        called = None if product else claim_called(stats, name, BLANK)
        claim = called or with_every_meaning(stats, Claim(name, BLANK, read_reference(stats, name)))
        if product and claim.quantity.statistic.is_of(Estimand) and not of_coefficients(claim.quantity):
            return Claim.any_of(  # p(a + b), in a model with a parameter p
                replace(claim, meaning=_("It is read as a statistic, not as a product.")),
                replace(product, meaning=_("It is read as a product of parameters.")),
            )
        return claim
    except OptionError as error:
        if product:  # parameters run together, as in ab
            return product
        if "(" in name or "names" in getattr(error.message, "fields", ()):
            raise
        message = _("{why} The parameters are {names}.", why=error.message, names=", ".join(params))
        raise OptionError(message) from None


def forecast_claim(stats: Statistics, point: str, called: str = "") -> Claim:
    """Where T² is fitted, a figure called T is of T alone, and one called ŷ may be of either."""
    of_left = claim_named(stats, f"predict({point})")
    if stats.model.left.expr.is_Symbol or not stats.model.responses:
        return of_left
    own = claim_named(stats, f"predict_original({point})")
    return own if called.strip("`") in stats.model.responses else either(of_left.name, of_left, own)


def is_right(stats: Statistics, claim: Claim) -> bool:
    way = settled(stats, claim)
    return judge(way, way.value_in(stats)).ok


def most_right(stats: Statistics, readings: Sequence[list[Claim]]) -> list[Claim]:
    """Of several ways to read a group of figures, the likeliest first, the one by which most are right."""
    readings = [claims for claims in readings if claims]
    if len(readings) == 1:
        return readings[0]
    return max(readings, key=lambda claims: sum(is_right(stats, claim) for claim in claims))
