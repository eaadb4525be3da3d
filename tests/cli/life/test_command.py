"""`unriddle life`."""

import gzip
import json
import sys

import numpy as np
import pytest
from PIL import Image

from tests.automata.patterns import GLIDER, GLIDER_RLE
from unriddle import automata
from unriddle.automata import soup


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
