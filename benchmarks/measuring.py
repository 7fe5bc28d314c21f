"""Random data, clocks and table rows for the benchmarks."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

COMMAND = [sys.executable, "-m", "exactfit"]
random = np.random.default_rng()

# Run as a fresh small process, since a child's peak memory starts from its parent's.
_WATCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(status))
"""


def decimals(*shape, low=-100, high=100):
    """Random decimals with four places."""
    return np.round(random.uniform(low, high, shape), 4)


def power_law(rows):
    """A noisy curve of positive numbers, which every family can be fitted to."""
    x = decimals(rows, low=1, high=20)
    return {"x": x, "y": np.round((3 + 2 * x**0.7) * random.uniform(0.9, 1.1, rows), 4)}


def linear_model(terms):
    """A constant and terms − 1 variables."""
    return "y = b0 + " + " + ".join(f"b{j}*x{j}" for j in range(1, terms))


def columns(design, y):
    """Views of the design matrix that the peers get, less its column of ones."""
    return {**{f"x{j}": design[:, j] for j in range(1, design.shape[1])}, "y": y}


def seconds(work, make=lambda: None, repeats=5):
    """The median time of work(make()), on new data each time, after one run that is not counted."""
    times = []
    for _ in range(repeats + 1):
        data = make()
        start = time.perf_counter()
        work(data)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def in_turn(*timers, rounds=5):
    """The median of each timer. They take turns, so that a slow spell of the machine falls on all."""
    times = [[timer() for timer in timers] for _ in range(rounds)]
    return [None if None in each else np.median(each, axis=0).tolist() for each in zip(*times, strict=True)]


def process(arguments, repeats=3, statuses=(0,)):
    """The median seconds and peak MiB of a command."""
    runs = []
    for _ in range(repeats):
        watched = subprocess.run(
            [sys.executable, "-c", _WATCHER, *map(str, arguments)],
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
        *figures, status = map(float, watched.stdout.split())
        if status not in statuses:
            raise RuntimeError(f"{arguments} exited with {status}")
        runs.append(figures)
    return tuple(map(statistics.median, zip(*runs, strict=True)))


def shown(time):
    return f"{time * 1000:.3g} ms" if time < 0.9995 else f"{time:.3g} s"


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def header(*cells):
    row(*cells)
    print("|" + "---|" * len(cells))


def machine():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    name = next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), "CPU")
    return f"{name}, {os.cpu_count()} cores, Python {sys.version.split()[0]}"
