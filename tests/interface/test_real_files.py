"""Files as people really save them, each with its command and its right answers in cases.tsv."""

import csv
import json
from pathlib import Path

import pytest

INPUTS = Path(__file__).parents[1] / "inputs"
CASES = list(csv.DictReader((INPUTS / "cases.tsv").read_text("utf-8").splitlines(), delimiter="\t"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_file_gives_the_right_answer_or_a_message(cli, case):
    """The column `or` allows a `refusal`, or demands a `notice`: a refusal or a warning."""
    puzzle, *arguments = case["command"].split()
    arguments[arguments.index("FILE")] = INPUTS / puzzle / case["file"]
    outcome, right = cli(puzzle, *arguments, "--json"), json.loads(case["right"])
    if case["or"] and outcome.status == 2:
        assert outcome.err.startswith("unriddle: ") and "cannot read" not in outcome.err
        return
    assert outcome.status == 0, outcome.err
    if case["or"] == "notice":
        assert outcome.err.startswith("unriddle: warning: ")
    answers = list(map(json.loads, outcome.out.splitlines()))
    for expected, answer in zip(right, answers, strict=True) if right else ():
        assert {key: answer[key] for key in expected} == expected
