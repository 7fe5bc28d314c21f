"""The general formulas of a model, with no data."""

from __future__ import annotations

import sympy

from exactfit.explain import formulas as f
from exactfit.explain.derivation.base import Derivation, Presentation
from exactfit.explain.derivation.formatter import Formatter
from exactfit.explain.derivation.letters import Relettering
from exactfit.explain.derivation.linear import criterion, normal
from exactfit.explain.derivation.linear.centered import Line, is_line
from exactfit.explain.derivation.linear.linearity import going_back, linearity
from exactfit.explain.derivation.linear.matrices import general_solution
from exactfit.explain.derivation.linear.methods import chosen_method
from exactfit.explain.derivation.linear.minimum import TITLE as MINIMUM
from exactfit.explain.derivation.linear.multipliers import Multipliers, bordered
from exactfit.explain.derivation.linear.notation import LinearNotation
from exactfit.explain.derivation.notation import abridged
from exactfit.explain.derivation.outline import outline, refuse_absent
from exactfit.explain.derivation.problem import constraint_remarks, dummies, model_chain, parameter_list
from exactfit.explain.determinants import MOST_WRITTEN_PARAMETERS, cramer_formulas, determinant_formula
from exactfit.explain.signs import RSS, unused_symbol
from exactfit.explain.steps import Block, Content, Paragraph, Step, chain, listed, paragraph
from exactfit.i18n import _, current_language, filled, joined
from exactfit.problem.constraints import read_constraints
from exactfit.problem.problem import Problem
from exactfit.problem.trivial import refuse_trivial_solution

_KINDS = ("problem", "rss", "derivatives", "normal", "solution", "minimum")


def general_derivation(problem: Problem, style: Presentation) -> tuple[Content, list[Step]]:
    notation = LinearNotation(problem, general=True)
    method = chosen_method(style, notation)
    constraints = read_constraints(problem.constraints, problem.model, problem.symbols)
    refuse_trivial_solution(problem.model, notation.form, constraints)
    multipliers = Multipliers(notation, constraints, Formatter(style.digits, closed_forms=True))
    # Whatever the method, the formulas come from the normal equations.
    kinds = outline(style, "calculus", _KINDS.__contains__, bool(constraints))
    refuse_absent(style, kinds)
    rss = [Paragraph(criterion.definition(notation)), chain(RSS, notation.rss), *multipliers.introduction()]
    without_limits = LinearNotation(problem, course=style.chosen_course)
    solution = _solution(without_limits, multipliers, method)
    back = going_back([chain(name, notation.tidy(formula)) for name, formula in notation.renamed.items()])
    convex = _(
        "The sum {rss} is a convex function of the coefficients, since it adds squares of linear functions. "
        "So every solution of the normal equations is a minimum.",
        rss=RSS,
    )
    steps = [
        Step("problem", _("The problem"), _task(notation)),
        Step("rss", notation.wording.criterion, rss),
        criterion.derivatives_step(notation, multipliers),
        Step("normal", normal.TITLE, normal.in_letters(notation, multipliers, kinds)),
        Step("solution", _("Solving the system"), [*solution, *back]),
        Step("minimum", MINIMUM, [Paragraph(convex)]),
    ]
    steps = [step for step in steps if step.kind in kinds]
    if current_language() == "ru" and "rss" in style.chosen_course.russian_signs:
        steps = Relettering(problem, {}, {RSS: unused_symbol(problem, "Q", "S", "Φ")}).steps(steps, kept=())
    return style.titled(_("Least squares: the general formulas")), steps


def _task(notation: LinearNotation) -> list[Block]:
    problem = notation.problem
    variables = dict.fromkeys([*problem.model.regressors, *problem.model.variables])
    point = f.Brackets(*abridged((f.sub(name, notation.index) for name in variables), f.DOTS))
    rows = joined([chain(notation.index, 1), "…", notation.count])
    sentences = [_("from the observations {point}, {rows}.", point=point, rows=rows)]
    return [
        Paragraph(filled(Derivation.task, names=parameter_list(problem))),
        model_chain(problem),
        *paragraph([*sentences, *problem.model.notes, *constraint_remarks(problem)]),
        *dummies(notation),
        *linearity(notation),
    ]


def _solution(notation: LinearNotation, multipliers: Multipliers, method: str) -> list[Block]:
    count = len(notation.terms)
    if method == "centered":
        return Line(notation).general()
    if method == "matrix" or (count > MOST_WRITTEN_PARAMETERS and not multipliers.names):
        return general_solution(notation)
    if count > MOST_WRITTEN_PARAMETERS:
        return [
            Paragraph(
                _(
                    "These equations are linear in the coefficients and the multipliers. They have one "
                    "solution if their determinant is not zero."
                )
            )
        ]
    augmented = bordered(notation.augmented, multipliers.rows, sympy.S.Zero)
    condition = chain(
        determinant_formula(augmented) if len(augmented) <= 2 else multipliers.determinant, "≠", 0
    )
    if multipliers.names or count == 1:
        proviso = _("This holds if {condition}.", condition=condition)
    else:
        proviso = _(
            "This holds if {condition}, that is, if the functions {terms} are linearly independent on "
            "the data.",
            condition=condition,
            terms=listed(term.shown for term in notation.terms),
        )
    by_means = method == "calculus" and is_line(notation) and not multipliers.names
    return [
        Paragraph(_("By Cramer's rule,") if len(augmented) > 1 else _("Hence")),
        *cramer_formulas(notation.unknowns, augmented, multipliers.determinant),
        Paragraph(proviso),
        *(Line(notation).general() if by_means else []),
    ]
