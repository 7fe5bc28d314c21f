"""Steps that use every block and every notation, an ordinary set and an extreme one."""

import math
from fractions import Fraction

import sympy
from sympy import Rational, Symbol

from exactfit.explain import formulas as f
from exactfit.explain.display import decimals, shown
from exactfit.explain.steps import (
    Bullets,
    Chains,
    Paragraph,
    Plot,
    Preformatted,
    Series,
    Step,
    System,
    Table,
    chain,
)
from exactfit.i18n import Message
from exactfit.numbers.functions import log10
from exactfit.numbers.value import Value
from exactfit.syntax.nodes import Numeral

a, b, c, x, y, S, A = sympy.symbols("a b c x y S A")
NAMES = [
    *("R&D", "growth%", "Tabs", "_t", "Цена", "ц", "Price, $", "b1", "beta", "x_1", "λ", "Ωμέγα", "(x > 5)"),
    *(
        "价格",
        "größe",
        "łódź",
        "a--b",
        "#{~^}\\",
        "[1]",
        "*",
        '"q"',
        "<b>",
        "|`",
        "\\input{x}",
        "\x1b[0m",
        "m²",
    ),
]


def says(template, **fields):
    return Message(template, None, fields)


def value(top, bottom=1):
    return Value.of(Fraction(top, bottom))


def ordinary():
    xs, ys = [1, 2, 3, 4, 5], [6, 9, 10, 12, 13]
    model = f.total(a, f.product(b, x), f.product(c, f.power(x, 2)))
    residual = f.difference(y, *model.args)
    squares = [
        f.power(f.replaced(f.substituted(residual, {x: u}), {y: v}), 2) for u, v in zip(xs, ys, strict=True)
    ]
    rss = sympy.expand(sum((v - a - b * u - c * u * u) ** 2 for u, v in zip(xs, ys, strict=True)))
    gram = [[5, 15, 55, 50], [15, 55, 225, 167], [55, 225, 979, 659]]
    square, delta = [row[:3] for row in gram], Symbol("Δ")
    fitted = f.replaced(model, {a: shown(value(17, 5)), b: shown(value(209, 70)), c: shown(value(-3, 14))})
    grid = [1 + step / 10 for step in range(41)]
    curve = [3.4 + 209 / 70 * u - 3 / 14 * u * u for u in grid]
    error = Value.of(2 * sympy.sqrt(187) / 35)
    critical = f.sub("t", "crit")
    return [
        Step(
            "problem",
            "The problem",
            [
                Paragraph(says("Fit {model} to {n} rows, with R² ≈ 1, ŷ and x̄.", model=chain(y, model), n=5)),
                chain(
                    S,
                    f.sigma(f.power(f.indexed(residual, [x, y]), 2), limits=True),
                    f.total(*squares),
                    f.ordered(rss),
                ),
                System([chain(f.partial(S, p), f.ordered(rss.diff(p)), 0) for p in (a, b, c)]),
                System(
                    [
                        chain(f.total(f.product(f.COUNT, a), f.product(b, f.sigma(x))), f.sigma(y)),
                        chain(
                            f.total(f.product(a, f.sigma(x)), f.product(b, f.sigma(x**2))),
                            f.sigma(f.product(x, y)),
                        ),
                    ]
                ),
                Paragraph("The sums:"),
                Table(
                    [f.INDEX, x, y, f.power(f.sub(x, f.INDEX), 2), sympy.log(x), f.quotient(1, x), f.hat(y)],
                    [
                        [u, u, v, u * u, decimals(sympy.log(u), places=4), value(1, u), f.DOTS]
                        for u, v in zip(xs, ys, strict=True)
                    ],
                    [["Total", 15, 50, 55], ["Mean", 3, 10, value(23, 2)]],
                ),
            ],
        ),
        Step(
            "solution",
            says("Solving for {b}", b=b),
            [
                chain(
                    delta, f.Determinant(*square), f.difference(f.product(5, -55), f.product(-15, 15)), 700
                ),
                chain(
                    f.Augmented(*gram),
                    "∼",
                    f.Augmented([1, 3, 11, 10], [0, 1, 6, Rational(17, 10)], [0, 0, 1, Rational(-3, 14)]),
                ),
                chain(
                    f.product(f.Inverse(f.product(f.Transposed(A), A)), f.Transposed(A), y),
                    f.product(f.Inverse(f.Matrix(*square)), f.Matrix([50], [167], [659])),
                ),
                Chains(
                    [
                        chain(a, value(17, 5)),
                        chain(b, f.quotient(f.sub(delta, b), delta), value(209, 70)),
                        chain(c, value(-3, 14)),
                    ]
                ),
                chain(f.hat(y), fitted),
                chain(
                    f.call("se", b),
                    f.root(f.quotient(f.power(Symbol("s"), 2), f.sub("S", x, x))),
                    error,
                    ">",
                    critical,
                ),
                chain(
                    f.bar(f.product(x, y)),
                    f.substituted(
                        f.total(a, f.product(b, f.bar(x))), {a: 3, b: -1, f.bar(x): Numeral("2.5")}
                    ),
                ),
                chain(
                    f.bar(A),
                    f.Percent(shown(value(2207, 819))),
                    f.Percent(decimals(value(2207, 819), 3)),
                    "<",
                    f.Percent(7),
                ),
                chain(
                    sympy.Integral(f.product(x, sympy.exp(-x / 2)), (x, 0, 1)),
                    f.ordered(12 * (sympy.pi**2 - 10) / sympy.pi**3),
                ),
                chain(
                    f.partial(S, a, b),
                    f.ordered(sympy.tan(x) ** 2 * b - log10(x + 1) + 2 * sympy.atan(x) * sympy.log(x)),
                    sympy.Abs(y),
                ),
                Bullets(
                    [
                        says("{r2}.", r2=chain(f.power(Symbol("R"), 2), Value.undefined("no reason"))),
                        chain(Symbol("p"), value(1, 3 * 10**400)),
                    ]
                ),
                Preformatted(["$ exactfit fit  'y = a'", "    \\end{verbatim} ```"]),
                Plot(
                    [
                        Series("band", grid, [v - 0.6 for v in curve], "95% band", [v + 0.6 for v in curve]),
                        Series("points", xs, ys, "_data $1$"),
                        Series("curve", grid, curve, chain(f.hat(y), fitted)),
                    ],
                    x,
                    Symbol("Price, $"),
                    "The data and the curve.",
                ),
            ],
        ),
    ]


