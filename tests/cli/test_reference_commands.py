"""The commands of the reference data, whose results were computed without exactfit."""

import json
from fractions import Fraction

import pytest

from exactfit.cli import main


def problems_with(case, capsys):
    expected = case.get("expect", {})
    status = main(case["args"])
    out, err = capsys.readouterr()
    if status == 2 and case.get("or_refused") and err:
        return
    if status != case.get("status", 0):
        yield f"status {status}: {err}"
    elif "never" in case and case["never"] in out:
        yield f"says {case['never']}"
    elif expected:
        main([*case["args"], "--json", "--digits", "20"])
        params = json.loads(capsys.readouterr().out)["params"]
        asked = [word for name in expected if name not in params for word in ("--stat", name)]
        main([*case["args"], "--json", "--digits", "20", *asked])
        record = json.loads(capsys.readouterr().out)
        for name, right in expected.items():
            found = {**record["stats"], **params}[name]["decimal"]
            if found is None or abs(Fraction(found) - Fraction(right)) > abs(Fraction(right)) / 10**11:
                yield f"{name} is {found}, not {right}"


@pytest.mark.parametrize("topic", ["wrong", "problem", "statistic", "file"])
def test_every_command_gives_its_right_result(reference, topic, capsys, monkeypatch):
    cases = json.loads((reference / "commands.json").read_text("utf-8"))
    monkeypatch.chdir(reference / "files")
    found = {case["id"]: list(problems_with(case, capsys)) for case in cases if case["topic"] == topic}
    assert found
    assert {name: problems for name, problems in found.items() if problems} == {}
