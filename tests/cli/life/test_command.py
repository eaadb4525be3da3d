"""`unriddle life`."""

import gzip
import json
import sys
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image, ImageSequence

from tests.automata.patterns import GLIDER, GLIDER_RLE, GUN
from unriddle import automata
from unriddle.automata import soup
from unriddle.cli import life


def test_the_command(cli, tmp_path):
    ran = cli("life", "-", "--generations", 4, "--show", stdin=GLIDER_RLE)
    assert ran.out == ".O.\n..O\nOOO\npopulation 5 at generation 4\n"
    ran = cli("life", "-", "-g", 8, "--json", "-o", tmp_path / "a.rle.gz", stdin=GLIDER_RLE)
    assert json.loads(ran.out).items() >= {"population": 5, "origin": [2, 2]}.items()
    printed = cli("life", tmp_path / "a.rle.gz", "-o", "-").out
    assert printed == "#CXRLE Pos=2,2 Gen=8\n" + GLIDER_RLE
    assert "period 4, moving 1 down" in cli("life", "-", "--until-repeat", stdin=GLIDER_RLE).out


def test_the_command_on_soups(cli):
    for rule, cells in (
        ("B3/S23:T9,8", soup(8, 9, seed=2)),
        ("B3/S23:T11,10", np.pad(soup(8, 9, seed=2), 1)),
    ):
        ran = cli("life", "--soup", "8x9", "--seed", 2, "--rule", rule, "-g", 9, "--json")
        expected = automata.evolve(cells, generations=9, edges="wrap").sum()
        assert json.loads(ran.out)["population"] == expected
        assert json.loads(ran.out)["origin"] == [-(side // 2) for side in cells.shape]


def test_the_command_refuses(cli, tmp_path):
    (file := tmp_path / "a.rle").write_text(GLIDER_RLE)
    for arguments in (
        [],
        [file, "--soup", 5],
        [file, "-o", file],
        [file, "-g", -1],
        [file, "--watch"],
        [file, "-o", "-", "--show"],
        [file, "--png", "-"],
        [file, "--gif", "-"],
        ["--soup", 5, "--density", 2],
        [file, "--seed", 1],
        [file, "--step", 2],
        [file, "--gif", tmp_path / "a", "--step", 0],
        [file, "--gif", tmp_path / "a", "--speed", "nan"],
        [file, "--rule", "/2/3", "-g", 10**15, "-o", tmp_path / "a.mc"],
        ["--soup", 5, "--encoding", "cp1251"],
        [file, "--density", 0.5],
        [file, "--png", tmp_path / "a", "--gif", tmp_path / "a"],
        [file, "-g", 10**15, "-o", tmp_path / "absent" / "a.rle"],
    ):
        assert cli("life", *arguments).status == 2
    assert "never ends" in cli("life", file, "--watch", "--png", tmp_path / "a.png").err
    assert cli("life", file, "--until-repeat", "-g", 2).status == 3
    assert "generations must be" in cli("life", file, "--until-repeat", "-g", 0).err


def test_pictures(cli, tmp_path, monkeypatch):
    gif, png = tmp_path / "a.gif", tmp_path / "a.png"
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda _: True, raising=False)
    monkeypatch.setenv("TERM", "xterm")
    ran = cli("life", "-", "-g", 4, "--gif", gif, "--png", png, "--watch", stdin=GLIDER_RLE)
    assert "generation 3: population 5" in ran.out
    assert np.array_equal(np.array(Image.open(png))[::16, ::16], GLIDER)
    with Image.open(gif) as animation:
        assert (animation.n_frames, animation.size) == (5, (64, 64))
    cli("life", "-", "--png", png, stdin="x = 0, y = 0\no99$999999bo!")
    assert np.array(Image.open(png)).sum() == 2


def test_a_limit_of_time(cli):
    ran = cli("life", "--soup", 64, "-g", "10^9", "--max-seconds", 0)
    assert (ran.status, ran.out) == (3, "")
    assert "--max-seconds" in ran.err


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.cells", "!Author: Иван\n.O.\n"),
        ("a.LIF", "#Life 1.05\n#D Author: Иван\n"),
        ("a.life.gz", "#Life 1.05\n"),
        ("a.txt", "#CXRLE Pos=0,0 Gen=0\n#O Иван\n"),
        ("cells", "#CXRLE"),
    ],
)
def test_the_name_chooses_the_format(cli, tmp_path, name, start):
    pattern = ("#O Иван\n" + GLIDER_RLE).encode("cp1251")
    assert cli("life", "-o", tmp_path / name, "--encoding", "cp1251", stdin=pattern).err == ""
    data = (tmp_path / name).read_bytes()
    assert (gzip.decompress(data) if name.endswith(".gz") else data).decode().startswith(start)
    assert cli("life", tmp_path / name, "-g", "1e1").out == "population 5 at generation 10\n"


def test_a_printed_comment_cannot_drive_the_terminal(cli):
    assert "#C \\x1b[2J\n" in cli("life", "-o", "-", stdin="#C \x1b[2J\n" + GLIDER_RLE).out


@pytest.mark.parametrize(
    ("cells", "motion"),
    [
        ("3o$o$bo!", "period 4, moving 1 up and 1 left, c/4 diagonal, from"),
        ("bo2bo$o$o3bo$4o!", "period 4, moving 2 left, c/2 orthogonal, from"),
    ],
)
def test_motion_in_words(cli, cells, motion):
    assert motion in cli("life", "--until-repeat", stdin=cells).out


@pytest.mark.parametrize(
    ("cycle", "words"),
    [
        ((96, -8, -8), "8 up and 8 left, c/12 diagonal"),
        ((5, 2, 0), "2 down, 2c/5 orthogonal"),
        ((1, 0, 1), "1 right, c orthogonal"),
        ((6, -2, 1), "2 up and 1 right, (2,1)c/6 oblique"),
    ],
)
def test_speeds(cycle, words):
    assert life._motion(*cycle) == words


def frames_of(cli, tmp_path, pattern, *arguments):
    """Each frame's pixels and milliseconds."""
    assert cli("life", "--gif", tmp_path / "a.gif", *arguments, stdin=pattern).status == 0
    with Image.open(tmp_path / "a.gif") as gif:
        return [(f.convert("L").tobytes(), f.info["duration"]) for f in ImageSequence.Iterator(gif)]


def test_a_long_gif_moves(cli, tmp_path):
    frames = frames_of(cli, tmp_path, "3o!", "-g", 998)
    assert len(frames) <= 500
    assert all(one[0] != other[0] for one, other in pairwise(frames[:-1]))


def test_a_gif_avoids_an_unusual_period(cli, tmp_path):
    ring = "x = 7, y = 1, rule = MAPAP8A/w:T7,1\no!"  # the cell moves east
    assert len(set(frames_of(cli, tmp_path, ring, "-g", 700))) == 7


def test_a_gif_of_one_period_loops_evenly(cli, tmp_path):
    assert [ms for _, ms in frames_of(cli, tmp_path, "3o!", "-g", 2)] == [100, 100]
    frames = frames_of(cli, tmp_path, GLIDER_RLE, "-g", 10, "--step", 4, "--speed", 25)
    assert [ms for _, ms in frames] == [40, 40, 40, 1500]


def test_far_generations(cli, tmp_path):
    ran = cli("life", "-g", "3e31", "-o", tmp_path / "a.mc.gz", stdin=GUN)
    assert ran.out == f"population {5 * 10**30 + 36} at generation {3 * 10**31}\n"
    assert cli("life", tmp_path / "a.mc.gz").out == ran.out
