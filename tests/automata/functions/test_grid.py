"""Dimensions, edges, offsets, fixed cells, threads and cycles, against the plain loop."""

import copy
import pickle
import random
from itertools import product

import numpy as np
import pytest

from tests.automata.functions.plain import MOORE, bounded, unbounded
from unriddle import InputError, LimitExceeded, automata
from unriddle.automata.functions import grid, planes, rule


def mixing(cell, neighbours):
    """Every neighbour matters, and so does their order."""
    total = cell
    for place, state in enumerate(neighbours):
        total += (place + 2) * state
    return total % 251


def sorting(cell, neighbours):
    return (sorted([*neighbours, 0])[-1] + 2 * cell + sum(neighbours[:1])) % 251


def life(cell, neighbours):
    return sum(neighbours) == 3 or (cell and sum(neighbours) == 2)


GLIDER = {(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)}


@pytest.fixture(params=["python", "compiled"])
def way(request, monkeypatch):
    """Compiled code is also made to use small bands, and threads."""
    monkeypatch.setattr(rule, "SECONDS_TO_PAY", 0)
    monkeypatch.setattr(grid, "_CELLS_IN_A_BAND", 40)
    monkeypatch.setattr(grid, "_SECONDS_WORTH_A_THREAD", (0, 0))
    return {"engine": "reference"} if request.param == "python" else {"threads": 3}


def random_case(seed):
    rng = random.Random(seed)
    shape = rng.choice([(130,), (1,), (64, 1), (3, 64), (70, 65), (2, 5), (60, 2, 3), (3, 2, 4, 3)])
    reach = rng.choice([1, 1, 2, 70])
    offsets = [
        tuple(rng.randint(-reach, reach) for _ in shape) for _ in range(rng.choice([0, 3, 3]))
    ]
    cells = np.random.default_rng(seed).integers(0, 251, shape)
    fixed = {tuple(map(rng.randrange, shape)) for _ in range(rng.choice([0, 4]))}
    return cells, rng.choice([mixing, sorting]), offsets, fixed


@pytest.mark.shipped
@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_bounded_grids(way, edges):
    for seed in range(40):
        cells, function, offsets, fixed = random_case(seed)
        options = {"neighbourhood": offsets, "edges": edges, "fixed": fixed or None, **way}
        later = automata.evolve(cells, function, generations=5, **options)
        assert (later == bounded(cells, function, offsets, 5, edges == "wrap", fixed)).all(), seed


@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_bands_that_leap_many_generations(at_once, monkeypatch, edges):
    monkeypatch.setattr(grid, "_SECONDS_WORTH_A_THREAD", (0, 0))
    cells = np.random.default_rng(0).integers(0, 251, (200, 64))
    options = {"generations": 19, "edges": edges, "fixed": cells < 5}
    later = automata.evolve(cells, mixing, threads=3, **options)
    assert (later == automata.evolve(cells, mixing, engine="reference", **options)).all()


@pytest.mark.parametrize("dimensions", [1, 2, 3, 4])
def test_unbounded_grids(way, dimensions):
    for seed in range(6):
        rng = random.Random(seed)

        def places(count, reach, rng=rng):
            return [
                tuple(rng.randint(-reach, reach) for _ in range(dimensions)) for _ in range(count)
            ]

        cells = {place: rng.randrange(1, 251) for place in places(5, 2)}
        offsets, fixed = places(3, 1), set(places(seed % 2 * 3, 3))
        options = {"neighbourhood": offsets, "edges": "unbounded", "fixed": fixed or None, **way}
        later = automata.evolve(cells, mixing, generations=5, **options)
        assert later == unbounded(cells, mixing, offsets, 5, fixed), seed


@pytest.mark.parametrize(
    ("name", "offsets"),
    [
        ("moore", MOORE),
        ("von-neumann", [(-1, 0), (0, -1), (0, 1), (1, 0)]),
        ("hex", [(-1, -1), (-1, 0), (0, -1), (0, 1), (1, 0), (1, 1)]),
        ("moore", [o for o in product((-1, 0, 1), repeat=4) if any(o)]),
    ],
)
def test_named_neighbourhoods(at_once, name, offsets):
    cells = np.random.default_rng(0).integers(0, 251, (3,) * len(offsets[0]))
    later = automata.evolve(cells, mixing, neighbourhood=name)
    assert (later == bounded(cells, mixing, offsets, 1)).all()


