"""The request that the form makes. Only an Upload goes in as data, so no text can be taken for a path."""

from __future__ import annotations

import re
from typing import Any

from exactfit.data.readers.brackets import holds_matrix
from exactfit.model.families import family_equation, names_a_family
from exactfit.problem.request import Request, request_for
from exactfit.problem.systems import equations_request, system_request
from exactfit.web.fields import OPTIONS
from exactfit.web.form import Form


def model_of(form: Form) -> str:
    return form["model"] or "linear"


def options_of(form: Form) -> dict[str, Any]:
    """An equation names its own columns."""
    return form.options(name for name in OPTIONS if name not in ("x", "y") or names_a_family(model_of(form)))


def request_of(form: Form) -> Request:
    model, options = model_of(form), options_of(form)
    if form.kind == "system":
        return _system(form, options)
    if form.kind == "interval":
        variable = form["variable"].strip() or _variable_of(form["function"])
        model = family_equation(model, [variable], "y").text if names_a_family(model) else model
        sides = (text.rpartition("=")[2] for text in (form.needed("function"), model))
        over = {variable: (form.needed("low"), form.needed("high"))}
        return request_for(" = ".join(sides), None, {**options, "over": over})
    if form.kind == "given":
        figures = re.split(r"[;\n]|(?<=[\d,])\s+(?=[^\W\d][^=;\n]{0,99}=)", form.needed("given"))
        given = [figure.strip(" ,") for figure in figures if figure.strip()]
        return request_for(model, None, {**options, "given": given})
    return request_for(model, form.upload("data"), options)


def _system(form: Form, options: dict[str, Any]) -> Request:
    matrix = form.needed("matrix")
    if weights := options.get("weights"):
        options["weights"] = re.split(r"\s*;\s*" if ";" in weights else r"[,\s]+", weights)
    if matrix.count("=") > 1:
        return equations_request(
            matrix if holds_matrix(matrix) or "\\" in matrix else form.lines("matrix"), options
        )
    return system_request(matrix, form.needed("right"), options)


def _variable_of(function: str) -> str:
    letters = set(re.findall(r"(?<![^\W\d])[^\W\d](?![^\W\d]|\()", function.rpartition("=")[2])) - {"e", "π"}
    return letters.pop() if len(letters) == 1 else "x"
