"""`unriddle amphipod`, as a user meets it."""

import json
import sys

import pytest

from tests.amphipod.burrows import EXAMPLE, LAYOUTS, draw, energy, unfolded
from tests.amphipod.checker import check
from unriddle import amphipod

UNSOLVABLE = "DCBA" * 5


@pytest.fixture
def example(tmp_path):
    path = tmp_path / "input.txt"
    path.write_text(EXAMPLE)
    return path


def test_the_answer(cli, example):
    assert cli("amphipod", example) == (0, "12521\n", "")
    assert cli("amphipod", "-", "--unfold", stdin=EXAMPLE) == (0, "44169\n", "")
    assert cli("amphipod", example, "--engine", "ida").out == "12521\n"
    assert cli("amphipod", example, "--costs", "2,20,200,2000").out == "25042\n"


def test_a_short_form_stands_in_for_a_file_unless_there_is_one(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("amphipod", "BCBDADCA").out == cli("amphipod", "bcbdadca").out == "12521\n"
    assert cli("amphipod", "bcbd/adca").out == "12521\n"
    (tmp_path / "BCBDADCA").write_text("ABCD")
    assert cli("amphipod", "BCBDADCA") == (0, "0\n", "")


def test_a_short_form_room_by_room(cli):
    assert cli("amphipod", "BA,CD,BC,DA") == (0, "12521\n", "")
    assert cli("amphipod", "['BA', 'CD', 'BC', 'DA']", "--unfold") == (0, "44169\n", "")


def test_parts(cli, example):
    for part, out in (1, "12521\n"), (2, "44169\n"), ("both", "part 1: 12521\npart 2: 44169\n"):
        assert cli("amphipod", example, "--part", part) == (0, out, "")
    lines = cli("amphipod", "--part", "both", "--json", stdin=EXAMPLE * 2).out.splitlines()
    answers = [(answer["part"], answer["energy"]) for answer in map(json.loads, lines)]
    assert answers == [(1, 12521), (2, 44169)] * 2


def test_one_part_may_be_unsolvable(cli):
    layout = next(layout for layout in LAYOUTS if energy(draw(unfolded(layout))) is None)
    status, out, err = cli("amphipod", layout, "--part", "both")
    assert (status, out) == (1, f"part 1: {energy(draw(layout))}\npart 2: unsolvable\n")
    assert "burrow 1 (part 2)" in err


def test_a_pipe_needs_no_name(cli):
    assert cli("amphipod", stdin=EXAMPLE) == (0, "12521\n", "")
    status, _, err = cli("amphipod")
    assert status == 2 and "give a FILE" in err


def test_an_encoding(cli):
    data = f"Пример\n{EXAMPLE}".encode("cp1251")
    assert cli("amphipod", "--encoding", "cp1251", stdin=data) == (0, "12521\n", "")
    assert "--encoding" in cli("amphipod", stdin=data).err


def test_json_can_be_replayed(cli, example):
    answer = json.loads(cli("amphipod", example, "--json").out)
    moves = [
        (move["kind"], tuple(move["source"]), tuple(move["target"]), move["energy"])
        for move in answer["moves"]
    ]
    check(EXAMPLE, amphipod.Solution(answer["energy"], moves, None))
    assert answer["energy"] == 12521


def test_moves(cli):
    diagram = draw("B.CD", "A..........")
    assert cli("amphipod", "-", "--moves", stdin=diagram).out.splitlines() == [
        "1. B from room A to room B: 40 (total 40)",
        "2. A from hallway 1 to room A: 3 (total 43)",
        "43",
    ]


def test_show_draws_the_burrow_after_each_move(cli, example):
    shown = cli("amphipod", example, "--show").out
    assert amphipod.parse_all(shown) == list(amphipod.solve(EXAMPLE).positions())
    assert shown.startswith(f"Start\n{EXAMPLE}\n1. ") and shown.endswith("\n12521\n")


def test_json_with_show_has_the_diagrams(cli, example):
    diagrams = json.loads(cli("amphipod", example, "--json", "--show").out)["diagrams"]
    assert diagrams == list(map(str, amphipod.solve(EXAMPLE).positions()))
    assert json.loads(cli("amphipod", UNSOLVABLE, "--json", "--show").out)["diagrams"] is None


def test_watch(cli, monkeypatch):
    assert "needs a terminal" in cli("amphipod", "BACD", "--watch").err
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr("unriddle.cli.amphipod._SECONDS_A_STEP", 0)
    status, out, _ = cli("amphipod", "BACD", "--watch")
    assert status == 0 and "move 3 of 3, energy 46" in out and out.endswith("46\n")


def test_unsolvable(cli):
    status, out, err = cli("amphipod", UNSOLVABLE)
    assert (status, out) == (1, "") and "unsolvable" in err
    status, out, _ = cli("amphipod", UNSOLVABLE, "--json")
    assert (status, json.loads(out)) == (1, {"energy": None, "moves": None})


def test_each_of_several_burrows_gets_its_line(cli):
    text = f"{EXAMPLE}\n{UNSOLVABLE}\nABCD\n"
    status, out, err = cli("amphipod", "-", stdin=text)
    assert (status, out) == (1, "12521\nunsolvable\n0\n") and "burrow 2 of 3" in err
    lines = cli("amphipod", "-", "--json", stdin=text).out.splitlines()
    assert [json.loads(line)["energy"] for line in lines] == [12521, None, 0]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["-"], 2, "line 4, column 7"),
        (["missing.txt"], 2, "cannot read missing.txt"),
        (["BCBDADCC"], 2, "1 of A and 3 of C"),
        (["ABCD", "--unfold"], 2, "two deep"),
        (["ABCD", "--costs", "1,x"], 2, "whole numbers"),
        (["ABCD", "--costs", "1,2"], 2, "needs 4 costs"),
        (["ABCD", "--watch", "--json"], 2, "do not go together"),
        (["BCBDADCA", "--part", "1", "--unfold"], 2, "do not go together"),
        (["BCBDADCA" * 2, "--part", "both"], 2, "two deep"),
        (["ABCD" * 9], 3, "at most 8 deep"),
        (["BCBDADCA", "--memory", "1K"], 3, "memory"),
        (["BCBDADCA", "--max-seconds", "0"], 3, "--max-seconds 0"),
    ],
)
def test_a_refusal(cli, arguments, status, message):
    outcome = cli("amphipod", *arguments, stdin=EXAMPLE.replace("D#C", "D C"))
    assert (outcome.status, outcome.out) == (status, "") and message in outcome.err


def test_verbose(cli, example):
    status, out, err = cli("amphipod", example, "-v")
    assert (status, out) == (0, "12521\n") and "solve" in err and "states" in err


def test_a_warm_run_imports_nothing_heavy(cli, python, example):
    cli("amphipod", example)
    status, out, err = python("-X", "importtime", "-m", "unriddle", "amphipod", example)
    imported = {line.split("|")[-1].strip() for line in err.splitlines()}
    assert (status, out) == (0, "12521\n") and "numpy" in imported
    assert not imported & {"numba", "rich", "unriddle.search"}
