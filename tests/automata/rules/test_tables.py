"""Rules that are tables: Hensel's letters, MAP, hexagons and Generations."""

import numpy as np
import pytest

from tests.automata.patterns import GLIDER, LOPSIDED, SHAPES, state
from unriddle import InputError, automata
from unriddle.automata import Stepper, evolve, soup
from unriddle.automata.rules.spellings import parse_rule

LIFE_AS_MAP = (
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
)


@pytest.mark.parametrize(
    ("text", "spelled"),
    [
        ("b2-a_s12", "B2-a/S12"),
        ("12/2ceikn", "B2-a/S12"),
        ("B3/S2aceikn3", "B3/S23"),
        ("B2c2e/S", "B2ce/S"),
        ("34/2h", "B2/S34H"),
        ("B2-o/S2m34H", "B2mp/S2m34H"),
        (LIFE_AS_MAP + "==", "B3/S23"),
        ("LifeHistory", "B3/S23"),
        ("B36/S23History", "B36/S23"),
        ("/2/3", "/2/3"),
        ("B2/S/C3", "/2/3"),
        ("B2/S345/4", "345/2/4"),
        ("B2/S345/G4", "345/2/4"),
        ("g4b2s345", "345/2/4"),
        ("B2-a/S12/C5", "12/2-a/5"),
        ("12/34/3V", "12/34/3V"),
        ("23/3/2", "B3/S23"),
        (LIFE_AS_MAP + "/3", LIFE_AS_MAP + "/3"),
    ],
    ids=lambda value: value[:20],
)
def test_spellings(text, spelled):
    assert str(parse_rule(text)) == spelled
    assert parse_rule(spelled) == parse_rule(text)


@pytest.mark.parametrize(
    ("rule", "population"),
    [
        ("B2cek3ajq4aeinqtw5cry6ai7c/S1e2an3-ceq4ckryz5-ij6k7e", 908),
        ("B2ai3ceinr4cjkrz5ajq/S2ce3ajy4ainw5in6ce", 894),
        ("B24/S135H", 964),
        (LOPSIDED, 2018),
        ("MAPAbcdefghij+/mnopqrstuw", 1643),
        ("MAPAbc/eg", 782),
        ("345/2/4", 466),
        ("12/2-a/5", 46),
        ("34/24/3H", 0),
    ],
)
def test_populations_as_golly_has_them(rule, population):
    assert Stepper(soup(30), rule, edges="unbounded").step(20).population == population


@pytest.mark.parametrize("edges", automata.EDGES)
@pytest.mark.parametrize(
    "rule", [pytest.param(LOPSIDED, marks=pytest.mark.shipped, id="MAP"), LOPSIDED + "/5", "/2/256"]
)
def test_against_the_reference(rule, edges):
    states = parse_rule(rule).states
    for seed, shape in enumerate([*SHAPES[::3], (20, 17)]):
        cells = soup(*shape, seed=seed) + soup(*shape, seed=50) * np.uint8(states - 2)
        mask = soup(*shape, density=0.9) if seed % 2 and edges != "unbounded" else None
        fast, plain = (
            Stepper(cells, rule, edges=edges, mask=mask, engine=engine)
            for engine in ("bitplanes", "reference")
        )
        for generations in (0, 1, 2, 5):
            assert state(fast.step(generations)) == state(plain.step(generations))


def test_generations_in_tiles_and_in_bands():
    cells = soup(300, 200, density=0.3)
    free = Stepper(cells, "345/2/4", edges="unbounded", threads=2).step(50)
    boxed = evolve(np.pad(cells, 50), "345/2/4", generations=50, threads=2)
    assert np.array_equal(free.window((-50, -50), boxed.shape), boxed)
    assert free.population == np.count_nonzero(boxed)


def test_dying_cells():
    assert evolve(np.ones((1, 1), bool), "/2/3").tolist() == [[2]]
    ship = automata.parse("x = 2, y = 2, rule = /2/3\n2A$2B!")
    assert automata.render(ship) == "OO\n++"
    assert ship.run_until_repeat() == (0, 1, (-1, 0))
    assert ship.step(10**15 - 1).origin == (-(10**15), 0)
    with pytest.raises(InputError, match="is 3, not a state from 0 to 2"):
        evolve(3 * GLIDER, "/2/3")


def test_what_an_engine_cannot_run(compiled_gpu):
    with pytest.raises(InputError, match="only two-state"):
        evolve(GLIDER, "/2/3", edges="unbounded", engine="hashlife")
    with pytest.raises(InputError, match="only B/S"):
        evolve(GLIDER, "B2-a/S12", device="cuda")
