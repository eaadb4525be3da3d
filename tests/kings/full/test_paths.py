"""The compiled path count against the reference."""

import numpy as np
import pytest

from unriddle import kings
from unriddle.kings import reference
from unriddle.kings.full import arcs
from unriddle.kings.full.job import FullBoards
from unriddle.kings.modular.arithmetic import add_mod
from unriddle.kings.modular.jobs import Workspace

PRIME = 2**31 - 1


@pytest.mark.shipped
@pytest.mark.parametrize("width", range(1, 9))
def test_paths_match_the_reference_at_odd_and_even_lengths(width):
    for length in (1, 2, 3, 4, 9, 10):
        expected = reference.count_paths(width, length) % PRIME
        assert FullBoards(width, length).residue(PRIME, Workspace()) == expected


@pytest.mark.shipped
@pytest.mark.parametrize("width", [11, 12, 13, 16])
def test_paths_across_the_long_side_match_those_along_it(width):
    for length in (5, 6):
        expected = reference.count_paths(length, width) % PRIME
        assert FullBoards(width, length).residue(PRIME, Workspace(threads=3)) == expected


@pytest.mark.shipped
@pytest.mark.parametrize("board", [(2, 400), (4, 202), (6, 100), (90, 10)])
def test_long_boards_match_the_reference(board):
    assert kings.count(board=board) == kings.count(board=board, engine="reference")


def test_a_very_long_board_matches_its_formula():
    assert kings.count(board=(2, 6000)) == 3001 << 3000


def test_the_recurrence_on_scalars_is_the_arc_rule():
    width, sets = 5, range(32)
    layer = np.random.default_rng(1).integers(0, PRIME, (width + 1, len(sets))).tolist()
    own = [[sum(ways[s] for s in sets if s & ~t == 0) % PRIME for t in sets] for ways in layer]

    def sweep(splits, cliff):
        sums, near, far = {}, [0] * len(sets), [0] * len(sets)
        for split in splits:
            pusher, pushed = cliff(split)
            arriving = [
                arcs.past_cliff(near[low], far[low], far[low ^ pusher], PRIME)
                if arcs.is_cliff(low, pusher, pushed)
                else near[low]
                for low in sets
            ]
            sums[split] = [add_mod(own[split][low], arriving[low], PRIME) for low in sets]
            near, far = sums[split], near
        return np.array([sums[split] for split in range(width + 1)])

    left = sweep(range(width + 1), arcs.cliff_from_left)
    right = sweep(range(width, -1, -1), arcs.cliff_from_right)
    assert ((left + right - own - reference.next_layer(layer)) % PRIME == 0).all()
