import random

import pytest

from tests.game2048.support import as_lists, random_board
from unriddle import game2048


@pytest.mark.shipped
@pytest.mark.parametrize("depth", [None, 37])
def test_playouts_match_the_reference(depth):
    options = {"games": 70, "seed": 8, "depth": depth}
    expected = game2048.playouts(engine="functional", **options)
    assert as_lists(game2048.playouts(engine="lanes", **options)) == as_lists(expected)


@pytest.mark.shipped
@pytest.mark.parametrize("depth", [None, 9, 10, 11])
def test_lanes_agree_where_starts_and_rounds_end(depth):
    """A spawn may still be waiting when a playout ends, and one round serves several starts."""
    rng = random.Random(3)
    for board in (random_board(rng) for _ in range(40)):
        if board.legal_moves:
            options = {"branches": rng.randint(1, 70), "depth": depth}
            assert game2048.hint(board, **options) == game2048.hint(
                board, **options, engine="array"
            )
