import pickle
import re
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sympy import Rational, Symbol
from sympy.parsing.sympy_parser import parse_expr

from exactfit.explain import formulas as f
from exactfit.explain.display import decimals, forms, shown
from exactfit.explain.evaluation import evaluated
from exactfit.explain.steps import chain, elided
from exactfit.i18n import Message, language
from exactfit.numbers.functions import log10
from exactfit.numbers.value import Value
from exactfit.render.latex.formula import TexWriter
from exactfit.render.mathml import element
from exactfit.render.printer import layout
from exactfit.render.text import inline
from exactfit.syntax.nodes import Numeral

a, b, x, y = sympy.symbols("a b x y")
LINE = f.total(a, f.product(b, x))


def tex(formula):
    return TexWriter()(layout(formula, "display"))


def value(top, bottom=1):
    return Value.of(Fraction(top, bottom))


@pytest.mark.parametrize(
    ("formula", "text", "latex"),
    [
        (f.total(f.product(b, x), a), "b·x + a", "bx + a"),
        (f.replaced(LINE, {a: 3, b: -1}), "3 - x", "3 - x"),
        (f.replaced(LINE, {a: -3, b: Numeral("-2.5")}), "-3 - 2.5·x", "-3 - 2.5x"),
        (f.replaced(LINE, {b: 0}), "a + 0·x", r"a + 0 \cdot x"),
        (f.replaced(f.difference(a, f.product(b, x)), {b: -2}), "a + 2·x", "a + 2x"),
        (f.substituted(LINE, {a: 3, b: -1, x: 1}), "3 + (-1)·1", r"3 + (-1) \cdot 1"),
        (f.difference(5, -3, LINE), "5 - (-3) - (a + b·x)", "5 - (-3) - (a + bx)"),
        (f.product(Rational(3, 14), f.power(x, 2)), "(3/14)·x²", r"\frac{3}{14}x^2"),
        (f.quotient(a, f.product(2, b)), "a/(2·b)", r"\frac{a}{2b}"),
        (f.power(-2, 10), "(-2)¹⁰", "(-2)^{10}"),
        (f.power(sympy.log(x + 1), b), "(ln(1 + x))^b", r"(\ln(1 + x))^b"),
        (f.product(f.sigma(x), y), "(Σx)·y", r"\left(\sum x\right)y"),
        (f.ordered(2 * sympy.sqrt(187) / 35), "2·√187/35", r"\frac{2\sqrt{187}}{35}"),
        (f.ordered(1 - x), "1 - x", "1 - x"),
        (f.ordered(x * y - x**2 - 1), "x·y - x² - 1", "xy - x^2 - 1"),
        (f.ordered(sympy.pi / (2 * sympy.pi + 2).factor()), "π/(2·(π + 1))", r"\frac{\pi}{2(\pi + 1)}"),
        (f.product(sympy.log(3), x), "(ln 3)·x", r"(\ln 3)x"),
        (f.sigma(f.product(sympy.log(x), sympy.log(y))), "Σ(ln x·ln y)", r"\sum \ln x\ln y"),
        (sympy.log(f.hat(y)), "ln ŷ", r"\ln \hat{y}"),
        (sympy.log(Symbol("wage")), "ln wage", r"\ln(\text{wage})"),
        (f.power(f.sub("R", "adj"), 2), "R²_adj", r"R_{\text{adj}}^2"),
        (f.quotient(f.quotient(a, 2), b), "(a/2)/b", r"\frac{a/2}{b}"),
        (f.total(a, f.product(f.ordered(-4 / sympy.pi), x)), "a - (4/π)·x", r"a - \frac{4}{\pi}x"),
        (f.sub(f.hat(Symbol("y1")), f.INDEX), "ŷ1ᵢ", r"\hat{y}_{1i}"),
        (f.product(2, Symbol("Tabs"), Symbol("beta")), "2·Tabs·beta", r"2 \cdot \text{Tabs} \cdot \beta"),
        (f.product(Numeral("1.5e-7"), x), "1.5e-7·x", r"1.5 \cdot 10^{-7} \cdot x"),
        (
            chain(b, f.quotient(209, 70), value(209, 70)),
            "b = 209/70 ≈ 2.98571",
            r"b = \frac{209}{70} \approx 2.98571",
        ),
        (
            chain(b, "=", Value.of(sympy.pi) ** 200, digits=3),
            "b = π²⁰⁰ ≈ 2.69e99",
            r"b = \pi^{200} \approx 2.69 \cdot 10^{99}",
        ),
    ],
)
def test_a_formula_prints_as_a_book_has_it(formula, text, latex):
    assert (inline(formula), tex(formula)) == (text, latex)


def test_russian_has_commas_and_its_own_names():
    formula = f.total(f.product(Numeral("0.5"), sympy.tan(x)), log10(x), f.call("S", Numeral("1.5"), 2))
    with language("ru"):
        assert inline(formula) == "0,5·tg x + lg x + S(1,5; 2)"
        assert tex(formula) == r"0{,}5\operatorname{tg} x + \lg x + S(1{,}5;\ 2)"


def test_an_integer_past_the_limit_of_str_prints():
    assert inline(sympy.Integer(10**5000)) == "1" + "0" * 5000


