"""Macrocell files, and RLE with more than two states."""

import gzip

import numpy as np
import pytest

from tests.automata.patterns import GLIDER, state
from unriddle import InputError, InputWarning, automata
from unriddle.automata import Stepper, parse, render, soup

NODES = "$$..*$...*$.***$\n4 0 0 0 1\n"
FILE = "[M2] (golly 2.0)\n#R B36/S23\n#G 12\n#C A glider\n" + NODES


@pytest.mark.parametrize(
    "source",
    [
        FILE,
        FILE.replace("\n", " \r\n\r\n"),
        f"My glider:\n```\n{FILE}```\n",
        FILE.replace("$\n4 ", "$$$$\n  4\t"),
        FILE.encode("utf-16"),
        gzip.compress(FILE.encode()),
    ],
    ids=range(6),
)
@pytest.mark.parametrize("engine", automata.ENGINES)
def test_reading(source, engine):
    stepper = parse(source, engine=engine)
    assert (stepper.origin, stepper.generation, stepper.rule) == ((3, 1), 12, "B36/S23")
    assert np.array_equal(stepper.cells, GLIDER)


def test_writing():
    nodes = "$$..*$...*$.***$\n4 1 0 0 0\n5 0 0 0 2"
    assert render(parse(FILE), "mc") == f"[M2] (unriddle)\n#R B36/S23\n#G 12\n#C A glider\n{nodes}"


@pytest.mark.parametrize("rule", ["B3/S23", "B2-a/S12:T300,200"])
def test_a_round_trip_keeps_the_place(rule):
    cells = render(soup(70, 90), "rle").split("\n", 2)[2]
    for place in ("0,0", "-45,-33", "17,-80"):
        stepper = parse(f"#CXRLE Pos={place}\nx = 90, y = 70, rule = {rule}\n{cells}")
        assert parse(render(stepper, "mc")).to_rle() == stepper.to_rle()


def test_equal_squares_are_written_once():
    assert len(render(np.tile(soup(8), (64, 64)), "mc").splitlines()) < 30


def test_nodes_of_states():
    stepper = parse("[M2]\n#R LifeHistory\n1 1 2 4 3\n1 0 0 5 0\n2 1 0 0 2")
    assert (stepper.origin, render(stepper)) == ((-1, -2), "O..\n.O.\n...\n..O")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("*$\n4 0 0 0 2", "line 3: node 2 is not among the 1 above"),
        ("*$\n5 0 0 0 1", "line 3: node 1 has level 3, not 4"),
        ("*$\n4 0 0 0", "line 3: a node is"),
        ("*$\n0 0 0 0 0", "line 3: a node is"),
        ("*********$", "line 2: a leaf has"),
        ("*o*$", "line 2: a leaf has"),
        (NODES + "**$", "line 4: .* cut short"),
        ("#G -5\n" + NODES, "line 2: #G"),
        ("#FRAMES 2 0 8^0\n" + NODES, "timeline"),
        ("#R WireWorld\n1 3 2 1 0", "rule table"),
        ("1 0 2 1 0", "line 2: this is state 2"),
        ("#R /2/3\n1 0 2 1 0", "dying cells"),
    ],
)
def test_faults_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse("[M2]\n" + text)


@pytest.mark.parametrize(
    ("text", "remark", "population"),
    [
        ("[M2]\n", "no nodes", 0),
        (f"[M2]\n{NODES}4 1 1 0 0", "cut short", 10),
        ("x = 3, y = 1, rule = LifeHistory\nAFA!", "state 6", 2),
    ],
)
def test_doubts_are_spoken(text, remark, population):
    with pytest.warns(InputWarning, match=remark):
        assert parse(text).step(0).population == population


@pytest.mark.parametrize("rule", [None, "B3/S23"])
def test_history_is_read_as_life(rule):
    stepper = parse("x = 4, y = 3, rule = LifeHistory\nBC2B$2DE$A2o.!", rule)
    assert (stepper.rule, stepper.cells.tolist()) == ("B3/S23", GLIDER.tolist())


def test_states_in_rle():
    stepper = parse("x = 7, y = 1, rule = /2/256\nA.2X2p\nAyO!")
    assert stepper.cells.tolist() == [[1, 0, 24, 24, 25, 25, 255]]
    assert stepper.to_rle().endswith("rule = /2/256\nA.2X2pAyO!\n")
    stepper = Stepper(soup(50), "345/2/60", edges="unbounded").step(40)
    assert state(parse(text := stepper.to_rle())) == state(stepper)
    assert max(map(len, text.splitlines())) == 70
    with pytest.raises(InputError, match="line 2, column 3: this is state 3"):
        parse("x = 3, y = 1, rule = /2/3\nABC!")
    with pytest.raises(InputError, match="only RLE"):
        render(stepper, "cells")
