"""Why the normal equations will be linear, or the substitution that makes them so, and back."""

from __future__ import annotations

from collections.abc import Sequence

from exactfit.explain import formulas as f
from exactfit.explain.derivation.linear.notation import LinearNotation
from exactfit.explain.steps import Block, Chain, Chains, Paragraph, chain, listed
from exactfit.i18n import Message, _

_CHANGES = {
    "logarithm": _("The model is not linear in its parameters. Take logarithms of both sides:"),
    "reciprocal": _("The model is not linear in its parameters. Pass to reciprocals:"),
    "logit": _("The model is not linear in its parameters. Isolate the exponential and take logarithms:"),
    "renaming": _("The model is not linear in its parameters as they stand. Write it as"),
}


def _why_linear(notation: LinearNotation) -> Message:
    if len(notation.terms) == 1:
        return _("The model is linear in its only parameter.")
    if not any(term.is_constant for term in notation.terms):
        return _("The model is linear in its parameters: each of them multiplies a known function.")
    if len(notation.terms) == 2:
        return _(
            "The model is linear in its parameters: one is a constant term, and the other multiplies "
            "a known function."
        )
    return _(
        "The model is linear in its parameters: one is a constant term, and each of the others "
        "multiplies a known function."
    )


def _change(notation: LinearNotation) -> Message:
    negatives = [expr for expr in notation.form.signed if expr in notation.problem.model.negatives]
    if not negatives:
        return _CHANGES[notation.form.change]
    return _(
        "The model is not linear in its parameters. Since {negative} throughout, we change the signs and "
        "then take logarithms:",
        negative=listed(chain(notation.tidy(expr), "<", 0) for expr in negatives),
    )


def _line(notation: LinearNotation, predictor: f.Formula) -> Chain:
    response = notation.response.shown
    return chain(predictor, response) if notation.problem.model.implicit else chain(response, predictor)


def going_back(chains: Sequence[Chain]) -> list[Block]:
    return [Paragraph(_("Going back to the parameters of the model,")), Chains(chains)] if chains else []


def linearity(notation: LinearNotation) -> list[Block]:
    form = notation.form
    if notation.problem.is_system:
        return []
    model = notation.problem.model
    if model.implicit and form.change == "none":
        if form.response == model.right.expr:
            return [Paragraph(_("The equation is linear in its parameters."))]
        sentence = _("The equation is linear in its parameters. With the known terms on the right, it reads")
        return [Paragraph(sentence), _line(notation, notation.predictor)]
    letters = {term.size: term.meaning for term in notation.substitutions}
    if form.change == "none":
        if not letters:
            return [Paragraph(_why_linear(notation))] if "rss" in notation.course.kinds else []
        sentence = _("With {renamed} the model is", renamed=listed(chain(*pair) for pair in letters.items()))
        return [Paragraph(sentence), _line(notation, notation.predictor)]
    meanings = {name: notation.tidy(meaning) for name, meaning in form.definitions.items() if name != meaning}
    plain = LinearNotation(notation.problem) if letters else notation
    blocks: list[Block] = [Paragraph(_change(notation)), _line(plain, f.replaced(plain.predictor, meanings))]
    meanings = letters | meanings
    if not meanings:
        return [
            *blocks,
            Paragraph(_("This equation is linear in the parameters, and it is the one that we fit.")),
        ]
    renamed = listed(chain(*pair) for pair in meanings.items())
    return [
        *blocks,
        Paragraph(_("With {renamed} it is linear in its coefficients:", renamed=renamed)),
        _line(notation, notation.predictor),
    ]
