"""Many changed tables at once, in floats. This only picks guesses; each one picked is recomputed exactly."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import sympy

from exactfit.estimators.linear.regression import Regression
from exactfit.numbers.columns import Array
from exactfit.numbers.evaluate import FLOATS, evaluate
from exactfit.problem.rows import Rows
from exactfit.stats import Statistics
from exactfit.stats.catalogue import NoValue, Reference
from exactfit.stats.predictions import curve, point_values
from exactfit.verify.causes.guess import approximately
from exactfit.verify.claim import Claim


class Screen:
    """Terms are made orthonormal and the response is the residual, so floats lose nothing to conditioning."""

    def __init__(self, stats: Statistics, fit: Regression, rows: Rows) -> None:
        self.stats, self.fit, self.rows = stats, fit, rows
        self._exprs = [*fit.scale.terms, fit.scale.target, fit.scale.response, fit.source.weight]
        self.columns = dict(zip(rows.columns, rows.floats(list(rows.columns)), strict=True))
        *terms, _target, response, weight = rows.floats(self._exprs)
        self.best, self.size = np.array(list(map(approximately, fit.particular))), len(terms)
        self._level = response.mean() * fit.has_constant
        along = fit.solution.fitted_directions
        axes = (
            np.eye(self.size)
            if along is None
            else np.array([list(map(approximately, row)) for row in along.rows()])
        )
        triangle = np.linalg.qr(np.stack(terms, -1) * np.sqrt(weight)[:, None] @ axes, mode="r")
        self.axes = axes @ np.linalg.inv(triangle)
        self.each = self.products(self.columns)
        self.whole = self.each.sum(0)

    def products(self, cells: Mapping[sympy.Expr, Array]) -> Array:
        """What each of these rows adds to the sums."""
        *terms, target, response, weight, _cells = np.broadcast_arrays(
            *(evaluate(expr, FLOATS, cells) for expr in self._exprs), next(iter(cells.values()))
        )
        design = np.stack(terms, -1)
        row = np.column_stack(
            [design @ self.axes, target - design @ self.best, np.ones_like(weight), response - self._level]
        )
        return weight[:, None, None] * row[:, :, None] * row[:, None, :]  # type: ignore[no-any-return]

    def edited(self, rows: Array, column: sympy.Expr, values: Array) -> Array:
        """The change in the sums when one cell of each of these rows takes another value."""
        cells = {name: values if name == column else each[rows] for name, each in self.columns.items()}
        return self.products(cells) - self.each[rows]

    def figures(self, sums: Array, n: Array | int, claims: list[Claim]) -> dict[Claim, Array]:
        """Each claim's value for each table of sums, for those claims that follow from the sums."""
        k, scale = self.axes.shape[1], self.fit.scale
        sums = np.where(np.isfinite(sums).all((1, 2), keepdims=True), sums, self.whole)
        inverse = np.linalg.inv(sums[:, :k, :k] + 1e-14 * np.eye(k))
        step = np.einsum("gij,gj->gi", inverse, sums[:, :k, k])
        coefficients = dict(zip(scale.coefficients, (self.best + step @ self.axes.T).T, strict=True))
        known = {
            "n": np.asarray(n, float),
            "k": np.float64(k),
            "rss": sums[:, k, k] - (step * sums[:, :k, k]).sum(1),
            "tss": sums[:, -1, -1] - self.fit.has_constant * sums[:, -1, -2] ** 2 / sums[:, -2, -2],
        }

        def value(part: Reference) -> Any:
            definition, key, arguments = self.stats.definition(part), part.key, part.arguments
            if key in known:
                return known[key]
            if key == "coef":
                return coefficients[self.stats.coefficient_symbol(arguments[0])]
            if key == "unit_cov":
                first, second = (self.axes[self.stats.places[each]] for each in arguments)
                return first @ inverse @ second
            if key == "param":
                formula, parts = scale.parameters[sympy.Symbol(arguments[0])], coefficients
            elif key == "predict":
                cells = point_values(self.stats, arguments[0])
                point = {name: np.float64(approximately(cell)) for name, cell in cells.items()}
                formula, parts = curve(self.stats), {**coefficients, **point}
            elif definition.formula is None:
                raise KeyError(key)
            else:
                formula = definition.formula
                parts = {symbol: value(each) for symbol, each in definition.ingredients.items()}
            return evaluate(formula, FLOATS, parts)

        found = {}
        for claim in (claim for claim in claims if claim.key != "formula"):
            with suppress(KeyError, NoValue):
                found[claim] = np.broadcast_to(value(claim.quantity), len(sums))
        return found
