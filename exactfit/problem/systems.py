"""Ax = b as a request: a column of data for each unknown."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import sympy

from exactfit.data.options import ReadOptions, name_list
from exactfit.data.readers.brackets import PrintedMatrix, holds_matrix, read_matrices
from exactfit.errors import DataError, ModelError, OptionError
from exactfit.i18n import _
from exactfit.options import declared, refuse_unknown
from exactfit.problem.constraints import linear_multiples
from exactfit.problem.request import Request, formula_texts, request_for, unused_name
from exactfit.problem.unnamed import array_columns
from exactfit.syntax.formulas import parse_equation
from exactfit.syntax.latex import plain_text
from exactfit.syntax.words import Vocabulary

SYSTEM_OPTIONS = ("weights", "sigma", "constraints", "loss", "alpha", "confidence", *declared(ReadOptions))


def _matrix_columns(matrix: Any) -> list[Any]:
    """Arrays and frames keep their columns whole, which is quick; anything else is a list of rows."""
    if hasattr(matrix, "columns"):
        return [matrix[name] for name in matrix.columns]
    if isinstance(matrix, np.ndarray) and matrix.ndim == 2:
        return array_columns(matrix)
    rows = matrix.tolist() if hasattr(matrix, "tolist") else list(matrix)
    if any(isinstance(row, str) for row in rows) or len({len(row) for row in rows}) != 1:
        raise DataError(_("A must have rows of one length, and at least one number."))
    return list(zip(*rows, strict=True))


def _one_matrix(text: str) -> PrintedMatrix:
    matrices = read_matrices(text)
    if len(matrices) != 1:
        raise DataError(_("A must be a list of rows, and b a list of numbers."))
    return matrices[0]


def _matrices_request(texts: Sequence[str], options: Mapping[str, Any]) -> Request:
    """A and b, perhaps with the column of unknowns between them."""
    matrices = [matrix for text in texts for matrix in read_matrices(text)]
    if len(matrices) == 2 and matrices[0].label.islower() and matrices[1].label.isupper():
        matrices.reverse()
    unknowns = matrices.pop(1).vector() if len(matrices) == 3 else []
    if len(matrices) != 2 or not all(name.isidentifier() for name in unknowns):
        raise DataError(_('Give the matrix A and then b, as in "[1 1; 1 -1; 1 2]" "[1 2 3]".'))
    return system_request(matrices[0].rows(), matrices[1].vector(), options, unknowns)


def system_request(matrix: Any, right: Any, options: Mapping[str, Any], unknowns: Any = None) -> Request:
    refuse_unknown(options, SYSTEM_OPTIONS)
    matrix = _one_matrix(matrix).rows() if isinstance(matrix, str) else matrix
    right = _one_matrix(right).vector() if isinstance(right, str) else right
    try:
        columns = _matrix_columns(matrix)
        upright = len(getattr(right, "shape", ())) == 2 or isinstance(next(iter(right), None), list | tuple)
        (side,) = _matrix_columns(right) if upright else [right]
        counts = {"rows": len(columns[0]), "entries": len(side)}
    except DataError:
        raise
    except (TypeError, ValueError, IndexError):
        raise DataError(_("A must be a list of rows, and b a list of numbers.")) from None
    if counts["rows"] != counts["entries"]:
        raise DataError(_("A has {rows} rows, but b has {entries} entries.", **counts))
    names = name_list(unknowns) or [f"x{j + 1}" for j in range(len(columns))]
    if len(names) != len(columns):
        raise OptionError(_("There must be one unknown for each column of A."))
    taken = {*names, *name_list(options.get("symbols"))}
    headers = [unused_name(f"a{j + 1}", taken) for j in range(len(columns))]
    response = unused_name("b", taken)
    text = f"{response} = " + " + ".join(
        f"`{name}`*{header}" for name, header in zip(names, headers, strict=True)
    )
    data = {**dict(zip(headers, columns, strict=True)), response: side}
    # Coefficients are no records of measurements, and one equation may well be the sum of the others.
    options = {"missing": "none", "dates": "none", "last_row": "keep"} | dict(options)
    return request_for(text, data, {**options, "params": names}).having(is_system=True)


def _equations(text: str) -> list[str]:
    """A system in LaTeX has one on each line, perhaps after a brace."""
    if text.count("=") < 2:
        return [text]
    lines = re.split(r"[;\n]", re.sub(r"^\{?\s*\[(.*)\]$", r"\1", text, flags=re.DOTALL))
    return [line.replace("&", " ").strip(" ,.") for line in lines if line.strip()]


def equations_request(given: Any, options: Mapping[str, Any]) -> Request:
    """An overdetermined system typed as equations, such as u + 2v = 3, or as its matrices."""
    texts, symbols = formula_texts(given), name_list(options.get("symbols"))
    if any(map(holds_matrix, texts)):
        return _matrices_request(texts, options)
    equations = [equation for text in texts for equation in _equations(plain_text(text))]
    sides = [parse_equation(text, Vocabulary(whole=symbols)) for text in equations]
    names = [name for pair in sides for side in pair for name in side.names if name not in symbols]
    unknowns = [sympy.Symbol(name) for name in dict.fromkeys(names)]
    for name in names:
        if "." in name or any(name[:cut] in names and name[cut:] in names for cut in range(1, len(name))):
            raise ModelError(_("{name} reads as a product of unknowns, which is not linear.", name=name))
    if not unknowns:
        raise ModelError(_("The equations have no unknown."))
    rows = []
    for text, (left, right) in zip(equations, sides, strict=True):
        row = linear_multiples(left.expr - right.expr, unknowns)
        if row is None or left.comparisons or right.comparisons:
            raise ModelError(_("This equation is not linear in its unknowns."), text, (0, len(text)))
        rows.append(row)
    return system_request([row[:-1] for row in rows], [-row[-1] for row in rows], options, unknowns)
