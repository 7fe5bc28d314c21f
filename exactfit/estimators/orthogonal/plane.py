"""The plane in which distances are measured: its two coordinates, and the errors along each."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import sympy

from exactfit.errors import DataError, ModelError, OptionError
from exactfit.i18n import _
from exactfit.model import LinearForm
from exactfit.numbers.value import Value
from exactfit.problem.domain import check_domain, row_text
from exactfit.problem.problem import Problem
from exactfit.problem.rows import Rows
from exactfit.syntax.printing import plain


@dataclass(frozen=True)
class Plane:
    """The model is y = intercept + slope·x, where those two are formulas in its coefficients."""

    form: LinearForm
    x: sympy.Expr
    y: sympy.Expr
    intercept: sympy.Expr
    slope: sympy.Expr

    @cached_property
    def pivot(self) -> tuple[sympy.Expr, sympy.Expr] | None:
        """The point that every line of a model with one parameter passes through."""
        first, *others = self.form.coefficients
        if others:
            return None
        x = -self.intercept.diff(first) / self.slope.diff(first)
        return x, (self.intercept + self.slope * x).xreplace({first: sympy.S.Zero})


def plane_of(problem: Problem) -> Plane:
    if problem.over is not None or problem.data is None or problem.is_system:
        raise OptionError(_("Orthogonal regression fits a line to points, so it needs a table of them."))
    if problem.symbols:
        raise OptionError(_("Orthogonal regression needs numbers; it does not go with {@symbols}."))
    if problem.constraints:
        raise OptionError(
            _(
                "Orthogonal regression takes no {@constraints}. For a line through a given point, "
                "write y = b*x or y = 5 + b*(x - 2)."
            )
        )
    form = problem.model.linear
    plane = None if form is None or form.transformed or problem.comparisons else _line(form)
    if plane is None:
        raise ModelError(
            _(
                "Orthogonal regression is for a straight line in two variables with a slope to find, such "
                "as y = a + b*x, y = b*x or ln(y) = a + b*ln(x). {model} is not of that form.",
                model=problem.model.text,
            )
        )
    return plane


def _line(form: LinearForm) -> Plane | None:
    """Constants round the variable belong to the slope: the x of a − b·(x − 3)/2 is x itself."""
    columns = form.predictor.free_symbols - set(form.coefficients)
    x = next((term for term in form.terms if term.free_symbols), None)
    if x is None or not form.response.free_symbols or columns & form.response.free_symbols:
        return None
    while (inner := x.as_independent(*columns)[1]) != x:
        x = inner
    along = sympy.Dummy()
    predictor = form.predictor.subs(x, along)
    slope, intercept = predictor.diff(along), predictor.xreplace({along: sympy.S.Zero})
    if (slope.free_symbols | intercept.free_symbols) - set(form.coefficients) or len(form.terms) > 2:
        return None
    if sympy.Matrix([intercept, slope]).jacobian(form.coefficients).rank() < len(form.terms):
        return None
    return Plane(form, x, form.response, intercept, slope) if slope.free_symbols else None


def variance_ratio(problem: Problem, plane: Plane, rows: Rows) -> Value:
    """Deming's δ: the variance of the error along y over that along x."""
    given = problem.sigma_x or problem.sigma
    if given is None:
        return Value.of(1)
    if problem.sigma is None:
        raise OptionError(_("With {@sigma_x}, give {@sigma} too: the line depends on the ratio of the two."))
    check_domain(rows, given.operations)
    for row in map(int, np.flatnonzero(rows.signs(given.expr) != 1)):
        message = _(
            "{place}: the standard deviation {formula} is not positive ({cells}).",
            place=rows.data.place(row),
            formula=plain(given.typed),
            cells=row_text(rows, given.expr, row) or "—",
        )
        raise DataError(message)
    # As for y, the error of a column is carried to a function of it by the derivative.
    stretch = plane.x.diff(*plane.x.free_symbols) if len(plane.x.free_symbols) == 1 else 1
    inverse = problem.observation_weight(plane.form) * (given.expr * stretch) ** 2
    check_domain(rows, [inverse])
    first = rows.value(inverse, 0)
    above, below = sympy.fraction(inverse)
    for row in map(int, np.flatnonzero(rows.signs(above - first.exact * below))):
        message = _(
            "{place}: the error of {y} over that of {x} is {ratio}, but {first} in the first row. "
            "The line has a closed form only where that ratio is the same in every row.",
            place=rows.data.place(row),
            x=plain(plane.x),
            y=plain(plane.y),
            ratio=short_text(1 / rows.value(inverse, row).sqrt()),
            first=short_text(1 / first.sqrt()),
        )
        raise DataError(message)
    if first.sign() != 1:
        raise DataError(_("The error of {x} comes out as zero in every row.", x=plain(plane.x)))
    return 1 / first


def short_text(number: Value) -> str:
    """For a message."""
    if not number.defined:
        return "∞"
    short = number.rational is not None and number.rational.height_bits() < 64
    return plain(number.exact) if short else number.decimal(6)
