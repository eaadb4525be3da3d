"""Every engine against the reference, with every solution replayed by the checker."""

from random import Random

import pytest

from tests.amphipod.burrows import EXAMPLE, draw, energy, random_diagram, unfolded
from tests.amphipod.checker import check
from unriddle import amphipod

SMALL_SIZES = [(1, 2), (2, 1), (2, 2), (2, 4), (2, 8), (3, 1), (3, 2), (4, 1)]
LARGER_SIZES = [(3, 3), (3, 5), (4, 2), (4, 3), (5, 1), (5, 2), (6, 1), (7, 1)]


def random_case(seed, sizes, least_waiting):
    random = Random(seed)
    rooms, depth = sizes[seed % len(sizes)]
    diagram = random_diagram(random, rooms, depth, least_waiting + random.choice([0, 0, 1, 2]))
    return diagram, random.choice([None, [random.randint(0, 9) for _ in range(rooms)]])


@pytest.mark.parametrize("engine", amphipod.ENGINES)
def test_the_example(engine):
    assert energy(EXAMPLE, engine=engine) == 12521


@pytest.mark.parametrize("engine", ["astar", "ida"])
def test_the_example_unfolded(engine):
    solution = amphipod.solve(EXAMPLE, unfold=True, engine=engine)
    check(draw(unfolded("BCBDADCA")), solution)
    assert solution.energy == 44169


@pytest.mark.shipped(vectors=False)
def test_every_engine_agrees_with_the_reference_on_any_shape():
    answers = []
    for seed in range(160):
        diagram, costs = random_case(seed, SMALL_SIZES, 0)
        answers.append(energy(diagram, costs, "reference"))
        for engine in ("astar", "dijkstra", "ida"):
            assert energy(diagram, costs, engine) == answers[-1], (engine, diagram, costs)
    assert 20 < answers.count(None) < 100


def test_the_default_agrees_with_dijkstra_in_the_middle_of_larger_games():
    answers = []
    for seed in range(128):
        diagram, costs = random_case(seed, LARGER_SIZES, 2)
        answers.append(energy(diagram, costs, "dijkstra"))
        assert energy(diagram, costs) == answers[-1], (diagram, costs)
    assert 30 < answers.count(None) < 110


@pytest.mark.parametrize("letters", ["BCBDADCA", unfolded("BCBDADCA"), unfolded("CBADCDAB")])
def test_the_rest_of_a_best_solution_is_best_from_each_position_on_it(letters):
    solution = amphipod.solve(letters, engine="astar")
    left = solution.energy
    for position, move in zip(solution.positions(), solution.moves, strict=False):
        assert energy(str(position)) == left
        left -= move.energy


@pytest.mark.parametrize("engine", amphipod.ENGINES)
@pytest.mark.parametrize(
    ("diagram", "expected"),
    [
        (draw("ABCDABCD"), 0),
        (draw("A", ".", (0,)), 0),
        (draw(".", "A.", (1,)), 2),
        (draw("BA", "...", (0, 2)), None),  # the only stop is between the two
        (draw(".BC.ABCD", "...D...A..."), None),  # each is in the other's way
        (draw("....ABCD", "...A.B.C.D."), 2222),  # each faces away from the last
        (draw("....ABCD", "...A.C.B.D."), 2242),
    ],
)
def test_corner_cases(engine, diagram, expected):
    assert energy(diagram, engine=engine) == expected


@pytest.mark.shipped(vectors=False)
def test_eight_deep():
    diagram = draw("BCDA" * 2 + "BADC" + "ABCD" * 5)
    assert energy(diagram) == energy(diagram, engine="ida") is not None
    assert energy(draw("DCBA" * 8)) is None


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"target": (1, 3)}, "doorway"),
        ({"target": (1, 1)}, "energy"),
        ({"energy": 1}, "energy"),
        ({"source": (3, 3), "kind": "A"}, "blocked"),
    ],
)
def test_the_checker_catches_a_wrong_move(change, complaint):
    solution = amphipod.solve(EXAMPLE, engine="ida")
    first, *rest = solution.moves
    with pytest.raises(AssertionError, match=complaint):
        check(EXAMPLE, solution._replace(moves=(first._replace(**change), *rest)))
