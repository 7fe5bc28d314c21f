"""Why the stationary point is the minimum."""

from __future__ import annotations

from exactfit.explain import formulas as f
from exactfit.explain.derivation.linear.solution import LinearDerivation
from exactfit.explain.derivation.notation import GAP, cut_grid, printed_places
from exactfit.explain.determinants import crosswise
from exactfit.explain.signs import RSS, sign_of
from exactfit.explain.steps import Block, Chain, Chains, Paragraph, Step, chain
from exactfit.i18n import Message, _, joined
from exactfit.stats.catalogue import refer

TITLE = _("Why this is the minimum")


def minimum_step(derivation: LinearDerivation) -> Step:
    unknowns, gram = derivation.notation.unknowns, derivation.fit.system.gram
    if derivation.problem.given and gram.from_symbols:
        return convexity_step()
    shown = printed_places(len(unknowns))
    hessian = derivation.formatter.grid(cut_grid(lambda i, j: gram[i, j] * 2, shown, shown, None))
    if len(unknowns) == 1:
        second = chain(f.partial(RSS, unknowns[0], unknowns[0]), hessian[0][0], *_sign(derivation, 1))
        opening = Paragraph(_("The second derivative is constant:"))
        return Step("minimum", TITLE, [opening, second, Paragraph(_conclusion(derivation))])
    letters = (
        [f.Matrix(*([f.partial(RSS, i, j) for j in unknowns] for i in unknowns))]
        if len(unknowns) == 2
        else []
    )

    def minor(order: int) -> Chain:
        name = refer("minor", order)
        worked = [crosswise([row[:2] for row in hessian[:2]])] if order == 2 else []
        number = derivation.formatter.one(derivation.stats[name])
        return chain(sign_of(derivation.stats, name), *worked, number, *_sign(derivation, order))

    blocks: list[Block] = [
        Paragraph(_("The Hessian, the matrix of second derivatives of {rss}, is constant:", rss=RSS)),
        chain(derivation.notation.symbol("H", "Γ"), *letters, f.Matrix(*hessian)),
        Paragraph(_("Its leading principal minors are")),
        Chains([GAP if place is None else minor(place + 1) for place in shown]),
        Paragraph(_conclusion(derivation)),
    ]
    return Step("minimum", TITLE, blocks)


def convexity_step() -> Step:
    """Where the Hessian is not at hand in numbers."""
    sentence = _(
        "A sum of squares of linear functions is convex, so a solution of the normal equations is a minimum."
    )
    return Step("minimum", TITLE, [Paragraph(sentence)])


def _sign(derivation: LinearDerivation, order: int) -> tuple[str, int] | tuple[()]:
    return (">", 0) if derivation.stats["minor", order].sign() == 1 else ()


def _conclusion(derivation: LinearDerivation) -> Message:
    fit, count = derivation.fit, len(derivation.notation.unknowns)
    if fit.rank < count:
        sentences = [
            _(
                "The Hessian is singular. But a sum of squares of linear functions is convex, so every "
                "solution of the normal equations is a minimum."
            )
        ]
        if fit.underdetermined:
            return joined([*sentences, _("All of them give the same {rss}.", rss=RSS)], " ")
        return joined([*sentences, _("The constraints leave only one.")], " ")
    if fit.system.gram.from_symbols:
        reason = _(
            "The Hessian of a sum of squares is positive definite wherever its determinant is not zero."
        )
    elif count == 1:
        reason = _("It is positive.")
    else:
        reason = _("All are positive, so by Sylvester's criterion the Hessian is positive definite.")
    if derivation.multipliers.names:
        result = _(
            "Hence {rss} is strictly convex, and the point found is its only minimum under the constraints.",
            rss=RSS,
        )
    else:
        result = _("Hence {rss} is strictly convex, and the point found is its only minimum.", rss=RSS)
    return joined([reason, result], " ")