numbers = st.sampled_from(
    [-3, -1, 0, 1, 2, Rational(1, 2), Rational(-7, 3), Numeral("-2.5"), Numeral("1e-3")]
)
trees = st.recursive(
    st.one_of(numbers.map(sympy.sympify), st.sampled_from([a, b, x])),
    lambda inner: st.one_of(
        *(st.builds(make, inner, inner) for make in (f.total, f.difference, f.product, f.quotient)),
        st.builds(f.product, inner, inner, inner),
        st.builds(lambda *factors: sympy.Mul(*factors, evaluate=False), inner, inner),
        st.builds(f.power, inner, st.sampled_from([-2, -1, 1, 2, 3, Rational(1, 2), x, f.negative(x)])),
        st.builds(f.negative, inner),
        st.builds(f.substituted, inner, st.just({a: -2, b: Rational(3, 5)})),
    ),
    max_leaves=7,
)


def read(text):
    """The text as SymPy's own parser understands it."""
    text = re.sub("[²³]", lambda power: f"^{'²³'.index(power[0]) + 2}", text)
    text = re.sub(r"√([\w.]+(?:(?<=e)-\d+)?)", r"sqrt(\1)", text).replace("√", "sqrt")
    return parse_expr(text.replace("·", "*").replace("^", "**"), {"a": a, "b": b, "x": x})


@settings(max_examples=500)
@given(trees)
def test_the_printed_text_means_what_the_tree_means(tree):
    point = {a: Rational(7, 5), b: Rational(11, 3), x: sympy.Integer(2)}
    expected = evaluated(tree, point)
    assume(
        expected.is_real
        and expected != 0
        and not any(evaluated(part, point).has(sympy.zoo) for part in sympy.preorder_traversal(tree))
    )
    text = inline(tree)
    assert float(read(text).subs(point)) == pytest.approx(float(expected), rel=1e-9)
    assert not re.search(r"[-+·] ?-", text)


@given(st.fractions(), st.integers(-30, 30), st.integers(1, 20))
def test_decimals_are_exact_or_marked_and_right(fraction, power, digits):
    number = fraction * Fraction(10) ** power
    for form in (shown(number, digits), *forms(number, digits), decimals(number, places=digits)):
        if isinstance(form, f.Rounded):
            unit = Fraction(10) ** Decimal(form.name).as_tuple().exponent
            assert abs(Fraction(form.name) - number) <= unit / 2
        else:
            assert evaluated(form, {}) == Rational(number)


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (value(1, 2), "a = 1/2 = 0.5"),
        (value(1257, 100), "a = 12.57"),
        (value(50), "a = 50"),
        (value(3703703, 3), "a = 3703703/3 ≈ 1234568"),
        (value(7**90, 3**150), "a ≈ 30948.2"),
        (Value.of(Symbol("k") / 2 + 1), "a = k/2 + 1"),
        (Value.undefined("no reason"), "a: undefined"),
        (Value.undefined("no proof", undecided=True), "a: undecided"),
    ],
)
def test_a_value_ends_a_chain(number, text):
    assert inline(chain(a, number)) == text


def test_decimal_data_stay_whole():
    assert inline(shown(Fraction("1700000000.123456"))) == "1700000000.123456"
    assert inline(decimals(sympy.log(300), places=3)) == "5.704"


def test_an_unproved_zero_is_a_bound():
    pi = Value.of(sympy.pi)
    assert re.fullmatch(
        r"a ≈ 0 ± 1e-\d+", inline(chain(a, Value(lambda bits: pi.ball(bits) - pi.ball(bits))))
    )


def test_notation_can_be_evaluated():
    data = {x: [1, 2, 4], y: [3, 5, 6], b: value(1, 2)}
    assert evaluated(f.product(b, f.sigma(f.indexed(f.product(x, y), [x, y]))), data) == Rational(37, 2)
    assert evaluated(f.bar(f.power(x, 2)), data) == 7
    assert evaluated(f.partial(y, b), {y: f.power(LINE, 2), a: 1, b: 2, x: 3}) == 42
    assert evaluated(f.Determinant([1, 2], [3, Numeral("4.5")]), {}) == Rational(-3, 2)
    product = f.product(f.Inverse(f.Transposed(f.Matrix([1, 2], [0, 1]))), f.Matrix([1], [1]))
    assert evaluated(product, {}) == sympy.Matrix([1, -1])
    third = decimals(value(1, 3), 2)
    assert (evaluated(third, {}), evaluated(third, {}, as_printed=True)) == (
        Rational(1, 3),
        Rational(33, 100),
    )


def test_labels_are_equal_only_if_they_say_the_same():
    first, second = (f.words(Message("row {k}", None, {"k": k})) for k in (1, 2))
    assert first != second
    assert pickle.loads(pickle.dumps(f.sub("S", x, y))) == f.sub("S", x, y) != f.sub("S", x, x)


def test_elided_keeps_both_ends():
    assert elided(range(10), 6, "…") == [0, 1, 2, "…", 8, 9]
    assert elided(range(6), 6, "…") == [0, 1, 2, 3, 4, 5]


def test_a_letter_with_primes_is_a_variable():
    primed = Symbol("f'")
    assert [tex(Symbol(name)) for name in ("f'", "θ''", "beta'", "it's")] == [
        "f'",
        r"\theta''",
        r"\beta'",
        r"\text{it's}",
    ]
    assert tex(f.power(f.sub(primed, 1), 2)) == "{f'}_1^2"
    assert element(layout(primed, "display")) == "<msup><mi>f</mi><mo>′</mo></msup>"