def extreme():
    names = [Symbol(name) for name in NAMES]
    unknowns = [Symbol(f"b{index}") for index in range(11)]
    entries = [[decimals(value((-7) ** (row + column + 9), 3)) for column in range(12)] for row in range(11)]
    logs = f.ordered(sympy.expand(sum(sympy.log(p) for p in (2, 3, 5, 7, 11, 13)) ** 2))
    long = Symbol("Gross domestic product per head at purchasing power parity, in constant dollars " * 2)
    start = 1_700_000_000_000_000_000
    pole = [step / 10 for step in range(-20, 21)]
    return [
        Step(
            "names",
            says("Names: {name}", name=NAMES[0]),
            [
                *(
                    Paragraph(says("{text} and {symbol}", text=name.name, symbol=f.sub(name, f.INDEX)))
                    for name in names
                ),
                chain(long, f.total(*(f.product(-2, f.power(name, 2), f.bar(name)) for name in names))),
                Table(names, [NAMES, names]),
                Bullets(NAMES[-9:]),
                Preformatted([*NAMES[-4:], "wide " * 40]),
            ],
        ),
        Step(
            "sizes",
            "Sizes",
            [
                System([chain(f.total(*map(f.product, row, unknowns)), row[-1]) for row in entries]),
                chain(A, f.Augmented(*entries)),
                chain(A, f.Matrix(*(row[:7] for row in entries[:7]))),
                chain(
                    b,
                    f.quotient(logs, f.root(logs)),
                    f.product(2, f.power(logs, 2)),
                    sympy.exp(logs, evaluate=False),
                ),
                chain(a, Rational(7**300, 3**200), decimals(sympy.pi, 200)),
                Paragraph(
                    says(
                        "Inline {logs}, {digits} and {word}.",
                        logs=logs,
                        digits=sympy.Integer(7**200),
                        word="W" * 120,
                    )
                ),
                Table(unknowns, [row[:11] for row in entries] * 6, [["Total", 1]]),
                Table(["name", "why", "value"], [[long, "a long reason " * 20, sympy.Integer(7**200)]]),
                Plot([Series("points", [start + 1, start + 2, start + 7], [1e-300, 3e-300, 2e-300])], "t", y),
                Plot([Series("points", [10**400, 3 * 10**400], [5, 5], long)], long, long),
                Plot(
                    [
                        Series("points", [1, 2], [1, 0.5]),
                        Series("curve", pole, [1 / u**99 if u else math.nan for u in pole]),
                    ]
                ),
            ],
        ),
    ]
