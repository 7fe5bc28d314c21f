"""Least squares, exactly: proved digits, checked answers and derivations in LaTeX.

>>> import exactfit
>>> fit = exactfit.fit("y = a + b*x", {"x": [2, 5, 8], "y": [4, 1, 9]})
>>> fit.params["b"].exact
5/6
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from exactfit.errors import (
    DataError,
    DomainError,
    ExactFitError,
    LimitError,
    ModelError,
    OptionError,
    OutputError,
    UndecidedError,
    UndefinedError,
)

if TYPE_CHECKING:
    from exactfit.api.comparing import compare
    from exactfit.api.deriving import derive
    from exactfit.api.fits import Fit
    from exactfit.api.fitting import PartialSums, fit, lstsq, solve_equations, sums
    from exactfit.api.keys import verify_key
    from exactfit.api.marking import mark
    from exactfit.exercises.setting import exercise
    from exactfit.numbers.value import Value

__version__ = "0.1.0"

__all__ = [
    "DataError", "DomainError", "ExactFitError", "Fit", "LimitError", "ModelError", "OptionError",
    "OutputError", "PartialSums", "UndecidedError", "UndefinedError", "Value", "compare", "derive",
    "exercise", "fit", "lstsq", "mark", "solve_equations", "sums", "verify_key",
]  # fmt: skip

# Loaded on first use, so that the command can print its help without waiting for SymPy.
_HOMES = {
    "compare": "api.comparing",
    "derive": "api.deriving",
    "verify_key": "api.keys",
    "mark": "api.marking",
    "exercise": "exercises.setting",
    "Fit": "api.fits",
    "Value": "numbers.value",
    **dict.fromkeys(("PartialSums", "fit", "lstsq", "solve_equations", "sums"), "api.fitting"),
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'exactfit' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"exactfit.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
