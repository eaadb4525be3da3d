"""Cells as arrays, text and coordinates, and the errors in each."""

import numpy as np
import pytest

from unriddle import InputError, automata

ROWS, LATER = [".|#", "##."], "|#.\n..|"


def aged(cell, neighbours):
    return (cell + 1) % 3


@pytest.mark.parametrize(
    "text",
    [".|#\n##.", "\n    .|#\n    ##.\n    ", "\ufeff.|# \r\n##.\r\n\r\n", "```\n.|#\n##.\n```"],
)
def test_text_as_it_is_typed_or_saved(text, tmp_path):
    assert automata.evolve(text, aged, legend=".|#") == LATER
    for encoding in ("utf-8", "utf-16"):
        (file := tmp_path / "cells.txt").write_bytes(text.encode(encoding))
        assert automata.evolve(file, aged, legend=".|#") == LATER


def test_other_legends():
    assert automata.evolve([f"{row}\n" for row in ROWS], aged, legend=".|#") == LATER.split()
    assert automata.evolve("S.🌲", aged, legend={".": 0, "S": 0, "🌲": 1, "#": 2}) == "🌲🌲#"
    assert automata.evolve(" |#\n##", aged, legend=" |#") == "|# \n  |"
    assert automata.evolve("..#", lambda _, n: n[0], neighbourhood=[1], legend=".#") == ".#."


def test_a_named_rule_takes_every_form():
    corners = [(0, 0), (0, 2), (2, 0), (2, 2)]
    assert automata.evolve("...\n###\n...", legend=".#") == ".#.\n.#.\n.#."
    assert automata.evolve("#.#\n...\n#.#", legend=".#", fixed=corners) == "#.#\n...\n#.#"
    assert automata.evolve({(9, -1), (9, 0), (9, 1)}, edges="unbounded") == {
        (8, 0),
        (9, 0),
        (10, 0),
    }
    cells = automata.soup(12, seed=3)
    assert (
        automata.evolve(cells, "B2-a/S12", fixed=[]) == automata.evolve(cells, "B2-a/S12")
    ).all()


def test_coordinates():
    assert automata.evolve({(1, 1): 0, (1, 2): 2}, aged) == {(1, 1): 1, (1, 2): 0}
    assert automata.evolve({3}, lambda _, n: n[0] ^ n[1], edges="unbounded") == {2, 4}
    assert automata.evolve(set(), lambda cell, _: cell, edges="unbounded") == set()


def test_an_array_keeps_its_type_if_that_holds_the_states():
    cells = np.ones(2, np.int16)
    assert automata.evolve(cells, aged).dtype == np.int16
    assert automata.evolve(cells > 0, aged).tolist() == [2, 2]
    assert automata.evolve(cells.astype(np.int8), lambda *_: 200).tolist() == [200, 200]
    assert automata.evolve(cells, aged, mask=[0, 1]).tolist() == [0, 2]
    assert automata.evolve(cells, aged, fixed=[True, False]).tolist() == [1, 2]
    assert cells.tolist() == [1, 1]


def test_a_stepper_is_shown_by_its_legend():
    assert automata.render(automata.Stepper(ROWS, aged, legend=".|#").step()) == LATER
    assert automata.render(automata.Stepper([[0, 1, 2]], aged)) == ".12"


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        (".#", {}, "need a legend"),
        ("\n  ..\n  .x", {"legend": ".#"}, "line 3, column 4: 'x' is not in the legend"),
        ("..\n\n..", {"legend": ".#"}, "line 2: this row has 0 cells, and the first has 2"),
        ("", {"legend": ".#"}, "at least one cell"),
        ("#", {"legend": ".#"}, "no symbol for the state 2"),
        ("#", {"legend": "##"}, "a different character for each state"),
        ("#", {"legend": {0: "#"}}, "from characters to states"),
        ([[0]], {"legend": ".#"}, "with a legend, cells must be text"),
        ([[0, 256]], {}, r"cells\[0, 1\] is 256"),
        ([0.5], {}, r"cells\[0\] is 0.5"),
        ([[0], [0, 1]], {}, "one length"),
        (np.zeros((1,) * 5), {}, "1 to 4 dimensions"),
        ({(0, 0)}, {}, "edges='unbounded'"),
        ({(0, 0): 300}, {}, "300"),
        ({1j}, {"edges": "unbounded"}, "whole numbers"),
        ([[1, 1]] * 3, {"fixed": np.ones((3, 2), int)}, "must be an array of bools"),
        ({(0, 0): 1, (0, 0, 0): 1}, {}, r"\(0, 0, 0\), which should be 2 numbers"),
        ([[0]], {"neighbourhood": "king"}, "moore, von-neumann, hex"),
        ([0], {"neighbourhood": "hex"}, "needs 2 dimensions"),
        ([[0]], {"neighbourhood": [(1, 0, 0)]}, "have 2 dimensions"),
        ([[0]], {"fixed": [(0, -1)]}, r"the grid is \(0, 0\) to \(0, 0\)"),
        ([[0]], {"fixed": [[True, False]]}, "has the shape"),
        ([[0]], {"engine": "bitplanes"}, "two states on 3 × 3"),
        ([[0]], {"rule": "B3/S23", "neighbourhood": "hex"}, "its own neighbourhood"),
        ([[2]], {"rule": "B3/S23", "fixed": []}, "has no state 2"),
        ({1}, {"rule": lambda c, _: 2 * c, "edges": "unbounded"}, "a set can't show"),
    ],
)
def test_errors_name_their_cause(cells, options, message):
    with pytest.raises(InputError, match=message):
        automata.evolve(cells, **{"rule": aged, **options})


def test_a_space_in_the_legend_is_a_cell_everywhere():
    down, across = [" # "] * 3, ["   ", "###", "   "]
    assert automata.evolve(down, "B3/S23", legend=" #", generations=1) == across
    assert automata.evolve("\n".join(across), "B3/S23", legend=" #") == "\n".join(down)
    assert automata.evolve([*map(list, across)], "B3/S23", legend=" #") == down


def test_a_list_of_tuples_that_may_be_coordinates_is_mentioned():
    with pytest.warns(UserWarning, match="give coordinates as a set"):
        automata.evolve([(0, 1), (1, 1)], lambda cell, _: cell, edges="unbounded")
