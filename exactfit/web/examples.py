"""The problems that the page offers to start from. It opens on the first."""

from __future__ import annotations

from exactfit.i18n import _, localised

_LINE = {"data": "x\ty\n1\t6\n2\t9\n3\t10\n4\t12\n5\t13", "model": _("linear")}
CHECKED = {
    **_LINE,
    "view": "check",
    "answer": _("The fitted line is y = 4.9 + 1.7x, with r = 0.981 and R² = 0.981."),
}

EXAMPLES: dict[str, dict[str, str]] = {
    _("A straight line"): _LINE,
    _("An answer to check"): CHECKED,
    _("A parabola through points"): {
        "data": "(-2, 4) (-1, 2) (0, 1) (1, 3) (2, 7)",
        "model": "y = a + b*x + c*x^2",
    },
    _("A power law"): {
        "data": "x = 1; 2; 4; 8; 16\ny = 3.1; 4.2; 6.1; 8.4; 12.2",
        "model": "y = a*x^b",
        "view": "solution",
    },
    _("Two factors"): {
        "data": "x1\tx2\ty\n4\t10\t7\n5\t14\t9\n5\t19\t10\n6\t17\t10\n7\t22\t13\n8\t21\t13\n9\t28\t16",
        "model": "y = a + b1*x1 + b2*x2",
        "course": "econometrics",
    },
    _("A system Ax = b"): {
        "kind": "system",
        "matrix": "1 1\n1 -1\n1 2",
        "right": "1 2 3",
        "course": "algebra",
        "view": "solution",
    },
    _("A function on an interval"): {
        "kind": "interval",
        "function": "sin(x)",
        "low": "0",
        "high": "pi",
        "model": _("quadratic"),
    },
    _("Given sums"): {
        "kind": "given",
        "given": "n = 5\nΣx = 15\nΣy = 50\nΣxy = 167\nΣx² = 55\nΣy² = 530",
        "model": _("linear"),
    },
}

CLASS = {
    "mark.key": '[[problem]]\nmodel = "y = a + b*x"\ndata = { x = [1, 2, 4, 7], y = [3, 4, 8, 11] }',
    "mark.table": "student\tb\ta\nA\t1.381\t1.667\nB\t1.4\t1.60\nC\t1.83\t0.095\nD\t29/21",
    "mark.notes": "on",
}


def said(example: dict[str, str]) -> dict[str, str]:
    return {name: str(localised(text)) for name, text in example.items()}
