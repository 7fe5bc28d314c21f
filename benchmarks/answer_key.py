"""The reference textbook problems as one answer key, through the command."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def _toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{json.dumps(name)} = {_toml(item)}" for name, item in value.items()) + " }"
    return json.dumps(value)


def key_text(cases):
    def problem(case):
        entries = {name: case[name] for name in ("id", "model", "data", "over", "weights") if name in case}
        lines = (f"{name} = {_toml(value)}" for name, value in {**entries, "answer": case["printed"]}.items())
        return "\n".join(["[[problem]]", *lines, ""])

    return "\n".join(map(problem, cases))


def measure() -> float | None:
    """Seconds from a cold start, with the search for causes; None without the reference data."""
    if not os.environ.get("EXACTFIT_REFERENCE"):
        return None
    cases = json.loads(Path(os.environ["EXACTFIT_REFERENCE"], "textbook.json").read_text("utf-8"))
    with tempfile.TemporaryDirectory() as folder:
        key = Path(folder, "key.toml")
        key.write_text(key_text(cases), "utf-8")
        start = time.perf_counter()
        run = subprocess.run(
            [sys.executable, "-m", "exactfit", "verify", key], capture_output=True, text=True
        )
        seconds = time.perf_counter() - start
    if run.returncode != 1 or run.stderr:  # some of the figures are wrong, and nothing else is
        raise RuntimeError(run.stderr)
    return seconds


if __name__ == "__main__":
    print(measure())
