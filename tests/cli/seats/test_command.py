"""`unriddle seats`."""

import json
import sys

import numpy as np
import pytest
from PIL import Image

from tests.seats.examples import BLINKER, SMALL
from unriddle import seats
from unriddle.cli.seats import pictures


def test_the_answer(cli):
    assert cli("seats", "-", stdin="LLL\nLLL\nLLL").out == "4 seats occupied after 2 rounds\n"
    shown = cli("seats", "-", "--show", "--steps", 1, stdin="L.L").out
    assert shown == "#.#\n2 seats occupied after 1 round\n"


@pytest.mark.parametrize("engine", seats.ENGINES)
def test_json(cli, engine):
    seating = seats.settle(SMALL, "sight", engine="reference")
    ran = cli("seats", "-", "--rule", "sight", "--json", "--engine", engine, "-v", stdin=SMALL)
    expected = {"occupied": seating.occupied, "rounds": seating.rounds, "settled": True}
    assert json.loads(ran.out) == expected
    assert "settle:" in ran.err


def test_never_settling(cli, tmp_path):
    ran = cli("seats", "-", "--json", "--show", "--gif", tmp_path / "a.gif", stdin=BLINKER)
    answer = json.loads(ran.out)
    assert (ran.status, answer["period"], answer["blinking"][0]) == (1, 2, [1, 2])
    assert answer["grid"][0] == ".**."
    assert "never settles" in ran.err
    assert Image.open(tmp_path / "a.gif").n_frames == 3


def test_bad_use(cli, tmp_path):
    (file := tmp_path / "in.txt").write_text(SMALL)
    for arguments in (
        [],
        [file, "--generate", 5],
        ["--generate", "5y5"],
        [file, "--watch"],
        ["--generate", 5, "--steps", 0],
        ["--generate", 5, "--watch"],
        ["--generate", 5, "--png", tmp_path / "a.png"],
        ["--generate", 5, "--gif", tmp_path / "a.gif"],
        ["--generate", 5, "--rule", "sight"],
        ["--generate", 5, "--show"],
        [file, "--seed", 1],
        [file, "--part", 1, "--rule", "sight"],
        [file, "--part", "both", "--png", tmp_path / "a.png"],
        ["--generate", 5, "--part", 1],
        ["--generate", 5, "--encoding", "cp1251"],
        ["-", "--table", "-"],
        [file, "--write-table", "-"],
        ["--write-table", tmp_path / "a.csv", "--steps", 1],
        [file, "--png", "-"],
        [file, "--gif", "-"],
        [file, "--png", file],
        [file, "--table", file],
    ):
        assert cli("seats", *arguments).status == 2
    assert file.read_text() == SMALL
    assert "line 2, column 2" in cli("seats", "-", stdin="LL\nLx").err
    assert cli("seats", "--generate", "99999999x99999999").status == 3


def test_generating(cli):
    printed = cli("seats", "--generate", "20x30", "--seed", 3).out
    assert np.array_equal(seats.parse(printed), seats.generate(20, 30, seed=3))


def colours_by_cell(image):
    pixels = np.array(image.convert("RGB"))[::16, ::16]
    return [[pictures._PALETTE.index(tuple(pixel)) for pixel in row] for row in pixels]


def test_pictures_show_the_rounds(cli, tmp_path):
    gif, png = tmp_path / "a.gif", tmp_path / "a.png"
    assert cli("seats", "-", "--gif", gif, "--png", png, stdin=SMALL).status == 0
    grids = [seats.parse(SMALL), *seats.rounds(SMALL)]
    assert colours_by_cell(Image.open(png)) == grids[-1].tolist()
    with Image.open(gif) as animation:
        assert animation.n_frames == len(grids)
        for number, grid in enumerate(grids):
            animation.seek(number)
            assert colours_by_cell(animation) == grid.tolist()


def test_a_long_gif_skips_rounds_and_ends_on_the_last(cli, tmp_path):
    cli("seats", "-", "--steps", 10**6 + 1, "--gif", tmp_path / "a.gif", stdin=BLINKER)
    with Image.open(tmp_path / "a.gif") as animation:
        assert animation.n_frames <= 500
        animation.seek(animation.n_frames - 1)
        assert colours_by_cell(animation) == (2 * seats.parse(BLINKER)).tolist()


@pytest.mark.parametrize(("no_colour", "mark"), [("", "▀"), ("1", "#L#")])
def test_watching(cli, monkeypatch, no_colour, mark):
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda _: True, raising=False)
    monkeypatch.setattr(pictures, "_SECONDS_A_ROUND", 0)
    monkeypatch.setenv("NO_COLOR", no_colour)
    monkeypatch.setenv("TERM", "xterm")
    shown = cli("seats", "-", "--watch", stdin="LLL\nLLL\nLLL").out
    assert "round 1: 9 occupied" in shown
    assert mark in shown


def test_a_limit_of_time(cli):
    ran = cli("seats", "-", "--max-seconds", 0, stdin="#" + "L" * 200)
    assert (ran.status, ran.out) == (3, "")
    assert "--max-seconds" in ran.err


def test_parts(cli):
    by_rule = [
        json.loads(cli("seats", "--rule", r, "--json", stdin=SMALL).out) for r in seats.RULES
    ]
    expected = [{"part": part} | answer for part, answer in enumerate(by_rule, 1)]
    for part, answers in (("1", expected[:1]), ("2", expected[1:]), ("both", expected)):
        printed = cli("seats", "--part", part, "--json", stdin=SMALL).out
        assert list(map(json.loads, printed.splitlines())) == answers


def test_part_two_is_answered_though_part_one_never_settles(cli):
    ran = cli("seats", "--part", "both", stdin=BLINKER)
    assert ran.out == "part 1: never settles\npart 2: 8 seats occupied after 2 rounds\n"
    assert (ran.status, "12 seats blink" in ran.err) == (1, True)


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16-be"])
def test_a_named_encoding(cli, encoding):
    ran = cli("seats", "--encoding", encoding, stdin="Зал ожидания\nL.L\n".encode(encoding))
    assert (ran.out, ran.err) == ("2 seats occupied after 1 round\n", "")
