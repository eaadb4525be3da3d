import numpy as np
import pytest

from unriddle import InputError, LimitExceeded
from unriddle.game2048 import DIRECTIONS, Batch, Game

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.shipped(vectors=False)
@pytest.mark.parametrize("size", [3, 4, 5])
def test_a_batch_plays_the_same_games_as_the_reference(size):
    rng, boards = np.random.default_rng(size), 5
    batch = Batch(boards, size=size, seed=7)
    games = [Game(size=size, seed=7, index=index) for index in range(boards)]
    for _ in range(300):
        directions, scores = rng.integers(4, size=boards), batch.scores
        gains = batch.step(directions)
        for game, direction in zip(games, directions, strict=True):
            game.move(direction)
        assert batch.tiles.tolist() == [list(map(list, game.board.rows)) for game in games]
        assert batch.scores.tolist() == (scores + gains).tolist() == [game.score for game in games]
        assert batch.lengths.tolist() == [game.position.moves for game in games]
        legal = [game.board.legal_moves for game in games]
        assert batch.legal.tolist() == [[d in moves for d in DIRECTIONS] for moves in legal]
        assert batch.over.tolist() == [not moves for moves in legal]
        batch.reset(batch.over)
        games = [Game(size=size, seed=7, index=g.index + boards) if g.over else g for g in games]
    assert size == 5 or min(game.index for game in games) >= boards


@pytest.mark.parametrize("directions", [[0, 4], [-1, 0], [0], [0.0, 1.0], [[0, 1]], [2**63, 2**63]])
def test_bad_directions_change_nothing(directions):
    batch = Batch(2, seed=1)
    with pytest.raises(InputError, match="directions"):
        batch.step(directions)
    assert (batch.ranks == Batch(2, seed=1).ranks).all()


def test_arrays_are_copies_and_memory_is_checked():
    batch = Batch(2, seed=1)
    batch.ranks[:] = 99
    assert batch.ranks.max() <= 2
    with pytest.raises(InputError, match="2 booleans"):
        batch.reset([0, 1])
    with pytest.raises(LimitExceeded):
        Batch(10_000, memory="1K")