@pytest.mark.parametrize("edges", automata.EDGES)
def test_two_states_go_to_the_bit_planes(at_once, monkeypatch, edges):
    def lopsided(cell, neighbours):
        return cell ^ neighbours[0] ^ (neighbours[1] & neighbours[2])

    cells, offsets = automata.soup(9, 12, seed=1), [(1, 0), (-1, 1), (0, -1)]
    options = {"neighbourhood": offsets, "edges": edges}
    plain = automata.Stepper(cells, lopsided, engine="reference", **options).step(7)
    monkeypatch.delattr(grid.StateGrid, "leaps")
    stepper = automata.Stepper(cells, lopsided, **options).step(3).step(4)
    assert (stepper.origin, stepper.generation) == (plain.origin, 7)
    assert (stepper.cells == plain.cells).all()


def test_life_as_a_function_is_life():
    stepper = automata.Stepper(automata.soup(4), life)
    assert str(planes.two_state_rule(stepper._states, 1)) == "B3/S23"


@pytest.mark.parametrize("engine", [None, "reference", "bitplanes"])
def test_a_glider_repeats(engine):
    glider = automata.Stepper(GLIDER, life, edges="unbounded", engine=engine).step(2)
    assert glider.run_until_repeat() == (2, 4, (1, 1))
    assert glider.step(2).cells == {(y + 2, x + 2) for y, x in GLIDER}


def test_whole_periods_are_skipped():
    far = 10**30
    later = automata.evolve(
        GLIDER, life, generations=4 * far, edges="unbounded", engine="reference"
    )
    assert later == {(y + far, x + far) for y, x in GLIDER}
    ring = automata.Stepper(np.arange(7), lambda _, row: row[0], neighbourhood=[1], edges="wrap")
    assert ring.copy().run_until_repeat() == (0, 7, (0,))
    assert (ring.step(far).cells[0], ring.generation) == (far % 7, far)


def test_a_limit_of_time_leaves_a_whole_generation():
    cells = np.arange(30).reshape(5, 6)
    stepper, reports = automata.Stepper(cells, mixing), []
    stepper.step(3, progress=reports.append)
    with pytest.raises(LimitExceeded, match="max_seconds"):
        stepper.step(10**9, max_seconds=0)
    assert (stepper.cells == bounded(cells, mixing, MOORE, stepper.generation)).all()
    assert reports[-1].done == reports[-1].total == 3


@pytest.mark.parametrize(
    "twin_of", [copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_copies_go_on_alone(at_once, twin_of):
    stepper = automata.Stepper(np.arange(30).reshape(5, 6), mixing, fixed=[(0, 1)]).step()
    twin = twin_of(stepper).step()
    assert (stepper.generation, twin.generation, twin.rule) == (1, 2, mixing)
    assert (stepper.step().cells == twin.cells).all()


def test_a_window_of_any_box():
    stepper = automata.Stepper({(5, -1): 3, (6, 1): 7}, mixing, edges="unbounded")
    assert (stepper.origin, stepper.shape, stepper.population) == ((5, -1), (2, 3), 2)
    assert stepper.window((4, 0), (3, 3)).tolist() == [[0, 0, 0], [0, 0, 0], [0, 7, 0]]
    assert stepper.window((5, -1), (2, 3), scale=2).tolist() == [[3, 7]]
    assert not stepper.window((50, 50), (2, 2)).any()


def test_what_would_not_fit_is_refused():
    with pytest.raises(InputError, match="fill an unbounded grid"):
        automata.evolve(GLIDER, lambda cell, _: 1 - cell, edges="unbounded")
    with pytest.raises(LimitExceeded, match="a box of 1000000001×1000000001 cells needs"):
        automata.evolve({(0, 0), (10**9, 10**9)}, life, edges="unbounded")
    with pytest.raises(LimitExceeded, match="KiB is allowed"):
        automata.evolve({(0, 0): 1}, mixing, generations=500, edges="unbounded", memory="10K")
