"""Independent sources of expected values, which share no code with exactfit."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import mpmath
import sympy

FIVE = {"x": [1, 2, 3, 4, 5], "y": [6, 9, 10, 12, 13]}


def mp(digits=60):
    context = mpmath.mp.clone()
    context.dps = digits
    return context


def rounded(number, digits):
    """A Fraction to so many significant digits, ties away from zero, by the decimal module."""
    context = Context(prec=digits, rounding=ROUND_HALF_UP)
    return context.divide(Decimal(number.numerator), Decimal(number.denominator))


def fraction(value):
    return Fraction(int(value.exact.p), int(value.exact.q))


def agrees(value, expected, digits=25):
    """`expected` is an mpmath or SymPy number, or text, that is good to more digits than these."""
    text = str(sympy.N(expected, digits + 15)) if isinstance(expected, sympy.Expr) else str(expected)
    return Decimal(value.decimal(digits)) == rounded(Fraction(text), digits)


def solve_fractions(matrix, right):
    """Gauss–Jordan elimination; None for a singular matrix."""
    rows = [[*map(Fraction, row), Fraction(side)] for row, side in zip(matrix, right, strict=True)]
    for k in range(len(rows)):
        pivot = next((i for i in range(k, len(rows)) if rows[i][k]), None)
        if pivot is None:
            return None
        rows[k], rows[pivot] = rows[pivot], rows[k]
        rows[k] = [entry / rows[k][k] for entry in rows[k]]
        for i, row in enumerate(rows):
            if i != k:
                rows[i] = [entry - row[k] * lead for entry, lead in zip(row, rows[k], strict=True)]
    return [row[-1] for row in rows]


def normal_system(design, y, weights=None):
    rows = list(zip(design, y, weights or [1] * len(y), strict=True))
    size = range(len(design[0]))
    gram = [[sum(w * row[j] * row[k] for row, _, w in rows) for k in size] for j in size]
    return gram, [sum(w * row[j] * value for row, value, w in rows) for j in size]


def fraction_least_squares(design, y, weights=None):
    return solve_fractions(*normal_system(design, y, weights))


def mp_least_squares(context, design, y, weights=None):
    gram, right = normal_system(design, y, weights)
    return list(context.lu_solve(context.matrix(gram), context.matrix(right)))


def nist_linear(path):
    """The model of a NIST linear file, and its certified coefficients as text."""
    text = path.read_text()
    certified = dict(re.findall(r"^\s+(B\d+)\s+(\S+)\s+\S+\s*$", text, re.MULTILINE))
    term = "*x{}" if path.stem == "Longley" else "*x^{}"
    return "y = " + " + ".join(name + term.format(name[1:]) * (name != "B0") for name in certified), certified
