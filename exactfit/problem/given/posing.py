"""From a request with given figures to its problem."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import sympy

from exactfit.errors import DataError, LimitError, OptionError
from exactfit.i18n import Message, _, joined
from exactfit.model import LinearForm, Model
from exactfit.model.binding import read_expression, read_model
from exactfit.model.families import WrittenEquation, names_a_family
from exactfit.numbers.functions import BASED_LOGS
from exactfit.options import declared
from exactfit.problem.constants import check_constants, read_constants, refuse_taken
from exactfit.problem.given.measures import COUNT, GivenFigure, Measure, in_order
from exactfit.problem.given.moments import Moments
from exactfit.problem.given.names import FigureName, Variables, measure_of
from exactfit.problem.given.possibility import agreements, check_count, first_flaw
from exactfit.problem.given.reading import figure_names, figures_of, with_conventions
from exactfit.problem.problem import Problem
from exactfit.problem.request import Request
from exactfit.problem.sources.given import GivenSums
from exactfit.problem.terms import Terms
from exactfit.syntax.latex import plain_text

MOST_OPEN_TERMS = 4
_WITHOUT_ROWS = (
    "given", "x", "y", "weights", "sigma", "constraints", "params", "constants", "alpha", "confidence",
    "decimal",
)  # fmt: skip


def pose_given(request: Request, equation: Callable[[Request], WrittenEquation | Terms]) -> Problem:
    """`equation` writes out a family, or a formula of R."""
    _refuse_rows(request)
    typed, is_family = request.given or (), names_a_family(request.model)
    names = figure_names(typed)
    texts = [request.weights, request.sigma, *(f"`{name}`" for name in (*request.x, request.y) if name)]
    texts.append(None if is_family else plain_text(request.model))
    variables = Variables(names, " ".join(filter(None, texts)))
    columns, constants = (
        _with_x_and_y(variables.names),
        read_constants(request.constants or {}, request.decimal),
    )
    refuse_taken(constants, (*columns, *request.params))
    weights, sigma = (
        None if text is None else read_expression(plain_text(text), columns, (), constants)
        for text in (request.weights, request.sigma)
    )
    written = equation(_with_variables(request, columns) if is_family else request)
    written = written if isinstance(written, WrittenEquation) else written.written()
    model = read_model(written.text, columns, written.params or None, (), constants)
    check_constants(model)
    problem = Problem(request, model, weights=weights, sigma=sigma)
    if problem.comparisons:
        raise OptionError(
            _("A comparison needs the rows. Give its dummy variable a name, and the sums of that.")
        )
    _refuse_two_cases(columns, problem.model)
    form = problem.model.require_linear()
    renamed = {sympy.Symbol(column): sympy.Symbol(name) for name, column in problem.model.variables.items()}
    symbols = [renamed.get(each, each) for each in map(sympy.Symbol, columns)]
    formulas = [variables.formulas(name, renamed) for name in names]
    # The figures say on which side of zero the data lie: Σln(-y), or Σln(100 - y).
    logged = {log.args[0] for each in chain(*formulas) for log in each.atoms(sympy.log, *BASED_LOGS)}
    if negatives := frozenset(expr for expr in form.signed if -expr in logged):
        problem = replace(problem, model=replace(model, negatives=negatives))
        form = problem.model.require_linear()
    measures = [
        measure_of(name, each or _formulas_of_line(name, form), symbols)
        for name, each in zip(names, formulas, strict=True)
    ]
    figures = figures_of(with_conventions(names, measures), typed, request.decimal)
    return replace(problem, given=_source(names, figures, symbols, form, problem.weight(form)))


def _refuse_rows(request: Request) -> None:
    if request.data is not None or request.over is not None:
        raise OptionError(_("Give only one of these: the data, an interval, or figures in their place."))
    for name, option in declared(Request).items():
        if name not in _WITHOUT_ROWS and getattr(request, name) != option.default:
            spelt = Message(f"{{@{name}}}", None, {})
            raise OptionError(
                _("{option} needs the rows of the data, and only figures are given.", option=spelt)
            )


def _with_x_and_y(names: Sequence[str]) -> tuple[str, ...]:
    """r alone is still a figure of x and y."""
    folded = {name.lower() for name in names}
    return (*names, *(sorted({"x", "y"} - folded) if folded <= {"x", "y"} else ()))


def _refuse_two_cases(columns: Sequence[str], model: Model) -> None:
    for name in columns:
        if name.isupper() and name.lower() in columns and not {name, name.lower()} <= {*model.variables}:
            message = _(
                "The figures have both {large} and {small}. If they are one variable, write it in one way. "
                "If {small} is its deviation from the mean, write S{large}{large} for Σ{small}², and so on.",
                large=name,
                small=name.lower(),
            )
            raise DataError(message)


def _with_variables(request: Request, columns: tuple[str, ...]) -> Request:
    """Those of a family. Figures come in no order, so only their names can say which is which."""
    y = request.y or next((name for name in columns if name in ("y", "Y") and name not in request.x), None)
    others = [name for name in columns if name != y and name not in request.x]
    xs = request.x or [name for name in others if re.fullmatch(r"[xX]\d*", name)]
    if len(others) == 1 and (y or xs):
        xs, y = xs or others, y or (others[0] if request.x else None)
    if not xs or y is None:
        message = _(
            "Say which variables to use, with {@x} and {@y}. The figures are of {names}.",
            names=", ".join(columns),
        )
        raise OptionError(message)
    return replace(request, x=tuple({name.lower(): name for name in xs}.values()), y=y)


def _formulas_of_line(name: FigureName, form: LinearForm) -> list[sympy.Expr]:
    """What a bare r or cov is of."""
    terms = [term.as_coeff_Mul()[1] for term in form.terms if not term.is_number]
    if name.head == "n" or (len(terms) == 1 and not form.transformed):
        return [*terms[:1], form.response]
    message = _("Say what {name} is of, as in {name}(x,y): the model is no straight line.", name=name.typed)
    raise DataError(message)


def _source(
    names: Sequence[FigureName],
    figures: Sequence[GivenFigure],
    variables: Sequence[sympy.Symbol],
    form: LinearForm,
    weight: sympy.Expr,
) -> GivenSums:
    moments, notes = Moments(figures, variables, form.basis), list(_conventions(names, figures))
    check_count(moments)
    _check_size(moments, form, weight)
    if flaw := first_flaw(moments, weight):
        # The coefficients do not need the response's squares, which are the first to suffer from rounding.
        coarse = [each for each in figures if _is_of_squares(each.measure, form.response, weight)]
        if not (flaw.within_rounding and coarse) or any(each.measure.key == "corr" for each in figures):
            raise flaw.error
        moments = Moments([each for each in figures if each not in coarse], variables, form.basis)
        if first_flaw(moments, weight):
            raise flaw.error
        notes.append(
            _(
                "As printed, the figures give a residual sum of squares that no data can have. Their "
                "rounding can explain it, so {names} is not used.",
                names=joined(each.measure for each in coarse),
            )
        )
    return GivenSums(figures, moments, weight, (*notes, *agreements(moments)), too_coarse=flaw is not None)


def _check_size(moments: Moments, form: LinearForm, weight: sympy.Expr) -> None:
    """Each missing sum is a symbol in the normal equations."""
    if len(form.terms) <= MOST_OPEN_TERMS:
        return
    sums = (
        moments.total(weight * term * other) for term in form.terms for other in (*form.terms, form.target)
    )
    if len(missing := set().union(*(each.free_symbols for each in sums))) > 1:
        message = _(
            "With more than {limit} terms, at most one figure may be missing. These are: {names}.",
            limit=MOST_OPEN_TERMS,
            names=joined(in_order(missing)),
        )
        raise LimitError(message)


def _is_of_squares(measure: Measure, response: sympy.Expr, weight: sympy.Expr) -> bool:
    """Σy², or a spread of y; also of lg y, where the response is ln y."""
    if measure == COUNT or (measure.is_centred and not measure.is_spread):
        return False
    ratio = measure.formulas[0] / (response if measure.is_spread else weight * response**2)
    return bool(ratio.rewrite(sympy.log).is_number)


def _conventions(names: Sequence[FigureName], figures: Sequence[GivenFigure]) -> Iterator[Message]:
    """The divisor matters only beside n, or beside a figure of the second degree that has another."""
    measures = in_order({each.measure for each in figures})
    sample, population = (
        [m for m in measures if m.key in kinds] for kinds in (("sd", "cov"), ("sd_n", "cov_n"))
    )
    neutral = [
        m for m in measures if m.key in ("corr", "slope") or (m.key == "mean" and m.formulas[0].is_Symbol)
    ]
    if COUNT in measures or len(measures) > len(neutral) + max(len(sample), len(population)):
        if sample:
            yield _(
                "In {names} the divisor is taken to be n − 1, as for a sample; σ would mean n.",
                names=joined(sample),
            )
        if population:
            yield _(
                "In {names} the divisor is taken to be n; s would mean n − 1.",
                names=joined(population),
            )
    if any(re.search(r"log(?![\d₀-₉])", name.body) for name in names):
        yield _("In the figures, log is the natural logarithm. For base 10, write lg.")
