"""What a browser lacks: threads, a word of 64 bits, SciPy and matplotlib."""

import signal
import subprocess
import sys
import threading
from fractions import Fraction

import numpy as np
import pytest
import sympy

import exactfit
from exactfit.cli import main
from exactfit.numbers.blocks import in_two_threads
from exactfit.numbers.columns import Scaled
from exactfit.problem.sources.budget import within
from exactfit.stats.heteroscedasticity import _doubled_ranks

x = sympy.Symbol("x")


@pytest.fixture
def no_threads(monkeypatch):
    def refuse(_thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)


def test_closed_forms_need_no_thread(no_threads):
    mean = exactfit.fit("1/(9 + x^2) = a", over={"x": (0, 3)}).params["a"]
    assert mean.exact == sympy.pi / 36


def test_each_block_is_done_once_with_no_thread(no_threads):
    done = []
    in_two_threads(done.extend, range(20))
    assert done == list(range(20))


def test_a_terminal_needs_no_thread(no_threads, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert main(["fit", "y = a*x", "x=1,2", "y=7,14"]) == 0
    assert "7" in capsys.readouterr().out


def test_work_is_bounded_whatever_came_before():
    def powers():
        done.append(0)
        while True:
            sympy.expand((x + done[-1]) ** 3)
            done[-1] += 1

    done = []
    sympy.expand((x + 1) ** 3)
    assert [within(50_000, powers) for _ in range(3)] == [None] * 3
    assert 5 < min(done) <= max(done) <= 1.2 * min(done)


def test_a_discarded_generator_does_not_swallow_the_stop():
    def discarding():
        for _ in range(1000):
            next(sympy.numbered_symbols())
        return "finished"

    assert {within(calls, discarding) for calls in range(60)} == {None}
    assert within(10**6, discarding) == "finished"


def test_ctrl_c_passes_and_the_debugger_is_put_back():
    def debugger(*_arguments):
        return None

    before = sys.gettrace()
    sys.settrace(debugger)
    try:
        with pytest.raises(KeyboardInterrupt):
            within(1000, lambda: signal.default_int_handler(signal.SIGINT, None))
        assert sys.gettrace() is debugger
    finally:
        sys.settrace(before)


def test_a_determinant_that_the_prime_divides_is_not_zero():
    prime = 2**31 - 1
    fit = exactfit.fit("y = a + b*x", {"x": [0, prime, 2 * prime], "y": [1, 2, 3]})
    assert fit.params["b"] == Fraction(1, prime)


def test_narrow_indices_are_widened(monkeypatch):
    assert Scaled.of(np.arange(3, dtype=np.int32)).factors[0].values.dtype == np.int64
    count, bincount, cumsum = 50_000, np.bincount, np.cumsum
    monkeypatch.setattr(np, "bincount", lambda levels: bincount(levels).astype(np.int32))
    monkeypatch.setattr(np, "cumsum", lambda counts: cumsum(counts, dtype=counts.dtype))
    assert sum((_doubled_ranks(np.arange(count)) ** 2).tolist()) == (count**3 - count) // 3


def test_without_scipy_and_matplotlib(tmp_path):
    script = """
import sys
sys.modules["scipy"] = sys.modules["matplotlib"] = None
from exactfit.cli import main
problem = ["y = c + a*exp(b*x)", "x=1..4", "y=3,5,9,17", "--direct", "--start", "a=1,b=3,c=0"]
assert main(["fit", *problem]) == 0
assert main(["derive", *problem, "--format", "markdown"]) == 0
assert main(["derive", *problem, "--format", "html"]) == 0
assert main(["fit", *problem, "--plot", sys.argv[1] + ".svg", "--plot-kind", "rss"]) == 0
assert main(["fit", *problem, "--plot", sys.argv[1]]) == 2
"""
    command = [sys.executable, "-c", script, str(tmp_path / "fit.png")]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (
        0,
        "exactfit: A picture other than SVG needs matplotlib, which is not installed.\n",
    )
    assert "0.693147" in done.stdout
    assert "<svg" in done.stdout and "data:image/svg+xml" in done.stdout
