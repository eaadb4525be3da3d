from collections import Counter

import numpy as np
import pytest

from unriddle import game2048
from unriddle.game2048 import Board, reference
from unriddle.game2048.chance import FRACTION, cell_and_four, draw_at
from unriddle.native.random import split


@pytest.mark.parametrize("empties", [1, 3, 7, 15, 64])
def test_spawns_are_uniform_and_one_in_ten_is_a_four(empties):
    evenly_spread = np.arange(0, FRACTION + 1, 257)
    cells, fours = cell_and_four(evenly_spread, empties)
    counts = np.bincount(2 * cells + fours)
    assert np.abs(counts - len(cells) / empties * np.tile([0.9, 0.1], empties)).max() < 2


def test_neighbouring_draws_and_streams_are_independent():
    pairs = Counter()
    for game in range(4000):
        one, other = split(0, game), split(0, game + 1)
        for turn in range(4):
            draw = draw_at(one, turn)
            pairs[
                draw >> 30, draw >> 26 & 3, draw_at(one, turn + 1) >> 30, draw_at(other, turn) >> 30
            ] += 1
    expected = pairs.total() / 256
    assert len(pairs) == 256
    assert sum((n - expected) ** 2 / expected for n in pairs.values()) < 330  # chi-squared, 99.9%


def test_a_stream_is_fixed_for_good():
    """Recorded games replay only while these hold."""
    assert reference.playout(reference.empty(4), split(1, 0), 2, 1000) == (944, 117, 64)
    assert game2048.Game(seed=1).board == Board(
        [[0, 0, 0, 0], [0, 0, 2, 0], [0, 0, 2, 0], [0, 0, 0, 0]]
    )
