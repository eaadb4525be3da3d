"""Writing patterns, and reading them back."""

import pytest

from tests.automata.patterns import GLIDER, state
from unriddle import InputError, automata
from unriddle.automata import Stepper, parse, render, soup

pytestmark = pytest.mark.filterwarnings("error")

CREDITED = """\
A title
#CXRLE Pos=-1,4 Gen=7
#N Glider
#O Richard Guy
#C Rule: any
x = 3, y = 3, rule = B36/S23
bo$2bo$
#C in the middle
3o! Thanks
to all
"""
COMMENTS = ["A title", "Name: Glider", "Author: Richard Guy", "Rule: any"]
COMMENTS += ["in the middle", "Thanks", "to all"]


@pytest.mark.parametrize("format", ["rle", "lif", "cells"])
@pytest.mark.parametrize("edges", automata.EDGES)
@pytest.mark.parametrize("density", [0, 0.02, 0.5, 1])
def test_a_file_reads_back(format, edges, density):
    stepper = Stepper(soup(101, 250, density=density), "B36/S23", edges=edges)
    text = render(stepper.step(3 if density == 0.5 else 0), format)
    assert max(map(len, text.splitlines())) <= {"rle": 70, "lif": 80, "cells": 256}[format]
    twin = parse(text)
    assert (render(twin, format), state(twin)[1:]) == (text, state(stepper)[1:])
    assert (twin.rule, twin.edges) == ("B36/S23", edges)


def test_rle_keeps_the_comments():
    assert render(parse(CREDITED), "rle").splitlines() == [
        "#CXRLE Pos=-1,4 Gen=7",
        *("#C A title", "#N Glider", "#O Richard Guy", "#C Rule: any"),
        *("#C in the middle", "#C Thanks", "#C to all"),
        *("x = 3, y = 3, rule = B36/S23", "bo$2bo$3o!"),
    ]


def test_life_105_keeps_the_comments():
    stepper = parse(CREDITED)
    assert (text := render(stepper, "lif")).splitlines() == [
        "#Life 1.05",
        *(f"#D {comment}" for comment in COMMENTS),
        *("#R 23/36", "#P -1 4", ".*", "..*", "***"),
    ]
    assert render(parse(text), "rle").split("\n")[1:] == render(stepper, "rle").split("\n")[1:]


def test_plaintext_keeps_the_comments():
    assert render(parse(CREDITED), "cells").splitlines() == [
        *(f"!{comment}".replace("!Rule", "!!Rule") for comment in COMMENTS),
        *("!Rule: B36/S23", ".O.", "..O", "OOO"),
    ]


def test_to_rle_is_the_cells_alone():
    expected = "#CXRLE Pos=-1,4 Gen=7\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n"
    assert parse(CREDITED).to_rle() == expected


def test_an_array_can_be_written():
    assert render(GLIDER, "lif") == "#Life 1.05\n#N\n#P 0 0\n.*\n..*\n***"
    with pytest.raises(InputError, match="format must be one of rle, cells, lif"):
        render(GLIDER, "mcl")


@pytest.mark.parametrize("format", ["rle", "cells", "lif", "mc"])
@pytest.mark.parametrize("rule", ["B2-a/S12", "B2/S34H", "B2o/S2m34H", "MAPAbc/eg:T9,9"])
def test_every_format_keeps_a_rule_of_any_family(format, rule):
    assert f"rule = {rule}\n" in parse(render(parse("OO", rule), format)).to_rle()
