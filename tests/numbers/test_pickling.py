import copy
import pickle

import mpmath
import pytest
import sympy
from flint import arb, fmpq

from exactfit.errors import UndecidedError, UndefinedError
from exactfit.numbers.matrix import ValueMatrix
from exactfit.numbers.value import Value, total

K = sympy.Symbol("k", real=True)


def again(item):
    return pickle.loads(pickle.dumps(item))


def test_a_rational_stays_exact():
    assert again(Value.of(fmpq(10) ** 9000 / 7)).known == fmpq(10) ** 9000 / 7
    assert again(Value.of(2).sqrt() ** 2).known == 2


def test_closed_forms_come_back_as_they_were():
    logs = [[Value.of(2 + 5 * i + j * j).apply(sympy.log) for j in range(5)] for i in range(5)]
    for value in (
        Value.of(2).sqrt() + 1,
        Value.of(24) ** fmpq(123456789, 10**9),  # SymPy's own evaluation of it hangs
        abs(Value.of(3).apply(sympy.sin) - 1),
        ValueMatrix.of(logs).determinant(),
    ):
        assert value.quick_exact is not None
        assert again(value).exact == value.exact
        assert again(value).decimal(300) == value.decimal(300)
    assert again(Value.of(K) * 2 + 1).exact == 2 * K + 1


def test_an_undefined_value_keeps_its_reason():
    with pytest.raises(UndefinedError, match="divisor"):
        again(1 / Value.of(0)).decimal()
    assert again(Value.undefined("too near", undecided=True)).undecided
    assert again(Value(lambda bits: arb.nan())).undecided
    assert again(Value.unknown("it needs the rows")).needs_data
    assert not again(1 / Value.of(0)).needs_data


def test_a_ball_gives_the_digits_that_it_holds_and_no_more():
    value = Value(lambda bits: arb.pi())
    with mpmath.workdps(200):
        assert again(value).decimal(140) == mpmath.nstr(mpmath.pi, 140, strip_zeros=False)
    with pytest.raises(UndecidedError):
        again(value).decimal(200)
    assert len(copy.deepcopy(value).decimal(200)) == 201
    assert again(Value(lambda bits: arb(10) ** 10**15 * 3)).decimal(2) == "3.0e+1000000000000000"


def test_a_sample_point_never_passes_for_digits():
    assert again(Value(Value.of(K).ball, from_symbols=True)).symbolic


def test_detached_values_add_up_without_end():
    roots = [Value.of(number).sqrt() for number in range(1500)]
    running = Value.of(0)
    for root in roots:
        running = (running + Value(root.ball).detached()).detached()
    assert again(running).decimal(130) == total(roots).decimal(130)
    assert roots[2].detached().exact == sympy.sqrt(2)
    assert roots[2].detached(closed_form=False).exact is None
    assert roots[4].detached(closed_form=False).known == 2


def test_a_matrix():
    matrix = again(ValueMatrix.of([[1, Value.of(2).sqrt()]]))
    assert [entry.exact for entry in matrix.entries()] == [1, sympy.sqrt(2)]
