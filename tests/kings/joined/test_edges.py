"""Cylinders and tori: against the definition, the reference and published terms."""

from collections import Counter
from itertools import combinations, islice, product

import pytest

from unriddle import kings
from unriddle.kings.joined.cylinders import Cylinders
from unriddle.kings.modular.jobs import Workspace
from unriddle.kings.modular.series import Reading
from unriddle.kings.strips.blocks import BlockStrip
from unriddle.kings.strips.sweep import Sweep

joined = pytest.mark.parametrize("edges", ["cylinder", "torus"])


def is_peaceful(placement, board, edges):
    """Whether no two kings are a step apart, going round where the edges allow."""

    def apart(a, b, side, wraps):
        return min(abs(a - b), side - abs(a - b) if wraps else side) > 1

    return all(
        apart(r, s, board[0], edges == "torus") or apart(c, d, board[1], True)
        for (r, c), (s, d) in combinations(placement, 2)
    )


@joined
@pytest.mark.parametrize("board", [(1, 1), (2, 1), (2, 2), (1, 5), (5, 1), (2, 5), (5, 2), (4, 5)])
def test_every_engine_against_every_choice_of_squares(board, edges):
    squares = list(product(*map(range, board)))
    by_number = [[()]]
    while more := [
        chosen
        for chosen in combinations(squares, len(by_number))
        if is_peaceful(chosen, board, edges)
    ]:
        by_number.append(more)
    for engine in kings.ENGINES:
        assert kings.counts(board=board, edges=edges, engine=engine) == list(map(len, by_number))
    assert list(kings.placements(board=board, edges=edges)) == by_number[-1]


@joined
@pytest.mark.parametrize("number", ["most", "any", 3])
def test_small_boards_match_the_reference(number, edges):
    boards = [*product(range(8), repeat=2), (3, 13), (4, 14), (13, 4), (5, 12), (2, 30)]
    what = {"kings": number, "edges": edges}
    expected = list(kings.table(boards, engine="reference", **what))
    assert list(kings.table(boards, **what)) == expected
    assert [kings.count(board=board, **what) for board in boards] == expected


@joined
def test_no_more_kings_fit_than_the_most(edges):
    for board in product(range(1, 12), repeat=2):
        row = kings.counts(board=board, edges=edges)
        assert row[-1] > 0 and sum(row) == kings.count(board=board, kings="any", edges=edges)


@pytest.mark.shipped(vectors=False)
@pytest.mark.parametrize("rows", [1, 2, 5, 6])
def test_the_two_ways_to_fill_a_cylinder_agree(rows):
    rings, primes = range(2, 30), (2**31 - 1,)
    by_heights = Cylinders(tuple((rows, ring) for ring in rings))
    round_the_ring = Sweep(BlockStrip(rows, closed=True), tuple(map(Reading, rings)))
    found = [job.residue(primes, Workspace()).tolist() for job in (by_heights, round_the_ring)]
    assert found[0] == found[1]


@pytest.mark.parametrize(
    ("side", "number", "edges", "expected"),
    [
        pytest.param(36, "most", "cylinder", 946564783226311159219150, id="A137432"),
        pytest.param(16, "any", "cylinder", 5005895207027974222377733802848093, id="A212269"),
        pytest.param(14, "any", "torus", 12038380931111061789962901, id="A067958"),
        pytest.param(31, 3, "cylinder", 143880703, id="A194651"),
        pytest.param(9, 8, "torus", 956078397, id="A179428"),
    ],
)
def test_published_terms(side, number, edges, expected):
    assert kings.count(board=(side, side), kings=number, edges=edges) == expected


@joined
@pytest.mark.parametrize(("board", "number"), [((4, 6), "most"), ((2, 5), "any"), ((5, 3), 2)])
def test_samples_are_uniform(board, number, edges):
    what = {"board": board, "kings": number, "edges": edges}
    everything = list(kings.placements(**what))
    drawn = Counter(islice(kings.samples(seed=1, **what), 40 * len(everything)))
    assert sorted(drawn) == sorted(everything)
    chi_squared = sum((times - 40) ** 2 / 40 for times in drawn.values())
    assert chi_squared < len(everything) + 5 * (2 * len(everything)) ** 0.5


@pytest.mark.parametrize(("side", "number", "placed"), [(100, 60, 60), (40, "most", 400)])
def test_samples_on_a_large_torus(side, number, placed):
    for drawn in islice(kings.samples(board=(side, side), kings=number, edges="torus", seed=1), 3):
        assert len(drawn) == placed and is_peaceful(drawn, (side, side), "torus")
