"""fit, lstsq and their kin."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from exactfit.api.fits import Fit, fit_for
from exactfit.errors import ModelError, NoRowsError, OptionError
from exactfit.estimators.table import kind_asked
from exactfit.i18n import _, joined
from exactfit.options import checked, refuse_unknown, signature_with
from exactfit.problem.building import pose
from exactfit.problem.request import Request, request_for
from exactfit.problem.sources.chunks import KeptSums

_OF_SOLVING = ("constraints", "alpha", "confidence")


@checked
def fit(model: Any, data: Any = None, *, lang: str | None = None, **options: Any) -> Fit:
    """Fit `model` (an equation as text or SymPy, or a family's name) to `data`, or `over` an interval.

    `data` is a path, a mapping of columns, or a pandas or polars frame. The `options` have the names of the
    command's, as in weights="1/x" or direct=True. Bad input raises an ExactFitError. See docs/fitting.md.
    """
    return fit_for(request_for(model, data, options), lang)


# So that help() and editors show the options by name.
fit.__signature__ = signature_with(fit, Request)  # type: ignore[attr-defined]


@checked
def lstsq(A: Any, b: Any, *, unknowns: Any = None, lang: str | None = None, **options: Any) -> Fit:
    """The least-squares solution of Ax = b, with parameters x1, x2, …; `options` are those of `fit`.

    `A` and `b` are lists, arrays, or text such as "[1 1; 1 -1; 1 2]".
    """
    from exactfit.problem.systems import system_request

    return fit_for(system_request(A, b, options, unknowns), lang)


@checked
def solve_equations(equations: Any, *, lang: str | None = None, **options: Any) -> Fit:
    """`lstsq` of a system typed as equations, such as ["u + v = 1", "u - v = 2", "u + 2v = 3"]."""
    from exactfit.problem.systems import equations_request

    return fit_for(equations_request(equations, options), lang)


@dataclass(frozen=True)
class PartialSums:
    """The sums of some rows. They add with + or `sum`, and pickle."""

    _model: tuple[str, Mapping[str, Any]] | None = None  # its text and options; None for no rows
    _sums: KeptSums | None = None
    _notes: tuple[str, ...] = ()  # about chunks that held no observation

    @property
    def n(self) -> int:
        return self._sums.n if self._sums else 0

    def __add__(self, other: PartialSums) -> PartialSums:
        if not isinstance(other, PartialSums):
            return NotImplemented
        if self._model and other._model and self._model != other._model:
            raise ModelError(_("Only sums of the same model and weights can be added."))
        both = self._sums + other._sums if self._sums and other._sums else self._sums or other._sums
        return PartialSums(
            self._model or other._model, both, tuple(dict.fromkeys(self._notes + other._notes))
        )

    def __radd__(self, other: int) -> PartialSums:
        return self if other == 0 else NotImplemented

    @checked
    def solve(self, *, lang: str | None = None, **options: Any) -> Fit:
        """The fit of all those rows, with `constraints`, `alpha` or `confidence`."""
        refuse_unknown(options, _OF_SOLVING)
        if self._sums is None or self._model is None:
            raise NoRowsError(joined(self._notes, " "))
        whole = replace(self._sums, notes=self._sums.notes + self._notes)
        return fit_for(request_for(self._model[0], whole, {**self._model[1], **options}), lang)

    def __repr__(self) -> str:
        return f"PartialSums({self._model and self._model[0]!r}, n={self.n})"


def sums(model: Any, chunk: Any, **options: Any) -> PartialSums:
    """The sums of one chunk of a table; `options` are those of `fit` that describe the model and the data."""
    try:
        request = request_for(model, chunk, options)
        if (
            request.data is None
            or request.symbols
            or options.keys() & _OF_SOLVING
            or kind_asked(request) != "linear"
        ):
            raise OptionError(_("Sums are made of rows of numbers; constraints go to .solve()."))
        problem = pose(request)
        if request.drop or problem.model.shifts or problem.model.levels:
            raise OptionError(
                _(
                    "Row numbers, lags and the levels of a category depend on the whole table, so a chunk "
                    'cannot have them. Write each level as a term, such as c*(soil == "loam").'
                )
            )
        if problem.table and problem.table.counter:
            raise OptionError(_("Each chunk would count its rows from 1. Give the variable as a column."))
        if not all(timeline.is_elapsed for timeline in problem.timelines.values()):
            raise OptionError(_("Each chunk would count its dates from its own first. Give them as numbers."))
        form = problem.model.require_linear()
        source = problem.as_observations(problem.observations(form))
        kept = KeptSums.of(source, form.basis, problem.model.negatives)
    except NoRowsError as error:  # where the rows are cut must not matter
        return PartialSums(_notes=(_("A chunk gave no observation ({why}).", why=error.message),))
    of_model = {
        "params": [parameter.name for parameter in problem.model.parameters],
        "weights": request.weights,
        "sigma": request.sigma,
        "constants": request.constants,
    }
    return PartialSums((problem.model.text, of_model), kept)
